//! The statements of the lemmas that reach into an antecedent, such as `simprl` and `ad2antrr`.

use crate::term::Syntax;
use crate::term::{TermId, Terms};

/// One step into a conjunction: the number of its parts, and which of them is meant.
pub type Turn = (usize, usize);

/// The way to the smallest conjunct of `whole` that `admits`, and that conjunct.
pub fn narrow(
    syntax: &Syntax,
    terms: &Terms,
    mut whole: TermId,
    admits: impl Fn(TermId) -> bool,
) -> (Vec<Turn>, TermId) {
    let mut turns = Vec::new();
    while syntax.is_conjunction(terms, whole)
        && let parts = terms.operands(whole)
        && let Some(number) = parts.iter().rposition(|&part| admits(part))
    {
        turns.push((parts.len(), number));
        whole = parts[number];
    }
    (turns, whole)
}

/// Whether `formula` is `whole`, or a conjunct of it at any depth.
pub fn holds(syntax: &Syntax, terms: &Terms, whole: TermId, formula: TermId) -> bool {
    whole == formula
        || syntax.is_conjunction(terms, whole)
            && terms.operands(whole).iter().any(|&it| holds(syntax, terms, it, formula))
}

/// The statement of the lemma that takes the conjunct at `turns` from its antecedent.
pub fn projection(turns: &[Turn]) -> String {
    format!("( {} -> ph )", spell(turns, &mut 0))
}

/// The statement of the lemma that widens an antecedent into one that has it at `turns`.
pub fn widening(turns: &[Turn]) -> String {
    format!("( ph -> ps ) => ( {} -> ps )", spell(turns, &mut 0))
}

/// A conjunction with `ph` at `turns`. `others` counts the variables that stand elsewhere in it.
fn spell(turns: &[Turn], others: &mut usize) -> String {
    let Some((&(count, meant), rest)) = turns.split_first() else { return "ph".into() };
    let mut parts = Vec::new();
    for number in 0..count {
        if number == meant {
            parts.push(spell(rest, others));
        } else {
            *others += 1;
            parts.push(format!("ph{others}"));
        }
    }
    format!("( {} )", parts.join(r" /\ "))
}

#[test]
fn the_statements_are_those_of_simplr_and_adantl() {
    assert_eq!(projection(&[(2, 0), (2, 1)]), r"( ( ( ph1 /\ ph ) /\ ph2 ) -> ph )");
    assert_eq!(widening(&[(2, 1)]), r"( ph -> ps ) => ( ( ph1 /\ ph ) -> ps )");
}
