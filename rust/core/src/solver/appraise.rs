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

/// What a look past a move has shown.
#[derive(Clone, Copy)]
pub struct Outlook {
    /// The move's corrected cost.
    pub cost: f32,
    pub(super) obstacle: Option<Obstacle>,
}

/// The goal that every attempt at a move comes to first. While that has no answer, the solver goes
/// straight there, and does not make the move again.
#[derive(Clone, Copy)]
pub(super) struct Obstacle {
    pub goal: GoalId,
    /// What the proved conditions before it give back to its budget.
    pub refund: f32,
}

impl Solver<'_> {
    /// Looks at the first subgoal of a move at `goal`. That subgoal may get about `budget`.
    pub fn appraise(&mut self, goal: GoalId, ranked: RankedMove, budget: f32) -> Outlook {
        if ranked.choice.has_fixed_cost() {
            return Outlook { cost: ranked.cost, obstacle: None };
        }
        let (first, obstacle) = self.look_past(goal, ranked.choice, budget);
        let cost = match first {
            FirstSubgoal::Failure => f32::INFINITY,
            FirstSubgoal::Nothing if self.table[goal].goal.variables == 0 => 0.0,
            FirstSubgoal::Nothing => ranked.cost,
            FirstSubgoal::Goal(subgoal) => self.table[subgoal].appraisal.correct(ranked.cost),
        };
        Outlook { cost, obstacle }
    }

    pub fn first_subgoal(&mut self, goal: GoalId, choice: Move, budget: f32) -> FirstSubgoal {
        self.look_past(goal, choice, budget).0
    }

    fn look_past(
        &mut self,
        goal: GoalId,
        choice: Move,
        budget: f32,
    ) -> (FirstSubgoal, Option<Obstacle>) {
        if matches!(choice, Move::Hypothesis(_) | Move::Decide) {
            return (FirstSubgoal::Nothing, None);
        }
        let checkpoint = self.unifier.checkpoint();
        let first = self.first_open(goal, choice, budget);
        self.unifier.undo(checkpoint);
        first.unwrap_or((FirstSubgoal::Failure, None))
    }

    fn first_open(
        &mut self,
        goal: GoalId,
        choice: Move,
        budget: f32,
    ) -> Option<(FirstSubgoal, Option<Obstacle>)> {
        let mut frame = self.apply(goal, choice, 0)?;
        let mut refund = 0.0;
        // Under another naming, an attempt would come to other goals.
        let mut has_namings = false;
        while let Some(slot) = self.next_unsolved(&frame) {
            let namings =
                self.calculus.namings(&self.context, &mut self.unifier, &frame.made, slot);
            if let Some(likeliest) = namings.first() {
                let bindings = &mut self.unifier.bindings;
                self.calculus.follow_naming(&mut self.context, bindings, &frame.made, likeliest);
                has_namings = true;
            }
            let (_, subgoal) = self.subgoal(&frame, slot)?;
            if self.table[subgoal].moves.is_none() {
                self.expand(subgoal, budget);
            }
            frame.premises[slot] = self.proof(subgoal);
            if frame.premises[slot].is_none() {
                let is_circular = subgoal == goal && self.table[goal].goal.variables == 0;
                let obstacle = (!has_namings).then_some(Obstacle { goal: subgoal, refund });
                return (!is_circular).then_some((FirstSubgoal::Goal(subgoal), obstacle));
            }
            refund += self.refund(subgoal);
        }
        Some((FirstSubgoal::Nothing, None))
    }

    /// Forgets every goal, and takes up the one of `situation`.
    pub fn start_over(&mut self, situation: Situation) -> GoalId {
        self.table.clear();
        self.calculus.forget_attempts();
        self.counterexamples.clear();
        self.moves.clear();
        self.outlooks.clear();
        let goal = self.table.id(situation.goal);
        self.adopt(goal, situation.ancestry);
        goal
    }
}
