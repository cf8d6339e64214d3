//! The tokens that may start at a place in a text.
//!
//! Spaces are optional, so a text may be cut into symbols in several ways. Every way is offered to
//! the reader. An unusual one has a cost, and is taken only if no usual one makes a formula.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Notation, Role};
use crate::database::Symbol;
use crate::term::{Sort, TermId};

/// Other spellings of symbols.
const ALIASES: [(&str, &str); 3] = [("*", "x."), ("<=", "<_"), ("!=", "=/=")];
/// Relations that are read as another one, with their two sides exchanged.
const REVERSED: [(&str, &str); 3] = [(">", "<"), (">=", "<_"), (">_", "<_")];
/// The most digits of a numeral. Each nests the term one level deeper.
const MAX_DIGITS: usize = 1000;

/// The cost of stopping short of a longer symbol, as `^` does in `2^m`.
const CUT_SHORT: u32 = 1;
/// The cost of a symbol where arithmetic is likelier, as `+g` is in `f(x)+g(x)`.
pub(super) const UNLIKELY: u32 = 2;

/// A name for a term or a formula.
#[derive(Clone)]
pub struct Abbreviation {
    pub sort: Sort,
    /// The variables of `term` that its arguments replace.
    pub parameters: Vec<TermId>,
    pub term: TermId,
}

#[derive(Default)]
pub struct Abbreviations {
    by_name: FxHashMap<String, Abbreviation>,
    longest: usize,
}

impl Abbreviations {
    /// Gives `name` a meaning, and returns the one that it had.
    pub fn insert(&mut self, name: &str, abbreviation: Abbreviation) -> Option<Abbreviation> {
        self.longest = self.longest.max(name.len());
        self.by_name.insert(name.to_owned(), abbreviation)
    }

    pub fn remove(&mut self, name: &str) -> Option<Abbreviation> {
        self.by_name.remove(name)
    }

    pub fn get(&self, name: &str) -> Option<&Abbreviation> {
        self.by_name.get(name)
    }
}

#[derive(Clone, Copy)]
pub(super) enum TokenMeaning<'a> {
    Symbol(Symbol),
    /// This relation, from right to left.
    Reversed(Symbol),
    Numeral,
    Abbreviation(&'a Abbreviation),
    Wildcard,
}

#[derive(Clone, Copy)]
pub(super) struct NotationToken<'a> {
    pub meaning: TokenMeaning<'a>,
    pub text: &'a str,
    /// The symbol that gives it its role and its precedence.
    pub symbol: Option<Symbol>,
    /// Where the next token starts.
    pub end: usize,
    pub cost: u32,
    /// Whether it is a symbol between spaces, as in set.mm's spelling.
    pub is_strict: bool,
}

impl NotationToken<'_> {
    pub fn is(&self, symbol: Symbol) -> bool {
        matches!(self.meaning, TokenMeaning::Symbol(own) if own == symbol)
    }
}

pub(super) type Tokens<'a> = SmallVec<[NotationToken<'a>; 2]>;

pub(super) struct NotationLexer<'a> {
    pub notation: &'a Notation<'a>,
    pub text: &'a str,
    pub abbreviations: Option<&'a Abbreviations>,
    pub has_wildcards: bool,
}

impl<'a> NotationLexer<'a> {
    /// The first place from `at` on that holds no space.
    pub fn skip_spaces(&self, at: usize) -> usize {
        self.text.len() - self.text[at..].trim_start().len()
    }

    /// Whether the token at `at` follows the one before it without a space.
    pub fn is_attached(&self, at: usize) -> bool {
        self.text[..at].ends_with(|last: char| !last.is_whitespace())
    }

