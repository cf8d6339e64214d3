//! What divisibility says about sizes: a divisor of a numeral has few values, and a prime has no two
//! large factors.

use super::{factors, multiples, residues};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, arithmetic, numerals};
use crate::term::TermId;

/// Learns what limits the size of a divisor or of a factor, and leaves the rest to arithmetic.
pub fn by_sizes(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut divisors = Vec::new();
    let mut facts = Vec::new();
    for fact in cx.given() {
        match cx.read(fact.formula).parts() {
            ("||", &[divisor, _]) => divisors.push(divisor),
            ("e.", &[_, set]) if cx.name(set) == "Prime" => {
                facts.extend(factors::small_factors(cx, fact).unwrap_or_default());
            }
            _ => {}
        }
    }
    for term in arithmetic::numeric_terms(cx, Some(goal)) {
        match cx.read(term).parts() {
            ("gcd", _) => divisors.push(term),
            ("mod", &[_, modulus]) => divisors.push(modulus),
            _ => {}
        }
    }
    divisors.retain(|&divisor| cx.node(divisor).rigid != 0);
    divisors.dedup();
    cx.privately(|cx| {
        let before = cx.given().len();
        for divisor in divisors {
            facts.extend(multiples::constant_multiple(cx, divisor));
        }
        for fact in facts {
            cx.learn(fact);
        }
        let is_new = cx.given().len() > before;
        if is_new && let Some(fact) = cx.with_share(3, |cx| arithmetic::without_splits(cx, goal)) {
            return Some(fact);
        }
        let mut given = cx.given().into_iter();
        let by_values =
            given.find_map(|fact| cx.with_share(2, |cx| by_each_divisor(cx, goal, fact)));
        if by_values.is_some() || !is_new { by_values } else { arithmetic::by_arithmetic(cx, goal) }
    })
}

/// Proves the goal for each value that is left to the `d` of a fact `d || n`, where `n` is a numeral.
fn by_each_divisor(cx: &mut Reasoner, goal: TermId, fact: Fact) -> Option<Fact> {
    let ("||", &[divisor, multiple]) = cx.read(fact.formula).parts() else { return None };
    let mut least = whole(1);
    let mut most = whole(cx.natural(multiple)?);
    if cx.node(divisor).rigid == 0 || !cx.is_in(divisor, "NN") {
        return None;
    }
    for given in cx.given() {
        if let ("<" | "<_", &[left, right]) = cx.read(given.formula).parts() {
            match (cx.integer(left), cx.integer(right)) {
                (Some(bound), None) if right == divisor => least = least.max(whole(bound)),
                (None, Some(bound)) if left == divisor => most = most.min(whole(bound)),
                _ => {}
            }
        }
    }
    if &most - &least > whole(cx.settings.order.max_residues) {
        return None;
    }
    let ends = [cx.numeral(&least)?, cx.numeral(&most)?];
    let range = cx.make("...", &ends)?;
    let inside = cx.make("e.", &[divisor, range])?;
    let inside = cx.condition(inside)?;
    let each = numerals::over_range(cx, divisor, range, goal, &mut |cx| {
        cx.with_effort(0, |cx| residues::by_false_assumption(cx, goal).or_else(|| cx.settle(goal)))
            .or_else(|| arithmetic::by_arithmetic(cx, goal))
    })?;
    cx.detach(inside, each)
}
