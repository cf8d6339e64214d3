//! A chain of equations. Its links are joined only at the end, so that detours can be left out.

use rustc_hash::FxHashMap;

use crate::logic::Reason;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

#[derive(Clone)]
pub struct Calculation {
    /// The term that it has reached.
    pub term: TermId,
    links: Vec<Fact>,
}

impl Calculation {
    pub fn new(term: TermId) -> Self {
        Self { term, links: Vec::new() }
    }

    pub fn is_empty(&self) -> bool {
        self.links.is_empty()
    }

    /// Continues by an equation whose left side is the present term.
    pub fn push(&mut self, cx: &Reasoner, equation: Fact) {
        if cx.result(equation) != self.term {
            self.term = cx.result(equation);
            self.links.push(equation);
        }
    }

    /// Continues by a calculation that starts at the present term.
    pub fn append(&mut self, rest: Self) {
        self.term = rest.term;
        self.links.extend(rest.links);
    }

    /// Continues by a statement whose left side fits the present term.
    pub fn rewrite(&mut self, cx: &mut Reasoner, statement: &str) -> Option<()> {
        let equation = cx.rewrite(statement, self.term)?;
        self.push(cx, equation);
        Some(())
    }

    /// Continues by a calculation for the last operand, or by one each for the first and the last.
    pub fn inside(&mut self, cx: &mut Reasoner, parts: &[Self]) -> Option<()> {
        if parts.iter().all(Self::is_empty) {
            return Some(());
        }
        let mut by_place = vec![None; cx.operands(self.term).len()];
        for (place, part) in [by_place.len() - 1, 0].into_iter().zip(parts.iter().rev()) {
            if !part.is_empty() {
                by_place[place] = Some(part.equation(cx)?);
            }
        }
        let equation = cx.replace_at(self.term, &by_place)?;
        self.push(cx, equation);
        Some(())
    }

    /// The equation between the first term and the present one.
    pub fn equation(&self, cx: &mut Reasoner) -> Option<Fact> {
        let links = without_detours(cx, &self.links);
        let Some((&first, mut rest)) = links.split_first() else { return cx.reflexive(self.term) };
        let mut whole = first;
        while let Some((&next, later)) = rest.split_first() {
            if let Some(&third) = later.first()
                && let Some(three) = join_three(cx, [whole, next, third])
            {
                whole = three;
                rest = &later[1..];
            } else {
                whole = cx.chain(whole, next)?;
                rest = later;
            }
        }
        Some(whole)
    }

    /// The equation between the first terms of two calculations, if they have reached the same
    /// term.
    pub fn meet(&self, cx: &mut Reasoner, other: &Self) -> Option<Fact> {
        if self.term != other.term {
            return None;
        }
        let mut whole = self.clone();
        for &link in other.links.iter().rev() {
            let back = cx.symmetric(link)?;
            whole.push(cx, back);
        }
        whole.equation(cx)
    }

    /// The same, where `middle` leads from this one's present term to the other's.
    pub fn bridge(mut self, cx: &mut Reasoner, middle: Fact, other: &Self) -> Option<Fact> {
        self.push(cx, middle);
        self.meet(cx, other)
    }
}

/// The links that are left when every stretch that returns to its first term is cut out.
fn without_detours(cx: &Reasoner, links: &[Fact]) -> Vec<Fact> {
    let Some(&first) = links.first() else { return Vec::new() };
    let mut next_after = FxHashMap::default();
    for (place, &link) in links.iter().enumerate() {
        next_after.insert(cx.result(link), place + 1);
    }
    let mut kept = Vec::new();
    let mut place = next_after.get(&cx.sides(first)[0]).copied().unwrap_or(0);
    while let Some(&link) = links.get(place) {
        kept.push(link);
        place = next_after[&cx.result(link)];
    }
    kept
}

/// Joins three links in one step, unless one would have to be turned round or weakened for that.
fn join_three(cx: &mut Reasoner, links: [Fact; 3]) -> Option<Fact> {
    let is_closed = links.map(|link| cx.facts[link.id].used.is_empty());
    if is_closed[0] != is_closed[1] || is_closed[1] != is_closed[2] {
        return None;
    }
    let is_flipped = links.map(|link| matches!(cx.facts[link.id].reason, Reason::Flip));
    let statement = match is_flipped {
        [false, false, false] => "A = B & B = C & C = D => A = D",
        [false, false, true] => "A = B & B = C & D = C => A = D",
        [false, true, false] => "A = B & C = B & C = D => A = D",
        [true, false, false] => "B = A & B = C & C = D => A = D",
        _ => return None,
    };
    let mut plain = links;
    for (link, is_flipped) in plain.iter_mut().zip(is_flipped) {
        if is_flipped {
            *link = cx.fact(cx.facts[link.id].premises[0]);
        }
    }
    cx.by(statement, &plain)
}
