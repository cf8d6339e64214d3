//! Which assertions are viable for a goal.
//!
//! [`Index`] rules out most by their constructors, and a [`Unifier`] decides the rest.

mod paths;
mod unifier;

pub use paths::{Index, RuleSet};
pub use unifier::{Checkpoint, Goal, Unifier};

use crate::term::{Context, RuleId, TermId, Theory};

/// A rule that is viable for a ground goal.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Viable {
    pub rule: RuleId,
    /// The value of each variable; `None` where the conclusion does not constrain it.
    pub substitution: Vec<Option<TermId>>,
}

impl Index {
    /// The rules before the context's theorem whose conclusion matches the ground `goal` without
    /// breaking a `$d` condition, in file order.
    pub fn viable(&self, theory: &Theory, context: &Context, goal: TermId) -> Vec<Viable> {
        let (mut set, mut unifier) = (RuleSet::default(), Unifier::default());
        self.candidates(context, goal, &mut set);
        let viable = |rule| {
            let substitution = unifier.constrained(context, &theory[rule], goal)?;
            Some(Viable { rule, substitution })
        };
        set.iter().filter_map(viable).collect()
    }
}
