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

/// The lemma without `$d` conditions that says `statement`, if the context's theorem may use it.
///
/// A statement is its hypotheses and then its conclusion, parted by `&`, without `|-`. Single
/// capitals are class variables, and `ph`, `ps`, `ch`, `th` and `ta` are formulas. Labels play no part,
/// so a lemma is found in any database that has it.
pub fn find_lemma(theory: &Theory, context: &Context, statement: &str) -> Option<LemmaId> {
    let (mut signature, mut seen) = (String::from(PROVABLE), Vec::new());
    for word in statement.split_whitespace() {
        let sort = match word.as_bytes() {
            [b'A'..=b'Z'] => "class",
            b"ph" | b"ps" | b"ch" | b"th" | b"ta" => "wff",
            _ => {
                signature.extend([" ", if word == "&" { PROVABLE } else { word }]);
                continue;
            }
        };
        seen.extend((!seen.contains(&word)).then_some(word));
        write!(signature, " {sort}{}", seen.iter().position(|&other| other == word)?).ok()?;
    }
    theory.find(&signature).filter(|&lemma| context.may_use(lemma))
}
