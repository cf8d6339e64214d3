//! The decisions in a proof as text, for models that are trained outside mmcore.

use crate::policy::Neighbourhood;
use crate::policy::clauses::{self, ClauseNeighbourhood};
use crate::policy::{Decision, Library, replay};
use crate::proof::{Outline, ProofSource};
use crate::stored::{ClauseDecision, Coverage};
use crate::term::{Context, LemmaId};

/// How many moves lie above a goal, the goal, and the name of the move that the proof makes there.
pub type DecisionRow = (usize, String, String);

/// The decisions of the lemma view in the proof that `proofs` has of `theorem`.
pub fn lemma_rows(
    library: &Library,
    proofs: &dyn ProofSource,
    theorem: LemmaId,
) -> Vec<DecisionRow> {
    let theory = &*library.theory;
    let mut context = Context::new(theory, theorem);
    let decisions = replay(theory, proofs, &mut context);
    let row = |Decision { situation, choice, depth }| {
        let goal = theory.spell(&context.terms, situation.goal.term);
        (depth, goal, choice.plain_name(theory, &context))
    };
    decisions.into_iter().map(row).collect()
}

/// The same in the clause view, with the facts that a search would derive. `None` if there is no
/// proof, or the theorem cannot use that view.
pub fn clause_rows(
    library: &Library,
    proofs: &dyn ProofSource,
    theorem: LemmaId,
) -> Option<Vec<DecisionRow>> {
    let theory = &*library.theory;
    let outline = Outline::default();
    let mut context = Context::new(theory, theorem);
    let text = proofs.text(theory, theorem)?;
    let forward = ClauseNeighbourhood::new(
        Neighbourhood::new(library, &context),
        library.clauses.as_deref()?,
        &context,
    )
    .forward();
    let (mut calculus, decisions) =
        clauses::decisions(library, &mut context, &outline, &forward, text, Coverage::Whole)?;
    let row = |ClauseDecision { situation, choice, depth, .. }| {
        let goal = situation.goal.term;
        // The move into the clause view lies above them all.
        (
            depth + 1,
            theory.spell(&context.terms, goal),
            calculus.name(&mut context, goal, crate::rules::Move::Clause(choice)),
        )
    };
    Some(decisions.into_iter().map(row).collect())
}
