//! The syntax step that builds each term.

use crate::database::LabelId;
use crate::term::{Bindings, Bound, Head, Lemma, LemmaId, TermId, Terms, Theory};

pub struct Spelling<'a> {
    theory: &'a Theory,
    shorthands: Vec<&'a Lemma>,
}

impl<'a> Spelling<'a> {
    pub fn new(theory: &'a Theory, theorem: LemmaId) -> Self {
        Self { theory, shorthands: theory.shorthands_for(theory[theorem].label).collect() }
    }

    /// The label that makes the ground `term`, and its arguments in the order of its hypotheses.
    pub fn step(&self, terms: &Terms, term: TermId) -> (LabelId, Vec<TermId>) {
        self.shorthand(terms, term).unwrap_or_else(|| {
            let (Head::Constructor(label) | Head::Rigid(label)) = terms[term].head else {
                unreachable!("a proof's terms are ground")
            };
            let constructor = self.theory.grammar.constructor(label);
            let order = constructor.into_iter().flat_map(|constructor| &constructor.proof_order);
            (label, order.map(|&at| terms.operands(term)[at]).collect())
        })
    }

    /// The same through a syntax theorem that stands for several constructors.
    fn shorthand(&self, terms: &Terms, term: TermId) -> Option<(LabelId, Vec<TermId>)> {
        self.shorthands.iter().find_map(|lemma| {
            let pattern = &terms[lemma.conclusion];
            let saves =
                usize::from(pattern.size) > lemma.variables.len() + 1 && lemma.disjoint.is_empty();
            if !saves || pattern.head != terms[term].head {
                return None;
            }
            let mut bindings = Bindings::default();
            bindings.fresh(lemma.variables.len());
            if !bindings.unify(terms, Bound::new(lemma.conclusion, 0), Bound::ground(term)) {
                return None;
            }
            let values =
                (0..lemma.variables.len() as u32).map(|slot| Some(bindings.value(slot)?.term));
            Some((lemma.label, values.collect::<Option<_>>()?))
        })
    }
}
