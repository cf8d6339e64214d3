//! `mmcore._core`. It converts arguments and results, and releases the GIL around all real work.
//! `python/mmcore/_core.pyi` documents it.

mod cause;
mod convert;
mod database;
mod environment;
mod finding;
mod guide;
mod holophrasm;
mod outcome;
mod places;
mod plan;
mod policy;
mod reranking;
mod search;
mod sketch;
mod terms;
mod threads;
mod worksheet;
mod writing;

use pyo3::prelude::*;

/// It asks for huge pages and keeps freed ones for the next search, which saves page faults.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

pyo3::import_exception!(mmcore.errors, Error);
pyo3::import_exception!(mmcore.errors, DatabaseError);
pyo3::import_exception!(mmcore.errors, GuideError);
pyo3::import_exception!(mmcore.errors, ModelError);

/// Prints the rules' trace to standard error, if `MMCORE_TRACE` names a level of `tracing`.
fn start_trace() {
    let name = std::env::var("MMCORE_TRACE").unwrap_or_default();
    if let Ok(level) = name.parse::<tracing::Level>() {
        let printer = tracing_subscriber::fmt().with_writer(std::io::stderr).without_time();
        // It fails only if the module has been loaded before, and then the trace is running.
        let _ = printer.with_target(false).with_max_level(level).try_init();
    }
}

#[pymodule]
fn _core(module: &Bound<PyModule>) -> PyResult<()> {
    start_trace();
    module.add_class::<cause::Cause>()?;
    module.add_class::<places::PlacedFault>()?;
    module.add_class::<places::Site>()?;
    module.add_class::<database::Database>()?;
    module.add_class::<environment::Environment>()?;
    module.add_class::<finding::Finder>()?;
    module.add_class::<policy::Library>()?;
    module.add_class::<policy::Network>()?;
    module.add_class::<search::GuidedRun>()?;
    module.add_class::<outcome::Outcome>()?;
    module.add_class::<plan::Job>()?;
    module.add_class::<plan::Plan>()?;
    module.add_class::<plan::Restrictor>()?;
    module.add_class::<plan::StepMemory>()?;
    module.add_class::<outcome::StepOutcome>()?;
    module.add_class::<search::SolverRun>()?;
    module.add_class::<terms::Terms>()?;
    module.add_class::<worksheet::Worksheet>()?;
    module.add_function(wrap_pyfunction!(threads::available_cores, module)?)?;
    holophrasm::register(module)?;
    sketch::register(module)?;
    writing::register(module)?;

    module.add("CLAUSE_PRECEDENTS", mmcore::policy::clauses::CLAUSE_PRECEDENTS)?;
    module.add("CLAUSE_SUMMARY", mmcore::policy::clauses::CLAUSE_SUMMARY)?;
    module.add("CLAUSE_TRAITS", mmcore::policy::clauses::CLAUSE_TRAITS)?;
    module.add("ROW_UNIT", mmcore::policy::ROW_UNIT)?;
    module.add("LOOK_WIDTH", mmcore::policy::clauses::LOOK_WIDTH)?;
    module.add("PRECEDENTS", mmcore::policy::PRECEDENTS)?;
    module.add("SUMMARY", mmcore::policy::SUMMARY)?;
    module.add("TRAITS", mmcore::policy::TRAITS)?;
    module.add("VERSION", env!("CARGO_PKG_VERSION"))
}
