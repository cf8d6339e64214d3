//! Closes goals without a choice of move: at once, by a tactic, or by a search.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;

use super::history::{Edit, Line, OpenGoal, Reason, Stated};
use super::{Environment, Refusal, StateId, Target};
use crate::clauses::Choice;
use crate::index::Goal;
use crate::proof::{Draft, LineId, StepId};
use crate::search::Budget;
use crate::search::best_first::Searcher;
use crate::solver::{Move, RankerFactory, Strategy};
use crate::tactics::{self, Call, MAX_EFFORT, Reply};
use crate::term::{Bound, Lemma, TermId};

impl Environment<'_> {
    /// Closes a goal that is a hypothesis, a stated formula, or a fact of the clause view.
    pub(super) fn close_if_evident(
        &mut self,
        edit: &mut Edit,
        open: OpenGoal,
    ) -> Result<bool, Refusal> {
        let goal = self.canonical(open)?;
        let reason = if self.is_sequent(goal) {
            let (view, context, _) = self.ready_view()?;
            view.evident(context, goal.term).map(|step| Reason::Steps(step, Vec::new()))
        } else if let Some(label) = self.context.hypothesis(goal.term) {
            Some(Reason::Lemma(label, open.formula, Vec::new()))
        } else {
            self.stated(open).into_iter().find(|it| it.0 == goal.term).map(|it| Reason::Same(it.1))
        };
        Ok(reason.map(|reason| edit.reasons.push((open.line, reason))).is_some())
    }

    /// The stated formulas that a goal may cite, as far as they have no work variables.
    fn stated(&mut self, open: OpenGoal) -> Vec<(TermId, Line)> {
        let (terms, bindings) = (&mut self.context.terms, &mut self.unifier.bindings);
        let ground = |Stated { formula, line, .. }| {
            let term = bindings.canonical(terms, formula, self.limit)?;
            (!terms[term].open).then_some((term, line))
        };
        self.history.citable(open).filter_map(ground).collect()
    }

    /// The goal, or the one that stands for it in the lemma view.
    fn in_lemma_view(&mut self, edit: &mut Edit, open: OpenGoal) -> Result<OpenGoal, Refusal> {
        match self.canonical(open)? {
            goal if self.is_sequent(goal) => {
                Ok(self.make(edit, open, Move::Clause(Choice::Switch))?[0])
            }
            _ => Ok(open),
        }
    }

    /// Runs `work` while the stated formulas count as hypotheses.
    fn with_stated<T>(&mut self, open: OpenGoal, work: impl FnOnce(&mut Self) -> T) -> T {
        let (own, theory) = (self.context.hypotheses.len(), self.theory);
        let label = |line| Draft::line_label(theory, LineId::new(line));
        let stated = self.stated(open);
        self.context.hypotheses.extend(stated.into_iter().map(|(term, line)| (label(line), term)));
        let done = work(self);
        self.context.hypotheses.truncate(own);
        done
    }

    /// Lets the tactics work on a goal with all their effort. They may leave side conditions.
    pub fn tactic(&mut self, target: Target, cancelled: &AtomicBool) -> Result<StateId, Refusal> {
        self.change(target, |this, edit, open| {
            let open = this.in_lemma_view(edit, open)?;
            let goal = this.canonical(open)?;
            let reply = this.with_stated(open, |this| this.ask_tactics(goal, cancelled));
            let (root, holes) = match reply {
                Reply::Proved(instances) => {
                    let (instance, step) = instances[0];
                    this.unify(open.formula, Bound::ground(instance))?;
                    (step, Vec::new())
                }
                Reply::Reduced(reduction) => (reduction.root, reduction.holes),
                Reply::Counterexample(when) => return Err(format!("false {when}").into()),
                Reply::Nothing | Reply::Later(_) => return Err("no tactic proves it".into()),
            };
            let below = |hole: &(TermId, StepId)| {
                edit.goal(open, Bound::ground(hole.0), open.ancestry.afresh())
            };
            let goals: Vec<_> = holes.iter().map(below).collect();
            let lines = holes.iter().zip(&goals).map(|(hole, goal)| (hole.1, goal.line));
            edit.reasons.push((open.line, Reason::Steps(root, lines.collect())));
            Ok(goals)
        })
    }

    /// The first proof or counterexample, or else the last reduction.
    fn ask_tactics(&mut self, goal: Goal, cancelled: &AtomicBool) -> Reply {
        let mut best = Reply::Nothing;
        for kind in tactics::ALL {
            let Some(mut tactic) =
                kind.is_usable(self.theory, &self.context).then(|| (kind.start)(self.theory))
            else {
                continue;
            };
            for effort in 0..=MAX_EFFORT {
                let mut call = Call {
                    theory: self.theory,
                    context: &mut self.context,
                    outline: self.outline,
                    unifier: &mut self.unifier,
                    index: self.policy.index(),
                    settings: &self.settings.tactics,
                    effort,
                    is_root: true,
                    work: 0,
                    is_interrupted: &|| cancelled.load(Relaxed),
                };
                match tactic.apply(&mut call, goal) {
                    Reply::Nothing | Reply::Later(_) => {}
                    Reply::Proved(instances) if instances.is_empty() => {}
                    reduced @ Reply::Reduced(_) => best = reduced,
                    settled => return settled,
                }
            }
        }
        best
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
            edit.reasons.push((open.line, Reason::Steps(step?, Vec::new())));
            Ok(Vec::new())
        })
    }

    fn search(
        &mut self,
        open: OpenGoal,
        budget: Budget,
        cancelled: &AtomicBool,
    ) -> Result<StepId, Refusal> {
        let (model, settings, goal) = (self.policy, self.settings, self.canonical(open)?);
        let strategy = Strategy { model, tactics: tactics::ALL, settings, uses_clauses: true };
        let (mut searcher, mut context) =
            (Searcher::new(strategy, budget, 1, false, cancelled), self.context.clone());
        if goal.variables == 0 {
            context.goal = goal.term;
            let (outline, root) = searcher.prove(&context, budget).map_err(|it| it.to_string())?;
            return Ok(self.outline.absorb(&outline, root));
        }
        let residue = self.unifier.conditions.residue(0, &context, &self.unifier.bindings);
        let alone = Lemma::grouping(self.theory, &context, &[goal.term], goal.variables);
        let found = searcher.satisfy(&context, &alone, &residue, budget);
        let (outline, step) = found.map_err(|stop| stop.to_string())?;

        let (root, mut draft) = (outline[step].premises[0], Draft::default());
        let base = draft.bindings.fresh(goal.variables);
        let (gap, context) = (draft.add_gap(Bound::new(goal.term, base)), &mut self.context);
        let grafted = draft.graft(self.theory, context, gap, &outline, root);
        let term =
            grafted.and_then(|()| draft.formula(context, gap)).map_err(|it| it.to_string())?;
        let (base, conditions) = (
            self.unifier.bindings.fresh(draft.bindings.renaming().len()),
            draft.conditions(self.theory, &draft.below(&[gap])),
        );
        self.unifier.conditions.add_residue(&conditions.residue(0, context, &draft.bindings), base);
        self.unify(open.formula, Bound::new(term, base))?;
        Ok(self.outline.absorb(&outline, root))
    }
}
