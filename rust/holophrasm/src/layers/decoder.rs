//! One step of Holophrasm's decoder: what `Generative.decode` computes for rows of one token.

use multiversion::multiversion;

use super::attention::attend;
use super::math::{exp, row, row_mut, sigmoid, sum};
use super::{EncodedPrompts, Gru, GruInput, Linear};

pub struct Decoder {
    /// By token.
    pub embeddings: Vec<f32>,
    pub layers: Vec<Gru>,
    pub query: Linear,
    pub combine: Linear,
    pub output: Linear,
    /// Gives the log odds of copying the token attended to, if the network can.
    pub gate: Option<Linear>,
}

impl Decoder {
    pub fn width(&self) -> usize {
        self.query.outputs()
    }

    /// Feeds each row a token and its features, and so advances `states`, which are by layer and row.
    pub fn feed(&self, states: &mut [Vec<f32>], tokens: &[u32], features: &[f32]) {
        let tokens: Vec<_> = tokens.iter().map(|&token| i64::from(token)).collect();
        let offsets = &Vec::from_iter(0..=tokens.len() as i64);
        let mut input = GruInput { vectors: &self.embeddings, rows: &tokens, features, offsets };
        for (layer, state) in self.layers.iter().zip(states) {
            *state = layer.run(&input, state);
            let rows = &offsets[..tokens.len()];
            input = GruInput { vectors: state, rows, features: &[], offsets };
        }
    }

    /// For each row of the top layer's `states`, which continues one of `prompts`: each token's
    /// probability, given that it is one that `mask` allows.
    pub fn predict(
        &self,
        states: &[f32],
        prompts: &[usize],
        memory: EncodedPrompts,
        mask: &[bool],
    ) -> Vec<f32> {
        let width = self.width();
        let tokens = self.output.outputs();
        let queries = self.query.apply(states);
        // By row: its state, and then the average of what it attends to.
        let (mut joined, mut shares) = (vec![0.0; 2 * states.len()], vec![0.0; mask.len()]);
        for (at, &prompt) in prompts.iter().enumerate() {
            let (state, average) = row_mut(&mut joined, at, 2 * width).split_at_mut(width);
            state.copy_from_slice(row(states, at, width));
            let shares = row_mut(&mut shares, at, tokens);
            attend(row(&queries, at, width), memory, prompt, average, shares);
        }
        let mut hidden = self.combine.apply(&joined);
        for unit in hidden.iter_mut() {
            *unit = unit.max(0.0);
        }
        let gates = self.gate.as_ref().map(|gate| gate.apply(&hidden));
        let mut logits = self.output.apply(&hidden);
        for (at, logits) in logits.chunks_mut(tokens).enumerate() {
            let copying = gates.as_ref().map_or(0.0, |gates| sigmoid(gates[at]));
            mix(logits, row(&shares, at, tokens), copying, row(mask, at, tokens));
        }
        logits
    }
}

/// Turns logits into probabilities: a softmax, mixed with `shares`, and limited to `mask`.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn mix(logits: &mut [f32], shares: &[f32], copying: f32, mask: &[bool]) {
    let most = logits.iter().copied().fold(f32::MIN, f32::max);
    for logit in logits.iter_mut() {
        *logit = exp(*logit - most);
    }
    let writing = (1.0 - copying) / sum(logits);
    for ((chance, share), &allowed) in logits.iter_mut().zip(shares).zip(mask) {
        *chance = (*chance * writing + share * copying) * f32::from(allowed);
    }
    let scale = sum(logits).max(1e-30).recip();
    for chance in logits.iter_mut() {
        *chance *= scale;
    }
}
