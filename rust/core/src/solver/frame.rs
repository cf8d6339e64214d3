//! A move in the making, in either view: its conditions become goals, and it ends in a step.

use smallvec::{SmallVec, smallvec};

use super::{GoalId, Move, Solver, sequent_limit};
use crate::index::Goal;
use crate::proof::Record;
use crate::proof::StepId;
use crate::rules::Application;
use crate::term::{Bound, TermId};

pub(super) struct MoveFrame {
    pub goal: GoalId,
    pub made: Application,
    /// By condition, once it is solved.
    pub premises: SmallVec<[Option<StepId>; 8]>,
    pub depth: u32,
}

impl MoveFrame {
    pub fn new(goal: GoalId, made: Application, depth: u32) -> Self {
        Self { goal, premises: smallvec![None; made.count()], made, depth }
    }
}

/// What a move asks for in order to prove a ground goal.
pub enum Subgoals {
    /// It does not apply.
    None,
    /// With the record that a step of the clause view needs.
    Ground(Vec<TermId>, Record),
    /// Some conditions hold work variables, or are not known yet.
    Open,
}

impl Solver<'_> {
    /// Makes a move. The caller undoes it either way.
    #[inline]
    pub(super) fn apply(&mut self, id: GoalId, choice: Move, depth: u32) -> Option<MoveFrame> {
        if let Move::Clause(_) = choice {
            self.prepare_view();
        }
        let goal = self.table[id].goal;
        let made = self.calculus.apply(&mut self.context, &mut self.unifier, goal, choice)?;
        Some(MoveFrame::new(id, made, depth))
    }

    /// Which condition to solve next, among those that have no premise yet.
    #[inline]
    pub(super) fn next_unsolved(&self, frame: &MoveFrame) -> Option<usize> {
        let unsolved = (0..frame.premises.len()).filter(|&slot| frame.premises[slot].is_none());
        self.calculus.next(&self.context.terms, &self.unifier.bindings, &frame.made, unsolved)
    }

    /// Condition `slot` under the present bindings, and as a goal, unless it is too large. This may
    /// bind variables, which the caller undoes.
    #[inline]
    pub(super) fn subgoal(&mut self, frame: &MoveFrame, slot: usize) -> Option<(Bound, GoalId)> {
        let condition =
            self.calculus.pose(&mut self.context, &mut self.unifier, &frame.made, slot)?;
        let limit = self.limit(frame);
        let bindings = &mut self.unifier.bindings;
        let term = bindings.canonical(&mut self.context.terms, condition, limit)?;
        let subgoal = self.table.id(Goal { term, variables: bindings.renaming().len() });
        self.adopt(subgoal, frame.made.ancestry(self.table[frame.goal].ancestry, slot));
        Some((condition, subgoal))
    }

    /// The most nodes that a goal or an answer of this frame may have.
    #[inline]
    pub(super) fn limit(&self, frame: &MoveFrame) -> usize {
        if frame.made.cited().is_some() { self.size_limit } else { sequent_limit(self.size_limit) }
    }

    pub fn subgoals(&mut self, goal: GoalId, choice: Move) -> Subgoals {
        if choice == Move::Decide {
            return Subgoals::Open;
        }
        let checkpoint = self.unifier.checkpoint();
        let subgoals = self.apply(goal, choice, 0).and_then(|frame| self.ground_subgoals(&frame));
        self.unifier.undo(checkpoint);
        subgoals.unwrap_or(Subgoals::None)
    }

    fn ground_subgoals(&mut self, frame: &MoveFrame) -> Option<Subgoals> {
        if frame.made.fills_holes() {
            return Some(Subgoals::Open);
        }
        let mut subgoals = Vec::new();
        for slot in 0..frame.premises.len() {
            let (_, subgoal) = self.subgoal(frame, slot)?;
            if self.table[subgoal].goal.variables > 0 {
                return Some(Subgoals::Open);
            }
            subgoals.push(self.term(subgoal));
        }
        let limit = self.limit(frame);
        let terms = &mut self.context.terms;
        let bindings = &mut self.unifier.bindings;
        Some(Subgoals::Ground(subgoals, self.calculus.record(terms, bindings, &frame.made, limit)?))
    }
}
