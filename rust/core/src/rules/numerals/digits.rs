//! Proves sums, products, comparisons and memberships of natural numbers, digit by digit.

use num_bigint::BigUint;

use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// A number without its last digit, and that digit.
fn split(number: &BigUint) -> (BigUint, BigUint) {
    (number / 10_u8, number % 10_u8)
}

fn is(number: &BigUint, small: u8) -> bool {
    *number == BigUint::from(small)
}

fn is_digit(number: &BigUint) -> bool {
    *number < BigUint::from(10_u8)
}

/// Some versions of set.mm have a symbol for ten, and state these with it.
const DIGIT_BELOW: [&str; 2] = [
    "A e. NN & B e. NN0 & C e. NN0 & C < ; 1 0 => C < ; A B",
    "A e. NN & B e. NN0 & C e. NN0 & C < 10 => C < ; A B",
];
const FRONT_BELOW: [&str; 2] = [
    "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0 & C < ; 1 0 & A < B => ; A C < ; B D",
    "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0 & C < 10 & A < B => ; A C < ; B D",
];

fn term_for(cx: &mut Reasoner, number: &BigUint) -> Option<TermId> {
    cx.numeral(&whole(number.clone()))
}

/// That a number is in the set with this name.
pub(super) fn natural_in(cx: &mut Reasoner, number: &BigUint, set: &str) -> Option<Fact> {
    let term = term_for(cx, number)?;
    let goal = cx.membership(term, set)?;
    if let Some(fact) = cx.known(goal).or_else(|| cx.in_library(goal)) {
        return Some(fact);
    }
    let statement = match set {
        "ZZ" => "A e. NN0 => A e. ZZ",
        "RR+" => "A e. NN => A e. RR+",
        "RR" => "A e. NN0 => A e. RR",
        "CC" => "A e. NN0 => A e. CC",
        _ if is_digit(number) => return None,
        "NN0" => "A e. NN0 & B e. NN0 => ; A B e. NN0",
        "NN" if is(&split(number).1, 0) => "A e. NN => ; A 0 e. NN",
        "NN" => "A e. NN0 & B e. NN => ; A B e. NN",
        _ => return None,
    };
    cx.conclude(statement, goal, &[])
}

/// `number = ; front last`, with a front of zero for a digit.
fn two_places(cx: &mut Reasoner, number: &BigUint) -> Option<Fact> {
    let term = term_for(cx, number)?;
    if is_digit(number) {
        cx.by_with("A e. NN0 => A = ; 0 A", &[term], &[])
    } else {
        cx.reflexive(term)
    }
}

/// `( a operation b ) = result`
fn calculation(
    cx: &mut Reasoner,
    a: &BigUint,
    operation: &str,
    b: &BigUint,
    result: &BigUint,
) -> Option<TermId> {
    let operands = [term_for(cx, a)?, term_for(cx, b)?];
    let sides = [cx.make(operation, &operands)?, term_for(cx, result)?];
    cx.make("=", &sides)
}

/// The same as an entry of the database's tables, which may have a symbol for ten.
fn table_entry(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.in_library(goal).or_else(|| {
        let with_ten = cx.build("A = 10", &cx.operands(goal)[..1])?;
        let entry = cx.in_library(with_ten)?;
        let ten = cx.build("10 = ; 1 0", &[]).and_then(|formula| cx.in_library(formula))?;
        cx.chain(entry, ten).filter(|fact| fact.formula == goal)
    })
}

pub(super) fn sum_of_naturals(cx: &mut Reasoner, a: &BigUint, b: &BigUint) -> Option<Fact> {
    let goal = calculation(cx, a, "+", b, &(a + b))?;
    if let Some(fact) = cx.known(goal).or_else(|| cx.in_library(goal)) {
        return Some(fact);
    } else if is(b, 0) {
        return cx.conclude("A e. CC => ( A + 0 ) = A", goal, &[]);
    } else if is(a, 0) {
        return cx.conclude("A e. CC => ( 0 + A ) = A", goal, &[]);
    } else if is_digit(a) && is_digit(b) {
        return table_entry(cx, goal).or_else(|| {
            let swapped = calculation(cx, b, "+", a, &(a + b))?;
            let swapped = table_entry(cx, swapped)?;
            cx.by("A e. CC & B e. CC & ( A + B ) = C => ( B + A ) = C", &[swapped])
        });
    }
    if is_digit(a) {
        let swapped = sum_of_naturals(cx, b, a)?;
        return cx.by("A e. CC & B e. CC & ( A + B ) = C => ( B + A ) = C", &[swapped]);
    } else if is_digit(b) {
        return add_digit(cx, a, b);
    }
    let (a_front, a_last) = split(a);
    let (b_front, b_last) = split(b);
    let first = two_places(cx, a)?;
    let second = two_places(cx, b)?;
    let fronts = sum_of_naturals(cx, &a_front, &b_front)?;
    let lasts = sum_of_naturals(cx, &a_last, &b_last)?;
    if is_digit(&(a_last + b_last)) {
        let statement = "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0 & M = ; A B & N = ; C D \
            & ( A + C ) = E & ( B + D ) = F => ( M + N ) = ; E F";
        return cx.by(statement, &[first, second, fronts, lasts]);
    }
    let carried = add_to(cx, fronts, &1_u8.into())?;
    let statement = "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0 & F e. NN0 & M = ; A B & N = ; C D \
        & ( ( A + C ) + 1 ) = E & ( B + D ) = ; 1 F => ( M + N ) = ; E F";
    cx.by(statement, &[first, second, carried, lasts])
}

