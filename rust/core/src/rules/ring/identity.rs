//! Proves identities of rational functions, by the cheapest means that will do.
//!
//! It goes down to where the sides differ, and treats what they share as atoms. Then it looks for a
//! short chain of the library's identities. Only after that does it clear the denominators, and
//! bring both sides into normal form.

use rustc_hash::{FxHashMap, FxHashSet};

use super::complex::{self, ComplexNumbers};
use super::fingerprint::are_identical;
use super::{chains, quotients, reading};
use crate::rules::normaliser::{AlgebraNormaliser, Calculation};
use crate::rules::{Fact, Reasoner, numerals};
use crate::term::{Formulas, TermId};

/// Proves `a = b`, if both are the same rational function of their atoms.
pub fn by_identity(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    reading::burn_for_walk(cx, a)?;
    reading::burn_for_walk(cx, b)?;
    cx.with_effort(0, |cx| {
        if is_identity(cx, a, b) {
            return cx.writing(|cx| prove(cx, a, b));
        }
        let left = reading::with_plain_atoms(cx, a)?;
        let right = reading::with_plain_atoms(cx, b)?;
        reading::burn_for_walk(cx, left.term)?;
        reading::burn_for_walk(cx, right.term)?;
        if !is_identity(cx, left.term, right.term) {
            return None;
        }
        cx.writing(|cx| {
            let middle = prove(cx, left.term, right.term)?;
            left.bridge(cx, middle, &right)
        })
    })
}

/// Whether two terms are the same rational function, with their atoms as they are written.
pub(super) fn is_identity(cx: &Reasoner, a: TermId, b: TermId) -> bool {
    are_identical(cx, &FxHashSet::default(), a, b)
}

/// The operands of an operation of the field. A power has only its base, and an atom has none.
pub(super) fn field_operands(cx: &Reasoner, term: TermId) -> Formulas {
    match cx.read(term).parts() {
        ("+" | "-" | "-u" | "x." | "/", operands) => operands.into(),
        ("^", &[base, _]) if complex::exponent(cx, term).is_some() => Formulas::from_slice(&[base]),
        _ => Formulas::new(),
    }
}

/// Proves what [`is_identity`] has confirmed.
pub(super) fn prove(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    if a == b {
        return cx.reflexive(a);
    }
    let goal = cx.equation(a, b)?;
    if let Some(fact) = cx.known(goal) {
        return Some(fact);
    }
    cx.nested(|cx| {
        if let Some(fact) = by_values(cx, a, b).or_else(|| by_operands(cx, a, b)) {
            return Some(fact);
        }
        let shared = shared_terms(cx, a, b);
        let chain = chains::search(cx, &shared, a, b);
        let chain = match chain {
            Some(chain) if chain.length <= cx.settings.algebra.sure_chain => {
                return Some(chain.equation);
            }
            _ => chain.map(|chain| chain.equation),
        };
        let mut normalised = by_normal_forms(cx, &shared, a, b);
        if normalised.is_none() && !shared.is_empty() {
            // A shared term may have come about anew in the normal form of one side only.
            normalised = by_normal_forms(cx, &FxHashSet::default(), a, b);
        }
        chain.into_iter().chain(normalised).min_by_key(|&fact| steps_in(cx, fact))
    })
}

fn by_values(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    if cx.node(a).rigid != 0 || cx.node(b).rigid != 0 {
        return None;
    }
    let left = numerals::evaluate(cx, a)?;
    let right = numerals::evaluate(cx, b)?;
    cx.meet(left, right)
}

/// Proves two terms equal whose operation is the same, if their operands are identical in turn.
fn by_operands(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    let left = cx.read(a);
    let right = cx.read(b);
    if left.name != right.name || field_operands(cx, a).is_empty() {
        return None;
    }
    let pairs = left.parts().1.iter().zip(right.parts().1);
    if !pairs.clone().all(|(&own, &other)| is_identity(cx, own, other)) {
        return None;
    }
    let mut parts = Vec::new();
    for (&own, &other) in pairs {
        let mut part = Calculation::new(own);
        if own != other {
            let equation = prove(cx, own, other)?;
            part.push(cx, equation);
        }
        parts.push(part);
    }
    let mut whole = Calculation::new(a);
    whole.inside(cx, &parts)?;
    whole.equation(cx)
}

fn by_normal_forms(
    cx: &mut Reasoner,
    shared: &FxHashSet<TermId>,
    a: TermId,
    b: TermId,
) -> Option<Fact> {
    if quotients::has_quotient(cx, shared, a) || quotients::has_quotient(cx, shared, b) {
        return quotients::by_numerators(cx, shared, [a, b], &mut prove);
    }
    AlgebraNormaliser::new(&ComplexNumbers { takes_roots: false }, shared.clone()).prove(cx, a, b)
}

/// Proves two terms equal whose normal forms agree once `_i` and the square roots are squared.
pub(super) fn by_squaring_roots(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    let none = FxHashSet::default();
    let left = reading::with_plain_atoms(cx, a)?;
    let right = reading::with_plain_atoms(cx, b)?;
    let sides = [left.term, right.term];
    let mut normalise = |cx: &mut Reasoner, a, b| {
        AlgebraNormaliser::new(&ComplexNumbers { takes_roots: true }, FxHashSet::default())
            .prove(cx, a, b)
    };
    let middle = if sides.iter().any(|&side| quotients::has_quotient(cx, &none, side)) {
        quotients::by_numerators(cx, &none, sides, &mut normalise)
    } else {
        normalise(cx, left.term, right.term)
    };
    left.bridge(cx, middle?, &right)
}

/// The repeated terms with a sum or a quotient in them that the identity does not look into.
fn shared_terms(cx: &mut Reasoner, a: TermId, b: TermId) -> FxHashSet<TermId> {
    let mut occurrences = FxHashMap::default();
    count_compounds(cx, a, &mut occurrences);
    count_compounds(cx, b, &mut occurrences);
    let mut repeated: Vec<_> =
        occurrences.into_iter().filter(|&(_, count)| count > 1).map(|(term, _)| term).collect();
    repeated.sort_by_key(|&term| (std::cmp::Reverse(cx.node(term).size), term.0));
    let mut shared = FxHashSet::default();
    for term in repeated {
        if cx.burn(usize::from(cx.node(a).size) + usize::from(cx.node(b).size)).is_none() {
            break;
        }
        shared.insert(term);
        if !are_identical(cx, &shared, a, b) {
            shared.remove(&term);
        }
    }
    shared
}

/// Counts the subterms that hold a sum or a quotient, and says whether `term` is one.
fn count_compounds(cx: &Reasoner, term: TermId, counts: &mut FxHashMap<TermId, usize>) -> bool {
    let mut is_compound = matches!(cx.read(term).name, "+" | "-" | "/");
    for operand in field_operands(cx, term) {
        is_compound |= count_compounds(cx, operand, counts);
    }
    if is_compound && cx.number(term).is_none() {
        *counts.entry(term).or_default() += 1;
    }
    is_compound
}

/// The number of different deductions that a fact rests on.
fn steps_in(cx: &Reasoner, fact: Fact) -> usize {
    let mut seen = FxHashSet::default();
    let mut pending = vec![fact.id];
    while let Some(id) = pending.pop() {
        if seen.insert(id) {
            pending.extend(cx.facts[id].premises.iter().copied());
        }
    }
    seen.len()
}
