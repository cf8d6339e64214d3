//! Reads ordinary notation, from the top down.
//!
//! For each place, sort and level it lists all readings once, and remembers them. Set.mm's own
//! spelling always wins, and after that the reading with the least cost. Two that tie are a fault.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::readings::{Doubt, Interpretation, Outermost};
use super::tokens::{NotationLexer, NotationToken, Tokens};
use super::{Abbreviations, Level, Misread, Notation, NotationFault};
use crate::term::{Sort, TermId, Terms};

/// The most calls that may wait for each other. A pair of brackets takes at most four.
const MAX_CALLS: usize = 2000;
/// The most readings that are tried. A usual formula takes a few dozen for each symbol.
const MAX_STEPS: usize = 1 << 22;
/// Reads one text.
pub struct NotationReader<'a> {
    pub(super) notation: &'a Notation<'a>,
    pub(super) terms: &'a mut Terms,
    pub(super) lexer: NotationLexer<'a>,
    /// The earlier joins of chains.
    pub(super) joins: Vec<Outermost>,
    tokens: FxHashMap<usize, Tokens<'a>>,
    known: FxHashMap<(usize, Sort, Level), Rc<[Interpretation]>>,
    /// The furthest place at which a token was looked for.
    pub(super) furthest: usize,
    /// By its end: the start of each term that follows another with nothing between them.
    pub(super) juxtaposed: FxHashMap<usize, usize>,
    calls: usize,
    steps: usize,
    /// A fault that ends the reading.
    pub(super) refusal: Option<Misread>,
}

impl<'a> NotationReader<'a> {
    /// `terms` must be a branch of the terms of the notation's theory.
    pub fn new(notation: &'a Notation<'a>, terms: &'a mut Terms, text: &'a str) -> Self {
        Self {
            notation,
            terms,
            lexer: NotationLexer { notation, text, abbreviations: None, has_wildcards: false },
            joins: Vec::new(),
            tokens: FxHashMap::default(),
            known: FxHashMap::default(),
            furthest: 0,
            juxtaposed: FxHashMap::default(),
            calls: 0,
            steps: 0,
            refusal: None,
        }
    }

    pub fn with_abbreviations(mut self, abbreviations: &'a Abbreviations) -> Self {
        self.lexer.abbreviations = Some(abbreviations);
        self
    }

    /// Lets `_` stand for any term, formula or variable. Each becomes a work variable of its own,
    /// whose number is at most the length of the text.
    pub fn with_wildcards(mut self) -> Self {
        self.lexer.has_wildcards = true;
        self
    }

    /// Reads the whole text as something of `sort`.
    pub fn read(mut self, sort: Sort) -> Result<TermId, Misread> {
        let whole = self.whole(sort);
        let reading = self.settle(whole)?;
        self.check_size(reading.term)
    }

    /// Reads the whole text as a term if it is one, and otherwise as a formula.
    pub fn read_any(mut self) -> Result<(Sort, TermId), Misread> {
        let class = self.notation.class.filter(|&class| self.whole(class).is_some());
        let sort = class.unwrap_or(self.notation.formula());
        Ok((sort, self.read(sort)?))
    }

    /// The best reading of the whole text.
    pub(super) fn whole(&mut self, sort: Sort) -> Option<Interpretation> {
        let start = self.lexer.skip_spaces(0);
        let end = self.lexer.text.len();
        let readings = self.expression(sort, Level::Whole, start);
        best(readings.iter().copied().filter(|reading| reading.end == end), start)
    }

    /// `reading`, unless there is none or it is in doubt.
    pub(super) fn settle(
        &mut self,
        reading: Option<Interpretation>,
    ) -> Result<Interpretation, Misread> {
        if let Some(refusal) = &self.refusal {
            return Err(refusal.clone());
        }
        let Some(reading) = reading else { return Err(self.stopping_place()) };
        let Some(Doubt { start, end, terms }) = reading.doubt else { return Ok(reading) };
        let [first, second] = [self.check_size(terms[0])?, self.check_size(terms[1])?]
            .map(|term| self.notation.theory.spell(self.terms, term));
        let bytes = start..self.lexer.text[..end].trim_end().len();
        Err(Misread { bytes, fault: NotationFault::Ambiguous(first, second) })
    }

    /// Abbreviations can make a short text mean a huge term.
    pub(super) fn check_size(&self, term: TermId) -> Result<TermId, Misread> {
        if self.terms[term].size < u16::MAX {
            return Ok(term);
        }
        Err(self.about_everything(NotationFault::TooLarge("65,534 subterms")))
    }

    pub(super) fn about_everything(&self, fault: NotationFault) -> Misread {
        let end = self.lexer.text.trim_end().len();
        Misread { bytes: self.lexer.skip_spaces(0).min(end)..end, fault }
    }

    pub(super) fn tokens(&mut self, at: usize) -> Tokens<'a> {
        self.furthest = self.furthest.max(at);
        self.tokens.entry(at).or_insert_with(|| self.lexer.tokens(at)).clone()
    }

    /// `before`, with the token `text` after it.
    pub(super) fn expect(&mut self, before: &Interpretation, text: &str) -> Option<Interpretation> {
        let token = self.tokens(before.end).into_iter().find(|token| token.text == text)?;
        Some(before.then(&reading_of(&token)))
    }

    /// Counts one step, and says whether the reading must end.
    pub(super) fn is_spent(&mut self) -> bool {
        self.steps += 1;
        if self.steps > MAX_STEPS && self.refusal.is_none() {
            let fault = NotationFault::TooLarge("4 million steps of reading");
            self.refusal = Some(self.about_everything(fault));
        }
        self.refusal.is_some()
    }

    /// The readings from `start` on that are of `sort`, and at least as tight as `least`.
    pub(super) fn expression(
        &mut self,
        sort: Sort,
        least: Level,
        start: usize,
    ) -> Rc<[Interpretation]> {
        if let Some(known) = self.known.get(&(start, sort, least)) {
            return Rc::clone(known);
        } else if self.calls == MAX_CALLS {
            let fault = NotationFault::TooLarge("500 levels of nesting");
            self.refusal = Some(self.about_everything(fault));
        }
        if self.is_spent() {
            return Rc::default();
        }
        // Noting this first ends a left recursion in the database's grammar.
        self.known.insert((start, sort, least), Rc::default());
        self.calls += 1;
        let readings: Rc<[Interpretation]> = match least {
            Level::Atom => self.atoms(sort, start).into_readings().collect(),
            _ => self.operations(sort, least, start).into(),
        };
        self.calls -= 1;
        self.known.insert((start, sort, least), Rc::clone(&readings));
        readings
    }
}

/// The reading of a token, without its term.
pub(super) fn reading_of(token: &NotationToken) -> Interpretation {
    Interpretation {
        cost: token.cost,
        is_strict: token.is_strict,
        ..Interpretation::empty(token.end)
    }
}

/// The best of some readings of the same text, which begins at `start`.
pub(super) fn best(
    readings: impl Iterator<Item = Interpretation>,
    start: usize,
) -> Option<Interpretation> {
    readings.reduce(|mut best, other| {
        best.merge(other, start);
        best
    })
}
