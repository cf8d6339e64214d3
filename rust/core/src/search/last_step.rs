//! The last-step rule: close a goal at once if one rule derives it from the theorem's hypotheses.

use crate::database::LabelId;
use crate::index::{Index, Matcher, RuleSet, Unifier};
use crate::proof::{Inference, Outline, StepId};
use crate::term::{Context, Rule, TermId, Theory};

/// How many hypotheses may be tried for one rule. Rules with many can match in too many ways.
const MAX_TRIES: u32 = 2000;

/// Buffers for looking up the rules at a goal.
#[derive(Default)]
pub(super) struct Lookup {
    pub set: RuleSet,
    pub unifier: Unifier,
    pub matcher: Matcher,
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
            self.tries = 0;
            (rule.hypotheses.is_empty() || !context.hypotheses.is_empty())
                && self.matcher.apply(context, rule, goal).is_some()
                && self.match_all(context, rule, &rule.hypotheses)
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

    fn match_all(&mut self, context: &Context, rule: &Rule, needed: &[TermId]) -> bool {
        let Some((&first, rest)) = needed.split_first() else {
            return self.matcher.keeps_apart(context, rule);
        };
        context.hypotheses.iter().any(|&(label, stated)| {
            let mark = self.matcher.mark();
            self.tries += 1;
            self.premises.push(label);
            let matches = self.tries <= MAX_TRIES
                && self.matcher.fit(&context.terms, first, stated)
                && self.match_all(context, rule, rest);
            if !matches {
                self.premises.pop();
                self.matcher.undo(mark);
            }
            matches
        })
    }
}
