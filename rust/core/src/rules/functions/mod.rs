//! Identities of roots, symbolic powers, factorials, binomials, `exp`, `log`, the trigonometric
//! functions, and the parts of complex numbers.
//!
//! Each function is expanded by its own laws until its arguments cannot be taken apart, and equal
//! arguments are spelt alike. What is left is an identity of the field, or a consequence of
//! equations.

mod arguments;
mod expansion;
mod laws;
mod powers;
mod surds;
mod trigonometry;

use super::normaliser::Calculation;
use super::{Fact, Reasoner, Rule, ring};
use crate::term::TermId;
use expansion::Expander;

/// The functions that have laws here, beside powers whose exponent is no numeral.
const FUNCTIONS: &[&str] = &[
    "sqrt", "exp", "log", "logb", "^c", "sin", "cos", "tan", "!", "_C", "Re", "Im", "*", "abs",
    "_e",
];
const FIELD_OPERATIONS: &[&str] = &["+", "-", "x.", "/", "-u", "^"];

pub struct Functions;

impl Rule for Functions {
    fn name(&self) -> &'static str {
        "roots and functions"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        self.effort(cx, cx.claim(goal)).map(|_| cx.settings.algebra.function_cost)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        let ("=", &[a, b]) = cx.read(formula).parts() else { return None };
        if has_function(cx, a) || has_function(cx, b) { Some(1) } else { None }
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let ("=", &[a, b]) = cx.read(formula).parts() else { return None };
        cx.with_share(2, |cx| {
            cx.privately(|cx| {
                let mut room = cx.settings.order.max_postponed;
                postpone_unknowns(cx, a, "CC", &mut room)?;
                postpone_unknowns(cx, b, "CC", &mut room)?;
                by_expansion(cx, a, b).or_else(|| by_squares(cx, a, b))
            })
        })
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let ("=/=", &[term, zero]) = cx.read(formula).parts() else { return None };
        if cx.name(zero) != "0" {
            return None;
        }
        match cx.read(term).name {
            "log" => cx.conclude("A e. RR+ & A =/= 1 => ( log ` A ) =/= 0", formula, &[]),
            "^c" => cx.conclude("A e. CC & A =/= 0 & B e. CC => ( A ^c B ) =/= 0", formula, &[]),
            "sin" | "cos" if cx.node(term).rigid == 0 => nonzero_by_value(cx, term),
            _ => surds::nonzero(cx, term),
        }
    }
}

/// That a sine or a cosine is not zero, because its known value is not.
fn nonzero_by_value(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let value = Expander::default().expand_all(cx, &[term])?.pop().filter(|it| !it.is_empty())?;
    let is_nonzero = cx.build("A =/= 0", &[value.term])?;
    let premises = [value.equation(cx)?, cx.condition(is_nonzero)?];
    cx.by("A = B & B =/= C => A =/= C", &premises)
}

/// The arguments of an operation of the field, or of a function that has laws here.
fn arguments_of(cx: &Reasoner, term: TermId) -> Vec<TermId> {
    let compound = cx.read(term);
    let is_known = FUNCTIONS.contains(&compound.name) || FIELD_OPERATIONS.contains(&compound.name);
    if is_known { compound.parts().1.to_vec() } else { Vec::new() }
}

fn has_function(cx: &Reasoner, term: TermId) -> bool {
    match cx.read(term).parts() {
        ("^", &[_, exponent]) if cx.integer(exponent).is_none() => true,
        (name, parts) if FIELD_OPERATIONS.contains(&name) => {
            parts.iter().any(|&part| has_function(cx, part))
        }
        (name, _) => FUNCTIONS.contains(&name),
    }
}

/// Leaves to the search that an unknown is in the set that its place asks for, if it is not even
/// known to be a number.
fn postpone_unknowns(cx: &mut Reasoner, term: TermId, set: &str, room: &mut usize) -> Option<()> {
    let arguments = arguments_of(cx, term);
    if arguments.is_empty() && cx.node(term).rigid != 0 && !cx.is_in(term, "CC") {
        let is_defined = !cx.equations_for(term).is_empty();
        if !is_defined {
            *room = room.checked_sub(1)?;
            let inside = cx.membership(term, set)?;
            cx.postpone(inside)?;
        }
    }
    for (place, argument) in arguments.into_iter().enumerate() {
        let own = match (cx.read(term).name, place) {
            ("log" | "logb" | "sqrt", _) | ("^c", 0) => "RR+",
            ("!" | "_C", _) | ("^", 1) => "NN0",
            (name, _) if FIELD_OPERATIONS.contains(&name) => set,
            _ => "CC",
        };
        postpone_unknowns(cx, argument, own, room)?;
    }
    Some(())
}

