//! Recognises the gaps that ask for a substitution instance.

use crate::proof::{Draft, LineId, MAX_NODES};
use crate::term::{Bound, Context, Operator};

/// Whether `gap` reads `( x = A -> ( ph <-> &W1 ) )` or `( x = A -> B = &C1 )`, with no other work
/// variable. It then has one natural answer, whatever other gaps say of that variable.
pub(super) fn asks_for_instance(context: &Context, draft: &Draft, gap: LineId) -> bool {
    let syntax = &context.syntax;
    let terms = &context.terms;
    let bindings = &draft.bindings;
    let operands = |term: Bound, operator: Operator| {
        let Bound { term, base } = bindings.resolve(terms, term).0;
        let all = terms.operands(term).iter().map(|&operand| Bound::new(operand, base));
        operator.heads(terms, term).then(|| all.collect::<Vec<_>>())
    };
    let is_ground = |term| !bindings.solid_size(terms, term, MAX_NODES).1;
    let matches = || {
        let [antecedent, claim] = operands(draft[gap].formula, syntax.implies)?[..] else {
            return None;
        };
        operands(*operands(antecedent, syntax.equals)?.first()?, syntax.as_class)?;
        let sides = operands(claim, syntax.iff).or_else(|| operands(claim, syntax.equals))?;
        let [left, right] = sides[..] else { return None };
        Some(is_ground(antecedent) && is_ground(left) && bindings.resolve(terms, right).1.is_some())
    };
    matches() == Some(true)
}
