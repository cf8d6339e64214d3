//! Dummy variables: choosing them, and listing the `$d` pairs that they need.

use std::collections::{BTreeMap, BTreeSet};

use super::{Draft, MAX_NODES, Proof, ProofError, Step};
use crate::database::{LabelId, Symbol};
use crate::term::{Bindings, Bound, Context, Head, Lemma, LemmaId, Sort, TermId, Terms, Theory};

/// A lemma whose variables start at slot `base`.
#[derive(Clone, Copy)]
pub struct BoundLemma<'a> {
    pub lemma: &'a Lemma,
    pub base: u32,
}

impl BoundLemma<'_> {
    pub fn variables(self) -> impl Iterator<Item = Bound> {
        self.lemma.variables.iter().map(move |&(_, term)| Bound::new(term, self.base))
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum ProofVariable {
    Rigid(LabelId),
    Free(u32),
}

/// Binds each work variable that the proof leaves free to a variable in scope.
///
/// This is greedy colouring: free variables share a name unless a `$d` condition parts them, so
/// that a long proof does not run out. One without conditions takes a variable of the theorem.
pub fn fix_variables(
    theory: &Theory,
    context: &mut Context,
    bindings: &mut Bindings,
    applications: &[BoundLemma],
) -> Result<(), ProofError> {
    let mut free = BTreeMap::<u32, Sort>::new();
    let mut conflicts = BTreeMap::<u32, BTreeSet<ProofVariable>>::new();
    for application in applications {
        let mut values = Vec::new();
        for value in application.variables() {
            let (size, is_open) = bindings.solid_size(&context.terms, value, MAX_NODES);
            if size > MAX_NODES {
                return Err(ProofError::TooLarge);
            }
            let mut found = BTreeSet::new();
            if is_open || !application.lemma.disjoint.is_empty() {
                collect(&context.terms, bindings, value, &mut found, &mut free);
            }
            values.push(found);
        }
        for (a, b) in application.lemma.disjoint.iter().flat_map(|&(a, b)| [(a, b), (b, a)]) {
            for &variable in &values[usize::from(a)] {
                if let ProofVariable::Free(slot) = variable {
                    conflicts.entry(slot).or_default().extend(&values[usize::from(b)]);
                }
            }
        }
    }

    let database = &*theory.database;
    let theorem = &theory[context.theorem];
    let is_mandatory = |label: LabelId| theorem.variables.iter().any(|&(own, _)| own == label);
    let in_scope = if free.is_empty() { Vec::new() } else { context.variables_in_scope(theory) };
    let mut chosen = BTreeMap::<u32, LabelId>::new();
    for (slot, sort) in free {
        let named = |variable| match variable {
            ProofVariable::Rigid(label) => Some(label),
            ProofVariable::Free(slot) => chosen.get(&slot).copied(),
        };
        let conflicts = conflicts.remove(&slot).unwrap_or_default();
        let unconstrained = conflicts.is_empty();
        let taken: Vec<LabelId> = conflicts.into_iter().filter_map(named).collect();
        let fits = |&label: &LabelId| {
            theory.grammar.variable_sort(database, label) == sort
                && taken.iter().all(|&other| may_be_disjoint(theory, context.theorem, label, other))
        };
        let options = in_scope.iter().copied().filter(fits);
        let label =
            options.min_by_key(|&label| is_mandatory(label) != unconstrained).ok_or_else(|| {
                ProofError::OutOfVariables(
                    database.symbol_name(theory.grammar.typecode(sort)).to_owned(),
                )
            })?;
        chosen.insert(slot, label);
        bindings
            .bind(slot, Bound::ground(theory.grammar.rigid(database, &mut context.terms, label)));
    }
    Ok(())
}

/// Whether a proof of `theorem` may treat the variables of two `$f` statements as disjoint: they
/// differ, and one is a dummy or the theorem declares the pair.
pub fn may_be_disjoint(theory: &Theory, theorem: LemmaId, a: LabelId, b: LabelId) -> bool {
    let database = &*theory.database;
    let theorem = &theory[theorem];
    let is_dummy = |label| theorem.variables.iter().all(|&(own, _)| own != label);
    let [x, y] = [a, b].map(|label| database[label].formula[1]);
    let declared = &database[theorem.label].frame.disjoint;
    a != b && (is_dummy(a) || is_dummy(b) || declared.binary_search(&(x.min(y), x.max(y))).is_ok())
}

/// The `$f` statements of the variables in `term`; none if the term is too large to walk.
pub fn rigid_variables(terms: &Terms, bindings: &Bindings, term: Bound) -> Vec<LabelId> {
    let mut found = BTreeSet::new();
    if bindings.solid_size(terms, term, MAX_NODES).0 <= MAX_NODES {
        collect(terms, bindings, term, &mut found, &mut BTreeMap::new());
    }
    let rigid = |variable| match variable {
        ProofVariable::Rigid(label) => Some(label),
        ProofVariable::Free(_) => None,
    };
    found.into_iter().filter_map(rigid).collect()
}

/// Adds the variables of `term` to `found`, and the sorts of its work variables to `free`.
fn collect(
    terms: &Terms,
    bindings: &Bindings,
    term: Bound,
    found: &mut BTreeSet<ProofVariable>,
    free: &mut BTreeMap<u32, Sort>,
) {
    let (Bound { term, base }, slot) = bindings.resolve(terms, term);
    match (terms[term].head, slot) {
        (Head::Work(sort, _), Some(slot)) => {
            free.insert(slot, sort);
            found.insert(ProofVariable::Free(slot));
        }
        (Head::Rigid(label), _) => drop(found.insert(ProofVariable::Rigid(label))),
        _ => {
            for &operand in terms.operands(term) {
                collect(terms, bindings, Bound::new(operand, base), found, free);
            }
        }
    }
}

/// The `$d` pairs with a dummy, and those among the theorem's own variables.
type NeededPairs = (Vec<[Symbol; 2]>, Vec<[Symbol; 2]>);

/// The pairs that `text` needs as it is written, or else the stored proof of `theorem`.
pub fn needed_pairs(
    theory: &Theory,
    theorem: LemmaId,
    text: Option<&[u8]>,
) -> Result<NeededPairs, ProofError> {
    let mut context = Context::new(theory, theorem);
    let (mut draft, root) = match text {
        Some(text) => Draft::read(theory, &mut context, text),
        None => Draft::stored(theory, &mut context),
    }?;
    let steps = draft.applications(theory, &mut context, root)?;
    let is_open = |step: &Step| step.substitution.iter().any(|&value| context.terms[value].open);
    if !draft.gaps(&[root]).is_empty() || steps.iter().any(is_open) {
        return Err(ProofError::Incomplete);
    }
    Ok(Proof { steps }.disjoint_pairs(theory, &context))
}

impl Proof {
    /// The `$d` pairs among the theorem's own variables that the proof needs and the theorem lacks.
    pub fn missing_pairs(&self, theory: &Theory, context: &Context) -> Vec<[Symbol; 2]> {
        let declared = &theory.database[theory[context.theorem].label].frame.disjoint;
        let (_, mut needed) = self.disjoint_pairs(theory, context);
        needed.retain(|&[a, b]| !declared.contains(&(a.min(b), a.max(b))));
        needed
    }

    /// The `$d` pairs that the proof needs, in the order of their `$f`: those with a dummy, and the rest.
    pub(super) fn disjoint_pairs(&self, theory: &Theory, context: &Context) -> NeededPairs {
        let own = &theory[context.theorem].variables;
        let is_dummy = |label: LabelId| own.iter().all(|&(other, _)| other != label);
        let variables = |&term: &TermId| {
            let mut found = BTreeSet::new();
            context.terms.walk(term, &mut |_, node| {
                if let Head::Rigid(label) = node.head {
                    found.insert(label);
                }
            });
            found
        };
        let mut pairs = BTreeSet::new();
        for step in &self.steps {
            let lemma = step.citation.lemma(theory).map(|id| &theory[id]);
            let Some(lemma) = lemma.filter(|lemma| !lemma.disjoint.is_empty()) else { continue };
            let values: Vec<_> = step.substitution.iter().map(variables).collect();
            for &(x, y) in &lemma.disjoint {
                for &a in &values[usize::from(x)] {
                    pairs.extend(values[usize::from(y)].iter().map(|&b| [a.min(b), a.max(b)]));
                }
            }
        }
        let with_dummy = |wanted: bool| {
            let chosen = pairs.iter().filter(|&&[a, b]| (is_dummy(a) || is_dummy(b)) == wanted);
            chosen.map(|pair| pair.map(|label| theory.database[label].formula[1])).collect()
        };
        (with_dummy(true), with_dummy(false))
    }
}
