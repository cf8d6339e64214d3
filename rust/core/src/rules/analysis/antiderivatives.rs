//! Guesses an antiderivative. The guess is proved afterwards, by differentiating it.
//!
//! Sums, multiples and polynomials are integrated term by term. For anything else, the functions in
//! the integrand and their multiples by powers of `x` are differentiated, and the integrand is
//! sought among the linear combinations of the results. That is a small form of the method of Risch
//! and Norman, and covers the usual substitutions and integrations by parts.

use super::derivatives::differentiate;
use super::mappings::around;
use crate::rules::Reasoner;
use crate::rules::ring::{self, Monomial, Polynomial};
use crate::rules::sums::{Ranging, in_powers_of, multiple, proving_conditions, total};
use crate::rules::values::whole;
use crate::term::TermId;

/// A linear combination of the guesses.
struct GuessCombination {
    derivative: Polynomial,
    /// Here atom `n` stands for guess `n`.
    guesses: Polynomial,
}

impl GuessCombination {
    /// Subtracts multiples of `basis`, until none of its leading monomials is left.
    fn reduce(&mut self, basis: &[Self]) {
        for other in basis {
            let Some((monomial, number)) = other.derivative.leading() else { continue };
            let factor = -self.derivative.coefficient(monomial) / number;
            self.derivative.add_multiple(&other.derivative, &Monomial::default(), &factor);
            self.guesses.add_multiple(&other.guesses, &Monomial::default(), &factor);
        }
    }
}

