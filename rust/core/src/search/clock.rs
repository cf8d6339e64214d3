//! A thread's CPU time, fine enough on every system for budgets of a millisecond.
//!
//! Windows adds to a thread's time only 64 times a second. By that clock a brief search would cost
//! nothing or a whole tick, and would always run on to the next one. So between two ticks, the wall
//! clock stands in for it.

use std::cell::Cell;
use std::marker::PhantomData;
use std::time::{Duration, Instant};

const WINDOWS_TICK: Duration = Duration::from_micros(15_625);

/// A reading of this thread's clock. It means nothing on another thread.
#[derive(Clone, Copy)]
pub(crate) struct ThreadTime(Duration, PhantomData<*const ()>);

impl ThreadTime {
    pub fn now() -> Self {
        thread_local! {
            static LATEST: Cell<Option<Interpolation>> = const { Cell::new(None) };
        }
        let system = cpu_time::ThreadTime::now().as_duration();
        if !cfg!(windows) {
            return Self(system, PhantomData);
        }
        let wall = Instant::now();
        let mut latest = LATEST.get().unwrap_or(Interpolation::new(system, wall));
        latest.advance(system, wall);
        LATEST.set(Some(latest));
        Self(latest.reading, PhantomData)
    }

    pub fn duration_since(self, earlier: Self) -> Duration {
        self.0 - earlier.0
    }
}

/// A clock that never runs backwards, and is never behind the system's or over a tick ahead of it.
/// So a thread that sleeps, or waits for a core, is charged at most one tick too much in all.
#[derive(Clone, Copy)]
struct Interpolation {
    reading: Duration,
    /// When the reading was taken.
    wall: Instant,
}

impl Interpolation {
    fn new(system: Duration, wall: Instant) -> Self {
        Self { reading: system, wall }
    }

    fn advance(&mut self, system: Duration, wall: Instant) {
        let estimate = self.reading + wall.duration_since(self.wall);
        self.reading = estimate.clamp(system, system + WINDOWS_TICK);
        self.wall = wall;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const MILLISECOND: Duration = Duration::from_millis(1);

    /// What the system reports for a thread that has worked for `time`.
    fn ticked(time: Duration) -> Duration {
        WINDOWS_TICK * time.div_duration_f64(WINDOWS_TICK) as u32
    }

    #[test]
    fn a_busy_thread_is_timed_exactly_between_ticks() {
        let start = Instant::now();
        let mut clock = Interpolation::new(Duration::ZERO, start);
        for time in (0..100).map(|count| MILLISECOND * count) {
            clock.advance(ticked(time), start + time);
            assert_eq!(clock.reading, time);
        }
    }

    #[test]
    fn a_sleeping_thread_is_charged_at_most_one_tick() {
        let start = Instant::now();
        let mut clock = Interpolation::new(Duration::ZERO, start);
        for time in (0..1000).map(|count| MILLISECOND * count) {
            clock.advance(Duration::ZERO, start + time);
        }
        assert_eq!(clock.reading, WINDOWS_TICK);
    }
}
