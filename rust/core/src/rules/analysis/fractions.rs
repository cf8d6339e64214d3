//! Reads a term as one fraction of two polynomials, without proof.

use num_traits::ToPrimitive;

use crate::rules::Reasoner;
use crate::rules::ring::{self, Polynomial};
use crate::rules::sums::Ranging;
use crate::rules::values::whole;
use crate::term::TermId;

pub struct Fraction {
    pub above: Polynomial,
    pub below: Polynomial,
}

impl Fraction {
    /// Only denominators that depend on the variable go below.
    pub fn of(cx: &mut Reasoner, ranging: Ranging, term: TermId) -> Option<Self> {
        let one = Polynomial::constant(whole(1));
        let (name, a, b) = match cx.read(term).parts() {
            (name @ ("+" | "-" | "x." | "/"), &[a, b]) if !ranging.is_constant(cx, term) => {
                (name, Self::of(cx, ranging, a)?, Self::of(cx, ranging, b)?)
            }
            ("-u", &[a]) => {
                let Self { above, below } = Self::of(cx, ranging, a)?;
                return Some(Self { above: above.scaled(&whole(-1)), below });
            }
            ("^", &[a, b]) if cx.natural(b).is_some() => {
                let base = Self::of(cx, ranging, a)?;
                let mut power = Self { above: one.clone(), below: one };
                for _ in 0..cx.natural(b)?.to_u16()? {
                    power.above = ring::product(cx, &power.above, &base.above)?;
                    power.below = ring::product(cx, &power.below, &base.below)?;
                }
                return Some(power);
            }
            _ => return Some(Self { above: ring::polynomial(cx, term)?, below: one }),
        };
        let first = ring::product(cx, &a.above, if name == "x." { &b.above } else { &b.below })?;
        let second = ring::product(cx, &a.below, &b.above)?;
        let both = ring::product(cx, &a.below, &b.below)?;
        Some(match name {
            "+" => Self { above: &first + &second, below: both },
            "-" => Self { above: &first - &second, below: both },
            "x." => Self { above: first, below: both },
            _ => Self { above: first, below: second },
        })
    }
}
