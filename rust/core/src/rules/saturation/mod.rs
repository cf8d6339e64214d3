//! Works a goal out from its facts, as Lean's `grind` and Isabelle's `auto` do.
//!
//! It takes every `E.` that is given, and takes the goal's logic apart. At an atomic goal it adds a
//! generation of instances, of the universal facts and of the lemmas that a policy expects, and asks
//! the other procedures. After a few generations it guesses a witness, or splits into cases. Only
//! then does it argue by contradiction, which a database without that lemma never allows.

mod arguments;
mod instances;
mod lemmas;
mod unfolding;
mod witnesses;

use instances::KnownTerms;
use rustc_hash::FxHashSet;

use super::quantifiers::{self, Quantified};
use super::{Fact, Reasoner, Rule, equality, simplifier};
use crate::term::TermId;

pub struct Saturation;

impl Rule for Saturation {
    fn name(&self) -> &'static str {
        "saturation"
    }

    fn prove_thoroughly(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        saturate(cx, formula)
    }
}

pub fn saturate(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    let depth = cx.settings.context.depth.0[usize::from(cx.effort)];
    let branch = Branch { depth, ..Branch::default() };
    // The library's instances may drown what follows from the facts alone, so that is tried first.
    let alone = cx.with_share(2, |cx| cx.privately(|cx| prove(cx, formula, branch.clone())));
    alone.or_else(|| cx.privately(|cx| prove(cx, formula, Branch { uses_lemmas: true, ..branch })))
}

/// What has been done on the way to a goal.
#[derive(Clone, Default)]
struct Branch {
    /// The facts that have been unfolded or taken apart, and the formulas that have been split on.
    done: FxHashSet<TermId>,
    /// Each universal fact with the values that it has been given.
    instantiated: FxHashSet<(TermId, Vec<TermId>)>,
    /// The objects that given `E.` have brought in.
    obtained: Vec<TermId>,
    /// The facts that only a lemma suggests. What such an `E.` brings in is seldom a witness.
    suggested: FxHashSet<TermId>,
    generation: u32,
    /// Whether the lemmas that a policy expects join the facts.
    uses_lemmas: bool,
    /// How many more case splits and witnesses may follow.
    depth: u32,
}

fn prove(cx: &mut Reasoner, goal: TermId, mut branch: Branch) -> Option<Fact> {
    if let Some(fact) = cx.known(goal) {
        return Some(fact);
    }
    cx.burn(50 + branch.done.len())?;
    cx.nested(|cx| {
        if let Some(existence) = take_in_facts(cx, &mut branch) {
            return quantifiers::obtain(cx, existence, goal, &mut |cx, some| {
                let mut branch = branch.clone();
                if !branch.suggested.contains(&existence.formula) {
                    branch.obtained.extend(some.class(cx));
                }
                prove(cx, goal, branch)
            });
        }
        let mut go_on =
            |cx: &mut Reasoner, part| cx.privately(|cx| prove(cx, part, branch.clone()));
        match cx.read(goal).parts() {
            ("->", &[antecedent, consequent]) => {
                cx.assuming(antecedent, |cx, _| go_on(cx, consequent))
            }
            ("and" | "and3", _) => cx.conjoin(goal, &mut go_on),
            ("A." | "all", _) => quantifiers::generalise(cx, goal, &mut go_on),
            _ => prove_atom(cx, goal, branch),
        }
    })
}

/// Learns each new fact in plainer words. Returns an existential one, if it meets any.
fn take_in_facts(cx: &mut Reasoner, branch: &mut Branch) -> Option<Fact> {
    let mut place = 0;
    while let Some(known) = cx.facts[cx.scope()].facts.get(place) {
        let fact = cx.fact(known.deduction);
        place += 1;
        if matches!(cx.name(fact.formula), "->" | "and" | "and3" | "or")
            || !branch.done.insert(fact.formula)
        {
            continue;
        }
        cx.burn(20)?;
        if matches!(cx.name(fact.formula), "E." | "some") {
            return Some(fact);
        }
        // A definition is unfolded where it is used, so its own statement is left alone.
        let is_definition = cx.facts[fact.id].used.is_empty() && cx.name(fact.formula) == "=";
        let is_atomic = Quantified::of(cx, fact.formula).is_none();
        if is_atomic
            && !is_definition
            && let Some(equivalence) = simplified(cx, fact.formula)
            && let Some(simpler) = cx.across(fact, equivalence)
        {
            cx.learn(simpler);
        }
        if let Some(plainer) = cx.with_effort(0, |cx| unfolding::plainer(cx, fact)) {
            cx.learn(plainer);
        }
    }
    None
}

