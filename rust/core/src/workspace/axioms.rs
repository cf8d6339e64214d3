//! Which axioms each statement depends on.

use super::Dependencies;
use super::dependencies::is_axiom;
use crate::database::{Database, LabelId};
use crate::term::bits;

/// A set of axioms is a bitset, whose bits follow file order.
pub struct Axioms {
    labels: Vec<LabelId>,
    /// The words in one set.
    width: usize,
    /// The set of each statement, by label.
    sets: Vec<u64>,
}

impl Axioms {
    pub(super) fn new(database: &Database, dependencies: &Dependencies) -> Self {
        let all = || database.statements().map(|(label, _)| label);
        let labels: Vec<_> = all().filter(|&label| is_axiom(database, label)).collect();
        let width = labels.len().div_ceil(64);
        let mut sets = vec![0; width * database.statement_count()];
        for label in all() {
            let (earlier, own) = sets.split_at_mut(label.index() * width);
            for cited in dependencies.of(label).iter().filter(|&&cited| cited < label) {
                unite(own, &earlier[cited.index() * width..][..width]);
            }
            if let Ok(bit) = labels.binary_search(&label) {
                own[bit / 64] |= 1 << (bit % 64);
            }
        }
        Self { labels, width, sets }
    }

    pub fn none(&self) -> Vec<u64> {
        vec![0; self.width]
    }

    /// The set of a statement of the loaded database.
    pub fn of(&self, label: LabelId) -> &[u64] {
        &self.sets[label.index() * self.width..][..self.width]
    }

    pub fn members<'a>(&'a self, set: &'a [u64]) -> impl Iterator<Item = LabelId> + 'a {
        let words = set.iter().enumerate();
        words.flat_map(move |(at, &word)| bits(word).map(move |bit| self.labels[at * 64 + bit]))
    }

    pub fn contains(&self, set: &[u64], axiom: LabelId) -> bool {
        let bit = self.labels.binary_search(&axiom);
        bit.is_ok_and(|bit| set.get(bit / 64).is_some_and(|word| word >> (bit % 64) & 1 == 1))
    }
}

/// Adds the axioms of `more` to `set`.
pub fn unite(set: &mut [u64], more: &[u64]) {
    for (word, more) in set.iter_mut().zip(more) {
        *word |= more;
    }
}

/// How many axioms of `set` are not in `known`.
pub fn count_beyond(set: &[u64], known: &[u64]) -> u32 {
    set.iter().zip(known).map(|(word, known)| (word & !known).count_ones()).sum()
}
