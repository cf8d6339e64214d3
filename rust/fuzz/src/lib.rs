//! What the fuzz targets share. `run` starts them.

use std::fmt::Display;
use std::hint::black_box;
use std::path::Path;
use std::sync::{Arc, LazyLock};

use mmcore::assist;
use mmcore::database::{Database, Diagnostic};
use mmcore::index::Index;
use mmcore::logic::Catalogue;
use mmcore::search::best_first::{Searcher, SolverRun};
use mmcore::search::{Budget, Finding, Schedule, Stop};
use mmcore::solver::Uniform;
use mmcore::term::{Context, LemmaId, Theory};

/// The tests' fragment of predicate logic.
pub static LOGIC: LazyLock<Arc<Theory>> = LazyLock::new(|| {
    let text = include_bytes!("../../../tests/fixtures/logic.mm");
    parsed(Database::from_text(Path::new("logic.mm"), text.into()).unwrap()).unwrap()
});

/// The value, if there is one. An error is turned into text, since that reads the input too.
pub fn described<T>(result: Result<T, impl Display>) -> Option<T> {
    result.map_err(|error| black_box(error.to_string())).ok()
}

/// The same for an error with a place.
pub fn shown<T>(result: Result<T, Diagnostic<impl Display>>) -> Option<T> {
    result.map_err(|error| black_box(mmcore::render(&error))).ok()
}

pub fn parsed(database: Database) -> Option<Arc<Theory>> {
    shown(Theory::new(Arc::new(database))).map(Arc::new)
}

/// What `task` finds in a few passes, under a ranker that favours no move.
pub fn search(
    theory: &Arc<Theory>,
    theorem: LemmaId,
    task: impl Fn(&mut Searcher) -> Finding + Send + Sync + 'static,
) -> Finding {
    let model = Uniform {
        theory: Arc::clone(theory),
        index: Arc::new(Index::new(theory)),
        catalogue: Arc::new(Catalogue::new(theory)),
        ranks_clauses: true,
    };
    let budget = Budget { seconds: None, passes: Some(8), bytes: None };
    let schedule = Schedule { keeps_views: true, ..Schedule::new(budget, 1) };
    let run = SolverRun::start(model, vec![theorem], schedule, move |searcher, _| task(searcher));
    run.unwrap().next().unwrap().finding
}

/// Fills the gaps in the stored proof of `theorem`.
pub fn complete(theory: &Arc<Theory>, theorem: LemmaId) -> Result<(), Stop> {
    let context = Context::new(theory, theorem);
    search(theory, theorem, move |searcher| {
        assist::complete(searcher, context.clone(), assist::Aids::default())
    })
    .proof
    .map(drop)
}
