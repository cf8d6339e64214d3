//! Moves that a rule plans in full: an induction with its formula, or a split with its cases.

use super::{Calculus, Move, RankedMove, Reduction};
use crate::index::Unifier;
use crate::rules::reasoner::Request;
use crate::term::{Context, TermId};

impl Calculus<'_> {
    /// Appends a move for each rule that may have a plan for a goal.
    pub fn plans(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: TermId,
        out: &mut Vec<RankedMove>,
    ) {
        let Some([_, formula]) = context.terms.as_sequent(goal) else { return };
        if context.terms[goal].open {
            return;
        }
        let request = Request { goal, effort: 0, is_root: false, is_interrupted: &|| false };
        let mut cx = self.reasoner(context, unifier, request);
        for (place, rule) in (0..).zip(cx.rules) {
            if let Some(cost) = rule.plan_cost(&mut cx, formula).filter(|cost| cost.is_finite()) {
                out.push(RankedMove { choice: Move::Plan(place), cost });
            }
        }
    }

    /// What the plan of the rule at `place` leaves of a goal. It is made at first need.
    pub(super) fn planned(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: TermId,
        place: u8,
    ) -> Option<&Reduction> {
        if !self.plans.contains_key(&(goal, place)) {
            let request = Request { goal, effort: 0, is_root: false, is_interrupted: &|| false };
            let mut cx = self.reasoner(context, unifier, request);
            let formula = cx.enter_goal();
            let found = cx.rules[usize::from(place)].plan(&mut cx, formula);
            self.fuel_burnt += cx.finish();
            let reduction = found.map(|fact| {
                let root = self.facts.record(&context.terms, fact.id);
                self.reduce(context, goal, fact, root)
            });
            self.plans.insert((goal, place), reduction);
        }
        self.plans[&(goal, place)].as_ref()
    }
}
