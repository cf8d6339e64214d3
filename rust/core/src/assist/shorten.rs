//! Looks for a proof to replace the stored one: a shorter one, or one with fewer axioms.

use super::improve::Improver;
use crate::database::LabelId;
use crate::database::lexer::Lexer;
use crate::proof::{Certificate, Proof};
use crate::search::Stop;
use crate::search::best_first::Searcher;
use crate::term::{Context, LemmaId};
use crate::workspace::Workspace;

/// What makes a new proof better. It never depends on an axiom that the stored one does not.
#[derive(Clone, Copy)]
pub enum Aim {
    Shorter,
    /// Shorter by citing this lemma, and by nothing else.
    Using(LemmaId),
    /// Without this axiom, or else without any one. It may be longer.
    FewerAxioms(Option<LabelId>),
}

/// The bytes of a compressed proof on one line; `None` for a normal one.
pub fn size(text: &[u8]) -> Option<usize> {
    let mut lexer = Lexer::new(text);
    let words: Vec<_> = std::iter::from_fn(|| lexer.token().ok().flatten()).collect();
    let spaces = words.iter().position(|word| &text[word.clone()] == b")")? + 1;
    Some(spaces + words.iter().map(ExactSizeIterator::len).sum::<usize>())
}

/// The best proof found, if it beats the stored one however that is compressed.
pub fn shorten(
    searcher: &mut Searcher,
    workspace: &Workspace,
    mut context: Context,
    aim: Aim,
) -> Result<Certificate, Stop> {
    let (theory, database, axioms) =
        (searcher.theory, &*searcher.theory.database, workspace.axioms());
    let (theorem, settings) = (theory[context.theorem].label, searcher.settings.improve);
    let stored = Proof::stored(theory, &mut context)?;
    let recompressed = stored.compressed(theory, &context).len();
    let least = size(database.bytes(database[theorem].proof))
        .map_or(recompressed, |bytes| bytes.min(recompressed));

    let budget = searcher.remaining()?;
    let mut improver = Improver::new(searcher, workspace, (context, &stored), 0);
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
    }
    improver.allow(budget);
    match aim {
        Aim::Using(lemma) => improver.apply(lemma),
        _ => improver.run(settings.rounds),
    }

    let (context, proof) = improver.finish();
    let is_shorter = || proof.compressed(theory, &context).len() < least;
    let is_better = match aim {
        Aim::Shorter => is_shorter(),
        Aim::Using(lemma) => {
            proof.steps.iter().any(|step| step.label == theory[lemma].label) && is_shorter()
        }
        Aim::FewerAxioms(_) => true,
    };
    if is_better { Ok(proof.certify(theory, &context)?) } else { Err(Stop::NoShorter) }
}
