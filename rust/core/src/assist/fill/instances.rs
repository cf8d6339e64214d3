//! Recognises the gaps that ask for a substitution instance.

use crate::hash;
use crate::proof::{Draft, LineId, MAX_NODES};
use crate::term::conventions::{EQUALS, EQUIVALENT, IMPLIES, SET_VARIABLE};
use crate::term::{Bound, Context};

/// Whether `gap` reads `( x = A -> ( ph <-> &W1 ) )` or `( x = A -> B = &C1 )`, with no other work
/// variable. It then has one natural answer, whatever other gaps say of that variable.
pub(super) fn asks_for_instance(context: &Context, draft: &Draft, gap: LineId) -> bool {
    let terms = &context.terms;
    let bindings = &draft.bindings;
    let operands = |term: Bound, signature: &str| {
        let Bound { term, base } = bindings.resolve(terms, term).0;
        let all = terms.operands(term).iter().map(|&operand| Bound::new(operand, base));
        (terms[term].key == hash::text(signature) as u32).then(|| all.collect::<Vec<_>>())
    };
    let is_ground = |term| !bindings.solid_size(terms, term, MAX_NODES).1;
    let matches = || {
        let [antecedent, claim] = operands(draft[gap].formula, IMPLIES)?[..] else { return None };
        operands(*operands(antecedent, EQUALS)?.first()?, SET_VARIABLE)?;
        let sides = operands(claim, EQUIVALENT).or_else(|| operands(claim, EQUALS))?;
        let [left, right] = sides[..] else { return None };
        Some(is_ground(antecedent) && is_ground(left) && bindings.resolve(terms, right).1.is_some())
    };
    matches() == Some(true)
}
