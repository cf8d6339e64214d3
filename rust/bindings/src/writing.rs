//! Proofs as the text that goes into a database.

use mmcore::kernel;
use mmcore::proof::{Proof, layout};
use mmcore::term::conventions::USAGE_DISCOURAGED;
use pyo3::prelude::*;
use similar::{Algorithm, TextDiff};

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

type NamedPairs = Vec<(String, String)>;

/// The `$d` pairs that `proof`, or else the stored proof of `label`, needs: those with a dummy,
/// and the rest. `None` if that cannot be told, as for a proof that is open or wrong.
#[pyfunction]
fn needed_pairs(
    py: Python<'_>,
    database: &Database,
    label: &str,
    proof: Option<&str>,
) -> PyResult<Option<(NamedPairs, NamedPairs)>> {
    let theory = &*database.workspace(py)?.theory;
    let label = lookup(&database.inner, label)?;
    let name = |symbol| database.inner.symbol_name(symbol).to_owned();
    let names = |pairs: Vec<[_; 2]>| pairs.into_iter().map(|[a, b]| (name(a), name(b))).collect();
    let pairs = theory.lemma_id(label).and_then(|theorem| {
        mmcore::proof::needed_pairs(theory, theorem, proof.map(str::as_bytes)).ok()
    });
    Ok(pairs.map(|(with_dummy, own)| (names(with_dummy), names(own))))
}

/// The variables of `$d` statements that declare the `missing` pairs, and else only `declared` ones.
#[pyfunction]
fn disjoint_groups(
    order: Vec<String>,
    missing: NamedPairs,
    declared: NamedPairs,
    width: usize,
) -> Vec<Vec<String>> {
    let order: Vec<_> = order.iter().map(String::as_str).collect();
    let [missing, declared] = [&missing, &declared]
        .map(|pairs| pairs.iter().map(|(a, b)| [a.as_str(), b.as_str()]).collect::<Vec<_>>());
    let groups = mmcore::proof::disjoint_groups(&order, &missing, &declared, width);
    groups.into_iter().map(|group| group.into_iter().map(str::to_owned).collect()).collect()
}

/// The changes from `old` to `new`, as a unified diff of the file `name`.
#[pyfunction]
fn unified_diff(name: &str, old: &str, new: &str) -> String {
    let diff = TextDiff::configure().algorithm(Algorithm::Patience).diff_lines(old, new);
    let name = name_in_header(name);
    diff.unified_diff().header(&name, &name).to_string()
}

/// A file's name as `patch` and `git apply` read it. They end a plain name at a space, and take
/// one in quotes for a string of C.
fn name_in_header(name: &str) -> String {
    let is_special = |letter: char| letter.is_ascii_control() || matches!(letter, '"' | '\\');
    if !name.contains(' ') && !name.contains(is_special) {
        return name.to_owned();
    }
    let mut quoted = String::from('"');
    for letter in name.chars() {
        if is_special(letter) {
            quoted.push_str(&format!("\\{:03o}", u32::from(letter)));
        } else {
            quoted.push(letter);
        }
    }
    quoted + "\""
}

pub fn register(module: &Bound<PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(proof_lines, module)?)?;
    module.add_function(wrap_pyfunction!(needed_pairs, module)?)?;
    module.add_function(wrap_pyfunction!(disjoint_groups, module)?)?;
    module.add_function(wrap_pyfunction!(unified_diff, module)?)?;
    module.add_function(wrap_pyfunction!(discouraged_lemmas, module)?)
}
