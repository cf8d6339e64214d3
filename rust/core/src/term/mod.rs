//! Formulas as hash-consed trees, and the operations of logic on them.
//!
//! A database's assertions are parsed once, as patterns over work variables, and frozen in a
//! [`Theory`]. A search adds its own terms on top, in its [`Context`]. A term is never copied to
//! rename its variables: a [`Bound`] pairs it with the offset of their slots in the [`Bindings`].

mod arena;
mod bindings;
mod context;
pub mod conventions;
mod disjoint;
mod grammar;
mod parser;
mod rules;
mod theory;
mod tokens;

pub use arena::{Head, Node, Sort, TermId, Terms};
pub use bindings::{Bindings, Bound, Mark};
pub use context::Context;
pub use conventions::{Connectives, Glue, Numerals, PROVABLE};
pub(crate) use disjoint::bits;
pub use disjoint::{Apart, Conditions};
pub use grammar::{Constructor, Grammar, Piece};
pub use theory::{Rule, RuleId, Theory};
pub use tokens::{MAX_DEPTH, TokenError};
