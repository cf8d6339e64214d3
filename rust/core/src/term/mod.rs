//! Formulas as hash-consed trees, and the operations of logic on them.
//!
//! A database's assertions are parsed once, as patterns over work variables, and frozen in a
//! [`Theory`]. A search adds its own terms on top, in its [`Context`]. A term is never copied to
//! rename its variables: a [`Bound`] pairs it with the offset of their slots in the [`Bindings`].

mod arena;
mod bindings;
mod context;
pub mod conventions;
mod dependence;
mod disjoint;
mod fault;
mod grammar;
mod lemmas;
mod parser;
mod sequent;
mod syntax;
mod theory;
mod tokens;

pub use arena::{Head, Node, Sort, TermId, Terms};
pub use bindings::{Bindings, Bound, Mark};
pub use context::{Citation, Context, Focus};
pub use conventions::PROVABLE;
pub(crate) use disjoint::bits;
pub use disjoint::{Conditions, Disjointness};
pub use fault::{LeftOut, SyntaxFault};
pub use grammar::{Constructor, Grammar, Piece};
pub use syntax::{Compound, Formulas, Operator, Syntax};
pub use theory::{Lemma, LemmaId, Theory};
pub use tokens::{MAX_DEPTH, Speller, Token, TokenError};
