//! Proves a consequence of some equations, by reducing it to an identity.
//!
//! It first tries to substitute the equations. Otherwise it adds up multiples of them, with whole
//! coefficients and as few equations as it can find.

use num_traits::{One, Signed};
use rustc_hash::FxHashSet;

use super::ideals::{Generator, Ideal, certificate, generated_by};
use super::identity::{by_identity, by_squaring_roots, is_identity};
use super::{Polynomial, common_scale, quotients, reading, replacement};
use crate::rules::normaliser::Calculation;
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// Multiples of equations, each as its cofactor and its equation.
type CofactorList = Vec<(Polynomial, Generator)>;

/// Proves `a = b` from the ideal's equations.
pub fn equal_in(cx: &mut Reasoner, ideal: &Ideal, a: TermId, b: TermId) -> Option<Fact> {
    if let Some(fact) = by_identity(cx, a, b) {
        return Some(fact);
    }
    cx.with_effort(0, |cx| {
        let polynomial = reading::difference(cx, a, b)?;
        let multiples = certificate(cx, ideal, &polynomial)?;
        if let Some(fact) = by_substitution(cx, &multiples, a, b) {
            return Some(fact);
        }
        let needs_only_squares = multiples.iter().all(|(_, generator)| {
            is_trivial(cx, generator.equation) || squares_root(cx, generator.equation)
        });
        if needs_only_squares && let Some(fact) = cx.writing(|cx| by_squaring_roots(cx, a, b)) {
            return Some(fact);
        }
        let has_reciprocal = polynomial.atoms().any(|it| is_reciprocal(cx, it));
        if has_reciprocal && let Some(fact) = without_denominators(cx, ideal, a, b) {
            return Some(fact);
        }
        let multiples = lightest(cx, ideal, &polynomial, multiples);
        cx.writing(|cx| by_multiples(cx, multiples, a, b))
    })
}

fn is_reciprocal(cx: &Reasoner, atom: u32) -> bool {
    cx.read(reading::atom(cx, atom)).name == "/"
}

/// Whether an equation is `( B x. ( 1 / B ) ) = 1` or another identity, and so need not be added.
fn is_trivial(cx: &Reasoner, equation: Fact) -> bool {
    let [left, right] = cx.sides(equation);
    is_identity(cx, left, right)
}

/// Whether the left side of an equation is the square of `_i` or of a square root.
fn squares_root(cx: &Reasoner, equation: Fact) -> bool {
    match cx.read(cx.sides(equation)[0]).parts() {
        ("^", &[base, exponent]) => cx.read(base).name == "sqrt" && cx.name(exponent) == "2",
        ("x.", &[a, b]) => cx.name(a) == "_i" && a == b,
        _ => false,
    }
}

/// Puts the equations of a certificate into the goal, if that leaves an identity.
fn by_substitution(
    cx: &mut Reasoner,
    multiples: &CofactorList,
    a: TermId,
    b: TermId,
) -> Option<Fact> {
    let mut equations: Vec<_> = multiples.iter().map(|(_, generator)| generator.equation).collect();
    equations.retain(|&equation| !is_trivial(cx, equation));
    replacement::by_replacing(cx, &equations, [a, b], by_identity)
}

/// Clears the goal's denominators first, so that no cofactor needs a reciprocal.
fn without_denominators(cx: &mut Reasoner, ideal: &Ideal, a: TermId, b: TermId) -> Option<Fact> {
    let mut generators = ideal.generators.clone();
    generators.retain(|generator| !is_trivial(cx, generator.equation));
    let smaller = generated_by(cx, generators);
    let left = reading::with_plain_atoms(cx, a)?;
    let right = reading::with_plain_atoms(cx, b)?;
    let sides = [left.term, right.term];
    let middle = quotients::by_numerators(cx, &FxHashSet::default(), sides, &mut |cx, a, b| {
        let polynomial = reading::difference(cx, a, b)?;
        let multiples = certificate(cx, &smaller, &polynomial)?;
        by_substitution(cx, &multiples, a, b)
            .or_else(|| cx.writing(|cx| by_multiples(cx, multiples, a, b)))
    })?;
    left.bridge(cx, middle, &right)
}

/// The factor that makes all coefficients of the cofactors whole.
fn whole_scale(multiples: &CofactorList) -> Number {
    let coefficients = multiples.iter().flat_map(|(cofactor, _)| cofactor.terms());
    let scale = common_scale(coefficients.map(|(_, coefficient)| coefficient));
    whole(scale.numer().clone())
}

/// About the work of multiplying out a certificate.
fn weight(multiples: &CofactorList) -> usize {
    let scale = whole_scale(multiples);
    let mut total = if scale.is_one() { 0 } else { 40 };
    for (cofactor, generator) in multiples {
        total += cofactor.scaled(&scale).weight() * generator.polynomial.terms().len();
    }
    total
}

