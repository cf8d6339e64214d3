//! What the fuzz targets share. `run` starts them.

use std::fmt::Display;
use std::hint::black_box;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use mmcore::assist;
use mmcore::database::Database;
use mmcore::index::Index;
use mmcore::policy::{Critic, Library, Network, PRECEDENTS, Policy, SUMMARY, TRAITS, Weights};
use mmcore::search::{Budget, Finding, Schedule, Searcher, SolverRun, Stop};
use mmcore::term::{Context, RuleId, Theory};

/// The tests' fragment of predicate logic.
pub static LOGIC: LazyLock<Arc<Theory>> = LazyLock::new(|| {
    let text = include_bytes!("../../../tests/fixtures/logic.mm");
    parsed(Database::from_text(Path::new("logic.mm"), text.into()).unwrap()).unwrap()
});

/// The value, if there is one. An error is rendered, since that reads the input too.
pub fn shown<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| black_box(error.to_string())).ok()
}

pub fn parsed(database: Database) -> Option<Arc<Theory>> {
    shown(Theory::new(Arc::new(database))).map(Arc::new)
}

/// What `task` finds in a few passes, under a policy that favours no move.
pub fn search(
    theory: &Arc<Theory>,
    theorem: RuleId,
    task: impl Fn(&mut Searcher) -> Finding + Send + Sync + 'static,
) -> Finding {
    let index = Arc::new(Index::new(theory));
    let library = Library::new(Arc::clone(theory), index, RuleId(theorem.0 + 1), |_| true);
    let policy = Policy { library: Arc::new(library), network: Arc::clone(&INDIFFERENT) };
    let budget = Budget { seconds: None, passes: Some(8), bytes: None };
    let schedule = Schedule { budget, threads: 1, keeps_views: true };
    let run = SolverRun::start(policy, vec![theorem], schedule, move |searcher, _| task(searcher));
    run.unwrap().next().unwrap().finding
}

/// Fills the gaps in the stored proof of `theorem`.
pub fn complete(theory: &Arc<Theory>, theorem: RuleId) -> Result<(), Stop> {
    let context = Context::new(theory, theorem);
    search(theory, theorem, move |searcher| assist::complete(searcher, context.clone()))
        .proof
        .map(drop)
}

static INDIFFERENT: LazyLock<Arc<Network>> = LazyLock::new(|| {
    let (width, zeros) = (8, |count: usize| vec![0.0; count]);
    let query = width + TRAITS + PRECEDENTS;
    let critic = Critic {
        hidden: zeros((2 * width + SUMMARY) * width),
        hidden_bias: zeros(width),
        output: zeros(2 * (width + 1)),
    };
    let weights = Weights {
        embeddings: &zeros(64 * width),
        hidden: &zeros(width * width),
        hidden_bias: &zeros(width),
        output: &zeros(2 * width * query),
        output_bias: &zeros(query),
        hypothesis: &zeros(width),
        critic,
        ..Weights::default()
    };
    Arc::new(Network::new(weights).unwrap())
});
