//! Applies lemmas to goals: unification and `$d` together.

use super::Matcher;
use crate::term::{Bindings, Bound, Conditions, Context, Lemma, Mark, TermId};

/// A term whose work variables are numbered from zero.
#[derive(Clone, Copy, Debug)]
pub struct Goal {
    pub term: TermId,
    pub variables: usize,
}

impl Goal {
    pub fn ground(term: TermId) -> Self {
        Self { term, variables: 0 }
    }
}

#[derive(Clone, Copy)]
pub struct Checkpoint {
    mark: Mark,
    /// The height of the conditions; those above it are newer.
    pub conditions: usize,
}

/// What was bound and required between two checkpoints.
pub struct Changes {
    /// The later of the two.
    pub end: Checkpoint,
    bound: Box<[(u32, Bound)]>,
    conditions: Conditions,
}

#[derive(Default)]
pub struct Unifier {
    pub bindings: Bindings,
    pub conditions: Conditions,
    matcher: Matcher,
}

impl Unifier {
    #[inline]
    pub fn checkpoint(&self) -> Checkpoint {
        Checkpoint { mark: self.bindings.mark(), conditions: self.conditions.height() }
    }

    #[inline]
    pub fn undo(&mut self, checkpoint: Checkpoint) {
        self.bindings.undo(checkpoint.mark);
        self.conditions.truncate(checkpoint.conditions);
    }

    pub fn changes_since(&self, start: Checkpoint) -> Changes {
        let bound = self.bindings.changes_since(start.mark);
        Changes {
            end: self.checkpoint(),
            bound,
            conditions: self.conditions.above(start.conditions),
        }
    }

    /// Makes `changes` again. It must stand where they started.
    pub fn redo(&mut self, changes: &Changes) {
        self.bindings.redo(changes.end.mark, &changes.bound);
        self.conditions.add_all(&changes.conditions);
    }

    /// Gives the work variables of `goal` slots of their own.
    #[inline]
    pub fn open(&mut self, goal: Goal) -> Bound {
        Bound::new(goal.term, self.bindings.fresh(goal.variables))
    }

    /// Unifies the conclusion of `lemma` with `goal`, and adds its conditions. If they hold, returns
    /// the slot of the lemma's first variable. The caller undoes this either way.
    #[inline]
    pub fn apply(&mut self, context: &Context, lemma: &Lemma, goal: Bound) -> Option<u32> {
        let base = self.bindings.fresh(lemma.variables.len());
        if !self.bindings.unify_fresh(&context.terms, Bound::new(lemma.conclusion, base), goal) {
            return None;
        }
        let from = self.conditions.height();
        self.conditions.add_lemma(lemma, base);
        self.conditions.hold(from, context, &self.bindings).then_some(base)
    }

    /// Whether `lemma` applies to `goal`.
    #[inline]
    pub fn applies(&mut self, context: &Context, lemma: &Lemma, goal: Goal) -> bool {
        if goal.variables == 0 {
            return self.matcher.apply(context, lemma, goal.term).is_some();
        }
        let checkpoint = self.checkpoint();
        let goal = self.open(goal);
        let applies = self.apply(context, lemma, goal).is_some();
        self.undo(checkpoint);
        applies
    }

    /// Whether some instance of `goal` is the ground term `fact`.
    #[inline]
    pub fn matches(&mut self, context: &Context, goal: Goal, fact: TermId) -> bool {
        let checkpoint = self.checkpoint();
        let goal = self.open(goal);
        let matches = self.bindings.unify(&context.terms, goal, Bound::ground(fact));
        self.undo(checkpoint);
        matches
    }

    /// The hypotheses of `lemma` at the ground `goal`, given `values` for some of its unconstrained
    /// variables. `None` if it does not apply, or if a hypothesis would pass `limit` nodes.
    pub fn subgoals(
        &mut self,
        context: &mut Context,
        lemma: &Lemma,
        goal: TermId,
        values: impl IntoIterator<Item = (u32, TermId)>,
        limit: usize,
    ) -> Option<Vec<TermId>> {
        let checkpoint = self.checkpoint();
        let subgoals = self.apply(context, lemma, Bound::ground(goal)).and_then(|base| {
            for (number, term) in values.into_iter() {
                self.bindings.bind(base + number, Bound::ground(term));
            }
            if !self.conditions.hold(checkpoint.conditions, context, &self.bindings) {
                return None;
            }
            let value =
                |&term| self.bindings.canonical(&mut context.terms, Bound::new(term, base), limit);
            lemma.hypotheses.iter().map(value).collect()
        });
        self.undo(checkpoint);
        subgoals
    }
}
