//! The default model's search: a best-first rule for the tree, with the solver at its leaves.

mod diagnosis;
mod run;
mod searcher;
mod worker;

pub use run::SolverRun;
pub use searcher::{Searcher, Spent};
