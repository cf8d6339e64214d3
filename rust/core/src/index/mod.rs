//! Which assertions are viable for a goal.
//!
//! [`Index`] rules out most by their constructors. A [`Unifier`] decides the rest, or for a ground
//! goal a [`Matcher`].

mod bitsets;
mod matcher;
mod paths;
mod set;
mod situation;
mod statements;
mod unifier;
mod viable;

pub use matcher::Matcher;
pub use paths::Index;
pub use set::{IdSet, LemmaSet};
pub use situation::{Ancestry, Situation};
pub use unifier::{Changes, Checkpoint, Goal, Unifier};
pub use viable::Viable;
