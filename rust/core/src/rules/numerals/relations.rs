//! Decides statements about terms that have values: comparisons, divisibility, and membership.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::{digits, finite_sets, primes};
use crate::rules::values::whole;
use crate::rules::values::{is_member, least_factor, relate};
use crate::rules::{Fact, Reasoner, closure};
use crate::term::TermId;

/// Proves an atomic formula about terms that have values, or the negation of one.
pub fn by_calculation(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let (atom, is_true) = match cx.read(goal).parts() {
        ("-.", &[atom]) => (atom, false),
        _ => (goal, true),
    };
    let (fact, truth) = decide_by_calculation(cx, atom, Some(is_true))?;
    if truth == is_true { Some(fact) } else { None }
}

/// Proves an atomic formula or its negation, whichever is true and is not against `wanted`.
pub fn decide_by_calculation(
    cx: &mut Reasoner,
    atom: TermId,
    wanted: Option<bool>,
) -> Option<(Fact, bool)> {
    let compound = cx.read(atom);
    let (name, &[left, right]) = compound.parts() else { return None };
    if name == "||" && cx.natural(left).is_some_and(|n| !n.is_zero()) && cx.number(right).is_none()
    {
        // The remainder may be known where the number is too large, or has variables.
        let remainder = cx.rewrite("A e. NN & B e. ZZ => ( A || B <-> ( B mod A ) = 0 )", atom)?;
        let (fact, truth) = decide_by_calculation(cx, cx.result(remainder), wanted)?;
        return Some((cx.carry_back(fact, truth, remainder)?, truth));
    }
    if name == "e." && cx.node(right).size > 1 {
        return finite_sets::decide_membership(cx, atom).filter(|found| wanted != Some(!found.1));
    }
    if !["=", "=/=", "<", "<_", ">", ">_", "||", "e."].contains(&name) {
        return None;
    }
    let (a, first) = super::value(cx, left)?;
    let (truth, values) = if name == "e." {
        (is_member(&a, cx.name(right))?, vec![first])
    } else {
        let (b, second) = super::value(cx, right)?;
        (relate(name, &a, &b)?, vec![first, second])
    };
    if wanted == Some(!truth) {
        return None;
    } else if name == "=" && truth {
        return Some((cx.meet(values[0], values[1])?, true));
    }
    let mut by_place = vec![None; cx.operands(atom).len()];
    by_place[0] = Some(first);
    *by_place.last_mut()? = values.get(1).copied();
    let on_values = cx.replace_at(atom, &by_place)?;
    let plain = cx.result(on_values);
    let fact = if truth { confirm(cx, plain)? } else { deny(cx, plain)? };
    Some((cx.carry_back(fact, truth, on_values)?, truth))
}

/// Proves a true statement about values.
fn confirm(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    if let Some(fact) = cx.known(goal).or_else(|| cx.in_library(goal)) {
        return Some(fact);
    }
    let compound = cx.read(goal);
    let (name, &[left, right]) = compound.parts() else { return None };
    let a = cx.number(left)?;
    let b = cx.number(right);
    let rule = match (name, b) {
        ("e.", _) if cx.name(right) == "Prime" => {
            return primes::prime(cx, goal, left, &a.numer().to_biguint()?);
        }
        ("e.", _) => return number_in_set(cx, goal, left, cx.name(right)),
        ("<", Some(b)) => match (cx.natural(left), cx.natural(right)) {
            (Some(a), Some(b)) => return digits::less(cx, &a, &b),
            _ if a.is_zero() && b.is_positive() => "A e. RR+ => 0 < A",
            _ if !a.is_integer() => {
                "A e. RR & B e. RR & C e. RR & 0 < C & A < ( C x. B ) => ( A / C ) < B"
            }
            _ if !b.is_integer() => {
                "A e. RR & B e. RR & C e. RR & 0 < C & ( A x. C ) < B => A < ( B / C )"
            }
            _ if b.is_negative() => "A e. RR & B e. RR & B < A => -u A < -u B",
            _ if b.is_zero() => "A e. RR & 0 < A => -u A < 0",
            _ => {
                let zero = cx.small_numeral(0)?;
                let statement = "A e. RR & B e. RR & C e. RR & A < B & B < C => A < C";
                return cx.by_with(statement, &[left, zero, right], &[]);
            }
        },
        ("<_", Some(b)) if a == b => "A e. RR => A <_ A",
        ("<_", Some(b)) if a.is_zero() && b.is_integer() => "A e. NN0 => 0 <_ A",
        ("<_", _) => "A e. RR & B e. RR & A < B => A <_ B",
        ("=/=", Some(b)) if b.is_zero() && a.is_integer() && a.is_positive() => {
            "A e. NN => A =/= 0"
        }
        ("=/=", Some(b)) if b.is_zero() && a.is_integer() => "A e. CC & A =/= 0 => -u A =/= 0",
        ("=/=", Some(b)) if b.is_zero() => {
            "A e. CC & B e. CC & A =/= 0 & B =/= 0 => ( A / B ) =/= 0"
        }
        ("=/=", Some(b)) if a < b => "A e. RR & A < B => A =/= B",
        ("=/=", _) => "B e. RR & B < A => A =/= B",
        (">", _) => "A e. _V & B e. _V & B < A => A > B",
        (">_", _) => "A e. _V & B e. _V & B <_ A => A >_ B",
        ("||", Some(b)) => {
            let quotient = cx.numeral(&if a.is_zero() { whole(0) } else { b / a })?;
            return cx.by_with(
                "A e. ZZ & B e. ZZ & C e. ZZ & ( C x. A ) = B => A || B",
                &[left, right, quotient],
                &[],
            );
        }
        _ => return None,
    };
    cx.conclude(rule, goal, &[])
}

