//! What the searches of one run are to do, and under which limits.

use std::path::PathBuf;
use std::sync::Arc;

use mmcore::assist::{self, Aim, Task};
use mmcore::policy::{Cache, Policy};
use mmcore::search::{Budget, Schedule};
use mmcore::settings::Settings;
use mmcore::term::LemmaId;
use mmcore::workspace::{self, Restrictions, Standing};
use pyo3::prelude::*;

use crate::Error;
use crate::database::{Database, lemma, lookup, theorem};
use crate::policy::{Library, Network};
use crate::threads::parallel;
use crate::worksheet::Worksheet;

#[pyclass(frozen, module = "mmcore._core")]
pub struct Job(assist::Job);

#[pymethods]
impl Job {
    #[staticmethod]
    fn prove() -> Self {
        Self(assist::Job::Prove)
    }

    #[staticmethod]
    fn complete() -> Self {
        Self(assist::Job::Complete)
    }

    #[staticmethod]
    fn practise(seed: u64) -> Self {
        Self(assist::Job::Practise(seed))
    }

    #[staticmethod]
    fn shorten() -> Self {
        Self(assist::Job::Shorten(Aim::Shorter))
    }

    #[staticmethod]
    fn shorten_using(py: Python<'_>, database: &Database, label: &str) -> PyResult<Self> {
        let lemma = lemma(&database.workspace(py)?.theory, label)?;
        Ok(Self(assist::Job::Shorten(Aim::Using(lemma))))
    }

    #[staticmethod]
    fn drop_axioms(py: Python<'_>, database: &Database, only: Option<&str>) -> PyResult<Self> {
        let axioms = database.workspace(py)?.axioms();
        let axiom = |name| match lookup(&database.inner, name)? {
            label if axioms.contains(axioms.of(label), label) => Ok(label),
            _ => Err(Error::new_err(format!("`{name}` is not an axiom"))),
        };
        Ok(Self(assist::Job::Shorten(Aim::FewerAxioms(only.map(axiom).transpose()?))))
    }

    #[staticmethod]
    fn worksheet(worksheet: &Worksheet) -> Self {
        Self(assist::Job::Worksheet(Box::new(worksheet.sheet.clone())))
    }

    #[staticmethod]
    fn step(worksheet: &Worksheet, number: usize) -> PyResult<Self> {
        Ok(Self(assist::Job::Step(Box::new(worksheet.with_step(number)?), number)))
    }

    #[getter]
    fn needs_solver(&self) -> bool {
        !matches!(self.0, assist::Job::Prove | assist::Job::Complete)
    }

    #[getter]
    fn is_worksheet(&self) -> bool {
        matches!(self.0, assist::Job::Worksheet(_) | assist::Job::Step(..))
    }
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct Restrictor(pub Arc<workspace::Restrictor>);

#[pymethods]
impl Restrictor {
    #[new]
    #[pyo3(signature = (database, house_rules, avoid, open_lemmas, wrong_lemmas, presumes=false))]
    fn new(
        py: Python<'_>,
        database: &Database,
        house_rules: bool,
        avoid: Vec<String>,
        open_lemmas: bool,
        wrong_lemmas: bool,
        presumes: bool,
    ) -> PyResult<Self> {
        let avoid =
            avoid.iter().map(|label| lookup(&database.inner, label)).collect::<PyResult<_>>()?;
        let rests_on = match (wrong_lemmas, open_lemmas) {
            (true, _) => Standing::Wrong,
            (false, true) => Standing::Open,
            (false, false) => Standing::Sound,
        };
        let workspace = database.workspace(py)?.clone();
        let restrictions = Restrictions { house_rules, avoid, rests_on };
        let make =
            if presumes { workspace::Restrictor::presuming } else { workspace::Restrictor::new };
        let build = move || Ok(make(&workspace, restrictions));
        Ok(Self(Arc::new(parallel(py, database.threads, build)?)))
    }

