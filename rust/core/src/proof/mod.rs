//! Proofs as graphs of logical steps.
//!
//! A search keeps only an [`Outline`]: which lemma gives each step, from which others.
//! Unifying it into a [`Draft`] recovers the substitutions. A draft without gaps is a [`Proof`],
//! which is written as text.

mod draft;
mod dummies;
mod groups;
mod layout;
mod outline;
mod read;
mod source;
mod write;

pub use draft::{Draft, DraftCheckpoint, DraftLine, Justification, LineId, MAX_NODES};
pub use dummies::{may_be_disjoint, needed_pairs};
pub use groups::disjoint_groups;
pub use layout::layout;
pub use outline::{Inference, Outline, Record, StepId, Warrant};
pub(crate) use read::fold;
pub use source::{FoundProofs, Only, ProofSource, StoredProofs};
pub use write::{Spelling, letters};

use crate::database::{Fault, LabelId, Symbol};
use crate::kernel::{self, Verdict};
use crate::term::{Citation, Context, TermId, Terms, Theory};

/// One application of a lemma, or one use of a hypothesis.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Step {
    pub citation: Citation,
    pub conclusion: TermId,
    /// The value of each of the lemma's variables.
    pub substitution: Vec<TermId>,
    /// The steps that give its `$e` hypotheses.
    pub premises: Vec<usize>,
}

impl Step {
    /// The statement that it cites. A proof that is handed out cites no offered step.
    pub fn label(&self) -> LabelId {
        self.citation.label().expect("each offered step has given way to its proof")
    }
}

/// Distinct ground steps, each after its premises. The last is the theorem.
#[derive(Clone)]
pub struct Proof {
    pub steps: Vec<Step>,
}

/// A proof that the kernel has accepted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Certificate {
    /// The compressed proof.
    pub text: String,
    /// The `$d` pairs that its dummy variables need.
    pub disjoint: Vec<[Symbol; 2]>,
    /// The `$d` pairs that it needs among the theorem's own variables.
    pub declared: Vec<[Symbol; 2]>,
    /// The theorem's hypotheses that it does not use.
    pub unused: Vec<LabelId>,
    /// How many distinct steps apply a lemma.
    pub steps: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ProofError {
    #[error("the proof holds a `?`")]
    Incomplete,
    #[error("the steps of the proof do not fit together")]
    Inconsistent,
    #[error("the proof is too large")]
    TooLarge,
    #[error("the proof needs more variables of type {0} than are in scope")]
    OutOfVariables(String),
    #[error("the glue of the proof cannot be written with the lemmas that it may use")]
    NoGlue,
    #[error("the kernel rejected the proof: {0}")]
    Rejected(#[from] Fault),
}

/// Turns the outline below `root` into text, and has the kernel check that text.
pub fn certify(
    theory: &Theory,
    context: &mut Context,
    outline: &Outline,
    root: StepId,
) -> Result<Certificate, ProofError> {
    Proof::from_outline(theory, context, outline, root)?.certify(theory, context)
}

impl Proof {
    /// The most general proof of the context's goal that follows the outline below `root`.
    pub fn from_outline(
        theory: &Theory,
        context: &mut Context,
        outline: &Outline,
        root: StepId,
    ) -> Result<Self, ProofError> {
        let (mut draft, line) = Draft::of_goal(context);
        draft.graft(theory, context, line, outline, root)?;
        draft.finish(theory, context, line)
    }

    /// Adds the steps to `outline`, and returns the last. With `terms`, each keeps its formula.
    pub fn add_to(&self, outline: &Outline, terms: Option<&Terms>) -> StepId {
        let mut ids = Vec::<StepId>::new();
        for step in &self.steps {
            let premises = step.premises.iter().map(|&premise| ids[premise]).collect();
            let goal = terms.map(|terms| terms.tokens(step.conclusion));
            ids.push(outline.add(Inference::citing(step.citation, goal, premises, true)));
        }
        ids[ids.len() - 1]
    }

    /// The proof as text that the kernel has accepted.
    pub fn certify(&self, theory: &Theory, context: &Context) -> Result<Certificate, ProofError> {
        let text = self.compressed(theory, context);
        let (disjoint, declared) = self.disjoint_pairs(theory, context);
        let steps = self.steps.iter().filter(|step| step.citation.lemma(theory).is_some()).count();
        let mut unused: Vec<_> = context.hypotheses.iter().filter_map(|it| it.0.label()).collect();
        unused.retain(|&label| self.steps.iter().all(|step| step.citation != label.into()));
        match kernel::check(&theory.database, theory[context.theorem].label, &text, &disjoint)? {
            Verdict::Complete => Ok(Certificate { text, disjoint, declared, unused, steps }),
            Verdict::Incomplete => Err(ProofError::Incomplete),
        }
    }
}
