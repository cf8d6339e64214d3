//! Changes to a proof's variables, which make its formulas smaller and its dummies fewer.

use rustc_hash::FxHashMap;

use crate::proof::{Outline, Proof, Step};
use crate::term::{Context, Head, TermId, Terms, Theory, bits};

/// The bit that several variables may share, so that it tells nothing about any of them.
const SHARED_BIT: u64 = 1 << 63;

/// The same steps, with a variable in place of each term that could be anything.
pub fn generalised(theory: &Theory, context: &mut Context, proof: &Proof) -> Option<Proof> {
    let outline = Outline::default();
    let root = proof.add_to(&outline, None);
    let general = Proof::from_outline(theory, context, &outline, root).ok()?;
    let apart = kept_apart(theory, &context.terms, &general);
    let is_declared = |bit: usize| apart[bit] & !context.disjoint_from(1 << bit) == 0;
    if (0..64).all(is_declared) { Some(general) } else { None }
}

/// Each dummy with each other variable of the proof that could take its place.
pub fn renamings(theory: &Theory, context: &Context, proof: &Proof) -> Vec<(TermId, TermId)> {
    let terms = &context.terms;
    let mut variables = Vec::new();
    let mut seen = SHARED_BIT;
    let mut pending: Vec<_> = proof.steps.iter().map(|step| step.conclusion).collect();
    while let Some(term) = pending.pop() {
        match terms[term].head {
            _ if terms[term].rigid & !seen == 0 => {}
            Head::Rigid(label) => {
                seen |= terms[term].rigid;
                variables.push((term, theory.grammar.variable_sort(&theory.database, label)));
            }
            _ => pending.extend(terms.operands(term)),
        }
    }
    let stated = context.hypotheses.iter().map(|&(_, formula)| formula).chain([context.goal]);
    let fixed = stated.fold(0, |all, term| all | terms[term].rigid);
    let apart = kept_apart(theory, terms, proof);
    let mut pairs = Vec::new();
    for &(dummy, sort) in
        variables.iter().filter(|&&(variable, _)| terms[variable].rigid & fixed == 0)
    {
        let needed = apart[terms[dummy].rigid.ilog2() as usize];
        let fits = |&&(other, its_sort): &&(TermId, _)| {
            other != dummy
                && its_sort == sort
                && needed & !context.disjoint_from(terms[other].rigid) == 0
        };
        pairs.extend(variables.iter().filter(fits).map(|&(other, _)| (dummy, other)));
    }
    pairs
}

/// The proof with one variable in place of another. Some steps may then say the same.
pub fn renamed(terms: &mut Terms, proof: &Proof, old: TermId, new: TermId) -> Proof {
    let bit = terms[old].rigid;
    let mut done = FxHashMap::from_iter([(old, new)]);
    let mut rename = |term| replace(terms, term, bit, &mut done);
    let step = |step: &Step| Step {
        conclusion: rename(step.conclusion),
        substitution: step.substitution.iter().map(|&value| rename(value)).collect(),
        ..step.clone()
    };
    Proof { steps: proof.steps.iter().map(step).collect() }
}

fn replace(
    terms: &mut Terms,
    term: TermId,
    bit: u64,
    done: &mut FxHashMap<TermId, TermId>,
) -> TermId {
    if terms[term].rigid & bit == 0 {
        return term;
    } else if let Some(&new) = done.get(&term) {
        return new;
    }
    let mut operands = terms.operands(term).to_vec();
    for operand in operands.iter_mut() {
        *operand = replace(terms, *operand, bit, done);
    }
    let new = terms.intern(terms[term].head, terms[term].key, &operands);
    done.insert(term, new);
    new
}

/// By the bit of a variable: those that the proof's `$d` conditions keep it apart from.
fn kept_apart(theory: &Theory, terms: &Terms, proof: &Proof) -> [u64; 64] {
    let mut apart = [0; 64];
    for step in &proof.steps {
        let lemma = step.citation.lemma(theory).map(|id| &theory[id]);
        for &(x, y) in lemma.iter().flat_map(|lemma| &lemma.disjoint) {
            let [a, b] =
                [x, y].map(|variable| terms[step.substitution[usize::from(variable)]].rigid);
            for bit in bits(a) {
                apart[bit] |= b;
            }
            for bit in bits(b) {
                apart[bit] |= a;
            }
        }
    }
    apart
}
