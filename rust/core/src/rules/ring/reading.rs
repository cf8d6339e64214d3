//! Reads a term as a polynomial. Whatever is no sum or product, and cannot be made one, is an atom.

use num_traits::{Signed, ToPrimitive};
use rustc_hash::FxHashMap;

use super::identity::field_operands;
use super::{Monomial, Polynomial};
use crate::rules::normaliser::Calculation;
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, numerals};
use crate::term::TermId;

/// The outermost step in reading a term.
enum Shape {
    Constant(Number),
    Sum(TermId, TermId),
    Product(TermId, TermId),
    Power(TermId, u32),
    /// This rule rewrites it. Its side conditions are proved only if a proof is wanted.
    Rewritten(&'static str),
    /// It has been proved equal to a simpler term.
    Equal(Fact),
    Atom,
}

/// The atoms of polynomials, in their order, and the number of each.
#[derive(Default)]
struct Atoms {
    terms: Vec<TermId>,
    numbers: FxHashMap<TermId, u32>,
}

fn shape(cx: &mut Reasoner, term: TermId) -> Shape {
    cx.with_effort(0, |cx| compound_shape(cx, term)).unwrap_or(Shape::Atom)
}

fn compound_shape(cx: &mut Reasoner, term: TermId) -> Option<Shape> {
    if let Some(number) = cx.number(term) {
        return Some(Shape::Constant(number));
    } else if cx.node(term).rigid == 0
        && let Some(value) = numerals::evaluate_parts(cx, term)
    {
        return Some(Shape::Equal(value));
    }
    Some(match cx.read(term).parts() {
        ("+", &[a, b]) => Shape::Sum(a, b),
        ("x.", &[a, b]) => Shape::Product(a, b),
        ("-", _) => Shape::Rewritten("A e. CC & B e. CC => ( A - B ) = ( A + -u B )"),
        ("-u", _) => Shape::Rewritten("A e. CC => -u A = ( -u 1 x. A )"),
        (";", _) => Shape::Rewritten(numerals::decimal_rule(cx)?),
        ("/", &[above, _]) if cx.name(above) != "1" => {
            Shape::Rewritten("A e. CC & B e. CC & B =/= 0 => ( A / B ) = ( A x. ( 1 / B ) )")
        }
        ("/", &[_, below]) if reciprocal_rule(cx, below).is_some() => {
            Shape::Rewritten(reciprocal_rule(cx, below)?)
        }
        ("^", &[base, exponent]) if cx.integer(exponent).is_some() => match cx.natural(exponent) {
            Some(count) => Shape::Power(
                base,
                count.to_u32().filter(|&count| count <= cx.settings.algebra.max_exponent)?,
            ),
            None => Shape::Rewritten("A e. CC & B e. NN0 => ( A ^ -u B ) = ( 1 / ( A ^ B ) )"),
        },
        _ => Shape::Equal(simpler_atom(cx, term)?),
    })
}

/// The reciprocal of a product is read factor by factor, so that equal factors cancel.
fn reciprocal_rule(cx: &Reasoner, below: TermId) -> Option<&'static str> {
    Some(match cx.read(below).parts() {
        ("x.", _) => {
            "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 => ( A / ( B x. C ) ) = ( ( A / B ) / C )"
        }
        ("/", _) => "A e. CC & B e. CC & A =/= 0 & B =/= 0 => ( 1 / ( A / B ) ) = ( B / A )",
        ("^", &[_, exponent]) if cx.integer(exponent).is_some() => {
            "A e. CC & A =/= 0 & B e. ZZ => ( 1 / ( A ^ B ) ) = ( ( 1 / A ) ^ B )"
        }
        _ => return None,
    })
}

