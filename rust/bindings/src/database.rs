//! A database: its statements, its verification, and what is built from it at first need.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};

use mmcore::database::{self, Diagnostic, Fault, Kind, LabelId, Source};
use mmcore::index::Index;
use mmcore::term::{Context, LemmaId, Theory};
use mmcore::workspace::{self, Position, Promise, Workspace};
use mmcore::{arrays, assist, kernel};
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::places::{PlacedFault, Site};
use crate::threads::{background, parallel};
use crate::{DatabaseError, Error};

#[pyclass(frozen, module = "mmcore._core")]
pub struct Database {
    pub inner: Arc<database::Database>,
    pub threads: usize,
    /// Made at first need, since verifying needs no grammar.
    workspace: OnceLock<Workspace>,
    has_warned: AtomicBool,
}

/// The most labels that a warning lists.
const LISTED: usize = 10;

fn refuse(diagnostic: Diagnostic<impl std::fmt::Display>) -> PyErr {
    DatabaseError::new_err(mmcore::render(&diagnostic))
}

impl Database {
    pub fn of(inner: database::Database, threads: usize) -> Self {
        Self {
            inner: Arc::new(inner),
            threads,
            workspace: OnceLock::new(),
            has_warned: false.into(),
        }
    }

    /// The database of an overlay.
    pub fn over(workspace: Workspace, threads: usize) -> Self {
        Self {
            inner: Arc::clone(&workspace.theory.database),
            threads,
            workspace: workspace.into(),
            has_warned: true.into(),
        }
    }

    /// `proof`, or else the stored proof of `label`.
    fn proof_text<'a>(&'a self, label: LabelId, proof: Option<&'a str>) -> &'a [u8] {
        proof.map_or(self.inner.bytes(self.inner[label].proof), str::as_bytes)
    }

    pub fn parsed(&self, py: Python<'_>) -> PyResult<(Arc<Theory>, Arc<Index>)> {
        let workspace = self.workspace(py)?;
        Ok((Arc::clone(&workspace.theory), Arc::clone(workspace.index())))
    }

