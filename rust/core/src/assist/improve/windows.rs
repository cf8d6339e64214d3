//! Asks the search for another proof of a few neighbouring steps.
//!
//! A *window* is a step with some of the steps below it. The search sees it as a small theorem,
//! whose hypotheses are the window's premises. Whatever it finds is kept, even if it is longer,
//! since its steps may combine with others.

use super::Improver;
use super::graph::NodeId;
use crate::proof::Proof;
use crate::term::Citation;

/// A step is offered under its own number plus this, so that it is not taken for a line of a draft.
const FIRST_NUMBER: usize = 1 << 31;

#[derive(Clone, Copy)]
pub struct Window {
    /// A live step.
    pub top: NodeId,
    /// About how many steps it has, beside those that rest on a banned label. The largest number
    /// stands for all steps below `top`.
    pub size: usize,
    /// Whether one of its lemmas is forbidden. A search ends at its first proof, which otherwise
    /// tends to be the present one.
    pub forbids: bool,
}

impl Improver<'_, '_> {
    /// Searches for the window's top step. Returns whether it found a way that was not known.
    pub(super) fn search_window(&mut self, window: Window, passes: u64) -> bool {
        let Window { top, size, forbids } = window;
        let blocked = self.blocked(Some(top));
        let (inside, mut facts) = self.window(top, size, &blocked);
        let mut others = self.size.order.clone();
        others.retain(|node| {
            !blocked[node.index()] && !inside.contains(node) && !facts.contains(node)
        });
        // A step that others use as well costs nothing more.
        others.retain(|&node| self.graph[node].uses > 1 || self.random.u8(..4) == 0);
        facts.extend(self.random.choose_multiple(others, self.settings.other_facts));
        facts.truncate(self.settings.max_facts);

        let graph = &self.graph;
        let theory = self.graph.theory;
        let mut local = graph.context.clone();
        local.goal = graph[top].term;
        for fact in facts {
            if local.hypothesis(graph[fact].term).is_none() {
                local
                    .hypotheses
                    .push((Citation::Offered(FIRST_NUMBER + fact.index()), graph[fact].term));
            }
        }
        if forbids {
            let node = inside[self.random.usize(..inside.len())];
            let citation = graph.labels[graph.chosen(node).label].citation;
            if let Some(lemma) = citation.lemma(theory) {
                local.forbid(lemma);
            }
        }

        let budget = self.budget(passes);
        let Some((outline, root)) = self.searcher.prove_again(&local, budget) else { return false };
        let Ok(proof) = Proof::from_outline(theory, &mut local, &outline, root) else {
            return false;
        };
        let nodes = self.graph.nodes.len();
        let ways = self.graph.ways.len();
        self.graph.context.terms = local.terms;
        self.graph.add_proof(&proof);
        let is_new = self.graph.ways.len() > ways;
        let mut changed: Vec<_> = (nodes..self.graph.nodes.len()).map(NodeId::new).collect();
        if is_new {
            changed.push(top);
        }
        for node in changed {
            if self.graph[node].is_step && !self.is_over() {
                self.find_shortcuts(node);
            }
        }
        is_new
    }

    /// The steps of a random window, and its premises.
    fn window(&mut self, top: NodeId, size: usize, blocked: &[bool]) -> (Vec<NodeId>, Vec<NodeId>) {
        let (graph, mut seen) = (&self.graph, vec![false; self.graph.nodes.len()]);
        let mut inside = Vec::new();
        let mut facts = Vec::new();
        let mut pending = vec![top];
        while !pending.is_empty() {
            let node = pending.swap_remove(self.random.usize(..pending.len()));
            let premises = &graph.chosen(node).premises;
            let is_hypothesis = graph.context.hypothesis(graph[node].term).is_some();
            let has_room = inside.len() < size && graph[node].uses == 1;
            // A step without premises never becomes a fact, since the search finds it again at once.
            let fits = has_room || premises.is_empty() || size == usize::MAX;
            if blocked[node.index()] || (fits && !is_hypothesis) {
                inside.push(node);
                for &premise in premises {
                    if !seen[premise.index()] {
                        seen[premise.index()] = true;
                        pending.push(premise);
                    }
                }
            } else {
                facts.push(node);
            }
        }
        (inside, facts)
    }
}
