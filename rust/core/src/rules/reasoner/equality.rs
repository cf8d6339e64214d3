//! Chains of equations and equivalences, and replacing an operand by its equal.

use super::{Fact, Reasoner};
use crate::logic::derivation::Premises;
use crate::logic::{DeductionId, Reason};
use crate::term::TermId;

/// Transitivity, by whether the first equation and the second are given the other way round.
const CHAINS_OF_CLASSES: [[&str; 2]; 2] = [
    ["A = B & B = C => A = C", "A = B & C = B => A = C"],
    ["B = A & B = C => A = C", "B = A & C = B => A = C"],
];
const CHAINS_OF_FORMULAS: [[&str; 2]; 2] = [
    [
        "( ph <-> ps ) & ( ps <-> ch ) => ( ph <-> ch )",
        "( ph <-> ps ) & ( ch <-> ps ) => ( ph <-> ch )",
    ],
    [
        "( ps <-> ph ) & ( ps <-> ch ) => ( ph <-> ch )",
        "( ps <-> ph ) & ( ch <-> ps ) => ( ph <-> ch )",
    ],
];

impl Reasoner<'_, '_> {
    /// The first and the last operand of a fact's formula.
    pub fn sides(&self, fact: Fact) -> [TermId; 2] {
        let operands = self.context.terms.operands(fact.formula);
        [operands[0], operands[operands.len() - 1]]
    }

    /// The right side of an equation.
    pub fn result(&self, equation: Fact) -> TermId {
        self.sides(equation)[1]
    }

    pub fn reflexive(&mut self, term: TermId) -> Option<Fact> {
        let statement = if self.is_formula(term) { "=> ( ph <-> ph )" } else { "=> A = A" };
        // A lemma's hypothesis may need it, so no proof of it from some assumption will do.
        self.without_assumptions(|cx| cx.by_with(statement, &[term], &[]))
    }

    pub fn symmetric(&mut self, equation: Fact) -> Option<Fact> {
        let [left, right] = self.facts.equation(self.context, equation.formula)?;
        if left == right {
            return Some(equation);
        }
        let flipped = self.derivation().flip(equation.id)?;
        Some(self.fact(flipped))
    }

    /// From `a = b` and `b = c` to `a = c`.
    pub fn chain(&mut self, first: Fact, second: Fact) -> Option<Fact> {
        let [a, b] = self.sides(first);
        let [middle, c] = self.sides(second);
        if b != middle {
            return None;
        } else if a == b {
            return Some(second);
        } else if b == c {
            return Some(first);
        } else if a == c {
            return self.reflexive(a);
        }
        let chains = if self.is_formula(a) { &CHAINS_OF_FORMULAS } else { &CHAINS_OF_CLASSES };
        let [plain_first, plain_second] = [first, second].map(|fact| self.unflipped(fact.id));
        let statement = chains[usize::from(plain_first.id != first.id)]
            [usize::from(plain_second.id != second.id)];
        let shortest = self.by(statement, &[plain_first, plain_second]);
        shortest.or_else(|| self.by(chains[0][0], &[first, second]))
    }

    /// The equation that a deduction only turns round, or else its own fact.
    fn unflipped(&self, id: DeductionId) -> Fact {
        match self.facts[id].reason {
            Reason::Flip => self.fact(self.facts[id].premises[0]),
            _ => self.fact(id),
        }
    }

    /// From `a = c` and `b = c` to `a = b`.
    pub fn meet(&mut self, first: Fact, second: Fact) -> Option<Fact> {
        let back = self.symmetric(second)?;
        self.chain(first, back)
    }

    /// From one side of an equivalence to the other.
    pub fn across(&mut self, fact: Fact, equivalence: Fact) -> Option<Fact> {
        let equivalence = self.unflipped(equivalence.id);
        let [left, right] = self.sides(equivalence);
        if left == right {
            return Some(fact);
        }
        let direction = self.part(equivalence, u8::from(left != fact.formula))?;
        self.detach(fact, direction)
    }

    /// From the right side of an equivalence, or from its negation if `truth` is false, to the same
    /// for the left side.
    pub fn carry_back(&mut self, fact: Fact, truth: bool, equivalence: Fact) -> Option<Fact> {
        match self.sides(equivalence) {
            [left, right] if truth || left == right => self.across(fact, equivalence),
            _ => self.by("-. ps & ( ph <-> ps ) => -. ph", &[fact, equivalence]),
        }
    }

    /// Proves `goal` from a fact that differs from it only by `equation`, at any depth.
    pub fn transfer(&mut self, goal: TermId, fact: Fact, equation: Fact) -> Option<Fact> {
        if fact.formula == goal {
            return Some(fact);
        }
        self.burn(200 + 3 * usize::from(self.node(goal).size))?;
        let found = self.derivation().rewrite(goal, equation.id, fact.id)?;
        Some(self.record(found))
    }

    /// The equation between two terms that differ only by `equations`, at any depth.
    pub fn congruent(&mut self, a: TermId, b: TermId, equations: &[Fact]) -> Option<Fact> {
        if a == b {
            return self.reflexive(a);
        }
        let goal = self.equation(a, b)?;
        if let Some(fact) = self.known(goal) {
            return Some(fact);
        }
        self.burn(40 + 3 * usize::from(self.node(goal).size))?;
        let equations: Premises = equations.iter().map(|fact| fact.id).collect();
        let found = self.derivation().congruent([a, b], &equations)?;
        Some(self.record(found))
    }

    /// The equation between `term` and the same with some operands replaced. `equations` go with
    /// the term's last operands in turn, and the constant of an operation or a relation is skipped.
    pub fn replace(&mut self, term: TermId, mut equations: &[Fact]) -> Option<Fact> {
        let operands = self.operands(term);
        let mut by_place = vec![None; operands.len()];
        for (place, &operand) in operands.iter().enumerate().rev() {
            if let Some((&last, earlier)) = equations.split_last()
                && self.sides(last)[0] == operand
            {
                by_place[place] = Some(last);
                equations = earlier;
            }
        }
        if !equations.is_empty() {
            return None;
        }
        self.replace_at(term, &by_place)
    }

    /// The same, with an equation or nothing for each operand as it is written.
    pub fn replace_at(&mut self, term: TermId, equations: &[Option<Fact>]) -> Option<Fact> {
        let mut operands = self.operands(term);
        let mut used = Vec::new();
        for (operand, equation) in operands.iter_mut().zip(equations) {
            if let Some(equation) = *equation {
                *operand = self.result(equation);
                used.push(equation);
            }
        }
        let replaced = self.rebuilt(term, &operands);
        self.congruent(term, replaced, &used)
    }

    /// The given equations that have `term` as a side, with that side on the left. The latest is first.
    pub fn equations_for(&self, term: TermId) -> Vec<Fact> {
        let equations = self.facts[self.scope].equations.iter().rev();
        let own = equations.filter(|([left, right], _)| *left == term && *right != term);
        own.map(|&(_, id)| self.fact(id)).collect()
    }
}
