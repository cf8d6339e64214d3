//! Runs the paper's search in rounds: all threads make passes, then the guide answers them all.
//!
//! The guide runs on the caller's thread, and its batches gather the questions of every thread
//! and theorem in progress.

use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;

use cpu_time::ProcessTime;
use rayon::prelude::*;

use super::batch::GuideBatch;
use super::search::{GuidedSearch, Prepare};
use super::{Guide, GuideError, StandIn};
use crate::index::Index;
use crate::search::{Outcome, Schedule};
use crate::term::{Context, LemmaId, Theory};

/// The most theorems in progress. More would hold more trees, and lose more work to a kill.
const BREADTH: usize = 64;

pub struct GuidedRun {
    theory: Arc<Theory>,
    index: Arc<Index>,
    pool: Arc<rayon::ThreadPool>,
    schedule: Schedule,
    batch: usize,
    team_size: usize,
    prepare: Box<Prepare>,
    waiting: VecDeque<LemmaId>,
    active: Vec<GuidedSearch>,
    buffers: GuideBatch,
}

impl GuidedRun {
    /// About `batch` passes wait for the guide at a time, spread over up to 64 theorems.
    pub fn new(
        theory: Arc<Theory>,
        index: Arc<Index>,
        theorems: Vec<LemmaId>,
        schedule: Schedule,
        pool: Arc<rayon::ThreadPool>,
        batch: usize,
    ) -> Self {
        let team_size = schedule.budget.team_size(pool.current_num_threads(), theorems.len());
        let shared = Arc::clone(&theory);
        let batch = batch.max(1);
        let waiting = theorems.into();
        Self {
            theory,
            index,
            pool,
            schedule,
            batch,
            team_size,
            prepare: Box::new(move |theorem| Context::new(&shared, theorem)),
            waiting,
            active: Vec::new(),
            buffers: GuideBatch::default(),
        }
    }

    /// Lets `prepare` make each theorem's context, so that it can forbid lemmas.
    pub fn preparing(self, prepare: impl Fn(LemmaId) -> Context + Send + Sync + 'static) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    pub fn is_finished(&self) -> bool {
        self.waiting.is_empty() && self.active.is_empty()
    }

    /// Runs one round, and returns the searches that ended in it. An error ends the whole run.
    pub fn round<G: Guide>(&mut self, guide: &mut G) -> Result<Vec<Outcome>, G::Error> {
        let theory = Arc::clone(&self.theory);
        let index = Arc::clone(&self.index);
        let advance = |search: &mut GuidedSearch, quota| search.advance(&theory, &index, quota);
        let ended = self.ask(guide).and_then(|()| Ok(self.advance(advance)?));
        if ended.is_err() {
            self.waiting.clear();
            self.active.clear();
        }
        ended
    }

    /// Runs for about `time` under the [`StandIn`], of which each thread has its own.
    pub fn round_with_stand_ins(&mut self, time: Duration) -> Result<Vec<Outcome>, GuideError> {
        let theory = Arc::clone(&self.theory);
        let index = Arc::clone(&self.index);
        let guide = |seed| StandIn::new(&theory, seed);
        let time = time / self.active.len().max(1) as u32;
        self.advance(|search, quota| search.advance_alone(&theory, &index, quota, &guide, time))
    }

    /// Admits theorems, and calls `step` on each search with the passes that may wait in a worker.
    fn advance(
        &mut self,
        step: impl Fn(&mut GuidedSearch, usize) -> Result<bool, GuideError> + Sync,
    ) -> Result<Vec<Outcome>, GuideError> {
        let Self { theory, index, pool, active, schedule, team_size, prepare, .. } = self;
        let room = (self.batch.min(BREADTH) - active.len()).min(self.waiting.len());
        let admitted: Vec<_> = self.waiting.drain(..room).collect();
        let quota = self.batch.div_ceil(((active.len() + room) * *team_size).max(1));
        pool.install(|| {
            let start =
                |theorem| GuidedSearch::new(theory, index, theorem, schedule, *team_size, prepare);
            active.par_extend(admitted.into_par_iter().map(start));
            let going = active.par_iter_mut().map(|search| step(search, quota));
            let mut going = going.collect::<Result<Vec<_>, _>>()?.into_iter();
            let ended: Vec<_> = active.extract_if(.., |_| going.next() == Some(false)).collect();
            Ok(ended
                .into_par_iter()
                .map(|search| search.finish(theory, schedule.keeps_views))
                .collect())
        })
    }

    /// Puts all open questions to the guide. Its CPU time is divided evenly among them.
    fn ask<G: Guide>(&mut self, guide: &mut G) -> Result<(), G::Error> {
        let start = ProcessTime::now();
        let mut askers: Vec<_> = self.active.iter_mut().flat_map(GuidedSearch::askers).collect();
        let total = self.buffers.ask(&self.theory, &self.index, guide, &mut askers)?;
        let share = start.elapsed() / total.max(1);
        for search in self.active.iter() {
            search.meter.charge(share * search.waiting() as u32);
        }
        Ok(())
    }
}
