//! A stored proof as the policy sees it, to tell why a search did not find it.

use crate::index::Unifier;
use crate::policy::{Decision, Policy, PolicyRanker, replay};
use crate::proof::StoredProofs;
use crate::solver::{Move, Ranker};
use crate::term::Context;

pub struct TracedStep {
    pub depth: usize,
    pub goal: String,
    pub label: String,
    /// In nats; infinite if the search would not keep the move.
    pub cost: f32,
}

/// The decisions in the stored proof of the context's theorem, in the solver's order.
pub fn trace(policy: &Policy, mut context: Context) -> Vec<TracedStep> {
    let theory = &*policy.library.theory;
    let decisions = replay(theory, &StoredProofs, &mut context);
    let (mut ranker, mut unifier) =
        (PolicyRanker::new(policy, Default::default()), Unifier::default());
    let traced = |Decision { situation, choice, depth }| {
        let mut moves = Vec::new();
        ranker.rank(&context, &mut unifier, situation, f32::INFINITY, &mut moves);
        let is_ground = situation.goal.variables == 0;
        let closes = |choice| matches!(choice, Move::Lemma(lemma) if is_ground && theory[lemma].hypotheses.is_empty());
        let taken = moves.iter().find(|ranked| ranked.choice == choice || closes(ranked.choice));
        let label = match choice {
            Move::Lemma(lemma) => theory[lemma].label,
            Move::Hypothesis(index) => context.hypotheses[index as usize].0,
            Move::Tactic(_) => unreachable!("a stored proof cites only lemmas and hypotheses"),
        };
        TracedStep {
            depth,
            goal: theory.spell(&context.terms, situation.goal.term),
            label: theory.database.label(label).to_owned(),
            cost: taken.map_or(f32::INFINITY, |ranked| ranked.cost),
        }
    };
    decisions.into_iter().map(traced).collect()
}
