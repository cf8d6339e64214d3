//! The laws of the complex numbers, as the normaliser takes them. Every coefficient is a natural
//! number, so the library's tables do all the arithmetic.

use num_bigint::BigUint;
use num_traits::{One, ToPrimitive};

use crate::rules::normaliser::{Calculation, Law, Laws, TopOperation};
use crate::rules::{Fact, Reasoner, numerals};
use crate::term::TermId;

const REGROUPINGS: &[&str] = &[
    "A e. CC & B e. CC & C e. CC => ( A + ( B + C ) ) = ( ( A + B ) + C )",
    "A e. CC & B e. CC & C e. CC => ( A + ( B - C ) ) = ( ( A + B ) - C )",
    "A e. CC & B e. CC & C e. CC => ( A - ( B + C ) ) = ( ( A - B ) - C )",
    "A e. CC & B e. CC & C e. CC => ( A - ( B - C ) ) = ( ( A - B ) + C )",
    "A e. CC & B e. CC & C e. CC => ( ( A + B ) + C ) = ( ( A + C ) + B )",
    "A e. CC & B e. CC & C e. CC => ( ( A + B ) - C ) = ( ( A - C ) + B )",
    "A e. CC & B e. CC & C e. CC => ( ( A - B ) + C ) = ( ( A + C ) - B )",
    "A e. CC & B e. CC & C e. CC => ( ( A - B ) - C ) = ( ( A - C ) - B )",
    "A e. CC & B e. CC & C e. CC => ( ( A + B ) + C ) = ( A + ( B + C ) )",
    "A e. CC & B e. CC & C e. CC => ( ( A + B ) - C ) = ( A + ( B - C ) )",
    "A e. CC & B e. CC & C e. CC => ( ( A - B ) + C ) = ( A - ( B - C ) )",
    "A e. CC & B e. CC & C e. CC => ( ( A - B ) - C ) = ( A - ( B + C ) )",
    "A e. CC & B e. CC & C e. CC => ( A + ( B + C ) ) = ( B + ( A + C ) )",
    "A e. CC & B e. CC & C e. CC => ( A + ( B - C ) ) = ( B + ( A - C ) )",
    "A e. CC & B e. CC & C e. CC => ( A + ( B - C ) ) = ( ( A - C ) + B )",
    "A e. CC & B e. CC & C e. CC => ( A - ( B - C ) ) = ( ( A + C ) - B )",
    "A e. CC & B e. CC & C e. CC & D e. CC \
            => ( ( A + B ) + ( C + D ) ) = ( ( A + C ) + ( B + D ) )",
    "A e. CC & B e. CC & C e. CC & D e. CC \
            => ( ( A + B ) - ( C + D ) ) = ( ( A - C ) + ( B - D ) )",
    "A e. CC & B e. CC & C e. CC & D e. CC \
            => ( ( A - B ) + ( C - D ) ) = ( ( A + C ) - ( B + D ) )",
    "A e. CC & B e. CC & C e. CC & D e. CC \
            => ( ( A - B ) - ( C - D ) ) = ( ( A - C ) - ( B - D ) )",
    "A e. CC & B e. CC & C e. CC & D e. CC \
            => ( ( A - B ) - ( C - D ) ) = ( ( A + D ) - ( B + C ) )",
];

pub(super) struct ComplexNumbers {
    /// Whether the squares of `_i` and of square roots are calculated as soon as they come about.
    pub takes_roots: bool,
}

impl Laws for ComplexNumbers {
    fn read(&self, cx: &Reasoner, term: TermId) -> TopOperation {
        match cx.read(term).parts() {
            ("+", &[a, b]) => TopOperation::Sum(a, b),
            ("-", &[a, b]) => TopOperation::Difference(a, b),
            ("-u", &[a]) => TopOperation::Negation(a),
            ("x.", &[a, b]) => TopOperation::Product(a, b),
            ("^", &[base, _]) if exponent(cx, term).is_some() => TopOperation::Power(base),
            ("0", _) => TopOperation::Zero,
            ("1", _) => TopOperation::One,
            _ if cx.natural(term).is_some() => TopOperation::Numeral,
            _ => TopOperation::Atom,
        }
    }

