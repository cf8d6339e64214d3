//! A worksheet, read against a database.

use std::path::PathBuf;
use std::sync::Arc;

use mmcore::assist::worksheet::{Sheet, StepSummary};
use mmcore::term::LemmaId;
use pyo3::prelude::*;

use crate::Error;
use crate::database::Database;
use crate::places::PlacedFault;
use crate::plan::Restrictor;
use crate::policy::{Library, Network};
use crate::threads::background;

/// A step's name, its first byte and its end, its formula, and whether it is open.
type StepRow = (String, usize, usize, String, bool);

#[pyclass(frozen, module = "mmcore._core")]
pub struct Worksheet {
    pub sheet: Sheet,
    #[pyo3(get)]
    theorem: String,
    /// The database that holds its theorem.
    #[pyo3(get)]
    database: Py<Database>,
    /// A report for each fault that leaves the theorem readable.
    #[pyo3(get)]
    faults: Vec<String>,
}

#[pymethods]
impl Worksheet {
    #[new]
    fn new(py: Python<'_>, database: Py<Database>, path: PathBuf, text: String) -> PyResult<Self> {
        let workspace = database.get().workspace(py)?.clone();
        let (sheet, mut faults) =
            background(py, move || Ok(Sheet::check(&workspace, &path, text)))?;
        faults.sort_by_key(|fault| fault.place.as_ref().map(|place| place.bytes.start));
        let mut faults: Vec<_> = faults.iter().map(mmcore::render).collect();
        faults.dedup();
        match sheet {
            Some(sheet) => Ok(Self { faults, ..Self::of(py, sheet, database)? }),
            None => Err(Error::new_err(faults.join("\n\n"))),
        }
    }

    #[staticmethod]
    fn check(
        py: Python<'_>,
        database: Py<Database>,
        path: PathBuf,
        text: String,
    ) -> PyResult<(Option<Self>, Vec<StepRow>, Vec<PlacedFault>)> {
        let workspace = database.get().workspace(py)?.clone();
        let (sheet, steps, faults) = background(py, move || {
            let (sheet, faults) = Sheet::check(&workspace, &path, text);
            let steps = sheet.clone().map_or_else(Vec::new, |mut sheet| sheet.step_facts());
            Ok((sheet, steps, faults.iter().map(PlacedFault::in_worksheet).collect()))
        })?;
        let step =
            |it: StepSummary| (it.name, it.bytes.start, it.bytes.end, it.formula, it.is_open);
        let sheet = sheet.map(|sheet| Self::of(py, sheet, database)).transpose()?;
        Ok((sheet, steps.into_iter().map(step).collect(), faults))
    }

    #[getter]
    fn predecessor(&self) -> Option<&str> {
        self.sheet.predecessor()
    }

    #[getter]
    fn description(&self) -> &str {
        self.sheet.description()
    }

    #[getter]
    fn proof(&self) -> Option<&str> {
        self.sheet.earlier_proof.as_deref()
    }

    fn drawback(&self, py: Python<'_>, proof: String) -> PyResult<Option<String>> {
        let sheet = self.sheet.clone();
        background(py, move || Ok(sheet.drawback(&proof).map(|it| it.to_string())))
    }

    fn lemmas_for(
        &self,
        py: Python<'_>,
        number: usize,
        library: &Library,
        network: &Network,
        restrictor: &Restrictor,
    ) -> PyResult<Vec<String>> {
        let mut sheet = self.with_step(number)?;
        let workspace = sheet.workspace.clone();
        if !library.0.covers(sheet.context().theorem) {
            return Err(Error::new_err("the library ends before the worksheet's theorem"));
        }
        restrictor.0.restrict(&workspace, sheet.context());
        let policy = network.policy(Arc::new(library.0.under(Arc::clone(&workspace.theory))));
        background(py, move || {
            let theory = &workspace.theory;
            let label = |lemma: LemmaId| theory.database.label(theory[lemma].label).to_owned();
            Ok(sheet.lemmas_for(&policy, number).into_iter().map(label).collect())
        })
    }
}

impl Worksheet {
    fn of(py: Python<'_>, mut sheet: Sheet, database: Py<Database>) -> PyResult<Self> {
        let id = sheet.context().theorem;
        let theory = &sheet.workspace.theory;
        let theorem = theory.database.label(theory[id].label).to_owned();
        let threads = database.get().threads;
        let database = match sheet.workspace.new_theorem() {
            Some(_) => Py::new(py, Database::over(sheet.workspace.clone(), threads))?,
            None => database,
        };
        Ok(Self { sheet, theorem, database, faults: Vec::new() })
    }

    /// A copy of the sheet, which must have a step `number`.
    pub fn with_step(&self, number: usize) -> PyResult<Sheet> {
        if number >= self.sheet.step_count() {
            return Err(Error::new_err(format!("the worksheet has no step number {number}")));
        }
        Ok(self.sheet.clone())
    }
}
