//! Membership of the number sets, signs, and `=/= 0`. These are most side conditions.

mod laws;

use super::reasoner::NUMBER_SETS;
use super::{Fact, Reasoner, Rule, definitions};
use crate::term::TermId;

/// What is asked of a term, as the rules' conclusions spell it.
#[derive(Clone, Copy)]
enum Property {
    In(&'static str),
    /// `0 <` or `0 <_`, by the name of the relation.
    Sign(&'static str),
    Nonzero,
}

impl Property {
    /// The rules that conclude this.
    fn among(self, rules: &'static [&'static str]) -> impl Iterator<Item = &'static str> {
        rules.iter().copied().filter(move |rule| self.follows_from(rule))
    }

    /// Whether a rule concludes this. It saves parsing the others.
    fn follows_from(self, rule: &str) -> bool {
        match self {
            Self::In(set) => rule.strip_suffix(set).is_some_and(|rest| rest.ends_with(" e. ")),
            Self::Sign(relation) => {
                let conclusion = rule.rsplit('>').next().unwrap_or_default();
                let rest = conclusion.strip_prefix(" 0 ").or(conclusion.strip_prefix(" A "));
                rest.and_then(|rest| rest.strip_prefix(relation))
                    .is_some_and(|rest| rest.starts_with(' '))
            }
            Self::Nonzero => rule.ends_with("=/= 0") || rule.ends_with("=/= B"),
        }
    }
}

pub struct Closure;

impl Rule for Closure {
    fn name(&self) -> &'static str {
        "closure"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        cx.is_arithmetic(cx.claim(goal)).then_some(0.0)
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        matches!(cx.read(formula).name, "e." | "<" | "<_" | "=/=" | "or" | "=" | "||" | "-.")
            .then_some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        // Only a membership is worth the slower rules, since they come next for the others.
        let effort = if cx.name(formula) == "e." { cx.effort } else { 0 };
        cx.with_effort(effort, |cx| cx.condition(formula))
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        by_closure(cx, formula)
    }

    fn consequences(&self, cx: &mut Reasoner, fact: Fact) -> Vec<Fact> {
        plain_consequences(cx, fact)
    }
}

/// Proves a property of a term from its operands, from a stronger one, or from what is given.
pub fn by_closure(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let (term, property) = match cx.read(goal).parts() {
        ("e.", &[term, set]) => match cx.read(set).name {
            _ if cx.name(term) == "if" => {
                return cx.conclude("A e. C & B e. C => if ( ph , A , B ) e. C", goal, &[]);
            }
            "_V" => return exists(cx, goal, term),
            name if cx.node(set).size == 1 && (NUMBER_SETS.contains(&name) || name == "Fin") => {
                (term, Property::In(name))
            }
            name => {
                let rule = laws::INTO_SETS.iter().find(|entry| entry.0 == name);
                return by_range_of_function(cx, goal, term)
                    .or_else(|| cx.conclude(rule?.1, goal, &[]));
            }
        },
        (relation @ ("<" | "<_"), &[zero, term]) if cx.name(zero) == "0" => {
            (term, Property::Sign(relation))
        }
        ("=/=", &[term, zero]) if cx.name(zero) == "0" => (term, Property::Nonzero),
        ("<" | "<_", &[one, _]) | ("=/=", &[_, one])
            if cx.name(one) == "1" && cx.node(goal).rigid != 0 =>
        {
            return by_bound_on_one(cx, goal);
        }
        _ => return None,
    };
    property
        .among(laws::SHORT_CUTS)
        .find_map(|rule| conclude_from_known(cx, rule, goal))
        .or_else(|| by_operands(cx, goal, term, property))
        .or_else(|| by_range_of_function(cx, goal, term))
        .or_else(|| by_stronger_membership(cx, goal, term, property))
        .or_else(|| property.among(laws::WEAKENINGS).find_map(|rule| cx.conclude(rule, goal, &[])))
        .or_else(|| by_lower_bound(cx, goal))
        .or_else(|| by_sign(cx, goal, term, property))
        .or_else(|| by_equal_term(cx, goal, term, property))
}

/// Applies a rule of the term's own operation.
fn by_operands(cx: &mut Reasoner, goal: TermId, term: TermId, property: Property) -> Option<Fact> {
    let name = cx.read(term).name;
    let by_table = |cx: &mut Reasoner, table: &[(&str, &'static [&'static str])]| {
        let (_, rules) = table.iter().find(|entry| entry.0 == name)?;
        property.among(rules).find_map(|rule| cx.conclude_by(rule, goal, &mut of_operand))
    };
    cx.with_effort(0, |cx| by_table(cx, laws::SPECIAL_CASES))
        .or_else(|| by_table(cx, laws::BY_OPERATION))
}

/// Proves a premise about an operand. One without variables would otherwise be calculated, which
/// for a term such as ``( sqrt ` ( 3 ^ ; 2 0 ) )`` is far longer than to see that it is positive.
fn of_operand(cx: &mut Reasoner, premise: TermId) -> Option<Fact> {
    let (term, property) = match cx.read(premise).parts() {
        ("=/=", &[term, zero]) if cx.name(zero) == "0" => (term, Property::Nonzero),
        (relation @ ("<" | "<_"), &[zero, term]) if cx.name(zero) == "0" => {
            (term, Property::Sign(relation))
        }
        _ => return cx.condition(premise),
    };
    if cx.node(term).rigid == 0
        && cx.number(term).is_none()
        && let Some(fact) = by_stronger_membership(cx, premise, term, property)
    {
        return Some(fact);
    }
    cx.condition(premise)
}

