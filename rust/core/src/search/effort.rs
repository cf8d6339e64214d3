//! The default model's rule for descending: go where cost plus the log of the work done is least.
//!
//! So each move gets work in proportion to its probability. Goals are shared by term, and a pass
//! ends by giving the solver one slice at a leaf.

use rustc_hash::FxHashMap;

use super::atomic::Ordering::Relaxed;
use super::{Blue, BlueId, BlueState, RedId, Tree, Verdict};
use crate::database::LabelId;
use crate::policy::{Ancestry, Candidate, Move};
use crate::proof::StepId;
use crate::solver::{GoalId, Solver, Subgoals};
use crate::term::{RuleId, Theory};

const MAX_DEPTH: usize = 30;
/// A leaf's first budget, and how much each finished slice adds.
const FIRST_BUDGET: f32 = 1.0;
const BUDGET_STEP: f32 = 0.7;
/// A slice may do this much work, and as much again for each of its leaf's that was cut short. So
/// a slice that resumes gets past the part that it repeats.
const SLICE_WORK: f64 = 1000.0;
/// The work that any pass counts as.
const PASS_WORK: f32 = 0.05;
/// Added to the cost of a leaf that another worker knows, since its search would start afresh.
const FOREIGN_COST: f32 = 1.0;

/// Ground goals that one worker's solver has proved, for the others to take up.
pub(super) type Lemmas = boxcar::Vec<(Box<[LabelId]>, StepId)>;

/// One thread in a tree. Its tables of open goals are its own: a goal that is in progress on
/// another thread is no cycle.
pub(super) struct Worker<'a> {
    pub solver: Solver<'a>,
    theory: &'a Theory,
    tree: &'a Tree,
    number: u32,
    goals: FxHashMap<RedId, GoalId>,
    lemmas_read: usize,
}

enum Next {
    Down(BlueId, RedId),
    /// The pass has worked on a leaf, or has met an application with nothing left to prove.
    End(BlueId),
    /// The goal is closed, or other threads hold all that can be done at it.
    Nothing,
}

impl<'a> Worker<'a> {
    pub fn new(theory: &'a Theory, tree: &'a Tree, solver: Solver<'a>, number: u32) -> Self {
        Self { solver, theory, tree, number, goals: FxHashMap::default(), lemmas_read: 0 }
    }

    /// Descends from the root once.
    pub fn pass(&mut self) {
        let (tree, start) = (self.tree, self.solver.work());
        let (mut red, mut path, mut is_cycle) = (Tree::ROOT, Vec::new(), false);
        loop {
            let Some(goal) = self
                .goal(red)
                .filter(|&goal| !*self.solver.on_path(goal) && path.len() < MAX_DEPTH)
            else {
                is_cycle = true;
                break;
            };
            *self.solver.on_path(goal) = true;
            let next = self.visit(red, goal);
            let (Next::Down(blue, _) | Next::End(blue)) = next else {
                path.push((red, goal, None));
                break;
            };
            path.push((red, goal, Some(blue)));
            let Next::Down(_, below) = next else { break };
            red = below;
        }

        let work = (self.solver.work() - start) as f32 + PASS_WORK;
        for (red, goal, blue) in path.into_iter().rev() {
            *self.solver.on_path(goal) = false;
            if let Some(blue) = blue {
                tree.settle_application(self.theory, blue);
                self.record(&tree[blue], work, std::mem::take(&mut is_cycle));
                tree[blue].leave();
            }
            tree.settle_goal(red);
            self.reconcile(red, goal);
        }
    }

    /// The solver's id for a goal of the tree; `None` if it is nested too deep to read.
    fn goal(&mut self, red: RedId) -> Option<GoalId> {
        if let Some(&goal) = self.goals.get(&red) {
            return Some(goal);
        }
        let term =
            self.theory.read_goal(&mut self.solver.context.terms, &self.tree[red].goal).ok()?;
        let goal = self.solver.ground_goal(term);
        self.solver.adopt(goal, self.ancestry(red));
        Some(*self.goals.entry(red).or_insert(goal))
    }

    fn ancestry(&self, red: RedId) -> Ancestry {
        self.tree[red].parent.map_or(Ancestry::ROOT, |(blue, slot)| {
            let Blue { parent, rule, .. } = self.tree[blue];
            self.ancestry(parent).below(self.theory, rule, slot as usize)
        })
    }

    /// Lets the tree and the solver each learn a proof that only the other has.
    fn reconcile(&mut self, red: RedId, goal: GoalId) {
        match (self.tree[red].verdict(), self.solver.proof(goal)) {
            (Verdict::Proved(step), None) => self.solver.learn(goal, step),
            (Verdict::Open, Some(step)) => self.tree[red].prove(step),
            _ => {}
        }
    }

