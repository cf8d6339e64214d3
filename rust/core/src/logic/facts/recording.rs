//! Hands deductions to the outline: as records for the clause view, or with their glue written.

use rustc_hash::FxHashSet;
use smallvec::SmallVec;

use super::Facts;
use crate::logic::record::RecordKind;
use crate::logic::{DeductionId, Derivation, Reason, write_derivation};
use crate::proof::{Inference, StepId};
use crate::term::{Context, Formulas, TermId, Terms};

impl Facts<'_> {
    /// The proof, in the database's own lemmas, of a deduction that uses no assumption.
    pub fn write(&mut self, context: &mut Context, id: DeductionId) -> Option<StepId> {
        let mut out = Derivation::new(self.theory, self.catalogue, context, &mut self.deductions);
        write_derivation(&mut out, self.outline, &mut self.written, id)
    }

    /// The step of the clause view that proves a deduction's formula from its assumptions.
    pub fn record(&mut self, terms: &Terms, id: DeductionId) -> StepId {
        if let Some(&step) = self.recorded.get(&id) {
            return step;
        }
        let deduction = self[id].clone();
        let stated = match deduction.reason {
            Reason::Hole(step) => return step,
            Reason::Stated(step) => Some(step),
            Reason::Hypothesis(label) => Some(self.outline.add_ground(label, &[])),
            Reason::Lemma(lemma) => Some(self.outline.add_ground(self.theory[lemma].label, &[])),
            _ => None,
        };
        let mut steps = SmallVec::<[StepId; 4]>::from_iter(stated);
        let mut formulas = Formulas::from_slice(&[deduction.formula]);
        for &premise in &deduction.premises {
            steps.push(self.record(terms, premise));
            formulas.push(self[premise].formula);
        }
        let kind = match &deduction.reason {
            Reason::Assumption => RecordKind::Assumption,
            Reason::Intro => RecordKind::Intro,
            Reason::Join => RecordKind::Join,
            Reason::Clause(form, values) => {
                let variables = self.catalogue[*form].variables.iter();
                formulas = variables.map(|&number| values[usize::from(number)]).collect();
                RecordKind::Clause(*form)
            }
            _ => deduction.path().map_or(RecordKind::Stated, RecordKind::Eliminate),
        };
        let step = self.add_step(terms, kind, &formulas, &steps);
        self.recorded.insert(id, step);
        step
    }

    /// The holes that a deduction rests on, in order, each with the deduction that it proves.
    pub fn holes_below(&self, root: DeductionId) -> Vec<(StepId, DeductionId)> {
        let mut holes = Vec::new();
        let mut seen = FxHashSet::default();
        let mut pending = vec![root];
        while let Some(id) = pending.pop() {
            if self[id].hole.is_none() || !seen.insert(id) {
                continue;
            }
            if let Reason::Hole(step) = self[id].reason {
                holes.push((step, id));
            }
            pending.extend(&self[id].premises);
        }
        holes.sort_unstable();
        holes
    }

    pub(super) fn add_step(
        &self,
        terms: &Terms,
        kind: RecordKind,
        formulas: &[TermId],
        premises: &[StepId],
    ) -> StepId {
        let is_ground = formulas.iter().all(|&formula| !terms[formula].open);
        let record = kind.write(terms, formulas);
        self.outline.add(Inference::recorded(record, premises.into(), is_ground))
    }
}
