//! Every lemma that a tactic names must be one that set.mm's rules allow outside the mathboxes, in
//! the benchmark's set.mm and in a newer one. A misspelt or forbidden lemma would only make the
//! tactic give up, which no other test might notice.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use mmcore::database::{Database, Position, Source};
use mmcore::index::{Goal, Unifier};
use mmcore::proof::{Outline, Proof};
use mmcore::settings::TacticSettings;
use mmcore::tactics::{self, Call, Reply, find_lemma, has_rule};
use mmcore::term::Context;
use mmcore::workspace::{Restrictions, Restrictor, Standing, Workspace};

/// Versions of one rule, of which a database needs one.
const VERSIONS: [&str; 2] = [
    "A e. NN0 & B e. NN0 => ; A B = ( ( ; 1 0 x. A ) + B )",
    "A e. NN0 & B e. NN0 => ; A B = ( ( 10 x. A ) + B )",
];

/// Notation that set.mm defines in a mathbox, so that no rule for it can stand outside.
const MATHBOX_NOTATION: [&str; 2] = [">", ">_"];

/// False formulas, which between them hold every symbol that a refutation evaluates.
const FALSE: &[&str] = &[
    r"( T. -> ( F. \/ -. T. \/ ( T. /\ T. /\ F. ) ) )",
    r"( ( T. \/_ T. ) <-> ( ( F. -/\ T. ) /\ ( T. \/ F. ) ) )",
    "( ( ( 0 + 1 ) x. ( 2 - 3 ) ) / -u 4 ) =/= ( 1 / 4 )",
    "( ( 5 ^ 6 ) mod 7 ) = ; 8 9",
    "( 4 ^c ( 1 / 2 ) ) < ( sqrt ` 4 )",
    "( 2 logb ( 1 / 8 ) ) >_ ( abs ` -u 3 )",
    "( |_ ` ( 1 / 2 ) ) > ( |^ ` ( 1 / 2 ) )",
    "( ! ` 4 ) <_ ( 6 _C 3 )",
    "( 4 lcm 6 ) || ( 4 gcd 6 )",
    r"( 0 e. NN \/ -u 1 e. NN0 \/ ( 1 / 2 ) e. ZZ )",
    r"( 0 e. RR+ \/ 9 e. Prime \/ 1 e. ( ZZ>= ` 2 ) )",
    r"-. ( ( 0 e. QQ /\ 0 e. RR ) /\ ( 0 e. RR* /\ 0 e. CC ) /\ 0 e. _V )",
    r"( 0 e. { 1 } \/ 0 e. { 1 , 2 } \/ 0 e. { 1 , 2 , 3 } )",
    r"( ( 0 e. ( 0 (,) 1 ) \/ 2 e. ( 0 [,] 1 ) ) \/ 1 e. ( 0 [,) 1 ) \/ 0 e. ( 0 (,] 1 ) )",
    r"( A. x e. ( 0 ... 2 ) x < 2 \/ E. x e. ( 0 ..^ 2 ) x = 2 )",
    "sum_ k e. ( 1 ... 4 ) k = prod_ k e. ( 1 ... 4 ) k",
];

/// The string literals in the source files under `path`, each with the name of its file.
fn literals(path: &Path, found: &mut Vec<(String, String)>) {
    let Ok(text) = std::fs::read_to_string(path) else {
        return path.read_dir().unwrap().for_each(|entry| literals(&entry.unwrap().path(), found));
    };
    let code: Vec<_> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    let file = path.file_name().unwrap().to_string_lossy();
    for literal in code.join("\n").split('"').skip(1).step_by(2) {
        found.push((file.to_string(), literal.replace("\\\n", "")));
    }
}

