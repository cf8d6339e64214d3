//! Roots and logarithms of numerals, and denominators that hold roots.

use num_bigint::BigUint;
use num_traits::{One, Zero};

use super::FIELD_OPERATIONS;
use crate::rules::ring::Polynomial;
use crate::rules::values::{least_factor, whole};
use crate::rules::{Fact, Reasoner, numerals, ring};
use crate::term::TermId;

/// The equation between the numeral for `a` times `b`, or to the power `b`, and that calculation.
fn written_as(cx: &mut Reasoner, a: BigUint, operation: &str, b: BigUint) -> Option<Fact> {
    let parts = [cx.numeral(&whole(a))?, cx.numeral(&whole(b))?];
    let calculation = numerals::calculate(cx, operation, &parts)?;
    cx.symmetric(calculation)
}

/// Writes a composite numeral as a power of a prime, or as such a power times the other factors.
pub(super) fn by_least_prime(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let number = cx.natural(term).filter(|number| *number > BigUint::one())?;
    let prime = BigUint::from(least_factor(&number)?);
    let mut rest = number.clone();
    let mut count = 0_u32;
    while (&rest % &prime).is_zero() {
        rest /= &prime;
        count += 1;
    }
    if !rest.is_one() {
        written_as(cx, number / &rest, "x.", rest)
    } else if count > 1 {
        written_as(cx, prime, "^", count.into())
    } else {
        None
    }
}

/// The greatest square that divides a number above zero.
fn square_part(number: &BigUint) -> Option<BigUint> {
    let mut square = BigUint::one();
    let mut rest = number.clone();
    while !rest.is_one() {
        let prime = least_factor(&rest)?;
        rest /= prime;
        if (&rest % prime).is_zero() {
            rest /= prime;
            square *= BigUint::from(prime).pow(2);
        }
    }
    Some(square)
}

/// Calculates the argument of a root or a logarithm, or else factors it if it is a numeral.
pub(super) fn factor_argument(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let argument = cx.operands(term)[1];
    if cx.node(argument).rigid != 0 {
        return None;
    }
    let Some(number) = cx.natural(argument).filter(|number| !number.is_zero()) else {
        let value = numerals::evaluate(cx, argument).filter(|&it| cx.result(it) != argument)?;
        return cx.replace(term, &[value]);
    };
    let square = square_part(&number)?;
    let factored = if cx.read(term).name == "sqrt" && !square.is_one() {
        written_as(cx, square.clone(), "x.", number / square)
    } else {
        by_least_prime(cx, argument)
    };
    cx.replace(term, &[factored?])
}

/// Whether a term is made of numerals, `_i` and square roots by the field's operations.
fn is_algebraic(cx: &Reasoner, term: TermId) -> bool {
    match cx.read(term).parts() {
        ("_i", _) => true,
        (name, parts) if name == "sqrt" || FIELD_OPERATIONS.contains(&name) => {
            parts.iter().all(|&part| is_algebraic(cx, part))
        }
        _ => cx.natural(term).is_some(),
    }
}

/// Proves that an algebraic number is not zero: its product with its conjugates is a fraction that
/// is not.
pub(super) fn nonzero(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    if cx.node(term).rigid != 0 || !is_algebraic(cx, term) {
        return None;
    }
    let polynomial = ring::polynomial(cx, term).filter(|it| it.degree() > 0)?;
    let ideal = ring::ideal(cx, &[], polynomial.atoms())?;
    let mut norm = ring::reduced(cx, &ideal, polynomial)?;
    let mut conjugates = Polynomial::constant(whole(1));
    for &atom in ideal.atoms.iter().rev() {
        if norm.atoms().any(|own| own == atom) {
            let conjugate = norm.with_atom_negated(atom);
            conjugates = ring::product(cx, &conjugates, &conjugate)?;
            let product = ring::product(cx, &norm, &conjugate)?;
            norm = ring::reduced(cx, &ideal, product)?;
        }
    }
    if norm.is_zero() || norm.degree() > 0 {
        return None;
    }
    let value = ring::spelled(cx, &norm)?;
    let cofactor = ring::spelled(cx, &conjugates)?;
    let product = cx.make("x.", &[term, cofactor])?;
    let equation = ring::equal_in(cx, &ideal, product, value)?;
    let is_nonzero = cx.build("A =/= 0", &[value])?;
    let is_nonzero = cx.condition(is_nonzero)?;
    let whole = cx.by("A = B & B =/= C => A =/= C", &[equation, is_nonzero])?;
    cx.by("A e. CC & B e. CC & ( A x. B ) =/= 0 => A =/= 0", &[whole])
}

#[test]
fn the_square_part_leaves_no_square() {
    for number in 1..500_u32 {
        let greatest = (1..=number.isqrt()).rfind(|root| number.is_multiple_of(root * root));
        assert_eq!(square_part(&number.into()), greatest.map(|root| (root * root).into()));
    }
}
