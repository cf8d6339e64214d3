//! Shows that a divisor divides a polynomial, as a combination of the multiples of it that are given.

use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::lattice::{self, WholeDivision, is_whole};
use crate::rules::ring::{Monomial, Polynomial};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, arithmetic, numerals, ring};
use crate::term::TermId;

/// Statements that get a divisibility from one fact.
const READINGS: &[&str] = &[
    "N e. NN & A e. ZZ & ( A mod N ) = 0 => N || A",
    "N e. NN & A e. ZZ & B e. ZZ & ( A mod N ) = ( B mod N ) => N || ( A - B )",
    "M e. ZZ & N e. ZZ & M =/= 0 & ( N / M ) e. ZZ => M || N",
    "A e. ZZ & -. 2 || A => 2 || ( A - 1 )",
    "M e. ZZ & N e. ZZ & K e. ZZ & K =/= 0 & ( K x. M ) || ( K x. N ) => M || N",
    "M e. ZZ & N e. ZZ & K e. ZZ & K =/= 0 & ( M x. K ) || ( N x. K ) => M || N",
    "P e. Prime & A e. ZZ & N e. NN & P || ( A ^ N ) => P || A",
    "( K gcd M ) = 1 & K e. ZZ & M e. ZZ & N e. ZZ & K || ( M x. N ) => K || N",
];

/// What is known to be a multiple of one divisor.
struct KnownMultiples {
    divisor: TermId,
    /// Facts `divisor || t`. The first is about the divisor itself.
    facts: Vec<Fact>,
    /// The polynomial of each fact's `t`, and after those the differences of the given equations.
    generators: Vec<Polynomial>,
}

/// Proves `divisor || term`.
pub fn multiple(cx: &mut Reasoner, divisor: TermId, term: TermId) -> Option<Fact> {
    cx.with_effort(0, |cx| {
        let known = KnownMultiples::new(cx, divisor, term)?;
        let goal = cx.make("||", &[divisor, term])?;
        cx.known(goal).or_else(|| known.prove(cx, term))
    })
}

/// The equation between `( term mod modulus )` and its value, where the modulus is a numeral.
pub fn remainder(cx: &mut Reasoner, term: TermId, modulus: TermId) -> Option<Fact> {
    cx.with_effort(0, |cx| KnownMultiples::new(cx, modulus, term)?.remainder(cx, term))
}

/// The same from the equation `( term mod m ) = r` alone, where `m` is a multiple of the modulus.
pub fn coarser_remainder(cx: &mut Reasoner, equation: Fact, modulus: TermId) -> Option<Fact> {
    let term = cx.matches("( A mod B ) = C", equation.formula)?[0];
    let mut known = KnownMultiples::only_itself(cx, modulus)?;
    let congruence = from_remainder(cx, equation)?;
    known.add(cx, congruence)?;
    known.remainder(cx, term)
}

/// `divisor || n` for a positive numeral `n`, if the multiples at hand combine to one.
pub fn constant_multiple(cx: &mut Reasoner, divisor: TermId) -> Option<Fact> {
    cx.with_effort(0, |cx| {
        let known = KnownMultiples::new(cx, divisor, divisor)?;
        let most = cx.settings.order.max_multiples;
        let constant = lattice::least_constant(&known.generators, most, &mut |it| cx.burn(it))?;
        let constant = cx.numeral(&constant)?;
        known.prove(cx, constant)
    })
}

/// The polynomial of a term, if its coefficients and its atoms are integers.
pub fn whole_polynomial(cx: &mut Reasoner, term: TermId) -> Option<Polynomial> {
    let polynomial = ring::polynomial(cx, term).filter(is_whole)?;
    let has_whole_atoms = polynomial.atoms().all(|atom| cx.is_in(ring::atom(cx, atom), "ZZ"));
    (has_whole_atoms && cx.is_in(term, "ZZ")).then_some(polynomial)
}

fn divide(
    cx: &mut Reasoner,
    target: &Polynomial,
    generators: &[Polynomial],
) -> Option<WholeDivision> {
    let most = cx.settings.order.max_multiples;
    lattice::divide(target, generators, most, &mut |work| cx.burn(work))
}

impl KnownMultiples {
    fn only_itself(cx: &mut Reasoner, divisor: TermId) -> Option<Self> {
        let own = whole_polynomial(cx, divisor)?;
        let itself = cx.by_with("N e. ZZ => N || N", &[divisor], &[])?;
        Some(Self { divisor, facts: vec![itself], generators: vec![own] })
    }

