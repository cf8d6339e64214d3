//! The lemmas that join a sketch's steps. They are found by what they say.

use rustc_hash::FxHashMap;

use crate::hash;
use crate::notation::Notation;
use crate::term::PROVABLE;

/// The variables that a rule may use, with their typecodes.
const VARIABLES: [(&str, &str); 3] =
    [("wff", "ph ps ch th ta"), ("setvar", "x y"), ("class", "A B C R")];

#[derive(Default)]
pub(super) struct Glue {
    /// By signature.
    known: FxHashMap<String, Option<String>>,
}

impl Glue {
    /// The label of the first lemma whose hypotheses and conclusion are `formulas`, in this order.
    pub fn find(&mut self, notation: &Notation, formulas: &[impl AsRef<str>]) -> Option<String> {
        let search = |signature: &String| {
            let theory = notation.theory;
            let key = hash::text(signature);
            let lemma = theory.lemmas().iter().find(|lemma| lemma.key == key)?;
            notation.follows(lemma.label).then(|| theory.database.label(lemma.label).to_owned())
        };
        self.known.entry(signature(formulas)).or_insert_with_key(search).clone()
    }
}

/// The signature that `term` gives an assertion with these formulas.
fn signature(formulas: &[impl AsRef<str>]) -> String {
    let mut words = Vec::new();
    let mut seen = Vec::new();
    for formula in formulas {
        words.push(PROVABLE.to_owned());
        for word in formula.as_ref().split_whitespace() {
            let sort = VARIABLES.iter().find(|entry| entry.1.split(' ').any(|name| name == word));
            let Some((typecode, _)) = sort else {
                words.push(word.to_owned());
                continue;
            };
            if !seen.contains(&word) {
                seen.push(word);
            }
            let rank = seen.iter().take_while(|&&other| other != word).count();
            words.push(format!("{typecode}{rank}"));
        }
    }
    words.join(" ")
}
