//! Picks the earlier steps that have most to do with a goal.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::settings::StepSettings;
use crate::term::{TermId, Terms};

/// An earlier step, as a candidate.
pub(super) struct Candidate {
    pub formula: TermId,
    pub is_used: bool,
}

/// The places of `candidates`, which are in the order of the proof, with the most relevant first.
///
/// A step is like the goal if the two share subterms that few other steps have.
pub(super) fn by_relevance(
    terms: &Terms,
    goal: TermId,
    candidates: &[Candidate],
    settings: &StepSettings,
) -> Vec<usize> {
    let subterms = |formula| {
        let mut found = FxHashSet::default();
        terms.walk(formula, &mut |term, _| {
            found.insert(term);
        });
        found
    };
    let (wanted, mut holders) = (subterms(goal), FxHashMap::<TermId, f32>::default());
    let each: Vec<_> = candidates.iter().map(|candidate| subterms(candidate.formula)).collect();
    for &term in each.iter().flatten() {
        *holders.entry(term).or_default() += 1.0;
    }
    let rarity = |term: &TermId| ((candidates.len() as f32 + 1.0) / holders[term]).ln();
    let mut scores = Vec::new();
    for (place, (candidate, own)) in candidates.iter().zip(&each).enumerate() {
        let shared: f32 = own.intersection(&wanted).map(rarity).sum();
        let likeness = shared / (own.iter().map(rarity).sum::<f32>() + 1.0);
        let recency = settings.recent_bonus / (candidates.len() - place) as f32;
        scores
            .push(likeness + recency + if candidate.is_used { 0.0 } else { settings.unused_bonus });
    }
    let mut places: Vec<_> = (0..candidates.len()).rev().collect();
    places.sort_by(|&a, &b| scores[b].total_cmp(&scores[a]));
    places
}
