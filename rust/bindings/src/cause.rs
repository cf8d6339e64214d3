//! Why there is no proof, as data.

use mmcore::search::Stop;
use pyo3::prelude::*;

#[derive(Clone, Default)]
#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct Cause {
    kind: &'static str,
    counterexample: Option<String>,
    step: Option<String>,
    conditions: Vec<String>,
    disjoint: Vec<(String, String)>,
    theorems: Vec<String>,
}

impl From<&Stop> for Cause {
    fn from(stop: &Stop) -> Self {
        let mut cause = Self { kind: stop.kind(), ..Self::default() };
        match stop.clone() {
            Stop::False(when) => cause.counterexample = Some(when),
            Stop::FalseStep { step, when } => {
                cause.step = Some(step);
                cause.counterexample = Some(when);
            }
            Stop::MissingConditions(formulas) => cause.conditions = formulas,
            Stop::MissingDisjoint(pairs) => {
                cause.disjoint = pairs.into_iter().map(|[a, b]| (a, b)).collect();
            }
            Stop::NeedsOpen(labels) => cause.theorems = labels,
            Stop::RestsOnOpen(label)
            | Stop::RestsOnFalse(label)
            | Stop::RestsOnWrong(label)
            | Stop::CitesLeftOut(label) => cause.theorems = vec![label],
            _ => {}
        }
        cause
    }
}
