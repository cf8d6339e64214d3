//! The ways to read the text from one place on, and the choice among those that end together.

use std::collections::BTreeMap;

use smallvec::SmallVec;

use super::Level;
use crate::database::LabelId;
use crate::term::TermId;

/// What stands between two operands.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Infix {
    pub constructor: LabelId,
    /// The middle operand of `( A F B )` or of `A R B`.
    pub middle: Option<TermId>,
}

/// The outermost operator or relation of a reading that has no brackets around it.
#[derive(Clone, Copy)]
pub(super) struct Outermost {
    pub infix: Infix,
    /// Where the operator starts.
    pub at: usize,
    /// In a chain such as `A < B < C`, these are the two sides of the last relation.
    pub left: TermId,
    pub right: TermId,
    /// Whether it is written from right to left, as `>` is.
    pub is_reversed: bool,
    /// The number of the join before it in a chain.
    pub previous: Option<usize>,
}

/// Two readings of the same bytes, of which neither is preferred.
#[derive(Clone, Copy)]
pub(super) struct Doubt {
    pub start: usize,
    pub end: usize,
    pub terms: [TermId; 2],
}

#[derive(Clone, Copy)]
pub(super) struct Interpretation {
    pub term: TermId,
    /// Where the next token starts.
    pub end: usize,
    pub level: Level,
    /// How much of it is unusual, though possible.
    pub cost: u32,
    /// Whether it is set.mm's own spelling.
    pub is_strict: bool,
    /// Whether it is a bare operation or relation, such as `+`.
    pub is_operator: bool,
    /// Whether it ends in the body of a `sum_` or the like, which takes any factors that follow.
    pub is_open_ended: bool,
    pub join: Option<Outermost>,
    pub doubt: Option<Doubt>,
}

impl Interpretation {
    /// The reading of no text yet, at `start`. It has no term until one is set.
    pub fn empty(start: usize) -> Self {
        Self {
            term: TermId::default(),
            end: start,
            level: Level::Atom,
            cost: 0,
            is_strict: true,
            is_operator: false,
            is_open_ended: false,
            join: None,
            doubt: None,
        }
    }

    /// This reading with `next` after it. The caller sets the term.
    pub fn then(&self, next: &Self) -> Self {
        Self {
            cost: self.cost + next.cost,
            is_strict: self.is_strict && next.is_strict,
            is_open_ended: next.is_open_ended,
            doubt: self.doubt.or(next.doubt),
            ..Self::empty(next.end)
        }
    }

    /// The same, as a reading of `term` that is not set.mm's own spelling.
    pub fn loosely(self, term: TermId, level: Level) -> Self {
        Self { term, level, is_strict: false, ..self }
    }

    /// Keeps the better of two readings of the text from `start`. If neither is, that is a doubt.
    pub fn merge(&mut self, other: Self, start: usize) {
        let rank = |reading: &Self| (!reading.is_strict, reading.cost);
        if rank(&other) < rank(self) {
            *self = other;
        } else if rank(&other) == rank(self) {
            let terms = [self.term, other.term];
            let rivalry =
                (self.term != other.term).then_some(Doubt { start, end: self.end, terms });
            self.doubt = self.doubt.or(other.doubt).or(rivalry);
        }
    }
}

/// Readings that start at one place, by their ends.
pub(super) struct Agenda {
    start: usize,
    by_end: BTreeMap<usize, SmallVec<[Interpretation; 1]>>,
}

impl Agenda {
    pub fn new(start: usize) -> Self {
        Self { start, by_end: BTreeMap::new() }
    }

    /// Adds a reading. It competes with those that any longer text could use in its place.
    pub fn add(&mut self, reading: Interpretation) {
        let kind = |it: &Interpretation| (it.level, it.is_strict, it.is_open_ended);
        let here = self.by_end.entry(reading.end).or_default();
        match here.iter_mut().find(|other| kind(other) == kind(&reading)) {
            Some(rival) => rival.merge(reading, self.start),
            None => here.push(reading),
        }
    }

    /// Takes out the shortest readings. No longer one can compete with them.
    pub fn take_shortest(&mut self) -> Option<SmallVec<[Interpretation; 1]>> {
        self.by_end.pop_first().map(|entry| entry.1)
    }

    pub fn into_readings(self) -> impl Iterator<Item = Interpretation> {
        self.by_end.into_values().flatten()
    }
}
