//! The lemmas that apply to a ground goal, with their substitutions.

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

    fn look_up<const SUBSTITUTES: bool>(
        &mut self,
        theory: &Theory,
        index: &Index,
        context: &Context,
        goal: TermId,
    ) {
        let Self { lemmas, substitutions, set, subterms, matcher } = self;
        subterms.resize(index.positions(), None);
        index.look_up(context, goal, set, &mut |position, term| subterms[position] = Some(term));
        set.list(lemmas);
        substitutions.clear();
        // The index has compared the constructors, so most substitutions can be read off the goal.
        let at = |&position: &u32| subterms[position as usize];
        lemmas.retain(|&lemma| {
            if !index.repeats.row(lemma.index()).iter().all(|[a, b]| at(a) == at(b)) {
                return false;
            } else if index.is_decided[lemma.index()] {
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
