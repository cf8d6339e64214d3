//! The nodes of one search, and how proofs, deaths and payoffs move up through them.
//!
//! Nodes live in append-only arenas that take no lock, and are all freed with the tree. Goals are
//! kept as tokens, since each worker interns terms in an arena of its own.
//!
//! Two threads may change sibling nodes at once, and each then reads the other's to update their
//! parent. A `SeqCst` fence between the write and the read makes at least one of them see both.

use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::atomic::AtomicUsize;

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use super::atomic::Ordering::{AcqRel, Acquire, Relaxed, SeqCst};
use super::atomic::{AtomicU32, AtomicU64, fence};
use super::node::NONE;
use super::{Blue, BlueId, BlueState, Red, RedId, Tally, Verdict};
use crate::database::LabelId;
use crate::proof::{Inference, Outline, StepId};
use crate::term::Theory;

const BUCKETS: usize = if cfg!(feature = "loom") { 1 } else { 4096 };

pub struct Tree {
    /// The steps of every proof that the tree or its solvers have found.
    pub outline: Outline,
    reds: boxcar::Vec<Red>,
    blues: boxcar::Vec<Blue>,
    /// The heads of chains of shared goals, by hash.
    shared: Box<[AtomicU32]>,
    /// How many tokens the goals have in all. Nothing is ordered by it, so loom need not see it.
    tokens: AtomicUsize,
}

impl Tree {
    pub const ROOT: RedId = RedId(0);

    pub fn new(goal: Box<[LabelId]>) -> Self {
        let tree = Self {
            outline: Outline::default(),
            reds: boxcar::Vec::new(),
            blues: boxcar::Vec::new(),
            shared: (0..BUCKETS).map(|_| AtomicU32::new(NONE)).collect(),
            tokens: AtomicUsize::new(0),
        };
        tree.shared_goal(goal, None);
        tree
    }

    /// Roughly how much memory the nodes hold, with their goals and moves.
    pub fn bytes(&self) -> usize {
        self.reds.count() * 2048 + self.blues.count() * 128 + self.tokens.load(Relaxed) * 4
    }

    /// A new goal with one parent. The caller gives it its payoff.
    pub fn add_goal(&self, goal: Box<[LabelId]>, parent: Option<(BlueId, u32)>) -> RedId {
        self.tokens.fetch_add(goal.len(), Relaxed);
        RedId::new(self.reds.push(Red::new(goal, parent)))
    }

    /// The one shared node for `goal`. A new one has a payoff of zero.
    pub fn shared_goal(&self, goal: Box<[LabelId]>, parent: Option<(BlueId, u32)>) -> RedId {
        let bucket = &self.shared[FxBuildHasher.hash_one(&goal) as usize % self.shared.len()];
        let find = |head, goal: &[LabelId]| {
            let mut chain = chain(head, |id| &self[RedId(id)].next_shared).map(RedId);
            chain.find(|&id| *self[id].goal == *goal)
        };
        let mut head = bucket.load(Acquire);
        if let Some(known) = find(head, &goal) {
            return known;
        }
        let id = self.add_goal(goal, parent);
        self[id].value(0.0);
        loop {
            self[id].next_shared.store(head, Relaxed);
            match bucket.compare_exchange(head, id.0, AcqRel, Acquire) {
                Ok(_) => return id,
                Err(newer) => head = newer,
            }
            if let Some(known) = find(head, &self[id].goal) {
                return known;
            }
        }
    }

    /// Links `blue` in below its parent.
    pub fn add_child(&self, blue: Blue) -> BlueId {
        let id = BlueId::new(self.blues.push(blue));
        let children = &self[self[id].parent].children;
        let mut head = children.load(Acquire);
        loop {
            self[id].sibling.store(head, Relaxed);
            match children.compare_exchange(head, id.0, AcqRel, Acquire) {
                Ok(_) => return id,
                Err(newer) => head = newer,
            }
        }
    }

    /// A goal's children in every state, newest first.
    #[inline]
    pub fn children(&self, red: RedId) -> impl Iterator<Item = (BlueId, &Blue)> {
        let head = self[red].children.load(Acquire);
        chain(head, |id| &self[BlueId(id)].sibling).map(|id| (BlueId(id), &self[BlueId(id)]))
    }

    /// `red`, then the goals above it by way of first parents.
    pub fn lineage(&self, red: RedId) -> impl Iterator<Item = RedId> {
        std::iter::successors(Some(red), |&red| self[red].parent.map(|(blue, _)| self[blue].parent))
    }

