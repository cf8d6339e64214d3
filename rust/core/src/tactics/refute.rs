//! Tests the statement of a theorem for a counterexample, without a search.

use super::{Call, Reply, counterexample};
use crate::index::{Goal, Index, Unifier};
use crate::proof::Outline;
use crate::settings::Settings;
use crate::term::{Context, LemmaId, Theory};

/// Whether a search for `theorem` would end at once with a counterexample.
pub fn refutes(theory: &Theory, index: &Index, theorem: LemmaId) -> bool {
    let mut context = Context::new(theory, theorem);
    if !counterexample::KIND.is_usable(theory, &context) {
        return false;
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
        is_interrupted: &|| false,
    };
    let reply = (counterexample::KIND.start)(theory).apply(&mut call, goal);
    matches!(reply, Reply::Counterexample(_))
}
