//! Writes a proof of the clause view in the database's own lemmas.
//!
//! `elaborate` recovers the formulas of a search's records. `equality` and `instances` spell out
//! rewriting and instantiation as clauses, `forms` picks a lemma for each clause, and `glue` writes
//! the steps around it. The result is an outline like any other, which the kernel then checks.

mod antecedents;
mod elaborate;
mod equality;
mod forms;
mod glue;
mod instances;

pub use glue::is_available;
pub use instances::{INSTANTIATE, STRIP};

use super::Catalogue;
use super::derivation::Derivation;
use super::record::Rule;
use super::stored::normalise;
use crate::proof::{Outline, StepId};
use crate::term::{Context, Theory};

/// The proof at `root` without any step of the clause view. `None` if some lemma that it would need
/// is missing or forbidden.
pub fn write_glue(
    (theory, catalogue): (&Theory, &Catalogue),
    context: &Context,
    outline: &Outline,
    root: StepId,
) -> Option<StepId> {
    let mut bridges = outline.below(root);
    bridges.retain(|&step| outline[step].record().is_some_and(|it| Rule::of(it) == Rule::Glue));
    // A step comes after its premises, so this writes the inner proofs first.
    bridges.sort_unstable();
    let (mut written, mut context) = (Vec::new(), context.clone());
    for bridge in bridges {
        let mut derivation = Derivation::new(theory, catalogue, &mut context);
        let last = elaborate::elaborate(&mut derivation, outline, &written, bridge)?;
        written.push((bridge, glue::write(&mut derivation, outline, last)?));
    }
    Some(outline.fill_holes(root, &written))
}

/// Takes the glue out of the proof `text` of the context's theorem, and writes it anew.
pub fn rewrite_stored(
    (theory, catalogue): (&Theory, &Catalogue),
    context: &mut Context,
    outline: &Outline,
    text: &[u8],
) -> Option<StepId> {
    let mut derivation = Derivation::new(theory, catalogue, context);
    let last = normalise(&mut derivation, text)?;
    glue::write(&mut derivation, outline, last)
}
