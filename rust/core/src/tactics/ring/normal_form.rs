//! Proves a term equal to its normal form.
//!
//! A normal form is a value, or `( ( P x. x ) + Q )`, where `x` is its greatest atom, `P` is a
//! normal form other than zero, and `Q` is one without `x`. Equal polynomials have the same one.

use rustc_hash::FxHashMap;

use super::reading::Shape;
use crate::tactics::toolkit::{Fact, Question, Toolkit};
use crate::term::TermId;

impl Toolkit<'_, '_> {
    /// Proves `a = b`, where both are the same polynomial.
    pub(super) fn by_normal_forms(&mut self, a: TermId, b: TermId) -> Option<Fact> {
        let done = &mut FxHashMap::default();
        self.with_effort(0, |kit| {
            let forms =
                kit.writing(|kit| Some([kit.normalise(a, done)?, kit.normalise(b, done)?]))?;
            kit.meet(forms[0], forms[1])
        })
    }

    fn normalise(&mut self, term: TermId, done: &mut FxHashMap<TermId, Fact>) -> Option<Fact> {
        if let Some(&fact) = done.get(&term) {
            return Some(fact);
        }
        let fact = self.nested(|kit| {
            let simpler = match kit.shape(term) {
                Shape::Constant(_) => return kit.reflexive(term),
                Shape::Sum(a, b) | Shape::Product(a, b) => {
                    let parts = [kit.normalise(a, done)?, kit.normalise(b, done)?];
                    let on_forms = kit.replace(term, &parts)?;
                    return kit.then(on_forms, Self::combine);
                }
                Shape::Atom => {
                    kit.atom_number(term);
                    let times_one = kit.by_with("A e. CC => A = ( 1 x. A )", &[term], &[])?;
                    return kit.then(times_one, Self::plus_zero);
                }
                Shape::Power(_, count) => kit.lower_exponent(term, &count.into())?,
                Shape::Rewritten(rule) => kit.rewrite(rule, term)?,
                Shape::Equal(fact) => fact,
            };
            kit.then(simpler, |kit, next| kit.normalise(next, done))
        })?;
        Some(*done.entry(term).or_insert(fact))
    }

    fn plus_zero(&mut self, term: TermId) -> Option<Fact> {
        self.by_with("A e. CC => A = ( A + 0 )", &[term], &[])
    }

    /// The number of a normal form's greatest atom; `None` for a value.
    fn top(&self, form: TermId) -> Option<u32> {
        let ("+", &[product, _]) = self.view(form).parts() else { return None };
        self.memory.atom_numbers.get(&self.operands(product)[2]).copied()
    }

    /// Normalises a sum or a product of two normal forms.
    fn combine(&mut self, term: TermId) -> Option<Fact> {
        let view = self.view(term);
        let (name, &[a, b]) = view.parts() else { return None };
        let tops = (self.top(a), self.top(b));
        if tops == (None, None) {
            return self.evaluate(term);
        }
        self.remembering(Question::Operation, term, |kit| {
            let simple = match (name, kit.name(a), kit.name(b)) {
                ("+", "0", _) => "A e. CC => ( 0 + A ) = A",
                ("+", _, "0") => "A e. CC => ( A + 0 ) = A",
                ("+", ..) if tops.0 == tops.1 => return kit.add_alike(term),
                ("+", ..) => {
                    let rule = match tops.0 > tops.1 {
                        true => {
                            "A e. CC & B e. CC & C e. CC => ( ( A + B ) + C ) = ( A + ( B + C ) )"
                        }
                        false => {
                            "A e. CC & B e. CC & C e. CC => ( A + ( B + C ) ) = ( B + ( A + C ) )"
                        }
                    };
                    let regrouped = kit.rewrite(rule, term)?;
                    return kit.then(regrouped, |kit, sum| kit.combine_at(sum, 2));
                }
                (_, "0", _) => "A e. CC => ( 0 x. A ) = 0",
                (_, _, "0") => "A e. CC => ( A x. 0 ) = 0",
                (_, "1", _) => "A e. CC => ( 1 x. A ) = A",
                (_, _, "1") => "A e. CC => ( A x. 1 ) = A",
                _ if tops.0 >= tops.1 => return kit.distribute(term),
                _ => {
                    let swapped =
                        kit.rewrite("A e. CC & B e. CC => ( A x. B ) = ( B x. A )", term)?;
                    return kit.then(swapped, Self::combine);
                }
            };
            kit.rewrite(simple, term)
        })
    }

    /// Normalises the operand of an operation that is written at `place`.
    fn combine_at(&mut self, term: TermId, place: usize) -> Option<Fact> {
        let mut by_place = [None; 3];
        by_place[place] = Some(self.combine(self.operands(term)[place])?);
        self.replace_at(term, &by_place)
    }

    /// The sum of two normal forms with the same greatest atom.
    fn add_alike(&mut self, term: TermId) -> Option<Fact> {
        let rule = "A e. CC & B e. CC & C e. CC & D e. CC => ( ( A + B ) + ( C + D ) ) = ( ( A + C ) + ( B + D ) )";
        let regrouped = self.rewrite(rule, term)?;
        let &[products, _, rests] = &self.operands(self.result(regrouped))[..] else { return None };
        let factored = self.rewrite(
            "A e. CC & B e. CC & C e. CC => ( ( A x. C ) + ( B x. C ) ) = ( ( A + B ) x. C )",
            products,
        )?;
        let mut first = self.then(factored, |kit, product| kit.combine_at(product, 0))?;
        let cancels = self.name(self.operands(self.result(first))[0]) == "0";
        if cancels {
            first =
                self.then(first, |kit, product| kit.rewrite("A e. CC => ( 0 x. A ) = 0", product))?;
        }
        let second = self.combine(rests)?;
        let sum = self.then(regrouped, |kit, sum| kit.replace(sum, &[first, second]))?;
        if cancels {
            self.then(sum, |kit, sum| kit.rewrite("A e. CC => ( 0 + A ) = A", sum))
        } else {
            Some(sum)
        }
    }

    /// The product of a normal form and one that has no greater atom.
    fn distribute(&mut self, term: TermId) -> Option<Fact> {
        let top = self.top(self.operands(term)[0]);
        let spread = self.rewrite(
            "A e. CC & B e. CC & C e. CC => ( ( A + B ) x. C ) = ( ( A x. C ) + ( B x. C ) )",
            term,
        )?;
        let &[with_atom, _, rest] = &self.operands(self.result(spread))[..] else { return None };
        let moved = self.rewrite(
            "A e. CC & B e. CC & C e. CC => ( ( A x. B ) x. C ) = ( ( A x. C ) x. B )",
            with_atom,
        )?;
        let (first, second) =
            (self.then(moved, |kit, product| kit.combine_at(product, 0))?, self.combine(rest)?);
        let is_normal = self.top(self.result(second)) < top;
        let first = if is_normal { first } else { self.then(first, Self::plus_zero)? };
        let sum = self.then(spread, |kit, sum| kit.replace(sum, &[first, second]))?;
        if is_normal { Some(sum) } else { self.then(sum, Self::combine) }
    }
}
