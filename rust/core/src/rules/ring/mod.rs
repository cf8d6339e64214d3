//! Polynomial and rational identities, and those that follow from given equations.
//!
//! Deciding and proving are kept apart. `reading` makes terms into polynomials, and `ideals`
//! decides what follows from equations between those. `combination` reduces such a consequence to
//! an identity, and `identity` finds a short proof of that.

mod chains;
mod combination;
mod complex;
mod fingerprint;
mod ideals;
mod identity;
mod library;
mod polynomial;
mod quotients;
mod reading;
mod replacement;

pub use combination::equal_in;
pub use ideals::{Ideal, ideal, reduced};
pub use identity::by_identity;
pub use polynomial::{Monomial, Polynomial, common_scale};
pub use reading::{atom, burn_for_walk, difference, polynomial, product, spelled, still_nonzero};

use super::{Fact, Reasoner};
use crate::term::TermId;

/// Proves `a = b` without the given equations if it can, then by putting them in, and else by
/// adding up their multiples.
pub fn by_ring(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    if let Some(fact) = without_equations(cx, a, b) {
        return Some(fact);
    }
    let mut given = cx.given();
    given.retain(|fact| cx.name(fact.formula) == "=");
    given.reverse();
    let replaced = cx.with_share(3, |cx| {
        cx.with_effort(0, |cx| replacement::by_replacing(cx, &given, [a, b], without_equations))
    });
    replaced.or_else(|| {
        let given = numeric_equations(cx);
        if given.is_empty() { None } else { by_equations(cx, &given, a, b) }
    })
}

fn without_equations(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    by_identity(cx, a, b).or_else(|| by_equations(cx, &[], a, b))
}

/// Proves `a = b` from some equations, and from what is known about their atoms.
pub fn by_equations(cx: &mut Reasoner, equations: &[Fact], a: TermId, b: TermId) -> Option<Fact> {
    let polynomial = difference(cx, a, b)?;
    let ideal = ideal(cx, equations, polynomial.atoms())?;
    if !reduced(cx, &ideal, polynomial)?.is_zero() {
        return None;
    }
    equal_in(cx, &ideal, a, b)
}

/// The given equations between complex numbers.
pub fn numeric_equations(cx: &mut Reasoner) -> Vec<Fact> {
    let mut facts = cx.given();
    facts.retain(|&fact| cx.name(fact.formula) == "=" && sides_are_in(cx, fact, "CC"));
    facts
}

pub fn sides_are_in(cx: &mut Reasoner, fact: Fact, set: &str) -> bool {
    cx.sides(fact).into_iter().all(|side| cx.is_in(side, set))
}
