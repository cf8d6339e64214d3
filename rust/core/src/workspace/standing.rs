//! How far each stored proof can be relied on.

use rayon::prelude::*;

use super::Dependencies;
use crate::database::LabelId;
use crate::index::Index;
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
    pub(super) fn new(theory: &Theory, index: &Index, dependencies: &Dependencies) -> Self {
        let report = kernel::verify(&theory.database);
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