/// Goes in one step from the set that the term's operation gives, as from ``( ! ` N ) e. NN`` to `CC`.
fn by_stronger_membership(
    cx: &mut Reasoner,
    goal: TermId,
    term: TermId,
    property: Property,
) -> Option<Fact> {
    if cx.node(term).size == 1 {
        return None;
    }
    let mut from_operands = |cx: &mut Reasoner, premise| {
        let ("e.", &[_, set]) = cx.read(premise).parts() else { return None };
        by_operands(cx, premise, term, Property::In(cx.name(set)))
    };
    let mut rules = property.among(laws::SHORT_CUTS);
    cx.with_effort(0, |cx| rules.find_map(|rule| cx.conclude_by(rule, goal, &mut from_operands)))
}

/// Compares a numeral with a term by a given lower bound on that, as in `0 < x` from `2 <_ x`.
fn by_lower_bound(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("<" | "<_", &[numeral, term]) = cx.read(goal).parts() else { return None };
    let mut bounds = Vec::new();
    for known in &cx.facts[cx.scope()].facts {
        if let ("<" | "<_", &[lower, upper]) = cx.read(known.formula).parts()
            && upper == term
            && lower != numeral
        {
            bounds.push(cx.fact(known.deduction));
        }
    }
    bounds.into_iter().find_map(|bound| {
        let mut rules = laws::FROM_LOWER_BOUNDS.iter();
        cx.with_effort(0, |cx| rules.find_map(|rule| cx.conclude(rule, goal, &[bound])))
    })
}

/// Shows that a term exceeds 1, reaches it or differs from it, as powers and logarithms ask.
fn by_bound_on_one(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut rules = laws::FROM_STRICT_BOUNDS.iter();
    by_lower_bound(cx, goal)
        .or_else(|| cx.with_effort(0, |cx| rules.find_map(|rule| cx.conclude(rule, goal, &[]))))
}

/// `term e. _V`
fn exists(cx: &mut Reasoner, goal: TermId, term: TermId) -> Option<Fact> {
    let mut rules = ["=> ( A F B ) e. _V", "=> ( F ` A ) e. _V", "=> x e. _V"].into_iter();
    rules.find_map(|rule| cx.conclude(rule, goal, &[])).or_else(|| {
        let member = NUMBER_SETS.iter().rev().find_map(|set| cx.member(term, set))?;
        cx.by("A e. B => A e. _V", &[member])
    })
}

/// Applies a rule with one premise, if that is known already.
fn conclude_from_known(cx: &mut Reasoner, statement: &str, goal: TermId) -> Option<Fact> {
    cx.conclude_by(statement, goal, &mut |cx, premise| cx.known(premise))
}

/// `( F ` A ) e. S`, where `F : D --> S` is given.
fn by_range_of_function(cx: &mut Reasoner, goal: TermId, term: TermId) -> Option<Fact> {
    let (("`", &[function, argument]), "e.") = (cx.read(term).parts(), cx.name(goal)) else {
        return None;
    };
    cx.given().into_iter().find_map(|fact| match cx.read(fact.formula).parts() {
        ("-->", &[own, domain, range]) if own == function && range == cx.operands(goal)[1] => {
            let inside =
                cx.make("e.", &[argument, domain]).and_then(|formula| cx.condition(formula))?;
            cx.by("F : B --> C & A e. B => ( F ` A ) e. C", &[fact, inside])
        }
        _ => None,
    })
}

/// Membership of a set of positive numbers, where the sign does not itself come from closure.
fn by_sign(cx: &mut Reasoner, goal: TermId, term: TermId, property: Property) -> Option<Fact> {
    let Property::In(set) = property else { return None };
    let (_, rule) = laws::SIGNED.iter().find(|entry| entry.0 == set)?;
    let zero = cx.small_numeral(0)?;
    let sign = cx.make(if set == "NN0" { "<_" } else { "<" }, &[zero, term])?;
    let sign = cx.known(sign).or_else(|| {
        cx.member(term, if set == "RR+" { "RR" } else { "ZZ" })?;
        cx.condition_without(&Closure, sign)
    })?;
    cx.conclude(rule, goal, &[sign])
}

/// Takes a property over from a term that is given to be equal, or from a definition.
fn by_equal_term(
    cx: &mut Reasoner,
    goal: TermId,
    term: TermId,
    property: Property,
) -> Option<Fact> {
    if !matches!(cx.read(term).name, "" | "`" | "setvar" | "operation") {
        return None;
    }
    let mut equations = cx.equations_for(term);
    equations.extend(definitions::unfold(cx, term));
    equations.into_iter().find_map(|equation| {
        let mut operands = cx.operands(goal);
        let place = if let Property::Sign(_) = property { operands.len() - 1 } else { 0 };
        operands[place] = cx.result(equation);
        let other = cx.rebuilt(goal, &operands);
        let fact = cx.condition(other)?;
        cx.transfer(goal, fact, equation)
    })
}

/// What a fact that has just been given says in plainer words.
pub fn plain_consequences(cx: &mut Reasoner, fact: Fact) -> Vec<Fact> {
    let rules: &[&str] = match cx.read(fact.formula).parts() {
        ("e.", &[_, set]) => {
            let name = cx.read(set).name;
            laws::OF_MEMBERS.iter().find(|entry| entry.0 == name).map_or(&[], |entry| entry.1)
        }
        (">", _) => &["A e. _V & B e. _V & A > B => B < A"],
        (">_", _) => &["A e. _V & B e. _V & A >_ B => B <_ A"],
        _ => &[],
    };
    cx.with_effort(0, |cx| rules.iter().filter_map(|rule| cx.by(rule, &[fact])).collect())
}
