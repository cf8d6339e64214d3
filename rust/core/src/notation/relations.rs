//! Reads relations, chains of them such as `0 < x <= 1`, and lists of formulas.

use std::ops::Range;

use smallvec::smallvec;

use super::read::{best, reading_of};
use super::readings::{Agenda, Infix, Interpretation, Outermost};
use super::tokens::{NotationToken, TokenMeaning};
use super::{Level, Misread, NotationReader, Role};
use crate::term::{Piece, Sort, TermId};

/// One relation of a chain.
#[derive(Clone, Copy)]
pub struct ChainLink {
    /// Its first and last operands are the two sides.
    pub formula: TermId,
    /// Where the relation's symbol stands.
    pub at: usize,
    /// Whether the sides are written from right to left, as with `>`.
    pub is_reversed: bool,
}

/// A formula of a list.
pub struct RelationChain {
    /// For a chain of relations, this is the conjunction of its links.
    pub formula: TermId,
    pub bytes: Range<usize>,
    /// The relations, or the `<->`, that stand outside all brackets. It is empty unless there are
    /// several.
    pub links: Vec<ChainLink>,
}

/// A relation's symbol that has been read.
struct Relation {
    infix: Infix,
    reading: Interpretation,
    is_reversed: bool,
}

/// An item of a list, with the number of the item before it.
struct ListItem {
    reading: Interpretation,
    start: usize,
    /// Whether it is a bare variable, as `x` is in `x, y e. A`.
    is_variable: bool,
    previous: Option<usize>,
}

