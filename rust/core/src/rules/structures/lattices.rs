//! Equations and inequalities in a lattice, also from given ones.
//!
//! It closes the order between the subterms of the goal and of the given facts under the laws of
//! join and meet. No other term is ever needed (Cosmadakis, 1988), so this decides the question.
//! Each pair keeps its cheapest reason.

use super::notation::Structure;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// Equations that one lemma proves.
const IDENTITIES: &[&str] = &[
    "B = ( Base ` G ) & J = ( join ` G ) & G e. Lat & X e. B & Y e. B \
        => ( X J Y ) = ( Y J X )",
    "B = ( Base ` G ) & A = ( meet ` G ) & G e. Lat & X e. B & Y e. B \
        => ( X A Y ) = ( Y A X )",
    "B = ( Base ` G ) & J = ( join ` G ) & G e. Lat & X e. B & Y e. B & Z e. B \
        => ( ( X J Y ) J Z ) = ( X J ( Y J Z ) )",
    "B = ( Base ` G ) & A = ( meet ` G ) & G e. Lat & X e. B & Y e. B & Z e. B \
        => ( ( X A Y ) A Z ) = ( X A ( Y A Z ) )",
    "B = ( Base ` G ) & J = ( join ` G ) & G e. Lat & X e. B => ( X J X ) = X",
    "B = ( Base ` G ) & A = ( meet ` G ) & G e. Lat & X e. B => ( X A X ) = X",
    "B = ( Base ` G ) & J = ( join ` G ) & A = ( meet ` G ) & G e. Lat & X e. B & Y e. B \
        => ( X J ( X A Y ) ) = X",
    "B = ( Base ` G ) & J = ( join ` G ) & A = ( meet ` G ) & G e. Lat & X e. B & Y e. B \
        => ( X A ( X J Y ) ) = X",
];

const REFLEXIVE: &str = "B = ( Base ` G ) & L = ( le ` G ) & G e. Lat & X e. B => X L X";
const BOUNDS: &[&str] = &[
    REFLEXIVE,
    "B = ( Base ` G ) & J = ( join ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B \
        => X L ( X J Y )",
    "B = ( Base ` G ) & J = ( join ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B \
        => Y L ( X J Y )",
    "B = ( Base ` G ) & A = ( meet ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B \
        => ( X A Y ) L X",
    "B = ( Base ` G ) & A = ( meet ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B \
        => ( X A Y ) L Y",
];
const TRANSITIVE: &str = "B = ( Base ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B & Z e. B & X L Y & Y L Z \
        => X L Z";
const LEAST: &str = "B = ( Base ` G ) & J = ( join ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B \
        & Z e. B & X L Z & Y L Z => ( X J Y ) L Z";
const GREATEST: &str = "B = ( Base ` G ) & A = ( meet ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B \
        & Z e. B & X L Y & X L Z => X L ( Y A Z )";
const ANTISYMMETRIC: &str =
    "B = ( Base ` G ) & L = ( le ` G ) & G e. Lat & X e. B & Y e. B & X L Y & Y L X => X = Y";

/// Two subterms, by their numbers, of which the first is to be at most the second.
type SubtermPair = [usize; 2];

#[derive(Clone, Copy)]
enum OrderReason {
    /// A given inequality or equation.
    Given(Fact),
    /// One of [`BOUNDS`].
    Bound,
    /// This statement gives it from two other pairs.
    From(&'static str, [SubtermPair; 2]),
}

#[derive(Default)]
struct SubtermOrder {
    terms: Vec<TermId>,
    /// Each join with its operands, and each meet.
    joins: Vec<[usize; 3]>,
    meets: Vec<[usize; 3]>,
    /// By pair: the number of steps in its proof, and the last of them.
    reasons: Vec<Vec<Option<(usize, OrderReason)>>>,
}

pub(super) fn prove(cx: &mut Reasoner, lattice: &Structure, goal: TermId) -> Option<Fact> {
    if let Some(fact) = IDENTITIES.iter().find_map(|it| lattice.conclude(cx, it, goal, &[])) {
        return Some(fact);
    }
    let mut order = SubtermOrder::default();
    let [a, b] = order.add_sides(cx, lattice, goal)?;
    let mut given = Vec::new();
    for fact in cx.given() {
        if let Some([a, b]) = order.add_sides(cx, lattice, fact.formula) {
            given.push(([a, b], fact));
            if cx.name(fact.formula) == "=" {
                given.push(([b, a], cx.symmetric(fact)?));
            }
        }
    }
    order.close(cx, &given)?;
    let upwards = order.prove(cx, lattice, [a, b])?;
    if cx.name(goal) != "=" {
        return Some(upwards);
    }
    let downwards = order.prove(cx, lattice, [b, a])?;
    lattice.conclude(cx, ANTISYMMETRIC, goal, &[upwards, downwards])
}

impl SubtermOrder {
    /// Numbers the sides of a formula, if it compares two elements of the lattice.
    fn add_sides(
        &mut self,
        cx: &mut Reasoner,
        lattice: &Structure,
        formula: TermId,
    ) -> Option<SubtermPair> {
        let sides = match cx.read(formula).parts() {
            ("=", &[a, b]) => [a, b],
            ("relation", &[a, relation, b]) if Some(relation) == lattice.part(b'L') => [a, b],
            _ => return None,
        };
        for side in sides {
            lattice.member(cx, side)?;
        }
        Some(sides.map(|side| self.add(cx, lattice, side)))
    }

