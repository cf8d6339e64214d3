//! Equations and inequalities over the complex, the real and the whole numbers.
//!
//! An equation is first tried as an identity of the ring. Anything else is proved by contradiction:
//! `enrich` spells out what is given, `system` looks for a sum of inequalities that is absurd, and
//! `splits` divides the problem if there is none.

mod enrich;
mod program;
mod splits;
mod system;

use system::System;

use super::{Fact, Reasoner, Rule, numerals, ring};
use crate::term::TermId;
pub use enrich::subterms;

/// Operations whose operands must be numbers of the same kind as the result.
const RING_OPERATIONS: &[&str] = &["+", "-", "x.", "/", "-u"];

pub struct Arithmetic;

impl Rule for Arithmetic {
    fn name(&self) -> &'static str {
        "arithmetic"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        cx.is_arithmetic(cx.claim(goal)).then_some(cx.settings.tactics.arithmetic_cost)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (enrich::is_numeric(cx, formula) || cx.name(formula) == "F.").then_some(1)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        cx.with_share(2, |cx| by_arithmetic(cx, formula))
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let is_comparison = matches!(cx.read(formula).name, "<" | "<_" | "=/=");
        if is_comparison && cx.node(formula).rigid != 0 {
            by_side_arithmetic(cx, formula)
        } else {
            None
        }
    }
}

pub fn by_arithmetic(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.privately(|cx| {
        if !cx.is_aside {
            postpone_conditions(cx, goal);
        }
        enrich::enrich(cx, Some(goal))?;
        if let ("=", &[a, b]) = cx.read(goal).parts()
            && let Some(fact) = cx.with_share(2, |cx| ring::by_ring(cx, a, b))
        {
            return Some(fact);
        }
        let (assumption, rule) = match cx.read(goal).parts() {
            ("-.", &[claim]) => (claim, "( ph -> F. ) => -. ph"),
            _ => (cx.make("-.", &[goal])?, "( -. ph -> F. ) => ph"),
        };
        let mut splits = cx.settings.tactics.splits.0[usize::from(cx.effort)];
        let absurd = cx.assuming(assumption, |cx, _| refute(cx, &mut splits, 0))?;
        cx.by(rule, &[absurd])
    })
}

/// A brief attempt at a side condition that closure could not prove.
pub fn by_side_arithmetic(cx: &mut Reasoner, condition: TermId) -> Option<Fact> {
    (cx.effort > 0 && !cx.is_aside).then_some(())?;
    cx.is_aside = true;
    let fact = cx.with_share(6, |cx| {
        cx.with_effort(cx.effort.max(2) - 1, |cx| by_arithmetic(cx, condition))
    });
    cx.is_aside = false;
    fact
}

/// Leaves to the search that the goal's atoms are numbers, and that its denominators are not
/// zero, where that cannot be shown here.
fn postpone_conditions(cx: &mut Reasoner, goal: TermId) -> Option<()> {
    let set = if matches!(cx.read(goal).name, "=" | "=/=") { "CC" } else { "RR" };
    let (mut pending, mut conditions) = (cx.read(goal).parts().1.to_vec(), Vec::new());
    matches!(cx.read(goal).name, "=" | "=/=" | "<" | "<_").then_some(())?;
    let mut denominators = Vec::new();
    while let Some(term) = pending.pop() {
        match cx.read(term).parts() {
            ("^", &[base, exponent]) if cx.natural(exponent).is_some() => pending.push(base),
            (name, parts) if RING_OPERATIONS.contains(&name) => {
                denominators.extend(
                    parts.get(1).filter(|_| name == "/").map(|&below| enrich::factors(cx, below)),
                );
                pending.extend(parts);
            }
            _ => conditions.push(cx.membership(term, set)?),
        }
    }
    let zero = cx.small_numeral(0)?;
    for factor in denominators.into_iter().rev().flatten() {
        conditions.push(cx.make("=/=", &[factor, zero])?);
    }
    let mut room = cx.settings.order.max_postponed;
    for condition in conditions {
        match cx.condition(condition) {
            Some(fact) if cx.name(condition) == "=/=" => cx.learn(fact),
            None if cx.node(condition).rigid != 0 && condition != goal && !cx.is_spent() => {
                room = room.checked_sub(1)?;
                cx.postpone(condition)?;
            }
            _ => {}
        }
    }
    Some(())
}

