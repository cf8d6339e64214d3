//! Copies of trained layers, which run forwards in a search.

use mmcore_holophrasm::layers::{self, GruInput, Linear};
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::convert::{Floats, FloatsIn, IntegersIn, copied};

/// The weights and bias of a `torch.nn.Linear`.
type LinearIn<'py> = [FloatsIn<'py>; 2];

fn linear([weights, bias]: LinearIn) -> Linear {
    Linear::new(&copied(&weights), &copied(&bias))
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct Gru(layers::Gru);

#[pymethods]
impl Gru {
    #[new]
    fn new(
        input: LinearIn,
        feature_weights: FloatsIn,
        recurrent: FloatsIn,
        recurrent_bias: FloatsIn,
        reverse: bool,
    ) -> Self {
        Self(layers::Gru {
            input: linear(input),
            feature_weights: copied(&feature_weights),
            recurrent: copied(&recurrent),
            recurrent_bias: copied(&recurrent_bias),
            reverse,
        })
    }

    fn run<'py>(
        &self,
        py: Python<'py>,
        vectors: FloatsIn,
        rows: IntegersIn,
        features: FloatsIn,
        offsets: IntegersIn,
        initial: FloatsIn,
    ) -> PyResult<Floats<'py>> {
        let input = GruInput {
            vectors: vectors.as_slice()?,
            rows: rows.as_slice()?,
            features: features.as_slice()?,
            offsets: offsets.as_slice()?,
        };
        let initial = initial.as_slice()?;
        Ok(py.detach(|| self.0.run(&input, initial)).into_pyarray(py))
    }
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct Decoder(pub layers::Decoder);

#[pymethods]
impl Decoder {
    #[new]
    fn new(
        embeddings: FloatsIn,
        layers: Vec<PyRef<Gru>>,
        query: LinearIn,
        combine: LinearIn,
        output: LinearIn,
        gate: Option<LinearIn>,
    ) -> Self {
        Self(layers::Decoder {
            embeddings: copied(&embeddings),
            layers: layers.iter().map(|layer| layer.0.clone()).collect(),
            query: linear(query),
            combine: linear(combine),
            output: linear(output),
            gate: gate.map(linear),
        })
    }
}
