//! Powers whose exponent is no numeral, logarithms to a base, factorials and binomials.

use super::arguments::{Arguments, Multiplying};
use super::{laws, surds};
use crate::rules::normaliser::Calculation;
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

/// Takes the base of a power apart, down to primes and atoms.
pub(super) fn split_base(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("^", &[base, exponent]) = cx.read(term).parts() else { return None };
    if cx.integer(exponent).is_some() {
        return None;
    }
    let factored = match cx.read(base).parts() {
        ("-u", &[magnitude]) if cx.name(magnitude) != "1" => {
            cx.rewrite("A e. CC => -u A = ( -u 1 x. A )", base)
        }
        ("+" | "-", _) => {
            let polynomial = ring::polynomial(cx, base)?;
            let plain = ring::spelled(cx, &polynomial).filter(|&it| it != base)?;
            let same = ring::by_identity(cx, base, plain)?;
            return cx.replace_at(term, &[Some(same), None, None]);
        }
        _ => surds::by_least_prime(cx, base),
    };
    let mut calculation = Calculation::new(term);
    if factored.is_some() {
        let replaced = cx.replace_at(term, &[factored, None, None])?;
        calculation.push(cx, replaced);
    }
    laws::OF_BASES.iter().find_map(|statement| calculation.rewrite(cx, statement))?;
    calculation.equation(cx)
}

pub(super) fn split_exponent(
    cx: &mut Reasoner,
    arguments: &mut Arguments,
    term: TermId,
) -> Option<Fact> {
    let ("^", &[base, exponent]) = cx.read(term).parts() else { return None };
    if cx.integer(exponent).is_some() {
        return None;
    } else if ring::polynomial(cx, exponent)?.degree() == 0 {
        return arguments.respell(cx, term);
    }
    // A base that may be zero cannot be divided by, so `( A ^ N )` goes down to
    // `( A ^ ( N - 1 ) )`.
    let is_nonzero = cx.build("A =/= 0", &[base])?;
    if cx.with_effort(0, |cx| cx.condition(is_nonzero)).is_none()
        && let Some(successor) = arguments.as_successor(cx, term)
        && let Some(lower) = cx.then(successor, |cx, it| cx.rewrite(laws::POWER.sum[0], it))
    {
        return Some(lower);
    }
    arguments.split(cx, term, &laws::POWER, Multiplying::CountLast)
}

/// Goes down to the least factorial in the problem whose argument differs only by a constant.
pub(super) fn factorial(
    cx: &mut Reasoner,
    arguments: &mut Arguments,
    term: TermId,
) -> Option<Fact> {
    let statement = "A e. NN0 => ( ! ` ( A + 1 ) ) = ( ( ! ` A ) x. ( A + 1 ) )";
    let successor = arguments.as_successor(cx, term);
    let lower = successor.and_then(|it| cx.then(it, |cx, it| cx.rewrite(statement, it)));
    lower.or_else(|| {
        let respelled = arguments.respell(cx, term)?;
        // The new argument may not show by its form that it is a natural number.
        let ends = cx.sides(respelled).map(|side| cx.operands(side)[1]);
        let premises = [ring::by_identity(cx, ends[0], ends[1])?, cx.member(ends[0], "NN0")?];
        cx.by("A = B & A e. C => B e. C", &premises)?;
        Some(respelled)
    })
}

/// Writes a binomial by factorials, and makes known that their arguments are natural numbers.
pub(super) fn binomial(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("_C", &[above, below]) = cx.read(term).parts() else { return None };
    let goal = cx.build("B e. ( 0 ... A )", &[above, below])?;
    let shifted = "A e. ZZ & B e. ZZ & B e. ( 1 ... A ) => ( B - 1 ) e. ( 0 ... ( A - 1 ) )";
    let inside = cx.conclude(shifted, goal, &[]).or_else(|| cx.condition(goal))?;
    cx.by("B e. ( 0 ... A ) => B e. NN0", &[inside])?;
    cx.by("B e. ( 0 ... A ) => A e. NN0", &[inside])?;
    cx.by("B e. ( M ... A ) => ( A - B ) e. NN0", &[inside])?;
    let statement =
        "B e. ( 0 ... A ) => ( A _C B ) = ( ( ! ` A ) / ( ( ! ` ( A - B ) ) x. ( ! ` B ) ) )";
    cx.by(statement, &[inside])
}

/// Writes a logarithm to any base as a quotient of natural ones.
pub(super) fn change_base(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("logb", &[base, argument]) = cx.read(term).parts() else { return None };
    let premises = [
        cx.by_with(r"A e. CC & A =/= 0 & A =/= 1 => A e. ( CC \ { 0 , 1 } )", &[base], &[])?,
        cx.by_with(r"A e. CC & A =/= 0 => A e. ( CC \ { 0 } )", &[argument], &[])?,
    ];
    let statement = r"A e. ( CC \ { 0 , 1 } ) & B e. ( CC \ { 0 } ) => ( A logb B ) = ( ( log ` B ) / ( log ` A ) )";
    cx.by(statement, &premises)
}
