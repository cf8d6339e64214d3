//! Polynomials with rational coefficients, over numbered atoms.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use num_integer::Integer;
use num_traits::{One, Zero};
use smallvec::SmallVec;

use crate::rules::values::{Number, whole};

/// A product of atoms, the greatest first. Monomials are ordered by degree, and then by their atoms.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Monomial(SmallVec<[u32; 4]>);

impl Ord for Monomial {
    fn cmp(&self, other: &Self) -> Ordering {
        (self.0.len(), &self.0).cmp(&(other.0.len(), &other.0))
    }
}

impl PartialOrd for Monomial {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl Monomial {
    pub fn atoms(&self) -> &[u32] {
        &self.0
    }

    pub fn times(&self, other: &Self) -> Self {
        let mut atoms: SmallVec<_> = self.0.iter().chain(&other.0).copied().collect();
        atoms.sort_unstable_by(|a: &u32, b| b.cmp(a));
        Self(atoms)
    }

    /// What is left of this once the atoms that it shares with `other` are taken out.
    pub fn without(&self, other: &Self) -> Self {
        let mut atoms = self.0.clone();
        for atom in &other.0 {
            atoms.iter().position(|own| own == atom).map(|place| atoms.remove(place));
        }
        Self(atoms)
    }

    pub fn over(&self, divisor: &Self) -> Option<Self> {
        let degree = self.0.len().checked_sub(divisor.0.len())?;
        Some(self.without(divisor)).filter(|rest| rest.0.len() == degree)
    }

    pub fn square_root(&self) -> Option<Self> {
        let root = Self(self.0.iter().step_by(2).copied().collect());
        (root.times(&root) == *self).then_some(root)
    }
}

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Monomial, Number>);

impl Polynomial {
    pub fn term(monomial: Monomial, coefficient: Number) -> Self {
        Self((!coefficient.is_zero()).then_some((monomial, coefficient)).into_iter().collect())
    }

    pub fn constant(number: Number) -> Self {
        Self::term(Monomial::default(), number)
    }

    pub fn atom(atom: u32) -> Self {
        Self::term(Monomial([atom].into_iter().collect()), whole(1))
    }

    /// From the least monomial to the greatest.
    pub fn terms(
        &self,
    ) -> impl DoubleEndedIterator<Item = (&Monomial, &Number)> + ExactSizeIterator {
        self.0.iter()
    }

    pub fn leading(&self) -> Option<(&Monomial, &Number)> {
        self.0.last_key_value()
    }

    pub fn pop_leading(&mut self) -> Option<(Monomial, Number)> {
        self.0.pop_last()
    }

    pub fn is_zero(&self) -> bool {
        self.0.is_empty()
    }

    pub fn degree(&self) -> usize {
        self.leading().map_or(0, |(monomial, _)| monomial.0.len())
    }

    pub fn coefficient(&self, monomial: &Monomial) -> Number {
        self.0.get(monomial).cloned().unwrap_or_default()
    }

    /// Each occurrence of an atom.
    pub fn atoms(&self) -> impl Iterator<Item = u32> {
        self.0.keys().flat_map(|monomial| monomial.0.iter().copied())
    }

    /// About the work of one operation on each term.
    pub fn weight(&self) -> usize {
        self.0
            .values()
            .map(|number| 8 + (number.numer().bits() + number.denom().bits()) as usize / 4)
            .sum()
    }

    pub fn add_term(&mut self, monomial: Monomial, coefficient: Number) {
        let sum = self.0.remove(&monomial).map_or(coefficient.clone(), |old| old + coefficient);
        if !sum.is_zero() {
            self.0.insert(monomial, sum);
        }
    }

    /// Adds `other` times one term.
    pub fn add_multiple(&mut self, other: &Self, monomial: &Monomial, coefficient: &Number) {
        other
            .terms()
            .for_each(|(own, number)| self.add_term(own.times(monomial), number * coefficient));
    }

    pub fn scaled(&self, factor: &Number) -> Self {
        let mut product = Self::default();
        product.add_multiple(self, &Monomial::default(), factor);
        product
    }

    /// The same without its constant, scaled so that the coefficients are whole and share no factor.
    pub fn primitive(&self) -> Self {
        let varying = self - &Self::constant(self.coefficient(&Monomial::default()));
        varying.scaled(&common_scale(varying.0.values()))
    }
}

/// The positive factor that makes some numbers whole and without a common divisor.
pub fn common_scale<'a>(numbers: impl Iterator<Item = &'a Number>) -> Number {
    let start = (num_bigint::BigInt::one(), num_bigint::BigInt::zero());
    let (below, above) = numbers.fold(start, |(below, above), number| {
        (below.lcm(number.denom()), above.gcd(number.numer()))
    });
    Number::new(below, above.max(One::one()))
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        let mut sum = self.clone();
        other.terms().for_each(|(monomial, number)| sum.add_term(monomial.clone(), number.clone()));
        sum
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        let mut difference = self.clone();
        other.terms().for_each(|(monomial, number)| difference.add_term(monomial.clone(), -number));
        difference
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut product = Polynomial::default();
        self.terms().for_each(|(monomial, number)| product.add_multiple(other, monomial, number));
        product
    }
}