    fn statement(&self, law: Law) -> Option<&'static str> {
        Some(match law {
            Law::ZeroPlus => "A e. CC => ( 0 + A ) = A",
            Law::PlusZero => "A e. CC => ( A + 0 ) = A",
            Law::ZeroMinus => "=> ( 0 - A ) = -u A",
            Law::MinusZero => "A e. CC => ( A - 0 ) = A",
            Law::NegateZero => "=> -u 0 = 0",
            Law::NegateTwice => "A e. CC => -u -u A = A",
            Law::NegateSum => "A e. CC & B e. CC => -u ( A + B ) = ( -u A - B )",
            Law::NegateDifference => "A e. CC & B e. CC => -u ( A - B ) = ( B - A )",
            Law::PlusNegation => "A e. CC & B e. CC => ( A + -u B ) = ( A - B )",
            Law::MinusNegation => "A e. CC & B e. CC => ( A - -u B ) = ( A + B )",
            Law::Subtract => "A e. CC & B e. CC => ( A - B ) = ( A + -u B )",
            Law::CommuteSum => "A e. CC & B e. CC => ( A + B ) = ( B + A )",
            Law::SumToLeft | Law::SumToRight | Law::CancelRight | Law::CancelLeft => return None,
            Law::ZeroTimes => "A e. CC => ( 0 x. A ) = 0",
            Law::TimesZero => "A e. CC => ( A x. 0 ) = 0",
            Law::OneTimes => "A e. CC => ( 1 x. A ) = A",
            Law::TimesOne => "A e. CC => ( A x. 1 ) = A",
            Law::NegationTimes => "A e. CC & B e. CC => ( -u A x. B ) = -u ( A x. B )",
            Law::TimesNegation => "A e. CC & B e. CC => ( A x. -u B ) = -u ( A x. B )",
            Law::TwoNegations => "A e. CC & B e. CC => ( -u A x. -u B ) = ( A x. B )",
            Law::SumTimes => {
                "A e. CC & B e. CC & C e. CC => ( ( A + B ) x. C ) = ( ( A x. C ) + ( B x. C ) )"
            }
            Law::TimesSum => {
                "A e. CC & B e. CC & C e. CC => ( A x. ( B + C ) ) = ( ( A x. B ) + ( A x. C ) )"
            }
            Law::DifferenceTimes => {
                "A e. CC & B e. CC & C e. CC => ( ( A - B ) x. C ) = ( ( A x. C ) - ( B x. C ) )"
            }
            Law::TimesDifference => {
                "A e. CC & B e. CC & C e. CC => ( A x. ( B - C ) ) = ( ( A x. B ) - ( A x. C ) )"
            }
            Law::ProductToLeft => {
                "A e. CC & B e. CC & C e. CC => ( A x. ( B x. C ) ) = ( ( A x. B ) x. C )"
            }
            Law::ProductToRight => {
                "A e. CC & B e. CC & C e. CC => ( ( A x. B ) x. C ) = ( A x. ( B x. C ) )"
            }
            Law::CommuteProduct => "A e. CC & B e. CC => ( A x. B ) = ( B x. A )",
            Law::SwapLastFactors => {
                "A e. CC & B e. CC & C e. CC => ( ( A x. B ) x. C ) = ( ( A x. C ) x. B )"
            }
            Law::SwapFirstFactors => {
                "A e. CC & B e. CC & C e. CC => ( A x. ( B x. C ) ) = ( B x. ( A x. C ) )"
            }
            Law::SwapMiddleFactors => {
                "A e. CC & B e. CC & C e. CC & D e. CC \
                    => ( ( A x. B ) x. ( C x. D ) ) = ( ( A x. C ) x. ( B x. D ) )"
            }
        })
    }

    fn regroupings(&self) -> &'static [&'static str] {
        REGROUPINGS
    }

    fn rewritten(&self, cx: &mut Reasoner, statement: &str, term: TermId) -> Option<TermId> {
        cx.rewritten(statement, term)
    }

    fn rewrite(&self, cx: &mut Reasoner, statement: &str, term: TermId) -> Option<Fact> {
        cx.rewrite(statement, term)
    }

    fn open_atom(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let count = exponent(cx, term).filter(|_| self.takes_roots)?;
        match (cx.read(cx.operands(term)[0]).name, count) {
            ("_i", 2) => cx.rewrite("=> ( _i ^ 2 ) = -u 1", term),
            ("sqrt", 2) => cx.rewrite("A e. CC => ( ( sqrt ` A ) ^ 2 ) = A", term),
            ("_i" | "sqrt", _) => numerals::lower_exponent(cx, term, &count.into()),
            _ => None,
        }
    }

    fn open_power(&self, cx: &mut Reasoner, term: TermId, base: TopOperation) -> Option<Fact> {
        let count = exponent(cx, term)?;
        let statement = match (base, count) {
            (TopOperation::Zero | TopOperation::One | TopOperation::Numeral, _) => {
                return numerals::evaluate(cx, term);
            }
            (_, 0 | 1) => return numerals::lower_exponent(cx, term, &count.into()),
            (TopOperation::Power(_), _) => {
                let statement =
                    "A e. CC & B e. NN0 & C e. NN0 => ( ( A ^ B ) ^ C ) = ( A ^ ( B x. C ) )";
                return with_exponent_calculated(cx, Calculation::new(term), statement);
            }
            (TopOperation::Sum(..), 2) => {
                "A e. CC & B e. CC \
                    => ( ( A + B ) ^ 2 ) = ( ( ( A ^ 2 ) + ( 2 x. ( A x. B ) ) ) + ( B ^ 2 ) )"
            }
            (TopOperation::Difference(..), 2) => {
                "A e. CC & B e. CC \
                    => ( ( A - B ) ^ 2 ) = ( ( ( A ^ 2 ) - ( 2 x. ( A x. B ) ) ) + ( B ^ 2 ) )"
            }
            (TopOperation::Sum(..), 3) => {
                "A e. CC & B e. CC => ( ( A + B ) ^ 3 ) = ( ( ( A ^ 3 ) + ( 3 x. ( ( A ^ 2 ) x. B ) ) ) \
                    + ( ( 3 x. ( A x. ( B ^ 2 ) ) ) + ( B ^ 3 ) ) )"
            }
            (TopOperation::Negation(_), 2) => "A e. CC => ( -u A ^ 2 ) = ( A ^ 2 )",
            (TopOperation::Product(..), 2) => {
                "A e. CC & B e. CC => ( ( A x. B ) ^ 2 ) = ( ( A ^ 2 ) x. ( B ^ 2 ) )"
            }
            (TopOperation::Product(..), _) => {
                "A e. CC & B e. CC & C e. NN0 => ( ( A x. B ) ^ C ) = ( ( A ^ C ) x. ( B ^ C ) )"
            }
            _ => return numerals::lower_exponent(cx, term, &count.into()),
        };
        cx.rewrite(statement, term).or_else(|| numerals::lower_exponent(cx, term, &count.into()))
    }

    fn multiply_alike(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let ("x.", &[a, b]) = cx.read(term).parts() else { return None };
        let mut calculation = Calculation::new(term);
        let is_power_of = |power, base| self.read(cx, power) == TopOperation::Power(base);
        let next_power = "A e. CC & B e. NN0 => ( ( A ^ B ) x. A ) = ( A ^ ( B + 1 ) )";
        let statement = match self.read(cx, a) {
            TopOperation::Numeral => return numerals::evaluate(cx, term),
            _ if is_power_of(a, b) => next_power,
            _ if is_power_of(b, a) => {
                calculation.rewrite(cx, self.statement(Law::CommuteProduct)?)?;
                next_power
            }
            TopOperation::Power(_) => {
                "A e. CC & B e. NN0 & C e. NN0 => ( ( A ^ B ) x. ( A ^ C ) ) = ( A ^ ( B + C ) )"
            }
            _ => return cx.rewrite("A e. CC => ( A x. A ) = ( A ^ 2 )", term),
        };
        with_exponent_calculated(cx, calculation, statement)
    }

    fn add_alike(&self, cx: &mut Reasoner, term: TermId, monomial: TermId) -> Option<Fact> {
        let compound = cx.read(term);
        let (operation, &[a, b]) = compound.parts() else { return None };
        if cx.natural(monomial).is_some() {
            return numerals::evaluate(cx, term);
        }
        let is_negative = a != monomial && cx.name(a) == "-u";
        let first = coefficient(cx, if is_negative { cx.operands(a)[0] } else { a }, monomial)?;
        let second = coefficient(cx, b, monomial)?;
        let statement = match operation {
            "+" if is_negative && first > second => {
                "A e. CC & B e. CC => ( -u A + B ) = -u ( A - B )"
            }
            "+" if is_negative => self.statement(Law::CommuteSum)?,
            "+" if a == monomial && b == monomial => "A e. CC => ( A + A ) = ( 2 x. A )",
            "+" => {
                let statement = "A e. CC & B e. CC & C e. CC \
                        => ( ( A x. C ) + ( B x. C ) ) = ( ( A + B ) x. C )";
                return add_coefficients(cx, term, monomial, statement);
            }
            _ if is_negative => "A e. CC & B e. CC => ( -u A - B ) = -u ( A + B )",
            _ if a == b => "A e. CC => ( A - A ) = 0",
            _ if first < second => "A e. CC & B e. CC => ( A - B ) = -u ( B - A )",
            _ => {
                let statement = "A e. CC & B e. CC & C e. CC \
                        => ( ( A x. C ) - ( B x. C ) ) = ( ( A - B ) x. C )";
                return add_coefficients(cx, term, monomial, statement);
            }
        };
        cx.rewrite(statement, term)
    }
}

