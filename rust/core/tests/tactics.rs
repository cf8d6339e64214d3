//! Each kind of reply from a tactic, through a whole search.

mod common;

use common::{lemma, run, schedule, workspace};
use mmcore::assist::Job;
use mmcore::index::Goal;
use mmcore::search::{Outcome, Schedule, Stop};
use mmcore::tactics::{self, Call, Reduction, Reply, Tactic, TacticKind, find_lemma};
use mmcore::term::Context;

const BOTH: &str = r"( ph -> ps ) & ( ph -> ch ) & ( ph -> ( ps /\ ch ) )";
const SPLIT: TacticKind = TacticKind { name: "split", needs: &[BOTH], start: |_| Box::new(Split) };

/// Reduces a conjunction to its two halves, and knows that `F.` is false.
struct Split;

impl Tactic for Split {
    fn apply(&mut self, call: &mut Call, goal: Goal) -> Reply {
        match call.theory.spell(&call.context.terms, goal.term).as_str() {
            "F." => Reply::Counterexample("always".into()),
            _ => split(call, goal).map_or(Reply::Nothing, Reply::Reduced),
        }
    }
}

fn split(call: &mut Call, goal: Goal) -> Option<Reduction> {
    let terms = &mut call.context.terms;
    let (antecedent, consequent) = call.theory.implication(terms, goal.term)?;
    (goal.variables == 0 && Some(terms[consequent].head) == call.theory.connectives.and)
        .then_some(())?;
    let (node, halves) = (terms[goal.term], terms.operands(consequent).to_vec());
    let hole =
        |half| (terms.intern(node.head, node.key, &[antecedent, half]), call.outline.add_hole());
    let holes: Vec<_> = halves.into_iter().map(hole).collect();
    Some(Reduction { root: call.by(BOTH, &[holes[0].1, holes[1].1])?, holes })
}

fn prove(formula: &str, tactics: &'static [TacticKind]) -> Outcome {
    let schedule = Schedule { tactics, keeps_views: true, ..schedule(40) };
    run(&workspace(&format!("t $p |- {formula} $= ? $.")), Job::Prove, "t", schedule)
}

#[test]
fn known_facts_need_no_search() {
    let goal = r"( ( ph /\ ( ps /\ ( ch /\ th ) ) ) -> th )";
    let outcome = prove(goal, tactics::ALL);
    assert_eq!((outcome.expanded, outcome.finding.proof.unwrap().steps), (0, 4));
    assert!(prove(goal, &[]).expanded > 0);
}

#[test]
fn the_search_fills_the_holes_of_a_reduction() {
    let outcome = prove(r"( ph -> ( ( ps -> ph ) /\ ( ph /\ ( ch -> ph ) ) ) )", &[SPLIT]);
    assert_eq!(outcome.finding.proof.unwrap().steps, 5);
    let moves: Vec<_> = outcome.view.iter().filter(|node| node.prior.is_some()).collect();
    assert!(moves.len() == 1 && moves[0].text == "split");
}

#[test]
fn a_counterexample_ends_the_search_at_once() {
    let outcome = prove("F.", &[SPLIT]);
    assert_eq!((outcome.passes, outcome.finding.proof), (1, Err(Stop::False("always".into()))));
}

#[test]
fn a_tactic_is_off_without_the_lemmas_that_it_needs() {
    const NEEDY: TacticKind = TacticKind { needs: &["( ph -> -. -. ph )"], ..SPLIT };
    assert_eq!(prove("F.", &[NEEDY]).finding.proof, Err(Stop::Passes));
}

#[test]
fn a_fault_in_a_tactic_is_the_reason_of_that_search() {
    const FAULTY: TacticKind = TacticKind { start: |_| panic!("a fault"), ..SPLIT };
    assert_eq!(prove("F.", &[FAULTY]).finding.proof, Err(Stop::Fault));
}

#[test]
fn a_twin_takes_the_place_of_a_forbidden_lemma() {
    let twins = "${ $d ph ps $. apart $a |- ( ph -> ( ps -> ph ) ) $. $}
        twin $a |- ( ch -> ( th -> ch ) ) $. t $p |- F. $= ? $. late $a |- ( ph -> ( ps -> ph ) ) $.";
    let workspace = workspace(twins);
    let theory = &*workspace.theory;
    let mut context = Context::new(theory, lemma(theory, "t"));
    for label in ["weaken", "twin"] {
        let found = find_lemma(theory, &context, "( ph -> ( ps -> ph ) )");
        assert_eq!(found, Some(lemma(theory, label)));
        context.forbid(lemma(theory, label));
    }
    assert_eq!(find_lemma(theory, &context, "( ph -> ( ps -> ph ) )"), None);
    let conditioned = theory.find_with_disjoint(&context, "|- ( wff0 -> ( wff1 -> wff0 ) )");
    assert_eq!(conditioned, Some(lemma(theory, "apart")));
}
