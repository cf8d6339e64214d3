//! Picks the lemma that says a clause with the least glue, and applies it.

use crate::logic::derivation::{DeductionId, Derivation, Premises, Reason, values_for};
use crate::logic::path::Elimination;
use crate::logic::{FormId, Reach};
use crate::term::Formulas;
use crate::term::{Head, TermId, bits};

impl Derivation<'_> {
    /// Derives a deduction by a clause from one lemma instead, for use under `antecedent`.
    pub(super) fn by_lemma(
        &mut self,
        id: DeductionId,
        antecedent: Option<TermId>,
    ) -> Option<DeductionId> {
        let Reason::Clause(own, values) = self[id].reason.clone() else { return None };
        let catalogue = self.catalogue;
        let premises = self[id].premises.clone();
        let mut forms: Vec<_> = catalogue.usable(self.context, catalogue[own].clause).collect();
        forms.sort_by_key(|&form| (self.glue_for(form, &premises, antecedent.is_some()), form));
        forms.into_iter().find_map(|form| {
            let values = values_for(self.theory, catalogue, form, own, &values);
            self.by_form(form, values, &premises, antecedent)
                .filter(|&found| self[found].formula == self[id].formula)
        })
    }

    /// About how many steps of glue a form needs.
    fn glue_for(&self, form: FormId, premises: &[DeductionId], has_antecedent: bool) -> usize {
        let form = &self.catalogue[form];
        let is_deduction = !form.carriers.is_empty();
        let moves = form.path.eliminations().count() + usize::from(form.is_flipped)
            - usize::from(is_deduction);
        let weakens = |(condition, &premise): (&crate::logic::Condition, &DeductionId)| {
            has_antecedent && condition.reach != Reach::Closed && self[premise].used.is_empty()
        };
        let weakened = form.conditions.iter().zip(premises).filter(|&pair| weakens(pair)).count();
        moves + weakened + if is_deduction && !has_antecedent { 3 } else { 0 }
    }

    fn by_form(
        &mut self,
        id: FormId,
        mut values: Box<[TermId]>,
        premises: &[DeductionId],
        antecedent: Option<TermId>,
    ) -> Option<DeductionId> {
        let form = &self.catalogue[id];
        let lemma = &self.theory[form.lemma];
        if !self.used_within(Reach::Closed, id, &values, premises).is_empty() {
            return None;
        }
        if !form.carriers.is_empty() {
            let guards: Formulas = bits(form.guards).map(|number| values[number]).collect();
            let is_allowed = |out: &Self, context: TermId| {
                guards.iter().all(|&guard| out.are_disjoint(guard, context))
            };
            let context = match antecedent.filter(|&whole| is_allowed(self, whole)) {
                Some(whole) => whole,
                None => {
                    let used = self.used_within(Reach::Guarded, id, &values, premises);
                    let needed = self.syntax.conjoin(&mut self.context.terms, &used);
                    needed.or_else(|| self.truth().map(|truth| self[truth].formula))?
                }
            };
            if !is_allowed(self, context) {
                return None;
            }
            for carrier in &form.carriers {
                let Head::Work(_, number) = self.terms()[carrier.formula].head else { return None };
                values[usize::from(number)] = context;
            }
        }
        let mut hypotheses = Premises::new();
        for &pattern in &lemma.hypotheses {
            let hypothesis = self.context.terms.instantiate(pattern, &values);
            hypotheses.push(self.assemble(hypothesis, premises, &[])?);
        }
        let known =
            antecedent.map_or_else(Formulas::new, |whole| self.syntax.leaves(self.terms(), whole));
        let statement = self.context.terms.instantiate(lemma.conclusion, &values);
        let cited = self.add(statement, Reason::Lemma(form.lemma), &hypotheses);
        let mut moves =
            form.path.eliminations().chain(form.is_flipped.then_some(Elimination::Flip));
        moves.try_fold(cited, |whole, next| {
            self.eliminate(whole, next, |out, it| out.assemble(it, premises, &known))
        })
    }
}
