//! The last-step rule: close a goal at once if one rule derives it from the theorem's hypotheses.

use crate::database::LabelId;
use crate::index::{Index, Matcher, RuleSet};
use crate::proof::{Inference, Outline, StepId};
use crate::term::{Context, Rule, RuleId, TermId, Theory};

/// How many hypotheses may be tried for one rule. Rules with many can match in too many ways.
const MAX_TRIES: u32 = 2000;

/// Looks for last steps in the search for one theorem.
pub(super) struct LastStep {
    /// The rules whose hypotheses have been tried against the theorem's, apart from any goal.
    examined: Vec<u64>,
    /// All rules but those that failed there. Most do, and are never looked at again.
    hopeful: Vec<u64>,
    set: RuleSet,
    rules: Vec<RuleId>,
    matcher: Matcher,
    /// The theorem's hypotheses matched so far.
    premises: Vec<LabelId>,
    tries: u32,
}

impl LastStep {
    pub fn new(context: &Context) -> Self {
        let words = context.theorem.index().div_ceil(64);
        let (examined, hopeful) = (vec![0; words], vec![u64::MAX; words]);
        let (set, rules, matcher, premises) = Default::default();
        Self { examined, hopeful, set, rules, matcher, premises, tries: 0 }
    }

    /// A proof of `goal` by a hypothesis, or by one rule from hypotheses.
    pub fn find(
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
        index.candidates(context, goal, &mut self.set);
        let mut rules = std::mem::take(&mut self.rules);
        rules.clear();
        rules.extend(self.set.among(&self.hopeful));
        let found = rules.iter().copied().find(|&id| {
            self.is_hopeful(context, id, &theory[id])
                && self.matcher.apply(context, &theory[id], goal).is_some()
                && self.match_hypotheses(context, &theory[id])
        });
        self.rules = rules;
        let label = theory[found?].label;
        let premises =
            self.premises.drain(..).map(|label| outline.add_ground(label, &[])).collect();
        Some(outline.add(Inference {
            label,
            premises,
            shared: true,
            goal: Some(context.terms.tokens(goal)),
        }))
    }

    fn is_hopeful(&mut self, context: &Context, id: RuleId, rule: &Rule) -> bool {
        let (word, bit) = (id.index() / 64, 1 << (id.0 % 64));
        if self.examined[word] & bit == 0 {
            self.examined[word] |= bit;
            self.matcher.start(rule);
            if !self.match_hypotheses(context, rule) && self.tries <= MAX_TRIES {
                self.hopeful[word] &= !bit;
            }
        }
        self.hopeful[word] & bit != 0
    }

    fn match_hypotheses(&mut self, context: &Context, rule: &Rule) -> bool {
        self.tries = 0;
        self.premises.clear();
        self.match_all(context, rule, &rule.hypotheses)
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
