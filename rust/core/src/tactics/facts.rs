//! What an antecedent gives without search: its conjuncts, and what hypotheses derive from them.

use rustc_hash::FxHashMap;

use super::glue::{APPLY, IDENTITY, OF_THREE, OF_TWO};
use super::{Call, Reply, Tactic, TacticKind};
use crate::index::Goal;
use crate::proof::StepId;
use crate::term::TermId;

pub const KIND: TacticKind =
    TacticKind { name: "facts", needs: &[IDENTITY], start: |_| Box::new(Facts::default()) };

/// The most facts kept for one antecedent.
const MAX_FACTS: usize = 200;

/// For each ground antecedent `A` met so far, formulas `X` with a proof of `( A -> X )`.
#[derive(Default)]
struct Facts(FxHashMap<TermId, Vec<(TermId, StepId)>>);

impl Tactic for Facts {
    fn apply(&mut self, call: &mut Call, goal: Goal) -> Reply {
        let terms = &call.context.terms;
        let sides = call.theory.implication(terms, goal.term);
        let Some((antecedent, consequent)) = sides.filter(|sides| !terms[sides.0].open) else {
            return Reply::Nothing;
        };
        let (node, wanted) = (terms[goal.term], Goal { term: consequent, ..goal });
        let mut instances = Vec::new();
        for &(fact, step) in &*self.0.entry(antecedent).or_insert_with(|| derive(call, antecedent))
        {
            if call.unifier.matches(call.context, wanted, fact) {
                let instance = call.context.terms.intern(node.head, node.key, &[antecedent, fact]);
                instances.push((instance, step));
            }
        }
        Reply::Proved(instances)
    }
}

fn derive(call: &Call, antecedent: TermId) -> Vec<(TermId, StepId)> {
    let (theory, terms) = (call.theory, &call.context.terms);
    let mut facts = Vec::from_iter(call.by(IDENTITY, &[]).map(|step| (antecedent, step)));
    let mut next = 0;
    while let Some(&(fact, step)) = facts.get(next).filter(|_| facts.len() < MAX_FACTS) {
        let mut learn = |term, prove: &dyn Fn() -> Option<StepId>| {
            if facts.iter().all(|known| known.0 != term) {
                facts.extend(prove().map(|step| (term, step)));
            }
        };
        if theory.connectives.is_conjunction(terms[fact].head) {
            let conjuncts = terms.operands(fact);
            let lemmas = if conjuncts.len() == 2 { OF_TWO } else { OF_THREE };
            for (&conjunct, ([_, implied], direct)) in conjuncts.iter().zip(lemmas) {
                learn(conjunct, &|| {
                    let directly = (fact == antecedent).then(|| call.by(direct, &[]));
                    directly.flatten().or_else(|| call.by(implied, &[step]))
                });
            }
        }
        for &(label, hypothesis) in &call.context.hypotheses {
            let implied = theory.implication(terms, hypothesis).filter(|sides| sides.0 == fact);
            let Some((_, consequent)) = implied else { continue };
            learn(consequent, &|| {
                let stated = call.outline.add_ground(label, &[]);
                if fact == antecedent { Some(stated) } else { call.by(APPLY[0], &[step, stated]) }
            });
        }
        next += 1;
    }
    facts
}
