//! The last-step rule: close a goal at once if one rule derives it from the theorem's hypotheses.

use crate::database::LabelId;
use crate::index::{Index, RuleSet, Unifier};
use crate::proof::{Inference, Outline, StepId};
use crate::term::{Bound, Context, TermId, Theory};

/// How many hypotheses may be tried for one rule. Rules with many can match in too many ways.
const MAX_TRIES: u32 = 2000;

/// Buffers for looking up the rules at a goal.
#[derive(Default)]
pub(super) struct Lookup {
    pub set: RuleSet,
    pub unifier: Unifier,
    /// The theorem's hypotheses matched so far.
    premises: Vec<LabelId>,
    tries: u32,
}

impl Lookup {
    /// A proof of `goal` by a hypothesis, or by one rule from hypotheses.
    pub fn last_step(
        &mut self,
        theory: &Theory,
        index: &Index,
        context: &Context,
        outline: &Outline,
        goal: TermId,
    ) -> Option<StepId> {
        if let Some(label) = context.hypothesis(goal) {
            return Some(outline.add_ground(label, &[]));
        }
        let mut set = std::mem::take(&mut self.set);
        index.candidates(context, goal, &mut set);
        let mut rules = set.iter().map(|id| &theory[id]);
        let found = rules.find(|rule| {
            if context.hypotheses.is_empty() && !rule.hypotheses.is_empty() {
                return false;
            }
            let checkpoint = self.unifier.checkpoint();
            let base = self.unifier.apply(context, rule, Bound::ground(goal));
            self.tries = 0;
            let closes = base.is_some_and(|base| self.match_all(context, &rule.hypotheses, base));
            self.unifier.undo(checkpoint);
            closes
        });
        drop(rules);
        self.set = set;
        let label = found?.label;
        let premises =
            self.premises.drain(..).map(|label| outline.add_ground(label, &[])).collect();
        Some(outline.add(Inference {
            label,
            premises,
            shared: true,
            goal: Some(context.terms.tokens(goal)),
        }))
    }

    fn match_all(&mut self, context: &Context, needed: &[TermId], base: u32) -> bool {
        let Some((&first, rest)) = needed.split_first() else {
            return self.unifier.conditions.hold(0, context, &self.unifier.bindings);
        };
        context.hypotheses.iter().any(|&(label, stated)| {
            let checkpoint = self.unifier.checkpoint();
            self.tries += 1;
            self.premises.push(label);
            let matches = self.tries <= MAX_TRIES
                && self.unifier.bindings.unify(
                    &context.terms,
                    Bound::new(first, base),
                    Bound::ground(stated),
                )
                && self.match_all(context, rest, base);
            if !matches {
                self.premises.pop();
                self.unifier.undo(checkpoint);
            }
            matches
        })
    }
}
