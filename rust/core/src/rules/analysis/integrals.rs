//! Integrals over an interval, by the fundamental theorem of calculus.

use super::antiderivatives::antiderivative;
use super::continuity::{continuous, restricted};
use super::derivatives::derivative;
use super::mappings::{as_mapping, value_by};
use crate::rules::sums::{Ranging, convert_body, equal, law_for, law_with, restate};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

const FUNDAMENTAL_THEOREM: &str = "A e. RR & B e. RR & A <_ B \
    & ( RR _D F ) e. ( ( A (,) B ) -cn-> CC ) & ( RR _D F ) e. L^1 \
    & F e. ( ( A [,] B ) -cn-> CC ) \
    => S. ( A (,) B ) ( ( RR _D F ) ` t ) _d t = ( ( F ` B ) - ( F ` A ) )";
const WITHOUT_ENDS: &str = "A e. RR & B e. RR & ( x e. ( A [,] B ) -> C e. CC ) \
    => S. ( A [,] B ) C _d x = S. ( A (,) B ) C _d x";
const DIRECTED: &str = "A <_ B => S_ [ A -> B ] C _d x = S. ( A (,) B ) C _d x";
const INTEGRABLE_INSIDE: &str = "A C_ B & ( x e. B -> C e. _V ) & A e. dom vol \
    & ( x e. B |-> C ) e. L^1 => ( x e. A |-> C ) e. L^1";
const ENDS: [&str; 2] = [
    "A e. RR* & B e. RR* & A <_ B => A e. ( A [,] B )",
    "A e. RR* & B e. RR* & A <_ B => B e. ( A [,] B )",
];

/// The equation between an integral and the difference of an antiderivative's values.
pub fn integral(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let ("S.", &[interval, body, variable]) = cx.read(term).parts() else {
        let plain = law_for(cx, DIRECTED, term, &[])?;
        return cx.then(plain, integral);
    };
    let ("(,)", &[first, last]) = cx.read(interval).parts() else {
        let open = law_for(cx, WITHOUT_ENDS, term, &[])?;
        return cx.then(open, integral);
    };
    let open = Ranging::new(cx, "|->", variable, interval)?;
    let closed = Ranging { domain: cx.make("[,]", &[first, last])?, ..open };
    for statement in ENDS {
        let end = law_with(cx, statement, &[first, last], &[])?;
        cx.learn(end);
    }
    let on_closed = continuous(cx, closed, body)?;
    let primitive = antiderivative(cx, open, body)?;
    let function = closed.around(cx, primitive)?;
    let derived = cx.build("( RR _D F )", &[function])?;
    let derived = derivative(cx, derived, None)?;
    let derived = cx.then(derived, |cx, mapping| {
        convert_body(cx, mapping, &mut |cx, own| equal(cx, own, body))
    })?;

    let on_open = restricted(cx, on_closed, interval)?;
    let integrable = integrable(cx, on_closed, interval)?;
    let facts = [
        restate(cx, on_open, derived)?,
        restate(cx, integrable, derived)?,
        continuous(cx, closed, primitive)?,
    ];
    // The theorem's variable must not occur in the antiderivative.
    let fresh = cx.fresh_setvar(term)?;
    let value = law_with(cx, FUNDAMENTAL_THEOREM, &[first, last, function, fresh], &facts)?;
    let member = cx.make("setvar", &[fresh])?;
    let [theorems_integral, difference] = cx.sides(value);
    let unfolded = convert_body(cx, theorems_integral, &mut |cx, _| value_by(cx, derived, member))?;
    let instance = open.instance(cx, body, member)?;
    let statement = "( x = y -> B = C ) => S. A B _d x = S. A C _d y";
    let renamed = cx.rewrite_by(statement, term, &[instance])?;
    let same = cx.meet(renamed, unfolded)?;

    let definition = cx.reflexive(function)?;
    let ends = [value_by(cx, definition, last)?, value_by(cx, definition, first)?];
    let at_ends = cx.replace(difference, &ends)?;
    let value = cx.chain(value, at_ends)?;
    cx.chain(same, value)
}

/// Proves a goal `F e. L^1` for a function that is continuous up to the ends of its interval.
pub fn by_integrability(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mapping = as_mapping(cx, cx.operands(goal)[0], None)?;
    let (ranging, body) = Ranging::of(cx, cx.result(mapping))?;
    let ("(,)" | "[,]", &[first, last]) = cx.read(ranging.domain).parts() else { return None };
    let closed = Ranging { domain: cx.make("[,]", &[first, last])?, ..ranging };
    let continuity = continuous(cx, closed, body)?;
    let fact = integrable(cx, continuity, ranging.domain)?;
    cx.transfer(goal, fact, mapping)
}

/// That a mapping is integrable on `interval`, if it is continuous up to the ends.
fn integrable(cx: &mut Reasoner, continuity: Fact, interval: TermId) -> Option<Fact> {
    let statement = "A e. RR & B e. RR & F e. ( ( A [,] B ) -cn-> CC ) => F e. L^1";
    let on_closed = law_with(cx, statement, &[], &[continuity])?;
    if cx.read(interval).name == "[,]" {
        return Some(on_closed);
    }
    let measurable = cx.rewrite("=> ( A (,) B ) e. dom vol", interval)?;
    law_with(cx, INTEGRABLE_INSIDE, &[], &[measurable, on_closed])
}
