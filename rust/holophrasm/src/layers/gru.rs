//! One direction of one layer of gated recurrent units, with the equations of `torch.nn.GRU`.

use std::cmp::Reverse;

use multiversion::multiversion;

use super::math::{add_product, add_scaled, sigmoid};

/// How many sequences advance together.
const GROUP: usize = 48;
/// How many positions are gathered for one update of the recurrent weights' gradient.
const GATHERED: usize = 96;

/// A layer and its input. A row of gates has three parts of `width`: reset, update and new.
pub struct Gru<'a> {
    pub width: usize,
    /// What each distinct input adds to the gates.
    pub table: &'a [f32],
    /// What each feature adds.
    pub feature_weights: &'a [f32],
    /// What each unit of the state adds.
    pub recurrent: &'a [f32],
    pub recurrent_bias: &'a [f32],
    /// By sequence: the state before its first step.
    pub initial: &'a [f32],
    /// By position: its row of `table`, and its features.
    pub rows: &'a [i64],
    pub features: &'a [f32],
    /// Where each sequence starts among the positions, and where the last ends.
    pub offsets: &'a [i64],
    pub reverse: bool,
}

/// Each has the shape of the field of [`Gru`] with its name, and starts as zeros.
pub struct GruGradients<'a> {
    pub table: &'a mut [f32],
    pub feature_weights: &'a mut [f32],
    pub recurrent: &'a mut [f32],
    pub recurrent_bias: &'a mut [f32],
    pub initial: &'a mut [f32],
}

impl Gru<'_> {
    /// Writes the state at each position. Unless `gates` is empty, it gets four times as many
    /// values, for [`Gru::backward`].
    pub fn forward(&self, states: &mut [f32], gates: &mut [f32]) {
        forward(self, states, gates);
    }

    /// `pull` is the gradient of `states`.
    pub fn backward(&self, states: &[f32], gates: &[f32], pull: &[f32], out: GruGradients) {
        backward(self, states, gates, pull, out);
    }

    fn length(&self, sequence: usize) -> usize {
        (self.offsets[sequence + 1] - self.offsets[sequence]) as usize
    }

    fn position(&self, sequence: usize, step: usize) -> usize {
        let along = if self.reverse { self.length(sequence) - 1 - step } else { step };
        self.offsets[sequence] as usize + along
    }

    fn longest_first(&self) -> Vec<usize> {
        let mut order: Vec<_> = (0..self.offsets.len() - 1).collect();
        order.sort_by_key(|&sequence| Reverse(self.length(sequence)));
        order
    }

    /// The sequences of `group` that have a step with this number.
    fn running<'g>(&self, group: &'g [usize], step: usize) -> &'g [usize] {
        &group[..group.partition_point(|&sequence| self.length(sequence) > step)]
    }

    fn features_at(&self, position: usize) -> &[f32] {
        row(self.features, position, self.feature_weights.len() / (3 * self.width))
    }
}

#[inline(always)]
fn row(matrix: &[f32], number: usize, width: usize) -> &[f32] {
    &matrix[number * width..][..width]
}

#[inline(always)]
fn row_mut(matrix: &mut [f32], number: usize, width: usize) -> &mut [f32] {
    &mut matrix[number * width..][..width]
}

#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn forward(layer: &Gru<'_>, states: &mut [f32], gates: &mut [f32]) {
    let (width, wide) = (layer.width, 3 * layer.width);
    let (mut current, mut recalled) = (vec![0.0; GROUP * width], vec![0.0; GROUP * wide]);
    let mut own = vec![0.0; wide];
    for group in layer.longest_first().chunks(GROUP) {
        for (state, &sequence) in current.chunks_exact_mut(width).zip(group) {
            state.copy_from_slice(row(layer.initial, sequence, width));
        }
        for step in 0..layer.length(group[0]) {
            let running = layer.running(group, step);
            let recalled = &mut recalled[..running.len() * wide];
            recalled.chunks_exact_mut(wide).for_each(|to| to.copy_from_slice(layer.recurrent_bias));
            add_product(recalled, &current, layer.recurrent, wide);
            for (slot, &sequence) in running.iter().enumerate() {
                let at = layer.position(sequence, step);
                own.copy_from_slice(row(layer.table, layer.rows[at] as usize, wide));
                for (number, &feature) in layer.features_at(at).iter().enumerate() {
                    add_scaled(&mut own, feature, row(layer.feature_weights, number, wide));
                }
                let (recalled, memory) = row(recalled, slot, wide).split_at(2 * width);
                let (switches, new) = own.split_at_mut(2 * width);
                switches.iter_mut().zip(recalled).for_each(|(own, old)| *own = sigmoid(*own + old));
                let (reset, update) = switches.split_at(width);
                for ((new, reset), memory) in new.iter_mut().zip(reset).zip(memory) {
                    *new = 2.0 * sigmoid(2.0 * (*new + reset * memory)) - 1.0;
                }
                let state = row_mut(&mut current, slot, width);
                for ((state, update), new) in state.iter_mut().zip(update).zip(&*new) {
                    *state = new + update * (*state - new);
                }
                row_mut(states, at, width).copy_from_slice(state);
                if !gates.is_empty() {
                    let saved = row_mut(gates, at, 4 * width);
                    saved[..wide].copy_from_slice(&own);
                    saved[wide..].copy_from_slice(memory);
                }
            }
        }
    }
}

