//! A move in the making, in either view: its conditions become goals, and it ends in a step.

use smallvec::{SmallVec, smallvec};

use super::{GoalId, Move, Solver, next_hypothesis, sequent_limit};
use crate::clauses::{Application, Choice};
use crate::database::LabelId;
use crate::index::Goal;
use crate::proof::StepId;
use crate::term::{Bound, Lemma, LemmaId, TermId};

pub(super) struct Frame<'r> {
    pub goal: GoalId,
    /// The goal, with the slots of its work variables.
    pub instance: Bound,
    pub body: Body<'r>,
    /// Where this frame's `$d` conditions start.
    pub conditions: usize,
    /// By condition, once it is solved.
    pub premises: SmallVec<[Option<StepId>; 8]>,
    pub depth: u32,
}

#[expect(clippy::large_enum_variant, reason = "frames live on the stack, and are not moved about")]
pub(super) enum Body<'r> {
    /// `id` is `None` for a lemma that only groups some goals.
    Lemma {
        lemma: &'r Lemma,
        id: Option<LemmaId>,
        base: u32,
    },
    Clause(Choice, Application),
}

/// What a move asks for in order to prove a ground goal.
pub enum Subgoals {
    /// It does not apply.
    None,
    /// With the record that a step of the clause view needs.
    Ground(Vec<TermId>, Box<[LabelId]>),
    /// Some conditions hold work variables.
    Open,
}

impl<'a> Solver<'a> {
    /// Applies a lemma or a move of the clause view. The caller undoes it either way.
    #[inline]
    pub(super) fn apply(&mut self, goal: GoalId, choice: Move, depth: u32) -> Option<Frame<'a>> {
        let (conditions, wanted) = (self.unifier.conditions.height(), self.table[goal].goal);
        let (instance, count, body) = match choice {
            Move::Lemma(id) => {
                let (lemma, instance) = (&self.theory[id], self.unifier.open(wanted));
                let base = self.unifier.apply(&self.context, lemma, instance)?;
                (instance, lemma.hypotheses.len(), Body::Lemma { lemma, id: Some(id), base })
            }
            Move::Clause(choice) => {
                self.prepare_view();
                let made = self.view.as_mut()?.apply(
                    &mut self.context,
                    &mut self.unifier,
                    wanted,
                    choice,
                )?;
                (made.instance, made.count(), Body::Clause(choice, made))
            }
            Move::Hypothesis(_) | Move::Tactic(_) => return None,
        };
        Some(Frame { goal, instance, body, conditions, premises: smallvec![None; count], depth })
    }

    /// Which condition to solve next, among those that have no premise yet.
    #[inline]
    pub(super) fn next_unsolved(&self, frame: &Frame) -> Option<usize> {
        let (terms, bindings) = (&self.context.terms, &self.unifier.bindings);
        let unsolved = (0..frame.premises.len()).filter(|&slot| frame.premises[slot].is_none());
        match &frame.body {
            Body::Lemma { lemma, base, .. } => {
                let unsolved =
                    unsolved.map(|slot| (slot, Bound::new(lemma.hypotheses[slot], *base)));
                next_hypothesis(self.theory, terms, bindings, unsolved)
            }
            Body::Clause(_, made) => self.view.as_ref()?.next(terms, bindings, made, unsolved),
        }
    }

    /// Condition `slot` under the present bindings, and as a goal, unless it is too large. This may
    /// bind variables, which the caller undoes.
    #[inline]
    pub(super) fn subgoal(&mut self, frame: &Frame, slot: usize) -> Option<(Bound, GoalId)> {
        let (condition, ancestry) = match &frame.body {
            Body::Lemma { lemma, id, base } => {
                let below = |id| self.table[frame.goal].ancestry.below(self.theory, id, slot);
                (Bound::new(lemma.hypotheses[slot], *base), id.map(below))
            }
            Body::Clause(choice, made) => {
                let posed =
                    self.view.as_mut()?.pose(&mut self.context, &mut self.unifier, made, slot)?;
                let above = self.table[frame.goal].ancestry;
                let below = above.after(made.key, slot);
                (posed, Some(if *choice == Choice::Switch { above.afresh() } else { below }))
            }
        };
        let limit = self.limit(frame);
        let term = self.unifier.bindings.canonical(&mut self.context.terms, condition, limit)?;
        let subgoal =
            self.table.id(Goal { term, variables: self.unifier.bindings.renaming().len() });
        ancestry.into_iter().for_each(|ancestry| self.adopt(subgoal, ancestry));
        Some((condition, subgoal))
    }

    /// The most nodes that a goal or an answer of this frame may have.
    #[inline]
    pub(super) fn limit(&self, frame: &Frame) -> usize {
        match frame.body {
            Body::Lemma { .. } => self.size_limit,
            Body::Clause(..) => sequent_limit(self.size_limit),
        }
    }

    pub fn subgoals(&mut self, goal: GoalId, choice: Move) -> Subgoals {
        let checkpoint = self.unifier.checkpoint();
        let subgoals = self.apply(goal, choice, 0).and_then(|frame| self.ground_subgoals(&frame));
        self.unifier.undo(checkpoint);
        subgoals.unwrap_or(Subgoals::None)
    }

    fn ground_subgoals(&mut self, frame: &Frame) -> Option<Subgoals> {
        let mut subgoals = Vec::new();
        for slot in 0..frame.premises.len() {
            let (_, subgoal) = self.subgoal(frame, slot)?;
            if self.table[subgoal].goal.variables > 0 {
                return Some(Subgoals::Open);
            }
            subgoals.push(self.term(subgoal));
        }
        let Body::Clause(_, made) = &frame.body else {
            return Some(Subgoals::Ground(subgoals, Box::default()));
        };
        let limit = self.limit(frame);
        let record = self.view.as_ref()?.record(
            &mut self.context.terms,
            &mut self.unifier.bindings,
            made,
            limit,
        )?;
        Some(Subgoals::Ground(subgoals, record))
    }
}
