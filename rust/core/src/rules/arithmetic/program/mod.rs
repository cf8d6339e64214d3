//! Linear programs over polynomials, in which each monomial counts as a variable of its own.
//!
//! The solver works in floating point. It only says which inequalities matter; their exact
//! multipliers are then worked out again, so no rounding reaches a proof.

use std::collections::BTreeMap;
use std::time::Duration;

use microlp::{ComparisonOp, OptimizationDirection, Problem, SolveOptions, Variable};
use num_traits::{Signed, ToPrimitive, Zero};
use rustc_hash::FxHashSet;

use crate::rules::ring::{Monomial, Polynomial, common_scale};
use crate::rules::values::{Number, whole};

/// Less than this counts as zero.
pub const TOLERANCE: f64 = 1e-7;

/// The solver can stall on a program that is badly conditioned, and it has no limit on iterations.
/// Any other program here takes a small share of this.
const MAX_TIME: Duration = Duration::from_millis(300);

/// It says that a polynomial is positive, or at least not negative.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Inequality {
    pub polynomial: Polynomial,
    pub is_strict: bool,
}

pub fn float(number: &Number) -> f64 {
    number.to_f64().unwrap_or_default()
}

fn minimisation() -> Problem {
    let mut problem = Problem::new(OptimizationDirection::Minimize);
    problem.set_time_limit(MAX_TIME);
    problem
}

/// The numbers of the inequalities in which each monomial has the opposite sign in another such one.
/// No others can be part of a sum that is zero.
fn cancellable(inequalities: &[&Inequality]) -> Vec<usize> {
    let mut places: Vec<_> = (0..inequalities.len()).collect();
    loop {
        let terms = |place: usize| inequalities[place].polynomial.terms();
        let mut signs = FxHashSet::default();
        for (monomial, number) in places.iter().flat_map(|&place| terms(place)) {
            signs.insert((monomial, number.is_positive()));
        }
        let before = places.len();
        places.retain(|&place| terms(place).all(|it| signs.contains(&(it.0, it.1.is_negative()))));
        if places.len() == before {
            return places;
        }
    }
}

