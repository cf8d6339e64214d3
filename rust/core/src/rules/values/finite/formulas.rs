//! The truth of a formula under values for its variables. `None` stands for unknown.

use super::SetSymbol::*;
use super::universe::{Members, SetId, Universe};
use super::{Algebras, Expression};
use crate::rules::values::evaluator::any;
use crate::rules::values::{Number, operate, relate, whole};

/// The value of a variable. It is the same under every binder, which each `$d` condition allows.
#[derive(Clone, Copy, PartialEq)]
pub enum Object {
    Truth(bool),
    Set(SetId),
    /// One of the [`Algebras`]. It has no value as a set, since its slots are numbers.
    Algebra(usize),
}

#[derive(Default)]
pub struct FiniteModel {
    pub sets: Universe,
    pub algebras: Algebras,
    /// By the number of a variable.
    pub values: Vec<Option<Object>>,
    /// What is tried for a variable that ranges over all sets.
    pub points: Vec<SetId>,
    /// The work that is left. Once it is spent, everything is unknown.
    pub work: u64,
}

impl FiniteModel {
    pub(super) fn spend(&mut self, amount: usize) -> Option<()> {
        self.work = self.work.saturating_sub(amount as u64);
        if self.work == 0 { None } else { Some(()) }
    }

    /// Runs `work` with a value for a bound variable. Without one, whatever needs it is unknown.
    pub(super) fn binding<T>(
        &mut self,
        variable: &Expression,
        value: Option<SetId>,
        work: impl FnOnce(&mut Self) -> Option<T>,
    ) -> Option<T> {
        let number = variable.variable()?;
        let outer = std::mem::replace(&mut self.values[number], value.map(Object::Set));
        let result = work(self);
        self.values[number] = outer;
        result
    }

    /// The members of the domain in `x e. A`. In set.mm, an `x` within `A` would be the bound one.
    pub(super) fn range(&mut self, variable: &Expression, domain: &Expression) -> Option<Members> {
        self.binding(variable, None, |it| it.members(domain))
    }

    pub fn truth(&mut self, formula: &Expression) -> Option<bool> {
        self.spend(1)?;
        match (formula.symbol, &formula.operands[..]) {
            (Variable(number), _) => match self.values[number]? {
                Object::Truth(truth) => Some(truth),
                _ => None,
            },
            (True | False, _) => Some(formula.symbol == True),
            (Not, [a]) => Some(!self.truth(a)?),
            (And, parts) => Some(!any(parts.iter().map(|part| Some(!self.truth(part)?)))?),
            (Or, parts) => any(parts.iter().map(|part| self.truth(part))),
            (Implies, [a, b]) => {
                let wanted = [(a, false), (b, true)].into_iter();
                any(wanted.map(|(part, wanted)| Some(self.truth(part)? == wanted)))
            }
            (Iff, [a, b]) => Some(self.truth(a)? == self.truth(b)?),
            (All | Exists, [variable, body]) => {
                let wanted = formula.symbol == Exists;
                let found = match self.candidates(variable, body, wanted) {
                    Some(candidates) => self.some_gives(variable, &candidates, body, wanted)?,
                    // The points are not all sets, so it says nothing if none of them will do.
                    None => {
                        let points = self.points.clone();
                        self.some_gives(variable, &points, body, wanted).filter(|&found| found)?
                    }
                };
                Some(found == wanted)
            }
            (AllIn | ExistsIn, [variable, domain, body]) => {
                let wanted = formula.symbol == ExistsIn;
                let members = self.range(variable, domain)?;
                Some(self.some_gives(variable, &members, body, wanted)? == wanted)
            }
            (ExactlyOneIn | AtMostOneIn, [variable, domain, body]) => {
                let members = self.range(variable, domain)?;
                let count = self.satisfying(variable, &members, body)?.len();
                Some(count == 1 || count == 0 && formula.symbol == AtMostOneIn)
            }
            (Equal, [a, b]) => self.are_equal(a, b),
            (Unequal, [a, b]) => Some(!self.are_equal(a, b)?),
            (Member, [a, b]) => self.is_member(a, b),
            (NotMember, [a, b]) => Some(!self.is_member(a, b)?),
            (Subset, [a, b]) => self.members(a).and_then(|members| self.holds_all(b, &members)),
            (ProperSubset, [a, b]) => {
                let members = self.members(a)?;
                Some(self.holds_all(b, &members)? && !self.are_equal(a, b)?)
            }
            (Transitive, [a]) => {
                let set = self.set(a)?;
                let members = self.members(a)?;
                let mut inner = members.iter().flat_map(|&it| self.sets.members(it));
                Some(inner.all(|&it| self.sets.contains(set, it)))
            }
            (Numeric(name), [a, b]) => relate(name, &self.number(a)?, &self.number(b)?),
            (Related, [a, relation, b]) => {
                let a = self.set(a)?;
                let b = self.set(b)?;
                let sizes = [a, b].map(|set| self.sets.members(set).len());
                match relation.symbol {
                    Equinumerous => Some(sizes[0] == sizes[1]),
                    Dominated => Some(sizes[0] <= sizes[1]),
                    _ => self.relates(relation, a, b),
                }
            }
            (PartialOrder | TotalOrder, [relation, domain]) => {
                self.is_order(relation, domain, formula.symbol == TotalOrder)
            }
            (_, [relation, ..]) => self.has_property(formula, relation),
            _ => None,
        }
    }

