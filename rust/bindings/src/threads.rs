//! Runs the core on threads with deep stacks, while Python stays ready for Ctrl-C.

use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use mmcore::STACK_SIZE;
use pyo3::prelude::*;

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

pub fn pool(threads: usize) -> PyResult<rayon::ThreadPool> {
    rayon::ThreadPoolBuilder::new()
        .num_threads(threads)
        .stack_size(STACK_SIZE)
        .build()
        .map_err(refused)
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
