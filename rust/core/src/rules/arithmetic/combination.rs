//! Proves an inequality that is a sum of positive multiples of given ones, as a person would.
//!
//! The shortest way is one lemma that moves a term to the other side. Next comes a chain by
//! transitivity, and then the sum of the inequalities side by side. Only if the sides of that sum
//! are not those of the goal is everything brought to one side.

use num_traits::{Signed, Zero};

use super::comparisons::{self, sides_of, transitive};
use crate::rules::ring::{Ideal, Monomial, Polynomial};
use crate::rules::values::{Number, whole};
use crate::rules::{Fact, Reasoner, ring};
use crate::term::TermId;

/// Lemmas that move a term to the other side. `@` stands for `<` or `<_`. Each serves both ways.
const MOVES: &[(&str, [&str; 2])] = &[
    ("A e. RR & B e. RR & C e. RR", ["( A + B ) @ C", "A @ ( C - B )"]),
    ("A e. RR & B e. RR & C e. RR", ["( A + B ) @ C", "B @ ( C - A )"]),
    ("A e. RR & B e. RR & C e. RR", ["( A - B ) @ C", "A @ ( C + B )"]),
    ("A e. RR & B e. RR & C e. RR", ["( A - B ) @ C", "A @ ( B + C )"]),
    ("A e. RR & B e. RR & C e. RR", ["( A - B ) @ C", "( A - C ) @ B"]),
    ("A e. RR & B e. RR & C e. RR", ["A @ ( B - C )", "C @ ( B - A )"]),
    ("A e. RR & B e. RR & C e. RR", ["( A + C ) @ ( B + C )", "A @ B"]),
    ("A e. RR & B e. RR & C e. RR", ["( C + A ) @ ( C + B )", "A @ B"]),
    ("A e. RR & B e. RR & C e. RR", ["( A - C ) @ ( B - C )", "A @ B"]),
    ("A e. RR & B e. RR & C e. RR", ["( C - B ) @ ( C - A )", "A @ B"]),
    ("A e. RR & B e. RR", ["0 @ ( B - A )", "A @ B"]),
    ("A e. RR & B e. RR", ["0 @ B", "A @ ( A + B )"]),
    ("A e. RR & B e. RR", ["0 @ B", "A @ ( B + A )"]),
    ("A e. RR & B e. RR", ["0 @ B", "( A - B ) @ A"]),
    ("A e. RR & B e. RR", ["-u B @ -u A", "A @ B"]),
    ("A e. RR & B e. RR", ["-u A @ B", "-u B @ A"]),
    ("A e. RR & B e. RR", ["A @ -u B", "B @ -u A"]),
    ("A e. RR", ["A @ 0", "0 @ -u A"]),
    ("A e. RR", ["0 @ A", "-u A @ 0"]),
    ("A e. RR & B e. RR & C e. RR+", ["( A / C ) @ B", "A @ ( C x. B )"]),
    ("A e. RR & B e. RR & C e. RR+", ["( A / C ) @ B", "A @ ( B x. C )"]),
    ("A e. RR & B e. RR & C e. RR+", ["( A x. C ) @ B", "A @ ( B / C )"]),
    ("A e. RR & B e. RR & C e. RR+", ["( C x. A ) @ B", "A @ ( B / C )"]),
];

/// Lemmas for a term that is less than another by a constant.
const CONSTANT_STEPS: &[&str] = &[
    "A e. RR => A < ( A + 1 )",
    "A e. RR => ( A - 1 ) < A",
    "A e. RR & B e. RR+ => A < ( A + B )",
    "A e. RR & B e. RR+ => ( A - B ) < A",
];

/// Lemmas that add one term to both sides.
const ADDED_AFTER: [&str; 2] = [
    "A e. RR & B e. RR & C e. RR & A < B => ( A + C ) < ( B + C )",
    "A e. RR & B e. RR & C e. RR & A <_ B => ( A + C ) <_ ( B + C )",
];
const ADDED_BEFORE: [&str; 2] = [
    "A e. RR & B e. RR & C e. RR & A < B => ( C + A ) < ( C + B )",
    "A e. RR & B e. RR & C e. RR & A <_ B => ( C + A ) <_ ( C + B )",
];

/// The reason for a goal `a < b` or `a <_ b`. Where the equations of the ideal hold,
/// `scale * ( b - a )` is `slack` plus the sum of the parts' multiples of `right - left`.
pub struct Combination<'i> {
    pub ideal: &'i Ideal,
    pub scale: Number,
    pub parts: Vec<(Fact, Number)>,
    pub slack: Number,
}

/// One inequality of a chain, and the constant by which its left side exceeds the term before it.
struct ChainedInequality {
    gap: Number,
    fact: Fact,
}

