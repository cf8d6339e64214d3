//! The laws of monoids, groups, rings and modules, as the normaliser takes them. `notation` says
//! what the letters stand for.

use rustc_hash::FxHashSet;

use super::classes;
use super::notation::{self, Structure};
use crate::rules::normaliser::{AlgebraNormaliser, Calculation, Law, Laws, TopOperation};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

const TO_LEFT: &str = "B = ( Base ` G ) & P = ( +g ` G ) & G e. Mnd & X e. B & Y e. B & Z e. B \
        => ( X P ( Y P Z ) ) = ( ( X P Y ) P Z )";
const TO_RIGHT: &str = "B = ( Base ` G ) & P = ( +g ` G ) & G e. Mnd & X e. B & Y e. B & Z e. B \
        => ( ( X P Y ) P Z ) = ( X P ( Y P Z ) )";

const REGROUPINGS: &[&str] = &[
    TO_LEFT,
    "B = ( Base ` G ) & P = ( +g ` G ) & G e. CMnd & X e. B & Y e. B & Z e. B \
        => ( ( X P Y ) P Z ) = ( ( X P Z ) P Y )",
    TO_RIGHT,
    "B = ( Base ` G ) & P = ( +g ` G ) & G e. CMnd & X e. B & Y e. B & Z e. B \
        => ( X P ( Y P Z ) ) = ( Y P ( X P Z ) )",
    "B = ( Base ` G ) & P = ( +g ` G ) & G e. CMnd & X e. B & Y e. B & Z e. B & W e. B \
        => ( ( X P Y ) P ( Z P W ) ) = ( ( X P Z ) P ( Y P W ) )",
];

/// These leave a product of scalars times one vector.
const OF_SCALING: &[&str] = &[
    "F = ( Scalar ` G ) & B = ( Base ` G ) & O = ( 0g ` G ) & S = ( .s ` G ) & E = ( 0g ` F ) \
        & G e. LMod & X e. B => ( E S X ) = O",
    "F = ( Scalar ` G ) & B = ( Base ` G ) & S = ( .s ` G ) & I = ( 1r ` F ) & G e. LMod \
        & X e. B => ( I S X ) = X",
    "F = ( Scalar ` G ) & O = ( 0g ` G ) & S = ( .s ` G ) & K = ( Base ` F ) & G e. LMod \
        & X e. K => ( X S O ) = O",
    "F = ( Scalar ` G ) & B = ( Base ` G ) & P = ( +g ` G ) & S = ( .s ` G ) \
        & K = ( Base ` F ) & Q = ( +g ` F ) & G e. LMod & X e. K & Y e. K & Z e. B \
        => ( ( X Q Y ) S Z ) = ( ( X S Z ) P ( Y S Z ) )",
    "F = ( Scalar ` G ) & B = ( Base ` G ) & N = ( invg ` G ) & S = ( .s ` G ) \
        & K = ( Base ` F ) & M = ( invg ` F ) & G e. LMod & X e. K & Y e. B \
        => ( ( M ` X ) S Y ) = ( N ` ( X S Y ) )",
    "F = ( Scalar ` G ) & B = ( Base ` G ) & P = ( +g ` G ) & S = ( .s ` G ) \
        & K = ( Base ` F ) & G e. LMod & X e. K & Y e. B & Z e. B \
        => ( X S ( Y P Z ) ) = ( ( X S Y ) P ( X S Z ) )",
    "F = ( Scalar ` G ) & B = ( Base ` G ) & N = ( invg ` G ) & S = ( .s ` G ) \
        & K = ( Base ` F ) & G e. LMod & X e. K & Y e. B \
        => ( X S ( N ` Y ) ) = ( N ` ( X S Y ) )",
    "F = ( Scalar ` G ) & B = ( Base ` G ) & S = ( .s ` G ) & K = ( Base ` F ) \
        & R = ( .r ` F ) & G e. LMod & X e. K & Y e. K & Z e. B \
        => ( X S ( Y S Z ) ) = ( ( X R Y ) S Z )",
];

