//! Proofs as the policy sees them: examples to train it on, and traces to judge it by.

mod critic;
mod decisions;
mod text;
mod trace;

pub use critic::CriticExamples;
pub use decisions::{Decisions, Sampling};
pub use text::{DecisionRow, clause_rows, lemma_rows};
pub use trace::{TracedStep, trace, with_new_glue};
