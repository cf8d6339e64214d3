//! Where the proofs come from that the policy learns from and takes its precedents from.

use rustc_hash::FxHashMap;

use super::read::{read_outline, stored_text};
use super::{Outline, StepId};
use crate::term::{LemmaId, Theory};

pub trait ProofSource: Sync {
    /// The steps of a complete proof of `theorem` and the last of them, if this source has one.
    fn proof(&self, theory: &Theory, theorem: LemmaId) -> Option<(Outline, StepId)>;

    /// The text of that proof.
    fn text<'a>(&'a self, theory: &'a Theory, theorem: LemmaId) -> Option<&'a [u8]>;
}

/// The proofs in the database.
pub struct StoredProofs;

impl ProofSource for StoredProofs {
    fn proof(&self, theory: &Theory, theorem: LemmaId) -> Option<(Outline, StepId)> {
        read_outline(theory, theorem, stored_text(theory, theorem))
    }

    fn text<'a>(&'a self, theory: &'a Theory, theorem: LemmaId) -> Option<&'a [u8]> {
        Some(stored_text(theory, theorem)).filter(|text| !text.is_empty() && !text.contains(&b'?'))
    }
}

/// The texts of proofs that searches have found, by theorem.
#[derive(Default)]
pub struct FoundProofs(pub FxHashMap<LemmaId, String>);

impl ProofSource for FoundProofs {
    fn proof(&self, theory: &Theory, theorem: LemmaId) -> Option<(Outline, StepId)> {
        read_outline(theory, theorem, self.0.get(&theorem)?.as_bytes())
    }

    fn text<'a>(&'a self, _: &'a Theory, theorem: LemmaId) -> Option<&'a [u8]> {
        Some(self.0.get(&theorem)?.as_bytes())
    }
}

/// The proofs of a source whose theorems pass a test. This is how a test split stays unread.
pub struct Only<S, F>(pub S, pub F);

impl<S: ProofSource, F: Fn(LemmaId) -> bool + Sync> ProofSource for Only<S, F> {
    fn proof(&self, theory: &Theory, theorem: LemmaId) -> Option<(Outline, StepId)> {
        let Self(source, is_readable) = self;
        if is_readable(theorem) { source.proof(theory, theorem) } else { None }
    }

    fn text<'a>(&'a self, theory: &'a Theory, theorem: LemmaId) -> Option<&'a [u8]> {
        let Self(source, is_readable) = self;
        if is_readable(theorem) { source.text(theory, theorem) } else { None }
    }
}

/// The first source's proof, or else the second's.
impl<A: ProofSource, B: ProofSource> ProofSource for (A, B) {
    fn proof(&self, theory: &Theory, theorem: LemmaId) -> Option<(Outline, StepId)> {
        self.0.proof(theory, theorem).or_else(|| self.1.proof(theory, theorem))
    }

    fn text<'a>(&'a self, theory: &'a Theory, theorem: LemmaId) -> Option<&'a [u8]> {
        self.0.text(theory, theorem).or_else(|| self.1.text(theory, theorem))
    }
}