/// The conversion that simplifies a formula, and writes its arguments in the one way.
fn simplified(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    cx.with_share(4, |cx| {
        cx.with_effort(1, |cx| cx.in_turn(formula, simplifier::simplify, arguments::respell))
    })
}

/// A goal that no introduction takes apart.
fn prove_atom(cx: &mut Reasoner, goal: TermId, mut branch: Branch) -> Option<Fact> {
    if let Some(fact) = at_once(cx, goal) {
        return Some(fact);
    }
    let simpler = if branch.done.insert(goal) || branch.generation == 0 {
        simplified(cx, goal)
    } else {
        None
    };
    if let Some(equivalence) = simpler {
        let fact = cx.with_share(2, |cx| {
            cx.privately(|cx| prove(cx, cx.result(equivalence), branch.clone()))
        });
        if let Some(fact) = fact {
            return cx.across(fact, equivalence);
        }
    }
    if let Some(fact) = cx.with_share(2, |cx| by_meaning(cx, goal, &branch)) {
        return Some(fact);
    }
    // What is given often makes the witness, and instances would only blur them.
    if branch.generation == 0
        && branch.depth > 0
        && let Some(fact) =
            by_witnesses(cx, goal, &Branch { depth: branch.depth - 1, ..branch.clone() })
    {
        return Some(fact);
    }
    let generations = cx.settings.context.generations.0[usize::from(cx.effort)];
    let mut asked_at = None;
    loop {
        let count = cx.facts[cx.scope()].facts.len();
        if asked_at != Some(count) {
            if let Some(fact) = by_procedures(cx, goal, 1) {
                return Some(fact);
            }
            asked_at = Some(cx.facts[cx.scope()].facts.len());
        }
        if branch.generation >= generations || cx.is_spent() {
            break;
        }
        add_generation(cx, goal, &mut branch);
        if let Some(existence) = take_in_facts(cx, &mut branch) {
            branch.done.remove(&existence.formula);
            return prove(cx, goal, branch);
        }
        if let Some(fact) = at_once(cx, goal) {
            return Some(fact);
        }
    }
    let found = if cx.effort >= 2 { by_procedures(cx, goal, cx.effort) } else { None };
    branch.depth = match branch.depth.checked_sub(1) {
        Some(depth) if found.is_none() => depth,
        _ => return found,
    };
    let found = cx.with_share(2, |cx| by_witnesses(cx, goal, &branch));
    let found = found.or_else(|| cx.with_share(2, |cx| by_splitting(cx, goal, &branch)));
    found.or_else(|| by_denial(cx, goal, branch))
}

/// Closes a goal by the equalities, or by a contradiction among the facts.
fn at_once(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let found = cx.known(goal).or_else(|| equality::by_equalities(cx, goal));
    found.or_else(|| equality::by_contradiction(cx, goal))
}

/// Proves the condition of an instance.
fn side_goal(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    cx.conjoin(formula, &mut |cx, part| {
        cx.condition(part).or_else(|| equality::by_equalities(cx, part))
    })
}

fn by_procedures(cx: &mut Reasoner, goal: TermId, effort: u8) -> Option<Fact> {
    if matches!(cx.name(goal), "E." | "some") && effort > 1 {
        return None;
    }
    cx.with_share(2, |cx| {
        arguments::share_congruences(cx);
        cx.with_effort(effort, |cx| cx.settle(goal)).filter(|fact| cx.facts[fact.id].hole.is_none())
    })
}

/// Proves a goal through what it means.
fn by_meaning(cx: &mut Reasoner, goal: TermId, branch: &Branch) -> Option<Fact> {
    let mut go_on = |cx: &mut Reasoner, part| cx.privately(|cx| prove(cx, part, branch.clone()));
    if let Some(fact) = cx.with_effort(0, |cx| cx.condition(goal)) {
        return Some(fact);
    }
    match cx.read(goal).parts() {
        ("<->", _) => {
            return cx.conclude_by(
                "( ph -> ps ) & ( ps -> ph ) => ( ph <-> ps )",
                goal,
                &mut go_on,
            );
        }
        ("-.", _) => return cx.conclude_by("( ph -> F. ) => -. ph", goal, &mut go_on),
        ("=", &[a, b]) if cx.name(a) == "|->" || cx.name(b) == "|->" => {
            return as_mappings(cx, a, b, &mut go_on);
        }
        _ => {}
    }
    let meaning = unfolding::unfold(cx, goal).or_else(|| unfolding::extensionality(cx, goal))?;
    let fact = go_on(cx, cx.result(meaning))?;
    cx.across(fact, meaning)
}

