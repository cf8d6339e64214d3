//! What has been read from a run of proofs, in the form in which the cache keeps it.

use std::ops::RangeInclusive;

use super::ColumnId;
use super::cache::Words;

/// How many proofs a chunk has, unless it is the last.
pub const CHUNK: usize = 512;
pub const COLUMN_BITS: u32 = 23;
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

/// One proof in one view. Its lists may be in any order, and may repeat.
#[derive(Default)]
pub struct Reading {
    pub pairs: Vec<Pair>,
    /// The lemmas or clauses that it applies.
    pub uses: Vec<u32>,
    /// The clauses that it applies to facts alone.
    pub forward_uses: Vec<u32>,
}

/// The three lists of a [`Reading`].
#[derive(Clone, Copy)]
pub enum ListKind {
    Pairs,
    Uses,
    ForwardUses,
}

/// Its words say where each list of each proof starts, and where the last ends. The lists follow,
/// sorted and distinct, with those of one kind together.
pub struct Chunk(pub Words);

impl Chunk {
    /// The words of the chunk with these proofs, which are at most [`CHUNK`].
    pub fn pack(readings: &[Reading]) -> Vec<u64> {
        let mut words = vec![0; 3 * CHUNK + 1];
        let widened = |list: &[u32]| list.iter().map(|&item| u64::from(item)).collect();
        for kind in [ListKind::Pairs, ListKind::Uses, ListKind::ForwardUses] {
            for place in 0..CHUNK {
                words[kind as usize * CHUNK + place] = words.len() as u64;
                let Some(reading) = readings.get(place) else { continue };
                let mut items: Vec<u64> = match kind {
                    ListKind::Pairs => {
                        let fitting = reading.pairs.iter().filter(|it| it.column() <= HYPOTHESIS);
                        fitting.map(|pair| pair.0).collect()
                    }
                    ListKind::Uses => widened(&reading.uses),
                    ListKind::ForwardUses => widened(&reading.forward_uses),
                };
                items.sort_unstable();
                items.dedup();
                words.extend(items);
            }
        }
        words[3 * CHUNK] = words.len() as u64;
        words
    }

    /// One list of the proof at `place`.
    pub fn list(&self, kind: ListKind, place: usize) -> &[u64] {
        let words = &*self.0;
        let number = kind as usize * CHUNK + place;
        &words[words[number] as usize..words[number + 1] as usize]
    }

    pub fn pairs(&self, place: usize) -> impl Iterator<Item = Pair> {
        self.list(ListKind::Pairs, place).iter().map(|&word| Pair(word))
    }

    /// Those whose keys are in a range.
    pub fn pairs_among(
        &self,
        place: usize,
        keys: &RangeInclusive<u32>,
    ) -> impl Iterator<Item = Pair> {
        let all = self.list(ListKind::Pairs, place);
        let start = all.partition_point(|&word| Pair(word).key() < *keys.start());
        all[start..].iter().map(|&word| Pair(word)).take_while(|pair| pair.key() <= *keys.end())
    }
}
