//! The fast policy's weights, library and training data.

use std::collections::HashSet;
use std::path::PathBuf;
use std::sync::Arc;

use mmcore::policy::clauses::{ClauseDecisions, ClauseNetwork};
use mmcore::policy::examples::{self, CriticExamples, Decisions, Sampling};
use mmcore::policy::{self, Cache, Critic, FixedMatrix, Policy, Reader, Weights};
use mmcore::proof::{FoundProofs, Only, ProofSource, StoredProofs};
use mmcore::term::{Context, LemmaId};
use numpy::{IntoPyArray, PyReadonlyArray1};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use rayon::prelude::*;

use crate::convert::{FloatsIn, Integers, IntegersIn, copied, integers, rows};
use crate::database::{Database, theorem};
use crate::threads::{background, parallel};
use crate::{Error, ModelError};

type TraceRow = (usize, String, String, f32);

#[pyclass(frozen, module = "mmcore._core")]
pub struct Network(Arc<policy::Network>, pub Option<Arc<ClauseNetwork>>);

impl Network {
    pub fn policy(&self, library: Arc<policy::Library>) -> Policy {
        Policy { library, network: Arc::clone(&self.0), clauses: self.1.clone() }
    }
}

/// The values of a tensor in floating point.
fn finite(name: &str, tensor: &Bound<PyAny>) -> PyResult<Vec<f32>> {
    let values = copied(&tensor.extract::<FloatsIn>()?);
    let is_finite = values.iter().fold(true, |all, value| all & value.is_finite());
    if !is_finite {
        let refusal = format!("tensor `{name}` holds a value that is not finite");
        return Err(ModelError::new_err(refusal));
    }
    Ok(values)
}

/// Builds one network from its tensors. `build` is also given the tensor `extra`.
fn network<T>(
    tensors: &Bound<PyDict>,
    rule_keys: IntegersIn,
    extra: &str,
    build: impl FnOnce(Weights, &[f32]) -> Result<T, policy::ShapeError>,
) -> PyResult<Arc<T>> {
    let tensor = |name: &str| {
        let missing = || ModelError::new_err(format!("tensor `{name}` is missing"));
        tensors.get_item(name)?.ok_or_else(missing)
    };
    let take = |name: &str| finite(name, &tensor(name)?);
    let take_fixed = |name: &str| -> PyResult<Vec<i16>> {
        let refusal = |_| ModelError::new_err(format!("tensor `{name}` is not in fixed point"));
        Ok(copied(&tensor(name)?.extract::<PyReadonlyArray1<i16>>().map_err(refusal)?))
    };
    let entries = take_fixed("embeddings")?;
    let [unit] = take("embeddings_unit")?[..] else {
        return Err(ModelError::new_err("tensor `embeddings_unit` is not one number"));
    };
    let built = build(
        Weights {
            embeddings: FixedMatrix { entries, unit },
            hidden: &take("hidden")?,
            hidden_bias: &take("hidden_bias")?,
            output: &take("output")?,
            output_bias: &take("output_bias")?,
            hypothesis: &[],
            lemmas: take_fixed("rules")?,
            rule_keys: copied(&rule_keys).into_iter().map(|key| key as u64).collect(),
            critic: Critic {
                hidden: FixedMatrix::of(&take("critic.hidden")?),
                hidden_bias: take("critic.hidden_bias")?,
                output: take("critic.output")?,
            },
        },
        &take(extra)?,
    );
    built.map(Arc::new).map_err(|error| ModelError::new_err(error.to_string()))
}

#[pymethods]
impl Network {
    #[new]
    fn new(tensors: &Bound<PyDict>, rule_keys: IntegersIn) -> PyResult<Self> {
        let build = |weights: Weights, hypothesis: &[f32]| {
            policy::Network::new(Weights { hypothesis, ..weights })
        };
        Ok(Self(network(tensors, rule_keys, "hypothesis", build)?, None))
    }

