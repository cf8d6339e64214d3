//! Conversions: a term goes in, and an equation with that term on its left comes out.
//!
//! A conversion that has nothing to change gives `None`. The methods here build larger conversions
//! from smaller ones, and are the only code of the procedures that walks through a term to rewrite it.

use super::{Fact, Reasoner};
use crate::term::TermId;

pub type Conversion<'c, R> = &'c mut dyn FnMut(&mut R, TermId) -> Option<Fact>;

/// How notation such as `sum_ k e. A B` binds its variables.
struct Binding {
    /// The places of each variable and of its domain.
    ranges: &'static [[usize; 2]],
    body: usize,
}

impl Reasoner<'_, '_> {
    /// Continues an equation by one that `next` finds for its right side.
    pub fn then(
        &mut self,
        first: Fact,
        next: impl FnOnce(&mut Self, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        let second = next(self, self.result(first))?;
        self.chain(first, second)
    }

    /// Converts `term` by `first` and then by `second`. Either may have nothing to change.
    pub fn in_turn(
        &mut self,
        term: TermId,
        first: impl FnOnce(&mut Self, TermId) -> Option<Fact>,
        second: impl FnOnce(&mut Self, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        let Some(start) = first(self, term) else { return second(self, term) };
        match second(self, self.result(start)) {
            Some(rest) => self.chain(start, rest),
            None => Some(start),
        }
    }

    /// Converts `term` again and again, until nothing changes.
    pub fn repeatedly(&mut self, term: TermId, convert: Conversion<Self>) -> Option<Fact> {
        let mut equation = convert(self, term).filter(|&it| self.result(it) != term)?;
        while let Some(next) = convert(self, self.result(equation)) {
            if self.result(next) == self.result(equation) {
                break;
            }
            equation = self.chain(equation, next)?;
        }
        Some(equation)
    }

    /// Converts each subterm after its operands.
    pub fn bottom_up(&mut self, term: TermId, convert: Conversion<Self>) -> Option<Fact> {
        self.nested(|cx| {
            let inside = cx.on_operands(term, &mut |cx, _, operand| cx.bottom_up(operand, convert));
            cx.in_turn(term, |_, _| inside, convert)
        })
    }

    /// Converts the outermost subterms that `convert` changes.
    pub fn outermost(&mut self, term: TermId, convert: Conversion<Self>) -> Option<Fact> {
        self.nested(|cx| {
            let own = convert(cx, term);
            own.or_else(|| {
                cx.on_operands(term, &mut |cx, _, operand| cx.outermost(operand, convert))
            })
        })
    }

    /// Converts the operands of `term`, each of which comes with its place. Under a binder, the
    /// conversion may assume that the bound variable is in its domain.
    pub fn on_operands(
        &mut self,
        term: TermId,
        convert: &mut dyn FnMut(&mut Self, usize, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        let body = self.binding(term).map(|binding| binding.body);
        let inside =
            body.and_then(|place| self.on_body(term, &mut |cx, it| convert(cx, place, it)));
        let outside = |cx: &mut Self, term| {
            let mut equations = Vec::new();
            for (place, operand) in cx.operands(term).into_iter().enumerate() {
                let is_left_alone = Some(place) == body || cx.is_setvar(operand);
                let equation = if is_left_alone { None } else { convert(cx, place, operand) };
                equations.push(equation.filter(|&it| cx.result(it) != operand));
            }
            if equations.iter().all(Option::is_none) {
                return None;
            }
            cx.replace_at(term, &equations)
        };
        self.in_turn(term, |_, _| inside, outside)
    }

    /// Converts the body of notation that binds variables to domains, as a sum or a mapping does.
    pub fn on_body(&mut self, term: TermId, convert: Conversion<Self>) -> Option<Fact> {
        let binding = self.binding(term)?;
        let mut operands = self.operands(term);
        let body = operands[binding.body];
        let assumption = self.bound_membership(term)?;
        let inner = self.scope_for(assumption)?;
        let equation = self.within(inner, |cx| convert(cx, body))?;
        if self.result(equation) == body {
            return None;
        }
        operands[binding.body] = self.result(equation);
        let converted = self.rebuilt(term, &operands);
        if self.holds(equation)
            && let Some(fact) = self.congruent(term, converted, &[equation])
        {
            return Some(fact);
        }

        let before = self.variable_names(term)?;
        let mut after = before.clone();
        after[binding.body] = if self.is_formula(body) { "ps" } else { "Z" };
        let memberships: Vec<_> = binding
            .ranges
            .iter()
            .map(|&[x, domain]| format!("{} e. {}", before[x], before[domain]))
            .collect();
        let assumed = match &memberships[..] {
            [only] => only.clone(),
            all => format!("( {} )", all.join(r" /\ ")),
        };
        let bodies = self.spell_equation(body, before[binding.body], after[binding.body]);
        let [left, right] = [self.spell_syntax(term, &before)?, self.spell_syntax(term, &after)?];
        let statement =
            format!("( {assumed} -> {bodies} ) => {}", self.spell_equation(term, &left, &right));
        let implication = self.discharge(assumption, equation);
        self.rewrite_by(&statement, term, &[implication])
    }

    /// That each variable which `term` binds is in its domain.
    pub fn bound_membership(&mut self, term: TermId) -> Option<TermId> {
        let operands = self.operands(term);
        let mut memberships = Vec::new();
        for &[variable, domain] in self.binding(term)?.ranges {
            let member = self.make("setvar", &[operands[variable]])?;
            memberships.push(self.make("e.", &[member, operands[domain]])?);
        }
        self.theory.syntax.conjoin(&mut self.context.terms, &memberships)
    }

    fn binding(&self, term: TermId) -> Option<Binding> {
        match self.name(term) {
            "A." | "E." | "E!" | "E*" | "rab" | "|->" | "U_" | "|^|_" | "sum_" | "prod_" => {
                Some(Binding { ranges: &[[0, 1]], body: 2 })
            }
            "mpo" => Some(Binding { ranges: &[[0, 1], [2, 3]], body: 4 }),
            "S." => Some(Binding { ranges: &[[2, 0]], body: 1 }),
            _ => None,
        }
    }
}
