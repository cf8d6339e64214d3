//! Reads a fact as clauses of its own: through its implications, equivalences and quantifiers.

use std::ops::Range;

use super::{Facts, Known, ScopeId};
use crate::logic::path::{Elimination, Path};
use crate::term::Formulas;
use crate::term::{Context, Head, TermId};

/// The most clauses that one fact gives, and the most quantifiers that one instantiates.
const MAX_CLAUSES: usize = 24;
const MAX_VALUES: u16 = 6;

/// Its work variables are the values of the quantifiers, numbered from zero.
#[derive(Clone)]
pub struct LocalClause {
    pub path: Path,
    pub conclusion: TermId,
    pub conditions: Formulas,
    pub values: u16,
    /// The variables that the fact binds, which no value may hold.
    pub bound: u64,
}

impl Facts<'_> {
    /// One clause of a scope, with the fact that gives it.
    pub fn local(&self, scope: ScopeId, number: usize) -> (Known, &LocalClause) {
        let (fact, local) = self[scope].locals[number];
        (fact, &self.locals[local as usize])
    }

    pub fn local_count(&self, scope: ScopeId) -> usize {
        self[scope].locals.len()
    }

    pub(super) fn locals_of(&mut self, context: &mut Context, fact: TermId) -> Range<u32> {
        let syntax = self.syntax;
        let start = self.locals.len();
        if ![syntax.implies, syntax.iff, syntax.all, syntax.all_in]
            .iter()
            .any(|it| it.heads(&context.terms, fact))
        {
            return 0..0;
        } else if let Some(range) = self.locals_by_fact.get(&fact) {
            return range.clone();
        }
        let whole = LocalClause {
            path: Path::default(),
            conclusion: fact,
            conditions: Formulas::new(),
            values: 0,
            bound: 0,
        };
        self.read_local(context, whole, start + MAX_CLAUSES);
        self.locals_by_fact.insert(fact, start as u32..self.locals.len() as u32);
        start as u32..self.locals.len() as u32
    }

    fn read_local(&mut self, context: &mut Context, local: LocalClause, end: usize) -> Option<()> {
        if self.locals.len() >= end {
            return None;
        }
        let syntax = self.syntax;
        let formula = local.conclusion;
        let onward = |next, conclusion| {
            Some(LocalClause { path: local.path.then(next)?, conclusion, ..local.clone() })
        };
        if let Some([antecedent, consequent]) = syntax.implies.sides(&context.terms, formula) {
            let mut next = onward(Elimination::Detach, consequent)?;
            next.conditions.extend(syntax.leaves(&context.terms, antecedent));
            return self.read_local(context, next, end);
        }
        let is_conjunction = syntax.is_conjunction(&context.terms, formula);
        if local.path != Path::default() && !is_conjunction {
            self.locals.push(local.clone());
            if let Some([left, right]) = self.equation(context, formula) {
                self.locals.push(onward(
                    Elimination::Flip,
                    context.terms.rebuilt(formula, &[right, left]),
                )?);
            }
        }
        if is_conjunction || syntax.iff.heads(&context.terms, formula) {
            for number in 0..context.terms.operands(formula).len() as u8 {
                let part = syntax.part(&mut context.terms, formula, number)?;
                self.read_local(context, onward(Elimination::Part(number), part)?, end);
            }
        } else if syntax.all.heads(&context.terms, formula)
            || syntax.all_in.heads(&context.terms, formula)
        {
            // The quantifiers of one clause are all instantiated, or all stripped.
            let has = |wanted| local.path.eliminations().any(|made| made == wanted);
            for next in [Elimination::Instantiate, Elimination::Strip] {
                let other = if next == Elimination::Strip {
                    Elimination::Instantiate
                } else {
                    Elimination::Strip
                };
                let inner = (!has(other))
                    .then(|| self.open_quantifier(context, onward(next, formula)?, next));
                inner.flatten().and_then(|inner| self.read_local(context, inner, end));
            }
        }
        Some(())
    }

    /// Takes `local` from the universal formula that it concludes to the body or an instance of that.
    fn open_quantifier(
        &mut self,
        context: &mut Context,
        mut local: LocalClause,
        by: Elimination,
    ) -> Option<LocalClause> {
        let syntax = self.syntax;
        let operands = Formulas::from_slice(context.terms.operands(local.conclusion));
        let kind = operands.len() - 2;
        let variable = operands[0];
        let body = *operands.last()?;
        let domain = (kind == 1).then(|| operands[1]);
        let class =
            syntax.as_class.exists().then(|| syntax.as_class.of(&mut context.terms, &[variable]));
        if by == Elimination::Strip {
            if !self.abilities(context).strips[kind] {
                return None;
            }
            local.conditions.extend(
                domain
                    .zip(class)
                    .map(|(domain, class)| syntax.member.of(&mut context.terms, &[class, domain])),
            );
            return Some(LocalClause { conclusion: body, ..local });
        }
        if !self.abilities(context).instantiates[kind] || local.values >= MAX_VALUES {
            return None;
        }
        let pair =
            [class?, self.theory.grammar.work(&mut context.terms, syntax.class?, local.values)];
        let instance = context.terms.replaced(body, &[pair]);
        let mut binders = Formulas::from_slice(&[variable]);
        let domain = domain.unwrap_or_else(|| syntax.universe.of(&mut context.terms, &[]));
        let rest = context.terms[instance].rigid | context.terms[domain].rigid;
        let is_explicit = rest & !context.disjoint_from(context.terms[variable].rigid) == 0;
        if !is_explicit || !self.follows_by(context, [body, instance], &[pair], &mut binders) {
            return None;
        }
        local.conditions.push(syntax.member.of(&mut context.terms, &[pair[1], domain]));
        let bound = binders.iter().fold(local.bound, |all, &it| all | context.terms[it].rigid);
        Some(LocalClause { conclusion: instance, values: local.values + 1, bound, ..local })
    }

    /// Whether congruences lead from one term to the other, given that the terms of each pair are
    /// equal. The variables that are bound on the way are added to `binders`.
    pub fn follows_by(
        &mut self,
        context: &Context,
        [a, b]: [TermId; 2],
        pairs: &[[TermId; 2]],
        binders: &mut Formulas,
    ) -> bool {
        let terms = &context.terms;
        if a == b || pairs.contains(&[a, b]) {
            return true;
        } else if terms[a].head != terms[b].head || !matches!(terms[a].head, Head::Constructor(_)) {
            return false;
        }
        binders.extend(self.syntax.binders(self.theory, terms, a));
        let changeable = self.changeable(context, terms[a].head);
        let mut operands = terms.operands(a).iter().zip(terms.operands(b)).enumerate();
        operands.all(|(at, (&a, &b))| {
            a == b || changeable >> at & 1 == 1 && self.follows_by(context, [a, b], pairs, binders)
        })
    }
}
