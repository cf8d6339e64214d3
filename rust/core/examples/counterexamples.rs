//! Looks for a counterexample to every theorem of some databases, and says how long that took.
//!
//!     cargo run --release --example counterexamples -- set.mm iset.mm nf.mm
//!
//! The kernel does not check a refutation, so this is the test of their soundness: a theorem that
//! has a proof must get none. Each one that does is printed, and the program then fails.

use std::path::Path;
use std::process::ExitCode;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mmcore::database::Database;
use mmcore::rules::refutation;
use mmcore::term::{Context, LemmaId};
use mmcore::workspace::Workspace;

fn main() -> ExitCode {
    let run = || std::env::args().skip(1).map(|path| refuted_in(Path::new(&path))).sum::<usize>();
    let worker = std::thread::Builder::new().stack_size(mmcore::STACK_SIZE).spawn(run);
    let refuted = worker.expect("a thread starts").join().expect("no evaluation panics");
    if refuted == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

/// How many assertions of a database are refuted.
fn refuted_in(path: &Path) -> usize {
    let text = std::fs::read(path).expect("the database can be read");
    let database = Database::from_text(path, text).expect("the file is Metamath");
    let workspace = Workspace::new(Arc::new(database)).expect("the database has a grammar");
    let (theory, index) = (&*workspace.theory, workspace.index());
    let mut times = Vec::new();
    let mut refuted = 0;
    for (id, lemma) in (0..).map(LemmaId).zip(theory.lemmas().inherited()) {
        let context = Context::new(theory, id);
        let start = Instant::now();
        let found = refutation(theory, index, context, &|| false);
        times.push(start.elapsed());
        if let Some(when) = found {
            println!("{} is false {when}", theory.database.label(lemma.label));
            refuted += 1;
        }
    }
    times.sort();
    let at_percentile =
        |percent| times.get(times.len() * percent / 100).copied().unwrap_or_default();
    println!(
        "{}: {refuted} of {} refuted in {:.1?}; the median took {:.0?}, and the 99th percentile {:.1?}",
        path.display(),
        times.len(),
        times.iter().sum::<Duration>(),
        at_percentile(50),
        at_percentile(99),
    );
    refuted
}
