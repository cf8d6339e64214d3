//! Limits at infinity, of sequences (`~~>`) and of real functions (`~~>r`).
//!
//! set.mm states the laws of `~~>r` for mappings, and those of `~~>` for values one by one. So a
//! sequence is treated as a real function on the whole numbers, which takes far fewer steps.

use super::continuity::{outer_continuity, widened};
use super::derivatives::varying_operand;
use super::fractions::Fraction;
use super::mappings::{
    around, as_mapping, maps_into, plain_value, require_subset, restricted_mapping,
    with_plainer_body,
};
use crate::rules::sums::{
    Ranging, convert_body, equal, equal_by_ring, in_powers_of, inside, law_for, law_to, law_with,
    require, restate, under,
};
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

const CONSTANT: &str = "A C_ RR & B e. CC => ( x e. A |-> B ) ~~>r B";
const NEGATIVE: &str =
    "( x e. A -> B e. _V ) & ( x e. A |-> B ) ~~>r C => ( x e. A |-> -u B ) ~~>r -u C";
const SUM: &str = "( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D \
    & ( x e. A |-> C ) ~~>r E => ( x e. A |-> ( B + C ) ) ~~>r ( D + E )";
const DIFFERENCE: &str = "( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D \
    & ( x e. A |-> C ) ~~>r E => ( x e. A |-> ( B - C ) ) ~~>r ( D - E )";
const PRODUCT: &str = "( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D \
    & ( x e. A |-> C ) ~~>r E => ( x e. A |-> ( B x. C ) ) ~~>r ( D x. E )";
const QUOTIENT: &str = "E =/= 0 & ( x e. A -> C =/= 0 ) & ( x e. A -> B e. _V ) \
    & ( x e. A -> C e. _V ) & ( x e. A |-> B ) ~~>r D & ( x e. A |-> C ) ~~>r E \
    => ( x e. A |-> ( B / C ) ) ~~>r ( D / E )";
const THROUGH_FUNCTION: &str = "C e. X & ( k e. A -> B e. X ) & F : X --> CC \
    & ( k e. A |-> B ) ~~>r C & ( x e. RR+ -> E. y e. RR+ A. z e. X \
    ( ( abs ` ( z - C ) ) < y -> ( abs ` ( ( F ` z ) - ( F ` C ) ) ) < x ) ) \
    => ( k e. A |-> ( F ` B ) ) ~~>r ( F ` C )";
const EPSILON_DELTA: &str = "C e. A & R e. RR+ & F e. ( A -cn-> B ) => E. y e. RR+ A. z e. A \
    ( ( abs ` ( z - C ) ) < y -> ( abs ` ( ( F ` z ) - ( F ` C ) ) ) < R )";
const BOUNDED: &str = r"A C_ RR & ( x e. A -> B e. CC ) & 1 e. RR & 1 e. RR
    & ( ( x e. A /\ 1 <_ x ) -> ( abs ` B ) <_ 1 ) => ( x e. A |-> B ) e. O(1)";
const POINTWISE_PRODUCT: &str = "A e. _V & ( x e. A -> B e. _V ) & ( x e. A -> C e. _V ) \
    & F = ( x e. A |-> B ) & G = ( x e. A |-> C ) => ( F oF x. G ) = ( x e. A |-> ( B x. C ) )";

/// The library's functions that tend to zero, each with the domain that it is stated for.
const VANISHING: &[(&str, &str)] = &[
    ("RR+", "A e. CC => ( x e. RR+ |-> ( A / x ) ) ~~>r 0"),
    ("RR+", "=> ( x e. RR+ |-> ( 1 / ( sqrt ` x ) ) ) ~~>r 0"),
    ("RR+", "A e. RR+ => ( x e. RR+ |-> ( 1 / ( x ^c A ) ) ) ~~>r 0"),
    ("RR+", "A e. RR+ => ( x e. RR+ |-> ( ( log ` x ) / ( x ^c A ) ) ) ~~>r 0"),
    ("RR+", "A e. RR & B e. RR & 1 < B => ( x e. RR+ |-> ( ( x ^c A ) / ( B ^c x ) ) ) ~~>r 0"),
    ("NN0", "A e. CC & ( abs ` A ) < 1 => ( x e. NN0 |-> ( A ^ x ) ) ~~> 0"),
];