const OF_HOMOMORPHISMS: &[&str] = &[
    "P = ( +g ` G ) & K = ( Base ` F ) & Q = ( +g ` F ) & H e. ( F GrpHom G ) & X e. K \
        & Y e. K => ( H ` ( X Q Y ) ) = ( ( H ` X ) P ( H ` Y ) )",
    "N = ( invg ` G ) & K = ( Base ` F ) & M = ( invg ` F ) & H e. ( F GrpHom G ) & X e. K \
        => ( H ` ( M ` X ) ) = ( N ` ( H ` X ) )",
    "O = ( 0g ` G ) & E = ( 0g ` F ) & H e. ( F GrpHom G ) => ( H ` E ) = O",
    "P = ( +g ` G ) & K = ( Base ` F ) & Q = ( +g ` F ) & H e. ( F MndHom G ) & X e. K \
        & Y e. K => ( H ` ( X Q Y ) ) = ( ( H ` X ) P ( H ` Y ) )",
    "O = ( 0g ` G ) & E = ( 0g ` F ) & H e. ( F MndHom G ) => ( H ` E ) = O",
    "T = ( .r ` G ) & K = ( Base ` F ) & R = ( .r ` F ) & H e. ( F RingHom G ) & X e. K \
        & Y e. K => ( H ` ( X R Y ) ) = ( ( H ` X ) T ( H ` Y ) )",
    "U = ( 1r ` G ) & I = ( 1r ` F ) & H e. ( F RingHom G ) => ( H ` I ) = U",
];

impl Structure {
    pub(super) fn normaliser(&self) -> AlgebraNormaliser<'_> {
        AlgebraNormaliser::new(self, FxHashSet::default())
    }

    /// The same structure as the target of the homomorphism that `term` applies, if it applies one.
    pub(super) fn as_target(&self, cx: &mut Reasoner, term: TermId) -> Option<Self> {
        let ("`", &[map, _]) = cx.read(term).parts() else { return None };
        let [source, target] = classes::ends_of_homomorphism(cx, map)?;
        if Some(target) != self.part(b'G') {
            return None;
        }
        let mut both = self.clone().with_second(Self::new(cx, source)?);
        both.set(b'H', Some(map));
        Some(both)
    }

    /// Continues by the operands' expansions if they have any, and else by the first law that fits.
    fn open(
        &self,
        cx: &mut Reasoner,
        term: TermId,
        parts: &[Calculation],
        statements: &[&str],
    ) -> Option<Fact> {
        let mut calculation = Calculation::new(term);
        calculation.inside(cx, parts)?;
        if !calculation.is_empty() {
            return calculation.equation(cx);
        }
        statements.iter().find_map(|statement| self.rewrite(cx, statement, term))
    }
}

impl Laws for Structure {
    fn read(&self, cx: &Reasoner, term: TermId) -> TopOperation {
        let kind = self.kind;
        let is = |letter, part| self.part(letter) == Some(part);
        match cx.read(term).parts() {
            ("operation", &[a, sign, b]) if is(b'P', sign) => TopOperation::Sum(a, b),
            ("operation", &[a, sign, b]) if is(b'D', sign) && kind.has_inverses => {
                TopOperation::Difference(a, b)
            }
            ("operation", &[a, sign, b]) if is(b'T', sign) && kind.is_ring => {
                TopOperation::Product(a, b)
            }
            ("`", &[sign, a]) if is(b'N', sign) && kind.has_inverses => TopOperation::Negation(a),
            _ if is(b'O', term) => TopOperation::Zero,
            _ if is(b'U', term) && kind.is_ring => TopOperation::One,
            _ => TopOperation::Atom,
        }
    }

