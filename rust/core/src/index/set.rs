//! Bitsets of lemmas.

use multiversion::multiversion;

use crate::term::{LemmaId, bits};

/// A set of lemmas, with room to compute the next one.
#[derive(Default)]
pub struct LemmaSet {
    pub(super) words: Vec<u64>,
    pub(super) kept: Vec<(usize, u64)>,
}

impl LemmaSet {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = LemmaId> {
        members(self.words.iter().copied())
    }

    /// The lemmas that are also in the bitset `other`.
    #[inline]
    pub fn among(&self, other: impl Iterator<Item = u64>) -> impl Iterator<Item = LemmaId> {
        members(self.words.iter().zip(other).map(|(ours, theirs)| ours & theirs))
    }

    pub fn count(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Keeps only the lemmas that are also in the bitset `other`.
    pub fn intersect(&mut self, other: &[u64]) {
        self.words.iter_mut().zip(other).for_each(|(ours, theirs)| *ours &= theirs);
    }

    /// Makes `lemmas` the list of all members, which is quicker than collecting them.
    pub fn list(&self, lemmas: &mut Vec<LemmaId>) {
        list(&self.words, lemmas);
    }
}

#[inline]
fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = LemmaId> {
    (0_u32..)
        .zip(words)
        .flat_map(|(place, word)| bits(word).map(move |bit| LemmaId(place * 64 + bit as u32)))
}

/// Writes whole groups of members and lets the next word overwrite the surplus, because a branch
/// for each member would often be mispredicted.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn list(words: &[u64], lemmas: &mut Vec<LemmaId>) {
    const GROUP: usize = 4;
    let total: usize = words.iter().map(|word| word.count_ones() as usize).sum();
    lemmas.resize(total + GROUP, LemmaId(0));
    let mut start = 0;
    for (place, mut word) in (0_u32..).zip(words.iter().copied()) {
        let mut at = start;
        start += word.count_ones() as usize;
        loop {
            for lemma in &mut lemmas[at..at + GROUP] {
                *lemma = LemmaId(place * 64 + word.trailing_zeros());
                word &= word.wrapping_sub(1);
            }
            at += GROUP;
            if word == 0 {
                break;
            }
        }
    }
    lemmas.truncate(total);
}
