//! A table from each key to the proofs and columns that it occurs with. It has an entry for each
//! distinct pair of key and column in each proof.

use bytemuck::{cast_slice, cast_slice_mut};
use rayon::prelude::*;

use super::ColumnId;
use super::cache::{Shelf, Words};
use super::chunk::{CHUNK, COLUMN_BITS, Chunk, HYPOTHESIS, Pair};
use crate::term::LemmaId;

/// The top bits of a key choose a shard. Each is built on its own, and mostly within the cache.
const SHARD_BITS: u32 = 5;
const SHARDS: usize = 1 << SHARD_BITS;

pub struct Occurrences {
    shards: Vec<Shard>,
    packing: Packing,
}

/// A hash table whose buckets lie one after another, each in the order of the proofs.
///
/// Its first word is the number of buckets, a power of two. Then comes, in half words, where each
/// bucket starts among the words and where the last ends. The entries follow.
struct Shard(Words);

/// An entry holds a proof, a column, and the lowest bits of a key, in that order from the top. A key's
/// shard and bucket come from its highest bits, so that the three tell all keys apart.
#[derive(Clone, Copy)]
struct Packing {
    key_bits: u32,
}

impl Packing {
    fn new(proofs: usize) -> Self {
        let proof_bits = (proofs + 1).next_power_of_two().ilog2();
        Self { key_bits: (64 - COLUMN_BITS - proof_bits).min(32) }
    }

    fn low(self, key: u32) -> u64 {
        u64::from(key) & ((1 << self.key_bits) - 1)
    }

    fn entry(self, proof: LemmaId, pair: Pair) -> u64 {
        let ids = u64::from(proof.0) << COLUMN_BITS | u64::from(pair.column().0);
        ids << self.key_bits | self.low(pair.key())
    }

    fn column(self, entry: u64) -> ColumnId {
        ColumnId((entry >> self.key_bits) as u32 & HYPOTHESIS.0)
    }
}

/// The part of the table in which one key's occurrences lie, among those of a few others.
#[derive(Clone, Copy, Default)]
pub struct Bucket<'a> {
    entries: &'a [u64],
    /// The first entry. It is read early, so that the cache misses of several buckets overlap.
    first: Option<u64>,
}

fn bucket_of(key: u32, buckets: usize) -> usize {
    ((u64::from(key << SHARD_BITS) * buckets as u64) >> 32) as usize
}

fn shard_of(key: u32) -> usize {
    (key >> (32 - SHARD_BITS)) as usize
}

impl Occurrences {
    pub fn new(chunks: &[Chunk], shelf: Shelf) -> Self {
        let packing = Packing::new(chunks.len() * CHUNK);
        let shard = |number: usize| {
            let shelf = shelf.beside(&format!("shard {number}"));
            Shard(shelf.load().unwrap_or_else(|| shelf.keep(build(chunks, number, packing))))
        };
        Self { shards: (0..SHARDS).into_par_iter().map(shard).collect(), packing }
    }

    #[inline]
    pub fn bucket(&self, key: u32) -> Bucket<'_> {
        let words = &*self.shards[shard_of(key)].0;
        let starts: &[u32] = cast_slice(&words[1..]);
        let bucket = bucket_of(key, words[0] as usize);
        let entries = &words[starts[bucket] as usize..starts[bucket + 1] as usize];
        Bucket { entries, first: entries.first().copied() }
    }

    /// The column of each occurrence of `key` in a proof before `before`, the latest first.
    #[inline]
    pub fn latest(
        &self,
        key: u32,
        bucket: Bucket,
        before: LemmaId,
    ) -> impl Iterator<Item = ColumnId> {
        let packing = self.packing;
        let end = packing.entry(before, Pair::new(0, ColumnId(0)));
        let count = match bucket.first {
            Some(first) if first < end => bucket.entries.partition_point(|&entry| entry < end),
            _ => 0,
        };
        let earlier = bucket.entries[..count].iter().rev();
        let own = earlier.filter(move |&&entry| packing.low(entry as u32) == packing.low(key));
        own.map(move |&entry| packing.column(entry))
    }
}

/// The words of the shard with this number.
fn build(chunks: &[Chunk], number: usize, packing: Packing) -> Vec<u64> {
    let first = (number as u32) << (32 - SHARD_BITS);
    let keys = first..=first | u32::MAX >> SHARD_BITS;
    let mut found = Vec::new();
    for proof in 0..chunks.len() * CHUNK {
        for pair in chunks[proof / CHUNK].pairs_among(proof % CHUNK, &keys) {
            found.push((pair.key(), packing.entry(LemmaId::new(proof), pair)));
        }
    }

    let needed = (32 - SHARD_BITS).saturating_sub(packing.key_bits);
    let buckets = 1 << (found.len() / 4).max(2).ilog2().max(needed);
    let heading = 2 + buckets / 2;
    let mut words = vec![0; heading + found.len()];
    words[0] = buckets as u64;
    let (starts, entries) = words[1..].split_at_mut(heading - 1);
    let starts: &mut [u32] = cast_slice_mut(starts);
    starts[0] = heading as u32;
    for &(key, _) in &found {
        starts[bucket_of(key, buckets)] += 1;
    }
    for bucket in 0..buckets {
        starts[bucket + 1] += starts[bucket];
    }
    for &(key, entry) in found.iter().rev() {
        let start = &mut starts[bucket_of(key, buckets)];
        *start -= 1;
        entries[*start as usize - heading] = entry;
    }
    words
}

#[test]
fn lookups_equal_a_scan_even_where_an_entry_holds_only_part_of_its_key() {
    use super::chunk::Reading;

    let mut random = fastrand::Rng::with_seed(1);
    for proofs in [50, 300_000] {
        // Keys that differ in one bit only.
        let keys: Vec<u32> = (0..32).map(|bit| 0x1234_5678 ^ 1 << bit).collect();
        let mut pair = || Pair::new(keys[random.usize(..32)], ColumnId(random.u32(..=proofs)));
        let reading = |_| Reading { pairs: vec![pair()], ..Reading::default() };
        let by_proof: Vec<_> = (0..proofs).map(reading).collect();
        let chunks = by_proof.chunks(CHUNK).map(|it| Chunk(Words::Owned(Chunk::pack(it))));
        let table = Occurrences::new(&chunks.collect::<Vec<_>>(), Shelf::default());
        let before = LemmaId(proofs - 9);
        for &key in &keys {
            let earlier = by_proof[..before.index()].iter().rev().map(|it| it.pairs[0]);
            let scanned = earlier.filter(|pair| pair.key() == key).map(Pair::column);
            assert!(table.latest(key, table.bucket(key), before).eq(scanned));
        }
    }
}
