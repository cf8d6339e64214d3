//! Polynomials with rational coefficients, over numbered atoms.

use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::ops::{Add, Mul, Sub};

use num_integer::Integer;
use num_traits::{One, Zero};
use smallvec::SmallVec;

use crate::rules::values::{Number, whole};

/// A product of atoms, the greatest first. Monomials are ordered by degree, and then by their
/// atoms.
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
            if let Some(place) = atoms.iter().position(|own| own == atom) {
                atoms.remove(place);
            }
        }
        Self(atoms)
    }

    pub fn over(&self, divisor: &Self) -> Option<Self> {
        let degree = self.0.len().checked_sub(divisor.0.len())?;
        Some(self.without(divisor)).filter(|rest| rest.0.len() == degree)
    }

    pub fn square_root(&self) -> Option<Self> {
        let root = Self(self.0.iter().step_by(2).copied().collect());
        if root.times(&root) == *self { Some(root) } else { None }
    }
}

/// No coefficient is zero.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Polynomial(BTreeMap<Monomial, Number>);

impl Polynomial {
    pub fn term(monomial: Monomial, coefficient: Number) -> Self {
        let mut polynomial = Self::default();
        polynomial.add_term(monomial, coefficient);
        polynomial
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

    /// What is left when a polynomial of one term is divided by `atom`, if that divides it.
    pub fn without_factor(&self, atom: u32) -> Option<Self> {
        let (monomial, coefficient) = self.leading().filter(|_| self.0.len() == 1)?;
        let rest = monomial.over(&Monomial([atom].into_iter().collect()))?;
        Some(Self::term(rest, coefficient.clone()))
    }

    /// The same with `-x` for the atom `x`.
    pub fn with_atom_negated(&self, atom: u32) -> Self {
        let mut negated = self.clone();
        for (monomial, coefficient) in &mut negated.0 {
            if monomial.0.iter().filter(|&&own| own == atom).count() % 2 == 1 {
                *coefficient = -coefficient.clone();
            }
        }
        negated
    }

    /// The same without its constant, scaled so that the coefficients are whole and share no
    /// factor.
    pub fn primitive(&self) -> Self {
        let varying = self - &Self::constant(self.coefficient(&Monomial::default()));
        varying.scaled(&common_scale(varying.0.values()))
    }
}

/// The positive factor that makes some numbers whole and without a common divisor.
pub fn common_scale<'a>(numbers: impl Iterator<Item = &'a Number>) -> Number {
    let mut below = num_bigint::BigInt::one();
    let mut above = num_bigint::BigInt::zero();
    for number in numbers {
        below = below.lcm(number.denom());
        above = above.gcd(number.numer());
    }
    Number::new(below, above.max(One::one()))
}

impl Add for &Polynomial {
    type Output = Polynomial;

    fn add(self, other: Self) -> Polynomial {
        let mut sum = self.clone();
        for (monomial, number) in other.terms() {
            sum.add_term(monomial.clone(), number.clone());
        }
        sum
    }
}

impl Sub for &Polynomial {
    type Output = Polynomial;

    fn sub(self, other: Self) -> Polynomial {
        let mut difference = self.clone();
        for (monomial, number) in other.terms() {
            difference.add_term(monomial.clone(), -number);
        }
        difference
    }
}

impl Mul for &Polynomial {
    type Output = Polynomial;

    fn mul(self, other: Self) -> Polynomial {
        let mut product = Polynomial::default();
        for (monomial, number) in self.terms() {
            product.add_multiple(other, monomial, number);
        }
        product
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_monomial(random: &mut fastrand::Rng) -> Monomial {
        let atoms =
            (0..random.usize(..4)).map(|_| Monomial([random.u32(..3)].into_iter().collect()));
        atoms.fold(Monomial::default(), |product, atom| product.times(&atom))
    }

    fn random_polynomial(random: &mut fastrand::Rng) -> Polynomial {
        let mut polynomial = Polynomial::default();
        for _ in 0..random.usize(..5) {
            let coefficient = whole(random.i32(-4..5)) / whole(random.i32(1..4));
            polynomial.add_term(random_monomial(random), coefficient);
        }
        polynomial
    }

    fn value_at(polynomial: &Polynomial, point: [i32; 3]) -> Number {
        let mut sum = whole(0);
        for (monomial, coefficient) in polynomial.terms() {
            let product: i32 = monomial.atoms().iter().map(|&atom| point[atom as usize]).product();
            sum += coefficient * whole(product);
        }
        sum
    }

    #[test]
    fn the_operations_agree_with_those_on_values() {
        let random = &mut fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let a = random_polynomial(random);
            let b = random_polynomial(random);
            let point = [(); 3].map(|()| random.i32(-5..6));
            let [x, y] = [&a, &b].map(|polynomial| value_at(polynomial, point));
            assert_eq!(value_at(&(&a + &b), point), &x + &y);
            assert_eq!(value_at(&(&a - &b), point), &x - &y);
            assert_eq!(value_at(&(&a * &b), point), &x * &y);
            assert_eq!(value_at(&a.with_atom_negated(1), [point[0], -point[1], point[2]]), x);
        }
    }

    #[test]
    fn equal_polynomials_have_one_form() {
        let random = &mut fastrand::Rng::with_seed(2);
        for _ in 0..200 {
            let [a, b, c] = [(); 3].map(|()| random_polynomial(random));
            assert_eq!(&a * &(&b + &c), &(&c * &a) + &(&b * &a));
            assert!((&(&(&a + &b) - &a) - &b).is_zero());
        }
    }

    #[test]
    fn multiplying_keeps_the_order_of_monomials_and_dividing_undoes_it() {
        let random = &mut fastrand::Rng::with_seed(3);
        for _ in 0..200 {
            let [a, b, c] = [(); 3].map(|()| random_monomial(random));
            assert_eq!(a.times(&c).cmp(&b.times(&c)), a.cmp(&b));
            assert_eq!(a.times(&b).over(&b), Some(a.clone()));
            assert_eq!(a.times(&a).square_root(), Some(a.clone()));
            assert!(a.over(&b).is_none_or(|quotient| quotient.times(&b) == a));
        }
    }

    #[test]
    fn a_primitive_polynomial_has_whole_coefficients_without_a_common_factor() {
        let [x, y] = [0, 1].map(Polynomial::atom);
        let varying = &x.scaled(&(whole(4) / whole(3))) - &y.scaled(&whole(2));
        let given = &varying + &Polynomial::constant(whole(5));
        assert_eq!(given.primitive(), &x.scaled(&whole(2)) - &y.scaled(&whole(3)));
    }
}
