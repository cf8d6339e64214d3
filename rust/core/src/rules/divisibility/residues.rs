//! Settles a formula about remainders modulo a numeral, if need be for each residue of its variables.

use num_traits::ToPrimitive;
use rustc_hash::FxHashSet;

use super::multiples;
use crate::rules::{Fact, Reasoner, arithmetic, numerals, ring};
use crate::term::TermId;

/// A term, and the numeral that a formula divides it by.
#[derive(Clone, Copy, PartialEq)]
struct Dividend {
    term: TermId,
    modulus: TermId,
}

pub fn by_residues(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut own = Vec::new();
    dividends(cx, goal, &mut own);
    let modulus = own.first()?.modulus;
    if let Some(fact) = by_remainders(cx, goal, &own) {
        return Some(fact);
    } else if own.iter().any(|dividend| dividend.modulus != modulus) {
        return None;
    }
    let mut unknowns = Vec::new();
    for dividend in &own {
        add_unknowns(cx, *dividend, &mut unknowns)?;
    }
    let mut given = Vec::new();
    for fact in cx.given() {
        dividends(cx, fact.formula, &mut given);
    }
    given.retain(|dividend| dividend.modulus == modulus);

    // Further unknowns come last, so that only the cases which need them go through them.
    for dividend in given {
        add_unknowns(cx, dividend, &mut unknowns);
    }
    let size = cx.natural(modulus)?.to_usize()?;
    let mut room = cx.settings.order.max_residues;
    if size < 2 || size > room {
        return None;
    }
    cx.with_effort(0, |cx| by_cases(cx, goal, &unknowns, &mut room))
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

/// Adds the atoms of a dividend whose residues are not known.
fn add_unknowns(cx: &mut Reasoner, dividend: Dividend, found: &mut Vec<Dividend>) -> Option<()> {
    let polynomial = multiples::whole_polynomial(cx, dividend.term)?;
    let mut atoms: Vec<_> = polynomial.atoms().map(|atom| ring::atom(cx, atom)).collect();
    // A variable that cancels is still met when the term is calculated.
    let mut terms = Vec::new();
    arithmetic::subterms(cx, dividend.term, &mut FxHashSet::default(), &mut terms);
    if atoms.iter().all(|&atom| cx.node(atom).size <= 2) {
        atoms.extend(terms.into_iter().filter(|&term| matches!(cx.name(term), "" | "setvar")));
    }
    for term in atoms {
        let unknown = Dividend { term, ..dividend };
        if !found.contains(&unknown)
            && numerals::calculate(cx, "mod", &[term, dividend.modulus]).is_none()
        {
            found.push(unknown);
        }
    }
    Some(())
}

/// Goes through the residues of the first unknown. `room` is how many more cases there may be.
fn by_cases(
    cx: &mut Reasoner,
    goal: TermId,
    unknowns: &[Dividend],
    room: &mut usize,
) -> Option<Fact> {
    let (first, rest) = unknowns.split_first()?;
    let statement = "A e. ZZ & B e. NN => ( A mod B ) e. ( 0 ..^ B )";
    let inside = cx.by_with(statement, &[first.term, first.modulus], &[])?;
    let [remainder, range] = cx.sides(inside);
    let each = numerals::over_range(cx, remainder, range, goal, &mut |cx| {
        *room = room.checked_sub(1)?;
        calculated(cx, goal)
            .or_else(|| by_false_assumption(cx, goal))
            .or_else(|| by_cases(cx, goal, rest, room))
    })?;
    cx.detach(inside, each)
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
