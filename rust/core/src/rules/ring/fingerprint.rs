//! Tests identities without proof, by evaluating both sides at one point modulo a large prime.
//!
//! Two different rational functions agree there only by a rare accident, and then the proof fails.

use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;
use xxhash_rust::xxh3::xxh3_64;

use super::complex;
use crate::rules::Reasoner;
use crate::term::TermId;

const PRIME: u64 = (1 << 61) - 1;

/// A value modulo the prime. It is kept as a quotient, which saves computing reciprocals.
#[derive(Clone, Copy)]
struct ValueModPrime {
    above: u64,
    below: u64,
}

fn times(a: u64, b: u64) -> u64 {
    (u128::from(a) * u128::from(b) % u128::from(PRIME)) as u64
}

impl ValueModPrime {
    fn whole(above: u64) -> Self {
        Self { above, below: 1 }
    }

    fn plus(self, other: Self) -> Self {
        let above = (times(self.above, other.below) + times(other.above, self.below)) % PRIME;
        Self { above, below: times(self.below, other.below) }
    }

    fn negated(self) -> Self {
        Self { above: (PRIME - self.above) % PRIME, below: self.below }
    }

    fn times(self, other: Self) -> Self {
        Self { above: times(self.above, other.above), below: times(self.below, other.below) }
    }

    fn reciprocal(self) -> Self {
        Self { above: self.below, below: self.above }
    }
}

/// Whether two terms are the same rational function of their atoms and of the `opaque` terms.
pub(super) fn are_identical(
    cx: &Reasoner,
    opaque: &FxHashSet<TermId>,
    a: TermId,
    b: TermId,
) -> bool {
    let difference = evaluate(cx, opaque, a).plus(evaluate(cx, opaque, b).negated());
    a == b || difference.above == 0 && difference.below != 0
}

fn evaluate(cx: &Reasoner, opaque: &FxHashSet<TermId>, term: TermId) -> ValueModPrime {
    let of = |operand| evaluate(cx, opaque, operand);
    let as_atom = || ValueModPrime::whole(xxh3_64(&term.0.to_le_bytes()) % PRIME);
    if opaque.contains(&term) {
        return as_atom();
    }
    match cx.read(term).parts() {
        ("+", &[a, b]) => of(a).plus(of(b)),
        ("-", &[a, b]) => of(a).plus(of(b).negated()),
        ("-u", &[a]) => of(a).negated(),
        ("x.", &[a, b]) => of(a).times(of(b)),
        ("/", &[a, b]) => of(a).times(of(b).reciprocal()),
        ("^", &[base, _]) => match complex::exponent(cx, term) {
            Some(count) => {
                let base = of(base);
                (0..count).fold(ValueModPrime::whole(1), |power, _| power.times(base))
            }
            None => as_atom(),
        },
        _ => match cx.natural(term).and_then(|number| (number % PRIME).to_u64()) {
            Some(number) => ValueModPrime::whole(number),
            None => as_atom(),
        },
    }
}
