//! A stored proof as the policy sees it, to tell why a search did not find it.

use crate::index::Unifier;
use crate::policy::{Decision, Library, Policy, PolicyRanker, clauses, replay};
use crate::proof::{Certificate, Outline, ProofSource, StoredProofs, certify};
use crate::rules::Choice;
use crate::solver::{Move, Ranker};
use crate::stored::{ClauseDecision, Coverage, rewrite_stored};
use crate::term::{Context, LemmaId};

pub struct TracedStep {
    pub depth: usize,
    pub goal: String,
    pub label: String,
    /// In nats; infinite if the search would not keep the move.
    pub cost: f32,
}

/// The decisions in the stored proof of the context's theorem, in the solver's order. They are
/// those of the clause view, if the policy has a network for that.
pub fn trace(policy: &Policy, mut context: Context) -> Vec<TracedStep> {
    if let Some(steps) = policy.clauses.as_ref().and_then(|_| trace_clauses(policy, &mut context)) {
        return steps;
    }
    let theory = &*policy.library.theory;
    let decisions = replay(theory, &StoredProofs, &mut context);
    let mut ranker = PolicyRanker::new(policy, Default::default());
    let mut unifier = Unifier::default();
    let traced = |Decision { situation, choice, depth }| {
        let mut moves = Vec::new();
        ranker.rank(&context, &mut unifier, situation, f32::INFINITY, &mut moves);
        let is_ground = situation.goal.variables == 0;
        let closes = |choice| matches!(choice, Move::Lemma(lemma) if is_ground && theory[lemma].hypotheses.is_empty());
        let taken = moves.iter().find(|ranked| ranked.choice == choice || closes(ranked.choice));
        TracedStep {
            depth,
            goal: theory.spell(&context.terms, situation.goal.term),
            label: choice.plain_name(theory, &context),
            cost: taken.map_or(f32::INFINITY, |ranked| ranked.cost),
        }
    };
    decisions.into_iter().map(traced).collect()
}

fn trace_clauses(policy: &Policy, context: &mut Context) -> Option<Vec<TracedStep>> {
    let library = &*policy.library;
    let outline = Outline::default();
    let theory = &*library.theory;
    let catalogue = &*library.catalogue;
    let mut ranker = PolicyRanker::new(policy, Default::default());
    let mut unifier = Unifier::default();
    let forward = ranker.advice(context).forward;
    let text = StoredProofs.text(theory, context.theorem)?;
    let (mut calculus, decisions) =
        clauses::decisions(library, context, &outline, &forward, text, Coverage::Searched)?;
    let traced = |ClauseDecision { situation, choice, depth, .. }| {
        let mut moves = Vec::new();
        let closes = ranker
            .rank_clauses(
                &mut calculus,
                context,
                &mut unifier,
                situation,
                f32::INFINITY,
                &mut moves,
            )
            .is_outright;
        let taken = moves.iter().find(|ranked| closes || ranked.choice == Move::Clause(choice));
        let label = match choice {
            Choice::Clause(clause) => theory.database.label(theory[catalogue[clause].lemma].label),
            _ => choice.name(),
        };
        let goal = theory.spell(&context.terms, situation.goal.term);
        let cost = taken.map_or(f32::INFINITY, |it| it.cost);
        TracedStep { depth, goal, label: label.to_owned(), cost }
    };
    Some(decisions.into_iter().map(traced).collect())
}

/// A stored proof as the clause view would write it, if the kernel accepts that.
pub fn with_new_glue(library: &Library, theorem: LemmaId) -> Option<Certificate> {
    let theory = &*library.theory;
    let outline = Outline::default();
    let mut context = Context::new(theory, theorem);
    let text = StoredProofs.text(theory, theorem)?;
    let root = rewrite_stored(theory, &library.catalogue, &mut context, &outline, text)?;
    certify(theory, &mut context, &outline, root).ok()
}
