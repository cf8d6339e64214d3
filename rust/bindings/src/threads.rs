//! Runs the core on threads with deep stacks, while Python stays ready for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;
use std::{mem, process, thread};

use mmcore::STACK_SIZE;
use pyo3::prelude::*;
use rayon::ThreadPool;

use crate::Error;

/// How long Python may go without looking at its signals.
pub const PATIENCE: Duration = Duration::from_millis(50);

#[pyfunction]
pub fn available_cores() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub fn refused(cause: impl std::fmt::Display) -> PyErr {
    Error::new_err(format!("cannot start a thread: {cause}"))
}

fn pool(threads: usize) -> PyResult<ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_SIZE)
        .build()
        .map_err(refused)
}

/// A pool for the caller alone, which the next caller may use again. Starting and ending its
/// threads would take as long as dozens of passes.
///
/// The caller holds Python's lock, so that Python cannot fork while the mutex is locked.
pub fn lasting_pool(_: Python<'_>, threads: usize) -> PyResult<Arc<ThreadPool>> {
    static LATEST: Mutex<Option<(u32, Arc<ThreadPool>)>> = Mutex::new(None);
    let mut latest = LATEST.lock().unwrap_or_else(PoisonError::into_inner);
    // A forked process lacks its parent's threads, so it can neither use nor end them.
    mem::forget(latest.take_if(|(owner, _)| *owner != process::id()));
    let fits = |pool: &Arc<ThreadPool>| {
        Arc::strong_count(pool) == 1 && pool.current_num_threads() == threads
    };
    let pool = match latest.take() {
        Some((_, pool)) if fits(&pool) => pool,
        _ => Arc::new(pool(threads)?),
    };
    *latest = Some((process::id(), Arc::clone(&pool)));
    Ok(pool)
}

/// Runs `work` with rayon limited to `threads`. After a Ctrl-C it is left to end by itself.
pub fn parallel<T: Send + 'static>(
    py: Python<'_>,
    threads: usize,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    background(py, move || pool(threads)?.install(work))
}

/// The same for work that uses one thread.
pub fn background<T: Send + 'static>(
    py: Python<'_>,
    work: impl FnOnce() -> PyResult<T> + Send + 'static,
) -> PyResult<T> {
    let (sender, receiver) = mpsc::channel();
    let builder = thread::Builder::new().stack_size(STACK_SIZE);
    builder.spawn(move || drop(sender.send(work()))).map_err(refused)?;
    py.detach(move || {
        loop {
            match receiver.recv_timeout(PATIENCE) {
                Ok(result) => return result,
                Err(RecvTimeoutError::Timeout) => Python::attach(|py| py.check_signals())?,
                Err(RecvTimeoutError::Disconnected) => panic!("a thread of the core panicked"),
            }
        }
    })
}
