//! Looks for a short chain of the library's identities between two terms.
//!
//! The search works from both ends, and rewrites any subterm by any identity in either direction.
//! It goes on from the term that is smallest and nearest to its end, and stops where the ends meet.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::identity::field_operands;
use super::library::IDENTITIES;
use crate::logic::Schema;
use crate::rules::normaliser::Calculation;
use crate::rules::{Fact, Reasoner, numerals, values};
use crate::term::TermId;

pub(super) struct FoundChain {
    pub equation: Fact,
    /// How many identities it applies.
    pub length: usize,
}

/// The identities that the theorem may use.
#[derive(Default)]
struct UsableIdentities(Option<Arc<[Arc<Schema>]>>);

/// Why two terms are equal.
#[derive(Clone, Copy)]
enum ExchangeReason {
    /// By the identity with this number, from left to right.
    Forwards(usize),
    Backwards(usize),
    Calculated,
}

/// The replacement of one subterm.
#[derive(Clone, Copy)]
struct Exchange {
    old: TermId,
    new: TermId,
    warrant: ExchangeReason,
}

/// How the search came to a term.
#[derive(Clone, Copy)]
struct Arrival {
    /// The term before it, and the exchange in that. An end has none.
    from: Option<(TermId, Exchange)>,
    length: usize,
}

struct ChainSearch<'s> {
    identities: Arc<[Arc<Schema>]>,
    opaque: &'s FxHashSet<TermId>,
    /// By subterm: what it becomes, and by which exchange in it.
    neighbours: FxHashMap<TermId, Arc<[(TermId, Exchange)]>>,
}

/// A chain from `a` to `b` that leaves the `opaque` terms whole.
pub(super) fn search(
    cx: &mut Reasoner,
    opaque: &FxHashSet<TermId>,
    a: TermId,
    b: TermId,
) -> Option<FoundChain> {
    let settings = &cx.settings.algebra;
    if size(cx, opaque, a) + size(cx, opaque, b) > settings.max_chain_size {
        return None;
    }
    let identities = usable_identities(cx);
    let mut search = ChainSearch { identities, opaque, neighbours: FxHashMap::default() };
    let start = Arrival { from: None, length: 0 };
    let mut reached = [a, b].map(|end| FxHashMap::from_iter([(end, start)]));
    let mut queues = [a, b].map(|end| BinaryHeap::from([Reverse((0, end.0))]));
    for turn in 0..settings.chain_expansions {
        let side = turn % 2;
        let Some(Reverse((_, number))) = queues[side].pop() else { continue };
        let term = TermId(number);
        let length = reached[side][&term].length + 1;
        let mut meetings = Vec::new();
        for &(next, exchange) in search.neighbours_of(cx, term)?.iter() {
            if reached[side].contains_key(&next) {
                continue;
            }
            reached[side].insert(next, Arrival { from: Some((term, exchange)), length });
            queues[side].push(Reverse((2 * length + size(cx, opaque, next), next.0)));
            meetings.extend(reached[1 - side].get(&next).map(|other| (other.length, next)));
        }
        if let Some(&(rest, middle)) = meetings.iter().min_by_key(|meeting| meeting.0) {
            let left = search.retrace(cx, &reached[0], middle)?;
            let right = search.retrace(cx, &reached[1], middle)?;
            return Some(FoundChain { equation: left.meet(cx, &right)?, length: length + rest });
        }
    }
    None
}

fn usable_identities(cx: &mut Reasoner) -> Arc<[Arc<Schema>]> {
    if let Some(usable) = &cx.memo.state_mut::<UsableIdentities>().0 {
        return usable.clone();
    }
    let mut usable = Vec::new();
    for statement in IDENTITIES {
        if cx.has(statement) {
            usable.extend(cx.schema(statement));
        }
    }
    cx.memo.state_mut::<UsableIdentities>().0.insert(usable.into()).clone()
}

/// The number of operations and atoms in a term.
fn size(cx: &Reasoner, opaque: &FxHashSet<TermId>, term: TermId) -> usize {
    if opaque.contains(&term) {
        return 1;
    }
    1 + field_operands(cx, term).into_iter().map(|it| size(cx, opaque, it)).sum::<usize>()
}

impl ChainSearch<'_> {
    /// All that one exchange makes of `term`.
    fn neighbours_of(
        &mut self,
        cx: &mut Reasoner,
        term: TermId,
    ) -> Option<Arc<[(TermId, Exchange)]>> {
        if let Some(known) = self.neighbours.get(&term) {
            return Some(known.clone());
        }
        let mut found = Vec::new();
        let inner = field_operands(cx, term);
        if !self.opaque.contains(&term) && !inner.is_empty() {
            found.extend(self.exchanges_at_top(cx, term).into_iter().map(|it| (it.new, it)));
            let operands = cx.operands(term);
            for (place, operand) in [0, operands.len() - 1].into_iter().zip(inner) {
                let mut changed = operands.clone();
                for &(new, exchange) in self.neighbours_of(cx, operand)?.iter() {
                    changed[place] = new;
                    found.push((cx.rebuilt(term, &changed), exchange));
                }
            }
            cx.burn(self.identities.len() / 2 + 2 * found.len())?;
        }
        Some(self.neighbours.entry(term).or_insert(found.into()).clone())
    }

    fn exchanges_at_top(&self, cx: &mut Reasoner, old: TermId) -> Vec<Exchange> {
        let mut found = Vec::new();
        let compound = cx.read(old);
        let (name, operands) = compound.parts();
        let numbers: Option<Vec<_>> = operands.iter().map(|&it| cx.number(it)).collect();
        if let Some(value) = numbers.and_then(|numbers| values::operate(name, &numbers))
            && let Some(new) = cx.numeral(&value)
        {
            found.push(Exchange { old, new, warrant: ExchangeReason::Calculated });
        }
        for (number, schema) in self.identities.iter().enumerate() {
            let [left, right] = schema.conclusion.operands() else { continue };
            let ways = [
                (left, right, ExchangeReason::Forwards(number)),
                (right, left, ExchangeReason::Backwards(number)),
            ];
            for (from, to, warrant) in ways {
                // A side that is a variable or a constant would fit without end.
                if !from.operands().is_empty()
                    && let Some(values) = cx.matching(schema, from, old)
                    && let Some(new) = cx.instantiate(to, &values)
                {
                    found.push(Exchange { old, new, warrant });
                }
            }
        }
        found
    }

    /// The calculation from an end of the search to a term that it has reached.
    fn retrace(
        &self,
        cx: &mut Reasoner,
        reached: &FxHashMap<TermId, Arrival>,
        term: TermId,
    ) -> Option<Calculation> {
        let Some((before, exchange)) = reached[&term].from else {
            return Some(Calculation::new(term));
        };
        let mut calculation = self.retrace(cx, reached, before)?;
        let equation = match exchange.warrant {
            ExchangeReason::Calculated => numerals::evaluate(cx, exchange.old)?,
            ExchangeReason::Forwards(number) => {
                let goal = cx.equation(exchange.old, exchange.new)?;
                cx.conclude(&self.identities[number].text, goal, &[])?
            }
            ExchangeReason::Backwards(number) => {
                let goal = cx.equation(exchange.new, exchange.old)?;
                cx.conclude(&self.identities[number].text, goal, &[])?
            }
        };
        let link = cx.congruent(before, term, &[equation])?;
        calculation.push(cx, link);
        Some(calculation)
    }
}
