//! Settles goals without search: by what is known already, and by the procedures.

use std::sync::Arc;

use super::{GoalId, Move, Solver};
use crate::index::Goal;
use crate::proof::StepId;
use crate::rules::{MAX_EFFORT, Ruling};
use crate::term::TermId;

impl Solver<'_> {
    /// Looks at a goal that is met for the first time.
    pub(super) fn examine(&mut self, id: GoalId) {
        let goal = self.table[id].goal;
        if self.is_sequent(id) {
            self.prepare_view();
            self.read_nearby_steps();
            self.table[id].awaits_nearby = self.calculus.facts.nearby.is_none();
        }
        if let Some(step) = self.calculus.evident(&mut self.context, goal.term) {
            self.table[id].proof.get_or_insert((step, 0.0));
            return;
        }
        let interrupted = self.interrupted;
        let ruling =
            self.calculus.examine(&mut self.context, &mut self.unifier, goal, &|| interrupted(0));
        self.accept(id, ruling);
    }

    /// Lets the procedures make the next effort that `budget` allows.
    pub(super) fn try_harder(&mut self, id: GoalId, budget: f32) {
        // In a shared tree, another thread may have been the one to examine the goal.
        self.expand(id, budget);
        if self.calculus.has_clause_view {
            self.prepare_view();
        }
        let term = self.term(id);
        let interrupted = self.interrupted;
        let can_afford = term == self.context.goal || budget >= self.tactics.budget_for_more;
        let most = if can_afford { self.most_effort(id) } else { 1 };
        let ruling =
            self.calculus
                .try_harder(&mut self.context, &mut self.unifier, term, most, &|| interrupted(0));
        self.accept(id, ruling);
    }

    /// Counts the ticks since `start` as spent on a goal, and lets the thorough rules have their
    /// share of all that it has had. Their own work is not counted, so it changes no move's priority.
    pub fn charge(&mut self, id: GoalId, start: u64) {
        let entry = &mut self.table[id];
        entry.spent += self.ticks - start;
        if entry.goal.variables > 0 || entry.proof.is_some() {
            return;
        }
        let interrupted = self.interrupted;
        let ruling = self.calculus.try_thoroughly(
            &mut self.context,
            &mut self.unifier,
            entry.goal.term,
            entry.spent * self.tactics.fuel_per_tick,
            self.ticks * self.tactics.fuel_per_tick,
            &|| interrupted(0),
        );
        self.accept(id, ruling);
    }

    pub fn ticks(&self) -> u64 {
        self.ticks
    }

    fn most_effort(&self, id: GoalId) -> u8 {
        if self.term(id) == self.context.goal { MAX_EFFORT } else { self.tactics.max_effort_below }
    }

    fn accept(&mut self, id: GoalId, ruling: Ruling) {
        self.ticks += std::mem::take(&mut self.calculus.fuel_burnt) / self.tactics.fuel_per_tick;
        match ruling {
            Ruling::Open => {}
            Ruling::Proved(step) => {
                self.table[id].proof.get_or_insert((step, self.settings.tactic_cost));
            }
            Ruling::Instances(instances) => {
                let cost = self.settings.tactic_cost + (instances.len() as f32).ln();
                for (instance, step) in instances {
                    self.table.answer(id, Goal::ground(instance), cost, step);
                }
            }
            Ruling::False(when) => {
                self.counterexamples.insert(id, when);
            }
        }
    }

    /// Whether a move asks the procedures, which have made all their effort and left no subgoal.
    pub fn is_spent(&mut self, id: GoalId, choice: Move) -> bool {
        choice == Move::Decide && self.calculus.is_spent(self.term(id), self.most_effort(id))
    }

    /// The side conditions that alone keep the procedures from proving a goal of the lemma view.
    pub fn missing_conditions(&mut self, id: GoalId) -> Vec<TermId> {
        let Some(reduction) = self.calculus.reduction(self.term(id)) else { return Vec::new() };
        let mut conditions: Vec<_> = reduction.subgoals().collect();
        conditions.retain(|&term| {
            let subgoal = self.ground_goal(term);
            self.proof(subgoal).is_none()
        });
        conditions
    }

    /// Whether `goal` belongs to the clause view.
    #[inline]
    pub(super) fn is_sequent(&self, goal: GoalId) -> bool {
        self.context.terms.as_sequent(self.term(goal)).is_some()
    }

    /// Says by which clauses facts are derived. That takes time, so it waits for the first need.
    #[inline]
    pub(super) fn prepare_view(&mut self) {
        if self.calculus.facts.advice.is_none() {
            let mut advice = self.ranker.advice(&self.context);
            advice.forward.truncate(self.views.forward_clauses);
            self.calculus.facts.follow(&self.context, advice);
        }
    }

    /// Reads the steps of nearby proofs, once the search has turned out not to be a short one.
    fn read_nearby_steps(&mut self) {
        let settings = &self.calculus.settings().context;
        if self.calculus.facts.nearby.is_none() && self.expanded >= settings.nearby_after {
            let steps = self.ranker.nearby_steps(&self.context, settings.nearby_bytes);
            self.calculus.facts.nearby = Some(Arc::new(steps));
        }
    }

    /// Closes a ground goal whose formula has been proved from assumptions that it has too, in this
    /// search or in a nearby proof.
    #[inline]
    pub fn recall(&mut self, id: GoalId) {
        let entry = &self.table[id];
        if entry.awaits_nearby && entry.proof.is_none() && self.calculus.facts.nearby.is_some() {
            self.examine(id);
        }
        let entry = &self.table[id];
        if self.shares_facts()
            && self.calculus.facts.advice.is_some()
            && entry.proof.is_none()
            && entry.goal.variables == 0
            && let Some(step) = self.calculus.facts.recall(&mut self.context, entry.goal.term)
        {
            self.table[id].proof = Some((step, 0.0));
        }
    }

    /// Keeps the proof of a ground goal for [`Solver::recall`].
    #[inline]
    pub(super) fn remember(&mut self, term: TermId, step: StepId) {
        if self.shares_facts() {
            self.calculus.facts.remember(&self.context.terms, term, step);
        }
    }

    fn shares_facts(&self) -> bool {
        self.calculus.has_clause_view && self.views.shares_facts
    }
}