    /// All that may help to divide `term`.
    fn new(cx: &mut Reasoner, divisor: TermId, term: TermId) -> Option<Self> {
        let mut known = Self::only_itself(cx, divisor)?;
        for fact in divisibilities(cx, divisor, term) {
            known.add(cx, fact);
        }
        let goal = cx.make("||", &[divisor, term]);
        for other in arithmetic::numeric_terms(cx, goal) {
            if other != divisor
                && let Some(fact) = known.common_divisor(cx, other)
            {
                known.add(cx, fact);
            }
        }
        for equation in ring::numeric_equations(cx) {
            let [left, right] = cx.sides(equation);
            if let Some(left) = whole_polynomial(cx, left)
                && let Some(right) = whole_polynomial(cx, right)
            {
                known.generators.push(&left - &right);
            }
        }
        Some(known)
    }

    /// `divisor || term`, where that is the greatest common divisor of two multiples.
    fn common_divisor(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let ("gcd", &[a, b]) = cx.read(term).parts() else { return None };
        let both = [self.prove(cx, a)?, self.prove(cx, b)?];
        cx.by("K e. ZZ & M e. ZZ & N e. ZZ & K || M & K || N => K || ( M gcd N )", &both)
    }

    /// Adds a fact `d || t`, if the divisor evidently divides `d`.
    fn add(&mut self, cx: &mut Reasoner, mut fact: Fact) -> Option<()> {
        let [other, term] = cx.sides(fact);
        let polynomial = whole_polynomial(cx, term)?;
        if other != self.divisor {
            let itself = Self::only_itself(cx, self.divisor)?;
            let between = cx.make("||", &[self.divisor, other])?;
            let between = cx.condition(between).or_else(|| itself.prove(cx, other))?;
            let statement = "K e. ZZ & M e. ZZ & N e. ZZ & K || M & M || N => K || N";
            fact = cx.by(statement, &[between, fact])?;
        }
        self.facts.push(fact);
        self.generators.push(polynomial);
        Some(())
    }

    /// Proves `divisor || term`.
    fn prove(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let target = whole_polynomial(cx, term)?;
        let cofactors = self.cofactors(cx, &target)?;
        let mut parts: Vec<_> = self.facts.iter().zip(cofactors).collect();
        parts.retain(|(_, cofactor)| !cofactor.is_zero());
        let is_negative = |it: &Polynomial| it.leading().is_some_and(|term| term.1.is_negative());
        parts.sort_by_key(|(_, cofactor)| is_negative(cofactor));
        let mut sum = None;
        for (&fact, cofactor) in parts {
            sum = Some(match sum {
                None => times(cx, fact, &cofactor)?,
                Some(sum) if is_negative(&cofactor) => {
                    let next = times(cx, fact, &cofactor.scaled(&whole(-1)))?;
                    let statement =
                        "K e. ZZ & M e. ZZ & N e. ZZ & K || M & K || N => K || ( M - N )";
                    cx.by(statement, &[sum, next])?
                }
                Some(sum) => {
                    let next = times(cx, fact, &cofactor)?;
                    let statement =
                        "K e. ZZ & M e. ZZ & N e. ZZ & K || M & K || N => K || ( M + N )";
                    cx.by(statement, &[sum, next])?
                }
            });
        }
        let sum = sum.or_else(|| cx.by_with("N e. ZZ => N || 0", &[self.divisor], &[]))?;
        if cx.result(sum) == term {
            return Some(sum);
        }
        let equation = ring::by_ring(cx, cx.result(sum), term)?;
        cx.by("A R B & B = C => A R C", &[sum, equation])
    }

    /// The equation between `( term mod divisor )` and its value.
    fn remainder(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let size = cx.integer(self.divisor).filter(Signed::is_positive)?;
        let target = whole_polynomial(cx, term)?;
        let rest = divide(cx, &target, &self.generators)?.rest;
        if rest.degree() > 0 {
            return None;
        }
        let value = rest.coefficient(&Monomial::default()).to_integer().mod_floor(&size);
        if value.is_zero() {
            let fact = self.prove(cx, term)?;
            return cx.by("N e. NN & A e. ZZ & N || A => ( A mod N ) = 0", &[fact]);
        }
        let value = cx.numeral(&whole(value))?;
        let difference = cx.make("-", &[term, value])?;
        let fact = self.prove(cx, difference)?;
        let statement = "N e. NN & A e. ZZ & B e. ZZ & N || ( A - B ) => ( A mod N ) = ( B mod N )";
        let congruence = cx.by(statement, &[fact])?;
        cx.then(congruence, numerals::evaluate)
    }

