//! Tabled backward search with work variables, to a budget in negative log probability.
//!
//! Where Holophrasm guesses the substitutions that a conclusion leaves open, the solver leaves
//! them as work variables and lets the proofs of the hypotheses fill them in. Each worker owns
//! one solver. The tree in `search` decides where it works, one slice at a time.
//! `docs/search.md` gives the rules and their reasons.

mod appraise;
mod deciding;
mod descend;
mod expand;
mod frame;
mod ranker;
mod table;
mod uniform;

pub use appraise::{FirstSubgoal, Outlook};
pub use frame::Subgoals;
pub use ranker::{Appraisal, Ranker, RankerFactory, log_odds};
use rustc_hash::FxHashMap;
pub use table::GoalId;
use table::{AnswerId, GoalTable};
pub use uniform::Uniform;

pub use crate::index::{Ancestry, Situation};
use crate::index::{Goal, Unifier};
use crate::proof::{Outline, StepId};
use crate::rules::{Calculus, Rules, Setup};
pub use crate::rules::{Move, RankedMove, next_hypothesis, sequent_limit, size_limit};
use crate::settings::{Settings, SolverSettings, TacticSettings, ViewSettings};
use crate::term::{Context, TermId, Theory};

/// All that decides what a solver does, apart from its theorem.
#[derive(Clone, Copy)]
pub struct Strategy<'a> {
    pub model: &'a dyn RankerFactory,
    pub rules: Rules<'a>,
    pub settings: &'a Settings,
    /// Whether it may use the clause view, if the model ranks that.
    pub uses_clauses: bool,
}

impl<'a> Strategy<'a> {
    pub fn setup(self) -> Setup<'a> {
        Setup {
            theory: self.model.theory(),
            index: self.model.index(),
            catalogue: self.model.catalogue(),
            rules: self.rules,
            settings: self.settings,
            uses_clauses: self.uses_clauses && self.model.ranks_clauses(),
        }
    }
}

pub struct Solver<'a> {
    pub context: Context,
    /// How many goals have been ranked.
    pub expanded: u64,
    /// The ground goals proved by search, oldest first.
    pub proved: Vec<GoalId>,
    theory: &'a Theory,
    settings: SolverSettings,
    ranker: &'a mut dyn Ranker,
    unifier: Unifier,
    table: GoalTable,
    calculus: Calculus<'a>,
    views: ViewSettings,
    tactics: TacticSettings,
    counterexamples: FxHashMap<GoalId, String>,
    /// The moves of all goals that have been ranked, each goal's in one run.
    moves: Vec<RankedMove>,
    /// By move: what the critic has seen of it, once that is wanted.
    outlooks: Vec<Option<Outlook>>,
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

impl<'a> Solver<'a> {
    /// `interrupted` is told [`Solver::bytes`] a few thousand times a second, and may end the slice.
    pub fn new(
        strategy: Strategy<'a>,
        ranker: &'a mut dyn Ranker,
        outline: &'a Outline,
        mut context: Context,
        interrupted: &'a dyn Fn(usize) -> bool,
    ) -> Self {
        let theory = strategy.model.theory();
        let settings = strategy.settings;
        Self {
            calculus: Calculus::new(strategy.setup(), &mut context, outline),
            settings: settings.solver,
            ranker,
            views: settings.views,
            size_limit: size_limit(&context),
            context,
            expanded: 0,
            proved: Vec::new(),
            theory,
            unifier: Unifier::default(),
            table: GoalTable::new(settings.solver.max_answers),
            tactics: settings.tactics,
            counterexamples: FxHashMap::default(),
            moves: Vec::new(),
            outlooks: Vec::new(),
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
        self.ticks as f64 / self.settings.ticks_per_goal as f64
    }

    /// Roughly how much memory the solver holds.
    pub fn bytes(&self) -> usize {
        self.context.terms.bytes()
            + self.table.bytes()
            + self.calculus.bytes()
            + self.moves.len() * (size_of::<RankedMove>() + size_of::<Option<Outlook>>())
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

    /// When `goal` is false, if a tactic has found that it is.
    pub fn counterexample(&self, goal: GoalId) -> Option<&str> {
        self.counterexamples.get(&goal).map(String::as_str)
    }

    pub fn situation(&self, goal: GoalId) -> Situation {
        Situation { goal: self.table[goal].goal, ancestry: self.table[goal].ancestry }
    }

    /// Takes note of a proof that the tree or another worker found.
    pub fn learn(&mut self, goal: GoalId, step: StepId) {
        self.table[goal].proof.get_or_insert((step, 0.0));
        self.remember(self.term(goal), step);
    }

    /// Whether `goal` is on the current path, which starts with the tree's.
    pub fn on_path(&mut self, goal: GoalId) -> &mut bool {
        &mut self.table[goal].on_path
    }

    /// Notes how `goal` came to be asked for, unless it has been ranked already.
    pub fn adopt(&mut self, goal: GoalId, ancestry: Ancestry) {
        if self.table[goal].moves.is_none() {
            self.table[goal].ancestry = ancestry;
        }
    }

    /// The moves at `goal`, cheapest first. Finding them may prove it outright.
    pub fn moves(&mut self, goal: GoalId) -> &[RankedMove] {
        let range = self.expand(goal, f32::INFINITY);
        &self.moves[range.start as usize..range.end as usize]
    }

    /// Tries to prove `goal` by one move, giving its hypotheses `budget`, for at most `work`.
    /// Returns whether the budget was searched in full; if not, the next slice goes on from here.
    pub fn slice(&mut self, goal: GoalId, ranked: RankedMove, budget: f32, work: f64) -> bool {
        self.stopped = false;
        self.slice_end = self.ticks + (work * self.settings.ticks_per_goal as f64) as u64;
        self.attempt(goal, ranked, budget, 0);
        !self.stopped
    }
}
