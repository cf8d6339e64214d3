//! Equations and inequalities over the complex, the real and the whole numbers.
//!
//! An equation is first tried as an identity of the ring. Anything else is negated: `enrich` spells
//! out what is given, `system` reads that as polynomials, and `certificate` looks for a sum of
//! inequalities that is absurd, which `combination` turns into a direct proof where it can. If there
//! is none, `products` and `squares` add nonlinear inequalities, and `splits` divides the problem.

mod certificate;
mod combination;
pub mod comparisons;
mod enrich;
mod factoring;
mod products;
mod program;
mod semidefinite;
mod splits;
mod squares;
mod system;

use system::System;

use super::{Fact, Reasoner, Rule, numerals, ring};
use crate::term::TermId;
pub use enrich::{factors, numeric_terms, subterms};
pub use factoring::{exact_quotient, linear_factor};
pub use program::sparse_combination;

/// Statements that give a goal from the inequalities that its refutation has proved on the way.
const DIRECT_ENDINGS: &[&str] = &[
    "A < ( B + 1 ) & A e. ZZ & B e. ZZ => A <_ B",
    "( A - 1 ) < B & A e. ZZ & B e. ZZ => A <_ B",
    "A <_ B & B <_ A & A e. RR & B e. RR => A = B",
];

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
        if !may_be_about_numbers(cx, formula) {
            return None;
        }
        cx.with_share(2, |cx| by_arithmetic(cx, formula))
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let is_comparison = matches!(cx.read(formula).name, "<" | "<_" | "=/=");
        if is_comparison && cx.node(formula).rigid != 0 && may_be_about_numbers(cx, formula) {
            by_side_arithmetic(cx, formula)
        } else {
            None
        }
    }
}

/// Most equations in a database are about other things, and to find that out by a system is slow.
fn may_be_about_numbers(cx: &mut Reasoner, formula: TermId) -> bool {
    match cx.read(formula).parts() {
        ("-.", &[denied]) => may_be_about_numbers(cx, denied),
        ("=" | "=/=", &[a, b]) => {
            cx.is_number(a) || cx.is_number(b) || cx.is_in(a, "CC") || cx.is_in(b, "CC")
        }
        _ => true,
    }
}

pub fn by_arithmetic(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.privately(|cx| {
        if !cx.is_aside {
            postpone_conditions(cx, goal);
        }
        let splits = cx.settings.tactics.splits.0[usize::from(cx.effort)];
        decide(cx, goal, splits)
    })
}

/// The same without a case split, and with no condition left to the search.
pub fn without_splits(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.privately(|cx| decide(cx, goal, 0))
}

fn decide(cx: &mut Reasoner, goal: TermId, mut splits: u32) -> Option<Fact> {
    enrich::enrich(cx, Some(goal))?;
    if let Some(fact) = cx.known(goal) {
        return Some(fact);
    }
    if let ("=", &[a, b]) = cx.read(goal).parts()
        && let Some(fact) = cx.with_share(2, |cx| ring::by_ring(cx, a, b))
    {
        return Some(fact);
    }
    let (assumption, rule) = match cx.read(goal).parts() {
        ("-.", &[claim]) => (claim, "( ph -> F. ) => -. ph"),
        _ => (cx.make("-.", &[goal])?, "( -. ph -> F. ) => ph"),
    };
    let absurd = cx.assuming(assumption, |cx, _| refute(cx, &mut splits, 0))?;
    cx.known(goal).or_else(|| direct_ending(cx, goal)).or_else(|| cx.by(rule, &[absurd]))
}

fn direct_ending(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut at_hand = |cx: &mut Reasoner, premise| match cx.name(premise) {
        "e." => cx.with_effort(0, |cx| cx.condition(premise)),
        _ => cx.known(premise),
    };
    DIRECT_ENDINGS.iter().find_map(|statement| cx.conclude_by(statement, goal, &mut at_hand))
}

