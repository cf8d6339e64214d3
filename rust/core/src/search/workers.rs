//! Runs the default model on background threads, over many theorems or within one.

use std::cell::Cell;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;
use std::{io, thread};

use cpu_time::ThreadTime;

use super::budget::Meter;
use super::effort::{Lemmas, Worker};
use super::{Budget, Outcome, Tree};
use crate::STACK_SIZE;
use crate::policy::Policy;
use crate::solver::Solver;
use crate::term::{Context, RuleId};

/// Searches in progress. Dropping it stops them.
pub struct SolverRun {
    outcomes: Receiver<Outcome>,
    job: Arc<Job>,
}

struct Job {
    policy: Policy,
    theorems: Vec<RuleId>,
    budget: Budget,
    team_size: usize,
    next: AtomicUsize,
    cancelled: AtomicBool,
}

impl SolverRun {
    /// Starts on `theorems`, which the policy's library must cover. With fewer theorems than
    /// threads, several threads share each tree.
    pub fn start(
        policy: Policy,
        theorems: Vec<RuleId>,
        budget: Budget,
        threads: usize,
    ) -> io::Result<Self> {
        let (team_size, teams) =
            (budget.team_size(threads, theorems.len()), threads.min(theorems.len()));
        let (next, cancelled) = Default::default();
        let job = Arc::new(Job { policy, theorems, budget, team_size, next, cancelled });
        let (sender, outcomes) = mpsc::channel();
        let run = Self { outcomes, job };
        for _ in 0..teams {
            let (job, sender) = (Arc::clone(&run.job), sender.clone());
            thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
                while let Some(&theorem) = job.theorems.get(job.next.fetch_add(1, Relaxed)) {
                    let outcome = job.prove(theorem);
                    if job.cancelled.load(Relaxed) || sender.send(outcome).is_err() {
                        break;
                    }
                }
            })?;
        }
        Ok(run)
    }

    /// The next search to end, if one does within `timeout`.
    pub fn wait(&self, timeout: Duration) -> Result<Outcome, RecvTimeoutError> {
        self.outcomes.recv_timeout(timeout)
    }

    /// Stops all searches. The outcomes of those that had ended can still be fetched.
    pub fn cancel(&self) {
        self.job.cancelled.store(true, Relaxed);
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

impl Job {
    fn prove(&self, theorem: RuleId) -> Outcome {
        let (theory, start) = (&*self.policy.library.theory, ThreadTime::now());
        let (meter, lemmas) = (Meter::new(self.budget), Lemmas::new());
        let context = Context::new(theory, theorem);
        let tree = Tree::new(context.terms.tokens(context.goal));
        meter.charge_since(start);

        let work = |number| self.work(theorem, &tree, &meter, &lemmas, number);
        let expanded = thread::scope(|scope| {
            // If the system refuses a thread, the others do its share.
            let spawn = |number| {
                thread::Builder::new()
                    .stack_size(STACK_SIZE)
                    .spawn_scoped(scope, move || work(number))
                    .ok()
            };
            let others: Vec<_> = (1..self.team_size as u32).filter_map(spawn).collect();
            work(0)
                + others
                    .into_iter()
                    .map(|other| other.join().expect("a worker panicked"))
                    .sum::<u64>()
        });
        Outcome::of(theory, theorem, tree, &meter, expanded)
    }

    /// Makes passes until the search ends, and returns how many goals this thread ranked.
    fn work(
        &self,
        theorem: RuleId,
        tree: &Tree,
        meter: &Meter,
        lemmas: &Lemmas,
        number: u32,
    ) -> u64 {
        let clock = Cell::new(ThreadTime::now());
        let is_over = || {
            clock.set(meter.charge_since(clock.get()));
            !tree[Tree::ROOT].is_open() || meter.spent().is_some() || self.cancelled.load(Relaxed)
        };
        let solver = Solver::new(&self.policy, &tree.outline, theorem, &is_over);
        let mut worker = Worker::new(&self.policy.library.theory, tree, solver, number);
        while !is_over() {
            worker.pass();
            meter.count_pass();
            meter.note_memory(worker.solver.bytes() + tree.bytes());
            if self.team_size > 1 {
                worker.exchange(lemmas);
            }
        }
        let expanded = worker.solver.expanded;
        drop(worker);
        meter.charge_since(clock.get());
        expanded
    }
}
