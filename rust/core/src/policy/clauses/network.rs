//! The weights for the clause view. `python/mmcore/models/networks/clauses.py` defines the same function.

use super::{CLAUSE_PRECEDENTS, CLAUSE_SUMMARY, CLAUSE_TRAITS, LOOK_WIDTH};
use crate::policy::network::Layout;
use crate::policy::{Network, ShapeError, Weights};

pub struct ClauseNetwork {
    /// Its query ends in the part that second looks are multiplied by.
    pub(super) network: Network,
    looks: Vec<[f32; LOOK_WIDTH]>,
}

impl ClauseNetwork {
    /// `looks` is `[rows, LOOK_WIDTH]`, where the rows are a power of two.
    pub fn new(weights: Weights, looks: &[f32]) -> Result<Self, ShapeError> {
        let layout = Layout {
            query: CLAUSE_TRAITS + CLAUSE_PRECEDENTS + LOOK_WIDTH,
            summary: CLAUSE_SUMMARY,
        };
        match looks.as_chunks() {
            (rows, []) if rows.len().is_power_of_two() => {
                Ok(Self { network: Network::with_layout(weights, layout)?, looks: rows.into() })
            }
            _ => Err(ShapeError("looks")),
        }
    }

    /// What a second look with these features adds to a score.
    #[inline]
    pub(super) fn look(&self, features: &[u32], query: &[f32]) -> f32 {
        let mut sum = [0.0; LOOK_WIDTH];
        for &feature in features {
            let row = &self.looks[feature as usize & (self.looks.len() - 1)];
            for lane in 0..LOOK_WIDTH {
                sum[lane] += row[lane];
            }
        }
        sum.iter().zip(query).map(|(a, b)| a * b).sum()
    }
}
