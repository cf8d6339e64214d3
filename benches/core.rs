//! Verifying set.mm, beside `metamath-knife`. `SET_MM` names the file.

use criterion::{Criterion, SamplingMode, Throughput, criterion_group, criterion_main};
use metamath_rs::database::DbOptions;
use mmcore::database::Database;
use mmcore::kernel;

/// As in the Python module.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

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
        group.bench_function(format!("ours={threads}"), |bencher| bencher.iter(ours));

        // Only `autosplit` lets it use a second thread on one file, but that has a cost of its own.
        for (name, autosplit) in [("knife", false), ("knife-autosplit", true)] {
            let knife = || {
                let options = DbOptions { jobs: threads, autosplit, ..DbOptions::default() };
                let mut database = metamath_rs::Database::new(options);
                database.parse(path.to_owned(), Vec::new());
                database.verify_pass();
                assert!(database.diag_notations().is_empty());
            };
            group.bench_function(format!("{name}={threads}"), |bencher| bencher.iter(knife));
        }
    }
    group.finish();
}

fn all(criterion: &mut Criterion) {
    let path = std::env::var("SET_MM").expect("SET_MM names the benchmark's set.mm");
    verifying(criterion, &path);
}

criterion_group!(name = benches; config = Criterion::default().sample_size(20); targets = all);
criterion_main!(benches);
