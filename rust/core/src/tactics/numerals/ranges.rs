//! Sums and products over a range of whole numbers, term by term.

use super::whole;
use crate::tactics::toolkit::{Fact, Toolkit};
use crate::term::TermId;

/// The most terms of a sum or a product.
const MAX_TERMS: u32 = 1000;

/// The rules for no term, for one, and for one more.
const SUM: [&str; 3] = [
    "=> sum_ k e. (/) A = 0",
    "M e. ZZ & B e. CC & ( k = M -> A = B ) => sum_ k e. ( M ... M ) A = B",
    "N e. ( ZZ>= ` M ) & ( k e. ( M ... ( N + 1 ) ) -> A e. CC ) & ( k = ( N + 1 ) -> A = B ) \
        => sum_ k e. ( M ... ( N + 1 ) ) A = ( sum_ k e. ( M ... N ) A + B )",
];
const PRODUCT: [&str; 3] = [
    "=> prod_ k e. (/) A = 1",
    "M e. ZZ & B e. CC & ( k = M -> A = B ) => prod_ k e. ( M ... M ) A = B",
    "N e. ( ZZ>= ` M ) & ( k e. ( M ... ( N + 1 ) ) -> A e. CC ) & ( k = ( N + 1 ) -> A = B ) \
        => prod_ k e. ( M ... ( N + 1 ) ) A = ( prod_ k e. ( M ... N ) A x. B )",
];

impl Toolkit<'_, '_> {
    pub(super) fn evaluate_over_range(&mut self, term: TermId) -> Option<Fact> {
        let shorter = self.split_last_term(term)?;
        self.then(shorter, Self::evaluate)
    }

    /// The equation between a sum or a product and the same with its last term apart.
    pub fn split_last_term(&mut self, term: TermId) -> Option<Fact> {
        let [none, one, more] = if self.name(term) == "sum_" { SUM } else { PRODUCT };
        let &[variable, range, body] = &self.operands(term)[..] else { return None };
        let Some(plain) = self.plain_range(range) else {
            let ("...", &[_, last]) = self.view(range).parts() else { return self.over_all(term) };
            (self.view(last).name == "+").then_some(())?;
            let instance = self.instance(variable, last, body)?;
            return self.rewrite_by(more, term, &[instance]);
        };
        let &[first, _, last] = &self.operands(self.result(plain))[..] else { return None };
        let count = self.number(last)? - self.number(first)? + whole(1);
        (count.is_integer() && count <= whole(MAX_TERMS)).then_some(())?;
        let (range, rule, end) = if count < whole(1) {
            let empty = self.then(plain, |kit, range| {
                kit.rewrite("M e. ZZ & N e. ZZ & N < M => ( M ... N ) = (/)", range)
            })?;
            let replaced = self.replace_at(term, &[None, Some(empty), None])?;
            return self.then(replaced, |kit, term| kit.rewrite(none, term));
        } else if count == whole(1) {
            (plain, one, last)
        } else {
            let parts = [self.numeral(&(self.number(last)? - whole(1)))?, self.small_numeral(1)?];
            let successor = self.calculate("+", &parts)?;
            let expanded =
                self.then(plain, |kit, range| kit.expand_operands(range, [None, Some(successor)]))?;
            (expanded, more, self.sides(successor)[0])
        };
        let (replaced, instance) = (
            self.replace_at(term, &[None, Some(range), None])?,
            self.instance(variable, end, body)?,
        );
        self.then(replaced, |kit, term| kit.rewrite_by(rule, term, &[instance]))
    }

    /// The equation between a range and one of the form `( M ... N )` with values for its ends.
    pub fn plain_range(&mut self, range: TermId) -> Option<Fact> {
        match self.view(range).parts() {
            ("...", &[first, last]) => {
                let ends = [self.evaluate(first)?, self.evaluate(last)?];
                self.replace(range, &ends)
            }
            ("..^", _) => {
                let closed = self.rewrite("N e. ZZ => ( M ..^ N ) = ( M ... ( N - 1 ) )", range)?;
                self.then(closed, Self::plain_range)
            }
            _ => None,
        }
    }
}
