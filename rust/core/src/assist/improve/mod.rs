//! Makes a proof shorter, for tidying and for shortening.
//!
//! The `graph` collects ways to prove the proof's steps. They come from `shortcuts`, which take one
//! lemma, and from searches in `windows`. `choice` picks among them by the `size` of the compressed
//! proof. `variables` removes dummies, and `axioms` removes axioms.

mod axioms;
mod choice;
mod graph;
mod shortcuts;
mod size;
mod variables;
mod windows;

use graph::{NodeId, WayGraph};
use shortcuts::Shortcuts;
use size::{Prices, Size};
use windows::Window;

use crate::proof::Proof;
use crate::search::Budget;
use crate::search::best_first::{Searcher, Spent};
use crate::settings::ImproveSettings;
use crate::term::{Context, LemmaId};
use crate::workspace::Workspace;
use crate::workspace::axioms::count_beyond;

pub struct Improver<'a, 's> {
    searcher: &'a mut Searcher<'s>,
    workspace: &'a Workspace,
    settings: ImproveSettings,
    graph: WayGraph<'a>,
    size: Size,
    shortcuts: Shortcuts,
    random: fastrand::Rng,
    /// What the searcher will have spent when the work must end.
    end: Budget,
    /// The seconds after that in which variables may still be changed.
    grace: f64,
    /// Under a budget in passes: the work that is left for all but the searches.
    work: Option<usize>,
}

impl<'a, 's> Improver<'a, 's> {
    /// Starts from a proof of the context's goal, in which an axiom counts as `axiom_bytes`.
    /// It does nothing until it is allowed a budget.
    pub fn new(
        searcher: &'a mut Searcher<'s>,
        workspace: &'a Workspace,
        context: Context,
        proof: &Proof,
        axiom_bytes: i32,
    ) -> Self {
        let prices = Prices { axiom_bytes, most_steps: None };
        let (graph, size) = measured(workspace, context, proof, prices);
        let settings = searcher.settings.improve;
        Self {
            searcher,
            workspace,
            settings,
            graph,
            size,
            shortcuts: Shortcuts::default(),
            random: fastrand::Rng::with_seed(0),
            end: Budget::default(),
            grace: 0.0,
            work: None,
        }
    }

    /// Lets it spend `budget` from now on, as far as the theorem's own budget goes.
    pub fn allow(&mut self, budget: Budget) {
        let Spent { seconds, passes } = self.searcher.spent();
        let left = self.searcher.left();
        let time = budget.seconds.map(|most| most.min(left.seconds.unwrap_or(most)));
        let count = budget.passes.map(|most| passes + most.min(left.passes.unwrap_or(most)));
        let end = time.map(|time| seconds + time * (1.0 - self.settings.reserve));
        self.end = Budget { seconds: end, passes: count, ..budget };
        self.grace = time.map_or(0.0, |time| time * self.settings.reserve / 2.0);
        let work = |passes: u64| {
            (passes as usize)
                .saturating_add(self.settings.free_passes)
                .saturating_mul(self.settings.work_per_pass)
        };
        self.work = budget.passes.map(work);
    }

    /// Makes no change after which more than `count` steps apply a lemma.
    pub fn limit_steps(&mut self, count: usize) {
        self.size.prices.most_steps = Some(count);
    }

    /// The best proof so far, with the context that holds its terms.
    pub fn finish(self) -> (Context, Proof) {
        let proof = self.graph.proof(&self.size.order);
        (self.graph.context, proof)
    }

    pub fn axioms(&self) -> &[u64] {
        &self.size.axioms
    }

    /// Forbids the lemmas that depend on an axiom which the proof so far does not.
    pub fn forbid_new_axioms(&mut self) {
        let axioms = self.graph.axioms;
        let theory = self.graph.theory;
        let own = self.size.axioms.clone();
        let is_new = |set: &[u64]| count_beyond(set, &own) > 0;
        self.graph.context.forbid_where(|lemma| is_new(axioms.of(theory[lemma].label)));
        if self.graph.labels.iter().any(|label| is_new(label.axioms)) {
            let proof = self.graph.proof(&self.size.order);
            let context = self.graph.context.clone();
            let prices = self.size.prices;
            let (graph, size) = measured(self.workspace, context, &proof, prices);
            self.start_again(graph, size);
        }
    }

    /// Puts `lemma` in wherever that makes the proof shorter.
    pub fn apply(&mut self, lemma: LemmaId) {
        for node in self.size.order.clone() {
            if !self.is_over() {
                self.shortcuts.find(
                    &mut self.graph,
                    self.workspace.index(),
                    node,
                    Some(lemma),
                    &self.settings,
                );
            }
        }
        self.descend();
        self.regroup();
    }

    /// Searches for the goal from its hypotheses alone.
    pub fn search_afresh(&mut self, passes: u64) {
        let top = self.graph.root;
        if self.search_window(Window { top, size: usize::MAX, forbids: false }, passes) {
            self.improve(top);
        }
    }

