//! The states of one theorem. A move returns the number of a state, or the text of a refusal.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex, PoisonError};

use mmcore::environment::{self, OwnedEnvironment, Refusal, StateId, Target};
use mmcore::search::{self, Budget, Stop};
use mmcore::term::LemmaId;
use pyo3::prelude::*;

use crate::outcome::Outcome;
use crate::plan::Plan;
use crate::policy::{Library, Network};
use crate::threads::background;

#[derive(IntoPyObject)]
enum MoveReply {
    /// With the number of its goals.
    State((u32, usize)),
    Refusal(String),
}

fn reply(
    environment: &mut environment::Environment,
    work: impl FnOnce(&mut environment::Environment) -> Result<StateId, Refusal>,
) -> MoveReply {
    match work(environment) {
        Ok(state) => MoveReply::State((state.0, environment.goal_count(state))),
        Err(Refusal(reason)) => MoveReply::Refusal(reason),
    }
}

#[derive(Clone)]
struct SharedEnvironment(Arc<Mutex<OwnedEnvironment>>);

impl SharedEnvironment {
    fn with<T>(&self, work: impl FnOnce(&mut environment::Environment) -> T) -> T {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).with(work)
    }
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct Environment {
    shared: SharedEnvironment,
    plan: Plan,
    theorem: LemmaId,
}

impl Environment {
    /// Runs long work on a thread with a deep stack. Ctrl-C sets the flag that it is given.
    fn slowly<T: Send + 'static>(
        &self,
        py: Python<'_>,
        work: impl FnOnce(&mut environment::Environment, &AtomicBool) -> T + Send + 'static,
    ) -> PyResult<T> {
        let shared = self.shared.clone();
        let cancelled = Arc::new(AtomicBool::new(false));
        let flag = Arc::clone(&cancelled);
        background(py, move || Ok(shared.with(|environment| work(environment, &flag))))
            .inspect_err(|_| cancelled.store(true, Relaxed))
    }
}

fn target((state, goal): (u32, i64)) -> Target {
    (StateId(state), goal)
}

// A single move takes less time than releasing the GIL would.
#[pymethods]
impl Environment {
    #[new]
    fn new(library: &Library, network: &Network, label: String, plan: &Plan) -> PyResult<Self> {
        let theorem = plan.theorems(&[label])?[0];
        let policy = plan.policy(library, network, &[theorem])?;
        let context = plan.task.context(theorem);
        let environment = OwnedEnvironment::start(policy, plan.schedule.settings, context);
        Ok(Self {
            shared: SharedEnvironment(Arc::new(environment.into())),
            plan: plan.clone(),
            theorem,
        })
    }

    fn goals(&self, state: u32) -> Vec<String> {
        self.shared.with(|it| it.goals(StateId(state)))
    }

    fn moves(&self, at: (u32, i64)) -> Vec<(String, f32)> {
        self.shared.with(|it| it.moves(target(at)).unwrap_or_default())
    }

    fn corrected(&self, at: (u32, i64), cost: f32) -> f32 {
        self.shared.with(|it| it.corrected(target(at), cost).unwrap_or(cost))
    }

    fn statement(&self, name: &str) -> Option<String> {
        self.shared.with(|it| it.statement(name))
    }

    fn apply(&self, at: (u32, i64), name: &str) -> MoveReply {
        self.shared.with(|it| reply(it, |it| it.apply(target(at), name)))
    }

    fn refine(&self, py: Python<'_>, at: (u32, i64), formula: String) -> PyResult<MoveReply> {
        self.slowly(py, move |it, _| reply(it, |it| it.refine(target(at), &formula)))
    }

    fn have(&self, py: Python<'_>, at: (u32, i64), formula: String) -> PyResult<MoveReply> {
        self.slowly(py, move |it, _| reply(it, |it| it.have(target(at), &formula)))
    }

    fn tactic(&self, py: Python<'_>, at: (u32, i64)) -> PyResult<MoveReply> {
        self.slowly(py, move |it, cancelled| reply(it, |it| it.tactic(target(at), cancelled)))
    }

    fn prove(
        &self,
        py: Python<'_>,
        at: (u32, i64),
        seconds: Option<f64>,
        passes: Option<u64>,
    ) -> PyResult<MoveReply> {
        let budget = Budget { seconds, passes, ..self.plan.schedule.budget };
        self.slowly(py, move |it, flag| reply(it, |it| it.prove(target(at), budget, flag)))
    }

    fn finish(&self, py: Python<'_>, state: u32) -> PyResult<Outcome> {
        let plan = self.plan.clone();
        let theorem = self.theorem;
        self.slowly(py, move |it, _| {
            let proof = it.finish(StateId(state)).map_err(Stop::from);
            let finding = proof.and_then(|proof| plan.task.vet(theorem, proof)).into();
            Outcome::new(&plan, search::Outcome::without_search(theorem, finding))
        })
    }
}
