//! Tabled backward search with work variables, to a budget in negative log probability.
//!
//! Where Holophrasm guesses the substitutions that a conclusion leaves open, the solver leaves
//! them as work variables and lets the proofs of the hypotheses fill them in. Each worker owns
//! one solver. The tree in `search` decides where it works, one slice at a time.
//! `docs/search.md` gives the lemmas and their reasons.

mod appraise;
mod arithmetic;
mod critic_examples;
mod descend;
mod facts;
mod table;

pub use appraise::FirstSubgoal;
pub use critic_examples::CriticExamples;
pub use table::GoalId;

use arithmetic::Calculations;
use facts::Facts;
use table::{AnswerId, Table};

use crate::index::{Goal, Unifier};
use crate::policy::{Ancestry, Policy, RankedMove, Ranker, size_limit};
use crate::proof::{Outline, StepId};
use crate::term::{Context, LemmaId, TermId, Theory};

/// What a lemma asks for in order to prove a ground goal.
pub enum Subgoals {
    /// It does not apply.
    None,
    Ground(Vec<TermId>),
    /// Some hypotheses hold work variables.
    Open,
}

pub struct Solver<'a> {
    pub context: Context,
    /// How many goals have been ranked.
    pub expanded: u64,
    /// The ground goals proved by search, oldest first.
    pub proved: Vec<GoalId>,
    theory: &'a Theory,
    outline: &'a Outline,
    ranker: Ranker<'a>,
    unifier: Unifier,
    table: Table,
    facts: Facts,
    calculations: Calculations,
    candidates: Vec<RankedMove>,
    /// By candidate: its corrected cost, or NaN until that is wanted.
    appraised: Vec<f32>,
    /// The goal that was ranked last.
    latest: Option<GoalId>,
    /// A stack of the answers being tried.
    choices: Vec<(AnswerId, f32)>,
    size_limit: usize,
    /// Work done, in ticks.
    ticks: u64,
    next_poll: u64,
    slice_end: u64,
    /// Whether the current slice is unwinding.
    stopped: bool,
    interrupted: &'a dyn Fn(usize) -> bool,
}

/// Ranking one goal counts as this many ticks; trying a move or an answer counts as one.
const GOAL_TICKS: u64 = 50;

impl<'a> Solver<'a> {
    /// `interrupted` is told [`Solver::bytes`] a few thousand times a second, and may end the slice.
    pub fn new(
        policy: &'a Policy,
        outline: &'a Outline,
        context: Context,
        interrupted: &'a dyn Fn(usize) -> bool,
    ) -> Self {
        let theory = &*policy.library.theory;
        Self {
            ranker: Ranker::new(policy, &context),
            size_limit: size_limit(&context),
            context,
            expanded: 0,
            proved: Vec::new(),
            theory,
            outline,
            unifier: Unifier::default(),
            table: Table::default(),
            facts: Facts::default(),
            calculations: Calculations::default(),
            candidates: Vec::new(),
            appraised: Vec::new(),
            latest: None,
            choices: Vec::new(),
            ticks: 0,
            next_poll: 0,
            slice_end: 0,
            stopped: false,
            interrupted,
        }
    }

    /// The work done so far, in units of ranking one goal. It repeats exactly from run to run.
    pub fn work(&self) -> f64 {
        self.ticks as f64 / GOAL_TICKS as f64
    }

    /// Roughly how much memory the solver holds.
    pub fn bytes(&self) -> usize {
        self.context.terms.bytes()
            + self.table.bytes()
            + self.candidates.len() * (size_of::<RankedMove>() + 4)
    }

    pub fn ground_goal(&mut self, term: TermId) -> GoalId {
        self.table.id(Goal::ground(term))
    }

    pub fn term(&self, goal: GoalId) -> TermId {
        self.table[goal].goal.term
    }

    pub fn proof(&self, goal: GoalId) -> Option<StepId> {
        self.table[goal].proof.map(|(step, _)| step)
    }

    /// Takes note of a proof that the tree or another worker found.
    pub fn learn(&mut self, goal: GoalId, step: StepId) {
        self.table[goal].proof.get_or_insert((step, 0.0));
    }

    /// Whether `goal` is on the current path, which starts with the tree's.
    pub fn on_path(&mut self, goal: GoalId) -> &mut bool {
        &mut self.table[goal].on_path
    }

    /// Notes how `goal` came to be asked for, unless it has been ranked already.
    pub fn adopt(&mut self, goal: GoalId, ancestry: Ancestry) {
        if self.table[goal].candidates.is_none() {
            self.table[goal].ancestry = ancestry;
        }
    }

    /// The moves at `goal`, cheapest first. Finding them may prove it outright.
    pub fn moves(&mut self, goal: GoalId) -> &[RankedMove] {
        let range = self.expand(goal, f32::INFINITY);
        &self.candidates[range.start as usize..range.end as usize]
    }

    pub fn subgoals(&mut self, goal: GoalId, lemma: LemmaId) -> Subgoals {
        let (lemma, goal) = (&self.theory[lemma], self.term(goal));
        let subgoals = self.unifier.subgoals(&mut self.context, lemma, goal, [], self.size_limit);
        let terms = &self.context.terms;
        match subgoals {
            None => Subgoals::None,
            Some(subgoals) if subgoals.iter().any(|&term| terms[term].open) => Subgoals::Open,
            Some(subgoals) => Subgoals::Ground(subgoals),
        }
    }

    /// Tries to prove `goal` by `candidate`, giving its hypotheses `budget`, for at most `work`.
    /// Returns whether the budget was searched in full; if not, the next slice goes on from here.
    pub fn slice(&mut self, goal: GoalId, candidate: RankedMove, budget: f32, work: f64) -> bool {
        self.stopped = false;
        self.slice_end = self.ticks + (work * GOAL_TICKS as f64) as u64;
        self.attempt(goal, candidate, budget, 0);
        !self.stopped
    }
}
