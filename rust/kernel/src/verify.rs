//! Verifies the proofs that a database stores, and new proofs of its theorems.

use rayon::prelude::*;

use crate::database::lexer::check_bytes;
use crate::database::{Database, Diagnostic, Fault, Kind, LabelId, Span, Symbol};
use crate::machine::Machine;

/// What the kernel makes of a proof without faults.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Complete,
    /// The proof holds a `?`.
    Incomplete,
}

/// The outcome of verifying a database, in file order.
#[derive(Default)]
pub struct Report {
    pub proofs: usize,
    pub incomplete: Vec<LabelId>,
    /// The theorems with a faulty proof, and the fault of each.
    pub wrong: Vec<LabelId>,
    pub errors: Vec<Diagnostic>,
}

/// Verifies every stored proof, on the current rayon pool.
pub fn verify(database: &Database) -> Report {
    let labels: Vec<_> = (0..database.statement_count()).map(LabelId::new).collect();
    verify_some(database, &labels)
}

/// The same for the theorems among `labels`.
pub fn verify_some(database: &Database, labels: &[LabelId]) -> Report {
    let mut theorems = labels.to_vec();
    theorems.retain(|&label| database[label].kind == Kind::Theorem);
    let verdicts: Vec<_> = theorems
        .par_iter()
        .map_init(|| Machine::new(database), |machine, &id| stored(database, machine, id))
        .collect();
    let mut report = Report { proofs: theorems.len(), ..Report::default() };
    for (&theorem, verdict) in theorems.iter().zip(verdicts) {
        match verdict {
            Ok(Verdict::Complete) => {}
            Ok(Verdict::Incomplete) => report.incomplete.push(theorem),
            Err(error) => {
                report.wrong.push(theorem);
                report.errors.push(error);
            }
        }
    }
    report
}

/// Verifies the stored proof of `theorem`.
pub fn verify_one(database: &Database, theorem: LabelId) -> Result<Verdict, Diagnostic> {
    stored(database, &mut Machine::new(database), theorem)
}

fn stored(
    database: &Database,
    machine: &mut Machine,
    theorem: LabelId,
) -> Result<Verdict, Diagnostic> {
    let proof = database[theorem].proof;
    let groups = database.disjoint_groups(theorem);
    machine.run(theorem, database.bytes(proof), groups).map_err(|(range, fault)| {
        let start = proof.start + range.start as u32;
        let end = proof.start + range.end as u32;
        database.diagnose(Span { start, end, ..proof }, fault).in_proof_of(database.label(theorem))
    })
}

/// Checks `text` as a new proof of `theorem`, under its mandatory `$d` pairs and `dummies`.
///
/// The pairs that the database declares for the stored proof's dummies do not count.
pub fn check(
    database: &Database,
    theorem: LabelId,
    text: &str,
    dummies: &[[Symbol; 2]],
) -> Result<Verdict, Fault> {
    let frame = &database[theorem].frame;
    let is_mandatory = |&variable: &Symbol| {
        let mut hypotheses = frame.hypotheses.iter().map(|&label| &database[label]);
        hypotheses.any(|h| h.kind == Kind::Floating && h.formula[1] == variable)
    };
    if let Some(pair) = dummies.iter().find(|pair| pair.iter().all(is_mandatory)) {
        let [a, b] = pair.map(|variable| database.symbol_name(variable).to_owned());
        return Err(Fault::WeakeningDisjoint(a, b));
    }
    let mandatory: Vec<_> = frame.disjoint.iter().map(|&(a, b)| [a, b]).collect();
    let groups = mandatory.iter().chain(dummies).map(|pair| &pair[..]);
    check_bytes(text.as_bytes())
        .and_then(|()| Machine::new(database).run(theorem, text.as_bytes(), groups))
        .map_err(|(_, fault)| fault)
}
