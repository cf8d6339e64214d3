//! A polynomial is not prime if it has two factors that are at least two.

use super::multiples::whole_polynomial;
use crate::rules::ring::{Polynomial, common_scale};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, arithmetic, ring};
use crate::term::TermId;

const PRODUCT: &str = "A e. ( ZZ>= ` 2 ) & B e. ( ZZ>= ` 2 ) => -. ( A x. B ) e. Prime";

/// Refutes `term e. Prime`.
pub fn not_prime(cx: &mut Reasoner, atom: TermId) -> Option<Fact> {
    let term = cx.matches("A e. Prime", atom)?[0];
    let goal = cx.make("-.", &[atom])?;
    let mut by_shape = [PRODUCT, "A e. ZZ => -. ( A ^ 2 ) e. Prime"].into_iter();
    if let Some(fact) = by_shape.find_map(|statement| cx.conclude(statement, goal, &[])) {
        return Some(fact);
    }
    factorisations(cx, term)?.into_iter().find_map(|factors| {
        let composite = cx.by_with(PRODUCT, &factors, &[])?;
        let equation = equal_product(cx, term, factors)?;
        cx.transfer(goal, composite, equation)
    })
}

/// From `term e. Prime`, for each factorisation, the fact `-. ( 2 <_ a /\ 2 <_ b )`.
pub fn small_factors(cx: &mut Reasoner, prime: Fact) -> Option<Vec<Fact>> {
    let term = cx.matches("A e. Prime", prime.formula)?[0];
    let mut found = Vec::new();
    for factors in factorisations(cx, term)? {
        let both = cx.build(r"( 2 <_ A /\ 2 <_ B )", &factors)?;
        let equation = equal_product(cx, term, factors)?;
        let product = cx.by("A = B & A e. C => B e. C", &[equation, prime])?;
        let implication = cx.assuming(both, |cx, _| cx.by_with(PRODUCT, &factors, &[]))?;
        found.push(cx.by("ps & ( ph -> -. ps ) => -. ph", &[product, implication])?);
    }
    Some(found)
}

fn equal_product(cx: &mut Reasoner, term: TermId, factors: [TermId; 2]) -> Option<Fact> {
    let product = cx.make("x.", &factors)?;
    ring::by_ring(cx, term, product)
}

/// Some ways to write a term as a product: by its content, and by a linear factor, with either sign.
fn factorisations(cx: &mut Reasoner, term: TermId) -> Option<Vec<[TermId; 2]>> {
    let polynomial = whole_polynomial(cx, term).filter(|it| it.degree() > 0)?;
    let mut pairs = Vec::new();
    let scale = common_scale(polynomial.terms().map(|term| term.1));
    if scale != whole(1) {
        pairs.push([Polynomial::constant(scale.recip()), polynomial.scaled(&scale)]);
    }
    if let Some(pair) = arithmetic::linear_factor(cx, &polynomial) {
        let negated = pair.each_ref().map(|factor| factor.scaled(&whole(-1)));
        pairs.extend([pair, negated]);
    }
    let mut found = Vec::new();
    for [first, second] in pairs {
        found.push([ring::spelled(cx, &first)?, ring::spelled(cx, &second)?]);
    }
    Some(found)
}
