//! How the search for one theorem ended.

use cpu_time::ThreadTime;

use super::budget::Meter;
use super::{Tree, Verdict};
use crate::proof::{Certificate, ProofError, certify};
use crate::term::{Context, RuleId, Theory};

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
    #[error(transparent)]
    Unwritable(ProofError),
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub theorem: RuleId,
    pub proof: Result<Certificate, Stop>,
    pub seconds: f64,
    pub passes: u64,
    /// How many goals had their moves ranked.
    pub expanded: u64,
    /// How many of the tree's goals below the root the proof passes through.
    pub tree_goals: usize,
}

impl Outcome {
    /// Has the kernel check the tree's proof, if any, and frees the tree. That is charged too.
    pub(super) fn of(
        theory: &Theory,
        theorem: RuleId,
        tree: Tree,
        meter: &Meter,
        expanded: u64,
    ) -> Self {
        let start = ThreadTime::now();
        let (proof, tree_goals) = match tree[Tree::ROOT].verdict() {
            Verdict::Proved(root) => {
                let checked =
                    certify(theory, &mut Context::new(theory, theorem), &tree.outline, root);
                (checked.map_err(Stop::Unwritable), tree.goals_used(theory, root))
            }
            Verdict::Open => (Err(meter.spent().unwrap_or(Stop::Exhausted)), 0),
            Verdict::Dead => (Err(Stop::Exhausted), 0),
        };
        drop(tree);
        meter.charge_since(start);
        Self {
            theorem,
            proof,
            seconds: meter.seconds(),
            passes: meter.passes(),
            expanded,
            tree_goals,
        }
    }
}
