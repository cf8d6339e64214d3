//! The core of mmcore. Each module uses only those that are declared before it here.

pub use mmcore_kernel::{self as kernel, database};

pub mod hash;
mod ragged;
mod render;

pub mod term;

pub mod notation;

pub mod sketch;

pub mod proof;

pub mod index;

pub mod arrays;

pub mod settings;

pub mod logic;

pub mod rules;

pub mod stored;

pub mod solver;

pub mod policy;

pub mod search;

pub mod workspace;

pub mod assist;

pub mod environment;

pub mod finding;

pub use ragged::Ragged;
pub use render::render;

/// The stack that a thread needs to walk the deepest terms and proofs that the limits admit. It is
/// no larger, because a limit on a process's address space counts every thread's stack in full.
pub const STACK_SIZE: usize = 32 << 20;
