//! Finds each lemma that proves a step from other known steps, as `minimize_with` does.

use rustc_hash::FxHashMap;

use super::graph::{NodeId, PremiseNodes, WayGraph};
use crate::index::{Index, LemmaSet, Matcher};
use crate::settings::ImproveSettings;
use crate::term::{Head, Lemma, LemmaId, TermId, Terms};

/// How many levels of a step are indexed.
const DEPTH: u32 = 5;

/// The operands that lead to a subterm, as the digits of a number after a leading one.
type SubtermPath = u64;

/// The path of a whole formula.
const ROOT: SubtermPath = 1;

fn below(path: SubtermPath, operand: usize) -> SubtermPath {
    path << 8 | operand as u64
}

/// The steps of a graph, by what they have at each path.
#[derive(Default)]
struct StepIndex {
    all: Vec<NodeId>,
    by_head: FxHashMap<(SubtermPath, Head), Vec<NodeId>>,
    by_term: FxHashMap<(SubtermPath, TermId), Vec<NodeId>>,
}

impl StepIndex {
    fn insert(&mut self, terms: &Terms, node: NodeId, term: TermId, path: SubtermPath, depth: u32) {
        self.by_head.entry((path, terms[term].head)).or_default().push(node);
        self.by_term.entry((path, term)).or_default().push(node);
        for (at, &operand) in terms.operands(term).iter().enumerate().filter(|_| depth < DEPTH) {
            self.insert(terms, node, operand, below(path, at), depth + 1);
        }
    }

    /// A short list that holds all the steps that match `pattern` under `values`.
    fn candidates(
        &self,
        terms: &Terms,
        values: &[Option<TermId>],
        pattern: TermId,
        path: SubtermPath,
        depth: u32,
    ) -> &[NodeId] {
        let exactly = |term| self.by_term.get(&(path, term)).map_or(&[][..], Vec::as_slice);
        match terms[pattern].head {
            Head::Work(_, number) => values[usize::from(number)].map_or(&self.all, exactly),
            _ if !terms[pattern].open => exactly(pattern),
            head => {
                let mut shortest = self.by_head.get(&(path, head)).map_or(&[][..], Vec::as_slice);
                for (at, &operand) in terms.operands(pattern).iter().enumerate().rev() {
                    if shortest.is_empty() || depth == DEPTH {
                        break;
                    }
                    let list = self.candidates(terms, values, operand, below(path, at), depth + 1);
                    shortest = if list.len() < shortest.len() { list } else { shortest };
                }
                shortest
            }
        }
    }
}

#[derive(Default)]
pub struct Shortcuts {
    steps: StepIndex,
    /// How many of the graph's nodes have been indexed.
    indexed: usize,
    /// By step: how many steps were known when it was last looked at.
    looked_at: FxHashMap<NodeId, usize>,
    set: LemmaSet,
    lemmas: Vec<LemmaId>,
    matcher: Matcher,
}

impl Shortcuts {
    /// Adds the ways to prove `node` in one step, by any lemma or by the lemma `only`.
    pub fn find(
        &mut self,
        graph: &mut WayGraph,
        index: &Index,
        node: NodeId,
        only: Option<LemmaId>,
        settings: &ImproveSettings,
    ) {
        for id in (self.indexed..graph.nodes.len()).map(NodeId::new).filter(|&id| graph[id].is_step)
        {
            self.steps.all.push(id);
            self.steps.insert(&graph.context.terms, id, graph[id].term, ROOT, 1);
        }
        self.indexed = graph.nodes.len();
        let goal = graph[node].term;
        let count = self.steps.all.len();
        let is_hypothesis = graph.context.hypothesis(goal).is_some();
        if is_hypothesis || self.looked_at.insert(node, count) == Some(count) {
            return;
        }
        if let Some(only) = only {
            self.lemmas.clear();
            if graph.context.may_use(only) {
                self.lemmas.push(only);
            }
        } else {
            index.candidates(&graph.context, goal, &mut self.set);
            self.set.list(&mut self.lemmas);
        }
        for &lemma in &self.lemmas {
            let lemma = &graph.theory[lemma];
            if self.matcher.apply(&graph.context, lemma, goal).is_none() {
                continue;
            }
            let mut search = PremiseSearch {
                graph,
                steps: &self.steps,
                lemma,
                matcher: &mut self.matcher,
                premises: PremiseNodes::from_elem(node, lemma.hypotheses.len()),
                goal: node,
                tries: settings.shortcut_tries,
                most_ways: settings.shortcut_ways,
                found: Vec::new(),
            };
            search.extend();
            for (values, premises) in search.found {
                graph.add_step(goal, lemma.label, &values, premises);
            }
        }
    }
}

/// Matches the hypotheses of one lemma against the known steps.
struct PremiseSearch<'a> {
    graph: &'a WayGraph<'a>,
    steps: &'a StepIndex,
    lemma: &'a Lemma,
    matcher: &'a mut Matcher,
    /// By hypothesis. The goal stands for one that is not matched yet.
    premises: PremiseNodes,
    goal: NodeId,
    tries: u32,
    most_ways: usize,
    found: Vec<(Vec<TermId>, PremiseNodes)>,
}

impl PremiseSearch<'_> {
    /// Goes on with the hypothesis that the fewest steps can match.
    fn extend(&mut self) {
        let context = &self.graph.context;
        let lemma = self.lemma;
        let mut next: Option<(usize, &[NodeId])> = None;
        for at in (0..self.premises.len()).rev().filter(|&at| self.premises[at] == self.goal) {
            let pattern = lemma.hypotheses[at];
            let list =
                self.steps.candidates(&context.terms, self.matcher.values(lemma), pattern, ROOT, 1);
            if list.is_empty() {
                return;
            } else if next.is_none_or(|(_, shortest)| list.len() < shortest.len()) {
                next = Some((at, list));
            }
        }
        let Some((at, list)) = next else {
            if self.matcher.keeps_apart(context, lemma) {
                let values = self.matcher.values(lemma).iter().flatten().copied().collect();
                self.found.push((values, self.premises.clone()));
            }
            return;
        };
        for &step in list {
            if self.tries == 0 || self.found.len() == self.most_ways {
                return;
            }
            self.tries -= 1;
            let mark = self.matcher.mark();
            let term = self.graph[step].term;
            if step != self.goal && self.matcher.fit(&context.terms, lemma.hypotheses[at], term) {
                self.premises[at] = step;
                self.extend();
                self.premises[at] = self.goal;
            }
            self.matcher.undo(mark);
        }
    }
}
