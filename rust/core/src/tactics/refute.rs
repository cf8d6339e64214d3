//! Tests a goal for a counterexample, without a search.

use super::{Call, Reply, counterexample};
use crate::index::{Goal, Index, Unifier};
use crate::proof::Outline;
use crate::settings::Settings;
use crate::term::{Context, Theory};

/// The counterexample with which a search for the context's goal would end at once, if any.
pub fn refutation(
    theory: &Theory,
    index: &Index,
    mut context: Context,
    is_interrupted: &dyn Fn() -> bool,
) -> Option<String> {
    if !counterexample::KIND.is_usable(theory, &context) {
        return None;
    }
    let goal = Goal::ground(context.goal);
    let mut call = Call {
        theory,
        context: &mut context,
        outline: &Outline::default(),
        unifier: &mut Unifier::default(),
        index,
        settings: &Settings::default().tactics,
        effort: 0,
        is_root: true,
        work: 0,
        is_interrupted,
    };
    match (counterexample::KIND.start)(theory).apply(&mut call, goal) {
        Reply::Counterexample(when) => Some(when),
        _ => None,
    }
}
