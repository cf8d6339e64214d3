//! Which assertions are viable for a goal.
//!
//! [`Index`] rules out most by their constructors. A [`Unifier`] decides the rest, or for a ground
//! goal a [`Matcher`].

mod matcher;
mod paths;
mod unifier;

pub use matcher::Matcher;
pub use paths::{Index, RuleSet};
pub use unifier::{Checkpoint, Goal, Unifier};

use crate::Ragged;
use crate::term::{Context, RuleId, TermId, Theory};

/// The rules that are viable for a ground goal. It keeps its buffers from one goal to the next.
#[derive(Default)]
pub struct Viable {
    /// In file order.
    pub rules: Vec<RuleId>,
    /// By rule: the value of each variable, or `None` where the conclusion does not constrain it.
    pub substitutions: Ragged<Option<TermId>>,
    set: RuleSet,
    matcher: Matcher,
}

impl Viable {
    /// Finds the rules before the context's theorem whose conclusion matches `goal` without
    /// breaking a `$d` condition.
    pub fn find(&mut self, theory: &Theory, index: &Index, context: &Context, goal: TermId) {
        let Self { rules, substitutions, set, matcher } = self;
        rules.clear();
        substitutions.clear();
        index.candidates(context, goal, set);
        set.iter().for_each(|rule| {
            if let Some(values) = matcher.apply(context, &theory[rule], goal) {
                rules.push(rule);
                substitutions.push(values.iter().copied());
            }
        });
    }
}
