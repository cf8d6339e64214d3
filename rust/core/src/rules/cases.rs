//! Proofs by cases, over a disjunction, a small range or a listed set.

use super::{Fact, Reasoner, Rule, introduction, numerals, substitution};
use crate::term::TermId;

pub struct Witness;

impl Rule for Witness {
    fn name(&self) -> &'static str {
        "witness"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (cx.name(formula) == "E.").then_some(1)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_witness(cx, formula)
    }
}

pub struct FiniteCases;

impl Rule for FiniteCases {
    fn name(&self) -> &'static str {
        "cases"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (!introduction::is_introduced(cx, formula)).then_some(1)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        // Cases that a calculation settles come first, since their proofs are shorter.
        let calculated =
            cx.with_share(2, |cx| cx.with_effort(0, |cx| by_finite_cases(cx, formula)));
        if calculated.is_some() || cx.effort < 2 {
            return calculated;
        }
        by_finite_cases(cx, formula)
    }
}

/// The disjunction that a given fact amounts to, if any.
pub fn as_disjunction(cx: &mut Reasoner, fact: Fact) -> Option<Fact> {
    let rule = match cx.read(fact.formula).parts() {
        ("or", _) => return Some(fact),
        ("or3", _) => r"( ph \/ ps \/ ch ) => ( ( ph \/ ps ) \/ ch )",
        ("e.", &[_, set]) => match cx.name(set) {
            "pair" => r"A e. { B , C } => ( A = B \/ A = C )",
            "triple" => {
                let three = cx.by(r"A e. { B , C , D } => ( A = B \/ A = C \/ A = D )", &[fact])?;
                return as_disjunction(cx, three);
            }
            "u." => r"A e. ( B u. C ) => ( A e. B \/ A e. C )",
            _ => return None,
        },
        _ => return None,
    };
    cx.by(rule, &[fact])
}

/// Proves a goal for each value that a given fact allows to one of its terms.
pub fn by_finite_cases(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.given().into_iter().find_map(|fact| {
        if cx.node(fact.formula).rigid & cx.node(goal).rigid == 0 {
            return None;
        }
        if let Some(disjunction) = as_disjunction(cx, fact) {
            if cx.sides(disjunction).iter().any(|&side| cx.known(side).is_some()) {
                return None;
            }
            return cx.by_disjunction(disjunction, &mut |cx| cx.settle(goal));
        }
        if let ("E.", &[variable, domain, body]) = cx.read(fact.formula).parts() {
            let member = cx.make("setvar", &[variable]).filter(|_| cx.known(body).is_none())?;
            let inside = cx.make("e.", &[member, domain])?;
            let each = cx.assuming(inside, |cx, _| cx.assuming(body, |cx, _| cx.settle(goal)))?;
            return cx.by("( x e. A -> ( ph -> ps ) ) & E. x e. A ph => ps", &[each, fact]);
        }
        let ("e.", &[member, range]) = cx.read(fact.formula).parts() else { return None };
        let is_range = matches!(cx.read(range).name, "..." | "..^");
        if !is_range || numerals::evaluate(cx, member).is_some() {
            return None;
        }
        let each = numerals::over_range(cx, member, range, goal, &mut |cx| cx.settle(goal))?;
        cx.detach(fact, each)
    })
}

/// Proves `E. x e. D body` by trying each member of a small range, or some small numbers.
pub fn by_witness(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("E.", &[variable, domain, body]) = cx.read(goal).parts() else { return None };
    let witness = cx.evaluator().witnesses(variable, domain, body).next()?;
    let witness = cx.numeral(&witness)?;
    let instance = substitution::instance(cx, variable, witness, body)?;
    let claim = cx.settle(cx.operands(cx.result(instance))[1])?;
    cx.conclude(
        "A e. D & ( x = A -> ( ph <-> ps ) ) & ps => E. x e. D ph",
        goal,
        &[instance, claim],
    )
}
