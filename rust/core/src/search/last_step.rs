//! The last-step rule: close a goal at once if one rule derives it from the theorem's hypotheses.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use super::uct::Scene;
use crate::database::LabelId;
use crate::index::{Matcher, RuleSet};
use crate::proof::{Inference, StepId};
use crate::term::{Context, Rule, RuleId, TermId};

/// How many hypotheses may be tried for one rule. Rules with many can match in too many ways.
const MAX_TRIES: u32 = 2000;

/// What the threads of one search have found out about each rule, apart from any goal.
pub(super) struct Prospects {
    /// The rules whose hypotheses have been tried against the theorem's.
    examined: Box<[AtomicU64]>,
    /// All rules but those that failed there. Most do, and are never looked at again.
    hopeful: Box<[AtomicU64]>,
}

impl Prospects {
    pub fn new(theorem: RuleId) -> Self {
        let filled = |word| (0..theorem.0.div_ceil(64)).map(|_| AtomicU64::new(word)).collect();
        Self { examined: filled(0), hopeful: filled(u64::MAX) }
    }
}

/// One thread's buffers for finding last steps.
#[derive(Default)]
pub(super) struct LastStep {
    set: RuleSet,
    rules: Vec<RuleId>,
    matcher: Matcher,
    /// The theorem's hypotheses matched so far.
    premises: Vec<LabelId>,
    tries: u32,
}

impl LastStep {
    /// A proof of `goal` by a hypothesis, or by one rule from hypotheses.
    pub fn find(
        &mut self,
        Scene { theory, index, tree, prospects }: Scene,
        context: &Context,
        goal: TermId,
    ) -> Option<StepId> {
        let outline = &tree.outline;
        if let Some(label) = context.hypothesis(goal) {
            return Some(outline.add_ground(label, &[]));
        }
        index.candidates(context, goal, &mut self.set);
        let mut rules = std::mem::take(&mut self.rules);
        rules.clear();
        rules.extend(self.set.among(prospects.hopeful.iter().map(|word| word.load(Relaxed))));
        let found = rules.iter().copied().find(|&id| {
            self.is_hopeful(prospects, context, id, &theory[id])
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

    fn is_hopeful(
        &mut self,
        prospects: &Prospects,
        context: &Context,
        id: RuleId,
        rule: &Rule,
    ) -> bool {
        let (word, bit) = (id.index() / 64, 1 << (id.0 % 64));
        if prospects.examined[word].load(Relaxed) & bit == 0 {
            prospects.examined[word].fetch_or(bit, Relaxed);
            self.matcher.start(rule);
            if !self.match_hypotheses(context, rule) && self.tries <= MAX_TRIES {
                prospects.hopeful[word].fetch_and(!bit, Relaxed);
                return false;
            }
        }
        true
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
