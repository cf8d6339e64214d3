//! The critic's training data: moves at the goals of a known proof, right and wrong.

use super::Sampling;
use crate::policy::{Policy, PolicyRanker, clauses, replay};
use crate::proof::{Outline, ProofSource};
use crate::rules;
use crate::settings::Settings;
use crate::solver::{
    FirstSubgoal, Move, RankedMove, Ranker, RankerFactory, Solver, Strategy, log_odds,
};
use crate::stored::Coverage;
use crate::term::Context;

/// A wrong move less probable than this is sampled, and weighs more to make up for it.
const RARE: f32 = 0.03;

/// One entry for each move.
#[derive(Default)]
pub struct CriticExamples {
    /// `[moves, inputs]`: what the critic reads of the first goal that a move leaves.
    pub inputs: Vec<f32>,
    /// The policy's.
    pub log_odds: Vec<f32>,
    /// 1 if the proof makes the move, or else 0.
    pub taken: Vec<f32>,
    pub weights: Vec<f32>,
    /// The cost that the core's critic gives it.
    pub costs: Vec<f32>,
}

impl CriticExamples {
    /// The moves in the clause view if the policy has a network for that, or else in the lemma view.
    pub fn new(
        policy: &Policy,
        proofs: &dyn ProofSource,
        mut context: Context,
        sampling: Sampling,
    ) -> Self {
        let outline = Outline::default();
        let mut out = Self::default();
        let settings = &Settings::default();
        let library = &*policy.library;
        let uses_clauses = policy.ranks_clauses();
        let mut ranker = PolicyRanker::new(policy, settings.ranking);
        let mut decisions: Vec<_> = if uses_clauses {
            let forward = ranker.advice(&context).forward;
            let text = proofs.text(&library.theory, context.theorem);
            let found = text.and_then(|text| {
                clauses::decisions(
                    library,
                    &mut context,
                    &outline,
                    &forward,
                    text,
                    Coverage::Searched,
                )
            });
            found
                .into_iter()
                .flat_map(|it| it.1)
                .map(|it| (it.situation, Move::Clause(it.choice)))
                .collect()
        } else {
            replay(&library.theory, proofs, &mut context)
                .into_iter()
                .map(|it| (it.situation, it.choice))
                .collect()
        };
        let mut random = fastrand::Rng::with_seed(sampling.seed);
        random.shuffle(&mut decisions);
        decisions.truncate(sampling.most);

        // A formula that an earlier decision proved must not close a later one's goal.
        let settings = &Settings {
            views: crate::settings::ViewSettings { shares_facts: false, ..settings.views },
            ..*settings
        };
        let strategy = Strategy { model: policy, rules: rules::ALL, settings, uses_clauses };
        let mut solver = Solver::new(strategy, &mut ranker, &outline, context, &|_| false);
        for (situation, choice) in decisions {
            let goal = solver.start_over(situation);
            let moves = solver.moves(goal).iter().copied().filter(|it| !it.choice.has_fixed_cost());
            for ranked @ RankedMove { cost, .. } in moves.collect::<Vec<_>>() {
                let is_taken = ranked.choice == choice;
                let chance = if is_taken { 1.0 } else { ((-cost).exp() / RARE).min(1.0) };
                if random.f32() < chance
                    && let FirstSubgoal::Goal(subgoal) =
                        solver.first_subgoal(goal, ranked.choice, 0.0)
                    && solver.counterexample(subgoal).is_none()
                {
                    let appraisal = solver.critic_inputs(subgoal, &mut out.inputs);
                    out.log_odds.push(log_odds(cost));
                    out.taken.push(is_taken.into());
                    out.weights.push(chance.recip());
                    out.costs.push(appraisal.correct(cost));
                }
            }
        }
        out
    }
}