    /// The unproved goal of `blue` with the lowest average payoff.
    pub fn least_promising(&self, blue: BlueId) -> Option<RedId> {
        let open = self[blue].goals()?.iter().copied().filter(|&red| self[red].is_open());
        open.min_by(|&a, &b| self[a].tally().average().total_cmp(&self[b].tally().average()))
    }

    /// Kills `blue` if one of its goals is dead, and proves its parent if all are proved.
    pub fn settle_application(&self, theory: &Theory, id: BlueId) {
        fence(SeqCst);
        let (blue, mut premises) = (&self[id], SmallVec::new());
        let Some(goals) = blue.goals() else { return };
        for &goal in goals {
            match self[goal].verdict() {
                Verdict::Open => {}
                Verdict::Proved(step) => premises.push(step),
                Verdict::Dead => return blue.advance(BlueState::Dead),
            }
        }
        let parent = &self[blue.parent];
        if premises.len() == goals.len() && parent.is_open() {
            let (label, goal) = (theory[blue.rule].label, Some(parent.goal.clone()));
            parent.prove(self.outline.add(Inference { label, premises, shared: true, goal }));
        }
    }

    /// Kills `red` if it has no live child and can get no other.
    pub fn settle_goal(&self, red: RedId) {
        fence(SeqCst);
        if self[red].is_exhausted()
            && self.children(red).all(|(_, blue)| blue.state() >= BlueState::Barren)
        {
            self[red].kill();
        }
    }

    /// Brings `red` and all above it up to date with their children: verdicts, then tallies.
    pub fn propagate(&self, theory: &Theory, red: RedId) {
        for red in self.lineage(red) {
            self.settle_goal(red);
            refresh(&self[red].tally, || {
                let counted =
                    self.children(red).filter(|(_, blue)| blue.state() != BlueState::Dead);
                counted.map(|(_, blue)| blue.tally()).fold(self[red].own_tally(), |sum, tally| {
                    Tally { payoff: sum.payoff + tally.payoff, visits: sum.visits + tally.visits }
                })
            });
            if let Some((blue, _)) = self[red].parent {
                self.update_application(theory, blue);
            }
        }
    }

    /// Settles `blue`, and gives it the tally of its least promising goal.
    pub fn update_application(&self, theory: &Theory, blue: BlueId) {
        self.settle_application(theory, blue);
        let worst = || self.least_promising(blue).map(|red| self[red].tally()).unwrap_or_default();
        refresh(&self[blue].tally, worst);
    }

    /// How many goals below the root lend their proof to the one at `root`, hypotheses aside.
    pub fn goals_used(&self, theory: &Theory, root: StepId) -> usize {
        let (mut used, mut pending) = (FxHashSet::default(), vec![root]);
        while let Some(step) = pending.pop() {
            pending.extend(
                self.outline[step].premises.iter().filter(|&&premise| used.insert(premise)),
            );
        }
        let applies_rule = |step: StepId| theory.rule_id(self.outline[step].label).is_some();
        let lends = |red: &Red| matches!(red.verdict(), Verdict::Proved(step) if used.contains(&step) && applies_rule(step));
        self.reds.iter().filter(|(_, red)| lends(red)).count()
    }
}

/// The ids in a linked list.
#[inline]
fn chain<'a>(head: u32, next: impl Fn(u32) -> &'a AtomicU32) -> impl Iterator<Item = u32> {
    let some = |id| Some(id).filter(|&id| id != NONE);
    std::iter::successors(some(head), move |&id| some(next(id).load(Relaxed)))
}

/// Stores what `compute` gives, and again if that went stale meanwhile. So the last store is right.
fn refresh(cell: &AtomicU64, compute: impl Fn() -> Tally) {
    let mut tally = compute().pack();
    loop {
        cell.swap(tally, AcqRel);
        fence(SeqCst);
        if std::mem::replace(&mut tally, compute().pack()) == tally {
            return;
        }
    }
}

impl Index<RedId> for Tree {
    type Output = Red;

    #[inline]
    fn index(&self, id: RedId) -> &Red {
        &self.reds[id.index()]
    }
}

impl Index<BlueId> for Tree {
    type Output = Blue;

    #[inline]
    fn index(&self, id: BlueId) -> &Blue {
        &self.blues[id.index()]
    }
}
