//! Guesses the witness of an existential goal: by matching, by solving, and from the bounds at hand.

use super::arguments::spelling;
use super::instances::{KnownTerms, LinearArgument, QuantifiedBody};
use crate::rules::quantifiers::Quantified;
use crate::rules::reasoner::NUMBER_SETS;
use crate::rules::{Reasoner, ring};
use crate::term::TermId;

/// Candidates, the likeliest first. `obtained` are the objects that given `E.` have brought in.
pub fn candidates(cx: &mut Reasoner, goal: TermId, obtained: &[TermId]) -> Vec<TermId> {
    let Some(some) = Quantified::of(cx, goal) else { return Vec::new() };
    let mut found = Vec::new();
    let is_numeric = some.domain.is_some_and(|it| {
        let member = some.class(cx).and_then(|class| cx.make("e.", &[class, it]));
        NUMBER_SETS.contains(&cx.name(it)) || member.is_some_and(|it| cx.is_arithmetic(it))
    });
    let mut atoms = Vec::new();
    gather_atoms(cx, some.body, &mut atoms);
    found.extend(by_equations(cx, some, &atoms, is_numeric));
    let known = KnownTerms::new(cx, goal);
    let matrix = QuantifiedBody::of(cx, goal, ["E.", "some"], 1);
    let matched = matrix.map_or_else(Vec::new, |it| it.tuples(cx, &known, true)).concat();
    if is_numeric {
        found.extend(from_bounds(cx, some, &atoms, obtained));
    }
    found.extend(matched);
    let mut distinct = Vec::new();
    for term in found {
        if !distinct.contains(&term) {
            distinct.push(term);
        }
    }
    distinct
}

/// The atomic formulas of `formula`, each with whether it is claimed, as opposed to assumed.
fn gather_atoms(cx: &Reasoner, formula: TermId, out: &mut Vec<(TermId, bool)>) {
    let mut pending = vec![(formula, true)];
    while let Some((formula, is_claimed)) = pending.pop() {
        match cx.read(formula).parts() {
            ("and" | "and3" | "or" | "or3", parts) => {
                pending.extend(parts.iter().rev().map(|&it| (it, is_claimed)))
            }
            ("->", &[antecedent, consequent]) => {
                pending.extend([(consequent, is_claimed), (antecedent, !is_claimed)])
            }
            ("A." | "E." | "all" | "some", &[.., body]) => pending.push((body, is_claimed)),
            _ => out.push((formula, is_claimed)),
        }
    }
}

/// The variables that the body of a quantifier binds again.
fn inner_variables(cx: &Reasoner, some: Quantified) -> u64 {
    cx.node(some.body).rigid
        & !crate::logic::free_variables(cx.theory, &cx.context.terms, some.body)
}

/// The solutions of the claimed equations, given the equations at hand.
fn by_equations(
    cx: &mut Reasoner,
    some: Quantified,
    atoms: &[(TermId, bool)],
    is_numeric: bool,
) -> Vec<TermId> {
    let mut solutions = Vec::new();
    let Some(class) = some.class(cx) else { return solutions };
    for &(atom, is_claimed) in atoms {
        let ("=", &[a, b]) = cx.read(atom).parts() else { continue };
        if !is_claimed || cx.node(atom).rigid & inner_variables(cx, some) != 0 {
            continue;
        }
        for (own, other) in [(a, b), (b, a)] {
            if own == class && cx.node(other).rigid & cx.node(class).rigid == 0 {
                solutions.push(other);
            }
        }
        if is_numeric && a != class && b != class {
            solutions.extend(solve(cx, some, a, b));
        }
    }
    solutions
}

