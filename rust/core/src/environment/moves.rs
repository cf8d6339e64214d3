//! Lists the moves at a goal, and makes one by its name.

use rustc_hash::FxHashSet;

use super::history::{Edit, OpenGoal, Reason};
use super::{Environment, Refusal, StateId, Target};
use crate::clauses::Choice;
use crate::database::LabelId;
use crate::index::{Goal, Situation};
use crate::solver::{Move, RankedMove, Ranker};
use crate::term::{Bound, LemmaId};

const DOES_NOT_APPLY: &str = "it does not unify with the goal, or breaks a $d condition";

impl Environment<'_> {
    /// The moves that the policy would try at a goal, each with the log of its probability.
    pub fn moves(&mut self, target: Target) -> Result<Vec<(String, f32)>, Refusal> {
        let ((open, goal), mut ranked) = (self.visit(target)?, Vec::new());
        let (situation, any) = (Situation { goal, ancestry: open.ancestry }, f32::INFINITY);
        let switch = if self.is_sequent(goal) {
            self.ready_view()?;
            let Self { view, context, unifier, ranker, .. } = self;
            view.as_mut()
                .map(|it| ranker.rank_clauses(it, context, unifier, situation, any, &mut ranked));
            self.settings.views.to_lemmas
        } else {
            self.ranker.rank(&self.context, &mut self.unifier, situation, any, &mut ranked);
            let views = self.settings.views;
            if goal.term == self.context.goal { views.to_clauses_at_root } else { views.to_clauses }
        };
        let switch = RankedMove { choice: Move::Clause(Choice::Switch), cost: switch.max(0.0) };
        ranked.extend(self.view.is_some().then_some(switch));
        ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));

        let (mut listed, mut seen) = (Vec::new(), FxHashSet::default());
        for RankedMove { choice, cost } in ranked {
            let (mut edit, start) = (self.history.edit(target.0), self.unifier.checkpoint());
            let from = if goal.variables == 0 { start.conditions } else { 0 };
            let made = self.make(&mut edit, open, choice);
            let mut applies = made.is_ok()
                && self.unifier.conditions.hold(from, &self.context, &self.unifier.bindings);
            let may_be_last = applies
                && (goal.variables > 0 || self.goal_count(target.0) == 1)
                && made.into_iter().flatten().all(|new| {
                    self.close_if_evident(&mut edit, new).is_ok_and(|is_closed| is_closed)
                });
            self.unifier.undo(start);
            // The last move of a proof is refused if that proof cannot be written.
            if may_be_last {
                applies =
                    self.change(target, |this, edit, open| this.make(edit, open, choice)).is_ok();
                self.history.go_to(&mut self.unifier, target.0);
            }
            let both = (self.view.as_mut(), &mut self.context);
            let name = applies.then(|| choice.name(self.theory, both, goal.term));
            listed.extend(name.filter(|it| seen.insert(it.clone())).map(|name| (name, -cost)));
        }
        Ok(listed)
    }

    /// Makes the first move of this name that applies.
    pub fn apply(&mut self, target: Target, name: &str) -> Result<StateId, Refusal> {
        let (goal, mut made) = (self.visit(target)?.1, Err("the goal has no such move".into()));
        for choice in self.named(goal, name)? {
            made = self.change(target, |this, edit, open| this.make(edit, open, choice));
            if made.is_ok() {
                break;
            }
        }
        made
    }

    fn named(&mut self, goal: Goal, name: &str) -> Result<Vec<Move>, Refusal> {
        if let Some(inner) = name.strip_prefix('(') {
            let (view, context, unifier) = self.ready_view()?;
            let (mut choices, mut sites) = (vec![Choice::Switch], Vec::new());
            if let Some([_, formula]) = context.terms.as_sequent(goal.term) {
                view.choices(context, unifier, goal, &mut choices);
                view.sites(context, formula, &mut sites);
            }
            let places = sites.iter().map(|site| site.place);
            choices.extend(places.flat_map(|it| [Choice::Rewrite(it), Choice::Generalise(it)]));
            choices.retain(|&it| {
                inner.starts_with(it.name()) && view.name(context, goal.term, it) == name
            });
            return Ok(choices.into_iter().map(Move::Clause).collect());
        }
        let (label, form) = name.split_once('/').map_or((name, None), |it| (it.0, Some(it.1)));
        let label = self.theory.database.lookup(label).ok_or("no statement has that label")?;
        let hypothesis = self.context.hypotheses.iter().position(|stated| stated.0 == label);
        match (self.is_sequent(goal), hypothesis) {
            (false, _) if form.is_some() => Err("a clause needs a goal of the clause view".into()),
            (false, Some(place)) => Ok(vec![Move::Hypothesis(place as u32)]),
            (false, None) => match self.lemma(label)? {
                lemma if self.context.may_use(lemma) => Ok(vec![Move::Lemma(lemma)]),
                _ => Err("the prover's restrictions forbid it".into()),
            },
            (true, Some(_)) => Err("in the clause view, a hypothesis is a fact".into()),
            (true, None) => {
                let (lemma, catalogue) = (self.lemma(label)?, self.ready_view()?.0.catalogue);
                let mut clauses = (1..).zip(catalogue.forms_of(lemma)).peekable();
                clauses.peek().ok_or("it is glue, which the clause view does without")?;
                let wanted = clauses.filter(|it| form.is_none_or(|form| form.parse() == Ok(it.0)));
                Ok(wanted.map(|it| Move::Clause(Choice::Clause(catalogue[it.1].clause))).collect())
            }
        }
    }

    fn lemma(&self, label: LabelId) -> Result<LemmaId, Refusal> {
        let lemma =
            self.theory.lemma_id(label).ok_or("it is not an assertion that starts with |-")?;
        let is_earlier = lemma < self.context.theorem;
        Ok(is_earlier.then_some(lemma).ok_or("it does not come before the theorem")?)
    }

    /// Closes `open` by a move, and returns the goals that it leaves.
    pub(super) fn make(
        &mut self,
        edit: &mut Edit,
        open: OpenGoal,
        choice: Move,
    ) -> Result<Vec<OpenGoal>, Refusal> {
        let (theory, mut goals) = (self.theory, Vec::new());
        // Restating the goal spares the moves below it a walk through all the bindings above.
        let goal = self.canonical(open)?;
        let instance = self.unifier.open(goal);
        self.unify(instance, open.formula)?;
        let lines = |goals: &[OpenGoal]| goals.iter().map(|goal| goal.line).collect();
        let reason = match choice {
            Move::Hypothesis(place) => {
                let (label, formula) = self.context.hypotheses[place as usize];
                self.unify(instance, Bound::ground(formula))?;
                Reason::Lemma(label, instance, Vec::new())
            }
            Move::Lemma(id) => {
                let base = self.unifier.apply(&self.context, &theory[id], instance);
                let base = base.ok_or(DOES_NOT_APPLY)?;
                for (slot, &hypothesis) in theory[id].hypotheses.iter().enumerate() {
                    let below = open.ancestry.below(theory, id, slot);
                    goals.push(edit.goal(open, Bound::new(hypothesis, base), below));
                }
                Reason::Lemma(theory[id].label, instance, lines(&goals))
            }
            Move::Clause(choice) => {
                let (view, context, unifier) = self.ready_view()?;
                let made = view.apply(context, unifier, goal, choice).ok_or(DOES_NOT_APPLY)?;
                unifier.bindings.unify(&context.terms, made.instance, instance);
                for slot in 0..made.count() {
                    let posed = view.pose(context, unifier, &made, slot).ok_or(DOES_NOT_APPLY)?;
                    let below = match choice {
                        Choice::Switch => open.ancestry.afresh(),
                        _ => open.ancestry.after(made.key, slot),
                    };
                    goals.push(edit.goal(open, posed, below));
                }
                Reason::Clause(Box::new(made), lines(&goals))
            }
            Move::Tactic(_) => unreachable!("a tactic is applied by its own method"),
        };
        edit.reasons.push((open.line, reason));
        Ok(goals)
    }

    pub(super) fn unify(&mut self, a: Bound, b: Bound) -> Result<(), Refusal> {
        let unifies = self.unifier.bindings.unify(&self.context.terms, a, b);
        Ok(unifies.then_some(()).ok_or("it does not unify with the goal")?)
    }
}
