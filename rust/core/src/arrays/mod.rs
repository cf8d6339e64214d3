//! Terms, proofs and viable lemmas as flat arrays of tokens, which is how Python sees them.

mod operations;
mod steps;
mod swaps;

pub use operations::{apply, unify};
pub use steps::{StepArrays, Viability, spell_substitution, write_substitution};
pub use swaps::{Swap, swaps};
