//! Finite sums and products, and the sizes of finite sets.
//!
//! The sums in a goal and in the given facts are rewritten until the ring can take them as atoms.
//! No one normal form suits all goals: linearity would tear a telescoping sum apart. So a few
//! [plans](PLANS) are tried in turn, each a list of conversions.

mod alignment;
mod binder;
mod bounds;
mod conditions;
mod linearity;
mod range_laws;
mod ranges;
mod sets;
mod sizes;
mod telescoping;

pub use alignment::{equal, equal_by_ring};
pub use binder::{Ranging, in_powers_of, multiple, total};
pub use conditions::{
    convert_body, inside, law_for, law_to, law_with, leaving_conditions, proving_conditions,
    require, require_subset, restate, signature_of, under,
};

use super::{Fact, Reasoner, Rule};
use crate::term::TermId;

/// Converts one sum, product or size. The list holds all those in the goal and the given facts.
type SumConversion = fn(&mut Reasoner, TermId, &[TermId]) -> Option<Fact>;

const SIZES: SumConversion = |cx, term, _| sizes::size(cx, term);
const SPLIT: SumConversion = |cx, term, _| linearity::split(cx, term);
const TELESCOPE: SumConversion = |cx, term, _| telescoping::telescope(cx, term);
const CLOSED_FORM: SumConversion = |cx, term, _| telescoping::closed_form(cx, term);

/// The plans that give shorter proofs come first.
const PLANS: &[&[SumConversion]] = &[
    &[ranges::standardise, SIZES, ranges::relate],
    &[ranges::standardise, SIZES, TELESCOPE, ranges::relate],
    &[ranges::standardise, SIZES, SPLIT, linearity::expand, ranges::relate],
    &[ranges::standardise, SIZES, TELESCOPE, SPLIT, linearity::expand, CLOSED_FORM, ranges::relate],
];

/// The formulas that this rule has handed to the others. It must not take them up again.
#[derive(Default)]
struct HandedOn(Vec<TermId>);

pub struct Sums;

impl Rule for Sums {
    fn name(&self) -> &'static str {
        "sums and products"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        let is_of_its_kind = match cx.read(formula).parts() {
            ("=/=", &[_, empty]) if cx.name(empty) == "(/)" => {
                given_relations(cx).iter().any(|fact| has_sum(cx, fact.formula))
            }
            ("=" | "=/=" | "<" | "<_", _) => has_sum(cx, formula),
            _ => false,
        };
        is_of_its_kind.then_some(1)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        if cx.memo.state_mut::<HandedOn>().0.contains(&formula) {
            return None;
        }
        cx.with_share(2, |cx| leaving_conditions(cx, &|cx| by_sums(cx, formula)))
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        match cx.read(formula).parts() {
            ("e.", &[set, finite]) if cx.name(finite) == "Fin" => sets::finite(cx, formula, set),
            _ => None,
        }
    }

    fn simpler(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        if cx.read(term).name != "#" {
            return None;
        }
        proving_conditions(cx, &|cx| sizes::stated_size(cx, term))
    }
}

fn by_sums(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let (relation, &[a, b]) = cx.read(goal).parts() else { return None };
    if cx.name(b) == "(/)" {
        let positive = cx.build("0 < ( # ` A )", &[a])?;
        let positive = by_rewriting(cx, positive)?;
        law_to(cx, "A e. Fin & 0 < ( # ` A ) => A =/= (/)", goal, &[positive])
    } else if relation == "=" {
        let termwise = cx.with_share(2, |cx| cx.with_effort(1, |cx| ranges::equal_sums(cx, a, b)));
        termwise.or_else(|| by_rewriting(cx, goal))
    } else {
        bounds::by_termwise_bound(cx, goal).or_else(|| by_rewriting(cx, goal))
    }
}

/// A goal and the given facts, after a plan has rewritten them.
struct Rewritten {
    /// For each side of the goal, the equation with what it has become.
    sides: [Fact; 2],
    facts: Vec<Fact>,
}

impl Rewritten {
    fn formulas(&self, cx: &Reasoner) -> Vec<TermId> {
        let sides = self.sides.iter().map(|&side| cx.result(side));
        sides.chain(self.facts.iter().map(|fact| fact.formula)).collect()
    }

    fn sums(&self, cx: &Reasoner) -> Vec<TermId> {
        let mut sums = Vec::new();
        for formula in self.formulas(cx) {
            collect_sums(cx, formula, &mut sums);
        }
        sums
    }
}

