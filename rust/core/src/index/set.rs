//! Bitsets of lemmas.

use std::marker::PhantomData;

use multiversion::multiversion;

use crate::term::{LemmaId, bits};

/// A set of lemmas or of clauses, with room to compute the next one.
#[derive(Default)]
pub struct IdSet<Id> {
    pub(super) words: Vec<u64>,
    pub(super) kept: Vec<(usize, u64)>,
    member: PhantomData<Id>,
}

pub type LemmaSet = IdSet<LemmaId>;

impl<Id: Copy + From<u32>> IdSet<Id> {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Id> {
        members(self.words.iter().copied())
    }

    /// The members that are also in the bitset `other`.
    #[inline]
    pub fn among(&self, other: impl Iterator<Item = u64>) -> impl Iterator<Item = Id> {
        members(self.words.iter().zip(other).map(|(ours, theirs)| ours & theirs))
    }

    pub fn count(&self) -> usize {
        count(&self.words)
    }

    /// Keeps only the members that are also in the bitset `other`.
    pub fn intersect(&mut self, other: &[u64]) {
        for (ours, theirs) in self.words.iter_mut().zip(other) {
            *ours &= theirs;
        }
    }

    /// Makes `out` the list of all members, which is quicker than collecting them.
    pub fn list(&self, out: &mut Vec<Id>) {
        list(&self.words, out);
    }
}

#[inline]
fn members<Id: From<u32>>(words: impl Iterator<Item = u64>) -> impl Iterator<Item = Id> {
    (0_u32..)
        .zip(words)
        .flat_map(|(place, word)| bits(word).map(move |bit| Id::from(place * 64 + bit as u32)))
}

#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn count(words: &[u64]) -> usize {
    words.iter().map(|word| word.count_ones() as usize).sum()
}

/// Writes whole groups of members and lets the next word overwrite the surplus, because a branch
/// for each member would often be mispredicted.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn list<Id: Copy + From<u32>>(words: &[u64], out: &mut Vec<Id>) {
    const GROUP: usize = 4;
    let total = count(words);
    out.resize(total + GROUP, Id::from(0));
    let mut start = 0;
    for (place, mut word) in (0_u32..).zip(words.iter().copied()) {
        let mut at = start;
        start += word.count_ones() as usize;
        loop {
            for member in &mut out[at..at + GROUP] {
                *member = Id::from(place * 64 + word.trailing_zeros());
                word &= word.wrapping_sub(1);
            }
            at += GROUP;
            if word == 0 {
                break;
            }
        }
    }
    out.truncate(total);
}
