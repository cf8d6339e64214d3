//! Proofs and viable rules as flat arrays, for networks to train on.

mod decisions;
mod operations;
mod reviews;
mod steps;
mod swaps;
mod trace;

pub use decisions::{Decisions, Sampling};
pub use operations::{apply, unify};
pub use reviews::Reviews;
pub use steps::{Steps, UNCONSTRAINED, Viability, write_substitution};
pub use swaps::{Swap, swaps};
pub use trace::{TracedStep, trace};
