//! The clause view without weights: its scopes, its eigenvariables and its glue. No procedure helps.

mod common;

use common::{deduction, lemma, run, schedule};
use mmcore::assist::Job;
use mmcore::rules::WITHOUT_PROCEDURES;
use mmcore::search::{Outcome, Schedule};

/// A search that goes to the clause view at once, and never comes back.
fn search(theorem: &str, passes: u64) -> Outcome {
    let mut schedule =
        Schedule { rules: WITHOUT_PROCEDURES, keeps_views: true, ..schedule(passes) };
    schedule.settings.views.to_clauses_at_root = -30.0;
    schedule.settings.views.to_lemmas = f32::INFINITY;
    run(&deduction(theorem), Job::Prove, "t", schedule)
}

/// The lemmas of the proof that is found, which the kernel has accepted, in alphabetical order.
fn cited(theorem: &str) -> String {
    let proof = search(theorem, 600).finding.proof.unwrap();
    let labels = proof.text.split_whitespace().skip(1).take_while(|&word| word != ")");
    let mut labels: Vec<_> = labels.filter(|it| !it.starts_with(['w', 'c', 'v'])).collect();
    labels.sort_unstable();
    labels.join(" ")
}

/// Each test also proves a true twin of its false theorems, so the search is long enough.
fn is_open(theorem: &str) -> bool {
    search(theorem, 200).finding.proof.is_err()
}

#[test]
fn the_forms_of_one_rule_share_a_clause() {
    let workspace = deduction("");
    let catalogue = workspace.catalogue();
    let clauses = |label| -> Vec<_> {
        let forms = catalogue.forms_of(lemma(&workspace.theory, label));
        forms.map(|form| catalogue[form].clause).collect()
    };
    assert_eq!(clauses("unssi").len(), 1);
    assert_eq!(clauses("unssi"), clauses("unssd"));
    assert_ne!(clauses("unssi"), clauses("ssel"));
    // Glue says nothing, so it has no clause.
    assert_eq!(clauses("syl"), []);
}

#[test]
fn an_assumption_is_a_fact_in_every_inner_scope() {
    let theorem = "t $p |- ( A C_ C -> ( ph -> ( A u. A ) C_ C ) ) $= ? $.";
    assert!(cited(theorem).contains("unssd"));
}

#[test]
fn an_assumption_is_no_fact_in_a_sibling_scope() {
    assert!(is_open(r"t $p |- ( ( C e. A -> C e. A ) /\ C e. A ) $= ? $."));
    assert!(!is_open(r"t $p |- ( ( C e. A -> C e. A ) /\ A C_ A ) $= ? $."));
}

#[test]
fn a_fact_that_is_an_implication_serves_as_a_clause() {
    let theorem = r"t $p |- ( ( ( A C_ A -> ph ) /\ ( ph -> ps ) ) -> ps ) $= ? $.";
    assert!(cited(theorem).contains("ssid"));
}

#[test]
fn an_inclusion_is_proved_for_an_eigenvariable() {
    let theorem = r"t $p |- ( ( A C_ B /\ B C_ C ) -> A C_ C ) $= ? $.";
    let proof = search(theorem, 600).finding.proof.unwrap();
    assert!(proof.text.contains("ssrdv"));
    // The dummy variable is kept apart from all three classes.
    assert_eq!(proof.disjoint.len(), 3);
}

#[test]
fn an_eigenvariable_may_not_be_free_in_an_assumption_that_is_used() {
    assert!(is_open("${ $d x A $. t $p |- ( x e. A -> A. x x e. A ) $= ? $. $}"));
    assert!(is_open("${ $d x A $. t $p |- ( E. x x e. A -> x e. A ) $= ? $. $}"));
    let apart = "${ $d x A $. $d x B $. t $p |- ( B e. A -> A. x B e. A ) $= ? $. $}";
    assert!(!is_open(apart));
    assert_eq!(cited(apart), "alrimiv id");
}

#[test]
fn an_assumption_that_is_not_used_may_hold_the_eigenvariable() {
    let theorem =
        r"${ $d x A $. $d x B $. t $p |- ( ( x e. C /\ B e. A ) -> A. x B e. A ) $= ? $. $}";
    assert!(cited(theorem).contains("alrimiv"));
}

#[test]
fn a_rewrite_is_written_with_congruence_lemmas() {
    let theorem = "${ t.1 $e |- A = B $. t.2 $e |- ( F ` ( F ` B ) ) e. C $.
        t $p |- ( F ` ( F ` A ) ) e. C $= ? $. $}";
    let cited = cited(theorem);
    assert!(cited.contains("fveq2") && cited.contains("eleq1"), "{cited}");
}

#[test]
fn the_glue_takes_the_form_that_fits_the_antecedent() {
    let closed = "${ t.1 $e |- A C_ C $. t $p |- ( A u. A ) C_ C $= ? $. $}";
    assert_eq!(cited(closed), "unssi");
    let deduced = "${ t.1 $e |- ( ph -> A C_ C ) $. t $p |- ( ph -> ( A u. A ) C_ C ) $= ? $. $}";
    assert_eq!(cited(deduced), "jca syl unssd");
}
