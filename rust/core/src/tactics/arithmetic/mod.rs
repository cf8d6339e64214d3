//! Proves facts about decimal numerals by calculation.

mod digits;
mod expressions;
mod notation;

use digits::{Calculations, Calculator};
use notation::Notation;

use super::{Call, Reply, Tactic, TacticKind};
use crate::index::Goal;
use crate::proof::StepId;
use crate::term::{Head, TermId};

pub const KIND: TacticKind = TacticKind {
    name: "arithmetic",
    needs: &["A = A"],
    start: |theory| {
        Box::new(Arithmetic { notation: Notation::new(theory), done: Calculations::default() })
    },
};

struct Arithmetic {
    notation: Notation,
    done: Calculations,
}

impl Tactic for Arithmetic {
    fn apply(&mut self, call: &mut Call, goal: Goal) -> Reply {
        self.calculate(call, goal.term).map_or(Reply::Nothing, |found| Reply::Proved(vec![found]))
    }
}

impl Arithmetic {
    /// Proves a ground fact about numerals, or fills in the right side of an equation.
    fn calculate(&mut self, call: &mut Call, mut goal: TermId) -> Option<(TermId, StepId)> {
        let (terms, notation) = (&call.context.terms, &self.notation);
        let node = terms[goal];
        if node.rigid != 0 {
            return None;
        } else if node.open {
            let &[left, right] = terms.operands(goal) else { return None };
            if notation.name(node.head)? != "=" || !matches!(terms[right].head, Head::Work(..)) {
                return None;
            }
            let value = Calculator::new(call, notation, &mut self.done).value(left)?;
            let right = notation.numeral(call.theory, &mut call.context.terms, &value)?;
            goal = call.context.terms.intern(node.head, node.key, &[left, right]);
        }
        Some((goal, Calculator::new(call, notation, &mut self.done).prove(goal)?))
    }
}
