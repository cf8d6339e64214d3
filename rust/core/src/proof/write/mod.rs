//! Writes a proof in compressed form, as the reference program `metamath` does.

mod graph;
mod labels;

use rustc_hash::FxHashMap;

use super::Proof;
use super::read::fold;
use crate::database::{Database, Kind, LabelId};
use crate::term::{Bindings, Bound, Context, Head, Lemma, TermId, Terms, Theory};
use graph::Graph;

/// The indent of a proof whose theorem is in one block, as most of set.mm's are.
const USUAL_INDENT: usize = 6;

impl Proof {
    /// The proof on one line. The order of its labels suits the usual indent, and its length does
    /// not depend on that order.
    pub fn compressed(&self, theory: &Theory, context: &Context) -> String {
        let (database, theorem) = (&*theory.database, theory[context.theorem].label);
        let mut syntax = Syntax {
            theory,
            terms: &context.terms,
            shorthands: theory.shorthands_for(theorem).collect(),
            graph: Graph::default(),
            by_term: FxHashMap::default(),
        };
        let mut steps = Vec::<usize>::new();
        for step in &self.steps {
            let (mut values, mut premises) = (step.substitution.iter(), step.premises.iter());
            let argument = |&hypothesis: &LabelId| match database[hypothesis].kind {
                Kind::Floating => values.next().map(|&term| syntax.term(term)),
                _ => premises.next().map(|&premise| steps[premise]),
            };
            let arguments =
                database[step.label].frame.hypotheses.iter().filter_map(argument).collect();
            steps.push(syntax.graph.add(step.label, arguments));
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
        let (mut graph, mut known) = (Graph::default(), FxHashMap::default());
        let root = fold(database, (theorem, text), None, |label, arguments: &[usize]| {
            let node = known.entry((label, arguments.to_vec()));
            Some(*node.or_insert_with(|| graph.add(label, arguments.to_vec())))
        })?;
        Some(graph.compressed(database, theorem, root, indent))
    }
}

/// Adds to a graph the syntax steps that build each term.
struct Syntax<'a> {
    theory: &'a Theory,
    terms: &'a Terms,
    shorthands: Vec<&'a Lemma>,
    graph: Graph,
    by_term: FxHashMap<TermId, usize>,
}

impl Syntax<'_> {
    /// The node that builds `term`.
    fn term(&mut self, term: TermId) -> usize {
        if let Some(&node) = self.by_term.get(&term) {
            return node;
        }
        let (label, operands) = self.shorthand(term).unwrap_or_else(|| self.construction(term));
        let arguments = operands.into_iter().map(|operand| self.term(operand)).collect();
        let node = self.graph.add(label, arguments);
        self.by_term.insert(term, node);
        node
    }

    /// The label that makes `term`, and its arguments in the order of its hypotheses.
    fn construction(&self, term: TermId) -> (LabelId, Vec<TermId>) {
        let (Head::Constructor(label) | Head::Rigid(label)) = self.terms[term].head else {
            unreachable!("a proof's terms are ground")
        };
        let order = self.theory.grammar.constructor(label).into_iter().flat_map(|c| &c.proof_order);
        (label, order.map(|&at| self.terms.operands(term)[at]).collect())
    }

    /// The same through a syntax theorem that stands for several constructors.
    fn shorthand(&self, term: TermId) -> Option<(LabelId, Vec<TermId>)> {
        self.shorthands.iter().find_map(|lemma| {
            let pattern = &self.terms[lemma.conclusion];
            let saves =
                usize::from(pattern.size) > lemma.variables.len() + 1 && lemma.disjoint.is_empty();
            if !saves || pattern.head != self.terms[term].head {
                return None;
            }
            let mut bindings = Bindings::default();
            bindings.fresh(lemma.variables.len());
            bindings
                .unify(self.terms, Bound::new(lemma.conclusion, 0), Bound::ground(term))
                .then_some(())?;
            let values =
                (0..lemma.variables.len() as u32).map(|slot| Some(bindings.value(slot)?.term));
            Some((lemma.label, values.collect::<Option<_>>()?))
        })
    }
}