    fn visit(&mut self, red: RedId, goal: GoalId) -> Next {
        let tree = self.tree;
        if self.solver.proof(goal).is_none() && tree[red].claim_ranking() {
            let moves = self.solver.moves(goal).into();
            // A goal without moves would count as dead, so an outright proof goes first.
            self.reconcile(red, goal);
            tree[red].publish(moves);
        }
        self.reconcile(red, goal);
        let Some(id) = tree[red].is_open().then(|| self.choose(red, goal)).flatten() else {
            return Next::Nothing;
        };
        let blue = &tree[id];
        if let Some(goals) = blue.goals() {
            blue.enter();
            return goals
                .iter()
                .find(|&&below| tree[below].is_open())
                .map_or(Next::End(id), |&below| Next::Down(id, below));
        } else if !blue.enter_alone() {
            return Next::Nothing;
        }
        let budget = FIRST_BUDGET + BUDGET_STEP * blue.effort.progress.load(Relaxed) as f32;
        let candidate = Candidate { choice: Move::Rule(blue.rule), cost: blue.cost };
        blue.effort.worker.store(self.number, Relaxed);
        let limit = SLICE_WORK * f64::from(1 + blue.effort.cuts.load(Relaxed));
        let finished = self.solver.slice(goal, candidate, budget, limit);
        let counter = if finished { &blue.effort.progress } else { &blue.effort.cuts };
        counter.fetch_add(1, Relaxed);
        Next::End(id)
    }

    /// The child with the least priority. It opens the next move if that is the one.
    fn choose(&mut self, red: RedId, goal: GoalId) -> Option<BlueId> {
        let priorities = self.tree.children(red).filter_map(|(id, blue)| {
            let (visitors, is_leaf) = (blue.visitors(), blue.goals().is_none());
            let is_foreign = is_leaf && blue.effort.worker.load(Relaxed) != self.number;
            // The virtual loss: each pass below is expected to do as much work again.
            let expected = (1.0 + work(blue)) * (1 + visitors) as f32;
            let priority = blue.cost + expected.ln() + if is_foreign { FOREIGN_COST } else { 0.0 };
            (blue.state() == BlueState::Open && !(is_leaf && visitors > 0))
                .then_some((priority, id))
        });
        let best = priorities.min_by(|a, b| a.0.total_cmp(&b.0));
        while let Some((number, Candidate { choice, cost })) = self.tree[red].next_move() {
            if best.is_some_and(|(priority, _)| priority <= cost) {
                break;
            } else if self.tree[red].claim_move(number) {
                let opened = if let Move::Rule(rule) = choice {
                    let cost = self.solver.appraise(goal, Candidate { choice, cost }, FIRST_BUDGET);
                    self.open(red, goal, rule, cost)
                } else {
                    None
                };
                self.tree[red].finish_move();
                if opened.is_some() {
                    return opened;
                }
            }
        }
        best.map(|(_, id)| id)
    }

    fn open(&mut self, red: RedId, goal: GoalId, rule: RuleId, cost: f32) -> Option<BlueId> {
        let subgoals = match self.solver.subgoals(goal, rule) {
            _ if cost.is_infinite() => return None,
            Subgoals::None => return None,
            Subgoals::Ground(subgoals) => Some(subgoals),
            Subgoals::Open => None,
        };
        let id =
            self.tree.add_child(Blue::new(red, rule, cost, Box::default(), BlueState::Claimed));
        if let Some(subgoals) = subgoals {
            let tokens = subgoals.into_iter().map(|term| self.solver.context.terms.tokens(term));
            let goals = tokens
                .zip(0..)
                .map(|(tokens, slot)| self.tree.shared_goal(tokens, Some((id, slot))));
            self.tree[id].set_goals(goals.collect());
        }
        self.tree[id].effort.worker.store(self.number, Relaxed);
        self.tree[id].advance(BlueState::Open);
        Some(id)
    }

    /// Adds a pass's work to an application. It starts afresh when a goal has been proved.
    fn record(&self, blue: &Blue, spent: f32, is_cycle: bool) {
        let closed = blue
            .goals()
            .map(|goals| goals.iter().filter(|&&red| !self.tree[red].is_open()).count() as u32);
        let total = match closed {
            Some(closed) if blue.effort.progress.fetch_max(closed, Relaxed) < closed => 0.0,
            _ if is_cycle => (2.0 * (work(blue) + spent) + 1.0).min(f32::MAX / 4.0),
            _ => work(blue) + spent,
        };
        blue.effort.passes.fetch_add(1, Relaxed);
        blue.effort.work.store(total.to_bits(), Relaxed);
    }

    /// Hands on the ground goals proved since the last call, and takes up those of the others.
    pub fn exchange(&mut self, lemmas: &Lemmas) {
        for goal in std::mem::take(&mut self.solver.proved) {
            let tokens = self.solver.context.terms.tokens(self.solver.term(goal));
            self.solver.proof(goal).map(|step| lemmas.push((tokens, step)));
        }
        while let Some((tokens, step)) = lemmas.get(self.lemmas_read) {
            if let Ok(term) = self.theory.read_goal(&mut self.solver.context.terms, tokens) {
                let goal = self.solver.ground_goal(term);
                self.solver.learn(goal, *step);
            }
            self.lemmas_read += 1;
        }
    }
}

fn work(blue: &Blue) -> f32 {
    f32::from_bits(blue.effort.work.load(Relaxed))
}
