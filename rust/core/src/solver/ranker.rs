//! The seam between the solver and a model: a goal goes in, and its moves come out with costs.

use crate::hash::mix;
use crate::index::{Goal, Index, Unifier};
use crate::settings::Settings;
use crate::term::{Context, LemmaId, Theory};

/// A model that can rank moves for the theorems of one database. All threads share it.
pub trait RankerFactory: Send + Sync {
    fn theory(&self) -> &Theory;

    fn index(&self) -> &Index;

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

    /// Makes ready for another search within the same theorem, whose context has other terms, and
    /// may have another goal and other hypotheses. For a search that `is_brief`, a quick start
    /// matters more than the best ranking.
    fn restart(&mut self, _is_brief: bool) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Lemma(LemmaId),
    /// A hypothesis of the theorem, by its place in the context.
    Hypothesis(u32),
    /// A further attempt by a tactic, given by its place in the search's list. The solver adds
    /// these itself.
    Tactic(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub choice: Move,
    /// The negative log probability.
    pub cost: f32,
}

/// How a goal came to be asked for: hashes of the last three steps down to it, the nearest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ancestry(pub(crate) [u32; 3]);

impl Ancestry {
    pub const ROOT: Self = Self([0; 3]);

    /// The ancestry of hypothesis `slot` of `lemma`, applied to a goal with this one.
    #[inline]
    pub fn below(self, theory: &Theory, lemma: LemmaId, slot: usize) -> Self {
        Self([mix(theory[lemma].key as u32, slot as u32), self.0[0], self.0[1]])
    }

    /// A hash of the nearest `steps` steps.
    #[inline]
    pub fn key(self, steps: usize) -> u32 {
        self.0[1..steps].iter().fold(self.0[0], |hash, &step| mix(hash, step))
    }
}

/// What a ranker is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub goal: Goal,
    pub ancestry: Ancestry,
}

/// What a ranker says of a goal itself: how to correct the odds of the move that led to it. The
/// default leaves costs as they are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Appraisal {
    pub offset: f32,
    pub slope: f32,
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
