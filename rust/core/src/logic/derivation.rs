//! A proof without glue, in which every formula is known.

use std::ops::Index;

use smallvec::SmallVec;

use super::{Catalogue, ClauseId, Elimination, FormId, Path, Reach, find_lemma};
use crate::kernel::id_type;
use crate::proof::StepId;
use crate::term::Citation;
use crate::term::Formulas;
use crate::term::{Context, LemmaId, Syntax, TermId, Terms, Theory, bits};

id_type! {
    /// A [`Deduction`]. Each comes after its premises.
    DeductionId
}

pub type Premises = SmallVec<[DeductionId; 4]>;

#[derive(Clone)]
pub enum Reason {
    Assumption,
    Hypothesis(Citation),
    /// A proof in the database's own lemmas.
    Stated(StepId),
    /// A subgoal that is left to the search, with the hole of the outline that stands for it. Its
    /// premise, if it has one, is the conjunction of all that may be assumed there.
    Hole(StepId),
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
    /// From its first premise, along this path. The others prove what that needs.
    Eliminate(Path),
}

#[derive(Clone)]
pub struct Deduction {
    pub formula: TermId,
    pub reason: Reason,
    pub premises: Premises,
    /// The assumptions that it rests on. None is a conjunction.
    pub used: Formulas,
    /// The latest hole that it rests on.
    pub hole: Option<DeductionId>,
}

impl Deduction {
    /// The way from its first premise to its formula, if it only takes that premise apart.
    pub fn path(&self) -> Option<Path> {
        match self.reason {
            Reason::Eliminate(path) => Some(path),
            Reason::Part(number) => Some(Path::of(Elimination::Part(number))),
            Reason::Detach => Some(Path::of(Elimination::Detach)),
            Reason::Flip => Some(Path::of(Elimination::Flip)),
            _ => None,
        }
    }
}

/// Adds deductions to a list of them.
pub struct Derivation<'a> {
    pub theory: &'a Theory,
    pub catalogue: &'a Catalogue,
    pub syntax: &'a Syntax,
    pub context: &'a mut Context,
    deductions: &'a mut Vec<Deduction>,
}

impl<'a> Derivation<'a> {
    pub fn new(
        theory: &'a Theory,
        catalogue: &'a Catalogue,
        context: &'a mut Context,
        deductions: &'a mut Vec<Deduction>,
    ) -> Self {
        Self { theory, catalogue, syntax: &theory.syntax, context, deductions }
    }

    pub fn count(&self) -> usize {
        self.deductions.len()
    }

    pub fn terms(&self) -> &Terms {
        &self.context.terms
    }

    pub fn add(
        &mut self,
        formula: TermId,
        reason: Reason,
        premises: &[DeductionId],
    ) -> DeductionId {
        let id = DeductionId::new(self.deductions.len());
        let mut used = Formulas::new();
        let mut hole = None;
        for (slot, &premise) in premises.iter().enumerate() {
            let discharged = match &reason {
                Reason::Intro => {
                    self.syntax.leaves(self.terms(), self.terms().operands(formula)[0])
                }
                Reason::Clause(form, values) => self.assumptions(*form, slot, values),
                _ => Formulas::new(),
            };
            add_missing(&mut used, &self[premise].used, &discharged);
            hole = hole.max(self[premise].hole);
        }
        match reason {
            Reason::Assumption => used.push(formula),
            Reason::Hole(_) => hole = Some(id),
            _ => {}
        }
        self.deductions.push(Deduction { formula, reason, premises: premises.into(), used, hole });
        id
    }

