//! The native layers, over arrays that Python owns. Outputs are written in place.

use mmcore_holophrasm::layers::{self, Attention, Gru, GruGradients, Linear, Recurrence, Stacked};
use numpy::{PyReadonlyArray4, PyReadonlyArrayDyn, PyReadwriteArray1, PyReadwriteArrayDyn};
use pyo3::prelude::*;

use crate::convert::{FloatsIn, IntegersIn, copied};

type FloatsOut<'py> = PyReadwriteArray1<'py, f32>;

/// The weights and initial states, in the order of [`GruGradients`]; then the input.
#[derive(FromPyObject)]
pub struct GruIn<'py>([FloatsIn<'py>; 5], IntegersIn<'py>, FloatsIn<'py>, IntegersIn<'py>, bool);

impl GruIn<'_> {
    fn layer(&self) -> PyResult<Gru<'_>> {
        let Self(
            [table, feature_weights, recurrent, bias, initial],
            rows,
            features,
            offsets,
            reverse,
        ) = self;
        Ok(Gru {
            width: bias.as_slice()?.len() / 3,
            table: table.as_slice()?,
            feature_weights: feature_weights.as_slice()?,
            recurrent: recurrent.as_slice()?,
            recurrent_bias: bias.as_slice()?,
            initial: initial.as_slice()?,
            rows: rows.as_slice()?,
            features: features.as_slice()?,
            offsets: offsets.as_slice()?,
            reverse: *reverse,
        })
    }
}

#[pyfunction]
pub fn gru_forward(
    py: Python<'_>,
    layer: GruIn,
    mut states: FloatsOut,
    mut gates: FloatsOut,
) -> PyResult<()> {
    let (layer, states, gates) = (layer.layer()?, states.as_slice_mut()?, gates.as_slice_mut()?);
    py.detach(|| layer.forward(states, gates));
    Ok(())
}

#[pyfunction]
pub fn gru_backward(
    py: Python<'_>,
    layer: GruIn,
    states: FloatsIn,
    gates: FloatsIn,
    pull: FloatsIn,
    mut gradients: [FloatsOut; 5],
) -> PyResult<()> {
    let [table, feature_weights, recurrent, recurrent_bias, initial] =
        gradients.each_mut().map(FloatsOut::as_slice_mut);
    let gradients = GruGradients {
        table: table?,
        feature_weights: feature_weights?,
        recurrent: recurrent?,
        recurrent_bias: recurrent_bias?,
        initial: initial?,
    };
    let (layer, states) = (layer.layer()?, states.as_slice()?);
    let (gates, pull) = (gates.as_slice()?, pull.as_slice()?);
    py.detach(|| layer.backward(states, gates, pull, gradients));
    Ok(())
}

/// The queries, the memory, the spans, the memory's tokens, and the number of tokens.
#[derive(FromPyObject)]
pub struct AttentionIn<'py>(FloatsIn<'py>, FloatsIn<'py>, IntegersIn<'py>, IntegersIn<'py>, usize);

impl AttentionIn<'_> {
    fn layer(&self) -> PyResult<Attention<'_>> {
        let Self(queries, memory, spans, tokens, vocabulary) = self;
        let (memory, tokens) = (memory.as_slice()?, tokens.as_slice()?);
        Ok(Attention {
            width: memory.len() / tokens.len(),
            queries: queries.as_slice()?,
            spans: spans.as_slice()?.as_chunks().0,
            memory,
            tokens,
            vocabulary: *vocabulary,
        })
    }
}

#[pyfunction]
pub fn attention_forward(
    py: Python<'_>,
    layer: AttentionIn,
    mut averages: FloatsOut,
    mut shares: FloatsOut,
) -> PyResult<()> {
    let (averages, shares) = (averages.as_slice_mut()?, shares.as_slice_mut()?);
    let layer = layer.layer()?;
    py.detach(|| layer.forward(averages, shares));
    Ok(())
}

#[pyfunction]
pub fn attention_backward(
    py: Python<'_>,
    layer: AttentionIn,
    averages: FloatsIn,
    shares: FloatsIn,
    mut queries: FloatsOut,
    mut memory: FloatsOut,
) -> PyResult<()> {
    let (layer, averages, shares) = (layer.layer()?, averages.as_slice()?, shares.as_slice()?);
    let (queries, memory) = (queries.as_slice_mut()?, memory.as_slice_mut()?);
    py.detach(|| layer.backward(averages, shares, queries, memory));
    Ok(())
}

/// The weights and bias of a `torch.nn.Linear`.
type LinearIn<'py> = [FloatsIn<'py>; 2];

#[pyclass(frozen, module = "mmcore._core")]
pub struct Decoder(pub layers::Decoder);

#[pymethods]
impl Decoder {
    #[new]
    fn new(
        embeddings: FloatsIn,
        layers: Vec<(LinearIn, [FloatsIn; 3])>,
        query: LinearIn,
        combine: LinearIn,
        output: LinearIn,
        gate: Option<LinearIn>,
    ) -> Self {
        let linear = |[weights, bias]: LinearIn| Linear::new(&copied(&weights), &copied(&bias));
        let recurrence = |(input, rest): (LinearIn, [FloatsIn; 3])| {
            let [feature_weights, recurrent, recurrent_bias] = rest.each_ref().map(copied);
            Recurrence { input: linear(input), feature_weights, recurrent, recurrent_bias }
        };
        Self(layers::Decoder {
            embeddings: copied(&embeddings),
            layers: layers.into_iter().map(recurrence).collect(),
            query: linear(query),
            combine: linear(combine),
            output: linear(output),
            gate: gate.map(linear),
        })
    }
}

#[pyfunction]
pub fn add_products(
    mut out: PyReadwriteArrayDyn<f32>,
    rows: PyReadonlyArrayDyn<f32>,
    weights: PyReadonlyArray4<f32>,
    transposed: bool,
) -> PyResult<()> {
    let (seeds, gates, _, outputs) = weights.as_array().dim();
    let add = if transposed { Stacked::add_transposed_products } else { Stacked::add_products };
    add(
        Stacked { seeds, gates, outputs },
        out.as_slice_mut()?,
        rows.as_slice()?,
        weights.as_slice()?,
    );
    Ok(())
}
