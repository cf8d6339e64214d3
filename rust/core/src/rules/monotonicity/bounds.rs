//! Bounds a term by replacing its parts with their given bounds, and compares terms that are alike.

use super::structure::{by_structure, premise};
use super::{is_nonlinear, laws};
use crate::rules::arithmetic::comparisons::transitive;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

#[derive(Clone, Copy, PartialEq)]
enum BoundSide {
    Lower,
    Upper,
}

impl BoundSide {
    fn opposite(self) -> Self {
        match self {
            Self::Lower => Self::Upper,
            Self::Upper => Self::Lower,
        }
    }

    /// A term and its bound on this side, the lesser first.
    fn in_order(self, term: TermId, bound: TermId) -> [TermId; 2] {
        match self {
            Self::Lower => [bound, term],
            Self::Upper => [term, bound],
        }
    }
}

/// Learns how each of the goal's terms compares with the other terms of its function.
pub fn learn_comparisons(cx: &mut Reasoner, own_terms: &[TermId], terms: &[TermId]) {
    let mut pairs = Vec::new();
    for &own in own_terms {
        for statement in laws::under(laws::KNOWN_VALUES, cx.read(own).name) {
            if let Some(value) = cx.by(statement, &[]) {
                cx.learn(value);
                pairs.push([own, cx.sides(value)[0]]);
            }
        }
        for &other in terms {
            if own != other && are_alike(cx, own, other) && !pairs.contains(&[other, own]) {
                pairs.push([own, other]);
            }
        }
    }
    pairs.truncate(cx.settings.order.max_bounds);
    for [a, b] in pairs {
        if let Some(fact) = compare(cx, [a, b]).or_else(|| compare(cx, [b, a])) {
            cx.learn(fact);
        }
    }
}

/// Learns what each given inequality between two values of one function says of their arguments.
pub fn learn_cancellations(cx: &mut Reasoner) {
    for fact in cx.given() {
        if let ("<" | "<_", &[left, _]) = cx.read(fact.formula).parts() {
            let mut statements = laws::under(laws::CANCELLATIONS, cx.read(left).name).iter();
            if let Some(plainer) = statements.find_map(|statement| cx.by(statement, &[fact])) {
                cx.learn(plainer);
            }
        }
    }
}

/// Whether two terms apply one function of one argument.
fn are_alike(cx: &Reasoner, a: TermId, b: TermId) -> bool {
    if !is_nonlinear(cx, a) || cx.read(a).name != cx.read(b).name {
        return false;
    }
    match (cx.read(a).parts(), cx.read(b).parts()) {
        (("^" | "^c", &[base, exponent]), (_, &[other_base, other_exponent])) => {
            // Arithmetic's own products cover squares, and powers of one base with numerals.
            let is_symbolic = cx.node(exponent).rigid | cx.node(other_exponent).rigid != 0;
            base == other_base && is_symbolic
                || exponent == other_exponent && cx.name(exponent) != "2"
        }
        (("sum_", &[_, range, _]), (_, &[_, other_range, _])) => range == other_range,
        ((name, _), _) => matches!(name, "sqrt" | "exp" | "log" | "|_" | "!"),
    }
}

/// The strongest inequality that the structure of two terms shows.
fn compare(cx: &mut Reasoner, sides: [TermId; 2]) -> Option<Fact> {
    let weak = cx.make("<_", &sides)?;
    let strict = cx.make("<", &sides)?;
    let weak = by_structure(cx, weak)?;
    by_structure(cx, strict).or(Some(weak))
}

/// Learns bounds on both sides for each of these terms that is not linear.
pub fn learn_bounds(cx: &mut Reasoner, terms: &[TermId]) {
    let mut facts = Vec::new();
    for &term in terms {
        if !is_nonlinear(cx, term) {
            continue;
        }
        for side in [BoundSide::Upper, BoundSide::Lower] {
            facts.extend(cx.with_effort(0, |cx| bounds(cx, term, side)));
        }
    }
    for fact in facts {
        cx.learn(fact);
    }
}

fn bounds(cx: &mut Reasoner, term: TermId, side: BoundSide) -> Vec<Fact> {
    let mut facts = Vec::new();
    for bound in with_bounded_parts(cx, term, side) {
        let Some(fact) = compare(cx, side.in_order(term, bound)) else { continue };
        facts.push(fact);
        if cx.name(bound) == "sum_" {
            facts.extend(constant_sum(cx, bound));
        }
    }
    if side == BoundSide::Upper {
        facts.extend(squares_by_absolute_value(cx, term).unwrap_or_default());
    }
    facts
}