impl NotationReader<'_> {
    /// Adds the formulas that start with a class.
    pub(super) fn add_relations(&mut self, start: usize, agenda: &mut Agenda) {
        let Some(class) = self.notation.class else { return };
        let mut chains = Agenda::new(start);
        for left in self.expression(class, Level::Whole, start).iter() {
            self.add_links(class, left, None, &mut chains);
            self.add_other_relations(class, left, agenda);
        }
        while let Some(shortest) = chains.take_shortest() {
            for chain in shortest {
                self.add_links(class, &chain, chain.join, &mut chains);
                agenda.add(chain);
            }
        }
    }

    /// Adds `before` with a relation and a class after it. `before` is a class, or else a chain
    /// that ends in the link `last`.
    fn add_links(
        &mut self,
        class: Sort,
        before: &Interpretation,
        last: Option<Outermost>,
        chains: &mut Agenda,
    ) {
        let left = last.map_or(before.term, |last| last.right);
        for token in self.tokens(before.end) {
            let Some(Relation { infix, reading, is_reversed }) = self.relation(class, &token)
            else {
                continue;
            };
            let previous = last.map(|last| {
                self.joins.push(last);
                self.joins.len() - 1
            });
            for right in self.expression(class, Level::Whole, reading.end).iter() {
                if self.is_spent() {
                    return;
                }
                let join = Outermost {
                    infix,
                    at: before.end,
                    left,
                    right: right.term,
                    is_reversed,
                    previous,
                };
                let mut longer = before.then(&reading).then(right);
                (longer.term, longer.join) = (self.link(&join).formula, Some(join));
                longer.is_open_ended = false;
                if last.is_none() {
                    chains.add(longer);
                } else if let Some(and) = self.notation.special.and {
                    let both = self.notation.build(self.terms, and, &[before.term, longer.term]);
                    chains.add(longer.loosely(both, Level::Atom));
                }
            }
        }
    }

    /// The relation between two classes that `token` is known to stand for.
    fn relation(&mut self, class: Sort, token: &NotationToken) -> Option<Relation> {
        let notation = self.notation;
        let (symbol, token, is_reversed) = match token.meaning {
            TokenMeaning::Reversed(symbol) => {
                (symbol, NotationToken { meaning: TokenMeaning::Symbol(symbol), ..*token }, true)
            }
            _ => (token.symbol?, *token, false),
        };
        let mut labels = notation.following.get(&symbol).into_iter().flatten().copied();
        let is_binary = |pieces: &[Piece]| pieces.len() == 3 && pieces[2] == Piece::Operand(class);
        let infix = match labels.find(|&label| is_binary(&notation.constructor(label).pieces)) {
            Some(constructor) => Infix { constructor, middle: None },
            None if is_reversed || notation.role(symbol) == Role::Relation => Infix {
                constructor: notation.special.relation?,
                middle: Some(self.term_of(&token, class)?),
            },
            None => return None,
        };
        Some(Relation { infix, reading: reading_of(&token), is_reversed })
    }

    fn link(&mut self, join: &Outermost) -> ChainLink {
        let Outermost { infix, left, right, at, is_reversed, .. } = *join;
        let [first, last] = if is_reversed { [right, left] } else { [left, right] };
        ChainLink { formula: self.joined(infix, first, last), at, is_reversed }
    }

    /// Adds the relations that make no chains: `F : A --> B` and the like, and `A R B`.
    fn add_other_relations(&mut self, class: Sort, left: &Interpretation, agenda: &mut Agenda) {
        let notation = self.notation;
        let mut add = |reading: Interpretation, term| {
            agenda.add(Interpretation { term, is_open_ended: false, ..reading })
        };
        for token in self.tokens(left.end) {
            let labels = token.symbol.and_then(|symbol| notation.following.get(&symbol));
            for &label in labels.into_iter().flatten() {
                let count = notation.constructor(label).pieces.len();
                if count != 3 {
                    let first = (Interpretation::empty(0).then(left), smallvec![*left]);
                    for (reading, operands) in self.pieces(label, 1..count, first) {
                        add(reading, self.assemble(label, &operands));
                    }
                }
            }
        }
        let Some(label) = notation.special.relation else { return };
        for middle in self.expression(class, Level::Prefix, left.end).iter() {
            // `A + B` is a formula of set.mm, but only in its own spelling.
            let is_usual = self.may_stand_between(middle);
            if !is_usual && (!left.is_strict || !middle.is_strict || self.is_conjugation(middle)) {
                continue;
            }
            for right in self.expression(class, Level::Whole, middle.end).iter() {
                if !self.is_spent() && (is_usual || right.is_strict) {
                    add(
                        left.then(middle).then(right),
                        self.assemble(label, &[*left, *middle, *right]),
                    );
                }
            }
        }
    }

    /// Reads the whole text as formulas with commas between them. A bare variable shares the
    /// relation that follows, so `x, y e. A` is `x e. A, y e. A`.
    pub fn read_list(mut self) -> Result<Vec<RelationChain>, Misread> {
        let (items, last) = self.items();
        self.settle(last.map(|last| items[last].reading))?;
        let mut chains = Vec::<RelationChain>::new();
        // The variable that starts the latest formula, and that formula.
        let mut shared = None;
        for index in std::iter::successors(last, |&index| items[index].previous) {
            let ListItem { reading, start, is_variable, .. } = items[index];
            let bytes = start..self.lexer.text[..reading.end].trim_end().len();
            let mut chain = RelationChain { formula: reading.term, bytes, links: Vec::new() };
            if let Some((variable, formula)) = shared.filter(|_| is_variable) {
                chain.formula = self.terms.replaced(formula, &[[variable, reading.term]]);
            } else {
                chain.links = self.links(&reading);
                if chain.links.is_empty() || !matches!(reading.level, Level::Atom) {
                    self.check_size(reading.term)?;
                }
                shared = self.variable_at(start).map(|variable| (variable.term, reading.term));
            }
            for link in &chain.links {
                self.check_size(link.formula)?;
            }
            chains.push(chain);
        }
        chains.reverse();
        Ok(chains)
    }

    /// The items of all lists that the text starts with, and the last of one that fills it. The
    /// cost and the doubt of an item include those of the items before it.
    fn items(&mut self) -> (Vec<ListItem>, Option<usize>) {
        let first = self.lexer.skip_spaces(0);
        let mut items = Vec::<ListItem>::new();
        let mut last = None::<usize>;
        // By the start of an item: the best list before it.
        let mut starts = std::collections::BTreeMap::from([(first, None::<usize>)]);
        while let Some((start, previous)) = starts.pop_first() {
            let variable = self.variable_at(start);
            if variable.is_none() && previous.is_some_and(|index| items[index].is_variable) {
                continue;
            }
            let formulas = self.expression(self.notation.formula(), Level::Whole, start);
            let mut formulas = formulas.to_vec();
            formulas.sort_by_key(|reading| reading.end);
            let rivals = formulas.chunk_by(|a, b| a.end == b.end);
            let formulas = rivals.filter_map(|rivals| best(rivals.iter().copied(), start));
            let bare = variable.map(|reading| (reading, true));
            for (mut reading, is_variable) in formulas.map(|reading| (reading, false)).chain(bare) {
                if let Some(before) = previous.map(|index| items[index].reading) {
                    reading.cost += before.cost;
                    reading.doubt = before.doubt.or(reading.doubt);
                }
                let is_better = |other: Option<usize>| {
                    other.is_none_or(|other| reading.cost < items[other].reading.cost)
                };
                if reading.end == self.lexer.text.len() && !is_variable && is_better(last) {
                    last = Some(items.len());
                } else if let Some(comma) = self.comma_at(reading.end)
                    && is_better(starts.get(&comma).copied().flatten())
                {
                    starts.insert(comma, Some(items.len()));
                } else {
                    continue;
                }
                items.push(ListItem { reading, start, is_variable, previous });
            }
        }
        (items, last)
    }

    /// Where the text goes on after a comma at `at`.
    fn comma_at(&self, at: usize) -> Option<usize> {
        self.lexer.text[at..].starts_with(',').then(|| self.lexer.skip_spaces(at + 1))
    }

    /// The class of the variable at `at`.
    fn variable_at(&mut self, at: usize) -> Option<Interpretation> {
        let is_variable = |token: &NotationToken| matches!(token.meaning, TokenMeaning::Symbol(it) if it.is_variable());
        let token = self.tokens(at).into_iter().find(is_variable)?;
        Some(Interpretation {
            term: self.term_of(&token, self.notation.class?)?,
            ..reading_of(&token)
        })
    }

    /// The links of `reading`, if it is a chain.
    fn links(&mut self, reading: &Interpretation) -> Vec<ChainLink> {
        let joins = std::iter::successors(reading.join, |join| Some(self.joins[join.previous?]));
        let mut joins: Vec<_> = joins.collect();
        joins.reverse();
        if joins.len() < 2 {
            return Vec::new();
        }
        for index in 1..joins.len() {
            joins[index].left = joins[index - 1].right;
        }
        joins.iter().map(|join| self.link(join)).collect()
    }

    /// Reads a text that goes on with a chain, such as `= B < C`, only to find its fault.
    pub fn check_links(mut self) -> Result<(), Misread> {
        let start = self.lexer.skip_spaces(0);
        let Some(class) = self.notation.class else { return Ok(()) };
        let mut chains = Agenda::new(start);
        let term = self.notation.theory.grammar.work(self.terms, class, 0);
        self.add_links(
            class,
            &Interpretation { term, ..Interpretation::empty(start) },
            None,
            &mut chains,
        );
        let mut whole = Vec::new();
        while let Some(shortest) = chains.take_shortest() {
            for chain in shortest {
                self.add_links(class, &chain, chain.join, &mut chains);
                whole.extend(Some(chain).filter(|chain| chain.end == self.lexer.text.len()));
            }
        }
        self.settle(best(whole.into_iter(), start)).map(drop)
    }

    /// Whether the text starts with a relation between two classes.
    pub fn starts_with_relation(mut self) -> bool {
        let tokens = self.tokens(self.lexer.skip_spaces(0));
        let (Some(class), Some(first)) = (self.notation.class, tokens.first()) else {
            return false;
        };
        self.relation(class, first).is_some()
    }
}
