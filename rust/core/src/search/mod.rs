//! The lock-free tree of goals and applications, and the two ways of growing it.
//!
//! The nodes, their states and the way that proofs and deaths move up are common. The rule for
//! descending is not: `uct` is Holophrasm's, which asks a [`Guide`] in batches, and `effort`
//! shares out the solver's work under the fast policy. `docs/search.md` has both.

mod batch;
mod budget;
mod effort;
mod guide;
mod guided;
mod last_step;
mod node;
mod outcome;
mod rounds;
mod searcher;
mod stand_in;
mod tree;
mod uct;
mod view;
mod workers;

pub use budget::Budget;
pub use guide::{Goals, Guide, GuideError, Proposals};
pub use guided::search_without_rounds;
pub use node::{Blue, BlueId, BlueState, Phase, Red, RedId, Tally, Verdict};
pub use outcome::{Finding, Outcome, Stop};
pub use rounds::GuidedRun;
pub use searcher::Searcher;
pub use stand_in::StandIn;
pub use tree::Tree;
pub use view::NodeView;
pub use workers::{Schedule, SolverRun};

#[cfg(feature = "loom")]
use loom::sync::atomic;
#[cfg(not(feature = "loom"))]
use std::sync::atomic;
