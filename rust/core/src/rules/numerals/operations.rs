//! One operation on values. Most cases are rewritten to simpler ones, which are evaluated in turn.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{digits, fractions};
use crate::rules::values;
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

pub const NAMES: &[&str] = &[
    "10", ";", "-u", "+", "-", "x.", "/", "^", "^c", "sqrt", "abs", "|_", "|^", "!", "_C", "mod",
    "gcd", "lcm", "logb",
];

fn as_natural(number: &Number) -> Option<BigUint> {
    if number.is_integer() { number.numer().to_biguint() } else { None }
}

/// Evaluates a term whose operands are values.
pub(super) fn operate(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let compound = cx.read(term);
    let (name, terms) = compound.parts();
    let numbers: Vec<_> = terms.iter().map(|&part| cx.number(part)).collect::<Option<_>>()?;
    let number = values::operate(name, &numbers)?;
    let result = cx.numeral(&number)?;
    let goal = cx.make("=", &[term, result])?;
    if let Some(fact) = cx.known(goal).or_else(|| cx.in_library(goal)) {
        return Some(fact);
    }
    let has_fraction = numbers.iter().any(|operand| !operand.is_integer());
    match (name, &numbers[..]) {
        ("+" | "-" | "x." | "/", [a, b]) if has_fraction => fractions::operate(cx, term, a, b),
        (";", _) => {
            let rule = decimal_rule(cx)?;
            evaluate_by(cx, rule, term)
        }
        ("-u", [a]) if a.is_integer() => cx.rewrite("A e. CC => -u -u A = A", term),
        ("-u", _) => {
            evaluate_by(cx, "A e. CC & B e. CC & B =/= 0 => -u ( A / B ) = ( -u A / B )", term)
        }
        ("+", [a, b]) => add(cx, term, a, b),
        ("-", [a, b]) => subtract(cx, term, goal, a, b),
        ("x.", [a, b]) => multiply(cx, term, a, b),
        ("/", [a, b]) if !number.is_integer() => fractions::reduce(cx, term, a.numer(), b.numer()),
        ("/", _) => cx.conclude(
            "A e. CC & B e. CC & C e. CC & B =/= 0 & ( B x. C ) = A => ( A / B ) = C",
            goal,
            &[],
        ),
        ("^", [base, _]) if base.is_one() => cx.rewrite("A e. ZZ => ( 1 ^ A ) = 1", term),
        ("^", [base, exponent]) if base.is_negative() && *exponent == whole(2) && !has_fraction => {
            evaluate_by(cx, "A e. CC => ( -u A ^ 2 ) = ( A ^ 2 )", term)
        }
        ("^", [_, exponent]) => {
            let step = lower_exponent(cx, term, exponent.numer())?;
            cx.then(step, super::evaluate)
        }
        ("^c", [_, exponent]) if exponent.is_integer() => {
            evaluate_by(cx, "A e. CC & A =/= 0 & B e. ZZ => ( A ^c B ) = ( A ^ B )", term)
        }
        ("^c", [base, exponent]) => {
            let degree = whole(exponent.denom().clone());
            let parts = [
                cx.numeral(&values::operate("^c", &[base.clone(), degree.recip()])?)?,
                cx.numeral(&degree)?,
            ];
            let power = super::calculate(cx, "^c", &parts)?;
            let rule = "A e. RR+ & B e. RR & C e. CC => ( ( A ^c B ) ^c C ) = ( A ^c ( B x. C ) )";
            evaluate_as(cx, term, [Some(power), None], rule)
        }
        ("logb", [base, _]) => {
            let parts = [cx.numeral(base)?, result];
            let power = super::calculate(cx, "^", &parts)?;
            evaluate_as(
                cx,
                term,
                [None, Some(power)],
                "A e. RR+ & A =/= 1 & B e. ZZ => ( A logb ( A ^ B ) ) = B",
            )
        }
        ("sqrt", _) => {
            let square = super::calculate(cx, "x.", &[result, result])?;
            let rule = "A e. RR & 0 <_ A => ( sqrt ` ( A x. A ) ) = A";
            evaluate_as(cx, term, [None, Some(square)], rule)
        }
        ("abs", [a]) if a.is_negative() && a.is_integer() => {
            evaluate_by(cx, "A e. CC => ( abs ` -u A ) = ( abs ` A )", term)
        }
        ("abs", [a]) if a.is_negative() => {
            evaluate_by(cx, "A e. RR & A <_ 0 => ( abs ` A ) = -u A", term)
        }
        ("abs", _) => cx.rewrite("A e. RR & 0 <_ A => ( abs ` A ) = A", term),
        ("|_", [a]) if a.is_integer() => cx.rewrite("A e. ZZ => ( |_ ` A ) = A", term),
        ("|_", _) => {
            cx.conclude("A e. RR & B e. ZZ & B <_ A & A < ( B + 1 ) => ( |_ ` A ) = B", goal, &[])
        }
        ("|^", _) => evaluate_by(cx, "A e. RR => ( |^ ` A ) = -u ( |_ ` -u A )", term),
        ("!", _) => evaluate_by(cx, "A e. NN => ( ! ` A ) = ( ( ! ` ( A - 1 ) ) x. A )", term),
        ("_C", [n, k]) => choose(cx, term, n, k),
        ("mod", [a, b]) if a.is_integer() && b.is_integer() => {
            remainder(cx, term, &(a / b).floor(), result)
        }
        ("mod", _) => evaluate_by(
            cx,
            "A e. RR & B e. RR+ => ( A mod B ) = ( A - ( B x. ( |_ ` ( A / B ) ) ) )",
            term,
        ),
        ("gcd", [a, b]) => euclid(cx, term, a, b),
        ("lcm", [a, b]) if a.is_zero() || b.is_zero() => {
            cx.conclude(r"A e. ZZ & B e. ZZ & ( A = 0 \/ B = 0 ) => ( A lcm B ) = 0", goal, &[])
        }
        ("lcm", _) => {
            let product = cx.by_with(
                "A e. ZZ & B e. ZZ => ( ( A lcm B ) x. ( A gcd B ) ) = ( abs ` ( A x. B ) )",
                terms,
                &[],
            )?;
            let divisor = cx.make("gcd", terms)?;
            let commuted =
                cx.by_with("A e. CC & B e. CC => ( A x. B ) = ( B x. A )", &[divisor, term], &[])?;
            let product = cx.then(commuted, |_, _| Some(product))?;
            let quotient =
                cx.by("A e. CC & B e. CC & A =/= 0 & ( A x. B ) = C => B = ( C / A )", &[product])?;
            cx.then(quotient, super::evaluate)
        }
        _ => None,
    }
}

