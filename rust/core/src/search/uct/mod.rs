//! Holophrasm's search: the UCT rule for the tree, which asks a [`Guide`] in batches.

mod batch;
mod choices;
mod guide;
mod last_step;
mod moves;
mod run;
mod search;
mod stand_in;
mod worker;

pub use guide::{Goals, Guide, GuideError, Proposals};
pub use run::GuidedRun;
pub use stand_in::StandIn;
