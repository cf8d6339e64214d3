//! The lemmas that apply to a ground goal, with their substitutions.

use super::matcher::keeps_apart;
use super::{Index, LemmaSet, Matcher};
use crate::Ragged;
use crate::term::{Context, LemmaId, TermId, Theory};

/// The lemmas that are viable for a ground goal. It keeps its buffers from one goal to the next.
#[derive(Default)]
pub struct Viable {
    /// In file order.
    pub lemmas: Vec<LemmaId>,
    /// By lemma: the value of each variable, or `None` where the conclusion does not constrain it.
    pub substitutions: Ragged<Option<TermId>>,
    set: LemmaSet,
    /// By position in the index: what the goal has there.
    subterms: Vec<Option<TermId>>,
    matcher: Matcher,
}

impl Viable {
    /// Finds the lemmas before the context's theorem whose conclusion matches `goal` without
    /// breaking a `$d` condition.
    pub fn find(&mut self, theory: &Theory, index: &Index, context: &Context, goal: TermId) {
        self.look_up::<true>(theory, index, context, goal);
    }

    /// The same, but it leaves `substitutions` empty.
    pub fn find_lemmas(&mut self, theory: &Theory, index: &Index, context: &Context, goal: TermId) {
        self.look_up::<false>(theory, index, context, goal);
    }

    /// Lists lemmas, among them all that apply to `goal`, by the cheapest comparisons alone. It
    /// leaves out those missing from the bitset `allowed`, as far as that reaches.
    pub fn find_likely(
        &mut self,
        index: &Index,
        context: &Context,
        goal: TermId,
        allowed: impl Iterator<Item = u64>,
    ) {
        let Self { lemmas, set, subterms, .. } = self;
        subterms.resize(index.positions(), None);
        index.look_up(context, goal, set, &mut |position, term| subterms[position] = Some(term));
        for (word, allowed) in set.words.iter_mut().zip(allowed) {
            *word &= allowed;
        }
        set.list(lemmas);
        // The outcome is hard to predict, so this loop has no branch on it.
        let mut kept = 0;
        for place in 0..lemmas.len() {
            let lemma = lemmas[place];
            let [a, b] = index.first_repeats[lemma.index()].map(|at| subterms[at as usize]);
            lemmas[kept] = lemma;
            kept += usize::from(a == b);
        }
        lemmas.truncate(kept);
    }

    /// What the last goal has at a position of a listed lemma. It has nothing at position zero.
    pub fn subterm(&self, position: u32) -> Option<TermId> {
        self.subterms[position as usize]
    }

    fn look_up<const SUBSTITUTES: bool>(
        &mut self,
        theory: &Theory,
        index: &Index,
        context: &Context,
        goal: TermId,
    ) {
        self.find_likely(index, context, goal, std::iter::empty());
        let Self { lemmas, substitutions, subterms, matcher, .. } = self;
        substitutions.clear();
        // The index has compared the constructors, so most substitutions can be read off the goal.
        let at = |&position: &u32| subterms[position as usize];
        lemmas.retain(|&lemma| {
            let is_simple = index.is_simple[lemma.index()];
            let repeats_agree =
                || index.repeats.row(lemma.index()).iter().all(|[a, b]| at(a) == at(b));
            if !is_simple && !repeats_agree() {
                return false;
            } else if is_simple || index.is_whole[lemma.index()] {
                let value =
                    |number: u16| at(&index.variables.row(lemma.index())[usize::from(number)]);
                if !is_simple && !keeps_apart(context, &theory[lemma], value) {
                    return false;
                }
                if SUBSTITUTES {
                    substitutions.push(index.variables.row(lemma.index()).iter().map(at));
                }
                return true;
            }
            let values = matcher.apply(context, &theory[lemma], goal);
            if let Some(values) = values.filter(|_| SUBSTITUTES) {
                substitutions.push(values.iter().copied());
            }
            values.is_some()
        });
    }
}