    /// Does all that needs no search, and then up to `rounds` of searches.
    pub fn run(&mut self, rounds: u32) {
        self.simplify_variables();
        let first = self.size.cost();
        self.settle();
        for round in 0..rounds {
            if self.size.order.len() == 1 || self.is_out_of_searches() {
                break;
            }
            let mut steps = self.size.order.clone();
            steps.retain(|&node| !self.graph.chosen(node).premises.is_empty());
            self.random.shuffle(&mut steps);
            let whole = (self.graph.root, usize::MAX);
            let parts =
                steps.into_iter().map(|top| (top, self.random.usize(1..=self.settings.window)));
            for (top, size) in [whole].into_iter().chain(parts).collect::<Vec<_>>() {
                if self.is_out_of_searches() {
                    break;
                }
                let window =
                    Window { top, size, forbids: self.random.f64() < self.settings.forbid_chance };
                if self.graph.is_live(top)
                    && self.search_window(window, self.passes(round))
                    && self.improve(top)
                {
                    self.descend();
                }
            }
            self.settle();
        }
        if self.size.cost() < first {
            self.simplify_variables();
        }
    }

    fn settle(&mut self) {
        self.find_all_shortcuts();
        self.descend();
        self.regroup();
    }

    /// Works from the goal down, so that no time goes into steps that a shortcut above them removes.
    fn find_all_shortcuts(&mut self) {
        for node in self.size.order.clone().into_iter().rev() {
            if self.graph.is_live(node) && !self.is_over() {
                self.find_shortcuts(node);
                self.improve(node);
            }
        }
    }

    fn find_shortcuts(&mut self, node: NodeId) {
        self.shortcuts.find(&mut self.graph, self.workspace.index(), node, None, &self.settings);
    }

    /// Generalises the proof, and merges its dummies into other variables. Each such change alters the
    /// formulas, so the graph starts again without the ways that it knew.
    fn simplify_variables(&mut self) {
        let theory = self.graph.theory;
        let mut proof = self.graph.proof(&self.size.order);
        if !self.is_over_by(self.grace)
            && let Some(general) = variables::generalised(theory, &mut self.graph.context, &proof)
            && self.adopt_if_better(&general)
        {
            proof = self.graph.proof(&self.size.order);
        }
        let mut pairs = variables::renamings(theory, &self.graph.context, &proof);
        while let Some((old, new)) = pairs.pop().filter(|_| !self.is_over_by(self.grace)) {
            let renamed = variables::renamed(&mut self.graph.context.terms, &proof, old, new);
            if self.adopt_if_better(&renamed) {
                proof = self.graph.proof(&self.size.order);
                pairs = variables::renamings(theory, &self.graph.context, &proof);
            }
        }
    }

    fn adopt_if_better(&mut self, proof: &Proof) -> bool {
        let (graph, size) =
            measured(self.workspace, self.graph.context.clone(), proof, self.size.prices);
        let is_better = size.cost() < self.size.cost();
        if is_better {
            self.start_again(graph, size);
        }
        is_better
    }

    fn start_again(&mut self, graph: WayGraph<'a>, size: Size) {
        self.graph = graph;
        self.size = size;
        self.shortcuts = Shortcuts::default();
    }

    fn passes(&self, round: u32) -> u64 {
        self.settings.first_passes + self.settings.more_passes * u64::from(round)
    }

    /// The budget of a search that wants `passes`. A pass may take long, so it gets only a quarter
    /// of the time that is left.
    fn budget(&mut self, passes: u64) -> Budget {
        let Spent { seconds, passes: spent } = self.searcher.spent();
        let left = self.end.passes.map_or(passes, |end| end.saturating_sub(spent));
        let seconds = self.end.seconds.map(|end| ((end - seconds) / 4.0).max(0.0));
        Budget { seconds, passes: Some(passes.min(left)), ..self.end }
    }

    /// Whether the budget is spent. Each call also charges the work of looking at one step.
    fn is_over(&mut self) -> bool {
        self.is_over_by(0.0)
    }

    fn is_over_by(&mut self, grace: f64) -> bool {
        let seconds = self.searcher.spent().seconds;
        let work = self.graph.nodes.len().max(self.settings.work_per_step);
        self.work = self.work.map(|left| left.saturating_sub(work));
        self.work == Some(0)
            || self.searcher.is_cancelled()
            || self.end.seconds.is_some_and(|end| seconds >= end + grace)
    }

    fn is_out_of_searches(&mut self) -> bool {
        let passes = self.searcher.spent().passes;
        self.is_over() || self.end.passes.is_some_and(|end| passes >= end)
    }
}

/// The graph of `proof`, with that proof chosen and live.
fn measured<'a>(
    workspace: &'a Workspace,
    context: Context,
    proof: &Proof,
    prices: Prices,
) -> (WayGraph<'a>, Size) {
    let mut graph = WayGraph::new(&workspace.theory, workspace.axioms(), context, proof);
    graph.nodes[graph.root.index()].uses = 1;
    graph.hold(&Size::default(), graph[graph.root].chosen);
    let size = graph.measure(prices);
    (graph, size)
}

#[test]
fn the_measured_size_is_that_of_the_written_proof() {
    let text = include_str!("../../../../../tests/fixtures/released/training/proofs.mm");
    let database = crate::database::Database::from_text("proofs.mm".as_ref(), text.into()).unwrap();
    let workspace = Workspace::new(database.into()).unwrap();
    let theory = &*workspace.theory;
    let mut measured_proofs = 0;
    for theorem in (0..theory.lemmas().len()).map(LemmaId::new) {
        let mut context = Context::new(theory, theorem);
        if theory.database[theory[theorem].label].kind == crate::database::Kind::Theorem {
            let proof = Proof::stored(theory, &mut context).unwrap();
            let written = proof.compressed(theory, &context).len() as i32;
            assert_eq!(measured(&workspace, context, &proof, Prices::default()).1.bytes, written);
            measured_proofs += 1;
        }
    }
    assert!(measured_proofs > 10);
}
