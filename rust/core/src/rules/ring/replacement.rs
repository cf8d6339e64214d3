//! Replaces one side of a given equation by the other, wherever it stands in the goal.
//!
//! That is how a person uses a definition or a known value, and it takes far fewer steps than to
//! add a multiple of the equation.

use super::identity::{field_operands, is_identity};
use super::reading;
use crate::rules::normaliser::Calculation;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// Proves two terms equal, where `prove` gives the equation that is left after the replacements.
pub(super) fn by_replacing(
    cx: &mut Reasoner,
    equations: &[Fact],
    ends: [TermId; 2],
    prove: fn(&mut Reasoner, TermId, TermId) -> Option<Fact>,
) -> Option<Fact> {
    let mut sides = ends.map(Calculation::new);
    let mut unused = equations.to_vec();
    while !is_identity(cx, sides[0].term, sides[1].term)
        && let Some((number, is_turned)) = next_equation(cx, &unused, &sides)
    {
        let mut equation = unused.remove(number);
        if is_turned {
            equation = cx.symmetric(equation)?;
        }
        for side in &mut sides {
            side.append(replace(cx, side.term, equation)?);
            reading::burn_for_walk(cx, side.term)?;
        }
    }
    let [left, right] = sides;
    if left.is_empty() && right.is_empty() {
        return None;
    }
    let middle = prove(cx, left.term, right.term)?;
    left.bridge(cx, middle, &right)
}

/// The number of the equation to use next, and whether from right to left. Each is used only once,
/// so it waits for those that bring in more of what it replaces.
fn next_equation(
    cx: &Reasoner,
    equations: &[Fact],
    sides: &[Calculation; 2],
) -> Option<(usize, bool)> {
    let mut candidates = Vec::new();
    for (number, &equation) in equations.iter().enumerate() {
        let [left, right] = cx.sides(equation);
        for (old, new, is_turned) in [(left, right, false), (right, left, true)] {
            let occurs = sides.iter().any(|side| holds(cx, side.term, old));
            if occurs && cx.number(old).is_none() && !holds(cx, new, old) {
                let waits = equations
                    .iter()
                    .any(|&other| other.id != equation.id && holds(cx, cx.result(other), old));
                candidates.push((is_turned, waits, number));
            }
        }
    }
    candidates.into_iter().min().map(|(is_turned, _, number)| (number, is_turned))
}

/// Whether `part` is `term`, or stands among the field's operations in it.
fn holds(cx: &Reasoner, term: TermId, part: TermId) -> bool {
    term == part || field_operands(cx, term).into_iter().any(|it| holds(cx, it, part))
}

fn replace(cx: &mut Reasoner, term: TermId, equation: Fact) -> Option<Calculation> {
    let mut calculation = Calculation::new(term);
    let old = cx.sides(equation)[0];
    if term == old {
        calculation.push(cx, equation);
    } else if holds(cx, term, old) {
        let compound = cx.read(term);
        let mut parts = Vec::new();
        for &operand in compound.parts().1 {
            parts.push(replace(cx, operand, equation)?);
        }
        if let ("/", &[_, below]) = compound.parts() {
            reading::still_nonzero(cx, below, &parts[1]);
        }
        calculation.inside(cx, &parts)?;
    }
    Some(calculation)
}
