//! What is known about each clause in the search for one theorem, before any goal is seen.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::{CLAUSE_TRAITS, ClauseTables, ColumnId, clause};
use crate::logic::ClauseId;
use crate::policy::precedents::{Keys, Nearby};
use crate::policy::traits::{FADING, HINT_WEIGHT, logs};
use crate::policy::{Neighbourhood, Precedent, TRAITS};
use crate::term::{Context, LemmaId};

/// How many of the most similar proofs count as the theorem's twins.
const TWINS: usize = 2;
/// How many clauses count as likely.
const LIKELY: usize = 350;
/// Every clause of this many lemmas before the theorem is a candidate.
const RECENT: u32 = 250;
/// After this many uses, a clause is active even if it is vague; and it is familiar.
const USED: [u32; 2] = [2, 5];

/// How much a clause was used near the theorem.
#[derive(Clone, Copy, Default)]
struct ClauseUsage {
    recent: [f32; 2],
    by_similar: f32,
    by_twins: f32,
}

impl ClauseUsage {
    fn weight(self) -> f32 {
        (0.2 * self.by_similar + 0.2 * self.recent[0] + 0.005 * self.recent[1]).min(1.5)
    }
}

pub struct ClauseNeighbourhood<'a> {
    pub lemmas: Arc<Neighbourhood<'a>>,
    pub tables: &'a ClauseTables,
    theorem: LemmaId,
    /// By clause: how many earlier proofs use it.
    uses: Vec<u32>,
    usage: Vec<ClauseUsage>,
    /// Bitsets of the clauses that are candidates: at most goals, and at those that very many fit.
    pub active: Vec<u64>,
    pub familiar: Vec<u64>,
    /// The clauses that a proof is most likely to use, with their weights.
    pub likely: Vec<(ClauseId, f32)>,
    /// The clauses of the lemmas that the author names, in order.
    pub hinted: Vec<ClauseId>,
    nearby: Nearby,
    twins: Nearby,
}

impl<'a> ClauseNeighbourhood<'a> {
    pub fn new(
        lemmas: Arc<Neighbourhood<'a>>,
        tables: &'a ClauseTables,
        context: &Context,
    ) -> Self {
        let catalogue = &*tables.catalogue;
        let theorem = context.theorem;
        let count = catalogue.before(theorem).len();
        let mut usage = vec![ClauseUsage::default(); count];
        let uses = |proof: LemmaId| tables.uses.of::<ClauseId>(proof);
        let mut weights = FxHashMap::<ClauseId, f32>::default();
        for (rank, &(proof, weight)) in lemmas.similar.iter().enumerate() {
            for clause in uses(proof) {
                usage[clause.index()].by_similar += weight;
                usage[clause.index()].by_twins +=
                    if rank < TWINS { lemmas.similarity(proof) } else { 0.0 };
                weights.insert(clause, 0.0);
            }
        }
        for (distance, proof) in
            (0..theorem.0).rev().map(LemmaId).take(5 * FADING[1] as usize).enumerate()
        {
            let [near, far] = FADING.map(|length| (-(distance as f32 / length).min(30.0)).exp());
            for clause in uses(proof) {
                let recent = &mut usage[clause.index()].recent;
                *recent = [recent[0] + near, recent[1] + far];
                weights.extend((distance < 100).then_some((clause, 0.0)));
            }
        }
        let recent = (theorem.0.saturating_sub(RECENT)..theorem.0).map(LemmaId);
        for lemma in lemmas.likely().iter().map(|likely| likely.0).chain(recent) {
            for form in catalogue.forms_of(lemma).map(|form| &catalogue[form]) {
                let weight = weights.entry(form.clause).or_default();
                *weight = weight.max(if form.is_flipped { 0.0 } else { lemmas.nearness(lemma) });
            }
        }

        let mut hinted = Vec::new();
        for &hint in context.hints.iter().filter(|&&hint| hint < theorem) {
            hinted.extend(catalogue.forms_of(hint).map(|form| catalogue[form].clause));
        }
        hinted.sort_unstable();
        hinted.dedup();
        for &clause in &hinted {
            usage[clause.index()].by_similar += HINT_WEIGHT;
            weights.entry(clause).or_default();
        }

        let uses = tables.uses.counts_before(theorem);
        let [mut active, mut familiar] = USED.map(|least| -> Vec<u64> {
            let word = |chunk: &[u32]| {
                chunk.iter().rfold(0, |word, &uses| word << 1 | u64::from(uses >= least))
            };
            uses[..count].chunks(64).map(word).collect()
        });
        for (at, word) in active.iter_mut().enumerate() {
            let existing = u64::MAX >> (64 - (count - 64 * at).min(64));
            *word |= existing & !tables.vague[at];
        }
        for set in [&mut active, &mut familiar] {
            for clause in weights.keys() {
                set[clause.index() / 64] |= 1 << (clause.0 % 64);
            }
            for (word, equational) in set.iter_mut().zip(&tables.equational) {
                *word &= !equational;
            }
        }

        let is_lead =
            |&clause: &ClauseId| !catalogue[clause].is_vague && !catalogue[clause].is_equational;
        let weighed = weights
            .into_iter()
            .map(|(clause, near)| (clause, near + usage[clause.index()].weight()));
        let mut likely: Vec<_> = weighed.filter(|it| it.1 > 0.02 && is_lead(&it.0)).collect();
        likely.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(b.0.cmp(&a.0)));
        likely.truncate(LIKELY);

