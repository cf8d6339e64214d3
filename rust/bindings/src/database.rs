//! A database, its terms and its steps.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use mmcore::database::{self, Diagnostic, Kind, LabelId};
use mmcore::dataset::{self, Steps, Viability};
use mmcore::index::Index;
use mmcore::kernel;
use mmcore::term::{RuleId, Theory};
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;

use crate::convert::{self, BAD_OFFSETS, Integers, IntegersIn, Rows, RowsIn, integers, rows};
use crate::threads::{background, parallel};
use crate::{DatabaseError, Error};

#[pyclass(frozen, module = "mmcore._core")]
pub struct Database {
    inner: Arc<database::Database>,
    threads: usize,
    /// Parsed at first need, since verifying needs no grammar.
    parsed: OnceLock<(Arc<Theory>, Arc<Index>)>,
}

fn refuse(diagnostic: Diagnostic) -> PyErr {
    DatabaseError::new_err(diagnostic.to_string())
}

impl Database {
    pub fn parsed(&self, py: Python<'_>) -> PyResult<(Arc<Theory>, Arc<Index>)> {
        if let Some(parsed) = self.parsed.get() {
            return Ok(parsed.clone());
        }
        let inner = Arc::clone(&self.inner);
        let parsed = parallel(py, self.threads, move || {
            let theory = Theory::new(inner).map_err(refuse)?;
            let index = Index::new(&theory);
            Ok((Arc::new(theory), Arc::new(index)))
        })?;
        Ok(self.parsed.get_or_init(|| parsed).clone())
    }

    fn names(&self, labels: impl IntoIterator<Item = LabelId>) -> Vec<&str> {
        labels.into_iter().map(|label| self.inner.label(label)).collect()
    }
}

fn lookup(database: &database::Database, label: &str) -> PyResult<LabelId> {
    let path = database.sources()[0].path.display();
    database
        .lookup(label)
        .ok_or_else(|| Error::new_err(format!("{path} has no statement labelled `{label}`")))
}

/// The assertion of typecode `|-` with this label.
pub fn rule(theory: &Theory, label: &str) -> PyResult<RuleId> {
    let rule = theory.rule_id(lookup(&theory.database, label)?);
    rule.ok_or_else(|| {
        Error::new_err(format!("`{label}` is not an assertion that starts with `|-`"))
    })
}

/// The same if it is a `$p` statement.
pub fn theorem(theory: &Theory, label: &str) -> PyResult<RuleId> {
    let id = rule(theory, label)?;
    match theory.database[theory[id].label].kind {
        Kind::Theorem => Ok(id),
        _ => Err(Error::new_err(format!("`{label}` is an axiom, and has no proof"))),
    }
}

#[pymethods]
impl Database {
    #[new]
    #[pyo3(signature = (path, threads, text=None))]
    fn new(py: Python<'_>, path: PathBuf, threads: usize, text: Option<&[u8]>) -> PyResult<Self> {
        let text = text.map(<[u8]>::to_vec);
        let inner = background(py, move || match text {
            Some(text) => database::Database::from_text(&path, text).map_err(refuse),
            None => database::Database::open(&path).map_err(refuse),
        })?;
        Ok(Self { inner: Arc::new(inner), threads, parsed: OnceLock::new() })
    }

    fn sources(&self) -> Vec<(PathBuf, &[u8])> {
        self.inner.sources().iter().map(|source| (source.path.clone(), &source.text[..])).collect()
    }

    fn labels(&self) -> Vec<&str> {
        self.names(self.inner.statements().map(|(label, _)| label))
    }

    fn theorems(&self, open_only: bool) -> Vec<&str> {
        let provable = self.inner.symbol(mmcore::term::PROVABLE);
        let theorems = self.inner.statements().filter(|(label, statement)| {
            statement.kind == Kind::Theorem
                && Some(statement.formula[0]) == provable
                && (!open_only || kernel::is_open(&self.inner, *label))
        });
        self.names(theorems.map(|(label, _)| label))
    }

    fn formula(&self, label: &str) -> PyResult<String> {
        Ok(self.inner.spell(&self.inner[lookup(&self.inner, label)?].formula))
    }

    fn hypotheses(&self, label: &str, floating: bool) -> PyResult<Vec<&str>> {
        let all = self.inner[lookup(&self.inner, label)?].frame.hypotheses.iter().copied();
        Ok(self.names(all.filter(|&label| (self.inner[label].kind == Kind::Floating) == floating)))
    }

    fn disjoint_groups(&self, label: &str) -> PyResult<Vec<Vec<&str>>> {
        let groups = self.inner.disjoint_groups(lookup(&self.inner, label)?);
        Ok(groups
            .map(|group| group.iter().map(|&symbol| self.inner.symbol_name(symbol)).collect())
            .collect())
    }