/// The rule that spells out `; A B`. Older versions of set.mm state it with a symbol for ten.
pub fn decimal_rule(cx: &mut Reasoner) -> Option<&'static str> {
    let versions = [
        "A e. NN0 & B e. NN0 => ; A B = ( ( ; 1 0 x. A ) + B )",
        "A e. NN0 & B e. NN0 => ; A B = ( ( 10 x. A ) + B )",
    ];
    versions.into_iter().find(|text| cx.has(text))
}

/// Rewrites by a rule, and evaluates what comes out.
pub(super) fn evaluate_by(cx: &mut Reasoner, rule: &str, term: TermId) -> Option<Fact> {
    let rewritten = cx.rewrite(rule, term)?;
    cx.then(rewritten, super::evaluate)
}

/// The same, after writing some operands as the calculations that give them.
pub(super) fn evaluate_as(
    cx: &mut Reasoner,
    term: TermId,
    calculations: [Option<Fact>; 2],
    rule: &str,
) -> Option<Fact> {
    let expanded = expand_operands(cx, term, calculations)?;
    cx.then(expanded, |cx, term| evaluate_by(cx, rule, term))
}

/// Each of `calculations` ends in one of the term's last two operands, and replaces it.
pub(super) fn expand_operands(
    cx: &mut Reasoner,
    term: TermId,
    calculations: [Option<Fact>; 2],
) -> Option<Fact> {
    let mut by_place = vec![None; cx.operands(term).len()];
    for (place, calculation) in [0, by_place.len() - 1].into_iter().zip(calculations) {
        by_place[place] = calculation.map_or(Some(None), |fact| cx.symmetric(fact).map(Some))?;
    }
    cx.replace_at(term, &by_place)
}

