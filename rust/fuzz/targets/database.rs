//! Any bytes as a database: read, verified, parsed, and its last theorem searched.
#![no_main]

use std::path::Path;

use libfuzzer_sys::fuzz_target;
use mmcore::assist::Etiquette;
use mmcore::database::{Database, Kind};
use mmcore::kernel;
use mmcore::proof::Proof;
use mmcore::term::{Context, RuleId};
use mmcore_fuzz::{complete, parsed, shown};

fuzz_target!(|text: &[u8]| {
    check(text);
});

fn check(text: &[u8]) -> Option<()> {
    // An include would open whatever file the input names.
    if text.windows(2).any(|pair| pair == b"$[") {
        return None;
    }
    let database = shown(Database::from_text(Path::new("fuzz.mm"), text.into()))?;
    for error in kernel::verify(&database).errors {
        shown::<()>(Err(error));
    }
    let theory = parsed(database)?;
    Etiquette::new(&theory);
    let rules = (0..theory.rules().len()).map(RuleId::new);
    let mut theorems = rules.filter(|&id| theory.database[theory[id].label].kind == Kind::Theorem);
    for theorem in theorems.clone() {
        let mut context = Context::new(&theory, theorem);
        if let Some(proof) = shown(Proof::stored(&theory, &mut context)) {
            shown(proof.certify(&theory, &context));
        }
    }
    shown(complete(&theory, theorems.next_back()?))
}
