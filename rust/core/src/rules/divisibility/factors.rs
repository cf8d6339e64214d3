//! Shows that a polynomial is not prime, by two factors that are at least two.

use super::multiples::{quotient, whole_polynomial};
use crate::rules::ring::{Polynomial, common_scale};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

/// The greatest coefficient in a linear factor that is tried.
const MAX_COEFFICIENT: i32 = 9;

/// Refutes `term e. Prime`.
pub fn not_prime(cx: &mut Reasoner, atom: TermId) -> Option<Fact> {
    const PRODUCT: &str = "A e. ( ZZ>= ` 2 ) & B e. ( ZZ>= ` 2 ) => -. ( A x. B ) e. Prime";
    let term = cx.matches("A e. Prime", atom)?[0];
    let goal = cx.make("-.", &[atom])?;
    let mut by_shape = [PRODUCT, "A e. ZZ => -. ( A ^ 2 ) e. Prime"].into_iter();
    if let Some(fact) = by_shape.find_map(|statement| cx.conclude(statement, goal, &[])) {
        return Some(fact);
    }
    let polynomial = whole_polynomial(cx, term).filter(|it| it.degree() > 0)?;
    for factor in likely_factors(&polynomial) {
        cx.burn(20)?;
        let Some(other) = quotient(cx, &polynomial, &factor) else { continue };
        let factors = [ring::spelled(cx, &factor)?, ring::spelled(cx, &other)?];
        if let Some(composite) = cx.by_with(PRODUCT, &factors, &[]) {
            let product = cx.make("x.", &factors)?;
            let equation = ring::by_ring(cx, term, product)?;
            return cx.transfer(goal, composite, equation);
        }
    }
    None
}

/// The content of a polynomial, and each `a * x + b` and `a * x + b * y` in its first few atoms.
fn likely_factors(polynomial: &Polynomial) -> Vec<Polynomial> {
    let content = common_scale(polynomial.terms().map(|term| term.1)).recip();
    let mut factors = vec![Polynomial::constant(content)];
    let mut atoms: Vec<_> = polynomial.atoms().collect();
    atoms.sort_unstable();
    atoms.dedup();
    let mut parts: Vec<_> = atoms.into_iter().take(3).map(Polynomial::atom).collect();
    factors.extend(parts.iter().cloned());
    parts.push(Polynomial::constant(whole(1)));
    for (place, first) in parts.iter().enumerate() {
        for second in &parts[place + 1..] {
            for a in 1..=MAX_COEFFICIENT {
                for b in 1..=MAX_COEFFICIENT {
                    let x = first.scaled(&whole(a));
                    let y = second.scaled(&whole(b));
                    factors.extend([&x + &y, &x - &y, &y - &x]);
                }
            }
        }
    }
    factors
}
