//! Looks for a proof to replace the stored one: a shorter one, or one with fewer axioms.

use super::improve::Improver;
use super::length::{StepCounts, size};
use crate::database::LabelId;
use crate::proof::{Certificate, Proof, ProofError};
use crate::search::Stop;
use crate::search::best_first::Searcher;
use crate::term::{Context, LemmaId};
use crate::workspace::Workspace;

/// What makes a new proof better. It never depends on an axiom that the stored one does not.
#[derive(Clone, Copy)]
pub enum Aim {
    /// Fewer bytes, and no more logical steps.
    Shorter,
    /// Shorter by citing this lemma, and by nothing else.
    Using(LemmaId),
    /// Without this axiom, or else without any one. It may be longer.
    FewerAxioms(Option<LabelId>),
}

/// The best proof found, if it beats the stored one however that is compressed.
pub fn shorten(
    searcher: &mut Searcher,
    workspace: &Workspace,
    mut context: Context,
    aim: Aim,
) -> Result<Certificate, Stop> {
    let theory = searcher.theory;
    let database = &*searcher.theory.database;
    let axioms = workspace.axioms();
    let theorem = theory[context.theorem].label;
    let settings = searcher.settings.improve;
    let stored = Proof::stored(theory, &mut context)?;
    let stored_text = database.bytes(database[theorem].proof);
    // Reading a proof has dropped each step that derives a formula again, as `idi` does. That is a
    // gain over the stored text, but not one that a given lemma can take the credit for.
    let rival = match aim {
        Aim::Using(_) => stored.compressed(theory, &context),
        _ => Proof::recompress(database, theorem, stored_text, 0).ok_or(ProofError::Incomplete)?,
    };
    let least = size(stored_text).map_or(rival.len(), |bytes| bytes.min(rival.len()));
    let most_steps = StepCounts::of(theory, theorem, rival.as_bytes())?;

    let budget = searcher.remaining()?;
    let mut improver = Improver::new(searcher, workspace, context, &stored, 0);
    improver.forbid_new_axioms();
    if let Aim::FewerAxioms(only) = aim {
        improver.allow(budget.part(settings.axioms_share));
        improver.drop_axioms(only);
        let is_lost = |axiom| axiom != theorem && !axioms.contains(improver.axioms(), axiom);
        let mut before = axioms.members(axioms.of(theorem));
        if !before.any(|axiom| only.is_none_or(|only| only == axiom) && is_lost(axiom)) {
            return Err(Stop::NoFewerAxioms);
        }
        improver.forbid_new_axioms();
    } else {
        improver.limit_steps(most_steps.lemmas);
    }
    improver.allow(budget);
    match aim {
        Aim::Using(lemma) => improver.apply(lemma),
        _ => improver.run(settings.rounds),
    }

    let (context, proof) = improver.finish();
    let text = proof.compressed(theory, &context);
    let is_shorter = text.len() < least
        && StepCounts::of(theory, theorem, text.as_bytes())?.are_within(most_steps);
    let is_better = match aim {
        Aim::Shorter => is_shorter,
        Aim::Using(lemma) => {
            proof.steps.iter().any(|step| step.citation.lemma(theory) == Some(lemma)) && is_shorter
        }
        Aim::FewerAxioms(_) => true,
    };
    if is_better { Ok(proof.certify(theory, &context)?) } else { Err(Stop::NoShorter) }
}
