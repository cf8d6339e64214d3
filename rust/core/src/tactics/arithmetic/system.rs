//! What is given about numbers, as equations and inequalities between polynomials.

use rustc_hash::FxHashSet;

use super::program::{Inequality, contradiction};
use crate::tactics::numerals::whole;
use crate::tactics::ring::{Ideal, Monomial, Polynomial};
use crate::tactics::toolkit::{Fact, Toolkit};
use crate::term::TermId;

/// The most inequalities in one linear program, and the most squares among them.
const MAX_INEQUALITIES: usize = 1200;
const MAX_SQUARES: usize = 120;

/// Why an inequality holds. Only those that a contradiction uses get a proof.
#[derive(Clone)]
enum Origin {
    /// A fact `a < b` or `a <_ b`.
    Given(Fact),
    Square(Polynomial),
    /// Of two earlier inequalities, by number.
    Product(usize, usize),
}

pub struct System {
    pub ideal: Ideal,
    /// The polynomials are reduced by the ideal, so the equations need no place among them.
    rows: Vec<(Inequality, Origin)>,
    seen: FxHashSet<Inequality>,
    /// The facts `a =/= b`, each with its reduced difference.
    pub unequal: Vec<(Fact, Polynomial)>,
    /// The polynomials of the given inequalities, before they were reduced.
    pub given: Vec<Polynomial>,
}

impl System {
    pub fn inequalities(&self) -> Vec<&Inequality> {
        self.rows.iter().map(|row| &row.0).collect()
    }

    pub fn is_linear(&self) -> bool {
        self.ideal.basis().chain(&self.given).all(|polynomial| polynomial.degree() <= 1)
    }
}

impl Toolkit<'_, '_> {
    pub(super) fn system(&mut self) -> Option<System> {
        let one = self.by("=> 0 < 1", &[])?;
        let (mut bounds, mut unequal) = (vec![one], Vec::new());
        for fact in self.given() {
            match self.view(fact.formula).name {
                "<" if self.sides_are_in(fact, "ZZ") => {
                    bounds.extend(self.by("A e. ZZ & B e. ZZ & A < B => ( A + 1 ) <_ B", &[fact]))
                }
                "<" | "<_" if self.sides_are_in(fact, "RR") => bounds.push(fact),
                "=/=" if self.sides_are_in(fact, "CC") => unequal.push(fact),
                _ => {}
            }
        }
        let mut difference = |&fact: &Fact| {
            let [a, b] = self.sides(fact);
            self.difference(b, a)
        };
        let mut given: Vec<_> = bounds.iter().map(&mut difference).collect::<Option<_>>()?;
        let differences: Vec<_> = unequal.iter().map(difference).collect::<Option<_>>()?;
        let equations = self.numeric_equations();
        let ideal =
            self.ideal(&equations, given.iter().chain(&differences).flat_map(Polynomial::atoms))?;

        // A term that has a value is no atom, but its sign may still be what contradicts that value.
        let mut signed: Vec<_> = ideal.atoms.iter().map(|&atom| self.atom(atom)).collect();
        signed.extend(
            equations
                .iter()
                .flat_map(|&fact| self.sides(fact))
                .filter(|&side| self.node(side).size == 1),
        );
        for bound in
            signed.into_iter().filter_map(|term| self.lower_bound(term)).collect::<Vec<_>>()
        {
            let [a, b] = self.sides(bound);
            given.push(self.difference(b, a)?);
            bounds.push(bound);
        }
        let reduced = differences.into_iter().map(|polynomial| self.reduced(&ideal, polynomial));
        let unequal = unequal.into_iter().zip(reduced.collect::<Option<Vec<_>>>()?).collect();
        let mut system = System {
            ideal,
            rows: Vec::new(),
            seen: FxHashSet::default(),
            unequal,
            given: given.clone(),
        };
        for (fact, polynomial) in bounds.into_iter().zip(given) {
            let is_strict = self.view(fact.formula).name == "<";
            self.add_row(&mut system, polynomial, is_strict, Origin::Given(fact))?;
        }
        Some(system)
    }