    fn add(&mut self, cx: &Reasoner, lattice: &Structure, term: TermId) -> usize {
        if let Some(number) = self.terms.iter().position(|&it| it == term) {
            return number;
        }
        let number = self.terms.len();
        self.terms.push(term);
        if let Some(operands) = lattice.operands(cx, b'J', term) {
            let [a, b] = operands.map(|operand| self.add(cx, lattice, operand));
            self.joins.push([number, a, b]);
        } else if let Some(operands) = lattice.operands(cx, b'A', term) {
            let [a, b] = operands.map(|operand| self.add(cx, lattice, operand));
            self.meets.push([number, a, b]);
        }
        number
    }

    /// Finds every pair that is in order.
    fn close(&mut self, cx: &mut Reasoner, given: &[(SubtermPair, Fact)]) -> Option<()> {
        let count = self.terms.len();
        self.reasons = vec![vec![None; count]; count];
        let mut bounds: Vec<_> = (0..count).map(|number| [number, number]).collect();
        bounds.extend(self.joins.iter().flat_map(|&[join, a, b]| [[a, join], [b, join]]));
        bounds.extend(self.meets.iter().flat_map(|&[meet, a, b]| [[meet, a], [meet, b]]));
        for [a, b] in bounds {
            self.reasons[a][b] = Some((1, OrderReason::Bound));
        }
        for &([a, b], fact) in given {
            self.reasons[a][b] = Some((1, OrderReason::Given(fact)));
        }
        let mut has_changed = true;
        while has_changed {
            cx.burn(count * count * count / 8)?;
            has_changed = false;
            for other in 0..count {
                for [join, a, b] in self.joins.clone() {
                    has_changed |= self.improve([join, other], LEAST, [[a, other], [b, other]]);
                }
                for [meet, a, b] in self.meets.clone() {
                    has_changed |= self.improve([other, meet], GREATEST, [[other, a], [other, b]]);
                }
                for a in 0..count {
                    for b in 0..count {
                        has_changed |= self.improve([a, b], TRANSITIVE, [[a, other], [other, b]]);
                    }
                }
            }
        }
        Some(())
    }

    /// Notes that a pair follows from two others, if they are in order and that is its cheapest
    /// reason.
    fn improve(
        &mut self,
        pair: SubtermPair,
        statement: &'static str,
        premises: [SubtermPair; 2],
    ) -> bool {
        let steps = |[a, b]: SubtermPair| self.reasons[a][b].map(|(steps, _)| steps);
        let [Some(first), Some(second)] = premises.map(steps) else { return false };
        let total = first.saturating_add(second).saturating_add(1);
        if steps(pair).is_some_and(|old| old <= total) {
            return false;
        }
        self.reasons[pair[0]][pair[1]] = Some((total, OrderReason::From(statement, premises)));
        true
    }

    fn prove(&self, cx: &mut Reasoner, lattice: &Structure, pair: SubtermPair) -> Option<Fact> {
        let [a, b] = pair.map(|number| self.terms[number]);
        let goal = cx.make("relation", &[a, lattice.part(b'L')?, b])?;
        if let Some(fact) = cx.known(goal) {
            return Some(fact);
        }
        match self.reasons[pair[0]][pair[1]]?.1 {
            OrderReason::Given(equation) => {
                let same = lattice.by_left(cx, REFLEXIVE, a, &[])?;
                cx.by("X L Y & Y = Z => X L Z", &[same, equation])
            }
            OrderReason::Bound => BOUNDS.iter().find_map(|it| lattice.conclude(cx, it, goal, &[])),
            OrderReason::From(statement, [first, second]) => {
                let premises = [self.prove(cx, lattice, first)?, self.prove(cx, lattice, second)?];
                lattice.conclude(cx, statement, goal, &premises)
            }
        }
    }
}
