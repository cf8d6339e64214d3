//! The goals that one worker has met, with their answers.

use std::hash::BuildHasher;
use std::ops::{Index, IndexMut, Range};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::{Ancestry, Appraisal};
use crate::index::Goal;
use crate::kernel::id_type;
use crate::proof::StepId;
use crate::term::{Disjointness, TermId};

id_type! {
    /// A goal, up to the names of its work variables.
    GoalId
}

id_type! {
    /// A proved instance of a goal.
    AnswerId
}

pub struct TabledAnswer {
    pub instance: Goal,
    /// The `$d` conditions on the instance's work variables. They are part of its identity.
    pub residue: Box<[Disjointness]>,
    pub cost: f32,
    pub step: StepId,
}

pub struct GoalEntry {
    pub goal: Goal,
    /// Its moves in the solver's list, once it has been expanded.
    pub moves: Option<Range<u32>>,
    /// Those moves are all that cost at most this.
    pub max_cost: f32,
    pub appraisal: Appraisal,
    /// How it was first met.
    pub ancestry: Ancestry,
    /// The budget that it has been searched to.
    pub searched: f32,
    /// Whether it is being searched further up the current path.
    pub on_path: bool,
    /// The ticks that the search has spent at it and below it.
    pub spent: u64,
    /// Whether it was examined before the steps of nearby proofs were read.
    pub awaits_nearby: bool,
    /// The proof of the goal itself, and its cost. No other answer matters then.
    pub proof: Option<(StepId, f32)>,
    answers: Vec<AnswerId>,
    /// What renormalises the answers' costs. `None` while they are out of order.
    shift: Option<f32>,
}

impl GoalEntry {
    fn new(goal: Goal) -> Self {
        Self {
            goal,
            moves: None,
            max_cost: f32::NEG_INFINITY,
            appraisal: Appraisal::default(),
            ancestry: Ancestry::default(),
            searched: f32::NEG_INFINITY,
            on_path: false,
            spent: 0,
            awaits_nearby: false,
            proof: None,
            answers: Vec::new(),
            shift: None,
        }
    }
}

#[derive(Default)]
pub struct GoalTable {
    max_answers: usize,
    entries: Vec<GoalEntry>,
    by_term: FxHashMap<TermId, GoalId>,
    answers: Vec<TabledAnswer>,
    known: FxHashMap<(GoalId, TermId, u64), AnswerId>,
}

impl GoalTable {
    /// A table in which each goal keeps at most `max_answers`.
    pub fn new(max_answers: usize) -> Self {
        Self { max_answers, ..Self::default() }
    }

    pub fn clear(&mut self) {
        *self = Self::new(self.max_answers);
    }

    #[inline]
    pub fn id(&mut self, goal: Goal) -> GoalId {
        *self.by_term.entry(goal.term).or_insert_with(|| {
            self.entries.push(GoalEntry::new(goal));
            GoalId::new(self.entries.len() - 1)
        })
    }

    /// An entry for `goal` that no search can meet as a subgoal.
    pub fn unlisted(&mut self, goal: Goal) -> GoalId {
        self.entries.push(GoalEntry::new(goal));
        GoalId::new(self.entries.len() - 1)
    }

    /// Roughly how much memory the table holds.
    pub fn bytes(&self) -> usize {
        self.entries.len() * (size_of::<GoalEntry>() + 32)
            + self.answers.len() * (size_of::<TabledAnswer>() + 48)
    }

    /// Records that a ground `instance` of goal `id` is proved.
    pub fn answer(&mut self, id: GoalId, instance: Goal, cost: f32, step: StepId) {
        self.try_answer(id, instance, true, Box::default(), cost, || Some(step));
    }

    /// The same for any instance. `step` is called only if that is news, and is then returned unless
    /// it fails. Unless it `stands_alone`, it is not taken as a proof of the instance itself.
    pub fn try_answer(
        &mut self,
        id: GoalId,
        instance: Goal,
        stands_alone: bool,
        residue: Box<[Disjointness]>,
        cost: f32,
        step: impl FnOnce() -> Option<StepId>,
    ) -> Option<StepId> {
        let entry = &mut self.entries[id.index()];
        if instance.term == entry.goal.term && residue.is_empty() {
            if entry.proof.is_some() {
                return None;
            }
            return Some(entry.proof.insert((step()?, cost)).0);
        }
        let identity = (id, instance.term, FxBuildHasher.hash_one(&residue));
        if let Some(known) = self.known.get(&identity) {
            let known = &mut self.answers[known.index()];
            if cost < known.cost {
                (known.cost, entry.shift) = (cost, None);
            }
            return None;
        }
        if entry.answers.len() >= self.max_answers {
            return None;
        }
        let answer = AnswerId::new(self.answers.len());
        let step = step()?;
        self.answers.push(TabledAnswer { instance, residue, cost, step });
        self.known.insert(identity, answer);
        entry.answers.push(answer);
        entry.shift = None;
        if instance.variables == 0 && stands_alone {
            let ground = self.id(instance);
            self[ground].proof.get_or_insert((step, cost));
        }
        Some(step)
    }

    /// The answers to goal `id` that cost at most `budget`, cheapest first.
    ///
    /// Costs are renormalised, so that a goal's only answer is free however hard it was to find.
    pub fn affordable(&mut self, id: GoalId, budget: f32) -> impl Iterator<Item = (AnswerId, f32)> {
        let GoalEntry { answers, shift, .. } = &mut self.entries[id.index()];
        let cost = |answer: &AnswerId| self.answers[answer.index()].cost;
        let shift = *shift.get_or_insert_with(|| {
            answers.sort_by(|a, b| cost(a).total_cmp(&cost(b)));
            let least = answers.first().map_or(0.0, cost);
            let mass: f32 = answers.iter().map(|answer| (least - cost(answer)).exp()).sum();
            (mass.ln() - least).min(0.0)
        });
        let priced = answers.iter().map(move |answer| (*answer, cost(answer) + shift));
        priced.take_while(move |&(_, cost)| cost <= budget + 1e-4)
    }
}

impl Index<GoalId> for GoalTable {
    type Output = GoalEntry;

    #[inline]
    fn index(&self, id: GoalId) -> &GoalEntry {
        &self.entries[id.index()]
    }
}

impl IndexMut<GoalId> for GoalTable {
    #[inline]
    fn index_mut(&mut self, id: GoalId) -> &mut GoalEntry {
        &mut self.entries[id.index()]
    }
}

impl Index<AnswerId> for GoalTable {
    type Output = TabledAnswer;

    #[inline]
    fn index(&self, id: AnswerId) -> &TabledAnswer {
        &self.answers[id.index()]
    }
}
