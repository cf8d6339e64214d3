//! Steps on comparisons, which are facts `a < b`, `a <_ b` or `a = b` about real numbers.

use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

pub fn relation(cx: &Reasoner, fact: Fact) -> &'static str {
    cx.read(fact.formula).name
}

/// The two terms that a formula compares.
pub fn sides_of(cx: &Reasoner, formula: TermId) -> Option<[TermId; 2]> {
    cx.read(formula).parts().1.try_into().ok()
}

pub fn is_strict(cx: &Reasoner, fact: Fact) -> bool {
    relation(cx, fact) == "<"
}

/// Whether a comparison has `0` on its left.
pub fn is_sign(cx: &Reasoner, fact: Fact) -> bool {
    cx.name(cx.sides(fact)[0]) == "0"
}

/// Proves the side condition that two terms are in the relation with this name.
pub fn compared(cx: &mut Reasoner, left: TermId, name: &str, right: TermId) -> Option<Fact> {
    let formula = cx.make(name, &[left, right])?;
    cx.condition(formula)
}

/// Transitivity: the right side of `first` is the left side of `second`.
pub fn transitive(cx: &mut Reasoner, first: Fact, second: Fact) -> Option<Fact> {
    let [start, middle] = cx.sides(first);
    let statement = match (relation(cx, first), relation(cx, second)) {
        ("=", "=") => return cx.chain(first, second),
        ("=", _) if start == middle => return Some(second),
        (_, "=") if middle == cx.result(second) => return Some(first),
        ("=", _) => "A = B & B R C => A R C",
        (_, "=") => "A R B & B = C => A R C",
        ("<", "<") => "A e. RR & B e. RR & C e. RR & A < B & B < C => A < C",
        ("<", _) => "A e. RR & B e. RR & C e. RR & A < B & B <_ C => A < C",
        (_, "<") => "A e. RR & B e. RR & C e. RR & A <_ B & B < C => A < C",
        _ => "A e. RR & B e. RR & C e. RR & A <_ B & B <_ C => A <_ C",
    };
    cx.by(statement, &[first, second])
}

/// `a <_ b` from any comparison of `a` with `b`.
pub fn weakened(cx: &mut Reasoner, fact: Fact) -> Option<Fact> {
    let [left, right] = cx.sides(fact);
    match relation(cx, fact) {
        "<" => cx.by("A e. RR & B e. RR & A < B => A <_ B", &[fact]),
        "=" if left == right => cx.by_with("A e. RR => A <_ A", &[left], &[]),
        "=" => cx.by("A e. RR & A = B => A <_ B", &[fact]),
        _ => Some(fact),
    }
}

/// `0 < ( b - a )` from `a < b`, and the same for `<_`. A sign stays as it is.
pub fn as_sign(cx: &mut Reasoner, fact: Fact) -> Option<Fact> {
    if is_sign(cx, fact) {
        Some(fact)
    } else if is_strict(cx, fact) {
        cx.by("A e. RR & B e. RR & A < B => 0 < ( B - A )", &[fact])
    } else {
        cx.by("A e. RR & B e. RR & A <_ B => 0 <_ ( B - A )", &[fact])
    }
}

/// Multiplies both sides of an inequality by the term whose `sign` is given.
pub fn multiplied(cx: &mut Reasoner, sign: Fact, fact: Fact) -> Option<Fact> {
    if is_strict(cx, sign) && is_strict(cx, fact) {
        let statement = if is_sign(cx, fact) {
            "A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A x. B )"
        } else {
            "A e. RR & B e. RR & C e. RR & 0 < C & A < B => ( C x. A ) < ( C x. B )"
        };
        return cx.by(statement, &[sign, fact]);
    }
    let statement = if is_sign(cx, fact) {
        "A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A x. B )"
    } else {
        "A e. RR & B e. RR & C e. RR & 0 <_ C & A <_ B => ( C x. A ) <_ ( C x. B )"
    };
    let premises = [weakened(cx, sign)?, weakened(cx, fact)?];
    cx.by(statement, &premises)
}

/// Multiplies both sides of an inequality by a positive number.
pub fn scaled(cx: &mut Reasoner, fact: Fact, factor: &Number) -> Option<Fact> {
    if *factor == whole(1) {
        return Some(fact);
    }
    let zero = cx.small_numeral(0)?;
    let factor = cx.numeral(factor)?;
    if is_strict(cx, fact) && !is_sign(cx, fact) {
        let [left, right] = cx.sides(fact);
        let statement = "A e. RR & B e. RR & C e. RR+ & A < B => ( C x. A ) < ( C x. B )";
        return cx.by_with(statement, &[left, right, factor], &[fact]);
    }
    let sign = compared(cx, zero, relation(cx, fact), factor)?;
    multiplied(cx, sign, fact)
}

/// Adds two inequalities side by side. The sum of two signs is a sign.
pub fn added(cx: &mut Reasoner, first: Fact, second: Fact) -> Option<Fact> {
    let strictness = (is_strict(cx, first), is_strict(cx, second));
    if is_sign(cx, first) && is_sign(cx, second) {
        let statement = match strictness {
            (true, true) => "A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A + B )",
            (true, false) => "A e. RR & B e. RR & 0 < A & 0 <_ B => 0 < ( A + B )",
            (false, true) => "A e. RR & B e. RR & 0 <_ A & 0 < B => 0 < ( A + B )",
            (false, false) => "A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A + B )",
        };
        return cx.by(statement, &[first, second]);
    }
    let statement = match strictness {
        (true, true) => {
            "A e. RR & B e. RR & C e. RR & D e. RR & A < C & B < D => ( A + B ) < ( C + D )"
        }
        (true, false) => {
            "A e. RR & B e. RR & C e. RR & D e. RR & A < C & B <_ D => ( A + B ) < ( C + D )"
        }
        (false, true) => {
            "A e. RR & B e. RR & C e. RR & D e. RR & A <_ C & B < D => ( A + B ) < ( C + D )"
        }
        (false, false) => {
            "A e. RR & B e. RR & C e. RR & D e. RR & A <_ C & B <_ D => ( A + B ) <_ ( C + D )"
        }
    };
    cx.by(statement, &[first, second])
}
