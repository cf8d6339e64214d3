//! The core of mmcore. Each module uses only those listed before it in `docs/architecture.md`.

mod hash;
mod id;
mod ragged;

pub mod database;
pub mod kernel;

pub mod term;

pub mod proof;

pub mod index;

pub mod policy;

pub mod solver;

pub mod dataset;

pub mod search;

pub mod assist;

pub mod layers;

pub mod holophrasm;

pub use ragged::Ragged;

/// The stack that a thread needs to walk the largest terms and proofs that the limits admit.
pub const STACK_SIZE: usize = 256 << 20;