/// The value of the variable that makes two terms equal, if they are linear in it.
fn solve(cx: &mut Reasoner, some: Quantified, a: TermId, b: TermId) -> Option<TermId> {
    let class = some.class(cx)?;
    let mut difference = difference_in_domain(cx, some, a, b)?;
    // A variable that is given to be a polynomial is replaced by that.
    for atom in difference.atoms().collect::<Vec<_>>() {
        let term = ring::atom(cx, atom);
        let definitions = cx.equations_for(term);
        let Some(&definition) = definitions.iter().find(|&&it| cx.is_number(cx.result(it))) else {
            continue;
        };
        let value = ring::polynomial(cx, cx.result(definition))?;
        difference = replaced(cx, &difference, atom, &value)?;
    }
    let zero = cx.small_numeral(0)?;
    LinearArgument::of(cx, difference, class, 0)?.solve(cx, zero)
}

/// `a - b` as a polynomial, where the quantifier's variable is a member of its domain.
fn difference_in_domain(
    cx: &mut Reasoner,
    some: Quantified,
    a: TermId,
    b: TermId,
) -> Option<ring::Polynomial> {
    let class = some.class(cx)?;
    let inside = some.membership(cx, class)?;
    let scope = cx.scope_for(inside)?;
    cx.within(scope, |cx| ring::difference(cx, a, b))
}

/// A polynomial with `value` for one of its atoms.
fn replaced(
    cx: &mut Reasoner,
    polynomial: &ring::Polynomial,
    atom: u32,
    value: &ring::Polynomial,
) -> Option<ring::Polynomial> {
    let mut sum = ring::Polynomial::default();
    for (monomial, coefficient) in polynomial.terms() {
        let mut product = ring::Polynomial::constant(coefficient.clone());
        for &own in monomial.atoms() {
            let factor = if own == atom { value.clone() } else { ring::Polynomial::atom(own) };
            product = ring::product(cx, &product, &factor)?;
        }
        sum = &sum + &product;
    }
    Some(sum)
}

/// The least or the greatest of the bounds at hand, and what their sums and products give.
fn from_bounds(
    cx: &mut Reasoner,
    some: Quantified,
    atoms: &[(TermId, bool)],
    obtained: &[TermId],
) -> Vec<TermId> {
    let mut own = Vec::new();
    for &object in obtained {
        if some
            .membership(cx, object)
            .and_then(|it| cx.with_effort(0, |cx| cx.condition(it)))
            .is_some()
        {
            own.push(object);
        }
    }
    let mut upper = Vec::new();
    let mut lower = Vec::new();
    let mut tolerances = Vec::new();
    for &(atom, is_claimed) in atoms {
        let ("<" | "<_", &[small, large]) = cx.read(atom).parts() else { continue };
        if cx.node(atom).rigid & cx.node(some.variable).rigid == 0 {
            tolerances
                .extend(Some(large).filter(|&it| {
                    is_claimed && cx.node(it).rigid & inner_variables(cx, some) == 0
                }));
        } else if let Some((bound, is_lower)) =
            threshold(cx, some, small, large).filter(|_| is_claimed)
        {
            if is_lower { &mut lower } else { &mut upper }.push(bound);
        }
    }
    let mut found = Vec::new();
    let is_small =
        !upper.is_empty() || lower.is_empty() && some.domain.is_some_and(|it| cx.name(it) == "RR+");
    if is_small {
        upper.extend(&own);
        if let (Some(&low), Some(&high)) = (lower.first(), upper.first()) {
            found.extend(cx.build("( ( A + B ) / 2 )", &[low, high]));
        }
        if let Some(least) = extreme(cx, &upper, false) {
            found.push(least);
            found.extend(cx.build("( A / 2 )", &[least]));
        }
        // A tolerance is shared out by a number that the goal mentions, within a neighbourhood of one.
        for divisor in numerals_of(cx, some.body) {
            for &tolerance in &tolerances {
                let Some(share) = cx.make("/", &[tolerance, divisor]) else { continue };
                found.extend(extreme(cx, &[&upper[..], &[share]].concat(), false));
            }
        }
        found.extend(&tolerances);
    } else {
        for bounds in [&lower, &own] {
            if let Some(greatest) = extreme(cx, bounds, true) {
                found.push(greatest);
                found.extend(cx.build("( A + 1 )", &[greatest]));
            }
        }
    }
    found.extend(&own);
    if let [first, second, ..] = own[..] {
        found.extend(["+", "x."].into_iter().filter_map(|name| cx.make(name, &[first, second])));
    }
    found
}

