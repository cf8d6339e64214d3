//! Encloses roots between numerals: square roots of numbers, and integers with a bounded power.

use num_traits::{Signed, ToPrimitive};

use super::structure::by_structure;
use crate::rules::arithmetic::comparisons::{compared, transitive};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, arithmetic, numerals};
use crate::term::TermId;

/// Proves a goal from ever closer bounds on the square roots of numbers among `terms`.
pub fn by_enclosing(cx: &mut Reasoner, goal: TermId, terms: &[TermId]) -> Option<Fact> {
    let mut roots = Vec::new();
    for &term in terms {
        if let ("sqrt", &[square]) = cx.read(term).parts()
            && cx.node(square).rigid == 0
            && numerals::evaluate(cx, term).is_none()
            && let Some((number, _)) = numerals::value(cx, square)
            && number.is_positive()
        {
            roots.push((term, number));
        }
    }
    // No bounds show an equation between roots, but they may settle a floor.
    let has_floor = terms.iter().any(|&term| matches!(cx.read(term).name, "|_" | "|^"));
    if roots.is_empty() || cx.name(goal) == "=" && !has_floor {
        return None;
    }
    let finest = cx.settings.order.max_root_denominator;
    let refine = |cx: &mut Reasoner, effort, finest| {
        cx.with_effort(effort, |cx| by_refining(cx, goal, &roots, finest))
    };
    if cx.node(goal).rigid != 0 {
        return refine(cx, 1, finest);
    }
    // Among a few roots, whole bounds give the shortest proofs, then products, and then fractions.
    if !has_floor && roots.len() <= 3 {
        let by_integers = refine(cx, 1, 1);
        if by_integers.is_some() || cx.effort < 2 {
            return by_integers;
        } else if let Some(fact) = cx.with_share(2, |cx| arithmetic::without_splits(cx, goal)) {
            return Some(fact);
        }
    }
    let linear = refine(cx, 1, finest);
    if linear.is_some() || cx.effort < 2 { linear } else { refine(cx, 2, finest) }
}

/// `roots` are square roots, each with the value of its square. `finest` is the greatest denominator.
fn by_refining(
    cx: &mut Reasoner,
    goal: TermId,
    roots: &[(TermId, Number)],
    finest: u32,
) -> Option<Fact> {
    let mut most = 1;
    while most <= finest {
        let found = cx.privately(|cx| {
            for (root, square) in roots {
                cx.burn(most as usize)?;
                for bound in nearest_fractions(square, most) {
                    if let Some(fact) = bound_on_root(cx, *root, square, &bound) {
                        cx.learn(fact);
                    }
                }
            }
            arithmetic::without_splits(cx, goal)
        });
        if found.is_some() {
            return found;
        }
        most *= cx.settings.order.root_refinement;
    }
    None
}

/// The nearest fractions below and above an irrational square root, with denominators up to `most`.
fn nearest_fractions(square: &Number, most: u32) -> [Number; 2] {
    let floor = |below: u32| (square * whole(below) * whole(below)).to_integer().sqrt();
    let mut nearest = [whole(floor(1)), whole(floor(1) + 1)];
    let approximate = square.to_f64().unwrap_or_default().sqrt();
    let mut errors = [approximate.fract(), 1.0 - approximate.fract()];
    for below in 2..=most {
        let fraction = (approximate * f64::from(below)).fract();
        for (side, error) in [fraction, 1.0 - fraction].into_iter().enumerate() {
            if error / f64::from(below) < errors[side] {
                errors[side] = error / f64::from(below);
                nearest[side] = whole(floor(below) + side) / whole(below);
            }
        }
    }
    nearest
}

