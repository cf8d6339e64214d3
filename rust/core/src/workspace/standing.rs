//! How far each stored proof can be relied on.

use rayon::prelude::*;

use super::Dependencies;
use crate::database::LabelId;
use crate::index::Index;
use crate::kernel::Report;
use crate::term::{Context, Theory};
use crate::{kernel, rules};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// An axiom, a hypothesis, or a theorem with a complete proof that the kernel accepts.
    Sound,
    /// Its proof holds a `?`.
    Open,
    /// Its proof holds a `?`, and its statement has a counterexample.
    False,
    /// The kernel rejects its proof.
    Wrong,
}

/// Both lists are by label.
pub struct Standings {
    own: Vec<Standing>,
    worst: Vec<Standing>,
}

impl Standings {
    /// It verifies every stored proof.
    pub(super) fn verified(theory: &Theory, index: &Index, dependencies: &Dependencies) -> Self {
        Self::new(theory, index, dependencies, kernel::verify(&theory.database))
    }

    /// It verifies only the proofs that hold a `?`, and presumes that the others are sound.
    pub(super) fn presumed(theory: &Theory, index: &Index, dependencies: &Dependencies) -> Self {
        let database = &*theory.database;
        let labels = (0..database.statement_count()).into_par_iter().map(LabelId::new);
        let open: Vec<_> = labels.filter(|&label| kernel::is_open(database, label)).collect();
        Self::new(theory, index, dependencies, kernel::verify_some(database, &open))
    }

    fn new(theory: &Theory, index: &Index, dependencies: &Dependencies, report: Report) -> Self {
        let is_false = |theorem| {
            rules::refutation(theory, index, Context::new(theory, theorem), &|| false).is_some()
        };
        let of_open = |&label: &LabelId| match theory.lemma_id(label) {
            Some(theorem) if is_false(theorem) => (label, Standing::False),
            _ => (label, Standing::Open),
        };
        let mut own = vec![Standing::Sound; theory.database.statement_count()];
        for (label, standing) in report.incomplete.par_iter().map(of_open).collect::<Vec<_>>() {
            own[label.index()] = standing;
        }
        for label in report.wrong {
            own[label.index()] = Standing::Wrong;
        }
        Self::from_own(own, dependencies)
    }

    /// The same, once `theorem` has a complete proof. `dependencies` already tell what that cites.
    pub(super) fn with_proved(&self, theorem: LabelId, dependencies: &Dependencies) -> Self {
        let mut own = self.own.clone();
        own[theorem.index()] = Standing::Sound;
        Self::from_own(own, dependencies)
    }

    fn from_own(own: Vec<Standing>, dependencies: &Dependencies) -> Self {
        let mut worst = own.clone();
        let first_flaw = own.iter().position(|&standing| standing > Standing::Sound);
        for index in first_flaw.unwrap_or(own.len())..own.len() {
            let cited = dependencies.of(LabelId::new(index)).iter();
            worst[index] = cited.map(|lemma| worst[lemma.index()]).fold(own[index], Standing::max);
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

    /// The theorems without a sound proof of their own among `lemmas` and all that they depend on.
    pub fn flaws_under(&self, dependencies: &Dependencies, lemmas: &[LabelId]) -> Vec<LabelId> {
        let mut labels = dependencies.closure(lemmas, |label| self.worst(label) > Standing::Sound);
        labels.retain(|&label| self.own(label) > Standing::Sound);
        labels
    }
}
