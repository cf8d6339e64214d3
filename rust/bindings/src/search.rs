//! Searches in progress. Python polls them, so that it keeps control between polls.

use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use mmcore::search::best_first::{self, Searcher};
use mmcore::search::reranking::{Desk, Reranked};
use mmcore::search::{Schedule, uct};
use pyo3::prelude::*;

use crate::database::Database;
use crate::guide::PythonGuide;
use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::policy::{Library, Network};
use crate::reranking::PythonRanker;
use crate::threads::{PATIENCE, lasting_pool, refused};

#[pyclass(frozen, module = "mmcore._core")]
pub struct SolverRun {
    plan: Plan,
    run: Mutex<best_first::SolverRun>,
    ranker: Option<PythonRanker>,
}

#[pymethods]
impl SolverRun {
    #[new]
    #[pyo3(signature = (library, network, labels, plan, reranking=None))]
    fn new(
        library: &Library,
        network: &Network,
        labels: Vec<String>,
        plan: &Plan,
        reranking: Option<(Py<PyAny>, u32, usize)>,
    ) -> PyResult<Self> {
        let theorems = plan.theorems(&labels)?;
        let task = Arc::clone(&plan.task);
        let model = plan.policy(library, network, &theorems)?;
        let work = move |searcher: &mut Searcher, theorem| task.run(searcher, theorem);
        let (run, ranker) = match reranking {
            None => (best_first::SolverRun::start(model, theorems, plan.schedule, work), None),
            Some((function, max_depth, breadth)) => {
                let desk = Arc::new(Desk::new(plan.schedule.threads));
                let model = Reranked { model, desk: Arc::clone(&desk), max_depth };
                let schedule = Schedule { breadth, ..plan.schedule };
                let run = best_first::SolverRun::start(model, theorems, schedule, work);
                (run, Some(PythonRanker { function, desk }))
            }
        };
        Ok(Self { plan: plan.clone(), run: Mutex::new(run.map_err(refused)?), ranker })
    }

    fn poll(&self, py: Python<'_>) -> PyResult<Option<Vec<Outcome>>> {
        let patience = if self.ranker.is_some() { Duration::ZERO } else { PATIENCE };
        py.detach(|| {
            let run = self.run.lock().unwrap_or_else(PoisonError::into_inner);
            match run.wait(patience) {
                Ok(outcome) => Ok(Some(vec![Outcome::new(&self.plan, outcome)])),
                Err(RecvTimeoutError::Disconnected) => Ok(None),
                Err(RecvTimeoutError::Timeout) => {
                    self.ranker.as_ref().map(PythonRanker::serve).transpose()?;
                    Ok(Some(Vec::new()))
                }
            }
        })
    }

    fn stop(&self, py: Python<'_>) -> Vec<Outcome> {
        py.detach(|| {
            let mut run = self.run.lock().unwrap_or_else(PoisonError::into_inner);
            run.cancel();
            for ranker in self.ranker.iter() {
                ranker.desk.close();
            }
            run.by_ref().map(|outcome| Outcome::new(&self.plan, outcome)).collect()
        })
    }
}

#[pyclass(module = "mmcore._core")]
pub struct GuidedRun {
    plan: Plan,
    run: Option<uct::GuidedRun>,
    /// Without one, the core's stand-ins answer.
    guide: Option<Py<PyAny>>,
}

#[pymethods]
impl GuidedRun {
    #[new]
    fn new(
        database: &Bound<Database>,
        guide: Option<Py<PyAny>>,
        labels: Vec<String>,
        plan: &Plan,
        batch: usize,
    ) -> PyResult<Self> {
        let (theory, index) = database.get().parsed(database.py())?;
        let task = Arc::clone(&plan.task);
        let run = uct::GuidedRun::new(
            theory,
            index,
            plan.theorems(&labels)?,
            plan.schedule,
            lasting_pool(database.py(), plan.schedule.threads)?,
            batch,
        )
        .preparing(move |theorem| task.context(theorem));
        Ok(Self { plan: plan.clone(), run: Some(run), guide })
    }

    fn poll(&mut self, py: Python<'_>) -> PyResult<Option<Vec<Outcome>>> {
        let Some(run) = self.run.as_mut().filter(|run| !run.is_finished()) else { return Ok(None) };
        let mut guide = self.guide.as_ref().map(PythonGuide);
        let start = Instant::now();
        py.detach(|| {
            loop {
                let ended = match &mut guide {
                    Some(guide) => run.round(guide),
                    None => run.round_with_stand_ins(PATIENCE).map_err(Into::into),
                };
                let ended = ended.map_err(|failure| failure.0)?;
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
