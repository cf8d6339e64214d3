//! The one language in which the prover names a lemma: by what it says.
//!
//! A statement is written `premise & premise => conclusion`, without `|-`. Single capitals are
//! classes, single small letters are set variables, and `ph`, `ps`, `ch`, `th`, `ta`, `et` and `ph1`,
//! `ph2` and so on are formulas. Labels play no part, so a lemma is found in any database that has
//! it. [`find_lemma`] wants the statement word for word, and a [`Schema`](super::Schema) takes any
//! lemma that gives the same clause.

use std::fmt::Write;

use crate::term::{Context, LemmaId, PROVABLE, Theory};

/// The names of formula variables, in their usual order.
pub(super) const FORMULA_NAMES: [&str; 6] = ["ph", "ps", "ch", "th", "ta", "et"];

/// The first lemma without `$d` conditions that says `statement`, among those that the context's
/// theorem may use.
pub fn find_lemma(theory: &Theory, context: &Context, statement: &str) -> Option<LemmaId> {
    theory.find(context, &signature(statement))
}

/// The typecode of a word of a statement, if that word is a variable.
pub(super) fn typecode(word: &str) -> Option<&'static str> {
    match word.as_bytes() {
        [b'A'..=b'Z'] => Some("class"),
        [b'a'..=b'z'] => Some("setvar"),
        [b'p', b'h', number @ ..] if number.iter().all(u8::is_ascii_digit) => Some("wff"),
        _ if FORMULA_NAMES.contains(&word) => Some("wff"),
        _ => None,
    }
}

/// The signature of the lemmas that say `statement` word for word.
pub fn signature(statement: &str) -> String {
    let mut signature = String::from(PROVABLE);
    let mut variables = Vec::new();
    for word in statement.trim_start_matches("=>").split_whitespace() {
        signature.push(' ');
        let Some(typecode) = typecode(word) else {
            signature.push_str(if word == "&" || word == "=>" { PROVABLE } else { word });
            continue;
        };
        if !variables.contains(&word) {
            variables.push(word);
        }
        let rank = variables.iter().take_while(|&&other| other != word).count();
        write!(signature, "{typecode}{rank}").expect("a string accepts any text");
    }
    signature
}
