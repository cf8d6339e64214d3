//! Applies lemmas, which a procedure names by their [statements](crate::logic::Schema).

use std::sync::Arc;

use smallvec::{SmallVec, smallvec};
use xxhash_rust::xxh3::xxh3_64;

use super::{Fact, Reasoner};
use crate::logic::catalogue::{Method, SchemaClause, Values};
use crate::logic::{DeductionId, Path, Pattern, Reason, Schema};
use crate::rules::Failure;
use crate::term::{Formulas, TermId};

/// Proves the premise of a statement that has this number and this formula.
pub type PremiseProver<'p, R> = &'p mut dyn FnMut(&mut R, usize, TermId) -> Option<Fact>;

/// One use of a statement. Each premise is proved when a lemma first needs it, since some lemmas
/// do without a few.
struct SchemaUse<'u, R> {
    schema: &'u Schema,
    values: &'u [Option<TermId>],
    prove: PremiseProver<'u, R>,
    /// By premise: the outcome, once it has been tried. The antecedents of the conclusion follow.
    premises: SmallVec<[Option<Option<DeductionId>>; 8]>,
}

impl Reasoner<'_, '_> {
    pub fn schema(&mut self, text: &str) -> Option<Arc<Schema>> {
        self.check_stack()?;
        let catalogue = self.facts.catalogue;
        let schema = self.memo.schemas.entry(xxh3_64(text.as_bytes()));
        let schema = schema.or_insert_with(|| catalogue.schema(text)).clone();
        if schema.is_none() {
            self.obstacle = Some(Failure::LemmaMissing(text.into()));
        }
        schema
    }

    /// Whether the theorem may use lemmas that give a statement.
    pub fn has(&mut self, statement: &str) -> bool {
        let schema = self.schema(statement);
        schema.is_some_and(|schema| self.facts.catalogue.gives(self.context, &schema))
    }

    /// The values of a pattern's variables, in alphabetical order, that make it into `term`.
    pub fn matches(&mut self, pattern: &str, term: TermId) -> Option<Formulas> {
        let schema = self.schema(pattern)?;
        self.matching(&schema, &schema.conclusion, term)?.into_iter().collect()
    }

    /// A pattern with `values` for its variables in alphabetical order.
    pub fn build(&mut self, pattern: &str, values: &[TermId]) -> Option<TermId> {
        let schema = self.schema(pattern)?;
        let values = first_values(&schema, values);
        self.instantiate(&schema.conclusion, &values)
    }

    /// Applies a statement whose last premises are `facts`. The others are side conditions.
    pub fn by(&mut self, statement: &str, facts: &[Fact]) -> Option<Fact> {
        self.by_with(statement, &[], facts)
    }

    /// The same, with `values` for its first variables in alphabetical order.
    pub fn by_with(&mut self, statement: &str, values: &[TermId], facts: &[Fact]) -> Option<Fact> {
        let schema = self.schema(statement)?;
        self.apply(&schema, first_values(&schema, values), facts)
    }

    /// The same, where its conclusion must be `goal`.
    pub fn conclude(&mut self, statement: &str, goal: TermId, facts: &[Fact]) -> Option<Fact> {
        let schema = self.schema(statement)?;
        let values = self.matching(&schema, &schema.conclusion, goal)?;
        self.apply(&schema, values, facts)
    }

