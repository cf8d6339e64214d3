//! The order in which a lemma's hypotheses are solved, and how large a goal may be.
//!
//! Training follows proofs by the same rules, so stored weights depend on both.

use crate::term::{Bindings, Bound, Context, Terms, Theory};

/// How many nodes a goal may have, unless the theorem itself needs more.
const GOAL_SIZE: usize = 400;

/// The most nodes that a goal may have in `context`.
pub fn size_limit(context: &Context) -> usize {
    let statement = context.hypotheses.iter().map(|&(_, term)| term).chain([context.goal]);
    statement.map(|term| 2 * usize::from(context.terms[term].size)).fold(GOAL_SIZE, usize::max)
}

/// Which hypothesis to solve next: a ground one, or else the one with the best-known consequent,
/// since it is likely to have the fewest answers.
#[inline]
pub fn next_hypothesis(
    theory: &Theory,
    terms: &Terms,
    bindings: &Bindings,
    unsolved: impl Iterator<Item = (usize, Bound)> + Clone,
) -> Option<usize> {
    let mut rest = unsolved.clone();
    let (first, _) = rest.next()?;
    if rest.next().is_none() {
        return Some(first);
    }
    let mut best = (first, (0, 0));
    for (slot, hypothesis) in unsolved {
        let (Bound { term, base }, _) = bindings.resolve(terms, hypothesis);
        let size = |term| bindings.solid_size(terms, Bound::new(term, base), GOAL_SIZE);
        let (before, (consequent, open)) = match theory.implication(terms, term) {
            Some((antecedent, consequent)) => (Some(size(antecedent)), size(consequent)),
            None => (None, size(term)),
        };
        if !open && before.is_none_or(|(_, open)| !open) {
            return Some(slot);
        }
        let whole = consequent + before.map_or(0, |(size, _)| size + 1);
        if (consequent, whole) > best.1 {
            best = (slot, (consequent, whole));
        }
    }
    Some(best.0)
}

/// The most nodes of a goal of the clause view, where those of the lemma view may have `limit`.
pub fn sequent_limit(limit: usize) -> usize {
    3 * limit
}
