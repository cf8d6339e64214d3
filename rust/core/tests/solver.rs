//! The solver and the best-first rule above it, under a ranker that prefers no move.

mod common;

use std::cell::Cell;
use std::sync::Arc;

use common::{lemma, run, schedule, workspace};
use mmcore::assist::Job;
use mmcore::proof::{FoundProofs, Only, Outline, ProofSource, StoredProofs};
use mmcore::rules::WITHOUT_PROCEDURES;
use mmcore::search::{Outcome, Schedule, Stop};
use mmcore::settings::Settings;
use mmcore::solver::{Solver, Strategy};
use mmcore::term::Context;
use mmcore::workspace::Workspace;

fn prove(theorem: &str) -> Outcome {
    run(&workspace(theorem), Job::Prove, "t", schedule(60))
}

#[test]
fn a_work_variable_is_filled_in_by_the_proof_of_a_hypothesis() {
    let outcome = prove("${ t.1 $e |- ch $. t.2 $e |- ( ch -> th ) $. t $p |- th $= ? $. $}");
    assert_eq!(outcome.finding.proof.unwrap().text, "( mp ) ABCDE");
}

#[test]
fn dummies_get_the_pairs_that_they_need() {
    let proof = prove("t $p |- A = A $= ? $.").finding.proof.unwrap();
    assert_eq!((proof.steps, proof.disjoint.len()), (2, 3));
}

#[test]
fn a_condition_on_a_work_variable_travels_with_its_answer() {
    // `unequal` and `equid` would prove anything if one variable could stand for both `x` and `y`.
    assert_eq!(prove("t $p |- F. $= ? $.").finding.proof, Err(Stop::Passes));
}

#[test]
fn a_missing_pair_of_the_theorems_own_variables_stops_a_lemma() {
    assert!(prove("t $p |- ( ps -> A. y ps ) $= ? $.").finding.proof.is_err());
    assert!(prove("${ $d y ps $. t $p |- ( ps -> A. y ps ) $= ? $. $}").finding.proof.is_ok());
}

#[test]
fn the_settings_reach_the_search() {
    let workspace = workspace("");
    let mut shallow = Schedule { rules: WITHOUT_PROCEDURES, ..schedule(200) };
    assert!(run(&workspace, Job::Prove, "swap", shallow).finding.proof.is_ok());
    (shallow.settings.best_first.max_depth, shallow.settings.solver.max_depth) = (1, 0);
    assert_eq!(run(&workspace, Job::Prove, "swap", shallow).finding.proof, Err(Stop::Passes));
}

#[test]
fn a_slice_ends_when_it_is_interrupted() {
    let workspace = workspace("t $p |- F. $= ? $.");
    let theory = &workspace.theory;
    let model = common::uniform(&workspace);
    let strategy = Strategy {
        model: &model,
        rules: WITHOUT_PROCEDURES,
        settings: &Settings::default(),
        uses_clauses: false,
    };
    let (outline, polls) = (Outline::default(), Cell::new(0));
    let interrupted = |_| polls.replace(polls.get() + 1) >= 3;
    let context = Context::new(theory, lemma(theory, "t"));
    let mut ranker = strategy.model.ranker(&context, strategy.settings);
    let mut solver = Solver::new(strategy, &mut *ranker, &outline, context, &interrupted);
    let goal = solver.ground_goal(solver.context.goal);
    let first = solver.moves(goal)[0];
    assert!(!solver.slice(goal, first, 100.0, 1e12));
    assert_eq!(polls.get(), 4);
}

#[test]
fn a_found_proof_is_a_source_of_precedents_like_a_stored_one() {
    let workspace = workspace("");
    let theory = &*workspace.theory;
    let [rotate, swap] = ["rotate", "swap"].map(|label| lemma(theory, label));
    let proof = run(&workspace, Job::Prove, "rotate", schedule(60)).finding.proof.unwrap();
    let both = (StoredProofs, FoundProofs([(rotate, proof.text)].into_iter().collect()));
    assert!(StoredProofs.proof(theory, rotate).is_none());
    let (outline, root) = both.proof(theory, rotate).unwrap();
    assert_eq!(theory.database.label(theory[outline[root].lemma(theory).unwrap()].label), "both");
    assert!(both.proof(theory, swap).is_some());
    assert!(Only(both, |theorem| theorem != swap).proof(theory, swap).is_none());
}

#[test]
fn a_budget_in_passes_bounds_the_work_of_slices_that_resume() {
    let text = "$c ( ) -> wff |- $. $v p q r $. wp $f wff p $. wq $f wff q $. wr $f wff r $.
        wi $a wff ( p -> q ) $. ${ mp.1 $e |- p $. mp.2 $e |- ( p -> q ) $. mp $a |- q $. $}
        k $a |- ( p -> ( q -> p ) ) $.
        s $a |- ( ( p -> ( q -> r ) ) -> ( ( p -> q ) -> ( p -> r ) ) ) $. t $p |- p $= ? $.";
    let workspace = Workspace::new(Arc::new(common::read(text).unwrap())).unwrap();
    let passes = 400;
    let mut schedule = schedule(passes);
    schedule.settings.best_first.slice_work = 8.0;
    schedule.settings.solver.ticks_per_poll = 1;
    let outcome = run(&workspace, Job::Prove, "t", schedule);
    assert_eq!((outcome.passes, outcome.finding.proof), (passes, Err(Stop::Passes)));
    // Ranking a goal is one unit of work.
    assert!(outcome.expanded <= 8 * passes, "{}", outcome.expanded);
}
