//! All the clauses of a database. They depend on its statements alone.

mod definition;
mod equational;
mod form;
mod key;
mod pattern;
mod roles;
mod schema;

use std::ops::Index;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use definition::{Definition, claims_equivalence};
pub use form::{Condition, Form, Reach};
pub use pattern::{Pattern, Values};
pub use roles::symbols;
pub use schema::{Method, Schema, SchemaClause};

use super::Path;
use crate::index;
use crate::kernel::id_type;
use crate::term::{Context, Head, LemmaId, Theory};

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

/// Two fields of a [`Form`].
#[derive(Clone, Copy)]
pub struct FormSource {
    pub lemma: LemmaId,
    pub is_flipped: bool,
}

pub struct Catalogue {
    /// The theory of the database as it was loaded.
    theory: Arc<Theory>,
    schemas: schema::Schemas,
    roles: OnceLock<roles::ClauseRoles>,
    /// The conclusions of the clauses, under their numbers.
    pub index: index::Index,
    clauses: Vec<Clause>,
    forms: Vec<Form>,
    /// By form. A search reads thousands of these, and few of the far larger forms.
    sources: Vec<FormSource>,
    definitions: FxHashMap<LemmaId, Definition>,
    /// By lemma: its first form. There is one more entry for the end.
    first_forms: Vec<u32>,
    /// By head: its congruences, each with a bit for every operand that may differ, fewest first.
    congruences: FxHashMap<Head, Vec<(u64, ClauseId)>>,
    /// By the head of the conclusion: the equational clauses.
    equational: FxHashMap<Head, Vec<ClauseId>>,
}

impl Catalogue {
    pub fn new(theory: &Arc<Theory>) -> Self {
        let mut catalogue = Self {
            theory: Arc::clone(theory),
            schemas: schema::Schemas::default(),
            roles: OnceLock::new(),
            index: index::Index::default(),
            clauses: Vec::new(),
            forms: Vec::new(),
            sources: Vec::new(),
            definitions: FxHashMap::default(),
            first_forms: vec![0],
            congruences: FxHashMap::default(),
            equational: FxHashMap::default(),
        };
        let lemmas = (0..theory.lemmas().inherited().len()).into_par_iter().map(LemmaId::new);
        let readings: Vec<_> = lemmas.map(|lemma| read(theory, lemma)).collect();
        let count = readings.iter().map(|(_, forms)| forms.len()).sum();
        catalogue.forms.reserve_exact(count);
        catalogue.clauses.reserve_exact(count);
        let mut by_key = FxHashMap::with_capacity_and_hasher(count, Default::default());
        for (lemma, (definition, forms)) in (0..).map(LemmaId).zip(readings) {
            if let Some(definition) = definition {
                catalogue.definitions.insert(lemma, definition);
            }
            for form in forms {
                catalogue.add(theory, form, &mut by_key);
            }
            catalogue.first_forms.push(catalogue.forms.len() as u32);
        }
        for congruences in catalogue.congruences.values_mut() {
            congruences.sort_by_key(|(operands, _)| operands.count_ones());
        }
        for clause in &mut catalogue.clauses {
            clause.forms.sort_by_key(|form| catalogue.forms[form.index()].restriction());
        }
        let mut terms = theory.terms.branch();
        let mut conclusions = Vec::new();
        for clause in &catalogue.clauses {
            conclusions.push(catalogue[clause.forms[0]].oriented(&theory.syntax, &mut terms));
        }
        catalogue.index = index::Index::of_conclusions(&terms, &conclusions);
        catalogue
    }

    fn add(&mut self, theory: &Theory, mut form: Form, by_key: &mut FxHashMap<u64, ClauseId>) {
        let syntax = &*theory.syntax;
        let terms = &theory.terms;
        form.clause = *by_key.entry(form.key).or_insert(ClauseId::new(self.clauses.len()));
        if form.clause.index() == self.clauses.len() {
            let start = form.sides(syntax, terms).filter(|_| form.is_flipped);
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
        if let Some((head, operands)) = equational::congruence(syntax, terms, &form) {
            let known = self.congruences.entry(head).or_default();
            known.extend(Some((operands, form.clause)).filter(|new| !known.contains(new)));
        }
        self.clauses[form.clause.index()].forms.push(FormId::new(self.forms.len()));
        self.sources.push(FormSource { lemma: form.lemma, is_flipped: form.is_flipped });
        self.forms.push(form);
    }

    /// The clauses that some lemma before `end` says.
    pub fn before(&self, end: LemmaId) -> &[Clause] {
        &self.clauses[..self.clauses.partition_point(|clause| clause.lemma < end)]
    }

    /// The forms of a clause that the context may use, the least restricted first.
    #[inline]
    pub fn usable(&self, context: &Context, clause: ClauseId) -> impl Iterator<Item = FormId> {
        self[clause].forms.iter().copied().filter(|&form| context.may_use(self.source(form).lemma))
    }

    #[inline]
    pub fn source(&self, form: FormId) -> FormSource {
        self.sources[form.index()]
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
    pub(crate) fn form(&self, lemma: LemmaId, path: Path) -> Option<FormId> {
        self.forms_of(lemma).find(|&form| self[form].path == path)
    }

    /// The same equation the other way round.
    pub(crate) fn twin(&self, form: FormId) -> FormId {
        FormId(if self[form].is_flipped { form.0 - 1 } else { form.0 + 1 })
    }

    pub(crate) fn definition(&self, lemma: LemmaId) -> Option<&Definition> {
        self.definitions.get(&lemma)
    }

    pub(crate) fn congruences(&self, head: Head) -> &[(u64, ClauseId)] {
        self.congruences.get(&head).map_or(&[], Vec::as_slice)
    }

    pub(crate) fn equational(&self, head: Head) -> &[ClauseId] {
        self.equational.get(&head).map_or(&[], Vec::as_slice)
    }
}

/// The definition of a lemma if it is glue, and its forms.
fn read(theory: &Theory, id: LemmaId) -> (Option<Definition>, Vec<Form>) {
    let syntax = &*theory.syntax;
    let terms = &theory.terms;
    let definition = definition::define(syntax, terms, &theory[id]);
    let is_glue = definition.is_some();
    if is_glue && !claims_equivalence(syntax, terms, theory[id].conclusion) {
        return (definition, Vec::new());
    }
    (definition, form::forms(theory, id, is_glue))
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