/// Proves `F.` from what is given, with at most `splits` case splits.
fn refute(cx: &mut Reasoner, splits: &mut u32, depth: usize) -> Option<Fact> {
    if let Some(absurd) = cx.with_effort(0, refute_by_calculation) {
        return Some(absurd);
    }
    // Below the first level nothing new needs arithmetic for its side conditions.
    cx.with_effort(if depth == 0 { cx.effort } else { 0 }, |cx| enrich::enrich(cx, None))?;
    let mut system = system::system(cx)?;
    if let Some(absurd) =
        refute_by_equations(cx, &system).or_else(|| system::refute_linearly(cx, &system))
    {
        return Some(absurd);
    }
    if cx.effort >= 2 && !system.is_linear() {
        let absurd = cx.with_share(3, |cx| {
            (depth == 0).then(|| refute_by_reciprocals(cx, &system)).flatten().or_else(|| {
                system::add_products(cx, &mut system, cx.effort >= 3 && depth == 0)?;
                system::refute_linearly(cx, &system)
            })
        });
        if absurd.is_some() {
            return absurd;
        }
    }
    *splits = splits.checked_sub(1).filter(|_| depth < cx.settings.order.max_split_depth)?;
    let split = splits::next_split(cx, &system, depth)?;
    cx.by_disjunction(split, &mut |cx| refute(cx, splits, depth + 1))
}

/// Finds a given fact that is false by calculation.
fn refute_by_calculation(cx: &mut Reasoner) -> Option<Fact> {
    let absurd = cx.make("F.", &[])?;
    cx.known(absurd).or_else(|| {
        cx.given().into_iter().find_map(|fact| {
            let facts = match cx.read(fact.formula).parts() {
                ("-.", &[atom]) => [numerals::decide_by_calculation(cx, atom, Some(true))?.0, fact],
                ("=", &[left, right]) if cx.number(left).is_none() && cx.node(left).size > 2 => {
                    // The left side's remembered value may have come from this very fact.
                    let (own, other) =
                        (numerals::evaluate_parts(cx, left)?, numerals::evaluate(cx, right)?);
                    let (turned, stated) = (cx.symmetric(own)?, cx.chain(fact, other)?);
                    let clash = cx.chain(turned, stated)?;
                    [clash, numerals::decide_by_calculation(cx, clash.formula, Some(false))?.0]
                }
                _ => [fact, numerals::decide_by_calculation(cx, fact.formula, Some(false))?.0],
            };
            cx.conclude("ph & -. ph => ps", absurd, &facts)
        })
    })
}

/// The equations may contradict one another, or a given `a =/= b`.
fn refute_by_equations(cx: &mut Reasoner, system: &System) -> Option<Fact> {
    let unequal = match system.ideal.is_everything() {
        true => cx.by("=> 1 =/= 0", &[])?,
        false => system.unequal.iter().find(|(_, difference)| difference.is_zero())?.0,
    };
    let [a, b] = cx.sides(unequal);
    let equation = ring::equal_in(cx, &system.ideal, a, b)?;
    system::contradict(cx, equation, unequal)
}

/// `a =/= b` says that `a - b` has a reciprocal, which lets the equations divide by it.
fn refute_by_reciprocals(cx: &mut Reasoner, system: &System) -> Option<Fact> {
    system.ideal.basis().any(|polynomial| polynomial.degree() > 1).then_some(())?;
    let mut equations = ring::numeric_equations(cx);
    for &(fact, _) in &system.unequal {
        let nonzero = cx.by("A e. CC & B e. CC & A =/= B => ( A - B ) =/= 0", &[fact])?;
        equations.push(cx.by("A e. CC & A =/= 0 => ( A x. ( 1 / A ) ) = 1", &[nonzero])?);
    }
    let ideal =
        (!system.unequal.is_empty()).then(|| ring::ideal(cx, &equations, [].into_iter()))??;
    let unequal = cx.by("=> 1 =/= 0", &[]).filter(|_| ideal.is_everything())?;
    let [one, zero] = cx.sides(unequal);
    let equation = ring::equal_in(cx, &ideal, one, zero)?;
    system::contradict(cx, equation, unequal)
}
