//! The default model's searches for one theorem, which all draw on its budget.

use std::cell::Cell;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;
use std::time::Duration;

use super::diagnosis::{Diagnosis, explain};
use super::worker::{BestFirstWorker, SharedProofs};
use crate::STACK_SIZE;
use crate::logic::{Catalogue, write_glue};
use crate::proof::{Outline, StepId};
use crate::rules::{WITHOUT_PROCEDURES, refutation};
use crate::search::budget::Meter;
use crate::search::clock::ThreadTime;
use crate::search::tree::{NodeView, Status, Tree};
use crate::search::{Budget, Finding, NAP, Outcome, Stop};
use crate::settings::{BestFirstSettings, Settings};
use crate::solver::{Ranker, Solver, Strategy};
use crate::term::{Context, Disjointness, Lemma, LemmaId, Theory};

/// About how much memory one inference of an outline takes.
const INFERENCE_BYTES: usize = 128;

pub struct Searcher<'a> {
    pub theory: &'a Theory,
    pub settings: &'a Settings,
    team: Team<'a>,
    /// This thread's ranker. It takes time to make, so all the searches share it.
    ranker: Option<Box<dyn Ranker + 'a>>,
    meter: Meter,
    /// Up to when this thread has been charged.
    clock: ThreadTime,
    expanded: u64,
    tree_goals: usize,
    view: Option<Vec<NodeView>>,
    /// For each goal, what its latest search said when it failed.
    diagnoses: Vec<Diagnosis>,
}

#[derive(Clone, Copy)]
pub struct Spent {
    /// CPU time over all threads.
    pub seconds: f64,
    pub passes: u64,
}

/// What the threads in one tree have in common.
#[derive(Clone, Copy)]
struct Team<'a> {
    strategy: Strategy<'a>,
    size: usize,
    /// A brief search starts quickly, and does not say why it fails.
    is_brief: bool,
    cancelled: &'a AtomicBool,
}

impl<'a> Searcher<'a> {
    pub(crate) fn new(
        strategy: Strategy<'a>,
        budget: Budget,
        team_size: usize,
        keeps_view: bool,
        cancelled: &'a AtomicBool,
    ) -> Self {
        Self {
            theory: strategy.model.theory(),
            settings: strategy.settings,
            team: Team { strategy, size: team_size, is_brief: false, cancelled },
            ranker: None,
            meter: Meter::new(budget),
            clock: ThreadTime::now(),
            expanded: 0,
            tree_goals: 0,
            diagnoses: Vec::new(),
            view: keeps_view.then(Vec::new),
        }
    }

    /// What is left of the theorem's budget, unless nothing is.
    pub fn remaining(&mut self) -> Result<Budget, Stop> {
        self.clock = self.meter.charge_since(self.clock);
        match self.meter.spent() {
            Some(stop) => Err(stop),
            None if self.is_cancelled() => Err(Stop::Interrupted),
            None => Ok(self.meter.remaining()),
        }
    }

    /// What has been spent on the theorem so far.
    pub fn spent(&mut self) -> Spent {
        self.clock = self.meter.charge_since(self.clock);
        Spent { seconds: self.meter.seconds(), passes: self.meter.passes() }
    }

    /// What is left of the theorem's budget, even if that is nothing.
    pub fn left(&self) -> Budget {
        self.meter.remaining()
    }

    pub fn is_cancelled(&self) -> bool {
        self.team.cancelled.load(Relaxed)
    }

    /// Drops the ranker, so that the next search makes one for its own goal and facts.
    pub fn forget_ranker(&mut self) {
        self.ranker = None;
    }

