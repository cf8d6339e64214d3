//! Takes a sum apart into multiples of sums of monomials, and a product into its factors' products.

use super::alignment::equal_by_ring;
use super::binder::{Ranging, multiple, total};
use super::conditions::{convert_body, inside, law_for};
use super::{on_sums, sizes};
use crate::rules::ring::{self, Polynomial};
use crate::rules::values::whole;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

const SUM_OF_SUM: &str = "A e. Fin & ( k e. A -> B e. CC ) & ( k e. A -> C e. CC ) \
    => sum_ k e. A ( B + C ) = ( sum_ k e. A B + sum_ k e. A C )";
const SUM_OF_DIFFERENCE: &str = "A e. Fin & ( k e. A -> B e. CC ) & ( k e. A -> C e. CC ) \
    => sum_ k e. A ( B - C ) = ( sum_ k e. A B - sum_ k e. A C )";
const SUM_OF_NEGATIVE: &str =
    "A e. Fin & ( k e. A -> B e. CC ) => sum_ k e. A -u B = -u sum_ k e. A B";
const FACTOR_ON_THE_LEFT: &str = "A e. Fin & C e. CC & ( k e. A -> B e. CC ) \
    => sum_ k e. A ( C x. B ) = ( C x. sum_ k e. A B )";
const FACTOR_ON_THE_RIGHT: &str = "A e. Fin & C e. CC & ( k e. A -> B e. CC ) \
    => sum_ k e. A ( B x. C ) = ( sum_ k e. A B x. C )";
const DIVISOR: &str = "A e. Fin & C e. CC & C =/= 0 & ( k e. A -> B e. CC ) \
    => sum_ k e. A ( B / C ) = ( sum_ k e. A B / C )";
const SUM_OF_CONSTANT: &str = "A e. Fin & B e. CC => sum_ k e. A B = ( ( # ` A ) x. B )";
const PRODUCT_OF_PRODUCT: &str = "A e. Fin & ( k e. A -> B e. CC ) & ( k e. A -> C e. CC ) \
    => prod_ k e. A ( B x. C ) = ( prod_ k e. A B x. prod_ k e. A C )";
const PRODUCT_OF_QUOTIENT: &str = "A e. Fin & ( k e. A -> B e. CC ) & ( k e. A -> C e. CC ) \
    & ( k e. A -> C =/= 0 ) => prod_ k e. A ( B / C ) = ( prod_ k e. A B / prod_ k e. A C )";
const PRODUCT_OF_CONSTANT: &str = "A e. Fin & B e. CC => prod_ k e. A B = ( B ^ ( # ` A ) )";
const FACTORIAL: &str = "N e. NN0 => prod_ k e. ( 1 ... N ) k = ( ! ` N )";

