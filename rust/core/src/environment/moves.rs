//! Lists the moves at a goal, and makes one by its name.

use rustc_hash::FxHashSet;

use super::history::{Addition, LineReason, OpenGoal};
use super::{Environment, Refusal, StateId, Target};
use crate::database::LabelId;
use crate::index::{Goal, Situation};
use crate::rules::Choice;
use crate::solver::{Move, RankedMove};
use crate::term::{Bound, LemmaId};

const DOES_NOT_APPLY: &str = "it does not unify with the goal, or breaks a $d condition";

impl Environment<'_> {
    /// The moves that the policy would try at a goal, each with the log of its probability.
    pub fn moves(&mut self, target: Target) -> Result<Vec<(String, f32)>, Refusal> {
        let (open, goal) = self.visit(target)?;
        let mut ranked = Vec::new();
        self.rank(Situation { goal, ancestry: open.ancestry }, &mut ranked)?;
        if self.calculus.has_clause_view {
            let cost = self.calculus.switch_cost(&self.context, goal.term).max(0.0);
            ranked.push(RankedMove { choice: Move::SWITCH, cost });
        }
        ranked.sort_by(|a, b| a.cost.total_cmp(&b.cost));

        let mut listed = Vec::new();
        let mut seen = FxHashSet::default();
        for RankedMove { choice, cost } in ranked {
            let mut edit = self.history.edit(target.0);
            let start = self.unifier.checkpoint();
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
            let name = applies.then(|| self.calculus.name(&mut self.context, goal.term, choice));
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
            self.prepare_view()?;
            let Self { calculus, context, unifier, .. } = self;
            let mut choices = vec![Choice::Switch];
            let mut sites = Vec::new();
            if let Some([_, formula]) = context.terms.as_sequent(goal.term) {
                calculus.choices(context, unifier, goal, &mut choices);
                crate::rules::sites(&mut calculus.facts, context, formula, &mut sites);
            }
            let places = sites.iter().map(|site| site.place);
            choices.extend(places.flat_map(|it| [Choice::Rewrite(it), Choice::Generalise(it)]));
            choices.retain(|&it| {
                inner.starts_with(it.name())
                    && calculus.name(context, goal.term, Move::Clause(it)) == name
            });
            return Ok(choices.into_iter().map(Move::Clause).collect());
        }
        let (label, form) = name.split_once('/').map_or((name, None), |it| (it.0, Some(it.1)));
        let label = self.theory.database.lookup(label).ok_or("no statement has that label")?;
        let hypothesis = self.context.hypotheses.iter().position(|stated| stated.0 == label.into());
        match (self.is_sequent(goal), hypothesis) {
            (false, _) if form.is_some() => Err("a clause needs a goal of the clause view".into()),
            (false, Some(place)) => Ok(vec![Move::Hypothesis(place as u32)]),
            (false, None) => match self.lemma(label)? {
                lemma if self.context.may_use(lemma) => Ok(vec![Move::Lemma(lemma)]),
                _ => Err("the prover's restrictions forbid it".into()),
            },
            (true, Some(_)) => Err("in the clause view, a hypothesis is a fact".into()),
            (true, None) => {
                self.prepare_view()?;
                let lemma = self.lemma(label)?;
                let catalogue = self.calculus.facts.catalogue;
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
        edit: &mut Addition,
        open: OpenGoal,
        choice: Move,
    ) -> Result<Vec<OpenGoal>, Refusal> {
        if let Move::Clause(_) = choice {
            self.prepare_view()?;
        }
        // Restating the goal spares the moves below it a walk through all the bindings above.
        let goal = self.canonical(open)?;
        let made = self.calculus.apply(&mut self.context, &mut self.unifier, goal, choice);
        let made = made.ok_or(DOES_NOT_APPLY)?;
        self.unify(made.instance, open.formula)?;
        let mut goals = Vec::new();
        for slot in 0..made.count() {
            let posed = self.calculus.pose(&mut self.context, &mut self.unifier, &made, slot);
            goals.push(edit.goal(
                open,
                posed.ok_or(DOES_NOT_APPLY)?,
                made.ancestry(open.ancestry, slot),
            ));
        }
        let lines = goals.iter().map(|goal| goal.line).collect();
        edit.reasons.push((open.line, LineReason::Move(Box::new(made), lines)));
        Ok(goals)
    }

    pub(super) fn unify(&mut self, a: Bound, b: Bound) -> Result<(), Refusal> {
        if !self.unifier.bindings.unify(&self.context.terms, a, b) {
            return Err("it does not unify with the goal".into());
        }
        Ok(())
    }
}
