//! The four operations where an operand is a fraction. Each becomes one quotient of whole numbers,
//! which is then reduced.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{One, Signed, Zero};

use super::operations::{evaluate_as, evaluate_by};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// Evaluates an operation on two values, of which at least one is no whole number.
pub(super) fn operate(cx: &mut Reasoner, term: TermId, a: &Number, b: &Number) -> Option<Fact> {
    let rule = match (cx.read(term).name, a.is_integer(), b.is_integer()) {
        ("+", ..) if b.is_zero() => "A e. CC => ( A + 0 ) = A",
        ("+", ..) if a.is_zero() => "A e. CC => ( 0 + A ) = A",
        ("-", ..) if b.is_zero() => "A e. CC => ( A - 0 ) = A",
        ("+" | "-", ..) => return add_or_subtract(cx, term, a, b),
        ("x.", ..) if a.is_one() => "A e. CC => ( 1 x. A ) = A",
        ("x.", ..) if b.is_one() => "A e. CC => ( A x. 1 ) = A",
        ("x.", true, _) if a.numer() == b.denom() => {
            "A e. CC & B e. CC & B =/= 0 => ( B x. ( A / B ) ) = A"
        }
        ("x.", _, true) if a.denom() == b.numer() => {
            "A e. CC & B e. CC & B =/= 0 => ( ( A / B ) x. B ) = A"
        }
        ("x.", true, _) => {
            "A e. CC & B e. CC & C e. CC & C =/= 0 => ( A x. ( B / C ) ) = ( ( A x. B ) / C )"
        }
        ("x.", _, true) => {
            "A e. CC & B e. CC & C e. CC & B =/= 0 => ( ( A / B ) x. C ) = ( ( A x. C ) / B )"
        }
        ("x.", ..) => {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 \
                => ( ( A / B ) x. ( C / D ) ) = ( ( A x. C ) / ( B x. D ) )"
        }
        (_, true, _) => {
            "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 \
                => ( A / ( B / C ) ) = ( ( A x. C ) / B )"
        }
        (_, _, true) => {
            "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 \
                => ( ( A / B ) / C ) = ( A / ( B x. C ) )"
        }
        _ => {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & C =/= 0 & D =/= 0 \
                => ( ( A / B ) / ( C / D ) ) = ( ( A x. D ) / ( B x. C ) )"
        }
    };
    evaluate_by(cx, rule, term)
}

fn add_or_subtract(cx: &mut Reasoner, term: TermId, a: &Number, b: &Number) -> Option<Fact> {
    let is_sum = cx.read(term).name == "+";
    if !a.is_integer() && !b.is_integer() && a.denom().gcd(b.denom()).is_one() {
        let rule = if is_sum {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 \
                    => ( ( A / B ) + ( C / D ) ) = ( ( ( A x. D ) + ( C x. B ) ) / ( B x. D ) )"
        } else {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 \
                    => ( ( A / B ) - ( C / D ) ) = ( ( ( A x. D ) - ( C x. B ) ) / ( B x. D ) )"
        };
        return evaluate_by(cx, rule, term);
    }
    let common = whole(a.denom().lcm(b.denom()));
    let mut widened = [None, None];
    for (calculation, number) in widened.iter_mut().zip([a, b]) {
        if number.denom() != common.numer() {
            let parts = [cx.numeral(&(number * &common))?, cx.numeral(&common)?];
            *calculation = Some(super::calculate(cx, "/", &parts)?);
        }
    }
    let rule = if is_sum {
        "A e. CC & B e. CC & C e. CC & C =/= 0 \
                => ( ( A / C ) + ( B / C ) ) = ( ( A + B ) / C )"
    } else {
        "A e. CC & B e. CC & C e. CC & C =/= 0 \
                => ( ( A / C ) - ( B / C ) ) = ( ( A - B ) / C )"
    };
    evaluate_as(cx, term, widened, rule)
}

/// Evaluates a quotient of two whole numbers that is neither whole nor in lowest terms.
pub(super) fn reduce(cx: &mut Reasoner, term: TermId, a: &BigInt, b: &BigInt) -> Option<Fact> {
    if b.is_negative() && a.is_negative() {
        return evaluate_by(cx, "A e. CC & B e. CC & B =/= 0 => ( -u A / -u B ) = ( A / B )", term);
    } else if b.is_negative() {
        return evaluate_by(cx, "A e. CC & B e. CC & B =/= 0 => ( A / -u B ) = -u ( A / B )", term);
    }
    let divisor = a.gcd(b);
    let mut factored = [None, None];
    for (calculation, number) in factored.iter_mut().zip([a, b]) {
        let parts = [cx.numeral(&whole(number / &divisor))?, cx.numeral(&whole(divisor.clone()))?];
        *calculation = Some(super::calculate(cx, "x.", &parts)?);
    }
    evaluate_as(
        cx,
        term,
        factored,
        "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 \
            => ( ( A x. C ) / ( B x. C ) ) = ( A / B )",
    )
}
