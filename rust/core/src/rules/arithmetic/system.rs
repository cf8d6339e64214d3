//! What is given about numbers, as equations and inequalities between polynomials.

use rustc_hash::FxHashSet;

use super::program::{Inequality, contradiction};
use crate::rules::ring::{Ideal, Monomial, Polynomial};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

/// Why an inequality holds. Only those that a contradiction uses get a proof.
#[derive(Clone)]
enum Ground {
    /// A fact `a < b` or `a <_ b`.
    Given(Fact),
    Square(Polynomial),
    /// Of two earlier inequalities, by number.
    Product(usize, usize),
}

pub struct System {
    pub ideal: Ideal,
    /// The polynomials are reduced by the ideal, so the equations need no place among them.
    rows: Vec<(Inequality, Ground)>,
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

pub(super) fn system(cx: &mut Reasoner) -> Option<System> {
    let one = cx.by("=> 0 < 1", &[])?;
    let (mut bounds, mut unequal) = (vec![one], Vec::new());
    for fact in cx.given() {
        match cx.read(fact.formula).name {
            "<" if ring::sides_are_in(cx, fact, "ZZ") => {
                bounds.extend(cx.by("A e. ZZ & B e. ZZ & A < B => ( A + 1 ) <_ B", &[fact]))
            }
            "<" | "<_" if ring::sides_are_in(cx, fact, "RR") => bounds.push(fact),
            "=/=" if ring::sides_are_in(cx, fact, "CC") => unequal.push(fact),
            _ => {}
        }
    }
    let mut difference = |&fact: &Fact| {
        let [a, b] = cx.sides(fact);
        ring::difference(cx, b, a)
    };
    let mut given: Vec<_> = bounds.iter().map(&mut difference).collect::<Option<_>>()?;
    let differences: Vec<_> = unequal.iter().map(difference).collect::<Option<_>>()?;
    let equations = ring::numeric_equations(cx);
    let ideal =
        ring::ideal(cx, &equations, given.iter().chain(&differences).flat_map(Polynomial::atoms))?;

    // A term that has a value is no atom, but its sign may still be what contradicts that value.
    let mut signed: Vec<_> = ideal.atoms.iter().map(|&atom| ring::atom(cx, atom)).collect();
    signed.extend(
        equations.iter().flat_map(|&fact| cx.sides(fact)).filter(|&side| cx.node(side).size == 1),
    );
    for bound in signed.into_iter().filter_map(|term| lower_bound(cx, term)).collect::<Vec<_>>() {
        let [a, b] = cx.sides(bound);
        given.push(ring::difference(cx, b, a)?);
        bounds.push(bound);
    }
    let reduced = differences.into_iter().map(|polynomial| ring::reduced(cx, &ideal, polynomial));
    let unequal = unequal.into_iter().zip(reduced.collect::<Option<Vec<_>>>()?).collect();
    let mut system = System {
        ideal,
        rows: Vec::new(),
        seen: FxHashSet::default(),
        unequal,
        given: given.clone(),
    };
    for (fact, polynomial) in bounds.into_iter().zip(given) {
        let is_strict = cx.read(fact.formula).name == "<";
        add_row(cx, &mut system, polynomial, is_strict, Ground::Given(fact))?;
    }
    Some(system)
}

/// The best that closure knows of a term's sign.
fn lower_bound(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    (cx.number(term).is_none() && cx.is_in(term, "RR")).then_some(())?;
    cx.with_effort(0, |cx| {
        let zero = cx.small_numeral(0)?;
        cx.by_with("A e. NN => 1 <_ A", &[term], &[]).or_else(|| {
            ["<", "<_"]
                .into_iter()
                .find_map(|name| cx.make(name, &[zero, term]).and_then(|sign| cx.condition(sign)))
        })
    })
}

fn add_row(
    cx: &mut Reasoner,
    system: &mut System,
    polynomial: Polynomial,
    is_strict: bool,
    origin: Ground,
) -> Option<()> {
    let inequality =
        Inequality { polynomial: ring::reduced(cx, &system.ideal, polynomial)?, is_strict };
    if system.rows.len() < cx.settings.order.max_inequalities
        && system.seen.insert(inequality.clone())
    {
        system.rows.push((inequality, origin));
    }
    Some(())
}

/// Adds likely squares, and the products of two given inequalities. With `times_squares`, each
/// given one is multiplied by the squares too.
pub(super) fn add_products(
    cx: &mut Reasoner,
    system: &mut System,
    times_squares: bool,
) -> Option<()> {
    let given: Vec<_> =
        (0..system.rows.len()).filter(|&row| system.rows[row].0.polynomial.degree() > 0).collect();
    let first_square = system.rows.len();
    for root in likely_roots(cx, system) {
        let square = ring::product(cx, &root, &root)?;
        add_row(cx, system, square, false, Ground::Square(root))?;
    }
    let squares = (first_square..system.rows.len()).filter(|_| times_squares);
    let pairs =
        given.iter().flat_map(|&a| given.iter().filter(move |&&b| b <= a).map(move |&b| (a, b)));
    for (a, b) in pairs
        .chain(squares.flat_map(|square| given.iter().map(move |&row| (square, row))))
        .take(cx.settings.order.max_inequalities)
    {
        let (first, second) = (&system.rows[a].0, &system.rows[b].0);
        let (product, is_strict) = (
            ring::product(cx, &first.polynomial, &second.polynomial)?,
            first.is_strict && second.is_strict,
        );
        add_row(cx, system, product, is_strict, Ground::Product(a, b))?;
    }
    Some(())
}

/// Polynomials whose squares may help: those that completing the square finds, the square roots
/// of monomials, and their sums and differences.
fn likely_roots(cx: &mut Reasoner, system: &System) -> Vec<Polynomial> {
    let reduced = system.rows.iter().map(|row| &row.0.polynomial);
    let polynomials: Vec<_> = reduced.chain(&system.given).chain(system.ideal.basis()).collect();
    let mut roots: Vec<_> =
        polynomials.iter().flat_map(|polynomial| completed_squares(polynomial)).collect();
    let monomials = polynomials.iter().flat_map(|polynomial| polynomial.terms());
    let halves =
        monomials.filter_map(|(monomial, _)| monomial.square_root()).chain([Monomial::default()]);
    let atoms = system.ideal.atoms.iter().map(|&atom| Polynomial::atom(atom));
    let mut simple = distinct(atoms.chain(halves.map(|half| Polynomial::term(half, whole(1)))));
    let is_real = |cx: &mut Reasoner, root: &Polynomial| {
        root.atoms().all(|atom| cx.is_in(ring::atom(cx, atom), "RR"))
    };
    simple.retain(|root| is_real(cx, root));
    roots.retain(|root| is_real(cx, root));
    let pairs = simple
        .iter()
        .enumerate()
        .flat_map(|(at, a)| simple[..at].iter().flat_map(move |b| [a - b, a + b]));
    let mut roots = distinct(
        roots
            .into_iter()
            .chain(simple.iter().cloned())
            .chain(pairs)
            .take(cx.settings.order.max_squares),
    );
    roots.retain(|root| root.degree() > 0);
    roots
}

/// Proves `F.` if some positive multiples of the inequalities add up to `0 < 0`.
pub(super) fn refute_linearly(cx: &mut Reasoner, system: &System) -> Option<Fact> {
    let inequalities = system.inequalities();
    burn_for_program(cx, &inequalities)?;
    let multipliers = contradiction(&inequalities)?;
    cx.with_effort(0, |cx| {
        let mut sum = None;
        for (row, multiplier) in multipliers {
            let mut next = prove_row(cx, system, row)?;
            if multiplier != whole(1) {
                let parts = [cx.small_numeral(0)?, cx.numeral(&multiplier)?];
                let positive = cx.make("<", &parts).and_then(|sign| cx.condition(sign))?;
                next = multiply_signs(cx, positive, next)?;
            }
            sum = Some(sum.map_or(Some(next), |sum| add_signs(cx, sum, next))?);
        }
        let [zero, total] = cx.sides(sum?);
        let equation = ring::equal_in(cx, &system.ideal, total, zero)?;
        let unequal = cx.by("A e. RR & 0 < A => A =/= 0", &[sum?])?;
        contradict(cx, equation, unequal)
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

/// `0 < t` or `0 <_ t`, for a term `t` with the row's polynomial.
fn prove_row(cx: &mut Reasoner, system: &System, row: usize) -> Option<Fact> {
    match &system.rows[row].1 {
        &Ground::Given(fact) if cx.name(cx.sides(fact)[0]) == "0" => Some(fact),
        &Ground::Given(fact) if is_strict(cx, fact) => {
            cx.by("A e. RR & B e. RR & A < B => 0 < ( B - A )", &[fact])
        }
        &Ground::Given(fact) => cx.by("A e. RR & B e. RR & A <_ B => 0 <_ ( B - A )", &[fact]),
        Ground::Square(root) => ring::spelled(cx, root)
            .and_then(|root| cx.by_with("A e. RR => 0 <_ ( A ^ 2 )", &[root], &[])),
        &Ground::Product(a, b) => {
            let factors = [prove_row(cx, system, a)?, prove_row(cx, system, b)?];
            multiply_signs(cx, factors[0], factors[1])
        }
    }
}

fn is_strict(cx: &Reasoner, fact: Fact) -> bool {
    cx.read(fact.formula).name == "<"
}

fn multiply_signs(cx: &mut Reasoner, a: Fact, b: Fact) -> Option<Fact> {
    if is_strict(cx, a) && is_strict(cx, b) {
        return cx.by("A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A x. B )", &[a, b]);
    }
    let [a, b] = [a, b].map(|fact| {
        if is_strict(cx, fact) {
            cx.by("A e. RR & B e. RR & A < B => A <_ B", &[fact])
        } else {
            Some(fact)
        }
    });
    cx.by("A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A x. B )", &[a?, b?])
}

fn add_signs(cx: &mut Reasoner, a: Fact, b: Fact) -> Option<Fact> {
    let rule = match (is_strict(cx, a), is_strict(cx, b)) {
        (true, true) => "A e. RR & B e. RR & 0 < A & 0 < B => 0 < ( A + B )",
        (true, false) => "A e. RR & B e. RR & 0 < A & 0 <_ B => 0 < ( A + B )",
        (false, true) => "A e. RR & B e. RR & 0 <_ A & 0 < B => 0 < ( A + B )",
        (false, false) => "A e. RR & B e. RR & 0 <_ A & 0 <_ B => 0 <_ ( A + B )",
    };
    cx.by(rule, &[a, b])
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
