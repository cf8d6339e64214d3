//! What set.mm's operations and relations give on rational numbers. Nothing here proves anything.
//!
//! Every function gives `None` where set.mm leaves the result undefined, where it is not rational,
//! and where it would be too large. Counterexamples rest on that.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{MAX_BITS, Number, is_small, whole};

/// The largest number that is tested for being prime.
const MAX_PRIME: u64 = 1 << 32;

pub fn operate(name: &str, operands: &[Number]) -> Option<Number> {
    let integer = |number: &Number| number.is_integer().then(|| number.to_integer());
    let count = |number: &Number| integer(number)?.to_u64().filter(|&count| count <= MAX_BITS);
    let result = match (name, operands) {
        (digits, []) => whole(digits.parse::<u8>().ok()?),
        (";", [a, b]) => whole(integer(a)?.to_biguint()? * 10_u8 + integer(b)?.to_biguint()?),
        ("-u", [a]) => -a,
        ("+", [a, b]) => a + b,
        ("-", [a, b]) => a - b,
        ("x.", [a, b]) => a * b,
        ("/", [a, b]) if !b.is_zero() => a / b,
        ("^", [a, b]) => power(a, &integer(b)?)?,
        ("^c", [a, b]) if b.is_integer() && !a.is_zero() => power(a, b.numer())?,
        ("^c", [a, b]) if a.is_positive() => power(&root(a, b.denom().to_u32()?)?, b.numer())?,
        ("sqrt", [a]) => root(a, 2)?,
        ("logb", [a, b]) if a.is_positive() && !a.is_one() => whole(logarithm(a, b)?),
        ("abs", [a]) => a.abs(),
        ("|_", [a]) => a.floor(),
        ("|^", [a]) => a.ceil(),
        ("!", [a]) => whole((1..=count(a)?).map(BigInt::from).product::<BigInt>()),
        ("_C", [n, k]) if count(n).is_some() && k.is_integer() && (k.is_negative() || k > n) => {
            whole(0)
        }
        ("_C", [n, k]) => whole(binomial(count(n)?, count(k)?)),
        ("mod", [a, b]) if b.is_positive() => a - b * (a / b).floor(),
        ("gcd", [a, b]) => whole(integer(a)?.gcd(&integer(b)?)),
        ("lcm", [a, b]) => whole(integer(a)?.lcm(&integer(b)?)),
        _ => return None,
    };
    Some(result).filter(is_small)
}

fn power(base: &Number, exponent: &BigInt) -> Option<Number> {
    if base.is_zero() && exponent.is_negative() {
        return None;
    }
    let bits = base.numer().bits().max(base.denom().bits()) - 1;
    let exponent = exponent.to_i32()?;
    (bits * u64::from(exponent.unsigned_abs()) <= MAX_BITS).then(|| base.pow(exponent))
}

/// The number of ways to choose `k` of `n`, where `k` is at most `n`.
fn binomial(n: u64, k: u64) -> BigUint {
    (0..k.min(n - k)).fold(BigUint::one(), |ways, chosen| ways * (n - chosen) / (chosen + 1))
}

/// The whole exponent that raises `base` to `number`. The base must be positive, and not one.
fn logarithm(base: &Number, number: &Number) -> Option<i32> {
    // The height of a fraction is the larger of its numerator and its denominator. The height of a
    // power is a power of the height, which leaves only the sign of the exponent open.
    let height = |fraction: &Number| fraction.numer().max(fraction.denom()).clone();
    let factor = height(base);
    let wanted = height(number);
    let mut reached = BigInt::one();
    let mut size = 0;
    while reached < wanted {
        reached *= &factor;
        size += 1;
    }
    [size, -size].into_iter().find(|&exponent| base.pow(exponent) == *number)
}

fn root(number: &Number, degree: u32) -> Option<Number> {
    if number.is_negative() || u64::from(degree) > MAX_BITS {
        return None;
    }
    let root = Number::new(number.numer().nth_root(degree), number.denom().nth_root(degree));
    (root.pow(degree as i32) == *number).then_some(root)
}

pub fn relate(name: &str, a: &Number, b: &Number) -> Option<bool> {
    Some(match name {
        "=" => a == b,
        "=/=" => a != b,
        "<" => a < b,
        "<_" => a <= b,
        ">" => a > b,
        ">_" => a >= b,
        "||" if a.is_integer() && b.is_integer() => {
            b.is_zero() || !a.is_zero() && (b / a).is_integer()
        }
        _ => return None,
    })
}

pub fn is_member(number: &Number, set: &str) -> Option<bool> {
    Some(match set {
        "CC" | "RR*" | "RR" | "QQ" | "_V" => true,
        "RR+" => number.is_positive(),
        "ZZ" => number.is_integer(),
        "NN0" => number.is_integer() && !number.is_negative(),
        "NN" => number.is_integer() && number.is_positive(),
        "Prime" if !number.is_integer() || *number < whole(2) => false,
        "Prime" => BigInt::from(least_factor(number.numer().magnitude())?) == *number.numer(),
        _ => return None,
    })
}

/// The least prime factor of a number above one.
pub fn least_factor(number: &BigUint) -> Option<u64> {
    let number = number.to_u64().filter(|&number| number <= MAX_PRIME)?;
    Some((2..=number.isqrt()).find(|factor| number % factor == 0).unwrap_or(number))
}

#[test]
fn binomials_and_logarithms_agree_with_their_definitions() {
    for (n, k) in (0..30_u64).flat_map(|n| (0..=n).map(move |k| (n, k))) {
        assert_eq!(binomial(n, k), num_integer::binomial(n, k).into());
    }
    let fraction = |above: i32, below: i32| whole(above) / whole(below);
    for base in [fraction(2, 1), fraction(1, 3), fraction(4, 9), fraction(10, 7)] {
        for exponent in -9..=9 {
            assert_eq!(logarithm(&base, &base.pow(exponent)), Some(exponent));
        }
        for number in [fraction(0, 1), fraction(-2, 1), fraction(2, 3), fraction(5, 1)] {
            assert_eq!(logarithm(&base, &number), None);
        }
    }
}
