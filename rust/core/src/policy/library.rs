//! What the policy knows about a database, whatever the weights.

use std::sync::Arc;

use rayon::prelude::*;

use super::chunk::{HYPOTHESIS, ListKind, Pair, Reading};
use super::clauses::ClauseTables;
use super::features::Consequent;
use super::precedents::{Precedents, keys};
use super::profiles::Profiles;
use super::readings::Reader;
use super::similarity::{Listing, Similarity};
use super::uses::Uses;
use super::{Decision, replay};
use crate::index::Index;
use crate::logic::{Catalogue, NearbySteps};
use crate::proof::{ProofSource, StoredProofs};
use crate::solver::Move;
use crate::stored::without_glue;
use crate::term::{Context, LemmaId, Theory};

/// This is the only place where a search meets stored proofs, and every lookup in it is bounded
/// by the theorem being proved.
#[derive(Clone)]
pub struct Library {
    pub theory: Arc<Theory>,
    pub index: Arc<Index>,
    pub catalogue: Arc<Catalogue>,
    pub(super) tables: Arc<Tables>,
    /// The same for the clause view, if that was asked for.
    pub(super) clauses: Option<Arc<ClauseTables>>,
}

/// What a library has gathered from the statements and the proofs.
pub(super) struct Tables {
    pub(super) profiles: Profiles,
    pub(super) similarity: Similarity,
    /// For each constructor of the profiles: the lemmas that hold it.
    pub(super) constructors: Vec<Listing>,
    pub(super) precedents: Precedents,
    pub(super) uses: Uses,
    /// By proof: whether the one that was read is the one in the database.
    is_stored: Vec<bool>,
}

impl Library {
    /// A library of the lemmas before `end`. It reads no proofs but those of `reader`. With
    /// `has_clauses` it reads them for the clause view too, if the database has the connectives.
    pub fn new(
        theory: Arc<Theory>,
        index: Arc<Index>,
        catalogue: Arc<Catalogue>,
        end: LemmaId,
        reader: Reader,
        has_clauses: bool,
    ) -> Self {
        let read_clauses = || {
            let is_wanted = has_clauses && theory.syntax.has_connectives();
            is_wanted.then(|| Arc::new(ClauseTables::new(&theory, &index, &catalogue, end, reader)))
        };
        let (tables, clauses) = rayon::join(|| Tables::new(&theory, end, reader), read_clauses);
        if let Some(cache) = reader.cache {
            cache.prune();
        }
        Self { theory, index, catalogue, tables: Arc::new(tables), clauses }
    }

    /// Whether it has read the proofs for the clause view.
    pub fn has_clauses(&self) -> bool {
        self.clauses.is_some()
    }

    /// The key under which a model stores the row of each kind of move, and then of each clause.
    pub fn column_keys(&self) -> Vec<u64> {
        self.clauses.as_ref().map_or_else(Vec::new, |tables| tables.column_keys())
    }

    /// The steps in the proofs of some theorems, as far as those fit into `bytes` of text. A proof
    /// that this library was not given stays unread.
    pub(super) fn steps_of(&self, theorems: &[LemmaId], mut bytes: usize) -> NearbySteps {
        let mut steps = NearbySteps::default();
        for &theorem in theorems.iter().filter(|theorem| self.tables.is_stored[theorem.index()]) {
            let Some(text) = StoredProofs.text(&self.theory, theorem) else { continue };
            if text.len() <= bytes {
                bytes -= text.len();
                if let Some(proof) = without_glue(&self.theory, &self.catalogue, theorem, text) {
                    steps.add(proof);
                }
            }
        }
        steps
    }

    /// The same library, for the new theorem of `overlay`, which lies on this library's theory.
    pub fn under(&self, overlay: Arc<Theory>) -> Self {
        Self { theory: overlay, ..self.clone() }
    }

    /// Whether it has read all that comes before `theorem`.
    pub fn covers(&self, theorem: LemmaId) -> bool {
        theorem <= self.end()
    }

    /// The first lemma that this library has not read. In scores and precedents, this id
    /// stands for using a hypothesis.
    #[inline]
    pub fn end(&self) -> LemmaId {
        LemmaId::new(self.tables.is_stored.len())
    }
}

impl Tables {
    fn new(theory: &Theory, end: LemmaId, reader: Reader) -> Self {
        let read = |proof: LemmaId| {
            let mut pairs = Vec::new();
            let mut used = Vec::new();
            let mut context = Context::new(theory, proof);
            for Decision { situation, choice, .. } in replay(theory, reader.proofs, &mut context) {
                let mut column = HYPOTHESIS;
                if let Move::Lemma(lemma) = choice {
                    column = lemma.into();
                    used.push(lemma.0);
                }
                let last = Consequent::of(theory, &context.terms, situation.goal.term);
                let keys = keys(&context.terms, situation, last);
                pairs.extend(keys.map(|key| Pair::new(key, column)));
            }
            Reading { pairs, uses: used, ..Reading::default() }
        };
        let readings = reader.read_all(theory, end, "lemmas", read);
        let uses = Uses::new(&readings, ListKind::Uses, end, end.index());
        let covered = &theory.lemmas().inherited()[..readings.count];
        let profiles = Profiles::new(theory, covered, readings.shelf.beside("profiles"));
        let shelf = readings.shelf.beside("similarity");
        let (similarity, precedents) = rayon::join(
            || Similarity::new(&theory.terms, covered, shelf),
            || Precedents::new(readings, end.into()),
        );
        let is_stored = |proof| {
            let texts = reader.proofs.text(theory, proof).zip(StoredProofs.text(theory, proof));
            texts.is_some_and(|(read, stored)| std::ptr::eq(read, stored))
        };
        Self {
            is_stored: (0..end.0).into_par_iter().map(LemmaId).map(is_stored).collect(),
            constructors: profiles
                .constructors()
                .iter()
                .map(|&it| similarity.listing(it))
                .collect(),
            profiles,
            similarity,
            precedents,
            uses,
        }
    }
}
