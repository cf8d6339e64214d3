//! Searches in progress. Python polls them, so that it keeps control between polls.

use std::sync::mpsc::RecvTimeoutError;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;

use mmcore::assist::{self, Etiquette, Restrictions};
use mmcore::database::Symbol;
use mmcore::kernel;
use mmcore::policy::Policy;
use mmcore::search::best_first::{Schedule, Searcher};
use mmcore::search::{self, Budget, Finding, Stop};
use mmcore::term::{Context, LemmaId, Theory};
use pyo3::prelude::*;

use crate::database::{Database, lookup, theorem};
use crate::guide::PythonGuide;
use crate::policy::{Library, Network};
use crate::threads::{PATIENCE, pool, refused};
use crate::worksheet::Worksheet;

type Node = (usize, String, &'static str, u32, Option<f32>, Option<f32>);

#[derive(Clone)]
#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct Outcome {
    label: String,
    proof: Option<String>,
    disjoint: Vec<(String, String)>,
    declared: Vec<(String, String)>,
    reason: Option<String>,
    gaps: Vec<String>,
    worksheet: Option<String>,
    seconds: f64,
    passes: u64,
    expanded: u64,
    steps: usize,
    tree_goals: usize,
    view: Vec<Node>,
}

#[pymethods]
impl Outcome {
    fn after(&self, earlier: &Self) -> Self {
        Self {
            seconds: self.seconds + earlier.seconds,
            passes: self.passes + earlier.passes,
            expanded: self.expanded + earlier.expanded,
            ..self.clone()
        }
    }
}

impl Outcome {
    fn new(theory: &Theory, outcome: search::Outcome) -> Self {
        let search::Outcome { theorem, finding, seconds, passes, expanded, tree_goals, view } =
            outcome;
        let Finding { proof, gaps, worksheet } = finding;
        let name = |symbol| theory.database.symbol_name(symbol).to_owned();
        let names =
            |pairs: &[[Symbol; 2]]| pairs.iter().map(|&[a, b]| (name(a), name(b))).collect();
        Self {
            label: theory.database.label(theory[theorem].label).to_owned(),
            disjoint: proof.as_ref().map_or(Vec::new(), |proof| names(&proof.disjoint)),
            declared: proof.as_ref().map_or(Vec::new(), |proof| names(&proof.declared)),
            steps: proof.as_ref().map_or(0, |proof| proof.steps),
            reason: proof.as_ref().err().map(ToString::to_string),
            proof: proof.ok().map(|proof| proof.text),
            view: view
                .into_iter()
                .map(|n| (n.up, n.text, n.state, n.visits, n.payoff, n.prior))
                .collect(),
            gaps,
            worksheet,
            seconds,
            passes,
            expanded,
            tree_goals,
        }
    }
}

/// How the searches of one run are made.
#[pyclass(frozen, module = "mmcore._core")]
pub struct Plan {
    schedule: Schedule,
    restrictions: Restrictions,
    /// `None` if nothing is restricted.
    etiquette: Option<Arc<Etiquette>>,
}

#[pymethods]
impl Plan {
    #[new]
    fn new(
        database: &Bound<Database>,
        budget: (Option<f64>, Option<u64>, Option<usize>),
        house_rules: bool,
        same_axioms: bool,
        avoid: Vec<String>,
        keeps_views: bool,
    ) -> PyResult<Self> {
        let (py, database) = (database.py(), database.get());
        let avoid: Vec<_> =
            avoid.iter().map(|label| lookup(&database.inner, label)).collect::<PyResult<_>>()?;
        let etiquette = (house_rules || same_axioms || !avoid.is_empty())
            .then(|| database.etiquette(py))
            .transpose()?;
        let (seconds, passes, bytes) = budget;
        let schedule = Schedule {
            budget: Budget { seconds, passes, bytes },
            threads: database.threads,
            keeps_views,
        };
        Ok(Self {
            schedule,
            restrictions: Restrictions { house_rules, same_axioms, avoid },
            etiquette,
        })
    }
}

impl Plan {
    fn restrict(&self, theory: &Theory, context: &mut Context) {
        if let Some(etiquette) = &self.etiquette {
            etiquette.restrict(theory, &self.restrictions, context);
        }
    }
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct SolverRun {
    theory: Arc<Theory>,
    run: Mutex<search::best_first::SolverRun>,
}

/// A job by name, or a worksheet.
#[derive(FromPyObject)]
enum Task {
    Named(String),
    Worksheet(Py<Worksheet>),
}

impl Task {
    fn run(&self, searcher: &mut Searcher, plan: &Plan, theorem: LemmaId) -> Finding {
        let (theory, label) = (searcher.theory, searcher.theory[theorem].label);
        let name = match self {
            Self::Named(name) => name.as_str(),
            Self::Worksheet(worksheet) => {
                let mut sheet = worksheet.get().sheet.clone();
                plan.restrict(theory, &mut sheet.context);
                return sheet.fill(searcher);
            }
        };
        let mut context = Context::new(theory, theorem);
        plan.restrict(theory, &mut context);
        match name {
            "complete" if kernel::is_open(&theory.database, label) => {
                assist::complete(searcher, context)
            }
            "shorten"
                if plan.restrictions.house_rules
                    && Etiquette::is_protected(&theory.database, label) =>
            {
                Err(Stop::Protected).into()
            }
            "shorten" => assist::shorten(searcher, context).into(),
            _ => assist::prove(searcher, context).into(),
        }
    }
}

#[pymethods]
impl SolverRun {
    #[new]
    fn new(
        library: &Library,
        network: &Network,
        labels: Vec<String>,
        plan: Py<Plan>,
        task: Task,
    ) -> PyResult<Self> {
        let theorems = labels.iter().map(|label| library.target(label)).collect::<PyResult<_>>()?;
        let policy = Policy { library: Arc::clone(&library.0), network: Arc::clone(&network.0) };
        let schedule = plan.get().schedule;
        let run = search::best_first::SolverRun::start(
            policy,
            theorems,
            schedule,
            move |searcher, theorem| task.run(searcher, plan.get(), theorem),
        );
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
    run: Option<search::uct::GuidedRun>,
    guide: Py<PyAny>,
}

#[pymethods]
impl GuidedRun {
    #[new]
    fn new(
        database: &Bound<Database>,
        guide: Py<PyAny>,
        labels: Vec<String>,
        plan: Py<Plan>,
        batch: usize,
    ) -> PyResult<Self> {
        let (theory, index) = database.get().parsed(database.py())?;
        let theorems =
            labels.iter().map(|label| theorem(&theory, label)).collect::<PyResult<_>>()?;
        let (Schedule { budget, threads, keeps_views }, shared) =
            (plan.get().schedule, Arc::clone(&theory));
        let run = search::uct::GuidedRun::new(
            Arc::clone(&theory),
            index,
            theorems,
            budget,
            pool(threads)?,
            batch,
        )
        .with_views(keeps_views)
        .preparing(move |context| plan.get().restrict(&shared, context));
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
