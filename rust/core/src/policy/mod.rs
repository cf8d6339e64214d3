//! The fast policy: how probable each rule is as the next step. `docs/model.md` describes it.
//!
//! A small network turns a goal's hashed features into a query. A rule's score is that query
//! times three things: its learned row, its *traits* in this search, and its *precedents* at goals
//! like this one. Traits and precedents come from the database, so new theorems need no training.

mod features;
mod library;
mod network;
mod precedents;
mod ranker;
mod replay;
mod similarity;
mod traits;

pub use features::GoalFeatures;
pub use library::Library;
pub use network::{Network, ShapeError, Weights};
pub use precedents::{PRECEDENTS, Precedent};
pub use ranker::{Candidate, Move, Policy, Ranker};
pub use replay::{next_hypothesis, replay, size_limit};
pub use traits::{Neighbourhood, TRAITS};

use crate::index::Goal;
use crate::term::RuleId;

/// The rule that asked for a goal, and which of its hypotheses the goal is.
#[derive(Clone, Copy, Debug)]
pub struct Parent {
    pub rule: RuleId,
    pub slot: u32,
}

/// What the policy is asked about. The root goal has no parent.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub goal: Goal,
    pub parent: Option<Parent>,
}
