//! The solver's recursion: a goal tries its moves, and a move solves its hypotheses in turn.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::arithmetic::{Calculator, numeral};
use super::table::Entry;
use super::{GOAL_TICKS, GoalId, Solver};
use crate::index::Goal;
use crate::policy::{Move, RankedMove, Situation, next_hypothesis};
use crate::proof::{Inference, StepId};
use crate::term::{Bound, Disjointness, Head, Lemma, LemmaId};

/// Added to the cost of every step, so that certain steps do not chain without end.
const STEP_COST: f32 = 0.1;
/// The cost of the only known fact that answers a goal.
const FACT_COST: f32 = 0.3;
/// How far a goal's budget must rise before it is searched again.
const RISE: f32 = 0.5;
/// The share of a proved ground hypothesis's cost that its siblings gain.
const REFUND: f32 = 0.6;
/// A goal keeps the moves that its budget will reach if it rises this far; then it is ranked again.
const FORESIGHT: f32 = 4.5;
const MAX_DEPTH: u32 = 40;
const POLL_TICKS: u64 = 500;

/// A lemma being applied to a goal.
struct Frame<'r> {
    goal: GoalId,
    /// The goal, with the slots of its work variables.
    instance: Bound,
    lemma: &'r Lemma,
    /// `None` for a lemma that only groups some goals.
    id: Option<LemmaId>,
    base: u32,
    /// Where this frame's `$d` conditions start.
    conditions: usize,
    /// By hypothesis, once it is solved.
    premises: SmallVec<[Option<StepId>; 8]>,
    depth: u32,
}

