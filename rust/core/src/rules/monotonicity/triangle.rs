//! Relates the absolute values of complex numbers.
//!
//! The absolute value of a product, a quotient or a power is taken apart. Where the argument of one
//! absolute value is a linear combination of others and of their products, the triangle inequality
//! bounds it. Each gets its turn, which covers the reverse triangle inequality too.

use num_traits::Signed;

use crate::rules::arithmetic::comparisons::{compared, relation, transitive};
use crate::rules::ring::{Ideal, Polynomial};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, arithmetic, numerals, ring};
use crate::term::TermId;

const OF_PRODUCT: &str =
    "A e. CC & B e. CC => ( abs ` ( A x. B ) ) = ( ( abs ` A ) x. ( abs ` B ) )";

/// Equations that take an absolute value apart, or do without it.
const EQUATIONS: &[&str] = &[
    "0 <_ A & A e. RR => ( abs ` A ) = A",
    OF_PRODUCT,
    "A e. CC & B e. CC & B =/= 0 => ( abs ` ( A / B ) ) = ( ( abs ` A ) / ( abs ` B ) )",
    "A e. CC & N e. NN0 => ( abs ` ( A ^ N ) ) = ( ( abs ` A ) ^ N )",
    "A e. CC => ( abs ` -u A ) = ( abs ` A )",
];

/// Inequalities that hold of an absolute value, each after its pattern.
const INEQUALITIES: &[(&str, &str)] = &[
    (
        "( abs ` ( ( abs ` A ) - ( abs ` B ) ) )",
        "A e. CC & B e. CC => ( abs ` ( ( abs ` A ) - ( abs ` B ) ) ) <_ ( abs ` ( A - B ) )",
    ),
    ("( abs ` ( Re ` A ) )", "A e. CC => ( abs ` ( Re ` A ) ) <_ ( abs ` A )"),
    ("( abs ` ( Im ` A ) )", "A e. CC => ( abs ` ( Im ` A ) ) <_ ( abs ` A )"),
    ("( Re ` A )", "A e. CC => ( Re ` A ) <_ ( abs ` A )"),
];

/// Learns what relates the absolute values in the goal and in what is given.
pub fn learn_absolute_values(cx: &mut Reasoner, goal: TermId) -> Option<()> {
    let terms = arithmetic::numeric_terms(cx, Some(goal));
    let mut arguments = Vec::new();
    for &term in &terms {
        if let ("abs", &[argument]) = cx.read(term).parts() {
            add_with_factors(cx, argument, &mut arguments);
        }
    }
    if arguments.is_empty() {
        return None;
    }
    let nonzero = cx.matches("A =/= 0", goal).map(|values| values[0]);
    if let Some(term) = nonzero {
        add_with_factors(cx, term, &mut arguments);
    }
    for &term in &terms {
        for (pattern, statement) in INEQUALITIES {
            if let Some(values) = cx.matches(pattern, term)
                && let Some(fact) = cx.by_with(statement, &values, &[])
            {
                cx.learn(fact);
                add_with_factors(cx, cx.read(cx.result(fact)).parts().1[0], &mut arguments);
            }
        }
    }
    arguments.truncate(cx.settings.order.max_absolute_values);
    let mut summable = arguments.clone();
    summable.retain(|&argument| cx.is_in(argument, "CC"));
    cx.with_effort(0, |cx| learn_triangles(cx, &summable));
    if let Some(term) = nonzero {
        learn_nonzero(cx, term);
    }
    for argument in arguments {
        if let ("/", &[_, below]) = cx.read(argument).parts() {
            learn_nonzero(cx, below);
        }
        let absolute = cx.make("abs", &[argument])?;
        let mut statements = EQUATIONS.iter();
        let equation = cx.with_effort(0, |cx| statements.find_map(|it| cx.rewrite(it, absolute)));
        if let Some(equation) = equation {
            cx.learn(equation);
        }
    }
    Some(())
}

/// Lists a term with variables after its factors.
fn add_with_factors(cx: &Reasoner, term: TermId, found: &mut Vec<TermId>) {
    if cx.node(term).rigid == 0 || found.contains(&term) {
        return;
    }
    match cx.read(term).parts() {
        ("x." | "/", &[a, b]) => {
            add_with_factors(cx, a, found);
            add_with_factors(cx, b, found);
        }
        ("^", &[base, _]) | ("-u", &[base]) => add_with_factors(cx, base, found),
        _ => {}
    }
    found.push(term);
}

/// A term is not zero if the estimates so far make its absolute value positive.
fn learn_nonzero(cx: &mut Reasoner, term: TermId) -> Option<()> {
    let zero = cx.small_numeral(0)?;
    if cx.with_effort(0, |cx| compared(cx, term, "=/=", zero)).is_none() {
        let absolute = cx.make("abs", &[term])?;
        let positive = compared(cx, zero, "<", absolute)?;
        let nonzero = cx.by("A e. CC & 0 < ( abs ` A ) => A =/= 0", &[positive])?;
        cx.learn(positive);
        cx.learn(nonzero);
    }
    Some(())
}

fn learn_triangles(cx: &mut Reasoner, arguments: &[TermId]) -> Option<()> {
    let mut polynomials = Vec::new();
    for &argument in arguments {
        polynomials.push(ring::polynomial(cx, argument)?);
    }
    let equations = ring::numeric_equations(cx);
    let ideal = ring::ideal(cx, &equations, polynomials.iter().flat_map(Polynomial::atoms))?;
    for (place, &target) in arguments.iter().enumerate() {
        let mut others = arguments.to_vec();
        others.remove(place);
        if let Some(fact) = bound_by_others(cx, &ideal, target, &others) {
            cx.learn(fact);
        }
    }
    Some(())
}

