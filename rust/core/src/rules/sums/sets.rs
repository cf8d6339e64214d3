//! What the domains of binders need: inclusions, finiteness, and what a member satisfies.

use super::conditions::{law_to, require, restate, under};
use crate::rules::reasoner::{NUMBER_SETS, Question};
use crate::rules::{Fact, Reasoner, substitution};
use crate::term::TermId;

/// For each kind of set, what makes it finite.
const FINITE: &[(&str, &str)] = &[
    ("singleton", "=> { A } e. Fin"),
    ("pair", "=> { A , B } e. Fin"),
    ("triple", "=> { A , B , C } e. Fin"),
    ("u.", "A e. Fin & B e. Fin => ( A u. B ) e. Fin"),
    ("i^i", "A e. Fin => ( A i^i B ) e. Fin"),
    (r"\", r"A e. Fin => ( A \ B ) e. Fin"),
    ("X.", "A e. Fin & B e. Fin => ( A X. B ) e. Fin"),
    ("operation", "A e. Fin & B e. Fin => ( A ^m B ) e. Fin"),
    ("", "A e. Fin => ~P A e. Fin"),
];

/// For each kind of set, a larger one.
const SUPERSETS: &[(&str, &str)] = &[
    ("i^i", "=> ( A i^i B ) C_ A"),
    ("i^i", "=> ( A i^i B ) C_ B"),
    (r"\", r"=> ( A \ B ) C_ A"),
    ("rab", "=> { x e. A | ph } C_ A"),
    ("(,)", "=> ( A (,) B ) C_ RR"),
    ("(,)", "=> ( A (,) B ) C_ ( A [,] B )"),
    ("[,]", "A e. RR & B e. RR => ( A [,] B ) C_ RR"),
    ("ZZ>=", "=> ( ZZ>= ` A ) C_ ZZ"),
    ("ZZ", "=> ZZ C_ RR"),
    ("RR+", "=> RR+ C_ RR"),
    ("RR", "=> RR C_ CC"),
];

/// Proves `set e. Fin` from the set's parts, or from a finite set that holds it.
pub fn finite(cx: &mut Reasoner, goal: TermId, set: TermId) -> Option<Fact> {
    let name = cx.read(set).name;
    let mut own = FINITE.iter().filter(|entry| entry.0 == name);
    if let Some(fact) = own.find_map(|(_, statement)| cx.conclude(statement, goal, &[])) {
        return Some(fact);
    }
    let mut inclusions = supersets(cx, set).into_iter();
    inclusions.find_map(|inclusion| cx.by("A e. Fin & B C_ A => B e. Fin", &[inclusion]))
}

/// The inclusions with `set` on their left that are given, or that its notation shows.
fn supersets(cx: &mut Reasoner, set: TermId) -> Vec<Fact> {
    let mut inclusions = cx.given();
    inclusions.retain(|&fact| cx.name(fact.formula) == "C_" && cx.sides(fact)[0] == set);
    let name = cx.read(set).name;
    for (_, statement) in SUPERSETS.iter().filter(|entry| entry.0 == name) {
        inclusions.extend(cx.rewrite(statement, set));
    }
    inclusions
}

/// Proves `part C_ whole` by a chain of inclusions.
pub fn subset(cx: &mut Reasoner, part: TermId, whole: TermId) -> Option<Fact> {
    let goal = cx.make("C_", &[part, whole])?;
    if let Some(fact) = cx.known(goal).or_else(|| cx.in_library(goal)) {
        return Some(fact);
    } else if part == whole {
        return cx.conclude("=> A C_ A", goal, &[]);
    }
    cx.remembering(Question::named("subset"), goal, |cx| {
        let mut by_parts = |cx: &mut Reasoner, premise| {
            let ("C_", &[part, whole]) = cx.read(premise).parts() else { return None };
            subset(cx, part, whole)
        };
        if cx.name(part) == "u." {
            return cx.conclude_by("A C_ C & B C_ C => ( A u. B ) C_ C", goal, &mut by_parts);
        }
        let inclusions = supersets(cx, part);
        if let Some(&fact) = inclusions.iter().find(|fact| fact.formula == goal) {
            return Some(fact);
        }
        for first in inclusions {
            if let Some(second) = subset(cx, cx.result(first), whole) {
                return cx.by("A C_ B & B C_ C => A C_ C", &[first, second]);
            }
        }
        let unions = ["A C_ B => A C_ ( B u. C )", "A C_ C => A C_ ( B u. C )"];
        unions.iter().find_map(|statement| cx.conclude_by(statement, goal, &mut by_parts))
    })
}

/// Proves an inclusion between sets of numbers from what a member satisfies. The member is called
/// `variable`, if one is given and the sets do not depend on it.
pub fn subset_by_members(
    cx: &mut Reasoner,
    goal: TermId,
    variable: Option<TermId>,
) -> Option<Fact> {
    let ("C_", &[part, whole]) = cx.read(goal).parts() else { return None };
    if cx.read(part).name.is_empty() && cx.equations_for(part).is_empty() {
        return None;
    }
    let variable = variable.filter(|&it| cx.are_disjoint(it, goal));
    let variable = variable.or_else(|| cx.fresh_setvar(goal))?;
    let member = cx.make("setvar", &[variable])?;
    let assumption = cx.make("e.", &[member, part])?;
    let claim = cx.make("e.", &[member, whole])?;
    let each = under(cx, assumption, |cx| require(cx, claim))?;
    law_to(cx, "( x e. A -> x e. B ) => A C_ B", goal, &[each])
}

/// From a fact `x e. set` to the smallest set of numbers that holds all the listed members.
fn listed_number(cx: &mut Reasoner, fact: Fact, set: TermId) -> Option<Fact> {
    let statement = match cx.name(set) {
        "singleton" => "A e. D => { A } C_ D",
        "pair" => "A e. D & B e. D => { A , B } C_ D",
        _ => "A e. D & B e. D & C e. D => { A , B , C } C_ D",
    };
    NUMBER_SETS.iter().find_map(|name| {
        let numbers = cx.make(name, &[])?;
        let goal = cx.make("C_", &[set, numbers])?;
        let inclusion = cx.with_effort(0, |cx| cx.conclude(statement, goal, &[]))?;
        cx.by("A C_ B & C e. A => C e. B", &[inclusion, fact])
    })
}

/// Learns what follows from a fact `x e. A`, beyond what closure learns.
pub fn learn_about_member(cx: &mut Reasoner, fact: Fact) -> Option<()> {
    let ("e.", &[member, set]) = cx.read(fact.formula).parts() else { return None };
    if NUMBER_SETS.contains(&cx.name(set)) {
        return None;
    }
    let mut consequences = Vec::new();
    match cx.read(set).parts() {
        (r"\", _) => {
            consequences.extend(cx.by(r"A e. ( B \ C ) => A e. B", &[fact]));
            consequences.extend(cx.by(r"A e. ( B \ { C } ) => A =/= C", &[fact]));
        }
        ("rab", &[variable, _, condition]) => {
            consequences.extend(cx.by("A e. { x e. B | ph } => A e. B", &[fact]));
            let instance = substitution::instance(cx, variable, member, condition)?;
            let statement = "( x = A -> ( ph <-> ps ) ) & A e. { x e. B | ph } => ps";
            consequences.extend(cx.by(statement, &[instance, fact]));
        }
        ("singleton" | "pair" | "triple", _) => consequences.extend(listed_number(cx, fact, set)),
        ("", _) => {
            for equation in cx.equations_for(set) {
                consequences.extend(restate(cx, fact, equation));
            }
        }
        _ => {}
    }
    for inclusion in cx.given() {
        if cx.name(inclusion.formula) == "C_" && cx.sides(inclusion)[0] == set {
            consequences.extend(cx.by("A C_ B & C e. A => C e. B", &[inclusion, fact]));
        }
    }
    for consequence in consequences {
        let before = cx.facts[cx.scope()].facts.len();
        cx.learn(consequence);
        // A scope takes no fact twice, and none at all once it is full.
        if cx.facts[cx.scope()].facts.len() > before {
            cx.nested(|cx| learn_about_member(cx, consequence));
        }
    }
    Some(())
}
