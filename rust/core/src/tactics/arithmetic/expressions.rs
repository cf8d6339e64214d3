//! Evaluates expressions in `+`, `x.` and `-` over numerals, and proves relations between them.

use num_bigint::BigUint;

use super::digits::{Calculator, is, is_digit};
use crate::proof::StepId;
use crate::term::{MAX_DEPTH, TermId};

/// The most that the lengths of two factors, in digits, may give when they are multiplied. The
/// proof of a larger product takes too long to check, and soon passes the kernel's limit.
const MAX_DIGIT_PAIRS: usize = 60 * 60;

fn is_small_product(a: &BigUint, b: &BigUint) -> bool {
    a.to_string().len() * b.to_string().len() <= MAX_DIGIT_PAIRS
}

impl Calculator<'_, '_> {
    /// A proof of a true equation, inequality or membership of expressions in `+`, `x.` and `-`.
    pub fn prove(&mut self, goal: TermId) -> Option<StepId> {
        let (terms, name) = (&self.call.context.terms, self.name(goal)?);
        let (left, relation, right) = match *terms.operands(goal) {
            [left, set] if name == "e." => return self.membership(left, self.name(set)?),
            [left, right] => (left, name, right),
            [left, relation, right] => (left, self.name(relation)?, right),
            _ => return None,
        };
        let (a, b) = (self.value(left)?, self.value(right)?);
        let on_numerals = match relation {
            "=" if a == b => return self.equation(left, right),
            "<" if a < b => self.less(&a, &b)?,
            "<_" if a == b => {
                self.member(&a, "RR").and_then(|real| self.by("A e. RR & A <_ A", &[real]))?
            }
            "<_" if a < b => {
                let premises = [self.member(&a, "RR")?, self.member(&b, "RR")?, self.less(&a, &b)?];
                self.by("A e. RR & B e. RR & A < B & A <_ B", &premises)?
            }
            "=/=" if a != b => {
                let (low, high) = ((&a).min(&b), (&a).max(&b));
                let premises = [self.member(low, "RR")?, self.less(low, high)?];
                self.by(
                    if a < b { "A e. RR & A < B & A =/= B" } else { "A e. RR & A < B & B =/= A" },
                    &premises,
                )?
            }
            _ => return None,
        };
        let (on_left, on_right) = match relation {
            "=/=" => ("A = B & B =/= C & A =/= C", "A =/= B & C = B & A =/= C"),
            _ => ("A = B & B R C & A R C", "A R B & C = B & A R C"),
        };
        let step = match self.evaluate(left)? {
            Some(equal) => self.by(on_left, &[equal, on_numerals])?,
            None => on_numerals,
        };
        self.evaluate(right)?.map_or(Some(step), |equal| self.by(on_right, &[step, equal]))
    }

    fn name(&self, term: TermId) -> Option<&'static str> {
        self.notation.name(self.call.context.terms[term].head)
    }

    /// The value of an expression whose differences are all at least zero.
    pub fn value(&self, term: TermId) -> Option<BigUint> {
        let value = match (self.name(term)?, self.call.context.terms.operands(term)) {
            ("operation", &[a, operator, b]) => {
                match (self.value(a)?, self.name(operator)?, self.value(b)?) {
                    (a, "+", b) => a + b,
                    (a, "x.", b) if is_small_product(&a, &b) => a * b,
                    (a, "-", b) if a >= b => a - b,
                    _ => return None,
                }
            }
            ("10", _) => 10_u8.into(),
            _ => self.numeral_value(term)?,
        };
        // Three bits are less than a digit, so the numeral stays within the limit on nesting.
        (value.bits() < 3 * MAX_DEPTH as u64).then_some(value)
    }

    /// The value of a numeral without leading zeros.
    fn numeral_value(&self, term: TermId) -> Option<BigUint> {
        match (self.name(term)?, self.call.context.terms.operands(term)) {
            (";", &[front, last]) => {
                let (front, last) = (self.numeral_value(front)?, self.numeral_value(last)?);
                (!is(&front, 0) && is_digit(&last)).then(|| front * 10_u8 + last)
            }
            (name, _) => name.parse().ok().filter(is_digit),
        }
    }

    /// A proof that an expression equals its numeral; `Some(None)` if it is one.
    fn evaluate(&mut self, term: TermId) -> Option<Option<StepId>> {
        let (left, operator, right) =
            match (self.name(term)?, self.call.context.terms.operands(term)) {
                ("operation", &[left, operator, right]) => (left, self.name(operator)?, right),
                ("10", _) => return self.by("10 = ; 1 0", &[]).map(Some),
                _ => return Some(None),
            };
        let (a, b) = (self.value(left)?, self.value(right)?);
        let on_numerals = match operator {
            "+" => self.sum(&a, &b)?,
            "x." => self.product(&a, &b)?,
            _ => {
                let rest = &a - &b;
                let [x, y, z] = [&a, &b, &rest].map(|number| self.member(number, "CC"));
                let premises = [x?, y?, z?, self.sum(&b, &rest)?];
                self.by("A e. CC & B e. CC & C e. CC & ( B + C ) = A & ( A - B ) = C", &premises)?
            }
        };
        let inner = match (self.evaluate(left)?, self.evaluate(right)?) {
            (None, None) => return Some(Some(on_numerals)),
            (Some(a), None) => self.by("A = B & ( A F C ) = ( B F C )", &[a]),
            (None, Some(b)) => self.by("A = B & ( C F A ) = ( C F B )", &[b]),
            (Some(a), Some(b)) => self.by("A = B & C = D & ( A F C ) = ( B F D )", &[a, b]),
        };
        self.chain(inner?, on_numerals).map(Some)
    }

    fn equation(&mut self, left: TermId, right: TermId) -> Option<StepId> {
        match (self.evaluate(left)?, self.evaluate(right)?) {
            (None, None) => self.by("A = A", &[]),
            (Some(a), None) => Some(a),
            (None, Some(b)) => self.by("A = B & B = A", &[b]),
            (Some(a), Some(b)) => self.by("A = B & C = B & A = C", &[a, b]),
        }
    }

    fn membership(&mut self, term: TermId, set: &str) -> Option<StepId> {
        let member = self.member(&self.value(term)?, set)?;
        self.evaluate(term)?
            .map_or(Some(member), |equal| self.by("A = B & B e. C & A e. C", &[equal, member]))
    }
}
