//! Inequalities between sums or products, from inequalities between their terms.

use super::alignment::equal;
use super::binder::{Ranging, exact_quotient};
use super::conditions::{law_for, law_to, require, restate, settle_fully, under};
use super::{by_rewriting, sizes, sums_in};
use crate::rules::{Fact, Reasoner, ring, substitution};
use crate::term::TermId;

const AT_MOST: &str = "A e. Fin & ( k e. A -> B e. RR ) & ( k e. A -> C e. RR ) \
    & ( k e. A -> B <_ C ) => sum_ k e. A B <_ sum_ k e. A C";
const LESS: &str = "A e. Fin & ( k e. A -> B e. RR ) & ( k e. A -> C e. RR ) & A =/= (/) \
    & ( k e. A -> B < C ) => sum_ k e. A B < sum_ k e. A C";
const FEWER_TERMS: &str = "A e. Fin & C C_ A & ( k e. A -> B e. RR ) & ( k e. A -> 0 <_ B ) \
    => sum_ k e. C B <_ sum_ k e. A B";
const ONE_TERM: &str = "A e. Fin & M e. A & ( k e. A -> B e. RR ) & ( k e. A -> 0 <_ B ) \
    & ( k = M -> B = C ) => C <_ sum_ k e. A B";
const NO_TERM: &str =
    "A e. Fin & ( k e. A -> B e. RR ) & ( k e. A -> 0 <_ B ) => 0 <_ sum_ k e. A B";
const TRIANGLE: &str =
    "A e. Fin & ( k e. A -> B e. CC ) => ( abs ` sum_ k e. A B ) <_ sum_ k e. A ( abs ` B )";
const PRODUCTS: &str = r"F/ k ph & ( ph -> A e. Fin ) & ( ( ph /\ k e. A ) -> B e. RR )
    & ( ( ph /\ k e. A ) -> 0 <_ B ) & ( ( ph /\ k e. A ) -> C e. RR )
    & ( ( ph /\ k e. A ) -> B <_ C ) => ( ph -> prod_ k e. A B <_ prod_ k e. A C )";

/// Proves `a <_ b` or `a < b`, where both sides can be written as sums over one range.
pub fn by_termwise_bound(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let (relation @ ("<" | "<_"), &[a, b]) = cx.read(goal).parts() else { return None };
    if cx.read(a).name == "abs"
        && let Some(triangle) = law_for(cx, TRIANGLE, a, &[])
    {
        if triangle.formula == goal {
            return Some(triangle);
        }
        let rest = cx.make(relation, &[cx.result(triangle), b])?;
        let rest = by_termwise_bound(cx, rest)?;
        let statement = if relation == "<" {
            "A e. RR & B e. RR & C e. RR & A <_ B & B < C => A < C"
        } else {
            "A e. RR & B e. RR & C e. RR & A <_ B & B <_ C => A <_ C"
        };
        return law_to(cx, statement, goal, &[triangle, rest]);
    }
    if let Some(fact) = by_some_terms(cx, goal, a, b) {
        return Some(fact);
    }
    let ranging = sums_in(cx, goal).into_iter().find_map(|sum| Ranging::of(cx, sum))?.0;
    let bodies = [share(cx, ranging, a)?, share(cx, ranging, b)?];
    let assumption = ranging.assumption(cx)?;
    let claim = cx.make(relation, &bodies)?;
    let each = under(cx, assumption, |cx| cx.with_share(2, |cx| cx.settle(claim)))?;
    let sums = [ranging.around(cx, bodies[0])?, ranging.around(cx, bodies[1])?];
    let between_sums = cx.make(relation, &sums)?;
    let mut fact = match (ranging.kind, relation) {
        ("sum_", "<_") => law_to(cx, AT_MOST, between_sums, &[each])?,
        ("sum_", _) => {
            let inhabited = inhabited(cx, ranging.domain)?;
            law_to(cx, LESS, between_sums, &[inhabited, each])?
        }
        _ => between_products(cx, between_sums)?,
    };
    for (sum, side) in sums.into_iter().zip([a, b]) {
        if sum != side {
            let same = cx.equation(sum, side)?;
            let same = by_rewriting(cx, same).or_else(|| equal(cx, sum, side))?;
            fact = restate(cx, fact, same)?;
        }
    }
    Some(fact)
}

/// A sum of terms that are not negative is at least the sum of some of them.
fn by_some_terms(cx: &mut Reasoner, goal: TermId, a: TermId, b: TermId) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, b)?;
    if let Some(fact) = [NO_TERM, FEWER_TERMS].iter().find_map(|it| law_to(cx, it, goal, &[])) {
        return Some(fact);
    }
    let index = substitution::counterpart(cx, body, a, ranging.member)?;
    if cx.substituted(body, ranging.member, index) != a {
        return None;
    }
    let inside = cx.make("e.", &[index, ranging.domain])?;
    cx.condition(inside)?;
    let instance = ranging.instance(cx, body, index)?;
    law_to(cx, ONE_TERM, goal, &[instance])
}

/// The lemma for products speaks of its antecedent, which is therefore spelt out.
fn between_products(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let antecedent = cx.assumed().or_else(|| cx.make("T.", &[]))?;
    let whole = cx.make("->", &[antecedent, goal])?;
    let implication = cx.conclude_by(PRODUCTS, whole, &mut |cx, premise| {
        cx.conclude("=> F/ x ph", premise, &[]).or_else(|| require(cx, premise))
    })?;
    let assumed = require(cx, antecedent)?;
    cx.detach(assumed, implication)
}

fn inhabited(cx: &mut Reasoner, range: TermId) -> Option<Fact> {
    let goal = cx.build("A =/= (/)", &[range])?;
    let by_ends = law_to(cx, "N e. ( ZZ>= ` M ) => ( M ... N ) =/= (/)", goal, &[]);
    by_ends.or_else(|| cx.condition(goal)).or_else(|| settle_fully(cx, goal))
}

/// A body whose sum or product is `term`. What is no sum is shared out evenly.
fn share(cx: &mut Reasoner, ranging: Ranging, term: TermId) -> Option<TermId> {
    if let Some((own, body)) = Ranging::of(cx, term) {
        if own.domain != ranging.domain || own.kind != ranging.kind {
            return None;
        }
        return Some(cx.substituted(body, own.member, ranging.member));
    }
    let has_sum = |cx: &Reasoner, term| sums_in(cx, term).iter().any(|&it| cx.name(it) != "`");
    if ranging.kind == "prod_" {
        return match cx.read(term).parts() {
            ("^", &[base, _]) => Some(base),
            ("1", _) => Some(term),
            _ => None,
        };
    } else if !has_sum(cx, term) {
        let size = cx.make("#", &[ranging.domain])?;
        let count = sizes::size(cx, size).map_or(size, |equation| cx.result(equation));
        let amount = ring::polynomial(cx, term)?;
        let divisor = ring::polynomial(cx, count)?;
        return match exact_quotient(cx, &amount, &divisor) {
            Some(quotient) => ring::spelled(cx, &quotient),
            None => cx.make("/", &[term, count]),
        };
    }
    let (name, parts) = match cx.read(term).parts() {
        (name @ ("+" | "-"), &[a, b]) => (name, [share(cx, ranging, a)?, share(cx, ranging, b)?]),
        ("x.", &[a, b]) if !has_sum(cx, a) => ("x.", [a, share(cx, ranging, b)?]),
        (name @ ("x." | "/"), &[a, b]) if !has_sum(cx, b) => (name, [share(cx, ranging, a)?, b]),
        _ => return None,
    };
    cx.make(name, &parts)
}
