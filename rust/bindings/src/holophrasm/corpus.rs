//! The proof steps that Holophrasm's networks learn from.

use std::sync::Arc;

use mmcore::term::Theory;
use mmcore_holophrasm::{self as holophrasm, StepSizes};
use numpy::IntoPyArray;
use pyo3::exceptions::PyIndexError;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::DatabaseError;
use crate::convert::{Integers, IntegersIn, Rows, RowsIn};
use crate::convert::{indices, integers, lemma_ids, rows, well_formed_rows};
use crate::database::{Database, theorem};
use crate::threads::{background, parallel};

#[pyclass(frozen, module = "mmcore._core")]
pub struct Corpus {
    theory: Arc<Theory>,
    corpus: Arc<holophrasm::Corpus>,
}

impl Corpus {
    /// Runs `work` on some of the steps, on a thread with a deep stack.
    fn on_steps<T: Send + 'static>(
        &self,
        steps: &IntegersIn,
        work: impl FnOnce(&holophrasm::Corpus, Vec<usize>) -> T + Send + 'static,
    ) -> PyResult<T> {
        let py = steps.py();
        let corpus = Arc::clone(&self.corpus);
        let steps = indices(steps).filter(|steps| steps.iter().all(|&at| at < corpus.facts.len()));
        let steps = steps.ok_or_else(|| PyIndexError::new_err("no such step"))?;
        background(py, move || Ok(work(&corpus, steps)))
    }
}

#[pymethods]
impl Corpus {
    #[new]
    fn new(py: Python<'_>, database: &Database, labels: Vec<String>) -> PyResult<Self> {
        let (theory, index) = database.parsed(py)?;
        parallel(py, database.threads, move || {
            let theorems: Vec<_> =
                labels.iter().map(|label| theorem(&theory, label)).collect::<PyResult<_>>()?;
            let corpus = holophrasm::Corpus::new(Arc::clone(&theory), index, &theorems);
            let corpus = corpus.map_err(|(theorem, error)| {
                let label = theory.database.label(theory[theorem].label);
                DatabaseError::new_err(format!("cannot learn from the proof of `{label}`: {error}"))
            })?;
            Ok(Self { theory, corpus: Arc::new(corpus) })
        })
    }

    fn facts<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let facts = &self.corpus.facts;
        let columns = PyDict::new(py);
        let column = |value: fn(&StepSizes) -> usize| integers(py, facts.iter().map(value));
        columns.set_item("theorems", column(|step| step.theorem.index()))?;
        columns.set_item("lemmas", column(|step| step.lemma.index()))?;
        columns.set_item("context_sizes", column(|step| step.context_size))?;
        columns.set_item("goal_sizes", column(|step| step.goal_size))?;
        columns.set_item("premises_sizes", column(|step| step.premises_size))?;
        columns.set_item("values_sizes", column(|step| step.values_size))?;
        let repeats: Vec<_> = facts.iter().map(|step| step.repeats).collect();
        columns.set_item("repeats", repeats.into_pyarray(py))?;
        let are_last: Vec<_> = facts.iter().map(|step| step.is_last).collect();
        columns.set_item("are_last", are_last.into_pyarray(py))?;
        Ok(columns)
    }

    fn goals<'py>(&self, py: Python<'py>, steps: IntegersIn) -> PyResult<Rows<'py>> {
        Ok(rows(py, self.on_steps(&steps, |corpus, steps| corpus.goals(&steps))?))
    }

    fn premises<'py>(
        &self,
        py: Python<'py>,
        steps: IntegersIn,
    ) -> PyResult<(Integers<'py>, Rows<'py>)> {
        let (theorems, goals) = self.on_steps(&steps, |corpus, steps| corpus.premises(&steps))?;
        Ok((integers(py, theorems), rows(py, goals)))
    }

    fn values<'py>(&self, py: Python<'py>, steps: IntegersIn) -> PyResult<Rows<'py>> {
        Ok(rows(py, self.on_steps(&steps, |corpus, steps| corpus.values(&steps))?))
    }

    fn viable<'py>(&self, py: Python<'py>, steps: IntegersIn) -> PyResult<Rows<'py>> {
        Ok(rows(py, self.on_steps(&steps, |corpus, steps| corpus.viable(&steps))?))
    }

    fn constrained<'py>(
        &self,
        py: Python<'py>,
        steps: IntegersIn,
        lemmas: IntegersIn,
    ) -> PyResult<Rows<'py>> {
        let lemmas = lemma_ids(&self.theory, &lemmas)?;
        let known = self
            .on_steps(&steps, |corpus, steps| corpus.constrained(steps.into_iter().zip(lemmas)));
        Ok(rows(py, known?))
    }

    fn wrong_subgoals<'py>(
        &self,
        py: Python<'py>,
        steps: IntegersIn,
        lemmas: IntegersIn,
        values: RowsIn,
    ) -> PyResult<(Integers<'py>, Rows<'py>)> {
        let lemmas = lemma_ids(&self.theory, &lemmas)?;
        let values = well_formed_rows(&values)?;
        let (theorems, goals) = self.on_steps(&steps, move |corpus, steps| {
            let uses = steps.into_iter().zip(lemmas).zip(values.rows());
            corpus.wrong_subgoals(uses.map(|((step, lemma), values)| (step, lemma, values)))
        })?;
        Ok((integers(py, theorems), rows(py, goals)))
    }
}
