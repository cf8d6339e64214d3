//! A folder that keeps tables, or the proofs of steps, from run to run.
//!
//! Tables only rank moves, and the kernel checks every proof, so even a forged file cannot make a
//! wrong proof pass.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::ops::Deref;
use std::path::PathBuf;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::SystemTime;

use bytemuck::{cast_slice, cast_slice_mut};
use mmcore_mapping::Mmap;
use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

const SUFFIX: &str = ".readings";
const WORD: usize = size_of::<u64>();

/// Each file in its folder holds words of eight bytes, and then their checksum.
pub struct Cache {
    folder: PathBuf,
    /// The files that were used longest ago are removed, to keep the folder within this.
    max_bytes: u64,
    /// Whether a file has been written since the folder was last pruned.
    has_grown: AtomicBool,
}

/// A table. One that is mapped takes memory only where it is read, and processes share that.
pub enum Words {
    Owned(Vec<u64>),
    /// A whole file, with its checksum.
    Mapped(Mmap),
}

impl Deref for Words {
    type Target = [u64];

    #[inline]
    fn deref(&self) -> &[u64] {
        match self {
            Self::Owned(words) => words,
            Self::Mapped(bytes) => cast_slice(&bytes[..bytes.len() - WORD]),
        }
    }
}

/// A table with one word that holds `count`, and then some half words.
pub fn words_of(count: usize, halves: &[u32]) -> Vec<u64> {
    let mut words = vec![count as u64; 1 + halves.len().div_ceil(2)];
    cast_slice_mut(&mut words[1..])[..halves.len()].copy_from_slice(halves);
    words
}

impl Cache {
    pub fn new(folder: PathBuf, max_bytes: u64) -> Self {
        Self { folder, max_bytes, has_grown: AtomicBool::new(false) }
    }

    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}{SUFFIX}"))
    }

    /// `None` if the file is missing or damaged.
    pub fn load(&self, key: u128) -> Option<Words> {
        let file = File::open(self.path(key)).ok()?;
        if !is_sound(&file, key).ok()? {
            return None;
        }
        // A folder that cannot be written to is still worth reading.
        let _ = file.set_modified(SystemTime::now());
        Some(Words::Mapped(mmcore_mapping::map(&file).ok()?))
    }

    /// Another process may have mapped the file that is there, so a new one takes its place.
    pub fn store(&self, key: u128, words: &[u64]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = tempfile::Builder::new().suffix(SUFFIX).tempfile_in(&self.folder)?;
        file.write_all(cast_slice(words))?;
        file.write_all(&xxh3_64_with_seed(cast_slice(words), key as u64).to_ne_bytes())?;
        file.persist(self.path(key))?;
        self.has_grown.store(true, Relaxed);
        Ok(())
    }

    /// Removes old files, if new ones have been written.
    pub fn prune(&self) {
        if !self.has_grown.swap(false, Relaxed) {
            return;
        }
        let described = |entry: fs::DirEntry| {
            let metadata = entry.metadata().ok()?;
            if !entry.file_name().to_str()?.ends_with(SUFFIX) {
                return None;
            }
            Some((metadata.modified().ok()?, metadata.len(), entry.path()))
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

/// Whether a file has the checksum of its words. Reading it through a mapping would count all of
/// it as this process's memory.
fn is_sound(mut file: &File, key: u128) -> io::Result<bool> {
    let bytes = file.metadata()?.len() as usize;
    if bytes < WORD || !bytes.is_multiple_of(WORD) {
        return Ok(false);
    }
    let mut hash = Xxh3::with_seed(key as u64);
    let mut buffer = [0; 1 << 16];
    let mut left = bytes - WORD;
    while left > 0 {
        let count = left.min(buffer.len());
        file.read_exact(&mut buffer[..count])?;
        hash.update(&buffer[..count]);
        left -= count;
    }
    let mut checksum = [0; WORD];
    file.read_exact(&mut checksum)?;
    Ok(u64::from_ne_bytes(checksum) == hash.digest())
}

/// Where one table is kept, if there is a cache.
#[derive(Clone, Copy, Default)]
pub struct Shelf<'a>(pub Option<(&'a Cache, u128)>);

impl Shelf<'_> {
    /// The place of another table that is made of the same input.
    pub fn beside(self, name: &str) -> Self {
        let own = u128::from(crate::hash::text(name));
        Self(self.0.map(|(cache, key)| (cache, key ^ own)))
    }

    pub fn load(self) -> Option<Words> {
        let (cache, key) = self.0?;
        cache.load(key)
    }

    /// Stores a table that has just been made. A cache that cannot be written costs only time.
    pub fn keep(self, words: Vec<u64>) -> Words {
        let is_stored = self.0.is_some_and(|(cache, key)| cache.store(key, &words).is_ok());
        let mapped = if is_stored { self.load() } else { None };
        mapped.unwrap_or(Words::Owned(words))
    }
}