/// The rules and the exact statements that the tactics name.
fn named_lemmas() -> (Vec<String>, Vec<String>) {
    let mut all = Vec::new();
    literals(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src/tactics"), &mut all);
    let (mut rules, mut statements) = (Vec::new(), Vec::new());
    for (file, text) in all {
        // The laws in `meanings.rs` are never cited, and `digits.rs` puts its statements together
        // as it runs. The refutations and the calculations below try both.
        let is_cited_as_written = file != "meanings.rs" && file != "digits.rs";
        if text.contains("=> ") && text.len() > 3 {
            rules.push(text);
        } else if is_cited_as_written
            && text.len() > 3
            && (text.contains(" & ") || text.contains("ph -> ") || text.contains("ph /"))
        {
            statements.push(text);
        }
    }
    (rules, statements)
}

/// A number as set.mm writes it.
fn numeral(number: u32) -> String {
    if number < 10 {
        number.to_string()
    } else {
        format!("; {} {}", numeral(number / 10), number % 10)
    }
}

/// True formulas that need each entry of the tables for digits, and each lemma for longer numerals.
fn calculations() -> Vec<String> {
    let mut formulas = vec![
        "( ; ; 1 3 2 lcm ; 9 0 ) = ; ; ; 1 9 8 0".to_owned(),
        "; ( 1 + 1 ) 3 = ; 2 3".to_owned(),
        "( A e. NN0 -> ; A 3 = ( 3 + ( A x. ; 1 0 ) ) )".to_owned(),
    ];
    let numbers = || (0..=21).chain([99, 305]);
    for a in numbers() {
        let sets = ["NN0", "ZZ", "RR", "CC"].into_iter().chain((a > 0).then_some("NN"));
        formulas.extend(sets.map(|set| format!("{} e. {set}", numeral(a))));
        for b in numbers().filter(|&b| a.max(b) < 10 || (a + b) % 5 == 0) {
            let [left, right, sum, product] = [a, b, a + b, a * b].map(numeral);
            formulas.push(format!("( {left} + {right} ) = {sum}"));
            formulas.push(format!("( {left} x. {right} ) = {product}"));
            formulas.extend((a < b).then(|| format!("{left} < {right}")));
        }
    }
    formulas
}

/// What the tactic `name` makes of `formula`, as the goal of the call's theorem.
fn ask(call: &mut Call, name: &str, formula: &str) -> Reply {
    let (theory, theorem) = (call.theory, call.theory[call.context.theorem].label);
    let kind = tactics::ALL.iter().find(|kind| kind.name == name).unwrap();
    assert!(kind.is_usable(theory, call.context), "the tactic `{name}` is off");
    call.context.goal = theory.parse(&mut call.context.terms, theorem, formula).unwrap();
    (kind.start)(theory).apply(call, Goal::ground(call.context.goal))
}

fn check_the_tactics(database: Database) {
    // A new theorem at the end is in nobody's mathbox, so the rules forbid it all of them.
    let theorem = Source::new("t.mm".into(), "new-theorem $p |- A = A $= ? $.".into());
    let workspace =
        Workspace::new(Arc::new(database)).unwrap().with(Position::End, theorem).unwrap();
    let theory = &*workspace.theory;
    let mut context = Context::new(theory, workspace.new_theorem().unwrap());
    let rules = Restrictions { house_rules: true, avoid: Vec::new(), rests_on: Standing::Wrong };
    Restrictor::new(&workspace, rules).restrict(&workspace, &mut context);
    let mut call = Call {
        theory,
        context: &mut context,
        outline: &Outline::default(),
        unifier: &mut Unifier::default(),
        index: workspace.index(),
        settings: &TacticSettings::default(),
        effort: 1,
        is_root: true,
        work: 0,
        is_interrupted: &|| false,
    };

    let (rules, statements) = named_lemmas();
    assert!(rules.len() > 300 && statements.len() > 40);
    let mut lacking = Vec::new();
    for rule in rules {
        let is_about_a_mathbox = rule.split(' ').any(|word| MATHBOX_NOTATION.contains(&word));
        let versions = if VERSIONS.contains(&&*rule) { &VERSIONS[..] } else { &[&*rule] };
        if !is_about_a_mathbox && !versions.iter().any(|version| has_rule(&mut call, version)) {
            lacking.push(format!("the rule {rule}"));
        }
    }
    for statement in statements {
        if find_lemma(theory, call.context, &statement).is_none() {
            lacking.push(format!("the lemma {statement}"));
        }
    }
    for formula in calculations() {
        let is_proved = match ask(&mut call, "decision procedures", &formula) {
            Reply::Proved(proofs) => {
                Proof::from_outline(theory, call.context, call.outline, proofs[0].1).is_ok()
            }
            _ => false,
        };
        if !is_proved {
            lacking.push(format!("a proof of {formula}"));
        }
    }
    for formula in FALSE {
        if !matches!(ask(&mut call, "counterexample", formula), Reply::Counterexample(_)) {
            lacking.push(format!("a refutation of {formula}"));
        }
    }
    assert!(lacking.is_empty(), "the tactics lack:\n{}", lacking.join("\n"));
    check_that_a_long_sum_can_be_interrupted(call);
}

fn check_that_a_long_sum_can_be_interrupted(mut call: Call) {
    let sum = "sum_ k e. ( 0 ... ; ; 4 0 0 ) ( ; ; 4 0 0 _C k ) = ( 2 ^ ; ; 3 9 9 )";
    assert!(matches!(ask(&mut call, "counterexample", sum), Reply::Counterexample(_)));
    // The first two looks at the clock come before the sum is begun.
    let looks = Cell::new(0);
    let mut call = Call { is_interrupted: &|| looks.replace(looks.get() + 1) >= 2, ..call };
    assert!(matches!(ask(&mut call, "counterexample", sum), Reply::Nothing));
}

/// A user may lack a database; CI may not.
fn is_available(path: &Path, what: &str) -> bool {
    assert!(path.exists() || std::env::var_os("CI").is_none(), "{what} is not available");
    path.exists()
}

#[test]
fn the_benchmarks_set_mm_has_what_the_tactics_need() {
    let folder = std::env::var_os("MMCORE_DATABASES")
        .map_or("/usr/share/metamath/databases".into(), PathBuf::from);
    let path = folder.join("set.mm");
    if is_available(&path, "set.mm") {
        check_the_tactics(Database::open(&path).unwrap());
    }
}

#[test]
fn a_newer_set_mm_has_what_the_tactics_need() {
    let path = PathBuf::from(std::env::var_os("MMCORE_NEWER_SET_MM").unwrap_or_default());
    if is_available(&path, "the file in MMCORE_NEWER_SET_MM") {
        let unpacked = Command::new("xz").arg("-dc").arg(&path).output().expect("xz runs");
        assert!(unpacked.status.success(), "xz cannot unpack {}", path.display());
        check_the_tactics(Database::from_text(Path::new("set.mm"), unpacked.stdout).unwrap());
    }
}
