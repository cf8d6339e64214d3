//! Settles a formula about remainders modulo numerals, if need be for each residue of its variables.
//! The residue of an exponent is taken modulo the period of its base's powers.

use std::collections::BTreeSet;

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::ToPrimitive;

use super::multiples;
use crate::rules::ring::Polynomial;
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, arithmetic, numerals};
use crate::term::TermId;

/// The moduli at which an equation is shown to have no solution.
const MODULI: [usize; 8] = [2, 3, 4, 5, 7, 8, 9, 11];

/// A term, and the numeral that it is divided by.
#[derive(Clone, Copy, PartialEq)]
struct Dividend {
    term: TermId,
    modulus: TermId,
}

/// What the remainders of some dividends depend on.
#[derive(Default)]
struct UnknownResidues {
    /// Distinct terms, each with a modulus that serves all its uses.
    terms: Vec<Dividend>,
    /// Powers of numerals, each with its exponent and the period of that.
    powers: Vec<[Dividend; 2]>,
    /// The terms again, once for each modulus that they are needed for.
    uses: Vec<Dividend>,
}

pub fn by_residues(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut own = Vec::new();
    dividends(cx, goal, &mut own);
    if own.is_empty() {
        return None;
    } else if let Some(fact) = by_remainders(cx, goal, &own) {
        return Some(fact);
    }
    let mut unknowns = UnknownResidues::default();
    for &dividend in &own {
        unknowns.add(cx, dividend)?;
    }
    let attempt = |cx: &mut Reasoner, unknowns: &UnknownResidues| {
        let mut room = cx.settings.order.max_residues;
        cx.privately(|cx| cx.with_effort(0, |cx| unknowns.by_cases(cx, goal, 0, &mut room)))
    };
    if let Some(fact) = attempt(cx, &unknowns) {
        return Some(fact);
    }
    let before = unknowns.count();
    let mut given = Vec::new();
    for fact in cx.given() {
        dividends(cx, fact.formula, &mut given);
    }
    for dividend in given {
        unknowns.add(cx, dividend);
    }
    if unknowns.count() == before { None } else { attempt(cx, &unknowns) }
}

/// Proves `left =/= right` by a small modulus at which they never have the same residue.
pub fn unequal(cx: &mut Reasoner, left: TermId, right: TermId) -> Option<Fact> {
    let difference =
        &multiples::whole_polynomial(cx, left)? - &multiples::whole_polynomial(cx, right)?;
    // Arithmetic decides linear equations, with shorter proofs.
    if difference.degree() < 2 {
        return None;
    }
    let modulus = MODULI.into_iter().find(|&it| has_no_root(cx, &difference, it) == Some(true))?;
    let modulus = cx.numeral(&whole(modulus))?;
    let remainders = [cx.make("mod", &[left, modulus])?, cx.make("mod", &[right, modulus])?];
    let goal = cx.make("=/=", &remainders)?;
    let unequal = by_residues(cx, goal)?;
    let equation = cx.equation(left, right)?;
    let congruence = cx.assuming(equation, |cx, equation| {
        cx.replace_at(remainders[0], &[Some(equation), None, None])
    })?;
    cx.by("( A = B -> C = D ) & C =/= D => A =/= B", &[congruence, unequal])
}

/// Whether a polynomial is nowhere zero modulo a number, unless there are too many cases.
fn has_no_root(cx: &mut Reasoner, polynomial: &Polynomial, modulus: usize) -> Option<bool> {
    let atoms = Vec::from_iter(polynomial.atoms().collect::<BTreeSet<_>>());
    let cases = modulus.checked_pow(atoms.len() as u32)?;
    if cases > cx.settings.order.max_residues {
        return None;
    }
    for case in 0..cases {
        cx.burn(polynomial.weight())?;
        let mut value = BigInt::ZERO;
        for (monomial, coefficient) in polynomial.terms() {
            let mut product = coefficient.to_integer();
            for atom in monomial.atoms() {
                let place = atoms.binary_search(atom).ok()?;
                product *= case / modulus.pow(place as u32) % modulus;
            }
            value += product;
        }
        if value % modulus == BigInt::ZERO {
            return Some(false);
        }
    }
    Some(true)
}

/// Lists what a formula divides by numerals.
fn dividends(cx: &Reasoner, formula: TermId, found: &mut Vec<Dividend>) {
    match cx.read(formula).parts() {
        ("||", &[modulus, term]) | ("mod", &[term, modulus])
            if cx.natural(modulus).is_some() && cx.node(term).rigid != 0 =>
        {
            found.push(Dividend { term, modulus });
        }
        ("-." | "or" | "or3" | "and" | "<->" | "=" | "=/=" | "e." | "<" | "<_", parts) => {
            for &part in parts.iter() {
                dividends(cx, part, found);
            }
        }
        _ => {}
    }
}

