//! What is given about numbers, as equations and inequalities between polynomials.

use rustc_hash::FxHashMap;

use super::comparisons::{compared, is_strict};
use super::program::Inequality;
use crate::rules::ring::{Ideal, Polynomial};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

/// Why an inequality holds. Only those that a contradiction uses get a proof.
#[derive(Clone)]
pub enum Ground {
    /// `0 < 1`
    One,
    /// A fact `a < b` or `a <_ b`.
    Given(Fact),
    /// A fact `a < b` about integers, read as `( a + 1 ) <_ b`.
    Tightened(Fact),
    Square(Polynomial),
    /// The product of two earlier rows, by number.
    Product(usize, usize),
}

#[derive(Clone)]
pub struct Row {
    /// Its polynomial is reduced by the ideal, so the equations need no rows.
    pub inequality: Inequality,
    pub ground: Ground,
}

pub struct System {
    pub ideal: Ideal,
    /// The first is `0 < 1`. The given ones follow, and then any squares and products.
    pub rows: Vec<Row>,
    /// The number of each inequality's row.
    numbers: FxHashMap<Inequality, usize>,
    /// The facts `a =/= b`, each with its reduced difference.
    pub unequal: Vec<(Fact, Polynomial)>,
    /// The polynomials of the given inequalities, before they were reduced.
    pub given: Vec<Polynomial>,
    /// How many case splits it lies inside.
    pub depth: usize,
}

impl System {
    pub fn inequalities(&self) -> Vec<&Inequality> {
        self.rows.iter().map(|row| &row.inequality).collect()
    }

    pub fn is_linear(&self) -> bool {
        self.ideal.basis().chain(&self.given).all(|polynomial| polynomial.degree() <= 1)
    }

    /// The numbers of the given rows that are not constant.
    pub fn given_rows(&self) -> Vec<usize> {
        let is_given = |row: &Row| {
            matches!(row.ground, Ground::Given(_) | Ground::Tightened(_))
                && row.inequality.polynomial.degree() > 0
        };
        (0..self.rows.len()).filter(|&number| is_given(&self.rows[number])).collect()
    }

    /// Adds the square of a real polynomial, and returns the number of its row.
    pub fn add_square(&mut self, cx: &mut Reasoner, root: &Polynomial) -> Option<usize> {
        let root = root.scaled(&ring::common_scale(root.terms().map(|term| term.1)));
        let polynomial = ring::product(cx, &root, &root)?;
        self.add(cx, Inequality { polynomial, is_strict: false }, Ground::Square(root))
    }

    /// Adds the product of two rows, and returns the number of its row.
    pub fn add_product(&mut self, cx: &mut Reasoner, first: usize, second: usize) -> Option<usize> {
        let [a, b] = [first, second].map(|number| &self.rows[number].inequality);
        let polynomial = ring::product(cx, &a.polynomial, &b.polynomial)?;
        let is_strict = a.is_strict && b.is_strict;
        self.add(cx, Inequality { polynomial, is_strict }, Ground::Product(first, second))
    }

    /// Drops all but the first `count` rows.
    pub fn truncate(&mut self, count: usize) {
        self.rows.truncate(count);
        self.numbers.retain(|_, number| *number < count);
    }

    /// The number of the inequality's row, which is added if it is new and there is room.
    fn add(&mut self, cx: &mut Reasoner, inequality: Inequality, ground: Ground) -> Option<usize> {
        let polynomial = ring::reduced(cx, &self.ideal, inequality.polynomial)?;
        let inequality = Inequality { polynomial, ..inequality };
        if let Some(&number) = self.numbers.get(&inequality) {
            return Some(number);
        } else if self.rows.len() >= cx.settings.order.max_inequalities {
            return None;
        }
        self.numbers.insert(inequality.clone(), self.rows.len());
        self.rows.push(Row { inequality, ground });
        Some(self.rows.len() - 1)
    }
}

