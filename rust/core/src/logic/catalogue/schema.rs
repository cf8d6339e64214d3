//! Finds the clauses that give a statement, which a rule writes as `premise & premise => conclusion`.
//!
//! set.mm may have a statement as an inference, a deduction, an implication or an equivalence, with
//! its premises in any order, with fewer of them, or in a more general form. A schema takes them all.

use std::sync::{Arc, PoisonError, RwLock};

use rustc_hash::FxHashMap;

use super::form::split;
use super::{Catalogue, ClauseId, Condition, Pattern};
use crate::hash;
use crate::index::{IdSet, Matcher};
use crate::logic::statement::{FORMULA_NAMES, typecode};
use crate::logic::{Elimination, Path};
use crate::term::{Context, Head, TermId, Terms, Theory};

/// The schemas that have been asked for, by the hash of their text. All searches share them.
#[derive(Default)]
pub(super) struct Schemas(RwLock<FxHashMap<u64, Option<Arc<Schema>>>>);

/// Its variables are numbered in alphabetical order, with the capitals first and the formulas last.
pub struct Schema {
    pub text: Box<str>,
    pub variables: usize,
    /// A bit for each of those that is a set variable.
    pub setvars: u64,
    pub premises: Vec<Pattern>,
    pub conclusion: Pattern,
    /// `None` for a text without `=>`, which is only a pattern.
    pub method: Option<Method>,
}

/// Where a condition comes from: the number of a premise, and the way into it.
pub type PremisePart = (usize, Path);

/// How a conclusion follows from the premises.
pub enum Method {
    /// It is a part of a premise.
    Given(PremisePart),
    /// By any of these clauses. Those that need the least come first.
    Clauses(Vec<SchemaClause>),
    /// It is a conjunction, and each part has its own method.
    Join(Vec<Method>),
    /// It is an implication. Its antecedent counts as one more premise.
    Intro(Box<Method>),
}

/// A clause, as an instance of which a schema holds.
pub struct SchemaClause {
    pub clause: ClauseId,
    /// By variable of the clause: what it stands for.
    pub values: Vec<Pattern>,
    pub conditions: Vec<PremisePart>,
}

impl Catalogue {
    /// The schema with this text, unless the database lacks its notation.
    pub fn schema(&self, text: &str) -> Option<Arc<Schema>> {
        self.remembered(hash::text(text), || self.read_schema(text))
    }

    /// A clause as a schema, whose variables are those of the lemma of its first form.
    pub fn schema_of(&self, clause: ClauseId) -> Option<Arc<Schema>> {
        self.remembered(self[clause].key, || self.read_clause(clause))
    }

    fn remembered(&self, key: u64, read: impl FnOnce() -> Option<Schema>) -> Option<Arc<Schema>> {
        let schemas = &self.schemas.0;
        if let Some(known) = schemas.read().unwrap_or_else(PoisonError::into_inner).get(&key) {
            return known.clone();
        }
        let schema = read().map(Arc::new);
        schemas.write().unwrap_or_else(PoisonError::into_inner).insert(key, schema.clone());
        schema
    }

    fn read_clause(&self, clause: ClauseId) -> Option<Schema> {
        let theory = &*self.theory;
        let form = &self[self[clause].forms[0]];
        let terms = &theory.terms;
        let implies = theory.syntax.implies;
        let mut premises = Vec::new();
        let mut conditions = Vec::new();
        for condition in &form.conditions {
            let mut premise = Pattern::of(terms, condition.formula);
            let mut route = Path::default();
            for &assumption in condition.assumptions.iter().rev() {
                let operands = [Pattern::of(terms, assumption), premise].into();
                premise = Pattern::compound(implies.head, implies.key, operands);
                route = route.then(Elimination::Detach)?;
            }
            conditions.push((premises.len(), route));
            premises.push(premise);
        }
        let mut conclusion = Pattern::of(terms, form.conclusion);
        if let Pattern::Compound { operands, .. } = &mut conclusion
            && form.is_flipped
        {
            operands.reverse();
        }
        let lemma = &theory[form.lemma];
        let values = form.variables.iter().map(|&it| Pattern::Variable(it.into())).collect();
        Some(Schema {
            text: theory.database.label(lemma.label).into(),
            variables: lemma.variables.len(),
            setvars: mask(
                lemma.variables.iter().map(|it| theory.syntax.is_setvar(theory, terms, it.1)),
            ),
            premises,
            conclusion,
            method: Some(Method::Clauses(vec![SchemaClause { clause, values, conditions }])),
        })
    }

