//! Polynomial inequalities by sums of squares.
//!
//! It looks for sums of squares `s` such that the sum of `s * g` is zero, where `g` goes through 1,
//! the given inequalities and their products in pairs. A semidefinite program gives the Gram matrix
//! of each `s` in floating point. Rounding its range and its LDL decomposition gives squares of exact
//! polynomials, and the linear program of `certificate` then picks a few, with exact multipliers.

use std::collections::{BTreeMap, BTreeSet};

use num_traits::Signed;

use super::certificate::refute_linearly;
use super::program::float;
use super::semidefinite::{self, Matrix, MatrixBlock, MatrixTerm};
use super::system::System;
use crate::rules::ring::{Monomial, Polynomial};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, ring};

/// A pivot of a Gram matrix below this counts as zero. The mean diagonal entry is one.
const LEAST_PIVOT: f64 = 1e-4;
/// How far an entry in the basis of a range may lie from the fraction that it is taken for.
const RANGE_TOLERANCE: f64 = 2e-3;
/// The same for the factors of an LDL decomposition. Coarse ones give shorter proofs, and come first.
const FACTOR_TOLERANCES: [f64; 3] = [0.2, 0.02, 0.001];

/// An unknown sum of squares, times a row of the system.
struct SumOfSquares {
    row: usize,
    /// The roots of the squares are combinations of these.
    basis: Vec<Polynomial>,
    /// For each two of the basis, their product with the row. It is a symmetric table.
    products: Vec<Vec<Polynomial>>,
}

pub(super) fn refute_by_squares(cx: &mut Reasoner, system: &mut System) -> Option<Fact> {
    let polynomials = system.rows.iter().map(|row| &row.inequality.polynomial);
    let polynomials: Vec<_> = polynomials.chain(system.ideal.basis()).collect();
    let least = polynomials.iter().map(|it| it.degree()).max()?.max(2);
    let mut atoms: BTreeSet<_> = polynomials.iter().flat_map(|it| it.atoms()).collect();
    atoms.retain(|&atom| cx.is_in(ring::atom(cx, atom), "RR"));

    let given = system.given_rows();
    let mut rows = BTreeSet::from([0]);
    for (place, &first) in given.iter().enumerate() {
        rows.insert(first);
        for &second in &given[..place] {
            rows.insert(system.add_product(cx, first, second)?);
        }
    }
    let count = system.rows.len();
    let extra = if cx.effort >= 3 { cx.settings.order.extra_degree } else { 0 };
    for degree in least..=least + extra {
        let mut sums = Vec::new();
        for &row in &rows {
            let own = system.rows[row].inequality.polynomial.degree();
            if own <= degree && (own > 0 || row == 0) {
                let basis = monomials(cx, system, &atoms, (degree - own) / 2)?;
                sums.push(SumOfSquares::new(cx, system, row, basis)?);
            }
        }
        if let Some(absurd) = refute_within(cx, system, sums) {
            return Some(absurd);
        }
        system.truncate(count);
    }
    None
}

/// The monomials up to a degree that the equations leave as they are, unless they are too many.
fn monomials(
    cx: &mut Reasoner,
    system: &System,
    atoms: &BTreeSet<u32>,
    degree: usize,
) -> Option<Vec<Polynomial>> {
    let mut found = vec![Polynomial::constant(whole(1))];
    let mut next = 0;
    while next < found.len() && found[next].degree() < degree {
        for &atom in atoms {
            let product = ring::product(cx, &found[next], &Polynomial::atom(atom))?;
            if !found.contains(&product)
                && ring::reduced(cx, &system.ideal, product.clone())? == product
            {
                found.push(product);
            }
        }
        if found.len() > cx.settings.order.max_gram_size {
            return None;
        }
        next += 1;
    }
    Some(found)
}

