//! The paper's search, watched through the questions that it asks a scripted guide.
#![cfg(not(feature = "loom"))]

mod common;

use std::sync::Arc;

use common::{LOGIC, lemma, theory};
use mmcore::Ragged;
use mmcore::database::LabelId;
use mmcore::index::Index;
use mmcore::search::uct::{Goals, Guide, GuideError, GuidedRun, Proposals, StandIn};
use mmcore::search::{Budget, Outcome, Schedule, Stop};
use mmcore::term::Theory;
use mmcore::term::Token;

/// Ranks lemmas in file order, and gives the payoff 0.9 to the goals in `promising`, 0.1 to others.
#[derive(Default)]
struct Script<'a> {
    labels: Vec<String>,
    promising: &'a [&'a str],
    /// Atoms proposed for every unconstrained variable, with their log probabilities.
    values: Vec<(LabelId, f32)>,
    /// The atoms in each batch that asked for lemmas, and for payoffs.
    ranked: Vec<Vec<String>>,
    valued: Vec<Vec<String>>,
}

impl Script<'_> {
    fn atoms(&self, goals: &Goals) -> Vec<String> {
        goals.terms.rows().map(|row| self.labels[row[0].index()][1..].to_owned()).collect()
    }
}

impl Guide for Script<'_> {
    type Error = GuideError;

    fn theorems(
        &mut self,
        goals: &Goals,
        candidates: &Ragged<LabelId>,
    ) -> Result<Vec<f32>, GuideError> {
        self.ranked.push(self.atoms(goals));
        Ok(candidates.values().iter().map(|label| label.0 as f32 * -0.01).collect())
    }

    fn substitutions(
        &mut self,
        _: &Goals,
        theorems: &[LabelId],
        _: &Ragged<Token>,
    ) -> Result<Proposals, GuideError> {
        let mut proposals = Proposals::default();
        for question in 0..theorems.len() {
            for &(atom, log_probability) in &self.values {
                proposals.questions.push(question);
                proposals.log_probabilities.push(log_probability);
                proposals.values.push([Token::of(atom)]);
            }
        }
        Ok(proposals)
    }

    fn payoffs(&mut self, goals: &Goals) -> Result<Vec<f32>, GuideError> {
        let atoms = self.atoms(goals);
        let payoffs = atoms
            .iter()
            .map(|atom| if self.promising.contains(&&atom[..]) { 0.9 } else { 0.1 })
            .collect();
        self.valued.push(atoms);
        Ok(payoffs)
    }
}

/// A theory of atoms `a` to `z`. A lemma `"a:bc"` derives `a` from `b` and `c`; `?` is a variable.
/// The theorem `goal` claims `a`, from the hypothesis `z`.
fn atoms(lemmas: &[&str]) -> Arc<Theory> {
    let mut text = String::from("$c |- wff $. $v P $. vP $f wff P $.");
    ('a'..='z').for_each(|atom| text += &format!(" $c {atom} $. w{atom} $a wff {atom} $."));
    for (i, lemma) in lemmas.iter().enumerate() {
        let lemma = lemma.replace('?', "P");
        let premises: String = lemma[2..]
            .chars()
            .enumerate()
            .map(|(j, atom)| format!("r{i}.{j} $e |- {atom} $. "))
            .collect();
        text += &format!(" ${{ {premises} r{i} $a |- {} $. $}}", &lemma[..1]);
    }
    theory(&(text + " ${ given $e |- z $. goal $p |- a $= ? $. $}"))
}

fn script<'a>(theory: &Theory) -> Script<'a> {
    let labels = theory.database.statements().map(|(id, _)| theory.database.label(id).to_owned());
    Script { labels: labels.collect(), ..Script::default() }
}

fn run(
    theory: &Arc<Theory>,
    labels: &[&str],
    guide: &mut impl Guide<Error = GuideError>,
    budget: Budget,
    (threads, batch): (usize, usize),
) -> Vec<Outcome> {
    let pool = Arc::new(rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap());
    let (index, theorems) =
        (Arc::new(Index::new(theory)), labels.iter().map(|label| lemma(theory, label)).collect());
    let (mut run, mut outcomes) = (
        GuidedRun::new(
            Arc::clone(theory),
            index,
            theorems,
            Schedule::new(budget, threads),
            pool,
            batch,
        ),
        Vec::new(),
    );
    while !run.is_finished() {
        outcomes.extend(run.round(guide).unwrap());
    }
    outcomes
}

fn passes(limit: u64) -> Budget {
    Budget { seconds: None, passes: Some(limit), bytes: None }
}

fn search(theory: &Arc<Theory>, guide: &mut Script, limit: u64) -> Outcome {
    run(theory, &["goal"], guide, passes(limit), (1, 1)).remove(0)
}

#[test]
fn the_last_step_takes_no_pass() {
    let theory = atoms(&["a:b", "a:z?"]);
    let mut guide = script(&theory);
    let outcome = search(&theory, &mut guide, 10);
    assert_eq!(
        (outcome.finding.proof.unwrap().steps, outcome.passes, guide.ranked.len()),
        (1, 0, 0)
    );
}