    /// Derives `formula` by a clause, if the theorem may use a form of it whose `$d` conditions
    /// hold. `values` go with the clause's variables, and `premises` with its conditions.
    pub fn by_clause(
        &mut self,
        clause: ClauseId,
        values: &[TermId],
        premises: &[DeductionId],
        formula: TermId,
    ) -> Option<DeductionId> {
        let catalogue = self.catalogue;
        let mut flipped = None;
        for &form in &catalogue[clause].forms {
            let lemma = catalogue[form].lemma;
            if !self.context.may_use(lemma) {
                continue;
            }
            // A variable that the clause does not have stands for itself.
            let mut all: Box<[_]> = self.theory[lemma].variables.iter().map(|it| it.1).collect();
            for (&number, &value) in catalogue[form].variables.iter().zip(values) {
                all[usize::from(number)] = value;
            }
            if !self.allows(form, &all, premises) {
                continue;
            }
            if !catalogue[form].is_flipped {
                return Some(self.add(formula, Reason::Clause(form, all), premises));
            }
            flipped = flipped.or(Some((form, all)));
        }
        let (form, all) = flipped?;
        self.by_flipped(form, all, premises, formula)
    }

    /// Derives an equation by a flipped form. The flip is a step of its own, so that the next step
    /// can take it back.
    pub fn by_flipped(
        &mut self,
        form: FormId,
        values: Box<[TermId]>,
        premises: &[DeductionId],
        formula: TermId,
    ) -> Option<DeductionId> {
        let premises = for_twin(self.catalogue, form, premises)?;
        let turned = self.syntax.flipped(&mut self.context.terms, formula)?;
        let equation =
            self.add(turned, Reason::Clause(self.catalogue.twin(form), values), &premises);
        self.flip(equation)
    }

    /// Whether the `$d` conditions of a form hold, and no premise rests on an assumption that is
    /// out of its reach.
    pub fn allows(&mut self, id: FormId, values: &[TermId], premises: &[DeductionId]) -> bool {
        let form = &self.catalogue[id];
        for &(a, b) in &self.theory[form.lemma].disjoint {
            if !self.are_disjoint(values[usize::from(a)], values[usize::from(b)]) {
                return false;
            }
        }
        if form.restriction() == 0 {
            return true;
        }
        let guarded = self.used_within(Reach::Guarded, id, values, premises);
        self.used_within(Reach::Closed, id, values, premises).is_empty()
            && bits(form.guards).all(|it| guarded.iter().all(|&a| self.are_disjoint(values[it], a)))
    }

    /// A work variable is one that the proof leaves free, and will be a dummy.
    pub fn are_disjoint(&self, a: TermId, b: TermId) -> bool {
        let terms = self.terms();
        let mut is_shared = false;
        terms.work_variables(a, &mut |x| terms.work_variables(b, &mut |y| is_shared |= x == y));
        !is_shared && terms[b].rigid & !self.context.disjoint_from(terms[a].rigid) == 0
    }

    /// What condition `slot` of a form may assume, under these values.
    pub fn assumptions(&mut self, form: FormId, slot: usize, values: &[TermId]) -> Formulas {
        let terms = &mut self.context.terms;
        let patterns = self.catalogue[form].conditions[slot].assumptions.iter();
        let instances: Formulas = patterns.map(|&it| terms.instantiate(it, values)).collect();
        instances.into_iter().flat_map(|instance| self.syntax.leaves(terms, instance)).collect()
    }

    /// The assumptions of the goal that the conditions with this reach rest on.
    pub fn used_within(
        &mut self,
        reach: Reach,
        form: FormId,
        values: &[TermId],
        premises: &[DeductionId],
    ) -> Formulas {
        let mut used = Formulas::new();
        for (slot, &premise) in premises.iter().enumerate() {
            if self.catalogue[form].conditions[slot].reach == reach {
                let own = self.assumptions(form, slot, values);
                add_missing(&mut used, &self[premise].used, &own);
            }
        }
        used
    }

    /// Cites an assumption. A conjunction is joined from its parts.
    pub fn assume(&mut self, formula: TermId) -> DeductionId {
        if !self.syntax.is_conjunction(self.terms(), formula) {
            return self.add(formula, Reason::Assumption, &[]);
        }
        let parts = Formulas::from_slice(self.terms().operands(formula));
        let parts: Premises = parts.into_iter().map(|part| self.assume(part)).collect();
        self.add(formula, Reason::Join, &parts)
    }