fn add(cx: &mut Reasoner, term: TermId, a: &Number, b: &Number) -> Option<Fact> {
    if let (Some(a), Some(b)) = (as_natural(a), as_natural(b)) {
        return digits::sum_of_naturals(cx, &a, &b);
    }
    let rule = match (a.is_negative(), b.is_negative()) {
        _ if b.is_zero() => "A e. CC => ( A + 0 ) = A",
        _ if a.is_zero() => "A e. CC => ( 0 + A ) = A",
        (true, true) => "A e. CC & B e. CC => ( -u A + -u B ) = -u ( A + B )",
        (true, false) => "A e. CC & B e. CC => ( -u A + B ) = -u ( A - B )",
        _ => "A e. CC & B e. CC => ( A + -u B ) = ( A - B )",
    };
    evaluate_by(cx, rule, term)
}

fn subtract(cx: &mut Reasoner, term: TermId, goal: TermId, a: &Number, b: &Number) -> Option<Fact> {
    match (as_natural(a), as_natural(b)) {
        (Some(a), Some(b)) if a >= b => {
            cx.conclude("A e. CC & B e. CC & C e. CC & ( B + C ) = A => ( A - B ) = C", goal, &[])
        }
        (Some(_), Some(_)) => {
            evaluate_by(cx, "A e. CC & B e. CC => ( A - B ) = -u ( B - A )", term)
        }
        (_, None) => evaluate_by(cx, "A e. CC & B e. CC => ( A - -u B ) = ( A + B )", term),
        (None, _) => evaluate_by(cx, "A e. CC & B e. CC => ( -u A - B ) = -u ( A + B )", term),
    }
}

fn multiply(cx: &mut Reasoner, term: TermId, a: &Number, b: &Number) -> Option<Fact> {
    if let (Some(a), Some(b)) = (as_natural(a), as_natural(b)) {
        return digits::product_of_naturals(cx, &a, &b);
    }
    let rule = match (a.is_negative(), b.is_negative()) {
        _ if a.is_one() => "A e. CC => ( 1 x. A ) = A",
        _ if b.is_one() => "A e. CC => ( A x. 1 ) = A",
        (true, true) => "A e. CC & B e. CC => ( -u A x. -u B ) = ( A x. B )",
        (true, false) => "A e. CC & B e. CC => ( -u A x. B ) = -u ( A x. B )",
        _ => "A e. CC & B e. CC => ( A x. -u B ) = -u ( A x. B )",
    };
    evaluate_by(cx, rule, term)
}

/// Writes a power with a whole exponent by smaller ones. An even exponent is halved.
pub fn lower_exponent(cx: &mut Reasoner, term: TermId, exponent: &BigInt) -> Option<Fact> {
    let direct = match exponent.to_u8() {
        _ if exponent.is_negative() => "A e. CC & B e. NN0 => ( A ^ -u B ) = ( 1 / ( A ^ B ) )",
        Some(0) => "A e. CC => ( A ^ 0 ) = 1",
        Some(1) => "A e. CC => ( A ^ 1 ) = A",
        Some(2) => "A e. CC => ( A ^ 2 ) = ( A x. A )",
        _ => return split_exponent(cx, term, exponent),
    };
    cx.rewrite(direct, term)
}