/// Splits a sum or a product as far as the notation of its body goes.
pub fn split(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, term)?;
    let is_sum = ranging.kind == "sum_";
    if ranging.is_constant(cx, body) {
        let statement = if is_sum { SUM_OF_CONSTANT } else { PRODUCT_OF_CONSTANT };
        let counted = law_for(cx, statement, term, &[])?;
        return cx.in_turn(term, |_, _| Some(counted), |cx, it| on_sums(cx, it, &mut sizes::size));
    }
    let statement = match (is_sum, cx.read(body).parts()) {
        (true, ("+", _)) => SUM_OF_SUM,
        (true, ("-", _)) => SUM_OF_DIFFERENCE,
        (true, ("-u", _)) => SUM_OF_NEGATIVE,
        (true, ("x.", &[a, _])) if ranging.is_constant(cx, a) => FACTOR_ON_THE_LEFT,
        (true, ("x.", &[_, b])) if ranging.is_constant(cx, b) => FACTOR_ON_THE_RIGHT,
        (true, ("/", &[_, b])) if ranging.is_constant(cx, b) => DIVISOR,
        (true, ("*", _)) => {
            "A e. Fin & ( k e. A -> B e. CC ) => sum_ k e. A ( * ` B ) = ( * ` sum_ k e. A B )"
        }
        (true, ("Re", _)) => {
            "A e. Fin & ( k e. A -> B e. CC ) => sum_ k e. A ( Re ` B ) = ( Re ` sum_ k e. A B )"
        }
        (true, ("Im", _)) => {
            "A e. Fin & ( k e. A -> B e. CC ) => sum_ k e. A ( Im ` B ) = ( Im ` sum_ k e. A B )"
        }
        (false, ("x.", _)) => PRODUCT_OF_PRODUCT,
        (false, ("/", _)) => PRODUCT_OF_QUOTIENT,
        (false, ("setvar", _)) => FACTORIAL,
        (_, ("sum_" | "prod_", _)) => {
            let inner = convert_body(cx, term, &mut split)?;
            return cx.in_turn(term, |_, _| Some(inner), split_unless_nested);
        }
        _ => return None,
    };
    let first = law_for(cx, statement, term, &[])?;
    cx.in_turn(term, |_, _| Some(first), |cx, it| cx.nested(|cx| on_sums(cx, it, &mut split)))
}

/// The same, after the inner sum has been split. If it is still one sum, nothing is left to do.
fn split_unless_nested(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let (_, body) = Ranging::of(cx, term)?;
    if matches!(cx.name(body), "sum_" | "prod_") { None } else { split(cx, term) }
}

/// Multiplies out the body of a sum, and splits it. A monomial that is the body of one of `sums`
/// is spelt as it is there, so that equal sums become the same term.
pub fn expand(cx: &mut Reasoner, term: TermId, sums: &[TermId]) -> Option<Fact> {
    let (ranging, body) = Ranging::of(cx, term)?;
    if ranging.kind != "sum_" {
        return None;
    }
    let assumption = ranging.assumption(cx)?;
    let expanded = inside(cx, assumption, |cx| {
        let mut spellings = Vec::new();
        for &sum in sums {
            if let Some((_, other)) = Ranging::of(cx, sum).filter(|it| it.0 == ranging) {
                spellings.push((ring::polynomial(cx, other)?, other));
            }
        }
        let mut summands = Vec::new();
        for (varying, factor) in separate(cx, ranging, body)? {
            let spelling = spellings.iter().find(|it| it.0 == varying).map(|it| it.1);
            summands.push(if varying.degree() == 0 {
                ring::spelled(cx, &factor)?
            } else {
                let monomial = spelling.or_else(|| ring::spelled(cx, &varying))?;
                multiple(cx, &factor, monomial)?
            });
        }
        total(cx, &summands)
    })?;
    if expanded == body {
        return None;
    }
    let first = convert_body(cx, term, &mut |cx, body| equal_by_ring(cx, body, expanded))?;
    cx.in_turn(term, |_, _| Some(first), split)
}

/// The monomials of `body` in the atoms that may depend on the variable, each with its factor.
fn separate(
    cx: &mut Reasoner,
    ranging: Ranging,
    body: TermId,
) -> Option<Vec<(Polynomial, Polynomial)>> {
    let mut groups: Vec<(Polynomial, Polynomial)> = Vec::new();
    for (monomial, number) in ring::polynomial(cx, body)?.terms().rev() {
        let mut varying = Polynomial::constant(whole(1));
        let mut factor = Polynomial::constant(number.clone());
        for &atom in monomial.atoms() {
            let is_constant = ranging.is_constant(cx, ring::atom(cx, atom));
            let part = if is_constant { &mut factor } else { &mut varying };
            *part = &*part * &Polynomial::atom(atom);
        }
        match groups.iter_mut().find(|group| group.0 == varying) {
            Some(group) => group.1 = &group.1 + &factor,
            None => groups.push((varying, factor)),
        }
    }
    Some(groups)
}
