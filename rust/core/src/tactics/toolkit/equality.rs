//! Chains of equations and equivalences, and replacing an operand by its equal.

use std::rc::Rc;

use super::{Fact, Rule, Toolkit};
use crate::hash::mix;
use crate::term::{Head, Sort, TermId};

impl Toolkit<'_, '_> {
    pub fn is_formula(&self, term: TermId) -> bool {
        self.sort(term) == Some(self.call.theory.grammar.formula)
    }

    pub fn sort(&self, term: TermId) -> Option<Sort> {
        match self.node(term).head {
            Head::Work(sort, _) => Some(sort),
            Head::Constructor(label) | Head::Rigid(label) => {
                self.call.theory.token_sort(label).ok()
            }
        }
    }

    /// `a = b`, or `( a <-> b )` for formulas.
    pub fn equation(&mut self, a: TermId, b: TermId) -> Option<TermId> {
        self.make(if self.is_formula(a) { "<->" } else { "=" }, &[a, b])
    }

    pub fn reflexive(&mut self, term: TermId) -> Option<Fact> {
        self.by_with(
            if self.is_formula(term) { "=> ( ph <-> ph )" } else { "=> A = A" },
            &[term],
            &[],
        )
    }

    pub fn symmetric(&mut self, fact: Fact) -> Option<Fact> {
        let rule = if self.name(fact.formula) == "=" {
            "A = B => B = A"
        } else {
            "( ph <-> ps ) => ( ps <-> ph )"
        };
        self.by(rule, &[fact])
    }

    /// The right side of an equation.
    pub fn result(&self, equation: Fact) -> TermId {
        self.sides(equation)[1]
    }

    /// From `a = b` and `b = c` to `a = c`.
    pub fn chain(&mut self, first: Fact, second: Fact) -> Option<Fact> {
        match (self.sides(first), self.sides(second), self.name(first.formula)) {
            ([a, b], ..) if a == b => Some(second),
            (_, [b, c], _) if b == c => Some(first),
            (.., "=") => self.by("A = B & B = C => A = C", &[first, second]),
            _ => self.by("( ph <-> ps ) & ( ps <-> ch ) => ( ph <-> ch )", &[first, second]),
        }
    }

    /// Continues an equation by one that `next` finds for its right side.
    pub fn then(
        &mut self,
        first: Fact,
        next: impl FnOnce(&mut Self, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        let second = next(self, self.result(first))?;
        self.chain(first, second)
    }

    /// From `a = c` and `b = c` to `a = b`.
    pub fn meet(&mut self, first: Fact, second: Fact) -> Option<Fact> {
        match (self.sides(first), self.sides(second)) {
            (_, [b, c]) if b == c => (self.result(first) == c).then_some(first),
            ([a, c], _) if a == c => (self.result(second) == c).then(|| self.symmetric(second))?,
            _ => self.by("A = C & B = C => A = B", &[first, second]),
        }
    }

    /// The equation between `term` and the same with some operands replaced. `equations` go with
    /// the term's last operands in turn, and the constant of an operation or a relation is skipped.
    pub fn replace(&mut self, term: TermId, equations: &[Fact]) -> Option<Fact> {
        let (operands, mut rest) = (self.operands(term), equations.iter().rev().peekable());
        let mut by_place: Vec<_> = operands
            .iter()
            .rev()
            .map(|&old| rest.next_if(|fact| self.sides(**fact)[0] == old).copied())
            .collect();
        by_place.reverse();
        rest.peek().is_none().then_some(())?;
        self.replace_at(term, &by_place)
    }

    /// The same, with an equation or nothing for each operand as it is written.
    pub fn replace_at(&mut self, term: TermId, equations: &[Option<Fact>]) -> Option<Fact> {
        let changes = |place: &usize| {
            equations[*place].is_some_and(|fact| self.sides(fact)[0] != self.result(fact))
        };
        let changed: Vec<_> = (0..equations.len()).filter(changes).collect();
        if changed.is_empty() {
            return self.reflexive(term);
        }
        let operands = self.operands(term);
        let all: Vec<_> =
            (0..operands.len()).filter(|&place| !self.is_setvar(operands[place])).collect();
        let at_once = self.replace_by_one_lemma(term, equations, &changed);
        at_once.or_else(|| self.replace_by_one_lemma(term, equations, &all)).or_else(|| {
            // No lemma changes all of them, so the last goes first and the others follow.
            let (&last, _) = changed.split_last().filter(|(_, others)| !others.is_empty())?;
            let only = |keep: &dyn Fn(usize) -> bool| -> Vec<_> {
                (0..equations.len()).map(|place| equations[place].filter(|_| keep(place))).collect()
            };
            let first = self.replace_at(term, &only(&|place| place == last))?;
            self.then(first, |kit, next| kit.replace_at(next, &only(&|place| place != last)))
        })
    }

    fn replace_by_one_lemma(
        &mut self,
        term: TermId,
        equations: &[Option<Fact>],
        places: &[usize],
    ) -> Option<Fact> {
        let (rule, operands) = (self.replacement_rule(term, places)?, self.operands(term));
        let new = places
            .iter()
            .map(|&place| equations[place].map_or(operands[place], |fact| self.result(fact)));
        let values: Vec<_> = operands.iter().copied().chain(new).map(Some).collect();
        self.apply_rule(&rule, &values, &mut |kit, number, _| {
            equations[places[number]].or_else(|| kit.reflexive(operands[places[number]]))
        })
    }

    /// The rule that equal operands at `places` give equal terms, for the syntax of `term`.
    fn replacement_rule(&mut self, term: TermId, places: &[usize]) -> Option<Rc<Rule>> {
        let mask = places.iter().fold(0, |mask, &place| mix(mask, place as u32));
        self.rule_named(self.syntax_key(term, mask)?, |kit| {
            let old = kit.operand_variables(term, 0)?;
            let (mut new, mut premises) = (old.clone(), Vec::new());
            for (number, &place) in (old.len()..).zip(places) {
                new[place] = kit.variable(kit.sort(old[place])?, number);
                premises.push(kit.equation(old[place], new[place])?);
            }
            let sides = [&old, &new].map(|operands| kit.rebuilt(term, operands));
            Some(Self::clause(
                premises,
                kit.equation(sides[0], sides[1])?,
                old.len() + places.len(),
            ))
        })
    }

    /// A key for a rule about the syntax of `term`. `kind` tells such rules apart. A variable has none.
    pub fn syntax_key(&self, term: TermId, kind: u32) -> Option<u64> {
        let Head::Constructor(label) = self.node(term).head else { return None };
        Some((label.index() as u64) << 32 | u64::from(kind))
    }

    /// Variable `number` of a rule.
    pub fn variable(&mut self, sort: Sort, number: usize) -> TermId {
        self.call.theory.grammar.work(&mut self.call.context.terms, sort, number as u16)
    }

    /// A variable of a rule for each operand of `term`, numbered from `first`.
    pub fn operand_variables(&mut self, term: TermId, first: usize) -> Option<Vec<TermId>> {
        (first..)
            .zip(self.operands(term))
            .map(|(number, operand)| Some(self.variable(self.sort(operand)?, number)))
            .collect()
    }
}
