//! A worksheet, read against a database.

use std::path::PathBuf;
use std::sync::Arc;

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
        let worksheet = Arc::new(worksheet::Worksheet::parse(&path, text).map_err(refuse)?);
        let (inner, threads) = (Arc::clone(&database.get().inner), database.get().threads);
        let (theorem, shared) = (worksheet.theorem().to_owned(), Arc::clone(&worksheet));
        let database = match background(py, move || shared.extend(&inner).map_err(refuse))? {
            Some(extended) => Py::new(py, Database::of(extended, threads))?,
            None => database,
        };
        let (theory, _) = database.get().parsed(py)?;
        let sheet = background(py, move || Sheet::new(&theory, worksheet).map_err(refuse))?;
        Ok(Self { sheet, theorem, database })
    }
}
