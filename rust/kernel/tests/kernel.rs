//! Each kind of fault in a database or a proof, with what the report says.

use std::path::Path;

use mmcore_kernel::database::{Database, Diagnostic, Fault};
use mmcore_kernel::{self as kernel, Verdict};

const BASE: &str = "$c |- wff ( ) > $. $v p q $. wp $f wff p $. wq $f wff q $.
    wi $a wff ( p > q ) $. same $a |- ( p > p ) $.
    ${ mp.1 $e |- p $. mp.2 $e |- ( p > q ) $. mp $a |- q $. $}
    ${ $d p q $. apart $a |- ( p > q ) $. $}\n";

fn read(text: &str) -> Result<Database, Diagnostic> {
    Database::from_text(Path::new("test.mm"), text.into())
}

/// The first error, or else `complete` or `incomplete`.
fn verdict(text: &str) -> String {
    match read(&format!("{BASE}{text}")).map(|database| kernel::verify(&database)) {
        Err(error) => error.fault.to_string(),
        Ok(report) if !report.errors.is_empty() => report.errors[0].fault.to_string(),
        Ok(report) => if report.incomplete.is_empty() { "complete" } else { "incomplete" }.into(),
    }
}

fn check(cases: &[(&str, &str)]) {
    for (text, expected) in cases {
        let found = verdict(text);
        assert!(found.starts_with(expected), "{text}\n gave: {found}\n not: {expected}");
    }
}

#[test]
fn malformed_text() {
    check(&[
        ("$( open", "this comment is never closed"),
        ("$( a $( b $) $)", "a comment may not hold"),
        ("$( tight$)", "a comment may not hold"),
        ("$( \u{e9} $)", "byte 0xC3 is not allowed"),
        ("\0", "byte 0x00 is not allowed"),
        ("t $a |- p", "the file ends before"),
        ("t $p |- p $= wp", "the file ends before"),
        ("t $p |- p $.", "expected `$=`"),
        ("t $a |- p $= wp $.", "expected `$.`"),
        ("t $p |- p $= wp u $a |- p $.", "expected a proof step"),
        ("$a |- p $.", "expected a label"),
        ("t u $a |- p $.", "expected `$f`"),
        ("$)", "expected a label"),
        ("t:1 $a |- p $.", "`t:1` is not a valid label"),
        ("$c $.", "expected a math symbol"),
        ("$v a$b $.", "expected a math symbol"),
        ("$[ a.mm b.mm $]", "expected `$]`"),
        ("t $a $( remark $) |- $( $) p $.", "complete"),
    ]);
}

#[test]
fn scopes_and_declarations() {
    check(&[
        ("${", "this block is never closed"),
        ("$}", "there is no block"),
        ("${ $c c $. $}", "a $c statement is allowed only outside"),
        ("${ $[ a.mm $] $}", "an include is allowed only outside"),
        ("$c p $.", "`p` is already declared"),
        ("$v p $.", "`p` is already declared"),
        ("${ $v r $. $} $c r $.", "`r` is already declared"),
        ("$c mp $.", "`mp` is already in use as a label"),
        ("wff $a |- p $.", "`wff` is already declared"),
        ("mp.1 $a |- p $.", "`mp.1` is already in use"),
        ("${ $v r $. $} wr $f wff r $.", "`r` is not a declared"),
        ("$v r $. ${ wr $f wff r $. $} t $a |- r $.", "variable `r` has no active $f"),
        ("again $f wff p $.", "variable `p` already has"),
        ("f $f wff > $.", "expected a variable"),
        ("t $a p $.", "expected a constant"),
        ("t $a $.", "expected a typecode"),
        ("$d p $.", "expected at least two"),
        ("$d p q p $.", "variable `p` appears twice"),
        ("${ $v r $. a $f wff r $. $} ${ $v r $. b $f wff r $. t $a |- r $. $}", "complete"),
    ]);
}