/// A brief attempt at a side condition that closure could not prove.
pub fn by_side_arithmetic(cx: &mut Reasoner, condition: TermId) -> Option<Fact> {
    if cx.effort == 0 || cx.is_aside {
        return None;
    }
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
    let set = match cx.read(goal).name {
        "=" | "=/=" => "CC",
        "<" | "<_" => "RR",
        _ => return None,
    };
    let mut pending = cx.read(goal).parts().1.to_vec();
    let mut conditions = Vec::new();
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
    let mut system = system::system(cx, depth)?;
    let absurd =
        refute_by_equations(cx, &system).or_else(|| certificate::refute_linearly(cx, &system));
    if absurd.is_some() {
        return absurd;
    }
    if cx.effort >= 2
        && depth == 0
        && cx.with_share(4, |cx| learn_by_cancelling(cx, &system)).is_some()
    {
        return cx.nested(|cx| refute(cx, splits, depth));
    }
    if cx.effort >= 2
        && !system.is_linear()
        && let Some(absurd) = refute_nonlinearly(cx, &mut system)
    {
        return Some(absurd);
    }
    *splits = splits.checked_sub(1).filter(|_| depth < cx.settings.order.max_split_depth)?;
    let split = splits::next_split(cx, &system, depth)?;
    cx.by_disjunction(split, &mut |cx| refute(cx, splits, depth + 1))
}

/// Tries products of the inequalities, and outside any case split the slower methods too. The
/// products stay in the system.
fn refute_nonlinearly(cx: &mut Reasoner, system: &mut System) -> Option<Fact> {
    let is_outermost = system.depth == 0;
    let linear_rows = system.rows.len();
    let by_products = |cx: &mut Reasoner, system: &mut System, times_squares| {
        cx.with_share(3, |cx| {
            products::add_products(cx, system, times_squares);
            certificate::refute_linearly(cx, system)
        })
    };
    if !is_outermost {
        return by_products(cx, system, false);
    }
    if let Some(absurd) = by_products(cx, system, false) {
        return Some(absurd);
    }
    system.truncate(linear_rows);
    if !cx.is_aside
        && let Some(absurd) = cx.with_share(3, |cx| squares::refute_by_squares(cx, system))
    {
        return Some(absurd);
    }
    system.truncate(linear_rows);
    if cx.effort >= 3 {
        return by_products(cx, system, true);
    }
    cx.with_share(3, |cx| products::add_products(cx, system, false));
    None
}

/// Finds a given fact that is false by calculation.
pub fn refute_by_calculation(cx: &mut Reasoner) -> Option<Fact> {
    let absurd = cx.make("F.", &[])?;
    cx.known(absurd).or_else(|| {
        cx.given().into_iter().find_map(|fact| {
            let facts = match cx.read(fact.formula).parts() {
                ("-.", &[atom]) => [numerals::decide_by_calculation(cx, atom, Some(true))?.0, fact],
                ("=", &[left, right]) if cx.number(left).is_none() && cx.node(left).size > 2 => {
                    // The left side's remembered value may have come from this very fact.
                    let own = numerals::evaluate_parts(cx, left)?;
                    let other = numerals::evaluate(cx, right)?;
                    let turned = cx.symmetric(own)?;
                    let stated = cx.chain(fact, other)?;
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

/// Learns the linear equations that follow once the given ones may be divided by each `a - b` for
/// which `a =/= b` is given. It gives `None` if there is no new one.
fn learn_by_cancelling(cx: &mut Reasoner, system: &System) -> Option<()> {
    if system.unequal.is_empty() || system.ideal.basis().all(|member| member.degree() <= 1) {
        return None;
    }
    let mut equations = ring::numeric_equations(cx);
    for &(fact, _) in &system.unequal {
        let nonzero = cx.by("A e. CC & B e. CC & A =/= B => ( A - B ) =/= 0", &[fact])?;
        equations.push(cx.by("A e. CC & A =/= 0 => ( A x. ( 1 / A ) ) = 1", &[nonzero])?);
    }
    let ideal = ring::ideal(cx, &equations, [].into_iter())?;
    let zero = cx.small_numeral(0)?;
    let mut members: Vec<_> = ideal.basis().filter(|member| member.degree() <= 1).collect();
    if ideal.is_everything() {
        members.retain(|member| member.degree() == 0);
    }
    let mut outcome = None;
    for member in members {
        if member.atoms().all(|atom| system.ideal.atoms.contains(&atom))
            && !ring::reduced(cx, &system.ideal, member.clone())?.is_zero()
        {
            let term = ring::spelled(cx, member)?;
            let equation = ring::equal_in(cx, &ideal, term, zero)?;
            cx.learn(equation);
            outcome = Some(());
        }
    }
    outcome
}
