//! A second look at a move, once the first goal that it leaves has been ranked.
//!
//! The policy must choose a step before it sees where the step leads. The critic reads what the
//! policy made of that subgoal, and corrects the odds that the step is the right one.

use super::FixedMatrix;
use crate::solver::Appraisal;

/// Row-major, with each layer's input along the rows.
#[derive(Default)]
pub struct Critic {
    /// `[width + hidden + SUMMARY, units]`
    pub hidden: FixedMatrix,
    /// `[units]`
    pub hidden_bias: Vec<f32>,
    /// `[units + 1, 2]`; the last row is the bias.
    pub output: Vec<f32>,
}

impl Critic {
    /// `inputs` lists the non-zero ones, by number.
    pub(super) fn appraise(&self, inputs: &[(u32, f32)], units: &mut Vec<f32>) -> Appraisal {
        units.clone_from(&self.hidden_bias);
        self.hidden.add_rows(inputs, units);
        units.push(1.0);
        let add = |sum: Appraisal, (unit, [offset, slope]): (&f32, &[f32; 2])| Appraisal {
            offset: sum.offset + unit.max(0.0) * offset,
            slope: sum.slope + unit.max(0.0) * slope,
            ..sum
        };
        units.iter().zip(self.output.as_chunks().0).fold(Appraisal::default(), add)
    }
}
