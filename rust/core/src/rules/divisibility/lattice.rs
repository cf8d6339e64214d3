//! Writes a polynomial as a combination of others, where all coefficients are whole.
//!
//! The products of those others with monomials span a lattice. Euclid's algorithm on their leading
//! coefficients keeps a basis of it in echelon form, by which any polynomial can then be divided.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use num_traits::{Signed, Zero};

use crate::rules::ring::{Monomial, Polynomial};
use crate::rules::values::{Number, whole};

/// `rest` is some polynomial less the sum of each generator times its cofactor.
#[derive(Clone)]
pub struct WholeDivision {
    pub rest: Polynomial,
    pub cofactors: Vec<Polynomial>,
}

impl WholeDivision {
    /// Takes from this the multiple of `pivot` that leaves the least coefficient at `monomial`.
    fn reduce(&mut self, pivot: &Self, monomial: &Monomial) {
        let ratio = self.rest.coefficient(monomial) / pivot.rest.coefficient(monomial);
        let factor: Number = -ratio.round();
        if factor.is_zero() {
            return;
        }
        self.rest.add_multiple(&pivot.rest, &Monomial::default(), &factor);
        for (own, more) in self.cofactors.iter_mut().zip(&pivot.cofactors) {
            own.add_multiple(more, &Monomial::default(), &factor);
        }
    }

    fn weight(&self) -> usize {
        self.rest.weight() + self.cofactors.iter().map(Polynomial::weight).sum::<usize>()
    }
}

pub fn is_whole(polynomial: &Polynomial) -> bool {
    polynomial.terms().all(|(_, number)| number.is_integer())
}

/// Divides `target` by at most `most` multiples of the generators, whose degrees do not exceed the
/// greatest at hand. It stops as soon as nothing is left, so earlier generators are preferred.
/// `burn` is told of the work, and may call it off.
pub fn divide(
    target: &Polynomial,
    generators: &[Polynomial],
    most: usize,
    burn: &mut dyn FnMut(usize) -> Option<()>,
) -> Option<WholeDivision> {
    divide_by(&mut BTreeMap::new(), target, generators, most, burn)
}

/// The least positive constant among the combinations that [`divide`] would look at.
pub fn least_constant(
    generators: &[Polynomial],
    most: usize,
    burn: &mut dyn FnMut(usize) -> Option<()>,
) -> Option<Number> {
    let mut pivots = BTreeMap::new();
    divide_by(&mut pivots, &Polynomial::constant(whole(1)), generators, most, burn)?;
    Some(pivots.get(&Monomial::default())?.rest.leading()?.1.abs())
}

/// Divides, and leaves the basis in `pivots`.
fn divide_by(
    pivots: &mut BTreeMap<Monomial, WholeDivision>,
    target: &Polynomial,
    generators: &[Polynomial],
    most: usize,
    burn: &mut dyn FnMut(usize) -> Option<()>,
) -> Option<WholeDivision> {
    let degree = generators.iter().chain([target]).map(Polynomial::degree).max()?;
    let no_cofactors = vec![Polynomial::default(); generators.len()];
    let mut division = WholeDivision { rest: target.clone(), cofactors: no_cofactors.clone() };
    let mut pending: VecDeque<_> = target.terms().rev().map(|term| term.0.clone()).collect();
    let mut seen: BTreeSet<_> = pending.iter().cloned().collect();
    let mut used = BTreeSet::new();
    while let Some(monomial) = pending.pop_front() {
        for (number, generator) in generators.iter().enumerate() {
            for factor in generator.terms().rev().filter_map(|term| monomial.over(term.0)) {
                if division.rest.is_zero() || used.len() >= most {
                    return Some(division);
                } else if factor.atoms().len() + generator.degree() > degree
                    || !used.insert((number, factor.clone()))
                {
                    continue;
                }
                let mut cofactors = no_cofactors.clone();
                cofactors[number] = Polynomial::term(factor.clone(), whole(-1));
                let rest = generator * &Polynomial::term(factor, whole(1));
                for (monomial, _) in rest.terms() {
                    if seen.insert(monomial.clone()) {
                        pending.push_back(monomial.clone());
                    }
                }
                insert(pivots, WholeDivision { rest, cofactors }, burn)?;
                for (leading, pivot) in pivots.iter().rev() {
                    division.reduce(pivot, leading);
                }
                burn(division.weight() + 8 * pivots.len())?;
            }
        }
    }
    Some(division)
}

/// Adds a member to a basis that has one pivot for each leading monomial.
fn insert(
    pivots: &mut BTreeMap<Monomial, WholeDivision>,
    mut member: WholeDivision,
    burn: &mut dyn FnMut(usize) -> Option<()>,
) -> Option<()> {
    while let Some(leading) = member.rest.leading().map(|term| term.0.clone()) {
        let Some(pivot) = pivots.get_mut(&leading) else {
            pivots.insert(leading, member);
            break;
        };
        burn(pivot.weight())?;
        member.reduce(pivot, &leading);
        if !member.rest.coefficient(&leading).is_zero() {
            std::mem::swap(pivot, &mut member);
        }
    }
    Some(())
}

#[test]
fn a_division_is_exact_and_leaves_nothing_of_a_combination() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut linear = || {
        let [constant, x, y] = [(); 3].map(|()| whole(random.i32(1..=9)));
        let varying = &Polynomial::atom(0).scaled(&x) - &Polynomial::atom(1).scaled(&y);
        &varying + &Polynomial::constant(constant)
    };
    for _ in 0..50 {
        let generators = [linear(), linear()];
        let target = &(&generators[0] * &linear()) + &(&generators[1] * &linear());
        let WholeDivision { rest, cofactors } =
            divide(&target, &generators, 100, &mut |_| Some(())).unwrap();
        assert!(rest.is_zero() && cofactors.iter().all(is_whole));
        assert_eq!(&(&generators[0] * &cofactors[0]) + &(&generators[1] * &cofactors[1]), target);
    }
    let [odd, even] = [3, 2].map(|factor| Polynomial::atom(0).scaled(&whole(factor)));
    assert!(!divide(&odd, &[even], 100, &mut |_| Some(())).unwrap().rest.is_zero());
}
