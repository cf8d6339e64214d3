//! Chooses among the known ways, so that the proof costs as little as local changes can make it.

use super::Improver;
use super::graph::NodeId;
use super::size::Size;
use crate::term::Citation;

/// The estimated cost of a step that may not be used.
const NEVER: i32 = i32::MAX / 4;

/// The chosen proof at one time.
pub struct Snapshot {
    size: Size,
    /// For each step of `size.order`.
    ways: Vec<usize>,
}

impl Improver<'_, '_> {
    /// Improves single steps until none gets better.
    pub(super) fn descend(&mut self) {
        loop {
            let before = self.size.cost();
            for node in self.size.order.clone().into_iter().rev() {
                if self.is_over() {
                    return;
                }
                self.improve(node);
            }
            if self.size.cost() == before {
                return;
            }
        }
    }

    /// Tries changes to several steps at once. A label or an axiom is paid for only once, so no
    /// single step may gain from dropping it or from bringing it in.
    pub(super) fn regroup(&mut self) {
        let mut steps = vec![Vec::new(); self.graph.labels.len()];
        for &node in self.size.order.iter().rev() {
            for &way in &self.graph[node].ways {
                let with_label = &mut steps[self.graph.ways[way].label];
                if with_label.last() != Some(&node) {
                    with_label.push(node);
                }
            }
        }
        for (label, steps) in steps.into_iter().enumerate().filter(|(_, steps)| steps.len() > 1) {
            let id = self.graph.labels[label].citation;
            let uses = self.graph.labels[label].uses;
            if self.is_over() {
                return;
            } else if uses > 1 {
                self.keep_if_better(|this| this.do_without(|other, _| other == id));
            } else if uses == 0 {
                self.keep_if_better(|this| this.bring_in(label, &steps));
            }
        }
        let axioms = self.graph.axioms;
        for axiom in axioms.members(&self.size.axioms.clone()) {
            if self.size.prices.axiom_bytes > 0 && !self.is_over() {
                self.keep_if_better(|this| this.do_without(|_, set| axioms.contains(set, axiom)));
            }
        }
    }

    /// Improves `steps` as if `label` were paid for.
    fn bring_in(&mut self, label: usize, steps: &[NodeId]) {
        self.graph.labels[label].uses += 1;
        self.measure();
        for &node in steps {
            self.improve(node);
        }
        self.graph.labels[label].uses -= 1;
        self.measure();
    }

    fn do_without(&mut self, is_banned: impl Fn(Citation, &[u64]) -> bool) {
        self.ban(is_banned);
        self.evict();
        self.ban(|_, _| false);
    }

    /// Bans the labels that `is_banned` picks by their id and their axioms, and no others.
    pub(super) fn ban(&mut self, is_banned: impl Fn(Citation, &[u64]) -> bool) {
        for label in &mut self.graph.labels {
            label.is_banned = is_banned(label.citation, label.axioms);
        }
    }

    /// Replaces the steps that rest on a banned label, whatever that costs. Says if none is left.
    pub(super) fn evict(&mut self) -> bool {
        let mut blocked = self.blocked(None);
        for node in self.size.order.clone() {
            if blocked[node.index()] && !self.is_over() && self.change(node, true) {
                blocked = self.blocked(None);
            }
        }
        !blocked[self.graph.root.index()]
    }

    /// By node: whether it is a live step that rests on `step` or on a banned label.
    pub(super) fn blocked(&self, step: Option<NodeId>) -> Vec<bool> {
        let mut blocked = vec![false; self.graph.nodes.len()];
        for &node in &self.size.order {
            let way = self.graph.chosen(node);
            blocked[node.index()] = Some(node) == step
                || self.graph.labels[way.label].is_banned
                || way.premises.iter().any(|premise| blocked[premise.index()]);
        }
        blocked
    }

    fn keep_if_better(&mut self, change: impl FnOnce(&mut Self)) {
        let before = self.snapshot();
        change(self);
        if self.size.cost() >= before.size.cost() {
            self.restore(before);
        }
    }

    pub(super) fn snapshot(&self) -> Snapshot {
        let ways = self.size.order.iter().map(|&node| self.graph[node].chosen).collect();
        Snapshot { size: self.size.clone(), ways }
    }

    pub(super) fn restore(&mut self, snapshot: Snapshot) {
        let Snapshot { size, ways } = snapshot;
        let root = self.graph.root;
        let graph = &mut self.graph;
        if size.order.iter().zip(&ways).any(|(&node, &way)| graph[node].chosen != way) {
            graph.release(&size, graph[root].chosen);
            for (node, way) in size.order.iter().zip(ways) {
                graph.nodes[node.index()].chosen = way;
            }
            graph.hold(&size, graph[root].chosen);
        }
        self.size = size;
    }