impl SumOfSquares {
    fn new(cx: &mut Reasoner, system: &System, row: usize, basis: Vec<Polynomial>) -> Option<Self> {
        let mut products = vec![vec![Polynomial::default(); basis.len()]; basis.len()];
        for (i, first) in basis.iter().enumerate() {
            let partial = ring::product(cx, first, &system.rows[row].inequality.polynomial)?;
            for (j, second) in basis[..=i].iter().enumerate() {
                let product = ring::product(cx, &partial, second)?;
                let product = ring::reduced(cx, &system.ideal, product)?;
                products[i][j] = product.clone();
                products[j][i] = product;
            }
        }
        Some(Self { row, basis, products })
    }

    fn remove(&mut self, place: usize) {
        self.basis.remove(place);
        self.products.remove(place);
        for products in &mut self.products {
            products.remove(place);
        }
    }

    /// Adds to the system the row times the square of each root, and of their sums and differences.
    fn add_rows(&self, cx: &mut Reasoner, system: &mut System, roots: &[Polynomial]) -> Option<()> {
        let mut all = roots.to_vec();
        for (place, first) in roots.iter().enumerate() {
            all.extend(roots[..place].iter().flat_map(|second| [first - second, first + second]));
        }
        for root in all.iter().filter(|root| root.degree() > 0) {
            let square = system.add_square(cx, root)?;
            if self.row != 0 {
                system.add_product(cx, square, self.row)?;
            }
        }
        Some(())
    }
}

/// Solves for the sums. Where a solution is singular, it solves again within its range, since that
/// gives more digits (facial reduction).
fn refute_within(
    cx: &mut Reasoner,
    system: &mut System,
    mut sums: Vec<SumOfSquares>,
) -> Option<Fact> {
    let count = system.rows.len();
    loop {
        drop_uncancelled(cx, &mut sums)?;
        let mut smaller = Vec::new();
        let mut factors = Vec::new();
        for (sum, gram) in sums.iter().zip(gram_matrices(cx, &sums)?) {
            let (range, factor) = decompose(&gram)?;
            let basis = combinations(&sum.basis, &range, RANGE_TOLERANCE);
            smaller.push(SumOfSquares::new(cx, system, sum.row, basis)?);
            factors.push(factor);
        }
        for tolerance in FACTOR_TOLERANCES {
            for (sum, factor) in smaller.iter().zip(&factors) {
                sum.add_rows(cx, system, &sum.basis);
                sum.add_rows(cx, system, &combinations(&sum.basis, factor, tolerance));
            }
            if let Some(absurd) = refute_linearly(cx, system) {
                return Some(absurd);
            }
            system.truncate(count);
        }
        let size = |sums: &[SumOfSquares]| sums.iter().map(|it| it.basis.len()).sum::<usize>();
        if size(&smaller) == size(&sums) {
            return None;
        }
        sums = smaller;
    }
}

/// A monomial that only diagonal entries give, all with one sign, cannot cancel. So those entries
/// are zero, and their polynomials leave the basis.
fn drop_uncancelled(cx: &mut Reasoner, sums: &mut Vec<SumOfSquares>) -> Option<()> {
    loop {
        // For each monomial, whether it can get a negative coefficient, and a positive one.
        let mut signs = BTreeMap::<Monomial, [bool; 2]>::new();
        for sum in sums.iter() {
            for (i, products) in sum.products.iter().enumerate() {
                for (j, product) in products[..=i].iter().enumerate() {
                    cx.burn(product.terms().len())?;
                    for (monomial, number) in product.terms() {
                        let possible = signs.entry(monomial.clone()).or_default();
                        possible[0] |= i != j || number.is_negative();
                        possible[1] |= i != j || number.is_positive();
                    }
                }
            }
        }
        let mut has_changed = false;
        for sum in sums.iter_mut() {
            for place in (0..sum.basis.len()).rev() {
                if sum.products[place][place].terms().any(|it| signs[it.0] != [true, true]) {
                    sum.remove(place);
                    has_changed = true;
                }
            }
        }
        sums.retain(|sum| !sum.basis.is_empty());
        if sums.is_empty() {
            return None;
        } else if !has_changed {
            return Some(());
        }
    }
}

