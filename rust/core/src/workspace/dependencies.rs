//! Which assertions each stored proof cites, and so depends on.

use rayon::prelude::*;
use rustc_hash::FxHashSet;

use crate::database::{Database, Kind, LabelId};
use crate::term::conventions::{DEFINITION_PREFIX, PROVABLE};
use crate::{Ragged, kernel};

/// By label: the assertions that its stored proof cites. All of them come before it.
pub struct Dependencies(Ragged<LabelId>);

/// The assertions that `text`, a proof of `theorem`, cites.
pub fn cited(database: &Database, theorem: LabelId, text: &[u8]) -> Vec<LabelId> {
    let mut labels = kernel::citations(database, theorem, text);
    labels.retain(|&label| !database[label].is_hypothesis());
    labels
}

impl Dependencies {
    pub(super) fn new(database: &Database) -> Self {
        let read = |label| cited(database, label, database.bytes(database[label].proof));
        let all = (0..database.statement_count()).into_par_iter().map(LabelId::new);
        Self(all.map(read).collect::<Vec<_>>().into_iter().collect())
    }

    /// The same, once `theorem` has a proof that cites `lemmas`.
    pub(super) fn with(&self, theorem: LabelId, lemmas: &[LabelId]) -> Self {
        let mut rows = Ragged::default();
        for (index, row) in self.0.rows().enumerate() {
            let row = if index == theorem.index() { lemmas } else { row };
            rows.push(row.iter().copied());
        }
        Self(rows)
    }

    /// The assertions that the stored proof of `label` cites itself.
    pub fn of(&self, label: LabelId) -> &[LabelId] {
        self.0.row(label.index())
    }

    /// By label: whether it is one of `sources`, or depends on one.
    pub fn dependents(&self, sources: impl IntoIterator<Item = LabelId>) -> Vec<bool> {
        let mut marked = vec![false; self.0.rows().len()];
        for source in sources {
            marked[source.index()] = true;
        }
        let first = marked.iter().position(|&mark| mark).unwrap_or(marked.len());
        for label in first..marked.len() {
            marked[label] =
                marked[label] || self.0.row(label).iter().any(|cited| marked[cited.index()]);
        }
        marked
    }

    /// How many later statements depend on `axiom` only through the stored proof of `theorem`.
    pub fn count_relieved(&self, theorem: LabelId, axiom: LabelId) -> usize {
        let before = self.dependents([axiom]);
        let mut after = before.clone();
        after[theorem.index()] = false;
        let later = theorem.index() + 1..before.len();
        for label in later.clone().filter(|&label| before[label]) {
            after[label] = self.0.row(label).iter().any(|cited| after[cited.index()]);
        }
        later.filter(|&label| before[label] != after[label]).count()
    }

    /// `lemmas` and all that they depend on, in file order. Only the assertions that `follow` admits
    /// are listed and looked into.
    pub fn closure(&self, lemmas: &[LabelId], follow: impl Fn(LabelId) -> bool) -> Vec<LabelId> {
        let mut seen = FxHashSet::default();
        let mut pending = lemmas.to_vec();
        while let Some(label) = pending.pop() {
            if follow(label) && seen.insert(label) {
                pending.extend(self.of(label));
            }
        }
        let mut labels: Vec<_> = seen.into_iter().collect();
        labels.sort_unstable();
        labels
    }

    /// The axioms that `text`, a proof of `theorem`, depends on.
    pub fn axioms(&self, database: &Database, theorem: LabelId, text: &[u8]) -> Vec<LabelId> {
        let mut labels = self.closure(&cited(database, theorem, text), |_| true);
        labels.retain(|&label| is_axiom(database, label));
        labels
    }
}

/// Whether `label` is an axiom, as opposed to syntax, a definition or a theorem.
pub(super) fn is_axiom(database: &Database, label: LabelId) -> bool {
    let statement = &database[label];
    statement.kind == Kind::Axiom
        && database.symbol_name(statement.formula[0]) == PROVABLE
        && !database.label(label).starts_with(DEFINITION_PREFIX)
}