    /// Whether one of `values` gives `body` the truth value `wanted`.
    fn some_gives(
        &mut self,
        variable: &Expression,
        values: &[SetId],
        body: &Expression,
        wanted: bool,
    ) -> Option<bool> {
        any(values.iter().map(|&value| {
            Some(self.binding(variable, Some(value), |it| it.truth(body))? == wanted)
        }))
    }

    /// Those of `values` that make `body` true.
    pub(super) fn satisfying(
        &mut self,
        variable: &Expression,
        values: &[SetId],
        body: &Expression,
    ) -> Option<Members> {
        let mut found = Members::new();
        for &value in values {
            if self.binding(variable, Some(value), |it| it.truth(body))? {
                found.push(value);
            }
        }
        Some(found)
    }

    /// A list that holds every value of `variable` for which `formula` has the truth value `wanted`,
    /// whatever the variables without a value are. `x e. A` and `x R y` bound `x` in this way.
    pub(super) fn candidates(
        &mut self,
        variable: &Expression,
        formula: &Expression,
        wanted: bool,
    ) -> Option<Members> {
        self.binding(variable, None, |it| it.bounded_by(variable.symbol, formula, wanted))
    }

    fn bounded_by(
        &mut self,
        variable: super::SetSymbol,
        formula: &Expression,
        wanted: bool,
    ) -> Option<Members> {
        self.spend(1)?;
        match (formula.symbol, &formula.operands[..], wanted) {
            (Not, [a], _) => self.bounded_by(variable, a, !wanted),
            (And, parts, true) | (Or, parts, false) => {
                parts.iter().find_map(|part| self.bounded_by(variable, part, wanted))
            }
            (And, parts, false) | (Or, parts, true) => {
                let mut all = Members::new();
                for part in parts {
                    all.extend(self.bounded_by(variable, part, wanted)?);
                }
                Some(all)
            }
            (Implies, [a, b], false) => {
                self.bounded_by(variable, a, true).or_else(|| self.bounded_by(variable, b, false))
            }
            (Iff, [a, b], false) => {
                let mut all = self.bounded_by(variable, a, true)?;
                all.extend(self.bounded_by(variable, b, true)?);
                Some(all)
            }
            (Exists | ExistsIn, [inner, .., body], true)
            | (All | AllIn, [inner, .., body], false)
                if inner.symbol != variable =>
            {
                self.binding(inner, None, |it| it.bounded_by(variable, body, wanted))
            }
            (Member, [a, b], true) if a.symbol == variable => self.members(b),
            (Equal, [a, b], true) if a.symbol == variable => Some(vec![self.set(b)?].into()),
            (Equal, [a, b], true) if b.symbol == variable => Some(vec![self.set(a)?].into()),
            (Related, [a, relation, b], true) if a.symbol == variable || b.symbol == variable => {
                let side = usize::from(a.symbol != variable);
                let relation = self.set(relation)?;
                Some(self.sets.pairs(relation).map(|pair| pair[side]).collect())
            }
            _ => None,
        }
    }

