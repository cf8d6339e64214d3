//! Proofs as the text that goes into a database.

use pyo3::prelude::*;

#[pyfunction]
fn layout(proof: &str, indent: usize) -> Vec<String> {
    mmcore::proof::layout(proof, indent)
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(layout, module)?)
}
