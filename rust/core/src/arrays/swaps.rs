//! Data for the syntax experiments: formulas with the operands of their main connective swapped.

use rustc_hash::FxHashSet;

use crate::term::{Context, Head, LemmaId, Piece, TermId, Terms, Theory};

pub struct Swap {
    pub formula: String,
    pub swapped: String,
    /// Whether no other binary connective is written before the main one.
    pub main_is_first: bool,
}

/// One swap for each distinct subformula `( A op B )` of at most `max_symbols` symbols.
pub fn swaps(theory: &Theory, max_symbols: usize) -> Vec<Swap> {
    let mut seen = FxHashSet::default();
    let mut swaps = Vec::new();
    for lemma in (0..theory.lemmas().len()).map(LemmaId::new) {
        let Context { mut terms, goal, hypotheses, .. } = Context::new(theory, lemma);
        let mut found = Vec::new();
        for statement in hypotheses.iter().map(|&(_, term)| term).chain([goal]) {
            terms.walk(statement, &mut |term, _| {
                if is_binary(theory, &terms, term) {
                    found.push(term);
                }
            });
        }
        for term in found {
            let formula = theory.spell(&terms, term);
            if formula.split(' ').count() > max_symbols || !seen.insert(formula.clone()) {
                continue;
            }
            let node = terms[term];
            let left = terms.operands(term)[0];
            let right = terms.operands(term)[1];
            let swapped = terms.intern(node.head, node.key, &[right, left]);
            let mut main_is_first = true;
            terms.walk(left, &mut |inner, _| main_is_first &= !is_binary(theory, &terms, inner));
            swaps.push(Swap { formula, swapped: theory.spell(&terms, swapped), main_is_first });
        }
    }
    swaps
}

/// Whether `term` joins two formulas by a connective, inside brackets.
fn is_binary(theory: &Theory, terms: &Terms, term: TermId) -> bool {
    use Piece::{Constant, Operand};
    let Head::Constructor(label) = terms[term].head else { return false };
    let formula = theory.grammar.formula;
    theory.grammar.constructor(label).is_some_and(|constructor| match *constructor.pieces {
        [Constant(_), Operand(left), Constant(_), Operand(right), Constant(_)] => {
            [constructor.sort, left, right] == [formula; 3]
        }
        _ => false,
    })
}
