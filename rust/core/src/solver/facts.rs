//! What an antecedent gives without search: its conjuncts, and what hypotheses derive from them.

use rustc_hash::FxHashMap;

use crate::proof::{Outline, StepId};
use crate::term::{Context, LemmaId, TermId, Theory};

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
    let usable = |lemma: Option<LemmaId>| {
        lemma.filter(|&lemma| context.may_use(lemma)).map(|lemma| theory[lemma].label)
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
            let lemmas = if conjuncts.len() == 2 { &glue.conjunct[..] } else { &glue.conjunct3 };
            for (&conjunct, &lemma) in conjuncts.iter().zip(lemmas) {
                if let Some(lemma) = usable(lemma.direct).filter(|_| fact == antecedent) {
                    learn(conjunct, &|| outline.add_ground(lemma, &[]));
                } else if let Some(lemma) = usable(lemma.implied) {
                    learn(conjunct, &|| outline.add_ground(lemma, &[step]));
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