/// Proves a goal `F ~~> L` or `F ~~>r L`.
pub fn by_limit(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let is_sequence = around(cx, goal, "~~>").is_some();
    let &[function, _, stated] = &cx.operands(goal)[..] else { return None };
    let mapping = as_mapping(cx, function, None)?;
    let (ranging, body) = Ranging::of(cx, cx.result(mapping))?;
    let mut fact = match limit(cx, ranging, body) {
        Some(fact) if is_sequence => other_convergence(cx, fact)?,
        Some(fact) => fact,
        None if is_sequence => by_tail(cx, ranging, body)?,
        None => return None,
    };
    let same = equal(cx, cx.result(fact), stated)?;
    fact = with_limit(cx, fact, same)?;
    cx.transfer(goal, fact, mapping)
}

/// A convergence, with its limit replaced by the right side of `equation`.
fn with_limit(cx: &mut Reasoner, convergence: Fact, equation: Fact) -> Option<Fact> {
    let mut operands = cx.operands(convergence.formula);
    operands[2] = cx.result(equation);
    let goal = cx.rebuilt(convergence.formula, &operands);
    cx.transfer(goal, convergence, equation)
}

/// The limit of a sequence on `NN0` from that on the positive numbers, where one may divide.
fn by_tail(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    if cx.name(ranging.domain) != "NN0" {
        return None;
    }
    let tail = Ranging { domain: cx.build("( ZZ>= ` 1 )", &[])?, ..ranging };
    let real = limit(cx, tail, body)?;
    let convergence = other_convergence(cx, real)?;
    let whole = ranging.around(cx, body)?;
    let restriction = cx.build("( A |` B )", &[whole, tail.domain])?;
    let restriction = restricted_mapping(cx, restriction)?;
    let restricted = restate(cx, convergence, restriction)?;
    let statement = "M e. ZZ & F e. _V & ( F |` ( ZZ>= ` M ) ) ~~> A => F ~~> A";
    law_with(cx, statement, &[], &[restricted])
}

/// From `~~>` to `~~>r` or back, for a mapping on the whole numbers from some point on.
fn other_convergence(cx: &mut Reasoner, convergence: Fact) -> Option<Fact> {
    let mapping = cx.sides(convergence)[0];
    let domain = cx.operands(mapping)[1];
    let is_upper_set = match cx.read(domain).name {
        "NN" => cx.by("=> NN = ( ZZ>= ` 1 )", &[])?,
        "NN0" => cx.by("=> NN0 = ( ZZ>= ` 0 )", &[])?,
        "ZZ>=" => cx.reflexive(domain)?,
        _ => *cx.equations_for(domain).first()?,
    };
    let numbers = cx.make("CC", &[])?;
    let signature = maps_into(cx, mapping, numbers)?;
    let statement = if around(cx, convergence.formula, "~~>").is_some() {
        "M e. ZZ & Z = ( ZZ>= ` M ) & F : Z --> CC & F ~~> A => F ~~>r A"
    } else {
        "M e. ZZ & Z = ( ZZ>= ` M ) & F : Z --> CC & F ~~>r A => F ~~> A"
    };
    law_with(cx, statement, &[], &[is_upper_set, signature, convergence])
}

/// `( x e. X |-> body ) ~~>r its limit`
fn limit(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let mapping = ranging.around(cx, body)?;
    if ranging.is_constant(cx, body) {
        return law_for(cx, CONSTANT, mapping, &[]);
    } else if let Some(stated) = stated_limit(cx, ranging, body) {
        return on_domain(cx, stated, ranging.domain);
    }
    cx.nested(|cx| {
        by_operands(cx, ranging, body)
            .or_else(|| bounded_times_vanishing(cx, ranging, body))
            .or_else(|| {
                let plainer = with_vanishing_parts(cx, ranging, body)
                    .or_else(|| with_plainer_body(cx, mapping))?;
                let (_, body) = Ranging::of(cx, cx.result(plainer))?;
                let fact = limit(cx, ranging, body)?;
                restate(cx, fact, plainer)
            })
    })
}