    /// The first call parses the database, and warns of the statements that it leaves out.
    pub fn workspace(&self, py: Python<'_>) -> PyResult<&Workspace> {
        self.parse(py)?;
        let workspace = self.workspace.get().expect("it was just set");
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            self.warn_of_left_out(py, &workspace.theory)?;
        }
        Ok(workspace)
    }

    fn warn_of_left_out(&self, py: Python<'_>, theory: &Theory) -> PyResult<()> {
        let Some((first, rest)) = theory.left_out().split_first() else { return Ok(()) };
        let label = self.inner.label(first.label);
        let cause = mmcore::render(&first.cause);
        let mut text = format!("the prover leaves out `{label}`: {cause}");
        if !rest.is_empty() {
            let labels = self.names(rest.iter().take(LISTED).map(|entry| entry.label)).join(" ");
            let more = if rest.len() > LISTED { " ..." } else { "" };
            text += &format!("\nIt leaves out {} more: {labels}{more}", rest.len());
        }
        py.import("warnings")?.call_method1("warn", (text, py.get_type::<PyUserWarning>()))?;
        Ok(())
    }

    fn source(&self, file: usize) -> PyResult<&Source> {
        let source = self.inner.sources().get(file);
        source.ok_or_else(|| Error::new_err(format!("the database has no file number {file}")))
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
    let id = lookup(&theory.database, label)?;
    if let Some(cause) = theory.why_left_out(id) {
        return Err(refuse(cause.clone()));
    }
    let lemma = theory.lemma_id(id);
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

    #[staticmethod]
    fn check(
        py: Python<'_>,
        path: PathBuf,
        threads: usize,
        text: &[u8],
    ) -> PyResult<(Option<Self>, Vec<PlacedFault>)> {
        let text = text.to_vec();
        parallel(py, threads, move || {
            Ok(match database::Database::from_text(&path, text) {
                Ok(inner) => {
                    let faults = kernel::verify(&inner)
                        .errors
                        .iter()
                        .map(PlacedFault::in_database)
                        .collect();
                    (Some(Self::of(inner, threads)), faults)
                }
                Err(fault) => (None, vec![PlacedFault::in_database(&fault)]),
            })
        })
    }

    fn parse(&self, py: Python<'_>) -> PyResult<()> {
        if self.workspace.get().is_none() {
            let inner = Arc::clone(&self.inner);
            let made = parallel(py, self.threads, move || Workspace::new(inner).map_err(refuse))?;
            self.workspace.get_or_init(|| made);
        }
        Ok(())
    }

    fn statement_at(&self, byte: u32) -> Option<&str> {
        let own = self.inner.statements().filter(|(_, statement)| statement.label.file == 0);
        let (label, _) = own.take_while(|(_, statement)| statement.lead <= byte).last()?;
        Some(self.inner.label(label))
    }

    fn declaration(&self, name: &str) -> Option<(u32, u32, u32)> {
        let span = self.inner.declaration(self.inner.symbol(name)?);
        Some((span.file, span.start, span.end))
    }

    fn comment(&self, label: &str) -> PyResult<String> {
        Ok(self.inner.comment(lookup(&self.inner, label)?))
    }

    fn with_theorem(&self, py: Python<'_>, path: PathBuf, text: String) -> PyResult<Self> {
        let workspace = self.workspace(py)?.clone();
        let source = Source::new(path, text.into());
        let overlay =
            background(py, move || workspace.with(Position::End, source).map_err(refuse))?;
        Ok(Self::over(overlay, self.threads))
    }

    fn number(&self, label: &str) -> Option<usize> {
        self.inner.lookup(label).map(LabelId::index)
    }

    fn is_symbol(&self, name: &str) -> bool {
        self.inner.symbol(name).is_some()
    }

    fn sources(&self) -> Vec<(PathBuf, &[u8])> {
        self.inner.sources().iter().map(|source| (source.path.clone(), &source.text[..])).collect()
    }

    fn paths(&self) -> Vec<&Path> {
        self.inner.sources().iter().map(|source| source.path.as_path()).collect()
    }

    #[pyo3(signature = (file=0))]
    fn path(&self, file: usize) -> PyResult<&Path> {
        Ok(&self.source(file)?.path)
    }

    #[pyo3(signature = (file=0))]
    fn text(&self, file: usize) -> PyResult<&[u8]> {
        Ok(&self.source(file)?.text)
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

    fn site(&self, label: &str) -> PyResult<Site> {
        let statement = &self.inner[lookup(&self.inner, label)?];
        Ok(Site {
            file: statement.label.file,
            comment_start: statement.lead,
            label_start: statement.label.start,
            proof_start: statement.proof.start,
            proof_end: statement.proof.end,
        })
    }

    fn verify(&self, py: Python<'_>) -> PyResult<(usize, Vec<&str>, Vec<String>)> {
        let inner = Arc::clone(&self.inner);
        let report = parallel(py, self.threads, move || Ok(kernel::verify(&inner)))?;
        let errors = report.errors.iter().map(mmcore::render).collect();
        Ok((report.proofs, self.names(report.incomplete), errors))
    }

    fn broken_promises(&self, py: Python<'_>) -> PyResult<Vec<String>> {
        let inner = Arc::clone(&self.inner);
        let broken = parallel(py, self.threads, move || Ok(workspace::broken_promises(&inner)))?;
        let report = |(Promise { theorem, avoided }, lemma)| {
            let [name, avoided, lemma] = [theorem, avoided, lemma].map(|it| self.inner.label(it));
            let way = if lemma == avoided { String::new() } else { format!(" through `{lemma}`") };
            let message = format!(
                "`{name}` depends on `{avoided}`{way}, although `$j usage` says it avoids that"
            );
            let label = self.inner[theorem].label;
            mmcore::render(&Diagnostic::at(
                &self.inner.sources()[label.file as usize],
                label,
                message,
            ))
        };
        Ok(broken.into_iter().map(report).collect())
    }

    fn verify_one(&self, py: Python<'_>, label: &str) -> PyResult<bool> {
        let label = lookup(&self.inner, label)?;
        let verdict = py.detach(|| kernel::verify_one(&self.inner, label)).map_err(refuse)?;
        Ok(verdict == kernel::Verdict::Complete)
    }

    fn fault_in_proof(&self, py: Python<'_>, label: &str) -> PyResult<Option<PlacedFault>> {
        let label = lookup(&self.inner, label)?;
        let verdict = py.detach(|| kernel::verify_one(&self.inner, label));
        Ok(verdict.err().as_ref().map(PlacedFault::in_database))
    }

    fn is_open(&self, label: &str) -> PyResult<bool> {
        Ok(kernel::is_open(&self.inner, lookup(&self.inner, label)?))
    }

    fn check_targets(&self, py: Python<'_>, labels: Vec<String>) -> PyResult<()> {
        labels.iter().try_for_each(|label| lookup(&self.inner, label).map(drop))?;
        let (theory, _) = self.parsed(py)?;
        labels.iter().try_for_each(|label| theorem(&theory, label).map(drop))
    }

    fn verifies_below(&self, py: Python<'_>, label: &str, proof: Option<&str>) -> PyResult<bool> {
        let workspace = self.workspace(py)?.clone();
        let theorem = lookup(&self.inner, label)?;
        let database = &workspace.loaded_theory().database;
        let mut labels: Vec<_> = match proof {
            Some(proof) => workspace::cited(&self.inner, theorem, proof.as_bytes()),
            None => database.statements().map(|(label, _)| label).collect(),
        };
        if workspace.new_theorem().is_none() {
            labels.push(theorem);
        }
        parallel(py, self.threads, move || Ok(workspace.verifies_below(&labels)))
    }

    fn why_left_out(&self, py: Python<'_>, label: &str) -> PyResult<Option<String>> {
        let label = lookup(&self.inner, label)?;
        let theory = &self.workspace(py)?.theory;
        Ok(theory.why_left_out(label).map(|cause| format!("the grammar cannot use it: {cause}")))
    }

    fn axioms(&self, py: Python<'_>, label: &str, proof: Option<&str>) -> PyResult<Vec<&str>> {
        let id = lookup(&self.inner, label)?;
        // The `$d` pairs that a proof needs for its dummies do not come with its text.
        match proof.map(|proof| kernel::check(&self.inner, id, proof, &[])) {
            None | Some(Ok(_) | Err(Fault::MissingDisjoint { .. })) => {}
            Some(Err(fault)) => {
                return Err(Error::new_err(format!("this is no proof of `{label}`: {fault}")));
            }
        }
        let dependencies = self.workspace(py)?.dependencies();
        Ok(self.names(dependencies.axioms(&self.inner, id, self.proof_text(id, proof))))
    }

    fn count_relieved(&self, py: Python<'_>, label: &str, axiom: &str) -> PyResult<usize> {
        let theorem = lookup(&self.inner, label)?;
        let axiom = lookup(&self.inner, axiom)?;
        Ok(self.workspace(py)?.dependencies().count_relieved(theorem, axiom))
    }

    fn proof_size(&self, label: &str, proof: Option<&str>) -> PyResult<Option<usize>> {
        Ok(assist::size(self.proof_text(lookup(&self.inner, label)?, proof)))
    }

    fn drawback(&self, py: Python<'_>, label: &str, proof: String) -> PyResult<Option<String>> {
        let workspace = self.workspace(py)?.clone();
        let theorem = lookup(&self.inner, label)?;
        let stored = self.inner.text(self.inner[theorem].proof).to_owned();
        parallel(py, self.threads, move || {
            Ok(assist::drawback(&workspace, theorem, &stored, &proof).map(|it| it.to_string()))
        })
    }

    fn dependent_pairs(&self, py: Python<'_>, label: &str) -> PyResult<Vec<(String, String)>> {
        let theory = &*self.workspace(py)?.theory;
        let context = Context::new(theory, lemma(theory, label)?);
        let name = |variable| theory.spell(&context.terms, variable);
        Ok(context.dependent_pairs(theory).into_iter().map(|[a, b]| (name(a), name(b))).collect())
    }

    fn is_protected(&self, label: &str) -> PyResult<bool> {
        Ok(workspace::is_protected(&self.inner, lookup(&self.inner, label)?))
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
