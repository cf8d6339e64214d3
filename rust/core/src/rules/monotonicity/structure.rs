//! Compares two terms of one shape by comparing their parts.

use super::laws;
use crate::rules::arithmetic::comparisons::{self, sides_of, transitive};
use crate::rules::reasoner::Question;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// Proves `a < b` or `a <_ b`, where both sides have the same outermost operation.
pub fn by_structure(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let relation = cx.read(goal).name;
    if !matches!(relation, "<" | "<_") {
        return None;
    }
    let [left, right] = sides_of(cx, goal)?;
    let name = cx.read(left).name;
    if left == right {
        return cx.conclude("A e. RR => A <_ A", goal, &[]);
    } else if name != cx.read(right).name || laws::under(laws::MONOTONE, name).is_empty() {
        return None;
    }
    cx.remembering(Question::named("monotone"), goal, |cx| {
        let mut statements = laws::under(laws::MONOTONE, name).iter();
        statements
            .find_map(|statement| cx.conclude_by(statement, goal, &mut premise))
            .or_else(|| by_real_powers(cx, goal))
            .or_else(|| one_operand_at_a_time(cx, goal))
    })
}

/// Proves a premise of a law. Arithmetic, which is the slowest way, comes last.
pub fn premise(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    match cx.read(formula).parts() {
        ("->", &[assumption, claim]) => cx.assuming(assumption, |cx, _| premise(cx, claim)),
        ("<" | "<_", _) => cx
            .with_effort(0, |cx| cx.condition(formula))
            .or_else(|| from_strict(cx, formula))
            .or_else(|| by_structure(cx, formula))
            .or_else(|| cx.condition(formula)),
        ("=/=", &[range, _]) if cx.read(range).name == "..." => cx
            .known(formula)
            .or_else(|| cx.conclude("N e. ( ZZ>= ` M ) => ( M ... N ) =/= (/)", formula, &[])),
        _ => cx.condition(formula),
    }
}

/// `a <_ b` where `a < b` is known.
fn from_strict(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let strict = cx.make("<", &sides_of(cx, goal)?)?;
    let strict = cx.known(strict)?;
    comparisons::weakened(cx, strict)
}

/// `( a ^ n ) < ( b ^ n )`, which the library has only for real exponents.
fn by_real_powers(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let values = cx.matches("( A ^ N ) < ( B ^ N )", goal)?;
    let real = cx.build("( A ^c N ) < ( B ^c N )", &values)?;
    let real = by_structure(cx, real)?;
    let [left, right] = cx.sides(real);
    let statement = "A e. CC & B e. NN0 => ( A ^c B ) = ( A ^ B )";
    let premises = [real, cx.rewrite(statement, left)?, cx.rewrite(statement, right)?];
    cx.by("A R B & A = C & B = D => C R D", &premises)
}

/// Where both operands differ, this goes through a term that has one operand of each side.
fn one_operand_at_a_time(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let [left, right] = sides_of(cx, goal)?;
    let name = cx.read(left).name;
    let [a, b] = sides_of(cx, left)?;
    let [c, d] = sides_of(cx, right)?;
    if a == c || b == d || name == "+" {
        return None;
    }
    let is_strict = cx.read(goal).name == "<";
    let relations: &[_] = if is_strict { &[["<", "<_"], ["<_", "<"]] } else { &[["<_", "<_"]] };
    for operands in [[c, b], [a, d]] {
        let middle = cx.make(name, &operands)?;
        for [first, second] in relations {
            let first = cx.make(first, &[left, middle])?;
            let second = cx.make(second, &[middle, right])?;
            if let Some(first) = by_structure(cx, first)
                && let Some(second) = by_structure(cx, second)
            {
                return transitive(cx, first, second);
            }
        }
    }
    None
}
