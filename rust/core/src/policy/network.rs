//! The policy's arithmetic. `python/mmcore/models/networks/policy.py` defines the same function.

use super::matrix::{FixedMatrix, LANES};
use super::vectors::LearnedRows;
use super::{Critic, PRECEDENTS, SUMMARY, TRAITS};
use crate::solver::Appraisal;

/// Row-major matrices, with each layer's input along the rows.
#[derive(Default)]
pub struct Weights<'a> {
    /// `[rows, width]`
    pub embeddings: FixedMatrix,
    /// `[width, hidden]`
    pub hidden: &'a [f32],
    /// `[hidden]`
    pub hidden_bias: &'a [f32],
    /// `[width + hidden, query]`, where a query is `lemma_width + TRAITS + PRECEDENTS` wide.
    pub output: &'a [f32],
    /// `[query]`
    pub output_bias: &'a [f32],
    /// `[lemma_width]`, the row for using a hypothesis. The clause view has none.
    pub hypothesis: &'a [f32],
    /// `[keys, lemma_width]`, in multiples of [`ROW_UNIT`](super::ROW_UNIT).
    pub lemmas: Vec<i16>,
    /// The [`Lemma::key`](crate::term::Lemma::key) of each row of `lemmas`.
    pub rule_keys: Vec<u64>,
    pub critic: Critic,
}

#[derive(Debug, thiserror::Error)]
#[error("tensor `{0}` has a shape that does not fit the others")]
pub struct ShapeError(pub(super) &'static str);

/// How wide a query is after the part for the rows, and how long a summary for the critic.
pub(super) struct Layout {
    pub query: usize,
    pub summary: usize,
}

pub struct Network {
    embeddings: FixedMatrix,
    hidden: FixedMatrix,
    hidden_bias: Vec<f32>,
    output: FixedMatrix,
    output_bias: Vec<f32>,
    critic: Critic,
    learned_rows: LearnedRows,
    width: usize,
}

impl Network {
    pub fn new(weights: Weights) -> Result<Self, ShapeError> {
        let hypothesis_width = weights.hypothesis.len();
        let network =
            Self::with_layout(weights, Layout { query: TRAITS + PRECEDENTS, summary: SUMMARY })?;
        (hypothesis_width == network.learned_rows.width())
            .then_some(network)
            .ok_or(ShapeError("hypothesis"))
    }

    pub(super) fn with_layout(weights: Weights, layout: Layout) -> Result<Self, ShapeError> {
        let require = |holds: bool, tensor| if holds { Ok(()) } else { Err(ShapeError(tensor)) };
        let is_width = |width: usize| width > 0 && width.is_multiple_of(LANES);
        let hidden = weights.hidden_bias.len();
        let query = weights.output_bias.len();
        let lemma_width = query.saturating_sub(layout.query);
        require(is_width(hidden), "hidden_bias")?;
        require(is_width(lemma_width), "output_bias")?;
        let width = weights.hidden.len() / hidden;
        require(is_width(width) && weights.hidden.len() == width * hidden, "hidden")?;
        let rows = weights.embeddings.entries.len() / width;
        let whole = weights.embeddings.entries.len() == rows * width;
        require(whole && rows >= 64 && rows.is_power_of_two(), "embeddings")?;
        require(weights.output.len() == (width + hidden) * query, "output")?;
        require(weights.lemmas.len() == weights.rule_keys.len() * lemma_width, "rules")?;
        let critic = &weights.critic;
        let units = weights.critic.hidden_bias.len();
        require(is_width(units), "critic.hidden_bias")?;
        require(
            critic.hidden.entries.len() == (width + hidden + layout.summary) * units,
            "critic.hidden",
        )?;
        require(critic.output.len() == 2 * (units + 1), "critic.output")?;
        Ok(Self {
            embeddings: weights.embeddings,
            hidden: FixedMatrix::of(weights.hidden),
            hidden_bias: weights.hidden_bias.into(),
            output: FixedMatrix::of(weights.output),
            output_bias: weights.output_bias.into(),
            critic: weights.critic,
            learned_rows: LearnedRows::new(
                lemma_width,
                weights.lemmas,
                &weights.rule_keys,
                weights.hypothesis,
            ),
            width,
        })
    }

    /// The size of the table of embeddings.
    pub fn rows(&self) -> usize {
        self.embeddings.entries.len() / self.width
    }

    pub(super) fn learned_rows(&self) -> &LearnedRows {
        &self.learned_rows
    }

    /// Computes the query for a goal with these features.
    pub fn query(&self, features: &[u32], scratch: &mut Scratch, query: &mut Vec<f32>) {
        let Scratch { activations, inputs, .. } = scratch;
        let scale = (features.len() as f32).sqrt().recip();
        activations.clear();
        activations.resize(self.width, 0.0);
        activations.extend(&self.hidden_bias);
        let (embedded, hidden) = activations.split_at_mut(self.width);

        self.embeddings.sum(features, scale, embedded);
        inputs.clear();
        inputs.extend((0..).zip(embedded.iter().copied()));
        self.hidden.add_rows(inputs, hidden);
        // The ReLU: only the positive hidden units reach the output.
        let mut count = self.width;
        inputs.resize(count + hidden.len(), (0, 0.0));
        for unit in (self.width as u32..).zip(hidden.iter().copied()) {
            inputs[count] = unit;
            count += usize::from(unit.1 > 0.0);
        }
        inputs.truncate(count);
        query.clone_from(&self.output_bias);
        self.output.add_rows(inputs, query);
    }

    /// What the critic says of the goal of the latest query, given a summary of its ranking.
    pub fn appraise(&self, summary: &[f32], scratch: &mut Scratch) -> Appraisal {
        let first = scratch.activations.len() as u32;
        scratch.inputs.extend((first..).zip(summary.iter().copied()));
        self.critic.appraise(&scratch.inputs, &mut scratch.units)
    }
}

#[derive(Default)]
pub struct Scratch {
    activations: Vec<f32>,
    inputs: Vec<(u32, f32)>,
    units: Vec<f32>,
}

impl Scratch {
    /// Appends all that the critic read in the latest appraisal.
    pub fn critic_inputs(&self, summary: usize, out: &mut Vec<f32>) {
        let start = out.len();
        out.resize(start + self.activations.len() + summary, 0.0);
        for &(number, value) in self.inputs.iter() {
            out[start + number as usize] = value;
        }
    }
}
