//! A Python function that changes the scores of the default model's moves.

use std::sync::Arc;
use std::time::{Duration, Instant};

use mmcore::Ragged;
use mmcore::search::reranking::Desk;
use pyo3::prelude::*;
use pyo3::types::PyList;

use crate::GuideError;
use crate::convert::{FloatsIn, copied, integers};

/// How long a batch that is not full waits for more goals.
const FILLING: Duration = Duration::from_millis(5);

/// The function takes the fields of `mmcore.Choices`, and returns an array of scores.
pub struct PythonRanker {
    pub function: Py<PyAny>,
    pub desk: Arc<Desk>,
}

impl PythonRanker {
    /// Answers the next batch, if one comes soon. It takes the GIL only to do so.
    pub fn serve(&self) -> PyResult<()> {
        let batch = self.desk.collect(FILLING);
        let questions = &batch.questions;
        let start = Instant::now();
        if questions.is_empty() {
            return Ok(());
        }
        let scores: Ragged<_> = questions.iter().map(|it| it.scores.iter().copied()).collect();
        let (scores, offsets) = scores.into_parts();
        let needed = scores.len();
        let answer = Python::attach(|py| -> PyResult<_> {
            let moves: Vec<_> = questions.iter().flat_map(|it| &it.moves).collect();
            let arguments = (
                integers(py, questions.iter().map(|it| it.theorem)),
                integers(py, questions.iter().map(|it| it.depth)),
                PyList::new(py, questions.iter().map(|it| &it.goal))?,
                moves,
                integers(py, offsets),
                numpy::PyArray1::from_vec(py, scores),
            );
            Ok(copied(&self.function.bind(py).call1(arguments)?.extract::<FloatsIn>()?))
        })?;
        let refuse = |cause| Err(GuideError::new_err(format!("the ranker gave {cause}")));
        if answer.len() != needed {
            return refuse(format!("{} scores for {needed} moves", answer.len()));
        } else if let Some(stray) = answer.iter().find(|it| it.is_nan() || **it == f32::INFINITY) {
            return refuse(format!("the score {stray}, which is out of range"));
        }
        batch.answer(&answer, start.elapsed());
        Ok(())
    }
}

impl Drop for PythonRanker {
    fn drop(&mut self) {
        self.desk.close();
    }
}
