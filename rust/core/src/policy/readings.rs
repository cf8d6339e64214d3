//! What a library takes from each stored proof. Reading the proofs is most of the work of loading.

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::Cache;
use super::cache::Shelf;
use super::chunk::{CHUNK, Chunk, ListKind, Reading};
use crate::database::LabelId;
use crate::proof::ProofSource;
use crate::term::{LemmaId, Theory};

/// The version of all that a library keeps in the cache. It is part of every key, and must rise
/// whenever a proof would be read differently, or a table laid out differently.
const FORMAT: u32 = 2;
/// With a cache, a library reads a multiple of this many chunks. So theorems that lie near each
/// other share the finished tables.
const STRIDE: usize = 8;

/// Many proofs in one view.
pub struct Readings<'a> {
    pub chunks: Vec<Chunk>,
    /// How many lemmas they cover. That may be more than were asked for.
    pub count: usize,
    /// The place of the tables that are made of them.
    pub shelf: Shelf<'a>,
}

impl Readings<'_> {
    pub fn list(&self, kind: ListKind, proof: usize) -> &[u64] {
        self.chunks[proof / CHUNK].list(kind, proof % CHUNK)
    }
}

/// Where a library's proofs come from, and where their readings are kept.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub proofs: &'a dyn ProofSource,
    pub cache: Option<&'a Cache>,
}

impl<'a> Reader<'a> {
    /// `read` of each lemma before `end`. `view` tells this function from others in the cache.
    ///
    /// A file of the cache holds one chunk. Its name is a hash of the database up to the chunk's
    /// end, so an edit outdates only the chunks from there on. A database of one chunk is read
    /// quickly, and has no file.
    pub(super) fn read_all(
        self,
        theory: &Theory,
        end: LemmaId,
        view: &str,
        read: impl Fn(LemmaId) -> Reading + Sync,
    ) -> Readings<'a> {
        let all = theory.lemmas().inherited().len();
        let mut count = end.index();
        let mut shelves = vec![Shelf::default(); count.div_ceil(CHUNK)];
        if let Some(cache) = self.cache.filter(|_| all > CHUNK) {
            // The first chunks alone are read so quickly that rounding up would only slow them.
            let unit = if count > STRIDE * CHUNK { STRIDE * CHUNK } else { CHUNK };
            count = count.next_multiple_of(unit).min(all);
            let keys = self.keys(theory, count, &format!("{FORMAT} {view}"));
            shelves = keys.into_iter().map(|key| Shelf(Some((cache, key)))).collect();
        }
        let chunk = |(number, shelf): (usize, &Shelf)| {
            Chunk(shelf.load().unwrap_or_else(|| {
                let proofs = (number * CHUNK..count.min((number + 1) * CHUNK)).into_par_iter();
                let readings: Vec<_> = proofs.map(|proof| read(LemmaId::new(proof))).collect();
                shelf.keep(Chunk::pack(&readings))
            }))
        };
        let chunks = shelves.par_iter().enumerate().map(chunk).collect();
        Readings { chunks, count, shelf: shelves.last().copied().unwrap_or_default() }
    }

    /// The key of each chunk of the first `count` lemmas.
    fn keys(self, theory: &Theory, count: usize, salt: &str) -> Vec<u128> {
        let database = &*theory.database;
        let mut hash = Xxh3::new();
        hash.update(salt.as_bytes());
        // By file: how much of it has been hashed, and how much the statements so far cover.
        let mut hashed = vec![0; database.sources().len()];
        let mut covered = hashed.clone();
        let mut statements = 0;
        let mut keys = Vec::new();
        for (number, chunk) in theory.lemmas().inherited()[..count].chunks(CHUNK).enumerate() {
            let last = chunk[chunk.len() - 1].label.index();
            for statement in (statements..=last).map(|at| &database[LabelId::new(at)]) {
                let end = statement.label.end.max(statement.proof.end);
                covered[statement.label.file as usize] = end as usize;
            }
            statements = last + 1;
            for (file, source) in database.sources().iter().enumerate() {
                hash.update(&source.text[hashed[file]..covered[file]]);
            }
            hashed.clone_from(&covered);
            for (at, lemma) in (number * CHUNK..).zip(chunk) {
                hash.update(&lemma.key.to_le_bytes());
                let stored = database.bytes(database[lemma.label].proof);
                match self.proofs.text(theory, LemmaId::new(at)) {
                    Some(text) if std::ptr::eq(text, stored) => hash.update(b"$"),
                    text => hash.update(text.unwrap_or(b"?")),
                }
            }
            keys.push(hash.digest128());
        }
        keys
    }
}
