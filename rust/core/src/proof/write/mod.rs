//! Writes a proof in compressed form, as the reference program `metamath` does.

mod graph;
mod labels;
mod spelling;

use rustc_hash::FxHashMap;

use super::Proof;
use super::read::fold;
use crate::database::{Database, Kind, LabelId};
use crate::term::{Context, TermId, Terms, Theory};
use graph::LabelGraph;
pub use labels::letters;
pub use spelling::Spelling;

/// The indent of a proof whose theorem is in one block, as most of set.mm's are.
const USUAL_INDENT: usize = 6;

impl Proof {
    /// The proof on one line. The order of its labels suits the usual indent, and its length does
    /// not depend on that order.
    pub fn compressed(&self, theory: &Theory, context: &Context) -> String {
        let database = &*theory.database;
        let theorem = theory[context.theorem].label;
        let mut syntax = SyntaxSteps {
            spelling: Spelling::new(theory, context.theorem),
            terms: &context.terms,
            graph: LabelGraph::default(),
            by_term: FxHashMap::default(),
        };
        let mut steps = Vec::<usize>::new();
        for step in &self.steps {
            let mut values = step.substitution.iter();
            let mut premises = step.premises.iter();
            let argument = |&hypothesis: &LabelId| match database[hypothesis].kind {
                Kind::Floating => values.next().map(|&term| syntax.term(term)),
                _ => premises.next().map(|&premise| steps[premise]),
            };
            let arguments =
                database[step.label()].frame.hypotheses.iter().filter_map(argument).collect();
            steps.push(syntax.graph.add(step.label(), arguments));
        }
        syntax.graph.compressed(database, theorem, steps[steps.len() - 1], USUAL_INDENT)
    }

    /// The steps of `text`, a proof of `theorem` in any form, compressed for lines that are
    /// indented by `indent`. `None` if it is malformed or holds a `?`. Nothing is verified.
    pub fn recompress(
        database: &Database,
        theorem: LabelId,
        text: &[u8],
        indent: usize,
    ) -> Option<String> {
        let mut graph = LabelGraph::default();
        let mut known = FxHashMap::default();
        let root = fold(database, (theorem, text), None, |label, arguments: &[usize]| {
            let node = known.entry((label, arguments.to_vec()));
            Some(*node.or_insert_with(|| graph.add(label, arguments.to_vec())))
        })?;
        Some(graph.compressed(database, theorem, root, indent))
    }
}

/// Adds to a graph the syntax steps that build each term.
struct SyntaxSteps<'a> {
    spelling: Spelling<'a>,
    terms: &'a Terms,
    graph: LabelGraph,
    by_term: FxHashMap<TermId, usize>,
}

impl SyntaxSteps<'_> {
    /// The node that builds `term`.
    fn term(&mut self, term: TermId) -> usize {
        if let Some(&node) = self.by_term.get(&term) {
            return node;
        }
        let (label, operands) = self.spelling.step(self.terms, term);
        let arguments = operands.into_iter().map(|operand| self.term(operand)).collect();
        let node = self.graph.add(label, arguments);
        self.by_term.insert(term, node);
        node
    }
}