    /// Whether the context's theorem may use lemmas that give a schema.
    pub fn gives(&self, context: &Context, schema: &Schema) -> bool {
        schema.method.as_ref().is_some_and(|method| self.can_follow(context, method))
    }

    fn can_follow(&self, context: &Context, method: &Method) -> bool {
        match method {
            Method::Given(_) => true,
            Method::Clauses(all) => all.iter().any(|it| self.leading(context, it.clause).is_some()),
            Method::Join(methods) => methods.iter().all(|part| self.can_follow(context, part)),
            Method::Intro(method) => self.can_follow(context, method),
        }
    }

    fn read_schema(&self, text: &str) -> Option<Schema> {
        let theory = &*self.theory;
        let mut terms = theory.terms.branch();
        let mut names: Vec<_> =
            text.split_whitespace().filter(|it| typecode(it).is_some()).collect();
        names.sort_by_key(|name| (FORMULA_NAMES.iter().position(|own| own == name), *name));
        names.dedup();

        let mut premises = Vec::new();
        let mut method = None;
        let conclusion;
        if let Some((before, after)) = text.split_once("=> ") {
            for premise in before.split(" & ").filter(|premise| !premise.trim().is_empty()) {
                premises.push(parse(theory, &mut terms, &names, premise)?);
            }
            conclusion = parse(theory, &mut terms, &names, after)?;
            method = Some(self.method(&mut terms, &premises, conclusion)?);
        } else if let Some(formula) = parse(theory, &mut terms, &names, text) {
            conclusion = formula;
        } else {
            // The parser reads formulas, so a class is read as one side of an equation.
            let equation = parse(theory, &mut terms, &names, &format!("{text} = {text}"))?;
            conclusion = terms.operands(equation)[0];
        }
        Some(Schema {
            text: text.into(),
            variables: names.len(),
            setvars: mask(names.iter().map(|name| typecode(name) == Some("setvar"))),
            premises: premises.iter().map(|&premise| Pattern::of(&terms, premise)).collect(),
            conclusion: Pattern::of(&terms, conclusion),
            method,
        })
    }

    fn method(&self, terms: &mut Terms, premises: &[TermId], conclusion: TermId) -> Option<Method> {
        let syntax = &*self.theory.syntax;
        if let Some([antecedent, consequent]) = syntax.implies.sides(terms, conclusion) {
            let inner = self.method(terms, &[premises, &[antecedent]].concat(), consequent)?;
            return Some(Method::Intro(Box::new(inner)));
        }
        if syntax.is_conjunction(terms, conclusion) {
            let mut methods = Vec::new();
            for part in terms.operands(conclusion).to_vec() {
                methods.push(self.method(terms, premises, part)?);
            }
            return Some(Method::Join(methods));
        }
        let mut parts = Vec::new();
        for (number, &premise) in premises.iter().enumerate() {
            split(syntax, terms, Condition::premise(number, premise), &mut parts)?;
        }
        let is_conclusion = |it: &&Condition| it.formula == conclusion && it.assumptions.is_empty();
        if let Some(part) = parts.iter().find(is_conclusion) {
            return Some(Method::Given((part.source, part.route)));
        }

        let mut candidates = IdSet::<ClauseId>::default();
        let every_clause = vec![u64::MAX; self.clauses.len().div_ceil(64)];
        self.index.candidates_among(&every_clause, terms, conclusion, &mut candidates);
        let mut matcher = Matcher::default();
        let mut clauses = Vec::new();
        for clause in candidates.iter().take_while(|it| it.index() < self.clauses.len()) {
            clauses.extend(self.read_as(clause, &mut matcher, terms, &parts, conclusion));
        }
        // A clause that is less general holds fewer variables, which makes a proof shorter.
        clauses.sort_by_key(|found| {
            let is_flipped = self[found.clause].forms.iter().all(|&form| self[form].is_flipped);
            (2 * found.conditions.len() + usize::from(is_flipped), found.values.len())
        });
        Some(Method::Clauses(clauses))
    }

