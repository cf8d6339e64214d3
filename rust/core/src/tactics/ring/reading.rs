//! Reads a term as a polynomial. Whatever is no sum or product, and cannot be made one, is an atom.

use num_traits::ToPrimitive;

use super::Polynomial;
use crate::tactics::numerals::{Number, whole};
use crate::tactics::toolkit::{Fact, Toolkit};
use crate::term::TermId;

/// A higher power is an atom.
const MAX_EXPONENT: u32 = 64;

/// The outermost step in reading a term. Deciding and proving both go by it, so they agree.
pub(super) enum Shape {
    Constant(Number),
    Sum(TermId, TermId),
    Product(TermId, TermId),
    Power(TermId, u32),
    /// This rule rewrites it. Its side conditions are proved only if a proof is wanted.
    Rewritten(&'static str),
    /// It has been proved equal to a simpler term.
    Equal(Fact),
    Atom,
}

impl Toolkit<'_, '_> {
    pub(super) fn shape(&mut self, term: TermId) -> Shape {
        self.with_effort(0, |kit| kit.compound_shape(term)).unwrap_or(Shape::Atom)
    }

    fn compound_shape(&mut self, term: TermId) -> Option<Shape> {
        if let Some(number) = self.number(term) {
            return Some(Shape::Constant(number));
        } else if let Some(value) =
            (self.node(term).rigid == 0).then(|| self.evaluate_parts(term)).flatten()
        {
            return Some(Shape::Equal(value));
        }
        Some(match self.view(term).parts() {
            ("+", &[a, b]) => Shape::Sum(a, b),
            ("x.", &[a, b]) => Shape::Product(a, b),
            ("-", _) => Shape::Rewritten("A e. CC & B e. CC => ( A - B ) = ( A + -u B )"),
            ("-u", _) => Shape::Rewritten("A e. CC => -u A = ( -u 1 x. A )"),
            (";", _) => Shape::Rewritten(self.decimal_rule()?),
            ("/", &[above, _]) if self.name(above) != "1" => {
                Shape::Rewritten("A e. CC & B e. CC & B =/= 0 => ( A / B ) = ( A x. ( 1 / B ) )")
            }
            ("/", &[_, below]) if self.reciprocal_rule(below).is_some() => {
                Shape::Rewritten(self.reciprocal_rule(below)?)
            }
            ("^", &[base, exponent]) if self.integer(exponent).is_some() => match self
                .natural(exponent)
            {
                Some(count) => {
                    Shape::Power(base, count.to_u32().filter(|&count| count <= MAX_EXPONENT)?)
                }
                None => Shape::Rewritten("A e. CC & B e. NN0 => ( A ^ -u B ) = ( 1 / ( A ^ B ) )"),
            },
            _ => Shape::Equal(self.simpler_atom(term)?),
        })
    }

    /// The reciprocal of a product is read factor by factor, so that equal factors cancel.
    fn reciprocal_rule(&self, below: TermId) -> Option<&'static str> {
        Some(match self.view(below).parts() {
            ("x.", _) => {
                "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 => ( A / ( B x. C ) ) = ( ( A / B ) / C )"
            }
            ("/", _) => "A e. CC & B e. CC & A =/= 0 & B =/= 0 => ( 1 / ( A / B ) ) = ( B / A )",
            ("^", &[_, exponent]) if self.integer(exponent).is_some() => {
                "A e. CC & A =/= 0 & B e. ZZ => ( 1 / ( A ^ B ) ) = ( ( 1 / A ) ^ B )"
            }
            _ => return None,
        })
    }

