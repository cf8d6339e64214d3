//! Searches in progress. Python polls them, so that it keeps control between polls.

use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use mmcore::search::{best_first, uct};
use pyo3::prelude::*;

use crate::Error;
use crate::database::Database;
use crate::guide::PythonGuide;
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::policy::{Library, Network};
use crate::threads::{PATIENCE, pool, refused};

#[pyclass(frozen, module = "mmcore._core")]
pub struct SolverRun {
    plan: Plan,
    run: Mutex<best_first::SolverRun>,
}

#[pymethods]
impl SolverRun {
    #[new]
    fn new(
        library: &Library,
        network: &Network,
        labels: Vec<String>,
        plan: &Plan,
    ) -> PyResult<Self> {
        let (theorems, task) = (plan.theorems(&labels)?, Arc::clone(&plan.task));
        if !theorems.iter().all(|&theorem| library.0.covers(theorem)) {
            return Err(Error::new_err("the library ends before one of the theorems"));
        }
        let library = Arc::new(library.0.under(Arc::clone(&task.workspace.theory)));
        let policy = network.policy(library);
        let run = best_first::SolverRun::start(
            policy,
            theorems,
            plan.schedule,
            move |searcher, theorem| task.run(searcher, theorem),
        );
        Ok(Self { plan: plan.clone(), run: Mutex::new(run.map_err(refused)?) })
    }

    fn poll(&self, py: Python<'_>) -> Option<Vec<Outcome>> {
        py.detach(|| match self.run.lock().unwrap_or_else(PoisonError::into_inner).wait(PATIENCE) {
            Ok(outcome) => Some(vec![Outcome::new(&self.plan, outcome)]),
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        })
    }

    fn stop(&self, py: Python<'_>) -> Vec<Outcome> {
        py.detach(|| {
            let mut run = self.run.lock().unwrap_or_else(PoisonError::into_inner);
            run.cancel();
            run.by_ref().map(|outcome| Outcome::new(&self.plan, outcome)).collect()
        })
    }
}

#[pyclass(module = "mmcore._core")]
pub struct GuidedRun {
    plan: Plan,
    run: Option<uct::GuidedRun>,
    guide: Py<PyAny>,
}

#[pymethods]
impl GuidedRun {
    #[new]
    fn new(
        database: &Bound<Database>,
        guide: Py<PyAny>,
        labels: Vec<String>,
        plan: &Plan,
        batch: usize,
    ) -> PyResult<Self> {
        let ((theory, index), task) =
            (database.get().parsed(database.py())?, Arc::clone(&plan.task));
        let run = uct::GuidedRun::new(
            theory,
            index,
            plan.theorems(&labels)?,
            plan.schedule,
            pool(plan.schedule.threads)?,
            batch,
        )
        .preparing(move |theorem| task.context(theorem));
        Ok(Self { plan: plan.clone(), run: Some(run), guide })
    }

    fn poll(&mut self, py: Python<'_>) -> PyResult<Option<Vec<Outcome>>> {
        let Some(run) = self.run.as_mut().filter(|run| !run.is_finished()) else { return Ok(None) };
        let (mut guide, start) = (PythonGuide(&self.guide), Instant::now());
        py.detach(|| {
            loop {
                let ended = run.round(&mut guide).map_err(|failure| failure.0)?;
                if !ended.is_empty() || start.elapsed() > PATIENCE {
                    let outcomes =
                        ended.into_iter().map(|outcome| Outcome::new(&self.plan, outcome));
                    return Ok(Some(outcomes.collect()));
                }
            }
        })
    }

    fn stop(&mut self, py: Python<'_>) -> Vec<Outcome> {
        py.detach(|| self.run = None);
        Vec::new()
    }
}