    fn with_clauses(&self, tensors: &Bound<PyDict>, rule_keys: IntegersIn) -> PyResult<Self> {
        Ok(Self(
            Arc::clone(&self.0),
            Some(network(tensors, rule_keys, "looks", ClauseNetwork::new)?),
        ))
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
    #[pyo3(signature = (database, last, readable, threads, clauses=false, cache=None))]
    fn new(
        py: Python<'_>,
        database: &Database,
        last: Option<&str>,
        readable: Vec<String>,
        threads: usize,
        clauses: bool,
        cache: Option<(PathBuf, u64)>,
    ) -> PyResult<Self> {
        let workspace = database.workspace(py)?.clone();
        let theory = &workspace.theory;
        let last = last.map_or(Ok(LemmaId(u32::MAX)), |last| theorem(theory, last))?;
        let readable: HashSet<_> = readable.into_iter().collect();
        let build = move || {
            // A library reads past an overlay's place, where the overlay's own lemmas end.
            let theory = workspace.loaded_theory();
            let is_readable =
                |id: LemmaId| readable.contains(theory.database.label(theory[id].label));
            let proofs = Only(StoredProofs, is_readable);
            let cache = cache.map(|(folder, max_bytes)| Cache::new(folder, max_bytes));
            let reader = Reader { proofs: &proofs, cache: cache.as_ref() };
            Ok(workspace.library(last, reader, clauses))
        };
        Ok(Self(Arc::new(parallel(py, threads, build)?)))
    }

    fn covers(&self, py: Python<'_>, database: &Database, label: &str) -> PyResult<bool> {
        Ok(self.0.covers(theorem(&database.workspace(py)?.theory, label)?))
    }

    fn column_keys<'py>(&self, py: Python<'py>) -> Integers<'py> {
        self.0.column_keys().into_iter().map(|key| key as i64).collect::<Vec<_>>().into_pyarray(py)
    }

    #[pyo3(signature = (proofs, rows, most, seed, network=None))]
    fn clause_decisions<'py>(
        &self,
        py: Python<'py>,
        proofs: Vec<(String, Option<String>)>,
        rows: usize,
        most: usize,
        seed: u64,
        network: Option<&Network>,
    ) -> PyResult<Bound<'py, PyDict>> {
        let targets: Vec<_> =
            proofs.iter().map(|proof| self.target(&proof.0)).collect::<PyResult<_>>()?;
        let library = Arc::clone(&self.0);
        let network = network.and_then(|network| network.1.clone());
        let all = background(py, move || {
            let theory = &*library.theory;
            let mut all = ClauseDecisions::default();
            for (target, (_, found)) in targets.into_iter().zip(&proofs) {
                let sampling = Sampling { most, seed: seed.wrapping_add(target.0.into()) };
                if let Some(text) =
                    found.as_ref().map(String::as_bytes).or(StoredProofs.text(theory, target))
                {
                    all.add(
                        &library,
                        Context::new(theory, target),
                        text,
                        rows,
                        sampling,
                        network.as_deref(),
                    );
                }
            }
            Ok(all)
        })?;
        let integers = [
            ("features", all.features),
            ("feature_starts", all.feature_starts),
            ("columns", all.columns),
            ("pairs", all.pairs.into_flattened()),
            ("precedents", all.precedents.into_flattened()),
            ("moves", all.moves),
            ("looks", all.looks),
            ("look_starts", all.look_starts),
            ("targets", all.targets),
        ];
        let floats = [
            ("traits", all.traits),
            ("strengths", all.strengths),
            ("weights", all.weights),
            ("native", all.native.into_flattened()),
        ];
        let out =
            integers.map(|(name, values)| (name, values.into_pyarray(py))).into_py_dict(py)?;
        floats
            .into_iter()
            .try_for_each(|(name, values)| out.set_item(name, values.into_pyarray(py)))?;
        Ok(out)
    }

    fn rows(
        &self,
        py: Python<'_>,
        proofs: Vec<(String, Option<String>)>,
        in_clauses: bool,
        threads: usize,
    ) -> PyResult<Vec<Vec<examples::DecisionRow>>> {
        let library = Arc::clone(&self.0);
        let mut found = FoundProofs::default();
        let mut targets = Vec::new();
        for (label, text) in proofs {
            targets.push(self.target(&label)?);
            found.0.extend(targets.last().copied().zip(text));
        }
        let proofs = (found, StoredProofs);
        let read = move |&target: &LemmaId| match in_clauses {
            true => examples::clause_rows(&library, &proofs, target).unwrap_or_default(),
            false => examples::lemma_rows(&library, &proofs, target),
        };
        parallel(py, threads, move || Ok(targets.par_iter().map(read).collect()))
    }

    #[getter]
    fn has_clauses(&self) -> bool {
        self.0.has_clauses()
    }

    fn with_new_glue(&self, py: Python<'_>, label: &str) -> PyResult<Option<String>> {
        let library = Arc::clone(&self.0);
        let target = self.target(label)?;
        background(
            py,
            move || Ok(examples::with_new_glue(&library, target).map(|proof| proof.text)),
        )
    }

    fn trace(&self, py: Python<'_>, label: &str, network: &Network) -> PyResult<Vec<TraceRow>> {
        let target = self.target(label)?;
        let policy = network.policy(Arc::clone(&self.0));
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
        let policy = network.policy(Arc::clone(&self.0));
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
        let library = Arc::clone(&self.0);
        let target = self.target(label)?;
        let policy = network.map(|network| network.policy(Arc::clone(&library)));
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
