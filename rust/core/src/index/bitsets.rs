//! Many bitsets of lemmas, most of them nearly empty, one after another in a few vectors.

use crate::term::LemmaId;

/// A bitset counts as dense if at least one word in this many is non-zero.
const DENSITY: usize = 8;
const NONE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub struct Bitset<'a> {
    /// The places of its non-zero words, in order, and those words.
    places: &'a [u32],
    words: &'a [u64],
    /// Its first words, as far as so many are non-zero that vector instructions are quicker. That
    /// is at least as far as for any subset.
    pub dense: &'a [u64],
}

impl Bitset<'_> {
    pub fn is_empty(self) -> bool {
        self.places.is_empty()
    }

    /// Its non-zero words before the place `end`, each with its place.
    #[inline]
    pub fn below(self, end: usize) -> impl Iterator<Item = (usize, u64)> {
        let all = self.places.iter().zip(self.words).map(|(&place, &word)| (place as usize, word));
        all.take_while(move |&(place, _)| place < end)
    }
}

#[derive(Clone, Copy, Default)]
struct Start {
    sparse: u32,
    dense: u32,
}

#[derive(Default)]
pub struct Bitsets {
    /// Where each bitset starts in the other vectors, and where the last ends.
    starts: Vec<Start>,
    places: Vec<u32>,
    words: Vec<u64>,
    dense: Vec<u64>,
}

impl Bitsets {
    pub fn count(&self) -> usize {
        self.starts.len().saturating_sub(1)
    }

    #[inline]
    pub fn get(&self, number: usize) -> Bitset<'_> {
        let (start, end) = (self.starts[number], self.starts[number + 1]);
        let sparse = start.sparse as usize..end.sparse as usize;
        Bitset {
            places: &self.places[sparse.clone()],
            words: &self.words[sparse],
            dense: &self.dense[start.dense as usize..end.dense as usize],
        }
    }
}

/// A non-zero word, linked to the one before it in the same bitset.
struct LinkedWord {
    word: u64,
    place: u32,
    previous: u32,
}

#[derive(Default)]
pub struct BitsetsBuilder {
    /// By bitset: its latest word.
    latest: Vec<u32>,
    words: Vec<LinkedWord>,
}

impl BitsetsBuilder {
    /// Adds `count` empty bitsets, and returns the number of the first.
    pub fn add(&mut self, count: usize) -> usize {
        let first = self.latest.len();
        self.latest.resize(first + count, NONE);
        first
    }

    /// Lemmas must come in order.
    pub fn insert(&mut self, number: usize, lemma: LemmaId) {
        let place = lemma.0 / 64;
        let bit = 1 << (lemma.0 % 64);
        let previous = self.latest[number];
        match self.words.get_mut(previous as usize) {
            Some(latest) if latest.place == place => latest.word |= bit,
            _ => {
                self.latest[number] = self.words.len() as u32;
                self.words.push(LinkedWord { word: bit, place, previous });
            }
        }
    }

    /// No bitset has more than `length` words.
    pub fn finish(self, length: usize) -> Bitsets {
        let mut starts = Vec::with_capacity(self.latest.len() + 1);
        let mut places = Vec::with_capacity(self.words.len());
        let mut words = Vec::with_capacity(self.words.len());
        let mut dense = Vec::new();
        starts.push(Start::default());
        for &latest in &self.latest {
            let first = places.len();
            let mut next = latest;
            while let Some(linked) = self.words.get(next as usize) {
                places.push(linked.place);
                words.push(linked.word);
                next = linked.previous;
            }
            places[first..].reverse();
            words[first..].reverse();

            let own = Bitset { places: &places[first..], words: &words[first..], dense: &[] };
            let is_dense = |&count: &usize| (own.places[count - 1] as usize) < count * DENSITY;
            let count = (1..=own.places.len()).rfind(is_dense).unwrap_or(0);
            let first_dense = dense.len();
            let dense_length = length.min(count * DENSITY);
            dense.resize(first_dense + dense_length, 0);
            for (place, word) in own.below(dense_length) {
                dense[first_dense + place] = word;
            }
            starts.push(Start { sparse: places.len() as u32, dense: dense.len() as u32 });
        }
        Bitsets { starts, places, words, dense }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const LENGTH: usize = 60;

    /// A set, and a subset of it. They are crowded at the start, as a constructor's lemmas can be.
    fn random_pair(seed: u64) -> (Bitsets, [Vec<u64>; 2]) {
        let mut random = fastrand::Rng::with_seed(seed);
        let crowded = random.u32(..500);
        let rarity = random.u32(50..3000);
        let mut builder = BitsetsBuilder::default();
        builder.add(2);
        let mut expected = [vec![0; LENGTH], vec![0; LENGTH]];
        for lemma in 0..64 * LENGTH as u32 {
            if random.u32(..if lemma < crowded { 40 } else { rarity }) > 0 {
                continue;
            }
            for (number, words) in expected.iter_mut().enumerate().take(random.usize(1..=2)) {
                builder.insert(number, LemmaId(lemma));
                words[lemma as usize / 64] |= 1 << (lemma % 64);
            }
        }
        (builder.finish(LENGTH), expected)
    }

    #[test]
    fn the_sparse_and_the_dense_words_are_those_that_were_inserted() {
        for seed in 0..100 {
            let (bitsets, expected) = random_pair(seed);
            assert_eq!(bitsets.count(), 2);
            for (number, words) in expected.iter().enumerate() {
                let bitset = bitsets.get(number);
                assert_eq!(bitset.is_empty(), words.iter().all(|&word| word == 0));
                assert_eq!(bitset.dense, &words[..bitset.dense.len()]);
                for end in [0, LENGTH / 2, LENGTH] {
                    let all = words[..end].iter().copied().enumerate();
                    assert!(bitset.below(end).eq(all.filter(|&(_, word)| word != 0)));
                }
            }
        }
    }

    #[test]
    fn a_set_is_dense_at_least_as_far_as_its_subset() {
        let mut further = 0;
        for seed in 0..100 {
            let (bitsets, _) = random_pair(seed);
            let (set, subset) = (bitsets.get(0).dense.len(), bitsets.get(1).dense.len());
            assert!(set >= subset);
            further += usize::from(set > subset && subset > 0);
        }
        assert!(further > 0);
    }
}
