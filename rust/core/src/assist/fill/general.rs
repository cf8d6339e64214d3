//! Restates a step for all values of its free set variables, so that a search can use it at others.
//!
//! From `( ( ph /\ k e. NN ) -> ( F ` k ) = 0 )` it makes `( ph -> A. w e. NN ( F ` w ) = 0 )`. The
//! variable is renamed, since a value may well hold the old one, as `( k + 1 )` does. The new lines
//! start as gaps, and are proved only if a search cites them.

use super::auxiliary::{Auxiliary, Subgoal};
use crate::proof::{Draft, LineId};
use crate::term::Syntax;
use crate::term::{Bound, Context, Head, TermId, Terms, Theory};

/// The lemma that renames a free variable, which set.mm calls `chvarvv`.
const RENAME: &str = "|- ( setvar0 = setvar1 -> ( wff2 <-> wff3 ) ) |- wff2 |- wff3";
/// A step with more free set variables than this is used only as it stands.
const MAX_VARIABLES: usize = 4;
/// People write the first few set variables, so the new names come after those if they can.
const USUAL_NAMES: usize = 3;

/// `None` if the step has no such variable, or the database lacks the means.
pub(super) fn generalise(
    theory: &Theory,
    syntax: &Syntax,
    context: &mut Context,
    draft: &mut Draft,
    step: LineId,
) -> Option<Auxiliary> {
    let mut formula = draft.formula(context, step).ok()?;
    let free = free_variables(syntax, context, formula);
    if free.is_empty() || free.len() > MAX_VARIABLES || !syntax.all_in.exists() {
        return None;
    }
    let rename = theory[theory.find_with_disjoint(context, RENAME)?].label;
    let names = new_names(theory, syntax, context, formula, free.len())?;
    let mut renamed = step;
    let mut plan = Vec::new();
    for (&old, &new) in free.iter().zip(&names) {
        let terms = &mut context.terms;
        let classes = [old, new].map(|variable| syntax.as_class.of(terms, &[variable]));
        let next = terms.replaced(formula, &[classes]);
        let equation = syntax.equals.of(terms, &classes);
        let equivalence = syntax.iff.of(terms, &[formula, next]);
        let substitution = syntax.implies.of(terms, &[equation, equivalence]);

        let line = draft.add_gap(Bound::ground(next));
        let [first, second] = draft.cite(theory, context, line, rename).ok()?[..] else {
            return None;
        };
        draft.unify(context, draft[first].formula, Bound::ground(substitution)).ok()?;
        draft.link(context, second, renamed).ok()?;
        if draft.broken_condition(theory, context, line).is_some() {
            return None;
        }
        plan.push(Subgoal { gap: first, facts: Vec::new(), has_conditions: false });
        (formula, renamed) = (next, line);
    }
    let universal = quantified(syntax, &mut context.terms, formula, &names);
    let line = draft.add_gap(Bound::ground(universal));
    plan.push(Subgoal { gap: line, facts: vec![renamed], has_conditions: false });
    Some(Auxiliary { line, plan })
}

/// The set variables of `formula` that nothing in it binds, and that are disjoint from its others.
fn free_variables(syntax: &Syntax, context: &Context, formula: TermId) -> Vec<TermId> {
    let terms = &context.terms;
    let mut used = Vec::new();
    let mut bound = Vec::new();
    terms.walk(formula, &mut |term, _| {
        let list = if syntax.as_class.heads(terms, term) { &mut used } else { &mut bound };
        for &operand in terms.operands(term) {
            if matches!(terms[operand].head, Head::Rigid(_)) && !list.contains(&operand) {
                list.push(operand);
            }
        }
    });
    used.retain(|variable| {
        let own = terms[*variable].rigid;
        !bound.contains(variable) && terms[formula].rigid & !own & !context.disjoint_from(own) == 0
    });
    used
}

/// `count` dummy set variables that `formula` does not hold.
fn new_names(
    theory: &Theory,
    syntax: &Syntax,
    context: &mut Context,
    formula: TermId,
    count: usize,
) -> Option<Vec<TermId>> {
    let database = &*theory.database;
    let theorem = &theory[context.theorem];
    let mut taken: Vec<_> = theorem.variables.iter().map(|own| Head::Rigid(own.0)).collect();
    context.terms.walk(formula, &mut |_, node| taken.push(node.head));
    let mut labels: Vec<_> = database.active_floating(theorem.label).collect();
    labels.retain(|&label| Some(theory.grammar.variable_sort(database, label)) == syntax.setvar);
    let usual = USUAL_NAMES.min(labels.len());
    labels.rotate_left(usual);
    labels.retain(|&label| !taken.contains(&Head::Rigid(label)));
    let term = |&label| theory.grammar.rigid(database, &mut context.terms, label);
    Some(labels.get(..count)?.iter().map(term).collect())
}

/// `formula` for all values of `variables`. The assumptions that do not mention them stay outside,
/// and one that says where a variable lies becomes the domain of its quantifier.
fn quantified(syntax: &Syntax, terms: &mut Terms, formula: TermId, variables: &[TermId]) -> TermId {
    let (assumptions, claim) = assumptions_and_claim(syntax, terms, formula);
    let mut unbound = variables.iter().fold(0, |all, &variable| all | terms[variable].rigid);
    let (outer, mut inner): (Vec<_>, Vec<_>) =
        assumptions.into_iter().partition(|&it| terms[it].rigid & unbound == 0);

    // Each quantifier is given by its operands before the body.
    let mut quantifiers = Vec::new();
    for &variable in variables {
        let class = syntax.as_class.of(terms, &[variable]);
        let domain_in = |assumption| match syntax.member.sides(terms, assumption) {
            Some([element, domain]) if element == class && terms[domain].rigid & unbound == 0 => {
                Some(domain)
            }
            _ => None,
        };
        match inner.iter().enumerate().find_map(|(at, &it)| Some((at, domain_in(it)?))) {
            Some((at, domain)) => {
                inner.remove(at);
                quantifiers.push(vec![variable, domain]);
            }
            None => quantifiers.push(vec![variable]),
        }
        unbound &= !terms[variable].rigid;
    }

    let assuming = |terms: &mut Terms, assumptions: &[TermId], claim| match syntax
        .conjoin(terms, assumptions)
    {
        Some(antecedent) => syntax.implies.of(terms, &[antecedent, claim]),
        None => claim,
    };
    let mut body = assuming(terms, &inner, claim);
    for mut operands in quantifiers.into_iter().rev() {
        let quantifier = if operands.len() == 2 { syntax.all_in } else { syntax.all };
        operands.push(body);
        body = quantifier.of(terms, &operands);
    }
    assuming(terms, &outer, body)
}

/// The conjuncts of all the antecedents of `formula`, and its last consequent.
pub(super) fn assumptions_and_claim(
    syntax: &Syntax,
    terms: &Terms,
    formula: TermId,
) -> (Vec<TermId>, TermId) {
    let mut assumptions = Vec::new();
    let mut claim = formula;
    while let Some([antecedent, consequent]) = syntax.implies.sides(terms, claim) {
        assumptions.extend(syntax.leaves(terms, antecedent));
        claim = consequent;
    }
    (assumptions, claim)
}
