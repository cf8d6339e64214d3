//! Limits at infinity, of sequences (`~~>`) and of real functions (`~~>r`).
//!
//! set.mm states the laws of `~~>r` for mappings, and those of `~~>` for values one by one. So a
//! sequence is treated as a real function on the whole numbers, which takes far fewer steps.

use super::continuity::{outer_continuity, widened};
use super::derivatives::varying_operand;
use super::growth::{at_most_one, oscillates, with_known_body, with_vanishing_parts};
use super::mappings::{
    around, as_mapping, maps_into, plain_value, restricted_mapping, value_by, with_plainer_body,
};

use crate::rules::sums::{
    Ranging, convert_body, equal, equal_by_ring, law_for, law_with, require, require_subset,
    restate, under,
};
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

const CONSTANT: &str = "A C_ RR & B e. CC => ( x e. A |-> B ) ~~>r B";
const NEGATIVE: &str =
    "( x e. A -> B e. _V ) & ( x e. A |-> B ) ~~>r C => ( x e. A |-> -u B ) ~~>r -u C";
const SUM: &str = "( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D \
    & ( x e. A |-> C ) ~~>r E => ( x e. A |-> ( B + C ) ) ~~>r ( D + E )";
const DIFFERENCE: &str = "( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D \
    & ( x e. A |-> C ) ~~>r E => ( x e. A |-> ( B - C ) ) ~~>r ( D - E )";
const PRODUCT: &str = "( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D \
    & ( x e. A |-> C ) ~~>r E => ( x e. A |-> ( B x. C ) ) ~~>r ( D x. E )";
const QUOTIENT: &str = "E =/= 0 & ( x e. A -> C =/= 0 ) & ( x e. A -> B e. _V ) \
    & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D & ( x e. A |-> C ) ~~>r E \
    => ( x e. A |-> ( B / C ) ) ~~>r ( D / E )";
const THROUGH_FUNCTION: &str = "C e. X & ( k e. A -> B e. X ) & F : X --> CC \
    & ( k e. A |-> B ) ~~>r C & ( x e. RR+ -> E. y e. RR+ A. z e. X \
    ( ( abs ` ( z - C ) ) < y -> ( abs ` ( ( F ` z ) - ( F ` C ) ) ) < x ) ) \
    => ( k e. A |-> ( F ` B ) ) ~~>r ( F ` C )";
const EPSILON_DELTA: &str = "C e. A & R e. RR+ & F e. ( A -cn-> B ) => E. y e. RR+ A. z e. A \
    ( ( abs ` ( z - C ) ) < y -> ( abs ` ( ( F ` z ) - ( F ` C ) ) ) < R )";
