//! The pairs of key and lemma in a run of proofs, in the order of their keys.

use crate::Ragged;
use crate::term::LemmaId;

/// How many proofs a chunk has, unless it is the last.
pub const CHUNK: usize = 1 << (32 - LEMMA_BITS);
const LEMMA_BITS: u32 = 23;
/// In a pair, this stands for using a hypothesis. A lemma with a higher number has no precedents.
pub const HYPOTHESIS: LemmaId = LemmaId((1 << LEMMA_BITS) - 1);

/// A key above a lemma.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pair(u64);

impl Pair {
    pub fn new(key: u32, lemma: LemmaId) -> Self {
        Self(u64::from(key) << 32 | u64::from(lemma.0))
    }

    pub fn key(self) -> u32 {
        (self.0 >> 32) as u32
    }

    pub fn lemma(self) -> LemmaId {
        LemmaId(self.0 as u32)
    }
}

pub struct Chunk {
    /// Each holds a key, a proof's place in the chunk, and a lemma, in that order from the top.
    /// They are sorted and distinct.
    pub entries: Vec<u64>,
}

impl Chunk {
    pub fn new<'a>(by_proof: impl Iterator<Item = &'a [Pair]>) -> Self {
        let mut entries = Vec::new();
        for (place, pairs) in (0..).zip(by_proof) {
            let fitting = pairs.iter().filter(|pair| pair.lemma() <= HYPOTHESIS);
            entries.extend(fitting.map(|pair| pair.0 | place << LEMMA_BITS));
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

    /// An entry's proof, by its place, and its pair. `last` takes the place of any later lemma.
    #[inline]
    pub fn open(entry: u64, last: LemmaId) -> (usize, Pair) {
        let lemma = LemmaId(entry as u32 & HYPOTHESIS.0).min(last);
        ((entry as u32 >> LEMMA_BITS) as usize, Pair::new(Pair(entry).key(), lemma))
    }

    /// The pairs of each proof, sorted.
    pub fn by_proof(self, last: LemmaId) -> Ragged<Pair> {
        let opened = self.entries.iter().map(|&entry| Self::open(entry, last));
        let (mut starts, mut pairs) = (vec![0; CHUNK + 1], vec![Pair(0); self.entries.len()]);
        opened.clone().for_each(|(place, _)| starts[place] += 1);
        (0..CHUNK).for_each(|place| starts[place + 1] += starts[place]);
        for (place, pair) in opened.rev() {
            starts[place] -= 1;
            pairs[starts[place]] = pair;
        }
        Ragged::from_parts(pairs, starts).expect("the starts are sums of counts")
    }
}
