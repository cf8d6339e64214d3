//! A Python object as the tree's guide.

use mmcore::Ragged;
use mmcore::database::LabelId;
use mmcore::search::uct::{Goals, Guide, Proposals};
use mmcore::search::{self};
use mmcore::term::Token;
use pyo3::prelude::*;

use crate::GuideError;
use crate::convert::{
    BAD_OFFSETS, FloatsIn, IntegersIn, RowsIn, copied, copied_rows, indices, integers, token_rows,
};

/// It takes the GIL once for each batch. The object is a `mmcore.models.guide.Adapter`.
pub struct PythonGuide<'a>(pub &'a Py<PyAny>);

/// The guide's own exception, or one about its answer.
pub struct Failure(pub PyErr);

impl From<search::uct::GuideError> for Failure {
    fn from(error: search::uct::GuideError) -> Self {
        Self(GuideError::new_err(error.to_string()))
    }
}

fn floats(answer: Bound<PyAny>) -> PyResult<Vec<f32>> {
    Ok(copied(&answer.extract::<FloatsIn>()?))
}

impl Guide for PythonGuide<'_> {
    type Error = Failure;

    fn theorems(
        &mut self,
        goals: &Goals,
        candidates: &Ragged<LabelId>,
    ) -> Result<Vec<f32>, Failure> {
        Python::attach(|py| {
            let arguments = (
                integers(py, goals.contexts.iter().copied()),
                copied_rows(py, &goals.terms),
                copied_rows(py, candidates),
            );
            floats(self.0.bind(py).call_method1("theorems", arguments)?)
        })
        .map_err(Failure)
    }

    fn substitutions(
        &mut self,
        goals: &Goals,
        theorems: &[LabelId],
        known: &Ragged<Token>,
    ) -> Result<Proposals, Failure> {
        Python::attach(|py| {
            let arguments = (
                integers(py, goals.contexts.iter().copied()),
                copied_rows(py, &goals.terms),
                integers(py, theorems.iter().copied()),
                copied_rows(py, known),
            );
            let answer = self.0.bind(py).call_method1("substitutions", arguments)?;
            let (questions, log_probabilities, values): (IntegersIn, FloatsIn, RowsIn) =
                answer.extract()?;
            let malformed =
                |cause| GuideError::new_err(format!("in the guide's proposals, {cause}"));
            Ok(Proposals {
                questions: indices(&questions)
                    .ok_or_else(|| malformed("a question number is negative"))?,
                log_probabilities: copied(&log_probabilities),
                values: token_rows(&values).ok_or_else(|| malformed(BAD_OFFSETS))?,
            })
        })
        .map_err(Failure)
    }

    fn payoffs(&mut self, goals: &Goals) -> Result<Vec<f32>, Failure> {
        Python::attach(|py| {
            let arguments =
                (integers(py, goals.contexts.iter().copied()), copied_rows(py, &goals.terms));
            floats(self.0.bind(py).call_method1("payoffs", arguments)?)
        })
        .map_err(Failure)
    }
}
