//! What happens when the solver first meets a goal: it is examined, and then its moves are ranked.

use std::ops::Range;

use super::{Appraisal, GoalId, Move, RankedMove, Solver};

impl Solver<'_> {
    /// The moves at a goal that fit `budget`, and some more. The first call finds its known answers.
    pub(super) fn expand(&mut self, id: GoalId, budget: f32) -> Range<u32> {
        let entry = &self.table[id];
        match &entry.moves {
            Some(range) if budget <= entry.max_cost => return range.clone(),
            Some(_) => {}
            None => {
                self.examine(id);
                self.expanded += u64::from(self.proof(id).is_none());
            }
        }
        let start = self.moves.len();
        let max_cost = budget.max(0.0) + self.settings.ranking_margin;
        if self.proof(id).is_none() && self.counterexample(id).is_none() {
            self.rank(id, max_cost);
        }
        self.table[id].max_cost = max_cost;
        let range = self.table[id].moves.insert(start as u32..self.moves.len() as u32).clone();
        if self.table[id].appraisal.is_outright && self.proof(id).is_none() {
            self.attempt(id, self.moves[start], 0.0, 0);
        }
        range
    }

    /// Appends the moves at a goal to the solver's list.
    fn rank(&mut self, id: GoalId, max_cost: f32) {
        let start = self.moves.len();
        self.ticks += self.settings.ticks_per_goal;
        self.table[id].appraisal = self.ask_ranker(id, max_cost);
        self.calculus.note_ranking(&self.moves[start..], self.expanded);
        let ranked = self.moves.len();
        if let [RankedMove { choice: Move::Lemma(lemma), .. }] = self.moves[start..]
            && self.table[id].goal.variables == 0
        {
            self.table[id].appraisal.is_outright = self.theory[lemma].hypotheses.is_empty();
        }
        if !self.table[id].appraisal.is_outright {
            self.moves.extend(self.calculus.fixed_moves(&self.context, self.term(id)));
            let goal = self.term(id);
            self.calculus.plans(&mut self.context, &mut self.unifier, goal, &mut self.moves);
        }
        if self.moves.len() > ranked {
            self.moves[start..].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        self.outlooks.resize(self.moves.len(), None);
    }

    fn ask_ranker(&mut self, id: GoalId, max_cost: f32) -> Appraisal {
        let situation = self.situation(id);
        let is_sequent = self.is_sequent(id);
        let context = &mut self.context;
        let unifier = &mut self.unifier;
        if is_sequent {
            let calculus = &mut self.calculus;
            self.ranker.rank_clauses(
                calculus,
                context,
                unifier,
                situation,
                max_cost,
                &mut self.moves,
            )
        } else {
            self.ranker.rank(context, unifier, situation, max_cost, &mut self.moves)
        }
    }

    /// Ranks a goal once more, and appends all that the critic read of it. The solver itself keeps
    /// only what the critic said.
    pub fn critic_inputs(&mut self, id: GoalId, out: &mut Vec<f32>) -> Appraisal {
        let count = self.moves.len();
        let appraisal = self.ask_ranker(id, self.settings.ranking_margin);
        self.moves.truncate(count);
        self.ranker.critic_inputs(out);
        appraisal
    }
}
