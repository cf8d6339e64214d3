//! Chooses the next case split, from a point that meets the inequalities.

use std::collections::BTreeSet;

use num_traits::{FromPrimitive, Signed, Zero};

use super::program::{Point, TOLERANCE, least};
use super::system::System;
use super::{enrich, factoring, system};
use crate::rules::ring::Polynomial;
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, cases, numerals, ring};
use crate::term::TermId;

/// A disjunction that rules out the present point, or makes the problem simpler.
pub(super) fn next_split(cx: &mut Reasoner, system: &System, depth: usize) -> Option<Fact> {
    let open = cx.given().into_iter().find_map(|fact| {
        let disjunction = cases::as_disjunction(cx, fact)
            .filter(|found| enrich::is_numeric(cx, found.formula))?;
        cx.sides(disjunction).iter().all(|&side| cx.known(side).is_none()).then_some(disjunction)
    });
    if let Some(split) = open.or_else(|| cx.with_share(4, |cx| split_product(cx, system))) {
        return Some(split);
    }
    let inequalities = system.inequalities();
    system::burn_for_program(cx, &inequalities)?;
    let point = least(&inequalities, &Polynomial::default())?;
    let forms = integer_forms(cx, system)?;
    let (fixed, free): (Vec<_>, Vec<_>) = forms.into_iter().partition(|form| form.1.degree() == 0);
    split_fraction(cx, &fixed, &point, 0)
        .or_else(|| split_unequal(cx, system, Some(&point)))
        .or_else(|| system.is_linear().then(|| split_fraction(cx, &free, &point, depth))?)
        .or_else(|| split_value(cx, system))
        .or_else(|| split_fraction(cx, &free, &point, depth))
        .or_else(|| (!system.is_linear()).then(|| split_unequal(cx, system, None))?)
}

/// `( f = 0 \/ g = 0 )`, where the equations say that a product `f g` is zero.
fn split_product(cx: &mut Reasoner, system: &System) -> Option<Fact> {
    let factors = system.ideal.basis().find_map(|member| {
        let member = member.scaled(&ring::common_scale(member.terms().map(|term| term.1)));
        factoring::linear_factor(cx, &member)
    })?;
    let factors = [ring::spelled(cx, &factors[0])?, ring::spelled(cx, &factors[1])?];
    let product = cx.make("x.", &factors)?;
    let zero = cx.small_numeral(0)?;
    let equation = ring::equal_in(cx, &system.ideal, product, zero)?;
    let split = cx.by(r"A e. CC & B e. CC & ( A x. B ) = 0 => ( A = 0 \/ B = 0 )", &[equation])?;
    cx.sides(split).iter().all(|&side| cx.known(side).is_none()).then_some(split)
}

/// `( a < b \/ b < a )` for a given `a =/= b` that `point` breaks, or for any without a point.
fn split_unequal(cx: &mut Reasoner, system: &System, point: Option<&Point>) -> Option<Fact> {
    let broken = system.unequal.iter().filter(|(_, difference)| {
        point.is_none_or(|point| point.value(difference).abs() < TOLERANCE)
    });
    broken.into_iter().find_map(|&(fact, _)| {
        let split = cx.with_effort(0, |cx| {
            cx.by(r"A e. RR & B e. RR & A =/= B => ( A < B \/ B < A )", &[fact])
        })?;
        cx.sides(split).iter().all(|&side| cx.known(side).is_none()).then_some(split)
    })
}

/// `( f <_ n \/ n < f )` for a whole-valued form `f` that lies between `n` and `n + 1` at `point`.
/// Starting at another form on each level gives every form its turn.
fn split_fraction(
    cx: &mut Reasoner,
    forms: &[(Polynomial, Polynomial)],
    point: &Point,
    first: usize,
) -> Option<Fact> {
    let values = forms.iter().map(|(form, reduced)| (form, point.value(reduced)));
    let mut turn = values.cycle().skip(first % forms.len().max(1)).take(forms.len());
    let (form, value) = turn.find(|(_, value)| (value - value.round()).abs() > 10.0 * TOLERANCE)?;
    let sides = [ring::spelled(cx, form)?, cx.numeral(&Number::from_f64(value.floor())?)?];
    cx.by_with(r"A e. RR & B e. RR => ( A <_ B \/ B < A )", &sides, &[])
}

