//! A proof without glue, in which every formula is known.

use std::ops::Index;

use smallvec::SmallVec;

use super::logic::Formulas;
use super::path::Move;
use super::{Catalogue, FormId, Logic, Reach};
use crate::database::LabelId;
use crate::kernel::id_type;
use crate::proof::StepId;
use crate::term::{Context, LemmaId, TermId, Terms, Theory};

id_type! {
    /// A [`Deduction`]. Each comes after its premises.
    DeductionId
}

pub type Premises = SmallVec<[DeductionId; 4]>;

#[derive(Clone)]
pub enum Reason {
    Assumption,
    Hypothesis(LabelId),
    /// A proof in the database's own lemmas.
    Stated(StepId),
    /// A lemma as it stands. Its premises are its hypotheses, and use no assumption.
    Lemma(LemmaId),
    /// With the value of each variable of the form's lemma. The premises are its conditions.
    Clause(FormId, Box<[TermId]>),
    /// An implication, from its consequent.
    Intro,
    /// A conjunction or an equivalence, from its parts.
    Join,
    Part(u8),
    /// From an implication and its antecedent, in that order.
    Detach,
    Flip,
}

#[derive(Clone)]
pub struct Deduction {
    pub formula: TermId,
    pub reason: Reason,
    pub premises: Premises,
    /// The assumptions that it rests on. None is a conjunction.
    pub used: Formulas,
}

pub struct Derivation<'a> {
    pub theory: &'a Theory,
    pub catalogue: &'a Catalogue,
    pub logic: &'a Logic,
    pub context: &'a mut Context,
    deductions: Vec<Deduction>,
}

impl<'a> Derivation<'a> {
    pub fn new(theory: &'a Theory, catalogue: &'a Catalogue, context: &'a mut Context) -> Self {
        Self { theory, catalogue, logic: &catalogue.logic, context, deductions: Vec::new() }
    }

    pub fn count(&self) -> usize {
        self.deductions.len()
    }

    pub fn terms(&self) -> &Terms {
        &self.context.terms
    }

    pub fn into_deductions(self) -> Vec<Deduction> {
        self.deductions
    }

    pub fn add(
        &mut self,
        formula: TermId,
        reason: Reason,
        premises: &[DeductionId],
    ) -> DeductionId {
        let mut used = Formulas::new();
        for (slot, &premise) in premises.iter().enumerate() {
            let discharged = match &reason {
                Reason::Intro => self.logic.leaves(self.terms(), self.terms().operands(formula)[0]),
                Reason::Clause(form, values) => self.assumptions(*form, slot, values),
                _ => Formulas::new(),
            };
            for formula in self[premise].used.iter().filter(|it| !discharged.contains(it)) {
                used.extend(Some(*formula).filter(|it| !used.contains(it)));
            }
        }
        used.extend(matches!(reason, Reason::Assumption).then_some(formula));
        self.deductions.push(Deduction { formula, reason, premises: premises.into(), used });
        DeductionId::new(self.deductions.len() - 1)
    }

    /// What condition `slot` of a form may assume, under these values.
    pub fn assumptions(&mut self, form: FormId, slot: usize, values: &[TermId]) -> Formulas {
        let terms = &mut self.context.terms;
        let patterns = self.catalogue[form].conditions[slot].assumptions.iter();
        let instances: Formulas = patterns.map(|&it| terms.instantiate(it, values)).collect();
        instances.into_iter().flat_map(|instance| self.logic.leaves(terms, instance)).collect()
    }

    /// The assumptions of the goal that the conditions with this reach rest on.
    pub fn used_within(
        &mut self,
        reach: Reach,
        (form, values): (FormId, &[TermId]),
        premises: &[DeductionId],
    ) -> Formulas {
        let mut used = Formulas::new();
        for (slot, &premise) in premises.iter().enumerate() {
            if self.catalogue[form].conditions[slot].reach == reach {
                let own = self.assumptions(form, slot, values);
                for formula in self[premise].used.iter().filter(|it| !own.contains(it)) {
                    used.extend(Some(*formula).filter(|it| !used.contains(it)));
                }
            }
        }
        used
    }

    /// Cites an assumption. A conjunction is joined from its parts.
    pub fn assume(&mut self, formula: TermId) -> DeductionId {
        if !self.logic.is_conjunction(self.terms(), formula) {
            return self.add(formula, Reason::Assumption, &[]);
        }
        let parts = Formulas::from_slice(self.terms().operands(formula));
        let parts: Premises = parts.into_iter().map(|part| self.assume(part)).collect();
        self.add(formula, Reason::Join, &parts)
    }

