//! Equal parts give equal wholes: congruence, instances of a formula, and what builds on those.

use super::{Fact, Reasoner, Rule, introduction};
use crate::index::Goal;
use crate::term::{Head, TermId};

pub struct Congruence;

impl Rule for Congruence {
    fn name(&self) -> &'static str {
        "congruence"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        let ("=" | "<->", &[a, b]) = cx.read(cx.claim(goal)).parts() else { return None };
        (cx.node(a).head == cx.node(b).head).then_some(0.0)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        matches!(cx.name(formula), "=" | "<->").then_some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_congruence(cx, formula)
    }

    /// An unknown right side under an antecedent `x = A` becomes the instance of the left side.
    fn instances(&self, cx: &mut Reasoner, goal: Goal) -> Vec<Fact> {
        Vec::from_iter(fill_in(cx, goal))
    }
}

pub struct Instance;

impl Rule for Instance {
    fn name(&self) -> &'static str {
        "instance"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        (!introduction::is_introduced(cx, formula)).then_some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_instance(cx, formula)
    }
}

fn fill_in(cx: &mut Reasoner, goal: Goal) -> Option<Fact> {
    let (antecedent, claim) = cx.theory.implication(&cx.context.terms, goal.term)?;
    let left = known_side(cx, goal, claim)?;
    let last = if cx.name(antecedent) == "and" { cx.operands(antecedent)[1] } else { antecedent };
    let ("=", &[class, value]) = cx.read(last).parts() else { return None };
    if cx.name(class) != "setvar" {
        return None;
    }
    let instance = cx.substituted(left, class, value);
    settle_with(cx, goal, instance)
}

/// The left side of `claim`, if that is an equation whose right side is all that `goal` leaves open.
pub fn known_side(cx: &Reasoner, goal: Goal, claim: TermId) -> Option<TermId> {
    let ("=" | "<->", &[left, right]) = cx.read(claim).parts() else { return None };
    let antecedent = cx.theory.implication(&cx.context.terms, goal.term).map(|sides| sides.0);
    let is_ground = antecedent.into_iter().chain([left]).all(|term| !cx.node(term).open);
    (goal.variables == 1 && is_ground && matches!(cx.node(right).head, Head::Work(..)))
        .then_some(left)
}

/// Proves a goal whose only work variable has this value.
pub fn settle_with(cx: &mut Reasoner, goal: Goal, value: TermId) -> Option<Fact> {
    let instance = cx.context.terms.instantiate(goal.term, &[value]);
    cx.enter_goal();
    cx.settle(instance)
}

/// Proves an equation or an equivalence whose sides differ only in parts that are known to be
/// equal, and in the names of bound variables.
pub fn by_congruence(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("=" | "<->", &[a, b]) = cx.read(goal).parts() else { return None };
    could_be_congruent(cx, a, b).then(|| congruence(cx, a, b))?
}