/// Compares a square root with a number, by their squares.
fn bound_on_root(cx: &mut Reasoner, root: TermId, square: &Number, bound: &Number) -> Option<Fact> {
    let numeral = cx.numeral(bound)?;
    let radicand = cx.read(root).parts().1[0];
    let undone = cx.by_with("A e. CC => ( ( sqrt ` A ) ^ 2 ) = A", &[radicand], &[])?;
    let squared = cx.build("( A ^ 2 )", &[numeral])?;
    let squares = if bound * bound < *square {
        let less = compared(cx, squared, "<", radicand)?;
        cx.by("A R B & C = B => A R C", &[less, undone])?
    } else {
        let less = compared(cx, radicand, "<", squared)?;
        transitive(cx, undone, less)?
    };
    cx.by("A e. RR & B e. RR & 0 <_ A & 0 <_ B & ( A ^ 2 ) < ( B ^ 2 ) => A < B", &[squares])
}

/// Learns bounds on each integer of which a power is compared with a number, as `n < 4` and `2 < n`
/// from `( n ^ 3 ) = 27`. The same goes for the exponent of a number, also in a product of powers.
pub fn learn_integer_roots(cx: &mut Reasoner) {
    for fact in cx.given() {
        if !matches!(cx.read(fact.formula).name, "=" | "<" | "<_") {
            continue;
        }
        let [left, right] = cx.sides(fact);
        for [side, value] in [[left, right], [right, left]] {
            if cx.node(value).rigid != 0 {
                continue;
            }
            let factors = match cx.read(side).name {
                "x." => arithmetic::factors(cx, side),
                _ => vec![side],
            };
            // A factor is bounded by its product only through a product of inequalities.
            let effort = if factors.len() > 1 { 2 } else { 1 };
            for power in factors {
                if cx.read(power).name == "^" {
                    cx.with_effort(effort, |cx| learn_around(cx, power, value));
                }
            }
        }
    }
}

fn learn_around(cx: &mut Reasoner, power: TermId, value: TermId) -> Option<()> {
    let [base, exponent] = cx.read(power).parts().1.try_into().ok()?;
    let value = numerals::value(cx, value)?.0.to_f64().filter(|&value| value >= 1.0)?;
    let float = |term| cx.natural(term).and_then(|it| it.to_f64()).filter(|&it| it >= 2.0);
    let (unknown, solution) = match (float(base), float(exponent)) {
        (None, Some(count)) => (base, value.powf(count.recip())),
        (Some(base), None) => (exponent, value.log(base)),
        _ => return None,
    };
    if !cx.is_in(unknown, "ZZ") {
        return None;
    }
    let nearest = solution.round() as i64;
    for number in nearest - 1..=nearest.checked_add(1)? {
        let numeral = cx.small_numeral(number)?;
        let operands = if unknown == base { [numeral, exponent] } else { [base, numeral] };
        let other = cx.make("^", &operands)?;
        for (sides, powers) in
            [([unknown, numeral], [power, other]), ([numeral, unknown], [other, power])]
        {
            if let Some(fact) = by_contraposition(cx, sides, powers) {
                cx.learn(fact);
            }
        }
    }
    Some(())
}

/// `a < b`, because the power of `a` is less than that of `b`.
fn by_contraposition(cx: &mut Reasoner, [a, b]: [TermId; 2], powers: [TermId; 2]) -> Option<Fact> {
    let less = cx.make("<", &powers)?;
    let less = cx.with_share(4, |cx| arithmetic::without_splits(cx, less))?;
    let denial = cx.by("A e. RR & B e. RR & A < B => -. B <_ A", &[less])?;
    let converse = cx.make("<_", &[b, a])?;
    let absurd = cx.operands(denial.formula)[0];
    let implication = cx.assuming(converse, |cx, _| by_structure(cx, absurd))?;
    let denial = cx.by("-. ps & ( ph -> ps ) => -. ph", &[denial, implication])?;
    cx.by("A e. RR & B e. RR & -. B <_ A => A < B", &[denial])
}

#[test]
fn the_nearest_fractions_enclose_the_root() {
    let fraction = |above: i32, below: i32| whole(above) / whole(below);
    assert_eq!(nearest_fractions(&whole(2), 1), [whole(1), whole(2)]);
    assert_eq!(nearest_fractions(&whole(2), 16), [fraction(7, 5), fraction(17, 12)]);
}
