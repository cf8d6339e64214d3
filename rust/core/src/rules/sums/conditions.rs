//! The side conditions of lemmas about binders, and how they are left to the search.
//!
//! A condition that cannot be proved is taken apart first. So the subgoal that remains is
//! `C e. CC`, and not that a whole summand is a number. It names the hypothesis that is missing.

use super::sets;
use crate::logic::ScopeId;
use crate::logic::catalogue::Values;
use crate::rules::{Fact, Reasoner, substitution};
use crate::term::TermId;

/// Shorter ways into some sets than closure knows. They are tried first.
const SHORT_WAYS: &[&str] = &[
    "A e. NN => A e. ( ZZ>= ` 1 )",
    "A e. NN0 => A e. ( ZZ>= ` 0 )",
    "A e. ( ZZ>= ` M ) => ( A + 1 ) e. ( ZZ>= ` M )",
    "=> -u A e. _V",
];

/// How a membership that closure cannot prove is taken apart.
const PARTS: &[&str] = &[
    r"A e. B & A =/= C => A e. ( B \ { C } )",
    "A e. RR & 0 <_ A => A e. ( 0 [,) +oo )",
    "A e. NN => A e. ( ZZ>= ` 1 )",
    "A e. NN0 => A e. ( ZZ>= ` 0 )",
    "A e. NN0 => ( A + 1 ) e. NN",
    "A e. NN0 => ( A + 1 ) e. NN0",
    "A e. _V => ( x e. A |-> B ) e. _V",
    "A e. CC & B e. CC => ( A + B ) e. CC",
    "A e. CC & B e. CC => ( A - B ) e. CC",
    "A e. CC & B e. CC => ( A x. B ) e. CC",
    "A e. CC & B e. CC & B =/= 0 => ( A / B ) e. CC",
    "A e. CC => -u A e. CC",
    "A e. CC & B e. NN0 => ( A ^ B ) e. CC",
    "A e. CC => ( exp ` A ) e. CC",
    "A e. CC => ( sin ` A ) e. CC",
    "A e. CC => ( cos ` A ) e. CC",
    "A e. CC => ( sqrt ` A ) e. CC",
    "A e. Fin & ( k e. A -> B e. CC ) => sum_ k e. A B e. CC",
    "A e. RR & B e. RR => ( A + B ) e. RR",
    "A e. RR & B e. RR => ( A - B ) e. RR",
    "A e. RR & B e. RR => ( A x. B ) e. RR",
    "A e. RR & B e. RR & B =/= 0 => ( A / B ) e. RR",
    "A e. RR => -u A e. RR",
    "A e. RR & B e. NN0 => ( A ^ B ) e. RR",
    "A e. RR => ( exp ` A ) e. RR",
    "A e. RR => ( sin ` A ) e. RR",
    "A e. RR => ( cos ` A ) e. RR",
    "A e. RR & 0 <_ A => ( sqrt ` A ) e. RR",
    "A e. RR+ => ( log ` A ) e. RR",
    "A e. CC => ( abs ` A ) e. RR",
    "A e. Fin & ( k e. A -> B e. RR ) => sum_ k e. A B e. RR",
];

/// The present attempt's leave to postpone conditions.
#[derive(Clone, Copy, Default)]
struct Postponing {
    /// The scope of the goal, outside all binders.
    outer: ScopeId,
    /// How many more conditions may be postponed.
    room: usize,
    /// Whether a condition could not be postponed for lack of room.
    is_wanted: bool,
}

/// Runs `prove` in a private scope. If it fails for want of a side condition, it runs again and may
/// leave a few of those to the search.
pub fn leaving_conditions(
    cx: &mut Reasoner,
    prove: &dyn Fn(&mut Reasoner) -> Option<Fact>,
) -> Option<Fact> {
    let (found, is_wanted) = with_room(cx, 0, prove);
    if found.is_some() || !is_wanted || cx.is_aside || cx.is_spent() {
        return found;
    }
    with_room(cx, cx.settings.analysis.max_postponed, prove).0
}

/// Runs `prove` in a private scope, where it must prove all its side conditions.
pub fn proving_conditions(
    cx: &mut Reasoner,
    prove: &dyn Fn(&mut Reasoner) -> Option<Fact>,
) -> Option<Fact> {
    with_room(cx, 0, prove).0
}

/// What `prove` finds, and whether it wanted more room.
fn with_room(
    cx: &mut Reasoner,
    room: usize,
    prove: &dyn Fn(&mut Reasoner) -> Option<Fact>,
) -> (Option<Fact>, bool) {
    cx.privately(|cx| {
        let own = Postponing { outer: cx.scope(), room, is_wanted: false };
        let before = std::mem::replace(cx.memo.state_mut(), own);
        let found = prove(cx);
        let after = std::mem::replace(cx.memo.state_mut(), before);
        (found, after.is_wanted)
    })
}

