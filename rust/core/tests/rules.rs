//! A rule from outside the crate, and each thing that a rule can do, through a whole search.

mod common;

use std::sync::{Arc, Mutex};

use common::{deduction, lemma, run, schedule, workspace};
use mmcore::assist::Job;
use mmcore::index::{Goal, Unifier};
use mmcore::logic::find_lemma;
use mmcore::proof::Outline;
use mmcore::rules::{self, Calculus, Fact, Reasoner, Rule, Rules, Setup};
use mmcore::search::{Outcome, Schedule, Stop};
use mmcore::settings::Settings;
use mmcore::term::{Context, TermId};
use mmcore::workspace::Workspace;

// `docs/tactics.md` quotes this rule.
/// Proves that a union lies inside a class, one part at a time.
struct Unions;

impl Rule for Unions {
    fn name(&self) -> &'static str {
        "unions"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        match cx.read(formula).parts() {
            ("C_", &[part, _]) if cx.name(part) == "u." => Some(0),
            _ => None,
        }
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let statement = "A C_ C & B C_ C => ( A u. B ) C_ C";
        cx.conclude_by(statement, formula, &mut |cx, premise| cx.settle(premise))
    }
}
// The quotation ends here.

/// Proves an inclusion of a union, and leaves both parts to the search.
struct LazyUnions;

impl Rule for LazyUnions {
    fn name(&self) -> &'static str {
        "lazy unions"
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        Unions.effort(cx, formula)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let statement = "A C_ C & B C_ C => ( A u. B ) C_ C";
        cx.privately(|cx| cx.conclude_by(statement, formula, &mut |cx, part| cx.postpone(part)))
    }
}

/// Calls every equation false.
struct Sceptic;

impl Rule for Sceptic {
    fn name(&self) -> &'static str {
        "sceptic"
    }

    fn counterexample(&self, cx: &mut Reasoner, goal: TermId) -> Option<String> {
        (cx.name(goal) == "=").then(|| "always".into())
    }
}

/// Calls itself without end.
struct Endless;

impl Rule for Endless {
    fn name(&self) -> &'static str {
        "endless"
    }

    fn effort(&self, _: &Reasoner, _: TermId) -> Option<u8> {
        Some(0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        cx.matches("A C_ B", formula)?;
        let fact = self.prove(cx, formula)?;
        cx.symmetric(fact)
    }
}

struct Faulty;

impl Rule for Faulty {
    fn name(&self) -> &'static str {
        "faulty"
    }

    fn cost(&self, _: &Reasoner, _: TermId) -> Option<f32> {
        panic!("a fault")
    }
}

/// Searches with the rules that a policy ranks, and one more.
fn prove(theorem: &str, more: &'static dyn Rule) -> Outcome {
    let rules: Rules = [rules::WITHOUT_PROCEDURES, &[more]].concat().leak();
    let schedule = Schedule { rules, keeps_views: true, ..schedule(40) };
    run(&deduction(theorem), Job::Prove, "t", schedule)
}

#[test]
fn a_new_rule_is_asked_before_any_search() {
    let theorem = "${ t.1 $e |- A C_ C $. t.2 $e |- B C_ C $.
        t $p |- ( A u. ( B u. A ) ) C_ C $= ? $. $}";
    let outcome = prove(theorem, &Unions);
    assert_eq!(outcome.expanded, 0);
    assert!(outcome.finding.proof.unwrap().text.starts_with("( cun unssi )"));
}

#[test]
fn a_new_rule_works_under_assumptions_that_it_never_sees() {
    let theorem = r"t $p |- ( ( B C_ C /\ ( ph /\ A C_ C ) ) -> ( A u. B ) C_ C ) $= ? $.";
    let rules: Rules = [rules::ALL, &[&Unions]].concat().leak();
    let outcome = run(&deduction(theorem), Job::Prove, "t", Schedule { rules, ..schedule(40) });
    assert_eq!(outcome.expanded, 0);
    assert!(outcome.finding.proof.unwrap().text.contains("unssd"));
}

