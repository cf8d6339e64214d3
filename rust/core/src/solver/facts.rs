//! What an antecedent gives without search: its conjuncts, and what hypotheses derive from them.

use rustc_hash::FxHashMap;

use crate::proof::{Outline, StepId};
use crate::term::{Context, RuleId, TermId, Theory};

/// The most facts kept for one antecedent.
const MAX_FACTS: usize = 200;

/// For each ground antecedent `A` met so far, formulas `X` with a proof of `( A -> X )`.
#[derive(Default)]
pub struct Facts(FxHashMap<TermId, Box<[(TermId, StepId)]>>);

impl Facts {
    pub fn given(
        &mut self,
        theory: &Theory,
        context: &Context,
        outline: &Outline,
        antecedent: TermId,
    ) -> &[(TermId, StepId)] {
        self.0
            .entry(antecedent)
            .or_insert_with(|| derive(theory, context, outline, antecedent).into())
    }
}

fn derive(
    theory: &Theory,
    context: &Context,
    outline: &Outline,
    antecedent: TermId,
) -> Vec<(TermId, StepId)> {
    let (terms, glue) = (&context.terms, &theory.glue);
    let usable = |rule: Option<RuleId>| {
        rule.filter(|&rule| context.may_use(rule)).map(|rule| theory[rule].label)
    };
    let Some(identity) = usable(glue.identity) else { return Vec::new() };
    let mut facts = vec![(antecedent, outline.add_ground(identity, &[]))];
    let mut next = 0;
    while let Some(&(fact, step)) = facts.get(next).filter(|_| facts.len() < MAX_FACTS) {
        let mut learn = |term, prove: &dyn Fn() -> StepId| {
            if facts.iter().all(|known| known.0 != term) {
                facts.push((term, prove()));
            }
        };
        if theory.connectives.is_conjunction(terms[fact].head) {
            let conjuncts = terms.operands(fact);
            let rules = if conjuncts.len() == 2 { &glue.conjunct[..] } else { &glue.conjunct3 };
            for (&conjunct, &rule) in conjuncts.iter().zip(rules) {
                if let Some(rule) = usable(rule.direct).filter(|_| fact == antecedent) {
                    learn(conjunct, &|| outline.add_ground(rule, &[]));
                } else if let Some(rule) = usable(rule.implied) {
                    learn(conjunct, &|| outline.add_ground(rule, &[step]));
                }
            }
        }
        for &(label, hypothesis) in &context.hypotheses {
            let implied = theory.implication(terms, hypothesis).filter(|sides| sides.0 == fact);
            let Some((_, consequent)) = implied else { continue };
            let stated = || outline.add_ground(label, &[]);
            if fact == antecedent {
                learn(consequent, &stated);
            } else if let Some(syllogism) = usable(glue.syllogism) {
                learn(consequent, &|| outline.add_ground(syllogism, &[step, stated()]));
            }
        }
        next += 1;
    }
    facts
}