impl Combination<'_> {
    pub fn prove(&self, cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
        if let [(only, _)] = self.parts[..]
            && let Some(fact) = by_one_move(cx, goal, only)
        {
            return Some(fact);
        }
        if self.scale == whole(1) {
            return self.prove_scaled(cx, goal);
        }
        let name = cx.read(goal).name;
        let [a, b] = sides_of(cx, goal)?;
        let factor = cx.numeral(&self.scale)?;
        let sides = [cx.make("x.", &[factor, a])?, cx.make("x.", &[factor, b])?];
        let multiple = cx.make(name, &sides)?;
        let multiple = self.prove_scaled(cx, multiple)?;
        let statement = if name == "<" {
            "A e. RR & B e. RR & C e. RR+ & ( C x. A ) < ( C x. B ) => A < B"
        } else {
            "A e. RR & B e. RR & C e. RR+ & ( C x. A ) <_ ( C x. B ) => A <_ B"
        };
        cx.by(statement, &[multiple])
    }

    /// Proves the goal after it has been multiplied by the scale.
    fn prove_scaled(&self, cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
        let name = cx.read(goal).name;
        let [a, b] = sides_of(cx, goal)?;
        let mut facts = Vec::new();
        for (fact, multiplier) in &self.parts {
            facts.push(comparisons::scaled(cx, *fact, multiplier)?);
        }
        merge(cx, &mut facts)?;
        if let Some(links) = self.links(cx, a, &facts) {
            return self.along(cx, goal, &links);
        }
        let mut from_start = facts.clone();
        if let Some(first) = raised(cx, a, &mut from_start) {
            from_start.push(first);
            merge(cx, &mut from_start)?;
            if let Some(links) = self.links(cx, a, &from_start) {
                return self.along(cx, goal, &links);
            }
        }
        let sum = sum_of(cx, [a, b], facts)?;
        if let Some(fact) = by_one_move(cx, goal, sum) {
            return Some(fact);
        }
        if let Some(links) = self.links(cx, a, &[sum]) {
            return self.along(cx, goal, &links);
        }

        let link = ChainedInequality { gap: whole(0), fact: comparisons::as_sign(cx, sum)? };
        if cx.name(a) == "0" {
            return self.along(cx, goal, &[link]);
        }
        let sides = [cx.small_numeral(0)?, cx.make("-", &[b, a])?];
        let sign = cx.make(name, &sides)?;
        let sign = self.along(cx, sign, &[link])?;
        by_one_move(cx, goal, sign)
    }

    /// Puts all the facts in a chain that begins at `start`, if the slack fills its gaps.
    fn links(
        &self,
        cx: &mut Reasoner,
        start: TermId,
        facts: &[Fact],
    ) -> Option<Vec<ChainedInequality>> {
        let mut unused = facts.to_vec();
        let mut slack = self.slack.clone();
        let mut current = start;
        let mut links = Vec::new();
        while !unused.is_empty() {
            let mut gaps = Vec::new();
            for (place, &fact) in unused.iter().enumerate() {
                let difference = self.difference(cx, cx.sides(fact)[0], current)?;
                let gap = difference.coefficient(&Monomial::default());
                if difference.degree() == 0 && !gap.is_negative() && gap <= slack {
                    gaps.push((gap, place));
                }
            }
            let (gap, place) = gaps.into_iter().min()?;
            let fact = unused.remove(place);
            slack -= &gap;
            current = cx.result(fact);
            links.push(ChainedInequality { gap, fact });
        }
        Some(links)
    }

    /// Proves the goal along a chain. What is left of the slack comes at its end.
    fn along(&self, cx: &mut Reasoner, goal: TermId, links: &[ChainedInequality]) -> Option<Fact> {
        let name = cx.read(goal).name;
        let [start, end] = sides_of(cx, goal)?;
        let mut so_far = cx.reflexive(start)?;
        let mut slack = self.slack.clone();
        for ChainedInequality { gap, fact } in links {
            let bridge = self.bridge(cx, cx.result(so_far), cx.sides(*fact)[0], gap)?;
            so_far = transitive(cx, so_far, bridge)?;
            so_far = transitive(cx, so_far, *fact)?;
            slack -= gap;
        }
        let bridge = self.bridge(cx, cx.result(so_far), end, &slack)?;
        so_far = transitive(cx, so_far, bridge)?;
        if name == "<" { Some(so_far) } else { comparisons::weakened(cx, so_far) }
    }

    /// Compares two terms that differ by the constant `gap`: `from = to`, or else `from < to`.
    fn bridge(&self, cx: &mut Reasoner, from: TermId, to: TermId, gap: &Number) -> Option<Fact> {
        if from == to {
            return cx.reflexive(from);
        }
        let claim = cx.make(if gap.is_zero() { "=" } else { "<" }, &[from, to])?;
        let is_closed = cx.node(claim).rigid == 0;
        let at_hand = if is_closed { cx.condition(claim) } else { cx.known(claim) };
        if at_hand.is_some() {
            return at_hand;
        } else if gap.is_zero() {
            return ring::equal_in(cx, self.ideal, from, to);
        }
        let mut direct = CONSTANT_STEPS.iter();
        if let Some(fact) = direct.find_map(|statement| cx.conclude(statement, claim, &[])) {
            return Some(fact);
        }
        let gap = cx.numeral(gap)?;
        let raised = cx.make("+", &[from, gap])?;
        let step = cx.make("<", &[from, raised])?;
        let step = CONSTANT_STEPS.iter().find_map(|statement| cx.conclude(statement, step, &[]))?;
        let equation = ring::equal_in(cx, self.ideal, raised, to)?;
        transitive(cx, step, equation)
    }

    fn difference(&self, cx: &mut Reasoner, a: TermId, b: TermId) -> Option<Polynomial> {
        let difference = ring::difference(cx, a, b)?;
        ring::reduced(cx, self.ideal, difference)
    }
}

