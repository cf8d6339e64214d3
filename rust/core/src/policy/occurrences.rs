//! A table from each key to the proofs and columns that it occurs with. It has an entry for each
//! distinct pair of key and column in each proof.

use rayon::prelude::*;

use super::ColumnId;
use super::chunk::{CHUNK, Chunk, Pair};
use crate::term::LemmaId;

/// The top bits of a key choose a shard. Each is built on its own, and mostly within the cache.
const SHARD_BITS: u32 = 5;
const SHARDS: usize = 1 << SHARD_BITS;

pub struct Occurrences {
    shards: Vec<Shard>,
    packing: Packing,
}

/// A hash table whose buckets lie one after another, each in the order of the chunks. Within a
/// chunk, the entries of one key are in the order of the proofs.
struct Shard {
    entries: Vec<u64>,
    /// Where each bucket starts, for a power of two of them, and where the last ends.
    starts: Vec<u32>,
}

/// An entry holds a proof, a column, and the lowest bits of a key, in that order from the top. A key's
/// shard and bucket come from its highest bits, so that the three tell all keys apart.
#[derive(Clone, Copy)]
struct Packing {
    id_bits: u32,
}

impl Packing {
    fn key_bits(self) -> u32 {
        (64 - 2 * self.id_bits).min(32)
    }

    fn low(self, key: u32) -> u64 {
        u64::from(key) & ((1 << self.key_bits()) - 1)
    }

    fn entry(self, proof: LemmaId, pair: Pair) -> u64 {
        let ids = u64::from(proof.0) << self.id_bits | u64::from(pair.column().0);
        ids << self.key_bits() | self.low(pair.key())
    }

    fn column(self, entry: u64) -> ColumnId {
        ColumnId((entry >> self.key_bits() & ((1 << self.id_bits) - 1)) as u32)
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
    /// `last` takes the place of any later column.
    pub fn new(chunks: &[Chunk], last: ColumnId) -> Self {
        let most_ids = (last.index() + 1).max((chunks.len() + 1) * CHUNK + 1);
        let packing = Packing { id_bits: most_ids.next_power_of_two().ilog2() };
        let shard = |number: u32| {
            let first = number << (32 - SHARD_BITS);
            let parts = chunks.iter().map(|it| it.between(first, first | u32::MAX >> SHARD_BITS));
            Shard::new(&parts.collect::<Vec<_>>(), packing, last)
        };
        Self { shards: (0..SHARDS as u32).into_par_iter().map(shard).collect(), packing }
    }

    #[inline]
    pub fn bucket(&self, key: u32) -> Bucket<'_> {
        let Shard { entries, starts } = &self.shards[shard_of(key)];
        let bucket = bucket_of(key, starts.len() - 1);
        let entries = &entries[starts[bucket] as usize..starts[bucket + 1] as usize];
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
        let [end, chunk_end] = [before.index(), before.index().next_multiple_of(CHUNK)]
            .map(|proof| packing.entry(LemmaId::new(proof), Pair::new(0, ColumnId(0))));
        let count = match bucket.first {
            Some(first) if first < chunk_end => {
                bucket.entries.partition_point(|&entry| entry < chunk_end)
            }
            _ => 0,
        };
        let earlier = bucket.entries[..count].iter().rev().filter(move |&&entry| entry < end);
        let own = earlier.filter(move |&&entry| packing.low(entry as u32) == packing.low(key));
        own.map(move |&entry| packing.column(entry))
    }
}

impl Shard {
    fn new(by_chunk: &[&[u64]], packing: Packing, last: ColumnId) -> Self {
        let count: usize = by_chunk.iter().map(|entries| entries.len()).sum();
        let needed = (32 - SHARD_BITS).saturating_sub(packing.key_bits());
        let buckets = 1 << (count / 4).max(1).ilog2().max(needed);
        let mut starts = vec![0; buckets + 1];
        for &entry in by_chunk.iter().copied().flatten() {
            starts[bucket_of(Chunk::open(entry, last).1.key(), buckets)] += 1;
        }
        for bucket in 0..buckets {
            starts[bucket + 1] += starts[bucket];
        }
        let mut entries = vec![0; count];
        for (number, part) in by_chunk.iter().enumerate().rev() {
            for (place, pair) in part.iter().rev().map(|&entry| Chunk::open(entry, last)) {
                let start = &mut starts[bucket_of(pair.key(), buckets)];
                *start -= 1;
                entries[*start as usize] =
                    packing.entry(LemmaId::new(number * CHUNK + place), pair);
            }
        }
        Self { entries, starts }
    }
}

#[test]
fn lookups_equal_a_scan_even_where_an_entry_holds_only_part_of_its_key() {
    let mut random = fastrand::Rng::with_seed(1);
    for proofs in [50, 300_000] {
        // Keys that differ in one bit only.
        let keys: Vec<u32> = (0..32).map(|bit| 0x1234_5678 ^ 1 << bit).collect();
        let mut pair = || Pair::new(keys[random.usize(..32)], ColumnId(random.u32(..=proofs)));
        let by_proof: Vec<Box<[Pair]>> = (0..proofs).map(|_| [pair()].into()).collect();
        let chunks = by_proof.chunks(CHUNK).map(|it| Chunk::new(it.iter().map(|pairs| &**pairs)));
        let table = Occurrences::new(&chunks.collect::<Vec<_>>(), ColumnId(proofs));
        let before = LemmaId(proofs - 9);
        for &key in &keys {
            let earlier = by_proof[..before.index()].iter().rev().map(|pairs| pairs[0]);
            let scanned = earlier.filter(|pair| pair.key() == key).map(Pair::column);
            assert!(table.latest(key, table.bucket(key), before).eq(scanned));
        }
    }
}
