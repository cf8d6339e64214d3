//! The rules that apply to a ground goal, with their substitutions.

use super::{Index, Matcher, RuleSet};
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
    /// By position in the index: what the goal has there.
    subterms: Vec<Option<TermId>>,
    matcher: Matcher,
}

impl Viable {
    /// Finds the rules before the context's theorem whose conclusion matches `goal` without
    /// breaking a `$d` condition.
    pub fn find(&mut self, theory: &Theory, index: &Index, context: &Context, goal: TermId) {
        let Self { rules, substitutions, set, subterms, matcher } = self;
        subterms.resize(index.positions(), None);
        index.look_up(context, goal, set, &mut |position, term| subterms[position] = Some(term));
        set.list(rules);
        substitutions.clear();
        // The index has compared the constructors, so most substitutions can be read off the goal.
        let at = |&position: &u32| subterms[position as usize];
        rules.retain(|&rule| {
            if !index.repeats.row(rule.index()).iter().all(|[a, b]| at(a) == at(b)) {
                return false;
            } else if index.is_decided[rule.index()] {
                substitutions.push(index.variables.row(rule.index()).iter().map(at));
                return true;
            }
            let values = matcher.apply(context, &theory[rule], goal);
            values.map(|values| substitutions.push(values.iter().copied())).is_some()
        });
    }
}