    pub fn detach(&mut self, major: DeductionId, minor: DeductionId) -> Option<DeductionId> {
        let [antecedent, consequent] =
            self.syntax.implies.sides(self.terms(), self[major].formula)?;
        if antecedent != self[minor].formula {
            return None;
        }
        Some(self.add(consequent, Reason::Detach, &[major, minor]))
    }

    pub fn discharge(&mut self, antecedent: TermId, body: DeductionId) -> DeductionId {
        let consequent = self[body].formula;
        let formula = self.syntax.implies.of(&mut self.context.terms, &[antecedent, consequent]);
        self.add(formula, Reason::Intro, &[body])
    }

    pub fn flip(&mut self, equation: DeductionId) -> Option<DeductionId> {
        let Deduction { formula, ref reason, ref premises, .. } = self[equation];
        if let Reason::Flip = reason {
            return Some(premises[0]);
        }
        let flipped = self.syntax.flipped(&mut self.context.terms, formula)?;
        Some(self.add(flipped, Reason::Flip, &[equation]))
    }

    /// Makes a move that involves no quantifier. `prove` is asked for an antecedent.
    pub fn eliminate(
        &mut self,
        whole: DeductionId,
        next: Elimination,
        prove: impl FnOnce(&mut Self, TermId) -> Option<DeductionId>,
    ) -> Option<DeductionId> {
        let formula = self[whole].formula;
        match next {
            Elimination::Detach => {
                let minor = prove(self, self.syntax.implies.sides(self.terms(), formula)?[0])?;
                self.detach(whole, minor)
            }
            Elimination::Part(number) => {
                let part = self.syntax.part(&mut self.context.terms, formula, number)?;
                Some(self.add(part, Reason::Part(number), &[whole]))
            }
            Elimination::Flip => self.flip(whole),
            Elimination::Instantiate | Elimination::Strip => None,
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
            self.syntax.implies.sides(self.terms(), formula)
        {
            let known = [known, &self.syntax.leaves(self.terms(), antecedent)].concat();
            let body = self.assemble(consequent, premises, &known)?;
            Some(self.add(formula, Reason::Intro, &[body]))
        } else if self.syntax.is_conjunction(self.terms(), formula) {
            let parts = Formulas::from_slice(self.terms().operands(formula)).into_iter();
            let parts: Premises =
                parts.map(|it| self.assemble(it, premises, known)).collect::<Option<_>>()?;
            Some(self.add(formula, Reason::Join, &parts))
        } else if self.syntax.truth.heads(self.terms(), formula) {
            self.truth()
        } else {
            None
        }
    }

    pub fn truth(&mut self) -> Option<DeductionId> {
        let lemma = find_lemma(self.theory, self.context, "=> T.")?;
        Some(self.add(self.theory[lemma].conclusion, Reason::Lemma(lemma), &[]))
    }

    /// Follows `route` into what `whole` proves, and assumes each antecedent on the way.
    pub fn enter(&mut self, mut whole: DeductionId, route: Path) -> Option<DeductionId> {
        for next in route.eliminations() {
            whole = match (next, &self[whole].reason) {
                (Elimination::Detach, Reason::Intro) => self[whole].premises[0],
                (Elimination::Part(number), Reason::Join) => {
                    self[whole].premises[usize::from(number)]
                }
                _ => self.eliminate(whole, next, |out, antecedent| Some(out.assume(antecedent)))?,
            };
        }
        Some(whole)
    }
}

/// Adds to `list` those of `formulas` that are neither in it nor in `except`.
fn add_missing(list: &mut Formulas, formulas: &[TermId], except: &[TermId]) {
    for formula in formulas {
        if !except.contains(formula) && !list.contains(formula) {
            list.push(*formula);
        }
    }
}

/// The values for the form `other`, from those for `form` of the same clause. A variable that the
/// clause does not have stands for itself.
pub fn values_for(
    theory: &Theory,
    catalogue: &Catalogue,
    other: FormId,
    form: FormId,
    values: &[TermId],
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
