//! Lets equalities flow between the ring and the functions that it knows nothing of.
//!
//! Arguments that are the same polynomial are all written one way, so that
//! ``( F ` ( ( k + 1 ) + 1 ) )`` becomes ``( F ` ( k + 2 ) )``. In the other direction, numbers that
//! congruence makes equal become equations for arithmetic.

use rustc_hash::FxHashMap;

use crate::rules::ring::{self, Polynomial};
use crate::rules::{Fact, Reasoner, equality};
use crate::term::TermId;

/// The term that stands for each polynomial: the first that was met, unless that is a long way to say it.
#[derive(Default)]
struct Spellings(FxHashMap<Polynomial, TermId>);

pub fn is_ring_operation(cx: &Reasoner, term: TermId) -> bool {
    matches!(cx.read(term).name, "+" | "-" | "x." | "-u" | "/")
}

/// The way to write a polynomial. `term` is one way, if any is at hand.
pub fn spelling(cx: &mut Reasoner, polynomial: Polynomial, term: Option<TermId>) -> Option<TermId> {
    if let Some(&known) = cx.memo.state_mut::<Spellings>().0.get(&polynomial) {
        return Some(known);
    }
    let plain = plainly(cx, &polynomial)?;
    let best = term.filter(|&it| cx.node(it).size <= cx.node(plain).size + 1).unwrap_or(plain);
    cx.memo.state_mut::<Spellings>().0.insert(polynomial, best);
    Some(best)
}

/// A polynomial as a person would write it: with its constant last, and with subtraction.
fn plainly(cx: &mut Reasoner, polynomial: &Polynomial) -> Option<TermId> {
    use num_traits::Signed;
    let mut terms: Vec<_> = polynomial.terms().rev().collect();
    terms.sort_by_key(|(_, coefficient)| coefficient.is_negative());
    let mut sum = None;
    for (monomial, coefficient) in terms {
        let part = ring::spelled(cx, &Polynomial::term(monomial.clone(), coefficient.abs()))?;
        sum = Some(match (sum, coefficient.is_negative()) {
            (None, false) => part,
            (None, true) => cx.make("-u", &[part])?,
            (Some(sum), is_negative) => {
                cx.make(if is_negative { "-" } else { "+" }, &[sum, part])?
            }
        });
    }
    sum.or_else(|| cx.small_numeral(0))
}

/// The conversion that writes each argument of a function in the one way.
pub fn respell(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    cx.bottom_up(term, &mut |cx, part| {
        if !matches!(cx.read(part).name, "`" | "operation" | "abs" | "!" | "ZZ>=") {
            return None;
        }
        cx.on_operands(part, &mut |cx, _, argument| {
            if !is_ring_operation(cx, argument) {
                return None;
            }
            let polynomial = ring::polynomial(cx, argument)?;
            let best = spelling(cx, polynomial, Some(argument)).filter(|&it| it != argument)?;
            let equation = cx.make("=", &[argument, best])?;
            cx.known(equation).or_else(|| ring::by_ring(cx, argument, best))
        })
    })
}

/// Learns the equations between numbers that hold because their arguments are equal.
pub fn share_congruences(cx: &mut Reasoner) {
    let equations = equality::with_graph(cx, |cx, graph| {
        let mut equations = Vec::new();
        for [a, b] in graph.congruences().collect::<Vec<_>>() {
            let is_atom = !cx.is_formula(a) && !is_ring_operation(cx, a);
            if is_atom && (cx.is_in(a, "CC") || cx.is_in(b, "CC")) {
                equations.extend(equality::explain(cx, graph, a, b, usize::MAX));
            }
        }
        equations
    });
    for equation in equations {
        cx.learn(equation);
    }
}
