//! What a tactic is given beside its goal, and how it cites lemmas.

use std::fmt::Write;

use crate::index::{Index, Unifier};
use crate::proof::{Outline, StepId};
use crate::settings::TacticSettings;
use crate::term::{Context, LemmaId, PROVABLE, Theory};

pub struct Call<'a> {
    pub theory: &'a Theory,
    /// The theorem's hypotheses, its terms, and the lemmas that it may use.
    pub context: &'a mut Context,
    /// Where new steps go.
    pub outline: &'a Outline,
    pub unifier: &'a mut Unifier,
    pub index: &'a Index,
    pub settings: &'a TacticSettings,
    /// Zero when a goal is new. It is higher when the search tries the move that a tactic asked for.
    pub effort: u8,
    /// Whether the goal is the one that the search is for.
    pub is_root: bool,
    /// The tactic adds the fuel that it burns, so that the search can share out its time.
    pub work: u64,
    /// Whether time is up, or the user has interrupted. Every long loop must ask, and give up.
    pub is_interrupted: &'a dyn Fn() -> bool,
}

impl Call<'_> {
    /// Applies the lemma that says `statement` to `premises`, if the theorem may use one. The new
    /// step must prove the same formula wherever it is used.
    pub fn by(&self, statement: &str, premises: &[StepId]) -> Option<StepId> {
        let lemma = find_lemma(self.theory, self.context, statement)?;
        Some(self.outline.add_ground(self.theory[lemma].label, premises))
    }
}

/// The first lemma without `$d` conditions that says `statement`, among those that the context's
/// theorem may use.
///
/// A statement is its hypotheses and then its conclusion, parted by `&`, without `|-`. Single
/// capitals are class variables, `ph`, `ps`, `ch`, `th` and `ta` are formulas, and `x`, `y` and `k`
/// are set variables. Labels play no part, so a lemma is found in any database that has it.
pub fn find_lemma(theory: &Theory, context: &Context, statement: &str) -> Option<LemmaId> {
    theory.find(context, &signature(statement))
}

/// The typecode of a word of a statement or a rule, if that word is a variable.
pub(super) fn typecode(word: &str) -> Option<&'static str> {
    match word.as_bytes() {
        [b'A'..=b'Z'] => Some("class"),
        b"ph" | b"ps" | b"ch" | b"th" | b"ta" => Some("wff"),
        b"x" | b"y" | b"k" => Some("setvar"),
        _ => None,
    }
}

/// The signature of the lemmas that say `statement`.
pub(super) fn signature(statement: &str) -> String {
    let (mut signature, mut variables) = (String::from(PROVABLE), Vec::new());
    for word in statement.split_whitespace() {
        let Some(typecode) = typecode(word) else {
            signature.extend([" ", if word == "&" { PROVABLE } else { word }]);
            continue;
        };
        if !variables.contains(&word) {
            variables.push(word);
        }
        let rank = variables.iter().take_while(|&&other| other != word).count();
        write!(signature, " {typecode}{rank}").expect("a string accepts any text");
    }
    signature
}
