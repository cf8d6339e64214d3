//! The default model's rule for descending: go where cost plus the log of the work done is least.
//!
//! So each move gets work in proportion to its probability. Goals are shared by term, and a pass
//! ends by giving the solver one slice at a leaf.

use rustc_hash::FxHashMap;

use crate::logic::Catalogue;
use crate::proof::StepId;
use crate::search::tree::atomic::Ordering::Relaxed;
use crate::search::tree::{
    ApplicationId, ApplicationNode, ApplicationState, Detail, GoalNodeId, Status, Tree,
};
use crate::settings::BestFirstSettings;
use crate::solver::{Ancestry, GoalId, Move, RankedMove, Solver, Strategy, Subgoals};
use crate::term::Theory;
use crate::term::Token;

/// Ground goals that one worker's solver has proved, for the others to take up.
pub(super) type SharedProofs = boxcar::Vec<(Box<[Token]>, StepId)>;

/// One thread in a tree. Its tables of open goals are its own: a goal that is in progress on
/// another thread is no cycle.
pub(super) struct BestFirstWorker<'a> {
    pub solver: Solver<'a>,
    settings: BestFirstSettings,
    theory: &'a Theory,
    catalogue: &'a Catalogue,
    tree: &'a Tree,
    number: u32,
    goals: FxHashMap<GoalNodeId, GoalId>,
    proofs_read: usize,
}

enum Next {
    Down(ApplicationId, GoalNodeId),
    /// The pass has worked on a leaf, or has met an application with nothing left to prove.
    End(ApplicationId),
    /// The goal is closed, or other threads hold all that can be done at it.
    Nothing,
}

/// How many passes one descent may count as, and how many it does.
struct Passes {
    left: u64,
    used: u64,
}

impl<'a> BestFirstWorker<'a> {
    pub fn new(strategy: Strategy<'a>, tree: &'a Tree, solver: Solver<'a>, number: u32) -> Self {
        let theory = strategy.model.theory();
        let settings = strategy.settings.best_first;
        let catalogue = strategy.model.catalogue();
        Self {
            solver,
            settings,
            theory,
            catalogue,
            tree,
            number,
            goals: FxHashMap::default(),
            proofs_read: 0,
        }
    }

    /// Descends from the root once, and returns how many passes that counts as. That is zero if
    /// other threads hold all that can be done there, and never more than `passes_left`.
    pub fn pass(&mut self, passes_left: u64) -> u64 {
        let mut passes = Passes { left: passes_left.max(1), used: 1 };
        let tree = self.tree;
        let start = self.solver.work();
        let first_tick = self.solver.ticks();
        let mut node_id = Tree::ROOT;
        let mut path = Vec::new();
        let mut is_cycle = false;
        loop {
            let Some(goal) = self.goal(node_id).filter(|&goal| {
                !*self.solver.on_path(goal) && path.len() < self.settings.max_depth
            }) else {
                is_cycle = true;
                break;
            };
            *self.solver.on_path(goal) = true;
            let next = self.visit(node_id, goal, &mut passes);
            let (Next::Down(application, _) | Next::End(application)) = next else {
                path.push((node_id, goal, None));
                break;
            };
            path.push((node_id, goal, Some(application)));
            let Next::Down(_, below) = next else { break };
            node_id = below;
        }

        let is_idle = matches!(path[..], [(_, _, None)]) && self.solver.work() == start;
        let work = (self.solver.work() - start) as f32 + self.settings.pass_work;
        for (node_id, goal, application) in path.into_iter().rev() {
            *self.solver.on_path(goal) = false;
            if let Some(application) = application {
                tree.settle_application(self.theory, application);
                self.record(&tree[application], work, std::mem::take(&mut is_cycle));
                tree[application].leave();
            }
            if tree[node_id].is_open() {
                self.solver.charge(goal, first_tick);
                self.reconcile(node_id, goal);
            }
            tree.settle_goal(node_id);
            self.reconcile(node_id, goal);
        }
        if is_idle { 0 } else { passes.used }
    }

