//! Sums and products over a range of whole numbers, term by term.

use super::{finite_sets, operations};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, substitution};
use crate::term::TermId;

/// The rules for no term, for one, and for one more.
const SUM: [&str; 3] = [
    "=> sum_ k e. (/) A = 0",
    "M e. ZZ & B e. CC & ( k = M -> A = B ) => sum_ k e. ( M ... M ) A = B",
    "N e. ( ZZ>= ` M ) & ( k e. ( M ... ( N + 1 ) ) -> A e. CC ) & ( k = ( N + 1 ) -> A = B ) \
        => sum_ k e. ( M ... ( N + 1 ) ) A = ( sum_ k e. ( M ... N ) A + B )",
];
const PRODUCT: [&str; 3] = [
    "=> prod_ k e. (/) A = 1",
    "M e. ZZ & B e. CC & ( k = M -> A = B ) => prod_ k e. ( M ... M ) A = B",
    "N e. ( ZZ>= ` M ) & ( k e. ( M ... ( N + 1 ) ) -> A e. CC ) & ( k = ( N + 1 ) -> A = B ) \
        => prod_ k e. ( M ... ( N + 1 ) ) A = ( prod_ k e. ( M ... N ) A x. B )",
];

pub(super) fn evaluate_over_range(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let shorter = split_last_term(cx, term)?;
    cx.then(shorter, super::evaluate)
}

/// The equation between a sum or a product and the same with its last term apart.
pub fn split_last_term(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let [none, one, more] = if cx.name(term) == "sum_" { SUM } else { PRODUCT };
    let &[variable, range, body] = &cx.operands(term)[..] else { return None };
    let Some(plain) = plain_range(cx, range) else {
        let ("...", &[_, last]) = cx.read(range).parts() else {
            return finite_sets::over_all(cx, term);
        };
        if cx.read(last).name != "+" {
            return None;
        }
        let instance = substitution::instance(cx, variable, last, body)?;
        return cx.rewrite_by(more, term, &[instance]);
    };
    let &[first, _, last] = &cx.operands(cx.result(plain))[..] else { return None };
    let count = cx.number(last)? - cx.number(first)? + whole(1);
    if !count.is_integer() || count > whole(cx.settings.values.max_range) {
        return None;
    }
    let (range, rule, end) = if count < whole(1) {
        let empty = cx.then(plain, |cx, range| {
            cx.rewrite("M e. ZZ & N e. ZZ & N < M => ( M ... N ) = (/)", range)
        })?;
        let replaced = cx.replace_at(term, &[None, Some(empty), None])?;
        return cx.then(replaced, |cx, term| cx.rewrite(none, term));
    } else if count == whole(1) {
        (plain, one, last)
    } else {
        let parts = [cx.numeral(&(cx.number(last)? - whole(1)))?, cx.small_numeral(1)?];
        let successor = super::calculate(cx, "+", &parts)?;
        let expanded = cx.then(plain, |cx, range| {
            operations::expand_operands(cx, range, [None, Some(successor)])
        })?;
        (expanded, more, cx.sides(successor)[0])
    };
    let replaced = cx.replace_at(term, &[None, Some(range), None])?;
    let instance = substitution::instance(cx, variable, end, body)?;
    cx.then(replaced, |cx, term| cx.rewrite_by(rule, term, &[instance]))
}

/// The equation between a range and one of the form `( M ... N )` with values for its ends.
pub fn plain_range(cx: &mut Reasoner, range: TermId) -> Option<Fact> {
    match cx.read(range).parts() {
        ("...", &[first, last]) => {
            let ends = [super::evaluate(cx, first)?, super::evaluate(cx, last)?];
            cx.replace(range, &ends)
        }
        ("..^", _) => {
            let closed = cx.rewrite("N e. ZZ => ( M ..^ N ) = ( M ... ( N - 1 ) )", range)?;
            cx.then(closed, plain_range)
        }
        _ => None,
    }
}
