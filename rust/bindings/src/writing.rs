//! Proofs as the text that goes into a database.

use mmcore::kernel;
use mmcore::proof::{Proof, layout};
use mmcore::term::conventions::USAGE_DISCOURAGED;
use pyo3::prelude::*;

use crate::DatabaseError;
use crate::database::{Database, lookup};

/// The lines of a proof of `label` in any form, compressed and laid out for `indent`.
#[pyfunction]
fn proof_lines(
    database: &Database,
    label: &str,
    proof: &str,
    indent: usize,
) -> PyResult<Vec<String>> {
    let (database, theorem) = (&*database.inner, lookup(&database.inner, label)?);
    if let Some(compressed) = Proof::recompress(database, theorem, proof.as_bytes(), indent) {
        return Ok(layout(&compressed, indent));
    }
    Err(DatabaseError::new_err(match kernel::check(database, theorem, proof, &[]) {
        Ok(_) => format!("the new proof of `{label}` holds a `?`"),
        Err(fault) => format!("in the new proof of `{label}`: {fault}"),
    }))
}

/// The lemmas that the stored proof of `label` cites, although their usage is discouraged.
#[pyfunction]
fn discouraged_lemmas(database: &Database, label: &str) -> PyResult<Vec<String>> {
    let (database, theorem) = (&*database.inner, lookup(&database.inner, label)?);
    let mut cited = kernel::citations(database, theorem, database.bytes(database[theorem].proof));
    cited.sort_unstable();
    cited.dedup();
    cited.retain(|&lemma| {
        !database[lemma].is_hypothesis() && database.comment(lemma).contains(USAGE_DISCOURAGED)
    });
    Ok(cited.into_iter().map(|lemma| database.label(lemma).to_owned()).collect())
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(proof_lines, module)?)?;
    module.add_function(wrap_pyfunction!(discouraged_lemmas, module)?)
}