/// The value of the variable from which on, or up to which, `small < large` holds; and whether it is
/// the first of these. A part that depends on an inner variable gives way to its given bound.
fn threshold(
    cx: &mut Reasoner,
    some: Quantified,
    small: TermId,
    large: TermId,
) -> Option<(TermId, bool)> {
    let mut sides = [small, large];
    for (part, bound) in given_bounds(cx) {
        sides = sides.map(|side| cx.context.terms.replaced(side, &[[part, bound]]));
    }
    if sides.iter().any(|&it| cx.node(it).rigid & inner_variables(cx, some) != 0) {
        return None;
    }
    let class = some.class(cx)?;
    let difference = difference_in_domain(cx, some, sides[1], sides[0])?;
    let linear = LinearArgument::of(cx, difference, class, 0)?;
    let zero = cx.small_numeral(0)?;
    let bound = linear.solve(cx, zero)?;
    let polynomial = ring::polynomial(cx, bound)?;
    Some((spelling(cx, polynomial, Some(bound))?, linear.is_increasing()))
}

/// The terms that a universal fact bounds, each with its bound.
fn given_bounds(cx: &Reasoner) -> Vec<(TermId, TermId)> {
    let mut bounds = Vec::new();
    for fact in cx.given() {
        let ("A.", &[variable, _, body]) = cx.read(fact.formula).parts() else { continue };
        let ("<" | "<_", &[a, b]) = cx.read(body).parts() else { continue };
        match [a, b].map(|side| cx.are_disjoint(variable, side)) {
            [false, true] => bounds.push((a, b)),
            [true, false] => bounds.push((b, a)),
            _ => {}
        }
    }
    bounds
}

/// The greatest or the least of some real numbers. What is true of it is learnt.
fn extreme(cx: &mut Reasoner, terms: &[TermId], is_greatest: bool) -> Option<TermId> {
    let (pattern, laws) = if is_greatest {
        (
            "if ( A <_ B , B , A )",
            [
                "A e. RR & B e. RR => A <_ if ( A <_ B , B , A )",
                "A e. RR & B e. RR => B <_ if ( A <_ B , B , A )",
            ],
        )
    } else {
        (
            "if ( A <_ B , A , B )",
            [
                "A e. RR & B e. RR => if ( A <_ B , A , B ) <_ A",
                "A e. RR & B e. RR => if ( A <_ B , A , B ) <_ B",
            ],
        )
    };
    let mut so_far = *terms.first()?;
    for &next in terms.iter().take(cx.settings.context.max_bounds).skip(1) {
        for law in laws {
            let fact = cx.by_with(law, &[so_far, next], &[])?;
            cx.learn(fact);
        }
        so_far = cx.build(pattern, &[so_far, next])?;
    }
    Some(so_far)
}

/// The numerals above one in a formula, and their sum with one more, the greatest first.
fn numerals_of(cx: &mut Reasoner, formula: TermId) -> Vec<TermId> {
    let mut numbers = vec![2];
    cx.context.terms.walk(formula, &mut |part, _| {
        numbers.extend(
            cx.natural(part)
                .and_then(|it| i64::try_from(it).ok())
                .filter(|it| (2..1000).contains(it)),
        );
    });
    numbers.sort_unstable();
    numbers.dedup();
    numbers.push(numbers.iter().sum::<i64>() + 1);
    numbers.into_iter().rev().filter_map(|number| cx.small_numeral(number)).collect()
}
