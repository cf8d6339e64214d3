//! The solver's side of the tactics: asking them, and keeping the moves that they offer.

use super::{GoalId, Move, RankedMove, Solver};
use crate::index::{Goal, LemmaSet};
use crate::proof::StepId;
use crate::tactics::{Call, MAX_EFFORT, Reduction, Reply};
use crate::term::TermId;

/// A move that a tactic has offered at a goal.
pub(super) struct Offer {
    /// The tactic's place in the strategy's list.
    tactic: u32,
    cost: f32,
    /// The highest effort that it has made.
    effort: u8,
    reduction: Option<Reduction>,
}

impl Offer {
    pub fn as_move(&self) -> RankedMove {
        RankedMove { choice: Move::Tactic(self.tactic), cost: self.cost }
    }
}

impl Solver<'_> {
    /// Offers a new goal to each tactic, until one proves or refutes it.
    pub(super) fn ask_tactics(&mut self, id: GoalId) {
        for number in 0..self.tactics.len() {
            let (cost, reduction) = match self.ask(number, id, 0) {
                Reply::Later(cost) => (cost, None),
                Reply::Reduced(reduction) => (self.settings.tactic_cost, Some(reduction)),
                _ if self.proof(id).is_some() || self.counterexample(id).is_some() => return,
                _ => continue,
            };
            let offer = Offer { tactic: self.tactics[number].0, cost, effort: 0, reduction };
            self.offers.entry(id).or_default().push(offer);
        }
    }

    /// Asks one tactic, and takes note of its proofs or its counterexample.
    fn ask(&mut self, number: usize, id: GoalId, effort: u8) -> Reply {
        let (goal, interrupted) = (self.table[id].goal, self.interrupted);
        let mut call = Call {
            theory: self.theory,
            is_root: goal.term == self.context.goal,
            context: &mut self.context,
            outline: self.outline,
            unifier: &mut self.unifier,
            index: self.index,
            settings: &self.tactic_settings,
            effort,
            work: 0,
            is_interrupted: &|| interrupted(0),
        };
        let reply = self.tactics[number].1.apply(&mut call, goal);
        self.ticks += call.work / self.tactic_settings.fuel_per_tick;
        match &reply {
            Reply::Proved(instances) => {
                let cost = self.settings.tactic_cost + (instances.len() as f32).ln();
                for &(instance, step) in instances {
                    let is_long = goal.variables == 0 && !self.outline[step].premises.is_empty();
                    let step =
                        is_long.then(|| self.single_step(instance)).flatten().unwrap_or(step);
                    self.table.answer(id, Goal::ground(instance), Box::default(), cost, || step);
                }
            }
            Reply::Counterexample(text) => drop(self.counterexamples.insert(id, text.clone())),
            Reply::Nothing | Reply::Reduced(_) | Reply::Later(_) => {}
        }
        reply
    }

    /// A lemma without hypotheses that proves a ground goal, and so beats a tactic's proof.
    fn single_step(&mut self, goal: TermId) -> Option<StepId> {
        let mut set = LemmaSet::default();
        self.index.candidates(&self.context, goal, &mut set);
        let lemmas = set.among(self.index.without_hypotheses.iter().copied());
        let lemma = lemmas
            .map(|id| &self.theory[id])
            .find(|lemma| self.unifier.applies(&self.context, lemma, Goal::ground(goal)))?;
        Some(self.outline.add_ground(lemma.label, &[]))
    }

    fn offer(&mut self, id: GoalId, tactic: u32) -> Option<&mut Offer> {
        self.offers.get_mut(&id)?.iter_mut().find(|offer| offer.tactic == tactic)
    }

    /// Lets a tactic make the next effort that `budget` allows. Returns the subgoals that it leaves.
    pub(super) fn try_offer(&mut self, id: GoalId, tactic: u32, budget: f32) -> Option<Reduction> {
        // In a shared tree, another thread may have been the one to ask the tactics.
        self.expand(id, budget);
        let is_root = self.term(id) == self.context.goal;
        let most = if is_root {
            MAX_EFFORT
        } else {
            1 + u8::from(budget >= self.tactic_settings.budget_for_more)
        };
        let offer = self.offer(id, tactic)?;
        if offer.effort < most && (offer.reduction.is_none() || is_root) {
            offer.effort += 1;
            let effort = offer.effort;
            let number = self.tactics.iter().position(|own| own.0 == tactic)?;
            if let Reply::Reduced(reduction) = self.ask(number, id, effort) {
                self.offer(id, tactic)?.reduction = Some(reduction);
            }
        }
        let is_open = self.proof(id).is_none();
        self.offer(id, tactic)?.reduction.clone().filter(|_| is_open)
    }

    /// Whether a move is a tactic's that has made all the effort that it will, and left no subgoal.
    pub fn is_spent(&mut self, id: GoalId, choice: Move) -> bool {
        let Move::Tactic(tactic) = choice else { return false };
        let most = if self.term(id) == self.context.goal { MAX_EFFORT } else { 2 };
        self.offer(id, tactic).is_none_or(|offer| offer.effort >= most && offer.reduction.is_none())
    }

    /// The side conditions that alone keep a tactic from proving a goal.
    pub fn missing_conditions(&mut self, id: GoalId) -> Vec<TermId> {
        let reduction = self
            .offers
            .get(&id)
            .and_then(|offers| offers.iter().find_map(|offer| offer.reduction.clone()));
        let subgoals =
            reduction.into_iter().flat_map(|reduction| reduction.holes).map(|hole| hole.0);
        subgoals
            .filter(|&term| {
                let subgoal = self.ground_goal(term);
                self.proof(subgoal).is_none()
            })
            .collect()
    }
}
