//! Shows a mapping to be continuous by the structure of its body.

use super::derivatives::varying_operand;
use super::mappings::{
    around, as_mapping, known_continuity, maps_into, restricted_mapping, with_plainer_body,
};
use crate::rules::sums::{Ranging, law_to, law_with, require_subset, restate};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

const CONSTANT: &str = "A e. CC & S C_ CC & CC C_ CC => ( x e. S |-> A ) e. ( S -cn-> CC )";
const IDENTITY: &str = "S C_ CC & CC C_ CC => ( x e. S |-> x ) e. ( S -cn-> CC )";
const PRODUCT: &str = "( x e. X |-> A ) e. ( X -cn-> CC ) & ( x e. X |-> B ) e. ( X -cn-> CC ) \
    => ( x e. X |-> ( A x. B ) ) e. ( X -cn-> CC )";
const OPERATION: &str = "( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) \
    & F e. ( ( ( TopOpen ` CCfld ) tX ( TopOpen ` CCfld ) ) Cn ( TopOpen ` CCfld ) ) \
    & ( x e. X |-> A ) e. ( X -cn-> CC ) & ( x e. X |-> B ) e. ( X -cn-> CC ) \
    => ( x e. X |-> ( A F B ) ) e. ( X -cn-> CC )";
const ADDITION: &str = "( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) \
    => + e. ( ( ( TopOpen ` CCfld ) tX ( TopOpen ` CCfld ) ) Cn ( TopOpen ` CCfld ) )";
const SUBTRACTION: &str = "( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) \
    => - e. ( ( ( TopOpen ` CCfld ) tX ( TopOpen ` CCfld ) ) Cn ( TopOpen ` CCfld ) )";
const ENTIRE_FUNCTION: &str = "F e. ( CC -cn-> CC ) & ( x e. X |-> A ) e. ( X -cn-> CC ) \
    => ( x e. X |-> ( F ` A ) ) e. ( X -cn-> CC )";
const COMPOSED_MAPPING: &str = "( x e. A -> R e. B ) & F = ( x e. A |-> R ) \
    & G = ( y e. B |-> S ) & ( y = R -> S = T ) => ( G o. F ) = ( x e. A |-> T )";
const POWER: &str = "A e. NN0 => ( x e. CC |-> ( x ^ A ) ) e. ( CC -cn-> CC )";
const RECIPROCAL: &str = r"A e. CC
    & ( x e. ( CC \ { 0 } ) |-> ( A / x ) ) = ( x e. ( CC \ { 0 } ) |-> ( A / x ) )
    => ( x e. ( CC \ { 0 } ) |-> ( A / x ) ) e. ( ( CC \ { 0 } ) -cn-> CC )";

/// Proves a goal `F e. ( X -cn-> Y )`.
pub fn by_continuity(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("e.", &[function, set]) = cx.read(goal).parts() else { return None };
    let [domain, range] = around(cx, set, "-cn->")?;
    let mapping = as_mapping(cx, function, None)?;
    let (ranging, body) = Ranging::of(cx, cx.result(mapping))?;
    if ranging.domain != domain {
        return None;
    }
    // The range comes first, so that a missing `A e. RR` is not named as `A e. CC` too.
    maps_into(cx, cx.result(mapping), range)?;
    let into_numbers = continuous(cx, ranging, body)?;
    let into_range = narrowed(cx, into_numbers, range)?;
    cx.transfer(goal, into_range, mapping)
}

/// `( x e. X |-> body ) e. ( X -cn-> CC )`
pub fn continuous(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let mapping = ranging.around(cx, body)?;
    let goal = cx.build("A e. ( B -cn-> CC )", &[mapping, ranging.domain])?;
    if let Some(known) = cx.known(goal) {
        return Some(known);
    } else if let Some(given) = known_continuity(cx, mapping) {
        return widened(cx, given);
    } else if body == ranging.member {
        return law_to(cx, IDENTITY, goal, &[]);
    } else if ranging.is_constant(cx, body) {
        return law_to(cx, CONSTANT, goal, &[]);
    }
    cx.nested(|cx| match cx.read(body).parts() {
        (name @ ("+" | "-" | "x."), &[a, b]) => {
            let parts = [continuous(cx, ranging, a)?, continuous(cx, ranging, b)?];
            if name == "x." {
                return law_to(cx, PRODUCT, goal, &parts);
            }
            let operation = cx.by(if name == "+" { ADDITION } else { SUBTRACTION }, &[])?;
            law_to(cx, OPERATION, goal, &[operation, parts[0], parts[1]])
        }
        _ => composed(cx, goal, ranging, body).or_else(|| {
            let plainer = with_plainer_body(cx, mapping)?;
            let (_, body) = Ranging::of(cx, cx.result(plainer))?;
            let fact = continuous(cx, ranging, body)?;
            cx.transfer(goal, fact, plainer)
        }),
    })
}

