//! The fast policy: how probable each lemma is as the next step. `docs/model.md` describes it.
//!
//! A small network turns a goal's hashed features into a query. A lemma's score is that query
//! times three things: its learned row, its *traits* in this search, and its *precedents* at goals
//! like this one. Traits and precedents come from the database, so new theorems need no training.
//! The critic then corrects a move's cost from the first goal that it leaves.

mod cache;
mod chunk;
pub mod clauses;
mod columns;
mod critic;
pub mod examples;
mod features;
mod leads;
mod library;
mod matrix;
mod network;
mod observer;
mod occurrences;
mod precedents;
mod profiles;
mod ranker;
mod readings;
mod replay;
mod scorer;
mod scores;
mod similarity;
mod summary;
mod traits;
mod uses;
mod vectors;

pub use cache::Cache;
pub use columns::ColumnId;
pub use critic::Critic;
pub use library::Library;
pub use matrix::FixedMatrix;
pub use network::{Network, ShapeError, Weights};
pub use observer::Observer;
pub use precedents::{PRECEDENTS, Precedent};
pub use ranker::{Policy, PolicyRanker};
pub use readings::Reader;
pub use replay::{Decision, replay};
use scorer::Scorer;
pub use summary::SUMMARY;
pub use traits::{Neighbourhood, TRAITS};
pub use vectors::ROW_UNIT;
