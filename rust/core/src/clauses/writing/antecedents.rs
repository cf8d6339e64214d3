//! The statements of the lemmas that reach into an antecedent, such as `simprl` and `ad2antrr`.

use crate::clauses::Logic;
use crate::term::{TermId, Terms};

/// One step into a conjunction: the number of its parts, and which of them is meant.
pub type Turn = (usize, usize);

/// The way to the smallest conjunct of `whole` that `admits`, and that conjunct.
pub fn narrow(
    logic: &Logic,
    terms: &Terms,
    mut whole: TermId,
    admits: impl Fn(TermId) -> bool,
) -> (Vec<Turn>, TermId) {
    let mut turns = Vec::new();
    while logic.is_conjunction(terms, whole)
        && let parts = terms.operands(whole)
        && let Some(number) = parts.iter().rposition(|&part| admits(part))
    {
        turns.push((parts.len(), number));
        whole = parts[number];
    }
    (turns, whole)
}

/// Whether `formula` is `whole`, or a conjunct of it at any depth.
pub fn holds(logic: &Logic, terms: &Terms, whole: TermId, formula: TermId) -> bool {
    whole == formula
        || logic.is_conjunction(terms, whole)
            && terms.operands(whole).iter().any(|&it| holds(logic, terms, it, formula))
}

/// The signature of the lemma that takes the conjunct at `turns` from its antecedent.
pub fn projection(turns: &[Turn]) -> String {
    let (mut count, mut inner) = (0, None);
    let antecedent = spell(turns, &mut count, &mut inner);
    format!("|- ( {antecedent} -> wff{} )", inner.unwrap_or(0))
}

/// The signature of the lemma that widens an antecedent into one that has it at `turns`.
pub fn widening(turns: &[Turn]) -> String {
    format!("|- ( wff0 -> wff1 ) |- ( {} -> wff1 )", spell(turns, &mut 2, &mut Some(0)))
}

fn spell(turns: &[Turn], count: &mut usize, inner: &mut Option<usize>) -> String {
    let next = |count: &mut usize| std::mem::replace(count, *count + 1);
    let Some((&(parts, meant), rest)) = turns.split_first() else {
        return format!("wff{}", inner.get_or_insert_with(|| next(count)));
    };
    let part = |number| {
        if number == meant { spell(rest, count, inner) } else { format!("wff{}", next(count)) }
    };
    format!("( {} )", (0..parts).map(part).collect::<Vec<_>>().join(r" /\ "))
}

#[test]
fn the_signatures_are_those_of_simplr_and_adantl() {
    assert_eq!(projection(&[(2, 0), (2, 1)]), r"|- ( ( ( wff0 /\ wff1 ) /\ wff2 ) -> wff1 )");
    assert_eq!(widening(&[(2, 1)]), r"|- ( wff0 -> wff1 ) |- ( ( wff2 /\ wff0 ) -> wff1 )");
}
