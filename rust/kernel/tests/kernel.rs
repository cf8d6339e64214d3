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
fn packed_proofs() {
    let proof =
        |text: &str| format!("t $p |- ( ( p > q ) > ( p > q ) ) $= {text} $. later $a |- p $.");
    // It gives `( p > q )` twice to `apart`, so it gets as far as the `$d` condition.
    let shared = "`apart` needs `$d p q`, but";
    for (text, expected) in [
        ("wp wq 1:wi same", "complete"),
        ("wp wq 1 : $( remark $) wi same", "complete"),
        ("wp wq 1:wi 1 apart", shared),
        ("wp wq later:wi later apart", shared),
        ("wp wq mp.1:wi mp.1 apart", shared),
        ("1:? 1 apart", "incomplete"),
        ("wp wq 1:wi 2 apart", "there is no statement labelled `2`"),
        ("1 wp wq 1:wi apart", "there is no statement labelled `1`"),
        ("1:1", "there is no statement labelled `1`"),
        ("wp wq 1:wi 1:same", "`1` is already in use"),
        ("wp wq same:wi same", "`same` is already in use"),
        ("wp wq wp:wi same", "`wp` is already in use"),
        ("wp wq t:wi same", "`t` is already in use"),
        ("1:wp wq wi same", "malformed proof step: only an assertion"),
        ("wp wq 1:wi 2:1 apart", "malformed proof step: only an assertion"),
        ("wp wq ?:wi same", "`?` is not a valid label"),
        ("wp wq 1::wi same", "malformed proof step: the form"),
        (":wp wq wi same", "malformed proof step: the form"),
        ("wp wq wi same 1:", "malformed proof step: a label must"),
        ("( wi same ) AB1:CD", "malformed compressed proof: only capital"),
    ] {
        check(&[(&proof(text), expected)]);
    }
}

#[test]
fn explicit_proofs() {
    let proof = |text: &str| format!("a $e |- p $. b $e |- ( p > q ) $. t $p |- q $= {text} $.");
    let steps = ["wp=wp", "wq=wq", "mp.1=a", "mp.2=b"];
    for order in 0..256 {
        let chosen = [0, 2, 4, 6].map(|shift| steps[order >> shift & 3]);
        let is_whole = steps.iter().all(|step| chosen.contains(step));
        let expected = if is_whole { "complete" } else { "`mp` has no hypothesis" };
        check(&[(&proof(&(chosen.join(" ") + " t=mp")), expected)]);
    }
    for (text, expected) in [
        ("wp = wp wq =wq mp.1= a mp.2=b any=mp", "complete"),
        ("mp.2=? wp=wp wq=wq mp.1=a t=mp", "incomplete"),
        ("wp=wp wq=wq mp.2=a mp.1=b t=mp", "hypothesis `mp.1` of `mp` needs `|- p`"),
        ("wq=wp wp=wq mp.1=a mp.2=b t=mp", "hypothesis `mp.1` of `mp` needs `|- q`"),
        ("wp=wp wq=wq a=a mp.2=b t=mp", "`mp` has no hypothesis `a`"),
        ("wp=wp wq=wq nowhere=a mp.2=b t=mp", "`mp` has no hypothesis `nowhere`"),
        ("wq=wq mp.1=a mp.2=b t=mp", "`mp` needs 4 entries"),
        ("wp=wp wq=wq mp.1=mp.1 mp.2=b t=mp", "hypothesis `mp.1` belongs to a block"),
        ("wp=wp wq mp.1=a mp.2=b t=mp", "malformed proof step: either every"),
        ("wp wq a b t=mp", "malformed proof step: either every"),
        ("wp=wp wq=wq mp.1=a mp.2=b ?=mp", "`?` is not a valid label"),
        ("wp=wp wq=wq mp.1=a mp.2=b t=1:mp", "there is no statement labelled `1`"),
        ("wp=wp wq=wq mp.1=a mp.2=b t==mp", "malformed proof step: the form"),
        ("wp=wp wq=wq mp.1=a mp.2=b t=", "malformed proof step: a label must"),
    ] {
        check(&[(&proof(text), expected)]);
    }
}

#[test]
fn targets_and_local_labels_are_not_citations() {
    // The recalled step comes first once the steps are in order.
    let proof = "wp=wp wq=wp mp.1:wq=wi wp=mp.1 same=wi";
    let text =
        format!("{BASE} t $p wff ( ( p > p ) > ( p > p ) ) $= {proof} $. u $p |- p $= u=? $.");
    let database = read(&text).unwrap();
    let [t, u] = ["t", "u"].map(|label| database.lookup(label).unwrap());
    assert_eq!(kernel::verify_one(&database, t).ok(), Some(Verdict::Complete));
    let cited = kernel::citations(&database, t, proof.as_bytes());
    let cited: Vec<_> = cited.into_iter().map(|label| database.label(label)).collect();
    assert_eq!(cited, ["wp", "wp", "wi", "wi"]);
    assert!(kernel::is_open(&database, u) && !kernel::is_open(&database, t));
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
