//! The pairs of key and column in a run of proofs, in the order of their keys.

use super::ColumnId;
use crate::Ragged;

/// How many proofs a chunk has, unless it is the last.
pub const CHUNK: usize = 1 << (32 - COLUMN_BITS);
const COLUMN_BITS: u32 = 23;
/// In a pair, this stands for using a hypothesis. A column with a higher number has no precedents.
pub const HYPOTHESIS: ColumnId = ColumnId((1 << COLUMN_BITS) - 1);

/// A key above a column.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(u64);

impl Pair {
    pub fn new(key: u32, column: ColumnId) -> Self {
        Self(u64::from(key) << 32 | u64::from(column.0))
    }

    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn column(self) -> ColumnId {
        ColumnId(self.0 as u32)
    }
}

pub struct Chunk {
    /// Each holds a key, a proof's place in the chunk, and a column, in that order from the top.
    /// They are sorted and distinct.
    pub entries: Vec<u64>,
}

impl Chunk {
    pub fn new<'a>(by_proof: impl Iterator<Item = &'a [Pair]>) -> Self {
        let mut entries = Vec::new();
        for (place, pairs) in (0..).zip(by_proof) {
            let fitting = pairs.iter().filter(|pair| pair.column() <= HYPOTHESIS);
            entries.extend(fitting.map(|pair| pair.0 | place << COLUMN_BITS));
        }
        entries.sort_unstable();
        entries.dedup();
        Self { entries }
    }

    /// The entries whose keys lie from `first` to `last`.
    pub fn between(&self, first: u32, last: u32) -> &[u64] {
        let key = |entry: &u64| Pair(*entry).key();
        let rest = &self.entries[self.entries.partition_point(|it| key(it) < first)..];
        &rest[..rest.partition_point(|it| key(it) <= last)]
    }

    /// An entry's proof, by its place, and its pair. `last` takes the place of any later column.
    #[inline]
    pub fn open(entry: u64, last: ColumnId) -> (usize, Pair) {
        let column = ColumnId(entry as u32 & HYPOTHESIS.0).min(last);
        ((entry as u32 >> COLUMN_BITS) as usize, Pair::new(Pair(entry).key(), column))
    }

    /// The pairs of each proof, sorted.
    pub fn by_proof(self, last: ColumnId) -> Ragged<Pair> {
        let opened = self.entries.iter().map(|&entry| Self::open(entry, last));
        let mut starts = vec![0; CHUNK + 1];
        let mut pairs = vec![Pair(0); self.entries.len()];
        for (place, _) in opened.clone() {
            starts[place] += 1;
        }
        for place in 0..CHUNK {
            starts[place + 1] += starts[place];
        }
        for (place, pair) in opened.rev() {
            starts[place] -= 1;
            pairs[starts[place]] = pair;
        }
        Ragged::from_parts(pairs, starts).expect("the starts are sums of counts")
    }
}
