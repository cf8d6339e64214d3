//! Rewrites a term from its operands up, until no law of the present stage applies.
//!
//! A *leaf* is `m`, `c m` or `c`, perhaps negated, where `c` is a numeral and `m` a monomial. A
//! monomial is a product of atoms and their powers, nested to the left.

use std::cmp::Ordering;

use super::TopOperation::{Atom, Difference, Negation, Numeral, One, Power, Product, Sum, Zero};
use super::{AlgebraNormaliser, Calculation, Law, Stage};
use crate::rules::Reasoner;
use crate::term::TermId;

/// What to do with a term whose operands are finished.
enum NextStep {
    Finish,
    By(Law),
    OpenAtom,
    OpenPower(TermId),
    MultiplyAlike,
    AddAlike(TermId),
}

impl AlgebraNormaliser<'_> {
    pub(super) fn innermost(
        &mut self,
        cx: &mut Reasoner,
        stage: Stage,
        term: TermId,
    ) -> Option<Calculation> {
        if let Some(done) = self.done.get(&(stage, term)) {
            return Some(done.clone());
        }
        let calculation = cx.nested(|cx| self.rewrite_anew(cx, stage, term))?;
        self.done.insert((stage, term), calculation.clone());
        Some(calculation)
    }

    fn rewrite_anew(
        &mut self,
        cx: &mut Reasoner,
        stage: Stage,
        term: TermId,
    ) -> Option<Calculation> {
        let mut calculation = Calculation::new(term);
        // Signs and zeros go first, since they are cheaper to move before an operand has grown.
        let mut next = self.law_of_signs(cx, term).map(NextStep::By);
        if next.is_none() {
            let parts = self.rewrite_operands(cx, stage, term)?;
            calculation.inside(cx, &parts)?;
            next = self.law_of_signs(cx, calculation.term).map(NextStep::By);
        }
        let term = calculation.term;
        let next = next.unwrap_or_else(|| match stage {
            Stage::MultiplyOut => self.step_in_multiplying(cx, term),
            Stage::AddUp => self.step_in_adding(cx, term),
        });
        let equation = match next {
            NextStep::Finish => return Some(calculation),
            NextStep::By(law) => self.apply(cx, law, term)?,
            NextStep::OpenAtom => match self.laws.open_atom(cx, term) {
                Some(equation) => equation,
                None => return Some(calculation),
            },
            NextStep::OpenPower(base) => self.laws.open_power(cx, term, self.read(cx, base))?,
            NextStep::MultiplyAlike => self.laws.multiply_alike(cx, term)?,
            NextStep::AddAlike(monomial) => self.laws.add_alike(cx, term, monomial)?,
        };
        calculation.push(cx, equation);
        calculation.append(self.innermost(cx, stage, calculation.term)?);
        Some(calculation)
    }

    fn rewrite_operands(
        &mut self,
        cx: &mut Reasoner,
        stage: Stage,
        term: TermId,
    ) -> Option<Vec<Calculation>> {
        Some(match (self.read(cx, term), stage) {
            (Sum(a, b) | Difference(a, b), _) => {
                vec![self.innermost(cx, stage, a)?, self.innermost(cx, stage, b)?]
            }
            (Negation(a), _) => vec![self.innermost(cx, stage, a)?],
            (Product(a, b), Stage::MultiplyOut) => vec![self.factor(cx, a)?, self.factor(cx, b)?],
            (Power(base), Stage::MultiplyOut) => {
                let exponent = *cx.operands(term).last()?;
                vec![self.factor(cx, base)?, Calculation::new(exponent)]
            }
            _ => Vec::new(),
        })
    }

    /// Multiplies a factor out and collects its like terms, before each of them is multiplied.
    fn factor(&mut self, cx: &mut Reasoner, term: TermId) -> Option<Calculation> {
        let mut calculation = self.innermost(cx, Stage::MultiplyOut, term)?;
        calculation.append(self.collect(cx, calculation.term)?);
        Some(calculation)
    }

    /// The law that takes a zero, a one or a sign out of the operands of `term`.
    pub(super) fn law_of_signs(&self, cx: &Reasoner, term: TermId) -> Option<Law> {
        let keeps_differences = self.has(Law::PlusNegation);
        let read = |operand| self.read(cx, operand);
        Some(match read(term) {
            Sum(a, b) => match (read(a), read(b)) {
                (Zero, _) => Law::ZeroPlus,
                (_, Zero) => Law::PlusZero,
                (_, Negation(_)) if keeps_differences => Law::PlusNegation,
                _ => return None,
            },
            Difference(..) if !keeps_differences => Law::Subtract,
            Difference(a, b) => match (read(a), read(b)) {
                (_, Zero) => Law::MinusZero,
                (_, Negation(_)) => Law::MinusNegation,
                (Zero, _) => Law::ZeroMinus,
                _ => return None,
            },
            Negation(a) => match read(a) {
                Zero => Law::NegateZero,
                Negation(_) => Law::NegateTwice,
                _ => return None,
            },
            Product(a, b) => match (read(a), read(b)) {
                (Zero, _) => Law::ZeroTimes,
                (_, Zero) => Law::TimesZero,
                (One, _) => Law::OneTimes,
                (_, One) => Law::TimesOne,
                (Negation(_), Negation(_)) => Law::TwoNegations,
                (Negation(_), _) => Law::NegationTimes,
                (_, Negation(_)) => Law::TimesNegation,
                _ => return None,
            },
            _ => return None,
        })
    }

    fn step_in_multiplying(&self, cx: &Reasoner, term: TermId) -> NextStep {
        match self.read(cx, term) {
            Negation(a) => match self.read(cx, a) {
                Sum(..) => NextStep::By(Law::NegateSum),
                Difference(..) => NextStep::By(Law::NegateDifference),
                _ => NextStep::Finish,
            },
            Product(a, b) => match (self.read(cx, a), self.read(cx, b)) {
                (Sum(..), _) => NextStep::By(Law::SumTimes),
                (Difference(..), _) => NextStep::By(Law::DifferenceTimes),
                (_, Sum(..)) => NextStep::By(Law::TimesSum),
                (_, Difference(..)) => NextStep::By(Law::TimesDifference),
                _ => self.step_with_leaves(cx, a, b),
            },
            Power(base) => {
                let is_trivial = matches!(cx.name(cx.operands(term)[2]), "0" | "1");
                if self.read(cx, base) == Atom && !is_trivial {
                    NextStep::OpenAtom
                } else {
                    NextStep::OpenPower(base)
                }
            }
            Atom if !self.opaque.contains(&term) => NextStep::OpenAtom,
            _ => NextStep::Finish,
        }
    }

    /// Brings the coefficients of two leaves together in front of their monomials.
    fn step_with_leaves(&self, cx: &Reasoner, a: TermId, b: TermId) -> NextStep {
        let has_coefficient =
            |leaf| matches!(self.read(cx, leaf), Product(c, _) if self.read(cx, c) == Numeral);
        NextStep::By(match (self.read(cx, a), self.read(cx, b)) {
            (Numeral, Numeral) => return NextStep::MultiplyAlike,
            (Numeral, _) if has_coefficient(b) => Law::ProductToLeft,
            (Numeral, _) => return NextStep::Finish,
            (_, Numeral) if has_coefficient(a) => Law::SwapLastFactors,
            (_, Numeral) => Law::CommuteProduct,
            _ => match (has_coefficient(a), has_coefficient(b)) {
                (true, true) => Law::SwapMiddleFactors,
                (true, false) => Law::ProductToRight,
                (false, true) => Law::SwapFirstFactors,
                (false, false) => return self.step_with_monomials(cx, a, b),
            },
        })
    }

    /// Merges two monomials, from their last factors backwards.
    fn step_with_monomials(&self, cx: &Reasoner, a: TermId, b: TermId) -> NextStep {
        let is_long = |monomial| matches!(self.read(cx, monomial), Product(..));
        let has_swaps = self.has(Law::SwapLastFactors);
        let mut order = self.rank(self.last_atom(cx, a)).cmp(&self.rank(self.last_atom(cx, b)));
        if !self.has(Law::CommuteProduct) || !has_swaps && (is_long(b) || order.is_eq()) {
            order = Ordering::Less;
        }
        NextStep::By(match (order, is_long(a), is_long(b)) {
            (Ordering::Less, _, false) => return NextStep::Finish,
            (Ordering::Less, _, true) => Law::ProductToLeft,
            (Ordering::Equal, false, false) => return NextStep::MultiplyAlike,
            (Ordering::Equal, true, false) => Law::ProductToRight,
            (Ordering::Equal, false, true) => Law::SwapFirstFactors,
            (Ordering::Equal, true, true) => Law::SwapMiddleFactors,
            (Ordering::Greater, false, _) => Law::CommuteProduct,
            (Ordering::Greater, true, _) if has_swaps => Law::SwapLastFactors,
            (Ordering::Greater, true, _) => Law::ProductToRight,
        })
    }

    fn last_atom(&self, cx: &Reasoner, monomial: TermId) -> TermId {
        match self.read(cx, monomial) {
            Product(_, last) => self.last_atom(cx, last),
            Power(base) => base,
            _ => monomial,
        }
    }

    fn step_in_adding(&self, cx: &Reasoner, term: TermId) -> NextStep {
        let (Sum(a, b) | Difference(a, b)) = self.read(cx, term) else { return NextStep::Finish };
        if self.has(Law::PlusNegation) {
            return NextStep::AddAlike(self.monomial(cx, b).unwrap_or(b));
        }
        let negates = |x, y| self.read(cx, x) == Negation(y);
        NextStep::By(match (self.read(cx, a), self.read(cx, b)) {
            _ if negates(b, a) => Law::CancelRight,
            _ if negates(a, b) => Law::CancelLeft,
            (_, Sum(..)) => Law::SumToLeft,
            (Sum(_, last), _) if negates(last, b) || negates(b, last) => Law::SumToRight,
            _ => return NextStep::Finish,
        })
    }

    /// A leaf without its sign and its coefficient. A constant has none.
    pub(super) fn monomial(&self, cx: &Reasoner, leaf: TermId) -> Option<TermId> {
        match self.read(cx, leaf) {
            Negation(a) => self.monomial(cx, a),
            Product(coefficient, rest) if self.read(cx, coefficient) == Numeral => Some(rest),
            Zero | One | Numeral => None,
            _ => Some(leaf),
        }
    }
}