/// Whole multipliers for some of `inequalities`, by number, such that their sum says `0 < 0`.
pub fn contradiction(inequalities: &[&Inequality]) -> Option<Vec<(usize, Number)>> {
    let places = cancellable(inequalities);
    if !places.iter().any(|&place| inequalities[place].is_strict) {
        return None;
    }
    let mut problem = minimisation();
    let mut rows = BTreeMap::<&Monomial, Vec<_>>::new();
    let mut strict = Vec::new();
    let mut multipliers = Vec::new();
    for &place in &places {
        let Inequality { polynomial, is_strict } = inequalities[place];
        let multiplier = problem.add_var(1.0, (0.0, f64::INFINITY));
        let scale = polynomial
            .terms()
            .map(|(_, number)| float(number).abs())
            .fold(f64::MIN_POSITIVE, f64::max)
            .sqrt();
        for (monomial, number) in polynomial.terms() {
            rows.entry(monomial).or_default().push((multiplier, float(number) / scale));
        }
        if *is_strict {
            strict.push((multiplier, 1.0));
        }
        multipliers.push(multiplier);
    }
    for row in rows.values() {
        problem.add_constraint(&row[..], ComparisonOp::Eq, 0.0);
    }
    problem.add_constraint(&strict[..], ComparisonOp::Eq, 1.0);
    let solution = problem.solve().ok()?.into_solution().ok()?;
    let mut used = Vec::new();
    for (place, multiplier) in places.into_iter().zip(multipliers) {
        if solution.var_value(multiplier) > 1e-11 {
            used.push(place);
        }
    }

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

/// The same with the least sum of the multipliers, each times its inequality's cost, as far as a
/// brief search by branch and bound finds. A constant inequality may get a fraction.
pub fn small_contradiction(
    inequalities: &[&Inequality],
    costs: &[usize],
) -> Option<Vec<(usize, Number)>> {
    const MAX_MULTIPLIER: f64 = 12.0;
    const MAX_NODES: u64 = 150;
    /// A constant's multiplier counts this many times towards making the sum strict.
    const FINENESS: f64 = 64.0;
    let constant =
        inequalities.iter().position(|it| it.is_strict && it.polynomial.degree() == 0)?;
    let mut problem = minimisation();
    let slack = problem.add_var(0.0, (0.0, f64::INFINITY));
    let mut rows = BTreeMap::from([(Monomial::default(), vec![(slack, 1.0)])]);
    let mut strict = vec![(slack, FINENESS)];
    let mut multipliers = Vec::new();
    for place in cancellable(inequalities).into_iter().filter(|&place| place != constant) {
        let multiplier = problem.add_integer_var(costs[place] as f64, (0.0, MAX_MULTIPLIER));
        for (monomial, number) in inequalities[place].polynomial.terms() {
            rows.entry(monomial.clone()).or_default().push((multiplier, float(number)));
        }
        if inequalities[place].is_strict {
            strict.push((multiplier, 1.0));
        }
        multipliers.push((place, multiplier));
    }
    for row in rows.values() {
        problem.add_constraint(&row[..], ComparisonOp::Eq, 0.0);
    }
    problem.add_constraint(&strict[..], ComparisonOp::Ge, 1.0);
    let mut options = SolveOptions::default();
    options.time_limit = Some(MAX_TIME);
    options.node_limit = Some(MAX_NODES);
    let solution = problem.solve_with(options).ok()?.into_solution().ok()?;

    let mut found = Vec::new();
    let mut sum = Polynomial::default();
    for (place, multiplier) in multipliers {
        let multiplier = whole(solution.var_value(multiplier).round() as i64);
        if multiplier.is_positive() {
            sum = &sum + &inequalities[place].polynomial.scaled(&multiplier);
            found.push((place, multiplier));
        }
    }
    let one = Monomial::default();
    let slack = -sum.coefficient(&one) / inequalities[constant].polynomial.leading()?.1;
    if sum.degree() > 0 || slack.is_negative() {
        return None;
    } else if slack.is_positive() {
        found.push((constant, slack));
    }
    found.iter().any(|pair| inequalities[pair.0].is_strict).then_some(found)
}

/// Factors of either sign for a few of `pieces`, by number, such that their sum is `target`.
pub fn sparse_combination(
    target: &Polynomial,
    pieces: &[Polynomial],
) -> Option<Vec<(usize, Number)>> {
    let mut inequalities = Vec::new();
    for piece in pieces {
        for sign in [1, -1] {
            let polynomial = piece.scaled(&whole(sign));
            inequalities.push(Inequality { polynomial, is_strict: false });
        }
    }
    inequalities.push(Inequality { polynomial: target.scaled(&whole(-1)), is_strict: true });
    let mut multipliers = contradiction(&inequalities.iter().collect::<Vec<_>>())?;
    let (_, scale) = multipliers.pop()?;
    let signed = |(place, multiplier): (usize, Number)| {
        let factor = multiplier / &scale;
        (place / 2, if place % 2 == 0 { factor } else { -factor })
    };
    Some(multipliers.into_iter().map(signed).collect())
}

/// Factors for the first of some polynomials that make their sum zero, by Gaussian elimination.
fn dependency<'a>(
    polynomials: impl ExactSizeIterator<Item = &'a Polynomial>,
) -> Option<Vec<Number>> {
    let count = polynomials.len();
    let mut pivots = BTreeMap::<Monomial, (Polynomial, Vec<Number>)>::new();
    for (number, polynomial) in polynomials.enumerate() {
        let mut rest = polynomial.clone();
        let mut factors = vec![whole(0); count];
        factors[number] = whole(1);
        loop {
            let Some((monomial, coefficient)) = rest.leading() else { return Some(factors) };
            let Some((pivot, own)) = pivots.get(monomial) else {
                pivots.insert(monomial.clone(), (rest, factors));
                break;
            };
            let ratio = -coefficient / pivot.coefficient(monomial);
            rest.add_multiple(pivot, &Monomial::default(), &ratio);
            for (factor, more) in factors.iter_mut().zip(own) {
                *factor += more * &ratio;
            }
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
    let mut problem = minimisation();
    let mut variables = BTreeMap::<Monomial, Variable>::new();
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

#[cfg(test)]
mod tests;
