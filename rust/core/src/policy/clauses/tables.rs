//! What the policy has gathered from the stored proofs, read as clauses.

use std::sync::Arc;

use super::features::keys;
use super::{ColumnId, clause, column};
use crate::index::Index;
use crate::logic::{Catalogue, ClauseId};
use crate::policy::chunk::{ListKind, Pair, Reading};
use crate::policy::precedents::Precedents;
use crate::policy::readings::Reader;
use crate::policy::uses::Uses;
use crate::proof::Outline;
use crate::rules::Choice;
use crate::solver::{sequent_limit, size_limit};
use crate::stored::{ClauseDecision, Coverage, replay, replaying};
use crate::term::{Context, LemmaId, Theory};

pub struct ClauseTables {
    pub catalogue: Arc<Catalogue>,
    pub(super) precedents: Precedents,
    pub(super) uses: Uses,
    /// The uses in which all conditions were facts.
    pub(super) forward_uses: Uses,
    /// The clauses that have such a use.
    pub(super) forward: Vec<ClauseId>,
    /// Bitsets of the clauses that are equational, vague, and without conditions.
    pub(super) equational: Vec<u64>,
    pub(super) vague: Vec<u64>,
    pub(super) unconditional: Vec<u64>,
}

impl ClauseTables {
    /// Reads the proofs that `reader` has of the theorems before `end`.
    pub fn new(
        theory: &Theory,
        index: &Index,
        catalogue: &Arc<Catalogue>,
        end: LemmaId,
        reader: Reader,
    ) -> Self {
        let read = |proof: LemmaId| {
            let mut context = Context::new(theory, proof);
            let outline = Outline::default();
            let text = reader.proofs.text(theory, proof)?;
            let limit = sequent_limit(size_limit(&context));
            let mut calculus = replaying(theory, index, catalogue, &mut context, &outline)?;
            let mut pairs = Vec::new();
            let mut used = Vec::new();
            let mut forward = Vec::new();
            for ClauseDecision { situation, choice, is_forward, .. } in
                replay(&mut calculus, &mut context, text, limit, Coverage::Whole)
            {
                pairs.extend(
                    keys(theory, &context.terms, situation)
                        .map(|key| Pair::new(key, column(choice))),
                );
                let applied = clause(column(choice)).map(|clause| clause.0);
                used.extend(applied);
                forward.extend(applied.filter(|_| is_forward));
            }
            Some(Reading { pairs, uses: used, forward_uses: forward })
        };
        let readings =
            reader.read_all(theory, end, "clauses", |proof| read(proof).unwrap_or_default());
        let clauses = catalogue.before(end);
        let uses = Uses::new(&readings, ListKind::Uses, end, clauses.len());
        let forward_uses = Uses::new(&readings, ListKind::ForwardUses, end, clauses.len());
        let goes_forwards = |&id: &ClauseId| {
            forward_uses.totals()[id.index()] > 0
                && catalogue[id].forms.iter().any(|&form| catalogue.goes_forwards(theory, form))
        };
        let set = |is_member: &dyn Fn(&crate::logic::Clause) -> bool| {
            clauses
                .chunks(64)
                .map(|chunk| chunk.iter().rfold(0, |word, it| word << 1 | u64::from(is_member(it))))
                .collect()
        };
        Self {
            precedents: Precedents::new(readings, ColumnId::new(Choice::KINDS + clauses.len() - 1)),
            forward: (0..clauses.len()).map(ClauseId::new).filter(goes_forwards).collect(),
            equational: set(&|clause| clause.is_equational),
            vague: set(&|clause| clause.is_vague),
            unconditional: set(&|clause| catalogue[clause.forms[0]].conditions.is_empty()),
            uses,
            forward_uses,
            catalogue: Arc::clone(catalogue),
        }
    }

    /// The key of each column's row.
    pub fn column_keys(&self) -> Vec<u64> {
        let count = Choice::KINDS + self.uses.totals().len();
        (0..count).map(|number| super::column_key(&self.catalogue, ColumnId::new(number))).collect()
    }
}