    fn with_open_lemmas(&self, are_allowed: bool) -> Self {
        Self(Arc::new(self.0.with_open_lemmas(are_allowed)))
    }

    fn after(
        &self,
        py: Python<'_>,
        database: &Database,
        label: &str,
        proof: String,
    ) -> PyResult<Self> {
        let workspace = database.workspace(py)?.clone();
        let label = lookup(&database.inner, label)?;
        let before = Arc::clone(&self.0);
        let build = move || Ok(before.after(&workspace, label, &proof));
        Ok(Self(Arc::new(parallel(py, 1, build)?)))
    }

    fn permits(
        &self,
        py: Python<'_>,
        database: &Database,
        label: &str,
        proof: &str,
    ) -> PyResult<bool> {
        let workspace = database.workspace(py)?;
        Ok(self.0.permits(workspace, theorem(&workspace.theory, label)?, proof))
    }

    fn rests_on(&self, database: &Database, label: &str, proof: &str) -> PyResult<Vec<String>> {
        let database = &*database.inner;
        let lemmas = workspace::cited(database, lookup(database, label)?, proof.as_bytes());
        Ok(self.0.rests_on(&lemmas).into_iter().map(|it| database.label(it).to_owned()).collect())
    }
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct StepMemory(Arc<assist::StepMemory>);

#[pymethods]
impl StepMemory {
    #[new]
    fn new(salt: String, folder: PathBuf, max_bytes: u64) -> Self {
        let disk = Cache::new(folder, max_bytes);
        Self(Arc::new(assist::StepMemory::new(salt, Some(disk))))
    }
}

/// The attributes of Python's `Budget`.
#[derive(FromPyObject)]
struct Limits {
    time: Option<f64>,
    passes: Option<u64>,
    memory: usize,
}

#[derive(Clone)]
#[pyclass(frozen, module = "mmcore._core")]
pub struct Plan {
    pub task: Arc<Task>,
    pub schedule: Schedule,
}

#[pymethods]
impl Plan {
    #[new]
    #[pyo3(signature = (database, job, restrictor, *, budget, keeps_views=false, tidies=false))]
    fn new(
        py: Python<'_>,
        database: &Database,
        job: &Job,
        restrictor: &Restrictor,
        budget: Limits,
        keeps_views: bool,
        tidies: bool,
    ) -> PyResult<Self> {
        let workspace = database.workspace(py)?.clone();
        let task = Task {
            job: job.0.clone(),
            workspace,
            restrictor: Arc::clone(&restrictor.0),
            tidies,
            memory: None,
        };
        let budget =
            Budget { seconds: budget.time, passes: budget.passes, bytes: Some(budget.memory) };
        let changes = std::env::var("MMCORE_SETTINGS").unwrap_or_default();
        let settings = Settings::changed(&changes).map_err(|change| {
            Error::new_err(format!("MMCORE_SETTINGS: `{change}` is not a setting with a value"))
        })?;
        Ok(Self {
            task: Arc::new(task),
            schedule: Schedule { keeps_views, settings, ..Schedule::new(budget, database.threads) },
        })
    }

    fn remembering(&self, memory: &StepMemory) -> Self {
        let task = Task { memory: Some(Arc::clone(&memory.0)), ..Task::clone(&self.task) };
        Self { task: Arc::new(task), ..self.clone() }
    }
}

impl Plan {
    /// The policy for `theorems`, which the library must cover.
    pub fn policy(
        &self,
        library: &Library,
        network: &Network,
        theorems: &[LemmaId],
    ) -> PyResult<Policy> {
        if !theorems.iter().all(|&theorem| library.0.covers(theorem)) {
            return Err(Error::new_err("the library ends before one of the theorems"));
        }
        Ok(network.policy(Arc::new(library.0.under(Arc::clone(&self.task.workspace.theory)))))
    }

    pub fn theorems(&self, labels: &[String]) -> PyResult<Vec<LemmaId>> {
        labels.iter().map(|label| theorem(&self.task.workspace.theory, label)).collect()
    }
}
