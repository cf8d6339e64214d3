//! How much earlier statements resemble a theorem's.

use bytemuck::cast_slice;
use rayon::prelude::*;

use super::cache::{Shelf, Words, words_of};
use super::features::shape_to;
use crate::hash::mix;
use crate::term::{Head, Lemma, LemmaId, TermId, Terms};

/// Features that more than this share of the statements have say too little to be worth a scan.
const COMMON: f32 = 0.25;

/// Its first word is the number of distinct features. In half words follow: those features, in order;
/// where the lemmas of each start among the half words, and where the last ones end; by lemma, its
/// number of features; and by feature, the lemmas that have it, in order.
pub struct Similarity(Words);

/// A range of its half words.
#[derive(Clone, Copy, Default)]
pub struct Listing {
    start: u32,
    end: u32,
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

/// The words of a [`Similarity`].
fn build(terms: &Terms, lemmas: &[Lemma]) -> Vec<u64> {
    let by_lemma: Vec<_> = lemmas.par_iter().map(|lemma| features(terms, lemma)).collect();
    let mut postings = Vec::<(u32, u32)>::new();
    for (lemma, own) in (0..).zip(&by_lemma) {
        postings.extend(own.iter().map(|&feature| (feature, lemma)));
    }
    postings.par_sort_unstable();
    let by_feature: Vec<_> = postings.chunk_by(|a, b| a.0 == b.0).collect();

    let mut halves: Vec<u32> = by_feature.iter().map(|same| same[0].0).collect();
    let mut start = 2 * by_feature.len() + 1 + lemmas.len();
    for same in &by_feature {
        halves.push(start as u32);
        start += same.len();
    }
    halves.push(start as u32);
    halves.extend(by_lemma.iter().map(|own| own.len() as u32));
    halves.extend(postings.iter().map(|posting| posting.1));
    words_of(by_feature.len(), &halves)
}

impl Similarity {
    pub fn new(terms: &Terms, lemmas: &[Lemma], shelf: Shelf) -> Self {
        Self(shelf.load().unwrap_or_else(|| shelf.keep(build(terms, lemmas))))
    }

    /// The number of distinct features, and the half words.
    fn parts(&self) -> (usize, &[u32]) {
        (self.0[0] as usize, cast_slice(&self.0[1..]))
    }

    /// Where the lemmas that have a feature are listed.
    pub fn listing(&self, feature: u32) -> Listing {
        let (count, halves) = self.parts();
        let Ok(place) = halves[..count].binary_search(&feature) else { return Listing::default() };
        Listing { start: halves[count + place], end: halves[count + place + 1] }
    }

    /// The numbers of those lemmas that come before `before`.
    fn holders(&self, listing: Listing, before: LemmaId) -> &[u32] {
        let all = &self.parts().1[listing.start as usize..listing.end as usize];
        &all[..all.partition_point(|&holder| holder < before.0)]
    }

    /// How rare a feature is among the statements before `before`, in nats.
    pub fn rarity(&self, listing: Listing, before: LemmaId) -> f32 {
        ((before.0 + 1) as f32 / (self.holders(listing, before).len() + 1) as f32).ln()
    }

    /// For each lemma before `id`, the summed rarity of the features that it shares with `lemma`.
    pub fn scores(&self, terms: &Terms, id: LemmaId, lemma: &Lemma) -> Vec<f32> {
        let mut scores = vec![0.0; id.index()];
        for feature in features(terms, lemma) {
            let holders = self.holders(self.listing(feature), id);
            let share = holders.len() as f32 / id.0 as f32;
            if share < COMMON || holders.len() < 1000 {
                let rarity = -share.ln();
                for &holder in holders {
                    scores[holder as usize] += rarity;
                }
            }
        }
        let (count, halves) = self.parts();
        for (score, &size) in scores.iter_mut().zip(&halves[2 * count + 1..]) {
            *score *= (size as f32 + 4.0).sqrt().recip();
        }
        scores
    }
}
