//! A worksheet, read against a database.

use std::path::PathBuf;

use mmcore::assist::worksheet::{self, Sheet};
use mmcore::database::Diagnostic;
use pyo3::prelude::*;

use crate::Error;
use crate::database::Database;
use crate::threads::background;

#[pyclass(frozen, module = "mmcore._core")]
pub struct Worksheet {
    pub sheet: Sheet,
    #[pyo3(get)]
    theorem: String,
    /// The database that holds its theorem.
    #[pyo3(get)]
    database: Py<Database>,
}

fn refuse(diagnostic: Diagnostic<impl std::fmt::Display>) -> PyErr {
    Error::new_err(mmcore::render(&diagnostic))
}

#[pymethods]
impl Worksheet {
    #[new]
    fn new(py: Python<'_>, database: Py<Database>, path: PathBuf, text: String) -> PyResult<Self> {
        let (workspace, threads) = (database.get().workspace(py)?.clone(), database.get().threads);
        let mut sheet = background(py, move || {
            let worksheet = worksheet::Worksheet::parse(&workspace.theory.database, &path, text);
            Sheet::new(&workspace, worksheet.map_err(refuse)?).map_err(refuse)
        })?;
        let (id, theory) = (sheet.context().theorem, &sheet.workspace.theory);
        let theorem = theory.database.label(theory[id].label).to_owned();
        let database = match sheet.workspace.new_theorem() {
            Some(_) => Py::new(py, Database::over(sheet.workspace.clone(), threads))?,
            None => database,
        };
        Ok(Self { sheet, theorem, database })
    }
}
