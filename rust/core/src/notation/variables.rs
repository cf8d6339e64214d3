//! Free and bound variables.
//!
//! A syntax axiom is taken to bind each of its set variables, in all its operands. That is a little
//! too much for `[ y / x ] ph`. A mistake here can cost a proof, and never makes a wrong one.

use std::collections::BTreeSet;

use smallvec::SmallVec;

use super::Notation;
use crate::term::{Head, TermId, Terms};

/// The variables of a term. One may be both free and bound, in different places.
#[derive(Clone, Default)]
pub struct TermVariables {
    /// The free set variables, and the variables of all other sorts.
    pub free: BTreeSet<TermId>,
    pub bound: BTreeSet<TermId>,
}

impl TermVariables {
    pub fn contains(&self, variable: TermId) -> bool {
        self.free.contains(&variable) || self.bound.contains(&variable)
    }

    pub fn all(&self) -> impl Iterator<Item = TermId> {
        self.free.union(&self.bound).copied()
    }

    pub fn extend(&mut self, other: &Self) {
        self.free.extend(&other.free);
        self.bound.extend(&other.bound);
    }
}

impl Notation<'_> {
    pub fn variables_of(&self, terms: &Terms, term: TermId) -> TermVariables {
        let mut found = TermVariables::default();
        self.collect_variables(terms, term, &mut Vec::new(), &mut found);
        found
    }

    fn collect_variables(
        &self,
        terms: &Terms,
        term: TermId,
        in_scope: &mut Vec<TermId>,
        found: &mut TermVariables,
    ) {
        if matches!(terms[term].head, Head::Rigid(_)) && !in_scope.contains(&term) {
            found.free.insert(term);
        }
        let count = in_scope.len();
        let bound = self.bound_by(terms, term);
        found.bound.extend(&bound);
        in_scope.extend(bound);
        for &operand in terms.operands(term) {
            self.collect_variables(terms, operand, in_scope, found);
        }
        in_scope.truncate(count);
    }

    /// The variables that the outermost syntax of `term` binds.
    pub(super) fn bound_by(&self, terms: &Terms, term: TermId) -> SmallVec<[TermId; 2]> {
        match terms[term].head {
            Head::Constructor(label) if self.binds(self.constructor(label)) => {
                let operands = terms.operands(term).iter().copied();
                operands.filter(|&operand| self.is_set_variable(terms, operand)).collect()
            }
            _ => SmallVec::new(),
        }
    }

    pub fn is_set_variable(&self, terms: &Terms, term: TermId) -> bool {
        Some(self.theory.sort_of(terms, term)) == self.setvar
    }

    /// A set variable as a class. Any other term stays as it is.
    pub fn as_class(&self, terms: &mut Terms, term: TermId) -> TermId {
        match self.special.class_of_set {
            Some(label) if self.is_set_variable(terms, term) => self.build(terms, label, &[term]),
            _ => term,
        }
    }

    /// The set variable that the class `term` is. Any other term stays as it is.
    pub fn as_variable(&self, terms: &Terms, term: TermId) -> TermId {
        match self.special.class_of_set {
            Some(label) if terms[term].head == Head::Constructor(label) => terms.operands(term)[0],
            _ => term,
        }
    }

    /// `term` with the second class of each pair wherever the first, a variable, is free.
    pub fn replace_free(&self, terms: &mut Terms, term: TermId, pairs: &[[TermId; 2]]) -> TermId {
        if let Some(pair) = pairs.iter().find(|pair| pair[0] == term) {
            return pair[1];
        }
        let bound = self.bound_by(terms, term);
        let is_free = |pair: &&[TermId; 2]| !bound.contains(&self.as_variable(terms, pair[0]));
        let pairs: SmallVec<[[TermId; 2]; 4]> = pairs.iter().filter(is_free).copied().collect();
        if pairs.is_empty() {
            return term;
        }
        let mut operands = SmallVec::<[TermId; 6]>::from_slice(terms.operands(term));
        for operand in &mut operands {
            *operand = self.replace_free(terms, *operand, &pairs);
        }
        terms.rebuilt(term, &operands)
    }

    /// `term` with the set variable `new` wherever `old` is bound.
    pub fn rename_bound(
        &self,
        terms: &mut Terms,
        term: TermId,
        old: TermId,
        new: TermId,
    ) -> TermId {
        if self.bound_by(terms, term).contains(&old) {
            return terms.replaced(term, &[[old, new]]);
        }
        let mut operands = SmallVec::<[TermId; 6]>::from_slice(terms.operands(term));
        for operand in &mut operands {
            *operand = self.rename_bound(terms, *operand, old, new);
        }
        terms.rebuilt(term, &operands)
    }

    /// The set variables that may be used, in the order of the database.
    pub fn set_variables(&self, terms: &mut Terms) -> Vec<TermId> {
        let database = &*self.theory.database;
        let grammar = &self.theory.grammar;
        let mut labels: Vec<_> = self.variables.values().copied().collect();
        labels.retain(|&label| Some(grammar.variable_sort(database, label)) == self.setvar);
        labels.sort_unstable();
        labels.into_iter().map(|label| grammar.rigid(database, terms, label)).collect()
    }
}
