//! One direction of one layer of gated recurrent units, with the equations of `torch.nn.GRU`.

use std::cmp::Reverse;

use multiversion::multiversion;
use rustc_hash::FxHashMap;

use super::Linear;
use super::math::{add_product, add_scaled, gather, row, row_mut, sigmoid};

/// How many sequences advance together.
const GROUP: usize = 48;

/// The weights. A row of gates has three parts, each as wide as the state: reset, update and new.
#[derive(Clone)]
pub struct Gru {
    /// From a position's vector to the gates.
    pub input: Linear,
    /// By feature: what it adds to the gates.
    pub feature_weights: Vec<f32>,
    /// By unit of the state: what it adds to the gates.
    pub recurrent: Vec<f32>,
    pub recurrent_bias: Vec<f32>,
    /// Whether it reads each sequence from its end.
    pub reverse: bool,
}

/// Sequences of any lengths, one after another.
pub struct GruInput<'a> {
    pub vectors: &'a [f32],
    /// By position: its row of `vectors`.
    pub rows: &'a [i64],
    /// By position: its features, which may be none.
    pub features: &'a [f32],
    /// Where each sequence starts among the positions, and where the last ends.
    pub offsets: &'a [i64],
}

impl GruInput<'_> {
    fn length(&self, sequence: usize) -> usize {
        (self.offsets[sequence + 1] - self.offsets[sequence]) as usize
    }
}

impl Gru {
    /// The state at each position. `initial` has each sequence's state before its first step.
    pub fn run(&self, input: &GruInput, initial: &[f32]) -> Vec<f32> {
        // A batch repeats few tokens many times, so each distinct vector is multiplied once.
        let mut places = FxHashMap::default();
        let mut distinct = Vec::new();
        let place = |&row: &i64| {
            *places.entry(row).or_insert_with(|| {
                distinct.push(row as usize);
                distinct.len() - 1
            })
        };
        let places: Vec<_> = input.rows.iter().map(place).collect();
        let vectors = gather(input.vectors, self.input.inputs(), distinct.into_iter());
        recur(self, input, &self.input.apply(&vectors), &places, initial)
    }
}

/// Row `places[i]` of `table` is what the vector at position `i` adds to the gates.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn recur(
    layer: &Gru,
    input: &GruInput<'_>,
    table: &[f32],
    places: &[usize],
    initial: &[f32],
) -> Vec<f32> {
    let wide = layer.recurrent_bias.len();
    let width = wide / 3;
    let features = layer.feature_weights.len() / wide;
    let mut longest_first: Vec<_> = (0..input.offsets.len() - 1).collect();
    longest_first.sort_by_key(|&sequence| Reverse(input.length(sequence)));

    let mut states = vec![0.0; places.len() * width];
    let (mut from_states, mut gates) = (Vec::new(), vec![0.0; wide]);
    for group in longest_first.chunks(GROUP) {
        let mut current = gather(initial, width, group.iter().copied());
        for step in 0..input.length(group[0]) {
            let running = &group[..group.partition_point(|&each| input.length(each) > step)];
            from_states.clear();
            for _ in running.iter() {
                from_states.extend_from_slice(&layer.recurrent_bias);
            }
            add_product(&mut from_states, &current, &layer.recurrent, wide);
            for (slot, &sequence) in running.iter().enumerate() {
                let along = if layer.reverse { input.length(sequence) - 1 - step } else { step };
                let at = input.offsets[sequence] as usize + along;
                gates.copy_from_slice(row(table, places[at], wide));
                for (number, &feature) in row(input.features, at, features).iter().enumerate() {
                    add_scaled(&mut gates, feature, row(&layer.feature_weights, number, wide));
                }
                let state = row_mut(&mut current, slot, width);
                advance(state, &mut gates, row(&from_states, slot, wide));
                row_mut(&mut states, at, width).copy_from_slice(state);
            }
        }
    }
    states
}

/// Takes one step. `gates` starts as what the input adds to them, and is overwritten.
#[inline(always)]
fn advance(state: &mut [f32], gates: &mut [f32], from_state: &[f32]) {
    let width = state.len();
    let (switches, new) = gates.split_at_mut(2 * width);
    let (for_switches, for_new) = from_state.split_at(2 * width);
    for (gate, more) in switches.iter_mut().zip(for_switches) {
        *gate = sigmoid(*gate + more);
    }
    let (reset, update) = switches.split_at(width);
    for ((new, reset), more) in new.iter_mut().zip(reset).zip(for_new) {
        // The hyperbolic tangent.
        *new = 2.0 * sigmoid(2.0 * (*new + reset * more)) - 1.0;
    }
    for ((state, update), new) in state.iter_mut().zip(update).zip(&*new) {
        *state = new + update * (*state - new);
    }
}