/// The continuity of the outermost function of `body`. If that is a mapping, it binds `variable`.
pub fn outer_continuity(
    cx: &mut Reasoner,
    ranging: Ranging,
    body: TermId,
    variable: TermId,
) -> Option<Fact> {
    let function = match cx.read(body).parts() {
        ("^", &[_, b]) if ranging.is_constant(cx, b) && cx.name(b) != "-u" => {
            return law_with(cx, POWER, &[b, variable], &[]);
        }
        ("/", &[a, _]) if ranging.is_constant(cx, a) => {
            return law_with(cx, RECIPROCAL, &[a, variable], &[]);
        }
        ("log", _) => cx.build("( log |` RR+ )", &[])?,
        ("sqrt", _) => cx.build("( sqrt |` ( 0 [,) +oo ) )", &[])?,
        _ if cx.name(body) == "`" => cx.operands(body)[0],
        _ => return None,
    };
    known_continuity(cx, function)
}

/// Proves `goal` for a body that is a continuous function of one operand.
fn composed(cx: &mut Reasoner, goal: TermId, ranging: Ranging, body: TermId) -> Option<Fact> {
    let argument = varying_operand(cx, ranging, body)?;
    let is_direct = argument == ranging.member;
    let variable = if is_direct { ranging.variable } else { cx.fresh_setvar(goal)? };
    let outer = outer_continuity(cx, ranging, body, variable)?;
    let outer = widened(cx, outer)?;
    let [function, set] = cx.sides(outer);
    let [domain, _] = around(cx, set, "-cn->")?;
    if cx.name(domain) == "CC" && cx.name(body) == "`" {
        let inner = continuous(cx, ranging, argument)?;
        return law_to(cx, ENTIRE_FUNCTION, goal, &[outer, inner]);
    }
    let outer_mapping = as_mapping(cx, function, Some(variable))?;
    if is_direct {
        let everywhere = restate(cx, outer, outer_mapping)?;
        return restricted(cx, everywhere, ranging.domain);
    }
    let inner = continuous(cx, ranging, argument)?;
    let inner = narrowed(cx, inner, domain)?;
    let statement = "F e. ( A -cn-> B ) & G e. ( B -cn-> C ) => ( G o. F ) e. ( A -cn-> C )";
    let composition = cx.by(statement, &[inner, outer])?;
    let (outer_ranging, value) = Ranging::of(cx, cx.result(outer_mapping))?;
    let instance = outer_ranging.instance(cx, value, argument)?;
    let facts = [cx.reflexive(cx.sides(inner)[0])?, outer_mapping, instance];
    let as_one_mapping = law_with(cx, COMPOSED_MAPPING, &[], &facts)?;
    cx.transfer(goal, composition, as_one_mapping)
}

/// Carries the continuity of a mapping over to a part of its domain.
pub fn restricted(cx: &mut Reasoner, continuity: Fact, domain: TermId) -> Option<Fact> {
    let &[variable, own, _] = &cx.operands(cx.sides(continuity)[0])[..] else { return None };
    if own == domain {
        return Some(continuity);
    }
    let inclusion = require_subset(cx, domain, own, Some(variable))?;
    let statement = "C C_ A & F e. ( A -cn-> B ) => ( F |` C ) e. ( C -cn-> B )";
    let restriction = cx.by(statement, &[inclusion, continuity])?;
    let mapping = restricted_mapping(cx, cx.sides(restriction)[0])?;
    restate(cx, restriction, mapping)
}

/// From `F e. ( X -cn-> Y )` to `F e. ( X -cn-> CC )`.
pub fn widened(cx: &mut Reasoner, continuity: Fact) -> Option<Fact> {
    let [domain, range] = around(cx, cx.result(continuity), "-cn->")?;
    if cx.name(range) == "CC" {
        return Some(continuity);
    }
    let statement = "B C_ CC & CC C_ CC => ( A -cn-> B ) C_ ( A -cn-> CC )";
    let inclusion = law_with(cx, statement, &[domain, range], &[])?;
    cx.by("A C_ B & C e. A => C e. B", &[inclusion, continuity])
}

/// From the continuity of a mapping into `CC` to that into `range`.
fn narrowed(cx: &mut Reasoner, continuity: Fact, range: TermId) -> Option<Fact> {
    if cx.name(range) == "CC" {
        return Some(continuity);
    }
    let signature = maps_into(cx, cx.sides(continuity)[0], range)?;
    let statement = "C C_ CC & F e. ( A -cn-> B ) & F : A --> C => F e. ( A -cn-> C )";
    law_with(cx, statement, &[], &[continuity, signature])
}