/// Where the equations are not independent, the certificate without one of them may be lighter.
fn lightest(
    cx: &mut Reasoner,
    ideal: &Ideal,
    polynomial: &Polynomial,
    mut best: CofactorList,
) -> CofactorList {
    let count = ideal.generators.len();
    if count == best.len() && whole_scale(&best).is_one()
        || best.len() < 2
        || count > cx.settings.algebra.max_compared_equations
    {
        return best;
    }
    cx.with_share(4, |cx| {
        for (_, left_out) in best.clone() {
            let mut generators = ideal.generators.clone();
            generators.retain(|generator| generator.equation.id != left_out.equation.id);
            let smaller = generated_by(cx, generators);
            if let Some(other) = certificate(cx, &smaller, polynomial)
                && weight(&other) < weight(&best)
            {
                best = other;
            }
        }
    });
    best
}

/// Proves `a = b`, where `a - b` is the sum of the multiples.
fn by_multiples(
    cx: &mut Reasoner,
    mut multiples: CofactorList,
    a: TermId,
    b: TermId,
) -> Option<Fact> {
    multiples.retain(|(_, generator)| !is_trivial(cx, generator.equation));
    let scale = whole_scale(&multiples);
    let mut summands = Vec::new();
    for (cofactor, generator) in multiples {
        let [left, right] = cx.sides(generator.equation);
        // With every constant on the right, one side of the sum is often one side of the goal.
        if cx.node(left).rigid == 0 && cx.node(right).rigid != 0 {
            summands.push((cofactor.scaled(&-&scale), cx.symmetric(generator.equation)?));
        } else {
            summands.push((cofactor.scaled(&scale), generator.equation));
        }
    }
    if scale.is_one() {
        return by_sum(cx, summands, a, b);
    }
    let factor = cx.numeral(&scale)?;
    let left = cx.make("x.", &[factor, a])?;
    let right = cx.make("x.", &[factor, b])?;
    let scaled = by_sum(cx, summands, left, right)?;
    cx.by("A e. CC & B e. CC & C e. CC & C =/= 0 & ( C x. A ) = ( C x. B ) => A = B", &[scaled])
}

/// Proves `a = b`, where `a - b` is the sum of the equations, each times its cofactor.
fn by_sum(
    cx: &mut Reasoner,
    mut summands: Vec<(Polynomial, Fact)>,
    mut a: TermId,
    mut b: TermId,
) -> Option<Fact> {
    let is_negative = |cofactor: &Polynomial| cofactor.terms().all(|term| term.1.is_negative());
    let is_turned = summands.iter().all(|(cofactor, _)| is_negative(cofactor))
        || cx.node(a).rigid == 0 && cx.node(b).rigid != 0;
    if is_turned {
        std::mem::swap(&mut a, &mut b);
        for (cofactor, _) in &mut summands {
            *cofactor = cofactor.scaled(&whole(-1));
        }
    }
    summands.sort_by_key(|(cofactor, _)| is_negative(cofactor));
    let mut sum = None;
    for (cofactor, equation) in summands {
        sum = Some(match sum {
            None => multiple(cx, &cofactor, equation)?,
            Some(sum) if is_negative(&cofactor) => {
                let next = multiple(cx, &cofactor.scaled(&whole(-1)), equation)?;
                combine(cx, "-", sum, next)?
            }
            Some(sum) => {
                let next = multiple(cx, &cofactor, equation)?;
                combine(cx, "+", sum, next)?
            }
        });
    }
    let fact = by_one_equation(cx, sum?, a, b)?;
    if is_turned { cx.symmetric(fact) } else { Some(fact) }
}

fn multiple(cx: &mut Reasoner, cofactor: &Polynomial, equation: Fact) -> Option<Fact> {
    if *cofactor == Polynomial::constant(whole(1)) {
        return Some(equation);
    }
    let factor = reading::spelled(cx, cofactor)?;
    let product = cx.make("x.", &[factor, cx.sides(equation)[0]])?;
    cx.replace_at(product, &[None, None, Some(equation)])
}

fn combine(cx: &mut Reasoner, operation: &str, first: Fact, second: Fact) -> Option<Fact> {
    let both = cx.make(operation, &[cx.sides(first)[0], cx.sides(second)[0]])?;
    cx.replace_at(both, &[Some(first), None, Some(second)])
}

/// Proves `a = b` from an equation whose sides have the same difference.
fn by_one_equation(cx: &mut Reasoner, equation: Fact, a: TermId, b: TermId) -> Option<Fact> {
    let [left, right] = cx.sides(equation);
    let mut calculation = Calculation::new(a);
    if is_identity(cx, a, left) {
        for link in [by_identity(cx, a, left)?, equation, by_identity(cx, right, b)?] {
            calculation.push(cx, link);
        }
        return calculation.equation(cx);
    }
    let wanted = cx.make("-", &[a, b])?;
    let given = cx.make("-", &[left, right])?;
    let same = by_identity(cx, wanted, given)?;
    let vanishes = cx.by("A e. CC & A = B => ( A - B ) = 0", &[equation])?;
    let zero = cx.chain(same, vanishes)?;
    cx.by("A e. CC & B e. CC & ( A - B ) = 0 => A = B", &[zero])
}
