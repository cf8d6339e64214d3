//! A goal, and how it came to be asked for.

use super::Goal;
use crate::hash::mix;
use crate::term::{LemmaId, Theory};

/// How a goal came to be asked for.
#[derive(Clone, Copy, Debug, Default)]
pub struct Ancestry {
    /// Hashes of the last three steps down to it, the nearest first.
    pub(crate) steps: [u32; 3],
    /// How many moves lie between it and the root.
    pub depth: u32,
}

impl Ancestry {
    pub const ROOT: Self = Self { steps: [0; 3], depth: 0 };

    /// The ancestry below a move after which the policy sees its goal as a root.
    pub fn afresh(self) -> Self {
        Self { depth: self.depth + 1, ..Self::ROOT }
    }

    /// The ancestry of hypothesis `slot` of `lemma`, applied to a goal with this one.
    #[inline]
    pub fn below(self, theory: &Theory, lemma: LemmaId, slot: usize) -> Self {
        self.after(theory[lemma].key as u32, slot)
    }

    /// The same for any move, given a hash of it.
    #[inline]
    pub fn after(self, key: u32, slot: usize) -> Self {
        let steps = [mix(key, slot as u32), self.steps[0], self.steps[1]];
        Self { steps, depth: self.depth + 1 }
    }

    /// A hash of the nearest `steps` steps.
    #[inline]
    pub fn key(self, steps: usize) -> u32 {
        self.steps[1..steps].iter().fold(self.steps[0], |hash, &step| mix(hash, step))
    }
}

/// What a ranker is asked about.
#[derive(Clone, Copy, Debug)]
pub struct Situation {
    pub goal: Goal,
    pub ancestry: Ancestry,
}
