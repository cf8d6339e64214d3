//! One step of Holophrasm's decoder: what `Generative.decode` computes for rows of one token.
//!
//! A beam search takes dozens of steps with a few rows each, and PyTorch would spend more on its
//! calls than on the arithmetic.

use multiversion::multiversion;

use super::math::{exp, sigmoid, sum};
use super::{Attention, Gru, Linear};

/// The weights of one recurrent layer, as [`Gru`] takes them.
pub struct Recurrence {
    /// From the layer below, or from a token's embedding.
    pub input: Linear,
    pub feature_weights: Vec<f32>,
    pub recurrent: Vec<f32>,
    pub recurrent_bias: Vec<f32>,
}

pub struct Decoder {
    /// By token.
    pub embeddings: Vec<f32>,
    pub layers: Vec<Recurrence>,
    pub query: Linear,
    pub combine: Linear,
    pub output: Linear,
    /// Gives the log odds of copying the token attended to, if the network can.
    pub gate: Option<Linear>,
}

/// What the decoder attends to, as in [`Attention`]. The spans are by prompt.
#[derive(Clone, Copy)]
pub struct Memory<'a> {
    pub vectors: &'a [f32],
    pub tokens: &'a [i64],
    pub spans: &'a [[i64; 4]],
}

impl Decoder {
    pub fn width(&self) -> usize {
        self.query.outputs()
    }

    /// Feeds each row a token and its features, and so advances `states`, which are by layer and row.
    pub fn feed(&self, states: &mut [Vec<f32>], tokens: &[u32], features: &[f32]) {
        let (width, offsets) = (self.width(), Vec::from_iter(0..=tokens.len() as i64));
        let mut below = gather(&self.embeddings, width, tokens.iter().map(|&token| token as usize));
        for (layer, state) in self.layers.iter().zip(states) {
            let Recurrence { input, feature_weights, recurrent, recurrent_bias } = layer;
            let gru = Gru {
                width,
                table: &input.apply(&below),
                feature_weights,
                recurrent,
                recurrent_bias,
                initial: state,
                rows: &offsets[..tokens.len()],
                features,
                offsets: &offsets,
                reverse: false,
            };
            gru.forward(&mut below, &mut []);
            state.clone_from(&below);
        }
    }

    /// For each row of the top layer's `states`, which continues one of `prompts`: each token's
    /// probability, given that it is one that `mask` allows.
    pub fn predict(
        &self,
        states: &[f32],
        prompts: &[usize],
        memory: Memory,
        mask: &[bool],
    ) -> Vec<f32> {
        let (width, vocabulary) = (self.width(), self.output.outputs());
        let spans: Vec<_> = prompts.iter().map(|&prompt| memory.spans[prompt]).collect();
        let attention = Attention {
            width,
            queries: &self.query.apply(states),
            spans: &spans,
            memory: memory.vectors,
            tokens: memory.tokens,
            vocabulary,
        };
        let (mut averages, mut shares) = (vec![0.0; states.len()], vec![0.0; mask.len()]);
        attention.forward(&mut averages, &mut shares);
        let halves = states.chunks(width).zip(averages.chunks(width)).flat_map(<[_; 2]>::from);
        let mut hidden = self.combine.apply(&halves.collect::<Vec<_>>().concat());
        hidden.iter_mut().for_each(|unit| *unit = unit.max(0.0));
        let gates = self.gate.as_ref().map(|gate| gate.apply(&hidden));
        let mut logits = self.output.apply(&hidden);
        let rows = logits.chunks_mut(vocabulary).zip(shares.chunks(vocabulary));
        for (row, ((logits, shares), mask)) in rows.zip(mask.chunks(vocabulary)).enumerate() {
            mix(logits, shares, gates.as_ref().map_or(0.0, |gates| sigmoid(gates[row])), mask);
        }
        logits
    }
}

/// The listed rows of `matrix`.
pub fn gather(matrix: &[f32], width: usize, rows: impl Iterator<Item = usize>) -> Vec<f32> {
    rows.map(|row| &matrix[row * width..][..width]).collect::<Vec<_>>().concat()
}

/// Turns logits into probabilities: a softmax, mixed with `shares`, and limited to `mask`.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn mix(logits: &mut [f32], shares: &[f32], copying: f32, mask: &[bool]) {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    logits.iter_mut().for_each(|logit| *logit = exp(*logit - most));
    let writing = (1.0 - copying) / sum(logits);
    for ((chance, share), &allowed) in logits.iter_mut().zip(shares).zip(mask) {
        *chance = (*chance * writing + share * copying) * f32::from(allowed);
    }
    let scale = sum(logits).max(1e-30).recip();
    logits.iter_mut().for_each(|chance| *chance *= scale);
}
