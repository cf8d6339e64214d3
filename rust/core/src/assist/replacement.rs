//! Decides whether a new proof may take the place of a complete one. Every way of writing asks here.

use super::length::{StepCounts, size};
use crate::database::LabelId;
use crate::proof::Proof;
use crate::workspace::axioms::unite;
use crate::workspace::{Workspace, cited};

/// Why a new proof is no better than the old one.
#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum Drawback {
    #[error("the new one rests on `{0}`, which is not proved")]
    RestsOn(String),
    #[error("the new one depends on more axioms: {}", .0.join(" "))]
    NewAxioms(Vec<String>),
    #[error("the new one has {new} logical steps, against {old}")]
    MoreSteps { old: usize, new: usize },
    #[error("the new one takes {new} bytes, against {old}")]
    NotShorter { old: usize, new: usize },
}

/// What speaks against replacing `old`, a complete proof of `theorem`, by `new`.
///
/// In set.mm's order of merit, a better proof rests on fewer open theorems, or else depends on
/// fewer axioms, or else is shorter in bytes or in logical steps and longer in neither.
pub fn drawback(workspace: &Workspace, theorem: LabelId, old: &str, new: &str) -> Option<Drawback> {
    let database = &*workspace.theory.database;
    let name = |label| database.label(label).to_owned();
    let lemmas = [old, new].map(|text| cited(database, theorem, text.as_bytes()));

    let [old_flaws, new_flaws] =
        lemmas.each_ref().map(|it| workspace.standings().flaws_under(workspace.dependencies(), it));
    if let Some(&flaw) = new_flaws.iter().find(|flaw| !old_flaws.contains(flaw)) {
        return Some(Drawback::RestsOn(name(flaw)));
    } else if new_flaws.len() < old_flaws.len() {
        return None;
    }

    let axioms = workspace.axioms();
    let [old_axioms, new_axioms] = lemmas.map(|lemmas| {
        let mut set = axioms.none();
        for lemma in lemmas {
            unite(&mut set, axioms.of(lemma));
        }
        set
    });
    let gained = axioms.members(&new_axioms).filter(|&axiom| !axioms.contains(&old_axioms, axiom));
    let gained: Vec<_> = gained.map(name).collect();
    if !gained.is_empty() {
        return Some(Drawback::NewAxioms(gained));
    } else if new_axioms != old_axioms {
        return None;
    }

    let [old_steps, new_steps] = [old, new].map(|text| {
        StepCounts::of(&workspace.theory, theorem, text.as_bytes()).unwrap_or_default()
    });
    let old_bytes = bytes(workspace, theorem, old);
    let new_bytes = bytes(workspace, theorem, new);
    if new_bytes > old_bytes || (new_bytes, new_steps) == (old_bytes, old_steps) {
        Some(Drawback::NotShorter { old: old_bytes, new: new_bytes })
    } else if new_steps.lemmas > old_steps.lemmas {
        Some(Drawback::MoreSteps { old: old_steps.lemmas, new: new_steps.lemmas })
    } else if !new_steps.are_within(old_steps) {
        Some(Drawback::MoreSteps { old: old_steps.total(), new: new_steps.total() })
    } else {
        None
    }
}

/// The size of a proof as it stands if it is compressed, and else as it would be.
fn bytes(workspace: &Workspace, theorem: LabelId, text: &str) -> usize {
    let compressed = || Proof::recompress(&workspace.theory.database, theorem, text.as_bytes(), 0);
    size(text.as_bytes()).or_else(|| size(compressed()?.as_bytes())).unwrap_or(text.len())
}