fn simpler_atom(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    if let Some(fact) = numerals::evaluate_parts(cx, term) {
        return Some(fact);
    }
    let compound = cx.read(term);
    let (name, parts) = compound.parts();
    if matches!(cx.name(term), "operation" | "`") && name != "operation" {
        let values: Vec<_> = parts
            .iter()
            .map(|&part| numerals::evaluate(cx, part).or_else(|| cx.reflexive(part)))
            .collect::<Option<_>>()?;
        if let Some(fact) = cx.replace(term, &values).filter(|&fact| cx.result(fact) != term) {
            return Some(fact);
        }
    }
    let rules: &[_] = match name {
        "^" => &["A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B + C ) ) = ( ( A ^ B ) x. ( A ^ C ) )"],
        "^c" => &[
            "A e. CC & B e. NN0 => ( A ^c B ) = ( A ^ B )",
            "A e. CC & A =/= 0 & B e. ZZ => ( A ^c B ) = ( A ^ B )",
        ],
        "!" => &["A e. NN0 => ( ! ` ( A + 1 ) ) = ( ( ! ` A ) x. ( A + 1 ) )"],
        "|^" => &["A e. RR => ( |^ ` A ) = -u ( |_ ` -u A )"],
        "log" => &[
            "A e. RR+ & B e. RR+ => ( log ` ( A x. B ) ) = ( ( log ` A ) + ( log ` B ) )",
            "A e. RR+ & B e. RR+ => ( log ` ( A / B ) ) = ( ( log ` A ) - ( log ` B ) )",
            "A e. RR+ & B e. ZZ => ( log ` ( A ^ B ) ) = ( B x. ( log ` A ) )",
        ],
        "sum_" | "prod_" => {
            return numerals::split_last_term(cx, term).or_else(|| numerals::evaluate(cx, term));
        }
        _ => &[],
    };
    // A given equation comes last, or else it would read as saying nothing.
    let rewritten = rules.iter().find_map(|rule| cx.rewrite(rule, term));
    rewritten
        .or_else(|| numerals::unfold_at_value(cx, term))
        .or_else(|| numerals::evaluate(cx, term))
        .or_else(|| cx.simpler(term))
}

fn atom_number(cx: &mut Reasoner, term: TermId) -> u32 {
    let Atoms { terms, numbers } = cx.memo.state_mut();
    *numbers.entry(term).or_insert_with(|| {
        terms.push(term);
        terms.len() as u32 - 1
    })
}

pub fn atom(cx: &Reasoner, number: u32) -> TermId {
    cx.memo.state::<Atoms>().expect("an atom has been numbered").terms[number as usize]
}

pub fn polynomial(cx: &mut Reasoner, term: TermId) -> Option<Polynomial> {
    cx.nested(|cx| match shape(cx, term) {
        Shape::Constant(number) => Some(Polynomial::constant(number)),
        Shape::Sum(a, b) => Some(&polynomial(cx, a)? + &polynomial(cx, b)?),
        Shape::Product(a, b) => {
            let factors = [polynomial(cx, a)?, polynomial(cx, b)?];
            product(cx, &factors[0], &factors[1])
        }
        Shape::Power(base, count) => {
            let base = polynomial(cx, base)?;
            (0..count)
                .try_fold(Polynomial::constant(whole(1)), |power, _| product(cx, &power, &base))
        }
        Shape::Rewritten(rule) => cx.rewritten(rule, term).and_then(|next| polynomial(cx, next)),
        Shape::Equal(fact) => polynomial(cx, cx.result(fact)),
        Shape::Atom => Some(Polynomial::atom(atom_number(cx, term))),
    })
}