    /// The solver's id for a goal of the tree; `None` if it is nested too deep to read.
    fn goal(&mut self, node_id: GoalNodeId) -> Option<GoalId> {
        if let Some(&goal) = self.goals.get(&node_id) {
            return Some(goal);
        }
        let term =
            self.theory.read_goal(&mut self.solver.context.terms, &self.tree[node_id].goal).ok()?;
        let goal = self.solver.ground_goal(term);
        self.solver.adopt(goal, self.ancestry(node_id));
        Some(*self.goals.entry(node_id).or_insert(goal))
    }

    fn ancestry(&self, node_id: GoalNodeId) -> Ancestry {
        self.tree[node_id].parent.map_or(Ancestry::ROOT, |(application, slot)| {
            let ApplicationNode { parent, choice, .. } = self.tree[application];
            let key = choice.key(self.theory, self.catalogue);
            let above = self.ancestry(parent);
            key.map_or(above.afresh(), |key| above.after(key, slot as usize))
        })
    }

    /// Lets the tree and the solver each learn a proof that only the other has.
    fn reconcile(&mut self, node_id: GoalNodeId, goal: GoalId) {
        match (self.tree[node_id].status(), self.solver.proof(goal)) {
            (Status::Proved(step), None) => self.solver.learn(goal, step),
            (Status::Open, Some(step)) => self.tree[node_id].prove(step),
            _ => {}
        }
    }

    fn visit(&mut self, node_id: GoalNodeId, goal: GoalId, passes: &mut Passes) -> Next {
        let tree = self.tree;
        self.solver.recall(goal);
        if self.solver.proof(goal).is_none() && tree[node_id].claim_ranking() {
            let moves = self.solver.moves(goal).into();
            // A goal without moves would count as dead, so an outright proof goes first.
            self.reconcile(node_id, goal);
            if let Some(text) = self.solver.counterexample(goal).filter(|_| node_id == Tree::ROOT) {
                tree.counterexample.get_or_init(|| text.to_owned());
            }
            tree[node_id].publish(moves);
        }
        self.reconcile(node_id, goal);
        if !tree[node_id].is_open() {
            return Next::Nothing;
        }
        let Some(id) = self.choose(node_id, goal) else { return Next::Nothing };
        let application = &tree[id];
        if let Some(goals) = application.goals() {
            application.enter();
            return goals
                .iter()
                .find(|&&below| tree[below].is_open())
                .map_or(Next::End(id), |&below| Next::Down(id, below));
        } else if !application.enter_alone() {
            return Next::Nothing;
        }
        let budget = self.settings.first_budget
            + self.settings.budget_step * application.effort.progress.load(Relaxed) as f32;
        let ranked = RankedMove { choice: application.choice, cost: application.cost };
        application.effort.worker.store(self.number, Relaxed);
        let finished = match application.effort.cuts.load(Relaxed) {
            0 => self.solver.slice(goal, ranked, budget, self.settings.slice_work),
            cuts => self.long_slice(goal, ranked, budget, cuts, passes),
        };
        let counter =
            if finished { &application.effort.progress } else { &application.effort.cuts };
        counter.fetch_add(1, Relaxed);
        if self.solver.is_spent(goal, application.choice) {
            // The procedures may just have proved the goal, which must not be taken for dead.
            self.reconcile(node_id, goal);
            application.advance(ApplicationState::Dead);
        }
        Next::End(id)
    }

    /// Runs a slice at a leaf where `cuts` earlier ones were cut short. Such slices grow without
    /// end, so they count as passes by their work, and a budget in passes bounds them.
    fn long_slice(
        &mut self,
        goal: GoalId,
        ranked: RankedMove,
        budget: f32,
        cuts: u32,
        passes: &mut Passes,
    ) -> bool {
        let work_per_pass = self.settings.slice_work / self.settings.passes_per_slice as f64;
        let most = passes.left.min(self.settings.passes_per_slice * (1 + u64::from(cuts)));
        let start = self.solver.work();
        let finished = self.solver.slice(goal, ranked, budget, work_per_pass * most as f64);
        let worked = (self.solver.work() - start) / work_per_pass;
        passes.used = (worked.ceil() as u64).clamp(1, most);
        finished
    }