/// Bounds the absolute value of `target` by those of `others`, of 1, and if need be of their products.
fn bound_by_others(
    cx: &mut Reasoner,
    ideal: &Ideal,
    target: TermId,
    others: &[TermId],
) -> Option<Fact> {
    let wanted = ring::polynomial(cx, target)?;
    let wanted = ring::reduced(cx, ideal, wanted)?;
    // Each piece is a list of factors.
    let mut pieces: Vec<_> = others.iter().map(|&other| vec![other]).collect();
    pieces.push(Vec::new());
    let mut factors = combination(cx, ideal, &wanted, &pieces);
    if factors.is_none() && wanted.degree() > 1 {
        for (place, &first) in others.iter().enumerate() {
            pieces.extend(others[place..].iter().map(|&second| vec![first, second]));
        }
        factors = combination(cx, ideal, &wanted, &pieces);
    }
    if factors.is_none() && wanted.degree() > 2 {
        for (monomial, _) in wanted.terms().filter(|term| term.0.atoms().len() > 2) {
            let atoms: Vec<_> = monomial.atoms().iter().map(|&it| ring::atom(cx, it)).collect();
            if atoms.iter().all(|atom| others.contains(atom)) {
                pieces.push(atoms);
            }
        }
        factors = combination(cx, ideal, &wanted, &pieces);
    }
    let mut factors = factors?;
    factors.sort_by_key(|(_, factor)| factor.is_negative());

    let ((first, leading), rest) = factors.split_first()?;
    let mut bound = absolute_product(cx, &leading.abs(), &pieces[*first])?;
    for (place, factor) in rest {
        let next = absolute_product(cx, &factor.abs(), &pieces[*place])?;
        bound = extended(cx, bound, next, factor.is_negative() != leading.is_negative())?;
    }
    if leading.is_negative() {
        let sum = argument_of(cx, bound);
        let turned = cx.by_with("A e. CC => ( abs ` -u A ) = ( abs ` A )", &[sum], &[])?;
        bound = transitive(cx, turned, bound)?;
    }
    let sum = argument_of(cx, bound);
    if sum == target {
        return Some(bound);
    }
    let absolute = cx.make("abs", &[target])?;
    let swapped = "A e. CC & B e. CC => ( abs ` ( A - B ) ) = ( abs ` ( B - A ) )";
    if cx.rewritten(swapped, absolute) == Some(cx.result(bound)) {
        return cx.rewrite(swapped, absolute);
    }
    let equation = ring::equal_in(cx, ideal, target, sum)?;
    let equation = cx.replace(absolute, &[equation])?;
    transitive(cx, equation, bound)
}

fn combination(
    cx: &mut Reasoner,
    ideal: &Ideal,
    wanted: &Polynomial,
    pieces: &[Vec<TermId>],
) -> Option<Vec<(usize, Number)>> {
    let mut polynomials = Vec::new();
    for factors in pieces {
        let mut product = Polynomial::constant(whole(1));
        for &factor in factors {
            let factor = ring::polynomial(cx, factor)?;
            product = ring::product(cx, &product, &factor)?;
        }
        cx.burn(100 + 4 * product.weight())?;
        polynomials.push(ring::reduced(cx, ideal, product)?);
    }
    arithmetic::sparse_combination(wanted, &polynomials)
}

/// The `t` of a fact whose left side is ``( abs ` t )``.
fn argument_of(cx: &Reasoner, fact: Fact) -> TermId {
    cx.read(cx.sides(fact)[0]).parts().1[0]
}

/// The equation between the absolute value of a product and the product of absolute values.
fn absolute_product(cx: &mut Reasoner, number: &Number, factors: &[TermId]) -> Option<Fact> {
    let mut equations = Vec::new();
    if factors.is_empty() || *number != whole(1) {
        let numeral = cx.numeral(number)?;
        equations.push(numerals::calculate(cx, "abs", &[numeral])?);
    }
    for &factor in factors {
        let absolute = cx.make("abs", &[factor])?;
        equations.push(cx.reflexive(absolute)?);
    }
    let mut so_far = equations.pop()?;
    while let Some(next) = equations.pop() {
        let operands = [argument_of(cx, next), argument_of(cx, so_far)];
        let apart = cx.by_with(OF_PRODUCT, &operands, &[])?;
        so_far = cx.then(apart, |cx, product| cx.replace(product, &[next, so_far]))?;
    }
    Some(so_far)
}

/// From a bound on `|a|` and the value of `|b|` to a bound on `|a + b|`, or on `|a - b|`.
fn extended(cx: &mut Reasoner, bound: Fact, value: Fact, is_difference: bool) -> Option<Fact> {
    let statement = if is_difference {
        "A e. CC & B e. CC => ( abs ` ( A - B ) ) <_ ( ( abs ` A ) + ( abs ` B ) )"
    } else {
        "A e. CC & B e. CC => ( abs ` ( A + B ) ) <_ ( ( abs ` A ) + ( abs ` B ) )"
    };
    let operands = [argument_of(cx, bound), argument_of(cx, value)];
    let mut fact = cx.by_with(statement, &operands, &[])?;
    let mut equations = [Some(bound), None, Some(value)];
    if relation(cx, bound) != "=" {
        let [lesser, greater] = cx.sides(bound);
        let statement = "A e. RR & B e. RR & C e. RR & A <_ B => ( A + C ) <_ ( B + C )";
        let raised = cx.by_with(statement, &[lesser, greater, cx.sides(value)[0]], &[bound])?;
        fact = transitive(cx, fact, raised)?;
        equations[0] = None;
    }
    let replaced = cx.replace_at(cx.result(fact), &equations)?;
    transitive(cx, fact, replaced)
}