    fn site(&self, label: &str) -> PyResult<(u32, u32, u32, u32)> {
        let statement = &self.inner[lookup(&self.inner, label)?];
        Ok((statement.label.file, statement.lead, statement.proof.start, statement.proof.end))
    }

    fn verify(&self, py: Python<'_>) -> PyResult<(usize, Vec<&str>, Vec<String>)> {
        let inner = Arc::clone(&self.inner);
        let report = parallel(py, self.threads, move || Ok(kernel::verify(&inner)))?;
        let errors = report.errors.iter().map(Diagnostic::to_string).collect();
        Ok((report.proofs, self.names(report.incomplete), errors))
    }

    fn verify_one(&self, py: Python<'_>, label: &str) -> PyResult<bool> {
        let label = lookup(&self.inner, label)?;
        let verdict = py.detach(|| kernel::verify_one(&self.inner, label)).map_err(refuse)?;
        Ok(verdict == kernel::Verdict::Complete)
    }

    fn check_targets(&self, py: Python<'_>, labels: Vec<String>) -> PyResult<()> {
        labels.iter().try_for_each(|label| lookup(&self.inner, label).map(drop))?;
        let (theory, _) = self.parsed(py)?;
        labels.iter().try_for_each(|label| theorem(&theory, label).map(drop))
    }

    fn arities<'py>(&self, py: Python<'py>) -> PyResult<Integers<'py>> {
        let (theory, _) = self.parsed(py)?;
        let arity = |(label, statement): (LabelId, &database::Statement)| match theory
            .grammar
            .constructor(label)
        {
            Some(constructor) => constructor.operands.len() as i64,
            None => -i64::from(statement.kind != Kind::Floating),
        };
        Ok(self.inner.statements().map(arity).collect::<Vec<_>>().into_pyarray(py))
    }

    fn rule_keys<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyArray1<i64>>> {
        let (theory, _) = self.parsed(py)?;
        Ok(theory.rules().iter().map(|rule| rule.key as i64).collect::<Vec<_>>().into_pyarray(py))
    }

    fn parse<'py>(&self, py: Python<'py>, context: &str, text: String) -> PyResult<Integers<'py>> {
        let (theory, _) = self.parsed(py)?;
        let context = theory[rule(&theory, context)?].label;
        let tokens = background(py, move || {
            let mut terms = theory.terms.branch();
            let term = theory.parse(&mut terms, context, &text);
            Ok(terms.tokens(term.map_err(|fault| Error::new_err(format!("in `{text}`: {fault}")))?))
        })?;
        Ok(integers(py, tokens))
    }

    fn spell(&self, py: Python<'_>, tokens: IntegersIn) -> PyResult<String> {
        let ((theory, _), tokens) = (self.parsed(py)?, convert::tokens(&tokens));
        background(py, move || {
            let mut terms = theory.terms.branch();
            let sort =
                tokens.first().map_or(Ok(theory.grammar.formula), |&head| theory.token_sort(head));
            let read = sort.and_then(|sort| theory.read_tokens(&mut terms, [sort], &tokens));
            Ok(theory.spell(&terms, read.map_err(|error| Error::new_err(error.to_string()))?[0]))
        })
    }

    fn viable<'py>(
        &self,
        py: Python<'py>,
        contexts: IntegersIn,
        goals: RowsIn,
    ) -> PyResult<(Rows<'py>, Rows<'py>)> {
        let (theory, index) = self.parsed(py)?;
        let goals = convert::token_rows(&goals).ok_or_else(|| Error::new_err(BAD_OFFSETS))?;
        let contexts = convert::tokens(&contexts).into_iter().map(|label| theory.rule_id(label));
        let contexts =
            contexts.collect::<Option<Vec<_>>>().filter(|all| all.len() == goals.rows().len());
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
    ) -> PyResult<(Integers<'py>, Rows<'py>, Rows<'py>, Rows<'py>)> {
        let (theory, _) = self.parsed(py)?;
        let id = theorem(&theory, &label)?;
        let Steps { labels, goals, substitutions, premises } = background(py, move || {
            Steps::stored(&theory, id)
                .map_err(|error| DatabaseError::new_err(format!("`{label}` has no steps: {error}")))
        })?;
        Ok((integers(py, labels), rows(py, goals), rows(py, substitutions), rows(py, premises)))
    }

    fn formula_swaps(
        &self,
        py: Python<'_>,
        max_tokens: usize,
    ) -> PyResult<Vec<(String, String, bool)>> {
        let (theory, _) = self.parsed(py)?;
        let swaps = background(py, move || Ok(dataset::swaps(&theory, max_tokens)))?;
        Ok(swaps.into_iter().map(|swap| (swap.formula, swap.swapped, swap.main_is_first)).collect())
    }
}
