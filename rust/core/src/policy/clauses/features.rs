//! The hashed features of a goal's assumptions and facts, and its keys for precedents.
//!
//! Stored weights depend on every hash here.

use smallvec::SmallVec;

use crate::hash::mix;
use crate::index::{Goal, Situation};
use crate::logic::Reason;
use crate::policy::features::{Consequent, GoalFeatures, shape_to};
use crate::policy::precedents::{self, Keys};
use crate::rules::{Calculus, Choice};
use crate::term::{Head, TermId, Terms, Theory};

/// How many assumptions are described, and how many features the facts give.
const ASSUMPTIONS: usize = 10;
const FACT_FEATURES: usize = 48;

/// The situation as the policy for lemmas would see it, without its assumptions.
pub fn bare(terms: &Terms, situation: Situation) -> (TermId, Situation) {
    let [list, term] = terms.as_sequent(situation.goal.term).unwrap_or([situation.goal.term; 2]);
    (list, Situation { goal: Goal { term, ..situation.goal }, ..situation })
}

pub fn keys(theory: &Theory, terms: &Terms, situation: Situation) -> Keys {
    let (list, situation) = bare(terms, situation);
    let last = Consequent::of(theory, terms, situation.goal.term);
    let mut keys = precedents::keys(terms, situation, last);
    // These two would repeat other keys, so they look at the latest assumption instead.
    let latest =
        |depth| terms.latest_assumption(list).map_or(0, |[_, it]| shape_to(terms, it, depth));
    keys[6] = mix(mix(last.shapes[1], latest(2)), 6);
    keys[7] = mix(mix(last.shapes[0], latest(4)), 7);
    keys
}

/// The key of the precedents for rewriting `term`: that of the goal which asks for an equation.
pub fn rewriting_key(terms: &Terms, equation_key: u32, term: TermId) -> u32 {
    mix(mix(mix(equation_key, 0), shape_to(terms, term, 3)), 8)
}

/// How the variables of `term` relate to those of the goal.
pub fn sharing(terms: &Terms, term: TermId, goal: TermId) -> u32 {
    let own = terms[term].rigid;
    let wanted = terms[goal].rigid;
    match own & wanted {
        0 => u32::from(terms[term].open),
        shared => 2 + u32::from(shared == wanted) + 2 * u32::from(shared == own),
    }
}

/// Adds the features of the assumptions `list` and of the facts of `scope`, as they bear on `goal`.
pub fn add_context(
    features: &mut GoalFeatures,
    calculus: &Calculus,
    terms: &Terms,
    list: TermId,
    scope: crate::logic::ScopeId,
    goal: TermId,
) {
    let assumptions = terms.assumptions(list);
    let head = terms[goal].key;
    features.add_other(0, assumptions.len().min(8) as u32, terms[list].open.into());
    for (rank, &assumption) in (0..).zip(assumptions.iter().rev().take(ASSUMPTIONS)) {
        let outline = shape_to(terms, assumption, 2);
        let shares = sharing(terms, assumption, goal);
        features.add_other(1, outline, mix(shares, rank.min(2)));
        if rank < 3 {
            features.add_other(2, terms[assumption].key, mix(rank, head));
            features.add_other(3, shape_to(terms, assumption, 3), rank.min(1));
        }
    }

    // The shallow subterms of the goal, each with its place.
    let mut parts = SmallVec::<[(TermId, u32); 24]>::from_slice(&[(goal, 0)]);
    for next in 0..8 {
        let Some(&(term, route)) = parts.get(next) else { break };
        parts.extend(
            (0..)
                .zip(terms.operands(term))
                .map(|(number, &operand)| (operand, 8 * route + number + 1)),
        );
    }
    parts.retain(|part| terms[part.0].rigid != 0 && !matches!(terms[part.0].head, Head::Work(..)));
    let mut room = FACT_FEATURES;
    for (place, &formula) in calculus.facts[scope].formulas.iter().enumerate().rev() {
        let is_related = terms[formula].rigid & terms[goal].rigid != 0 || terms[goal].rigid == 0;
        if room == 0 || !is_related || calculus.facts.syntax.is_conjunction(terms, formula) {
            continue;
        }
        let fact = calculus.facts[scope].facts[place];
        let outline = shape_to(terms, formula, 2);
        if fact.depth == 0
            && !matches!(calculus.facts[fact.deduction].reason, Reason::Assumption)
            && !calculus.facts.syntax.implies.heads(terms, formula)
        {
            features.add_other(4, outline, sharing(terms, formula, goal));
            room -= 1;
        }
        for (number, operand) in (0..).zip(terms.operands(formula)) {
            if let Some(&(_, route)) = parts.iter().find(|part| part.0 == *operand) {
                features.add_other(5, mix(outline, number), route);
                features.add_other(
                    6,
                    mix(terms[formula].key, number),
                    mix(route, mix(head, fact.depth.min(1).into())),
                );
                room = room.saturating_sub(2);
            }
        }
    }
}

/// Adds which moves the facts offer.
pub fn add_choices(features: &mut GoalFeatures, choices: &[Choice]) {
    for kind in [Choice::Fact(0), Choice::Local(0), Choice::Assumed(0)].map(Choice::kind) {
        let count = choices.iter().filter(|choice| choice.kind() == kind).count() as u32;
        features.add_other(7, kind as u32, (2 * count + 1).ilog2());
    }
}
