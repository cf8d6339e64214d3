//! Closes goals without a choice of move: at once, by a tactic, or by a search.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::history::{Addition, LineNumber, LineReason, OpenGoal, StatedFormula};
use super::{Environment, Refusal, StateId, Target, strategy};
use crate::index::Goal;
use crate::proof::{Draft, StepId};
use crate::rules::{Calculus, Move, Ruling};
use crate::search::Budget;
use crate::search::best_first::Searcher;
use crate::term::{Bound, Citation, Lemma, TermId};

impl Environment<'_> {
    /// Closes a goal that is a hypothesis, a stated formula, or a fact of the clause view.
    pub(super) fn close_if_evident(
        &mut self,
        edit: &mut Addition,
        open: OpenGoal,
    ) -> Result<bool, Refusal> {
        let goal = self.canonical(open)?;
        let is_sequent = self.is_sequent(goal);
        if is_sequent {
            self.prepare_view()?;
        }
        let reason = match self.calculus.evident(&mut self.context, goal.term) {
            Some(step) => Some(LineReason::Steps(step, Vec::new())),
            None if is_sequent => None,
            None => self
                .stated(open)
                .into_iter()
                .find(|it| it.0 == goal.term)
                .map(|it| LineReason::Same(it.1)),
        };
        Ok(reason.map(|reason| edit.reasons.push((open.line, reason))).is_some())
    }

    /// The stated formulas that a goal may cite, as far as they have no work variables.
    fn stated(&mut self, open: OpenGoal) -> Vec<(TermId, LineNumber)> {
        let terms = &mut self.context.terms;
        let bindings = &mut self.unifier.bindings;
        let ground = |StatedFormula { formula, line, .. }| {
            let term = bindings.canonical(terms, formula, self.limit)?;
            (!terms[term].open).then_some((term, line))
        };
        self.history.citable(open).filter_map(ground).collect()
    }

    /// The goal, or the one that stands for it in the lemma view.
    fn in_lemma_view(&mut self, edit: &mut Addition, open: OpenGoal) -> Result<OpenGoal, Refusal> {
        match self.canonical(open)? {
            goal if self.is_sequent(goal) => Ok(self.make(edit, open, Move::SWITCH)?[0]),
            _ => Ok(open),
        }
    }

    /// Runs `work` while the stated formulas count as hypotheses.
    fn with_stated<T>(&mut self, open: OpenGoal, work: impl FnOnce(&mut Self) -> T) -> T {
        let own = self.context.hypotheses.len();
        for (term, line) in self.stated(open) {
            self.context.hypotheses.push((Citation::Offered(line), term));
        }
        let done = work(self);
        self.context.hypotheses.truncate(own);
        done
    }

    /// Lets the tactics work on a goal with all their effort. They may leave side conditions.
    pub fn tactic(&mut self, target: Target, cancelled: &AtomicBool) -> Result<StateId, Refusal> {
        self.change(target, |this, edit, open| {
            let open = this.in_lemma_view(edit, open)?;
            let goal = this.canonical(open)?;
            let (ruling, holes) = this.with_stated(open, |this| this.decide(goal, cancelled));
            let root = match ruling {
                Ruling::Proved(step) => step,
                Ruling::Instances(instances) => {
                    let (instance, step) = instances[0];
                    this.unify(open.formula, Bound::ground(instance))?;
                    step
                }
                Ruling::False(when) => return Err(format!("false {when}").into()),
                Ruling::Open => return Err("no tactic proves it".into()),
            };
            let below = |hole: &(TermId, StepId)| {
                edit.goal(open, Bound::ground(hole.0), open.ancestry.afresh())
            };
            let goals: Vec<_> = holes.iter().map(below).collect();
            let lines = holes.iter().zip(&goals).map(|(hole, goal)| (hole.1, goal.line));
            edit.reasons.push((open.line, LineReason::Steps(root, lines.collect())));
            Ok(goals)
        })
    }

    /// What the procedures make of a goal, with the subgoal of each hole that their proof has.
    fn decide(&mut self, goal: Goal, cancelled: &AtomicBool) -> (Ruling, Vec<(TermId, StepId)>) {
        // The stated formulas count as hypotheses now, so the facts must be gathered afresh.
        let setup = strategy(self.policy, self.settings).setup();
        let mut calculus = Calculus::new(setup, &mut self.context, self.outline);
        let is_cancelled = || cancelled.load(Relaxed);
        let ruling = calculus.decide(&mut self.context, &mut self.unifier, goal, &is_cancelled);
        match (ruling, calculus.reduction(goal.term)) {
            (Ruling::Open, Some(reduction)) => {
                let holes = reduction.subgoals().zip(reduction.holes.iter().copied()).collect();
                (Ruling::Proved(reduction.root), holes)
            }
            (ruling, _) => (ruling, Vec::new()),
        }
    }

    /// Closes a goal by the default search, which may fix its work variables.
    pub fn prove(
        &mut self,
        target: Target,
        budget: Budget,
        cancelled: &AtomicBool,
    ) -> Result<StateId, Refusal> {
        self.change(target, |this, edit, open| {
            let open = this.in_lemma_view(edit, open)?;
            let step = this.with_stated(open, |this| this.search(open, budget, cancelled));
            edit.reasons.push((open.line, LineReason::Steps(step?, Vec::new())));
            Ok(Vec::new())
        })
    }

    fn search(
        &mut self,
        open: OpenGoal,
        budget: Budget,
        cancelled: &AtomicBool,
    ) -> Result<StepId, Refusal> {
        let goal = self.canonical(open)?;
        let strategy = strategy(self.policy, self.settings);
        let mut searcher = Searcher::new(strategy, budget, 1, false, cancelled);
        let mut context = self.context.clone();
        if goal.variables == 0 {
            context.goal = goal.term;
            let (outline, root) = searcher.prove(&context, budget).map_err(|it| it.to_string())?;
            return Ok(self.outline.absorb(&outline, root));
        }
        let residue = self.unifier.conditions.residue(0, &context, &self.unifier.bindings);
        let alone = Lemma::grouping(self.theory, &context, &[goal.term], goal.variables);
        let found = searcher.satisfy(&context, &alone, &residue, budget);
        let (outline, step) = found.map_err(|stop| stop.to_string())?;

        let root = outline[step].premises[0];
        let mut draft = Draft::default();
        let base = draft.bindings.fresh(goal.variables);
        let gap = draft.add_gap(Bound::new(goal.term, base));
        let context = &mut self.context;
        let grafted = draft.graft(self.theory, context, gap, &outline, root);
        let term =
            grafted.and_then(|()| draft.formula(context, gap)).map_err(|it| it.to_string())?;
        let base = self.unifier.bindings.fresh(draft.bindings.renaming().len());
        let conditions = draft.conditions(self.theory, &draft.below(&[gap]));
        self.unifier.conditions.add_residue(&conditions.residue(0, context, &draft.bindings), base);
        self.unify(open.formula, Bound::new(term, base))?;
        Ok(self.outline.absorb(&outline, root))
    }
}
