//! Adds to what is given: plainer forms of its facts, and what is always true of its terms.

use rustc_hash::FxHashSet;

use crate::rules::{Fact, Reasoner, closure, definitions, numerals, ring, substitution};
use crate::term::TermId;

/// By the name of a formula, or of the formula that it negates.
const PLAINER: &[(&str, bool, &str)] = &[
    ("<", false, "A e. RR & B e. RR & -. A < B => B <_ A"),
    ("<_", false, "A e. RR & B e. RR & -. A <_ B => B < A"),
    ("=", false, "-. A = B => A =/= B"),
    ("=/=", false, "-. A =/= B => A = B"),
    ("-.", false, "-. -. ph => ph"),
    ("or", false, r"-. ( ph \/ ps ) => ( -. ph /\ -. ps )"),
    ("and", false, r"-. ( ph /\ ps ) => ( -. ph \/ -. ps )"),
    ("->", false, r"-. ( ph -> ps ) => ( ph /\ -. ps )"),
    ("||", true, "A e. NN & B e. ZZ & A || B => ( B mod A ) = 0"),
    ("||", true, "A e. ZZ & B e. NN & A || B => A <_ B"),
    ("<", true, r"A e. RR & B e. RR & ( abs ` A ) < B => ( -u B < A /\ A < B )"),
    ("<_", true, r"A e. RR & B e. RR & ( abs ` A ) <_ B => ( -u B <_ A /\ A <_ B )"),
];

/// Atoms whose negations are of more use in other words.
const EQUIVALENTS: &[&str] = &[
    "A e. NN & B e. ZZ => ( A || B <-> ( B mod A ) = 0 )",
    r"A e. _V => ( A e. { B , C } <-> ( A = B \/ A = C ) )",
];

/// By the name of a term, rules whose first variables are its operands.
const ALWAYS: &[(&str, &str)] = &[
    ("|_", "A e. RR => ( |_ ` A ) <_ A"),
    ("|_", "A e. RR => A < ( ( |_ ` A ) + 1 )"),
    ("|^", "A e. RR => ( |^ ` A ) = -u ( |_ ` -u A )"),
    ("mod", "A e. RR & B e. RR+ => ( A mod B ) = ( A - ( B x. ( |_ ` ( A / B ) ) ) )"),
    ("mod", "A e. RR & B e. RR+ => 0 <_ ( A mod B )"),
    ("mod", "A e. RR & B e. RR+ => ( A mod B ) < B"),
    ("abs", "A e. CC => 0 <_ ( abs ` A )"),
    ("abs", "A e. RR => A <_ ( abs ` A )"),
    ("abs", r"A e. RR => ( ( abs ` A ) = A \/ ( abs ` A ) = -u A )"),
    ("sqrt", "A e. CC => ( ( sqrt ` A ) ^ 2 ) = A"),
    ("sqrt", "A e. RR & 0 <_ A => 0 <_ ( sqrt ` A )"),
    ("sin", r"A e. RR => ( -u 1 <_ ( sin ` A ) /\ ( sin ` A ) <_ 1 )"),
    ("cos", r"A e. RR => ( -u 1 <_ ( cos ` A ) /\ ( cos ` A ) <_ 1 )"),
    ("_pi", r"=> ( 2 < _pi /\ _pi < 4 )"),
    ("_e", r"=> ( 2 < _e /\ _e < 3 )"),
    ("^", "A e. ( ZZ>= ` 2 ) & B e. NN0 => B < ( A ^ B )"),
];

/// The bounds of a maximum and of a minimum, each after its pattern.
const EXTREMA: &[(&str, &str)] = &[
    (
        "if ( A <_ B , B , A )",
        r"A e. RR & B e. RR => ( A <_ if ( A <_ B , B , A ) /\ B <_ if ( A <_ B , B , A ) )",
    ),
    (
        "if ( A <_ B , A , B )",
        r"A e. RR & B e. RR => ( if ( A <_ B , A , B ) <_ A /\ if ( A <_ B , A , B ) <_ B )",
    ),
];

/// The distinct terms in `term`, each after its operands. Those under a binder are left out.
pub fn subterms(
    cx: &Reasoner,
    term: TermId,
    seen: &mut FxHashSet<TermId>,
    found: &mut Vec<TermId>,
) {
    if cx.number(term).is_none() && seen.insert(term) {
        let compound = cx.read(term);
        let parts = match compound.parts() {
            ("e." | "`", parts) => &parts[usize::from(compound.name == "`")..][..1],
            (_, parts) if parts.iter().any(|&part| cx.is_setvar(part)) => &[],
            (_, parts) => parts,
        };
        for &part in parts.iter() {
            subterms(cx, part, seen, found);
        }
        found.extend((!cx.is_formula(term)).then_some(term));
    }
}

