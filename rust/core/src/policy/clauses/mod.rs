//! The policy for the clause view. `docs/model.md` describes it.
//!
//! Like the policy for lemmas, it scores a *column* by its row, its traits and its precedents. A
//! column is a clause, or one kind of the other moves. The likeliest moves then get a second look,
//! which compares their conditions with the facts of the goal.

mod examples;
mod features;
mod looks;
mod neighbourhood;
mod network;
mod observer;
mod scorer;
mod tables;

pub use examples::{ClauseDecisions, decisions};
pub(super) use neighbourhood::ClauseNeighbourhood;
pub use network::ClauseNetwork;
pub(super) use scorer::ClauseScorer;
pub use tables::ClauseTables;

use super::ColumnId;
use crate::logic::{Catalogue, ClauseId};
use crate::rules::Choice;

/// How many traits a clause has: those of its lemma, and some of its own.
pub const CLAUSE_TRAITS: usize = super::TRAITS + 8;
/// How many kinds of precedent there is room for.
pub const CLAUSE_PRECEDENTS: usize = 40;
/// The width of the embeddings of a second look.
pub const LOOK_WIDTH: usize = 16;
/// How many numbers sum up a ranking for the critic.
pub const CLAUSE_SUMMARY: usize = CLAUSE_TRAITS + CLAUSE_PRECEDENTS + 16;

fn column(choice: Choice) -> ColumnId {
    match choice {
        Choice::Clause(clause) => ColumnId(Choice::KINDS as u32 + clause.0),
        _ => ColumnId(choice.kind() as u32),
    }
}

fn clause(column: ColumnId) -> Option<ClauseId> {
    column.0.checked_sub(Choice::KINDS as u32).map(ClauseId)
}

/// The key under which a model stores the row of a column.
fn column_key(catalogue: &Catalogue, column: ColumnId) -> u64 {
    clause(column).map_or(column.0.into(), |clause| catalogue[clause].key)
}
