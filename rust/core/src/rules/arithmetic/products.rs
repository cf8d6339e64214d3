//! Guesses at the squares and products that make a nonlinear system contradict itself linearly.

use rustc_hash::FxHashSet;

use super::system::System;
use crate::rules::ring::{Monomial, Polynomial};
use crate::rules::values::whole;
use crate::rules::{Reasoner, ring};

/// Adds likely squares, and the products of two given inequalities. With `times_squares`, each
/// given one is multiplied by the squares too. It gives `None` once the system is full.
pub(super) fn add_products(
    cx: &mut Reasoner,
    system: &mut System,
    times_squares: bool,
) -> Option<()> {
    let given = system.given_rows();
    let mut squares = Vec::new();
    for root in likely_roots(cx, system) {
        squares.push(system.add_square(cx, &root)?);
    }
    for (place, &first) in given.iter().enumerate() {
        for &second in &given[..=place] {
            system.add_product(cx, first, second)?;
        }
    }
    if times_squares {
        for square in squares {
            for &row in &given {
                system.add_product(cx, square, row)?;
            }
        }
    }
    Some(())
}

/// Polynomials whose squares may help: those that completing the square finds, the square roots
/// of monomials, and their sums and differences.
fn likely_roots(cx: &mut Reasoner, system: &System) -> Vec<Polynomial> {
    let reduced = system.rows.iter().map(|row| &row.inequality.polynomial);
    let polynomials: Vec<_> = reduced.chain(&system.given).chain(system.ideal.basis()).collect();
    let mut roots: Vec<_> =
        polynomials.iter().flat_map(|polynomial| completed_squares(polynomial)).collect();
    let monomials = polynomials.iter().flat_map(|polynomial| polynomial.terms());
    let halves =
        monomials.filter_map(|(monomial, _)| monomial.square_root()).chain([Monomial::default()]);
    let atoms = system.ideal.atoms.iter().map(|&atom| Polynomial::atom(atom));
    let mut simple = distinct(atoms.chain(halves.map(|half| Polynomial::term(half, whole(1)))));
    let is_real = |cx: &mut Reasoner, root: &Polynomial| {
        root.atoms().all(|atom| cx.is_in(ring::atom(cx, atom), "RR"))
    };
    simple.retain(|root| is_real(cx, root));
    roots.retain(|root| is_real(cx, root));
    let pairs = simple
        .iter()
        .enumerate()
        .flat_map(|(at, a)| simple[..at].iter().flat_map(move |b| [a - b, a + b]));
    let mut roots = distinct(
        roots
            .into_iter()
            .chain(simple.iter().cloned())
            .chain(pairs)
            .take(cx.settings.order.max_squares),
    );
    roots.retain(|root| root.degree() > 0);
    roots
}

/// The roots of the squares that take a polynomial apart, from its leading term down.
fn completed_squares(polynomial: &Polynomial) -> Vec<Polynomial> {
    /// Each square brings new terms, so this need not end by itself.
    const MAX_STEPS: usize = 24;
    let mut rest = polynomial.clone();
    let mut roots = Vec::new();
    for _ in 0..MAX_STEPS.min(2 * polynomial.terms().len()) {
        let Some((monomial, coefficient)) = rest.pop_leading() else { break };
        let Some(half) = monomial.square_root() else { continue };
        let mut root = Polynomial::term(half.clone(), whole(1));
        for (other, number) in rest.terms() {
            if let Some(quotient) = other.over(&half) {
                root.add_term(quotient, number / &coefficient / whole(2));
            }
        }
        rest.add_term(monomial, coefficient.clone());
        rest = &rest - &(&root * &root).scaled(&coefficient);
        roots.push(root);
    }
    roots
}

fn distinct(polynomials: impl Iterator<Item = Polynomial>) -> Vec<Polynomial> {
    let mut seen = FxHashSet::default();
    polynomials.filter(|polynomial| seen.insert(polynomial.clone())).collect()
}
