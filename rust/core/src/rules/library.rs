//! Finds the clauses of the database that may serve a procedure at one term.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::Reasoner;
use crate::index::IdSet;
use crate::logic::catalogue::symbols;
use crate::logic::{ClauseId, Schema, ScopeId};
use crate::term::TermId;

/// The symbols of the facts of each scope, with the number of facts that have been read.
#[derive(Default)]
struct ScopeSymbols(FxHashMap<ScopeId, (u128, usize)>);

/// The clauses in the bitset `role` whose conclusion may match `formula`, and whose conditions speak
/// only of notation that occurs here. If a policy has given advice, they are those that it knows.
pub fn clauses_for(cx: &mut Reasoner, role: &[u64], formula: TermId) -> Vec<Arc<Schema>> {
    let catalogue = cx.facts.catalogue;
    let earlier = catalogue.before(cx.context.theorem).len();
    let mut allowed = role[..earlier.div_ceil(64)].to_vec();
    if let Some(advice) = &cx.facts.advice {
        for (word, familiar) in allowed.iter_mut().zip(&advice.familiar) {
            *word &= familiar;
        }
    }
    let mut candidates = IdSet::<ClauseId>::default();
    catalogue.index.candidates_among(&allowed, &cx.context.terms, formula, &mut candidates);
    let present = symbols_here(cx) | symbols(cx.theory, &cx.context.terms, formula);
    let needed = &catalogue.roles().symbols;
    let mut clauses: Vec<_> = candidates.iter().collect();
    cx.burn(60 + clauses.len() / 8);
    clauses.retain(|&clause| {
        needed[clause.index()] & !present == 0 && catalogue.leading(cx.context, clause).is_some()
    });
    // A clause about special notation is likelier to apply than one that fits any operation.
    clauses.sort_by_key(|&clause| {
        let form = &catalogue[catalogue[clause].forms[0]];
        (needed[clause.index()] == 0 && !form.conditions.is_empty(), form.conditions.len())
    });
    clauses.truncate(cx.settings.context.max_clauses);
    clauses.into_iter().filter_map(|clause| catalogue.schema_of(clause)).collect()
}

fn symbols_here(cx: &mut Reasoner) -> u128 {
    let scope = cx.scope();
    let formulas = &cx.facts[scope].formulas;
    let (all, read) = cx.memo.state_mut::<ScopeSymbols>().0.entry(scope).or_default();
    for &formula in &formulas[*read..] {
        *all |= symbols(cx.theory, &cx.context.terms, formula);
    }
    *read = formulas.len();
    *all
}
