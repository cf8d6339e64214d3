//! The nodes of one search, and how proofs, deaths and payoffs move up through them.
//!
//! Nodes live in append-only arenas that take no lock, and are all freed with the tree. Goals are
//! kept as tokens, since each worker interns terms in an arena of its own.
//!
//! Two threads may change sibling nodes at once, and each then reads the other's to update their
//! parent. A `SeqCst` fence between the write and the read makes at least one of them see both.

mod node;
mod view;

use std::collections::BinaryHeap;
use std::hash::BuildHasher;
use std::ops::Index;
use std::sync::OnceLock;
use std::sync::atomic::AtomicUsize;

use rustc_hash::{FxBuildHasher, FxHashSet};
use smallvec::SmallVec;

use atomic::Ordering::{AcqRel, Acquire, Relaxed, SeqCst};
use atomic::{AtomicU32, AtomicU64, fence};
use node::NONE;
pub use node::{
    ApplicationId, ApplicationNode, ApplicationState, Detail, GoalNode, GoalNodeId, Phase, Status,
    Tally,
};
pub use view::NodeView;

use crate::proof::{Inference, Outline, StepId};
use crate::solver::Move;
use crate::term::Theory;
use crate::term::Token;

#[cfg(feature = "loom")]
pub(super) use loom::sync::atomic;
#[cfg(not(feature = "loom"))]
pub(super) use std::sync::atomic;

const BUCKETS: usize = if cfg!(feature = "loom") { 1 } else { 4096 };

pub struct Tree {
    /// The steps of every proof that the tree or its solvers have found.
    pub outline: Outline,
    /// The root's counterexample, such as `for A = 2`, if a tactic has found one.
    pub counterexample: OnceLock<String>,
    goal_nodes: boxcar::Vec<GoalNode>,
    applications: boxcar::Vec<ApplicationNode>,
    /// The heads of chains of shared goals, by hash.
    shared: Box<[AtomicU32]>,
    /// How many tokens the goals have in all. Nothing is ordered by it, so loom need not see it.
    tokens: AtomicUsize,
    /// Whether several threads may work in it at once. A single thread can skip the fences and retries.
    is_shared: bool,
}

impl Tree {
    pub const ROOT: GoalNodeId = GoalNodeId(0);

    pub fn new(goal: Box<[Token]>) -> Self {
        let tree = Self {
            outline: Outline::default(),
            counterexample: OnceLock::new(),
            goal_nodes: boxcar::Vec::new(),
            applications: boxcar::Vec::new(),
            shared: (0..BUCKETS).map(|_| AtomicU32::new(NONE)).collect(),
            tokens: AtomicUsize::new(0),
            is_shared: true,
        };
        tree.shared_goal(goal, None);
        tree
    }

    /// The same tree, for this many threads.
    pub fn for_team(self, size: usize) -> Self {
        Self { is_shared: size > 1, ..self }
    }

    /// Roughly how much memory the nodes hold, with their goals and moves.
    pub fn bytes(&self) -> usize {
        self.goal_nodes.count() * 2048
            + (self.applications.count() + self.outline.count()) * 128
            + self.tokens.load(Relaxed) * 4
    }

    /// A new goal with one parent. The caller gives it its payoff.
    pub fn add_goal(&self, goal: Box<[Token]>, parent: Option<(ApplicationId, u32)>) -> GoalNodeId {
        self.tokens.fetch_add(goal.len(), Relaxed);
        GoalNodeId::new(self.goal_nodes.push(GoalNode::new(goal, parent)))
    }

