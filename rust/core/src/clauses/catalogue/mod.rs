//! All the clauses of a database. They depend on its statements alone.

mod equational;
mod form;
mod glue;
mod key;

use std::ops::Index;

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use form::{Condition, Form, Reach};
pub(super) use glue::{Definition, claims_equivalence};

use super::{Logic, Path};
use crate::index;
use crate::kernel::id_type;
use crate::term::{Context, Head, Lemma, LemmaId, Theory};

id_type! {
    /// A clause. Ids follow the order of the earliest lemma that says each.
    ClauseId
}

id_type! {
    /// A [`Form`]. Ids follow the order of the lemmas.
    FormId
}

pub struct Clause {
    /// The least restricted come first, and among those the earliest.
    pub forms: SmallVec<[FormId; 2]>,
    /// The earliest lemma that says it.
    pub lemma: LemmaId,
    pub key: u64,
    /// Whether it only replaces equals by equals.
    pub is_equational: bool,
    /// Whether it fits nearly every goal: it concludes a bare variable, or is flipped to start with one.
    pub is_vague: bool,
}

pub struct Catalogue {
    pub logic: Logic,
    /// The conclusions of the clauses, under their numbers.
    pub index: index::Index,
    clauses: Vec<Clause>,
    forms: Vec<Form>,
    definitions: FxHashMap<LemmaId, Definition>,
    /// By lemma: its first form. There is one more entry for the end.
    first_forms: Vec<u32>,
    /// By head: its congruences, each with a bit for every operand that may differ, fewest first.
    congruences: FxHashMap<Head, Vec<(u64, ClauseId)>>,
    /// By the head of the conclusion: the equational clauses.
    equational: FxHashMap<Head, Vec<ClauseId>>,
}

impl Catalogue {
    /// `None` if the database lacks the connectives.
    pub fn new(theory: &Theory) -> Option<Self> {
        let (logic, terms) = (Logic::find(theory)?, &theory.terms);
        let lemmas = theory.lemmas().inherited();
        let read = |(number, lemma): (usize, &Lemma)| {
            let definition = glue::define(&logic, terms, lemma);
            let forms = match definition {
                Some(_) if !claims_equivalence(&logic, terms, lemma.conclusion) => Vec::new(),
                _ => {
                    form::forms(&logic, terms, (LemmaId::new(number), lemma), definition.is_some())
                }
            };
            (definition, forms)
        };
        let (index, clauses, forms, definitions, congruences, equational) = Default::default();
        let first_forms = vec![0];
        let mut catalogue = Self {
            logic,
            index,
            clauses,
            forms,
            definitions,
            first_forms,
            congruences,
            equational,
        };
        let mut by_key = FxHashMap::default();
        let all: Vec<_> = lemmas.par_iter().enumerate().map(read).collect();
        for (id, (definition, forms)) in (0..).map(LemmaId).zip(all) {
            catalogue.definitions.extend(definition.map(|definition| (id, definition)));
            forms.into_iter().for_each(|form| catalogue.add(theory, form, &mut by_key));
            catalogue.first_forms.push(catalogue.forms.len() as u32);
        }
        let Self { clauses, forms, congruences, .. } = &mut catalogue;
        congruences.values_mut().for_each(|all| all.sort_by_key(|entry| entry.0.count_ones()));
        for clause in clauses.iter_mut() {
            clause.forms.sort_by_key(|form| forms[form.index()].restriction());
        }
        let mut terms = terms.branch();
        let conclusion = |clause: &Clause| {
            let Form { conclusion, is_flipped, .. } = forms[clause.forms[0].index()];
            is_flipped
                .then(|| logic.flipped(&mut terms, conclusion))
                .flatten()
                .unwrap_or(conclusion)
        };
        let conclusions: Vec<_> = clauses.iter().map(conclusion).collect();
        catalogue.index = index::Index::of_conclusions(&terms, &conclusions);
        Some(catalogue)
    }

    fn add(&mut self, theory: &Theory, mut form: Form, by_key: &mut FxHashMap<u64, ClauseId>) {
        let (logic, terms) = (&self.logic, &theory.terms);
        form.clause = *by_key.entry(form.key).or_insert(ClauseId::new(self.clauses.len()));
        if form.clause.index() == self.clauses.len() {
            let start = form.sides(logic, terms).filter(|_| form.is_flipped);
            let start = start.map_or(form.conclusion, |sides| sides[0]);
            self.clauses.push(Clause {
                forms: SmallVec::new(),
                lemma: form.lemma,
                key: form.key,
                is_equational: form.chain.is_some() || form.trivial().is_some(),
                is_vague: matches!(terms[start].head, Head::Work(..)),
            });
            if form.chain.is_some() {
                self.equational.entry(terms[form.conclusion].head).or_default().push(form.clause);
            }
        }
        if let Some((head, operands)) = equational::congruence(logic, terms, &form) {
            let known = self.congruences.entry(head).or_default();
            known.extend(Some((operands, form.clause)).filter(|new| !known.contains(new)));
        }
        self.clauses[form.clause.index()].forms.push(FormId::new(self.forms.len()));
        self.forms.push(form);
    }

    /// The clauses that some lemma before `end` says.
    pub fn before(&self, end: LemmaId) -> &[Clause] {
        &self.clauses[..self.clauses.partition_point(|clause| clause.lemma < end)]
    }

    /// The forms of a clause that the context may use, the least restricted first.
    #[inline]
    pub fn usable(&self, context: &Context, clause: ClauseId) -> impl Iterator<Item = FormId> {
        self[clause].forms.iter().copied().filter(|&form| context.may_use(self[form].lemma))
    }

    /// The form that a search applies.
    #[inline]
    pub fn leading(&self, context: &Context, clause: ClauseId) -> Option<FormId> {
        self.usable(context, clause).next()
    }

    pub fn forms_of(&self, lemma: LemmaId) -> impl Iterator<Item = FormId> + use<> {
        let ends = self.first_forms.get(lemma.index()..lemma.index() + 2);
        ends.map_or(0..0, |ends| ends[0]..ends[1]).map(FormId)
    }

    /// The form of `lemma` along `path` that is not flipped.
    pub(super) fn form(&self, lemma: LemmaId, path: Path) -> Option<FormId> {
        self.forms_of(lemma).find(|&form| self[form].path == path)
    }

    /// The same equation the other way round.
    pub(super) fn twin(&self, form: FormId) -> FormId {
        FormId(if self[form].is_flipped { form.0 - 1 } else { form.0 + 1 })
    }

    pub(super) fn definition(&self, lemma: LemmaId) -> Option<&Definition> {
        self.definitions.get(&lemma)
    }

    pub(super) fn congruences(&self, head: Head) -> &[(u64, ClauseId)] {
        self.congruences.get(&head).map_or(&[], Vec::as_slice)
    }

    pub(super) fn equational(&self, head: Head) -> &[ClauseId] {
        self.equational.get(&head).map_or(&[], Vec::as_slice)
    }
}

impl Index<ClauseId> for Catalogue {
    type Output = Clause;

    #[inline]
    fn index(&self, id: ClauseId) -> &Clause {
        &self.clauses[id.index()]
    }
}

impl Index<FormId> for Catalogue {
    type Output = Form;

    #[inline]
    fn index(&self, id: FormId) -> &Form {
        &self.forms[id.index()]
    }
}
