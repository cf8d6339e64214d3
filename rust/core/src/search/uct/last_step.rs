//! The last-step rule: close a goal at once if one lemma derives it from the theorem's hypotheses.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;

use super::worker::Shared;
use crate::database::LabelId;
use crate::index::{LemmaSet, Matcher};
use crate::proof::{Inference, StepId};
use crate::term::{Context, Lemma, LemmaId, TermId};

/// What the threads of one search have found out about each lemma, apart from any goal.
pub(super) struct LastStepCache {
    /// The lemmas whose hypotheses have been tried against the theorem's.
    examined: Box<[AtomicU64]>,
    /// All lemmas but those that failed there. Most do, and are never looked at again.
    hopeful: Box<[AtomicU64]>,
}

impl LastStepCache {
    pub fn new(theorem: LemmaId) -> Self {
        let filled = |word| (0..theorem.0.div_ceil(64)).map(|_| AtomicU64::new(word)).collect();
        Self { examined: filled(0), hopeful: filled(u64::MAX) }
    }
}

/// One thread's buffers for finding last steps.
#[derive(Default)]
pub(super) struct LastStep {
    /// The goals that have none. A third of a tree's goals repeat an earlier one.
    failed: FxHashSet<TermId>,
    set: LemmaSet,
    lemmas: Vec<LemmaId>,
    matcher: Matcher,
    /// The theorem's hypotheses matched so far.
    premises: Vec<LabelId>,
    tries: u32,
    max_tries: u32,
}

impl LastStep {
    /// A proof of `goal` by a hypothesis, or by one lemma from hypotheses.
    pub fn find(
        &mut self,
        Shared { theory, index, tree, last_steps, settings }: Shared,
        context: &Context,
        goal: TermId,
    ) -> Option<StepId> {
        let outline = &tree.outline;
        self.max_tries = settings.last_step_tries;
        if let Some(label) = context.hypothesis(goal) {
            return Some(outline.add_ground(label, &[]));
        } else if self.failed.contains(&goal) {
            return None;
        }
        index.candidates(context, goal, &mut self.set);
        let mut lemmas = std::mem::take(&mut self.lemmas);
        lemmas.clear();
        lemmas.extend(self.set.among(last_steps.hopeful.iter().map(|word| word.load(Relaxed))));
        let found = lemmas.iter().copied().find(|&id| {
            self.is_hopeful(last_steps, context, id, &theory[id])
                && self.matcher.apply(context, &theory[id], goal).is_some()
                && self.match_hypotheses(context, &theory[id])
        });
        self.lemmas = lemmas;
        self.failed.extend(found.is_none().then_some(goal));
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
        last_steps: &LastStepCache,
        context: &Context,
        id: LemmaId,
        lemma: &Lemma,
    ) -> bool {
        let (word, bit) = (id.index() / 64, 1 << (id.0 % 64));
        if last_steps.examined[word].load(Relaxed) & bit == 0 {
            last_steps.examined[word].fetch_or(bit, Relaxed);
            self.matcher.start(lemma);
            if !self.match_hypotheses(context, lemma) && self.tries <= self.max_tries {
                last_steps.hopeful[word].fetch_and(!bit, Relaxed);
                return false;
            }
        }
        true
    }

    fn match_hypotheses(&mut self, context: &Context, lemma: &Lemma) -> bool {
        self.tries = 0;
        self.premises.clear();
        self.match_all(context, lemma, &lemma.hypotheses)
    }

    fn match_all(&mut self, context: &Context, lemma: &Lemma, needed: &[TermId]) -> bool {
        let Some((&first, rest)) = needed.split_first() else {
            return self.matcher.keeps_apart(context, lemma);
        };
        context.hypotheses.iter().any(|&(label, stated)| {
            let mark = self.matcher.mark();
            self.tries += 1;
            self.premises.push(label);
            let matches = self.tries <= self.max_tries
                && self.matcher.fit(&context.terms, first, stated)
                && self.match_all(context, lemma, rest);
            if !matches {
                self.premises.pop();
                self.matcher.undo(mark);
            }
            matches
        })
    }
}