    /// The same, where `prove` is asked for each premise that is needed.
    pub fn conclude_by(
        &mut self,
        statement: &str,
        goal: TermId,
        prove: &mut dyn FnMut(&mut Self, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        let schema = self.schema(statement)?;
        let values = self.matching(&schema, &schema.conclusion, goal)?;
        self.apply_schema(&schema, &values, &mut |cx, _, premise| prove(cx, premise))
    }

    /// Applies a statement that concludes an equation or an equivalence, with `term` as its left side.
    pub fn rewrite(&mut self, statement: &str, term: TermId) -> Option<Fact> {
        self.rewrite_by(statement, term, &[])
    }

    /// The same, where its last premises are `facts`.
    pub fn rewrite_by(&mut self, statement: &str, term: TermId, facts: &[Fact]) -> Option<Fact> {
        let schema = self.schema(statement)?;
        let values = self.matching(&schema, schema.conclusion.operands().first()?, term)?;
        self.apply(&schema, values, facts)
    }

    /// What [`Reasoner::rewrite`] would turn `term` into, if its side conditions hold.
    pub fn rewritten(&mut self, statement: &str, term: TermId) -> Option<TermId> {
        let schema = self.schema(statement)?;
        let [left, right] = schema.conclusion.operands() else { return None };
        let values = self.matching(&schema, left, term)?;
        if !self.facts.catalogue.gives(self.context, &schema) {
            self.obstacle = Some(Failure::LemmaMissing(statement.into()));
            return None;
        }
        self.instantiate(right, &values)
    }

    /// The values that make a pattern of `schema` into `term`.
    pub fn matching(&self, schema: &Schema, pattern: &Pattern, term: TermId) -> Option<Values> {
        let mut values = smallvec![None; schema.variables];
        pattern.fit(&self.context.terms, term, &mut values).then_some(values)
    }

    pub fn instantiate(&mut self, pattern: &Pattern, values: &[Option<TermId>]) -> Option<TermId> {
        pattern.instantiate(&mut self.context.terms, values)
    }

    /// The database's own statement of a formula without variables.
    pub fn in_library(&mut self, formula: TermId) -> Option<Fact> {
        let lemma = self.index.statements.stating(self.context, formula)?;
        let cited = self.derivation().add(formula, Reason::Lemma(lemma), &[]);
        Some(self.record(cited))
    }

    fn apply(&mut self, schema: &Schema, mut values: Values, facts: &[Fact]) -> Option<Fact> {
        let first = schema.premises.len().checked_sub(facts.len())?;
        for (premise, fact) in schema.premises[first..].iter().zip(facts) {
            if !premise.fit(&self.context.terms, fact.formula, &mut values) {
                return None;
            }
        }
        self.apply_schema(schema, &values, &mut |cx, number, formula| {
            if number < first { cx.condition(formula) } else { Some(facts[number - first]) }
        })
    }

    /// Applies a schema with these values.
    pub fn apply_schema(
        &mut self,
        schema: &Schema,
        values: &[Option<TermId>],
        prove: PremiseProver<Self>,
    ) -> Option<Fact> {
        let conclusion = self.instantiate(&schema.conclusion, values)?;
        if let Some(fact) = self.known(conclusion).or_else(|| self.in_library(conclusion)) {
            return Some(fact);
        }
        let premises = smallvec![None; schema.premises.len()];
        let mut used = SchemaUse { schema, values, prove, premises };
        let found = self.follow(&mut used, schema.method.as_ref()?, conclusion)?;
        self.burn(40 + 3 * usize::from(self.node(conclusion).size))?;
        Some(self.record(found))
    }

    fn follow(
        &mut self,
        used: &mut SchemaUse<Self>,
        method: &Method,
        formula: TermId,
    ) -> Option<DeductionId> {
        match method {
            &Method::Given((number, route)) => self.premise(used, number, route),
            Method::Join(methods) => {
                let mut parts = Vec::new();
                for (method, part) in methods.iter().zip(self.operands(formula)) {
                    parts.push(self.follow(used, method, part)?);
                }
                Some(self.derivation().add(formula, Reason::Join, &parts))
            }
            Method::Intro(method) => {
                let sides = self.operands(formula);
                used.premises.push(Some(Some(self.derivation().assume(sides[0]))));
                let body = self.follow(used, method, sides[1]);
                used.premises.pop();
                Some(self.derivation().discharge(sides[0], body?))
            }
            Method::Clauses(clauses) => {
                let mut is_missing = true;
                for clause in clauses {
                    if self.facts.catalogue.leading(self.context, clause.clause).is_some() {
                        is_missing = false;
                        if let Some(found) = self.by_schema_clause(used, clause, formula) {
                            return Some(found);
                        }
                    }
                }
                if is_missing {
                    self.obstacle = Some(Failure::LemmaMissing(used.schema.text.to_string()));
                }
                None
            }
        }
    }

    fn by_schema_clause(
        &mut self,
        used: &mut SchemaUse<Self>,
        clause: &SchemaClause,
        formula: TermId,
    ) -> Option<DeductionId> {
        // The premises are proved in the statement's order, which puts the cheapest ones first.
        for number in 0..used.schema.premises.len() {
            if clause.conditions.iter().any(|&(source, _)| source == number) {
                self.premise(used, number, Path::default())?;
            }
        }
        let mut premises = SmallVec::<[DeductionId; 8]>::new();
        for &(number, route) in &clause.conditions {
            premises.push(self.premise(used, number, route)?);
        }
        let mut values = SmallVec::<[TermId; 8]>::new();
        for pattern in &clause.values {
            values.push(self.instantiate(pattern, used.values)?);
        }
        let found = self.derivation().by_clause(clause.clause, &values, &premises, formula);
        if found.is_none() {
            self.obstacle = Some(Failure::DoesNotApply);
        }
        found
    }

    /// The part at `route` of a premise.
    fn premise(
        &mut self,
        used: &mut SchemaUse<Self>,
        number: usize,
        route: Path,
    ) -> Option<DeductionId> {
        if used.premises[number].is_none() {
            let formula = self.instantiate(&used.schema.premises[number], used.values)?;
            let proof = (used.prove)(self, number, formula);
            if proof.is_none() && !self.is_spent() {
                self.obstacle = Some(Failure::ConditionOpen(formula));
            }
            used.premises[number] = Some(proof.map(|fact| fact.id));
        }
        self.derivation().enter(used.premises[number]??, route)
    }
}

/// `values` for the first variables of a schema, and none for the others.
fn first_values(schema: &Schema, values: &[TermId]) -> Values {
    (0..schema.variables).map(|number| values.get(number).copied()).collect()
}
