//! The critic's training data: moves at the goals of a known proof, right and wrong.

use super::Sampling;
use crate::index::Unifier;
use crate::policy::{Decision, Policy, PolicyRanker, replay};
use crate::proof::{Outline, ProofSource};
use crate::settings::Settings;
use crate::solver::{FirstSubgoal, RankedMove, Ranker, Solver, Strategy, log_odds};
use crate::tactics;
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
    pub fn new(
        policy: &Policy,
        proofs: &dyn ProofSource,
        mut context: Context,
        sampling: Sampling,
    ) -> Self {
        let mut decisions = replay(&policy.library.theory, proofs, &mut context);
        let mut random = fastrand::Rng::with_seed(sampling.seed);
        random.shuffle(&mut decisions);
        decisions.truncate(sampling.most);

        let (outline, mut out) = (Outline::default(), Self::default());
        let settings = &Settings::default();
        let (mut ranker, mut unifier) =
            (PolicyRanker::new(policy, settings.ranking), Unifier::default());
        let strategy = Strategy { model: policy, tactics: tactics::ALL, settings };
        let mut solvers_ranker = PolicyRanker::new(policy, settings.ranking);
        let mut solver = Solver::new(strategy, &mut solvers_ranker, &outline, context, &|_| false);
        for Decision { situation, choice, .. } in decisions {
            let goal = solver.start_over(situation);
            for ranked @ RankedMove { cost, .. } in solver.moves(goal).to_vec() {
                let is_taken = ranked.choice == choice;
                let chance = if is_taken { 1.0 } else { ((-cost).exp() / RARE).min(1.0) };
                if random.f32() < chance
                    && let FirstSubgoal::Goal(subgoal) =
                        solver.first_subgoal(goal, ranked.choice, 0.0)
                    && solver.counterexample(subgoal).is_none()
                {
                    // The solver keeps only what the critic said, so the subgoal is ranked again.
                    let (situation, max_cost) =
                        (solver.situation(subgoal), settings.solver.ranking_margin);
                    let appraisal = ranker.rank(
                        &solver.context,
                        &mut unifier,
                        situation,
                        max_cost,
                        &mut Vec::new(),
                    );
                    ranker.critic_inputs(&mut out.inputs);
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
