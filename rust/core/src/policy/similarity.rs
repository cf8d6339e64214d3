//! How much earlier statements resemble a theorem's.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::features::shape_to;
use crate::hash::mix;
use crate::term::{Head, Lemma, LemmaId, TermId, Terms};

/// Features that more than this share of the statements have say too little to be worth a scan.
const COMMON: f32 = 0.25;

pub struct Similarity {
    /// For each feature, where the lemmas that have it are in `holders`. They are in order.
    ranges: FxHashMap<u32, Range<u32>>,
    holders: Vec<LemmaId>,
    /// By lemma: one over the root of its number of features, smoothed.
    scales: Vec<f32>,
}

/// Constructors alone, with their operands' heads, and by path; and whole subterms.
fn features(terms: &Terms, lemma: &Lemma) -> Vec<u32> {
    fn visit(terms: &Terms, term: TermId, path: Option<(u32, u32)>, found: &mut Vec<u32>) {
        let node = &terms[term];
        if let Head::Constructor(_) = node.head {
            found.extend([node.key, shape_to(terms, term, 2), node.shape]);
            let path = path.map(|(path, depth)| (mix(path, node.key), depth));
            found.extend(path.map(|(path, _)| path));
            for (number, &operand) in (0..).zip(terms.operands(term)) {
                let below = path
                    .filter(|path| path.1 < 3)
                    .map(|(path, depth)| (mix(path, number), depth + 1));
                visit(terms, operand, below, found);
            }
        }
    }
    let mut found = Vec::new();
    visit(terms, lemma.conclusion, Some((0, 0)), &mut found);
    for &term in lemma.hypotheses.iter() {
        visit(terms, term, Some((1, 0)), &mut found);
    }
    found.sort_unstable();
    found.dedup();
    found
}

impl Similarity {
    pub fn new(terms: &Terms, lemmas: &[Lemma]) -> Self {
        let features: Vec<_> = lemmas.par_iter().map(|lemma| features(terms, lemma)).collect();
        let scales = features.iter().map(|own| (own.len() as f32 + 4.0).sqrt().recip()).collect();
        let numbered = (0..).map(LemmaId).zip(features);
        let mut postings: Vec<_> = numbered
            .flat_map(|(id, own)| own.into_iter().map(move |feature| (feature, id)))
            .collect();
        postings
            .par_sort_unstable_by_key(|&(feature, id)| u64::from(feature) << 32 | u64::from(id.0));
        let mut end = 0;
        let range = |same: &[(u32, LemmaId)]| {
            end += same.len() as u32;
            (same[0].0, end - same.len() as u32..end)
        };
        let ranges = postings.chunk_by(|a, b| a.0 == b.0).map(range).collect();
        Self { ranges, holders: postings.iter().map(|posting| posting.1).collect(), scales }
    }

    fn holders(&self, feature: u32, before: LemmaId) -> &[LemmaId] {
        let Range { start, end } = self.ranges.get(&feature).cloned().unwrap_or_default();
        let all = &self.holders[start as usize..end as usize];
        &all[..all.partition_point(|&holder| holder < before)]
    }

    /// How rare a constructor is among the statements before `before`.
    pub fn rarity(&self, key: u32, before: LemmaId) -> f32 {
        ((before.0 + 1) as f32 / (self.holders(key, before).len() + 1) as f32).ln()
    }

    /// For each lemma before `id`, the summed rarity of the features that it shares with `lemma`.
    pub fn scores(&self, terms: &Terms, id: LemmaId, lemma: &Lemma) -> Vec<f32> {
        let mut scores = vec![0.0; id.index()];
        for feature in features(terms, lemma) {
            let holders = self.holders(feature, id);
            let share = holders.len() as f32 / id.0 as f32;
            if share < COMMON || holders.len() < 1000 {
                let rarity = -share.ln();
                for holder in holders.iter() {
                    scores[holder.index()] += rarity;
                }
            }
        }
        for (score, scale) in scores.iter_mut().zip(&self.scales) {
            *score *= scale;
        }
        scores
    }
}