    fn statement(&self, law: Law) -> Option<&'static str> {
        Some(match law {
            Law::ZeroPlus => {
                "B = ( Base ` G ) & P = ( +g ` G ) & O = ( 0g ` G ) & G e. Mnd & X e. B \
                    => ( O P X ) = X"
            }
            Law::PlusZero => {
                "B = ( Base ` G ) & P = ( +g ` G ) & O = ( 0g ` G ) & G e. Mnd & X e. B \
                    => ( X P O ) = X"
            }
            Law::SumToLeft => TO_LEFT,
            Law::SumToRight => TO_RIGHT,
            Law::CommuteSum => {
                "B = ( Base ` G ) & P = ( +g ` G ) & G e. CMnd & X e. B & Y e. B \
                    => ( X P Y ) = ( Y P X )"
            }
            Law::NegateZero => "O = ( 0g ` G ) & N = ( invg ` G ) & G e. Grp => ( N ` O ) = O",
            Law::NegateTwice => {
                "B = ( Base ` G ) & N = ( invg ` G ) & G e. Grp & X e. B \
                    => ( N ` ( N ` X ) ) = X"
            }
            Law::NegateSum => {
                "B = ( Base ` G ) & P = ( +g ` G ) & N = ( invg ` G ) & G e. Grp & X e. B \
                    & Y e. B => ( N ` ( X P Y ) ) = ( ( N ` Y ) P ( N ` X ) )"
            }
            Law::Subtract => {
                "B = ( Base ` G ) & P = ( +g ` G ) & N = ( invg ` G ) & D = ( -g ` G ) \
                    & G e. Grp & X e. B & Y e. B => ( X D Y ) = ( X P ( N ` Y ) )"
            }
            Law::CancelRight => {
                "B = ( Base ` G ) & P = ( +g ` G ) & O = ( 0g ` G ) & N = ( invg ` G ) \
                    & G e. Grp & X e. B => ( X P ( N ` X ) ) = O"
            }
            Law::CancelLeft => {
                "B = ( Base ` G ) & P = ( +g ` G ) & O = ( 0g ` G ) & N = ( invg ` G ) \
                    & G e. Grp & X e. B => ( ( N ` X ) P X ) = O"
            }
            Law::ZeroTimes => {
                "B = ( Base ` G ) & O = ( 0g ` G ) & T = ( .r ` G ) & G e. Ring & X e. B \
                    => ( O T X ) = O"
            }
            Law::TimesZero => {
                "B = ( Base ` G ) & O = ( 0g ` G ) & T = ( .r ` G ) & G e. Ring & X e. B \
                    => ( X T O ) = O"
            }
            Law::OneTimes => {
                "B = ( Base ` G ) & T = ( .r ` G ) & U = ( 1r ` G ) & G e. Ring & X e. B \
                    => ( U T X ) = X"
            }
            Law::TimesOne => {
                "B = ( Base ` G ) & T = ( .r ` G ) & U = ( 1r ` G ) & G e. Ring & X e. B \
                    => ( X T U ) = X"
            }
            Law::NegationTimes => {
                "B = ( Base ` G ) & N = ( invg ` G ) & T = ( .r ` G ) & G e. Ring & X e. B \
                    & Y e. B => ( ( N ` X ) T Y ) = ( N ` ( X T Y ) )"
            }
            Law::TimesNegation => {
                "B = ( Base ` G ) & N = ( invg ` G ) & T = ( .r ` G ) & G e. Ring & X e. B \
                    & Y e. B => ( X T ( N ` Y ) ) = ( N ` ( X T Y ) )"
            }
            Law::TwoNegations => {
                "B = ( Base ` G ) & N = ( invg ` G ) & T = ( .r ` G ) & G e. Ring & X e. B \
                    & Y e. B => ( ( N ` X ) T ( N ` Y ) ) = ( X T Y )"
            }
            Law::SumTimes => {
                "B = ( Base ` G ) & P = ( +g ` G ) & T = ( .r ` G ) & G e. Ring & X e. B \
                    & Y e. B & Z e. B => ( ( X P Y ) T Z ) = ( ( X T Z ) P ( Y T Z ) )"
            }
            Law::TimesSum => {
                "B = ( Base ` G ) & P = ( +g ` G ) & T = ( .r ` G ) & G e. Ring & X e. B \
                    & Y e. B & Z e. B => ( X T ( Y P Z ) ) = ( ( X T Y ) P ( X T Z ) )"
            }
            Law::ProductToLeft => {
                "B = ( Base ` G ) & T = ( .r ` G ) & G e. Ring & X e. B & Y e. B & Z e. B \
                    => ( X T ( Y T Z ) ) = ( ( X T Y ) T Z )"
            }
            Law::ProductToRight => {
                "B = ( Base ` G ) & T = ( .r ` G ) & G e. Ring & X e. B & Y e. B & Z e. B \
                    => ( ( X T Y ) T Z ) = ( X T ( Y T Z ) )"
            }
            Law::CommuteProduct if self.kind.products_commute => {
                "B = ( Base ` G ) & T = ( .r ` G ) & G e. CRing & X e. B & Y e. B \
                    => ( X T Y ) = ( Y T X )"
            }
            _ => return None,
        })
    }

    fn regroupings(&self) -> &'static [&'static str] {
        if self.kind.sums_commute { REGROUPINGS } else { &[] }
    }

    fn rewritten(&self, cx: &mut Reasoner, statement: &str, term: TermId) -> Option<TermId> {
        let values = self.fit_left(cx, statement, term).filter(|_| cx.has(statement))?;
        let schema = cx.schema(statement)?;
        cx.instantiate(schema.conclusion.operands().last()?, &values)
    }

    fn rewrite(&self, cx: &mut Reasoner, statement: &str, term: TermId) -> Option<Fact> {
        self.by_left(cx, statement, term, &[])
    }

    fn open_atom(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        if let Some(equation) = notation::abbreviate(cx, term) {
            return Some(equation);
        }
        if let Some([scalar, vector]) = self.operands(cx, b'S', term) {
            let scalar = self.second.as_ref()?.normaliser().expand(cx, scalar)?;
            let vector = self.normaliser().expand(cx, vector)?;
            return self.open(cx, term, &[scalar, vector], OF_SCALING);
        }
        let target = self.as_target(cx, term)?;
        let argument = cx.operands(term)[1];
        let argument = target.second.as_ref()?.normaliser().expand(cx, argument)?;
        target.open(cx, term, &[argument], OF_HOMOMORPHISMS)
    }
}
