//! One theorem's search under a guide: its tree, and a worker for each thread in it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::AcqRel;
use std::time::{Duration, Instant};

use rayon::prelude::*;

use super::batch::{Asker, GuideBatch};
use super::last_step::LastStepCache;
use super::worker::{GuidedWorker, SharedTree};
use super::{Guide, GuideError};
use crate::index::Index;
use crate::proof::certify;
use crate::search::budget::Meter;
use crate::search::clock::ThreadTime;
use crate::search::tree::Tree;
use crate::search::{NAP, Outcome, Schedule, Stop};
use crate::settings::UctSettings;
use crate::term::{Context, LemmaId, Theory};

/// Makes the context in which a theorem is searched for.
pub(super) type Prepare = dyn Fn(LemmaId) -> Context + Send + Sync;

pub(super) struct GuidedSearch {
    theorem: LemmaId,
    settings: UctSettings,
    tree: Tree,
    last_steps: LastStepCache,
    pub meter: Meter,
    workers: Vec<GuidedWorker>,
}

impl GuidedSearch {
    pub fn new(
        theory: &Theory,
        index: &Index,
        theorem: LemmaId,
        schedule: &Schedule,
        team_size: usize,
        prepare: &Prepare,
    ) -> Self {
        let start = ThreadTime::now();
        let meter = Meter::new(schedule.budget);
        let settings = schedule.settings.uct;
        let context = prepare(theorem);
        let tree = Tree::new(context.terms.tokens(context.goal)).for_team(team_size);
        let mut workers: Vec<_> =
            std::iter::repeat_n(context, team_size).map(GuidedWorker::new).collect();
        let last_steps = LastStepCache::new(theorem);
        workers[0].start(SharedTree {
            theory,
            index,
            tree: &tree,
            last_steps: &last_steps,
            settings: &settings,
        });
        meter.charge_since(start);
        Self { theorem, settings, tree, last_steps, meter, workers }
    }

    pub fn askers(&mut self) -> impl Iterator<Item = Asker<'_>> {
        let Self { theorem, tree, workers, .. } = self;
        workers.iter_mut().map(|worker| Asker {
            theorem: *theorem,
            tree,
            questions: &mut worker.questions,
        })
    }

    /// How many passes wait for an answer.
    pub fn waiting(&self) -> usize {
        self.workers.iter().map(|worker| worker.questions.list.len()).sum()
    }

    /// Resumes the answered passes, and makes new ones until `quota` wait in each worker. Returns
    /// whether the search goes on.
    pub fn advance(
        &mut self,
        theory: &Theory,
        index: &Index,
        quota: usize,
    ) -> Result<bool, GuideError> {
        let Self { settings, tree, last_steps, meter, workers, .. } = self;
        let shared = SharedTree { theory, index, tree, last_steps, settings };
        let run = |worker: &mut GuidedWorker| {
            let start = ThreadTime::now();
            let moved = advance(worker, shared, meter, quota);
            meter.charge_since(start);
            moved
        };
        let moved = workers.par_iter_mut().map(run).try_reduce(|| false, |a, b| Ok(a | b))?;
        Ok(moved && !is_over(tree, meter))
    }

    /// Makes passes for at most `time`. Each worker asks a guide of its own, which `guide` makes from a
    /// seed, and waits for no other worker.
    pub fn advance_alone<G: Guide<Error = GuideError>>(
        &mut self,
        theory: &Theory,
        index: &Index,
        quota: usize,
        guide: &(impl Fn(u64) -> G + Sync),
        time: Duration,
    ) -> Result<bool, GuideError> {
        let Self { theorem, settings, tree, last_steps, meter, workers } = self;
        let shared = SharedTree { theory, index, tree, last_steps, settings };
        // A worker stays busy until a round of its own makes no pass and leaves no question.
        let busy = AtomicUsize::new(0);
        let end = Instant::now() + time;
        let run = |(number, worker): (usize, &mut GuidedWorker)| {
            let mut clock = ThreadTime::now();
            let mut moved = false;
            let mut guide = guide((meter.passes() << 16) + number as u64);
            let mut batch = GuideBatch::default();
            let is_due = || !is_over(tree, meter) && Instant::now() < end;
            loop {
                busy.fetch_add(1, AcqRel);
                let mut work = || {
                    while is_due() && advance(worker, shared, meter, quota)? {
                        let questions = &mut worker.questions;
                        batch.ask(
                            theory,
                            index,
                            &mut guide,
                            &mut [Asker { theorem: *theorem, tree, questions }],
                        )?;
                        clock = meter.charge_since(clock);
                        moved = true;
                    }
                    Ok(())
                };
                let worked: Result<(), GuideError> = work();
                let is_alone = busy.fetch_sub(1, AcqRel) == 1;
                worked?;
                if is_alone || meter.spent().is_some() || !is_due() {
                    break;
                }
                std::thread::sleep(NAP);
            }
            meter.charge_since(clock);
            Ok(moved)
        };
        let moved =
            workers.par_iter_mut().enumerate().map(run).try_reduce(|| false, |a, b| Ok(a | b))?;
        Ok(moved && !is_over(tree, meter))
    }

    /// Has the kernel check the proof, if there is one, and frees the tree. That is charged too.
    pub fn finish(self, theory: &Theory, keeps_view: bool) -> Outcome {
        let Self { theorem, tree, meter, mut workers, .. } = self;
        let start = ThreadTime::now();
        let root = tree.result(&meter);
        let tree_goals = root.as_ref().map_or(0, |&root| tree.goals_used(theory, root));
        let proof = root
            .and_then(|root| Ok(certify(theory, &mut workers[0].context, &tree.outline, root)?));
        let view = if keeps_view { tree.view(theory, None) } else { Vec::new() };
        let expanded = workers.into_iter().map(|worker| worker.expanded).sum();
        drop(tree);
        meter.charge_since(start);
        let seconds = meter.seconds();
        let passes = meter.passes();
        Outcome {
            theorem,
            finding: proof.into(),
            seconds,
            passes,
            expanded,
            tree_goals,
            subgoals: Vec::new(),
            view,
        }
    }
}

/// Resumes a worker's answered passes, and makes new ones until `quota` wait. False if it did neither.
fn advance(
    worker: &mut GuidedWorker,
    shared: SharedTree,
    meter: &Meter,
    quota: usize,
) -> Result<bool, GuideError> {
    let mut moved = !worker.questions.list.is_empty();
    worker.resume(shared)?;
    for _ in worker.questions.list.len()..quota {
        if meter.spent().is_some() || !worker.pass(shared) {
            break;
        }
        meter.count_passes(1);
        moved = true;
    }
    meter.note_memory(worker.bytes() + shared.tree.bytes());
    Ok(moved)
}

/// The last passes of a budget in passes still get their answers.
fn is_over(tree: &Tree, meter: &Meter) -> bool {
    !tree[Tree::ROOT].is_open() || meter.spent().is_some_and(|stop| stop != Stop::Passes)
}
