//! What the procedures keep from one goal of a theorem to the next.

use std::any::{Any, TypeId};
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::{Fact, Reasoner};
use crate::logic::{DeductionId, Schema, ScopeId};
use crate::term::TermId;

/// What can be asked about a term, and is worth remembering.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Question(u32);

impl Question {
    /// Whether a formula holds.
    pub const PROOF: Self = Self::named("proof");

    /// Questions with different names are kept apart.
    pub const fn named(name: &str) -> Self {
        let mut hash = 0_u32;
        let mut place = 0;
        while place < name.len() {
            hash = hash.wrapping_mul(16_777_619) ^ name.as_bytes()[place] as u32;
            place += 1;
        }
        Self(hash)
    }
}

/// A question that was asked in vain.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Unanswered {
    question: Question,
    term: TermId,
    scope: ScopeId,
    /// How many facts the scope had.
    facts: usize,
    effort: u8,
}

#[derive(Default)]
pub struct Memo {
    /// The scope that assumes nothing.
    pub(super) root: Option<ScopeId>,
    /// The branch in which the procedures work, for each scope of the clause view.
    pub(super) branches: FxHashMap<ScopeId, ScopeId>,
    /// The scope for each assumption under each parent.
    pub(super) children: FxHashMap<(ScopeId, TermId), ScopeId>,
    /// The scopes that end with the present call of [`Reasoner::privately`], the oldest first.
    pub(super) private: Vec<ScopeId>,
    /// By the hash of their text.
    pub(super) schemas: FxHashMap<u64, Option<Arc<Schema>>>,
    answers: FxHashMap<(Question, TermId), SmallVec<[Fact; 1]>>,
    failures: FxHashSet<Unanswered>,
    /// What each rule keeps for itself, by its type.
    states: FxHashMap<TypeId, Box<dyn Any + Send + Sync>>,
}

impl Memo {
    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        40 * (self.answers.len() + self.failures.len() + self.children.len())
    }

    /// A rule's own state, unless it has not been made yet.
    pub fn state<T: Any>(&self) -> Option<&T> {
        self.states.get(&TypeId::of::<T>())?.downcast_ref()
    }

    pub fn state_mut<T: Any + Default + Send + Sync>(&mut self) -> &mut T {
        let state = self.states.entry(TypeId::of::<T>()).or_insert_with(|| Box::new(T::default()));
        state.downcast_mut().expect("each state is kept under its own type")
    }
}

impl Reasoner<'_, '_> {
    /// The fact that a deduction proves.
    pub fn fact(&self, id: DeductionId) -> Fact {
        Fact { formula: self.facts[id].formula, id }
    }

    /// The same, kept for [`Reasoner::known`].
    pub fn record(&mut self, id: DeductionId) -> Fact {
        let fact = self.fact(id);
        self.memo.answers.entry((Question::PROOF, fact.formula)).or_default().push(fact);
        fact
    }

    /// A proof that is given here, or has been found already.
    pub fn known(&self, formula: TermId) -> Option<Fact> {
        match self.facts[self.scope].fact(formula) {
            Some(given) => Some(Fact { formula, id: given.deduction }),
            None => self.answer(Question::PROOF, formula),
        }
    }

    /// Whether all that a fact assumes is assumed here.
    pub fn holds(&self, fact: Fact) -> bool {
        let assumed = &self.facts[self.scope].assumed;
        self.facts[fact.id].used.iter().all(|formula| assumed.contains(formula))
    }

    /// An earlier answer that holds here. One that rests on a hole serves only where that was made.
    fn answer(&self, question: Question, term: TermId) -> Option<Fact> {
        let has_hole = |hole| self.facts[self.scope].facts.iter().any(|it| it.deduction == hole);
        let mut answers = self.memo.answers.get(&(question, term))?.iter().rev().copied();
        answers.find(|&fact| self.holds(fact) && self.facts[fact.id].hole.is_none_or(has_hole))
    }

    /// The earlier answer to a question if it holds here, or else what `answer` finds. A question
    /// that leads back to itself fails there.
    pub fn remembering(
        &mut self,
        question: Question,
        term: TermId,
        answer: impl FnOnce(&mut Self) -> Option<Fact>,
    ) -> Option<Fact> {
        if let Some(fact) = self.answer(question, term) {
            return Some(fact);
        }
        let facts = self.facts[self.scope].facts.len();
        let attempt = Unanswered { question, term, scope: self.scope, facts, effort: self.effort };
        if !self.memo.failures.insert(attempt) {
            return None;
        }
        let found = self.nested(answer);
        if found.is_some() || self.is_spent() {
            self.memo.failures.remove(&attempt);
        }
        let answers = self.memo.answers.entry((question, term)).or_default();
        if let Some(fact) = found
            && answers.last().is_none_or(|latest| latest.id != fact.id)
        {
            answers.push(fact);
        }
        found
    }
}
