//! A table from each key to the proofs and rules that it occurs with. set.mm gives it over ten
//! million entries, and every run builds it anew.

use rayon::prelude::*;

use crate::term::RuleId;

/// The top bits of a key choose a shard. Each is built on its own, and mostly within the cache.
const SHARD_BITS: u32 = 5;
const SHARDS: usize = 1 << SHARD_BITS;

/// A key above a rule.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(u64);

impl Pair {
    pub fn new(key: u32, rule: RuleId) -> Self {
        Self(u64::from(key) << 32 | u64::from(rule.0))
    }

    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn rule(self) -> RuleId {
        RuleId(self.0 as u32)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Occurrence {
    pub key: u32,
    pub proof: RuleId,
    pub rule: RuleId,
}

pub struct Occurrences(Vec<Shard>);

/// A hash table whose buckets lie one after another.
struct Shard {
    occurrences: Vec<Occurrence>,
    /// Where each bucket starts, for a power of two of them, and where the last ends.
    starts: Vec<u32>,
}

fn shard_of(key: u32) -> usize {
    (key >> (32 - SHARD_BITS)) as usize
}

impl Occurrences {
    /// Each proof's pairs must be sorted.
    pub fn new(by_proof: &[Box<[Pair]>]) -> Self {
        let bounds = |pairs: &[Pair]| {
            let mut bounds = [0; SHARDS + 1];
            pairs.iter().for_each(|pair| bounds[shard_of(pair.key()) + 1] += 1_u32);
            (0..SHARDS).for_each(|shard| bounds[shard + 1] += bounds[shard]);
            bounds
        };
        let bounds: Vec<_> = by_proof.par_iter().map(|pairs| bounds(pairs)).collect();
        let shard = |number: usize| {
            let parts = by_proof.iter().zip(&bounds);
            let parts =
                parts.map(|(pairs, at)| &pairs[at[number] as usize..at[number + 1] as usize]);
            Shard::new(&parts.collect::<Vec<_>>())
        };
        Self((0..SHARDS).into_par_iter().map(shard).collect())
    }

    /// The occurrences of `key` among those of a few others, in the order of their proofs.
    #[inline]
    pub fn bucket(&self, key: u32) -> &[Occurrence] {
        let Shard { occurrences, starts } = &self.0[shard_of(key)];
        let bucket = key as usize & (starts.len() - 2);
        &occurrences[starts[bucket] as usize..starts[bucket + 1] as usize]
    }
}

impl Shard {
    fn new(by_proof: &[&[Pair]]) -> Self {
        let count: usize = by_proof.iter().map(|pairs| pairs.len()).sum();
        let buckets = 1 << (count / 2).max(1).ilog2();
        let bucket = |pair: &Pair| pair.key() as usize & (buckets - 1);
        let mut starts = vec![0; buckets + 1];
        by_proof.iter().copied().flatten().for_each(|pair| starts[bucket(pair)] += 1);
        (0..buckets).for_each(|bucket| starts[bucket + 1] += starts[bucket]);
        let mut occurrences = vec![Occurrence::default(); count];
        for (proof, pairs) in by_proof.iter().enumerate().rev() {
            for pair in pairs.iter().rev() {
                let start = &mut starts[bucket(pair)];
                *start -= 1;
                let (key, proof, rule) = (pair.key(), RuleId::new(proof), pair.rule());
                occurrences[*start as usize] = Occurrence { key, proof, rule };
            }
        }
        Self { occurrences, starts }
    }
}
