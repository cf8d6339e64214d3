//! The seam between the solver and a model: a goal goes in, and its moves come out with costs.

use crate::index::{Index, Situation, Unifier};
use crate::logic::{Advice, Catalogue, NearbySteps};
use crate::rules::{Calculus, RankedMove};
use crate::settings::Settings;
use crate::term::{Context, Theory};

/// A model that can rank moves for the theorems of one database. All threads share it.
pub trait RankerFactory: Send + Sync {
    fn theory(&self) -> &Theory;

    fn index(&self) -> &Index;

    fn catalogue(&self) -> &Catalogue;

    /// Whether it can rank the moves of the clause view.
    fn ranks_clauses(&self) -> bool {
        false
    }

    /// A ranker for the goals of the context's theorem, on one thread.
    fn ranker(&self, context: &Context, settings: &Settings) -> Box<dyn Ranker + '_>;
}

pub trait Ranker {
    /// Appends the moves at a goal to `out`, cheapest first: at least those that cost at most
    /// `max_cost`. It may list only lemmas that the context may use, but they need not all apply.
    ///
    /// If a lemma without hypotheses proves a ground goal, that should be the only move.
    fn rank(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        situation: Situation,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal;

    /// The same for a goal of the clause view. It is called only if the model ranks clauses.
    fn rank_clauses(
        &mut self,
        _calculus: &mut Calculus,
        _context: &mut Context,
        _unifier: &mut Unifier,
        _situation: Situation,
        _max_cost: f32,
        _out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        Appraisal::default()
    }

    /// What it expects of the clauses in this search.
    fn advice(&mut self, _context: &Context) -> Advice {
        Advice::default()
    }

    /// The steps of the earlier proofs that are most like the one that is wanted, from at most
    /// `bytes` of their text.
    fn nearby_steps(&mut self, _context: &Context, _bytes: usize) -> NearbySteps {
        NearbySteps::default()
    }

    /// Appends all that a critic read of the latest goal that needed scores, to train one.
    fn critic_inputs(&self, _out: &mut Vec<f32>) {}

    /// Makes ready for another search within the same theorem, whose context has other terms, and
    /// may have another goal and other hypotheses. For a search that `is_brief`, a quick start
    /// matters more than the best ranking.
    fn restart(&mut self, _is_brief: bool) {}
}

/// What a ranker says of a goal itself: how to correct the odds of the move that led to it. The
/// default leaves costs as they are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Appraisal {
    pub offset: f32,
    pub slope: f32,
    /// Whether the goal's only move closes it without search.
    pub is_outright: bool,
}

/// The odds on a move count for at most this many nats.
const MAX_LOG_ODDS: f32 = 5.0;

/// The log odds of a move that costs `cost`.
pub fn log_odds(cost: f32) -> f32 {
    (-cost.max(1e-6).exp_m1().ln()).clamp(-30.0, MAX_LOG_ODDS)
}

impl Appraisal {
    /// The new cost of a move that leads to this goal.
    pub fn correct(self, cost: f32) -> f32 {
        (-(self.offset + (1.0 + self.slope) * log_odds(cost))).exp().ln_1p()
    }
}
