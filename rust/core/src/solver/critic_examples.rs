//! The critic's training data: moves at the goals of a stored proof, right and wrong.

use crate::policy::{Decision, Policy, RankedMove, log_odds, replay};
use crate::proof::Outline;
use crate::solver::{FirstSubgoal, Solver};
use crate::term::Context;

use crate::policy::examples::Sampling;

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
    pub fn new(policy: &Policy, mut context: Context, sampling: Sampling) -> Self {
        let mut decisions = replay(&policy.library.theory, &mut context);
        let mut random = fastrand::Rng::with_seed(sampling.seed);
        random.shuffle(&mut decisions);
        decisions.truncate(sampling.most);

        let (outline, mut out) = (Outline::default(), Self::default());
        let mut solver = Solver::new(policy, &outline, context, &|_| false);
        for Decision { situation, choice, .. } in decisions {
            let goal = solver.start_over(situation);
            for candidate @ RankedMove { cost, .. } in solver.moves(goal).to_vec() {
                let is_taken = candidate.choice == choice;
                let chance = if is_taken { 1.0 } else { ((-cost).exp() / RARE).min(1.0) };
                if random.f32() < chance
                    && let FirstSubgoal::Goal(subgoal) =
                        solver.first_subgoal(goal, candidate.choice, 0.0)
                {
                    let appraisal = solver.review(subgoal, &mut out.inputs);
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
