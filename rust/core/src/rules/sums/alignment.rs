//! Equations between terms whose indices are spelt differently.
//!
//! To the ring, ``( F ` ( ( k + 1 ) - 1 ) )`` and ``( F ` k )`` are two atoms. So each argument is
//! first replaced by the shortest one in the equation that has the same polynomial.

use crate::rules::ring::{self, Polynomial};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// An argument that others may be replaced by.
struct ArgumentSpelling {
    term: TermId,
    polynomial: Polynomial,
}

/// Proves `a = b` by the ring. It fails quickly, so it serves to try a guess.
pub fn equal_by_ring(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    aligned(cx, a, b, &|cx, a, b| cx.with_share(2, |cx| ring::by_ring(cx, a, b)))
}

/// Proves `a = b` by any procedure.
pub fn equal(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    aligned(cx, a, b, &|cx, a, b| {
        let goal = cx.equation(a, b)?;
        cx.settle(goal)
    })
}

fn aligned(
    cx: &mut Reasoner,
    a: TermId,
    b: TermId,
    prove: &dyn Fn(&mut Reasoner, TermId, TermId) -> Option<Fact>,
) -> Option<Fact> {
    if a == b {
        return cx.reflexive(a);
    }
    let mut terms = Vec::new();
    arguments(cx, a, &mut terms);
    arguments(cx, b, &mut terms);
    terms.sort_by_key(|&term| cx.node(term).size);
    let mut spellings = Vec::new();
    for term in terms {
        spellings.push(ArgumentSpelling { term, polynomial: ring::polynomial(cx, term)? });
    }
    let left = align(cx, a, &spellings).or_else(|| cx.reflexive(a))?;
    let right = align(cx, b, &spellings).or_else(|| cx.reflexive(b))?;
    let a = cx.result(left);
    let b = cx.result(right);
    let middle = if a == b { cx.reflexive(a)? } else { prove(cx, a, b)? };
    let start = cx.chain(left, middle)?;
    cx.meet(start, right)
}

/// Whether the ring takes the operand at `place` as a part of an atom.
fn is_argument(cx: &Reasoner, term: TermId, place: usize) -> bool {
    match cx.read(term).name {
        "+" | "-" | "x." | "-u" | ";" | "setvar" => false,
        "^" | "/" => place == 2,
        "sum_" | "prod_" => false,
        _ => cx.name(term) == "operation" && place != 1 || cx.name(term) == "`" && place == 1,
    }
}

/// The places of the operands that may hold arguments. The body of a binder is left alone.
fn open_places(cx: &Reasoner, term: TermId) -> &'static [usize] {
    match cx.name(term) {
        "operation" => &[0, 2],
        "`" | "sum_" | "prod_" => &[1],
        "-u" => &[0],
        _ => &[],
    }
}

fn arguments(cx: &Reasoner, term: TermId, found: &mut Vec<TermId>) {
    let operands = cx.operands(term);
    for &place in open_places(cx, term) {
        if is_argument(cx, term, place) && !found.contains(&operands[place]) {
            found.push(operands[place]);
        }
        arguments(cx, operands[place], found);
    }
}

fn align(cx: &mut Reasoner, term: TermId, spellings: &[ArgumentSpelling]) -> Option<Fact> {
    cx.burn(4)?;
    let operands = cx.operands(term);
    let mut equations = vec![None; operands.len()];
    for &place in open_places(cx, term) {
        let is_argument = is_argument(cx, term, place);
        equations[place] = cx.in_turn(
            operands[place],
            |cx, operand| align(cx, operand, spellings),
            |cx, operand| if is_argument { respell(cx, operand, spellings) } else { None },
        );
    }
    if equations.iter().all(Option::is_none) {
        return None;
    }
    cx.replace_at(term, &equations)
}

fn respell(cx: &mut Reasoner, term: TermId, spellings: &[ArgumentSpelling]) -> Option<Fact> {
    let polynomial = ring::polynomial(cx, term)?;
    let best = spellings.iter().find(|spelling| spelling.polynomial == polynomial)?;
    if best.term == term { None } else { ring::by_ring(cx, term, best.term) }
}