/// Proves the negation of a false statement about values.
fn deny(cx: &mut Reasoner, atom: TermId) -> Option<Fact> {
    let goal = cx.make("-.", &[atom])?;
    let compound = cx.read(atom);
    let (name, &[left, right]) = compound.parts() else { return None };
    let number = cx.number(left)?;
    let rule = match (name, cx.name(right)) {
        ("=", _) => "A =/= B => -. A = B",
        ("=/=", _) => "A = B => -. A =/= B",
        ("<", _) => "A e. RR & B e. RR & B <_ A => -. A < B",
        ("<_", _) => "A e. RR & B e. RR & B < A => -. A <_ B",
        ("e.", "Prime") if number.is_integer() && number > whole(1) => {
            let factor = whole(least_factor(number.numer().magnitude())?);
            let values = [cx.numeral(&factor)?, cx.numeral(&(number / factor))?, left];
            return cx.by_with(
                "A e. NN & B e. NN & 1 < A & 1 < B & ( A x. B ) = C => -. C e. Prime",
                &values,
                &[],
            );
        }
        ("e.", "Prime") if number.is_integer() => {
            return refuting(cx, atom, "A e. Prime => 1 < A");
        }
        ("e.", "Prime") => return refuting(cx, atom, "A e. Prime => A e. ZZ"),
        ("e.", "NN") if number.is_integer() => return refuting(cx, atom, "A e. NN => 0 < A"),
        ("e.", "NN0") if number.is_integer() => {
            return refuting(cx, atom, "A e. NN0 => 0 <_ A");
        }
        ("e.", "NN") => return refuting(cx, atom, "A e. NN => A e. ZZ"),
        ("e.", "NN0") => return refuting(cx, atom, "A e. NN0 => A e. ZZ"),
        ("e.", "RR+") => return refuting(cx, atom, "A e. RR+ => 0 < A"),
        ("e.", "ZZ") => return refuting(cx, atom, "A e. ZZ => ( |_ ` A ) = A"),
        ("||", _) if number.is_zero() => {
            return refuting(cx, atom, "A e. ZZ & 0 || A => A = 0");
        }
        ("||", _) if number.is_negative() => {
            return refuting(cx, atom, "A e. ZZ & B e. ZZ & -u A || B => A || B");
        }
        ("||", _) => return indivisible(cx, atom, left, number.numer(), right),
        _ => return None,
    };
    cx.conclude(rule, goal, &[])
}

/// Refutes `atom` by a rule that derives from it something that a calculation refutes.
pub(super) fn refuting(cx: &mut Reasoner, atom: TermId, rule: &str) -> Option<Fact> {
    let implication =
        cx.without_assumptions(|cx| cx.assuming(atom, |cx, fact| cx.by(rule, &[fact])))?;
    let (denial, _) = decide_by_calculation(cx, cx.result(implication), Some(false))?;
    cx.by("-. ps & ( ph -> ps ) => -. ph", &[denial, implication])
}

fn indivisible(
    cx: &mut Reasoner,
    atom: TermId,
    divisor: TermId,
    size: &BigInt,
    dividend: TermId,
) -> Option<Fact> {
    let Some(number) = cx.natural(dividend) else {
        return refuting(cx, atom, "A e. ZZ & B e. ZZ & A || -u B => A || B");
    };
    let (quotient, rest) = BigInt::from(number).div_rem(size);
    let values = [divisor, dividend, cx.numeral(&whole(quotient))?, cx.numeral(&whole(rest))?];
    cx.by_with(
        "A e. NN & Q e. NN0 & R e. NN & ( ( A x. Q ) + R ) = B & R < A => -. A || B",
        &values,
        &[],
    )
}

fn number_in_set(cx: &mut Reasoner, goal: TermId, term: TermId, set: &str) -> Option<Fact> {
    let by_digits = cx.natural(term).and_then(|number| digits::natural_in(cx, &number, set));
    by_digits.or_else(|| closure::by_closure(cx, goal))
}
