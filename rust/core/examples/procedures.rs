//! Runs the procedures alone on some open theorems, with no search and no model.
//!
//!     cargo run --example procedures -- set.mm problems.mm [PREFIX...]
//!
//! The second file is read after the first. Each of its theorems whose label has one of the
//! prefixes gets a line: the outcome, the milliseconds, and the bytes of a proof that the kernel has
//! accepted. `MMCORE_TRACE=debug` says why each rule gave up, and `MMCORE_PROOFS=1` prints the proofs.

use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};

use mmcore::database::Database;
use mmcore::index::{Goal, Unifier};
use mmcore::proof::{Outline, certify};
use mmcore::rules::{self, Calculus, Ruling, Setup};
use mmcore::settings::Settings;
use mmcore::term::{Context, LemmaId};
use mmcore::workspace::{Restrictions, Restrictor, Standing, Workspace};

/// The longest that one theorem may take.
const PATIENCE: Duration = Duration::from_secs(1);

fn main() {
    if let Ok(level) = std::env::var("MMCORE_TRACE") {
        let level: tracing::Level = level.parse().expect("MMCORE_TRACE is `debug` or `trace`");
        tracing_subscriber::fmt().with_max_level(level).without_time().with_target(false).init();
    }
    let worker = std::thread::Builder::new().stack_size(mmcore::STACK_SIZE).spawn(run);
    worker.expect("a thread starts").join().expect("no procedure panics");
}

fn run() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let [database, problems, prefixes @ ..] = &arguments[..] else {
        return eprintln!("usage: procedures DATABASE PROBLEMS [PREFIX...]");
    };
    let problems = std::fs::read_to_string(problems).expect("the problems can be read");
    let mut text = std::fs::read(database).expect("the database can be read");
    text.extend(problems.as_bytes());
    let database = Database::from_text(Path::new(database), text).expect("the files are Metamath");
    let workspace = Workspace::new(Arc::new(database)).expect("the database has a grammar");
    let theory = &*workspace.theory;

    let words: Vec<_> = problems.split_whitespace().collect();
    let labels = words.windows(2).filter(|pair| pair[1] == "$p").map(|pair| pair[0]);
    let mut theorems = Vec::new();
    for label in labels {
        theorems.extend(theory.database.lookup(label).and_then(|it| theory.lemma_id(it)));
    }
    let rules = Restrictions { house_rules: true, avoid: Vec::new(), rests_on: Standing::Wrong };
    let restrictor = Restrictor::new(&workspace, rules);
    let mut sizes = Vec::new();
    let mut asked = 0;
    for &theorem in &theorems {
        let label = theory.database.label(theory[theorem].label);
        if !prefixes.is_empty() && !prefixes.iter().any(|prefix| label.starts_with(prefix)) {
            continue;
        }
        let mut context = Context::new(theory, theorem);
        restrictor.restrict(&workspace, &mut context);
        context.forbid_where(|lemma: LemmaId| lemma >= theorems[0]);
        let start = Instant::now();
        let outcome = decide(&workspace, &mut context);
        let milliseconds = start.elapsed().as_millis();
        match &outcome {
            Ok(bytes) => println!("{label} proved {milliseconds} ms {bytes} bytes"),
            Err(why) => println!("{label} {why} {milliseconds} ms"),
        }
        asked += 1;
        sizes.extend(outcome);
    }
    println!("{} of {asked} proved, in {} bytes", sizes.len(), sizes.iter().sum::<usize>());
}

/// The bytes of the proof, or why there is none.
fn decide(workspace: &Workspace, context: &mut Context) -> Result<usize, String> {
    let (theory, catalogue) = (&*workspace.theory, workspace.catalogue());
    let changes = std::env::var("MMCORE_SETTINGS").unwrap_or_default();
    let settings = Settings::changed(&changes).expect("MMCORE_SETTINGS holds settings");
    let setup = Setup {
        theory,
        index: workspace.index(),
        catalogue: &catalogue,
        rules: rules::ALL,
        settings: &settings,
        uses_clauses: false,
    };
    let outline = Outline::default();
    let mut calculus = Calculus::new(setup, context, &outline);
    let (goal, start) = (context.goal, Instant::now());
    let is_late = || start.elapsed() > PATIENCE;
    let ruling = calculus.decide(context, &mut Unifier::default(), Goal::ground(goal), &is_late);
    match (ruling, calculus.reduction(goal)) {
        (Ruling::Proved(root), _) => {
            let proof =
                certify(theory, context, &outline, root).map_err(|it| format!("WRONG: {it}"))?;
            if std::env::var_os("MMCORE_PROOFS").is_some() {
                println!("{}", proof.text);
            }
            Ok(proof.text.len())
        }
        (Ruling::False(when), _) => Err(format!("false {when}")),
        (_, Some(reduction)) => {
            let subgoals: Vec<_> =
                reduction.subgoals().map(|it| theory.spell(&context.terms, it)).collect();
            Err(format!("follows from {}", subgoals.join(" and ")))
        }
        _ => Err("open".into()),
    }
}
