//! Reads and writes numerals. A *value* is a numeral in lowest terms: `3`, `-u 3` or `( -u 3 / 4 )`.

use num_bigint::{BigInt, BigUint};
use num_traits::{One, Signed, Zero};

use super::Reasoner;
use crate::rules::values::{Number, is_small, whole};
use crate::term::TermId;

pub const NUMBER_SETS: &[&str] = &["NN", "NN0", "ZZ", "QQ", "RR+", "RR", "RR*", "CC"];

/// Notation whose values are numbers.
const NUMERIC: &[&str] = &[
    "+", "-", "x.", "/", "^", "^c", "-u", ";", "mod", "gcd", "lcm", "_C", "logb", "abs", "sqrt",
    "|_", "|^", "!", "log", "sum_", "prod_", "#", "_i",
];

impl Reasoner<'_, '_> {
    /// The number that a decimal numeral without leading zeros stands for.
    pub fn natural(&self, mut term: TermId) -> Option<BigUint> {
        let digit = |term| self.name(term).parse::<u8>().ok().filter(|&digit| digit < 10);
        let mut digits = Vec::new();
        while let (";", &[front, last]) = self.read(term).parts() {
            digits.push(digit(last)?);
            term = front;
        }
        digits.push(digit(term).filter(|&first| first > 0 || digits.is_empty())?);
        BigUint::from_radix_le(&digits, 10)
    }

    pub fn integer(&self, term: TermId) -> Option<BigInt> {
        match self.read(term).parts() {
            ("-u", &[magnitude]) => {
                self.natural(magnitude).filter(|n| !n.is_zero()).map(|n| -BigInt::from(n))
            }
            _ => self.natural(term).map(BigInt::from),
        }
    }

    /// The number that `term` stands for, if it is a value.
    pub fn number(&self, term: TermId) -> Option<Number> {
        let ("/", &[above, below]) = self.read(term).parts() else {
            return self.integer(term).map(whole);
        };
        let above = self.integer(above)?;
        let below = BigInt::from(self.natural(below)?);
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
        let text = number.numer().magnitude().to_string();
        let mut term = None;
        for at in 0..text.len() {
            let digit = self.make(&text[at..=at], &[])?;
            term = Some(term.map_or(Some(digit), |front| self.make(";", &[front, digit]))?);
        }
        if number.is_negative() { self.make("-u", &[term?]) } else { term }
    }

    pub fn small_numeral(&mut self, number: i64) -> Option<TermId> {
        self.numeral(&whole(number))
    }

    /// Whether a formula is about numbers, as far as its notation tells.
    pub fn is_arithmetic(&self, formula: TermId) -> bool {
        match self.read(formula).parts() {
            ("=" | "=/=", &[a, b]) => {
                self.is_number(a) || self.is_number(b) || self.request.is_root
            }
            ("e.", &[_, set]) => match self.read(set).name {
                "Prime" | "..." | "..^" | "ZZ>=" | "(,)" | "[,]" | "[,)" | "(,]" => true,
                "pair" => self.request.is_root,
                name => NUMBER_SETS.contains(&name),
            },
            ("A." | "E.", &[.., body]) | ("->", &[_, body]) => self.is_arithmetic(body),
            ("-." | "and" | "and3" | "or" | "or3" | "<->", parts) => {
                parts.iter().all(|&part| self.is_arithmetic(part))
            }
            (name, _) => matches!(name, "<" | "<_" | ">" | ">_" | "||"),
        }
    }

    /// Whether the notation of a term makes it a number.
    pub fn is_number(&self, term: TermId) -> bool {
        let name = self.read(term).name;
        name.starts_with(|first: char| first.is_ascii_digit()) || NUMERIC.contains(&name)
    }
}
