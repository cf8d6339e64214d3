//! Inequalities between terms of one shape, and estimates of terms that are no polynomials.
//!
//! `structure` goes down both sides of a goal at once. The other modules derive estimates, which
//! arithmetic then takes as given: `bounds` replaces parts by their given bounds and compares like
//! terms, `triangle` relates absolute values, and `roots` encloses roots between numerals.

mod bounds;
mod laws;
mod roots;
mod structure;
mod triangle;

use rustc_hash::FxHashSet;

use super::{Fact, Reasoner, Rule, arithmetic};
use crate::term::TermId;

pub struct Monotonicity;

impl Rule for Monotonicity {
    fn name(&self) -> &'static str {
        "monotonicity"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        match cx.read(formula).name {
            "<" | "<_" => Some(0),
            "=" | "=/=" if cx.is_arithmetic(formula) => Some(1),
            _ => None,
        }
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let evident = cx.with_effort(0, |cx| structure::by_structure(cx, formula));
        if evident.is_some() || cx.effort == 0 {
            return evident;
        }
        let terms = arithmetic::numeric_terms(cx, Some(formula));
        if !terms.iter().any(|&term| is_nonlinear(cx, term)) {
            return None;
        }
        cx.with_share(3, |cx| by_monotonicity(cx, formula))
    }
}

/// Whether the top of a term is something that this rule knows more about than linear arithmetic does.
fn is_nonlinear(cx: &Reasoner, term: TermId) -> bool {
    let varies = |part: TermId| cx.node(part).rigid != 0;
    match cx.read(term).parts() {
        ("x.", &[a, b]) => varies(a) && varies(b),
        ("/", &[_, below]) => varies(below),
        ("^" | "!" | "|_" | "abs" | "sum_", _) => varies(term),
        (name, _) => matches!(name, "sqrt" | "exp" | "log" | "^c"),
    }
}

/// Tries the methods in the order of the lengths of their proofs.
fn by_monotonicity(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.nested(|cx| {
        cx.with_share(3, |cx| cx.with_effort(1, |cx| arithmetic::without_splits(cx, goal)))
            .or_else(|| cx.with_share(3, |cx| structure::by_structure(cx, goal)))
            .or_else(|| cx.with_share(2, |cx| by_estimates(cx, goal)))
            .or_else(|| by_inverse(cx, goal))
    })
}

/// Undoes the outermost operation of one side, by squaring or by clearing a denominator.
fn by_inverse(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut prove = |cx: &mut Reasoner, premise| match cx.read(premise).parts() {
        ("<" | "<_", &[left, _]) if cx.name(left) != "0" => by_monotonicity(cx, premise)
            .or_else(|| cx.with_share(2, |cx| arithmetic::without_splits(cx, premise))),
        _ => cx.condition(premise),
    };
    for &side in cx.read(goal).parts().1 {
        if !is_nonlinear(cx, side) && cx.read(side).name != "|_" {
            continue;
        }
        for statement in laws::under(laws::INVERSES, cx.read(side).name) {
            if let Some(fact) = cx.conclude_by(statement, goal, &mut prove) {
                return Some(fact);
            }
        }
    }
    None
}

/// Learns estimates of the terms at hand, and leaves the rest to arithmetic.
fn by_estimates(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.privately(|cx| {
        let before = cx.given().len();
        triangle::learn_absolute_values(cx, goal);
        // The goal's terms are worth bounding, and so are those in the bounds on them so far.
        let mut own_terms = Vec::new();
        let mut seen = FxHashSet::default();
        arithmetic::subterms(cx, goal, &mut seen, &mut own_terms);
        for fact in cx.given().into_iter().rev().skip(before) {
            if cx.read(fact.formula).parts().1.first().is_some_and(|left| seen.contains(left)) {
                arithmetic::subterms(cx, fact.formula, &mut seen, &mut own_terms);
            }
        }
        let terms = arithmetic::numeric_terms(cx, Some(goal));
        learn_standard_estimates(cx, &terms);
        roots::learn_integer_roots(cx);
        bounds::learn_cancellations(cx);
        bounds::learn_comparisons(cx, &own_terms, &terms);
        bounds::learn_bounds(cx, &own_terms);
        if let Some(fact) = roots::by_enclosing(cx, goal, &terms) {
            return Some(fact);
        } else if cx.given().len() == before {
            return None;
        }
        arithmetic::by_arithmetic(cx, goal)
    })
}

fn learn_standard_estimates(cx: &mut Reasoner, terms: &[TermId]) {
    for &term in terms {
        let is_polynomial = matches!(
            cx.read(term).parts(),
            ("^", &[_, exponent]) if cx.number(exponent).is_some()
        );
        if is_polynomial || !is_nonlinear(cx, term) {
            continue;
        }
        for (pattern, statement) in laws::ESTIMATES {
            if let Some(values) = cx.matches(pattern, term)
                && let Some(fact) = cx.by_with(statement, &values, &[])
            {
                cx.learn(fact);
            }
        }
    }
}
