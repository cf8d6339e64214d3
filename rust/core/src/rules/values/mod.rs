//! Calculates without proof. The procedures use it to decide what is worth proving, and to refute.

mod calculator;
mod evaluator;
pub mod finite;
mod meanings;

pub use calculator::{is_member, least_factor, operate, relate};
pub use evaluator::{Assignment, Evaluation, Evaluator, Value};
pub use meanings::Meanings;
use num_bigint::BigInt;
use num_rational::BigRational;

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
