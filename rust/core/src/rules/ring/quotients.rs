//! Clears denominators. Each side of an equation is written as one quotient, over the least common
//! multiple of its denominators as far as their factors show it. What is left is an equation
//! between polynomials.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{One, Signed};
use rustc_hash::FxHashSet;

use super::identity::{self, field_operands, is_identity};
use super::{complex, reading};
use crate::rules::normaliser::Calculation;
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner, numerals};
use crate::term::TermId;

/// Proves an equation between two terms without quotients.
type NumeratorProver<'p> = &'p mut dyn FnMut(&mut Reasoner, TermId, TermId) -> Option<Fact>;

/// A denominator as a natural number times other factors.
struct Factorisation {
    number: BigUint,
    others: Vec<TermId>,
}

/// A common multiple of two denominators.
struct CommonMultiple {
    term: TermId,
    /// What each denominator must be multiplied by, if anything.
    cofactors: [Option<TermId>; 2],
}

/// Whether a term has a quotient outside the `opaque` terms, by something that is not zero.
pub(super) fn has_quotient(cx: &mut Reasoner, opaque: &FxHashSet<TermId>, term: TermId) -> bool {
    if opaque.contains(&term) {
        return false;
    }
    match cx.read(term).parts() {
        ("/", &[_, below]) => reading::nonzero(cx, below).is_some(),
        _ => field_operands(cx, term).into_iter().any(|it| has_quotient(cx, opaque, it)),
    }
}

/// Proves two terms equal, where `prove` gives the equation that is left without denominators.
pub(super) fn by_numerators(
    cx: &mut Reasoner,
    opaque: &FxHashSet<TermId>,
    sides: [TermId; 2],
    prove: NumeratorProver,
) -> Option<Fact> {
    let mut left = one_quotient(cx, opaque, sides[0])?;
    let mut right = one_quotient(cx, opaque, sides[1])?;
    let middle = match (fraction(cx, opaque, left.term), fraction(cx, opaque, right.term)) {
        (None, None) if left.is_empty() && right.is_empty() => return None,
        (None, None) => prove(cx, left.term, right.term)?,
        (Some(_), None) => equal_to_whole(cx, left.term, right.term, prove)?,
        (None, Some(_)) => {
            let turned = equal_to_whole(cx, right.term, left.term, prove)?;
            cx.symmetric(turned)?
        }
        (Some([_, first]), Some([_, second])) => {
            if let Some(common) = common_multiple(cx, first, second) {
                left.append(over(cx, left.term, common.cofactors[0], common.term)?);
                right.append(over(cx, right.term, common.cofactors[1], common.term)?);
                let numerators = prove(cx, cx.operands(left.term)[0], cx.operands(right.term)[0])?;
                cx.replace_at(left.term, &[Some(numerators), None, None])?
            } else {
                let own = cx.make("x.", &[cx.operands(left.term)[0], second])?;
                let other = cx.make("x.", &[cx.operands(right.term)[0], first])?;
                let products = prove(cx, own, other)?;
                let statement = "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 \
                    & ( A x. D ) = ( C x. B ) => ( A / B ) = ( C / D )";
                cx.by(statement, &[products])?
            }
        }
    };
    left.bridge(cx, middle, &right)
}

fn equal_to_whole(
    cx: &mut Reasoner,
    quotient: TermId,
    other: TermId,
    prove: NumeratorProver,
) -> Option<Fact> {
    let ("/", &[above, below]) = cx.read(quotient).parts() else { return None };
    let product = cx.make("x.", &[other, below])?;
    let equation = prove(cx, above, product)?;
    cx.by("A e. CC & B e. CC & C e. CC & C =/= 0 & A = ( B x. C ) => ( A / C ) = B", &[equation])
}

/// The numerator and the denominator, if the term is a quotient that is to be cleared.
fn fraction(cx: &mut Reasoner, opaque: &FxHashSet<TermId>, term: TermId) -> Option<[TermId; 2]> {
    match cx.read(term).parts() {
        ("/", &[above, below]) if has_quotient(cx, opaque, term) => Some([above, below]),
        _ => None,
    }
}

