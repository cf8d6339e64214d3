//! Verifying set.mm, and viability queries and passes up to `dfima2`. `SET_MM` names the file.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use metamath_rs::database::DbOptions;
use mmcore::database::{Database, Kind};
use mmcore::index::{Index, Viable};
use mmcore::kernel;
use mmcore::proof::Proof;
use mmcore::search::uct::{GuidedRun, StandIn};
use mmcore::search::{Budget, Schedule};
use mmcore::term::{Context, LemmaId, Theory};

/// As in the Python module.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The workload on which Holophrasm's own code was timed.
const THEOREMS: [&str; 10] = [
    "qdass", "anabs5", "mpanl1", "r19.43", "con2bid", "eqsstr3d", "con1b", "3bitr4rd", "sbcex2",
    "bibi12d",
];
const PASSES: u64 = 1000;
const BATCH: usize = 16;

fn lemma(theory: &Theory, label: &str) -> LemmaId {
    let label = theory.database.lookup(label).expect("the database is the benchmark's set.mm");
    theory.lemma_id(label).expect("the label is a theorem's")
}

fn pool(threads: usize) -> rayon::ThreadPool {
    rayon::ThreadPoolBuilder::new().num_threads(threads).build().expect("threads start")
}

/// Loading and verifying, beside the library of `metamath-knife`.
fn verifying(criterion: &mut Criterion, path: &str) {
    let mut group = criterion.benchmark_group("verify");
    group.throughput(Throughput::Elements(1)).sampling_mode(SamplingMode::Flat).sample_size(10);
    for threads in [1, 2] {
        let ours = || {
            let database = Database::open(path.as_ref()).expect("set.mm reads");
            assert!(pool(threads).install(|| kernel::verify(&database)).errors.is_empty());
        };
        let knife = || {
            // `autosplit` would let it use both threads, but it then copies its table of names
            // for each part of the file, and takes several times as long.
            let options = DbOptions { jobs: threads, ..DbOptions::default() };
            let mut database = metamath_rs::Database::new(options);
            database.parse(path.to_owned(), Vec::new());
            database.verify_pass();
            assert!(database.diag_notations().is_empty());
        };
        group.bench_function(format!("ours={threads}"), |bencher| bencher.iter(ours));
        group.bench_function(format!("knife={threads}"), |bencher| bencher.iter(knife));
    }
    group.finish();
}

/// One query for each step of every tenth proof, with the constrained substitutions.
fn viability(criterion: &mut Criterion, theory: &Theory, index: &Index) {
    let theorems = (0..lemma(theory, "dfima2").0).map(LemmaId);
    let theorems = theorems.filter(|&id| theory.database[theory[id].label].kind == Kind::Theorem);
    let goals = |id| {
        let mut context = Context::new(theory, id);
        let steps = Proof::stored(theory, &mut context).expect("set.mm verifies").steps.into_iter();
        let applications = steps.filter(|step| theory.lemma_id(step.label).is_some());
        (context, applications.map(|step| step.conclusion).collect::<Vec<_>>())
    };
    let proofs: Vec<_> = theorems.step_by(10).map(goals).collect();
    let queries: usize = proofs.iter().map(|(_, goals)| goals.len()).sum();
    let query_all = || -> usize {
        let each = proofs
            .iter()
            .flat_map(|(context, goals)| goals.iter().map(move |&goal| (context, goal)));
        let mut viable = Viable::default();
        let query = |(context, goal)| {
            viable.find(theory, index, context, goal);
            black_box(&viable).lemmas.len()
        };
        each.map(query).sum()
    };
    println!("{queries} goals, with {} viable theorems each", query_all() / queries);
    let mut group = criterion.benchmark_group("viability");
    group.throughput(Throughput::Elements(queries as u64));
    group.bench_function("queries", |bencher| bencher.iter(query_all));
    group.finish();
}

/// The time of one pass with stand-in networks, with all threads in one tree at a time.
fn passes(criterion: &mut Criterion, theory: &Arc<Theory>, index: &Arc<Index>) {
    let mut group = criterion.benchmark_group("passes");
    group.throughput(Throughput::Elements(1));
    for threads in [1, 2] {
        let workload = || {
            let (mut time, mut passes) = (Duration::ZERO, 0);
            for label in THEOREMS {
                let budget = Budget { seconds: Some(6.0), passes: Some(PASSES), bytes: None };
                let (shared, theorems) = (Arc::clone(theory), vec![lemma(theory, label)]);
                let mut run = GuidedRun::new(
                    shared,
                    Arc::clone(index),
                    theorems,
                    Schedule::new(budget, threads),
                    pool(threads),
                    BATCH * threads,
                );
                let (mut guide, start) = (StandIn::new(theory, 0), Instant::now());
                while !run.is_finished() {
                    let ended = run.round(&mut guide).expect("the stand-in answers well");
                    passes += ended.iter().map(|outcome| outcome.passes).sum::<u64>();
                }
                time += start.elapsed();
            }
            time.as_secs_f64() / passes as f64
        };
        group.bench_function(format!("threads={threads}"), |bencher| {
            // An iteration is one pass. The workload is run whole, and its mean scaled.
            bencher.iter_custom(|count| Duration::from_secs_f64(workload() * count as f64));
        });
    }
    group.finish();
}

fn all(criterion: &mut Criterion) {
    let path = std::env::var("SET_MM").expect("SET_MM names the benchmark's set.mm");
    verifying(criterion, &path);
    let database = Database::open(path.as_ref()).unwrap_or_else(|error| panic!("{error}"));
    let theory = Theory::new(Arc::new(database)).unwrap_or_else(|error| panic!("{error}"));
    let index = Index::new(&theory);
    viability(criterion, &theory, &index);
    passes(criterion, &Arc::new(theory), &Arc::new(index));
}

criterion_group!(name = benches; config = Criterion::default().sample_size(20); targets = all);
criterion_main!(benches);