#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn backward(layer: &Gru<'_>, states: &[f32], gates: &[f32], pull: &[f32], out: GruGradients<'_>) {
    let (width, wide) = (layer.width, 3 * layer.width);
    let (mut carried, mut own) = (vec![0.0; GROUP * width], vec![0.0; wide]);
    let (mut earlier, mut recalled) = (Vec::new(), Vec::new());
    let transposed_recurrent = transposed(layer.recurrent, wide);
    for group in layer.longest_first().chunks(GROUP) {
        carried.fill(0.0);
        for step in (0..layer.length(group[0])).rev() {
            let (running, start) = (layer.running(group, step), recalled.len());
            for (slot, &sequence) in running.iter().enumerate() {
                let at = layer.position(sequence, step);
                let before = match step {
                    0 => row(layer.initial, sequence, width),
                    _ => row(states, layer.position(sequence, step - 1), width),
                };
                let (carried, gates) =
                    (row_mut(&mut carried, slot, width), row(gates, at, 4 * width));
                add_scaled(carried, 1.0, row(pull, at, width));
                through_gates(carried, &mut own, gates, before);
                add_scaled(row_mut(out.table, layer.rows[at] as usize, wide), 1.0, &own);
                for (number, &feature) in layer.features_at(at).iter().enumerate() {
                    add_scaled(row_mut(out.feature_weights, number, wide), feature, &own);
                }
                own[2 * width..].iter_mut().zip(gates).for_each(|(own, reset)| *own *= reset);
                add_scaled(out.recurrent_bias, 1.0, &own);
                earlier.extend_from_slice(before);
                recalled.extend_from_slice(&own);
            }
            let carried = &mut carried[..running.len() * width];
            add_product(carried, &recalled[start..], &transposed_recurrent, width);
            if step == 0 || earlier.len() >= GATHERED * width {
                add_product(out.recurrent, &transposed(&earlier, width), &recalled, wide);
                earlier.clear();
                recalled.clear();
            }
        }
        for (carried, &sequence) in carried.chunks_exact(width).zip(group) {
            row_mut(out.initial, sequence, width).copy_from_slice(carried);
        }
    }
}

/// From the gradient of a state, gives `out` that of the gates' inputs, and leaves in `pull` what
/// reaches the state `before` past the gates.
#[inline(always)]
fn through_gates(pull: &mut [f32], out: &mut [f32], gates: &[f32], before: &[f32]) {
    let width = pull.len();
    let [reset, update, new, memory] = std::array::from_fn(|part| row(gates, part, width));
    let (to_reset, rest) = out.split_at_mut(width);
    let (to_update, to_new) = rest.split_at_mut(width);
    let (to_new, before) = (&mut to_new[..width], &before[..width]);
    for at in 0..width {
        let opened = pull[at] * (1.0 - update[at]);
        to_new[at] = opened * (1.0 - new[at] * new[at]);
        to_update[at] = opened * update[at] * (before[at] - new[at]);
        to_reset[at] = to_new[at] * memory[at] * reset[at] * (1.0 - reset[at]);
        pull[at] *= update[at];
    }
}

#[inline(always)]
fn transposed(matrix: &[f32], columns: usize) -> Vec<f32> {
    let mut out = Vec::with_capacity(matrix.len());
    for column in 0..columns {
        out.extend(matrix.chunks_exact(columns).map(|row| row[column]));
    }
    out
}
