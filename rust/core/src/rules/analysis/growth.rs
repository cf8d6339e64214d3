//! Rewrites a body whose parts grow or oscillate, so that the laws of limits apply to it.

use super::fractions::Fraction;
use crate::rules::ring::{self, Polynomial};
use crate::rules::sums::{
    Ranging, convert_body, equal_by_ring, in_powers_of, inside, law_for, law_to, law_with, restate,
};
use crate::rules::{Fact, Reasoner, numerals};
use crate::term::TermId;

/// Whether a term is a sine, a cosine or a power of `-u 1`.
pub fn oscillates(cx: &Reasoner, term: TermId) -> bool {
    match cx.read(term).parts() {
        ("sin" | "cos", _) => true,
        ("^", &[base, _]) => cx.integer(base) == Some((-1).into()),
        _ => false,
    }
}

/// ``( abs ` term ) <_ 1``, for a term that oscillates.
pub fn at_most_one(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let goal = cx.build("( abs ` A ) <_ 1", &[term])?;
    let compound = cx.read(term);
    let statement = match compound.name {
        "sin" => r"A e. RR => ( -u 1 <_ ( sin ` A ) /\ ( sin ` A ) <_ 1 )",
        "cos" => r"A e. RR => ( -u 1 <_ ( cos ` A ) /\ ( cos ` A ) <_ 1 )",
        _ => {
            let size = cx.make("abs", &[term])?;
            let statement = "A e. CC & N e. NN0 => ( abs ` ( A ^ N ) ) = ( ( abs ` A ) ^ N )";
            let power = law_for(cx, statement, size, &[])?;
            let base = numerals::evaluate(cx, cx.operands(cx.result(power))[0])?;
            let of_one = cx.then(power, |cx, power| cx.replace(power, &[base]))?;
            let one = cx.then(of_one, |cx, it| law_for(cx, "N e. ZZ => ( 1 ^ N ) = 1", it, &[]))?;
            return law_to(cx, "A e. RR & A = B => A <_ B", goal, &[one]);
        }
    };
    let bounds = law_with(cx, statement, compound.parts().1, &[])?;
    law_to(cx, r"A e. RR & B e. RR & ( -u B <_ A /\ A <_ B ) => ( abs ` A ) <_ B", goal, &[bounds])
}

/// The equation between a quotient of powers or logarithms and the form that the library knows.
pub fn with_known_body(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let ("/", &[above, below]) = cx.read(body).parts() else { return None };
    let is_exponential = matches!(cx.read(below).parts(),
        ("^", &[base, exponent]) if exponent == ranging.member && ranging.is_constant(cx, base));
    let mapping = ranging.around(cx, body)?;
    if is_exponential && cx.name(above) == "1" {
        let statement = "A e. CC & A =/= 0 & N e. ZZ => ( 1 / ( A ^ N ) ) = ( ( 1 / A ) ^ N )";
        return convert_body(cx, mapping, &mut |cx, body| law_for(cx, statement, body, &[]));
    } else if ranging.is_constant(cx, above) || !is_exponential && cx.read(above).name != "log" {
        return None;
    }
    let as_real_power = |cx: &mut Reasoner, term| match cx.read(term).name {
        "setvar" => cx.rewrite("A e. CC => A = ( A ^c 1 )", term),
        _ => cx.rewrite("A e. CC & B e. NN0 => ( A ^ B ) = ( A ^c B )", term),
    };
    convert_body(cx, mapping, &mut |cx, body| {
        let equations = [as_real_power(cx, above), None, Some(as_real_power(cx, below)?)];
        cx.replace_at(body, &equations)
    })
}

/// The equation between a mapping and one in which what grows has been divided out.
pub fn with_vanishing_parts(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let mapping = ranging.around(cx, body)?;
    let ("/", &[above, below]) = cx.read(body).parts() else {
        return as_one_fraction(cx, ranging, body);
    };
    if oscillates(cx, above) || below == ranging.member && ranging.is_constant(cx, above) {
        return None;
    }
    convert_body(cx, mapping, &mut |cx, _| {
        let mut upper = ranging.coefficients(cx, above)?;
        let is_tame = |atom| ranging.is_constant(cx, atom) || oscillates(cx, atom);
        if !upper.iter().flat_map(Polynomial::atoms).all(|atom| is_tame(ring::atom(cx, atom))) {
            return None;
        }
        let mut lower = ranging.constant_coefficients(cx, below)?;
        if lower.len() == 1 || upper.len() > lower.len() {
            return None;
        }
        upper.resize(lower.len(), Polynomial::default());
        upper.reverse();
        lower.reverse();
        let degree = cx.small_numeral(i64::try_from(lower.len() - 1).ok()?)?;
        let is_linear = lower.len() == 2;
        let power =
            if is_linear { ranging.member } else { cx.make("^", &[ranging.member, degree])? };
        let statement = "A e. CC & B e. CC & B =/= 0 & C e. CC & C =/= 0 \
            => ( A / B ) = ( ( A / C ) / ( B / C ) )";
        let divided = law_with(cx, statement, &[above, below, power], &[])?;
        let reciprocal = cx.build("( 1 / A )", &[ranging.member])?;
        let mut parts = Vec::new();
        for (part, coefficients) in [(above, upper), (below, lower)] {
            let quotient = cx.make("/", &[part, power])?;
            let spelt = in_powers_of(cx, reciprocal, &coefficients)?;
            parts.push(equal_by_ring(cx, quotient, spelt)?);
        }
        let statement = "A e. CC & B e. CC & A =/= 0 & B =/= 0 => ( A / B ) =/= 0";
        let nonzero = law_with(cx, statement, &[below, power], &[])?;
        let nonzero = restate(cx, nonzero, parts[1])?;
        cx.learn(nonzero);
        cx.then(divided, |cx, quotient| cx.replace(quotient, &parts))
    })
    .filter(|&equation| cx.result(equation) != mapping)
}

/// The same for a sum or a product of fractions, whose parts need not converge.
fn as_one_fraction(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let assumption = ranging.assumption(cx)?;
    let quotient = inside(cx, assumption, |cx| {
        let fraction = Fraction::of(cx, ranging, body)?;
        let upper = ranging.by_degree(cx, &fraction.above)?;
        let lower = ranging.by_degree(cx, &fraction.below)?;
        // A fraction with a higher degree above has no limit, or has just been taken apart.
        if lower.len() == 1 || upper.len() > lower.len() {
            return None;
        }
        let above = in_powers_of(cx, ranging.member, &upper)?;
        let below = in_powers_of(cx, ranging.member, &lower)?;
        cx.make("/", &[above, below])
    })?;
    let mapping = ranging.around(cx, body)?;
    let single = convert_body(cx, mapping, &mut |cx, body| equal_by_ring(cx, body, quotient))?;
    cx.then(single, |cx, _| with_vanishing_parts(cx, ranging, quotient))
}
