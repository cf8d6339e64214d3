//! Membership of a subgroup: by a term's operands, or as a product of the members that are given.

use super::notation::Structure;
use super::{classes, words};
use crate::rules::normaliser::{Laws, TopOperation};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// By the slot of a term's operation, why the term is in the subgroup `C`.
const IN_SUBGROUP: &[(&str, &str)] = &[
    ("+g", "P = ( +g ` G ) & C e. ( SubGrp ` G ) & X e. C & Y e. C => ( X P Y ) e. C"),
    ("0g", "O = ( 0g ` G ) & C e. ( SubGrp ` G ) => O e. C"),
    ("invg", "N = ( invg ` G ) & C e. ( SubGrp ` G ) & X e. C => ( N ` X ) e. C"),
    ("-g", "D = ( -g ` G ) & C e. ( SubGrp ` G ) & X e. C & Y e. C => ( X D Y ) e. C"),
];

pub(super) fn by_operands(
    cx: &mut Reasoner,
    group: &Structure,
    goal: TermId,
    slot: &str,
) -> Option<Fact> {
    let ("e.", &[term, set]) = cx.read(goal).parts() else { return None };
    let operands = match group.read(cx, term) {
        TopOperation::Sum(a, b) | TopOperation::Difference(a, b) => vec![a, b],
        TopOperation::Negation(a) => vec![a],
        _ => Vec::new(),
    };
    let mut premises = Vec::new();
    for operand in operands {
        let inside = cx.make("e.", &[operand, set])?;
        premises.push(cx.condition(inside)?);
    }
    let (_, statement) = IN_SUBGROUP.iter().find(|entry| entry.0 == slot)?;
    group.conclude(cx, statement, goal, &premises)
}

/// Looks for a product of given members and their inverses that equals the term, the shortest
/// first.
pub(super) fn by_given_members(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("e.", &[term, set]) = cx.read(goal).parts() else { return None };
    let mut carrier = None;
    let mut members = Vec::new();
    for fact in cx.given() {
        match cx.read(fact.formula).parts() {
            ("e.", &[member, own]) if own == set => members.push(member),
            ("e.", &[own, class]) if own == set => {
                carrier = carrier.or(cx.matches("( SubGrp ` G )", class).map(|values| values[0]));
            }
            _ => {}
        }
    }
    let carrier = carrier?;
    classes::derive(cx);
    let group = Structure::new(cx, carrier)?;
    let mut generators = Vec::new();
    for member in members {
        let word = words::word_of(cx, &group, member)?;
        generators.push((words::inverse(&word), cx.make("`", &[group.part(b'N')?, member])?));
        generators.push((word, member));
    }
    let wanted = words::word_of(cx, &group, term)?;
    let mut products = generators.clone();
    for next in 0..cx.settings.algebra.max_subgroup_products {
        let (word, product) = products.get(next)?.clone();
        if words::joined(&group, &[&word]) == wanted {
            let same = group.normaliser().prove(cx, term, product)?;
            let inside = cx.make("e.", &[product, set])?;
            let inside = cx.condition(inside)?;
            return cx.by("X = Y & Y e. C => X e. C", &[same, inside]);
        }
        cx.burn(10 * generators.len())?;
        for (last_word, last) in &generators {
            let longer = words::joined(&group, &[&word, last_word]);
            products.push((longer, group.join(cx, b'P', product, *last)?));
        }
    }
    None
}