impl Solver<'_> {
    /// The moves at a goal that fit `budget`, and some more. The first call finds its known answers.
    pub(super) fn expand(&mut self, id: GoalId, budget: f32) -> Range<u32> {
        let Entry { goal, ancestry, horizon, ref candidates, .. } = self.table[id];
        match candidates {
            Some(range) if budget <= horizon => return range.clone(),
            Some(_) => {}
            None => {
                match self.context.hypothesis(goal.term) {
                    Some(label) => self.learn(id, self.outline.add_ground(label, &[])),
                    None => {
                        self.answer_from_facts(id);
                        self.answer_by_calculation(id);
                    }
                }
                self.expanded += u64::from(self.table[id].proof.is_none());
            }
        }
        let (start, horizon) = (self.candidates.len(), budget.max(0.0) + FORESIGHT);
        if self.table[id].proof.is_none() {
            self.ticks += GOAL_TICKS;
            let (situation, out) = (Situation { goal, ancestry }, &mut self.candidates);
            let appraisal =
                self.ranker.rank(&self.context, &mut self.unifier, situation, horizon, out);
            (self.table[id].appraisal, self.latest) = (appraisal, Some(id));
            self.appraised.resize(self.candidates.len(), f32::NAN);
            if let [only @ RankedMove { choice: Move::Lemma(lemma), .. }] = self.candidates[start..]
                && goal.variables == 0
                && self.theory[lemma].hypotheses.is_empty()
            {
                self.attempt(id, only, 0.0, 0);
            }
        }
        self.table[id].horizon = horizon;
        let range = start as u32..self.candidates.len() as u32;
        self.table[id].candidates.insert(range).clone()
    }

    fn answer_from_facts(&mut self, id: GoalId) {
        let (goal, terms) = (self.table[id].goal, &self.context.terms);
        let sides = self.theory.implication(terms, goal.term);
        let Some((antecedent, consequent)) = sides.filter(|sides| !terms[sides.0].open) else {
            return;
        };
        let (head, key) = (terms[goal.term].head, terms[goal.term].key);
        let wanted = Goal { term: consequent, ..goal };
        let facts = self.facts.given(self.theory, &self.context, self.outline, antecedent).iter();
        let fitting: SmallVec<[_; 8]> = facts
            .filter(|fact| self.unifier.matches(&self.context, wanted, fact.0))
            .copied()
            .collect();
        let cost = FACT_COST + (fitting.len() as f32).ln();
        for (fact, step) in fitting {
            let instance = Goal::ground(self.context.terms.intern(head, key, &[antecedent, fact]));
            self.table.answer(id, instance, Box::default(), cost, || step);
        }
    }

    /// Proves a ground fact about numerals, or fills in the right side of an equation.
    fn answer_by_calculation(&mut self, id: GoalId) -> Option<()> {
        let (theory, outline, mut term) = (self.theory, self.outline, self.table[id].goal.term);
        let (node, done) = (self.context.terms[term], &mut self.calculations);
        if node.rigid != 0 {
            return None;
        } else if node.open {
            let terms = &self.context.terms;
            let &[left, right] = terms.operands(term) else { return None };
            let is_question = theory.numerals.name(node.head)? == "="
                && matches!(terms[right].head, Head::Work(..));
            let calculator = is_question.then_some(Calculator {
                theory,
                context: &self.context,
                outline,
                done,
            })?;
            let value = calculator.value(left)?;
            let right = numeral(theory, &mut self.context.terms, &value)?;
            term = self.context.terms.intern(node.head, node.key, &[left, right]);
        }
        let step = Calculator { theory, context: &self.context, outline, done }.prove(term)?;
        self.table.answer(id, Goal::ground(term), Box::default(), FACT_COST, || step);
        Some(())
    }

    /// Tries to prove all the hypotheses of `lemma` together, where its variables must keep
    /// `residue`. The step returned cites `lemma`, whose conclusion must be ground and is not proved.
    pub fn satisfy(
        &mut self,
        lemma: &Lemma,
        residue: &[Disjointness],
        budget: f32,
    ) -> Option<StepId> {
        let (goal, checkpoint) =
            (self.table.apart(Goal::ground(lemma.conclusion)), self.unifier.checkpoint());
        let (instance, base) =
            (Bound::ground(lemma.conclusion), self.unifier.bindings.fresh(lemma.variables.len()));
        self.unifier.conditions.add_residue(residue, base);
        let (premises, conditions) =
            (smallvec![None; lemma.hypotheses.len()], checkpoint.conditions);
        (self.stopped, self.slice_end) = (false, u64::MAX);
        let mut frame =
            Frame { goal, instance, lemma, id: None, base, conditions, premises, depth: 0 };
        self.solve_rest(&mut frame, budget, 0.0);
        self.unifier.undo(checkpoint);
        self.proof(goal)
    }

    /// Finds the answers to a goal that cost at most `budget`.
    fn search(&mut self, id: GoalId, budget: f32, depth: u32) {
        let entry = &self.table[id];
        if entry.proof.is_some()
            || entry.on_path
            || budget < entry.searched + RISE
            || depth > MAX_DEPTH
        {
            return;
        }
        let is_ground = entry.goal.variables == 0;
        let moves = self.expand(id, budget);
        self.table[id].on_path = true;
        for index in moves.map(|index| index as usize) {
            let (candidate, room) = (self.candidates[index], budget - STEP_COST);
            if candidate.cost > room || self.is_over(id) {
                break;
            }
            if self.appraised[index].is_nan() {
                self.appraised[index] = self.appraise(id, candidate, room - candidate.cost);
            }
            let cost = self.appraised[index];
            if cost <= room {
                self.attempt(id, RankedMove { cost, ..candidate }, room - cost, depth);
            }
        }
        let entry = &mut self.table[id];
        entry.on_path = false;
        if entry.proof.is_some() {
            self.proved.extend(is_ground.then_some(id));
        } else if !self.stopped {
            entry.searched = budget;
        }
    }

    /// Counts one tick, and says whether to stop working on goal `id`.
    #[inline]
    fn is_over(&mut self, id: GoalId) -> bool {
        self.ticks += 1;
        if self.ticks >= self.next_poll {
            self.next_poll = self.ticks + POLL_TICKS;
            self.stopped |= self.ticks > self.slice_end || (self.interrupted)(self.bytes());
        }
        self.stopped || self.table[id].proof.is_some()
    }

    /// Tries one move at a goal. Its hypotheses share `budget`.
    pub(super) fn attempt(&mut self, id: GoalId, candidate: RankedMove, budget: f32, depth: u32) {
        let (goal, cost) = (self.table[id].goal, candidate.cost + STEP_COST);
        match candidate.choice {
            Move::Hypothesis(index) => {
                let (label, term) = self.context.hypotheses[index as usize];
                let step = || self.outline.add_ground(label, &[]);
                self.table.answer(id, Goal::ground(term), Box::default(), cost, step);
            }
            Move::Lemma(lemma_id) => {
                let (lemma, checkpoint) = (&self.theory[lemma_id], self.unifier.checkpoint());
                let instance = self.unifier.open(goal);
                if let Some(base) = self.unifier.apply(&self.context, lemma, instance) {
                    let (premises, conditions) =
                        (smallvec![None; lemma.hypotheses.len()], checkpoint.conditions);
                    let mut frame = Frame {
                        goal: id,
                        instance,
                        lemma,
                        id: Some(lemma_id),
                        base,
                        conditions,
                        premises,
                        depth,
                    };
                    self.solve_rest(&mut frame, budget, cost);
                }
                self.unifier.undo(checkpoint);
            }
        }
    }

    /// Solves the frame's remaining hypotheses in every way that `budget` allows.
    fn solve_rest(&mut self, frame: &mut Frame, budget: f32, cost: f32) {
        let hypotheses = &frame.lemma.hypotheses;
        let (terms, bindings) = (&mut self.context.terms, &mut self.unifier.bindings);
        let bound = |slot: usize| Bound::new(hypotheses[slot], frame.base);
        let unsolved = (0..hypotheses.len()).filter(|&slot| frame.premises[slot].is_none());
        let unsolved = unsolved.map(|slot| (slot, bound(slot)));
        let Some(slot) = next_hypothesis(self.theory, terms, bindings, unsolved) else {
            return self.conclude(frame, cost);
        };
        let hypothesis = bound(slot);
        let Some(term) = bindings.canonical(terms, hypothesis, self.size_limit) else { return };
        let subgoal = self.table.id(Goal { term, variables: bindings.renaming().len() });
        if let Some(lemma) = frame.id {
            self.adopt(subgoal, self.table[frame.goal].ancestry.below(self.theory, lemma, slot));
        }
        self.search(subgoal, budget, frame.depth + 1);

        if let Some((step, spent)) = self.table[subgoal].proof {
            // Independent subproofs add their costs instead of multiplying their choices.
            let refund = if self.context.terms[term].open { 0.0 } else { REFUND * spent };
            frame.premises[slot] = Some(step);
            self.solve_rest(frame, budget + refund, cost - refund);
        } else if self.context.terms[term].open {
            let start = self.choices.len();
            self.table.affordable(subgoal, budget, &mut self.choices);
            for index in start..self.choices.len() {
                if self.is_over(frame.goal) {
                    break;
                }
                let (answer, price) = self.choices[index];
                let (answer, checkpoint) = (&self.table[answer], self.unifier.checkpoint());
                let instance = self.unifier.open(answer.instance);
                self.unifier.conditions.add_residue(&answer.residue, instance.base);
                if self.unifier.bindings.unify(&self.context.terms, hypothesis, instance)
                    && self.unifier.conditions.hold(
                        frame.conditions,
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
    fn conclude(&mut self, frame: &Frame, cost: f32) {
        let bindings = &mut self.unifier.bindings;
        let term = bindings.canonical(&mut self.context.terms, frame.instance, self.size_limit);
        let Some(term) = term else { return };
        let instance = Goal { term, variables: bindings.renaming().len() };
        let residue = self.unifier.conditions.residue(frame.conditions, &self.context, bindings);
        self.table.answer(frame.goal, instance, residue, cost.max(0.0), || {
            self.outline.add(Inference {
                label: frame.lemma.label,
                premises: frame.premises.iter().flatten().copied().collect(),
                shared: instance.variables == 0,
                goal: None,
            })
        });
    }
}