#[test]
fn known_facts_need_no_search() {
    let workspace = deduction(r"t $p |- ( ( ph /\ ( ps /\ ( ch /\ th ) ) ) -> th ) $= ? $.");
    let outcome = run(&workspace, Job::Prove, "t", schedule(40));
    assert_eq!((outcome.expanded, outcome.finding.proof.unwrap().steps), (0, 3));
    let without = Schedule { rules: rules::WITHOUT_PROCEDURES, ..schedule(40) };
    assert!(run(&workspace, Job::Prove, "t", without).expanded > 0);
}

#[test]
fn the_search_proves_what_a_procedure_leaves_to_it() {
    let workspace = deduction("t $p |- ( A u. A ) C_ A $= ? $.");
    let (subgoals, _) = decide(&workspace, &[&LazyUnions], Settings::default());
    assert_eq!(subgoals, ["A C_ A", "A C_ A"]);
    assert!(prove("t $p |- ( A u. A ) C_ A $= ? $.", &LazyUnions).finding.proof.is_ok());
}

#[test]
fn a_counterexample_ends_the_search_at_once() {
    let outcome = prove("t $p |- A = B $= ? $.", &Sceptic);
    assert_eq!((outcome.passes, outcome.finding.proof), (1, Err(Stop::False("always".into()))));
}

#[test]
fn a_fault_in_a_rule_is_the_reason_of_that_search() {
    assert_eq!(prove("t $p |- A = B $= ? $.", &Faulty).finding.proof, Err(Stop::Fault));
}

#[test]
fn a_rule_that_never_returns_does_not_overflow_the_stack() {
    assert!(prove("t $p |- A C_ A $= ? $.", &Endless).finding.proof.is_ok());
}

#[derive(Clone, Default)]
struct Log(Arc<Mutex<Vec<u8>>>);

impl std::io::Write for Log {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.0.lock().unwrap().write(bytes)
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}

/// Asks `rules` about the theorem `t`. Returns the subgoals that they leave, and their trace.
fn decide(workspace: &Workspace, rules: Rules, settings: Settings) -> (Vec<String>, String) {
    let (theory, catalogue) = (&*workspace.theory, workspace.catalogue());
    let (index, settings) = (workspace.index(), &settings);
    let setup = Setup { theory, index, catalogue: &catalogue, rules, settings, uses_clauses: true };
    let mut context = Context::new(theory, lemma(theory, "t"));
    let outline = Outline::default();
    let mut calculus = Calculus::new(setup, &mut context, &outline);
    let (goal, log) = (context.goal, Log::default());
    let writer = log.clone();
    let subscriber = tracing_subscriber::fmt().with_max_level(tracing::Level::TRACE);
    tracing::subscriber::with_default(
        subscriber.with_writer(move || writer.clone()).finish(),
        || calculus.decide(&mut context, &mut Unifier::default(), Goal::ground(goal), &|| false),
    );
    let subgoals = calculus.reduction(goal).into_iter().flat_map(|it| it.subgoals());
    let subgoals = subgoals.map(|subgoal| theory.spell(&context.terms, subgoal)).collect();
    (subgoals, String::from_utf8(log.0.lock().unwrap().clone()).unwrap())
}

#[test]
fn the_trace_tells_why_a_rule_gave_up() {
    let trace = |theorem, settings| decide(&deduction(theorem), &[&Unions], settings).1;
    let inclusion = "${ t.1 $e |- A C_ C $. t $p |- ( A u. B ) C_ C $= ? $. $}";
    let open = trace(inclusion, Settings::default());
    assert!(open.contains("a side condition is open") && open.contains("B C_ C"), "{open}");
    assert!(trace("t $p |- A = B $= ? $.", Settings::default()).contains("not its kind"));

    let before_the_lemmas = common::DEDUCTION.split("$( Classes. $)").next().unwrap();
    let database = common::read(&format!("{before_the_lemmas} {inclusion}")).unwrap();
    let early = Workspace::new(Arc::new(database)).unwrap();
    let missing = decide(&early, &[&Unions], Settings::default()).1;
    assert!(missing.contains("no lemma gives `A C_ C & B C_ C => ( A u. B ) C_ C`"), "{missing}");

    let mut starved = Settings::default();
    starved.tactics.fuel.0 = [12; 4];
    assert!(trace(inclusion, starved).contains("out of fuel"));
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
