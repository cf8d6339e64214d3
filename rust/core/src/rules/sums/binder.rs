//! A bound variable with its domain, and terms as polynomials in that variable.

use crate::rules::ring::{self, Polynomial};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, substitution};
use crate::term::TermId;

/// The `k e. A` of a sum, a product or a mapping.
#[derive(Clone, Copy, PartialEq)]
pub struct Ranging {
    /// The name of the notation that binds.
    pub kind: &'static str,
    pub variable: TermId,
    /// The variable as a class.
    pub member: TermId,
    pub domain: TermId,
}

impl Ranging {
    pub fn new(
        cx: &mut Reasoner,
        kind: &'static str,
        variable: TermId,
        domain: TermId,
    ) -> Option<Self> {
        Some(Self { kind, variable, member: cx.make("setvar", &[variable])?, domain })
    }

    /// Takes a sum, a product or a mapping apart. The second result is its body.
    pub fn of(cx: &mut Reasoner, term: TermId) -> Option<(Self, TermId)> {
        let (kind @ ("sum_" | "prod_" | "|->"), &[variable, domain, body]) = cx.read(term).parts()
        else {
            return None;
        };
        Some((Self::new(cx, kind, variable, domain)?, body))
    }

    /// The sum, the product or the mapping with this body.
    pub fn around(self, cx: &mut Reasoner, body: TermId) -> Option<TermId> {
        cx.make(self.kind, &[self.variable, self.domain, body])
    }

    /// `k e. A`
    pub fn assumption(self, cx: &mut Reasoner) -> Option<TermId> {
        cx.make("e.", &[self.member, self.domain])
    }

    /// Whether `term` cannot depend on the variable.
    pub fn is_constant(self, cx: &Reasoner, term: TermId) -> bool {
        cx.are_disjoint(self.variable, term)
    }

    /// `( k = value -> body = its instance )`
    pub fn instance(self, cx: &mut Reasoner, body: TermId, value: TermId) -> Option<Fact> {
        substitution::instance(cx, self.variable, value, body)
    }

    /// The coefficients of `term` as a polynomial in the variable, the lowest first. They may hold
    /// atoms such as ``( sin ` k )``.
    pub fn coefficients(self, cx: &mut Reasoner, term: TermId) -> Option<Vec<Polynomial>> {
        let polynomial = ring::polynomial(cx, term)?;
        self.by_degree(cx, &polynomial)
    }

    /// The same, for a polynomial.
    pub fn by_degree(self, cx: &mut Reasoner, polynomial: &Polynomial) -> Option<Vec<Polynomial>> {
        let own = ring::polynomial(cx, self.member)?.atoms().next()?;
        let mut coefficients = vec![Polynomial::default()];
        for (monomial, number) in polynomial.terms() {
            let mut rest = Polynomial::constant(number.clone());
            let mut degree = 0;
            for &atom in monomial.atoms() {
                if atom == own {
                    degree += 1;
                } else {
                    rest = &rest * &Polynomial::atom(atom);
                }
            }
            coefficients.resize(coefficients.len().max(degree + 1), Polynomial::default());
            coefficients[degree] = &coefficients[degree] + &rest;
        }
        Some(coefficients)
    }

    /// The same, if none of them depends on the variable.
    pub fn constant_coefficients(self, cx: &mut Reasoner, term: TermId) -> Option<Vec<Polynomial>> {
        let coefficients = self.coefficients(cx, term)?;
        let is_constant = |atom| self.is_constant(cx, ring::atom(cx, atom));
        let are_constant = coefficients.iter().flat_map(Polynomial::atoms).all(is_constant);
        if are_constant { Some(coefficients) } else { None }
    }
}

/// The term for a polynomial in `base` with these coefficients, the lowest first.
pub fn in_powers_of(
    cx: &mut Reasoner,
    base: TermId,
    coefficients: &[Polynomial],
) -> Option<TermId> {
    let mut summands = Vec::new();
    for (degree, coefficient) in (0..).zip(coefficients).filter(|pair| !pair.1.is_zero()) {
        let exponent = cx.small_numeral(degree)?;
        summands.push(match degree {
            0 => ring::spelled(cx, coefficient)?,
            1 => multiple(cx, coefficient, base)?,
            _ => cx.make("^", &[base, exponent]).and_then(|it| multiple(cx, coefficient, it))?,
        });
    }
    total(cx, &summands)
}

/// `( factor x. term )`, or `term` alone if the factor is one.
pub fn multiple(cx: &mut Reasoner, factor: &Polynomial, term: TermId) -> Option<TermId> {
    if *factor == Polynomial::constant(whole(1)) {
        return Some(term);
    }
    let factor = ring::spelled(cx, factor)?;
    cx.make("x.", &[factor, term])
}

/// The sum of some terms, which is `0` for none.
pub fn total(cx: &mut Reasoner, summands: &[TermId]) -> Option<TermId> {
    let Some((&first, rest)) = summands.split_first() else { return cx.small_numeral(0) };
    rest.iter().try_fold(first, |sum, &next| cx.make("+", &[sum, next]))
}

/// `dividend / divisor`, if that is a polynomial.
pub fn exact_quotient(
    cx: &mut Reasoner,
    dividend: &Polynomial,
    divisor: &Polynomial,
) -> Option<Polynomial> {
    let (leading, leading_number) = divisor.leading()?;
    let mut rest = dividend.clone();
    let mut quotient = Polynomial::default();
    while let Some((monomial, number)) = rest.leading() {
        cx.burn(divisor.weight())?;
        let step = Polynomial::term(monomial.over(leading)?, number / leading_number);
        rest = &rest - &(&step * divisor);
        quotient = &quotient + &step;
    }
    Some(quotient)
}