    pub fn detach(&mut self, major: DeductionId, minor: DeductionId) -> Option<DeductionId> {
        let [antecedent, consequent] =
            self.logic.implies.sides(self.terms(), self[major].formula)?;
        (antecedent == self[minor].formula)
            .then(|| self.add(consequent, Reason::Detach, &[major, minor]))
    }

    pub fn discharge(&mut self, antecedent: TermId, body: DeductionId) -> DeductionId {
        let consequent = self[body].formula;
        let formula = self.logic.implies.of(&mut self.context.terms, &[antecedent, consequent]);
        self.add(formula, Reason::Intro, &[body])
    }

    pub fn flip(&mut self, equation: DeductionId) -> Option<DeductionId> {
        let Deduction { formula, ref reason, ref premises, .. } = self[equation];
        if let Reason::Flip = reason {
            return Some(premises[0]);
        }
        let flipped = self.logic.flipped(&mut self.context.terms, formula)?;
        Some(self.add(flipped, Reason::Flip, &[equation]))
    }

    /// Makes a move that involves no quantifier. `prove` is asked for an antecedent.
    pub fn eliminate(
        &mut self,
        whole: DeductionId,
        next: Move,
        prove: impl FnOnce(&mut Self, TermId) -> Option<DeductionId>,
    ) -> Option<DeductionId> {
        let formula = self[whole].formula;
        match next {
            Move::Detach => {
                let minor = prove(self, self.logic.implies.sides(self.terms(), formula)?[0])?;
                self.detach(whole, minor)
            }
            Move::Part(number) => {
                let part = self.logic.part(&mut self.context.terms, formula, number)?;
                Some(self.add(part, Reason::Part(number), &[whole]))
            }
            Move::Flip => self.flip(whole),
            Move::Instantiate | Move::Strip => None,
        }
    }

    /// Proves `formula` from `premises` and the assumptions `known`, by introductions alone.
    pub fn assemble(
        &mut self,
        formula: TermId,
        premises: &[DeductionId],
        known: &[TermId],
    ) -> Option<DeductionId> {
        let fits = |&&premise: &&DeductionId| {
            self[premise].formula == formula
                && self[premise].used.iter().all(|it| known.contains(it))
        };
        if known.contains(&formula) {
            Some(self.assume(formula))
        } else if let Some(&premise) = premises.iter().find(fits) {
            Some(premise)
        } else if let Some([antecedent, consequent]) =
            self.logic.implies.sides(self.terms(), formula)
        {
            let known = [known, &self.logic.leaves(self.terms(), antecedent)].concat();
            let body = self.assemble(consequent, premises, &known)?;
            Some(self.add(formula, Reason::Intro, &[body]))
        } else if self.logic.is_conjunction(self.terms(), formula) {
            let parts = Formulas::from_slice(self.terms().operands(formula)).into_iter();
            let parts: Premises =
                parts.map(|it| self.assemble(it, premises, known)).collect::<Option<_>>()?;
            Some(self.add(formula, Reason::Join, &parts))
        } else {
            self.logic.truth.heads(self.terms(), formula).then(|| self.truth())?
        }
    }

    pub fn truth(&mut self) -> Option<DeductionId> {
        let lemma = self.theory.find_with_disjoint(self.context, "|- T.")?;
        Some(self.add(self.theory[lemma].conclusion, Reason::Lemma(lemma), &[]))
    }

    /// The values of another form of the same clause. A variable that the clause does not have
    /// stands for itself.
    pub fn values_for(&self, other: FormId, (form, values): (FormId, &[TermId])) -> Box<[TermId]> {
        values_for(self.theory, self.catalogue, other, (form, values))
    }
}

/// See [`Derivation::values_for`].
pub fn values_for(
    theory: &Theory,
    catalogue: &Catalogue,
    other: FormId,
    (form, values): (FormId, &[TermId]),
) -> Box<[TermId]> {
    let own = theory[catalogue[other].lemma].variables.iter();
    let mut new: Box<[TermId]> = own.map(|variable| variable.1).collect();
    for (&to, &from) in catalogue[other].variables.iter().zip(&catalogue[form].variables) {
        new[usize::from(to)] = values[usize::from(from)];
    }
    new
}

/// The premises of `form`, in the order of the conditions of its twin.
pub fn for_twin(catalogue: &Catalogue, form: FormId, premises: &[DeductionId]) -> Option<Premises> {
    let premise = |wanted: &super::Condition| {
        let mut own = catalogue[form].conditions.iter();
        let slot = own
            .position(|it| (it.formula, &it.assumptions) == (wanted.formula, &wanted.assumptions));
        Some(premises[slot?])
    };
    catalogue[catalogue.twin(form)].conditions.iter().map(premise).collect()
}

impl Index<DeductionId> for Derivation<'_> {
    type Output = Deduction;

    fn index(&self, id: DeductionId) -> &Deduction {
        &self.deductions[id.index()]
    }
}
