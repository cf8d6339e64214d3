//! Differentiates a mapping by the structure of its body.

use super::mappings::{around, as_mapping, with_plainer_body};
use super::topology::{open, topology};
use crate::rules::sums::{Ranging, law_for, law_with, require_subset, under};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

const IDENTITY: &str = "S e. { RR , CC } => ( S _D ( x e. S |-> x ) ) = ( x e. S |-> 1 )";
const CONSTANT: &str = "S e. { RR , CC } & A e. CC => ( S _D ( x e. S |-> A ) ) = ( x e. S |-> 0 )";
const NEGATIVE: &str = "S e. { RR , CC } & ( x e. X -> A e. CC ) & ( x e. X -> B e. _V ) \
    & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) \
    => ( S _D ( x e. X |-> -u A ) ) = ( x e. X |-> -u B )";
const MULTIPLE: &str = "S e. { RR , CC } & C e. CC & ( x e. X -> A e. CC ) \
    & ( x e. X -> B e. _V ) & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) \
    => ( S _D ( x e. X |-> ( C x. A ) ) ) = ( x e. X |-> ( C x. B ) )";
const FRACTION: &str = "S e. { RR , CC } & C e. CC & C =/= 0 & ( x e. X -> A e. CC ) \
    & ( x e. X -> B e. _V ) & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) \
    => ( S _D ( x e. X |-> ( A / C ) ) ) = ( x e. X |-> ( B / C ) )";
const SUM: &str = "S e. { RR , CC } & ( x e. X -> A e. CC ) & ( x e. X -> B e. _V ) \
    & ( x e. X -> C e. CC ) & ( x e. X -> D e. _V ) \
    & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) & ( S _D ( x e. X |-> C ) ) = ( x e. X |-> D ) \
    => ( S _D ( x e. X |-> ( A + C ) ) ) = ( x e. X |-> ( B + D ) )";
const DIFFERENCE: &str = "S e. { RR , CC } & ( x e. X -> A e. CC ) & ( x e. X -> B e. _V ) \
    & ( x e. X -> C e. CC ) & ( x e. X -> D e. _V ) \
    & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) & ( S _D ( x e. X |-> C ) ) = ( x e. X |-> D ) \
    => ( S _D ( x e. X |-> ( A - C ) ) ) = ( x e. X |-> ( B - D ) )";
const PRODUCT: &str = "S e. { RR , CC } & ( x e. X -> A e. CC ) & ( x e. X -> B e. _V ) \
    & ( x e. X -> C e. CC ) & ( x e. X -> D e. _V ) \
    & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) & ( S _D ( x e. X |-> C ) ) = ( x e. X |-> D ) \
    => ( S _D ( x e. X |-> ( A x. C ) ) ) = ( x e. X |-> ( ( B x. C ) + ( D x. A ) ) )";
const CHAIN: &str = "S e. { RR , CC } & T e. { RR , CC } & ( x e. X -> A e. Y ) \
    & ( x e. X -> B e. _V ) & ( y e. Y -> C e. CC ) & ( y e. Y -> D e. _V ) \
    & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) & ( T _D ( y e. Y |-> C ) ) = ( y e. Y |-> D ) \
    & ( y = A -> C = E ) & ( y = A -> D = F ) \
    => ( S _D ( x e. X |-> E ) ) = ( x e. X |-> ( F x. B ) )";
const RESTRICTION: &str = "S e. { RR , CC } & Y C_ X & ( x e. X -> A e. CC ) \
    & ( x e. X -> B e. _V ) & ( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) \
    & J = ( ( TopOpen ` CCfld ) |`t S ) & Y e. J & ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) \
    => ( S _D ( x e. Y |-> A ) ) = ( x e. Y |-> B )";
const INTERIOR: &str = "S C_ CC & X C_ S & ( x e. X -> A e. CC ) \
    & ( TopOpen ` CCfld ) = ( TopOpen ` CCfld ) & J = ( ( TopOpen ` CCfld ) |`t S ) \
    & ( ( int ` J ) ` X ) = Y => ( S _D ( x e. X |-> A ) ) = ( S _D ( x e. Y |-> A ) )";
