//! A dense layer with fixed weights, laid out once for the small batches of a search.

use super::math::{WIDTH_STEP, add_product};

#[derive(Clone)]
pub struct Linear {
    inputs: usize,
    /// For each [`WIDTH_STEP`] outputs: their weights, by input. The last are padded with zeros.
    panels: Vec<f32>,
    bias: Vec<f32>,
}

impl Linear {
    /// `weights` has a row for each entry of `bias`, as in `torch.nn.Linear`.
    pub fn new(weights: &[f32], bias: &[f32]) -> Self {
        let inputs = weights.len() / bias.len();
        let mut panels = vec![0.0; inputs * bias.len().next_multiple_of(WIDTH_STEP)];
        for (output, row) in weights.chunks_exact(inputs).enumerate() {
            let panel = &mut panels[output / WIDTH_STEP * WIDTH_STEP * inputs..];
            for (to, &weight) in panel.chunks_exact_mut(WIDTH_STEP).zip(row) {
                to[output % WIDTH_STEP] = weight;
            }
        }
        Self { inputs, panels, bias: bias.into() }
    }

    pub fn inputs(&self) -> usize {
        self.inputs
    }

    pub fn outputs(&self) -> usize {
        self.bias.len()
    }

    pub fn apply(&self, rows: &[f32]) -> Vec<f32> {
        let count = rows.len() / self.inputs;
        let (mut out, mut part) = (self.bias.repeat(count), vec![0.0; count * WIDTH_STEP]);
        for (number, panel) in self.panels.chunks_exact(self.inputs * WIDTH_STEP).enumerate() {
            part.fill(0.0);
            add_product(&mut part, rows, panel, WIDTH_STEP);
            for (out, part) in out.chunks_exact_mut(self.outputs()).zip(part.chunks(WIDTH_STEP)) {
                let out = &mut out[number * WIDTH_STEP..];
                for (out, part) in out.iter_mut().zip(part) {
                    *out += part;
                }
            }
        }
        out
    }
}