    /// The best that closure knows of a term's sign.
    fn lower_bound(&mut self, term: TermId) -> Option<Fact> {
        (self.number(term).is_none() && self.is_in(term, "RR")).then_some(())?;
        self.with_effort(0, |kit| {
            let zero = kit.small_numeral(0)?;
            kit.by_with("A e. NN => 1 <_ A", &[term], &[]).or_else(|| {
                ["<", "<_"].into_iter().find_map(|name| {
                    kit.make(name, &[zero, term]).and_then(|sign| kit.condition(sign))
                })
            })
        })
    }

    fn add_row(
        &mut self,
        system: &mut System,
        polynomial: Polynomial,
        is_strict: bool,
        origin: Origin,
    ) -> Option<()> {
        let inequality =
            Inequality { polynomial: self.reduced(&system.ideal, polynomial)?, is_strict };
        if system.rows.len() < MAX_INEQUALITIES && system.seen.insert(inequality.clone()) {
            system.rows.push((inequality, origin));
        }
        Some(())
    }

    /// Adds likely squares, and the products of two given inequalities. With `times_squares`, each
    /// given one is multiplied by the squares too.
    pub(super) fn add_products(&mut self, system: &mut System, times_squares: bool) -> Option<()> {
        let given: Vec<_> = (0..system.rows.len())
            .filter(|&row| system.rows[row].0.polynomial.degree() > 0)
            .collect();
        let first_square = system.rows.len();
        for root in self.likely_roots(system) {
            let square = self.product(&root, &root)?;
            self.add_row(system, square, false, Origin::Square(root))?;
        }
        let squares = (first_square..system.rows.len()).filter(|_| times_squares);
        let pairs = given
            .iter()
            .flat_map(|&a| given.iter().filter(move |&&b| b <= a).map(move |&b| (a, b)));
        for (a, b) in pairs
            .chain(squares.flat_map(|square| given.iter().map(move |&row| (square, row))))
            .take(MAX_INEQUALITIES)
        {
            let (first, second) = (&system.rows[a].0, &system.rows[b].0);
            let (product, is_strict) = (
                self.product(&first.polynomial, &second.polynomial)?,
                first.is_strict && second.is_strict,
            );
            self.add_row(system, product, is_strict, Origin::Product(a, b))?;
        }
        Some(())
    }

    /// Polynomials whose squares may help: those that completing the square finds, the square roots
    /// of monomials, and their sums and differences.
    fn likely_roots(&mut self, system: &System) -> Vec<Polynomial> {
        let reduced = system.rows.iter().map(|row| &row.0.polynomial);
        let polynomials: Vec<_> =
            reduced.chain(&system.given).chain(system.ideal.basis()).collect();
        let mut roots: Vec<_> =
            polynomials.iter().flat_map(|polynomial| completed_squares(polynomial)).collect();
        let monomials = polynomials.iter().flat_map(|polynomial| polynomial.terms());
        let halves = monomials
            .filter_map(|(monomial, _)| monomial.square_root())
            .chain([Monomial::default()]);
        let atoms = system.ideal.atoms.iter().map(|&atom| Polynomial::atom(atom));
        let mut simple = distinct(atoms.chain(halves.map(|half| Polynomial::term(half, whole(1)))));
        let is_real = |kit: &mut Self, root: &Polynomial| {
            root.atoms().all(|atom| kit.is_in(kit.atom(atom), "RR"))
        };
        simple.retain(|root| is_real(self, root));
        roots.retain(|root| is_real(self, root));
        let pairs = simple
            .iter()
            .enumerate()
            .flat_map(|(at, a)| simple[..at].iter().flat_map(move |b| [a - b, a + b]));
        let mut roots = distinct(
            roots.into_iter().chain(simple.iter().cloned()).chain(pairs).take(MAX_SQUARES),
        );
        roots.retain(|root| root.degree() > 0);
        roots
    }

    /// Proves `F.` if some positive multiples of the inequalities add up to `0 < 0`.
    pub(super) fn refute_linearly(&mut self, system: &System) -> Option<Fact> {
        let inequalities = system.inequalities();
        self.burn_for_program(&inequalities)?;
        let multipliers = contradiction(&inequalities)?;
        self.with_effort(0, |kit| {
            let mut sum = None;
            for (row, multiplier) in multipliers {
                let mut next = kit.prove_row(system, row)?;
                if multiplier != whole(1) {
                    let parts = [kit.small_numeral(0)?, kit.numeral(&multiplier)?];
                    let positive = kit.make("<", &parts).and_then(|sign| kit.condition(sign))?;
                    next = kit.multiply_signs(positive, next)?;
                }
                sum = Some(sum.map_or(Some(next), |sum| kit.add_signs(sum, next))?);
            }
            let [zero, total] = kit.sides(sum?);
            let equation = kit.equal_in(&system.ideal, total, zero)?;
            let unequal = kit.by("A e. RR & 0 < A => A =/= 0", &[sum?])?;
            kit.contradict(equation, unequal)
        })
    }