/// Adds up the facts, in the order in which their sides stand in those of the goal.
fn sum_of(cx: &mut Reasoner, goal: [TermId; 2], mut facts: Vec<Fact>) -> Option<Fact> {
    let mut order = Vec::new();
    for side in goal {
        summands(cx, side, &mut order);
    }
    facts.sort_by_key(|&fact| {
        let place = order.iter().position(|term| cx.sides(fact).contains(term));
        (!comparisons::is_sign(cx, fact), place.unwrap_or(usize::MAX))
    });
    let (&first, rest) = facts.split_first()?;
    rest.iter().try_fold(first, |sum, &fact| comparisons::added(cx, sum, fact))
}

/// Continues each fact by those others whose left sides are summands of its right side. That saves
/// cancelling them.
fn merge(cx: &mut Reasoner, facts: &mut Vec<Fact>) -> Option<()> {
    let mut place = 0;
    while place < facts.len() {
        let fact = facts.remove(place);
        if let Some(next) = raised(cx, cx.result(fact), facts) {
            facts.push(transitive(cx, fact, next)?);
            place = 0;
        } else {
            facts.insert(place, fact);
            place += 1;
        }
    }
    Some(())
}

/// Compares a term with the same after some of its summands have given way to the right sides of
/// facts. Those facts are taken from the list.
fn raised(cx: &mut Reasoner, term: TermId, facts: &mut Vec<Fact>) -> Option<Fact> {
    if cx.number(term).is_some() {
        return None;
    } else if let Some(place) = facts.iter().position(|&fact| cx.sides(fact)[0] == term) {
        return Some(facts.remove(place));
    }
    let ("+", &[a, b]) = cx.read(term).parts() else { return None };
    match (raised(cx, a, facts), raised(cx, b, facts)) {
        (Some(first), Some(second)) => comparisons::added(cx, first, second),
        (Some(fact), None) => beside(cx, fact, b, ADDED_AFTER),
        (None, Some(fact)) => beside(cx, fact, a, ADDED_BEFORE),
        (None, None) => None,
    }
}

/// Adds `term` to both sides of a fact, by the statement for its relation.
fn beside(cx: &mut Reasoner, fact: Fact, term: TermId, statements: [&str; 2]) -> Option<Fact> {
    let [a, b] = cx.sides(fact);
    statements.iter().find_map(|statement| cx.by_with(statement, &[a, b, term], &[fact]))
}

fn summands(cx: &Reasoner, term: TermId, found: &mut Vec<TermId>) {
    found.push(term);
    if let ("+", &[a, b]) = cx.read(term).parts() {
        summands(cx, a, found);
        summands(cx, b, found);
    }
}

/// Proves the goal from one fact, by a lemma of [`MOVES`].
fn by_one_move(cx: &mut Reasoner, goal: TermId, fact: Fact) -> Option<Fact> {
    let name = cx.read(goal).name;
    if comparisons::is_strict(cx, fact) && name == "<_" {
        let weaker = comparisons::weakened(cx, fact)?;
        return by_one_move(cx, goal, weaker);
    } else if fact.formula == goal {
        return Some(fact);
    }
    for (conditions, [first, second]) in MOVES {
        for [from, to] in [[first, second], [second, first]] {
            // Patterns are much cheaper to read than statements, whose lemmas must be looked up.
            let [from, to] = [from, to].map(|text| text.replace('@', name));
            if cx.matches(&from, fact.formula).is_some()
                && cx.matches(&to, goal).is_some()
                && let Some(moved) =
                    cx.conclude(&[*conditions, "&", &from, "=>", &to].join(" "), goal, &[fact])
            {
                return Some(moved);
            }
        }
    }
    None
}