/// Learns the remainders that follow from the given multiples, and calculates the goal.
fn by_remainders(cx: &mut Reasoner, goal: TermId, dividends: &[Dividend]) -> Option<Fact> {
    cx.privately(|cx| {
        for &dividend in dividends {
            if !has_value(cx, dividend)
                && let Some(value) = multiples::remainder(cx, dividend.term, dividend.modulus)
            {
                cx.learn(value);
            }
        }
        cx.with_effort(0, |cx| calculated(cx, goal))
    })
}

impl UnknownResidues {
    fn count(&self) -> usize {
        self.uses.len() + self.powers.len()
    }

    /// Adds the parts of a dividend whose residues are not known.
    fn add(&mut self, cx: &mut Reasoner, dividend: Dividend) -> Option<()> {
        let Dividend { term, modulus } = dividend;
        match cx.read(term).parts() {
            _ if cx.node(term).rigid == 0 => return Some(()),
            ("+" | "-" | "x." | "-u", parts) => {
                return parts.iter().try_for_each(|&term| self.add(cx, Dividend { term, modulus }));
            }
            ("^", &[term, exponent]) if cx.node(exponent).rigid == 0 => {
                return self.add(cx, Dividend { term, modulus });
            }
            _ if self.uses.contains(&dividend) || has_value(cx, dividend) => return Some(()),
            ("^", &[base, exponent]) => {
                if let Some(period) = period(cx, base, modulus)
                    && cx.is_in(exponent, "NN0")
                {
                    let exponent = Dividend { term: exponent, modulus: period };
                    if !self.powers.contains(&[dividend, exponent]) {
                        self.powers.push([dividend, exponent]);
                    }
                    return self.add(cx, exponent);
                }
            }
            _ => {}
        }
        if !cx.is_in(term, "ZZ") {
            return None;
        }
        self.uses.push(dividend);
        match self.terms.iter_mut().find(|known| known.term == term) {
            Some(known) => {
                let common = cx.natural(known.modulus)?.lcm(&cx.natural(modulus)?);
                known.modulus = cx.numeral(&whole(common))?;
            }
            None => self.terms.push(dividend),
        }
        Some(())
    }

    /// Goes through the residues of the terms from place `next` on, as far as the goal needs them.
    /// `room` is how many more cases there may be.
    fn by_cases(
        &self,
        cx: &mut Reasoner,
        goal: TermId,
        next: usize,
        room: &mut usize,
    ) -> Option<Fact> {
        let &Dividend { term, modulus } = self.terms.get(next)?;
        let statement = "A e. ZZ & B e. NN => ( A mod B ) e. ( 0 ..^ B )";
        let inside = cx.by_with(statement, &[term, modulus], &[])?;
        let [remainder, range] = cx.sides(inside);
        let each = numerals::over_range(cx, remainder, range, goal, &mut |cx| {
            *room = room.checked_sub(1)?;
            let residue = numerals::evaluate(cx, remainder)?;
            self.learn_remainders(cx, term, residue);
            calculated(cx, goal)
                .or_else(|| by_false_assumption(cx, goal))
                .or_else(|| self.by_cases(cx, goal, next + 1, room))
        })?;
        cx.detach(inside, each)
    }

    /// Learns the other remainders that the residue of `term` settles.
    fn learn_remainders(&self, cx: &mut Reasoner, term: TermId, residue: Fact) {
        for &dividend in self.uses.iter().filter(|dividend| dividend.term == term) {
            if !has_value(cx, dividend)
                && let Some(value) = multiples::coarser_remainder(cx, residue, dividend.modulus)
            {
                cx.learn(value);
            }
        }
        for &[power, exponent] in &self.powers {
            if let Some(value) = remainder_of_power(cx, power, exponent) {
                cx.learn(value);
            }
        }
    }
}

/// Whether the remainder of a dividend can be calculated.
fn has_value(cx: &mut Reasoner, dividend: Dividend) -> bool {
    numerals::calculate(cx, "mod", &[dividend.term, dividend.modulus]).is_some()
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

/// Proves anything where a calculation refutes something that is given.
pub fn by_false_assumption(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let absurd = arithmetic::refute_by_calculation(cx)?;
    cx.conclude("F. => ph", goal, &[absurd])
}