    pub fn catalogue(&self) -> Option<&'a Catalogue> {
        let model = self.team.strategy.model;
        model.ranks_clauses().then(|| model.catalogue())
    }

    /// Values of the variables under which the context's hypotheses hold and its goal does not.
    pub fn counterexample(&self, context: Context) -> Option<String> {
        let index = self.team.strategy.model.index();
        let clock = Cell::new(ThreadTime::now());
        let meter = Meter::new(Budget { passes: None, ..self.left() });
        refutation(self.theory, index, context, &|| self.team.is_spent(&meter, &clock))
    }

    /// Where the latest search for the formula `goal` was stuck, if it failed.
    pub fn diagnosis(&self, goal: &str) -> Option<&Diagnosis> {
        self.diagnoses.iter().find(|diagnosis| diagnosis.goal == goal)
    }

    /// Grows a tree for the context's goal within `budget`, and returns its proof.
    pub fn prove(&mut self, context: &Context, budget: Budget) -> Result<(Outline, StepId), Stop> {
        self.clock = self.meter.charge_since(self.clock);
        let meter = Meter::new(budget);
        let shared = SharedProofs::new();
        let tree = Tree::new(context.terms.tokens(context.goal));
        let team = self.team;
        let mut ranker = self.take_ranker(context);
        let work = |number, ranker: &mut dyn Ranker| {
            team.work(context, &tree, &shared, &meter, number, ranker)
        };
        let help = |number| work(number, &mut *team.ranker(context));
        let (expanded, diagnosis) = thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let builder = || thread::Builder::new().stack_size(STACK_SIZE);
            let spawn = |number| builder().spawn_scoped(scope, move || help(number)).ok();
            let others: Vec<_> = (1..team.size as u32).filter_map(spawn).collect();
            let others = others.into_iter().map(|other| other.join().expect("a worker panicked"));
            let merge = |(sum, first): (u64, Option<Diagnosis>), (more, other)| {
                let diagnoses = [first, other].into_iter().flatten();
                (sum + more, diagnoses.max_by_key(Diagnosis::has_conditions))
            };
            others.fold(work(0, &mut *ranker), merge)
        });
        self.ranker = Some(ranker);
        if let Some(diagnosis) = diagnosis {
            // A later search with fewer facts or less time may have got less far.
            if self.diagnosis(&diagnosis.goal).is_none_or(|earlier| !earlier.beats(&diagnosis)) {
                self.diagnoses.retain(|earlier| earlier.goal != diagnosis.goal);
                self.diagnoses.push(diagnosis);
            }
        }
        self.absorb(&meter, expanded);
        if let Some(view) = &mut self.view {
            view.extend(tree.view(self.theory, Some(team.strategy.model.catalogue())));
        }
        let root = tree.result(&meter).map_err(|stop| self.team.cause(stop))?;
        self.tree_goals += tree.goals_used(self.theory, root);
        match self.with_glue(context, &tree.outline, root) {
            Some(root) => Ok((tree.outline, root)),
            None => self.without_clauses(|searcher| searcher.prove(context, meter.remaining())),
        }
    }

    /// A found proof in the database's own lemmas, unless one that it needs may not be used.
    fn with_glue(&self, context: &Context, outline: &Outline, root: StepId) -> Option<StepId> {
        write_glue(self.theory, self.team.strategy.model.catalogue(), context, outline, root)
    }

    /// Runs `search` in the lemma view alone.
    fn without_clauses<T>(&mut self, search: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.team.strategy.uses_clauses, false);
        let found = search(self);
        self.team.strategy.uses_clauses = before;
        found
    }

    /// Searches for another proof of a goal that has one already. It runs on this thread alone and without
    /// tactics, whose proofs are long, and it leaves no trace but its cost.
    pub fn prove_again(&mut self, context: &Context, budget: Budget) -> Option<(Outline, StepId)> {
        let strategy =
            Strategy { rules: WITHOUT_PROCEDURES, uses_clauses: false, ..self.team.strategy };
        let brief = Team { strategy, size: 1, is_brief: true, ..self.team };
        let team = std::mem::replace(&mut self.team, brief);
        let view = self.view.take();
        let tree_goals = self.tree_goals;
        let found = self.prove(context, budget);
        (self.team, self.view, self.tree_goals) = (team, view, tree_goals);
        found.ok()
    }

    /// Proves the hypotheses of `lemma` together, as [`Solver::satisfy`] does, within `budget`.
    /// They hold work variables, so there is no tree: the solver deepens.
    pub fn satisfy(
        &mut self,
        context: &Context,
        lemma: &Lemma,
        residue: &[Disjointness],
        budget: Budget,
    ) -> Result<(Outline, StepId), Stop> {
        self.clock = self.meter.charge_since(self.clock);
        let meter = Meter::new(budget);
        let outline = Outline::default();
        let clock = Cell::new(self.clock);
        let mut ranker = self.take_ranker(context);
        // A round's work grows exponentially, so passes count polls of the clock, not rounds.
        let is_over = |bytes| {
            meter.count_passes(1);
            meter.note_memory(bytes + outline.count() * INFERENCE_BYTES);
            self.team.is_spent(&meter, &clock)
        };
        let mut solver =
            Solver::new(self.team.strategy, &mut *ranker, &outline, context.clone(), &is_over);
        let BestFirstSettings { max_rounds, budget_step, .. } = self.settings.best_first;
        let found = (1..=max_rounds)
            .take_while(|_| !is_over(0))
            .find_map(|round| solver.satisfy(lemma, residue, budget_step * round as f32));
        let expanded = solver.expanded;
        drop(solver);
        self.ranker = Some(ranker);
        meter.charge_since(clock.get());
        self.absorb(&meter, expanded);
        let step = found.ok_or(self.team.cause(meter.spent().unwrap_or(Stop::Exhausted)))?;
        match self.with_glue(context, &outline, step) {
            Some(step) => Ok((outline, step)),
            None => self.without_clauses(|searcher| {
                searcher.satisfy(context, lemma, residue, meter.remaining())
            }),
        }
    }

    fn take_ranker(&mut self, context: &Context) -> Box<dyn Ranker + 'a> {
        let mut ranker = self.ranker.take().unwrap_or_else(|| self.team.ranker(context));
        ranker.restart(self.team.is_brief);
        ranker
    }

    /// Takes over the costs of one search, which include this thread's.
    fn absorb(&mut self, meter: &Meter, expanded: u64) {
        self.meter.charge(Duration::from_secs_f64(meter.seconds()));
        self.meter.count_passes(meter.passes());
        self.expanded += expanded;
        self.clock = ThreadTime::now();
    }

    pub(super) fn finish(self, theorem: LemmaId, mut finding: Finding) -> Outcome {
        let Self { meter, expanded, view, ranker, .. } = self;
        drop(ranker);
        let subgoals = explain(&mut finding, self.diagnoses);
        meter.charge_since(self.clock);
        let tree_goals = if finding.proof.is_ok() { self.tree_goals } else { 0 };
        let seconds = meter.seconds();
        let passes = meter.passes();
        let view = view.unwrap_or_default();
        Outcome { theorem, finding, seconds, passes, expanded, tree_goals, subgoals, view }
    }
}

