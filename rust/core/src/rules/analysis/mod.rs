//! Calculus by the structure of a term: derivatives, continuity, limits and integrals.
//!
//! Each part first derives its own answer, in whatever form the lemmas give it. The other
//! procedures then show that the stated answer is equal to that.

mod antiderivatives;
mod continuity;
mod derivatives;
mod fractions;
mod growth;
mod integrals;
mod limits;
mod mappings;
mod points;
mod topology;

use mappings::{around, as_mapping, learn_about_functions, symbol, value_by};

use super::sums::{
    Ranging, convert_body, equal, law_to, law_with, leaving_conditions, proving_conditions,
};
use super::{Fact, Reasoner, Rule};
use crate::term::TermId;

/// Proves a goal of one kind.
type Procedure = fn(&mut Reasoner, TermId) -> Option<Fact>;

pub struct Analysis;

impl Rule for Analysis {
    fn name(&self) -> &'static str {
        "calculus"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        procedure(cx, cx.claim(goal)).map(|_| cx.settings.analysis.calculus_cost)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        procedure(cx, formula).map(|_| 1)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let procedure = procedure(cx, formula)?;
        leaving_conditions(cx, &|cx| {
            learn_about_functions(cx);
            procedure(cx, formula)
        })
    }

    fn simpler(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        if !has_value(cx, term) {
            return None;
        }
        cx.with_share(2, |cx| proving_conditions(cx, &|cx| value(cx, term)))
    }
}

fn procedure(cx: &Reasoner, goal: TermId) -> Option<Procedure> {
    let is_derivative = |term| around(cx, term, "_D").is_some();
    let is_its_domain = |term| symbol(cx, term) == "dom" && is_derivative(cx.operands(term)[0]);
    match cx.read(goal).parts() {
        ("e.", &[_, set]) if around(cx, set, "-cn->").is_some() => Some(continuity::by_continuity),
        ("e.", &[_, set]) if around(cx, set, "limCC").is_some() => Some(points::by_limit_at_point),
        ("e.", &[_, set]) if symbol(cx, set) == "L^1" => Some(integrals::by_integrability),
        ("relation", &[_, relation, _]) if matches!(symbol(cx, relation), "~~>" | "~~>r") => {
            Some(limits::by_limit)
        }
        ("=", &[a, b]) if is_derivative(a) || is_derivative(b) => Some(by_derivative),
        ("=", &[a, _]) if is_its_domain(a) => Some(by_domain),
        ("=" | "=/=" | "<" | "<_", &[a, b]) if holds_value(cx, a) || holds_value(cx, b) => {
            Some(by_value)
        }
        _ => None,
    }
}

/// Whether a term is an integral, or a derivative at a point.
fn has_value(cx: &Reasoner, term: TermId) -> bool {
    match cx.read(term).parts() {
        ("S.", _) => true,
        ("`", &[function, _]) => around(cx, function, "_D").is_some(),
        ("", _) => symbol(cx, term) == "S_",
        _ => false,
    }
}

/// Whether such a term is a part of a calculation.
fn holds_value(cx: &Reasoner, term: TermId) -> bool {
    match cx.read(term).parts() {
        ("+" | "-" | "x." | "/" | "-u" | "^" | "abs", parts) => {
            parts.iter().any(|&part| holds_value(cx, part))
        }
        _ => has_value(cx, term),
    }
}

/// Replaces each such part of a calculation.
fn with_values(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    if has_value(cx, term) {
        return value(cx, term);
    } else if !holds_value(cx, term) {
        return cx.reflexive(term);
    }
    let mut equations = Vec::new();
    for &part in cx.read(term).parts().1 {
        equations.push(with_values(cx, part)?);
    }
    cx.replace(term, &equations)
}

/// The equation between such a term and one without calculus.
fn value(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("`", &[function, point]) = cx.read(term).parts() else {
        return integrals::integral(cx, term);
    };
    let mapping = derivatives::derivative(cx, function, None)?;
    // The derivative of an unknown function is itself, which is no simpler.
    value_by(cx, mapping, point).filter(|&it| cx.result(it) != term)
}

fn by_value(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let (relation, &[a, b]) = cx.read(goal).parts() else { return None };
    let sides = [with_values(cx, a)?, with_values(cx, b)?];
    if sides.iter().any(|&side| holds_value(cx, cx.result(side))) {
        return None;
    } else if relation == "=" {
        let start = cx.then(sides[0], |cx, left| equal(cx, left, cx.result(sides[1])))?;
        return cx.meet(start, sides[1]);
    }
    let equivalence = cx.replace(goal, &sides)?;
    let fact = cx.settle(cx.result(equivalence))?;
    cx.across(fact, equivalence)
}

/// Proves an equation between functions, of which one or both are derivatives.
fn by_derivative(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("=", &[a, b]) = cx.read(goal).parts() else { return None };
    if around(cx, a, "_D").is_none() {
        let turned = cx.equation(b, a)?;
        let fact = cx.nested(|cx| by_derivative(cx, turned))?;
        return cx.symmetric(fact);
    }
    let preferred = if cx.name(b) == "|->" { Some(cx.operands(b)[0]) } else { None };
    let left = derivatives::derivative(cx, a, preferred)?;
    let (ranging, _) = Ranging::of(cx, cx.result(left))?;
    let right = match around(cx, b, "_D") {
        Some(_) => derivatives::derivative(cx, b, Some(ranging.variable))?,
        None => cx.reflexive(b)?,
    };
    let right = cx.then(right, |cx, it| as_mapping(cx, it, Some(ranging.variable)))?;
    let (other, stated) = Ranging::of(cx, cx.result(right))?;
    if other != ranging {
        return None;
    }
    let start = cx.then(left, |cx, mapping| {
        convert_body(cx, mapping, &mut |cx, own| equal(cx, own, stated))
    })?;
    cx.meet(start, right)
}

/// Proves `dom ( S _D F ) = X`, which says that `F` is differentiable.
fn by_domain(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let function = cx.operands(cx.operands(goal)[0])[0];
    let mapping = derivatives::derivative(cx, function, None)?;
    let (ranging, body) = Ranging::of(cx, cx.result(mapping))?;
    let values = [ranging.domain, body, ranging.variable];
    let claim = cx.build("dom ( x e. A |-> B ) = A", &values)?;
    let all = law_with(cx, "( x e. A -> B e. _V ) => A. x e. A B e. _V", &values, &[])?;
    let fact = law_to(cx, "A. x e. A B e. _V => dom ( x e. A |-> B ) = A", claim, &[all])?;
    cx.transfer(goal, fact, mapping)
}