/// Applies a statement whose conclusion has `left` as its first operand, and whose last premises
/// are `facts`. The other premises are [required](require).
pub fn law_for(cx: &mut Reasoner, statement: &str, left: TermId, facts: &[Fact]) -> Option<Fact> {
    let schema = cx.schema(statement)?;
    let values = cx.matching(&schema, schema.conclusion.operands().first()?, left)?;
    apply(cx, statement, values, facts)
}

/// The same, where the whole conclusion must be `goal`.
pub fn law_to(cx: &mut Reasoner, statement: &str, goal: TermId, facts: &[Fact]) -> Option<Fact> {
    let schema = cx.schema(statement)?;
    let values = cx.matching(&schema, &schema.conclusion, goal)?;
    apply(cx, statement, values, facts)
}

/// The same, with `values` for the first variables in alphabetical order.
pub fn law_with(
    cx: &mut Reasoner,
    statement: &str,
    values: &[TermId],
    facts: &[Fact],
) -> Option<Fact> {
    let count = cx.schema(statement)?.variables;
    apply(cx, statement, (0..count).map(|number| values.get(number).copied()).collect(), facts)
}

fn apply(cx: &mut Reasoner, statement: &str, mut values: Values, facts: &[Fact]) -> Option<Fact> {
    let schema = cx.schema(statement)?;

    let first = schema.premises.len().checked_sub(facts.len())?;
    for (premise, fact) in schema.premises[first..].iter().zip(facts) {
        if !premise.fit(&cx.context.terms, fact.formula, &mut values) {
            return None;
        }
    }
    cx.apply_schema(&schema, &values, &mut |cx, number, formula| {
        if number < first { require(cx, formula) } else { Some(facts[number - first]) }
    })
}

/// Proves a side condition, or leaves to the search what it lacks.
pub fn require(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    cx.nested(|cx| match cx.read(formula).parts() {
        ("->", &[assumption, claim]) => under(cx, assumption, |cx| require(cx, claim)),
        ("and" | "and3", _) => cx.conjoin(formula, &mut require),
        ("e.", &[term, set]) => require_member(cx, formula, term, set),
        ("C_", &[part, whole]) => require_subset(cx, part, whole, None),
        ("<" | "<_" | "=/=", _) => cx
            .condition(formula)
            .or_else(|| settle_fully(cx, formula))
            .or_else(|| postpone(cx, formula)),
        _ => cx.condition(formula).or_else(|| settle_fully(cx, formula)),
    })
}

/// Requires `part C_ whole`. If a subgoal is left about a member, it speaks of `variable`.
pub fn require_subset(
    cx: &mut Reasoner,
    part: TermId,
    whole: TermId,
    variable: Option<TermId>,
) -> Option<Fact> {
    let goal = cx.make("C_", &[part, whole])?;
    if let Some(inclusion) = sets::subset(cx, part, whole) {
        return Some(inclusion);
    }
    let inclusion = sets::subset_by_members(cx, goal, variable).or_else(|| postpone(cx, goal))?;
    // A proof with a subgoal under a binder is not remembered outside it.
    cx.learn(inclusion);
    Some(inclusion)
}

/// Asks all the procedures, and takes only a proof that leaves nothing to the search.
pub fn settle_fully(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    if cx.is_aside {
        return None;
    }
    let fact = cx.with_share(4, |cx| cx.settle(formula))?;
    if cx.facts[fact.id].hole.is_some() { None } else { Some(fact) }
}

fn require_member(cx: &mut Reasoner, formula: TermId, term: TermId, set: TermId) -> Option<Fact> {
    if let Some(fact) = cx.known(formula) {
        return Some(fact);
    }
    if matches!(cx.read(set).name, "ZZ>=" | "_V") {
        let short = |cx: &mut Reasoner| {
            SHORT_WAYS.iter().find_map(|statement| cx.conclude(statement, formula, &[]))
        };
        if let Some(fact) = cx.with_effort(0, short) {
            return Some(fact);
        }
    }
    if let Some(fact) = cx.condition(formula) {
        return Some(fact);
    }
    if let Some(value) = value_in_range(cx, term) {
        cx.learn(value);
        if let Some(fact) = cx.condition(formula) {
            return Some(fact);
        }
    }
    if let ("rab", &[variable, _, condition]) = cx.read(set).parts() {
        let instance = substitution::instance(cx, variable, term, condition)?;
        let statement = "A e. B & ps & ( x = A -> ( ph <-> ps ) ) => A e. { x e. B | ph }";
        return law_to(cx, statement, formula, &[instance]);
    }
    for statement in PARTS {
        let Some(schema) = cx.schema(statement) else { continue };
        if cx.matching(&schema, &schema.conclusion, formula).is_some() {
            return law_to(cx, statement, formula, &[]);
        }
    }
    if cx.name(set) == "_V" {
        let is_membership = |it: &Fact| cx.name(it.formula) == "e." && cx.sides(*it)[0] == term;
        let given = cx.given().into_iter().find(is_membership);
        let member = given.or_else(|| cx.membership(term, "CC").and_then(|it| require(cx, it)))?;
        return cx.by("A e. B => A e. _V", &[member]);
    }
    postpone(cx, formula)
}