/// The terms that are given as bounds on this one.
fn given_bounds(cx: &Reasoner, term: TermId, side: BoundSide) -> Vec<TermId> {
    let mut found = Vec::new();
    for fact in cx.given() {
        if let ("<" | "<_", &[lesser, greater]) = cx.read(fact.formula).parts() {
            let [own, bound] = side.in_order(lesser, greater);
            if own == term && cx.number(term).is_none() {
                found.push(bound);
            }
        }
    }
    found
}

/// Terms of the same shape, in which some parts have given way to their bounds. Whether each is
/// itself a bound depends on signs, which only its proof looks at.
fn with_bounded_parts(cx: &mut Reasoner, term: TermId, side: BoundSide) -> Vec<TermId> {
    let compound = cx.read(term);
    let (name, parts) = compound.parts();
    let sides: &[BoundSide] = match name {
        "+" | "x." | "^" | "^c" => &[side, side],
        "-" | "/" => &[side, side.opposite()],
        "-u" => &[side.opposite()],
        "sqrt" | "exp" | "log" | "|_" | "!" => &[side],
        "sum_" => return with_bounded_summand(cx, term, side).unwrap_or_default(),
        _ => return Vec::new(),
    };
    let mut choices = vec![Vec::new()];
    for (&part, &side) in parts.iter().zip(sides) {
        let mut options = candidates(cx, part, side);
        options.push(part);
        let mut longer = Vec::new();
        for chosen in &choices {
            longer.extend(options.iter().map(|&option| [&chosen[..], &[option]].concat()));
        }
        longer.truncate(cx.settings.order.max_bounds);
        choices = longer;
    }
    choices.retain(|chosen| chosen != parts);
    choices.iter().filter_map(|chosen| cx.make(name, chosen)).collect()
}

fn candidates(cx: &mut Reasoner, term: TermId, side: BoundSide) -> Vec<TermId> {
    let mut found = given_bounds(cx, term, side);
    found.extend(cx.nested(|cx| Some(with_bounded_parts(cx, term, side))).unwrap_or_default());
    found
}

/// Sums over the same range, whose summand is a bound without the index.
fn with_bounded_summand(cx: &mut Reasoner, sum: TermId, side: BoundSide) -> Option<Vec<TermId>> {
    let [index, range, summand] = cx.operands(sum)[..].try_into().ok()?;
    let in_range = cx.bound_membership(sum)?;
    let scope = cx.scope_for(in_range)?;
    let mut summands = cx.within(scope, |cx| candidates(cx, summand, side));
    summands.retain(|&bound| cx.node(bound).rigid & cx.node(index).rigid == 0);
    Some(summands.into_iter().map(|bound| cx.rebuilt(sum, &[index, range, bound])).collect())
}

/// The equation between a sum of equal terms and a product.
fn constant_sum(cx: &mut Reasoner, sum: TermId) -> Option<Fact> {
    const SIZES: [&str; 4] = [
        "N e. NN0 => ( # ` ( 1 ... N ) ) = N",
        "N e. NN0 => ( # ` ( 0 ..^ N ) ) = N",
        "N e. NN0 => ( # ` ( 0 ... N ) ) = ( N + 1 )",
        "N e. ( ZZ>= ` M ) => ( # ` ( M ... N ) ) = ( ( N - M ) + 1 )",
    ];
    let equation = cx.rewrite("A e. Fin & B e. CC => sum_ k e. A B = ( ( # ` A ) x. B )", sum)?;
    let product = cx.result(equation);
    let size = cx.operands(product)[0];
    let Some(size) = SIZES.iter().find_map(|statement| cx.rewrite(statement, size)) else {
        return Some(equation);
    };
    let counted = cx.replace_at(product, &[Some(size), None, None])?;
    cx.chain(equation, counted)
}

/// `( x ^ 2 ) <_ ( b ^ 2 )` for each given bound `b` on the absolute value of a real `x`.
fn squares_by_absolute_value(cx: &mut Reasoner, square: TermId) -> Option<Vec<Fact>> {
    let base = cx.matches("( A ^ 2 )", square)?[0];
    let absolute = cx.make("abs", &[base])?;
    let mut facts = Vec::new();
    for bound in given_bounds(cx, absolute, BoundSide::Upper) {
        let equation = cx.by_with("A e. RR => ( A ^ 2 ) = ( ( abs ` A ) ^ 2 )", &[base], &[])?;
        let sides = [cx.result(equation), cx.build("( A ^ 2 )", &[bound])?];
        let strict = cx.make("<", &sides)?;
        let squares = premise(cx, strict).or_else(|| compare(cx, sides))?;
        facts.push(transitive(cx, equation, squares)?);
    }
    Some(facts)
}