/// Proves two functions equal at each argument, where one of them is a mapping.
fn as_mappings(
    cx: &mut Reasoner,
    a: TermId,
    b: TermId,
    prove: quantifiers::Continuation,
) -> Option<Fact> {
    if cx.name(a) != "|->" {
        let turned = as_mappings(cx, b, a, prove)?;
        return cx.symmetric(turned);
    }
    let &[variable, domain, _] = &cx.operands(a)[..] else { return None };
    let other = if cx.name(b) == "|->" && cx.operands(b)[0] != variable {
        super::substitution::rename(cx, b, 0, variable)?
    } else if cx.name(b) == "|->" {
        cx.reflexive(b)?
    } else {
        let function = cx.matches("( F |` C )", b).map_or(b, |values| values[1]);
        let pointwise = cx.build("( x e. A |-> ( F ` x ) )", &[domain, function, variable])?;
        let equation = cx.make("=", &[b, pointwise])?;
        let laws = [
            "F : A --> B & C C_ A => ( F |` C ) = ( x e. C |-> ( F ` x ) )",
            "F Fn A => F = ( x e. A |-> ( F ` x ) )",
        ];
        laws.into_iter().find_map(|law| cx.conclude_inferring(law, equation))?
    };
    let targets = cx.operands(cx.result(other));
    let mut convert = |cx: &mut Reasoner, place: usize, own| {
        let equation = cx.make("=", &[own, targets[place]]).filter(|_| own != targets[place])?;
        prove(cx, equation)
    };
    let converted = cx.on_operands(a, &mut convert).or_else(|| cx.reflexive(a))?;
    cx.meet(converted, other)
}

/// Learns one generation of instances, and the consequents of the implications that then apply.
fn add_generation(cx: &mut Reasoner, goal: TermId, branch: &mut Branch) {
    branch.generation += 1;
    let known = KnownTerms::new(cx, goal);
    let mut new = Vec::new();
    for fact in cx.given() {
        let Some(universal) = instances::as_universal(cx, fact) else { continue };
        let mut is_new =
            |tuple: &[TermId]| branch.instantiated.insert((fact.formula, tuple.to_vec()));
        let mut found = instances::instances(cx, universal, &known, false, &mut is_new);
        // The first generation has the fewest members to make simple terms of.
        let is_bold = if branch.generation == 1 { cx.effort > 1 } else { found.is_empty() };
        if is_bold {
            found.extend(instances::instances(cx, universal, &known, true, &mut is_new));
        }
        new.extend(found);
    }
    for instance in new {
        tracing::debug!(formula = cx.spell(instance.formula), "adding an instance");
        let respelt = cx.with_effort(0, |cx| arguments::respell(cx, instance.formula));
        let fact =
            respelt.and_then(|equivalence| cx.across(instance, equivalence)).unwrap_or(instance);
        cx.learn(fact);
    }
    let mut suggested = Vec::new();
    if branch.uses_lemmas {
        suggested = cx.with_share(3, |cx| lemmas::likely_facts(cx, &known));
    }
    for fact in suggested {
        let before = cx.facts[cx.scope()].formulas.len();
        cx.learn(fact);
        branch.suggested.extend(&cx.facts[cx.scope()].formulas[before..]);
    }
    while cx.with_share(3, propagate) {}
}

/// Learns what the given implications and disjunctions force, and says whether there was any.
fn propagate(cx: &mut Reasoner) -> bool {
    let before = cx.facts[cx.scope()].facts.len();
    for fact in cx.given() {
        let (name @ ("->" | "or" | "<->"), &[a, b]) = cx.read(fact.formula).parts() else {
            continue;
        };
        let is_hypothesis = cx.facts[fact.id].used.is_empty() && name == "->";
        let is_settled =
            cx.known(b).is_some() && name != "<->" || name == "or" && cx.known(a).is_some();
        if is_hypothesis || is_settled {
            continue;
        }
        let holds = |cx: &mut Reasoner, formula| cx.with_effort(1, |cx| side_goal(cx, formula));
        let fails = |cx: &mut Reasoner, formula| denial(cx, formula);
        let forced =
            match name {
                "->" => match holds(cx, a) {
                    Some(minor) => cx.detach(minor, fact),
                    None => fails(cx, b)
                        .and_then(|it| cx.by("-. ps & ( ph -> ps ) => -. ph", &[it, fact])),
                },
                "<->" => holds(cx, a).or_else(|| holds(cx, b)).and_then(|it| cx.across(it, fact)),
                _ => match fails(cx, a) {
                    Some(denied) => cx.by(r"-. ph & ( ph \/ ps ) => ps", &[denied, fact]),
                    None => fails(cx, b)
                        .and_then(|it| cx.by(r"-. ps & ( ph \/ ps ) => ph", &[it, fact])),
                },
            };
        if let Some(forced) = forced {
            cx.learn(forced);
        }
    }
    cx.facts[cx.scope()].facts.len() > before
}

