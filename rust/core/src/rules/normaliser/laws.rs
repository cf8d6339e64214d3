//! What the normaliser needs to know of a structure.

use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// The outermost operation of a term.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum TopOperation {
    Sum(TermId, TermId),
    Difference(TermId, TermId),
    Negation(TermId),
    Product(TermId, TermId),
    /// A power of this base, whose exponent is a numeral.
    Power(TermId),
    Zero,
    One,
    /// A natural number above one.
    Numeral,
    Atom,
}

/// The laws that the normaliser rewrites by, from left to right.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Law {
    /// `0 + a = a`
    ZeroPlus,
    /// `a + 0 = a`
    PlusZero,
    /// `0 - a = -a`
    ZeroMinus,
    /// `a - 0 = a`
    MinusZero,
    /// `-0 = 0`
    NegateZero,
    /// `--a = a`
    NegateTwice,
    /// `-(a + b) = -a - b`, or `-b + -a`
    NegateSum,
    /// `-(a - b) = b - a`
    NegateDifference,
    /// `a + -b = a - b`. A structure with this law keeps its differences.
    PlusNegation,
    /// `a - -b = a + b`
    MinusNegation,
    /// `a - b = a + -b`
    Subtract,
    /// `a + b = b + a`
    CommuteSum,
    /// `a + (b + c) = (a + b) + c`
    SumToLeft,
    /// `(a + b) + c = a + (b + c)`
    SumToRight,
    /// `a + -a = 0`
    CancelRight,
    /// `-a + a = 0`
    CancelLeft,
    /// `0 a = 0`
    ZeroTimes,
    /// `a 0 = 0`
    TimesZero,
    /// `1 a = a`
    OneTimes,
    /// `a 1 = a`
    TimesOne,
    /// `(-a) b = -(a b)`
    NegationTimes,
    /// `a (-b) = -(a b)`
    TimesNegation,
    /// `(-a) (-b) = a b`
    TwoNegations,
    /// `(a + b) c = a c + b c`
    SumTimes,
    /// `a (b + c) = a b + a c`
    TimesSum,
    /// `(a - b) c = a c - b c`
    DifferenceTimes,
    /// `a (b - c) = a b - a c`
    TimesDifference,
    /// `a (b c) = (a b) c`
    ProductToLeft,
    /// `(a b) c = a (b c)`
    ProductToRight,
    /// `a b = b a`
    CommuteProduct,
    /// `(a b) c = (a c) b`
    SwapLastFactors,
    /// `a (b c) = b (a c)`
    SwapFirstFactors,
    /// `(a b) (c d) = (a c) (b d)`
    SwapMiddleFactors,
}

/// A structure's notation and laws. The last three methods are for one with numerals and powers.
pub trait Laws {
    fn read(&self, cx: &Reasoner, term: TermId) -> TopOperation;

    /// The statement of a law, if the structure has it.
    fn statement(&self, law: Law) -> Option<&'static str>;

    /// The statements that regroup three or four summands. There are none unless sums commute.
    fn regroupings(&self) -> &'static [&'static str];

    /// What a statement would make of `term`.
    fn rewritten(&self, cx: &mut Reasoner, statement: &str, term: TermId) -> Option<TermId>;

    /// The equation between `term` and what a statement makes of it.
    fn rewrite(&self, cx: &mut Reasoner, statement: &str, term: TermId) -> Option<Fact>;

    /// Takes apart an atom, or a power of one, that has laws of its own. The value of a
    /// homomorphism is such an atom.
    fn open_atom(&self, _cx: &mut Reasoner, _term: TermId) -> Option<Fact> {
        None
    }

    /// Takes one step with a power whose base is multiplied out, and is no atom.
    fn open_power(&self, _cx: &mut Reasoner, _term: TermId, _base: TopOperation) -> Option<Fact> {
        None
    }

    /// Calculates a product of two numerals, or of two powers of one atom.
    fn multiply_alike(&self, _cx: &mut Reasoner, _term: TermId) -> Option<Fact> {
        None
    }

    /// Takes one step with a sum or a difference of two multiples of one monomial.
    fn add_alike(&self, _cx: &mut Reasoner, _term: TermId, _monomial: TermId) -> Option<Fact> {
        None
    }
}