/// A limit of `body` on some domain that is given, or that the library states.
fn stated_limit(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    for fact in cx.given() {
        let Some([function, _]) =
            around(cx, fact.formula, "~~>").or_else(|| around(cx, fact.formula, "~~>r"))
        else {
            continue;
        };
        if let Some(mapping) = as_mapping(cx, function, Some(ranging.variable))
            && cx.operands(cx.result(mapping))[2] == body
        {
            return restate(cx, fact, mapping);
        }
    }
    let is_constant_base = matches!(cx.read(body).parts(),
        ("/" | "^", &[a, _]) if ranging.is_constant(cx, a));
    VANISHING.iter().find_map(|(domain, statement)| {
        if statement.starts_with("A e. CC") && !is_constant_base {
            return None;
        }
        let domain = cx.make(domain, &[])?;
        let mapping = Ranging { domain, ..ranging }.around(cx, body)?;
        law_for(cx, statement, mapping, &[])
    })
}

/// Turns either kind of convergence of a mapping into `~~>r` on a part of its domain.
fn on_domain(cx: &mut Reasoner, mut convergence: Fact, domain: TermId) -> Option<Fact> {
    if around(cx, convergence.formula, "~~>").is_some() {
        convergence = other_convergence(cx, convergence)?;
    }
    let own = cx.operands(cx.sides(convergence)[0])[1];
    if own == domain {
        return Some(convergence);
    }
    let inclusion = require_subset(cx, domain, own)?;
    let statement = "A C_ B & ( x e. B |-> C ) ~~>r D => ( x e. A |-> C ) ~~>r D";
    cx.by(statement, &[inclusion, convergence])
}

fn by_operands(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let compound = cx.read(body);
    let statement = match compound.name {
        "+" => SUM,
        "-" => DIFFERENCE,
        "x." => PRODUCT,
        "/" => QUOTIENT,
        "-u" => NEGATIVE,
        _ => return through_function(cx, ranging, body),
    };
    let mut facts = Vec::new();
    for &operand in compound.parts().1 {
        facts.push(limit(cx, ranging, operand)?);
    }
    if statement == QUOTIENT {
        facts[1] = calculated(cx, facts[1])?;
        if cx.name(cx.result(facts[1])) == "0" {
            return None;
        }
    }
    let mapping = ranging.around(cx, body)?;
    law_for(cx, statement, mapping, &facts)
}

/// A convergence with its limit in the ring's normal form, if that is shorter.
fn calculated(cx: &mut Reasoner, convergence: Fact) -> Option<Fact> {
    let value = cx.result(convergence);
    let polynomial = ring::polynomial(cx, value)?;
    let plain = ring::spelled(cx, &polynomial)?;
    if cx.node(plain).size >= cx.node(value).size {
        return Some(convergence);
    }
    let same = equal_by_ring(cx, value, plain)?;
    with_limit(cx, convergence, same)
}

/// The limit of a continuous function of one operand.
fn through_function(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let argument = varying_operand(cx, ranging, body)?;
    let inner = limit(cx, ranging, argument)?;
    let inner = calculated(cx, inner)?;
    let mut seen = ranging.around(cx, body)?;
    let mut variables = Vec::new();
    for _ in 0..4 {
        let variable = cx.fresh_setvar(seen)?;
        let class = cx.make("setvar", &[variable])?;
        seen = cx.make("+", &[seen, class])?;
        variables.push(variable);
    }
    let outer = outer_continuity(cx, ranging, body, variables[0])?;
    let outer = widened(cx, outer)?;
    let [function, set] = cx.sides(outer);
    let [domain, range] = around(cx, set, "-cn->")?;
    let epsilon = cx.make("setvar", &[variables[1]])?;
    let is_positive = cx.membership(epsilon, "RR+")?;
    let values = [domain, range, cx.result(inner), function, epsilon, variables[2], variables[3]];
    let is_inside = cx.make("e.", &[cx.result(inner), domain])?;
    require(cx, is_inside)?;
    let near = under(cx, is_positive, |cx| law_with(cx, EPSILON_DELTA, &values, &[outer]))?;
    let signature = cx.by("F e. ( A -cn-> B ) => F : A --> B", &[outer])?;
    let fact = law_with(cx, THROUGH_FUNCTION, &[], &[signature, inner, near])?;

    let [mapping, value] = cx.sides(fact);
    let plain_limit = plain_value(cx, value)?;
    let fact = with_limit(cx, fact, plain_limit)?;
    let plain_mapping = convert_body(cx, mapping, &mut plain_value)?;
    restate(cx, fact, plain_mapping)
}