/// The sum of a number of several digits and one digit.
fn add_digit(cx: &mut Reasoner, number: &BigUint, digit: &BigUint) -> Option<Fact> {
    let (front, last) = split(number);
    let places = two_places(cx, number)?;
    let lasts = sum_of_naturals(cx, &last, digit)?;
    if is_digit(&(last + digit)) {
        let statement =
            "A e. NN0 & B e. NN0 & N e. NN0 & M = ; A B & ( B + N ) = C => ( M + N ) = ; A C";
        return cx.by(statement, &[places, lasts]);
    }
    let carried = sum_of_naturals(cx, &front, &1_u8.into())?;
    let statement = "A e. NN0 & B e. NN0 & C e. NN0 & N e. NN0 & M = ; A B & ( A + 1 ) = D \
        & ( B + N ) = ; 1 C => ( M + N ) = ; D C";
    cx.by(statement, &[places, carried, lasts])
}

/// The value of `( ( a x. b ) + c )`.
pub(super) fn multiply_and_add(
    cx: &mut Reasoner,
    a: &BigUint,
    b: &BigUint,
    c: &BigUint,
) -> Option<Fact> {
    let product = product_of_naturals(cx, a, b)?;
    add_to(cx, product, c)
}

/// From `X = value` to the value of `( X + addend )`.
fn add_to(cx: &mut Reasoner, equation: Fact, addend: &BigUint) -> Option<Fact> {
    let [left, value] = cx.sides(equation);
    let sum = sum_of_naturals(cx, &cx.natural(value)?, addend)?;
    let addend = term_for(cx, addend)?;
    let whole = cx.make("+", &[left, addend])?;
    let replaced = cx.replace_at(whole, &[Some(equation), None, None])?;
    cx.chain(replaced, sum)
}

pub(super) fn product_of_naturals(cx: &mut Reasoner, a: &BigUint, b: &BigUint) -> Option<Fact> {
    let goal = calculation(cx, a, "x.", b, &(a * b))?;
    if let Some(fact) = cx.known(goal).or_else(|| cx.in_library(goal)) {
        return Some(fact);
    }
    for (number, small, statement) in [
        (b, 0, "A e. CC => ( A x. 0 ) = 0"),
        (a, 0, "A e. CC => ( 0 x. A ) = 0"),
        (b, 1, "A e. CC => ( A x. 1 ) = A"),
        (a, 1, "A e. CC => ( 1 x. A ) = A"),
    ] {
        if is(number, small) {
            return cx.conclude(statement, goal, &[]);
        }
    }
    if is_digit(a) && is_digit(b) {
        return table_entry(cx, goal).or_else(|| {
            let swapped = calculation(cx, b, "x.", a, &(a * b))?;
            let swapped = table_entry(cx, swapped)?;
            cx.by("A e. CC & B e. CC & ( A x. B ) = C => ( B x. A ) = C", &[swapped])
        });
    } else if is_digit(a) || !is_digit(b) && b < a {
        // Taking the shorter factor apart leaves fewer partial products to add.
        return by_digits_of_second(cx, a, b);
    }
    let (front, last) = split(a);
    let low = product_of_naturals(cx, &last, b)?;
    let high = multiply_and_add(cx, &front, b, &(last * b / 10_u8))?;
    let premises = [two_places(cx, a)?, high, in_two_places(cx, low)?];
    let statement = "P e. NN0 & A e. NN0 & B e. NN0 & D e. NN0 & E e. NN0 & N = ; A B \
        & ( ( A x. P ) + E ) = C & ( B x. P ) = ; E D => ( N x. P ) = ; C D";
    cx.by(statement, &premises)
}

/// The product of `factor` and a number of several digits, which is taken apart.
fn by_digits_of_second(cx: &mut Reasoner, factor: &BigUint, number: &BigUint) -> Option<Fact> {
    let (front, last) = split(number);
    let low = product_of_naturals(cx, factor, &last)?;
    let high = multiply_and_add(cx, factor, &front, &(factor * last / 10_u8))?;
    let premises = [two_places(cx, number)?, high, in_two_places(cx, low)?];
    let statement = "P e. NN0 & A e. NN0 & B e. NN0 & D e. NN0 & E e. NN0 & N = ; A B \
        & ( ( P x. A ) + E ) = C & ( P x. B ) = ; E D => ( P x. N ) = ; C D";
    cx.by(statement, &premises)
}

/// A calculation with its value written as `; front last`.
fn in_two_places(cx: &mut Reasoner, equation: Fact) -> Option<Fact> {
    cx.then(equation, |cx, value| two_places(cx, &cx.natural(value)?))
}

/// `a < b`, which must be true.
pub(super) fn less(cx: &mut Reasoner, a: &BigUint, b: &BigUint) -> Option<Fact> {
    let sides = [term_for(cx, a)?, term_for(cx, b)?];
    let goal = cx.make("<", &sides)?;
    if let Some(fact) = cx.in_library(goal) {
        return Some(fact);
    } else if is_digit(b) {
        return None;
    } else if is(a, 0) {
        return cx.conclude("A e. NN => 0 < A", goal, &[]);
    } else if split(a).0 == split(b).0 {
        return cx.conclude("A e. NN0 & B e. NN0 & C e. NN & B < C => ; A B < ; A C", goal, &[]);
    }
    let versions = if is_digit(a) { DIGIT_BELOW } else { FRONT_BELOW };
    versions.into_iter().find_map(|statement| cx.conclude(statement, goal, &[]))
}
