//! A label of `logic.mm`, a space, and any text as its proof.
//!
//! What the kernel accepts must also unify, and be accepted again once it has been rewritten.
#![no_main]

use libfuzzer_sys::fuzz_target;
use mmcore::kernel::{self, Verdict};
use mmcore::proof::{Draft, ProofError, layout};
use mmcore::term::Context;
use mmcore_fuzz::{LOGIC, described};

fuzz_target!(|text: &str| {
    check(text);
});

fn check(text: &str) -> Option<()> {
    let (theory, (label, text)) = (&**LOGIC, text.split_once(' ')?);
    let label = theory.database.lookup(label)?;
    let verdict = described(kernel::check(&theory.database, label, text, &[]))?;
    mmcore::assist::size(text.as_bytes());
    let mut context = Context::new(theory, theory.lemma_id(label)?);
    let rewritten = Draft::read(theory, &mut context, text.as_bytes())
        .and_then(|(mut draft, root)| draft.finish(theory, &mut context, root))
        .and_then(|proof| proof.certify(theory, &context));
    match rewritten {
        Ok(certificate) => drop(layout(&certificate.text, 6)),
        Err(error) => assert!(verdict == Verdict::Incomplete || error == ProofError::TooLarge),
    }
    Some(())
}
