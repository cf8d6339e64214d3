//! What a library takes from each stored proof, and the folder that keeps it from run to run.
//!
//! Reading the proofs is most of the time that loading takes. Readings only rank moves, so even a
//! forged one cannot make a proof pass.

use std::fs::{self, File};
use std::path::PathBuf;
use std::time::SystemTime;

use rayon::prelude::*;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use super::occurrences::Pair;
use crate::database::LabelId;
use crate::proof::ProofSource;
use crate::term::{LemmaId, Theory};

/// How many proofs share a file. A database with fewer is read quickly, and has no file.
const CHUNK: usize = 512;
/// In a reading's pairs, this stands for using a hypothesis.
pub const HYPOTHESIS: LemmaId = LemmaId(u32::MAX);

/// One proof in one view. Each list is sorted, and holds nothing twice.
#[derive(Default)]
pub struct Reading {
    pub pairs: Box<[Pair]>,
    /// The lemmas or clauses that it applies.
    pub uses: Box<[u32]>,
    /// The clauses that it applies to facts alone.
    pub forward_uses: Box<[u32]>,
}

/// Each file in its folder holds the readings of one chunk. Its name is a hash of the database up to
/// the chunk's end, so an edit outdates only the files from there on.
#[derive(Clone)]
pub struct Cache {
    pub folder: PathBuf,
    /// It tells this build of the program from others, which may read proofs differently.
    pub build: String,
    /// The files that were used longest ago are removed, to keep the folder within this.
    pub max_bytes: u64,
}

/// Where a library's proofs come from, and where their readings are kept.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub proofs: &'a dyn ProofSource,
    pub cache: Option<&'a Cache>,
}

impl Reader<'_> {
    /// `read` of each lemma before `end`. It may name only numbers below `bound`.
    pub(super) fn read_all(
        self,
        (theory, end): (&Theory, LemmaId),
        (view, bound): (&str, usize),
        read: impl Fn(LemmaId) -> Reading + Sync,
    ) -> Vec<Reading> {
        let count = theory.lemmas().inherited().len();
        let afresh = |start, end| (start..end).into_par_iter().map(|at| read(LemmaId::new(at)));
        let Some(cache) = self.cache.filter(|_| count > CHUNK) else {
            return afresh(0, end.index()).collect();
        };
        let chunk = |(number, key): (usize, u128)| {
            let (start, end) = (number * CHUNK, count.min((number + 1) * CHUNK));
            let stored = cache.load(key, bound).filter(|stored| stored.len() == end - start);
            let is_new = stored.is_none();
            let readings = stored.unwrap_or_else(|| afresh(start, end).collect());
            (is_new && cache.store(key, &readings).is_ok(), readings)
        };
        let keys = self.keys(theory, end, &[&cache.build, view].concat());
        let chunks: Vec<_> = keys.into_par_iter().enumerate().map(chunk).collect();
        if chunks.iter().any(|chunk| chunk.0) {
            cache.prune();
        }
        chunks.into_iter().flat_map(|chunk| chunk.1).take(end.index()).collect()
    }

    /// The key of each chunk that has a lemma before `end`.
    fn keys(self, theory: &Theory, end: LemmaId, salt: &str) -> Vec<u128> {
        let (database, lemmas) = (&*theory.database, theory.lemmas().inherited());
        let (mut hash, mut hashed) = (Xxh3::new(), vec![0; database.sources().len()]);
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

/// A file is a checksum, and then for each list its length and its items, all in eight bytes each.
impl Cache {
    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.readings"))
    }

    /// `None` if the file is missing or damaged.
    fn load(&self, key: u128, bound: usize) -> Option<Vec<Reading>> {
        let bytes = fs::read(self.path(key)).ok()?;
        let (checksum, mut words) = bytes.as_chunks::<8>().0.split_first()?;
        (*checksum == Self::checksum(key, &bytes[8..])).then_some(())?;
        let mut readings = Vec::new();
        while !words.is_empty() {
            let mut list = || {
                let (length, rest) = words.split_first()?;
                let items;
                (items, words) = rest.split_at_checked(u64::from_le_bytes(*length) as usize)?;
                Some(items.iter().map(|item| u64::from_le_bytes(*item)))
            };
            let pairs: Box<[_]> = list()?.map(Pair).collect();
            let [uses, forward_uses]: [Box<[_]>; 2] =
                [list()?, list()?].map(|items| items.map(|item| item as u32).collect());
            let named = pairs.iter().map(|pair| pair.lemma().0).filter(|&it| it != HYPOTHESIS.0);
            let mut named = named.chain(uses.iter().chain(&forward_uses).copied());
            (named.all(|it| (it as usize) < bound) && pairs.is_sorted()).then_some(())?;
            readings.push(Reading { pairs, uses, forward_uses });
        }
        // A folder that cannot be written to is still worth reading.
        let _ = File::open(self.path(key)).and_then(|file| file.set_modified(SystemTime::now()));
        Some(readings)
    }

    /// A file that is cut short fails its checksum, so it can be written in place.
    fn store(&self, key: u128, readings: &[Reading]) -> std::io::Result<()> {
        let mut words = Vec::new();
        for Reading { pairs, uses, forward_uses } in readings {
            words.push(pairs.len() as u64);
            words.extend(pairs.iter().map(|pair| pair.0));
            for list in [uses, forward_uses] {
                words.push(list.len() as u64);
                words.extend(list.iter().map(|&item| u64::from(item)));
            }
        }
        let body: Vec<_> = words.into_iter().flat_map(u64::to_le_bytes).collect();
        fs::create_dir_all(&self.folder)?;
        fs::write(self.path(key), [&Self::checksum(key, &body)[..], &body].concat())
    }

    fn checksum(key: u128, body: &[u8]) -> [u8; 8] {
        xxh3_64_with_seed(body, key as u64).to_le_bytes()
    }

    fn prune(&self) {
        let described = |entry: fs::DirEntry| {
            let (path, metadata) = (entry.path(), entry.metadata().ok()?);
            (path.extension()? == "readings").then_some(())?;
            Some((metadata.modified().ok()?, metadata.len(), path))
        };
        let entries = fs::read_dir(&self.folder).into_iter().flatten().flatten();
        let mut files: Vec<_> = entries.filter_map(described).collect();
        files.sort_unstable();
        let mut bytes = 0;
        for (_, size, path) in files.into_iter().rev() {
            bytes += size;
            if bytes > self.max_bytes {
                let _ = fs::remove_file(path);
            }
        }
    }
}
