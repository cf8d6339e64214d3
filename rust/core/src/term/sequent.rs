//! Goals of the clause view as terms: some assumptions, and one formula.
//!
//! Their heads belong to no database, so no lemma unifies with such a term.

use smallvec::SmallVec;

use super::{Head, TermId, Terms, Token};

/// What a sequent is made of, besides formulas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u32)]
pub enum SequentPart {
    /// A list of assumptions, and a formula.
    Sequent = 1,
    /// A list of assumptions, and one more.
    Assume,
    NoAssumptions,
}

impl SequentPart {
    #[inline]
    pub fn token(self) -> Token {
        Token(u32::MAX - self as u32)
    }
}

impl Terms {
    /// The empty list of assumptions.
    pub fn no_assumptions(&mut self) -> TermId {
        self.sequent_part(SequentPart::NoAssumptions, &[])
    }

    /// The list of assumptions `earlier`, with `formula` added.
    pub fn assume(&mut self, earlier: TermId, formula: TermId) -> TermId {
        self.sequent_part(SequentPart::Assume, &[earlier, formula])
    }

    pub fn sequent(&mut self, assumptions: TermId, formula: TermId) -> TermId {
        self.sequent_part(SequentPart::Sequent, &[assumptions, formula])
    }

    fn sequent_part(&mut self, part: SequentPart, operands: &[TermId]) -> TermId {
        self.intern(Head::Sequent(part), part.token().0, operands)
    }

    /// The list of assumptions and the formula of `term`, if it is a sequent.
    #[inline]
    pub fn as_sequent(&self, term: TermId) -> Option<[TermId; 2]> {
        self.pair(term, Head::Sequent(SequentPart::Sequent))
    }

    /// The earlier assumptions of a list and its latest one, unless it is empty.
    #[inline]
    pub fn latest_assumption(&self, list: TermId) -> Option<[TermId; 2]> {
        self.pair(list, Head::Sequent(SequentPart::Assume))
    }

    /// The members of a list of assumptions, the earliest first.
    pub fn assumptions(&self, mut list: TermId) -> SmallVec<[TermId; 16]> {
        let mut members = SmallVec::new();
        while let Some([earlier, formula]) = self.latest_assumption(list) {
            members.push(formula);
            list = earlier;
        }
        members.reverse();
        members
    }

    /// The two operands of `term`, if it has this head.
    #[inline]
    pub fn pair(&self, term: TermId, head: Head) -> Option<[TermId; 2]> {
        (self[term].head == head).then(|| self.operands(term).try_into().ok())?
    }
}