pub(super) fn system(cx: &mut Reasoner, depth: usize) -> Option<System> {
    let one = Inequality { polynomial: Polynomial::constant(whole(1)), is_strict: true };
    let mut rows = vec![Row { inequality: one, ground: Ground::One }];
    let mut unequal = Vec::new();
    for fact in cx.given() {
        match cx.read(fact.formula).name {
            "<" if ring::sides_are_in(cx, fact, "ZZ") => {
                let polynomial = &difference(cx, fact)? - &Polynomial::constant(whole(1));
                let inequality = Inequality { polynomial, is_strict: false };
                rows.push(Row { inequality, ground: Ground::Tightened(fact) });
            }
            "<" | "<_" if ring::sides_are_in(cx, fact, "RR") => rows.push(given_row(cx, fact)?),
            "=/=" if ring::sides_are_in(cx, fact, "CC") => {
                unequal.push((fact, difference(cx, fact)?));
            }
            _ => {}
        }
    }
    let equations = ring::numeric_equations(cx);
    let polynomials = rows.iter().map(|row| &row.inequality.polynomial);
    let polynomials = polynomials.chain(unequal.iter().map(|entry| &entry.1));
    let ideal = ring::ideal(cx, &equations, polynomials.flat_map(Polynomial::atoms))?;

    // A term that has a value is no atom, but its sign may still be what contradicts that value.
    let mut signed: Vec<_> = ideal.atoms.iter().map(|&atom| ring::atom(cx, atom)).collect();
    signed.extend(
        equations.iter().flat_map(|&fact| cx.sides(fact)).filter(|&side| cx.node(side).size == 1),
    );
    for term in signed {
        if let Some(bound) = lower_bound(cx, term) {
            rows.push(given_row(cx, bound)?);
        }
    }
    for (_, polynomial) in &mut unequal {
        *polynomial = ring::reduced(cx, &ideal, polynomial.clone())?;
    }
    let given = rows.iter().map(|row| row.inequality.polynomial.clone()).collect();
    let numbers = FxHashMap::default();
    let mut system = System { ideal, rows: Vec::new(), numbers, unequal, given, depth };
    for Row { inequality, ground } in rows {
        system.add(cx, inequality, ground)?;
    }
    Some(system)
}

/// The right side of a fact less its left side.
fn difference(cx: &mut Reasoner, fact: Fact) -> Option<Polynomial> {
    let [left, right] = cx.sides(fact);
    ring::difference(cx, right, left)
}

fn given_row(cx: &mut Reasoner, fact: Fact) -> Option<Row> {
    let polynomial = difference(cx, fact)?;
    let inequality = Inequality { polynomial, is_strict: is_strict(cx, fact) };
    Some(Row { inequality, ground: Ground::Given(fact) })
}

/// The best that closure knows of a term's sign.
fn lower_bound(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    if cx.number(term).is_some() || !cx.is_in(term, "RR") {
        return None;
    }
    let zero = cx.small_numeral(0)?;
    cx.with_effort(0, |cx| {
        cx.by_with("A e. NN => 1 <_ A", &[term], &[])
            .or_else(|| compared(cx, zero, "<", term))
            .or_else(|| compared(cx, zero, "<_", term))
    })
}

pub(super) fn burn_for_program(cx: &mut Reasoner, inequalities: &[&Inequality]) -> Option<()> {
    let entries: usize =
        inequalities.iter().map(|inequality| inequality.polynomial.terms().len()).sum();
    cx.burn(500 + entries * (20 + inequalities.len() / 8))
}

/// `F.` from `a = b` and `a =/= b`.
pub(super) fn contradict(cx: &mut Reasoner, equation: Fact, unequal: Fact) -> Option<Fact> {
    let absurd = cx.make("F.", &[])?;
    cx.conclude("A = B & A =/= B => ph", absurd, &[equation, unequal])
}