/// A Gram matrix for each sum, up to a positive factor, such that all monomials cancel.
fn gram_matrices(cx: &mut Reasoner, sums: &[SumOfSquares]) -> Option<Vec<Matrix>> {
    let mut equations = BTreeMap::<&Monomial, usize>::new();
    let mut blocks = Vec::new();
    for sum in sums {
        let mut terms = Vec::new();
        for (row, products) in sum.products.iter().enumerate() {
            for (column, product) in products.iter().enumerate() {
                for (monomial, number) in product.terms() {
                    let next = equations.len();
                    let equation = *equations.entry(monomial).or_insert(next);
                    terms.push(MatrixTerm { equation, row, column, value: float(number) });
                }
            }
        }
        let scale = terms.iter().map(|term| term.value.abs()).fold(f64::MIN_POSITIVE, f64::max);
        for term in &mut terms {
            term.value /= scale;
        }
        blocks.push(MatrixBlock { size: sum.basis.len(), terms });
    }
    let fuel = semidefinite::work(&blocks, equations.len()) / cx.settings.order.products_per_fuel;
    semidefinite::solve(&blocks, equations.len(), &mut || cx.burn(fuel).is_some())
}

/// Writes a Gram matrix as `R L D L' R'`, and returns `R` and `L`. The columns of `R` are a basis of
/// the range in echelon form, so they are rational if the range is. `L` is unit lower triangular.
fn decompose(gram: &Matrix) -> Option<(Matrix, Matrix)> {
    let mut rest = gram.clone();
    let mut pivots = Vec::new();
    let mut columns = Vec::new();
    loop {
        let (pivot, entry) = rest.diagonal().argmax();
        if !entry.is_finite() {
            return None;
        } else if entry < LEAST_PIVOT {
            break;
        }
        let column = rest.column(pivot) / entry;
        rest -= &column * column.transpose() * entry;
        pivots.push(pivot);
        columns.push(column);
    }
    if pivots.is_empty() {
        return Some((Matrix::zeros(gram.nrows(), 0), Matrix::zeros(0, 0)));
    }
    let whole_factor = Matrix::from_columns(&columns);
    let factor = whole_factor.select_rows(&pivots);
    Some((whole_factor * factor.clone().try_inverse()?, factor))
}

/// For each column of a matrix, the combination of `basis` with its rounded entries.
fn combinations(basis: &[Polynomial], matrix: &Matrix, tolerance: f64) -> Vec<Polynomial> {
    let mut found = Vec::new();
    for column in matrix.column_iter() {
        let mut sum = Polynomial::default();
        for (polynomial, &entry) in basis.iter().zip(column.iter()) {
            sum = &sum + &polynomial.scaled(&simplest_fraction(entry, tolerance));
        }
        found.push(sum);
    }
    found
}

/// The fraction with the least denominator that lies within `tolerance` of `value`.
fn simplest_fraction(value: f64, tolerance: f64) -> Number {
    let mut below = 1.0;
    while ((value * below).round() / below - value).abs() > tolerance {
        below += 1.0;
    }
    whole((value * below).round() as i64) / whole(below as i64)
}

#[test]
fn a_singular_gram_matrix_with_noise_gives_its_exact_root() {
    let gram = Matrix::from_row_slice(2, 2, &[4.00001, -6.0, -6.0, 9.00002]);
    let (range, _) = decompose(&gram).unwrap();
    let basis = [Polynomial::atom(0), Polynomial::atom(1)];
    let root = &basis[1] - &basis[0].scaled(&(whole(2) / whole(3)));
    assert_eq!(combinations(&basis, &range, RANGE_TOLERANCE), [root]);
}
