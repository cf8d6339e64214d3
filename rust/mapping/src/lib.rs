//! The project's one `unsafe` call. The kernel does not depend on this crate.

use std::fs::File;
use std::io;

pub use memmap2::Mmap;

/// Maps a file that is only ever replaced as a whole or removed, and never written in place.
pub fn map(file: &File) -> io::Result<Mmap> {
    // SAFETY: The bytes of a mapping must not change while it lives. The cache writes each file
    // under another name and then renames it, so a file that is open keeps its bytes.
    unsafe { Mmap::map(file) }
}
