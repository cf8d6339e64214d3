//! Applies a statement whose conclusion leaves some variables open. The facts at hand fill them in.

use smallvec::SmallVec;

use super::{Fact, Reasoner};
use crate::logic::catalogue::Values;
use crate::logic::{Pattern, Schema};
use crate::term::{TermId, bits};

/// Proves a premise once all its variables have values.
type Prover<'p, R> = &'p mut dyn FnMut(&mut R, TermId) -> Option<Fact>;

impl Reasoner<'_, '_> {
    /// Like [`Reasoner::conclude`], where the premises may have variables of their own.
    pub fn conclude_inferring(&mut self, statement: &str, goal: TermId) -> Option<Fact> {
        let schema = self.schema(statement)?;
        let values = self.matching(&schema, &schema.conclusion, goal)?;
        self.apply_inferring(&schema, values, &mut Self::condition)
    }

    /// Like [`Reasoner::rewrite`], where the right side and the premises may have variables of their own.
    pub fn rewrite_inferring(&mut self, statement: &str, term: TermId) -> Option<Fact> {
        let schema = self.schema(statement)?;
        let values = self.matching(&schema, schema.conclusion.operands().first()?, term)?;
        self.apply_inferring(&schema, values, &mut Self::condition)
    }

    /// Applies a schema with some of its values. Another variable gets its value by matching a
    /// premise with a fact, by substitution, or by reflexivity. A set variable that is left gets a dummy.
    pub fn apply_inferring(
        &mut self,
        schema: &Schema,
        values: Values,
        prove: Prover<Self>,
    ) -> Option<Fact> {
        let mut tries = self.settings.context.tries;
        self.infer(schema, values, prove, &mut tries)
    }

    fn infer(
        &mut self,
        schema: &Schema,
        mut values: Values,
        prove: Prover<Self>,
        tries: &mut u32,
    ) -> Option<Fact> {
        self.burn(10 + 2 * schema.premises.len())?;
        let valued = values.iter().rfold(0, |all, value| all << 1 | u64::from(value.is_some()));
        let mut open: SmallVec<[_; 8]> =
            schema.premises.iter().filter(|premise| premise.variables() & !valued != 0).collect();
        // An equation has the fewest ways to hold, and a premise that is tied to nothing has the most.
        open.sort_by_key(|premise| {
            let is_tied = premise.variables() & valued != 0;
            let is_equation = premise.head() == Some(self.theory.syntax.equals.head);
            let is_weak = premise.head() == Some(self.theory.syntax.member.head)
                && premise.operands().iter().all(|operand| operand.head().is_none());
            (!is_tied, !is_equation, is_weak, (premise.variables() & !valued).count_ones())
        });
        if open.is_empty() {
            *tries = tries.checked_sub(1)?;
            let mut in_use = values.iter().flatten().fold(0, |all, &it| all | self.node(it).rigid);
            for number in bits(schema.conclusion.variables() & schema.setvars & !valued) {
                let dummy = self.fresh_setvar_beside(in_use)?;
                in_use |= self.node(dummy).rigid;
                values[number] = Some(dummy);
            }
            return self.apply_schema(schema, &values, &mut |cx, _, premise| prove(cx, premise));
        }
        // A premise that no fact states may still be proved once another has given it values. That
        // is not so for an equation, which names a part of a structure.
        let mut ways = Vec::new();
        for premise in open {
            ways = self.ways_to_hold(premise, &values);
            if !ways.is_empty() || premise.head() == Some(self.theory.syntax.equals.head) {
                break;
            }
        }
        for extended in ways {
            if let Some(fact) = self.infer(schema, extended, prove, tries) {
                return Some(fact);
            } else if *tries == 0 {
                break;
            }
        }
        None
    }

    /// Values that go on from `values`, and under which `premise` is likely to hold.
    fn ways_to_hold(&mut self, premise: &Pattern, values: &Values) -> Vec<Values> {
        let syntax = &self.theory.syntax;
        if premise.head() == Some(syntax.implies.head) {
            return Vec::from_iter(self.by_substitution(premise, values));
        }
        let mut ways = Vec::new();
        let terms = &self.context.terms;
        let mut extended = values.clone();
        for &formula in self.facts[self.scope].formulas.iter().rev() {
            if premise.may_fit(terms, formula, values) {
                if premise.fit(terms, formula, &mut extended) {
                    ways.push(extended.clone());
                }
                extended.copy_from_slice(values);
            }
        }
        // An equation also holds if its sides are the same, and any set is a member of `_V`.
        let mut pairs = Vec::new();
        match premise.operands() {
            [left, right] if premise.head() == Some(syntax.equals.head) => {
                pairs.extend(self.instantiate(left, values).map(|term| (right, term)));
                pairs.extend(self.instantiate(right, values).map(|term| (left, term)));
            }
            [member, set @ Pattern::Variable(_)] if premise.head() == Some(syntax.member.head) => {
                let is_known = self.instantiate(member, values).is_some();
                pairs.extend(
                    self.make("_V", &[]).filter(|_| is_known).map(|universe| (set, universe)),
                );
            }
            _ => {}
        }
        for (pattern, term) in pairs {
            let mut extended = values.clone();
            if pattern.fit(&self.context.terms, term, &mut extended) {
                ways.push(extended);
            }
        }
        ways
    }

    /// Gives `ps` its value in a premise such as `( x = A -> ( ph <-> ps ) )`.
    fn by_substitution(&mut self, premise: &Pattern, values: &Values) -> Option<Values> {
        let [antecedent, claim] = premise.operands() else { return None };
        let [body, result] = claim.operands() else { return None };
        let antecedent = self.instantiate(antecedent, values)?;
        let body = self.instantiate(body, values)?;
        let implication = self.substitution(antecedent, body)?;
        let instance = *self.operands(self.result(implication)).last()?;
        let mut extended = values.clone();
        result.fit(&self.context.terms, instance, &mut extended).then_some(extended)
    }

    /// `( antecedent -> ( body <-> its instance ) )`, or the same for a class, without an assumption.
    /// The antecedent is an equation `x = A`, or a conjunction of such.
    pub fn substitution(&mut self, antecedent: TermId, body: TermId) -> Option<Fact> {
        let equations = self.theory.syntax.leaves(&self.context.terms, antecedent);
        let mut instance = body;
        for &equation in &equations {
            let ("=", &[variable, value]) = self.read(equation).parts() else { return None };
            instance = self.substituted(instance, variable, value);
        }
        let consequent = self.equation(body, instance)?;
        let formula = self.make("->", &[antecedent, consequent])?;
        if let Some(fact) = self.without_assumptions(|cx| cx.known(formula)) {
            return Some(fact);
        }
        self.burn(60 + 10 * usize::from(self.node(instance).size))?;
        let found = self.derivation().substitution(antecedent, [body, instance])?;
        Some(self.record(found))
    }
}
