//! Takes the argument of a function apart, by reading it as a polynomial.

use num_traits::{One, Signed};
use rustc_hash::FxHashMap;

use super::arguments_of;
use super::laws::AdditionLaws;
use crate::rules::ring::{self, Monomial, Polynomial, common_scale};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// How a function takes a whole multiple of its argument.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Multiplying {
    /// As `( k x. A )`.
    CountFirst,
    /// As `( A x. k )`.
    CountLast,
    /// Only as `( 2 x. A )`.
    Doubling,
}

/// What the arguments in one problem have in common.
#[derive(Default)]
pub(super) struct Arguments {
    /// The one term that is written for each polynomial.
    spellings: FxHashMap<Polynomial, TermId>,
    /// For each monomial under `exp`, `sin` or `cos`, the greatest number that divides all its
    /// coefficients. Beside ``( sin ` ( A / 2 ) )``, the angle `A` counts as a double one.
    units: FxHashMap<Monomial, Number>,
    /// The least constant that is added to each polynomial in a factorial or an exponent.
    least_offsets: FxHashMap<Polynomial, Number>,
}

/// A polynomial without its constant, and that constant.
fn offset(polynomial: &Polynomial) -> (Polynomial, Number) {
    let constant = polynomial.coefficient(&Monomial::default());
    (polynomial - &Polynomial::constant(constant.clone()), constant)
}

impl Arguments {
    /// Takes note of the arguments in a term.
    pub fn survey(&mut self, cx: &mut Reasoner, term: TermId) -> Option<()> {
        let arguments = arguments_of(cx, term);
        for &argument in &arguments {
            self.survey(cx, argument)?;
        }
        let name = cx.read(term).name;
        let (Some(&last), "exp" | "sin" | "cos" | "!" | "^") = (arguments.last(), name) else {
            return Some(());
        };
        let polynomial = ring::polynomial(cx, last)?;
        if matches!(name, "!" | "^") {
            let (varying, constant) = offset(&polynomial);
            let least = self.least_offsets.entry(varying).or_insert(constant.clone());
            *least = constant.min(least.clone());
        } else {
            for (monomial, coefficient) in polynomial.terms() {
                let unit = self.units.entry(monomial.clone()).or_insert(coefficient.abs());
                *unit = common_scale([&*unit, coefficient].into_iter()).recip();
            }
        }
        let spelling = self.spellings.entry(polynomial).or_insert(last);
        if cx.node(last).size < cx.node(*spelling).size {
            *spelling = last;
        }
        Some(())
    }

    /// The numbers whose logarithms have a fraction as their coefficient somewhere.
    pub fn radicands(&self, cx: &Reasoner) -> Vec<TermId> {
        let mut numbers = Vec::new();
        for (monomial, unit) in &self.units {
            if let &[atom] = monomial.atoms()
                && let ("log", &[number]) = cx.read(ring::atom(cx, atom)).parts()
                && !unit.is_integer()
            {
                numbers.push(number);
            }
        }
        numbers
    }

    pub fn spelled(&mut self, cx: &mut Reasoner, polynomial: &Polynomial) -> Option<TermId> {
        let plain = ring::spelled(cx, polynomial)?;
        let known = self.spellings.get(polynomial).copied();
        let is_as_short = |&known: &TermId| cx.node(known).size <= cx.node(plain).size;
        Some(known.filter(is_as_short).unwrap_or(plain))
    }

    /// The equation that spells the last argument of `term` like all that are equal to it.
    pub fn respell(&mut self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let own = *cx.operands(term).last()?;
        let polynomial = ring::polynomial(cx, own)?;
        let spelling = self.spelled(cx, &polynomial).filter(|&it| it != own)?;
        with_argument(cx, term, spelling)
    }

    /// Writes the last argument of `term` as one more than another, if the problem holds a lower
    /// one.
    pub fn as_successor(&mut self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let polynomial = ring::polynomial(cx, *cx.operands(term).last()?)?;
        let (varying, constant) = offset(&polynomial);
        let steps = constant - self.least_offsets.get(&varying)?;
        if varying.is_zero() || !steps.is_integer() || !steps.is_positive() {
            return None;
        }
        let lower = self.spelled(cx, &(&polynomial - &Polynomial::constant(whole(1))))?;
        let successor = cx.build("( A + 1 )", &[lower])?;
        with_argument(cx, term, successor)
    }