/// Whether a formula compares numbers, as far as its notation tells.
pub fn is_numeric(cx: &Reasoner, formula: TermId) -> bool {
    match cx.read(formula).parts() {
        ("-." | "or", parts) => parts.iter().any(|&part| is_numeric(cx, part)),
        ("e.", &[_, set]) => matches!(cx.name(set), "pair" | "triple" | "Prime"),
        (name, _) => ["=", "=/=", "<", "<_", "||"].contains(&name),
    }
}

/// Whether a formula says that a square root is a natural number or an integer.
fn is_about_root(cx: &Reasoner, formula: TermId) -> bool {
    let ("e.", &[term, set]) = cx.read(formula).parts() else { return false };
    cx.read(term).name == "sqrt" && matches!(cx.name(set), "NN" | "NN0" | "ZZ")
}

/// The terms of `goal` and of the given comparisons.
pub fn numeric_terms(cx: &Reasoner, goal: Option<TermId>) -> Vec<TermId> {
    let (mut seen, mut terms) = Default::default();
    let given = cx
        .given()
        .into_iter()
        .rev()
        .map(|fact| fact.formula)
        .filter(|&formula| is_numeric(cx, formula) || is_about_root(cx, formula));
    for formula in goal.into_iter().chain(given) {
        subterms(cx, formula, &mut seen, &mut terms);
    }
    terms
}

pub(super) fn enrich(cx: &mut Reasoner, goal: Option<TermId>) -> Option<()> {
    let mut done = FxHashSet::default();
    let mut instances = 0;
    for _ in 0..cx.settings.order.enriching_rounds {
        let before = cx.given().len();
        for fact in cx.given() {
            if done.insert(fact.formula) {
                add_plainer(cx, fact);
            }
        }
        for term in numeric_terms(cx, goal) {
            cx.burn(10)?;
            if done.insert(term) {
                add_truths(cx, term, &mut instances);
            }
        }
        if cx.given().len() == before {
            break;
        }
    }
    Some(())
}

fn add_plainer(cx: &mut Reasoner, fact: Fact) {
    let key = match cx.read(fact.formula).parts() {
        ("-.", &[inner]) => (cx.read(inner).name, false),
        (name, _) => (name, true),
    };
    // What this needs may have been given after the fact itself.
    for plainer in closure::plain_consequences(cx, fact) {
        cx.learn(plainer);
    }
    if let ("A.", &[.., body]) = cx.read(fact.formula).parts()
        && cx.name(body) == "="
        && cx.operands(body).iter().all(|&side| cx.name(side) != "`")
    {
        // An identity in `x` says much through a few of its instances.
        for number in 0..cx.settings.order.samples {
            let value = cx.small_numeral(number);
            value
                .and_then(|value| substitution::specialise(cx, fact, value))
                .into_iter()
                .for_each(|fact| cx.learn(fact));
        }
    }
    if !key.1
        && let Some(plainer) = cx.with_effort(0, |cx| plainer_denial(cx, fact))
    {
        cx.learn(plainer);
    }
    for (.., rule) in PLAINER.iter().filter(|entry| (entry.0, entry.1) == key) {
        cx.with_effort(0, |cx| cx.by(rule, &[fact])).into_iter().for_each(|fact| cx.learn(fact));
    }
}

/// The negation of what the atom of a negated fact is equivalent to.
fn plainer_denial(cx: &mut Reasoner, fact: Fact) -> Option<Fact> {
    let atom = cx.operands(fact.formula)[0];
    let equivalence = EQUIVALENTS.iter().find_map(|rule| cx.rewrite(rule, atom))?;
    cx.by("-. ph & ( ph <-> ps ) => -. ps", &[fact, equivalence])
}

fn add_truths(cx: &mut Reasoner, term: TermId, instances: &mut usize) {
    let compound = cx.read(term);
    let (name, parts) = compound.parts();
    if cx.node(term).rigid == 0 && numerals::evaluate(cx, term).is_some() {
        return;
    }
    let rules = ALWAYS
        .iter()
        .filter(|entry| entry.0 == name && (name != "^" || cx.number(parts[1]).is_none()));
    let rules: Vec<_> = rules.collect();
    let mut facts: Vec<_> =
        rules.into_iter().filter_map(|(_, rule)| cx.by_with(rule, parts, &[])).collect();
    match (name, parts) {
        ("^", &[base, exponent]) if cx.name(exponent) == "2" => facts
            .extend(cx.with_effort(0, |cx| cx.by_with("A e. RR => 0 <_ ( A ^ 2 )", &[base], &[]))),
        ("/", &[_, below]) if cx.number(below).is_none() => {
            facts.extend(signs_of_factors(cx, below))
        }
        ("mod", &[a, modulus]) if cx.natural(modulus).is_some() => {
            facts.extend(residues_of_variables(cx, a, modulus))
        }
        ("abs", _) => cx.with_effort(0, |cx| {
            if let Some(same) = cx.by_with("A e. RR => A <_ A", &[term], &[]) {
                facts.extend(cx.by("A e. RR & B e. RR & ( abs ` A ) <_ B => -u B <_ A", &[same]));
            }
            facts.extend(cx.by_with("A e. CC & A =/= 0 => 0 < ( abs ` A )", parts, &[]));
        }),
        ("if", &[condition, ..]) => facts.extend(truths_of_choice(cx, term, condition)),
        ("`", &[function, argument]) => {
            facts.extend(cx.with_effort(0, |cx| numerals::unfold_at_value(cx, term)));
            if *instances < cx.settings.order.max_instances {
                *instances += 1;
                facts.extend(cx.with_effort(0, |cx| instances_at(cx, function, argument)));
            }
        }
        _ => {}
    }
    for fact in facts {
        cx.learn(fact);
    }
}

