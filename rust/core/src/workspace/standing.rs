//! How far each stored proof can be relied on.

use super::Dependencies;
use crate::database::{Database, LabelId};
use crate::kernel;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// An axiom, a hypothesis, or a theorem with a complete proof that the kernel accepts.
    Sound,
    /// Its proof holds a `?`.
    Open,
    /// The kernel rejects its proof.
    Wrong,
}

/// Both lists are by label.
pub struct Standings {
    own: Vec<Standing>,
    worst: Vec<Standing>,
}

impl Standings {
    pub(super) fn new(database: &Database, dependencies: &Dependencies) -> Self {
        let (report, mut own) =
            (kernel::verify(database), vec![Standing::Sound; database.statement_count()]);
        report.incomplete.iter().for_each(|label| own[label.index()] = Standing::Open);
        report.wrong.iter().for_each(|label| own[label.index()] = Standing::Wrong);
        let mut worst = own.clone();
        for (label, _) in database.statements() {
            let below = dependencies.of(label).iter().map(|cited| worst[cited.index()]);
            worst[label.index()] = below.fold(own[label.index()], Standing::max);
        }
        Self { own, worst }
    }

    /// The standing of the statement's own proof.
    pub fn own(&self, label: LabelId) -> Standing {
        self.own[label.index()]
    }

    /// The worst standing among the statement and all that it depends on.
    pub fn worst(&self, label: LabelId) -> Standing {
        self.worst[label.index()]
    }
}
