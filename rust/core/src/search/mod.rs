//! The lock-free tree of goals and applications, and the two rules for growing it.
//!
//! [`tree`] has the nodes, and the way that proofs and failures move up through them. [`best_first`]
//! shares out the solver's work under the default model. [`uct`] is Holophrasm's rule, which asks a
//! guide in batches. `docs/search.md` describes all three.

mod clock;

mod budget;

pub mod tree;

mod outcome;
mod schedule;
mod stop;

pub mod best_first;
pub mod reranking;
pub mod uct;

pub use budget::Budget;
pub use outcome::{Finding, Outcome, StepReport, StepStatus};
pub use schedule::Schedule;
pub use stop::Stop;

/// How long a thread sleeps when the others in its tree hold all that can be done.
const NAP: std::time::Duration = std::time::Duration::from_micros(50);