/// That ``( F ` A )`` or `( A F B )` is in the range that is given for `F`.
fn value_in_range(cx: &mut Reasoner, term: TermId) -> Option<Fact> {
    let (function, statement) = match cx.read(term).parts() {
        ("`", &[function, _]) => (function, "A e. B & F : B --> C => ( F ` A ) e. C"),
        ("operation", &[_, function, _]) => {
            (function, "A e. C & B e. D & F : ( C X. D ) --> E => ( A F B ) e. E")
        }
        _ => return None,
    };
    let signature = signature_of(cx, function)?;
    law_for(cx, statement, term, &[signature])
}

/// `F : A --> B`, where that is given, or that `F` is continuous.
pub fn signature_of(cx: &mut Reasoner, function: TermId) -> Option<Fact> {
    for fact in cx.given() {
        match cx.read(fact.formula).parts() {
            ("-->", &[own, ..]) if own == function => return Some(fact),
            ("e.", &[own, _]) if own == function => {
                if let Some(signature) = cx.by("F e. ( A -cn-> B ) => F : A --> B", &[fact]) {
                    return Some(signature);
                }
            }
            _ => {}
        }
    }
    None
}

/// Leaves a formula to the search. It is posed outside the binders if it does not depend on them.
fn postpone(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    if cx.node(formula).rigid == 0 || cx.is_spent() {
        return None;
    }
    let Postponing { outer, room, .. } = *cx.memo.state_mut();
    if room == 0 {
        cx.memo.state_mut::<Postponing>().is_wanted = true;
        return None;
    }
    let outside = &cx.facts[outer].assumed;
    let mut inside = cx.facts[cx.scope()].assumed.iter().filter(|it| !outside.contains(it));
    let is_bound = inside.any(|&assumption| match cx.read(assumption).parts() {
        ("e.", &[variable, _]) => !cx.are_disjoint(variable, formula),
        _ => true,
    });
    let scope = if is_bound { cx.scope() } else { outer };
    let fact = cx.within(scope, |cx| {
        cx.known(formula).or_else(|| {
            cx.memo.state_mut::<Postponing>().room -= 1;
            cx.postpone(formula)
        })
    })?;
    cx.learn(fact);
    Some(fact)
}

/// Runs `prove` under an assumption such as `x e. A`, with all that it says about `x`.
pub fn under(
    cx: &mut Reasoner,
    assumption: TermId,
    prove: impl FnOnce(&mut Reasoner) -> Option<Fact>,
) -> Option<Fact> {
    let fact = inside(cx, assumption, prove)?;
    Some(cx.discharge(assumption, fact))
}

/// The same, for work whose result is no implication.
pub fn inside<T>(
    cx: &mut Reasoner,
    assumption: TermId,
    work: impl FnOnce(&mut Reasoner) -> Option<T>,
) -> Option<T> {
    let scope = cx.scope_for(assumption)?;
    cx.within(scope, |cx| {
        for leaf in cx.theory.syntax.leaves(&cx.context.terms, assumption) {
            if let Some(fact) = cx.known(leaf) {
                sets::learn_about_member(cx, fact);
            }
        }
        work(cx)
    })
}

/// The equation between a sum, a mapping or an integral and the same with its body converted.
pub fn convert_body(
    cx: &mut Reasoner,
    term: TermId,
    convert: &mut dyn FnMut(&mut Reasoner, TermId) -> Option<Fact>,
) -> Option<Fact> {
    let assumption = cx.bound_membership(term)?;
    let body = cx.operands(term)[if cx.name(term) == "S." { 1 } else { 2 }];
    let equation = inside(cx, assumption, |cx| convert(cx, body))?;
    if cx.result(equation) == body {
        return cx.reflexive(term);
    }
    cx.on_body(term, &mut |_, _| Some(equation))
}

/// A fact with one operand, which is a side of `equation`, replaced by the other side.
pub fn restate(cx: &mut Reasoner, fact: Fact, equation: Fact) -> Option<Fact> {
    let [left, right] = cx.sides(equation);
    let mut operands = cx.operands(fact.formula);
    let operand = operands.iter_mut().find(|it| **it == left || **it == right)?;
    *operand = if *operand == left { right } else { left };
    let goal = cx.rebuilt(fact.formula, &operands);
    cx.transfer(goal, fact, equation)
}