/// `( x = n \/ x =/= n )` for the integer with the fewest values, where `n` is its least. That
/// helps only if the problem has more in it than the linear program sees.
fn split_value(cx: &mut Reasoner, system: &System) -> Option<Fact> {
    let terms = enrich::numeric_terms(cx, None);
    let inequalities = system.inequalities();
    let is_opaque = |&term: &TermId| {
        matches!(cx.read(term).name, "mod" | "gcd" | "lcm" | "^" | "!" | "sqrt" | "_C" | "sum_")
    };
    let is_opaque_fact = |fact: Fact| {
        enrich::is_numeric(cx, fact.formula)
            && matches!(cx.read(fact.formula).name, "e." | "||" | "-.")
    };
    if system.is_linear()
        && !terms.iter().any(is_opaque)
        && !cx.given().into_iter().any(is_opaque_fact)
    {
        return None;
    }
    let mut ranges = Vec::new();
    for term in terms {
        let is_unknown = matches!(cx.read(term).name, "" | "setvar" | "`" | "mod" | "sqrt")
            && cx.is_in(term, "ZZ");
        let polynomial = is_unknown
            .then(|| ring::polynomial(cx, term))
            .flatten()
            .and_then(|own| ring::reduced(cx, &system.ideal, own));
        let Some(polynomial) = polynomial.filter(|_| numerals::evaluate(cx, term).is_none()) else {
            continue;
        };
        system::burn_for_program(cx, &inequalities)?;
        let [low, high] = [1, -1].map(|sign| {
            Some(least(&inequalities, &polynomial.scaled(&whole(sign)))?.value(&polynomial))
        });
        ranges.extend(
            low.zip(high).map(|(low, high)| {
                (high - low, cx.node(term).size, term, (low - TOLERANCE).ceil())
            }),
        );
    }
    ranges.retain(|range| range.0 <= cx.settings.order.max_width);
    // The simplest term goes first, since its value settles those that it is part of.
    ranges.sort_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0)));
    ranges.into_iter().find_map(|(.., term, low)| {
        let value = cx.numeral(&Number::from_f64(low)?)?;
        let split = cx.by_with(r"=> ( A = B \/ A =/= B )", &[term, value], &[])?;
        match cx.known(cx.sides(split)[1]) {
            Some(unequal) => cx
                .by(r"A e. RR & B e. RR & A =/= B => ( A < B \/ B < A )", &[unequal])
                .filter(|&split| cx.sides(split).iter().all(|&side| cx.known(side).is_none())),
            None => Some(split),
        }
    })
}

/// Polynomials whose values are whole, each with its reduced form. They are coordinates for the
/// lattice that the equations leave, and the left sides of the inequalities.
fn integer_forms(cx: &mut Reasoner, system: &System) -> Option<Vec<(Polynomial, Polynomial)>> {
    let whole_atoms: BTreeSet<_> = system
        .ideal
        .atoms
        .iter()
        .copied()
        .filter(|&atom| cx.is_in(ring::atom(cx, atom), "ZZ"))
        .collect();
    let is_whole =
        |polynomial: &&Polynomial| polynomial.atoms().all(|atom| whole_atoms.contains(&atom));
    let equations: Vec<_> =
        system.ideal.basis().filter(is_whole).map(Polynomial::primitive).collect();
    let singles: Vec<_> = whole_atoms.iter().map(|&atom| Polynomial::atom(atom)).collect();
    let monomials: BTreeSet<_> =
        equations.iter().chain(&singles).flat_map(Polynomial::terms).map(|term| term.0).collect();
    let rows = equations
        .iter()
        .map(|equation| monomials.iter().map(|monomial| equation.coefficient(monomial)).collect());
    let mut forms: Vec<_> =
        monomials.iter().map(|&monomial| Polynomial::term(monomial.clone(), whole(1))).collect();
    cx.burn(20 * equations.len() * forms.len() * forms.len())?;
    change_coordinates(rows.collect(), &mut forms);
    forms.extend(
        system
            .given
            .iter()
            .filter(is_whole)
            .map(Polynomial::primitive)
            .filter(|form| form.terms().len() > 1),
    );
    forms
        .into_iter()
        .map(|form| Some((form.clone(), ring::reduced(cx, &system.ideal, form)?)))
        .collect()
}

/// Changes whole coordinates `forms` for others, until the equations `rows` speak of as few of them
/// as there are equations. It is Euclid's algorithm on the columns, as for a Hermite normal form.
fn change_coordinates(mut rows: Vec<Vec<Number>>, forms: &mut [Polynomial]) {
    let mut free: Vec<_> = (0..forms.len()).collect();
    for row in 0..rows.len() {
        loop {
            let used: Vec<_> =
                free.iter().copied().filter(|&column| !rows[row][column].is_zero()).collect();
            let Some(&pivot) = used.iter().min_by_key(|&&column| rows[row][column].abs()) else {
                break;
            };
            if used.len() == 1 {
                free.retain(|&column| column != pivot);
                break;
            }
            for column in used.into_iter().filter(|&column| column != pivot) {
                let quotient = (&rows[row][column] / &rows[row][pivot]).round();
                for entries in &mut rows {
                    entries[column] = &entries[column] - &entries[pivot] * &quotient;
                }
                forms[pivot] = &forms[pivot] + &forms[column].scaled(&quotient);
            }
        }
    }
}
