//! Fixtures that the tests share.
#![allow(dead_code)]

use std::path::Path;
use std::sync::Arc;

use mmcore::assist::{Job, Task};
use mmcore::database::{Database, Diagnostic};
use mmcore::search::best_first::SolverRun;
use mmcore::search::{Budget, Outcome, Schedule};
use mmcore::solver::Uniform;
use mmcore::term::{LemmaId, Theory};
use mmcore::workspace::{Restrictions, Restrictor, Standing, Workspace};

pub const LOGIC: &str = include_str!("../../../../tests/fixtures/logic.mm");
pub const DEDUCTION: &str = include_str!("../../../../tests/fixtures/deduction.mm");

pub fn read(text: &str) -> Result<Database, Diagnostic> {
    Database::from_text(Path::new("test.mm"), text.into())
}

pub fn theory(text: &str) -> Arc<Theory> {
    Arc::new(Theory::new(Arc::new(read(text).unwrap())).unwrap())
}

pub fn lemma(theory: &Theory, label: &str) -> LemmaId {
    theory.lemma_id(theory.database.lookup(label).unwrap()).unwrap()
}

/// `logic.mm` with `more` after it.
pub fn workspace(more: &str) -> Workspace {
    Workspace::new(Arc::new(read(&format!("{LOGIC} {more}")).unwrap())).unwrap()
}

/// `deduction.mm` with `more` after it.
pub fn deduction(more: &str) -> Workspace {
    Workspace::new(Arc::new(read(&format!("{DEDUCTION} {more}")).unwrap())).unwrap()
}

/// A ranker that prefers no move. It takes goals to the clause view wherever there is glue for that.
pub fn uniform(workspace: &Workspace) -> Uniform {
    Uniform {
        theory: Arc::clone(&workspace.theory),
        index: Arc::clone(workspace.index()),
        catalogue: workspace.catalogue(),
        ranks_clauses: true,
    }
}

/// One thread, with a budget in passes.
pub fn schedule(passes: u64) -> Schedule {
    Schedule::new(Budget { passes: Some(passes), ..Budget::default() }, 1)
}

/// Does `job` for the theorem `label`, with no move preferred to another.
pub fn run(workspace: &Workspace, job: Job, label: &str, schedule: Schedule) -> Outcome {
    // The tests that prove afresh look at the search itself, so their proofs are not tidied.
    let tidies = !matches!(job, Job::Prove);
    let restrictions =
        Restrictions { house_rules: true, avoid: Vec::new(), rests_on: Standing::Sound };
    let restrictor = Arc::new(Restrictor::new(workspace, restrictions));
    let model = uniform(workspace);
    let (theorem, task) = (
        lemma(&workspace.theory, label),
        Task { job, workspace: workspace.clone(), restrictor, tidies, memory: None },
    );
    let run = SolverRun::start(model, vec![theorem], schedule, move |searcher, theorem| {
        task.run(searcher, theorem)
    });
    run.unwrap().next().unwrap()
}

pub mod strategies {
    use proptest::prelude::*;
    use proptest::sample::select;
    use proptest::test_runner::RngSeed;

    pub fn seeded() -> ProptestConfig {
        ProptestConfig {
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        }
    }

    /// The text of a formula in the notation of `logic.mm`.
    pub fn formula() -> impl Strategy<Value = String> + Clone {
        let setvar = || select(&["x", "y", "z"][..]);
        let class = || select(&["x", "y", "A", "B", "{ x | ph }"][..]);
        let atom = prop_oneof![
            3 => select(&["ph", "ps", "ch", "F."][..]).prop_map(String::from),
            1 => (class(), select(&["=", "e."][..]), class()).prop_map(|(a, r, b)| format!("{a} {r} {b}")),
        ];
        atom.prop_recursive(8, 12, 2, move |inner| {
            prop_oneof![
                1 => inner.clone().prop_map(|a| format!("-. {a}")),
                1 => (setvar(), inner.clone()).prop_map(|(x, a)| format!("A. {x} {a}")),
                3 => (inner.clone(), select(&["->", r"/\"][..]), inner).prop_map(|(a, op, b)| format!("( {a} {op} {b} )")),
            ]
        })
    }
}
