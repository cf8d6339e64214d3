//! Sums up the ranking of a goal for the critic. Stored weights depend on the order and the scale.

use super::scores::greatest;
use super::{Observer, PRECEDENTS, TRAITS};
use crate::index::Goal;
use crate::solver::{Move, RankedMove};
use crate::term::{Context, LemmaId, bits};

/// How many numbers sum up a ranking, beside the policy's own activations.
pub const SUMMARY: usize = TRAITS + PRECEDENTS + 12;
/// A move that costs this much more than the best adds too little to the softmax to be counted.
pub(super) const NEGLIGIBLE: f32 = 4.0;

pub(super) struct Ranking<'a> {
    pub goal: Goal,
    /// Cheapest first.
    pub moves: &'a [RankedMove],
    /// Those of all lemmas that were scored, whether or not they apply.
    pub scores: &'a [f32],
    /// The log of the softmax's total.
    pub log_total: f32,
}

impl Ranking<'_> {
    pub fn summary<T: Iterator<Item = f32>>(
        self,
        context: &Context,
        observer: &Observer,
        traits_of: impl Fn(LemmaId) -> T,
    ) -> [f32; SUMMARY] {
        let Self { goal, moves, scores, log_total } = self;
        let mut summary = [0.0; SUMMARY];
        let mut entropy = 0.0;
        let (traits, rest) = summary.split_at_mut(TRAITS);
        let (kinds, scalars) = rest.split_at_mut(PRECEDENTS);
        let likely = &moves[..moves.partition_point(|ranked| ranked.cost < NEGLIGIBLE)];
        for &RankedMove { choice, cost } in likely {
            let chance = (-cost).exp();
            entropy += chance * cost;
            if let Move::Lemma(lemma) = choice {
                let own = traits_of(lemma);
                for (mean, value) in traits.iter_mut().zip(own) {
                    *mean += chance * value;
                }
            }
        }
        for kind in bits(observer.kinds) {
            kinds[kind] = 1.0;
        }
        let [first, second, third] = observer.evidence.map(|evidence| evidence / 5.0);
        let size = f32::from(context.terms[goal.term].size);
        scalars.copy_from_slice(&[
            log_total.max(-30.0) / 5.0,
            (greatest(scores) - log_total).min(10.0) / 3.0,
            entropy,
            moves.first().map_or(5.0, |best| best.cost),
            (likely.len() as f32).ln_1p(),
            (scores.len() as f32).ln() / 3.0,
            first,
            second,
            third,
            size.ln() / 2.0,
            (size / f32::from(context.terms[context.goal].size)).ln(),
            (goal.variables as f32).ln_1p(),
        ]);
        summary
    }
}
