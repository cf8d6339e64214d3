//! Finding lemmas by their statements. Statements cross as their numbers.

use std::sync::Arc;

use mmcore::database::LabelId;
use mmcore::finding::{self, Scored};
use mmcore::notation::Misread;
use numpy::IntoPyArray;
use pyo3::prelude::*;

use crate::Error;
use crate::convert::{Floats, Integers, integers};
use crate::database::{Database, lemma, lookup};
use crate::plan::Restrictor;
use crate::threads::{background, parallel};

type FinderMethod = fn(&finding::Finder, &str, Option<LabelId>) -> Result<Vec<Scored>, Misread>;

#[pyclass(frozen, module = "mmcore._core")]
pub struct Finder(Arc<finding::Finder>);

#[pymethods]
impl Finder {
    #[new]
    fn new(py: Python<'_>, database: &Database) -> PyResult<Self> {
        let workspace = database.workspace(py)?.clone();
        parallel(py, database.threads, move || Ok(Self(Arc::new(finding::Finder::new(workspace)))))
    }

    fn lemmas<'py>(&self, py: Python<'py>) -> Integers<'py> {
        integers(py, self.0.theory().lemmas().iter().map(|lemma| lemma.label))
    }

    fn uses<'py>(&self, py: Python<'py>) -> Integers<'py> {
        integers(py, self.0.uses())
    }

    fn families<'py>(&self, py: Python<'py>) -> Integers<'py> {
        integers(py, self.0.families())
    }

    fn first_mathbox(&self) -> Option<usize> {
        self.0.theory().mathbox().map(LabelId::index)
    }

    fn syntax(&self) -> Vec<(usize, Option<usize>)> {
        let syntax = self.0.syntax().into_iter();
        syntax.map(|(axiom, definition)| (axiom.index(), definition.map(LabelId::index))).collect()
    }

    fn mentioning<'py>(&self, py: Python<'py>, syntax: u32) -> Integers<'py> {
        integers(py, self.0.mentioning(LabelId(syntax)).iter().copied())
    }

    fn usable<'py>(
        &self,
        py: Python<'py>,
        restrictor: &Restrictor,
        theorem: Option<&str>,
    ) -> PyResult<Integers<'py>> {
        let theorem = theorem.map(|label| lemma(self.0.theory(), label)).transpose()?;
        let usable = py.detach(|| self.0.usable(&restrictor.0, theorem));
        Ok(integers(py, usable.map_err(|fault| Error::new_err(mmcore::render(&fault)))?))
    }

    fn print(&self, py: Python<'_>, label: &str) -> PyResult<Vec<String>> {
        let finder = Arc::clone(&self.0);
        let lemma = lemma(self.0.theory(), label)?;
        background(py, move || Ok(finder.print(lemma)))
    }

    fn matching<'py>(
        &self,
        py: Python<'py>,
        pattern: String,
        theorem: Option<&str>,
    ) -> PyResult<(Integers<'py>, Floats<'py>)> {
        self.ask(py, finding::Finder::matching, pattern, theorem)
    }

    fn helping<'py>(
        &self,
        py: Python<'py>,
        goal: String,
        theorem: Option<&str>,
    ) -> PyResult<(Integers<'py>, Floats<'py>)> {
        self.ask(py, finding::Finder::helping, goal, theorem)
    }
}

impl Finder {
    fn ask<'py>(
        &self,
        py: Python<'py>,
        query: FinderMethod,
        text: String,
        theorem: Option<&str>,
    ) -> PyResult<(Integers<'py>, Floats<'py>)> {
        let theorem = theorem.map(|label| lookup(&self.0.theory().database, label)).transpose()?;
        let finder = Arc::clone(&self.0);
        let found = background(py, move || {
            query(&finder, &text, theorem).map_err(|Misread { bytes, fault }| {
                let column = text[..bytes.start].chars().count() + 1;
                Error::new_err(format!("cannot read `{text}` at column {column}: {fault}"))
            })
        })?;
        let (labels, scores): (Vec<_>, Vec<_>) = found.into_iter().unzip();
        Ok((integers(py, labels), scores.into_pyarray(py)))
    }
}
