//! The solver's side of the clause view, and what the two views hand to each other.

use super::{GoalId, Move, RankedMove, Solver};
use crate::clauses::Choice;
use crate::proof::StepId;

impl Solver<'_> {
    /// Whether `goal` belongs to the clause view.
    #[inline]
    pub(super) fn is_sequent(&self, goal: GoalId) -> bool {
        self.context.terms.as_sequent(self.term(goal)).is_some()
    }

    /// Tells the view which clauses derive facts. That takes time, so it waits for the first need.
    #[inline]
    pub(super) fn prepare_view(&mut self) {
        if let Some(view) = self.view.as_mut().filter(|_| !self.view_is_ready) {
            self.view_is_ready = true;
            let clauses = self.ranker.forward_clauses(&self.context);
            view.derive_by(
                &self.context,
                &clauses[..clauses.len().min(self.views.forward_clauses)],
            );
        }
    }

    /// Closes a new goal of the clause view, if that takes no search.
    pub(super) fn close_if_evident(&mut self, goal: GoalId) {
        self.prepare_view();
        let term = self.term(goal);
        if let Some(step) =
            self.view.as_mut().and_then(|view| view.evident(&mut self.context, term))
        {
            self.table[goal].proof.get_or_insert((step, 0.0));
        }
    }

    /// Closes a ground goal whose formula has been proved from assumptions that it has too.
    #[inline]
    pub fn recall(&mut self, goal: GoalId) {
        let entry = &self.table[goal];
        if let Some(view) =
            self.view.as_mut().filter(|_| self.view_is_ready && self.views.shares_facts)
            && entry.proof.is_none()
            && entry.goal.variables == 0
            && let Some(step) = view.recall(&mut self.context, entry.goal.term)
        {
            self.table[goal].proof = Some((step, 0.0));
        }
    }

    /// Keeps the proof of a ground goal for [`Solver::recall`].
    #[inline]
    pub(super) fn remember(&mut self, term: crate::term::TermId, step: StepId) {
        if let Some(view) = self.view.as_mut().filter(|_| self.views.shares_facts) {
            view.remember(&self.context.terms, term, step);
        }
    }

    /// The move that takes a ground goal to the other view.
    pub(super) fn switch(&self, goal: GoalId) -> Option<RankedMove> {
        let (terms, term) = (&self.context.terms, self.term(goal));
        let cost = match terms.as_sequent(term) {
            _ if self.view.is_none() || terms[term].open => return None,
            Some([_, formula]) if formula == self.context.goal => return None,
            Some(_) => self.views.to_lemmas,
            None if term == self.context.goal => self.views.to_clauses_at_root,
            None => self.views.to_clauses,
        };
        cost.is_finite().then_some(RankedMove { choice: Move::Clause(Choice::Switch), cost })
    }
}
