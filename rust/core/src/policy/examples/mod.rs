//! Proofs as the policy sees them: examples to train it on, and traces to judge it by.

mod decisions;
mod trace;

pub use decisions::{Decisions, Sampling};
pub use trace::{TracedStep, trace};
