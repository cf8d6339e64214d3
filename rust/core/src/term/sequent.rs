//! Goals of the clause view as terms: some assumptions, and one formula.
//!
//! Their three constructors belong to no database, so no lemma unifies with such a term.

use smallvec::SmallVec;

use super::{Head, TermId, Terms};
use crate::database::LabelId;

pub(super) const SEQUENT: LabelId = LabelId(u32::MAX - 1);
pub(super) const ASSUME: LabelId = LabelId(u32::MAX - 2);
const NOTHING: LabelId = LabelId(u32::MAX - 3);

impl Terms {
    /// The empty list of assumptions.
    pub fn no_assumptions(&mut self) -> TermId {
        self.intern(Head::Constructor(NOTHING), NOTHING.0, &[])
    }

    /// The list of assumptions `earlier`, with `formula` added.
    pub fn assume(&mut self, earlier: TermId, formula: TermId) -> TermId {
        self.intern(Head::Constructor(ASSUME), ASSUME.0, &[earlier, formula])
    }

    pub fn sequent(&mut self, assumptions: TermId, formula: TermId) -> TermId {
        self.intern(Head::Constructor(SEQUENT), SEQUENT.0, &[assumptions, formula])
    }

    /// The list of assumptions and the formula of `term`, if it is a sequent.
    #[inline]
    pub fn as_sequent(&self, term: TermId) -> Option<[TermId; 2]> {
        self.pair(term, Head::Constructor(SEQUENT))
    }

    /// The earlier assumptions of a list and its latest one, unless it is empty.
    #[inline]
    pub fn latest_assumption(&self, list: TermId) -> Option<[TermId; 2]> {
        self.pair(list, Head::Constructor(ASSUME))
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
