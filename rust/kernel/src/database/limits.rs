//! The most that a database may ask of the reader and the kernel. Each is far above set.mm's needs.

/// Bytes, in all files together.
pub const BYTES: usize = 1 << 30;
/// Blocks that are open at once.
pub const BLOCKS: usize = 1000;
/// Files that are being read at once.
pub const INCLUDES: usize = 100;
/// Variables in one `$d` statement.
pub const DISJOINT: usize = 1000;
/// The symbols of the `$e` and `$d` statements in force, and the mandatory pairs, summed over all
/// assertions. Without a limit, frames could grow as the square of a file, or as its cube.
pub const FRAMES: usize = 1 << 27;
/// The symbols that checking one proof builds or compares.
pub const PROOF: usize = 1 << 26;