    fn simpler_atom(&mut self, term: TermId) -> Option<Fact> {
        if let Some(fact) = self.evaluate_parts(term) {
            return Some(fact);
        }
        let view = self.view(term);
        let (name, parts) = view.parts();
        if matches!(self.name(term), "operation" | "`") && name != "operation" {
            let values: Vec<_> = parts
                .iter()
                .map(|&part| self.evaluate(part).or_else(|| self.reflexive(part)))
                .collect::<Option<_>>()?;
            if let Some(fact) =
                self.replace(term, &values).filter(|&fact| self.result(fact) != term)
            {
                return Some(fact);
            }
        }
        let rules: &[_] = match name {
            "^" => {
                &["A e. CC & B e. NN0 & C e. NN0 => ( A ^ ( B + C ) ) = ( ( A ^ B ) x. ( A ^ C ) )"]
            }
            "^c" => &[
                "A e. CC & B e. NN0 => ( A ^c B ) = ( A ^ B )",
                "A e. CC & A =/= 0 & B e. ZZ => ( A ^c B ) = ( A ^ B )",
            ],
            "!" => &["A e. NN0 => ( ! ` ( A + 1 ) ) = ( ( ! ` A ) x. ( A + 1 ) )"],
            "|^" => &["A e. RR => ( |^ ` A ) = -u ( |_ ` -u A )"],
            "log" => &[
                "A e. RR+ & B e. RR+ => ( log ` ( A x. B ) ) = ( ( log ` A ) + ( log ` B ) )",
                "A e. RR+ & B e. RR+ => ( log ` ( A / B ) ) = ( ( log ` A ) - ( log ` B ) )",
                "A e. RR+ & B e. ZZ => ( log ` ( A ^ B ) ) = ( B x. ( log ` A ) )",
            ],
            "sum_" | "prod_" => return self.split_last_term(term).or_else(|| self.evaluate(term)),
            _ => &[],
        };
        // A given equation comes last, or else it would read as saying nothing.
        let rewritten = rules.iter().find_map(|rule| self.rewrite(rule, term));
        rewritten.or_else(|| self.unfold(term)).or_else(|| self.evaluate(term))
    }

    pub(super) fn atom_number(&mut self, term: TermId) -> u32 {
        let atoms = &mut self.memory.atoms;
        *self.memory.atom_numbers.entry(term).or_insert_with(|| {
            atoms.push(term);
            atoms.len() as u32 - 1
        })
    }

    pub fn atom(&self, number: u32) -> TermId {
        self.memory.atoms[number as usize]
    }

    pub fn polynomial(&mut self, term: TermId) -> Option<Polynomial> {
        self.nested(|kit| match kit.shape(term) {
            Shape::Constant(number) => Some(Polynomial::constant(number)),
            Shape::Sum(a, b) => Some(&kit.polynomial(a)? + &kit.polynomial(b)?),
            Shape::Product(a, b) => {
                let factors = [kit.polynomial(a)?, kit.polynomial(b)?];
                kit.product(&factors[0], &factors[1])
            }
            Shape::Power(base, count) => {
                let base = kit.polynomial(base)?;
                (0..count)
                    .try_fold(Polynomial::constant(whole(1)), |power, _| kit.product(&power, &base))
            }
            Shape::Rewritten(rule) => {
                kit.rewritten(rule, term).and_then(|next| kit.polynomial(next))
            }
            Shape::Equal(fact) => kit.polynomial(kit.result(fact)),
            Shape::Atom => Some(Polynomial::atom(kit.atom_number(term))),
        })
    }

    /// The polynomial of `a - b`.
    pub fn difference(&mut self, a: TermId, b: TermId) -> Option<Polynomial> {
        Some(&self.polynomial(a)? - &self.polynomial(b)?)
    }

    pub fn product(&mut self, a: &Polynomial, b: &Polynomial) -> Option<Polynomial> {
        self.burn(a.terms().len() * b.weight() + b.terms().len() * a.weight())?;
        Some(a * b)
    }

    /// A term for a polynomial.
    pub fn spelled(&mut self, polynomial: &Polynomial) -> Option<TermId> {
        let mut sum = None;
        for (monomial, coefficient) in polynomial.terms() {
            let mut factors: Vec<_> =
                monomial.atoms().iter().map(|&atom| self.atom(atom)).collect();
            if factors.is_empty() || *coefficient != whole(1) {
                factors.insert(0, self.numeral(coefficient)?);
            }
            let product = factors[1..]
                .iter()
                .try_fold(factors[0], |product, &factor| self.make("x.", &[product, factor]))?;
            sum = Some(sum.map_or(Some(product), |sum| self.make("+", &[sum, product]))?);
        }
        sum.or_else(|| self.small_numeral(0))
    }
}