/// The exponent of a power, if it is a numeral that is small enough to multiply out.
pub(super) fn exponent(cx: &Reasoner, term: TermId) -> Option<u32> {
    let ("^", &[_, exponent]) = cx.read(term).parts() else { return None };
    cx.natural(exponent)?.to_u32().filter(|&count| count <= cx.settings.algebra.max_exponent)
}

/// Continues by a statement that leaves a power, and calculates the exponent of that.
fn with_exponent_calculated(
    cx: &mut Reasoner,
    mut calculation: Calculation,
    statement: &str,
) -> Option<Fact> {
    calculation.rewrite(cx, statement)?;
    let value = numerals::evaluate(cx, cx.operands(calculation.term)[2])?;
    let power = cx.replace(calculation.term, &[value])?;
    calculation.push(cx, power);
    calculation.equation(cx)
}

fn coefficient(cx: &Reasoner, leaf: TermId, monomial: TermId) -> Option<BigUint> {
    if leaf == monomial { Some(BigUint::one()) } else { cx.natural(cx.operands(leaf)[0]) }
}

/// Factors the monomial out of two leaves by `statement`, and calculates the new coefficient.
fn add_coefficients(
    cx: &mut Reasoner,
    term: TermId,
    monomial: TermId,
    statement: &str,
) -> Option<Fact> {
    let mut calculation = Calculation::new(term);
    let mut leaves = Vec::new();
    for &leaf in cx.read(term).parts().1 {
        let mut with_coefficient = Calculation::new(leaf);
        if leaf == monomial {
            with_coefficient.rewrite(cx, "A e. CC => A = ( 1 x. A )")?;
        }
        leaves.push(with_coefficient);
    }
    calculation.inside(cx, &leaves)?;
    calculation.rewrite(cx, statement)?;
    let value = numerals::evaluate(cx, cx.operands(calculation.term)[0])?;
    let leaf = cx.replace_at(calculation.term, &[Some(value), None, None])?;
    calculation.push(cx, leaf);
    calculation.equation(cx)
}