/// Tries each plan with the ring alone, and then with all the procedures.
fn by_rewriting(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let mut outcomes: Vec<Rewritten> = Vec::new();
    for plan in PLANS {
        let outcome = follow(cx, goal, plan)?;
        if outcomes.iter().any(|earlier| earlier.formulas(cx) == outcome.formulas(cx)) {
            continue;
        }
        if cx.name(goal) == "="
            && let Some(fact) = finish(cx, goal, &outcome, true)
        {
            return Some(fact);
        }
        outcomes.push(outcome);
    }
    outcomes.iter().rev().find_map(|it| cx.with_share(2, |cx| finish(cx, goal, it, false)))
}

fn follow(cx: &mut Reasoner, goal: TermId, plan: &[SumConversion]) -> Option<Rewritten> {
    let (_, &[a, b]) = cx.read(goal).parts() else { return None };
    let mut facts = given_relations(cx);
    facts.retain(|fact| has_sum(cx, fact.formula));
    let mut state = Rewritten { sides: [cx.reflexive(a)?, cx.reflexive(b)?], facts };
    for conversion in plan {
        let sums = state.sums(cx);
        let convert = &mut |cx: &mut Reasoner, term| conversion(cx, term, &sums);
        for side in &mut state.sides {
            if let Some(next) = on_sums(cx, cx.result(*side), convert) {
                *side = cx.chain(*side, next)?;
            }
        }
        for fact in &mut state.facts {
            if let Some(equivalence) = on_sums(cx, fact.formula, convert) {
                *fact = cx.across(*fact, equivalence)?;
            }
        }
    }
    Some(state)
}

/// Proves the rewritten goal, and from that the goal itself.
fn finish(cx: &mut Reasoner, goal: TermId, state: &Rewritten, by_ring_alone: bool) -> Option<Fact> {
    let [left, right] = state.sides;
    let a = cx.result(left);
    let b = cx.result(right);
    let rewritten = cx.make(cx.read(goal).name, &[a, b])?;
    let fact = cx.privately(|cx| {
        let given = cx.facts[cx.scope()].facts.len();
        for &fact in &state.facts {
            cx.learn(fact);
        }
        if by_ring_alone {
            return equal_by_ring(cx, a, b);
        }
        let sums = state.sums(cx);
        sizes::learn_bounds(cx, &sums);
        if rewritten == goal && cx.facts[cx.scope()].facts.len() == given {
            return None;
        }
        cx.memo.state_mut::<HandedOn>().0.push(rewritten);
        let found = cx.settle(rewritten);
        cx.memo.state_mut::<HandedOn>().0.pop();
        found
    })?;
    if cx.name(goal) == "=" {
        let start = cx.chain(left, fact)?;
        return cx.meet(start, right);
    }
    let equivalence = cx.replace(goal, &[left, right])?;
    cx.across(fact, equivalence)
}

/// The given equations and inequalities.
fn given_relations(cx: &Reasoner) -> Vec<Fact> {
    let mut facts = cx.given();
    facts.retain(|fact| matches!(cx.read(fact.formula).name, "=" | "<" | "<_"));
    facts
}

/// Whether a term is a sum, a product or a size.
fn is_sum(cx: &Reasoner, term: TermId) -> bool {
    matches!(cx.read(term).name, "sum_" | "prod_" | "#")
}

/// Whether the sums among a term's operands count as the term's own.
fn is_transparent(cx: &Reasoner, term: TermId) -> bool {
    matches!(
        cx.read(term).name,
        "=" | "=/="
            | "<"
            | "<_"
            | "+"
            | "-"
            | "x."
            | "/"
            | "^"
            | "-u"
            | "abs"
            | "sqrt"
            | "_C"
            | "*"
            | "Re"
            | "Im"
    )
}

fn has_sum(cx: &Reasoner, term: TermId) -> bool {
    is_sum(cx, term)
        || is_transparent(cx, term) && cx.read(term).parts().1.iter().any(|&it| has_sum(cx, it))
}

/// The outermost sums, products and sizes in a term.
fn sums_in(cx: &Reasoner, term: TermId) -> Vec<TermId> {
    let mut sums = Vec::new();
    collect_sums(cx, term, &mut sums);
    sums
}

fn collect_sums(cx: &Reasoner, term: TermId, sums: &mut Vec<TermId>) {
    if is_transparent(cx, term) {
        for &part in cx.read(term).parts().1 {
            collect_sums(cx, part, sums);
        }
    } else if is_sum(cx, term) && !sums.contains(&term) {
        sums.push(term);
    }
}

/// Converts each of those.
fn on_sums(
    cx: &mut Reasoner,
    term: TermId,
    convert: &mut dyn FnMut(&mut Reasoner, TermId) -> Option<Fact>,
) -> Option<Fact> {
    if is_sum(cx, term) {
        return convert(cx, term).filter(|&it| cx.result(it) != term);
    } else if !has_sum(cx, term) {
        return None;
    }
    cx.on_operands(term, &mut |cx, _, operand| on_sums(cx, operand, convert))
}