    pub(super) fn burn_for_program(&mut self, inequalities: &[&Inequality]) -> Option<()> {
        let entries: usize =
            inequalities.iter().map(|inequality| inequality.polynomial.terms().len()).sum();
        self.burn(500 + entries * (20 + inequalities.len() / 8))
    }

    /// `F.` from `a = b` and `a =/= b`.
    pub(super) fn contradict(&mut self, equation: Fact, unequal: Fact) -> Option<Fact> {
        let absurd = self.make("F.", &[])?;
        self.conclude("A = B & A =/= B => ph", absurd, &[equation, unequal])
    }

    /// `0 < t` or `0 <_ t`, for a term `t` with the row's polynomial.
    fn prove_row(&mut self, system: &System, row: usize) -> Option<Fact> {
        match &system.rows[row].1 {
            &Origin::Given(fact) if self.name(self.sides(fact)[0]) == "0" => Some(fact),
            &Origin::Given(fact) if self.is_strict(fact) => {
                self.by("A e. RR & B e. RR & A < B => 0 < ( B - A )", &[fact])
            }
            &Origin::Given(fact) => {
                self.by("A e. RR & B e. RR & A <_ B => 0 <_ ( B - A )", &[fact])
            }
            Origin::Square(root) => self
                .spelled(root)
                .and_then(|root| self.by_with("A e. RR => 0 <_ ( A ^ 2 )", &[root], &[])),
            &Origin::Product(a, b) => {
                let factors = [self.prove_row(system, a)?, self.prove_row(system, b)?];
                self.multiply_signs(factors[0], factors[1])
            }
        }
    }

    fn is_strict(&self, fact: Fact) -> bool {
        self.view(fact.formula).name == "<"
    }

    fn multiply_signs(&mut self, a: Fact, b: Fact) -> Option<Fact> {
        if self.is_strict(a) && self.is_strict(b) {
            return self.by("A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A x. B )", &[a, b]);
        }
        let [a, b] = [a, b].map(|fact| {
            if self.is_strict(fact) {
                self.by("A e. RR & B e. RR & A < B => A <_ B", &[fact])
            } else {
                Some(fact)
            }
        });
        self.by("A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A x. B )", &[a?, b?])
    }

    fn add_signs(&mut self, a: Fact, b: Fact) -> Option<Fact> {
        let rule = match (self.is_strict(a), self.is_strict(b)) {
            (true, true) => "A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A + B )",
            (true, false) => "A e. RR & B e. RR & 0 < A & 0 <_ B => 0 < ( A + B )",
            (false, true) => "A e. RR & B e. RR & 0 <_ A & 0 < B => 0 < ( A + B )",
            (false, false) => "A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A + B )",
        };
        self.by(rule, &[a, b])
    }
}

/// The roots of the squares that take a polynomial apart, from its leading term down.
fn completed_squares(polynomial: &Polynomial) -> Vec<Polynomial> {
    /// Each square brings new terms, so this need not end by itself.
    const MAX_STEPS: usize = 24;
    let (mut rest, mut roots) = (polynomial.clone(), Vec::new());
    for _ in 0..MAX_STEPS.min(2 * polynomial.terms().len()) {
        let Some((monomial, coefficient)) = rest.pop_leading() else { break };
        let Some(half) = monomial.square_root() else { continue };
        let mut root = Polynomial::term(half.clone(), whole(1));
        for (other, number) in rest.terms() {
            other
                .over(&half)
                .into_iter()
                .for_each(|quotient| root.add_term(quotient, number / &coefficient / whole(2)));
        }
        rest.add_term(monomial, coefficient.clone());
        rest = &rest - &(&root * &root).scaled(&coefficient);
        roots.push(root);
    }
    roots
}

fn distinct(polynomials: impl Iterator<Item = Polynomial>) -> Vec<Polynomial> {
    let mut seen = FxHashSet::default();
    polynomials.filter(|polynomial| seen.insert(polynomial.clone())).collect()
}