const FINITE_SUM: &str = r"S e. { RR , CC } & I e. Fin & ( ( i e. I /\ x e. X ) -> A e. CC )
    & ( ( i e. I /\ x e. X ) -> B e. CC ) & ( TopOpen ` CCfld ) = ( TopOpen ` CCfld )
    & J = ( ( TopOpen ` CCfld ) |`t S ) & X e. J
    & ( i e. I -> ( S _D ( x e. X |-> A ) ) = ( x e. X |-> B ) )
    => ( S _D ( x e. X |-> sum_ i e. I A ) ) = ( x e. X |-> sum_ i e. I B )";

// In each of these, `A` is the operand that is constant.
const POWER: &str =
    "A e. NN => ( CC _D ( x e. CC |-> ( x ^ A ) ) ) = ( x e. CC |-> ( A x. ( x ^ ( A - 1 ) ) ) )";
const RECIPROCAL: &str = r"A e. CC => ( CC _D ( x e. ( CC \ { 0 } ) |-> ( A / x ) ) )
    = ( x e. ( CC \ { 0 } ) |-> -u ( A / ( x ^ 2 ) ) )";
const REAL_POWER: &str = "A e. CC \
    => ( RR _D ( x e. RR+ |-> ( x ^c A ) ) ) = ( x e. RR+ |-> ( A x. ( x ^c ( A - 1 ) ) ) )";
const EXPONENTIAL: &str = "A e. RR+ \
    => ( CC _D ( x e. CC |-> ( A ^c x ) ) ) = ( x e. CC |-> ( ( log ` A ) x. ( A ^c x ) ) )";

const ROOT: &str = "=> ( RR _D ( x e. RR+ |-> ( sqrt ` x ) ) ) \
    = ( x e. RR+ |-> ( 1 / ( 2 x. ( sqrt ` x ) ) ) )";
/// The library's derivatives of functions that have a name.
const NAMED: &[(&str, &str)] = &[
    ("exp", "=> ( CC _D exp ) = exp"),
    ("sin", "=> ( CC _D sin ) = cos"),
    ("cos", "=> ( CC _D cos ) = ( x e. CC |-> -u ( sin ` x ) )"),
    ("log", "=> ( RR _D ( log |` RR+ ) ) = ( x e. RR+ |-> ( 1 / x ) )"),
];

/// The equation between a term `( S _D F )` and a mapping.
pub fn derivative(cx: &mut Reasoner, term: TermId, variable: Option<TermId>) -> Option<Fact> {
    let [field, function] = around(cx, term, "_D")?;
    let mapping = if around(cx, function, "_D").is_some() {
        derivative(cx, function, variable)?
    } else {
        as_mapping(cx, function, variable.filter(|_| cx.name(function) != "|->"))?
    };
    let mut equation = cx.replace(term, &[mapping])?;
    let (mut ranging, body) = Ranging::of(cx, cx.result(mapping))?;
    if cx.read(ranging.domain).name == "[,]" {
        let statement = "A e. RR & B e. RR \
            => ( ( int ` ( topGen ` ran (,) ) ) ` ( A [,] B ) ) = ( A (,) B )";
        let ends = cx.operands(ranging.domain);
        let facts = [topology(cx, field)?, law_with(cx, statement, &[ends[0], ends[2]], &[])?];
        equation = cx.then(equation, |cx, term| law_for(cx, INTERIOR, term, &facts))?;
        ranging.domain = cx.result(facts[1]);
    }
    let last = differentiate(cx, field, ranging, body)?;
    cx.chain(equation, last)
}

/// `( field _D ( x e. X |-> body ) ) = ( x e. X |-> its derivative )`, where `X` is open.
pub fn differentiate(
    cx: &mut Reasoner,
    field: TermId,
    ranging: Ranging,
    body: TermId,
) -> Option<Fact> {
    let mapping = ranging.around(cx, body)?;
    let term = cx.build("( A _D B )", &[field, mapping])?;
    let is_mapping = |cx: &Reasoner, it: Fact| cx.name(cx.result(it)) == "|->";
    if let Some(given) = cx.equations_for(term).into_iter().find(|&it| is_mapping(cx, it)) {
        return Some(given);
    }
    cx.nested(|cx| {
        if body == ranging.member || ranging.is_constant(cx, body) {
            let everywhere = Ranging { domain: field, ..ranging }.around(cx, body)?;
            let everywhere = cx.build("( A _D B )", &[field, everywhere])?;
            let statement = if body == ranging.member { IDENTITY } else { CONSTANT };
            let fact = law_for(cx, statement, everywhere, &[])?;
            return restrict(cx, fact, ranging.domain);
        }
        let (statement, operands) = match cx.read(body).parts() {
            ("+", &[a, b]) => (SUM, vec![a, b]),
            ("-", &[a, b]) => (DIFFERENCE, vec![a, b]),
            ("-u", &[a]) => (NEGATIVE, vec![a]),
            ("x.", &[a, b]) if ranging.is_constant(cx, a) => (MULTIPLE, vec![b]),
            ("x.", &[a, b]) => (PRODUCT, vec![a, b]),
            ("/", &[a, b]) if ranging.is_constant(cx, b) => (FRACTION, vec![a]),
            ("sum_", _) => return termwise(cx, term, ranging, body),
            _ => {
                return by_chain_rule(cx, term, ranging, body).or_else(|| {
                    let plainer = with_plainer_body(cx, mapping)?;
                    let (_, body) = Ranging::of(cx, cx.result(plainer))?;
                    let first = cx.replace(term, &[plainer])?;
                    cx.then(first, |cx, _| differentiate(cx, field, ranging, body))
                });
            }
        };
        let mut facts = Vec::new();
        for operand in operands {
            facts.push(differentiate(cx, field, ranging, operand)?);
        }
        law_for(cx, statement, term, &facts)
    })
}

/// Carries a derivative over to an open part of its domain.
fn restrict(cx: &mut Reasoner, derivative: Fact, domain: TermId) -> Option<Fact> {
    let [field, mapping] = around(cx, cx.sides(derivative)[0], "_D")?;
    let (ranging, _) = Ranging::of(cx, mapping)?;
    if ranging.domain == domain {
        return Some(derivative);
    }
    let facts = [topology(cx, field)?, open(cx, field, domain)?, derivative];
    require_subset(cx, domain, ranging.domain, Some(ranging.variable))?;
    law_with(cx, RESTRICTION, &[], &facts)
}

fn termwise(cx: &mut Reasoner, term: TermId, ranging: Ranging, sum: TermId) -> Option<Fact> {
    let [field, _] = around(cx, term, "_D")?;
    let (index, summand) = Ranging::of(cx, sum)?;
    let assumption = index.assumption(cx)?;
    let each = under(cx, assumption, |cx| differentiate(cx, field, ranging, summand))?;
    let facts = [topology(cx, field)?, open(cx, field, ranging.domain)?, each];
    law_for(cx, FINITE_SUM, term, &facts)
}

/// Differentiates `body` as a known function of one operand.
fn by_chain_rule(cx: &mut Reasoner, term: TermId, ranging: Ranging, body: TermId) -> Option<Fact> {
    let [field, _] = around(cx, term, "_D")?;
    let argument = varying_operand(cx, ranging, body)?;
    if argument == ranging.member
        && let Some(outer) = outer_derivative(cx, ranging, body, ranging.variable)
        && around(cx, cx.sides(outer)[0], "_D")?[0] == field
    {
        return restrict(cx, outer, ranging.domain);
    }
    let variable = cx.fresh_setvar(term)?;
    let outer = outer_derivative(cx, ranging, body, variable)?;
    let inner = differentiate(cx, field, ranging, argument)?;
    let [_, function] = around(cx, cx.sides(outer)[0], "_D")?;
    let mut facts = vec![inner, outer];
    for mapping in [function, cx.result(outer)] {
        let (outer_ranging, value) = Ranging::of(cx, mapping)?;
        facts.push(outer_ranging.instance(cx, value, argument)?);
    }
    law_for(cx, CHAIN, term, &facts)
}

/// The only operand of a function or an operation that depends on the variable.
pub fn varying_operand(cx: &Reasoner, ranging: Ranging, body: TermId) -> Option<TermId> {
    if !matches!(cx.name(body), "`" | "operation") {
        return None;
    }
    let operands = cx.operands(body);
    let mut varying = operands.iter().filter(|&&it| !ranging.is_constant(cx, it));
    match (varying.next(), varying.next()) {
        (Some(&only), None) if cx.name(body) == "operation" || only == operands[1] => Some(only),
        _ => None,
    }
}

/// The derivative of the outermost function of `body`, with mappings in `variable` on both sides.
fn outer_derivative(
    cx: &mut Reasoner,
    ranging: Ranging,
    body: TermId,
    variable: TermId,
) -> Option<Fact> {
    let (statement, constant) = match cx.read(body).parts() {
        ("^", &[_, b]) if ranging.is_constant(cx, b) && cx.name(b) != "-u" => (POWER, b),
        ("/", &[a, _]) if ranging.is_constant(cx, a) => (RECIPROCAL, a),
        ("^c", &[_, b]) if ranging.is_constant(cx, b) => (REAL_POWER, b),
        ("^c", &[a, _]) => (EXPONENTIAL, a),
        ("sqrt", _) => return cx.by_with(ROOT, &[variable], &[]),
        ("`", &[function, _]) => {
            let given = given_derivative(cx, function)?;
            return with_mappings(cx, given, variable);
        }
        (name, _) => {
            let (_, statement) = NAMED.iter().find(|entry| entry.0 == name)?;
            let named = cx.by_with(statement, &[variable], &[])?;
            return with_mappings(cx, named, variable);
        }
    };
    law_with(cx, statement, &[constant, variable], &[])
}

/// An equation for `( S _D function )`. If only its domain is given, it stands for itself.
fn given_derivative(cx: &mut Reasoner, function: TermId) -> Option<Fact> {
    for pattern in ["( RR _D F )", "( CC _D F )"] {
        let term = cx.build(pattern, &[function])?;
        let domain = cx.build("dom F", &[term])?;
        if let Some(&given) = cx.equations_for(term).first() {
            return Some(given);
        } else if !cx.equations_for(domain).is_empty() {
            return cx.reflexive(term);
        }
    }
    None
}

/// Turns `( S _D F ) = G` into the same with mappings for both functions.
fn with_mappings(cx: &mut Reasoner, equation: Fact, variable: TermId) -> Option<Fact> {
    let term = cx.sides(equation)[0];
    let [_, function] = around(cx, term, "_D")?;
    let right = cx.then(equation, |cx, it| as_mapping(cx, it, Some(variable)))?;
    let mapping = as_mapping(cx, function, Some(variable))?;
    let left = cx.replace(term, &[mapping])?;
    let back = cx.symmetric(left)?;
    cx.chain(back, right)
}
