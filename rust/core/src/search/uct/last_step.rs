//! The last-step rule: close a goal at once if one lemma derives it from the theorem's hypotheses.

use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use super::worker::SharedTree;
use crate::index::{Index, Matcher, Viable};
use crate::proof::{Inference, StepId};
use crate::term::Citation;
use crate::term::{Context, Lemma, LemmaId, TermId};

/// What the threads of one search have found out about each lemma, apart from any goal.
pub(super) struct LastStepCache {
    /// A bitset of the lemmas whose hypotheses may match the theorem's. Most lemmas are struck out
    /// when first met, and never looked at again.
    hopeful: Box<[AtomicU64]>,
}

impl LastStepCache {
    pub fn new(theorem: LemmaId) -> Self {
        Self { hopeful: (0..theorem.0.div_ceil(64)).map(|_| AtomicU64::new(u64::MAX)).collect() }
    }
}

/// The values that the theorem's hypotheses allow one variable of a lemma's conclusion.
#[derive(Clone, Copy)]
struct Sieve {
    /// Where the variable stands, as the index counts positions.
    position: u32,
    /// The [`Sieve::bit`] of each value.
    values: u64,
}

impl Sieve {
    fn bit(value: Option<TermId>) -> u64 {
        value.map_or(u64::MAX, |value| 1 << (value.0 % u64::BITS))
    }
}

/// One thread's buffers for finding last steps.
#[derive(Default)]
pub(super) struct LastStep {
    /// The goals that are known to have no last step. A third of a tree's goals repeat an earlier one.
    failed: FxHashSet<TermId>,
    likely: Viable,
    /// For each hopeful lemma that it has met: the places of its sieves.
    examined: FxHashMap<LemmaId, Range<usize>>,
    sieves: Vec<Sieve>,
    matcher: Matcher,
    /// The theorem's hypotheses matched so far.
    premises: Vec<Citation>,
    tries: u32,
    max_tries: u32,
}

impl LastStep {
    /// A proof of `goal` by a hypothesis, or by one lemma from hypotheses.
    pub fn find(
        &mut self,
        SharedTree { theory, index, tree, last_steps, settings }: SharedTree,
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
        let hopeful = last_steps.hopeful.iter().map(|word| word.load(Relaxed));
        self.likely.find_likely(index, context, goal, hopeful);
        let lemmas = std::mem::take(&mut self.likely.lemmas);
        let found = lemmas.iter().copied().find(|&id| {
            let known = self.examined.get(&id).cloned();
            let places =
                known.or_else(|| self.examine(last_steps, index, context, id, &theory[id]));
            let passes = |it: &Sieve| it.values & Sieve::bit(self.likely.subterm(it.position)) != 0;
            places.is_some_and(|places| self.sieves[places].iter().all(passes))
                && self.matcher.apply(context, &theory[id], goal).is_some()
                && self.match_hypotheses(context, &theory[id])
        });
        self.likely.lemmas = lemmas;
        let Some(found) = found else {
            self.failed.insert(goal);
            return None;
        };
        let label = theory[found].label;
        let premises =
            self.premises.drain(..).map(|label| outline.add_ground(label, &[])).collect();
        Some(outline.add(Inference::citing(
            label,
            Some(context.terms.tokens(goal)),
            premises,
            true,
        )))
    }

    /// Tries a lemma's hypotheses against the theorem's, and returns the places of its sieves.
    /// `None` if it can close no goal.
    #[cold]
    fn examine(
        &mut self,
        last_steps: &LastStepCache,
        index: &Index,
        context: &Context,
        id: LemmaId,
        lemma: &Lemma,
    ) -> Option<Range<usize>> {
        // Each hypothesis is matched alone first, since there can be too many ways to match all
        // of them together.
        let mut allowed = SmallVec::<[u64; 16]>::from_elem(u64::MAX, lemma.variables.len());
        let mut is_hopeful = lemma.hypotheses.iter().rev().all(|&needed| {
            let (mut found, mut fits) = (SmallVec::<[u64; 16]>::from_elem(0, allowed.len()), false);
            for &(_, stated) in &context.hypotheses {
                self.matcher.start(lemma);
                if self.matcher.fit(&context.terms, needed, stated) {
                    let values = self.matcher.values(lemma);
                    for (it, &value) in found.iter_mut().zip(values) {
                        *it |= Sieve::bit(value);
                    }
                    fits = true;
                }
            }
            for (allowed, found) in allowed.iter_mut().zip(found) {
                *allowed &= found;
            }
            fits && !allowed.contains(&0)
        });
        self.matcher.start(lemma);
        is_hopeful =
            is_hopeful && (self.match_hypotheses(context, lemma) || self.tries > self.max_tries);
        if !is_hopeful {
            last_steps.hopeful[id.index() / 64].fetch_and(!(1 << (id.0 % 64)), Relaxed);
            return None;
        }
        let sieves = index.first_positions(id).iter().zip(allowed);
        let sieves = sieves.map(|(&position, values)| Sieve { position, values });
        let first = self.sieves.len();
        self.sieves.extend(sieves.filter(|it| it.position != 0 && it.values != u64::MAX));
        self.examined.insert(id, first..self.sieves.len());
        Some(first..self.sieves.len())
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