    /// The one shared node for `goal`. A new one has a payoff of zero.
    pub fn shared_goal(
        &self,
        goal: Box<[Token]>,
        parent: Option<(ApplicationId, u32)>,
    ) -> GoalNodeId {
        let bucket = &self.shared[FxBuildHasher.hash_one(&goal) as usize % self.shared.len()];
        let find = |head, goal: &[Token]| {
            let mut chain = chain(head, |id| &self[GoalNodeId(id)].next_shared).map(GoalNodeId);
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

    /// Links `application` in below its parent.
    pub fn add_child(&self, application: ApplicationNode) -> ApplicationId {
        if application.state() == ApplicationState::Queued {
            self[application.parent].queued.fetch_add(1, AcqRel);
        }
        let id = ApplicationId::new(self.applications.push(application));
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
    pub fn children(
        &self,
        node_id: GoalNodeId,
    ) -> impl Iterator<Item = (ApplicationId, &ApplicationNode)> {
        let child = |id| (id != NONE).then(|| (ApplicationId(id), &self[ApplicationId(id)]));
        let newest = child(self[node_id].children.load(Acquire));
        std::iter::successors(newest, move |(_, node)| child(node.sibling.load(Relaxed)))
    }

    /// A goal's queued children. Their count saves reading the many older ones.
    pub fn queued(
        &self,
        node_id: GoalNodeId,
    ) -> impl Iterator<Item = (ApplicationId, &ApplicationNode)> {
        let count = self[node_id].queued() as usize;
        let children = self.children(node_id);
        children.filter(|(_, child)| child.state() == ApplicationState::Queued).take(count)
    }

    /// Takes a child from its goal's queue. True for exactly one caller.
    pub fn dequeue(&self, id: ApplicationId) -> bool {
        let is_claimed = self[id].claim();
        if is_claimed {
            self[self[id].parent].queued.fetch_sub(1, AcqRel);
        }
        is_claimed
    }

    /// `node_id`, then the goals above it by way of first parents.
    pub fn lineage(&self, node_id: GoalNodeId) -> impl Iterator<Item = GoalNodeId> {
        std::iter::successors(Some(node_id), |&node_id| {
            self[node_id].parent.map(|(application, _)| self[application].parent)
        })
    }

    /// The unproved goal of `application` with the lowest average payoff.
    pub fn least_promising(&self, application: ApplicationId) -> Option<GoalNodeId> {
        let open =
            self[application].goals()?.iter().copied().filter(|&node_id| self[node_id].is_open());
        open.min_by(|&a, &b| self[a].tally().average().total_cmp(&self[b].tally().average()))
    }

    /// Kills `application` if one of its goals is dead, and proves its parent if all are proved.
    pub fn settle_application(&self, theory: &Theory, id: ApplicationId) {
        self.fence();
        let application = &self[id];
        let mut premises = SmallVec::new();
        let Some(goals) = application.goals() else { return };
        for &goal in goals {
            match self[goal].status() {
                Status::Open => {}
                Status::Proved(step) => premises.push(step),
                Status::Dead => return application.advance(ApplicationState::Dead),
            }
        }
        let parent = &self[application.parent];
        if premises.len() == goals.len() && parent.is_open() {
            let step = match (application.choice, &application.detail) {
                (Move::Lemma(lemma), _) => {
                    let formula = Some(parent.goal.clone());
                    Inference::citing(theory[lemma].label, formula, premises, true)
                }
                (_, Detail::Record(record)) => Inference::recorded(record.clone(), premises, true),
                _ => unreachable!("any other move is a leaf, and has no goals in the tree"),
            };
            parent.prove(self.outline.add(step));
        }
    }

    /// Kills `node_id` if it has no live child and can get no other.
    pub fn settle_goal(&self, node_id: GoalNodeId) {
        self.fence();
        if self[node_id].is_exhausted()
            && self
                .children(node_id)
                .all(|(_, application)| application.state() >= ApplicationState::Barren)
        {
            self[node_id].kill();
        }
    }

    /// Ends a pass at each of `ends`. Those goals and all above them are brought up to date with
    /// their children, statuses before tallies, and the passes leave the applications between.
    pub fn end_passes(&self, theory: &Theory, ends: impl IntoIterator<Item = GoalNodeId>) {
        // A goal is newer than its parent, so newest first meets each goal once, after all below it.
        let mut pending: BinaryHeap<_> = ends.into_iter().map(|node_id| (node_id, 1)).collect();
        while let Some((node_id, mut passes)) = pending.pop() {
            while pending.peek().is_some_and(|next| next.0 == node_id) {
                passes += pending.pop().map_or(0, |next| next.1);
            }
            self.settle_goal(node_id);
            self.refresh(&self[node_id].tally, || {
                let counted = self
                    .children(node_id)
                    .filter(|(_, application)| application.state() != ApplicationState::Dead);
                counted.map(|(_, application)| application.tally()).fold(
                    self[node_id].own_tally(),
                    |sum, tally| Tally {
                        payoff: sum.payoff + tally.payoff,
                        visits: sum.visits + tally.visits,
                    },
                )
            });
            if let Some((application, _)) = self[node_id].parent {
                self.update_application(theory, application);
                self[application].release(passes);
                pending.push((self[application].parent, passes));
            }
        }
    }

    /// Settles `application`, and gives it the tally of its least promising goal.
    pub fn update_application(&self, theory: &Theory, application: ApplicationId) {
        self.settle_application(theory, application);
        let worst = || {
            self.least_promising(application)
                .map(|node_id| self[node_id].tally())
                .unwrap_or_default()
        };
        self.refresh(&self[application].tally, worst);
    }

    /// Stores the tally that `compute` gives, and repeats that until no other thread has changed its
    /// inputs meanwhile. So whichever store comes last is up to date.
    fn refresh(&self, cell: &AtomicU64, compute: impl Fn() -> Tally) {
        let mut tally = compute().pack();
        if !self.is_shared {
            return cell.store(tally, Relaxed);
        }
        loop {
            cell.swap(tally, AcqRel);
            self.fence();
            if std::mem::replace(&mut tally, compute().pack()) == tally {
                return;
            }
        }
    }

    #[inline]
    fn fence(&self) {
        if self.is_shared {
            fence(SeqCst);
        }
    }

    /// How many of the tree's goals, other than its root and the hypotheses, are steps of the proof
    /// that ends in `root`.
    pub fn goals_used(&self, theory: &Theory, root: StepId) -> usize {
        let mut used = FxHashSet::default();
        let mut pending = vec![root];
        while let Some(step) = pending.pop() {
            pending.extend(
                self.outline[step].premises.iter().filter(|&&premise| used.insert(premise)),
            );
        }
        let applies_lemma = |step: StepId| {
            self.outline[step].lemma(theory).is_some() || self.outline[step].record().is_some()
        };
        let lends = |node: &GoalNode| matches!(node.status(), Status::Proved(step) if used.contains(&step) && applies_lemma(step));
        self.goal_nodes.iter().filter(|(_, node)| lends(node)).count()
    }
}

/// The ids in a linked list.
#[inline]
fn chain<'a>(head: u32, next: impl Fn(u32) -> &'a AtomicU32) -> impl Iterator<Item = u32> {
    let some = |id| Some(id).filter(|&id| id != NONE);
    std::iter::successors(some(head), move |&id| some(next(id).load(Relaxed)))
}

impl Index<GoalNodeId> for Tree {
    type Output = GoalNode;

    #[inline]
    fn index(&self, id: GoalNodeId) -> &GoalNode {
        &self.goal_nodes[id.index()]
    }
}

impl Index<ApplicationId> for Tree {
    type Output = ApplicationNode;

    #[inline]
    fn index(&self, id: ApplicationId) -> &ApplicationNode {
        &self.applications[id.index()]
    }
}
