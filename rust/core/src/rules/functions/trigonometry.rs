//! Sines and cosines of sums and multiples, and their values at multiples of `_pi / 12`.

use num_traits::{Signed, ToPrimitive};

use super::arguments::{Arguments, Multiplying, by_addition_law, with_argument};
use super::laws;
use crate::rules::ring::Polynomial;
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

/// The angles that the library knows, in twelfths of `_pi`, each with its sine and its cosine.
const KNOWN_ANGLES: &[(u32, &str, [&str; 2])] = &[
    (
        2,
        "( _pi / 6 )",
        ["=> ( sin ` ( _pi / 6 ) ) = ( 1 / 2 )", "=> ( cos ` ( _pi / 6 ) ) = ( ( sqrt ` 3 ) / 2 )"],
    ),
    (
        3,
        "( _pi / 4 )",
        [
            "=> ( sin ` ( _pi / 4 ) ) = ( 1 / ( sqrt ` 2 ) )",
            "=> ( cos ` ( _pi / 4 ) ) = ( 1 / ( sqrt ` 2 ) )",
        ],
    ),
    (
        4,
        "( _pi / 3 )",
        ["=> ( sin ` ( _pi / 3 ) ) = ( ( sqrt ` 3 ) / 2 )", "=> ( cos ` ( _pi / 3 ) ) = ( 1 / 2 )"],
    ),
    (6, "( _pi / 2 )", ["=> ( sin ` ( _pi / 2 ) ) = 1", "=> ( cos ` ( _pi / 2 ) ) = 0"]),
    (12, "_pi", ["=> ( sin ` _pi ) = 0", "=> ( cos ` _pi ) = -u 1"]),
    (24, "( 2 x. _pi )", ["=> ( sin ` ( 2 x. _pi ) ) = 0", "=> ( cos ` ( 2 x. _pi ) ) = 1"]),
];

/// The sine and the cosine of whole turns.
const TURNS: [&str; 2] = [
    "A e. ZZ => ( sin ` ( A x. ( 2 x. _pi ) ) ) = 0",
    "A e. ZZ => ( cos ` ( A x. ( 2 x. _pi ) ) ) = 1",
];

pub(super) fn split_angle(
    cx: &mut Reasoner,
    arguments: &mut Arguments,
    term: TermId,
) -> Option<Fact> {
    let which = usize::from(cx.read(term).name == "cos");
    let laws = [&laws::SINE, &laws::COSINE][which];
    let polynomial = ring::polynomial(cx, cx.operands(term)[1])?;
    if let Some(value) = at_whole_turns(cx, term, &polynomial, TURNS[which]) {
        return Some(value);
    }
    let Some(twelfths) = twelfths_of_pi(cx, &polynomial) else {
        return arguments.split(cx, term, laws, Multiplying::Doubling);
    };
    if let Some((_, angle, values)) = KNOWN_ANGLES.iter().find(|entry| entry.0 == twelfths) {
        let angle = cx.build(angle, &[])?;
        let respelled = with_argument(cx, term, angle)?;
        return cx.then(respelled, |cx, term| cx.rewrite(values[which], term));
    }
    let (first, operation, second) = match twelfths {
        1 => (4, "-", 3),
        5 => (3, "+", 2),
        7..=11 => (12, "-", 12 - twelfths),
        13..=23 => (twelfths - 12, "+", 12),
        _ if twelfths.is_multiple_of(24) => return None,
        _ => (twelfths % 24, "+", twelfths - twelfths % 24),
    };
    let parts = [angle_of(cx, first)?, angle_of(cx, second)?];
    let parts = cx.make(operation, &parts)?;
    by_addition_law(cx, term, parts, laws)
}

/// Writes `exp` of an imaginary argument by the cosine and the sine.
pub(super) fn by_euler(cx: &mut Reasoner, arguments: &mut Arguments, term: TermId) -> Option<Fact> {
    let polynomial = ring::polynomial(cx, cx.operands(term)[1])?;
    let angle = without_constant(cx, &polynomial, "_i")?;
    let angle = arguments.spelled(cx, &angle)?;
    let imaginary = cx.build("( _i x. A )", &[angle])?;
    let respelled = with_argument(cx, term, imaginary)?;
    let statement = "A e. CC => ( exp ` ( _i x. A ) ) = ( ( cos ` A ) + ( _i x. ( sin ` A ) ) )";
    cx.then(respelled, |cx, term| cx.rewrite(statement, term))
}

/// A polynomial of one term, divided by the constant with this name.
fn without_constant(cx: &Reasoner, polynomial: &Polynomial, name: &str) -> Option<Polynomial> {
    let constant = polynomial.atoms().find(|&atom| cx.name(ring::atom(cx, atom)) == name)?;
    polynomial.without_factor(constant)
}

/// The value by `statement`, if the angle is a whole multiple of `( 2 x. _pi )` other than that.
fn at_whole_turns(
    cx: &mut Reasoner,
    term: TermId,
    angle: &Polynomial,
    statement: &str,
) -> Option<Fact> {
    let count = without_constant(cx, angle, "_pi")?.scaled(&whole(2).recip());
    if !count.leading()?.1.is_integer() || count == Polynomial::constant(whole(1)) {
        return None;
    }
    let count = ring::spelled(cx, &count)?;
    let value = cx.by_with(statement, &[count], &[])?;
    let respelled = with_argument(cx, term, cx.operands(cx.sides(value)[0])[1])?;
    cx.chain(respelled, value)
}

/// How many times an angle holds `_pi / 12`, if that is a whole number above zero.
fn twelfths_of_pi(cx: &Reasoner, angle: &Polynomial) -> Option<u32> {
    let factor = without_constant(cx, angle, "_pi").filter(|factor| factor.degree() == 0)?;
    let count = factor.leading()?.1 * whole(12);
    if count.is_integer() && count.is_positive() { count.numer().to_u32() } else { None }
}

fn angle_of(cx: &mut Reasoner, twelfths: u32) -> Option<TermId> {
    if let Some((_, angle, _)) = KNOWN_ANGLES.iter().find(|entry| entry.0 == twelfths) {
        return cx.build(angle, &[]);
    }
    let factor = cx.numeral(&(whole(twelfths) / whole(12)))?;
    cx.build("( A x. _pi )", &[factor])
}