    /// The child with the least priority. It opens the next move if that is the one.
    fn choose(&mut self, node_id: GoalNodeId, goal: GoalId) -> Option<ApplicationId> {
        let priorities = self.tree.children(node_id).filter_map(|(id, application)| {
            let visitors = application.visitors();
            let is_leaf = application.goals().is_none();
            let is_foreign = is_leaf && application.effort.worker.load(Relaxed) != self.number;
            // Only one thread at a time works at a leaf.
            if application.state() != ApplicationState::Open || (is_leaf && visitors > 0) {
                return None;
            }
            // The virtual loss: each pass below is expected to do as much work again.
            let expected = (1.0 + work(application)) * (1 + visitors) as f32;
            let priority = application.cost
                + expected.ln()
                + if is_foreign { self.settings.other_thread_cost } else { 0.0 };
            Some((priority, id))
        });
        let best = priorities.min_by(|a, b| a.0.total_cmp(&b.0));
        while let Some((number, RankedMove { choice, cost })) = self.tree[node_id].next_move() {
            if best.is_some_and(|(priority, _)| priority <= cost) {
                break;
            } else if self.tree[node_id].claim_move(number) {
                let opened = self.open(node_id, goal, RankedMove { choice, cost });
                self.tree[node_id].finish_move();
                if opened.is_some() {
                    return opened;
                }
            }
        }
        best.map(|(_, id)| id)
    }

    /// Adds the application for a move that this thread has claimed, unless the move fails.
    fn open(
        &mut self,
        node_id: GoalNodeId,
        goal: GoalId,
        ranked: RankedMove,
    ) -> Option<ApplicationId> {
        let cost = self.solver.appraise(goal, ranked, self.settings.first_budget).cost;
        let (subgoals, detail) = match ranked.choice {
            Move::Hypothesis(_) => return None,
            Move::Decide => Default::default(),
            Move::Lemma(_) | Move::Plan(_) | Move::Clause(_) => {
                match self.solver.subgoals(goal, ranked.choice) {
                    _ if cost.is_infinite() => return None,
                    Subgoals::None => return None,
                    Subgoals::Ground(subgoals, record) => (Some(subgoals), Detail::Record(record)),
                    Subgoals::Open => Default::default(),
                }
            }
        };
        let ranked = RankedMove { cost, ..ranked };
        let state = ApplicationState::Claimed;
        let id = self.tree.add_child(ApplicationNode::new(node_id, ranked, detail, state));
        if let Some(subgoals) = subgoals {
            let tokens = subgoals.into_iter().map(|term| self.solver.context.terms.tokens(term));
            let goals = tokens
                .zip(0..)
                .map(|(tokens, slot)| self.tree.shared_goal(tokens, Some((id, slot))));
            self.tree[id].set_goals(goals.collect());
        }
        self.tree[id].effort.worker.store(self.number, Relaxed);
        self.tree[id].advance(ApplicationState::Open);
        Some(id)
    }

    /// Adds a pass's work to an application. It starts afresh when a goal has been proved.
    fn record(&self, application: &ApplicationNode, spent: f32, is_cycle: bool) {
        let closed = application.goals().map(|goals| {
            goals.iter().filter(|&&node_id| !self.tree[node_id].is_open()).count() as u32
        });
        let total = match closed {
            Some(closed) if application.effort.progress.fetch_max(closed, Relaxed) < closed => 0.0,
            _ if is_cycle => (2.0 * (work(application) + spent) + 1.0).min(f32::MAX / 4.0),
            _ => work(application) + spent,
        };
        application.effort.passes.fetch_add(1, Relaxed);
        application.effort.work.store(total.to_bits(), Relaxed);
    }

    /// Hands on the ground goals proved since the last call, and takes up those of the others.
    pub fn exchange(&mut self, shared: &SharedProofs) {
        for goal in std::mem::take(&mut self.solver.proved) {
            let tokens = self.solver.context.terms.tokens(self.solver.term(goal));
            if let Some(step) = self.solver.proof(goal) {
                shared.push((tokens, step));
            }
        }
        while let Some((tokens, step)) = shared.get(self.proofs_read) {
            if let Ok(term) = self.theory.read_goal(&mut self.solver.context.terms, tokens) {
                let goal = self.solver.ground_goal(term);
                self.solver.learn(goal, *step);
            }
            self.proofs_read += 1;
        }
    }
}

fn work(application: &ApplicationNode) -> f32 {
    f32::from_bits(application.effort.work.load(Relaxed))
}
