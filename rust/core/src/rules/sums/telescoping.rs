//! Sums whose terms are the differences of a sequence.

use super::alignment::equal_by_ring;
use super::binder::{Ranging, in_powers_of};
use super::conditions::{convert_body, inside, law_for};
use crate::rules::ring::Polynomial;
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, substitution};
use crate::term::TermId;

const RISING: &str = "( N + 1 ) e. ( ZZ>= ` M ) & N e. ZZ \
    & ( k e. ( M ... ( N + 1 ) ) -> A e. CC ) & ( k = j -> A = B ) & ( k = ( j + 1 ) -> A = C ) \
    & ( k = M -> A = D ) & ( k = ( N + 1 ) -> A = E ) \
    => sum_ j e. ( M ... N ) ( C - B ) = ( E - D )";
const FALLING: &str = "( N + 1 ) e. ( ZZ>= ` M ) & N e. ZZ \
    & ( k e. ( M ... ( N + 1 ) ) -> A e. CC ) & ( k = j -> A = B ) & ( k = ( j + 1 ) -> A = C ) \
    & ( k = M -> A = D ) & ( k = ( N + 1 ) -> A = E ) \
    => sum_ j e. ( M ... N ) ( B - C ) = ( D - E )";

/// Sums that the library states as they are.
const KNOWN_SUMS: &[&str] = &[
    "N e. NN0 => sum_ k e. ( 1 ... N ) k = ( ( ( N ^ 2 ) + N ) / 2 )",
    "N e. NN0 => sum_ k e. ( 0 ... ( N - 1 ) ) k = ( ( ( N ^ 2 ) - N ) / 2 )",
    "A e. CC & A =/= 1 & N e. NN0 \
        => sum_ k e. ( 0 ... ( N - 1 ) ) ( A ^ k ) = ( ( 1 - ( A ^ N ) ) / ( 1 - A ) )",
];

/// The value of a sum whose body is written as the difference of two neighbours.
pub fn telescope(cx: &mut Reasoner, sum: TermId) -> Option<Fact> {
    let (_, body) = Ranging::of(cx, sum)?;
    let ("-", &[minuend, subtrahend]) = cx.read(body).parts() else { return None };
    by_sequence(cx, sum, subtrahend, RISING).or_else(|| by_sequence(cx, sum, minuend, FALLING))
}

/// The value of a sum of a polynomial or of a geometric sequence.
pub fn closed_form(cx: &mut Reasoner, sum: TermId) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, sum)?;
    if ranging.kind != "sum_" || ranging.is_constant(cx, body) {
        return None;
    }
    if let Some(fact) = KNOWN_SUMS.iter().find_map(|statement| law_for(cx, statement, sum, &[])) {
        return Some(fact);
    }
    let sequence = match cx.read(body).parts() {
        ("^", &[ratio, exponent]) if exponent == ranging.member => {
            cx.build("( ( A ^ B ) / ( A - 1 ) )", &[ratio, exponent])?
        }
        _ => {
            let assumption = ranging.assumption(cx)?;
            let terms = inside(cx, assumption, |cx| ranging.constant_coefficients(cx, body))?;
            in_powers_of(cx, ranging.member, &antidifference(terms))?
        }
    };
    by_sequence(cx, sum, sequence, RISING)
}

/// The coefficients of the polynomial `G` for which `G(k + 1) - G(k)` has these coefficients.
fn antidifference(mut rest: Vec<Polynomial>) -> Vec<Polynomial> {
    let mut result = vec![Polynomial::default(); rest.len() + 1];
    for degree in (1..=rest.len()).rev() {
        result[degree] = rest[degree - 1].scaled(&whole(degree).recip());
        let mut binomial = whole(1);
        for (lower, coefficient) in rest.iter_mut().enumerate().take(degree) {
            *coefficient = &*coefficient - &result[degree].scaled(&binomial);
            binomial = binomial * whole(degree - lower) / whole(lower + 1);
        }
    }
    result
}

/// The value of a sum by `statement`, if its body is the difference of neighbours in `sequence`.
fn by_sequence(cx: &mut Reasoner, sum: TermId, sequence: TermId, statement: &str) -> Option<Fact> {
    let (ranging, _) = Ranging::of(cx, sum)?;
    let ("...", &[first, last]) = cx.read(ranging.domain).parts() else { return None };
    if ranging.kind != "sum_" || ranging.is_constant(cx, sequence) {
        return None;
    }
    let successor = cx.build("( A + 1 )", &[ranging.member])?;
    let next = cx.substituted(sequence, ranging.member, successor);
    let operands = if statement == RISING { [next, sequence] } else { [sequence, next] };
    let difference = cx.make("-", &operands)?;
    let plain = convert_body(cx, sum, &mut |cx, body| equal_by_ring(cx, body, difference))?;

    // The sequence keeps the sum's own variable, since the hypotheses speak of that one.
    let variable = cx.fresh_setvar(sum)?;
    let renamed = cx.then(plain, |cx, sum| substitution::rename(cx, sum, 0, variable))?;
    let index = cx.make("setvar", &[variable])?;
    let mut instances = Vec::new();
    for value in [index, cx.build("( A + 1 )", &[index])?, first, cx.build("( A + 1 )", &[last])?] {
        instances.push(ranging.instance(cx, sequence, value)?);
    }
    cx.then(renamed, |cx, sum| law_for(cx, statement, sum, &instances))
}

#[test]
fn the_antidifference_of_a_square_is_the_known_cubic() {
    let sixths = |count: i32| Polynomial::constant(whole(count) / whole(6));
    assert_eq!(antidifference([0, 0, 6].map(sixths).to_vec()), [0, 1, -3, 2].map(sixths));
}