    /// Cofactors for the generators that give `target`. Modulo a numeral they are kept small.
    fn cofactors(&self, cx: &mut Reasoner, target: &Polynomial) -> Option<Vec<Polynomial>> {
        let quotient = arithmetic::exact_quotient(cx, target, &self.generators[0]);
        if let Some(quotient) = quotient.filter(is_whole) {
            return Some(vec![quotient]);
        }
        let WholeDivision { rest, mut cofactors } = divide(cx, target, &self.generators)?;
        if !rest.is_zero() {
            return None;
        }
        if let Some(modulus) = cx.number(self.divisor).filter(|it| !it.is_zero()) {
            for number in 1..cofactors.len() {
                for (monomial, coefficient) in cofactors[number].clone().terms() {
                    // What is left is the least residue, and the positive one if there are two.
                    let mut excess = (coefficient / &modulus).round();
                    if (&excess * &modulus - coefficient) * whole(2) == modulus {
                        excess -= whole(1);
                    }
                    cofactors[number].add_term(monomial.clone(), -&excess * &modulus);
                    cofactors[0].add_multiple(&self.generators[number], monomial, &excess);
                }
            }
        }
        Some(cofactors)
    }
}

/// From `d || t` to `d || ( t x. cofactor )`.
fn times(cx: &mut Reasoner, fact: Fact, cofactor: &Polynomial) -> Option<Fact> {
    if *cofactor == Polynomial::constant(whole(1)) {
        return Some(fact);
    }
    let [divisor, term] = cx.sides(fact);
    let factor = ring::spelled(cx, cofactor)?;
    if divisor == term {
        return cx.by_with("M e. ZZ & N e. ZZ => M || ( M x. N )", &[term, factor], &[]);
    }
    let statement = "K e. ZZ & M e. ZZ & N e. ZZ & K || N => K || ( M x. N )";
    cx.by_with(statement, &[divisor, factor], &[fact])
}

/// The facts `d || t` that are given in any words, or that hold of the terms at hand.
fn divisibilities(cx: &mut Reasoner, divisor: TermId, term: TermId) -> Vec<Fact> {
    let mut found = Vec::new();
    let mut stated = Vec::new();
    let mut pending = cx.given();
    while let Some(fact) = pending.pop() {
        let name = cx.read(fact.formula).name;
        if name == "||" {
            found.push(fact);
        }
        if !matches!(name, "||" | "=" | "-." | "e.") {
            continue;
        }
        let reading = READINGS.iter().find_map(|statement| cx.by(statement, &[fact]));
        if let Some(reading) = reading.or_else(|| from_remainder(cx, fact)) {
            pending.push(reading);
            stated.extend(cx.sides(fact));
        }
    }
    let goal = cx.make("||", &[divisor, term]);
    for term in arithmetic::numeric_terms(cx, goal) {
        match cx.read(term).parts() {
            ("gcd", operands) => {
                let first = "M e. ZZ & N e. ZZ => ( M gcd N ) || M";
                let second = "M e. ZZ & N e. ZZ => ( M gcd N ) || N";
                found.extend([first, second].iter().filter_map(|it| cx.by_with(it, operands, &[])));
            }
            ("mod", _) if !stated.contains(&term) => {
                found.extend(cx.reflexive(term).and_then(|same| from_remainder(cx, same)));
            }
            _ => {}
        }
    }
    found
}

/// `m || ( a - r )` from `( a mod m ) = r`, or from the same turned round.
fn from_remainder(cx: &mut Reasoner, mut equation: Fact) -> Option<Fact> {
    if cx.name(equation.formula) != "=" {
        return None;
    } else if cx.read(cx.sides(equation)[0]).name != "mod" {
        equation = cx.symmetric(equation)?;
    }
    let remainder = cx.sides(equation)[0];
    let operands = cx.matches("( A mod B )", remainder)?;
    let statement = "A e. RR & B e. RR+ => ( A mod B ) = ( ( A mod B ) mod B )";
    let twice = cx.by_with(statement, &operands, &[])?;
    let congruence =
        cx.then(twice, |cx, outer| cx.replace_at(outer, &[Some(equation), None, None]))?;
    cx.by(READINGS[1], &[congruence])
}
