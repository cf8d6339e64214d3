//! Takes the glue out of stored proofs, and lists the decisions that a search would make in them.
//!
//! `values` evaluates a proof with each piece of glue replaced by its definition, and `normalise`
//! reads the result back as a derivation. `plan` and `replay` follow that in the order of a search.

mod normalise;
mod plan;
mod replay;
mod values;

use normalise::normalise;
pub use replay::{ClauseDecision, Coverage, replay, replaying};

use crate::logic::{Catalogue, Derivation, NearbyProof, write_derivation};
use crate::proof::{Outline, StepId};
use crate::term::{Context, LemmaId, Theory};

/// The proof `text` of a theorem as a derivation.
pub fn without_glue(
    theory: &Theory,
    catalogue: &Catalogue,
    theorem: LemmaId,
    text: &[u8],
) -> Option<NearbyProof> {
    let mut context = Context::new(theory, theorem);
    let mut deductions = Vec::new();
    normalise(&mut Derivation::new(theory, catalogue, &mut context, &mut deductions), text)?;
    Some(NearbyProof { terms: context.terms, deductions })
}

/// Takes the glue out of the proof `text` of the context's theorem, and writes it anew.
pub fn rewrite_stored(
    theory: &Theory,
    catalogue: &Catalogue,
    context: &mut Context,
    outline: &Outline,
    text: &[u8],
) -> Option<StepId> {
    let mut deductions = Vec::new();
    let mut derivation = Derivation::new(theory, catalogue, context, &mut deductions);
    let last = normalise(&mut derivation, text)?;
    write_derivation(&mut derivation, outline, &mut Default::default(), last)
}
