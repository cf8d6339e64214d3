//! What a library takes from each stored proof. Reading the proofs is most of the work of loading.

use rayon::prelude::*;
use xxhash_rust::xxh3::Xxh3;

use super::Cache;
use super::chunk::{CHUNK, Chunk, Pair};
use crate::Ragged;
use crate::database::LabelId;
use crate::proof::ProofSource;
use crate::term::{LemmaId, Theory};

/// One proof in one view. Its lists may be in any order, and may repeat.
#[derive(Default)]
pub struct Reading {
    pub pairs: Vec<Pair>,
    /// The lemmas or clauses that it applies.
    pub uses: Vec<u32>,
    /// The clauses that it applies to facts alone.
    pub forward_uses: Vec<u32>,
}

/// Many proofs in one view. The uses are by proof, sorted and distinct.
#[derive(Default)]
pub struct Readings {
    pub chunks: Vec<Chunk>,
    pub uses: Ragged<u32>,
    pub forward_uses: Ragged<u32>,
}

/// Where a library's proofs come from, and where their readings are kept.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub proofs: &'a dyn ProofSource,
    pub cache: Option<&'a Cache>,
}

/// The readings of one chunk as the cache keeps them: its entries, then each list of uses after its
/// length, and last the number of entries.
fn pack(mut readings: Vec<Reading>) -> Vec<u64> {
    let mut words = Chunk::new(readings.iter().map(|reading| &reading.pairs[..])).entries;
    let entries = words.len();
    for list in readings.iter_mut().flat_map(|it| [&mut it.uses, &mut it.forward_uses]) {
        list.sort_unstable();
        list.dedup();
        words.push(list.len() as u64);
        words.extend(list.iter().map(|&item| u64::from(item)));
    }
    words.push(entries as u64);
    words.shrink_to_fit();
    words
}

/// A chunk and its two lists for each proof, unless `words` are not those of that many proofs.
fn unpack(mut words: Vec<u64>, proofs: usize) -> Option<(Chunk, Ragged<u32>)> {
    let entries = words.pop()? as usize;
    let mut rest = words.get(entries..)?;
    let mut lists = Ragged::default();
    while let Some((&length, tail)) = rest.split_first() {
        let items;
        (items, rest) = tail.split_at_checked(length as usize)?;
        lists.push(items.iter().map(|&item| item as u32));
    }
    words.truncate(entries);
    let is_whole = lists.rows().len() == 2 * proofs;
    is_whole.then_some((Chunk { entries: words }, lists))
}

impl Reader<'_> {
    /// `read` of each lemma before `end`. `view` tells this function from others in the cache.
    ///
    /// A file of the cache holds one chunk. Its name is a hash of the database up to the chunk's
    /// end, so an edit outdates only the files from there on. A database of one chunk is read
    /// quickly, and has no file.
    pub(super) fn read_all(
        self,
        theory: &Theory,
        end: LemmaId,
        view: &str,
        read: impl Fn(LemmaId) -> Reading + Sync,
    ) -> Readings {
        let count = theory.lemmas().inherited().len();
        let cache = self.cache.filter(|_| count > CHUNK);
        let keys = cache.map(|cache| self.keys(theory, end, &[&cache.build, view].concat()));
        let chunk = |number: usize| {
            let last = if cache.is_some() { count } else { end.index() };
            let proofs = number * CHUNK..last.min((number + 1) * CHUNK);
            let file = cache.zip(keys.as_ref().map(|keys| keys[number]));
            let stored = file.and_then(|(cache, key)| unpack(cache.load(key)?, proofs.len()));
            stored.map(|stored| (false, stored)).unwrap_or_else(|| {
                let each = proofs.clone().into_par_iter().map(|at| read(LemmaId::new(at)));
                let words = pack(each.collect());
                let is_stored = file.is_some_and(|(cache, key)| cache.store(key, &words).is_ok());
                (is_stored, unpack(words, proofs.len()).expect("it was just packed"))
            })
        };
        let all: Vec<_> = (0..end.index().div_ceil(CHUNK)).into_par_iter().map(chunk).collect();
        cache.filter(|_| all.iter().any(|chunk| chunk.0)).inspect(|cache| cache.prune());
        let lists = |skipped| {
            let rows = all.iter().flat_map(|(_, (_, lists))| lists.rows());
            rows.skip(skipped).step_by(2).take(end.index()).map(|it| it.iter().copied()).collect()
        };
        let uses = lists(0);
        let forward_uses = lists(1);
        let chunks = all.into_iter().map(|(_, (chunk, _))| chunk).collect();
        Readings { chunks, uses, forward_uses }
    }

    /// The key of each chunk that has a lemma before `end`.
    fn keys(self, theory: &Theory, end: LemmaId, salt: &str) -> Vec<u128> {
        let database = &*theory.database;
        let lemmas = theory.lemmas().inherited();
        let mut hash = Xxh3::new();
        let mut hashed = vec![0; database.sources().len()];
        hash.update(salt.as_bytes());
        let mut statements = 0;
        let key = |(number, chunk): (usize, &[crate::term::Lemma])| {
            let last = chunk[chunk.len() - 1].label.index();
            for statement in (statements..=last).map(|at| &database[LabelId::new(at)]) {
                let file = statement.label.file as usize;
                let end = statement.label.end.max(statement.proof.end) as usize;
                hash.update(&database.sources()[file].text[hashed[file]..end]);
                hashed[file] = end;
            }
            statements = last + 1;
            for (at, lemma) in (number * CHUNK..).zip(chunk) {
                hash.update(&lemma.key.to_le_bytes());
                hash.update(self.proofs.text(theory, LemmaId::new(at)).unwrap_or(b"?"));
            }
            hash.digest128()
        };
        lemmas.chunks(CHUNK).take(end.index().div_ceil(CHUNK)).enumerate().map(key).collect()
    }
}
