//! Arithmetic modulo a numeral. It never builds the number itself, so powers may be huge, and a
//! variable needs only a known residue.

use num_traits::{One, Zero};

use super::operations;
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
        Some(count) if count <= 2_u8.into() => super::evaluate(cx, term)?,
        Some(count) => operations::lower_exponent(cx, term, &count.into())?,
    };
    residue_of_equal(cx, simpler, modulus)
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
