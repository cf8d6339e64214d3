//! How the search for one theorem ended.

use super::budget::Meter;
use super::{NodeView, Tree, Verdict};
use crate::proof::{Certificate, ProofError, StepId};
use crate::term::RuleId;

/// Why there is no proof.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Stop {
    #[error("out of time")]
    Time,
    #[error("out of passes")]
    Passes,
    #[error("out of memory")]
    Memory,
    #[error("no move is left to try")]
    Exhausted,
    #[error("no shorter proof was found")]
    NoShorter,
    #[error("its comment discourages changing the proof")]
    Protected,
    #[error(transparent)]
    Unwritable(#[from] ProofError),
}

/// What the work on one theorem gave.
#[derive(Clone, Debug)]
pub struct Finding {
    pub proof: Result<Certificate, Stop>,
    /// The formulas of the written steps that stay unproved.
    pub gaps: Vec<String>,
    /// The worksheet as far as it was filled, if the work came from one.
    pub worksheet: Option<String>,
}

impl From<Result<Certificate, Stop>> for Finding {
    fn from(proof: Result<Certificate, Stop>) -> Self {
        Self { proof, gaps: Vec::new(), worksheet: None }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub theorem: RuleId,
    pub finding: Finding,
    pub seconds: f64,
    pub passes: u64,
    /// How many goals had their moves ranked.
    pub expanded: u64,
    /// How many of the tree's goals below the root the proof passes through.
    pub tree_goals: usize,
    /// The nodes of its trees, if they were asked for.
    pub view: Vec<NodeView>,
}

impl Tree {
    /// The proof of the root of a search that has ended, or why there is none.
    pub(super) fn result(&self, meter: &Meter) -> Result<StepId, Stop> {
        match self[Self::ROOT].verdict() {
            Verdict::Proved(root) => Ok(root),
            Verdict::Open => Err(meter.spent().unwrap_or(Stop::Exhausted)),
            Verdict::Dead => Err(Stop::Exhausted),
        }
    }
}
