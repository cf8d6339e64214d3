//! Plans a proof by two cases, and leaves both to the search.
//!
//! A clause such as `pm2.61dan` does the same with a work variable for the case. The policy then
//! ranks the moves below it without knowing what is assumed.

use super::{Fact, Reasoner, Rule};
use crate::logic::free_variables;
use crate::term::TermId;

/// Splits on the condition of an `if` in the goal, or else on a given disjunction.
pub struct Splitting;

impl Rule for Splitting {
    fn name(&self) -> &'static str {
        "splitting"
    }

    fn plan_cost(&self, cx: &mut Reasoner, formula: TermId) -> Option<f32> {
        let [list, _] = cx.context.terms.as_sequent(cx.request.goal)?;
        let latest = cx.context.terms.latest_assumption(list);
        let has_disjunction = latest.is_some_and(|[_, assumed]| cx.name(assumed) == "or");
        let has_cases = has_disjunction || condition_in(cx, formula).is_some();
        has_cases.then_some(cx.settings.context.plan_cost)
    }

    fn plan(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let excluded_middle = condition_in(cx, formula)
            .and_then(|condition| cx.by_with(r"=> ( ph \/ -. ph )", &[condition], &[]));
        let mut splits = excluded_middle.into_iter().chain(cx.given());
        let cases = splits.find(|&fact| {
            cx.name(fact.formula) == "or" && cx.sides(fact).iter().all(|&it| cx.known(it).is_none())
        })?;
        cx.by_disjunction(cases, &mut |cx| {
            // In each case the `if` has a value, which the goal takes at once.
            let decided = cx.outermost(formula, &mut |cx, part| {
                if cx.name(part) == "if" { cx.simpler(part) } else { None }
            });
            let rest = decided.map_or(formula, |equivalence| cx.result(equivalence));
            let fact = cx.privately(|cx| cx.postpone(rest))?;
            decided.map_or(Some(fact), |equivalence| cx.across(fact, equivalence))
        })
    }
}

/// The condition of the first `if` in a formula, unless that depends on a bound variable.
fn condition_in(cx: &Reasoner, formula: TermId) -> Option<TermId> {
    let terms = &cx.context.terms;
    let mut found = None;
    terms.walk(formula, &mut |part, _| {
        if found.is_none() && cx.name(part) == "if" {
            found = Some(terms.operands(part)[0]);
        }
    });
    found.filter(|&it| terms[it].rigid & !free_variables(cx.theory, terms, formula) == 0)
}
