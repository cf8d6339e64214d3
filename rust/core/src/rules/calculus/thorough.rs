//! Gives the rules that search by themselves a share of the work that a goal has had.
//!
//! Their attempts start afresh with three times the fuel, so those that fail cost little more than
//! the last. An easy goal is proved before they start, with the shorter proof that a policy finds.

use super::{Calculus, Choice, Move, RankedMove, Ruling};
use crate::index::{Goal, Unifier};
use crate::rules::MAX_EFFORT;
use crate::rules::reasoner::Request;
use crate::settings::ContextSettings;
use crate::term::{Context, TermId};

/// How far those rules have got at a goal.
#[derive(Clone, Copy, Default)]
pub(super) struct Thoroughness {
    burnt: u64,
    /// By effort from one: the fuel of its last attempt, or `u64::MAX` if that was enough to finish.
    tried_with: [u64; MAX_EFFORT as usize],
}

impl Thoroughness {
    /// The lowest effort that this much fuel could take further.
    fn next_effort(&self, fuel: u64, settings: &ContextSettings) -> Option<u8> {
        let mut least = settings.least_fuel;
        for (effort, tried_with) in (1..).zip(self.tried_with) {
            if fuel >= least.max(tried_with.saturating_mul(settings.fuel_growth)) {
                return Some(effort);
            } else if tried_with != u64::MAX {
                least *= settings.effort_growth;
            }
        }
        None
    }
}

impl Calculus<'_> {
    /// Notes which clauses the policy favours at the goal that it has ranked as the `number`-th.
    /// Later goals lie further from the likely proofs, so they count for less.
    pub fn note_ranking(&mut self, moves: &[RankedMove], number: u64) {
        let most = self.setup.settings.context.favoured_cost;
        let weight = (1.0 + number as f32).sqrt().recip();
        for ranked in moves.iter().take_while(|ranked| ranked.cost < most) {
            if let Move::Clause(Choice::Clause(clause)) = ranked.choice {
                *self.favour.entry(clause).or_default() += weight * (-ranked.cost).exp();
            }
        }
    }

    /// Puts those clauses into the advice, apart from the ones that fit any goal.
    fn advise_favoured(&mut self) {
        let catalogue = self.facts.catalogue;
        let mut favoured: Vec<_> = self.favour.keys().copied().collect();
        favoured.retain(|&it| !catalogue[it].is_vague && !catalogue[it].is_equational);
        favoured.sort_by(|a, b| self.favour[b].total_cmp(&self.favour[a]).then(a.cmp(b)));
        if let Some(advice) = &mut self.facts.advice {
            advice.favoured = favoured;
        }
    }

    /// Lets them try a ground goal on which the search has spent as much time as `spent` fuel takes.
    /// `spent_in_all` is the same for the whole search.
    pub fn try_thoroughly(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: TermId,
        spent: u64,
        spent_in_all: u64,
        is_interrupted: &dyn Fn() -> bool,
    ) -> Ruling {
        let settings = &self.setup.settings.context;
        let share = (settings.share * spent as f32) as u64;
        let is_root = goal == context.goal;
        if share < settings.least_fuel || !is_root && self.restates_root(context, goal) {
            return Ruling::Open;
        }
        let mut state = self.thoroughness.get(&goal).copied().unwrap_or_default();
        let mut fuel = share.saturating_sub(state.burnt);
        if !is_root {
            let for_all = (settings.share_below * spent_in_all as f32) as u64;
            fuel = fuel.min(for_all.saturating_sub(self.burnt_below));
        }
        let Some(effort) = state.next_effort(fuel, settings) else {
            return Ruling::Open;
        };

        self.advise_favoured();
        let mut cx =
            self.reasoner(context, unifier, Request { goal, effort, is_root, is_interrupted });
        cx.refuel(fuel);
        let found = cx.settle_goal_thoroughly();
        state.tried_with[usize::from(effort - 1)] = if cx.was_starved { fuel } else { u64::MAX };
        let burnt = cx.finish();
        tracing::info!(is_root, effort, fuel, burnt, is_proved = found.is_some(), "saturated");
        state.burnt += burnt;
        self.thoroughness.insert(goal, state);
        if !is_root {
            self.burnt_below += burnt;
        }
        self.deliver(context, unifier, Goal::ground(goal), found.as_slice())
    }

    /// Whether a goal below the root is one that the root's attempts cover: a goal of the lemma view,
    /// or the root itself with some of its antecedents assumed.
    fn restates_root(&self, context: &Context, goal: TermId) -> bool {
        let syntax = self.facts.syntax;
        let terms = &context.terms;
        let Some([list, formula]) = terms.as_sequent(goal) else { return true };
        let mut assumed = 0;
        let mut claim = context.goal;
        while claim != formula {
            let Some([antecedent, consequent]) = syntax.implies.sides(terms, claim) else {
                return false;
            };
            assumed += syntax.leaves(terms, antecedent).len();
            claim = consequent;
        }
        terms.assumptions(list).len() <= assumed
    }
}
