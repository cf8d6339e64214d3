//! What happens when the solver first meets a goal: tactics are asked, and then its moves are ranked.

use std::ops::Range;

use super::{GoalId, Move, RankedMove, Solver};
use crate::index::Goal;
use crate::tactics::{Call, Reply};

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
        } else if let Some(reductions) = self.reductions.get(&id) {
            let cost = self.settings.tactic_cost;
            let reduce =
                |&(tactic, _): &(u32, _)| RankedMove { choice: Move::Tactic(tactic), cost };
            self.moves.extend(reductions.iter().map(reduce));
            self.moves[start..].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        self.appraised.resize(self.moves.len(), f32::NAN);
    }

    /// Offers a goal to each tactic, until one proves or refutes it.
    fn ask_tactics(&mut self, id: GoalId) {
        let (goal, interrupted) = (self.table[id].goal, self.interrupted);
        let mut call = Call {
            theory: self.theory,
            context: &mut self.context,
            outline: self.outline,
            unifier: &mut self.unifier,
            is_interrupted: &|| interrupted(0),
        };
        for (place, tactic) in &mut self.tactics {
            match tactic.apply(&mut call, goal) {
                Reply::Nothing => {}
                Reply::Proved(instances) => {
                    let cost = self.settings.tactic_cost + (instances.len() as f32).ln();
                    for (instance, step) in instances {
                        self.table
                            .answer(id, Goal::ground(instance), Box::default(), cost, || step);
                    }
                }
                Reply::Reduced(reduction) => {
                    self.reductions.entry(id).or_default().push((*place, reduction));
                }
                Reply::Counterexample(text) => {
                    self.counterexamples.insert(id, text);
                    return;
                }
            }
            if self.table[id].proof.is_some() {
                return;
            }
        }
    }
}