    fn are_equal(&mut self, a: &Expression, b: &Expression) -> Option<bool> {
        match self.number(a) {
            Some(number) => Some(number == self.number(b)?),
            None => Some(self.set(a)? == self.set(b)?),
        }
    }

    fn is_member(&mut self, member: &Expression, class: &Expression) -> Option<bool> {
        if let Some(algebra) = self.algebra(member) {
            return Algebras::is_in(algebra, class.symbol);
        }
        let member = self.set(member)?;
        self.contains(class, member)
    }

    pub(super) fn algebra(&self, term: &Expression) -> Option<usize> {
        match self.values[term.variable()?]? {
            Object::Algebra(number) => Some(number),
            _ => None,
        }
    }

    /// The value of a term that is built from sizes and numerals.
    fn number(&mut self, term: &Expression) -> Option<Number> {
        match (term.symbol, &term.operands[..]) {
            (Apply, [function, set]) if function.symbol == Size => {
                Some(whole(self.members(set)?.len()))
            }
            (Numeric(name), operands) => {
                self.spend(8)?;
                let numbers = operands.iter().map(|operand| self.number(operand));
                operate(name, &numbers.collect::<Option<Vec<_>>>()?)
            }
            _ => None,
        }
    }

    pub(super) fn holds_all(&mut self, class: &Expression, members: &[SetId]) -> Option<bool> {
        Some(!any(members.iter().map(|&member| Some(!self.contains(class, member)?)))?)
    }

    fn relates(&mut self, relation: &Expression, a: SetId, b: SetId) -> Option<bool> {
        let pair = self.sets.pair(a, b);
        self.contains(relation, pair)
    }

    fn is_order(
        &mut self,
        relation: &Expression,
        domain: &Expression,
        is_total: bool,
    ) -> Option<bool> {
        let points = self.members(domain)?;
        for &a in &points {
            for &b in &points {
                let is_below = self.relates(relation, a, b)?;
                let is_incomparable = a != b && !is_below && !self.relates(relation, b, a)?;
                if a == b && is_below || is_total && is_incomparable {
                    return Some(false);
                }
                for &c in points.iter().filter(|_| is_below) {
                    if self.relates(relation, b, c)? && !self.relates(relation, a, c)? {
                        return Some(false);
                    }
                }
            }
        }
        Some(true)
    }

    /// The truth of a formula that says what kind of relation or function its first operand is.
    fn has_property(&mut self, formula: &Expression, relation: &Expression) -> Option<bool> {
        let relation = self.set(relation)?;
        let pairs: Vec<_> = self.sets.pairs(relation).collect();
        self.spend(pairs.len())?;
        let is_relation = pairs.len() == self.sets.members(relation).len();
        let [domain, range] = [0, 1].map(|side| self.sets.set(pairs.iter().map(|it| it[side])));
        let is_function = is_relation && self.sets.members(domain).len() == pairs.len();
        let is_injective = self.sets.members(range).len() == pairs.len();
        match (formula.symbol, &formula.operands[..]) {
            (IsRelation, _) => Some(is_relation),
            (IsFunction, _) => Some(is_function),
            (FunctionOn, [_, from]) => Some(is_function && self.set(from)? == domain),
            (symbol @ (Maps | Injection | Surjection | Bijection), [_, from, to]) => {
                let values = Members::from_slice(self.sets.members(range));
                Some(
                    is_function
                        && self.set(from)? == domain
                        && self.holds_all(to, &values)?
                        && (is_injective || matches!(symbol, Maps | Surjection))
                        && (matches!(symbol, Maps | Injection) || self.set(to)? == range),
                )
            }
            (Equivalence, [_, on]) => {
                self.spend(pairs.len().pow(2))?;
                let is_closed = |&[a, b]: &[SetId; 2]| {
                    let mut next = pairs.iter().filter(|pair| pair[0] == b);
                    pairs.contains(&[b, a]) && next.all(|&[_, c]| pairs.contains(&[a, c]))
                };
                Some(is_relation && pairs.iter().all(is_closed) && self.set(on)? == domain)
            }
            _ => None,
        }
    }
}