    fn measure(&mut self) {
        self.size = self.graph.measure(self.size.prices);
    }

    /// Gives `node` another way, if it is live and that lowers the cost. Says whether it did.
    pub(super) fn improve(&mut self, node: NodeId) -> bool {
        self.change(node, false)
    }

    fn change(&mut self, node: NodeId, is_forced: bool) -> bool {
        if !self.graph.is_live(node) || self.graph[node].ways.len() == 1 {
            return false;
        }
        let old = self.graph[node].chosen;
        let mut guesses = self.guesses_for_live(node);
        let slack = if self.size.order.len() <= self.settings.small_proof {
            self.settings.slack
        } else {
            -1
        };
        let mut promising = Vec::new();
        for way in self.graph[node].ways.clone().into_iter().filter(|&way| way != old) {
            if self.guess_way(way, &mut guesses, 0, NEVER) < NEVER {
                let rise = self.graph.switch(&self.size, way);
                self.graph.switch(&self.size, old);
                if is_forced || rise <= slack {
                    promising.push((rise, way));
                }
            }
        }
        promising.sort_unstable();
        let mut best = None;
        let mut least = if is_forced { NEVER } else { self.size.cost() };
        for &(_, way) in
            promising.iter().take(if is_forced { 1 } else { self.settings.measured_changes })
        {
            self.graph.switch(&self.size, way);
            let size = self.graph.measure(self.size.prices);
            self.graph.switch(&self.size, old);
            if size.cost() < least {
                least = size.cost();
                best = Some((way, size));
            }
        }
        let Some((way, size)) = best else { return false };
        self.graph.switch(&self.size, way);
        self.size = size;
        true
    }

    /// For each node, the bytes that a new way for `step` would pay to use it, if that is known before
    /// any way is tried. A node that only `step` uses costs its full size, since the proof would
    /// otherwise be rid of it.
    fn guesses_for_live(&self, step: NodeId) -> Vec<Option<i32>> {
        let graph = &self.graph;
        let blocked = self.blocked(Some(step));
        let mut guesses = vec![None; graph.nodes.len()];
        let mut own = vec![step];
        let mut done = 0;
        while let Some(&node) = own.get(done) {
            own.extend(graph.chosen(node).premises.iter().filter(|&&below| graph[below].uses == 1));
            done += 1;
        }
        for &node in own.iter().rev() {
            let way = graph.chosen(node);
            let is_only_use = graph.labels[way.label].uses == 1;
            let listing = if is_only_use { self.size.listing(graph, way.label) } else { 0 };
            let argument =
                |&id: &NodeId| guesses[id.index()].unwrap_or_else(|| self.size.reusing(graph, id));
            let arguments: i32 = way.arguments.iter().map(argument).sum();
            guesses[node.index()] = Some(self.size.citing(way.label) + listing + arguments);
        }
        for node in self.size.order.iter().filter(|node| blocked[node.index()]) {
            guesses[node.index()] = Some(NEVER);
        }
        guesses
    }

    /// About what `way` costs, or [`NEVER`] from `limit` up. Each step below it that is not live
    /// gets the way that seems cheapest, and none of those rests on itself.
    fn guess_way(
        &mut self,
        way: usize,
        guesses: &mut [Option<i32>],
        depth: u32,
        limit: i32,
    ) -> i32 {
        let label = self.graph.ways[way].label;
        let premises = &self.graph.ways[way].premises;
        let is_blocked = |premise: &NodeId| guesses[premise.index()] == Some(NEVER);
        if self.graph.labels[label].is_banned || premises.iter().any(is_blocked) {
            return NEVER;
        }
        let is_new = self.graph.labels[label].uses == 0;
        let mut cost = self.size.citing(label)
            + if is_new { self.size.listing(&self.graph, label) } else { 0 };
        for at in 0..self.graph.ways[way].arguments.len() {
            cost += self.guess(self.graph.ways[way].arguments[at], guesses, depth);
            if cost >= limit {
                return NEVER;
            }
        }
        cost
    }

    fn guess(&mut self, node: NodeId, guesses: &mut [Option<i32>], depth: u32) -> i32 {
        if let Some(known) = guesses[node.index()] {
            return known;
        } else if self.graph.is_live(node) {
            return self.size.reusing(&self.graph, node);
        } else if depth == self.settings.change_depth && self.graph[node].is_step {
            return NEVER;
        }
        guesses[node.index()] = Some(NEVER);
        let mut least = NEVER;
        let depth = depth + u32::from(self.graph[node].is_step);
        for at in 0..self.graph[node].ways.len() {
            let way = self.graph[node].ways[at];
            let cost = self.guess_way(way, guesses, depth, least);
            if cost < least {
                least = cost;
                self.graph.nodes[node.index()].chosen = way;
            }
        }
        guesses[node.index()] = Some(least);
        least
    }
}
