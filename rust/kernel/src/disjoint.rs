//! Which variables the proof in progress may treat as disjoint.
//!
//! Bit masks accept nearly every step at once. What they cannot accept is decided pair by pair.

use rustc_hash::FxHashSet;

use crate::database::Symbol;

/// The bit of all variables that have none of their own. It is disjoint from nothing.
const OTHER: u8 = 63;

pub struct Disjoint {
    /// By symbol.
    bits: Vec<u8>,
    /// By bit: the bits that it is disjoint from.
    apart: [u64; 64],
    /// The variables of each `$d` statement, and where each statement ends.
    variables: Vec<Symbol>,
    ends: Vec<usize>,
    /// Filled at first need.
    pairs: FxHashSet<(Symbol, Symbol)>,
}

impl Disjoint {
    pub fn new(symbols: usize) -> Self {
        Self {
            bits: vec![OTHER; symbols],
            apart: [0; 64],
            variables: Default::default(),
            ends: Default::default(),
            pairs: Default::default(),
        }
    }

    /// Starts a proof in which the variables of each group are disjoint.
    pub fn declare<'g>(&mut self, groups: impl Iterator<Item = &'g [Symbol]>) {
        for variable in self.variables.drain(..) {
            self.bits[variable.index()] = OTHER;
        }
        self.ends.clear();
        self.pairs.clear();
        self.apart = [0; 64];
        let mut next = 0;
        for group in groups {
            for variable in group {
                if self.bits[variable.index()] == OTHER && next < OTHER {
                    self.bits[variable.index()] = next;
                    next += 1;
                }
            }
            let own = || group.iter().map(|v| self.bits[v.index()]).filter(|&bit| bit != OTHER);
            let all = own().fold(0, |all, bit| all | 1 << bit);
            for bit in own() {
                self.apart[usize::from(bit)] |= all & !(1 << bit);
            }
            self.variables.extend(group);
            self.ends.push(self.variables.len());
        }
    }

    /// The bits of the variables in `formula`.
    #[inline]
    pub fn mask(&self, formula: &[Symbol]) -> u64 {
        let variables = formula.iter().filter(|symbol| symbol.is_variable());
        variables.fold(0, |mask, variable| mask | 1 << self.bits[variable.index()])
    }

    /// True only if every variable of one mask is disjoint from every variable of the other.
    #[inline]
    pub fn are_clearly_apart(&self, mut left: u64, right: u64) -> bool {
        while left != 0 && right & !self.apart[left.trailing_zeros() as usize] == 0 {
            left &= left - 1;
        }
        left == 0
    }

    /// How many pairs the next call of [`Disjoint::pairs`] has to list.
    pub fn unlisted(&self) -> usize {
        let sizes = self.groups().map(|group| group.len() * group.len() / 2);
        if self.pairs.is_empty() { sizes.sum() } else { 0 }
    }

    /// The declared pairs, each with its lesser symbol first.
    pub fn pairs(&mut self) -> &FxHashSet<(Symbol, Symbol)> {
        if self.pairs.is_empty() {
            let mut pairs = std::mem::take(&mut self.pairs);
            for group in self.groups() {
                for (i, &a) in group.iter().enumerate() {
                    pairs.extend(group[..i].iter().map(|&b| (a.min(b), a.max(b))));
                }
            }
            self.pairs = pairs;
        }
        &self.pairs
    }

    fn groups(&self) -> impl Iterator<Item = &[Symbol]> {
        let starts = std::iter::once(&0).chain(&self.ends);
        starts.zip(&self.ends).map(|(&start, &end)| &self.variables[start..end])
    }
}
