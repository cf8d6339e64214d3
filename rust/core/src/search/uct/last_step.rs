//! The last-step rule: close a goal at once if one lemma derives it from the theorem's hypotheses.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::worker::Shared;
use crate::database::LabelId;
use crate::index::{Index, Matcher, Viable};
use crate::proof::{Inference, StepId};
use crate::term::{Context, Lemma, LemmaId, TermId};

/// What the threads of one search have found out about each lemma, apart from any goal.
pub(super) struct LastStepCache {
    /// By lemma: its [`Sieve`], or zero until its hypotheses have been tried against the theorem's.
    sieves: Box<[AtomicU64]>,
    /// All lemmas but those that failed there. Most do, and are never looked at again.
    hopeful: Box<[AtomicU64]>,
}

impl LastStepCache {
    pub fn new(theorem: LemmaId) -> Self {
        let filled = |word, count| (0..count).map(|_| AtomicU64::new(word)).collect();
        Self { sieves: filled(0, theorem.0), hopeful: filled(u64::MAX, theorem.0.div_ceil(64)) }
    }
}

/// The values that the theorem's hypotheses allow one variable of a lemma's conclusion. They are
/// parts of the statement, which has the same ids in every thread's arena.
#[derive(Clone, Copy)]
struct Sieve {
    /// Where the variable stands, as the index counts positions.
    position: u32,
    /// The [`Sieve::bit`] of each value.
    values: u32,
}

impl Sieve {
    const OPEN: Self = Self { position: 0, values: u32::MAX };

    fn bit(value: Option<TermId>) -> u32 {
        value.map_or(u32::MAX, |value| 1 << (value.0 % u32::BITS))
    }

    fn pack(self) -> u64 {
        u64::from(self.position) << 32 | u64::from(self.values)
    }

    fn unpack(bits: u64) -> Option<Self> {
        (bits != 0).then_some(Self { position: (bits >> 32) as u32, values: bits as u32 })
    }
}

/// One thread's buffers for finding last steps.
#[derive(Default)]
pub(super) struct LastStep {
    /// The goals that have none. A third of a tree's goals repeat an earlier one.
    failed: FxHashSet<TermId>,
    likely: Viable,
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
        let hopeful = last_steps.hopeful.iter().map(|word| word.load(Relaxed));
        self.likely.find_likely(index, (context, goal), hopeful);
        let lemmas = std::mem::take(&mut self.likely.lemmas);
        let found = lemmas.iter().copied().find(|&id| {
            let known = Sieve::unpack(last_steps.sieves[id.index()].load(Relaxed));
            known
                .or_else(|| self.examine(last_steps, index, context, (id, &theory[id])))
                .is_some_and(|sieve| {
                    sieve.values & Sieve::bit(self.likely.subterm(sieve.position)) != 0
                })
                && self.matcher.apply(context, &theory[id], goal).is_some()
                && self.match_hypotheses(context, &theory[id], &mut |_| true)
        });
        self.likely.lemmas = lemmas;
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

    /// Tries a lemma's hypotheses against the theorem's in every way. `None` if there is none.
    #[cold]
    fn examine(
        &mut self,
        last_steps: &LastStepCache,
        index: &Index,
        context: &Context,
        (id, lemma): (LemmaId, &Lemma),
    ) -> Option<Sieve> {
        let sieve = |&position| Sieve { position, values: 0 };
        let mut sieves: SmallVec<[_; 16]> = index.first_positions(id).iter().map(sieve).collect();
        let mut has_match = false;
        self.matcher.start(lemma);
        self.match_hypotheses(context, lemma, &mut |values| {
            sieves.iter_mut().zip(values).for_each(|(it, &value)| it.values |= Sieve::bit(value));
            has_match = true;
            false
        });
        let is_complete = self.tries <= self.max_tries;
        if is_complete && !has_match {
            last_steps.hopeful[id.index() / 64].fetch_and(!(1 << (id.0 % 64)), Relaxed);
            return None;
        }
        let usable = sieves.into_iter().filter(|sieve| is_complete && sieve.position != 0);
        let finest = usable.min_by_key(|sieve| sieve.values.count_ones()).unwrap_or(Sieve::OPEN);
        last_steps.sieves[id.index()].store(finest.pack(), Relaxed);
        Some(finest)
    }

    /// Offers `accept` the values of each match in turn, and stops at the first that it takes.
    fn match_hypotheses(
        &mut self,
        context: &Context,
        lemma: &Lemma,
        accept: &mut impl FnMut(&[Option<TermId>]) -> bool,
    ) -> bool {
        self.tries = 0;
        self.premises.clear();
        self.match_all(context, lemma, &lemma.hypotheses, accept)
    }

    fn match_all(
        &mut self,
        context: &Context,
        lemma: &Lemma,
        needed: &[TermId],
        accept: &mut impl FnMut(&[Option<TermId>]) -> bool,
    ) -> bool {
        let Some((&first, rest)) = needed.split_first() else {
            return self.matcher.keeps_apart(context, lemma) && accept(self.matcher.values(lemma));
        };
        context.hypotheses.iter().any(|&(label, stated)| {
            let mark = self.matcher.mark();
            self.tries += 1;
            self.premises.push(label);
            let matches = self.tries <= self.max_tries
                && self.matcher.fit(&context.terms, first, stated)
                && self.match_all(context, lemma, rest, accept);
            if !matches {
                self.premises.pop();
                self.matcher.undo(mark);
            }
            matches
        })
    }
}