    /// Reads `clause` so that it gives `conclusion`, and each of its conditions is among `parts`.
    fn read_as(
        &self,
        clause: ClauseId,
        matcher: &mut Matcher,
        terms: &Terms,
        parts: &[Condition],
        conclusion: TermId,
    ) -> Option<SchemaClause> {
        let form = &self[self[clause].forms[0]];
        let is_variable = |term: TermId| matches!(terms[term].head, Head::Work(..));
        let fits_everything = is_variable(form.conclusion) && !is_variable(conclusion);
        if form.conditions.len() > parts.len() || fits_everything {
            return None;
        }
        let lemma = &self.theory[form.lemma];
        matcher.start(lemma);
        let mut conditions = Vec::new();
        if !form.fit_conclusion(matcher, terms, conclusion)
            || !assign(matcher, terms, &form.conditions, parts, &mut conditions)
        {
            return None;
        }
        let mut values = Vec::new();
        for &variable in &form.variables {
            values.push(Pattern::of(terms, matcher.values(lemma)[usize::from(variable)]?));
        }
        Some(SchemaClause { clause, values, conditions })
    }
}

fn mask(bits: impl DoubleEndedIterator<Item = bool>) -> u64 {
    bits.rfold(0, |all, bit| all << 1 | u64::from(bit))
}

/// Parses a formula in which each of `names` is the work variable of that number.
fn parse(theory: &Theory, terms: &mut Terms, names: &[&str], text: &str) -> Option<TermId> {
    // A variable is marked with `$`, which no symbol of a database can hold.
    let mark = |word: &str| if names.contains(&word) { format!("${word}") } else { word.into() };
    let words: Vec<String> = text.split_whitespace().map(mark).collect();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    let variable = |terms: &mut Terms, word: &str| {
        let name = word.strip_prefix('$')?;
        let sort = theory.grammar.sort(theory.database.symbol(typecode(name)?)?)?;
        let number = names.iter().position(|own| *own == name)?;
        Some((sort, theory.grammar.work(terms, sort, number as u16)))
    };
    let last = theory.lemmas().inherited().last()?.label;
    theory.parse_words(terms, last, &words, variable).ok()
}

/// Finds one of `parts` for each of the conditions `wanted`, and lists them in `chosen`.
fn assign(
    matcher: &mut Matcher,
    terms: &Terms,
    wanted: &[Condition],
    parts: &[Condition],
    chosen: &mut Vec<PremisePart>,
) -> bool {
    let Some((first, rest)) = wanted.split_first() else { return true };
    for part in parts.iter().filter(|part| part.assumptions.len() == first.assumptions.len()) {
        let mark = matcher.mark();
        chosen.push((part.source, part.route));
        let mut assumptions = first.assumptions.iter().zip(&part.assumptions);
        if matcher.fit(terms, first.formula, part.formula)
            && assumptions.all(|(&pattern, &term)| matcher.fit(terms, pattern, term))
            && assign(matcher, terms, rest, parts, chosen)
        {
            return true;
        }
        chosen.pop();
        matcher.undo(mark);
    }
    false
}
