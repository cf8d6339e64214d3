//! Looks one goal past a move, so that the critic can correct its cost.

use smallvec::SmallVec;

use super::table::Table;
use super::{GoalId, Solver};
use crate::index::Goal;
use crate::policy::{Appraisal, Move, RankedMove, Situation, next_hypothesis};
use crate::term::{Bound, LemmaId};

/// What a move leaves to prove first.
pub enum FirstSubgoal {
    /// It does not apply, or it leads back to its own goal.
    Failure,
    /// Every hypothesis is proved already.
    Nothing,
    /// The first that is not. It has been ranked.
    Goal(GoalId),
}

impl Solver<'_> {
    /// The cost of `candidate` at `goal` after a look at its sequel, which may get about `budget`.
    pub fn appraise(&mut self, goal: GoalId, candidate: RankedMove, budget: f32) -> f32 {
        match self.first_subgoal(goal, candidate.choice, budget) {
            FirstSubgoal::Failure => f32::INFINITY,
            FirstSubgoal::Nothing if self.table[goal].goal.variables == 0 => 0.0,
            FirstSubgoal::Nothing => candidate.cost,
            FirstSubgoal::Goal(subgoal) => self.table[subgoal].appraisal.correct(candidate.cost),
        }
    }

    pub fn first_subgoal(&mut self, goal: GoalId, choice: Move, budget: f32) -> FirstSubgoal {
        let Move::Lemma(lemma) = choice else { return FirstSubgoal::Nothing };
        let checkpoint = self.unifier.checkpoint();
        let sequel = self.first_open(goal, lemma, budget);
        self.unifier.undo(checkpoint);
        sequel.unwrap_or(FirstSubgoal::Failure)
    }

    fn first_open(&mut self, goal: GoalId, id: LemmaId, budget: f32) -> Option<FirstSubgoal> {
        let (theory, instance) = (self.theory, self.unifier.open(self.table[goal].goal));
        let base = self.unifier.apply(&self.context, &theory[id], instance)?;
        let bound = |slot: usize| Bound::new(theory[id].hypotheses[slot], base);
        let mut unsolved: SmallVec<[_; 8]> =
            (0..theory[id].hypotheses.len()).map(|slot| (slot, bound(slot))).collect();
        loop {
            let (terms, bindings) = (&mut self.context.terms, &mut self.unifier.bindings);
            let Some(slot) = next_hypothesis(theory, terms, bindings, unsolved.iter().copied())
            else {
                return Some(FirstSubgoal::Nothing);
            };
            let term = bindings.canonical(terms, bound(slot), self.size_limit)?;
            let subgoal = self.table.id(Goal { term, variables: bindings.renaming().len() });
            if self.table[subgoal].candidates.is_none() {
                self.adopt(subgoal, self.table[goal].ancestry.below(theory, id, slot));
                self.expand(subgoal, budget);
            }
            if self.table[subgoal].proof.is_none() {
                let is_circular = subgoal == goal && self.table[goal].goal.variables == 0;
                return (!is_circular).then_some(FirstSubgoal::Goal(subgoal));
            }
            unsolved.retain(|entry| entry.0 != slot);
        }
    }

    /// Forgets every goal, and takes up the one of `situation`.
    pub fn start_over(&mut self, situation: Situation) -> GoalId {
        self.table = Table::default();
        self.candidates.clear();
        self.appraised.clear();
        self.latest = None;
        let goal = self.table.id(situation.goal);
        self.adopt(goal, situation.ancestry);
        goal
    }

    /// Appends what the critic reads of a goal that has been ranked, and returns what it says.
    pub fn review(&mut self, id: GoalId, inputs: &mut Vec<f32>) -> Appraisal {
        let situation = Situation { goal: self.table[id].goal, ancestry: self.table[id].ancestry };
        if self.latest != Some(id) {
            self.ranker.rank(&self.context, &mut self.unifier, situation, 0.0, &mut Vec::new());
            self.latest = Some(id);
        }
        self.ranker.critic_inputs(inputs);
        self.table[id].appraisal
    }
}