const BOUNDED: &str = r"A C_ RR & ( x e. A -> B e. CC ) & 1 e. RR & 1 e. RR
    & ( ( x e. A /\ 1 <_ x ) -> ( abs ` B ) <_ 1 ) => ( x e. A |-> B ) e. O(1)";
const SHIFTED: &str = "M e. ZZ & K e. ZZ & F e. _V & G e. _V & Z = ( ZZ>= ` M ) \
    & ( k e. Z -> ( G ` ( k + K ) ) = ( F ` k ) ) & G ~~> A => F ~~> A";

/// The library's functions that tend to zero, each with the domain that it is stated for.
const VANISHING: &[(&str, &str)] = &[
    ("RR+", "A e. CC => ( x e. RR+ |-> ( A / x ) ) ~~>r 0"),
    ("RR+", "=> ( x e. RR+ |-> ( 1 / ( sqrt ` x ) ) ) ~~>r 0"),
    ("RR+", "A e. RR+ => ( x e. RR+ |-> ( 1 / ( x ^c A ) ) ) ~~>r 0"),
    ("RR+", "A e. RR+ => ( x e. RR+ |-> ( ( log ` x ) / ( x ^c A ) ) ) ~~>r 0"),
    ("RR+", "A e. RR & B e. RR & 1 < B => ( x e. RR+ |-> ( ( x ^c A ) / ( B ^c x ) ) ) ~~>r 0"),
    ("NN0", "A e. CC & ( abs ` A ) < 1 => ( x e. NN0 |-> ( A ^ x ) ) ~~> 0"),
];

/// Proves a goal `F ~~> L` or `F ~~>r L`.
pub fn by_limit(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let is_sequence = around(cx, goal, "~~>").is_some();
    let &[function, _, stated] = &cx.operands(goal)[..] else { return None };
    let mapping = as_mapping(cx, function, None)?;
    let (ranging, body) = Ranging::of(cx, cx.result(mapping))?;
    let mut fact = match limit(cx, ranging, body) {
        Some(fact) if is_sequence => other_convergence(cx, fact)?,
        Some(fact) => fact,
        None if is_sequence => by_tail(cx, ranging, body)?,
        None => return None,
    };
    let same = equal(cx, cx.result(fact), stated)?;
    fact = with_limit(cx, fact, same)?;
    cx.transfer(goal, fact, mapping)
}

/// A convergence, with its limit replaced by the right side of `equation`.
fn with_limit(cx: &mut Reasoner, convergence: Fact, equation: Fact) -> Option<Fact> {
    let mut operands = cx.operands(convergence.formula);
    operands[2] = cx.result(equation);
    let goal = cx.rebuilt(convergence.formula, &operands);
    cx.transfer(goal, convergence, equation)
}

/// The limit of a sequence on `NN0` from that on the positive numbers, where one may divide.
fn by_tail(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    if cx.name(ranging.domain) != "NN0" {
        return None;
    }
    let tail = Ranging { domain: cx.build("( ZZ>= ` 1 )", &[])?, ..ranging };
    let real = limit(cx, tail, body)?;
    let convergence = other_convergence(cx, real)?;
    let whole = ranging.around(cx, body)?;
    let restriction = cx.build("( A |` B )", &[whole, tail.domain])?;
    let restriction = restricted_mapping(cx, restriction)?;
    let restricted = restate(cx, convergence, restriction)?;
    let statement = "M e. ZZ & F e. _V & ( F |` ( ZZ>= ` M ) ) ~~> A => F ~~> A";
    law_with(cx, statement, &[], &[restricted])
}

/// From `~~>` to `~~>r` or back, for a mapping on the whole numbers from some point on.
fn other_convergence(cx: &mut Reasoner, convergence: Fact) -> Option<Fact> {
    let mapping = cx.sides(convergence)[0];
    let domain = cx.operands(mapping)[1];
    let is_upper_set = as_upper_set(cx, domain)?;
    let numbers = cx.make("CC", &[])?;
    let signature = maps_into(cx, mapping, numbers)?;
    let statement = if around(cx, convergence.formula, "~~>").is_some() {
        "M e. ZZ & Z = ( ZZ>= ` M ) & F : Z --> CC & F ~~> A => F ~~>r A"
    } else {
        "M e. ZZ & Z = ( ZZ>= ` M ) & F : Z --> CC & F ~~>r A => F ~~> A"
    };
    law_with(cx, statement, &[], &[is_upper_set, signature, convergence])
}

/// ``domain = ( ZZ>= ` M )``
fn as_upper_set(cx: &mut Reasoner, domain: TermId) -> Option<Fact> {
    match cx.read(domain).name {
        "NN" => cx.by("=> NN = ( ZZ>= ` 1 )", &[]),
        "NN0" => cx.by("=> NN0 = ( ZZ>= ` 0 )", &[]),
        "ZZ>=" => cx.reflexive(domain),
        _ => cx.equations_for(domain).first().copied(),
    }
}

/// From `F ~~> A` to the same for a mapping whose body is ``( F ` ( n + K ) )``.
fn shifted(cx: &mut Reasoner, ranging: Ranging, body: TermId, convergence: Fact) -> Option<Fact> {
    let parts = cx.matches("( F ` ( n + K ) )", body)?;
    if parts[0] != cx.sides(convergence)[0] || parts[2] != ranging.variable {
        return None;
    }
    let exists = cx.by("Rel R & A R B => A e. _V", &[convergence])?;
    cx.learn(exists);
    let mapping = ranging.around(cx, body)?;
    let variable = cx.fresh_setvar(mapping)?;
    let index = Ranging::new(cx, "|->", variable, ranging.domain)?;
    let assumption = index.assumption(cx)?;
    let same_values = under(cx, assumption, |cx| {
        let definition = cx.reflexive(mapping)?;
        let value = value_by(cx, definition, index.member)?;
        cx.symmetric(value)
    })?;
    let facts = [as_upper_set(cx, ranging.domain)?, same_values, convergence];
    law_with(cx, SHIFTED, &[], &facts)
}

/// `( x e. X |-> body ) ~~>r its limit`
fn limit(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let mapping = ranging.around(cx, body)?;
    if ranging.is_constant(cx, body) {
        return law_for(cx, CONSTANT, mapping, &[]);
    } else if let Some(stated) = stated_limit(cx, ranging, body) {
        return on_domain(cx, stated, ranging.domain);
    }
    cx.nested(|cx| {
        by_operands(cx, ranging, body)
            .or_else(|| bounded_times_vanishing(cx, ranging, body))
            .or_else(|| {
                let divided = with_vanishing_parts(cx, ranging, body)?;
                let (_, body) = Ranging::of(cx, cx.result(divided))?;
                let fact = by_operands(cx, ranging, body)?;
                restate(cx, fact, divided)
            })
            .or_else(|| {
                let plainer = with_known_body(cx, ranging, body)
                    .or_else(|| with_plainer_body(cx, mapping))?;
                let (_, body) = Ranging::of(cx, cx.result(plainer))?;
                let fact = limit(cx, ranging, body)?;
                restate(cx, fact, plainer)
            })
    })
}

/// A limit of `body` on some domain that is given, or that the library states.
fn stated_limit(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    for fact in cx.given() {
        let Some([function, _]) =
            around(cx, fact.formula, "~~>").or_else(|| around(cx, fact.formula, "~~>r"))
        else {
            continue;
        };
        if let Some(mapping) = as_mapping(cx, function, Some(ranging.variable))
            && cx.operands(cx.result(mapping))[2] == body
        {
            return restate(cx, fact, mapping);
        } else if let Some(fact) = shifted(cx, ranging, body, fact) {
            return Some(fact);
        }
    }
    let is_constant_base = matches!(cx.read(body).parts(),
        ("/" | "^", &[a, _]) if ranging.is_constant(cx, a));
    VANISHING.iter().find_map(|(domain, statement)| {
        if statement.starts_with("A e. CC") && !is_constant_base {
            return None;
        }
        let domain = cx.make(domain, &[])?;
        let mapping = Ranging { domain, ..ranging }.around(cx, body)?;
        law_for(cx, statement, mapping, &[])
    })
}

/// Turns either kind of convergence of a mapping into `~~>r` on a part of its domain.
fn on_domain(cx: &mut Reasoner, mut convergence: Fact, domain: TermId) -> Option<Fact> {
    if around(cx, convergence.formula, "~~>").is_some() {
        convergence = other_convergence(cx, convergence)?;
    }
    let &[variable, own, _] = &cx.operands(cx.sides(convergence)[0])[..] else { return None };
    if own == domain {
        return Some(convergence);
    }
    let inclusion = require_subset(cx, domain, own, Some(variable))?;
    let statement = "A C_ B & ( x e. B |-> C ) ~~>r D => ( x e. A |-> C ) ~~>r D";
    cx.by(statement, &[inclusion, convergence])
}

fn by_operands(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let compound = cx.read(body);
    let statement = match compound.name {
        "+" => SUM,
        "-" => DIFFERENCE,
        "x." => PRODUCT,
        "/" => QUOTIENT,
        "-u" => NEGATIVE,
        _ => return through_function(cx, ranging, body),
    };
    let mut facts = Vec::new();
    for &operand in compound.parts().1 {
        facts.push(limit(cx, ranging, operand)?);
    }
    if statement == QUOTIENT {
        facts[1] = calculated(cx, facts[1])?;
        if cx.name(cx.result(facts[1])) == "0" {
            return None;
        }
    }
    let mapping = ranging.around(cx, body)?;
    law_for(cx, statement, mapping, &facts)
}

/// A convergence with its limit in the ring's normal form, if that is shorter.
fn calculated(cx: &mut Reasoner, convergence: Fact) -> Option<Fact> {
    let value = cx.result(convergence);
    let polynomial = ring::polynomial(cx, value)?;
    let plain = ring::spelled(cx, &polynomial)?;
    if cx.node(plain).size >= cx.node(value).size {
        return Some(convergence);
    }
    let same = equal_by_ring(cx, value, plain)?;
    with_limit(cx, convergence, same)
}

/// The limit of a continuous function of one operand.
fn through_function(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let argument = varying_operand(cx, ranging, body)?;
    let inner = limit(cx, ranging, argument)?;
    let inner = calculated(cx, inner)?;
    let mut seen = ranging.around(cx, body)?;
    let mut variables = Vec::new();
    for _ in 0..4 {
        let variable = cx.fresh_setvar(seen)?;
        let class = cx.make("setvar", &[variable])?;
        seen = cx.make("+", &[seen, class])?;
        variables.push(variable);
    }
    let outer = outer_continuity(cx, ranging, body, variables[0])?;
    let outer = widened(cx, outer)?;
    let [function, set] = cx.sides(outer);
    let [domain, range] = around(cx, set, "-cn->")?;
    let epsilon = cx.make("setvar", &[variables[1]])?;
    let is_positive = cx.membership(epsilon, "RR+")?;
    let values = [domain, range, cx.result(inner), function, epsilon, variables[2], variables[3]];
    let is_inside = cx.make("e.", &[cx.result(inner), domain])?;
    require(cx, is_inside)?;
    let near = under(cx, is_positive, |cx| law_with(cx, EPSILON_DELTA, &values, &[outer]))?;
    let signature = cx.by("F e. ( A -cn-> B ) => F : A --> B", &[outer])?;
    let fact = law_with(cx, THROUGH_FUNCTION, &[], &[signature, inner, near])?;

    let [mapping, value] = cx.sides(fact);
    let plain_limit = plain_value(cx, value)?;
    let fact = with_limit(cx, fact, plain_limit)?;
    let plain_mapping = convert_body(cx, mapping, &mut plain_value)?;
    restate(cx, fact, plain_mapping)
}

/// A product tends to zero if one factor does, and the other lies between `-u 1` and `1`.
fn bounded_times_vanishing(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let ("x.", &[a, b]) = cx.read(body).parts() else { return None };
    let (bounded, vanishing) = if oscillates(cx, a) { (a, b) } else { (b, a) };
    if !oscillates(cx, bounded) {
        return None;
    }
    let vanishes = limit(cx, ranging, vanishing)?;
    let vanishes = calculated(cx, vanishes)?;
    let first = ranging.around(cx, bounded)?;
    let region = cx.build(r"( x e. A /\ 1 <_ x )", &[ranging.domain, ranging.variable])?;
    let bound = under(cx, region, |cx| at_most_one(cx, bounded))?;
    let is_bounded = law_for(cx, BOUNDED, first, &[bound])?;
    let fact = cx.by("F e. O(1) & G ~~>r 0 => ( F oF x. G ) ~~>r 0", &[is_bounded, vanishes])?;
    let product = as_mapping(cx, cx.sides(fact)[0], Some(ranging.variable))?;
    let ordered = cx.then(product, |cx, mapping| {
        convert_body(cx, mapping, &mut |cx, own| equal_by_ring(cx, own, body))
    })?;
    restate(cx, fact, ordered)
}
