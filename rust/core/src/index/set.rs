//! Bitsets of rules.

use multiversion::multiversion;

use crate::term::{RuleId, bits};

/// A set of rules, with room to compute the next one.
#[derive(Default)]
pub struct RuleSet {
    pub(super) words: Vec<u64>,
    pub(super) kept: Vec<(usize, u64)>,
}

impl RuleSet {
    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = RuleId> {
        members(self.words.iter().copied())
    }

    /// The rules that are also in the bitset `other`.
    #[inline]
    pub fn among(&self, other: impl Iterator<Item = u64>) -> impl Iterator<Item = RuleId> {
        members(self.words.iter().zip(other).map(|(ours, theirs)| ours & theirs))
    }

    /// Makes `rules` the list of all members, which is quicker than collecting them.
    pub fn list(&self, rules: &mut Vec<RuleId>) {
        list(&self.words, rules);
    }
}

#[inline]
fn members(words: impl Iterator<Item = u64>) -> impl Iterator<Item = RuleId> {
    (0_u32..)
        .zip(words)
        .flat_map(|(place, word)| bits(word).map(move |bit| RuleId(place * 64 + bit as u32)))
}

/// Writes whole groups of members and lets the next word overwrite the surplus, because a branch
/// for each member would often be mispredicted.
#[multiversion(targets("x86_64+avx2+bmi1+popcnt"))]
fn list(words: &[u64], rules: &mut Vec<RuleId>) {
    const GROUP: usize = 4;
    let total: usize = words.iter().map(|word| word.count_ones() as usize).sum();
    rules.resize(total + GROUP, RuleId(0));
    let mut start = 0;
    for (place, mut word) in (0_u32..).zip(words.iter().copied()) {
        let mut at = start;
        start += word.count_ones() as usize;
        loop {
            for rule in &mut rules[at..at + GROUP] {
                *rule = RuleId(place * 64 + word.trailing_zeros());
                word &= word.wrapping_sub(1);
            }
            at += GROUP;
            if word == 0 {
                break;
            }
        }
    }
    rules.truncate(total);
}
