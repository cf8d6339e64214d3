//! A proof that a program builds move by move, as `docs/research.md` describes.
//!
//! `history` keeps every state that was reached, `moves` lists and makes moves, `closing` lets
//! tactics and the prover work on a goal, `formulas` reads and writes text, `opinions` asks
//! the critic and spells out moves, and `finish` turns a
//! state without goals into a proof. No move is trusted: the kernel checks that proof, and the move
//! that closes the last goal is refused if there is none.

mod closing;
mod finish;
mod formulas;
mod history;
mod moves;
mod opinions;

pub use history::StateId;
use history::{Addition, History, OpenGoal};

use crate::index::{Goal, Unifier};
use crate::policy::{Policy, PolicyRanker};
use crate::proof::Outline;
use crate::rules::{self, Calculus};
use crate::settings::Settings;
use crate::solver::{
    Appraisal, RankedMove, Ranker, RankerFactory, Situation, Strategy, sequent_limit, size_limit,
};
use crate::term::{Context, Theory};

/// Why a move cannot be made.
#[derive(Debug)]
pub struct Refusal(pub String);

impl<T: Into<String>> From<T> for Refusal {
    fn from(reason: T) -> Self {
        Self(reason.into())
    }
}

/// A goal, by its state and its place among that state's goals.
pub type Target = (StateId, i64);

/// All the states that have been reached for one theorem.
pub struct Environment<'a> {
    theory: &'a Theory,
    policy: &'a Policy,
    settings: &'a Settings,
    outline: &'a Outline,
    context: Context,
    /// It holds the bindings of the history's present state.
    unifier: Unifier,
    history: History,
    calculus: Calculus<'a>,
    ranker: PolicyRanker<'a>,
    /// The most nodes that a goal may have.
    limit: usize,
}

struct Borrowed {
    policy: Policy,
    settings: Settings,
    outline: Outline,
}

self_cell::self_cell!(
    /// An [`Environment`] together with all that it borrows.
    pub struct OwnedEnvironment {
        owner: Box<Borrowed>,
        #[not_covariant]
        dependent: Environment,
    }
);

impl OwnedEnvironment {
    /// Its first state is [`StateId::START`].
    pub fn start(policy: Policy, settings: Settings, context: Context) -> Self {
        let shared = Box::new(Borrowed { policy, settings, outline: Outline::default() });
        Self::new(shared, |shared| Environment::new(shared, context))
    }

    pub fn with<T>(&mut self, work: impl FnOnce(&mut Environment) -> T) -> T {
        self.with_dependent_mut(|_, environment| work(environment))
    }
}

impl<'a> Environment<'a> {
    fn new(Borrowed { policy, settings, outline }: &'a Borrowed, mut context: Context) -> Self {
        let theory = policy.theory();
        let unifier = Unifier::default();
        let calculus = Calculus::new(strategy(policy, settings).setup(), &mut context, outline);
        Self {
            history: History::new(&unifier, context.goal),
            ranker: PolicyRanker::new(policy, settings.ranking),
            limit: 4 * sequent_limit(size_limit(&context)),
            theory,
            policy,
            settings,
            outline,
            context,
            unifier,
            calculus,
        }
    }

    pub fn goal_count(&self, state: StateId) -> usize {
        self.history[state].goals.len()
    }

    /// Goes to the target's state, and returns its goal as the search would see it.
    fn visit(&mut self, (state, place): Target) -> Result<(OpenGoal, Goal), Refusal> {
        self.history.go_to(&mut self.unifier, state);
        let missing = || format!("the state has no goal {place}");
        let open = usize::try_from(place).ok().and_then(|it| self.history[state].goals.get(it));
        let open = *open.ok_or_else(missing)?;
        Ok((open, self.canonical(open)?))
    }

    fn canonical(&mut self, open: OpenGoal) -> Result<Goal, Refusal> {
        let bindings = &mut self.unifier.bindings;
        let term = bindings.canonical(&mut self.context.terms, open.formula, self.limit);
        let term = term.ok_or("a goal would be too large, or have over 64 work variables")?;
        Ok(Goal { term, variables: bindings.renaming().len() })
    }

    /// The state in which `work` has replaced the target by the goals that it returns.
    fn change(
        &mut self,
        target: Target,
        work: impl FnOnce(&mut Self, &mut Addition, OpenGoal) -> Result<Vec<OpenGoal>, Refusal>,
    ) -> Result<StateId, Refusal> {
        let state = target.0;
        let place = target.1 as usize;
        let (open, goal) = self.visit(target)?;
        let mut edit = self.history.edit(state);
        let start = self.unifier.checkpoint();
        let attempt = || -> Result<_, Refusal> {
            let (new, mut goals) = (work(self, &mut edit, open)?, Vec::new());
            // A goal without work variables has no bearing on the others.
            let is_apart = goal.variables == 0 && !edit.names_variables;
            let from = if is_apart { start.conditions } else { 0 };
            if !self.unifier.conditions.hold(from, &self.context, &self.unifier.bindings) {
                return Err("it would break a $d condition".into());
            }
            let (before, after) = self.history[state].goals.split_at(place);
            let changed = if is_apart { place..place + new.len() } else { 0..usize::MAX };
            for (place, open) in [before, &new, &after[1..]].concat().into_iter().enumerate() {
                if !changed.contains(&place) || !self.close_if_evident(&mut edit, open)? {
                    goals.push(open);
                }
            }
            Ok(goals)
        };
        let goals = attempt().inspect_err(|_| self.unifier.undo(start))?;
        let next = self.history.add(&self.unifier, edit, goals);
        if self.goal_count(next) == 0 {
            self.confirm(next)?;
        }
        Ok(next)
    }

    /// Makes sure that there is a clause view, and that it knows by which clauses to derive facts.
    fn prepare_view(&mut self) -> Result<(), Refusal> {
        if !self.calculus.has_clause_view {
            return Err("this theorem or this model has no clause view".into());
        }
        if self.calculus.facts.advice.is_none() {
            let mut advice = self.ranker.advice(&self.context);
            advice.forward.truncate(self.settings.views.forward_clauses);
            self.calculus.facts.follow(&self.context, advice);
        }
        Ok(())
    }

    /// Ranks all the moves at a goal.
    fn rank(
        &mut self,
        situation: Situation,
        out: &mut Vec<RankedMove>,
    ) -> Result<Appraisal, Refusal> {
        if !self.is_sequent(situation.goal) {
            return Ok(self.ranker.rank(
                &self.context,
                &mut self.unifier,
                situation,
                f32::INFINITY,
                out,
            ));
        }
        self.prepare_view()?;
        let Self { calculus, context, unifier, ranker, .. } = self;
        Ok(ranker.rank_clauses(calculus, context, unifier, situation, f32::INFINITY, out))
    }

    fn is_sequent(&self, goal: Goal) -> bool {
        self.context.terms.as_sequent(goal.term).is_some()
    }
}

fn strategy<'a>(model: &'a Policy, settings: &'a Settings) -> Strategy<'a> {
    Strategy { model, rules: rules::ALL, settings, uses_clauses: true }
}