/// Writes a term with at most one quotient, which is outermost.
fn one_quotient(
    cx: &mut Reasoner,
    opaque: &FxHashSet<TermId>,
    term: TermId,
) -> Option<Calculation> {
    let mut calculation = Calculation::new(term);
    // A denominator that is a value shows which factors it shares with the others.
    if cx.node(term).rigid == 0
        && !opaque.contains(&term)
        && let Some(value) = numerals::evaluate(cx, term)
    {
        calculation.push(cx, value);
        return Some(calculation);
    } else if !has_quotient(cx, opaque, term) {
        return Some(calculation);
    }
    let compound = cx.read(term);
    let mut parts = Vec::new();
    let mut fractions = Vec::new();
    for &operand in compound.parts().1 {
        let part = cx.nested(|cx| one_quotient(cx, opaque, operand))?;
        fractions.push(fraction(cx, opaque, part.term));
        parts.push(part);
    }
    if let ("/", [_, Some(_)]) = (compound.name, &fractions[..]) {
        let quotient = reading::still_nonzero(cx, compound.parts().1[1], &parts[1])?;
        cx.by("A e. CC & B e. CC & B =/= 0 & ( A / B ) =/= 0 => A =/= 0", &[quotient])?;
    }
    if matches!(compound.name, "+" | "-") && fractions.iter().any(Option::is_some) {
        return add_fractions(cx, calculation, parts, &fractions);
    }
    calculation.inside(cx, &parts)?;
    let statement = match (compound.name, &fractions[..]) {
        (name, [None] | [None, None]) if name != "/" => return Some(calculation),
        ("-u", _) => "A e. CC & B e. CC & B =/= 0 => -u ( A / B ) = ( -u A / B )",
        ("x.", [Some(_), Some(_)]) => {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 \
                => ( ( A / B ) x. ( C / D ) ) = ( ( A x. C ) / ( B x. D ) )"
        }
        ("x.", [Some(_), None]) => {
            "A e. CC & B e. CC & C e. CC & B =/= 0 => ( ( A / B ) x. C ) = ( ( A x. C ) / B )"
        }
        ("x.", _) => {
            "A e. CC & B e. CC & C e. CC & C =/= 0 => ( A x. ( B / C ) ) = ( ( A x. B ) / C )"
        }
        ("/", [Some(_), Some(_)]) => {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & C =/= 0 & D =/= 0 \
                => ( ( A / B ) / ( C / D ) ) = ( ( A x. D ) / ( B x. C ) )"
        }
        ("/", [Some(_), None]) => {
            "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 \
                => ( ( A / B ) / C ) = ( A / ( B x. C ) )"
        }
        ("/", [None, Some(_)]) => {
            "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 \
                => ( A / ( B / C ) ) = ( ( A x. C ) / B )"
        }
        ("/", _) if cx.integer(parts[1].term).is_some_and(|it| it.is_negative()) => {
            calculation
                .rewrite(cx, "A e. CC & B e. CC & B =/= 0 => ( A / -u B ) = -u ( A / B )")?;
            "A e. CC & B e. CC & B =/= 0 => -u ( A / B ) = ( -u A / B )"
        }
        ("/", _) => return Some(calculation),
        _ => {
            "A e. CC & B e. CC & B =/= 0 & C e. NN0 => ( ( A / B ) ^ C ) = ( ( A ^ C ) / ( B ^ C ) )"
        }
    };
    calculation.rewrite(cx, statement)?;
    Some(calculation)
}

/// Continues the calculation of a sum or a difference, whose operands have become `parts`.
fn add_fractions(
    cx: &mut Reasoner,
    mut calculation: Calculation,
    mut parts: Vec<Calculation>,
    fractions: &[Option<[TermId; 2]>],
) -> Option<Calculation> {
    let mut has_one_denominator = true;
    if let [Some([_, first]), Some([_, second])] = *fractions {
        match common_multiple(cx, first, second) {
            Some(common) => {
                for (part, cofactor) in parts.iter_mut().zip(common.cofactors) {
                    part.append(over(cx, part.term, cofactor, common.term)?);
                }
            }
            None => has_one_denominator = false,
        }
    } else {
        let [_, below] = fractions.iter().find_map(|&it| it)?;
        let part = &mut parts[usize::from(fractions[0].is_some())];
        let statement = "A e. CC & B e. CC & B =/= 0 => A = ( ( A x. B ) / B )";
        let widened = cx.by_with(statement, &[part.term, below], &[])?;
        part.push(cx, widened);
    }
    calculation.inside(cx, &parts)?;
    let statement = match (cx.read(calculation.term).name, has_one_denominator) {
        ("+", true) => {
            "A e. CC & B e. CC & C e. CC & C =/= 0 \
                => ( ( A / C ) + ( B / C ) ) = ( ( A + B ) / C )"
        }
        (_, true) => {
            "A e. CC & B e. CC & C e. CC & C =/= 0 \
                => ( ( A / C ) - ( B / C ) ) = ( ( A - B ) / C )"
        }
        ("+", false) => {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 \
                => ( ( A / B ) + ( C / D ) ) = ( ( ( A x. D ) + ( C x. B ) ) / ( B x. D ) )"
        }
        (_, false) => {
            "A e. CC & B e. CC & C e. CC & D e. CC & B =/= 0 & D =/= 0 \
                => ( ( A / B ) - ( C / D ) ) = ( ( ( A x. D ) - ( C x. B ) ) / ( B x. D ) )"
        }
    };
    calculation.rewrite(cx, statement)?;
    Some(calculation)
}

