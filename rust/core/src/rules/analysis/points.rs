//! The limit of a function at a point (`limCC`), by continuity, after cancelling what vanishes there.

use super::continuity::continuous;
use super::fractions::Fraction;
use super::mappings::{around, as_mapping, restricted_mapping};
use crate::rules::ring::{self, Polynomial};
use crate::rules::sums::{
    Ranging, convert_body, equal, equal_by_ring, in_powers_of, inside, law_to, law_with,
    proving_conditions, require,
};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

const BY_CONTINUITY: &str = "B e. A & ( x e. A |-> X ) e. ( A -cn-> D ) & ( x = B -> X = Y ) \
    => Y e. ( ( x e. A |-> X ) limCC B )";

/// Proves a goal `L e. ( F limCC B )`.
pub fn by_limit_at_point(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("e.", &[stated, limits]) = cx.read(goal).parts() else { return None };
    let [function, point] = around(cx, limits, "limCC")?;
    let mapping = as_mapping(cx, function, None)?;
    let (ranging, body) = Ranging::of(cx, cx.result(mapping))?;
    let is_inside = cx.make("e.", &[point, ranging.domain])?;
    let (fact, same_function) = if proving_conditions(cx, &|cx| require(cx, is_inside)).is_some() {
        (at_inner_point(cx, ranging, body, point)?, mapping)
    } else {
        let cancelled = convert_body(cx, cx.result(mapping), &mut |cx, body| {
            cancel(cx, ranging, body, point).or_else(|| cx.reflexive(body))
        })?;
        let (_, body) = Ranging::of(cx, cx.result(cancelled))?;
        (at_outer_point(cx, ranging, body, point)?, cx.chain(mapping, cancelled)?)
    };
    let value = cx.sides(fact)[0];
    let with_function = cx.make("e.", &[value, limits])?;
    let fact = cx.transfer(with_function, fact, same_function)?;
    let same_value = equal(cx, value, stated)?;
    cx.transfer(goal, fact, same_value)
}

fn at_inner_point(
    cx: &mut Reasoner,
    ranging: Ranging,
    body: TermId,
    point: TermId,
) -> Option<Fact> {
    let facts = [continuous(cx, ranging, body)?, ranging.instance(cx, body, point)?];
    law_with(cx, BY_CONTINUITY, &[], &facts)
}

/// The limit at a point outside the domain, from a larger domain on which `body` is continuous.
fn at_outer_point(
    cx: &mut Reasoner,
    ranging: Ranging,
    body: TermId,
    point: TermId,
) -> Option<Fact> {
    let mut domains = Vec::new();
    match cx.read(ranging.domain).parts() {
        (r"\", &[whole, _]) => domains.push(whole),
        ("(,)", &[first, last]) => domains.extend(cx.make("[,]", &[first, last])),
        _ => {}
    }
    domains.push(cx.make("CC", &[])?);
    if let ("/", &[_, below]) = cx.read(body).parts() {
        let both = cx.make("+", &[body, point])?;
        let variable = ranging.around(cx, both).and_then(|all| cx.fresh_setvar(all))?;
        let member = cx.make("setvar", &[variable])?;
        let below = cx.substituted(below, ranging.member, member);
        domains.extend(cx.build("{ x e. CC | A =/= 0 }", &[below, variable]));
    }
    let attempt = |cx: &mut Reasoner, domain| {
        let wider = at_inner_point(cx, Ranging { domain, ..ranging }, body, point)?;
        let [function, _] = around(cx, cx.result(wider), "limCC")?;
        let statement = "=> ( A limCC B ) C_ ( ( A |` C ) limCC B )";
        let inclusion = cx.by_with(statement, &[function, point, ranging.domain], &[])?;
        let fact = cx.by("A C_ B & C e. A => C e. B", &[inclusion, wider])?;
        let [restriction, _] = around(cx, cx.result(fact), "limCC")?;
        let mapping = restricted_mapping(cx, restriction)?;
        let values = [cx.sides(fact)[0], cx.result(mapping), point];
        let goal = cx.build("A e. ( B limCC C )", &values)?;
        cx.transfer(goal, fact, mapping)
    };
    let mut proved = domains.iter();
    let proved = proved.find_map(|&domain| proving_conditions(cx, &|cx| attempt(cx, domain)));
    proved.or_else(|| attempt(cx, *domains.last()?))
}

/// The equation between a fraction and the same without the factors `x - point` on both sides.
fn cancel(cx: &mut Reasoner, ranging: Ranging, body: TermId, point: TermId) -> Option<Fact> {
    let fraction = Fraction::of(cx, ranging, body)?;
    let root = ring::polynomial(cx, point)?;
    let mut upper = ranging.by_degree(cx, &fraction.above)?;
    let mut lower = ranging.by_degree(cx, &fraction.below)?;
    let degree = lower.len();
    while let Some((above, below)) = without_root(&upper, &root).zip(without_root(&lower, &root)) {
        (upper, lower) = (above, below);
    }
    if lower.len() == degree {
        return None;
    }
    let above = in_powers_of(cx, ranging.member, &upper)?;
    let below = in_powers_of(cx, ranging.member, &lower)?;
    let cancelled = if cx.name(below) == "1" { above } else { cx.make("/", &[above, below])? };
    let assumption = ranging.assumption(cx)?;
    inside(cx, assumption, |cx| {
        for term in [body, cancelled] {
            let is_number = cx.membership(term, "CC")?;
            require(cx, is_number)?;
        }
        by_cross_multiplication(cx, body, cancelled).or_else(|| equal_by_ring(cx, body, cancelled))
    })
}

/// Proves an equation between quotients by an identity without any, which is far shorter.
fn by_cross_multiplication(cx: &mut Reasoner, left: TermId, right: TermId) -> Option<Fact> {
    let ("/", &[a, b]) = cx.read(left).parts() else { return None };
    let goal = cx.equation(left, right)?;
    let (statement, products) = match cx.read(right).parts() {
        ("/", &[c, d]) => (
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 & ( A x. D ) = ( C x. B ) \
                => ( A / B ) = ( C / D )",
            [cx.make("x.", &[a, d])?, cx.make("x.", &[c, b])?],
        ),
        _ => (
            "A e. CC & B e. CC & C e. CC & B =/= 0 & ( B x. C ) = A => ( A / B ) = C",
            [cx.make("x.", &[b, right])?, a],
        ),
    };
    let identity = equal_by_ring(cx, products[0], products[1])?;
    law_to(cx, statement, goal, &[identity])
}

/// The coefficients of a polynomial divided by `x - root`, if that leaves no remainder.
fn without_root(coefficients: &[Polynomial], root: &Polynomial) -> Option<Vec<Polynomial>> {
    // This is Horner's scheme. Its last value is the remainder.
    let mut values = Vec::new();
    let mut value = Polynomial::default();
    for coefficient in coefficients.iter().rev() {
        value = &(&value * root) + coefficient;
        values.push(value.clone());
    }
    if !values.pop()?.is_zero() || values.is_empty() {
        return None;
    }
    values.reverse();
    Some(values)
}
