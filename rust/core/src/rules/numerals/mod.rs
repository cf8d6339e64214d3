//! Calculates with numerals.
//!
//! The *value* of a term is a numeral in lowest terms: `3`, `-u 3` or `( -u 3 / 4 )`. A term is
//! evaluated from its operands up. `operations` then takes one operation on values, down to the
//! `digits` of natural numbers. `relations` decides comparisons, divisibility and primality.

mod digits;
mod enumeration;
mod finite_sets;
mod fractions;
mod operations;
mod primes;
mod ranges;
mod relations;
mod residues;

use super::reasoner::Question;
use super::values::Number;
use super::{Fact, Reasoner, Rule, definitions, substitution, tautology};
use crate::index::Goal;
use crate::term::TermId;
pub use enumeration::over_range;
pub use operations::{decimal_rule, lower_exponent};
pub use ranges::split_last_term;
pub use relations::decide_by_calculation;

/// Calculates formulas without variables.
pub struct Numerals;

impl Rule for Numerals {
    fn name(&self) -> &'static str {
        "numerals"
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        // A compound term's membership and sign follow from its operands, more briefly than from
        // its value.
        let is_for_closure = match cx.read(formula).parts() {
            ("e.", &[term, _]) => cx.natural(term).is_none(),
            ("=/=", &[term, zero]) | ("<" | "<_", &[zero, term]) if cx.name(zero) == "0" => {
                cx.number(term).is_none()
            }
            _ => cx.node(formula).rigid != 0,
        };
        if is_for_closure { None } else { relations::by_calculation(cx, formula) }
    }

    /// An unknown right side becomes the value of the left side.
    fn instances(&self, cx: &mut Reasoner, goal: Goal) -> Vec<Fact> {
        Vec::from_iter(fill_in(cx, goal))
    }
}

/// Calculates with terms whose values are given. Closure comes before this.
pub struct KnownValues;

impl Rule for KnownValues {
    fn name(&self) -> &'static str {
        "known values"
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        relations::by_calculation(cx, formula)
    }
}

fn fill_in(cx: &mut Reasoner, goal: Goal) -> Option<Fact> {
    let claim = cx.theory.implication(&cx.context.terms, goal.term).map_or(goal.term, |it| it.1);
    let left = substitution::known_side(cx, goal, claim).filter(|&it| cx.node(it).rigid == 0)?;
    cx.enter_goal();
    let value = evaluate(cx, left)?;
    substitution::settle_with(cx, goal, cx.result(value))
}

/// The equation between a term and its value.
pub fn evaluate(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    if cx.number(term).is_some() {
        return cx.reflexive(term);
    }
    cx.remembering(Question::named("value"), term, |cx| {
        evaluate_parts(cx, term).or_else(|| evaluate_equal(cx, term))
    })
}

/// The same, with the number.
pub fn value(cx: &mut Reasoner, term: TermId) -> Option<(Number, Fact)> {
    let fact = evaluate(cx, term)?;
    Some((cx.number(cx.result(fact))?, fact))
}

/// Evaluates the operation `name` on some terms.
pub fn calculate(cx: &mut Reasoner, name: &str, operands: &[TermId]) -> Option<Fact> {
    let term = cx.make(name, operands)?;
    evaluate(cx, term)
}

/// Evaluates a term from its operands alone.
pub fn evaluate_parts(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    match cx.read(term).parts() {
        ("sum_" | "prod_", _) => ranges::evaluate_over_range(cx, term),
        ("#", &[set]) => finite_sets::count(cx, term, set),
        ("if", &[condition, ..]) => {
            let (fact, truth) = decide(cx, condition)?;
            let rule = if truth {
                "ph => if ( ph , A , B ) = A"
            } else {
                "-. ph => if ( ph , A , B ) = B"
            };
            let chosen = cx.rewrite_by(rule, term, &[fact])?;
            cx.then(chosen, evaluate)
        }
        ("mod", &[a, modulus]) if cx.natural(modulus).is_some() && cx.number(a).is_none() => {
            residues::residue(cx, a, modulus).or_else(|| evaluate_operation(cx, term))
        }
        (name, _) if operations::NAMES.contains(&name) => evaluate_operation(cx, term),
        _ => None,
    }
}

fn evaluate_operation(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let operands: Vec<_> =
        cx.read(term).parts().1.iter().map(|&part| evaluate(cx, part)).collect::<Option<_>>()?;
    let on_values = cx.replace(term, &operands)?;
    match cx.result(on_values) {
        same if same == term => operations::operate(cx, term),
        _ => cx.then(on_values, evaluate),
    }
}

/// Evaluates a term through an equation that is given for it, or through its definition.
fn evaluate_equal(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let mut equations = cx.equations_for(term).into_iter();
    let stated = equations.find_map(|equation| cx.then(equation, evaluate));
    stated.or_else(|| {
        let simpler = unfold_at_value(cx, term)?;
        cx.then(simpler, evaluate)
    })
}

/// The equation between ``( F ` A )`` and the same with a value for `A`, or else its definition.
pub fn unfold_at_value(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("`", &[_, argument]) = cx.read(term).parts() else { return None };
    match evaluate(cx, argument) {
        Some(value) if cx.result(value) != argument => cx.replace(term, &[value]),
        _ => definitions::unfold(cx, term),
    }
}

/// Proves a formula or its negation, where calculations settle enough of its atoms.
pub fn decide(cx: &mut Reasoner, formula: TermId) -> Option<(Fact, bool)> {
    tautology::decide_by_atoms(cx, formula, |cx, atom| {
        relations::decide_by_calculation(cx, atom, None)
    })
}
