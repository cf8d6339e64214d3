//! Chooses the next case split, from a point that meets the inequalities.

use std::collections::BTreeSet;

use num_traits::{FromPrimitive, Signed, Zero};

use super::program::{Point, TOLERANCE, least};
use super::system::System;
use crate::tactics::numerals::{Number, whole};
use crate::tactics::ring::Polynomial;
use crate::tactics::toolkit::{Fact, Toolkit};
use crate::term::TermId;

/// The widest range of an integer whose values are gone through one by one.
const MAX_WIDTH: f64 = 128.0;

impl Toolkit<'_, '_> {
    /// A disjunction that rules out the present point, or makes the problem simpler.
    pub(super) fn next_split(&mut self, system: &System, depth: usize) -> Option<Fact> {
        let open = self.given().into_iter().find_map(|fact| {
            let disjunction =
                self.as_disjunction(fact).filter(|found| self.is_numeric(found.formula))?;
            self.sides(disjunction)
                .iter()
                .all(|&side| self.known(side).is_none())
                .then_some(disjunction)
        });
        if open.is_some() {
            return open;
        }
        let inequalities = system.inequalities();
        self.burn_for_program(&inequalities)?;
        let point = least(&inequalities, &Polynomial::default())?;
        let forms = self.integer_forms(system)?;
        let (fixed, free): (Vec<_>, Vec<_>) =
            forms.into_iter().partition(|form| form.1.degree() == 0);
        self.split_fraction(&fixed, &point, 0)
            .or_else(|| self.split_unequal(system, Some(&point)))
            .or_else(|| system.is_linear().then(|| self.split_fraction(&free, &point, depth))?)
            .or_else(|| self.split_value(system))
            .or_else(|| self.split_fraction(&free, &point, depth))
            .or_else(|| (!system.is_linear()).then(|| self.split_unequal(system, None))?)
    }

    /// `( a < b \/ b < a )` for a given `a =/= b` that `point` breaks, or for any without a point.
    fn split_unequal(&mut self, system: &System, point: Option<&Point>) -> Option<Fact> {
        let broken = system.unequal.iter().filter(|(_, difference)| {
            point.is_none_or(|point| point.value(difference).abs() < TOLERANCE)
        });
        broken.into_iter().find_map(|&(fact, _)| {
            let split = self.with_effort(0, |kit| {
                kit.by(r"A e. RR & B e. RR & A =/= B => ( A < B \/ B < A )", &[fact])
            })?;
            self.sides(split).iter().all(|&side| self.known(side).is_none()).then_some(split)
        })
    }

    /// `( f <_ n \/ n < f )` for a whole-valued form `f` that lies between `n` and `n + 1` at `point`.
    /// Starting at another form on each level gives every form its turn.
    fn split_fraction(
        &mut self,
        forms: &[(Polynomial, Polynomial)],
        point: &Point,
        first: usize,
    ) -> Option<Fact> {
        let values = forms.iter().map(|(form, reduced)| (form, point.value(reduced)));
        let mut turn = values.cycle().skip(first % forms.len().max(1)).take(forms.len());
        let (form, value) =
            turn.find(|(_, value)| (value - value.round()).abs() > 10.0 * TOLERANCE)?;
        let sides = [self.spelled(form)?, self.numeral(&Number::from_f64(value.floor())?)?];
        self.by_with(r"A e. RR & B e. RR => ( A <_ B \/ B < A )", &sides, &[])
    }

    /// `( x = n \/ x =/= n )` for the integer with the fewest values, where `n` is its least. That
    /// helps only if the problem has more in it than the linear program sees.
    fn split_value(&mut self, system: &System) -> Option<Fact> {
        let (terms, inequalities) = (self.numeric_terms(None), system.inequalities());
        let is_opaque = |&term: &TermId| {
            matches!(
                self.view(term).name,
                "mod" | "gcd" | "lcm" | "^" | "!" | "sqrt" | "_C" | "sum_"
            )
        };
        let is_opaque_fact = |fact: Fact| {
            self.is_numeric(fact.formula)
                && matches!(self.view(fact.formula).name, "e." | "||" | "-.")
        };
        (!system.is_linear()
            || terms.iter().any(is_opaque)
            || self.given().into_iter().any(is_opaque_fact))
        .then_some(())?;
        let mut ranges = Vec::new();
        for term in terms {
            let is_unknown = matches!(self.view(term).name, "" | "setvar" | "`" | "mod")
                && self.is_in(term, "ZZ");
            let polynomial = is_unknown
                .then(|| self.polynomial(term))
                .flatten()
                .and_then(|own| self.reduced(&system.ideal, own));
            let Some(polynomial) = polynomial.filter(|_| self.evaluate(term).is_none()) else {
                continue;
            };
            self.burn_for_program(&inequalities)?;
            let [low, high] = [1, -1].map(|sign| {
                Some(least(&inequalities, &polynomial.scaled(&whole(sign)))?.value(&polynomial))
            });
            ranges.extend(low.zip(high).map(|(low, high)| {
                (high - low, self.node(term).size, term, (low - TOLERANCE).ceil())
            }));
        }
        ranges.retain(|range| range.0 <= MAX_WIDTH);
        // The simplest term goes first, since its value settles those that it is part of.
        ranges.sort_by(|a, b| a.1.cmp(&b.1).then(a.0.total_cmp(&b.0)));
        ranges.into_iter().find_map(|(.., term, low)| {
            let value = self.numeral(&Number::from_f64(low)?)?;
            let split = self.by_with(r"=> ( A = B \/ A =/= B )", &[term, value], &[])?;
            match self.known(self.sides(split)[1]) {
                Some(unequal) => self
                    .by(r"A e. RR & B e. RR & A =/= B => ( A < B \/ B < A )", &[unequal])
                    .filter(|&split| {
                        self.sides(split).iter().all(|&side| self.known(side).is_none())
                    }),
                None => Some(split),
            }
        })
    }

    /// Polynomials whose values are whole, each with its reduced form. They are coordinates for the
    /// lattice that the equations leave, and the left sides of the inequalities.
    fn integer_forms(&mut self, system: &System) -> Option<Vec<(Polynomial, Polynomial)>> {
        let whole_atoms: BTreeSet<_> = system
            .ideal
            .atoms
            .iter()
            .copied()
            .filter(|&atom| self.is_in(self.atom(atom), "ZZ"))
            .collect();
        let is_whole =
            |polynomial: &&Polynomial| polynomial.atoms().all(|atom| whole_atoms.contains(&atom));
        let equations: Vec<_> =
            system.ideal.basis().filter(is_whole).map(Polynomial::primitive).collect();
        let singles: Vec<_> = whole_atoms.iter().map(|&atom| Polynomial::atom(atom)).collect();
        let monomials: BTreeSet<_> = equations
            .iter()
            .chain(&singles)
            .flat_map(Polynomial::terms)
            .map(|term| term.0)
            .collect();
        let rows = equations.iter().map(|equation| {
            monomials.iter().map(|monomial| equation.coefficient(monomial)).collect()
        });
        let mut forms: Vec<_> = monomials
            .iter()
            .map(|&monomial| Polynomial::term(monomial.clone(), whole(1)))
            .collect();
        self.burn(20 * equations.len() * forms.len() * forms.len())?;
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
            .map(|form| Some((form.clone(), self.reduced(&system.ideal, form)?)))
            .collect()
    }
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
