//! `mmcore._core`. It converts arguments and results, and releases the GIL around all real work.
//! `python/mmcore/_core.pyi` documents it.

mod convert;
mod corpus;
mod database;
mod guide;
mod layers;
mod policy;
mod search;
mod terms;
mod threads;
mod tokens;
mod worksheet;

use pyo3::prelude::*;

/// It asks for huge pages and keeps freed ones for the next search, which saves page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pyo3::import_exception!(mmcore.errors, Error);
pyo3::import_exception!(mmcore.errors, DatabaseError);
pyo3::import_exception!(mmcore.errors, GuideError);
pyo3::import_exception!(mmcore.errors, ModelError);

#[pyfunction]
fn layout(proof: &str, indent: usize) -> Vec<String> {
    mmcore::proof::layout(proof, indent)
}

#[pymodule]
mod _core {
    #[pymodule_export]
    use super::corpus::Corpus;
    #[pymodule_export]
    use super::database::Database;
    #[pymodule_export]
    use super::layers::{
        Decoder, add_products, attention_backward, attention_forward, gru_backward, gru_forward,
    };
    #[pymodule_export]
    use super::layout;
    #[pymodule_export]
    use super::policy::{Library, Network};
    #[pymodule_export]
    use super::search::{GuidedRun, Outcome, Plan, SolverRun};
    #[pymodule_export]
    use super::terms::Terms;
    #[pymodule_export]
    use super::threads::available_cores;
    #[pymodule_export]
    use super::tokens::{Beams, Vocabulary};
    #[pymodule_export]
    use super::worksheet::Worksheet;

    #[pymodule_export]
    const PRECEDENTS: usize = mmcore::policy::PRECEDENTS;
    #[pymodule_export]
    const SPECIAL_TOKENS: usize = mmcore::holophrasm::SPECIAL;
    #[pymodule_export]
    const SUMMARY: usize = mmcore::policy::SUMMARY;
    #[pymodule_export]
    const TRAITS: usize = mmcore::policy::TRAITS;
    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const WIDTH_STEP: usize = mmcore::layers::WIDTH_STEP;
}
