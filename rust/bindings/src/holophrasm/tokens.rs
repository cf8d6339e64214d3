//! The tokens of Holophrasm's networks, and beam search over them.

use std::sync::Arc;

use mmcore_holophrasm::layers::EncodedPrompts;
use mmcore_holophrasm::{self as holophrasm, Inputs, LemmaAtGoal, Sequences, Targets};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use super::layers::Decoder;
use crate::convert::{Floats, FloatsIn, Integers, IntegersIn, Rows, RowsIn};
use crate::convert::{integers, lemma_ids, rows, well_formed_rows};
use crate::database::Database;

/// Tokens, features and offsets.
type SequencesOut<'py> = (Integers<'py>, Floats<'py>, Integers<'py>);
/// Contexts, bodies, and each body's context.
type InputsOut<'py> = (SequencesOut<'py>, SequencesOut<'py>, Integers<'py>);
/// The theorems being proved, the lemmas, and what is known of their substitutions.
type ApplicationsIn<'py> = (IntegersIn<'py>, IntegersIn<'py>, RowsIn<'py>);

fn sequences(py: Python<'_>, Sequences { tokens, features, ends }: Sequences) -> SequencesOut<'_> {
    (integers(py, tokens), features.into_pyarray(py), integers(py, [0].into_iter().chain(ends)))
}

fn inputs(py: Python<'_>, Inputs { contexts, bodies, owners }: Inputs) -> InputsOut<'_> {
    (sequences(py, contexts), sequences(py, bodies), integers(py, owners))
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct Vocabulary(Arc<holophrasm::Vocabulary>);

impl Vocabulary {
    fn applications(
        &self,
        (theorems, lemmas, known): &ApplicationsIn,
    ) -> PyResult<Vec<LemmaAtGoal>> {
        let theory = &self.0.theory;
        let known = well_formed_rows(known)?;
        let pairs = lemma_ids(theory, theorems)?.into_iter().zip(lemma_ids(theory, lemmas)?);
        let new = |((theorem, lemma), known)| LemmaAtGoal::new(&self.0, theorem, lemma, known);
        Ok(pairs.zip(known.rows()).map(new).collect())
    }
}

#[pymethods]
impl Vocabulary {
    #[new]
    fn new(py: Python<'_>, database: &Database, keys: IntegersIn) -> PyResult<Self> {
        let keys: Vec<_> = keys.as_array().iter().map(|&key| key as u64).collect();
        Ok(Self(Arc::new(holophrasm::Vocabulary::new(database.parsed(py)?.0, &keys))))
    }

    #[staticmethod]
    fn keys<'py>(py: Python<'py>, database: &Database) -> PyResult<Integers<'py>> {
        let keys = holophrasm::Vocabulary::keys(&database.parsed(py)?.0);
        Ok(integers(py, keys.into_iter().map(|key| key as usize)))
    }

    fn lemmas<'py>(&self, py: Python<'py>) -> Integers<'py> {
        integers(py, self.0.theory.lemmas().iter().map(|lemma| lemma.label))
    }

    fn statements<'py>(
        &self,
        py: Python<'py>,
        lemmas: IntegersIn,
        seed: Option<u64>,
    ) -> PyResult<InputsOut<'py>> {
        let lemmas = lemma_ids(&self.0.theory, &lemmas)?;
        Ok(inputs(py, py.detach(|| Inputs::of_lemmas(&self.0, &lemmas, seed))))
    }

    fn goals<'py>(
        &self,
        py: Python<'py>,
        theorems: IntegersIn,
        goals: RowsIn,
        seed: Option<u64>,
    ) -> PyResult<InputsOut<'py>> {
        let theorems = lemma_ids(&self.0.theory, &theorems)?;
        let goals = well_formed_rows(&goals)?;
        let write = || Inputs::of_goals(&self.0, theorems.into_iter().zip(goals.rows()), seed);
        Ok(inputs(py, py.detach(write)))
    }

    fn targets<'py>(
        &self,
        py: Python<'py>,
        applications: ApplicationsIn,
        values: RowsIn,
        seed: u64,
        shuffles: bool,
    ) -> PyResult<(InputsOut<'py>, SequencesOut<'py>, Integers<'py>)> {
        let applications = self.applications(&applications)?;
        let values = well_formed_rows(&values)?;
        let Targets { prompts, previous, answers } = py.detach(|| {
            Targets::of(&self.0, applications.into_iter().zip(values.rows()), seed, shuffles)
        });
        Ok((inputs(py, prompts), sequences(py, previous), integers(py, answers)))
    }

    fn beams(
        &self,
        applications: ApplicationsIn,
        width: usize,
        seed: Option<u64>,
    ) -> PyResult<Beams> {
        let applications = self.applications(&applications)?.into_iter();
        Ok(Beams(holophrasm::Beams::new(Arc::clone(&self.0), applications, width, seed)))
    }
}

#[pyclass(module = "mmcore._core")]
pub struct Beams(holophrasm::Beams);

type FrontierArrays<'py> =
    (Integers<'py>, Integers<'py>, SequencesOut<'py>, Bound<'py, PyArray1<bool>>);

#[pymethods]
impl Beams {
    fn next_round<'py>(&mut self, py: Python<'py>) -> Option<InputsOut<'py>> {
        py.detach(|| self.0.next_round()).map(|prompts| inputs(py, prompts))
    }

    fn frontier<'py>(&self, py: Python<'py>) -> Option<FrontierArrays<'py>> {
        let holophrasm::Frontier { prompts, parents, previous, mask } = self.0.frontier();
        (!prompts.is_empty()).then(|| {
            let prompts = integers(py, prompts);
            let parents = integers(py, parents);
            (prompts, parents, sequences(py, previous), mask.into_pyarray(py))
        })
    }

    fn advance(&mut self, probabilities: FloatsIn) -> PyResult<()> {
        self.0.advance(probabilities.as_slice()?);
        Ok(())
    }

    fn decode(
        &mut self,
        py: Python<'_>,
        decoder: &Decoder,
        memory: (FloatsIn, IntegersIn, IntegersIn),
        first: FloatsIn,
    ) -> PyResult<()> {
        let vectors = memory.0.as_slice()?;
        let tokens = memory.1.as_slice()?;
        let first = first.as_slice()?;
        let memory = EncodedPrompts { vectors, tokens, spans: memory.2.as_slice()?.as_chunks().0 };
        py.detach(|| self.0.decode(&decoder.0, memory, first));
        Ok(())
    }

    fn proposals<'py>(&self, py: Python<'py>) -> (Integers<'py>, Floats<'py>, Rows<'py>) {
        let found = self.0.proposals();
        let log_probabilities = found.log_probabilities.into_pyarray(py);
        (integers(py, found.questions), log_probabilities, rows(py, found.values))
    }
}
