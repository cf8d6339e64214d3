//! A folder that keeps readings, or the proofs of steps, from run to run.
//!
//! Readings only rank moves, and the kernel checks every proof, so even a forged file cannot make a
//! wrong proof pass.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;

use bytemuck::{cast_slice, cast_slice_mut};
use xxhash_rust::xxh3::xxh3_64_with_seed;

/// Each file in its folder holds words of eight bytes, and then their checksum.
#[derive(Clone)]
pub struct Cache {
    pub folder: PathBuf,
    /// It tells this build of the program from others, which may read proofs differently.
    pub build: String,
    /// The files that were used longest ago are removed, to keep the folder within this.
    pub max_bytes: u64,
}

fn checksum(key: u128, words: &[u64]) -> u64 {
    xxh3_64_with_seed(cast_slice(words), key as u64)
}

impl Cache {
    fn path(&self, key: u128) -> PathBuf {
        self.folder.join(format!("{key:032x}.readings"))
    }

    /// `None` if the file is missing or damaged.
    pub fn load(&self, key: u128) -> Option<Vec<u64>> {
        let mut file = File::open(self.path(key)).ok()?;
        let bytes = Some(file.metadata().ok()?.len()).filter(|&bytes| bytes <= self.max_bytes)?;
        let mut words = vec![0; bytes as usize / 8];
        file.read_exact(cast_slice_mut(&mut words)).ok()?;
        if words.pop()? != checksum(key, &words) {
            return None;
        }
        // A folder that cannot be written to is still worth reading.
        let _ = file.set_modified(SystemTime::now());
        Some(words)
    }

    /// A file that is cut short fails its checksum, so it can be written in place.
    pub fn store(&self, key: u128, words: &[u64]) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        let mut file = File::create(self.path(key))?;
        file.write_all(cast_slice(words))?;
        file.write_all(&checksum(key, words).to_ne_bytes())
    }

    pub fn prune(&self) {
        let described = |entry: fs::DirEntry| {
            let path = entry.path();
            let metadata = entry.metadata().ok()?;
            if path.extension()? != "readings" {
                return None;
            }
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