impl<'a> Team<'a> {
    fn ranker(&self, context: &Context) -> Box<dyn Ranker + 'a> {
        self.strategy.model.ranker(context, self.strategy.settings)
    }

    /// Makes passes until the search ends, and returns how many goals this thread ranked. If the
    /// root stays open, it also says what this thread knows of the cause.
    fn work(
        &self,
        context: &Context,
        tree: &Tree,
        shared: &SharedProofs,
        meter: &Meter,
        number: u32,
        ranker: &mut dyn Ranker,
    ) -> (u64, Option<Diagnosis>) {
        let clock = Cell::new(ThreadTime::now());
        let is_over = |bytes: usize| {
            meter.note_memory(bytes + tree.bytes());
            self.is_spent(meter, &clock) || !tree[Tree::ROOT].is_open()
        };
        let mut expanded = 0;
        // Tables that fill their share of the memory are dropped. The tree keeps what they proved.
        let most = meter.remaining().bytes.map_or(usize::MAX, |bytes| {
            (bytes as f64 * self.strategy.settings.best_first.table_share) as usize
        });
        let mut worker = loop {
            let solver =
                Solver::new(self.strategy, &mut *ranker, &tree.outline, context.clone(), &is_over);
            let mut worker = BestFirstWorker::new(self.strategy, tree, solver, number);
            let fresh = worker.solver.bytes();
            while !is_over(worker.solver.bytes()) && worker.solver.bytes() <= most.max(2 * fresh) {
                let passes = worker.pass(meter.remaining().passes.unwrap_or(u64::MAX));
                if passes > 0 || self.size == 1 {
                    meter.count_passes(passes.max(1));
                } else if tree[Tree::ROOT].is_open() {
                    thread::sleep(NAP);
                }
                if self.size > 1 {
                    worker.exchange(shared);
                }
            }
            expanded += worker.solver.expanded;
            if is_over(0) {
                break worker;
            }
            drop(worker);
            ranker.restart(self.is_brief);
        };
        let theory = self.strategy.model.theory();
        let is_proved = matches!(tree[Tree::ROOT].status(), Status::Proved(_));
        let diagnosis = (!self.is_brief && !is_proved).then(|| {
            Diagnosis::new(theory, tree, &mut worker.solver, &self.strategy.settings.best_first)
        });
        drop(worker);
        meter.charge_since(clock.get());
        (expanded, diagnosis)
    }

    /// The reason to report for a search that ended with `stop`. A cancellation overrides it.
    fn cause(&self, stop: Stop) -> Stop {
        if self.cancelled.load(Relaxed) { Stop::Interrupted } else { stop }
    }

    fn is_spent(&self, meter: &Meter, clock: &Cell<ThreadTime>) -> bool {
        clock.set(meter.charge_since(clock.get()));
        meter.spent().is_some() || self.cancelled.load(Relaxed)
    }
}
