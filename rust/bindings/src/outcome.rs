//! How the search for one theorem ended.

use mmcore::database::{LabelId, Symbol};
use mmcore::search::{self, Finding, StepReport, StepStatus, Stop};
use mmcore::term::Theory;
use pyo3::prelude::*;

use crate::cause::Cause;
use crate::plan::Plan;

/// How far back a node's parent is, and its text, state, visits, payoff and prior.
type NodeRow = (usize, String, &'static str, u32, Option<f32>, Option<f32>);

#[derive(Clone)]
#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct Outcome {
    label: String,
    proof: Option<String>,
    disjoint: Vec<(String, String)>,
    declared: Vec<(String, String)>,
    rests_on: Vec<String>,
    unused_hypotheses: Vec<String>,
    reason: Option<String>,
    cause: Option<Cause>,
    gaps: Vec<String>,
    subgoals: Vec<String>,
    worksheet: Option<String>,
    step_reports: Vec<StepOutcome>,
    seconds: f64,
    passes: u64,
    expanded: u64,
    steps: usize,
    tree_goals: usize,
    settings_digest: String,
    view: Vec<NodeRow>,
}

#[derive(Clone)]
#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct StepOutcome {
    name: String,
    line: usize,
    formula: String,
    status: &'static str,
    reason: Option<String>,
    cause: Option<Cause>,
    open_steps: Vec<String>,
    rests_on: Vec<String>,
    subgoals: Vec<String>,
    lemmas: Vec<String>,
    seconds: f64,
    was_open: bool,
}

impl StepOutcome {
    fn new(theory: &Theory, report: StepReport) -> Self {
        let StepReport {
            name, line, formula, reason, open_steps, subgoals, seconds, was_open, ..
        } = report;
        let status = match report.status {
            StepStatus::Proved => "proved",
            StepStatus::Conditional => "conditional",
            StepStatus::Open => "open",
            StepStatus::False => "false",
            StepStatus::Faulty => "faulty",
        };
        let rests_on = labels(theory, &report.open_theorems);
        let lemmas = labels(theory, &report.lemmas);
        Self {
            name,
            line,
            formula,
            status,
            reason: reason.as_ref().map(Stop::to_string),
            cause: reason.as_ref().map(Cause::from),
            open_steps,
            rests_on,
            subgoals,
            lemmas,
            seconds,
            was_open,
        }
    }
}

fn labels(theory: &Theory, labels: &[LabelId]) -> Vec<String> {
    labels.iter().map(|&label| theory.database.label(label).to_owned()).collect()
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

    fn resting_on(&self, rests_on: Vec<String>) -> Self {
        Self { rests_on, ..self.clone() }
    }

    fn needing(&self, open_theorems: Vec<String>) -> Self {
        let stop = Stop::NeedsOpen(open_theorems);
        Self { reason: Some(stop.to_string()), cause: Some(Cause::from(&stop)), ..self.clone() }
    }
}

impl Outcome {
    pub fn new(Plan { task, schedule }: &Plan, outcome: search::Outcome) -> Self {
        let theory = &*task.workspace.theory;
        let search::Outcome {
            theorem,
            finding,
            seconds,
            passes,
            expanded,
            tree_goals,
            subgoals,
            view,
        } = outcome;
        let Finding { proof, gaps, worksheet, steps } = finding;
        let name = |symbol| theory.database.symbol_name(symbol).to_owned();
        let names =
            |pairs: &[[Symbol; 2]]| pairs.iter().map(|&[a, b]| (name(a), name(b))).collect();
        let rests_on =
            proof.as_ref().map_or(Vec::new(), |proof| task.rests_on(theorem, &proof.text));
        Self {
            label: theory.database.label(theory[theorem].label).to_owned(),
            disjoint: proof.as_ref().map_or(Vec::new(), |proof| names(&proof.disjoint)),
            declared: proof.as_ref().map_or(Vec::new(), |proof| names(&proof.declared)),
            rests_on: labels(theory, &rests_on),
            unused_hypotheses: proof
                .as_ref()
                .map_or(Vec::new(), |proof| labels(theory, &proof.unused)),
            steps: proof.as_ref().map_or(0, |proof| proof.steps),
            reason: proof.as_ref().err().map(Stop::to_string),
            cause: proof.as_ref().err().map(Cause::from),
            proof: proof.ok().map(|proof| proof.text),
            view: view
                .into_iter()
                .map(|n| (n.up, n.text, n.state, n.visits, n.payoff, n.prior))
                .collect(),
            settings_digest: schedule.settings.digest(),
            step_reports: steps.into_iter().map(|step| StepOutcome::new(theory, step)).collect(),
            gaps,
            subgoals,
            worksheet,
            seconds,
            passes,
            expanded,
            tree_goals,
        }
    }
}
