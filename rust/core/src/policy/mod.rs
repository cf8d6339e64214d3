//! The fast policy: how probable each lemma is as the next step. `docs/model.md` describes it.
//!
//! A small network turns a goal's hashed features into a query. A lemma's score is that query
//! times three things: its learned row, its *traits* in this search, and its *precedents* at goals
//! like this one. Traits and precedents come from the database, so new theorems need no training.
//! The critic then corrects a move's cost from the first goal that it leaves.

mod critic;
mod embeddings;
pub mod examples;
mod features;
mod leads;
mod library;
mod network;
mod observer;
mod occurrences;
mod precedents;
mod ranker;
mod replay;
mod scores;
mod similarity;
mod traits;
mod vectors;

pub use critic::{Appraisal, Critic, SUMMARY, log_odds};
pub use library::Library;
pub use network::{Network, ShapeError, Weights};
pub use observer::Observer;
pub use precedents::{PRECEDENTS, Precedent};
pub use ranker::{Move, Policy, RankedMove, Ranker};
pub use replay::{Decision, next_hypothesis, replay, size_limit};
pub use traits::{Neighbourhood, TRAITS};

use crate::hash::mix;
use crate::index::Goal;
use crate::term::{LemmaId, Theory};

/// How a goal came to be asked for: hashes of the last three steps down to it, the nearest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ancestry([u32; 3]);

impl Ancestry {
    pub const ROOT: Self = Self([0; 3]);

    /// The ancestry of hypothesis `slot` of `lemma`, applied to a goal with this one.
    #[inline]
    pub fn below(self, theory: &Theory, lemma: LemmaId, slot: usize) -> Self {
        Self([mix(theory[lemma].key as u32, slot as u32), self.0[0], self.0[1]])
    }

    /// A hash of the nearest `steps` steps.
    #[inline]
    fn key(self, steps: usize) -> u32 {
        self.0[1..steps].iter().fold(self.0[0], |hash, &step| mix(hash, step))
    }
}

/// What the policy is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub goal: Goal,
    pub ancestry: Ancestry,
}
