//! The tree's nodes, and every change that a thread may make to one.
//!
//! States only advance. A compare-and-swap claims each piece of work for one thread, which alone
//! then fills the matching `OnceLock`; so no thread ever waits on one. A `Release` store publishes
//! the result. Counts are never incremented but recomputed from the children, so races heal.

use std::sync::OnceLock;

use super::atomic::Ordering::{AcqRel, Acquire, Relaxed, Release};
use super::atomic::{AtomicU8, AtomicU32, AtomicU64};
use crate::kernel::id_type;
use crate::proof::{Record, StepId};
use crate::solver::{Move, RankedMove};
use crate::term::Token;

id_type! {
    /// A goal in the tree. The root is zero.
    GoalNodeId
}

id_type! {
    /// An application of a lemma in the tree.
    ApplicationId
}

/// The end of a linked list, or an open goal's status.
pub(super) const NONE: u32 = u32::MAX;
const DEAD: u32 = u32::MAX - 1;

/// A total payoff and a number of visits. They share one atomic, so that they always agree.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub payoff: f32,
    pub visits: u32,
}

impl Tally {
    pub fn average(self) -> f32 {
        self.payoff / self.visits.max(1) as f32
    }

    pub(crate) fn pack(self) -> u64 {
        u64::from(self.payoff.to_bits()) << 32 | u64::from(self.visits)
    }

