//! What one theorem may cost, and what it has cost so far.

use std::cell::Cell;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::time::Duration;

use super::Stop;
use super::clock::ThreadTime;

/// The share of the time that is kept for checking the proof and freeing the search.
const RESERVE: f64 = 0.02;

#[derive(Clone, Copy, Debug, Default)]
pub struct Budget {
    /// CPU seconds over all threads.
    pub seconds: Option<f64>,
    pub passes: Option<u64>,
    /// About how much memory the tree and one thread's tables may hold.
    pub bytes: Option<usize>,
}

impl Budget {
    /// One of `parts` equal parts.
    pub fn divided(self, parts: usize) -> Self {
        Self {
            seconds: self.seconds.map(|seconds| seconds / parts as f64),
            passes: self.passes.map(|passes| passes.div_ceil(parts as u64)),
            ..self
        }
    }

    /// The part `share` of it, between 0 and 1.
    pub fn part(self, share: f64) -> Self {
        Self {
            seconds: self.seconds.map(|seconds| seconds * share),
            passes: self.passes.map(|passes| (passes as f64 * share).ceil() as u64),
            ..self
        }
    }

    /// This budget, but no more than `left`.
    pub fn within(self, left: Self) -> Self {
        Self {
            seconds: self.seconds.zip(left.seconds).map(|(own, left)| own.min(left)),
            passes: self.passes.zip(left.passes).map(|(own, left)| own.min(left)),
            ..self
        }
    }

    /// How many of `threads` share each tree when there are `theorems` to prove.
    ///
    /// Without a time limit a search is synchronous: it has one thread, and so repeats exactly.
    pub(super) fn team_size(&self, threads: usize, theorems: usize) -> usize {
        if self.seconds.is_some() { (threads / theorems.max(1)).max(1) } else { 1 }
    }
}

thread_local! {
    /// Time that was spent elsewhere for this thread's search, and has not been charged yet.
    static DEBT: Cell<Duration> = const { Cell::new(Duration::ZERO) };
}

/// Lets `time` count as if this thread had just spent it.
pub(super) fn owe(time: Duration) {
    DEBT.set(DEBT.get() + time);
}

/// The running costs of one theorem. All its threads add to them.
#[derive(Default)]
pub(crate) struct Meter {
    budget: Budget,
    nanoseconds: AtomicU64,
    passes: AtomicU64,
    out_of_memory: AtomicBool,
}

impl Meter {
    pub fn new(budget: Budget) -> Self {
        Self { budget, ..Self::default() }
    }

    pub fn charge(&self, time: Duration) {
        self.nanoseconds.fetch_add(time.as_nanos() as u64, Relaxed);
    }

    /// Charges this thread's CPU time since `since`, and returns the present.
    pub fn charge_since(&self, since: ThreadTime) -> ThreadTime {
        let now = ThreadTime::now();
        self.charge(now.duration_since(since) + DEBT.take());
        now
    }

    pub fn count_passes(&self, count: u64) {
        self.passes.fetch_add(count, Relaxed);
    }

    pub fn note_memory(&self, bytes: usize) {
        if self.budget.bytes.is_some_and(|limit| bytes > limit) {
            self.out_of_memory.store(true, Relaxed);
        }
    }

    pub fn seconds(&self) -> f64 {
        self.nanoseconds.load(Relaxed) as f64 * 1e-9
    }

    pub fn passes(&self) -> u64 {
        self.passes.load(Relaxed)
    }

    pub fn remaining(&self) -> Budget {
        Budget {
            seconds: self.budget.seconds.map(|limit| (limit - self.seconds()).max(0.0)),
            passes: self.budget.passes.map(|limit| limit.saturating_sub(self.passes())),
            ..self.budget
        }
    }

    /// The limit that has been reached, if any.
    pub fn spent(&self) -> Option<Stop> {
        if self.budget.seconds.is_some_and(|limit| self.seconds() >= limit * (1.0 - RESERVE)) {
            Some(Stop::Time)
        } else if self.budget.passes.is_some_and(|limit| self.passes() >= limit) {
            Some(Stop::Passes)
        } else if self.out_of_memory.load(Relaxed) {
            Some(Stop::Memory)
        } else {
            None
        }
    }
}
