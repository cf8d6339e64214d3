//! Answers a goal of the lemma view from the facts of its antecedent. In the clause view, the moves
//! that cite a fact do this.

use super::{Fact, Reasoner, Rule};
use crate::index::Goal;
use crate::logic::Reason;

pub struct KnownFacts;

impl Rule for KnownFacts {
    fn name(&self) -> &'static str {
        "known facts"
    }

    fn instances(&self, cx: &mut Reasoner, goal: Goal) -> Vec<Fact> {
        let mut instances = Vec::new();
        let Some((antecedent, consequent)) = cx.theory.implication(&cx.context.terms, goal.term)
        else {
            return instances;
        };
        if cx.node(antecedent).open {
            return instances;
        }
        cx.enter_goal();
        let Some(scope) = cx.scope_for(antecedent) else { return instances };
        for known in cx.facts[scope].facts.clone() {
            // The policy knows the lemmas that weaken a hypothesis, or turn an equation round.
            let deduction = &cx.facts[known.deduction];
            let is_plain = !deduction.used.is_empty()
                && !matches!(deduction.reason, Reason::Flip | Reason::Clause(..));
            let fits = if goal.variables == 0 {
                known.formula == consequent
            } else {
                is_plain
                    && cx.unifier.matches(
                        cx.context,
                        Goal { term: consequent, ..goal },
                        known.formula,
                    )
            };
            if fits {
                let instance = cx.rebuilt(goal.term, &[antecedent, known.formula]);
                let fact = cx.fact(known.deduction);
                instances
                    .push(cx.known(instance).unwrap_or_else(|| cx.discharge(antecedent, fact)));
            }
        }
        instances
    }
}