/// The value of `if ( condition , A , B )` where the condition is settled. Elsewhere it is the two
/// cases, with the bounds of a maximum or a minimum.
fn truths_of_choice(cx: &mut Reasoner, term: TermId, condition: TermId) -> Vec<Fact> {
    let values = ["ph => if ( ph , A , B ) = A", "-. ph => if ( ph , A , B ) = B"];
    if let Some(value) = cx.with_effort(0, |cx| values.iter().find_map(|it| cx.rewrite(it, term))) {
        return vec![value];
    }
    let mut facts = Vec::from_iter(cx.by_with(r"=> ( ph \/ -. ph )", &[condition], &[]));
    for (pattern, statement) in EXTREMA {
        if let Some(operands) = cx.matches(pattern, term) {
            facts.extend(cx.by_with(statement, &operands, &[]));
        }
    }
    facts
}

/// The factors of a term, such as a denominator, which the ring reads one by one.
pub fn factors(cx: &Reasoner, term: TermId) -> Vec<TermId> {
    match cx.read(term).parts() {
        ("x." | "/", &[a, b]) => [factors(cx, a), factors(cx, b)].concat(),
        ("^", &[base, exponent]) if cx.integer(exponent).is_some() => factors(cx, base),
        _ => vec![term],
    }
}

/// For each factor that it is positive, or else that it is not zero.
fn signs_of_factors(cx: &mut Reasoner, term: TermId) -> Vec<Fact> {
    let factors = factors(cx, term);
    let sign = |factor| {
        let zero = cx.small_numeral(0)?;
        let positive = cx.make("<", &[zero, factor])?;
        let nonzero = cx.make("=/=", &[factor, zero])?;
        cx.number(factor)
            .is_none()
            .then(|| cx.condition(positive).or_else(|| cx.condition(nonzero)))?
    };
    factors.into_iter().filter_map(sign).collect()
}

/// Brings in the residue of each variable of a nonlinear term, so that cases can go through them.
fn residues_of_variables(cx: &mut Reasoner, term: TermId, modulus: TermId) -> Vec<Fact> {
    let polynomial =
        ring::polynomial(cx, term).filter(|polynomial| polynomial.degree() > 1).unwrap_or_default();
    let bound = |atom| {
        cx.by_with("A e. RR & B e. RR+ => ( A mod B ) < B", &[ring::atom(cx, atom), modulus], &[])
    };
    polynomial.atoms().filter_map(bound).collect()
}

/// The instances of given facts about all `x` that speak of ``( function ` argument )``.
fn instances_at(cx: &mut Reasoner, function: TermId, argument: TermId) -> Vec<Fact> {
    let mut found = Vec::new();
    for universal in definitions::universal_facts(cx) {
        let (operands, (mut seen, mut terms)) =
            (cx.operands(universal.formula), Default::default());
        subterms(cx, operands[2], &mut seen, &mut terms);
        let values: Vec<_> = terms
            .into_iter()
            .filter_map(|term| value_that_gives(cx, term, operands[0], (function, argument)))
            .collect();
        found.extend(
            values.into_iter().filter_map(|value| substitution::specialise(cx, universal, value)),
        );
    }
    found
}

/// The value of `variable` for which `term` is the application of `function` to `argument`.
fn value_that_gives(
    cx: &mut Reasoner,
    term: TermId,
    variable: TermId,
    (function, argument): (TermId, TermId),
) -> Option<TermId> {
    let ("`", &[own, pattern]) = cx.read(term).parts() else { return None };
    let class = cx.make("setvar", &[variable]).filter(|_| own == function)?;
    if let Some(value) = substitution::counterpart(cx, pattern, argument, class) {
        return (cx.substituted(pattern, class, value) == argument).then_some(value);
    }
    let shift = ring::difference(cx, pattern, class).filter(|shift| shift.degree() == 0)?;
    let value = &ring::polynomial(cx, argument).filter(|value| value.degree() == 0)? - &shift;
    ring::spelled(cx, &value)
}
