//! Any bytes as a database: read, verified, parsed, and its last theorem searched.
#![no_main]

use std::path::Path;

use libfuzzer_sys::fuzz_target;
use mmcore::database::{Database, Kind};
use mmcore::kernel;
use mmcore::proof::Proof;
use mmcore::term::{Context, LemmaId};
use mmcore_fuzz::{complete, described, parsed, shown};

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
    let lemmas = (0..theory.lemmas().len()).map(LemmaId::new);
    let mut theorems = lemmas.filter(|&id| theory.database[theory[id].label].kind == Kind::Theorem);
    for theorem in theorems.clone() {
        let mut context = Context::new(&theory, theorem);
        if let Some(proof) = described(Proof::stored(&theory, &mut context)) {
            described(proof.certify(&theory, &context));
        }
    }
    described(complete(&theory, theorems.next_back()?))
}