    /// The tokens that start at `at`, with the longest first.
    pub fn tokens(&self, at: usize) -> Tokens<'a> {
        let rest = &self.text[at..];
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        let names = self.abbreviations.map_or(0, |names| names.longest);
        let longest = self.notation.longest_symbol.max(names).max(2);
        let word = rest.bytes().take(longest).take_while(u8::is_ascii_graphic).count();
        let mut tokens = Tokens::new();
        for length in (digits > word).then_some(digits).into_iter().chain((1..=word).rev()) {
            let (text, after) = rest.split_at(length);
            if text.ends_with(char::is_alphanumeric) && after.starts_with(char::is_alphanumeric) {
                continue;
            }
            let is_cut_short = tokens.first().is_some_and(|first| first.text.len() > length);
            let is_spaced =
                !self.is_attached(at) && !after.starts_with(|c: char| !c.is_whitespace());
            for (meaning, symbol) in self.meanings(text) {
                let is_own =
                    matches!(meaning, TokenMeaning::Symbol(own) if self.notation.name(own) == text);
                let mut cost = if is_cut_short { CUT_SHORT } else { 0 };
                if is_own && self.is_likelier_arithmetic(at, text, symbol) {
                    cost += UNLIKELY;
                }
                let end = self.skip_spaces(at + length);
                tokens.push(NotationToken {
                    meaning,
                    text,
                    symbol,
                    end,
                    cost,
                    is_strict: is_own && is_spaced,
                });
            }
        }
        tokens
    }

    fn meanings(&self, text: &str) -> SmallVec<[(TokenMeaning<'a>, Option<Symbol>); 2]> {
        let symbol = |name: &str| self.notation.symbols.get(name).copied();
        let standing_for = |table: [(&str, &str); 3]| {
            table.into_iter().find(|entry| entry.0 == text).and_then(|entry| symbol(entry.1))
        };
        let mut meanings = SmallVec::new();
        if let Some(abbreviation) = self.abbreviations.and_then(|names| names.get(text)) {
            meanings.push((TokenMeaning::Abbreviation(abbreviation), symbol(text)));
        } else if let Some(relation) = standing_for(REVERSED) {
            meanings.push((TokenMeaning::Reversed(relation), None));
        } else if let Some(own) = symbol(text) {
            meanings.push((TokenMeaning::Symbol(own), Some(own)));
        } else if text == "_" && self.has_wildcards {
            meanings.push((TokenMeaning::Wildcard, None));
        } else if text.len() <= MAX_DIGITS
            && !text.starts_with('0')
            && text.bytes().all(|byte| byte.is_ascii_digit())
        {
            meanings.push((TokenMeaning::Numeral, None));
        }
        if let Some(other) = standing_for(ALIASES) {
            meanings.push((TokenMeaning::Symbol(other), Some(other)));
        }
        meanings
    }

    /// Whether the symbol `text` at `at` also reads as an operator and a letter, and stands where
    /// that is likelier: as `^m` does in `2^m`, `t*` in `t*(1 - t)`, and `-v` or `C^n` when no
    /// argument follows.
    fn is_likelier_arithmetic(&self, at: usize, text: &str, symbol: Option<Symbol>) -> bool {
        let is_operator = |character: char| "+-*/^<".contains(character);
        let before = &self.text[..at];
        let after = &self.text[at + text.len()..];
        let mut characters = text.chars();
        let (Some(first), Some(second)) = (characters.next(), characters.next()) else {
            return false;
        };
        let follows_term = before.ends_with(|last: char| last.is_alphanumeric() || last == ')');
        let precedes_term = after.starts_with(|next: char| next.is_alphanumeric() || next == '(');
        let starts_with_letter = first.is_alphabetic() && is_operator(second);
        let lacks_argument = symbol.is_some_and(|it| self.notation.role(it) == Role::Function)
            && !after.trim_start().starts_with(['(', '`']);
        (is_operator(first) && second.is_alphanumeric() && follows_term)
            || (starts_with_letter && text.len() == 2 && precedes_term)
            || (lacks_argument && (first == '-' || starts_with_letter))
    }
}
