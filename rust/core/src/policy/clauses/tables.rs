//! What the policy has gathered from the stored proofs, read as clauses.

use std::sync::Arc;

use super::features::keys;
use super::{ColumnId, clause, column};
use crate::Ragged;
use crate::index::Index;
use crate::logic::{Catalogue, ClauseId};
use crate::policy::chunk::{ListKind, Pair, Reading};
use crate::policy::precedents::Precedents;
use crate::policy::readings::Reader;
use crate::proof::Outline;
use crate::rules::Choice;
use crate::solver::{sequent_limit, size_limit};
use crate::stored::{ClauseDecision, Coverage, replay, replaying};
use crate::term::{Context, LemmaId, Theory};

/// Which proofs use which clauses.
pub struct Uses {
    /// By proof, each clause once.
    pub by_proof: Ragged<ClauseId>,
    /// By clause, in order.
    by_clause: Vec<Vec<LemmaId>>,
}

impl Uses {
    fn new(by_proof: Ragged<ClauseId>, clauses: usize) -> Self {
        let mut by_clause = vec![Vec::new(); clauses];
        for (proof, used) in (0..).map(LemmaId).zip(by_proof.rows()) {
            for clause in used.iter() {
                by_clause[clause.index()].push(proof);
            }
        }
        Self { by_proof, by_clause }
    }

    /// How many proofs before `theorem` use a clause.
    pub fn count(&self, clause: ClauseId, theorem: LemmaId) -> usize {
        self.by_clause[clause.index()].partition_point(|&proof| proof < theorem)
    }

    /// By clause: the first theorem for which it has been used `count` times.
    fn since(&self, count: usize) -> Vec<u32> {
        self.by_clause
            .iter()
            .map(|proofs| proofs.get(count - 1).map_or(u32::MAX, |it| it.0 + 1))
            .collect()
    }
}

pub struct ClauseTables {
    pub catalogue: Arc<Catalogue>,
    pub(super) precedents: Precedents,
    pub(super) uses: Uses,
    /// The uses in which all conditions were facts.
    pub(super) forward_uses: Uses,
    /// The clauses that have such a use.
    pub(super) forward: Vec<ClauseId>,
    /// By clause: the first theorem for which it has been used twice, and five times.
    pub(super) used_since: [Vec<u32>; 2],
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
        let uses = Uses::new(readings.lists(ListKind::Uses, end), clauses.len());
        let forward_uses = Uses::new(readings.lists(ListKind::ForwardUses, end), clauses.len());
        let goes_forwards = |&id: &ClauseId| {
            forward_uses.count(id, end) > 0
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
            used_since: [2, 5].map(|count| uses.since(count)),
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
        let count = Choice::KINDS + self.used_since[0].len();
        (0..count).map(|number| super::column_key(&self.catalogue, ColumnId::new(number))).collect()
    }
}
