//! Arithmetic modulo a numeral. It never builds the number itself, so powers may be huge, and a
//! variable needs only a known residue.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Zero};

use super::digits;
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

const SUM: &str = "A e. RR & B e. RR & C e. RR & D e. RR & M e. RR+ & ( A mod M ) = ( B mod M ) \
    & ( C mod M ) = ( D mod M ) => ( ( A + C ) mod M ) = ( ( B + D ) mod M )";
const DIFFERENCE: &str = "A e. RR & B e. RR & C e. RR & D e. RR & M e. RR+ & ( A mod M ) = ( B mod M ) \
    & ( C mod M ) = ( D mod M ) => ( ( A - C ) mod M ) = ( ( B - D ) mod M )";
const PRODUCT: &str = "A e. ZZ & B e. ZZ & C e. ZZ & D e. ZZ & M e. RR+ & ( A mod M ) = ( B mod M ) \
    & ( C mod M ) = ( D mod M ) => ( ( A x. C ) mod M ) = ( ( B x. D ) mod M )";
const NEGATIVE: &str =
    "A e. RR & B e. RR & M e. RR+ & ( A mod M ) = ( B mod M ) => ( -u A mod M ) = ( -u B mod M )";
const POWER: &str = "A e. ZZ & B e. ZZ & C e. NN0 & M e. RR+ & ( A mod M ) = ( B mod M ) => ( ( A ^ C ) mod M ) = ( ( B ^ C ) mod M )";

/// The equation between `( term mod modulus )` and its value.
pub(super) fn residue(cx: &mut Reasoner, term: TermId, modulus: TermId) -> Option<Fact> {
    let compound = cx.read(term);
    let rule = match compound.parts() {
        ("+", _) => SUM,
        ("-", _) => DIFFERENCE,
        ("x.", _) => PRODUCT,
        ("-u", _) => NEGATIVE,
        ("^", &[base, exponent]) => {
            return residue_of_power(cx, term, base, exponent, modulus);
        }
        _ => {
            let mut equations = cx.equations_for(term).into_iter();
            return equations.find_map(|equation| residue_of_equal(cx, equation, modulus));
        }
    };
    let parts: Vec<_> = compound
        .parts()
        .1
        .iter()
        .map(|&part| congruent(cx, part, modulus))
        .collect::<Option<_>>()?;
    let reduced = cx.by(rule, &parts)?;
    cx.then(reduced, super::evaluate_operation)
}

/// `( term mod modulus ) = ( r mod modulus )`, for the least residue `r`.
fn congruent(cx: &mut Reasoner, term: TermId, modulus: TermId) -> Option<Fact> {
    let own = super::calculate(cx, "mod", &[term, modulus])?;
    let least = super::calculate(cx, "mod", &[cx.result(own), modulus])?;
    cx.meet(own, least)
}

/// The residue of the left side of an equation, from that of its right side.
fn residue_of_equal(cx: &mut Reasoner, equation: Fact, modulus: TermId) -> Option<Fact> {
    let remainder = cx.make("mod", &[cx.sides(equation)[0], modulus])?;
    let replaced = cx.replace_at(remainder, &[Some(equation), None, None])?;
    cx.then(replaced, super::evaluate)
}

fn residue_of_power(
    cx: &mut Reasoner,
    term: TermId,
    base: TermId,
    exponent: TermId,
    modulus: TermId,
) -> Option<Fact> {
    let least = congruent(cx, base, modulus)?;
    let residue = cx.operands(cx.result(least))[0];
    if residue != base {
        let reduced = cx.by_with(POWER, &[base, residue, exponent], &[least])?;
        return cx.then(reduced, super::evaluate);
    }
    let count = cx.natural(exponent);
    let simpler = match count {
        _ if cx.natural(base)?.is_one() => cx.rewrite("A e. ZZ => ( 1 ^ A ) = 1", term)?,
        None if cx.natural(base)?.is_zero() => cx.rewrite("A e. NN => ( 0 ^ A ) = 0", term)?,
        None => simpler_exponent(cx, term, exponent)?,
        Some(_) if cx.natural(base)?.is_zero() => super::evaluate(cx, term)?,
        Some(count) if count <= 2_u8.into() => super::evaluate(cx, term)?,
        Some(count) => {
            let reduced = by_squaring(cx, base, &count, modulus)?;
            return cx.then(reduced, super::evaluate);
        }
    };
    residue_of_equal(cx, simpler, modulus)
}

/// `( ( base ^ count ) mod modulus ) = ( r mod modulus )`, by squaring and multiplying.
fn by_squaring(cx: &mut Reasoner, base: TermId, count: &BigUint, modulus: TermId) -> Option<Fact> {
    let one = BigUint::one();
    let two = BigUint::from(2_u8);
    if count.is_one() {
        let power = cx.by_with("A e. NN0 => ( A ^ 1 ) = A", &[base], &[])?;
        let remainder = cx.make("mod", &[cx.sides(power)[0], modulus])?;
        return cx.replace_at(remainder, &[Some(power), None, None]);
    }
    let smaller = if count.is_odd() { count - &one } else { count / &two };
    let earlier = cx.nested(|cx| by_squaring(cx, base, &smaller, modulus))?;
    let residue = cx.natural(cx.operands(cx.result(earlier))[0])?;
    let factor = if count.is_odd() { cx.natural(base)? } else { residue.clone() };
    let divisor = cx.natural(modulus)?;
    let (quotient, rest) = (&residue * &factor).div_rem(&divisor);
    let divided = digits::multiply_and_add(cx, &quotient, &divisor, &rest)?;
    let factors = [cx.numeral(&whole(residue))?, cx.numeral(&whole(factor))?];
    let product = super::calculate(cx, "x.", &factors)?;
    let division = cx.meet(divided, product)?;
    if count.is_odd() {
        let exponent = digits::sum_of_naturals(cx, &smaller, &one)?;
        let rule = "N e. NN & A e. NN & B e. NN0 & D e. ZZ & K e. NN0 & M e. NN0 \
            & ( ( A ^ B ) mod N ) = ( K mod N ) & ( B + 1 ) = E & ( ( D x. N ) + M ) = ( K x. A ) \
            => ( ( A ^ E ) mod N ) = ( M mod N )";
        return cx.by(rule, &[earlier, exponent, division]);
    }
    let exponent = digits::product_of_naturals(cx, &two, &smaller)?;
    let rule = "N e. NN & A e. NN & B e. NN0 & D e. ZZ & K e. NN0 & M e. NN0 \
        & ( ( A ^ B ) mod N ) = ( K mod N ) & ( 2 x. B ) = E & ( ( D x. N ) + M ) = ( K x. K ) \
        => ( ( A ^ E ) mod N ) = ( M mod N )";
    cx.by(rule, &[earlier, exponent, division])
}

/// A power whose exponent is evaluated, or else taken apart.
fn simpler_exponent(cx: &mut Reasoner, term: TermId, exponent: TermId) -> Option<Fact> {
    match super::evaluate(cx, exponent) {
        Some(value) => cx.replace(term, &[value]),
        None => cx
            .rewrite(
                "A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B + C ) ) = ( ( A ^ B ) x. ( A ^ C ) )",
                term,
            )
            .or_else(|| {
                cx.rewrite(
                    "A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B x. C ) ) = ( ( A ^ B ) ^ C )",
                    term,
                )
            }),
    }
}