fn split_exponent(cx: &mut Reasoner, term: TermId, exponent: &BigInt) -> Option<Fact> {
    let calculation;
    let rule;
    if exponent.is_odd() {
        let parts = [cx.numeral(&whole(exponent - 1))?, cx.small_numeral(1)?];
        calculation = super::calculate(cx, "+", &parts)?;
        rule = "A e. CC & B e. NN0 => ( A ^ ( B + 1 ) ) = ( ( A ^ B ) x. A )";
    } else {
        let parts = [cx.numeral(&whole(exponent / 2))?, cx.small_numeral(2)?];
        calculation = super::calculate(cx, "x.", &parts)?;
        rule = "A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B x. C ) ) = ( ( A ^ B ) ^ C )";
    }
    let expanded = expand_operands(cx, term, [None, Some(calculation)])?;
    cx.then(expanded, |cx, term| cx.rewrite(rule, term))
}

fn choose(cx: &mut Reasoner, term: TermId, n: &Number, k: &Number) -> Option<Fact> {
    let rule = if k.is_negative() || k > n {
        r"A e. NN0 & B e. ZZ & ( B < 0 \/ A < B ) => ( A _C B ) = 0"
    } else if k.is_zero() {
        "A e. NN0 => ( A _C 0 ) = 1"
    } else if k + k > *n {
        "A e. NN0 & B e. ZZ => ( A _C B ) = ( A _C ( A - B ) )"
    } else {
        "B e. ( 1 ... A ) => ( A _C B ) = ( ( A _C ( B - 1 ) ) x. ( ( A - ( B - 1 ) ) / B ) )"
    };
    evaluate_by(cx, rule, term)
}

/// `( a mod b ) = rest`, for whole numbers.
fn remainder(cx: &mut Reasoner, term: TermId, quotient: &Number, rest: TermId) -> Option<Fact> {
    let reduced = "A e. RR & B e. RR+ & 0 <_ A & A < B => ( A mod B ) = A";
    if quotient.is_zero() {
        return cx.rewrite(reduced, term);
    }
    let factors = [cx.numeral(quotient)?, cx.operands(term)[2]];
    let multiple = cx.make("x.", &factors)?;
    let sum = super::calculate(cx, "+", &[rest, multiple])?;
    evaluate_as(
        cx,
        term,
        [Some(sum), None],
        "A e. RR & B e. RR+ & C e. ZZ => ( ( A + ( C x. B ) ) mod B ) = ( A mod B )",
    )
}

fn euclid(cx: &mut Reasoner, term: TermId, a: &Number, b: &Number) -> Option<Fact> {
    if let (Some(a), Some(b)) = (as_natural(a), as_natural(b))
        && a >= b
        && !b.is_zero()
    {
        let (quotient, rest) = a.div_rem(&b);
        let smaller = [cx.operands(term)[2], cx.numeral(&whole(rest.clone()))?];
        let premises = [
            super::calculate(cx, "gcd", &smaller)?,
            digits::multiply_and_add(cx, &quotient, &b, &rest)?,
        ];
        let rule = "K e. NN0 & R e. NN0 & N e. NN0 & ( N gcd R ) = G & ( ( K x. N ) + R ) = M \
            => ( M gcd N ) = G";
        return cx.by(rule, &premises);
    }
    let rule = if b.is_zero() && !a.is_negative() {
        "A e. NN0 => ( A gcd 0 ) = A"
    } else if b.is_zero() {
        "A e. ZZ => ( A gcd 0 ) = ( abs ` A )"
    } else if b.is_negative() {
        "A e. ZZ & B e. ZZ => ( A gcd -u B ) = ( A gcd B )"
    } else if a.is_negative() {
        "A e. ZZ & B e. NN => ( A gcd B ) = ( ( A mod B ) gcd B )"
    } else {
        "A e. ZZ & B e. ZZ => ( A gcd B ) = ( B gcd A )"
    };
    evaluate_by(cx, rule, term)
}
