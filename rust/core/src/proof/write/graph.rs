//! A proof with all its steps, syntax included, and its compressed text.

use rustc_hash::FxHashMap;

use super::labels::{label_list, letters};
use crate::database::{Database, LabelId};
use crate::proof::layout::{looks_obsolete, part_obsolete_letters};

/// A label applied to earlier nodes.
struct LabelNode {
    label: LabelId,
    arguments: Vec<usize>,
}

#[derive(Default)]
pub struct LabelGraph {
    nodes: Vec<LabelNode>,
}

/// What the text does with a node.
#[derive(Clone, Copy)]
enum WrittenStep {
    Cite(usize),
    Recall(usize),
}

impl LabelGraph {
    pub fn add(&mut self, label: LabelId, arguments: Vec<usize>) -> usize {
        self.nodes.push(LabelNode { label, arguments });
        self.nodes.len() - 1
    }

    /// The proof of `theorem` that ends in `root`, on one line, with its labels in the order for
    /// lines that are indented by `indent`.
    pub fn compressed(
        &self,
        database: &Database,
        theorem: LabelId,
        root: usize,
        indent: usize,
    ) -> String {
        let steps = self.steps(root);
        let (mut cited, mut is_recalled) = (Vec::new(), vec![false; self.nodes.len()]);
        for &step in &steps {
            match step {
                WrittenStep::Cite(node) => cited.push(self.nodes[node].label),
                WrittenStep::Recall(node) => is_recalled[node] = true,
            }
        }
        let mandatory = &database[theorem].frame.hypotheses;
        let listed = label_list(database, mandatory, &cited, indent);
        let numbers: FxHashMap<_, usize> = mandatory.iter().chain(&listed).zip(0..).collect();

        let mut body = String::new();
        let mut saved = FxHashMap::default();
        for step in steps {
            let number = match step {
                WrittenStep::Cite(node) => numbers[&self.nodes[node].label],
                WrittenStep::Recall(node) => saved[&node],
            };
            let at = body.len();
            for letter in letters(number) {
                body.insert(at, letter);
            }
            if let WrittenStep::Cite(node) = step
                && is_recalled[node]
            {
                body.push('Z');
                saved.insert(node, numbers.len() + saved.len());
            }
        }
        if looks_obsolete(&[&body]) {
            body = part_obsolete_letters(&body);
        }
        let mut text = String::from("( ");
        for &label in listed.iter() {
            text.extend([database.label(label), " "]);
        }
        text + ") " + &body
    }

    /// The steps in the order of the text. A node that has arguments is worked out only once.
    fn steps(&self, root: usize) -> Vec<WrittenStep> {
        let (mut steps, mut seen) = (Vec::new(), vec![false; self.nodes.len()]);
        let mut pending = vec![(root, false)];
        while let Some((node, has_its_arguments)) = pending.pop() {
            let arguments = &self.nodes[node].arguments;
            if has_its_arguments || arguments.is_empty() {
                steps.push(WrittenStep::Cite(node));
            } else if std::mem::replace(&mut seen[node], true) {
                steps.push(WrittenStep::Recall(node));
            } else {
                pending.push((node, true));
                pending.extend(arguments.iter().rev().map(|&argument| (argument, false)));
            }
        }
        steps
    }
}
