//! Consequences of equations in an abelian group, a ring or a module.
//!
//! An element is a sum of monomials with whole coefficients. The difference of the goal's sides
//! must be a sum of multiples `p ( l - r ) q` of the equations. The candidates are the equations, and those that share
//! a monomial with the goal or with an earlier candidate, and elimination over the integers finds
//! the sum.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::notation::Structure;
use crate::rules::normaliser::{Laws, TopOperation};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// The factors of a monomial, by the numbers of their terms. In a module, the vector is the last.
type Factors = Vec<u32>;

/// Whole coefficients, none of which is zero.
type Coefficients<K> = BTreeMap<K, i64>;

/// A given equation, with its left side less its right side.
struct GivenDifference {
    equation: Fact,
    difference: Coefficients<Factors>,
    /// Whether it is between the scalars of a module.
    is_scalar: bool,
}

/// An equation, by its number, between two monomials.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
struct Multiple {
    equation: usize,
    before: Factors,
    after: Factors,
}

/// An element, and the sum of multiples that it is.
#[derive(Clone, Default)]
struct EchelonRow {
    element: Coefficients<Factors>,
    sum: Coefficients<Multiple>,
}

impl EchelonRow {
    fn add(&mut self, other: &Self, times: i64) -> Option<()> {
        add_all(&mut self.element, &other.element, times)?;
        add_all(&mut self.sum, &other.sum, times)
    }
}

fn add_all<K: Clone + Ord>(
    sum: &mut Coefficients<K>,
    more: &Coefficients<K>,
    times: i64,
) -> Option<()> {
    for (key, coefficient) in more {
        let total = sum.remove(key).unwrap_or(0).checked_add(coefficient.checked_mul(times)?)?;
        if total != 0 {
            sum.insert(key.clone(), total);
        }
    }
    Some(())
}

pub(super) fn prove(cx: &mut Reasoner, ring: &Structure, a: TermId, b: TermId) -> Option<Fact> {
    let wanted = difference(cx, ring, [a, b])?;
    if wanted.is_empty() {
        return cx.writing(|cx| ring.normaliser().prove(cx, a, b));
    }
    let mut given = Vec::new();
    for (own, is_scalar) in [(Some(ring), false), (ring.second.as_deref(), true)] {
        let Some(own) = own else { continue };
        for equation in super::given_equations(cx, own) {
            let difference = difference(cx, own, cx.sides(equation))?;
            given.push(GivenDifference { equation, difference, is_scalar });
        }
    }
    let sum = search(cx, ring, &given, wanted)?;
    cx.writing(|cx| by_sum(cx, ring, &given, &sum, [a, b]))
}

fn difference(
    cx: &mut Reasoner,
    ring: &Structure,
    sides: [TermId; 2],
) -> Option<Coefficients<Factors>> {
    let mut pending = Vec::new();
    for (side, sign) in sides.into_iter().zip([1, -1]) {
        pending.push((ring.normaliser().expand(cx, side)?.term, sign));
    }
    let mut sum = Coefficients::new();
    while let Some((term, sign)) = pending.pop() {
        match ring.read(cx, term) {
            TopOperation::Sum(a, b) => pending.extend([(a, sign), (b, sign)]),
            TopOperation::Negation(a) => pending.push((a, -sign)),
            TopOperation::Zero => {}
            _ => {
                let monomial = sorted(ring, factors(cx, ring, term));
                add_all(&mut sum, &Coefficients::from([(monomial, 1)]), sign)?;
            }
        }
    }
    Some(sum)
}

fn factors(cx: &Reasoner, ring: &Structure, monomial: TermId) -> Factors {
    if let (Some([scalar, vector]), Some(scalars)) =
        (ring.operands(cx, b'S', monomial), &ring.second)
    {
        return [factors(cx, scalars, scalar), vec![vector.0]].concat();
    }
    match ring.read(cx, monomial) {
        TopOperation::Product(a, b) => [factors(cx, ring, a), factors(cx, ring, b)].concat(),
        TopOperation::One => Factors::new(),
        _ => vec![monomial.0],
    }
}