/// The negation of a formula, if the equalities give it.
fn denial(cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
    if let ("-.", &[inner]) = cx.read(formula).parts() {
        let fact = cx.known(inner).or_else(|| equality::by_equalities(cx, inner))?;
        return cx.by("ph => -. -. ph", &[fact]);
    }
    let negation = cx.make("-.", &[formula])?;
    cx.known(negation).or_else(|| equality::by_equalities(cx, negation))
}

fn by_witnesses(cx: &mut Reasoner, goal: TermId, branch: &Branch) -> Option<Fact> {
    if !matches!(cx.name(goal), "E." | "some") {
        return None;
    }
    let most = cx.settings.context.witnesses.0[usize::from(cx.effort)];
    let branch = Branch { generation: 0, depth: branch.depth.min(2), ..branch.clone() };
    let mut go_on = |cx: &mut Reasoner, part| cx.privately(|cx| prove(cx, part, branch.clone()));
    let candidates = witnesses::candidates(cx, goal, &branch.obtained);
    candidates.into_iter().take(most).find_map(|witness| {
        tracing::debug!(goal = cx.spell(goal), witness = cx.spell(witness), "trying a witness");
        cx.with_share(4, |cx| quantifiers::by_witness(cx, goal, witness, &mut go_on))
    })
}

fn by_splitting(cx: &mut Reasoner, goal: TermId, branch: &Branch) -> Option<Fact> {
    let mut branch = branch.clone();
    let cases = next_split(cx, goal, &mut branch)?;
    // The new assumption may bring new terms.
    branch.generation = branch.generation.saturating_sub(1);
    branch.done.remove(&goal);
    cx.by_disjunction(cases, &mut |cx| cx.privately(|cx| prove(cx, goal, branch.clone())))
}

/// A disjunction of which neither side is known: a given one, an implication, or the condition of an `if`.
fn next_split(cx: &mut Reasoner, goal: TermId, branch: &mut Branch) -> Option<Fact> {
    let mut given = cx.given();
    given.retain(|it| !branch.done.contains(&it.formula));
    given.sort_by_key(|it| (cx.name(it.formula) != "or", cx.node(it.formula).size));
    let known = KnownTerms::new(cx, goal);
    let choice = known.all.iter().find(|&&it| cx.name(it) == "if" && !branch.done.contains(&it));
    if let Some(&choice) = choice.filter(|_| branch.obtained.is_empty()) {
        branch.done.insert(choice);
        return cx.by_with(r"=> ( ph \/ -. ph )", &cx.operands(choice)[..1], &[]);
    }
    for fact in given {
        let cases = match cx.read(fact.formula).parts() {
            ("or", _) => Some(fact),
            ("->", _) if !cx.facts[fact.id].used.is_empty() => {
                cx.by(r"( ph -> ps ) => ( -. ph \/ ps )", &[fact])
            }
            _ => None,
        };
        if let Some(cases) = cases
            && cx.sides(cases).iter().all(|&side| cx.known(side).is_none())
        {
            branch.done.insert(fact.formula);
            return Some(cases);
        }
    }
    None
}

/// Assumes that the goal is false, or the first side of a disjunction. Arithmetic does that by itself.
fn by_denial(cx: &mut Reasoner, goal: TermId, branch: Branch) -> Option<Fact> {
    let statement = match cx.read(goal).name {
        "or" => r"( -. ph -> ps ) => ( ph \/ ps )",
        "=/=" => "-. A = B => A =/= B",
        "F." | "<" | "<_" | "<->" | "-." => return None,
        _ => "( -. ph -> F. ) => ph",
    };
    let branch = Branch { generation: 0, ..branch };
    cx.conclude_by(statement, goal, &mut |cx, premise| prove(cx, premise, branch.clone()))
}