#[test]
fn faulty_proofs() {
    let proof = |text: &str| format!("t $p |- ( q > q ) $= {text} $. later $a |- p $.");
    for (text, expected) in [
        ("wq same", "complete"),
        ("( same ) A $( split $) B", "complete"),
        ("", "the proof is empty"),
        ("wq nowhere", "there is no statement"),
        ("wq t", "`t` does not come before"),
        ("wq later", "`later` does not come before"),
        ("mp.1", "hypothesis `mp.1` belongs to a block"),
        ("same", "`same` needs 1 entries"),
        ("wq wq same", "the proof leaves 2"),
        ("wp same", "the proof ends in `|- ( p > p )`"),
        ("wq same same", "hypothesis `wp` of `same` needs `wff p`"),
        ("wp wq wq same wq same mp", "hypothesis `mp.1` of `mp` needs `|- p`"),
        ("wq wq apart", "`apart` needs `$d p q`, but both would hold `q`"),
        ("wq wp apart", "`apart` needs `$d q p`, which is missing"),
        ("( wq same ) AC", "mandatory hypothesis `wq`"),
        ("( same AB", "there is no statement labelled `AB`"),
        ("( same", "malformed compressed proof: the list"),
        ("( same )", "the proof leaves 0"),
        ("( same ) AC", "malformed compressed proof: this number is past"),
        (
            "( same ) AYYYYYYYYYYYYYYYYYYYYYYYYYYYYYYYYYYYYB",
            "malformed compressed proof: this number is past",
        ),
        ("( same ) ABU", "malformed compressed proof: the last number"),
        ("( same ) AUZB", "malformed compressed proof: the number before"),
        ("( same ) ZAB", "malformed compressed proof: `Z` must"),
        ("( same ) AZZB", "malformed compressed proof: `Z` must"),
        ("( same ) Ab", "malformed compressed proof: only capital"),
        ("?", "incomplete"),
        ("( same ) ?B", "incomplete"),
        ("wp wq wq wi ? ? mp", "incomplete"),
        ("wp wq ? ? mp", "the proof ends in `|- q`"),
        ("? ?", "the proof leaves 2"),
    ] {
        check(&[(&proof(text), expected)]);
    }
}

#[test]
fn disjointness_is_exact_with_any_number_of_variables() {
    for count in 59..66 {
        let others: String = (0..count).map(|number| format!("v{number} ")).collect();
        // The latest `$d` statement gets the first of the kernel's bits.
        let proof = |pairs: &str, goal: &str, text: &str| {
            format!(
                "$v r {others} $. wr $f wff r $. {pairs} $d {others} $. t $p |- {goal} $= {text} $."
            )
        };
        let nested = |pairs| proof(pairs, "( ( p > q ) > r )", "wp wq wi wr apart");
        check(&[
            (&nested("$d p r $. $d q r $."), "complete"),
            (&nested("$d p q r $."), "complete"),
            (&nested("$d p r $. $d p q $."), "`apart` needs `$d q r`"),
            (&nested("$d q r $. $d p v0 $. $d r v0 $."), "`apart` needs `$d p r`"),
            (&proof("$d p q r $.", "( r > r )", "wr wr apart"), "`apart` needs `$d p q`, but"),
            (
                &(format!("${{ {} $}}", nested("$d p q r $."))
                    + " u $p |- ( p > q ) $= wp wq apart $."),
                "`apart` needs `$d p q`, which",
            ),
        ]);
    }
}

#[test]
fn a_hypothesis_must_match_to_its_last_symbol() {
    let given =
        |second: &str| format!("a $e |- p $. b $e |- {second} $. t $p |- q $= wp wq a b mp $.");
    check(&[(&given("( p > q )"), "complete")]);
    for second in ["( p > q ) )", "( p > q", "( p > p )", "( q > q )", "( p ) q )", ""] {
        check(&[(&given(second), "hypothesis `mp.2` of `mp` needs `|- ( p > q )`")]);
    }
}

#[test]
fn a_new_proof_gets_only_the_pairs_that_come_with_it() {
    let text = format!(
        "{BASE} ${{ use.1 $e |- ( p > q ) $. use $a |- p $. $}} $d p q $. t $p |- p $= ? $."
    );
    let database = read(&(text + " ${ u $p |- ( p > q ) $= ? $. $}")).unwrap();
    let pair = ["p", "q"].map(|name| database.symbol(name).unwrap());
    let check = |label, proof, pairs: &[_]| {
        kernel::check(&database, database.lookup(label).unwrap(), proof, pairs)
    };
    assert!(matches!(check("t", "wp wq wp wq apart use", &[]), Err(Fault::MissingDisjoint { .. })));
    assert_eq!(check("t", "wp wq wp wq apart use", &[pair]), Ok(Verdict::Complete));
    assert!(matches!(check("u", "wp wq apart", &[pair]), Err(Fault::WeakeningDisjoint(..))));
}
