//! The promises of `$j usage` commands: that a theorem does without some statements.

use super::Dependencies;
use crate::database::{Database, LabelId};

#[derive(Clone, Copy)]
pub struct Promise {
    pub theorem: LabelId,
    /// What it must not depend on, directly or not.
    pub avoided: LabelId,
}

/// A command that names an unknown label promises nothing about it.
pub(super) fn promises(database: &Database) -> Vec<Promise> {
    let mut promises = Vec::new();
    for command in database.commands() {
        if let ["usage", theorem, "avoids", names @ ..] = &command[..]
            && let Some(theorem) = database.lookup(theorem)
        {
            let all = names.iter().filter_map(|name| database.lookup(name));
            promises.extend(all.map(|avoided| Promise { theorem, avoided }));
        }
    }
    promises
}

/// Each statement that some promise avoids, once.
pub(super) fn avoided(promises: &[Promise]) -> Vec<LabelId> {
    let mut labels: Vec<_> = promises.iter().map(|promise| promise.avoided).collect();
    labels.sort_unstable();
    labels.dedup();
    labels
}

/// The promises that the stored proofs break, in file order. Each comes with the lemma of its
/// theorem's proof that is to blame. This needs no grammar.
pub fn broken_promises(database: &Database) -> Vec<(Promise, LabelId)> {
    let promises = promises(database);
    let mut broken = Vec::new();
    if promises.is_empty() {
        return broken;
    }
    let dependencies = Dependencies::new(database);
    for label in avoided(&promises) {
        let depends = dependencies.dependents([label]);
        for &promise in promises.iter().filter(|promise| promise.avoided == label) {
            let mut lemmas = dependencies.of(promise.theorem).iter();
            if let Some(&lemma) = lemmas.find(|lemma| depends[lemma.index()]) {
                broken.push((promise, lemma));
            }
        }
    }
    broken.sort_by_key(|(promise, _)| promise.theorem);
    broken
}
