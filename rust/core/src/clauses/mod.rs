//! Proving without propositional glue. `docs/clauses.md` gives the rules and their reasons.
//!
//! A goal is a set of assumptions and one formula, and a lemma is a *clause*: some conditions, and
//! a conclusion. The `catalogue` holds a database's clauses, and the `view` applies them in one
//! search. `stored` takes the glue out of stored proofs, and `writing` puts it into found ones.

mod catalogue;
mod derivation;
mod logic;
mod path;
mod record;
mod stored;
mod view;
mod writing;

pub use catalogue::{Catalogue, Clause, ClauseId, Condition, Form, FormId, Reach};
pub use logic::Logic;
pub use path::{Path, Place};
pub use stored::{Decision, replay};
pub use view::{Application, Choice, Origin, Scope, Site, View, unify_conclusion};
pub use writing::{rewrite_stored, write_glue};
