//! Proofs and viable rules as flat arrays, for networks to train on.

mod decisions;
mod operations;
mod steps;
mod swaps;

pub use decisions::{Decisions, Sampling};
pub use operations::{apply, unify};
pub use steps::{Steps, UNCONSTRAINED, Viability, write_substitution};
pub use swaps::{Swap, swaps};
