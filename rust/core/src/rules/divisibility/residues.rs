//! Settles a formula about remainders modulo numerals, if need be for each residue of its variables.
//! The residue of an exponent is taken modulo the period of its base's powers.

use num_traits::ToPrimitive;

use super::multiples;
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, arithmetic, numerals};
use crate::term::TermId;

/// A term, and the numeral that it is divided by.
#[derive(Clone, Copy, PartialEq)]
struct Dividend {
    term: TermId,
    modulus: TermId,
}

/// A dividend whose residues are gone through.
#[derive(Clone, Copy, PartialEq)]
struct UnknownResidue {
    dividend: Dividend,
    /// The power whose remainder it settles, if it is an exponent.
    power: Option<Dividend>,
}

pub fn by_residues(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut own = Vec::new();
    dividends(cx, goal, &mut own);
    if own.is_empty() {
        return None;
    } else if let Some(fact) = by_remainders(cx, goal, &own) {
        return Some(fact);
    }
    let mut unknowns = Vec::new();
    for &dividend in &own {
        add_unknowns(cx, dividend, &mut unknowns)?;
    }
    // The unknowns of what is given come last, so that only the cases which need them have them.
    let mut given = Vec::new();
    for fact in cx.given() {
        dividends(cx, fact.formula, &mut given);
    }
    for dividend in given {
        add_unknowns(cx, dividend, &mut unknowns);
    }
    let mut room = cx.settings.order.max_residues;
    cx.privately(|cx| cx.with_effort(0, |cx| by_cases(cx, goal, &unknowns, &mut room)))
}

/// Lists what a formula divides by numerals.
fn dividends(cx: &Reasoner, formula: TermId, found: &mut Vec<Dividend>) {
    match cx.read(formula).parts() {
        ("||", &[modulus, term]) | ("mod", &[term, modulus]) => {
            if cx.natural(modulus).is_some() && cx.node(term).rigid != 0 {
                found.push(Dividend { term, modulus });
            }
        }
        ("-." | "or" | "or3" | "and" | "<->" | "=" | "=/=" | "e." | "<" | "<_", parts) => {
            parts.iter().for_each(|&part| dividends(cx, part, found));
        }
        _ => {}
    }
}

/// Learns the remainders that follow from the given multiples, and calculates the goal.
fn by_remainders(cx: &mut Reasoner, goal: TermId, dividends: &[Dividend]) -> Option<Fact> {
    cx.privately(|cx| {
        for &Dividend { term, modulus } in dividends {
            if numerals::calculate(cx, "mod", &[term, modulus]).is_none()
                && let Some(value) = multiples::remainder(cx, term, modulus)
            {
                cx.learn(value);
            }
        }
        cx.with_effort(0, |cx| calculated(cx, goal))
    })
}

/// Adds the parts of a dividend whose residues are not known.
fn add_unknowns(
    cx: &mut Reasoner,
    dividend: Dividend,
    found: &mut Vec<UnknownResidue>,
) -> Option<()> {
    let Dividend { term, modulus } = dividend;
    let unknown = match cx.read(term).parts() {
        _ if cx.node(term).rigid == 0 => return Some(()),
        ("+" | "-" | "x." | "-u", parts) => {
            for &term in parts {
                add_unknowns(cx, Dividend { term, modulus }, found)?;
            }
            return Some(());
        }
        ("^", &[term, exponent]) if cx.node(exponent).rigid == 0 => {
            return add_unknowns(cx, Dividend { term, modulus }, found);
        }
        _ if numerals::calculate(cx, "mod", &[term, modulus]).is_some() => return Some(()),
        ("^", &[base, exponent]) => match period(cx, base, modulus) {
            Some(period) if cx.is_in(exponent, "NN0") => UnknownResidue {
                dividend: Dividend { term: exponent, modulus: period },
                power: Some(dividend),
            },
            _ => UnknownResidue { dividend, power: None },
        },
        _ => UnknownResidue { dividend, power: None },
    };
    if !found.contains(&unknown) {
        found.push(unknown);
    }
    if cx.is_in(term, "ZZ") { Some(()) } else { None }
}

