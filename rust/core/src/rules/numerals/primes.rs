//! Proves that a number is prime, by trial division up to its square root.

use num_bigint::BigUint;

use super::digits;
use crate::rules::values::{least_factor, whole};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// That `N` has no divisor `x` among the odd primes from `M` up to its square root.
const NO_DIVISOR_FROM: &str = r"( ( -. 2 || M /\ x e. ( ZZ>= ` M ) ) -> ( ( x e. ( Prime \ { 2 } ) /\ ( x ^ 2 ) <_ N ) -> -. x || N ) )";

/// Proves `goal`, which says that `term`, the numeral for `number`, is prime.
pub(super) fn prime(
    cx: &mut Reasoner,
    goal: TermId,
    term: TermId,
    number: &BigUint,
) -> Option<Fact> {
    if *number < 25_u8.into() {
        let rule = "N e. NN & 1 < N & -. 2 || N & -. 3 || N & N < ; 2 5 => N e. Prime";
        return cx.conclude(rule, goal, &[]);
    } else if *number < 841_u16.into() {
        let rule = "N e. NN & N < ; ; 8 4 1 & 1 < N & -. 2 || N & -. 3 || N & -. 5 || N & -. 7 || N \
            & -. ; 1 1 || N & -. ; 1 3 || N & -. ; 1 7 || N & -. ; 1 9 || N & -. ; 2 3 || N => N e. Prime";
        return cx.conclude(rule, goal, &[]);
    }
    let variable = cx.fresh_setvar(term)?;
    let divisors = cx.without_assumptions(|cx| no_odd_divisor(cx, term, variable, number))?;
    let rule = r"N e. NN & 1 < N & -. 2 || N & -. 3 || N & ( ( -. 2 || 5 /\ x e. ( ZZ>= ` 5 ) ) -> ( ( x e. ( Prime \ { 2 } ) /\ ( x ^ 2 ) <_ N ) -> -. x || N ) ) => N e. Prime";
    cx.conclude(rule, goal, &[divisors])
}

/// Goes down through the odd numbers, from the first above the square root to five.
fn no_odd_divisor(
    cx: &mut Reasoner,
    term: TermId,
    variable: TermId,
    number: &BigUint,
) -> Option<Fact> {
    let two = BigUint::from(2_u8);
    let mut odd = (number.sqrt() + 1_u8) | BigUint::from(1_u8);
    let mut so_far = beyond_root(cx, term, variable, &odd)?;
    while odd > 5_u8.into() {
        odd -= &two;
        let candidate = cx.numeral(&whole(odd.clone()))?;
        let is_prime = cx.membership(candidate, "Prime")?;
        let indivisible = cx.build("-. A || B", &[candidate, term])?;
        let claim = cx.make("->", &[is_prime, indivisible])?;
        let case = if BigUint::from(least_factor(&odd)?) == odd {
            let fact = cx.condition(indivisible)?;
            cx.discharge(is_prime, fact)
        } else {
            cx.conclude("-. ph => ( ph -> ps )", claim, &[])?
        };
        let next = digits::sum_of_naturals(cx, &odd, &two)?;
        let rule = r"( ( -. 2 || M /\ x e. ( ZZ>= ` M ) ) -> ( ( x e. ( Prime \ { 2 } ) /\ ( x ^ 2 ) <_ N ) -> -. x || N ) ) & ( K e. Prime -> -. K || N ) & ( K + 2 ) = M => ( ( -. 2 || K /\ x e. ( ZZ>= ` K ) ) -> ( ( x e. ( Prime \ { 2 } ) /\ ( x ^ 2 ) <_ N ) -> -. x || N ) )";
        so_far = cx.by(rule, &[so_far, case, next])?;
    }
    Some(so_far)
}

/// No number from `first` on has a square that is at most `term`.
fn beyond_root(cx: &mut Reasoner, term: TermId, variable: TermId, first: &BigUint) -> Option<Fact> {
    let first = cx.numeral(&whole(first.clone()))?;
    let whole = cx.build(NO_DIVISOR_FROM, &[first, term, variable])?;
    let &[is_large, rest] = &cx.operands(whole)[..] else { return None };
    let &[is_small, claim] = &cx.operands(rest)[..] else { return None };
    let below = cx.build("A < ( B ^ 2 )", &[term, first])?;
    let below = cx.condition(below)?;
    cx.assuming(is_large, |cx, is_large| {
        cx.assuming(is_small, |cx, is_small| {
            let inside = cx.part(is_large, 1)?;
            let at_least = cx.by("A e. ( ZZ>= ` M ) => M <_ A", &[inside])?;
            let statement = "A e. RR & B e. RR & 0 <_ A & A <_ B => ( A ^ 2 ) <_ ( B ^ 2 )";
            let squares = cx.by(statement, &[at_least])?;
            let above =
                cx.by("A e. RR & B e. RR & C e. RR & A < B & B <_ C => A < C", &[below, squares])?;
            let denial = cx.by("A e. RR & B e. RR & A < B => -. B <_ A", &[above])?;
            let at_most = cx.part(is_small, 1)?;
            cx.conclude("ph & -. ph => ps", claim, &[at_most, denial])
        })
    })
}
