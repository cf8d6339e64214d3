//! Searches in progress. Python polls them, so that it keeps control between polls.

use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use mmcore::policy::Policy;
use mmcore::search::{self, Budget};
use mmcore::term::Theory;
use pyo3::prelude::*;

use crate::database::{Database, theorem};
use crate::guide::PythonGuide;
use crate::policy::{Library, Network};
use crate::threads::{PATIENCE, pool, refused};

#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct Outcome {
    label: String,
    proof: Option<String>,
    disjoint: Vec<(String, String)>,
    reason: Option<String>,
    seconds: f64,
    passes: u64,
    expanded: u64,
    steps: usize,
    tree_goals: usize,
}

impl Outcome {
    fn new(theory: &Theory, outcome: search::Outcome) -> Self {
        let search::Outcome { theorem, proof, seconds, passes, expanded, tree_goals } = outcome;
        let name = |symbol| theory.database.symbol_name(symbol).to_owned();
        let reason = proof.as_ref().err().map(ToString::to_string);
        let proof = proof.ok();
        Self {
            label: theory.database.label(theory[theorem].label).to_owned(),
            disjoint: proof
                .iter()
                .flat_map(|proof| &proof.disjoint)
                .map(|&[a, b]| (name(a), name(b)))
                .collect(),
            steps: proof.as_ref().map_or(0, |proof| proof.steps),
            proof: proof.map(|proof| proof.text),
            reason,
            seconds,
            passes,
            expanded,
            tree_goals,
        }
    }
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct SolverRun {
    theory: Arc<Theory>,
    run: Mutex<search::SolverRun>,
}

#[pymethods]
impl SolverRun {
    #[new]
    fn new(
        library: &Library,
        network: &Network,
        labels: Vec<String>,
        seconds: Option<f64>,
        passes: Option<u64>,
        threads: usize,
    ) -> PyResult<Self> {
        let theorems = labels.iter().map(|label| library.target(label)).collect::<PyResult<_>>()?;
        let policy = Policy { library: Arc::clone(&library.0), network: Arc::clone(&network.0) };
        let run = search::SolverRun::start(policy, theorems, Budget { seconds, passes }, threads);
        Ok(Self { theory: Arc::clone(&library.0.theory), run: Mutex::new(run.map_err(refused)?) })
    }

    fn poll(&self, py: Python<'_>) -> Option<Vec<Outcome>> {
        match py.detach(|| self.run.lock().unwrap_or_else(PoisonError::into_inner).wait(PATIENCE)) {
            Ok(outcome) => Some(vec![Outcome::new(&self.theory, outcome)]),
            Err(RecvTimeoutError::Timeout) => Some(Vec::new()),
            Err(RecvTimeoutError::Disconnected) => None,
        }
    }

    fn stop(&self, py: Python<'_>) -> Vec<Outcome> {
        py.detach(|| {
            let mut run = self.run.lock().unwrap_or_else(PoisonError::into_inner);
            run.cancel();
            run.by_ref().map(|outcome| Outcome::new(&self.theory, outcome)).collect()
        })
    }
}

#[pyclass(module = "mmcore._core")]
pub struct GuidedRun {
    theory: Arc<Theory>,
    run: Option<search::GuidedRun>,
    guide: Py<PyAny>,
}

#[pymethods]
impl GuidedRun {
    #[new]
    fn new(
        database: &Bound<Database>,
        guide: Py<PyAny>,
        labels: Vec<String>,
        seconds: Option<f64>,
        passes: Option<u64>,
        threads: usize,
        batch: usize,
    ) -> PyResult<Self> {
        let (theory, index) = database.get().parsed(database.py())?;
        let theorems =
            labels.iter().map(|label| theorem(&theory, label)).collect::<PyResult<_>>()?;
        let budget = Budget { seconds, passes };
        let run = search::GuidedRun::new(
            Arc::clone(&theory),
            index,
            theorems,
            budget,
            pool(threads)?,
            batch,
        );
        Ok(Self { theory, run: Some(run), guide })
    }

    fn poll(&mut self, py: Python<'_>) -> PyResult<Option<Vec<Outcome>>> {
        let Some(run) = self.run.as_mut().filter(|run| !run.is_finished()) else { return Ok(None) };
        let (mut guide, start) = (PythonGuide(&self.guide), Instant::now());
        py.detach(|| {
            loop {
                let ended = run.round(&mut guide).map_err(|failure| failure.0)?;
                if !ended.is_empty() || start.elapsed() > PATIENCE {
                    return Ok(Some(
                        ended
                            .into_iter()
                            .map(|outcome| Outcome::new(&self.theory, outcome))
                            .collect(),
                    ));
                }
            }
        })
    }

    fn stop(&mut self, py: Python<'_>) -> Vec<Outcome> {
        py.detach(|| self.run = None);
        Vec::new()
    }
}
