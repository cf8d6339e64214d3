//! Goes through the members of a small range of whole numbers.

use super::ranges;
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// `( member e. range -> claim )`, where `prove` gives the claim once the member has a value.
pub fn over_range(
    cx: &mut Reasoner,
    member: TermId,
    range: TermId,
    claim: TermId,
    prove: &mut dyn FnMut(&mut Reasoner) -> Option<Fact>,
) -> Option<Fact> {
    let plain = ranges::plain_range(cx, range)?;
    let &[first, _, last] = &cx.operands(cx.result(plain))[..] else { return None };
    let mut number = cx.number(first)?;
    let end = cx.number(last)?;
    if number > end || &end - &number >= whole(cx.settings.analysis.max_cases) {
        return None;
    }
    let mut case = |cx: &mut Reasoner, value| {
        let assumption = cx.make("=", &[member, value])?;
        cx.assuming(assumption, |cx, _| prove(cx).filter(|fact| fact.formula == claim))
    };
    let only = cx.make("...", &[first, first]).and_then(|range| cx.make("e.", &[member, range]))?;
    let first_case = case(cx, first)?;
    let mut so_far = cx.assuming(only, |cx, inside| {
        let equal = cx.by("A e. ( M ... M ) => A = M", &[inside])?;
        cx.detach(equal, first_case)
    })?;
    while number < end {
        let parts = [cx.numeral(&number)?, cx.small_numeral(1)?];
        let successor = super::calculate(cx, "+", &parts)?;
        let next_case = case(cx, cx.sides(successor)[0])?;
        let longer = cx.make("...", &[first, cx.result(successor)])?;
        let expanded = cx.symmetric(successor).and_then(|turned| cx.replace(longer, &[turned]))?;
        so_far = under_equal_set(cx, member, expanded, |cx, inside| {
            let rule = r"N e. ( ZZ>= ` M ) & A e. ( M ... ( N + 1 ) ) => ( A e. ( M ... N ) \/ A = ( N + 1 ) )";
            let either = cx.by(rule, &[inside])?;
            cx.by(r"( ph -> ch ) & ( ps -> ch ) & ( ph \/ ps ) => ch", &[so_far, next_case, either])
        })?;
        number += whole(1);
    }
    under_equal_set(cx, member, plain, |cx, inside| cx.detach(inside, so_far))
}

/// Assumes that `member` is in the left side of `sets`, and gives `prove` that it is in the right.
fn under_equal_set(
    cx: &mut Reasoner,
    member: TermId,
    sets: Fact,
    prove: impl FnOnce(&mut Reasoner, Fact) -> Option<Fact>,
) -> Option<Fact> {
    let assumption = cx.make("e.", &[member, cx.sides(sets)[0]])?;
    cx.assuming(assumption, |cx, inside| {
        let inside = cx.by("A e. B & B = C => A e. C", &[inside, sets])?;
        prove(cx, inside)
    })
}
