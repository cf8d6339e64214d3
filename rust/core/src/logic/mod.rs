//! The natural deduction that all rules share. `docs/clauses.md` gives its reasons.
//!
//! A goal is a sequent: some assumptions, and one formula. A lemma is a *clause*: some conditions,
//! and a conclusion. The `catalogue` holds a database's clauses. A `derivation` is a proof by
//! clauses, without propositional glue. The `facts` hold what follows from each list of
//! assumptions. A `record` carries a step of a derivation to other threads, and `writing` puts the
//! glue into a finished proof.

mod path;
mod statement;

pub(crate) mod catalogue;

pub(crate) mod derivation;

pub(crate) mod record;

mod writing;

mod facts;

pub use catalogue::{Catalogue, Clause, ClauseId, Condition, Form, FormId, Pattern, Reach, Schema};
pub use derivation::{Deduction, DeductionId, Derivation, Reason};
pub use facts::{
    Advice, Facts, Known, LocalClause, NearbyProof, NearbySteps, Scope, ScopeId, free_variables,
    split_assumptions,
};
pub use path::{Elimination, Path, Place};
pub use statement::{find_lemma, signature};
pub use writing::{write_derivation, write_glue};