/// A product tends to zero if one factor does, and the other lies between `-u 1` and `1`.
fn bounded_times_vanishing(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let ("x.", &[a, b]) = cx.read(body).parts() else { return None };
    let (bounded, vanishing) = if oscillates(cx, a) { (a, b) } else { (b, a) };
    if !oscillates(cx, bounded) {
        return None;
    }
    let vanishes = limit(cx, ranging, vanishing)?;
    let vanishes = calculated(cx, vanishes)?;
    let first = ranging.around(cx, bounded)?;
    let region = cx.build(r"( x e. A /\ 1 <_ x )", &[ranging.domain, ranging.variable])?;
    let bound = under(cx, region, |cx| at_most_one(cx, bounded))?;
    let is_bounded = law_for(cx, BOUNDED, first, &[bound])?;
    let fact = cx.by("F e. O(1) & G ~~>r 0 => ( F oF x. G ) ~~>r 0", &[is_bounded, vanishes])?;
    let factors = [cx.reflexive(first)?, cx.reflexive(cx.sides(vanishes)[0])?];
    let product = law_with(cx, POINTWISE_PRODUCT, &[], &factors)?;
    let ordered = cx.then(product, |cx, mapping| {
        convert_body(cx, mapping, &mut |cx, own| equal_by_ring(cx, own, body))
    })?;
    restate(cx, fact, ordered)
}

fn oscillates(cx: &Reasoner, term: TermId) -> bool {
    match cx.read(term).parts() {
        ("sin" | "cos", _) => true,
        ("^", &[base, _]) => cx.integer(base) == Some((-1).into()),
        _ => false,
    }
}

/// ``( abs ` term ) <_ 1``, for a term that oscillates.
fn at_most_one(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let goal = cx.build("( abs ` A ) <_ 1", &[term])?;
    let compound = cx.read(term);
    let statement = match compound.name {
        "sin" => r"A e. RR => ( -u 1 <_ ( sin ` A ) /\ ( sin ` A ) <_ 1 )",
        "cos" => r"A e. RR => ( -u 1 <_ ( cos ` A ) /\ ( cos ` A ) <_ 1 )",
        _ => {
            let size = cx.make("abs", &[term])?;
            let statement = "A e. CC & N e. NN0 => ( abs ` ( A ^ N ) ) = ( ( abs ` A ) ^ N )";
            let power = law_for(cx, statement, size, &[])?;
            let base = crate::rules::numerals::evaluate(cx, cx.operands(cx.result(power))[0])?;
            let of_one = cx.then(power, |cx, power| cx.replace(power, &[base]))?;
            let one = cx.then(of_one, |cx, it| law_for(cx, "N e. ZZ => ( 1 ^ N ) = 1", it, &[]))?;
            return law_to(cx, "A e. RR & A = B => A <_ B", goal, &[one]);
        }
    };
    let bounds = law_with(cx, statement, compound.parts().1, &[])?;
    law_to(cx, r"A e. RR & B e. RR & ( -u B <_ A /\ A <_ B ) => ( abs ` A ) <_ B", goal, &[bounds])
}

/// The equation between a mapping and one in which what grows has been divided out.
fn with_vanishing_parts(cx: &mut Reasoner, ranging: Ranging, body: TermId) -> Option<Fact> {
    let mapping = ranging.around(cx, body)?;
    let ("/", &[above, below]) = cx.read(body).parts() else {
        return as_one_fraction(cx, ranging, body);
    };
    if let ("^", &[base, exponent]) = cx.read(below).parts()
        && ranging.is_constant(cx, base)
        && exponent == ranging.member
        && cx.name(above) == "1"
    {
        let statement = "A e. CC & A =/= 0 & N e. ZZ => ( 1 / ( A ^ N ) ) = ( ( 1 / A ) ^ N )";
        return convert_body(cx, mapping, &mut |cx, body| law_for(cx, statement, body, &[]));
    } else if oscillates(cx, above) {
        return None;
    }
    convert_body(cx, mapping, &mut |cx, _| {
        let mut upper = ranging.coefficients(cx, above)?;
        let mut lower = ranging.constant_coefficients(cx, below)?;
        if lower.len() == 1 || upper.len() > lower.len() {
            return None;
        }
        upper.resize(lower.len(), Default::default());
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
