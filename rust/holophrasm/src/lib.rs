//! What Holophrasm's three networks read and write, from section 4 of the paper.
//!
//! Terms arrive as labels in pre-order, and leave as a [`Vocabulary`]'s tokens, in batches.

mod beams;
mod corpus;
mod filter;
pub mod layers;
mod prompts;
mod sequences;
mod vocabulary;

pub use beams::{Beams, Frontier};
pub use corpus::{Corpus, StepSizes};
pub use prompts::{LemmaAtGoal, Targets};
pub use sequences::{Inputs, Sequences};
pub use vocabulary::{SPECIAL, Vocabulary};