/// A term whose derivative on the open domain of `ranging` should be `body`.
pub fn antiderivative(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<TermId> {
    if let Some(coefficients) = ranging.constant_coefficients(cx, body) {
        let mut raised = vec![Polynomial::default()];
        raised
            .extend((1..).zip(coefficients).map(|(degree, it)| it.scaled(&whole(degree).recip())));
        return in_powers_of(cx, ranging.member, &raised);
    }
    by_structure(cx, ranging, body).or_else(|| by_guesses(cx, ranging, body))
}

fn by_structure(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<TermId> {
    let (name, operands) = match cx.read(body).parts() {
        (name @ ("+" | "-"), &[a, b]) => {
            (name, vec![antiderivative(cx, ranging, a)?, antiderivative(cx, ranging, b)?])
        }
        (name @ ("^" | "^c"), &[a, b]) if a == ranging.member && ranging.is_constant(cx, b) => {
            let next = cx.build("( A + 1 )", &[b])?;
            ("/", vec![cx.make(name, &[a, next])?, next])
        }
        ("-u", &[a]) => ("-u", vec![antiderivative(cx, ranging, a)?]),
        ("x.", &[a, b]) if ranging.is_constant(cx, a) => {
            ("x.", vec![a, antiderivative(cx, ranging, b)?])
        }
        (name @ ("x." | "/"), &[a, b]) if ranging.is_constant(cx, b) => {
            (name, vec![antiderivative(cx, ranging, a)?, b])
        }
        ("/", &[a, b]) if ranging.is_constant(cx, a) && cx.number(a).is_none() => {
            let reciprocal = cx.build("( 1 / A )", &[b])?;
            ("x.", vec![a, antiderivative(cx, ranging, reciprocal)?])
        }
        _ => return None,
    };
    cx.make(name, &operands)
}

fn by_guesses(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<TermId> {
    let mut functions = Vec::new();
    collect_functions(cx, ranging, body, &mut functions)?;
    functions.push(ranging.member);
    let assumption = ranging.assumption(cx)?;
    let scope = cx.scope_for(assumption)?;
    let integrand = cx.within(scope, |cx| ring::polynomial(cx, body))?;
    let field = cx.make("RR", &[])?;
    let mut guesses = Vec::new();
    let mut derivatives = Vec::new();
    for degree in 0..=cx.settings.analysis.max_guessed_degree {
        for &function in &functions {
            let mut coefficients = vec![Polynomial::default(); degree];
            coefficients.push(Polynomial::constant(whole(1)));
            let power = in_powers_of(cx, ranging.member, &coefficients)?;
            let guess = if degree == 0 { function } else { cx.make("x.", &[power, function])? };
            let Some(fact) = proving_conditions(cx, &|cx| differentiate(cx, field, ranging, guess))
            else {
                continue;
            };
            let derivative = cx.operands(cx.result(fact))[2];
            guesses.push(guess);
            derivatives.push(cx.within(scope, |cx| ring::polynomial(cx, derivative))?);
        }
        if let Some(found) = cx.within(scope, |cx| combine(cx, &integrand, &derivatives)) {
            let mut summands = Vec::new();
            for (monomial, number) in found.terms() {
                let guess = guesses[monomial.atoms()[0] as usize];
                summands.push(multiple(cx, &Polynomial::constant(number.clone()), guess)?);
            }
            return total(cx, &summands);
        }
    }
    None
}

/// The linear combination of `derivatives` that is `integrand`, by Gaussian elimination.
fn combine(
    cx: &mut Reasoner,
    integrand: &Polynomial,
    derivatives: &[Polynomial],
) -> Option<Polynomial> {
    let atoms = derivatives.iter().chain([integrand]).flat_map(Polynomial::atoms);
    let ideal = ring::ideal(cx, &[], atoms)?;
    let mut basis = Vec::new();
    for (number, derivative) in (0..).zip(derivatives) {
        cx.burn(derivative.weight() * (1 + basis.len()))?;
        let derivative = ring::reduced(cx, &ideal, derivative.clone())?;
        let mut row = GuessCombination { derivative, guesses: Polynomial::atom(number) };
        row.reduce(&basis);
        basis.push(row);
    }
    let derivative = ring::reduced(cx, &ideal, integrand.clone())?;
    let mut rest = GuessCombination { derivative, guesses: Polynomial::default() };
    rest.reduce(&basis);
    if rest.derivative.is_zero() { Some(rest.guesses.scaled(&whole(-1))) } else { None }
}

/// Adds the functions that an antiderivative of `term` is likely to hold.
fn collect_functions(
    cx: &mut Reasoner,
    ranging: Ranging,
    term: TermId,
    found: &mut Vec<TermId>,
) -> Option<()> {
    if ranging.is_constant(cx, term) || term == ranging.member {
        return Some(());
    }
    let compound = cx.read(term);
    let (name, parts) = compound.parts();
    let patterns: &[&str] = match name {
        "exp" => &["( exp ` A )"],
        "sin" | "cos" => &["( sin ` A )", "( cos ` A )", "( ( sin ` A ) x. ( cos ` A ) )"],
        "log" => &["( log ` A )", "( ( log ` A ) ^ 2 )"],
        "sqrt" => &["( sqrt ` A )", "( A x. ( sqrt ` A ) )"],
        _ => &[],
    };
    let mut own = Vec::new();
    for pattern in patterns {
        let function = cx.build(pattern, parts)?;
        own.push(per_slope(cx, ranging, function, parts[0])?);
    }
    match (name, parts) {
        ("^", &[base, exponent]) if base != ranging.member => {
            let next = cx.number(exponent).and_then(|it| cx.numeral(&(it + whole(1))))?;
            own.push(cx.make("^", &[base, next])?);
        }
        ("/", &[_, below]) if !ranging.is_constant(cx, below) => {
            own.push(cx.make("log", &[below])?);
            own.push(match cx.read(below).parts() {
                ("^", &[base, _]) => cx.make("/", &[base, below])?,
                _ => cx.build("( 1 / A )", &[below])?,
            });
        }
        ("^c", &[base, _]) if ranging.is_constant(cx, base) => {
            own.push(cx.build("( A / ( log ` B ) )", &[term, base])?);
        }
        ("x.", &[a, b]) => {
            own.push(term);
            for (factor, wave) in [(a, b), (b, a)] {
                if let (name @ ("sin" | "cos"), angle) = cx.read(wave).parts() {
                    let other = cx.make(if name == "sin" { "cos" } else { "sin" }, angle)?;
                    own.push(cx.make("x.", &[factor, other])?);
                    own.push(cx.build("( A ^ 2 )", &[wave])?);
                }
            }
        }
        ("`", &[function, argument]) => {
            let mut names = vec![function];
            names.extend(cx.equations_for(function).into_iter().map(|it| cx.result(it)));
            for name in names {
                if let Some([_, primitive]) = around(cx, name, "_D") {
                    own.push(cx.make("`", &[primitive, argument])?);
                }
            }
        }
        _ => {}
    }
    for function in own {
        if !found.contains(&function) {
            found.push(function);
        }
    }
    parts.iter().try_for_each(|&part| collect_functions(cx, ranging, part, found))
}

/// `function` divided by the slope of its argument, if that is a constant but no numeral.
fn per_slope(
    cx: &mut Reasoner,
    ranging: Ranging,
    function: TermId,
    argument: TermId,
) -> Option<TermId> {
    match ranging.constant_coefficients(cx, argument).as_deref() {
        Some([_, slope]) if slope.degree() > 0 => {
            let slope = ring::spelled(cx, slope)?;
            cx.make("/", &[function, slope])
        }
        _ => Some(function),
    }
}
