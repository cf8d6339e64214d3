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
mod statements;

pub use glue::write_derivation;
pub(super) use glue::{WrittenSteps, is_available};
pub(super) use instances::{INSTANTIATE, STRIP};
pub(super) use statements::{COMMUTE, SYMMETRY};

use super::record::RecordKind;
use super::{Catalogue, Derivation};
use crate::proof::{Outline, StepId};
use crate::term::{Context, Theory};

/// The proof at `root` without any step of the clause view. `None` if some lemma that it would need
/// is missing or forbidden.
pub fn write_glue(
    theory: &Theory,
    catalogue: &Catalogue,
    context: &Context,
    outline: &Outline,
    root: StepId,
) -> Option<StepId> {
    let mut bridges = outline.below(root);
    bridges.retain(|&step| {
        outline[step].record().is_some_and(|it| RecordKind::of(it) == RecordKind::Glue)
    });
    // A step comes after its premises, so this writes the inner proofs first.
    bridges.sort_unstable();
    if bridges.is_empty() {
        return Some(root);
    }
    let mut context = context.clone();
    let mut proofs = Vec::new();
    for bridge in bridges {
        let mut deductions = Vec::new();
        let mut derivation = Derivation::new(theory, catalogue, &mut context, &mut deductions);
        let last = elaborate::elaborate(&mut derivation, outline, &proofs, bridge)?;
        let proof = write_derivation(&mut derivation, outline, &mut WrittenSteps::default(), last)?;
        proofs.push((bridge, proof));
    }
    Some(outline.fill_holes(root, &proofs))
}
