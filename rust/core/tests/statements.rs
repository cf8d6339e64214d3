//! Every lemma that a rule names must be one that set.mm's rules allow outside the mathboxes, in
//! the benchmark's set.mm and in a newer one. A misspelt or forbidden lemma would only make the
//! rule give up, which no other test might notice.

use std::cell::Cell;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::Arc;

use mmcore::database::{Database, Position, Source};
use mmcore::index::{Goal, Unifier};
use mmcore::logic::find_lemma;
use mmcore::proof::{Outline, Proof};
use mmcore::rules::{self, Calculus, Ruling, Setup};
use mmcore::settings::Settings;
use mmcore::term::Context;
use mmcore::workspace::{Restrictions, Restrictor, Standing, Workspace};

/// The versions of each statement that differs between databases. A database needs one of them.
const VERSIONS: &[&[&str]] = &[
    &[
        "A e. NN0 & B e. NN0 => ; A B = ( ( ; 1 0 x. A ) + B )",
        "A e. NN0 & B e. NN0 => ; A B = ( ( 10 x. A ) + B )",
    ],
    &[
        "A e. NN & B e. NN0 & C e. NN0 & C < ; 1 0 => C < ; A B",
        "A e. NN & B e. NN0 & C e. NN0 & C < 10 => C < ; A B",
    ],
    &[
        "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0 & C < ; 1 0 & A < B => ; A C < ; B D",
        "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0 & C < 10 & A < B => ; A C < ; B D",
    ],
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

/// The string literals in the source files under `path`, but for those of their unit tests.
fn literals(path: &Path, found: &mut Vec<String>) {
    // The laws there are only looked for, and the refutations below show that they are found.
    if path.ends_with("values") {
        return;
    }
    let Ok(text) = std::fs::read_to_string(path) else {
        return path.read_dir().unwrap().for_each(|entry| literals(&entry.unwrap().path(), found));
    };
    let lines = text.lines().take_while(|line| !["#[test]", "#[cfg(test)]"].contains(line));
    let code: Vec<_> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
    // A quotation mark inside a literal is set aside while the code is split at the others.
    let code = code.join("\n").replace(" \\\" ", " \0 ");
    for literal in code.split('"').skip(1).step_by(2) {
        found.push(literal.replace("\\\n", "").replace("\\\\", "\\").replace('\0', "\""));
    }
}

/// The statements that are written out in the source files of `folder`. Those with a `{}` are put
/// together as the code runs, and the calculations below try them.
fn statements(folder: &str) -> Vec<String> {
    let mut all = Vec::new();
    literals(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder), &mut all);
    let has_a_gap = |text: &str| text.split(' ').any(|word| word.len() > 1 && word.contains('{'));
    all.retain(|text| text.contains("=> ") && text.len() > 3 && !has_a_gap(text));
    all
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

/// What the procedures make of `formula`, as the goal of the context's theorem. A proof is checked.
/// A formula without variables must be settled at the first look.
fn decide(
    setup: Setup,
    context: &Context,
    formula: &str,
    is_interrupted: &dyn Fn() -> bool,
) -> Ruling {
    let (theory, mut context) = (setup.theory, context.clone());
    let goal = theory.parse(&mut context.terms, theory[context.theorem].label, formula).unwrap();
    context.goal = goal;
    let outline = Outline::default();
    let mut calculus = Calculus::new(setup, &mut context, &outline);
    let mut unifier = Unifier::default();
    let ask = if context.terms[goal].rigid == 0 { Calculus::examine } else { Calculus::decide };
    let ruling = ask(&mut calculus, &mut context, &mut unifier, Goal::ground(goal), is_interrupted);
    if let Ruling::Proved(root) = ruling {
        Proof::from_outline(theory, &mut context, &outline, root).unwrap();
    }
    ruling
}

fn check_the_rules(database: Database) {
    // A new theorem at the end is in nobody's mathbox, so set.mm's rules forbid it all of them.
    let theorem = Source::new("t.mm".into(), "new-theorem $p |- A = A $= ? $.".into());
    let workspace =
        Workspace::new(Arc::new(database)).unwrap().with(Position::End, theorem).unwrap();
    let (theory, catalogue) = (&*workspace.theory, &*workspace.catalogue());
    let mut context = Context::new(theory, workspace.new_theorem().unwrap());
    let restrictions =
        Restrictions { house_rules: true, avoid: Vec::new(), rests_on: Standing::Wrong };
    Restrictor::new(&workspace, restrictions).restrict(&workspace, &mut context);
    let (index, settings) = (workspace.index(), &Settings::default());
    let setup = Setup { theory, index, catalogue, rules: rules::ALL, settings, uses_clauses: true };

    let (of_rules, of_glue) = (statements("rules"), statements("logic/writing"));
    assert!(of_rules.len() > 300 && of_glue.len() > 30);
    let is_given = |statement: &&str| {
        catalogue.schema(statement).is_some_and(|schema| catalogue.gives(&context, &schema))
    };
    let mut lacking = Vec::new();
    for statement in &of_rules {
        let is_about_a_mathbox = statement.split(' ').any(|it| MATHBOX_NOTATION.contains(&it));
        let own = [statement.as_str()];
        let versions = VERSIONS.iter().find(|all| all.contains(&own[0])).map_or(&own[..], |it| it);
        if !is_about_a_mathbox && !versions.iter().any(is_given) {
            lacking.push(format!("a lemma that gives {statement}"));
        }
    }
    for statement in &of_glue {
        if find_lemma(theory, &context, statement).is_none() && !is_given(&statement.as_str()) {
            lacking.push(format!("the glue {statement}"));
        }
    }
    for formula in calculations() {
        if !matches!(decide(setup, &context, &formula, &|| false), Ruling::Proved(_)) {
            lacking.push(format!("a proof of {formula}"));
        }
    }
    for formula in FALSE {
        if !matches!(decide(setup, &context, formula, &|| false), Ruling::False(_)) {
            lacking.push(format!("a refutation of {formula}"));
        }
    }
    assert!(lacking.is_empty(), "the rules lack:\n{}", lacking.join("\n"));
    check_that_a_long_sum_can_be_interrupted(setup, &context);
}

fn check_that_a_long_sum_can_be_interrupted(setup: Setup, context: &Context) {
    let sum = "sum_ k e. ( 0 ... ; ; 4 0 0 ) ( ; ; 4 0 0 _C k ) = ( 2 ^ ; ; 3 9 9 )";
    assert!(matches!(decide(setup, context, sum, &|| false), Ruling::False(_)));
    // The first two looks at the clock come before the sum is begun.
    let looks = Cell::new(0);
    let is_interrupted = || looks.replace(looks.get() + 1) >= 2;
    assert!(matches!(decide(setup, context, sum, &is_interrupted), Ruling::Open));
}

/// A user may lack a database; CI may not.
fn is_available(path: &Path, what: &str) -> bool {
    assert!(path.exists() || std::env::var_os("CI").is_none(), "{what} is not available");
    path.exists()
}

#[test]
fn the_benchmarks_set_mm_has_what_the_rules_need() {
    let folder = std::env::var_os("MMCORE_DATABASES")
        .map_or("/usr/share/metamath/databases".into(), PathBuf::from);
    let path = folder.join("set.mm");
    if is_available(&path, "set.mm") {
        check_the_rules(Database::open(&path).unwrap());
    }
}

#[test]
fn a_newer_set_mm_has_what_the_rules_need() {
    let path = PathBuf::from(std::env::var_os("MMCORE_NEWER_SET_MM").unwrap_or_default());
    if is_available(&path, "the file in MMCORE_NEWER_SET_MM") {
        let unpacked = Command::new("xz").arg("-dc").arg(&path).output().expect("xz runs");
        assert!(unpacked.status.success(), "xz cannot unpack {}", path.display());
        check_the_rules(Database::from_text(Path::new("set.mm"), unpacked.stdout).unwrap());
    }
}