fn known_equal(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<(Fact, bool)> {
    let straight = cx.equation(a, b)?;
    let turned = cx.equation(b, a)?;
    cx.known(straight).map(|fact| (fact, false)).or_else(|| Some((cx.known(turned)?, true)))
}

/// A quick look, which writes no step.
fn could_be_congruent(cx: &mut Reasoner, a: TermId, b: TermId) -> bool {
    if a == b || cx.is_setvar(a) {
        return a == b;
    }
    let mut pairs = cx.operands(a).into_iter().zip(cx.operands(b));
    known_equal(cx, a, b).is_some()
        || cx.node(a).head == cx.node(b).head
            && (renames(cx, a, b).is_some() && cx.node(a).shape == cx.node(b).shape
                || pairs.all(|(a, b)| could_be_congruent(cx, a, b)))
}

/// The place of the bound variable in which two terms of one syntax differ.
fn renames(cx: &Reasoner, a: TermId, b: TermId) -> Option<usize> {
    let mut pairs = cx.operands(a).into_iter().zip(cx.operands(b));
    pairs.position(|(a, b)| a != b && cx.is_setvar(a)).filter(|_| cx.name(a) != "setvar")
}

fn congruence(cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Fact> {
    if a == b {
        return cx.reflexive(a);
    } else if let Some((fact, is_turned)) = known_equal(cx, a, b) {
        return if is_turned { cx.symmetric(fact) } else { Some(fact) };
    } else if cx.node(a).head != cx.node(b).head || cx.is_setvar(a) {
        return None;
    }
    if let Some(place) = renames(cx, a, b) {
        let renamed = rename(cx, a, place, cx.operands(b)[place])?;
        return cx.then(renamed, |cx, renamed| congruence(cx, renamed, b));
    }
    let targets = cx.operands(b);
    let equation = cx.on_operands(a, &mut |cx, place, own| {
        if own == targets[place] { None } else { congruence(cx, own, targets[place]) }
    })?;
    (cx.result(equation) == b).then_some(equation)
}

/// The equation between `term` and the same with `new` for the variable that it binds at `place`.
pub fn rename(cx: &mut Reasoner, term: TermId, place: usize, new: TermId) -> Option<Fact> {
    let operands = cx.operands(term);
    let last = operands.len() - 1;
    let before = cx.variable_names(term)?;
    let mut after = before.clone();
    after[place] = "y";
    after[last] = if cx.is_formula(operands[last]) { "ps" } else { "Z" };
    let bodies = cx.spell_equation(operands[last], before[last], after[last]);
    let [left, right] = [cx.spell_syntax(term, &before)?, cx.spell_syntax(term, &after)?];
    let wholes = cx.spell_equation(term, &left, &right);
    let statement = format!("( {} = y -> {bodies} ) => {wholes}", before[place]);
    let class = cx.make("setvar", &[new])?;
    let instance = instance(cx, operands[place], class, operands[last])?;
    cx.rewrite_by(&statement, term, &[instance])
}

/// `( x = value -> ( body <-> its instance ) )`, or the same for a class, without an assumption.
pub fn instance(cx: &mut Reasoner, variable: TermId, value: TermId, body: TermId) -> Option<Fact> {
    let class = cx.make("setvar", &[variable])?;
    let equation = cx.make("=", &[class, value])?;
    cx.substitution(equation, body)
}

/// The instance at `value` of a fact `A. x e. D body`.
pub fn specialise(cx: &mut Reasoner, universal: Fact, value: TermId) -> Option<Fact> {
    let ("A.", &[variable, domain, body]) = cx.read(universal.formula).parts() else {
        return None;
    };
    let inside = cx.make("e.", &[value, domain]).and_then(|formula| cx.condition(formula))?;
    if cx.make("setvar", &[variable]) == Some(value) {
        return cx.by("x e. D & A. x e. D ph => ph", &[inside, universal]);
    }
    let instance = instance(cx, variable, value, body)?;
    cx.by(
        "( x = A -> ( ph <-> ps ) ) & A e. D & A. x e. D ph => ps",
        &[instance, inside, universal],
    )
}

/// Proves a goal from a given `A. x e. D body` of which it is an instance.
pub fn by_instance(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    cx.given().into_iter().find_map(|fact| {
        let ("A.", &[variable, _, body]) = cx.read(fact.formula).parts() else { return None };
        let class = cx.make("setvar", &[variable])?;
        let value = counterpart(cx, body, goal, class)?;
        (cx.substituted(body, class, value) == goal).then(|| specialise(cx, fact, value))?
    })
}

/// What stands in `term` where `part` first stands in `pattern`.
pub fn counterpart(cx: &Reasoner, pattern: TermId, term: TermId, part: TermId) -> Option<TermId> {
    if pattern == part {
        return Some(term);
    }
    let pairs = cx.operands(pattern).into_iter().zip(cx.operands(term));
    let mut pairs = pairs.filter(|_| cx.node(pattern).head == cx.node(term).head);
    pairs.find_map(|(pattern, term)| counterpart(cx, pattern, term, part))
}
