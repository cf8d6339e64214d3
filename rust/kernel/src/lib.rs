//! Reads Metamath databases, and verifies proofs as strings of symbols.
//!
//! Soundness rests on this crate alone. It knows nothing of grammars, terms or search, and every
//! proof that mmcore hands out has passed [`check`] as text.

mod id;

pub mod database;

mod decode;
mod disjoint;
mod machine;
mod uncompressed;
mod verify;

pub use decode::{Op, citations, decode, is_open};
pub use verify::{Report, Verdict, check, verify, verify_one, verify_some};
