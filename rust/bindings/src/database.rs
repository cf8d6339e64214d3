//! A database: its statements, its verification, and what is built from it at first need.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use mmcore::assist::{self, Etiquette};
use mmcore::database::{self, Diagnostic, Kind, LabelId, Source};
use mmcore::index::Index;
use mmcore::term::{LemmaId, Theory};
use mmcore::{arrays, kernel};
use pyo3::prelude::*;

use crate::threads::{background, parallel};
use crate::{DatabaseError, Error};

#[pyclass(frozen, module = "mmcore._core")]
pub struct Database {
    pub inner: Arc<database::Database>,
    pub threads: usize,
    /// Made at first need, since verifying needs no grammar.
    parsed: OnceLock<Parsed>,
}

struct Parsed {
    theory: Arc<Theory>,
    index: Arc<Index>,
    etiquette: Arc<Etiquette>,
}

fn refuse(diagnostic: Diagnostic<impl std::fmt::Display>) -> PyErr {
    DatabaseError::new_err(mmcore::render(&diagnostic))
}

impl Database {
    pub fn of(inner: database::Database, threads: usize) -> Self {
        Self { inner: Arc::new(inner), threads, parsed: OnceLock::new() }
    }

    pub fn etiquette(&self, py: Python<'_>) -> PyResult<Arc<Etiquette>> {
        Ok(Arc::clone(&self.parse(py)?.etiquette))
    }

    /// `proof`, or else the stored proof of `label`.
    fn proof_text<'a>(&'a self, label: LabelId, proof: Option<&'a str>) -> &'a [u8] {
        proof.map_or(self.inner.bytes(self.inner[label].proof), str::as_bytes)
    }

    pub fn parsed(&self, py: Python<'_>) -> PyResult<(Arc<Theory>, Arc<Index>)> {
        let Parsed { theory, index, .. } = self.parse(py)?;
        Ok((Arc::clone(theory), Arc::clone(index)))
    }

    fn parse(&self, py: Python<'_>) -> PyResult<&Parsed> {
        if let Some(parsed) = self.parsed.get() {
            return Ok(parsed);
        }
        let inner = Arc::clone(&self.inner);
        let parsed = parallel(py, self.threads, move || {
            let theory = Arc::new(Theory::new(inner).map_err(refuse)?);
            let (index, etiquette) =
                rayon::join(|| Index::new(&theory), || Etiquette::new(&theory));
            Ok(Parsed { theory, index: Arc::new(index), etiquette: Arc::new(etiquette) })
        })?;
        Ok(self.parsed.get_or_init(|| parsed))
    }

    fn names(&self, labels: impl IntoIterator<Item = LabelId>) -> Vec<&str> {
        labels.into_iter().map(|label| self.inner.label(label)).collect()
    }
}

pub fn lookup(database: &database::Database, label: &str) -> PyResult<LabelId> {
    let path = database.sources()[0].path.display();
    database
        .lookup(label)
        .ok_or_else(|| Error::new_err(format!("{path} has no statement labelled `{label}`")))
}

/// The assertion of typecode `|-` with this label.
pub fn lemma(theory: &Theory, label: &str) -> PyResult<LemmaId> {
    let lemma = theory.lemma_id(lookup(&theory.database, label)?);
    lemma.ok_or_else(|| {
        Error::new_err(format!("`{label}` is not an assertion that starts with `|-`"))
    })
}

/// The same if it is a `$p` statement.
pub fn theorem(theory: &Theory, label: &str) -> PyResult<LemmaId> {
    let id = lemma(theory, label)?;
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
        Ok(Self::of(inner, threads))
    }

    fn extended(&self, py: Python<'_>, path: PathBuf, text: String) -> PyResult<Self> {
        let (inner, source) = (Arc::clone(&self.inner), Source::new(path, text.into()));
        Ok(Self::of(
            background(py, move || inner.extended(None, source).map_err(refuse))?,
            self.threads,
        ))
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

    fn site(&self, label: &str) -> PyResult<(u32, u32, u32, u32, u32)> {
        let statement = &self.inner[lookup(&self.inner, label)?];
        Ok((
            statement.label.file,
            statement.lead,
            statement.label.start,
            statement.proof.start,
            statement.proof.end,
        ))
    }

    fn verify(&self, py: Python<'_>) -> PyResult<(usize, Vec<&str>, Vec<String>)> {
        let inner = Arc::clone(&self.inner);
        let report = parallel(py, self.threads, move || Ok(kernel::verify(&inner)))?;
        let errors = report.errors.iter().map(mmcore::render).collect();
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

    fn axioms(&self, py: Python<'_>, label: &str, proof: Option<&str>) -> PyResult<Vec<&str>> {
        let label = lookup(&self.inner, label)?;
        Ok(self.names(self.etiquette(py)?.axioms(
            &self.inner,
            label,
            self.proof_text(label, proof),
        )))
    }

    fn proof_size(&self, label: &str, proof: Option<&str>) -> PyResult<Option<usize>> {
        Ok(assist::size(self.proof_text(lookup(&self.inner, label)?, proof)))
    }

    fn is_protected(&self, label: &str) -> PyResult<bool> {
        Ok(Etiquette::is_protected(&self.inner, lookup(&self.inner, label)?))
    }

    fn formula_swaps(
        &self,
        py: Python<'_>,
        max_tokens: usize,
    ) -> PyResult<Vec<(String, String, bool)>> {
        let (theory, _) = self.parsed(py)?;
        let swaps = background(py, move || Ok(arrays::swaps(&theory, max_tokens)))?;
        Ok(swaps.into_iter().map(|swap| (swap.formula, swap.swapped, swap.main_is_first)).collect())
    }
}
