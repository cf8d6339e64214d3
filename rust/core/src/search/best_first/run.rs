//! Runs the default model on background threads, over many theorems or within one.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use super::Searcher;
use crate::STACK_SIZE;
use crate::search::{Finding, Outcome, Schedule, Stop};
use crate::solver::{RankerFactory, Strategy};
use crate::term::LemmaId;

/// Searches in progress. Dropping it stops them.
pub struct SolverRun {
    outcomes: Receiver<Outcome>,
    cancelled: Arc<AtomicBool>,
}

impl SolverRun {
    /// Starts `task` on each of `theorems`, which `model` must cover. With fewer
    /// theorems than threads, several threads share each tree.
    pub fn start(
        model: impl RankerFactory + 'static,
        theorems: Vec<LemmaId>,
        schedule: Schedule,
        task: impl Fn(&mut Searcher, LemmaId) -> Finding + Send + Sync + 'static,
    ) -> io::Result<Self> {
        let Schedule { budget, threads, breadth, keeps_views, settings, rules } = schedule;
        let team_size = budget.team_size(threads, theorems.len());
        let teams = breadth.min(theorems.len());
        let (sender, outcomes) = mpsc::channel();
        let run = Self { outcomes, cancelled: Arc::default() };
        let next = AtomicUsize::new(0);
        let cancelled = Arc::clone(&run.cancelled);
        let work = Arc::new(move || {
            let strategy =
                Strategy { model: &model, rules, settings: &settings, uses_clauses: true };
            while let Some(&theorem) = theorems.get(next.fetch_add(1, Relaxed)) {
                let mut searcher =
                    Searcher::new(strategy, budget, team_size, keeps_views, &cancelled);
                // A fault in one search must not cost the proofs of the others.
                let finding = catch_unwind(AssertUnwindSafe(|| task(&mut searcher, theorem)))
                    .unwrap_or_else(|_| Err(Stop::Fault).into());
                // An interrupted search has an outcome only if it has something to save.
                let is_cancelled = cancelled.load(Relaxed);
                if !is_cancelled || finding.proof.is_ok() || finding.worksheet.is_some() {
                    // Nobody listens once the run has been dropped, which also cancels it.
                    drop(sender.send(searcher.finish(theorem, finding)));
                }
                if is_cancelled {
                    break;
                }
            }
        });
        for work in std::iter::repeat_n(work, teams) {
            thread::Builder::new().stack_size(STACK_SIZE).spawn(move || work())?;
        }
        Ok(run)
    }

    /// The next search to end, if one does within `timeout`.
    pub fn wait(&self, timeout: Duration) -> Result<Outcome, RecvTimeoutError> {
        self.outcomes.recv_timeout(timeout)
    }

    /// Stops all searches. The outcomes of those that had ended can still be fetched.
    pub fn cancel(&self) {
        self.cancelled.store(true, Relaxed);
    }
}

impl Iterator for SolverRun {
    type Item = Outcome;

    fn next(&mut self) -> Option<Outcome> {
        self.outcomes.recv().ok()
    }
}

impl Drop for SolverRun {
    fn drop(&mut self) {
        self.cancel();
    }
}
