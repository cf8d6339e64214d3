//! The compressed size of a graph's chosen proof: exactly, and by how much a change moves it.

use std::cmp::Reverse;

use super::graph::{NodeId, WayGraph};
use crate::proof::letters;
use crate::workspace::axioms::{count_beyond, unite};

/// The bytes that each step beyond [`Prices::most_steps`] counts as. No saving makes up for them.
const EXCESS_STEP_BYTES: i32 = 100_000;
/// More excess steps than this cost no more, so that a cost cannot overflow.
const MAX_EXCESS: usize = 1000;

/// What counts against a proof beside its bytes.
#[derive(Clone, Copy, Default)]
pub struct Prices {
    /// The bytes that each axiom counts as.
    pub axiom_bytes: i32,
    /// How many steps may apply a lemma.
    pub most_steps: Option<usize>,
}

/// What the chosen proof was like when it was last measured.
#[derive(Clone, Default)]
pub struct Size {
    pub bytes: i32,
    pub axioms: Vec<u64>,
    /// How many live steps apply a lemma.
    steps: usize,
    pub prices: Prices,
    /// The live steps, each after its premises.
    pub order: Vec<NodeId>,
    /// By label: how many letters its number has.
    letters: Vec<i32>,
    /// The same for a new label or a saved node.
    later_letters: i32,
}

impl Size {
    pub fn cost(&self) -> i32 {
        let axioms: u32 = self.axioms.iter().map(|word| word.count_ones()).sum();
        let excess = self.prices.most_steps.map_or(0, |most| self.steps.saturating_sub(most));
        self.bytes
            + self.prices.axiom_bytes * axioms as i32
            + EXCESS_STEP_BYTES * excess.min(MAX_EXCESS) as i32
    }

    /// The letters that cite `label`.
    pub fn citing(&self, label: usize) -> i32 {
        self.letters.get(label).copied().unwrap_or(self.later_letters)
    }

    /// What it costs to bring `label` into the proof.
    pub fn listing(&self, graph: &WayGraph, label: usize) -> i32 {
        let label = &graph.labels[label];
        label.bytes + self.prices.axiom_bytes * count_beyond(label.axioms, &self.axioms) as i32
    }

    /// The letters of one more use of a live node.
    pub fn reusing(&self, graph: &WayGraph, node: NodeId) -> i32 {
        let way = graph.chosen(node);
        if way.arguments.is_empty() {
            self.citing(way.label)
        } else {
            // The second use needs a `Z` after the first.
            self.later_letters + i32::from(graph[node].uses == 1)
        }
    }
}

fn letter_count(number: usize) -> i32 {
    letters(number).count() as i32
}

impl WayGraph<'_> {
    /// Counts what `Proof::compressed` would write.
    pub fn measure(&self, prices: Prices) -> Size {
        let mut order = Vec::new();
        let mut saved = Vec::new();
        let (mut seen, mut citations) = (vec![false; self.nodes.len()], vec![0; self.labels.len()]);
        let mut pending = vec![(self.root, false)];
        while let Some((id, has_its_arguments)) = pending.pop() {
            let node = &self[id];
            let way = self.chosen(id);
            if has_its_arguments {
                if node.is_step {
                    order.push(id);
                }
                let is_leaf = way.arguments.is_empty();
                citations[way.label] += if is_leaf { node.uses as i32 } else { 1 };
                if !is_leaf && node.uses > 1 {
                    saved.push(node.uses as i32 - 1);
                }
            } else if !std::mem::replace(&mut seen[id.index()], true) {
                pending.push((id, true));
                pending.extend(way.arguments.iter().rev().map(|&argument| (argument, false)));
            }
        }

        let database = &*self.theory.database;
        let first = database[self.theory[self.context.theorem].label].frame.hypotheses.len();
        let is_listed = |&at: &usize| self.labels[at].uses > 0 && self.labels[at].number.is_none();
        let mut listed: Vec<_> = (0..self.labels.len()).filter(is_listed).collect();
        listed.sort_by_key(|&at| Reverse(citations[at]));
        let first_saved = first + listed.len();
        let later_letters = letter_count(first_saved + saved.len() / 2);
        let own = self.labels.iter().map(|label| label.number.map_or(later_letters, letter_count));
        let mut letters = own.collect::<Vec<_>>();
        let mut axioms = self.axioms.none();
        let mut bytes = "( ) ".len() as i32;
        for (number, &at) in (first..).zip(&listed) {
            letters[at] = letter_count(number);
            bytes += self.labels[at].bytes;
            unite(&mut axioms, self.labels[at].axioms);
        }
        bytes += citations.iter().zip(&letters).map(|(count, each)| count * each).sum::<i32>();
        let recalls = (first_saved..).zip(saved);
        bytes += recalls.map(|(number, count)| 1 + count * letter_count(number)).sum::<i32>();
        let applies_lemma =
            |&&node: &&NodeId| self.labels[self.chosen(node).label].number.is_none();
        let steps = order.iter().filter(applies_lemma).count();
        Size { bytes, axioms, steps, prices, order, letters, later_letters }
    }

    /// Chooses `way` for its live node, and returns about how much the cost rises.
    pub fn switch(&mut self, size: &Size, way: usize) -> i32 {
        let node = self.ways[way].node;
        let old = std::mem::replace(&mut self.nodes[node.index()].chosen, way);
        self.hold(size, way) - self.release(size, old)
    }

    /// Counts the uses that `way` makes, and returns about what they cost.
    pub fn hold(&mut self, size: &Size, way: usize) -> i32 {
        let mut cost = 0;
        let mut pending = vec![way];
        while let Some(way) = pending.pop() {
            let label = self.ways[way].label;
            cost += size.citing(label);
            if self.labels[label].uses == 0 {
                cost += size.listing(self, label);
            }
            self.labels[label].uses += 1;
            for &argument in &self.ways[way].arguments {
                if self.is_live(argument) {
                    cost += size.reusing(self, argument);
                } else {
                    pending.push(self[argument].chosen);
                }
                self.nodes[argument.index()].uses += 1;
            }
        }
        cost
    }

    /// Undoes [`WayGraph::hold`], and returns about what that saves.
    pub fn release(&mut self, size: &Size, way: usize) -> i32 {
        let mut saving = 0;
        let mut pending = vec![way];
        while let Some(way) = pending.pop() {
            let label = self.ways[way].label;
            self.labels[label].uses -= 1;
            saving += size.citing(label);
            if self.labels[label].uses == 0 {
                saving += size.listing(self, label);
            }
            for &argument in &self.ways[way].arguments {
                self.nodes[argument.index()].uses -= 1;
                if self.is_live(argument) {
                    saving += size.reusing(self, argument);
                } else {
                    pending.push(self[argument].chosen);
                }
            }
        }
        saving
    }
}
