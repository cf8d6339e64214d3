//! Proves a term equal to its normal form.
//!
//! A normal form is a value, or `( ( P x. x ) + Q )`, where `x` is its greatest atom, `P` is a
//! normal form other than zero, and `Q` is one without `x`. Equal polynomials have the same one.

use rustc_hash::FxHashMap;

use super::reading;
use super::reading::Shape;
use crate::rules::reasoner::Question;
use crate::rules::{Fact, Reasoner, numerals};
use crate::term::TermId;

/// Proves `a = b`, where both are the same polynomial.
pub(super) fn by_normal_forms(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    let done = &mut FxHashMap::default();
    cx.with_effort(0, |cx| {
        let forms = cx.writing(|cx| Some([normalise(cx, a, done)?, normalise(cx, b, done)?]))?;
        cx.meet(forms[0], forms[1])
    })
}

fn normalise(cx: &mut Reasoner, term: TermId, done: &mut FxHashMap<TermId, Fact>) -> Option<Fact> {
    if let Some(&fact) = done.get(&term) {
        return Some(fact);
    }
    let fact = cx.nested(|cx| {
        let simpler = match reading::shape(cx, term) {
            Shape::Constant(_) => return cx.reflexive(term),
            Shape::Sum(a, b) | Shape::Product(a, b) => {
                let parts = [normalise(cx, a, done)?, normalise(cx, b, done)?];
                let on_forms = cx.replace(term, &parts)?;
                return cx.then(on_forms, combine);
            }
            Shape::Atom => {
                reading::atom_number(cx, term);
                let times_one = cx.by_with("A e. CC => A = ( 1 x. A )", &[term], &[])?;
                return cx.then(times_one, plus_zero);
            }
            Shape::Power(_, count) => numerals::lower_exponent(cx, term, &count.into())?,
            Shape::Rewritten(rule) => cx.rewrite(rule, term)?,
            Shape::Equal(fact) => fact,
        };
        cx.then(simpler, |cx, next| normalise(cx, next, done))
    })?;
    Some(*done.entry(term).or_insert(fact))
}

fn plus_zero(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    cx.by_with("A e. CC => A = ( A + 0 )", &[term], &[])
}

/// The number of a normal form's greatest atom; `None` for a value.
fn top(cx: &Reasoner, form: TermId) -> Option<u32> {
    let ("+", &[product, _]) = cx.read(form).parts() else { return None };
    reading::known_atom(cx, cx.operands(product)[2])
}

/// Normalises a sum or a product of two normal forms.
fn combine(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let compound = cx.read(term);
    let (name, &[a, b]) = compound.parts() else { return None };
    let tops = (top(cx, a), top(cx, b));
    if tops == (None, None) {
        return numerals::evaluate(cx, term);
    }
    cx.remembering(Question::named("operation on normal forms"), term, |cx| {
        let simple = match (name, cx.name(a), cx.name(b)) {
            ("+", "0", _) => "A e. CC => ( 0 + A ) = A",
            ("+", _, "0") => "A e. CC => ( A + 0 ) = A",
            ("+", ..) if tops.0 == tops.1 => return add_alike(cx, term),
            ("+", ..) => {
                let rule = match tops.0 > tops.1 {
                    true => "A e. CC & B e. CC & C e. CC => ( ( A + B ) + C ) = ( A + ( B + C ) )",
                    false => "A e. CC & B e. CC & C e. CC => ( A + ( B + C ) ) = ( B + ( A + C ) )",
                };
                let regrouped = cx.rewrite(rule, term)?;
                return cx.then(regrouped, |cx, sum| combine_at(cx, sum, 2));
            }
            (_, "0", _) => "A e. CC => ( 0 x. A ) = 0",
            (_, _, "0") => "A e. CC => ( A x. 0 ) = 0",
            (_, "1", _) => "A e. CC => ( 1 x. A ) = A",
            (_, _, "1") => "A e. CC => ( A x. 1 ) = A",
            _ if tops.0 >= tops.1 => return distribute(cx, term),
            _ => {
                let swapped = cx.rewrite("A e. CC & B e. CC => ( A x. B ) = ( B x. A )", term)?;
                return cx.then(swapped, combine);
            }
        };
        cx.rewrite(simple, term)
    })
}

/// Normalises the operand of an operation that is written at `place`.
fn combine_at(cx: &mut Reasoner, term: TermId, place: usize) -> Option<Fact> {
    let mut by_place = [None; 3];
    by_place[place] = Some(combine(cx, cx.operands(term)[place])?);
    cx.replace_at(term, &by_place)
}

/// The sum of two normal forms with the same greatest atom.
fn add_alike(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let rule = "A e. CC & B e. CC & C e. CC & D e. CC => ( ( A + B ) + ( C + D ) ) = ( ( A + C ) + ( B + D ) )";
    let regrouped = cx.rewrite(rule, term)?;
    let &[products, _, rests] = &cx.operands(cx.result(regrouped))[..] else { return None };
    let factored = cx.rewrite(
        "A e. CC & B e. CC & C e. CC => ( ( A x. C ) + ( B x. C ) ) = ( ( A + B ) x. C )",
        products,
    )?;
    let mut first = cx.then(factored, |cx, product| combine_at(cx, product, 0))?;
    let cancels = cx.name(cx.operands(cx.result(first))[0]) == "0";
    if cancels {
        first = cx.then(first, |cx, product| cx.rewrite("A e. CC => ( 0 x. A ) = 0", product))?;
    }
    let second = combine(cx, rests)?;
    let sum = cx.then(regrouped, |cx, sum| cx.replace(sum, &[first, second]))?;
    if cancels {
        cx.then(sum, |cx, sum| cx.rewrite("A e. CC => ( 0 + A ) = A", sum))
    } else {
        Some(sum)
    }
}

/// The product of a normal form and one that has no greater atom.
fn distribute(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let greatest = top(cx, cx.operands(term)[0]);
    let spread = cx.rewrite(
        "A e. CC & B e. CC & C e. CC => ( ( A + B ) x. C ) = ( ( A x. C ) + ( B x. C ) )",
        term,
    )?;
    let &[with_atom, _, rest] = &cx.operands(cx.result(spread))[..] else { return None };
    let moved = cx.rewrite(
        "A e. CC & B e. CC & C e. CC => ( ( A x. B ) x. C ) = ( ( A x. C ) x. B )",
        with_atom,
    )?;
    let (first, second) =
        (cx.then(moved, |cx, product| combine_at(cx, product, 0))?, combine(cx, rest)?);
    let is_normal = top(cx, cx.result(second)) < greatest;
    let first = if is_normal { first } else { cx.then(first, plus_zero)? };
    let sum = cx.then(spread, |cx, sum| cx.replace(sum, &[first, second]))?;
    if is_normal { Some(sum) } else { cx.then(sum, combine) }
}
