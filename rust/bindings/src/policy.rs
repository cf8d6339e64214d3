//! The fast policy's weights, library and training data.

use std::collections::HashSet;
use std::sync::Arc;

use mmcore::policy::examples::{self, CriticExamples, Decisions, Sampling};
use mmcore::policy::{self, Critic, Policy, Weights};
use mmcore::proof::{Only, StoredProofs};
use mmcore::term::{Context, LemmaId};
use numpy::IntoPyArray;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};

use crate::convert::{FloatsIn, IntegersIn, copied, integers, rows};
use crate::database::{Database, theorem};
use crate::threads::{background, parallel};
use crate::{Error, ModelError};

type TracedStep = (usize, String, String, f32);

#[pyclass(frozen, module = "mmcore._core")]
pub struct Network(pub Arc<policy::Network>);

#[pymethods]
impl Network {
    #[new]
    fn new(tensors: &Bound<PyDict>, rule_keys: IntegersIn) -> PyResult<Self> {
        let take = |name: &str| match tensors.get_item(name)? {
            Some(tensor) => Ok(tensor.extract::<FloatsIn>()?),
            None => Err(ModelError::new_err(format!("tensor `{name}` is missing"))),
        };
        let network = policy::Network::new(Weights {
            embeddings: take("embeddings")?.as_slice()?,
            hidden: take("hidden")?.as_slice()?,
            hidden_bias: take("hidden_bias")?.as_slice()?,
            output: take("output")?.as_slice()?,
            output_bias: take("output_bias")?.as_slice()?,
            hypothesis: take("hypothesis")?.as_slice()?,
            lemmas: take("rules")?.as_slice()?,
            rule_keys: copied(&rule_keys).into_iter().map(|key| key as u64).collect(),
            critic: Critic {
                hidden: copied(&take("critic.hidden")?),
                hidden_bias: copied(&take("critic.hidden_bias")?),
                output: copied(&take("critic.output")?),
            },
        });
        Ok(Self(Arc::new(network.map_err(|error| ModelError::new_err(error.to_string()))?)))
    }
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct Library(pub Arc<policy::Library>);

impl Library {
    /// The theorem with this label, which the library must cover.
    fn target(&self, label: &str) -> PyResult<LemmaId> {
        let covered = Some(theorem(&self.0.theory, label)?).filter(|&id| self.0.covers(id));
        covered.ok_or_else(|| Error::new_err(format!("the library ends before `{label}`")))
    }
}

#[pymethods]
impl Library {
    #[new]
    fn new(
        py: Python<'_>,
        database: &Database,
        last: Option<&str>,
        readable: Vec<String>,
        threads: usize,
    ) -> PyResult<Self> {
        let workspace = database.workspace(py)?.clone();
        let theory = &workspace.theory;
        let last = last.map_or(Ok(LemmaId(u32::MAX)), |last| theorem(theory, last))?;
        let readable: HashSet<_> = readable.into_iter().collect();
        let build = move || {
            let theory = &workspace.theory;
            let is_readable =
                |id: LemmaId| readable.contains(theory.database.label(theory[id].label));
            Ok(workspace.library(last, &Only(StoredProofs, is_readable)))
        };
        Ok(Self(Arc::new(parallel(py, threads, build)?)))
    }

    fn covers(&self, py: Python<'_>, database: &Database, label: &str) -> PyResult<bool> {
        Ok(self.0.covers(theorem(&database.workspace(py)?.theory, label)?))
    }

    fn trace(&self, py: Python<'_>, label: &str, network: &Network) -> PyResult<Vec<TracedStep>> {
        let target = self.target(label)?;
        let policy = Policy { library: Arc::clone(&self.0), network: Arc::clone(&network.0) };
        background(py, move || {
            let steps = examples::trace(&policy, Context::new(&policy.library.theory, target));
            Ok(steps.into_iter().map(|s| (s.depth, s.goal, s.label, s.cost)).collect())
        })
    }

    fn critic_examples<'py>(
        &self,
        py: Python<'py>,
        label: &str,
        network: &Network,
        most: usize,
        seed: u64,
    ) -> PyResult<Bound<'py, PyDict>> {
        let target = self.target(label)?;
        let policy = Policy { library: Arc::clone(&self.0), network: Arc::clone(&network.0) };
        let CriticExamples { inputs, log_odds, taken, weights, costs } =
            background(py, move || {
                let context = Context::new(&policy.library.theory, target);
                Ok(CriticExamples::new(&policy, &StoredProofs, context, Sampling { most, seed }))
            })?;
        let columns = [
            ("inputs", inputs),
            ("log_odds", log_odds),
            ("taken", taken),
            ("weights", weights),
            ("costs", costs),
        ];
        columns.map(|(name, values)| (name, values.into_pyarray(py))).into_py_dict(py)
    }

    #[pyo3(signature = (label, rows, most, seed, network=None))]
    fn decisions<'py>(
        &self,
        py: Python<'py>,
        label: &str,
        rows: usize,
        most: usize,
        seed: u64,
        network: Option<&Network>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let (library, target) = (Arc::clone(&self.0), self.target(label)?);
        let policy = network.map(|network| Policy {
            library: Arc::clone(&library),
            network: Arc::clone(&network.0),
        });
        let (decisions, scores) = background(py, move || {
            let mut context = Context::new(&library.theory, target);
            let decisions = Decisions::new(
                &library,
                &StoredProofs,
                &mut context,
                rows,
                Sampling { most, seed },
            );
            let scores = policy.map(|policy| decisions.native_scores(&policy, &context));
            Ok((decisions, scores))
        })?;
        let out = PyDict::new(py);
        out.set_item("features", self::rows(py, decisions.features))?;
        out.set_item("rules", integers(py, decisions.lemmas.iter().map(|lemma| lemma.0)))?;
        out.set_item("traits", decisions.traits.into_pyarray(py))?;
        out.set_item("open", self::rows(py, decisions.open))?;
        out.set_item("precedents", integers(py, decisions.precedents.into_flattened()))?;
        out.set_item("strengths", decisions.strengths.into_pyarray(py))?;
        out.set_item("targets", integers(py, decisions.targets))?;
        out.set_item("scores", scores.unwrap_or_default().into_pyarray(py))?;
        Ok(out)
    }
}