/// Expands the goal alone, then the given equations too, and at last puts in for defined terms.
fn by_expansion(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    if let Some(fact) = with_equations(cx, Expander::default(), [a, b], &[]) {
        return Some(fact);
    }
    let given = ring::numeric_equations(cx);
    if !given.is_empty()
        && let Some(fact) = with_equations(cx, Expander::default(), [a, b], &given)
    {
        return Some(fact);
    }
    if cx.given().iter().all(|fact| cx.name(fact.formula) != "=") {
        return None;
    }
    with_equations(cx, Expander::with_definitions(), [a, b], &[])
}

fn with_equations(
    cx: &mut Reasoner,
    mut expander: Expander,
    sides: [TermId; 2],
    given: &[Fact],
) -> Option<Fact> {
    let mut terms = sides.to_vec();
    terms.extend(given.iter().flat_map(|&equation| cx.sides(equation)));
    let squares = squares_of_absolute_values(cx, &terms);
    terms.extend(squares.iter().map(|&equation| cx.result(equation)));
    let expanded = expander.expand_all(cx, &terms)?;
    let (own, others) = expanded.split_at(2);
    let (of_given, of_squares) = others.split_at(2 * given.len());

    let middle = ring::by_identity(cx, own[0].term, own[1].term).or_else(|| {
        let mut equations = expander.equations_of_roots(cx);
        for (&equation, sides) in given.iter().zip(of_given.chunks(2)) {
            let back = sides[0].equation(cx).and_then(|it| cx.symmetric(it))?;
            let onwards = sides[1].equation(cx)?;
            let start = cx.chain(back, equation)?;
            equations.push(cx.chain(start, onwards)?);
        }
        for (&equation, square) in squares.iter().zip(of_squares) {
            equations.push(cx.then(equation, |cx, _| square.equation(cx))?);
        }
        ring::by_equations(cx, &equations, own[0].term, own[1].term)
    })?;
    own[0].clone().bridge(cx, middle, &own[1])
}

/// The square of each absolute value that the terms hold other than squared.
fn squares_of_absolute_values(cx: &mut Reasoner, terms: &[TermId]) -> Vec<Fact> {
    let mut squares: Vec<Fact> = Vec::new();
    let mut pending = terms.to_vec();
    while let Some(term) = pending.pop() {
        match cx.read(term).parts() {
            ("^", &[base, two]) if cx.name(two) == "2" && cx.read(base).name == "abs" => {}
            ("abs", &[inner]) => {
                let square = laws::SQUARED_ABSOLUTE_VALUE.iter().find_map(|statement| {
                    cx.with_effort(0, |cx| cx.by_with(statement, &[inner], &[]))
                });
                let is_new = |new: &Fact| squares.iter().all(|old| old.formula != new.formula);
                squares.extend(square.filter(is_new));
            }
            _ => pending.extend(arguments_of(cx, term)),
        }
    }
    squares
}

/// A root or an absolute value equals a number that is not negative, if their squares are equal.
fn by_squares(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    if ![a, b].iter().any(|&side| matches!(cx.read(side).name, "sqrt" | "abs")) {
        return None;
    }
    let mut squares = Vec::new();
    for side in [a, b] {
        cx.member(side, "RR")?;
        let mut square = Calculation::new(cx.build("( A ^ 2 )", &[side])?);
        if cx.read(side).name == "sqrt" {
            square.rewrite(cx, "A e. CC => ( ( sqrt ` A ) ^ 2 ) = A")?;
        }
        squares.push(square);
    }
    let middle = by_expansion(cx, squares[0].term, squares[1].term)?;
    let equal = squares[0].clone().bridge(cx, middle, &squares[1])?;
    cx.by("A e. RR & B e. RR & 0 <_ A & 0 <_ B & ( A ^ 2 ) = ( B ^ 2 ) => A = B", &[equal])
}
