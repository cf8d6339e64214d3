//! A goal, and how it came to be asked for.

use super::Goal;
use crate::hash::mix;
use crate::term::{LemmaId, Theory};

/// How a goal came to be asked for: hashes of the last three steps down to it, the nearest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Ancestry(pub(crate) [u32; 3]);

impl Ancestry {
    pub const ROOT: Self = Self([0; 3]);

    /// The ancestry of hypothesis `slot` of `lemma`, applied to a goal with this one.
    #[inline]
    pub fn below(self, theory: &Theory, lemma: LemmaId, slot: usize) -> Self {
        self.after(theory[lemma].key as u32, slot)
    }

    /// The same for any move, given a hash of it.
    #[inline]
    pub fn after(self, key: u32, slot: usize) -> Self {
        Self([mix(key, slot as u32), self.0[0], self.0[1]])
    }

    /// A hash of the nearest `steps` steps.
    #[inline]
    pub fn key(self, steps: usize) -> u32 {
        self.0[1..steps].iter().fold(self.0[0], |hash, &step| mix(hash, step))
    }
}

/// What a ranker is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub goal: Goal,
    pub ancestry: Ancestry,
}