/// Widens a quotient by `cofactor`, and writes its denominator as `common`.
fn over(
    cx: &mut Reasoner,
    quotient: TermId,
    cofactor: Option<TermId>,
    common: TermId,
) -> Option<Calculation> {
    let mut calculation = Calculation::new(quotient);
    if let Some(cofactor) = cofactor {
        let ("/", &[above, below]) = cx.read(quotient).parts() else { return None };
        let statement = "A e. CC & B e. CC & C e. CC & B =/= 0 & C =/= 0 \
                => ( A / B ) = ( ( A x. C ) / ( B x. C ) )";
        let widened = cx.by_with(statement, &[above, below, cofactor], &[])?;
        calculation.push(cx, widened);
    }
    let below = cx.operands(calculation.term)[2];
    if below != common {
        let same = identity::prove(cx, below, common)?;
        let respelled = cx.replace(calculation.term, &[same])?;
        calculation.push(cx, respelled);
    }
    Some(calculation)
}

/// A common multiple that is smaller than the product, if the denominators share a factor.
fn common_multiple(cx: &mut Reasoner, first: TermId, second: TermId) -> Option<CommonMultiple> {
    if is_identity(cx, first, second) {
        return Some(CommonMultiple { term: first, cofactors: [None, None] });
    }
    let mut own = factorise(cx, first);
    let mut other = factorise(cx, second);
    let divisor = own.number.gcd(&other.number);
    let count = own.others.len();
    own.others.retain(|&factor| {
        let place = other.others.iter().position(|&it| is_identity(cx, it, factor));
        place.map(|place| other.others.remove(place)).is_none()
    });
    if divisor.is_one() && own.others.len() == count {
        return None;
    }
    own.number /= &divisor;
    other.number /= &divisor;
    let cofactors = [product_of(cx, &other), product_of(cx, &own)];
    let term = match cofactors {
        [None, _] => first,
        [_, None] => second,
        [Some(cofactor), _] => cx.make("x.", &[first, cofactor])?,
    };
    Some(CommonMultiple { term, cofactors })
}

/// Takes a denominator apart, as far as its factors can be shown not to be zero.
fn factorise(cx: &mut Reasoner, denominator: TermId) -> Factorisation {
    let mut found = Factorisation { number: BigUint::one(), others: Vec::new() };
    let mut pending = vec![denominator];
    while let Some(term) = pending.pop() {
        if let Some(number) = cx.natural(term) {
            found.number *= number;
        } else if let Some(factors) = nonzero_factors(cx, term) {
            pending.extend(factors.into_iter().rev());
        } else {
            found.others.push(term);
        }
    }
    found
}

/// The factors of a product or a power that is not zero. It becomes known that they are not either.
fn nonzero_factors(cx: &mut Reasoner, term: TermId) -> Option<Vec<TermId>> {
    let mut factors = Vec::new();
    match cx.read(term).parts() {
        ("x.", &[a, b]) => {
            factors.push((a, "A e. CC & B e. CC & ( A x. B ) =/= 0 => A =/= 0"));
            factors.push((b, "A e. CC & B e. CC & ( A x. B ) =/= 0 => B =/= 0"));
        }
        ("^", &[base, _]) => {
            let statement = "A e. CC & B e. NN & ( A ^ B ) =/= 0 => A =/= 0";
            factors.resize(complex::exponent(cx, term)? as usize, (base, statement));
        }
        _ => return None,
    }
    for &(factor, statement) in &factors {
        if reading::nonzero(cx, factor).is_none() {
            let whole = reading::nonzero(cx, term)?;
            cx.by(statement, &[whole])?;
        }
    }
    Some(factors.into_iter().map(|(factor, _)| factor).collect())
}

/// The product of some factors, unless that is one.
fn product_of(cx: &mut Reasoner, factors: &Factorisation) -> Option<TermId> {
    let mut terms = factors.others.clone();
    if !factors.number.is_one() {
        terms.insert(0, cx.numeral(&whole(factors.number.clone()))?);
    }
    let (&first, rest) = terms.split_first()?;
    rest.iter().try_fold(first, |product, &factor| cx.make("x.", &[product, factor]))
}
