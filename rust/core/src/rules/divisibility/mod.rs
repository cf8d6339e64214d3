//! Divisibility, congruences and greatest common divisors of integers with variables.
//!
//! `multiples` shows that a divisor divides a polynomial, from the multiples of it that are given.
//! Congruences and greatest common divisors are reduced to that. Where it is not enough, `residues`
//! goes through the residues of the variables. `factors` shows that a polynomial is not prime,
//! and `sizes` hands bounds on divisors and factors to arithmetic.

mod factors;
mod lattice;
mod multiples;
mod residues;
mod sizes;

use num_integer::Integer;
use num_traits::ToPrimitive;

use super::{Fact, Reasoner, Rule, numerals};
use crate::term::TermId;

/// Statements that put a claim about a greatest common divisor as divisibility.
const COMMON_DIVISORS: &[&str] = &[
    "( A gcd B ) e. NN0 & ( A gcd B ) || 1 => ( A gcd B ) = 1",
    "A e. NN0 & B e. NN0 & A || B & B || A => A = B",
];

/// Statements that take a divisibility apart by the shape of its sides.
const BY_SHAPE: &[&str] = &[
    "K e. ZZ & M e. ZZ & N e. ZZ & K || M & K || N => K || ( M gcd N )",
    "K e. ZZ & M e. ZZ & N e. ZZ & M || N => ( K x. M ) || ( K x. N )",
    "K e. ZZ & M e. ZZ & N e. ZZ & M || N => ( M x. K ) || ( N x. K )",
    "M e. ZZ & N e. ZZ & M || N => ( M ^ 2 ) || ( N ^ 2 )",
    "A e. ZZ & M e. NN0 & N e. ( ZZ>= ` M ) => ( A ^ M ) || ( A ^ N )",
    "M e. ZZ & N e. NN => M || ( M ^ N )",
    "M e. ZZ & N e. ZZ => M || ( M x. N )",
    "M e. ZZ & N e. ZZ => N || ( M x. N )",
];

pub struct Divisibility;

impl Rule for Divisibility {
    fn name(&self) -> &'static str {
        "divisibility"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        if is_about_divisors(cx, formula) {
            Some(1)
        } else {
            // What is given about divisors may bear on any claim about numbers.
            (matches!(cx.read(formula).name, "=" | "=/=" | "<" | "<_" | "or")
                && cx.is_arithmetic(formula))
            .then_some(2)
        }
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        cx.with_share(2, |cx| by_divisibility(cx, formula))
    }
}

fn is_about_divisors(cx: &Reasoner, formula: TermId) -> bool {
    let is_operation = |&term: &TermId| matches!(cx.read(term).name, "mod" | "gcd");
    match cx.read(formula).parts() {
        ("||", _) => true,
        ("e.", &[_, set]) if cx.name(set) == "Prime" => true,
        ("=" | "=/=" | "e." | "<" | "<_", parts) => parts.iter().any(is_operation),
        ("-." | "or" | "or3" | "<->", parts) => parts.iter().any(|&it| is_about_divisors(cx, it)),
        _ => false,
    }
}

fn by_divisibility(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let direct = match cx.read(goal).parts() {
        ("||", _) => divides(cx, goal),
        ("-.", &[atom]) if cx.name(atom) == "e." => factors::not_prime(cx, atom),
        ("-.", &[atom]) if cx.read(atom).name == "||" => by_given_denial(cx, atom),
        ("=/=", &[left, right]) if cx.effort >= 2 => residues::unequal(cx, left, right),
        ("=", &[left, right]) => equal(cx, left, right).or_else(|| {
            let turned = equal(cx, right, left)?;
            cx.symmetric(turned)
        }),
        _ => None,
    };
    direct
        .or_else(|| by_coprime_factors(cx, goal))
        .or_else(|| residues::by_residues(cx, goal))
        .or_else(|| sizes::by_sizes(cx, goal))
}

/// Refutes a divisibility from which another would follow that is given to be false.
fn by_given_denial(cx: &mut Reasoner, atom: TermId) -> Option<Fact> {
    cx.given().into_iter().find_map(|denial| {
        let operands = cx.matches("-. A || B", denial.formula)?;
        let implication =
            cx.assuming(atom, |cx, _| multiples::multiple(cx, operands[0], operands[1]))?;
        cx.by("-. ps & ( ph -> ps ) => -. ph", &[denial, implication])
    })
}

/// Proves that a numeral divides a term by two coprime factors of it, which have fewer residues.
fn by_coprime_factors(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("||", &[divisor, term]) = cx.read(goal).parts() else { return None };
    let number = cx.natural(divisor)?.to_u16().filter(|&number| number > 1)?;
    let is_unitary = |&factor: &u16| number % factor == 0 && factor.gcd(&(number / factor)) == 1;
    let factor = (2..number).find(is_unitary)?;
    let mut factors = Vec::new();
    let mut facts = Vec::new();
    for factor in [factor, number / factor] {
        let factor = cx.small_numeral(factor.into())?;
        let part = cx.make("||", &[factor, term])?;
        facts.push(cx.nested(|cx| by_divisibility(cx, part))?);
        factors.push(factor);
    }
    let statement =
        "K e. ZZ & M e. ZZ & N e. ZZ & ( M gcd N ) = 1 & M || K & N || K => ( M x. N ) || K";
    let both = cx.by(statement, &facts)?;
    let product = numerals::calculate(cx, "x.", &factors)?;
    cx.by("A = B & A R C => B R C", &[product, both])
}

/// Proves `( a x. b ) || ( c x. d )` from `a || c` and `b || d`.
fn by_both_factors(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let [a, b, c, d] = cx.matches("( A x. B ) || ( C x. D )", goal)?[..].try_into().ok()?;
    if a == c || b == d {
        return None;
    }
    let first = cx.build("( A x. B ) || ( C x. B )", &[a, b, c])?;
    let second = cx.build("( A x. B ) || ( A x. C )", &[c, b, d])?;
    let steps = [divides(cx, first)?, divides(cx, second)?];
    cx.by("K e. ZZ & M e. ZZ & N e. ZZ & K || M & M || N => K || N", &steps)
}

/// Proves an equation whose left side is a remainder or a greatest common divisor.
fn equal(cx: &mut Reasoner, left: TermId, right: TermId) -> Option<Fact> {
    let goal = cx.equation(left, right)?;
    let statements: &[&str] = match cx.read(left).name {
        "gcd" => COMMON_DIVISORS,
        "mod" => &[
            "N e. NN & A e. ZZ & B e. ZZ & N || ( A - B ) => ( A mod N ) = ( B mod N )",
            "N e. NN & A e. ZZ & N || A => ( A mod N ) = 0",
        ],
        _ => &[],
    };
    statements.iter().find_map(|statement| cx.conclude_by(statement, goal, &mut premise))
}

fn premise(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    if cx.read(formula).name == "||" { divides(cx, formula) } else { cx.condition(formula) }
}

/// Proves `divisor || term` without going through cases.
fn divides(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let [divisor, term] = cx.read(goal).parts().1.try_into().ok()?;
    cx.nested(|cx| {
        cx.with_effort(0, |cx| cx.condition(goal))
            .or_else(|| BY_SHAPE.iter().find_map(|it| cx.conclude_by(it, goal, &mut premise)))
            .or_else(|| by_both_factors(cx, goal))
            .or_else(|| multiples::multiple(cx, divisor, term))
    })
}
