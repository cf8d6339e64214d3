//! Filling gaps, worksheets, shortening, and new theorems laid over a workspace.

mod common;

use std::path::Path;

use common::{run, schedule, workspace};
use mmcore::assist::worksheet::{Sheet, Worksheet};
use mmcore::assist::{Aim, Job};
use mmcore::database::{Position, Source};
use mmcore::search::{Finding, Stop};
use mmcore::workspace::Workspace;

fn finding(theorem: &str, job: Job) -> Finding {
    run(&workspace(theorem), job, "t", schedule(100)).finding
}

fn overlay(workspace: &Workspace, position: Position, text: &str) -> Workspace {
    workspace.with(position, Source::new("new.mm".into(), text.into())).unwrap()
}

#[test]
fn the_written_steps_stay_around_a_filled_gap() {
    let text = "t $p |- ( ph -> ph ) $= wph wph wph ? ? syl $.";
    assert!(finding(text, Job::Complete).gaps.is_empty());
    let text = "t $p |- ( ph -> ( ch -> ( ps -> ph ) ) ) $= wph wps wph wi ? ? ? syl $.";
    assert!(finding(text, Job::Complete).proof.unwrap().text.contains("syl"));
}

#[test]
fn gaps_that_stay_open_are_listed() {
    let found = finding("t $p |- ( ph -> F. ) $= wph wph wfal ? ? syl $.", Job::Complete);
    assert_eq!((found.proof, found.gaps), (Err(Stop::Passes), vec!["( ph -> F. )".to_owned()]));
}

#[test]
fn a_written_step_may_cite_an_open_theorem() {
    let text = "t $p |- A. y { x | ph } = { x | ph } $= ? ? ? ? reflexive gen $.";
    assert!(finding(text, Job::Complete).proof.unwrap().text.contains("reflexive"));
}

#[test]
fn a_detour_is_cut_out_and_a_shortest_proof_is_left() {
    let text = r"first $p |- ( ( ph /\ ps ) -> ph ) $= ( wa id left ) ABCZABFDE $.
        t $p |- ( ( ph /\ ps ) -> ph ) $= wph wps wa wps wph wph wps swap right $.";
    assert_eq!(finding(text, Job::Shorten(Aim::Shorter)).proof.unwrap().text, "( first ) ABC");
    assert_eq!(
        finding("t $p |- ( ph -> ph ) $= ( id ) AB $.", Job::Shorten(Aim::Shorter)).proof,
        Err(Stop::NoShorter)
    );
}

#[test]
fn a_worksheet_comes_back_filled() {
    let (workspace, text) = (workspace(""), "$theorem t\nh1:: |- ph\nqed:: |- A. x ph\n");
    let worksheet = Worksheet::parse(&workspace.theory.database, Path::new("t.mmp"), text.into());
    let sheet = Sheet::new(&workspace, worksheet.unwrap()).unwrap();
    let outcome = run(&sheet.workspace.clone(), Job::Worksheet(Box::new(sheet)), "t", schedule(20));
    let filled = "$theorem t\nh1::t.1 |- ph\nqed:1:gen |- A. x ph\n$= ( gen ) ABCD $.\n";
    assert_eq!(outcome.finding.worksheet.unwrap(), filled);
}

#[test]
fn a_fault_in_a_worksheet_has_the_span_of_its_word() {
    let (workspace, text) = (workspace(""), "* Gödel\nqed:: |- ( ph -> pss )");
    let worksheet = Worksheet::parse(&workspace.theory.database, Path::new("t.mmp"), text.into());
    let place = Sheet::new(&workspace, worksheet.unwrap()).err().unwrap().place.unwrap();
    assert_eq!((&text[place.bytes], place.line, place.column), ("pss", 2, 18));
}

#[test]
fn an_overlay_sees_only_what_precedes_it_and_changes_nothing_under_it() {
    let workspace = workspace("");
    let after = |label| Position::After(workspace.theory.database.lookup(label).unwrap());
    for (position, is_proved) in
        [(after("gen"), false), (after("equid"), true), (Position::End, true)]
    {
        let overlay = overlay(&workspace, position, "t $p |- x = x $= ? $.");
        assert_eq!(run(&overlay, Job::Prove, "t", schedule(5)).finding.proof.is_ok(), is_proved);
    }
    assert!(workspace.theory.database.lookup("t").is_none());
}