/// The polynomial of `a - b`.
pub fn difference(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Polynomial> {
    Some(&polynomial(cx, a)? - &polynomial(cx, b)?)
}

pub fn product(cx: &mut Reasoner, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
    cx.burn(a.terms().len() * b.weight() + b.terms().len() * a.weight())?;
    Some(a * b)
}

/// Rewrites the atoms of a term as [`polynomial`] reads them, and leaves the field's operations.
pub(super) fn with_plain_atoms(cx: &mut Reasoner, term: TermId) -> Option<Calculation> {
    let mut calculation = Calculation::new(term);
    if field_operands(cx, term).is_empty() {
        match shape(cx, term) {
            Shape::Rewritten(statement) => calculation.rewrite(cx, statement)?,
            Shape::Equal(equation) => calculation.push(cx, equation),
            _ => {}
        }
        if !calculation.is_empty() {
            calculation.append(cx.nested(|cx| with_plain_atoms(cx, calculation.term))?);
        }
        return Some(calculation);
    }
    let compound = cx.read(term);
    let mut parts = Vec::new();
    for &operand in compound.parts().1 {
        parts.push(cx.nested(|cx| with_plain_atoms(cx, operand))?);
    }
    if let ("/", &[_, below]) = compound.parts()
        && !parts[1].is_empty()
    {
        still_nonzero(cx, below, &parts[1]);
    }
    calculation.inside(cx, &parts)?;
    Some(calculation)
}

/// Counts the work of going through a term. Repeated replacements can double a term at each step,
/// so one that is too large to have its size counted is given up.
pub fn burn_for_walk(cx: &mut Reasoner, term: TermId) -> Option<()> {
    match cx.node(term).size {
        u16::MAX => None,
        size => cx.burn(size.into()),
    }
}

/// `term =/= 0`
pub(super) fn nonzero(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let zero = cx.small_numeral(0)?;
    let formula = cx.make("=/=", &[term, zero])?;
    cx.condition(formula)
}

/// That what a calculation has made of a denominator is not zero. From then on, that is known.
pub fn still_nonzero(
    cx: &mut Reasoner,
    denominator: TermId,
    calculation: &Calculation,
) -> Option<Fact> {
    if let Some(fact) = cx.with_effort(0, |cx| nonzero(cx, calculation.term)) {
        return Some(fact);
    }
    let premises = [nonzero(cx, denominator)?, calculation.equation(cx)?];
    cx.by("A =/= C & A = B => B =/= C", &premises)
}

/// A term for a polynomial, as a person would write it: `( ( 3 x. ( A ^ 2 ) ) - 1 )`.
pub fn spelled(cx: &mut Reasoner, polynomial: &Polynomial) -> Option<TermId> {
    // The positive terms come first, which saves a sign in front.
    let mut terms: Vec<_> = polynomial.terms().rev().collect();
    terms.sort_by_key(|(_, coefficient)| coefficient.is_negative());
    let Some((&(monomial, coefficient), rest)) = terms.split_first() else {
        return cx.small_numeral(0);
    };
    let mut sum = if coefficient.is_negative() && !monomial.atoms().is_empty() {
        let magnitude = spelled_term(cx, monomial, &coefficient.abs())?;
        cx.make("-u", &[magnitude])?
    } else {
        spelled_term(cx, monomial, coefficient)?
    };
    for &(monomial, coefficient) in rest {
        let next = spelled_term(cx, monomial, &coefficient.abs())?;
        sum = cx.make(if coefficient.is_negative() { "-" } else { "+" }, &[sum, next])?;
    }
    Some(sum)
}

fn spelled_term(cx: &mut Reasoner, monomial: &Monomial, coefficient: &Number) -> Option<TermId> {
    let mut product = None;
    for run in monomial.atoms().chunk_by(|a, b| a == b).rev() {
        let mut factor = atom(cx, run[0]);
        if run.len() > 1 {
            let exponent = cx.numeral(&whole(run.len()))?;
            factor = cx.make("^", &[factor, exponent])?;
        }
        product = Some(match product {
            Some(front) => cx.make("x.", &[front, factor])?,
            None => factor,
        });
    }
    let number = cx.numeral(coefficient)?;
    match product {
        Some(product) if *coefficient == whole(1) => Some(product),
        Some(product) => cx.make("x.", &[number, product]),
        None => Some(number),
    }
}
