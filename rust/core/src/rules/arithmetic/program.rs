//! Linear programs over polynomials, in which each monomial counts as a variable of its own.
//!
//! The solver works in floating point. It only says which inequalities matter; their exact
//! multipliers are then worked out again, so no rounding reaches a proof.

use std::collections::BTreeMap;

use microlp::{ComparisonOp, OptimizationDirection, Problem, Variable};
use num_traits::{Signed, ToPrimitive, Zero};

use crate::rules::ring::{Monomial, Polynomial, common_scale};
use crate::rules::values::{Number, whole};

/// Less than this counts as zero.
pub const TOLERANCE: f64 = 1e-7;

/// It says that a polynomial is positive, or at least not negative.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Inequality {
    pub polynomial: Polynomial,
    pub is_strict: bool,
}

fn float(number: &Number) -> f64 {
    number.to_f64().unwrap_or_default()
}

/// Whole multipliers for some of `inequalities`, by number, such that their sum says `0 < 0`.
pub fn contradiction(inequalities: &[&Inequality]) -> Option<Vec<(usize, Number)>> {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    let (mut rows, mut strict) = (BTreeMap::<&Monomial, Vec<_>>::new(), Vec::new());
    let mut multipliers = Vec::new();
    for Inequality { polynomial, is_strict } in inequalities {
        let multiplier = problem.add_var(1.0, (0.0, f64::INFINITY));
        let scale = polynomial
            .terms()
            .map(|(_, number)| float(number).abs())
            .fold(f64::MIN_POSITIVE, f64::max)
            .sqrt();
        for (monomial, number) in polynomial.terms() {
            rows.entry(monomial).or_default().push((multiplier, float(number) / scale));
        }
        strict.extend(is_strict.then_some((multiplier, 1.0)));
        multipliers.push(multiplier);
    }
    for row in rows.values() {
        problem.add_constraint(&row[..], ComparisonOp::Eq, 0.0);
    }
    problem.add_constraint(&strict[..], ComparisonOp::Eq, 1.0);
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let used: Vec<_> =
        (0..inequalities.len()).filter(|&at| solution.var_value(multipliers[at]) > 1e-11).collect();

    let exact = dependency(used.iter().map(|&at| &inequalities[at].polynomial))?;
    let scale = common_scale(exact.iter());
    let found: Vec<_> = used
        .into_iter()
        .zip(exact)
        .filter(|pair| !pair.1.is_zero())
        .map(|(at, number)| (at, number * &scale))
        .collect();
    let is_valid = found.iter().all(|pair| pair.1.is_positive())
        && found.iter().any(|pair| inequalities[pair.0].is_strict);
    is_valid.then_some(found)
}

/// Factors for the first of some polynomials that make their sum zero, by Gaussian elimination.
fn dependency<'a>(
    polynomials: impl ExactSizeIterator<Item = &'a Polynomial>,
) -> Option<Vec<Number>> {
    let (count, mut pivots) =
        (polynomials.len(), BTreeMap::<Monomial, (Polynomial, Vec<Number>)>::new());
    for (number, polynomial) in polynomials.enumerate() {
        let (mut rest, mut factors) = (polynomial.clone(), vec![whole(0); count]);
        factors[number] = whole(1);
        loop {
            let Some((monomial, coefficient)) = rest.leading() else { return Some(factors) };
            let Some((pivot, own)) = pivots.get(monomial) else {
                pivots.insert(monomial.clone(), (rest, factors));
                break;
            };
            let ratio = -coefficient / pivot.coefficient(monomial);
            rest.add_multiple(pivot, &Monomial::default(), &ratio);
            factors.iter_mut().zip(own).for_each(|(factor, more)| *factor += more * &ratio);
        }
    }
    None
}

/// Values for the monomials. One that is missing is zero.
pub struct Point(BTreeMap<Monomial, f64>);

impl Point {
    pub fn value(&self, polynomial: &Polynomial) -> f64 {
        let value = |monomial: &Monomial| {
            self.0
                .get(monomial)
                .copied()
                .unwrap_or(f64::from(u8::from(monomial.atoms().is_empty())))
        };
        polynomial.terms().map(|(monomial, number)| float(number) * value(monomial)).sum()
    }
}

/// A point that meets `inequalities` and makes `objective` least. `None` if there is no least.
pub fn least(inequalities: &[&Inequality], objective: &Polynomial) -> Option<Point> {
    /// How far a strict inequality is kept from zero.
    const MARGIN: f64 = 1e-4;
    let (mut problem, mut variables) =
        (Problem::new(OptimizationDirection::Minimize), BTreeMap::<Monomial, Variable>::new());
    let polynomials =
        inequalities.iter().map(|inequality| &inequality.polynomial).chain([objective]);
    for (monomial, _) in
        polynomials.flat_map(Polynomial::terms).filter(|term| !term.0.atoms().is_empty())
    {
        let cost = float(&objective.coefficient(monomial));
        variables
            .entry(monomial.clone())
            .or_insert_with(|| problem.add_var(cost, (f64::NEG_INFINITY, f64::INFINITY)));
    }
    for Inequality { polynomial, is_strict } in
        inequalities.iter().filter(|inequality| inequality.polynomial.degree() > 0)
    {
        let row: Vec<_> = polynomial
            .terms()
            .filter_map(|(monomial, number)| Some((*variables.get(monomial)?, float(number))))
            .collect();
        let constant = float(&polynomial.coefficient(&Monomial::default()));
        problem.add_constraint(
            &row[..],
            ComparisonOp::Ge,
            if *is_strict { MARGIN } else { 0.0 } - constant,
        );
    }
    let solution = problem.solve().ok()?.into_solution().ok()?;
    Some(Point(
        variables
            .into_iter()
            .map(|(monomial, variable)| (monomial, solution.var_value(variable)))
            .collect(),
    ))
}