#[test]
fn the_last_step_tries_every_way_to_match_the_hypotheses() {
    let takes_no_pass = |statement: &str| {
        let theory = theory(&format!(
            "$c |- wff ( ) & $. $v P Q R $. vP $f wff P $. vQ $f wff Q $. vR $f wff R $.
            and $a wff ( P & Q ) $.
            ${{ left $e |- P $. right $e |- Q $. join $a |- ( P & ( Q & R ) ) $. $}}
            ${{ first $e |- Q $. second $e |- ( R & R ) $. goal $p |- {statement} $= ? $. $}}"
        ));
        let outcome = search(&theory, &mut script(&theory), 5);
        outcome.finding.proof.is_ok() && outcome.passes == 0
    };
    assert!(takes_no_pass("( Q & ( Q & P ) )"));
    assert!(takes_no_pass("( ( R & R ) & ( Q & ( P & P ) ) )"));
    assert!(takes_no_pass("( Q & ( ( R & R ) & Q ) )"));
    assert!(!takes_no_pass("( R & ( Q & P ) )"));
    assert!(!takes_no_pass("( Q & ( P & Q ) )"));
}

#[test]
fn a_goal_gets_a_child_for_every_three_visits() {
    let theory = atoms(&["a:b", "a:p", "b:c", "c:d", "d:e", "e:f", "p:q"]);
    let mut guide = script(&theory);
    search(&theory, &mut guide, 4);
    // The root has had four visits once `d` is valued, and only then opens its second child.
    assert_eq!(guide.valued.concat(), ["b", "c", "d", "p"]);
}

#[test]
fn an_application_follows_its_least_promising_goal() {
    let theory = atoms(&["a:bc", "b:d", "c:e"]);
    for (promising, expected) in [(["b"], "c"), (["c"], "b")] {
        let mut guide = Script { promising: &promising, ..script(&theory) };
        search(&theory, &mut guide, 2);
        assert_eq!(guide.ranked.concat(), ["a", expected]);
    }
}

#[test]
fn circular_and_hopeless_branches_die() {
    let theory = atoms(&["a:a", "a:b", "a:cd", "b:a", "c:z"]);
    let mut guide = script(&theory);
    let outcome = search(&theory, &mut guide, 1000);
    assert_eq!(outcome.finding.proof, Err(Stop::Exhausted));
    assert!(outcome.passes < 10);
    assert_eq!(guide.valued.concat(), ["b", "d"]);
}

#[test]
fn a_dead_branch_makes_room_for_the_next() {
    let theory = atoms(&["a:b", "a:c", "c:d", "d:z"]);
    let outcome = search(&theory, &mut script(&theory), 10);
    assert_eq!(
        (outcome.finding.proof.unwrap().text.as_str(), outcome.tree_goals),
        ("( r3 r2 r1 ) ABCD", 2)
    );
}

#[test]
fn substitutions_are_opened_by_value_and_a_lemma_without_any_is_a_dummy() {
    let theory = atoms(&["a:?y", "y:x", "x:z"]);
    let atom = |label| theory.database.lookup(label).unwrap();
    let mut guide = Script {
        values: vec![(atom("wb"), -2.0), (atom("wc"), -1.0), (atom("wx"), -3.0)],
        promising: &["y"],
        ..script(&theory)
    };
    assert!(search(&theory, &mut guide, 20).finding.proof.is_ok());
    assert_eq!(guide.valued.concat(), ["c", "y", "b", "y", "y"]);
    assert_eq!(search(&theory, &mut script(&theory), 20).finding.proof, Err(Stop::Exhausted));
}

#[test]
fn passes_that_wait_send_the_next_ones_elsewhere() {
    // A binary tree of alternatives, in which every atom stands once.
    let atom = |number: u8| char::from(b'a' + number - 1);
    let lemmas: Vec<_> = (2..=25).map(|n| format!("{}:{}", atom(n / 2), atom(n))).collect();
    let theory = atoms(&lemmas.iter().map(String::as_str).collect::<Vec<_>>());
    let mut guide = script(&theory);
    run(&theory, &["goal"], &mut guide, passes(100), (1, 4));
    assert!(guide.ranked.iter().any(|batch| batch.len() > 1), "{:?}", guide.ranked);
    let mut asked = guide.ranked.concat();
    asked.sort();
    assert_eq!(asked.concat(), "abcdefghijkl");
}

#[test]
fn threads_share_a_tree_and_prove_only_what_is_true() {
    let search = |statement: &str| {
        let theory = theory(&format!("{LOGIC} t $p |- {statement} $= ? $."));
        let budget = Budget { seconds: Some(600.0), passes: Some(1500), bytes: None };
        run(&theory, &["t"], &mut StandIn::new(&theory, 1), budget, (4, 16)).remove(0).finding.proof
    };
    assert!(search("A. x A. z A. y x = x").is_ok());
    for statement in ["F.", "-. x = x", "-. A. x x = y", "( x = y -> A. x x = y )"] {
        let proof = search(statement);
        assert!(matches!(proof, Err(Stop::Passes | Stop::Exhausted)), "{statement}: {proof:?}");
    }
}

#[test]
fn a_budget_in_passes_repeats_exactly_on_any_number_of_threads() {
    let theory = theory(LOGIC);
    let trace = |threads| {
        let outcomes = run(
            &theory,
            &["swap", "chain", "rotate", "reflexive"],
            &mut StandIn::new(&theory, 7),
            passes(300),
            (threads, 8),
        );
        outcomes
            .into_iter()
            .map(|o| (o.theorem, o.finding.proof, o.passes, o.expanded))
            .collect::<Vec<_>>()
    };
    assert_eq!(trace(1), trace(3));
}