    fn unpack(bits: u64) -> Self {
        Self { payoff: f32::from_bits((bits >> 32) as u32), visits: bits as u32 }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    Open,
    Proved(StepId),
    /// Every move has been tried and has died.
    Dead,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Phase {
    /// The thread that created the goal is asking the guide for its payoff.
    Unvalued,
    Valued,
    /// One thread is asking for its moves.
    Ranking,
    Ranked,
}

pub struct GoalNode {
    /// The tokens of a ground formula.
    pub goal: Box<[Token]>,
    /// The application that first asked for it, and for which hypothesis.
    pub parent: Option<(ApplicationId, u32)>,

    /// Written by the creator, then by the thread that claims the ranking. It publishes `payoff`
    /// and `moves`.
    phase: AtomicU8,
    payoff: AtomicU32,
    moves: OnceLock<Box<[RankedMove]>>,
    /// How many moves threads have claimed, in order.
    taken: AtomicU32,
    /// How many of the claimed moves have all their children linked in. A store to this count
    /// publishes those children.
    linked: AtomicU32,
    /// An upper bound on the number of queued children. It rises before a child is linked in.
    pub(super) queued: AtomicU32,
    /// The newest child; any thread pushes one with a compare-and-swap.
    pub(super) children: AtomicU32,
    /// Set once, by whichever thread first sees a proof or a death.
    status: AtomicU32,
    /// Any thread may recompute this tally from the node's children.
    pub(super) tally: AtomicU64,
    /// The next goal in its bucket of the table of shared goals. Fixed before it is published.
    pub(super) next_shared: AtomicU32,
}

impl GoalNode {
    pub(super) fn new(goal: Box<[Token]>, parent: Option<(ApplicationId, u32)>) -> Self {
        Self {
            goal,
            parent,
            phase: AtomicU8::new(Phase::Unvalued as u8),
            payoff: AtomicU32::new(0),
            moves: OnceLock::new(),
            taken: AtomicU32::new(0),
            linked: AtomicU32::new(0),
            queued: AtomicU32::new(0),
            children: AtomicU32::new(NONE),
            status: AtomicU32::new(NONE),
            tally: AtomicU64::new(0),
            next_shared: AtomicU32::new(NONE),
        }
    }

    pub fn phase(&self) -> Phase {
        [Phase::Unvalued, Phase::Valued, Phase::Ranking, Phase::Ranked]
            [usize::from(self.phase.load(Acquire))]
    }

    /// Gives a new goal its initial payoff, which counts as its first visit. For its creator only.
    pub fn value(&self, payoff: f32) {
        self.payoff.store(payoff.to_bits(), Relaxed);
        self.tally.store(Tally { payoff, visits: 1 }.pack(), Relaxed);
        self.phase.store(Phase::Valued as u8, Release);
    }

    pub(super) fn own_tally(&self) -> Tally {
        let visits = u32::from(self.phase() > Phase::Unvalued);
        Tally { payoff: f32::from_bits(self.payoff.load(Relaxed)), visits }
    }

    /// True for exactly one caller, who must then [`GoalNode::publish`] the moves.
    pub fn claim_ranking(&self) -> bool {
        // The state is read first, since even a failed swap would take the node's cache line from
        // the other cores.
        let from = Phase::Valued as u8;
        let to = Phase::Ranking as u8;
        self.phase.load(Relaxed) <= from
            && self.phase.compare_exchange(from, to, AcqRel, Acquire).is_ok()
    }

    pub fn publish(&self, moves: Box<[RankedMove]>) {
        self.moves.set(moves).expect("only the thread that claimed the ranking publishes it");
        self.phase.store(Phase::Ranked as u8, Release);
    }

    /// Its moves, once they are known.
    pub fn moves(&self) -> Option<&[RankedMove]> {
        self.moves.get().filter(|_| self.phase() == Phase::Ranked).map(|moves| &moves[..])
    }

    /// The first move that no thread has claimed, and its number.
    pub fn next_move(&self) -> Option<(u32, RankedMove)> {
        let number = self.taken.load(Acquire);
        Some((number, *self.moves()?.get(number as usize)?))
    }

    /// True for exactly one caller, who must add the move's children and then [`GoalNode::finish_move`].
    pub fn claim_move(&self, number: u32) -> bool {
        self.taken.compare_exchange(number, number + 1, AcqRel, Acquire).is_ok()
    }

    pub fn finish_move(&self) {
        self.linked.fetch_add(1, AcqRel);
    }

    /// How many moves are claimed but not finished.
    pub fn moves_in_flight(&self) -> u32 {
        let linked = self.linked.load(Acquire);
        self.taken.load(Acquire).saturating_sub(linked)
    }

    pub fn queued(&self) -> u32 {
        self.queued.load(Acquire)
    }

    /// Whether it can get no more children.
    pub(super) fn is_exhausted(&self) -> bool {
        self.moves().is_some_and(|moves| self.linked.load(Acquire) as usize == moves.len())
    }

    pub fn status(&self) -> Status {
        match self.status.load(Acquire) {
            NONE => Status::Open,
            DEAD => Status::Dead,
            step => Status::Proved(StepId(step)),
        }
    }

    pub fn is_open(&self) -> bool {
        self.status() == Status::Open
    }

    /// Marks an open goal as proved. The first proof stays.
    pub fn prove(&self, step: StepId) {
        let _ = self.status.compare_exchange(NONE, step.0, AcqRel, Acquire);
    }

    pub(super) fn kill(&self) {
        let _ = self.status.compare_exchange(NONE, DEAD, AcqRel, Acquire);
    }

    pub fn tally(&self) -> Tally {
        Tally::unpack(self.tally.load(Acquire))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum ApplicationState {
    /// It waits in its goal's expansion queue.
    Queued,
    /// One thread is making and valuing its goals.
    Claimed,
    Open,
    /// A dummy for a lemma that got no substitution. It counts as one visit with no payoff.
    Barren,
    /// It is circular, does not apply, or has a dead goal. It no longer counts at all.
    Dead,
}

pub struct ApplicationNode {
    pub parent: GoalNodeId,
    /// A lemma, a move of the clause view, or asking the procedures, which is always a leaf.
    pub choice: Move,
    /// Its negative log probability.
    pub cost: f32,
    /// The probability itself.
    pub prior: f32,
    pub detail: Detail,

    /// The state only ever advances. A store to it publishes the goals' initial payoffs.
    state: AtomicU8,
    /// Set by the thread that claimed it. An open application without goals is a leaf, whose
    /// subgoals belong to the solver.
    goals: OnceLock<Box<[GoalNodeId]>>,
    /// The next older child of its parent. Fixed before it is published.
    pub(super) sibling: AtomicU32,
    /// Any thread may recompute this tally from the node's children.
    pub(crate) tally: AtomicU64,
    /// How many passes are below it now. On a leaf this is also the claim to work on it.
    visitors: AtomicU32,
    /// Advice for choosing among children; a lost update costs nothing but time.
    pub(crate) effort: Effort,
}

/// What an application holds besides its move.
#[derive(Default)]
pub enum Detail {
    #[default]
    None,
    /// The tokens of the values that a guide chose for the unconstrained variables.
    Values(Box<[Token]>),
    /// The record of a step of the clause view.
    Record(Record),
}

impl Detail {
    pub fn values(&self) -> &[Token] {
        match self {
            Self::Values(tokens) => tokens,
            _ => &[],
        }
    }
}

/// What the solver has spent below an application.
#[derive(Default)]
pub(crate) struct Effort {
    /// The solver's work, as the bits of an `f32`.
    pub work: AtomicU32,
    /// On a leaf: how many slices it has finished. Otherwise: how many of its goals are proved.
    pub progress: AtomicU32,
    pub passes: AtomicU32,
    /// On a leaf: how many slices reached their limit on work.
    pub cuts: AtomicU32,
    /// The worker whose table knows the leaf best.
    pub worker: AtomicU32,
}

impl ApplicationNode {
    pub fn new(
        parent: GoalNodeId,
        RankedMove { choice, cost }: RankedMove,
        detail: Detail,
        state: ApplicationState,
    ) -> Self {
        let visits = u32::from(state == ApplicationState::Barren);
        Self {
            parent,
            choice,
            cost,
            prior: (-cost).exp(),
            detail,
            state: AtomicU8::new(state as u8),
            goals: OnceLock::new(),
            sibling: AtomicU32::new(NONE),
            tally: AtomicU64::new(Tally { payoff: 0.0, visits }.pack()),
            visitors: AtomicU32::new(0),
            effort: Effort::default(),
        }
    }

    pub fn state(&self) -> ApplicationState {
        use ApplicationState::*;
        [Queued, Claimed, Open, Barren, Dead][usize::from(self.state.load(Acquire))]
    }

    pub(super) fn claim(&self) -> bool {
        let from = ApplicationState::Queued as u8;
        let to = ApplicationState::Claimed as u8;
        self.state.compare_exchange(from, to, AcqRel, Acquire).is_ok()
    }

    /// Moves to `state`, unless it is already further on.
    pub fn advance(&self, state: ApplicationState) {
        self.state.fetch_max(state as u8, AcqRel);
    }

    pub fn set_goals(&self, goals: Box<[GoalNodeId]>) {
        self.goals.set(goals).expect("only the thread that claimed an application gives it goals");
    }

    pub fn goals(&self) -> Option<&[GoalNodeId]> {
        self.goals.get().map(|goals| &goals[..])
    }

    pub fn tally(&self) -> Tally {
        Tally::unpack(self.tally.load(Acquire))
    }

    pub fn visitors(&self) -> u32 {
        self.visitors.load(Relaxed)
    }

    pub fn enter(&self) {
        self.visitors.fetch_add(1, AcqRel);
    }

    /// Enters only if no other pass is here.
    pub fn enter_alone(&self) -> bool {
        self.visitors.compare_exchange(0, 1, AcqRel, Acquire).is_ok()
    }

    pub fn leave(&self) {
        self.release(1);
    }

    pub(super) fn release(&self, passes: u32) {
        self.visitors.fetch_sub(passes, AcqRel);
    }
}
