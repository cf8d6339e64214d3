//! Unfolds functions that are given as mappings, or by an equation for all arguments.

use super::reasoner::Question;
use super::{Fact, Reasoner, substitution};
use crate::term::TermId;

/// The given facts of the form `A. x e. D body`. A hypothesis `( ( ph /\ x e. D ) -> body )`
/// counts as one where `ph` is assumed.
pub fn universal_facts(cx: &mut Reasoner) -> Vec<Fact> {
    let given = cx.given();
    let as_universal = |fact: Fact| match cx.read(fact.formula).parts() {
        ("A.", _) => Some(fact),
        ("->", &[condition, body]) => {
            let ("and", &[_, inside]) = cx.read(condition).parts() else { return None };
            let ("e.", &[class, _]) = cx.read(inside).parts() else { return None };
            if cx.name(class) != "setvar" {
                return None;
            }
            let implication = cx.assuming(inside, |cx, _| cx.known(body))?;
            cx.by("( x e. A -> ph ) => A. x e. A ph", &[implication])
        }
        _ => None,
    };
    given.into_iter().filter_map(as_universal).collect()
}

/// The equation between ``( F ` A )`` and the body of a mapping, or of a given equation for all `x`.
pub fn unfold(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("`", &[function, argument]) = cx.read(term).parts() else { return None };
    cx.remembering(Question::named("definition"), term, |cx| {
        let definitions = if cx.name(function) == "|->" {
            vec![cx.reflexive(function)?]
        } else {
            cx.equations_for(function)
        };
        let mapped =
            definitions.into_iter().find_map(|definition| apply_mapping(cx, definition, argument));
        mapped.or_else(|| {
            universal_facts(cx)
                .into_iter()
                .find_map(|fact| apply_universal(cx, fact, function, argument))
        })
    })
}

fn apply_mapping(cx: &mut Reasoner, definition: Fact, argument: TermId) -> Option<Fact> {
    let ("|->", &[variable, domain, body]) = cx.read(cx.result(definition)).parts() else {
        return None;
    };
    let inside = cx.make("e.", &[argument, domain]).and_then(|formula| cx.condition(formula))?;
    let instance = substitution::instance(cx, variable, argument, body)?;
    let value = cx.operands(cx.result(instance))[1];
    let exists = cx.member(value, "_V")?;
    let rule = "F = ( x e. D |-> B ) & ( x = A -> B = C ) & A e. D & C e. V => ( F ` A ) = C";
    cx.by(rule, &[definition, instance, inside, exists])
}

fn apply_universal(
    cx: &mut Reasoner,
    fact: Fact,
    function: TermId,
    argument: TermId,
) -> Option<Fact> {
    let &[variable, _, body] = &cx.operands(fact.formula)[..] else { return None };
    let ("=", &[left, right]) = cx.read(body).parts() else { return None };
    let class = cx.make("setvar", &[variable])?;
    let is_recursive = cx.node(right).rigid & cx.node(function).rigid != 0;
    (Some(left) == cx.make("`", &[function, class]) && !is_recursive)
        .then(|| substitution::specialise(cx, fact, argument))?
}