fn factors_commute(ring: &Structure) -> bool {
    ring.second.as_deref().unwrap_or(ring).kind.products_commute
}

/// A monomial with its factors in order, as far as they commute.
fn sorted(ring: &Structure, mut monomial: Factors) -> Factors {
    if factors_commute(ring) {
        let count = monomial.len().saturating_sub(usize::from(ring.kind.is_module));
        monomial[..count].sort_unstable();
    }
    monomial
}

/// What may stand before and after `part`, a monomial of an equation, to make `monomial`.
fn contexts(
    ring: &Structure,
    monomial: &Factors,
    part: &Factors,
    is_scalar: bool,
) -> Vec<[Factors; 2]> {
    // An equation between scalars leaves the vector alone.
    let (own, vector) = monomial.split_at(monomial.len().saturating_sub(usize::from(is_scalar)));
    if factors_commute(ring) {
        let mut rest = own.to_vec();
        for factor in part {
            let Some(place) = rest.iter().position(|it| it == factor) else { return Vec::new() };
            rest.remove(place);
        }
        return vec![[rest, vector.to_vec()]];
    }
    let mut found = Vec::new();
    for place in (0..=own.len()).filter(|&place| own[place..].starts_with(part)) {
        found.push([own[..place].to_vec(), monomial[place + part.len()..].to_vec()]);
    }
    found
}

/// A sum of multiples of the equations that is `wanted`.
fn search(
    cx: &mut Reasoner,
    ring: &Structure,
    given: &[GivenDifference],
    wanted: Coefficients<Factors>,
) -> Option<Coefficients<Multiple>> {
    let mut monomials: Vec<_> = wanted.keys().cloned().collect();
    let mut tried = BTreeSet::new();
    let mut echelon = BTreeMap::new();
    // The rest is what is wanted plus its sum of multiples.
    let mut rest = EchelonRow { element: wanted, sum: Coefficients::new() };
    // The equations as they stand come first, since they give the shortest proofs.
    let mut pending = VecDeque::new();
    for (equation, own) in given.iter().enumerate() {
        if !own.is_scalar {
            pending.push_back(Multiple { equation, before: Vec::new(), after: Vec::new() });
        }
    }
    let mut next = 0;
    while tried.len() < cx.settings.algebra.max_multiples {
        let Some(multiple) = pending.pop_front() else {
            pending.extend(multiples_with(ring, given, monomials.get(next)?));
            next += 1;
            continue;
        };
        if !tried.insert(multiple.clone()) {
            continue;
        }
        let mut row = EchelonRow::default();
        for (part, &coefficient) in &given[multiple.equation].difference {
            let product = sorted(ring, [&multiple.before[..], part, &multiple.after].concat());
            if !monomials.contains(&product) {
                monomials.push(product.clone());
            }
            row.element.insert(product, coefficient);
        }
        row.sum.insert(multiple, 1);
        cx.burn(monomials.len())?;
        insert(cx, &mut echelon, row)?;
        reduce(&echelon, &mut rest)?;
        if rest.element.is_empty() {
            return Some(rest.sum.into_iter().map(|(key, count)| (key, -count)).collect());
        }
    }
    None
}

/// The multiples of the equations that have this monomial.
fn multiples_with(
    ring: &Structure,
    given: &[GivenDifference],
    monomial: &Factors,
) -> Vec<Multiple> {
    let mut found = Vec::new();
    for (equation, own) in given.iter().enumerate() {
        for part in own.difference.keys() {
            for [before, after] in contexts(ring, monomial, part, own.is_scalar) {
                found.push(Multiple { equation, before, after });
            }
        }
    }
    found
}

