//! Dot-product attention, where each query reads the positions of its own prompt.

use multiversion::multiversion;

use super::math::{add_scaled, dot, exp, row};

/// What the decoder attends to: the encoder's output for a batch of prompts.
#[derive(Clone, Copy)]
pub struct EncodedPrompts<'a> {
    /// By position.
    pub vectors: &'a [f32],
    /// By position.
    pub tokens: &'a [i64],
    /// By prompt: the start and end of its context's positions, and then of its body's.
    pub spans: &'a [[i64; 4]],
}

/// Adds to `average` the weighted average of the prompt's vectors, and to `shares` the weight that
/// falls on each token.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn attend(
    query: &[f32],
    memory: EncodedPrompts<'_>,
    prompt: usize,
    average: &mut [f32],
    shares: &mut [f32],
) {
    let [a, b, c, d] = memory.spans[prompt].map(|at| at as usize);
    let positions = (a..b).chain(c..d);
    let width = query.len();
    let mut weights = Vec::with_capacity(b - a + d - c);
    for at in positions.clone() {
        weights.push(dot(query, row(memory.vectors, at, width)));
    }
    let most = weights.iter().copied().fold(f32::MIN, f32::max);
    for weight in weights.iter_mut() {
        *weight = exp(*weight - most);
    }
    let total: f32 = weights.iter().sum();
    for weight in weights.iter_mut() {
        *weight /= total;
    }
    for (at, weight) in positions.zip(weights) {
        add_scaled(average, weight, row(memory.vectors, at, width));
        shares[memory.tokens[at] as usize] += weight;
    }
}
