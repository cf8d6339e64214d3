//! The solver's recursion: a goal tries its moves, and a move solves its hypotheses in turn.

use super::appraise::{Obstacle, Outlook};
use super::frame::MoveFrame;
use super::{GoalId, Move, RankedMove, Solver};
use crate::index::Goal;
use crate::proof::StepId;
use crate::term::{Bound, Disjointness, Lemma};

impl Solver<'_> {
    /// Tries to prove all the hypotheses of `lemma` together, where its variables must keep
    /// `residue`. The step returned cites `lemma`, whose conclusion must be ground and is not proved.
    pub fn satisfy(
        &mut self,
        lemma: &Lemma,
        residue: &[Disjointness],
        budget: f32,
    ) -> Option<StepId> {
        let goal = self.table.unlisted(Goal::ground(lemma.conclusion));
        let checkpoint = self.unifier.checkpoint();
        let made = self.calculus.group(&self.context.terms, &mut self.unifier, lemma);
        self.unifier.conditions.add_residue(residue, made.base);
        self.stopped = false;
        self.slice_end = u64::MAX;
        let mut frame = MoveFrame::new(goal, made, 0);
        self.solve_rest(&mut frame, budget, 0.0);
        self.unifier.undo(checkpoint);
        self.proof(goal)
    }

    /// Finds the answers to a goal that cost at most `budget`.
    fn search(&mut self, id: GoalId, budget: f32, depth: u32) {
        let entry = &self.table[id];
        if entry.proof.is_some()
            || entry.on_path
            || budget < entry.searched + self.settings.min_budget_growth
            || depth > self.settings.max_depth
        {
            return;
        }
        let is_ground = entry.goal.variables == 0;
        let start = self.ticks;
        let moves = self.expand(id, budget);
        self.recall(id);
        self.table[id].on_path = true;
        for index in moves.map(|index| index as usize) {
            let ranked = self.moves[index];
            let room = budget - self.settings.step_cost;
            if ranked.cost > room || self.is_over(id) {
                break;
            }
            let outlook = self.outlooks[index]
                .unwrap_or_else(|| self.appraise(id, ranked, room - ranked.cost));
            self.outlooks[index] = Some(outlook);
            let Outlook { cost, obstacle } = outlook;
            if cost <= room && obstacle.is_none_or(|it| self.overcomes(it, room - cost, depth)) {
                self.attempt(id, RankedMove { cost, ..ranked }, room - cost, depth);
            }
        }
        self.charge(id, start);
        let entry = &mut self.table[id];
        entry.on_path = false;
        if let Some((step, _)) = entry.proof {
            if is_ground {
                self.proved.push(id);
                self.remember(self.term(id), step);
            }
        } else if !self.stopped {
            entry.searched = budget;
        }
    }

    /// Searches the first subgoal of a move, and says whether it has any answer within the budget.
    fn overcomes(&mut self, obstacle: Obstacle, budget: f32, depth: u32) -> bool {
        let budget = budget + obstacle.refund;
        self.search(obstacle.goal, budget, depth + 1);
        self.proof(obstacle.goal).is_some()
            || !self.stopped && self.table.affordable(obstacle.goal, budget).next().is_some()
    }

    /// What a proved subgoal gives back to the budget of the next. So independent subproofs add
    /// their costs instead of multiplying their choices.
    pub(super) fn refund(&self, subgoal: GoalId) -> f32 {
        match self.table[subgoal].proof {
            Some((_, spent)) if !self.context.terms[self.term(subgoal)].open => {
                self.settings.refund * spent
            }
            _ => 0.0,
        }
    }

    /// Counts one tick, and says whether to stop working on goal `id`.
    #[inline]
    fn is_over(&mut self, id: GoalId) -> bool {
        self.ticks += 1;
        if self.ticks >= self.next_poll {
            self.next_poll = self.ticks + self.settings.ticks_per_poll;
            self.stopped |= self.ticks > self.slice_end || (self.interrupted)(self.bytes());
        }
        self.stopped || self.table[id].proof.is_some()
    }

    /// Tries one move at a goal. Its hypotheses share `budget`.
    pub(super) fn attempt(&mut self, id: GoalId, ranked: RankedMove, budget: f32, depth: u32) {
        let cost = ranked.cost + self.settings.step_cost;
        if ranked.choice == Move::Decide {
            self.try_harder(id, budget);
            if self.proof(id).is_some() {
                return;
            }
        }
        let checkpoint = self.unifier.checkpoint();
        if let Some(mut frame) = self.apply(id, ranked.choice, depth) {
            self.solve_rest(&mut frame, budget, cost);
        }
        self.unifier.undo(checkpoint);
    }

    /// Solves the frame's remaining conditions in every way that `budget` allows.
    fn solve_rest(&mut self, frame: &mut MoveFrame, budget: f32, cost: f32) {
        let Some(slot) = self.next_unsolved(frame) else { return self.conclude(frame, cost) };
        let namings = self.calculus.namings(&self.context, &mut self.unifier, &frame.made, slot);
        if namings.is_empty() {
            return self.solve_next(frame, slot, budget, cost);
        }
        for naming in namings {
            if naming.cost > budget.max(0.0) || self.is_over(frame.goal) {
                break;
            }
            let checkpoint = self.unifier.checkpoint();
            let bindings = &mut self.unifier.bindings;
            self.calculus.follow_naming(&mut self.context, bindings, &frame.made, &naming);
            self.solve_next(frame, slot, budget - naming.cost, cost + naming.cost);
            self.unifier.undo(checkpoint);
        }
    }

    /// Makes a goal of one condition, and solves it and the rest.
    fn solve_next(&mut self, frame: &mut MoveFrame, slot: usize, budget: f32, cost: f32) {
        let checkpoint = self.unifier.checkpoint();
        if let Some((hypothesis, subgoal)) = self.subgoal(frame, slot) {
            self.solve(frame, slot, hypothesis, subgoal, budget, cost);
        }
        self.unifier.undo(checkpoint);
    }

    /// Solves one condition, and for each of its answers the rest.
    fn solve(
        &mut self,
        frame: &mut MoveFrame,
        slot: usize,
        hypothesis: Bound,
        subgoal: GoalId,
        budget: f32,
        cost: f32,
    ) {
        let term = self.term(subgoal);
        self.search(subgoal, budget, frame.depth + 1);

        if let Some(step) = self.proof(subgoal) {
            let refund = self.refund(subgoal);
            frame.premises[slot] = Some(step);
            self.solve_rest(frame, budget + refund, cost - refund);
        } else if self.context.terms[term].open {
            let start = self.choices.len();
            self.choices.extend(self.table.affordable(subgoal, budget));
            for index in start..self.choices.len() {
                if self.is_over(frame.goal) {
                    break;
                }
                let (answer, price) = self.choices[index];
                let answer = &self.table[answer];
                let checkpoint = self.unifier.checkpoint();
                let instance = self.unifier.open(answer.instance);
                self.unifier.conditions.add_residue(&answer.residue, instance.base);
                if self.unifier.bindings.unify(&self.context.terms, hypothesis, instance)
                    && self.unifier.conditions.hold(
                        frame.made.conditions,
                        &self.context,
                        &self.unifier.bindings,
                    )
                {
                    frame.premises[slot] = Some(answer.step);
                    self.solve_rest(frame, budget - price, cost + price);
                }
                self.unifier.undo(checkpoint);
            }
            self.choices.truncate(start);
        }
        frame.premises[slot] = None;
    }

    /// Records the answer that a frame has reached.
    fn conclude(&mut self, frame: &MoveFrame, cost: f32) {
        let limit = self.limit(frame);
        let made = &frame.made;
        let bindings = &mut self.unifier.bindings;
        let Some(term) = bindings.canonical(&mut self.context.terms, made.instance, limit) else {
            return;
        };
        let instance = Goal { term, variables: bindings.renaming().len() };
        let residue = self.unifier.conditions.residue(made.conditions, &self.context, bindings);
        let is_ground = instance.variables == 0;
        // The record of a step does not say which assumptions with work variables it cites, so such
        // a step serves only the goal that it was found for.
        let terms = &mut self.context.terms;
        let calculus = &self.calculus;
        let sequent = terms.as_sequent(self.table[frame.goal].goal.term);
        let stands_alone = sequent.is_none_or(|[list, _]| !terms[list].open);
        let step = || {
            let premises = frame.premises.iter().flatten().copied().collect();
            calculus.conclude(terms, bindings, made, premises, is_ground, limit)
        };
        let new =
            self.table.try_answer(frame.goal, instance, stands_alone, residue, cost.max(0.0), step);
        if let Some(step) = new
            && made.is_recorded()
            && is_ground
            && stands_alone
        {
            self.remember(term, step);
        }
    }
}
