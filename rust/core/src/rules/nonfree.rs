//! `F/ x ph` and `F/_ x A`, by induction on the syntax.

use super::{Fact, Reasoner, Rule};
use crate::term::TermId;

pub struct NotFree;

impl Rule for NotFree {
    fn name(&self) -> &'static str {
        "not free"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        self.effort(cx, cx.claim(goal)).map(|_| 0.0)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        matches!(cx.name(formula), "F/" | "F/_").then_some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_syntax(cx, formula)
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_syntax(cx, formula)
    }
}

fn by_syntax(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("F/" | "F/_", &[variable, term]) = cx.read(goal).parts() else { return None };
    if let Some(fact) = cx.known(goal) {
        return Some(fact);
    }
    if cx.are_disjoint(variable, term) {
        let whole = if cx.is_formula(term) { "ph" } else { "A" };
        return cx.conclude(&format!("=> {}", not_free(cx, term, whole)), goal, &[]);
    }
    let mut names = cx.variable_names(term)?;
    let mut premises = Vec::new();
    for (name, operand) in names.iter_mut().zip(cx.operands(term)) {
        if operand == variable {
            *name = "x";
        } else if !cx.is_setvar(operand) {
            premises.push(not_free(cx, operand, name));
        }
    }
    let conclusion = not_free(cx, term, &cx.spell_syntax(term, &names)?);
    let statement = format!("{} => {conclusion}", premises.join(" & "));
    cx.conclude_by(statement.trim_start(), goal, &mut by_syntax)
}

/// The text which says that `x` is not free in `text`. That stands for a term of the sort of `term`.
fn not_free(cx: &Reasoner, term: TermId, text: &str) -> String {
    if cx.is_formula(term) { format!("F/ x {text}") } else { format!("F/_ x {text}") }
}
