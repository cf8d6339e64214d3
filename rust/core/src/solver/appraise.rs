//! Looks one goal past a move, so that the critic can correct its cost.

use super::{GoalId, Move, RankedMove, Situation, Solver};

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
    /// The cost of a move at `goal` after a look at its first subgoal, which may get about `budget`.
    pub fn appraise(&mut self, goal: GoalId, ranked: RankedMove, budget: f32) -> f32 {
        if ranked.choice.has_fixed_cost() {
            return ranked.cost;
        }
        match self.first_subgoal(goal, ranked.choice, budget) {
            FirstSubgoal::Failure => f32::INFINITY,
            FirstSubgoal::Nothing if self.table[goal].goal.variables == 0 => 0.0,
            FirstSubgoal::Nothing => ranked.cost,
            FirstSubgoal::Goal(subgoal) => self.table[subgoal].appraisal.correct(ranked.cost),
        }
    }

    pub fn first_subgoal(&mut self, goal: GoalId, choice: Move, budget: f32) -> FirstSubgoal {
        if matches!(choice, Move::Hypothesis(_) | Move::Decide) {
            return FirstSubgoal::Nothing;
        }
        let checkpoint = self.unifier.checkpoint();
        let first = self.first_open(goal, choice, budget);
        self.unifier.undo(checkpoint);
        first.unwrap_or(FirstSubgoal::Failure)
    }

    fn first_open(&mut self, goal: GoalId, choice: Move, budget: f32) -> Option<FirstSubgoal> {
        let mut frame = self.apply(goal, choice, 0)?;
        loop {
            let Some(slot) = self.next_unsolved(&frame) else { return Some(FirstSubgoal::Nothing) };
            let namings =
                self.calculus.namings(&self.context, &mut self.unifier, &frame.made, slot);
            if let Some(likeliest) = namings.first() {
                let bindings = &mut self.unifier.bindings;
                self.calculus.follow_naming(&mut self.context, bindings, &frame.made, likeliest);
            }
            let (_, subgoal) = self.subgoal(&frame, slot)?;
            if self.table[subgoal].moves.is_none() {
                self.expand(subgoal, budget);
            }
            frame.premises[slot] = self.proof(subgoal);
            if frame.premises[slot].is_none() {
                let is_circular = subgoal == goal && self.table[goal].goal.variables == 0;
                return (!is_circular).then_some(FirstSubgoal::Goal(subgoal));
            }
        }
    }

    /// Forgets every goal, and takes up the one of `situation`.
    pub fn start_over(&mut self, situation: Situation) -> GoalId {
        self.table.clear();
        self.calculus.forget_attempts();
        self.counterexamples.clear();
        self.moves.clear();
        self.appraised.clear();
        let goal = self.table.id(situation.goal);
        self.adopt(goal, situation.ancestry);
        goal
    }
}
