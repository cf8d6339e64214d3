//! What happens when the solver first meets a goal: tactics are asked, and then its moves are ranked.

use std::ops::Range;

use super::{GoalId, Move, Offer, RankedMove, Solver};

impl Solver<'_> {
    /// The moves at a goal that fit `budget`, and some more. The first call finds its known answers.
    pub(super) fn expand(&mut self, id: GoalId, budget: f32) -> Range<u32> {
        let entry = &self.table[id];
        match &entry.moves {
            Some(range) if budget <= entry.max_cost => return range.clone(),
            Some(_) => {}
            None => {
                match self.context.hypothesis(entry.goal.term) {
                    Some(label) => self.learn(id, self.outline.add_ground(label, &[])),
                    None => self.ask_tactics(id),
                }
                self.expanded += u64::from(self.proof(id).is_none());
            }
        }
        let (start, max_cost) = (self.moves.len(), budget.max(0.0) + self.settings.ranking_margin);
        if self.proof(id).is_none() && self.counterexample(id).is_none() {
            self.rank(id, max_cost);
        }
        self.table[id].max_cost = max_cost;
        self.table[id].moves.insert(start as u32..self.moves.len() as u32).clone()
    }

    /// Appends the moves at a goal to the solver's list, and makes one that closes it outright.
    fn rank(&mut self, id: GoalId, max_cost: f32) {
        let (start, situation) = (self.moves.len(), self.situation(id));
        self.ticks += self.settings.ticks_per_goal;
        self.table[id].appraisal = self.ranker.rank(
            &self.context,
            &mut self.unifier,
            situation,
            max_cost,
            &mut self.moves,
        );
        if let [only @ RankedMove { choice: Move::Lemma(lemma), .. }] = self.moves[start..]
            && situation.goal.variables == 0
            && self.theory[lemma].hypotheses.is_empty()
        {
            self.attempt(id, only, 0.0, 0);
        } else if let Some(offers) = self.offers.get(&id) {
            self.moves.extend(offers.iter().map(Offer::as_move));
            self.moves[start..].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        self.appraised.resize(self.moves.len(), f32::NAN);
    }
}
