//! Ordinary notation, and sketches read against a database.

use std::path::PathBuf;
use std::sync::Arc;

use mmcore::database::Position;
use mmcore::notation::{self, NotationReader, Roles};
use mmcore::sketch::{self, StepKind};
use mmcore::term::Theory;
use pyo3::prelude::*;
use rayon::prelude::*;

use crate::Error;
use crate::database::{Database, lookup};
use crate::threads::{background, parallel};

/// A fault of a sketch: its first byte, its end, its line, its message, and its whole report.
type SketchFaultRow = (usize, usize, usize, String, String);

#[pyclass(frozen, module = "mmcore._core")]
pub struct Notation {
    theory: Arc<Theory>,
    roles: Arc<Roles>,
    threads: usize,
}

#[derive(Clone)]
#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct SketchStep {
    name: String,
    kind: &'static str,
    start: usize,
    end: usize,
    line: usize,
    text: String,
    formula: String,
    premises: Vec<usize>,
    lemma: Option<String>,
    hints: Vec<String>,
}

#[pyclass(frozen, module = "mmcore._core")]
pub struct SketchTheorem(sketch::Theorem);

#[pymethods]
impl Notation {
    #[new]
    fn new(py: Python<'_>, database: &Database) -> PyResult<Self> {
        let (theory, _) = database.parsed(py)?;
        let threads = database.threads;
        background(py, move || Ok(Self { roles: Arc::new(Roles::new(&theory)), theory, threads }))
    }

    #[pyo3(signature = (texts, label=None, wildcards=false))]
    fn read(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        label: Option<&str>,
        wildcards: bool,
    ) -> PyResult<Vec<String>> {
        self.for_each(py, texts, label, move |notation, text| {
            let mut terms = notation.theory.terms.branch();
            let reader = NotationReader::new(notation, &mut terms, text);
            let reader = if wildcards { reader.with_wildcards() } else { reader };
            let term =
                reader.read(notation.formula()).map_err(|misread| misread.fault.to_string())?;
            Ok(notation.theory.spell_with(&terms, term, &mut |_, _| "_".into()))
        })
    }

    #[pyo3(signature = (formulas, label=None))]
    fn print(
        &self,
        py: Python<'_>,
        formulas: Vec<String>,
        label: Option<&str>,
    ) -> PyResult<Vec<String>> {
        self.for_each(py, formulas, label, |notation, text| {
            let mut terms = notation.theory.terms.branch();
            let read = NotationReader::new(notation, &mut terms, text).read(notation.formula());
            let term = read.map_err(|misread| misread.fault.to_string())?;
            Ok(notation.print(&mut terms, term))
        })
    }

    #[pyo3(signature = (formulas, label=None))]
    fn split(
        &self,
        py: Python<'_>,
        formulas: Vec<String>,
        label: Option<&str>,
    ) -> PyResult<Vec<(Vec<String>, String)>> {
        self.for_each(py, formulas, label, |notation, text| {
            let mut terms = notation.theory.terms.branch();
            let read = NotationReader::new(notation, &mut terms, text).read(notation.formula());
            let term = read.map_err(|misread| misread.fault.to_string())?;
            let (assumptions, claim) = sketch::assumptions_and_claim(notation.theory, &terms, term);
            let assumptions =
                assumptions.into_iter().map(|it| notation.print(&mut terms, it)).collect();
            Ok((assumptions, notation.print(&mut terms, claim)))
        })
    }

    fn read_sketch(
        &self,
        py: Python<'_>,
        path: PathBuf,
        text: String,
    ) -> PyResult<(Vec<SketchTheorem>, Vec<SketchFaultRow>)> {
        let theory = Arc::clone(&self.theory);
        let roles = Arc::clone(&self.roles);
        background(py, move || {
            let sketch = sketch::Sketch::read(&theory, &roles, &path, &text);
            let faults = sketch.faults.iter().map(|fault| {
                let (bytes, line) =
                    fault.place.as_ref().map_or((0..0, 1), |it| (it.bytes.clone(), it.line));
                (bytes.start, bytes.end, line, fault.fault.to_string(), mmcore::render(fault))
            });
            let faults = faults.collect();
            Ok((sketch.theorems.into_iter().map(SketchTheorem).collect(), faults))
        })
    }
}

impl Notation {
    /// Converts each text with the notation at the theorem `label`, or else at the end.
    fn for_each<T: Send + 'static>(
        &self,
        py: Python<'_>,
        texts: Vec<String>,
        label: Option<&str>,
        convert: impl Fn(&notation::Notation, &str) -> Result<T, String> + Send + Sync + 'static,
    ) -> PyResult<Vec<T>> {
        let label = label.map(|label| lookup(&self.theory.database, label)).transpose()?;
        let theory = Arc::clone(&self.theory);
        let roles = Arc::clone(&self.roles);
        parallel(py, self.threads, move || {
            let notation = notation::Notation::new(
                &theory,
                &roles,
                label.map_or(Position::End, Position::Instead),
            );
            let results: Vec<_> = texts.par_iter().map(|text| convert(&notation, text)).collect();
            let refuse =
                |text: &String, message| Error::new_err(format!("cannot read `{text}`: {message}"));
            texts
                .iter()
                .zip(results)
                .map(|(text, result)| result.map_err(|it| refuse(text, it)))
                .collect()
        })
    }
}

#[pymethods]
impl SketchTheorem {
    #[getter]
    fn label(&self) -> &str {
        &self.0.label
    }

    #[getter]
    fn span(&self) -> (usize, usize) {
        (self.0.bytes.start, self.0.bytes.end)
    }

    #[getter]
    fn description(&self) -> &str {
        &self.0.description
    }

    #[getter]
    fn after(&self) -> Option<&str> {
        self.0.after.as_deref()
    }

    #[getter]
    fn disjoint(&self) -> Vec<Vec<String>> {
        self.0.disjoint.clone()
    }

    fn steps(&self) -> Vec<SketchStep> {
        let step = |step: &sketch::SketchStep| SketchStep {
            name: step.name.clone(),
            kind: match step.kind {
                StepKind::Hypothesis => "hypothesis",
                StepKind::Have => "have",
                StepKind::Ends => "ends",
                StepKind::Exists => "exists",
                StepKind::Induction => "induction",
                StepKind::Show => "show",
                StepKind::Glue => "glue",
            },
            start: step.bytes.start,
            end: step.bytes.end,
            line: step.line,
            text: step.text.clone(),
            formula: step.formula.clone(),
            premises: step.premises.clone(),
            lemma: step.lemma.clone(),
            hints: step.hints.clone(),
        };
        self.0.steps.iter().map(step).collect()
    }

    #[pyo3(signature = (after=None, with_hints=true))]
    fn worksheet(&self, after: Option<&str>, with_hints: bool) -> String {
        self.0.worksheet(after, with_hints)
    }
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_class::<Notation>()?;
    module.add_class::<SketchStep>()?;
    module.add_class::<SketchTheorem>()
}
