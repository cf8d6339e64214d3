//! Asks the procedures about a goal of either view, and keeps what they leave to the search.

use super::{Calculus, Need};
use crate::index::{Goal, LemmaSet, Unifier};
use crate::logic::Reach;
use crate::proof::StepId;
use crate::rules::reasoner::Request;
use crate::rules::{Fact, MAX_EFFORT, Reasoner};
use crate::term::{Bound, Context, TermId};

pub enum Ruling {
    Open,
    /// The goal holds whatever its work variables are.
    Proved(StepId),
    /// Ground instances of the goal, each with its proof.
    Instances(Vec<(TermId, StepId)>),
    /// The goal is false although the theorem's hypotheses are true. The text says when.
    False(String),
}

/// A proof with a hole for each side condition that is left to the search.
pub struct Reduction {
    pub root: StepId,
    pub holes: Vec<StepId>,
    pub(super) needs: Vec<Need>,
}

impl Reduction {
    /// The formula of each hole. In the lemma view, it has its antecedent.
    pub fn subgoals(&self) -> impl Iterator<Item = TermId> {
        self.needs.iter().map(|need| need.formula.term)
    }
}

/// How far the procedures have got at a goal that is still open.
pub(super) struct Attempt {
    /// The cost of the move that asks them again.
    pub cost: f32,
    /// The highest effort that they have made.
    effort: u8,
    reduction: Option<Reduction>,
}