    /// Applies the addition law that suits the last argument of `term`, or else respells that.
    pub fn split(
        &mut self,
        cx: &mut Reasoner,
        term: TermId,
        laws: &AdditionLaws,
        multiplying: Multiplying,
    ) -> Option<Fact> {
        let own = *cx.operands(term).last()?;
        let polynomial = ring::polynomial(cx, own)?;
        let parts = match polynomial.terms().len() {
            0 => cx.small_numeral(0),
            1 => self.split_multiple(cx, &polynomial, multiplying),
            _ => self.split_sum(cx, own, &polynomial),
        };
        let by_law = parts.and_then(|parts| by_addition_law(cx, term, parts, laws));
        by_law.or_else(|| self.respell(cx, term))
    }

    /// A sum, a difference or a negation that equals an argument with several terms.
    fn split_sum(
        &mut self,
        cx: &mut Reasoner,
        own: TermId,
        polynomial: &Polynomial,
    ) -> Option<TermId> {
        let count = polynomial.terms().len();
        if let ("+" | "-", &[a, b]) = cx.read(own).parts()
            && ring::polynomial(cx, a)?.terms().len() < count
            && ring::polynomial(cx, b)?.terms().len() < count
        {
            return Some(own);
        }
        let negative = polynomial.terms().find(|(_, coefficient)| coefficient.is_negative());
        let (monomial, coefficient) = negative.or(polynomial.terms().next())?;
        let rest = polynomial - &Polynomial::term(monomial.clone(), coefficient.clone());
        let last = Polynomial::term(monomial.clone(), coefficient.abs());
        let parts = [self.spelled(cx, &rest)?, self.spelled(cx, &last)?];
        cx.make(if negative.is_some() { "-" } else { "+" }, &parts)
    }

    /// A negation, a multiple or a sum that equals an argument with one term, unless that is a
    /// unit.
    fn split_multiple(
        &mut self,
        cx: &mut Reasoner,
        polynomial: &Polynomial,
        multiplying: Multiplying,
    ) -> Option<TermId> {
        let (monomial, coefficient) = polynomial.leading()?;
        if coefficient.is_negative() {
            let opposite = self.spelled(cx, &polynomial.scaled(&whole(-1)))?;
            return cx.make("-u", &[opposite]);
        }
        let common = self.units.get(monomial).cloned().unwrap_or(whole(1));
        let unit = match multiplying {
            Multiplying::Doubling => common,
            Multiplying::CountFirst => whole(common.denom().clone()).recip(),
            Multiplying::CountLast => whole(1),
        };
        let count = coefficient / &unit;
        if !count.is_integer() || count.is_one() {
            return None;
        }
        let single = Polynomial::term(monomial.clone(), unit);
        if multiplying != Multiplying::Doubling {
            let mut parts = [cx.numeral(&count)?, self.spelled(cx, &single)?];
            if multiplying == Multiplying::CountLast {
                parts.reverse();
            }
            return cx.make("x.", &parts);
        }
        if count > whole(cx.settings.algebra.max_angle_multiple) {
            None
        } else if (count / whole(2)).is_integer() {
            let half = self.spelled(cx, &polynomial.scaled(&whole(2).recip()))?;
            cx.build("( 2 x. A )", &[half])
        } else {
            let parts = [self.spelled(cx, &(polynomial - &single))?, self.spelled(cx, &single)?];
            cx.make("+", &parts)
        }
    }
}

/// The equation that gives `term` another last argument, which is the same polynomial.
pub(super) fn with_argument(cx: &mut Reasoner, term: TermId, new: TermId) -> Option<Fact> {
    let same = ring::by_identity(cx, *cx.operands(term).last()?, new)?;
    cx.replace(term, &[same])
}

/// Writes the last argument of `term` as `parts`, and applies the law for that.
pub(super) fn by_addition_law(
    cx: &mut Reasoner,
    term: TermId,
    parts: TermId,
    laws: &AdditionLaws,
) -> Option<Fact> {
    let statements = match cx.read(parts).name {
        "0" => &[laws.zero],
        "+" => laws.sum,
        "-" => &[laws.difference],
        "-u" => &[laws.negation],
        _ => laws.multiple,
    };
    let mut operands = cx.operands(term);
    *operands.last_mut()? = parts;
    let prepared = cx.rebuilt(term, &operands);
    let law = statements.iter().find_map(|statement| cx.rewrite(statement, prepared))?;
    let start = with_argument(cx, term, parts)?;
    cx.chain(start, law)
}