/// The least positive exponent at which a numeral's power is 1 modulo another numeral.
fn period(cx: &mut Reasoner, base: TermId, modulus: TermId) -> Option<TermId> {
    let base = cx.natural(base)?;
    let modulus = cx.natural(modulus).filter(|modulus| modulus.bits() > 1)?;
    let mut power = &base % &modulus;
    for exponent in 1..=cx.settings.order.max_residues {
        if power.to_u8() == Some(1) {
            return cx.numeral(&whole(exponent));
        }
        power = power * &base % &modulus;
    }
    None
}

/// Goes through the residues of the first unknown. `room` is how many more cases there may be.
fn by_cases(
    cx: &mut Reasoner,
    goal: TermId,
    unknowns: &[UnknownResidue],
    room: &mut usize,
) -> Option<Fact> {
    let (first, rest) = unknowns.split_first()?;
    let Dividend { term, modulus } = first.dividend;
    let mut in_case = |cx: &mut Reasoner| {
        *room = room.checked_sub(1)?;
        if let Some(power) = first.power {
            let value = remainder_of_power(cx, power, first.dividend)?;
            cx.learn(value);
        }
        calculated(cx, goal)
            .or_else(|| by_false_assumption(cx, goal))
            .or_else(|| by_cases(cx, goal, rest, room))
    };
    if numerals::calculate(cx, "mod", &[term, modulus]).is_some() {
        return in_case(cx);
    }
    let statement = "A e. ZZ & B e. NN => ( A mod B ) e. ( 0 ..^ B )";
    let inside = cx.by_with(statement, &[term, modulus], &[])?;
    let [remainder, range] = cx.sides(inside);
    let each = numerals::over_range(cx, remainder, range, goal, &mut in_case)?;
    cx.detach(inside, each)
}

/// The value of a power's remainder, where that of its exponent by the period is known.
fn remainder_of_power(cx: &mut Reasoner, power: Dividend, exponent: Dividend) -> Option<Fact> {
    let operands = [exponent.term, exponent.modulus];
    let statement = "A e. RR & B e. RR+ => A = ( ( ( |_ ` ( A / B ) ) x. B ) + ( A mod B ) )";
    let division = cx.by_with(statement, &operands, &[])?;
    let [product, remainder] = cx.read(cx.result(division)).parts().1.try_into().ok()?;
    let turned = cx.rewrite("A e. CC & B e. CC => ( A x. B ) = ( B x. A )", product)?;
    let value = numerals::evaluate(cx, remainder)?;
    let division = cx.then(division, |cx, sum| cx.replace(sum, &[turned, value]))?;
    let expanded = cx.replace_at(power.term, &[None, None, Some(division)])?;
    let whole = cx.make("mod", &[power.term, power.modulus])?;
    let expanded = cx.replace_at(whole, &[Some(expanded), None, None])?;
    cx.then(expanded, numerals::evaluate)
}

/// Proves a formula whose atoms can be calculated.
fn calculated(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let listed = [
        r"A e. _V & ( A = B \/ A = C ) => A e. { B , C }",
        r"A e. _V & ( A = B \/ A = C \/ A = D ) => A e. { B , C , D }",
    ];
    let mut prove = |cx: &mut Reasoner, premise| match cx.name(premise) {
        "e." => cx.condition(premise),
        _ => calculated(cx, premise),
    };
    if let Some(fact) = listed.iter().find_map(|it| cx.conclude_by(it, goal, &mut prove)) {
        return Some(fact);
    }
    let (fact, is_true) = numerals::decide(cx, goal)?;
    is_true.then_some(fact)
}

fn by_false_assumption(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let absurd = arithmetic::refute_by_calculation(cx)?;
    cx.conclude("F. => ph", goal, &[absurd])
}
