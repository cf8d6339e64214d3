//! Takes the glue out of stored proofs, and lists the decisions that a search would make in them.
//!
//! `values` evaluates a proof with each piece of glue replaced by its definition, and `normalise`
//! reads the result back as a derivation. `plan` and `replay` follow that in the order of a search.

mod normalise;
mod plan;
mod replay;
mod values;

pub use normalise::normalise;
pub use replay::{Decision, replay};
