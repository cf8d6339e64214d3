//! Where statements and faults stand in their files.

use std::fmt::Display;
use std::path::PathBuf;

use mmcore::assist::worksheet::WorksheetFault;
use mmcore::database::{Diagnostic, Fault};
use mmcore::term::SyntaxFault;
use pyo3::prelude::*;

/// A statement's file, and the offsets of its parts there.
#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct Site {
    pub file: u32,
    pub comment_start: u32,
    pub label_start: u32,
    pub proof_start: u32,
    pub proof_end: u32,
}

#[pyclass(frozen, get_all, module = "mmcore._core")]
pub struct PlacedFault {
    path: Option<PathBuf>,
    start: usize,
    end: usize,
    message: String,
    missing_pair: Option<(String, String)>,
}

impl PlacedFault {
    pub fn in_database(diagnostic: &Diagnostic) -> Self {
        Self::new(diagnostic, Some(&diagnostic.fault))
    }

    pub fn in_worksheet(diagnostic: &Diagnostic<WorksheetFault>) -> Self {
        match &*diagnostic.fault {
            WorksheetFault::Syntax(SyntaxFault::Database(fault)) => {
                Self::new(diagnostic, Some(fault))
            }
            _ => Self::new(diagnostic, None),
        }
    }

    fn new(diagnostic: &Diagnostic<impl Display>, of_kernel: Option<&Fault>) -> Self {
        let place = diagnostic.place.as_ref();
        let bytes = place.map_or(0..0, |place| place.bytes.clone());
        let missing_pair = match of_kernel {
            Some(Fault::MissingDisjoint { pair: [a, b], .. }) => Some((a.clone(), b.clone())),
            _ => None,
        };
        Self {
            path: place.map(|place| place.path.clone()),
            start: bytes.start,
            end: bytes.end,
            message: diagnostic.fault.to_string(),
            missing_pair,
        }
    }
}