        let twins = lemmas
            .similar
            .iter()
            .take(TWINS)
            .map(|&(proof, _)| (proof, 4.0 * lemmas.similarity(proof).powi(2)));
        let twins = tables.precedents.nearby(theorem, twins);
        let nearby = tables.precedents.nearby(theorem, lemmas.nearby_proofs());
        Self {
            lemmas,
            tables,
            theorem,
            uses,
            usage,
            active,
            familiar,
            likely,
            hinted,
            nearby,
            twins,
        }
    }

    /// From now on, the twins count only as two of the similar proofs.
    pub fn forget_twins(&mut self) {
        self.twins = self.tables.precedents.nearby(self.theorem, std::iter::empty());
        for usage in self.usage.iter_mut() {
            usage.by_twins = 0.0;
        }
    }

    /// The clauses by which facts should be derived, the best first.
    pub fn forward(&self) -> Vec<ClauseId> {
        let uses = &self.tables.forward_uses;
        let mut near = FxHashMap::<ClauseId, f32>::default();
        let counts = uses.counts_before(self.theorem);
        for (proof, weight) in self.lemmas.nearby_proofs() {
            for clause in uses.of(proof) {
                *near.entry(clause).or_default() += weight;
            }
        }
        near.extend(self.hinted.iter().map(|&clause| (clause, HINT_WEIGHT)));
        let weigh = |&clause: &ClauseId| {
            let count = counts[clause.index()] as f32;
            let usage = self.usage.get(clause.index())?;
            let weight = near.get(&clause).unwrap_or(&0.0)
                + 0.02 * count.sqrt()
                + 0.01 * usage.recent[1].min(count);
            (weight > 0.06).then_some((weight, clause))
        };
        let mut weighed: Vec<_> = self.tables.forward.iter().filter_map(weigh).collect();
        weighed.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        weighed.into_iter().map(|entry| entry.1).collect()
    }

    /// How many earlier proofs use a clause.
    pub fn uses(&self, clause: ClauseId) -> usize {
        self.uses[clause.index()] as usize
    }

    /// A rough guess at how likely a clause is, without a network.
    pub fn prior(&self, clause: ClauseId) -> f32 {
        let usage = self.usage[clause.index()];
        let lemma = self.tables.catalogue[clause].lemma;
        let common = USED.iter().filter(|&&least| self.uses[clause.index()] >= least).count();
        0.1 + 0.2 * common as f32 + 6.0 * usage.weight() + 3.0 * self.lemmas.nearness(lemma)
    }

    /// The traits of a column. Stored weights depend on their order and scale.
    pub fn traits(&self, context: &Context, column: ColumnId) -> [f32; CLAUSE_TRAITS] {
        let mut traits = [0.0; CLAUSE_TRAITS];
        let catalogue = &*self.tables.catalogue;
        let Some(id) = clause(column) else { return traits };
        let Some(form) = catalogue.leading(context, id).map(|form| catalogue.source(form)) else {
            return traits;
        };
        let usage = self.usage[id.index()];
        let uses = self.uses(id) as f32;
        traits[..TRAITS].copy_from_slice(&self.lemmas.traits(form.lemma));
        let [near, far] = usage.recent;
        let counts = [uses, near, far, usage.by_similar, 0.0, 0.0, 0.0, 0.0];
        let [log_uses, near, far, by_similar, ..] = logs(counts.map(|count| 1.0 + count));
        traits[TRAITS..].copy_from_slice(&[
            log_uses / 3.0,
            f32::from(uses == 0.0),
            near,
            far / 2.0,
            by_similar,
            usage.by_twins,
            f32::from(form.is_flipped),
            f32::from(catalogue[id].is_vague),
        ]);
        traits
    }

    /// Appends the precedents for `keys`, and returns a bit for each kind that has any.
    #[inline]
    pub fn precedents(&mut self, keys: Keys, out: &mut Vec<Precedent>) -> u64 {
        self.tables.precedents.find(keys, &mut self.nearby, out) | self.twins.find_again(keys, out)
    }

    /// The strength of the best precedent that the nearby proofs have for this key.
    pub fn nearby_weight(&self, key: u32) -> f32 {
        self.nearby.strongest(key)
    }
}
