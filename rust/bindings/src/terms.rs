//! A database's terms and steps, as arrays of tokens.

use std::sync::Arc;

use mmcore::arrays::{self, StepArrays, Viability};
use mmcore::database::{self, Kind, LabelId};
use mmcore::index::Index;
use mmcore::term::{Theory, Token, TokenError};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::convert::{self, BAD_OFFSETS, Integers, IntegersIn, Rows, RowsIn, integers, rows};
use crate::database::{Database, lemma, theorem};
use crate::threads::background;
use crate::{DatabaseError, Error};

#[pyclass(frozen, module = "mmcore._core")]
pub struct Terms {
    theory: Arc<Theory>,
    index: Arc<Index>,
}

fn malformed(error: TokenError) -> PyErr {
    Error::new_err(error.to_string())
}

#[pymethods]
impl Terms {
    #[new]
    fn new(py: Python<'_>, database: &Database) -> PyResult<Self> {
        database.parsed(py).map(|(theory, index)| Self { theory, index })
    }

    fn arities<'py>(&self, py: Python<'py>) -> PyResult<Integers<'py>> {
        let theory = Arc::clone(&self.theory);
        let arity = |(label, statement): (LabelId, &database::Statement)| match theory
            .grammar
            .constructor(label)
        {
            Some(constructor) => constructor.operands.len() as i64,
            None => -i64::from(statement.kind != Kind::Floating),
        };
        Ok(theory.database.statements().map(arity).collect::<Vec<_>>().into_pyarray(py))
    }

    fn is_variable(&self, token: u32) -> bool {
        let is_term = self.theory.token_sort(Token(token)).is_ok();
        is_term && self.theory.grammar.constructor(LabelId(token)).is_none()
    }

    fn rule_keys<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let theory = Arc::clone(&self.theory);
        Ok(theory
            .lemmas()
            .iter()
            .map(|lemma| lemma.key as i64)
            .collect::<Vec<_>>()
            .into_pyarray(py))
    }

    fn parse<'py>(&self, py: Python<'py>, context: &str, text: String) -> PyResult<Integers<'py>> {
        let theory = Arc::clone(&self.theory);
        let context = theory[lemma(&theory, context)?].label;
        let tokens = background(py, move || {
            let mut terms = theory.terms.branch();
            let term = theory.parse(&mut terms, context, &text);
            Ok(terms.tokens(term.map_err(|fault| Error::new_err(format!("in `{text}`: {fault}")))?))
        })?;
        Ok(integers(py, tokens))
    }

    fn spell(&self, py: Python<'_>, tokens: IntegersIn) -> PyResult<String> {
        let theory = Arc::clone(&self.theory);
        let tokens = convert::tokens(&tokens);
        background(py, move || {
            let mut terms = theory.terms.branch();
            let (_, term) = theory.read_any(&mut terms, &tokens).map_err(malformed)?;
            Ok(theory.spell(&terms, term))
        })
    }

    fn viable<'py>(
        &self,
        py: Python<'py>,
        contexts: IntegersIn,
        goals: RowsIn,
    ) -> PyResult<(Rows<'py>, Rows<'py>)> {
        let theory = Arc::clone(&self.theory);
        let index = Arc::clone(&self.index);
        let goals = convert::token_rows(&goals).ok_or_else(|| Error::new_err(BAD_OFFSETS))?;
        let contexts = convert::lemma_ids(&theory, &contexts).ok();
        let contexts = contexts.filter(|all| all.len() == goals.rows().len());
        let contexts = contexts.ok_or_else(|| {
            Error::new_err("each goal needs one context, the number of a `|-` assertion")
        })?;
        let viability = background(py, move || {
            Viability::of(&theory, &index, contexts.into_iter().zip(goals.rows()))
                .map_err(|(number, error)| Error::new_err(format!("in goal {number}: {error}")))
        })?;
        Ok((rows(py, viability.theorems), rows(py, viability.substitutions)))
    }

    fn steps<'py>(
        &self,
        py: Python<'py>,
        label: String,
        proof: Option<String>,
    ) -> PyResult<(Integers<'py>, Rows<'py>, Rows<'py>, Rows<'py>)> {
        let theory = Arc::clone(&self.theory);
        let id = theorem(&theory, &label)?;
        let StepArrays { labels, goals, substitutions, premises } = background(py, move || {
            StepArrays::of(&theory, id, proof.as_deref())
                .map_err(|error| DatabaseError::new_err(format!("`{label}` has no steps: {error}")))
        })?;
        Ok((integers(py, labels), rows(py, goals), rows(py, substitutions), rows(py, premises)))
    }

    fn unify<'py>(
        &self,
        py: Python<'py>,
        a: IntegersIn,
        b: IntegersIn,
        variables: IntegersIn,
    ) -> PyResult<Option<Rows<'py>>> {
        let theory = Arc::clone(&self.theory);
        let [a, b, variables] = [a, b, variables].map(|array| convert::tokens(&array));
        let values = background(py, move || {
            arrays::unify(&theory, [&a, &b], &variables).map_err(malformed)
        })?;
        Ok(values.map(|values| rows(py, values)))
    }

    fn apply<'py>(
        &self,
        py: Python<'py>,
        context: &str,
        label: &str,
        goal: IntegersIn,
        values: IntegersIn,
    ) -> PyResult<Option<Rows<'py>>> {
        let theory = Arc::clone(&self.theory);
        let [goal, values] = [goal, values].map(|array| convert::tokens(&array));
        let context = lemma(&theory, context)?;
        let lemma = lemma(&theory, label)?;
        let goals = background(py, move || {
            arrays::apply(&theory, context, lemma, &goal, &values).map_err(malformed)
        })?;
        Ok(goals.map(|goals| rows(py, goals)))
    }
}
