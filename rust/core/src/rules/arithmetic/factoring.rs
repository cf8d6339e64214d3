//! Finds simple factors of polynomials. Their number is small enough to try each by division.

use num_traits::{Signed, ToPrimitive};

use crate::rules::Reasoner;
use crate::rules::ring::{Monomial, Polynomial, common_scale};
use crate::rules::values::{Number, whole};

/// The quotient of two polynomials, if the division leaves nothing.
pub fn exact_quotient(
    cx: &mut Reasoner,
    above: &Polynomial,
    below: &Polynomial,
) -> Option<Polynomial> {
    let (leading, coefficient) = below.leading()?;
    // The least terms must divide too, which rules out most guesses at once.
    if let (Some(least), Some(divisor)) = (above.terms().next(), below.terms().next()) {
        least.0.over(divisor.0)?;
    }
    let mut rest = above.clone();
    let mut quotient = Polynomial::default();
    while let Some((monomial, number)) = rest.leading() {
        cx.burn(below.weight())?;
        let factor = monomial.over(leading)?;
        let ratio = number / coefficient;
        rest.add_multiple(below, &factor, &-&ratio);
        quotient.add_term(factor, ratio);
    }
    Some(quotient)
}

/// A linear factor of a polynomial that is not linear itself, and the other factor. In one atom, it
/// is found by the rational root theorem. In several, it is an atom or has two small terms.
pub fn linear_factor(cx: &mut Reasoner, polynomial: &Polynomial) -> Option<[Polynomial; 2]> {
    if polynomial.degree() < 2 {
        return None;
    }
    let mut atoms: Vec<_> = polynomial.atoms().collect();
    atoms.sort_unstable();
    atoms.dedup();
    let mut parts: Vec<_> = atoms.iter().copied().take(4).map(Polynomial::atom).collect();
    let mut guesses = parts.clone();
    parts.push(Polynomial::constant(whole(1)));
    let settings = &cx.settings.order;
    let mut firsts: Vec<_> = (1..=settings.max_coefficient).collect();
    let mut seconds = firsts.clone();
    if atoms.len() == 1 {
        let scale = common_scale(polynomial.terms().map(|term| term.1));
        firsts = divisors(&(polynomial.leading()?.1 * &scale), settings.max_divisor);
        seconds = divisors(
            &(polynomial.coefficient(&Monomial::default()) * &scale),
            settings.max_divisor,
        );
    }
    for (place, first) in parts.iter().enumerate() {
        for second in &parts[place + 1..] {
            for x in firsts.iter().map(|&factor| first.scaled(&whole(factor))) {
                for y in seconds.iter().map(|&factor| second.scaled(&whole(factor))) {
                    cx.burn(20)?;
                    guesses.extend([&x - &y, &x + &y]);
                }
            }
        }
    }
    guesses.into_iter().find_map(|factor| {
        let other = exact_quotient(cx, polynomial, &factor)?;
        Some([factor, other])
    })
}

/// The divisors of a whole number up to `most`, in order, and then their cofactors.
fn divisors(number: &Number, most: u32) -> Vec<u32> {
    let number = number.abs().to_u32().filter(|&number| number > 0).unwrap_or(1);
    let mut found: Vec<_> = (1..=most).filter(|&it| number.is_multiple_of(it)).collect();
    let cofactors: Vec<_> = found.iter().rev().map(|divisor| number / divisor).collect();
    found.extend(cofactors.into_iter().filter(|&cofactor| cofactor > most));
    found
}
