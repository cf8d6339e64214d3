//! How a run searches, under either rule.

use super::Budget;
use crate::rules::{self, Rules};
use crate::settings::Settings;

#[derive(Clone, Copy)]
pub struct Schedule {
    /// For each theorem.
    pub budget: Budget,
    pub threads: usize,
    /// How many theorems the solver has in progress at once. More than `threads` serve only a model
    /// whose searches wait for each other.
    pub breadth: usize,
    /// Whether outcomes show their trees.
    pub keeps_views: bool,
    pub settings: Settings,
    /// Only the solver asks them; the paper's rule has none.
    pub rules: Rules<'static>,
}

impl Schedule {
    /// A schedule with the default settings and all rules.
    pub fn new(budget: Budget, threads: usize) -> Self {
        let settings = Settings::default();
        Self { budget, threads, breadth: threads, keeps_views: false, settings, rules: rules::ALL }
    }
}
