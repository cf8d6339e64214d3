//! Calculates with numerals.
//!
//! The *value* of a term is a numeral in lowest terms: `3`, `-u 3` or `( -u 3 / 4 )`. A term is
//! evaluated from its operands up. `operations` then takes one operation on values, down to the
//! `digits` of natural numbers. `relations` decides comparisons, divisibility and primality.

mod digits;
mod finite_sets;
mod operations;
mod ranges;
mod relations;
mod residues;

use num_bigint::{BigInt, BigUint};
use num_rational::BigRational;
use num_traits::{One, Signed, Zero};

pub use digits::Calculations;

use super::toolkit::{Fact, Question, Toolkit};
use crate::term::TermId;

pub type Number = BigRational;

/// The most bits of a number that is calculated, which is about 300 digits.
pub const MAX_BITS: u64 = 1000;

pub fn whole<T: Into<BigInt>>(number: T) -> Number {
    Number::from_integer(number.into())
}

/// The length of the numerator or the denominator, whichever is longer.
pub fn bits(number: &Number) -> u64 {
    number.numer().bits().max(number.denom().bits())
}

pub fn is_small(number: &Number) -> bool {
    bits(number) <= MAX_BITS
}

impl Toolkit<'_, '_> {
    /// The number that a decimal numeral without leading zeros stands for.
    pub fn natural(&self, mut term: TermId) -> Option<BigUint> {
        let digit = |term| self.name(term).parse::<u8>().ok().filter(|&digit| digit < 10);
        let mut digits = Vec::new();
        while let (";", &[front, last]) = self.view(term).parts() {
            digits.push(digit(last)?);
            term = front;
        }
        digits.push(digit(term).filter(|&first| first > 0 || digits.is_empty())?);
        BigUint::from_radix_le(&digits, 10)
    }

    pub fn integer(&self, term: TermId) -> Option<BigInt> {
        match self.view(term).parts() {
            ("-u", &[magnitude]) => {
                self.natural(magnitude).filter(|n| !n.is_zero()).map(|n| -BigInt::from(n))
            }
            _ => self.natural(term).map(BigInt::from),
        }
    }

    /// The number that `term` stands for, if it is a value.
    pub fn number(&self, term: TermId) -> Option<Number> {
        let ("/", &[above, below]) = self.view(term).parts() else {
            return self.integer(term).map(whole);
        };
        let (above, below) = (self.integer(above)?, BigInt::from(self.natural(below)?));
        let number = (below > BigInt::one()).then(|| Number::new(above, below.clone()))?;
        (*number.denom() == below).then_some(number)
    }

    /// The value for a number.
    pub fn numeral(&mut self, number: &Number) -> Option<TermId> {
        if !is_small(number) {
            return None;
        } else if !number.is_integer() {
            let parts = [
                self.numeral(&whole(number.numer().clone()))?,
                self.numeral(&whole(number.denom().clone()))?,
            ];
            return self.make("/", &parts);
        }
        let (text, mut term) = (number.numer().magnitude().to_string(), None);
        for at in 0..text.len() {
            let digit = self.make(&text[at..=at], &[])?;
            term = Some(term.map_or(Some(digit), |front| self.make(";", &[front, digit]))?);
        }
        if number.is_negative() { self.make("-u", &[term?]) } else { term }
    }

    pub fn small_numeral(&mut self, number: i64) -> Option<TermId> {
        self.numeral(&whole(number))
    }

    /// The equation between a term and its value.
    pub fn evaluate(&mut self, term: TermId) -> Option<Fact> {
        if self.number(term).is_some() {
            return self.reflexive(term);
        }
        self.remembering(Question::Value, term, |kit| {
            kit.evaluate_parts(term).or_else(|| kit.evaluate_equal(term))
        })
    }

    /// The same, with the number.
    pub fn value(&mut self, term: TermId) -> Option<(Number, Fact)> {
        let fact = self.evaluate(term)?;
        Some((self.number(self.result(fact))?, fact))
    }

    /// Evaluates the operation `name` on some terms.
    pub fn calculate(&mut self, name: &str, operands: &[TermId]) -> Option<Fact> {
        let term = self.make(name, operands)?;
        self.evaluate(term)
    }

    /// Evaluates a term from its operands alone.
    pub fn evaluate_parts(&mut self, term: TermId) -> Option<Fact> {
        match self.view(term).parts() {
            ("sum_" | "prod_", _) => self.evaluate_over_range(term),
            ("#", &[set]) => self.count(term, set),
            ("if", &[condition, ..]) => {
                let (fact, truth) = self.decide_by_atoms(condition)?;
                let rule = if truth {
                    "ph => if ( ph , A , B ) = A"
                } else {
                    "-. ph => if ( ph , A , B ) = B"
                };
                let chosen = self.rewrite_by(rule, term, &[fact])?;
                self.then(chosen, Self::evaluate)
            }
            ("mod", &[a, modulus])
                if self.natural(modulus).is_some() && self.number(a).is_none() =>
            {
                self.residue(a, modulus).or_else(|| self.evaluate_operation(term))
            }
            (name, _) if operations::NAMES.contains(&name) => self.evaluate_operation(term),
            _ => None,
        }
    }

    fn evaluate_operation(&mut self, term: TermId) -> Option<Fact> {
        let operands: Vec<_> = self
            .view(term)
            .parts()
            .1
            .iter()
            .map(|&part| self.evaluate(part))
            .collect::<Option<_>>()?;
        let on_values = self.replace(term, &operands)?;
        match self.result(on_values) {
            same if same == term => self.operate(term),
            _ => self.then(on_values, Self::evaluate),
        }
    }

    /// Evaluates a term through an equation that is given for it, or through its definition.
    fn evaluate_equal(&mut self, term: TermId) -> Option<Fact> {
        let mut equations = self.equations_for(term).into_iter();
        let stated = equations.find_map(|equation| self.then(equation, Self::evaluate));
        stated.or_else(|| {
            let simpler = self.unfold(term)?;
            self.then(simpler, Self::evaluate)
        })
    }

    /// The given equations that have `term` as a side, with that side on the left.
    pub fn equations_for(&mut self, term: TermId) -> Vec<Fact> {
        let given = self.given();
        let turned = |fact: Fact| match self.view(fact.formula).parts() {
            ("=", &[left, right]) if left == term && right != term => Some(fact),
            ("=", &[left, right]) if right == term && left != term => self.symmetric(fact),
            _ => None,
        };
        given.into_iter().filter_map(turned).collect()
    }
}