impl Calculus<'_> {
    /// A proof of a goal that is a hypothesis, or in the clause view follows at once from its facts.
    pub fn evident(&mut self, context: &mut Context, goal: TermId) -> Option<StepId> {
        if context.terms.as_sequent(goal).is_some() {
            return self.facts.evident(context, goal);
        }
        Some(self.facts.outline.add_ground(context.hypothesis(goal)?, &[]))
    }

    /// Looks at a new goal. Only quick procedures run, and the others get a [`Move::Decide`].
    ///
    /// [`Move::Decide`]: super::Move::Decide
    pub fn examine(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: Goal,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Ruling {
        let sequent = context.terms.as_sequent(goal.term);
        let formula = sequent.map_or(goal.term, |[_, formula]| formula);
        let is_root = goal.term == context.goal;
        let is_left_out = !self.setup.settings.views.asks_at_sequents
            || context.terms[formula].open
            || formula == context.goal;
        if sequent.is_some() && is_left_out {
            return Ruling::Open;
        }
        let request = Request { goal: goal.term, effort: 0, is_root, is_interrupted };
        let mut cx = self.reasoner(context, unifier, request);
        let rules = cx.rules;
        let mut found = Vec::new();
        if sequent.is_none() {
            found = rules.iter().flat_map(|rule| rule.instances(&mut cx, goal)).collect();
        }
        let mut later = f32::INFINITY;
        let mut counterexample = None;
        if found.is_empty() && !cx.node(formula).open {
            if goal.variables == 0 {
                counterexample =
                    rules.iter().find_map(|rule| rule.counterexample(&mut cx, goal.term));
            }
            let mut is_quick = is_root;
            for cost in rules.iter().filter_map(|rule| rule.cost(&cx, formula)) {
                if cost == 0.0 {
                    is_quick = true;
                } else {
                    later = later.min(cost);
                }
            }
            if is_quick && counterexample.is_none() {
                found.extend(cx.settle_goal());
            } else if counterexample.is_none() {
                found.extend(rules.iter().find_map(|&rule| cx.settle_goal_if_quick(rule)));
            }
        }
        self.fuel_burnt += cx.finish();
        if let Some(when) = counterexample {
            return Ruling::False(when);
        }
        let ruling = self.deliver(context, unifier, goal, &found);
        if matches!(ruling, Ruling::Open) && goal.variables == 0 && later.is_finite() {
            self.attempts.entry(goal.term).or_insert(Attempt {
                cost: if is_root { later } else { later + self.setup.settings.tactics.cost_below },
                effort: 0,
                reduction: None,
            });
        }
        ruling
    }

    /// Lets the procedures make their next effort at a ground goal, unless that is above `most`.
    pub fn try_harder(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: TermId,
        most: u8,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Ruling {
        let is_root = goal == context.goal;
        let Some(attempt) = self.attempts.get_mut(&goal) else { return Ruling::Open };
        if attempt.effort >= most || attempt.reduction.is_some() && !is_root {
            return Ruling::Open;
        }
        attempt.effort += 1;
        let request = Request { goal, effort: attempt.effort, is_root, is_interrupted };
        self.ask(context, unifier, request)
    }

    /// Lets the procedures work on a goal with all their effort, as if it were the search's own.
    /// If it stays open, it may have got a [`Calculus::reduction`].
    pub fn decide(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: Goal,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Ruling {
        let own_goal = context.goal;
        if goal.variables == 0 {
            context.goal = goal.term;
        }
        let mut ruling = self.examine(context, unifier, goal, is_interrupted);
        for effort in 1..=MAX_EFFORT {
            if matches!(ruling, Ruling::Open) && goal.variables == 0 {
                let request = Request { goal: goal.term, effort, is_root: true, is_interrupted };
                ruling = self.ask(context, unifier, request);
                if matches!(ruling, Ruling::Open) {
                    let mut cx = self.reasoner(context, unifier, request);
                    let found = cx.settle_goal_thoroughly();
                    ruling = self.deliver(context, unifier, goal, found.as_slice());
                }
            }
        }
        context.goal = own_goal;
        ruling
    }

    /// Whether the procedures have made an effort of `most` at a goal, and left no subgoal.
    pub fn is_spent(&self, goal: TermId, most: u8) -> bool {
        self.attempts.get(&goal).is_none_or(|it| it.effort >= most && it.reduction.is_none())
    }

    pub fn reduction(&self, goal: TermId) -> Option<&Reduction> {
        self.attempts.get(&goal)?.reduction.as_ref()
    }

    /// Forgets how far the procedures have got at each goal.
    pub fn forget_attempts(&mut self) {
        self.attempts.clear();
        self.thoroughness.clear();
    }

    fn ask(&mut self, context: &mut Context, unifier: &mut Unifier, request: Request) -> Ruling {
        let goal = Goal::ground(request.goal);
        let mut cx = self.reasoner(context, unifier, request);
        let found = cx.settle_goal();
        self.fuel_burnt += cx.finish();
        self.deliver(context, unifier, goal, found.as_slice())
    }

    /// Puts what the procedures have proved of a goal into the outline.
    pub(super) fn deliver(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: Goal,
        found: &[Fact],
    ) -> Ruling {
        let is_sequent = context.terms.as_sequent(goal.term).is_some();
        if goal.variables > 0 && !is_sequent {
            let mut instances = Vec::new();
            for fact in found {
                instances
                    .extend(self.facts.write(context, fact.id).map(|step| (fact.formula, step)));
            }
            return if instances.is_empty() { Ruling::Open } else { Ruling::Instances(instances) };
        }
        let Some(&fact) = found.first() else { return Ruling::Open };
        let root = if is_sequent {
            self.facts.record(&context.terms, fact.id)
        } else if let Some(step) = self.facts.write(context, fact.id) {
            if !self.facts.outline[step].premises.is_empty()
                && let Some(shorter) = self.single_step(context, unifier, goal)
            {
                return Ruling::Proved(shorter);
            }
            step
        } else {
            tracing::debug!("a procedure's proof lacks a lemma for its glue");
            return Ruling::Open;
        };
        if self.facts[fact.id].hole.is_none() {
            return Ruling::Proved(root);
        }
        let reduction = self.reduce(context, goal.term, fact, root);
        let cost = self.setup.settings.solver.tactic_cost;
        let attempt = Attempt { cost, effort: 0, reduction: None };
        self.attempts.entry(goal.term).or_insert(attempt).reduction = Some(reduction);
        Ruling::Open
    }

    pub(super) fn reduce(
        &mut self,
        context: &mut Context,
        goal: TermId,
        fact: Fact,
        root: StepId,
    ) -> Reduction {
        let syntax = self.facts.syntax;
        let terms = &mut context.terms;
        let given = terms.as_sequent(goal).map(|[list, _]| terms.assumptions(list));
        let mut reduction = Reduction { root, holes: Vec::new(), needs: Vec::new() };
        for (hole, deduction) in self.facts.holes_below(fact.id) {
            let deduction = &self.facts[deduction];
            let mut need = Need::new(Bound::ground(deduction.formula));
            if let Some(given) = &given {
                need.assumptions = deduction.used.clone();
                if given.iter().all(|it| deduction.used.contains(it)) {
                    need.assumptions.retain(|it| !given.contains(it));
                } else {
                    need.reach = Reach::Closed;
                }
            } else if let Some(&assumed) = deduction.premises.first() {
                need.formula.term =
                    syntax.implies.of(terms, &[self.facts[assumed].formula, deduction.formula]);
            }
            reduction.holes.push(hole);
            reduction.needs.push(need);
        }
        reduction
    }

    /// A lemma without hypotheses that proves a ground goal, and so beats a procedure's proof.
    fn single_step(&self, context: &Context, unifier: &mut Unifier, goal: Goal) -> Option<StepId> {
        let theory = self.setup.theory;
        let index = self.setup.index;
        let mut set = LemmaSet::default();
        index.candidates(context, goal.term, &mut set);
        let mut lemmas = set.among(index.without_hypotheses.iter().copied());
        let lemma = lemmas.find(|&lemma| unifier.applies(context, &theory[lemma], goal))?;
        Some(self.facts.outline.add_ground(theory[lemma].label, &[]))
    }
}

impl<'a> Calculus<'a> {
    pub(super) fn reasoner<'r>(
        &'r mut self,
        context: &'r mut Context,
        unifier: &'r mut Unifier,
        request: Request<'r>,
    ) -> Reasoner<'r, 'a> {
        Reasoner::new(self.setup, &mut self.facts, &mut self.memo, context, unifier, request)
    }
}