/// Adds a row to an echelon form, which has its rows by their greatest monomials. Where two rows
/// share that, Euclid's algorithm leaves one with the greatest common divisor of their
/// coefficients.
fn insert(
    cx: &mut Reasoner,
    echelon: &mut BTreeMap<Factors, EchelonRow>,
    mut row: EchelonRow,
) -> Option<()> {
    while let Some((monomial, &coefficient)) = row.element.last_key_value() {
        let monomial = monomial.clone();
        let Some(pivot) = echelon.get_mut(&monomial) else {
            echelon.insert(monomial, row);
            break;
        };
        cx.burn(10 * (pivot.element.len() + pivot.sum.len()))?;
        row.add(pivot, -(coefficient / pivot.element[&monomial]))?;
        if row.element.contains_key(&monomial) {
            std::mem::swap(&mut row, pivot);
        }
    }
    Some(())
}

/// Takes rows of the echelon form from `row`, as long as that removes its greatest monomial.
fn reduce(echelon: &BTreeMap<Factors, EchelonRow>, row: &mut EchelonRow) -> Option<()> {
    while let Some((monomial, &coefficient)) = row.element.last_key_value()
        && let Some(pivot) = echelon.get(monomial)
        && coefficient % pivot.element[monomial] == 0
    {
        row.add(pivot, -(coefficient / pivot.element[monomial]))?;
    }
    Some(())
}

/// Adds up the multiples to `l = r`. Then `a + r = b + l` is an identity, and `l` cancels `r`.
fn by_sum(
    cx: &mut Reasoner,
    ring: &Structure,
    given: &[GivenDifference],
    sum: &Coefficients<Multiple>,
    sides: [TermId; 2],
) -> Option<Fact> {
    let mut total: Option<Fact> = None;
    for (multiple, &count) in sum {
        let mut equation = multiply(cx, ring, given[multiple.equation].equation, multiple)?;
        if count < 0 {
            equation = cx.symmetric(equation)?;
        }
        for _ in 0..count.abs() {
            total = Some(match total {
                Some(front) => {
                    let both = ring.join(cx, b'P', cx.sides(front)[0], cx.sides(equation)[0])?;
                    cx.replace_at(both, &[Some(front), None, Some(equation)])?
                }
                None => equation,
            });
        }
    }
    let total = total?;
    let [a, b] = sides;
    let [left, right] = cx.sides(total);
    if difference(cx, ring, [a, left])?.is_empty() {
        let start = ring.normaliser().prove(cx, a, left)?;
        let end = ring.normaliser().prove(cx, right, b)?;
        let start = cx.chain(start, total)?;
        return cx.chain(start, end);
    }
    let first = ring.join(cx, b'P', a, right)?;
    let second = ring.join(cx, b'P', b, left)?;
    let identity = ring.normaliser().prove(cx, first, second)?;
    let replaced = cx.replace_at(second, &[None, None, Some(total)])?;
    let padded = cx.chain(identity, replaced)?;
    let statement = "B = ( Base ` G ) & P = ( +g ` G ) & G e. Grp & X e. B & Y e. B & Z e. B \
        & ( X P Z ) = ( Y P Z ) => X = Y";
    ring.by_left(cx, statement, a, &[padded])
}

/// Multiplies both sides of an equation by what stands before and after it.
fn multiply(
    cx: &mut Reasoner,
    ring: &Structure,
    mut equation: Fact,
    multiple: &Multiple,
) -> Option<Fact> {
    let times = if ring.kind.is_module { b'S' } else { b'T' };
    if let Some((&last, earlier)) = multiple.after.split_last() {
        let mut after = TermId(last);
        for &factor in earlier.iter().rev() {
            after = ring.join(cx, times, TermId(factor), after)?;
        }
        let product = ring.join(cx, times, cx.sides(equation)[0], after)?;
        equation = cx.replace_at(product, &[Some(equation), None, None])?;
    }
    for &factor in multiple.before.iter().rev() {
        let product = ring.join(cx, times, TermId(factor), cx.sides(equation)[0])?;
        equation = cx.replace_at(product, &[None, None, Some(equation)])?;
    }
    Some(equation)
}
