//! Which rules earlier proofs applied at goals like the present one.
//!
//! A goal has several keys, from loose to exact. Each key is looked up twice: in the proofs near
//! the theorem, and among its latest occurrences anywhere before it.

use std::ops::Range;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::Situation;
use super::features::{last_consequent, parent_key, shape_to};
use crate::Ragged;
use crate::hash::mix;
use crate::term::{RuleId, Terms, Theory};

const KEYS: usize = 8;
/// How many kinds of precedent there are.
pub const PRECEDENTS: usize = 2 * KEYS;
/// How many of a key's latest occurrences count.
const LATEST: usize = 24;
/// How many top bits of a key pick its bucket.
const BUCKET_BITS: u32 = 18;

/// Evidence of one kind for one rule.
#[derive(Clone, Copy, Debug)]
pub struct Precedent {
    pub rule: RuleId,
    pub kind: u32,
    pub strength: f32,
}

pub fn keys(theory: &Theory, terms: &Terms, situation: Situation) -> [u32; KEYS] {
    let goal = situation.goal.term;
    let parent = parent_key(theory, situation.parent);
    let (consequent, nesting) = last_consequent(theory, terms, goal);
    let marked = |shape| mix(shape, nesting.min(1));
    let outline = |depth| marked(shape_to(terms, consequent, depth));
    let keys = [
        parent,
        mix(parent, outline(2)),
        outline(2),
        outline(3),
        outline(4),
        marked(terms[consequent].shape),
        shape_to(terms, goal, 4),
        terms[goal].shape,
    ];
    std::array::from_fn(|kind| mix(keys[kind], kind as u32))
}

fn strength(weight: f32) -> f32 {
    0.2 + 0.4 * weight.ln_1p()
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Occurrence {
    key: u32,
    proof: RuleId,
    rule: RuleId,
}

/// Every readable proof's pairs of key and rule.
pub struct Precedents {
    by_proof: Ragged<(u32, RuleId)>,
    /// Sorted.
    occurrences: Vec<Occurrence>,
    /// Where each bucket of `occurrences` starts.
    buckets: Vec<usize>,
}

/// The same pairs for the proofs near one theorem, with their strengths.
pub struct Nearby {
    ranges: FxHashMap<u32, Range<usize>>,
    rules: Vec<(RuleId, f32)>,
}

impl Precedents {
    pub fn new(by_proof: Ragged<(u32, RuleId)>) -> Self {
        let mut occurrences = Vec::with_capacity(by_proof.values().len());
        for (proof, pairs) in (0..).map(RuleId).zip(by_proof.rows()) {
            occurrences.extend(pairs.iter().map(|&(key, rule)| Occurrence { key, proof, rule }));
        }
        occurrences.par_sort_unstable();
        let mut buckets = vec![0; (1 << BUCKET_BITS) + 1];
        occurrences.iter().for_each(|at| buckets[(at.key >> (32 - BUCKET_BITS)) as usize + 1] += 1);
        (1..buckets.len()).for_each(|bucket| buckets[bucket] += buckets[bucket - 1]);
        Self { by_proof, occurrences, buckets }
    }

    pub fn nearby(&self, weighted_proofs: impl Iterator<Item = (RuleId, f32)>) -> Nearby {
        let mut pairs = Vec::new();
        for (proof, weight) in weighted_proofs {
            let own = self.by_proof.row(proof.index()).iter();
            pairs
                .extend(own.map(|&(key, rule)| (u64::from(key) << 32 | u64::from(rule.0), weight)));
        }
        pairs.sort_by_key(|pair| pair.0);
        let mut nearby = Nearby { ranges: FxHashMap::default(), rules: Vec::new() };
        for same_key in pairs.chunk_by(|a, b| a.0 >> 32 == b.0 >> 32) {
            let start = nearby.rules.len();
            nearby.rules.extend(same_key.chunk_by(|a, b| a.0 == b.0).map(|same| {
                (RuleId(same[0].0 as u32), strength(same.iter().map(|pair| pair.1).sum()))
            }));
            nearby.ranges.insert((same_key[0].0 >> 32) as u32, start..nearby.rules.len());
        }
        nearby
    }

    /// Calls `found` on each precedent for `keys` in `nearby` and in the proofs before `before`.
    #[inline]
    pub fn find(
        &self,
        keys: [u32; KEYS],
        nearby: &Nearby,
        before: RuleId,
        mut found: impl FnMut(Precedent),
    ) {
        for (kind, key) in (0..).zip(keys) {
            for &(rule, strength) in
                &nearby.rules[nearby.ranges.get(&key).cloned().unwrap_or_default()]
            {
                found(Precedent { rule, kind, strength });
            }

            let bucket = (key >> (32 - BUCKET_BITS)) as usize;
            let bucket = &self.occurrences[self.buckets[bucket]..self.buckets[bucket + 1]];
            let earlier =
                &bucket[..bucket.partition_point(|at| (at.key, at.proof) < (key, before))];
            let latest = earlier.iter().rev().take(LATEST).take_while(|at| at.key == key);
            let mut rules: SmallVec<[RuleId; LATEST]> = latest.map(|at| at.rule).collect();
            rules.sort_unstable();
            let weight = 12.0 / (rules.len() + 2) as f32;
            let once = strength(weight);
            for same in rules.chunk_by(|a, b| a == b) {
                let strength =
                    if same.len() == 1 { once } else { strength(weight * same.len() as f32) };
                found(Precedent { rule: same[0], kind: kind + KEYS as u32, strength });
            }
        }
    }
}
