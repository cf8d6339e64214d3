//! The propositional steps around a lemma, for facts with an antecedent and without.

use smallvec::SmallVec;

use super::{Fact, ScopeId, Toolkit};
use crate::proof::StepId;
use crate::tactics::find_lemma;
use crate::tactics::glue::*;
use crate::term::TermId;

impl Toolkit<'_, '_> {
    /// Applies the lemma with exactly this statement, as [`find_lemma`] reads it.
    pub(super) fn glue(&mut self, statement: &'static str, premises: &[StepId]) -> Option<StepId> {
        let (theory, context) = (self.call.theory, &*self.call.context);
        let find = || find_lemma(theory, context, statement).map(|lemma| theory[lemma].label);
        let label = (*self.memory.glue.entry(statement).or_insert_with(find))?;
        self.burn(
            20 + self.antecedent(self.scope).map_or(0, |outer| self.node(outer).size.into()),
        )?;
        Some(self.call.outline.add_ground(label, premises))
    }

    pub(super) fn is_closed(&self, fact: Fact) -> bool {
        self.antecedent(fact.scope).is_none()
    }

    /// A fact without an antecedent that `step` proves.
    pub fn closed(&mut self, formula: TermId, step: StepId) -> Fact {
        self.record(Fact { formula, scope: ScopeId::ROOT, step })
    }

    /// The proof of a fact under the antecedent of `scope`, which lies inside the fact's own.
    pub(super) fn step_under(&mut self, fact: Fact, scope: ScopeId) -> Option<StepId> {
        let parent = self.memory.scopes[scope.index()].parent;
        if self.antecedent(fact.scope) == self.antecedent(scope) {
            Some(fact.step)
        } else if self.is_closed(fact) {
            self.glue(WEAKEN, &[fact.step])
        } else if self.antecedent(parent) == self.antecedent(scope) {
            self.step_under(fact, parent)
        } else {
            let outer = self.step_under(fact, parent)?;
            self.glue(r"( ph -> ps ) & ( ( ph /\ ch ) -> ps )", &[outer])
        }
    }

    /// The innermost scope among some facts, and their proofs there.
    fn align(&mut self, facts: &[Fact]) -> Option<(ScopeId, SmallVec<[StepId; 4]>)> {
        let scope = facts.iter().map(|fact| fact.scope).max()?;
        Some((
            scope,
            facts.iter().map(|&fact| self.step_under(fact, scope)).collect::<Option<_>>()?,
        ))
    }

    /// Derives `formula` from `facts` in whichever of two forms suits them.
    pub(super) fn derive(&mut self, forms: Forms, facts: &[Fact], formula: TermId) -> Option<Fact> {
        let (scope, steps) = self.align(facts)?;
        let step = self.glue(forms[usize::from(self.antecedent(scope).is_some())], &steps)?;
        Some(self.record(Fact { formula, scope, step }))
    }

    /// The conjuncts of a fact, if it is a conjunction.
    pub(super) fn conjuncts(&mut self, fact: Fact) -> Vec<Fact> {
        let view = self.view(fact.formula);
        let lemmas = match view.name {
            "and" => OF_TWO,
            "and3" => OF_THREE,
            _ => return Vec::new(),
        };
        let take = |(&formula, &(forms, direct)): (&TermId, &(Forms, &'static str))| {
            if self.antecedent(fact.scope) == Some(fact.formula) {
                return Some(Fact { formula, step: self.glue(direct, &[])?, ..fact });
            }
            self.derive(forms, &[fact], formula)
        };
        view.parts().1.iter().zip(lemmas).filter_map(take).collect()
    }

    /// Proves a conjunction of any shape, where `prove` gives the parts that are no conjunctions.
    pub fn conjoin(
        &mut self,
        formula: TermId,
        prove: &mut dyn FnMut(&mut Self, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        let view = self.view(formula);
        let forms = match view.name {
            "and" => BOTH,
            "and3" => ALL_THREE,
            _ => return prove(self, formula),
        };
        self.known(formula).or_else(|| {
            let parts: Vec<_> = view
                .parts()
                .1
                .iter()
                .map(|&part| self.conjoin(part, prove))
                .collect::<Option<_>>()?;
            self.derive(forms, &parts, formula)
        })
    }

    /// Modus ponens.
    pub fn detach(&mut self, minor: Fact, major: Fact) -> Option<Fact> {
        self.detach_parts(&[minor], major)
    }

    /// The same, where `parts` are the antecedent of `major`, or else its conjuncts.
    pub(super) fn detach_parts(&mut self, parts: &[Fact], major: Fact) -> Option<Fact> {
        let [condition, formula] = self.sides(major);
        let innermost = parts.iter().map(|part| part.scope).max()?.max(major.scope);
        if !self.is_closed(major) {
            let minor = self.conjoin(condition, &mut |kit, part| kit.known(part))?;
            return self.derive(DETACH, &[minor, major], formula);
        } else if self.antecedent(innermost) == Some(condition) {
            return Some(self.record(Fact { formula, scope: innermost, step: major.step }));
        }
        let (_, mut steps) = self.align(parts)?;
        steps.push(major.step);
        let forms = if self.antecedent(innermost).is_some() { APPLY } else { APPLY_CLOSED };
        let step = self.glue(forms[parts.len() - 1], &steps)?;
        Some(self.record(Fact { formula, scope: innermost, step }))
    }

    /// From one side of an equivalence to the other.
    pub fn across(&mut self, fact: Fact, equivalence: Fact) -> Option<Fact> {
        let (formula, forms, by_closed) = match self.sides(equivalence) {
            [left, right] if left == right => return Some(fact),
            [left, right] if left == fact.formula => (right, FORWARD, FORWARD_BY_CLOSED),
            [left, _] => (left, BACKWARD, BACKWARD_BY_CLOSED),
        };
        if self.is_closed(equivalence) && !self.is_closed(fact) {
            let step = self.glue(by_closed, &[fact.step, equivalence.step])?;
            return Some(self.record(Fact {
                formula,
                scope: fact.scope.max(equivalence.scope),
                step,
            }));
        }
        self.derive(forms, &[fact, equivalence], formula)
    }

    /// The first and the last operand of a fact's formula.
    pub fn sides(&self, fact: Fact) -> [TermId; 2] {
        let operands = self.call.context.terms.operands(fact.formula);
        [operands[0], operands[operands.len() - 1]]
    }
}
