//! How the search for one theorem ended.

use super::Stop;
use super::budget::Meter;
use super::tree::{NodeView, Status, Tree};
use crate::database::LabelId;
use crate::proof::{Certificate, StepId};
use crate::term::LemmaId;

/// What the work on one theorem gave.
#[derive(Clone, Debug)]
pub struct Finding {
    pub proof: Result<Certificate, Stop>,
    /// The formulas of the written steps that stay unproved.
    pub gaps: Vec<String>,
    /// The worksheet as far as it was filled, if the work came from one.
    pub worksheet: Option<String>,
    /// For each step that its author wrote, apart from the hypotheses.
    pub steps: Vec<StepReport>,
}

/// How one written step stands.
#[derive(Clone, Debug)]
pub struct StepReport {
    pub name: String,
    /// In the worksheet, or in the database for a stored proof. Lines count from one.
    pub line: usize,
    /// Without its typecode.
    pub formula: String,
    pub status: StepStatus,
    /// Why it is not proved.
    pub reason: Option<Stop>,
    /// The names of the open or false steps that it depends on.
    pub open_steps: Vec<String>,
    pub open_theorems: Vec<LabelId>,
    /// Where its search was stuck.
    pub subgoals: Vec<String>,
    /// The lemmas of its own proof that are more than glue, the latest in the database first.
    pub lemmas: Vec<LabelId>,
    /// CPU time in its searches.
    pub seconds: f64,
    /// Whether its author left anything of it open.
    pub was_open: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepStatus {
    Proved,
    /// It follows from steps or theorems that are not proved.
    Conditional,
    Open,
    /// It has a counterexample.
    False,
    /// It cannot be read, or does not follow as its author says.
    Faulty,
}

impl From<Result<Certificate, Stop>> for Finding {
    fn from(proof: Result<Certificate, Stop>) -> Self {
        Self { proof, gaps: Vec::new(), worksheet: None, steps: Vec::new() }
    }
}

#[derive(Clone, Debug)]
pub struct Outcome {
    pub theorem: LemmaId,
    pub finding: Finding,
    pub seconds: f64,
    pub passes: u64,
    /// How many goals had their moves ranked.
    pub expanded: u64,
    /// How many of the tree's goals below the root the proof passes through.
    pub tree_goals: usize,
    /// If it failed: the open subgoals of its most promising attempts.
    pub subgoals: Vec<String>,
    /// The nodes of its trees, if they were asked for.
    pub view: Vec<NodeView>,
}

impl Outcome {
    pub fn without_search(theorem: LemmaId, finding: Finding) -> Self {
        Self {
            theorem,
            finding,
            seconds: Default::default(),
            passes: Default::default(),
            expanded: Default::default(),
            tree_goals: Default::default(),
            subgoals: Default::default(),
            view: Default::default(),
        }
    }
}

impl Tree {
    /// The proof of the root of a search that has ended, or why there is none.
    pub(crate) fn result(&self, meter: &Meter) -> Result<StepId, Stop> {
        match self[Self::ROOT].status() {
            Status::Proved(root) => Ok(root),
            Status::Open => Err(meter.spent().unwrap_or(Stop::Exhausted)),
            Status::Dead => {
                Err(self.counterexample.get().cloned().map_or(Stop::Exhausted, Stop::False))
            }
        }
    }
}
