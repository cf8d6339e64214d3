//! Grammars, parsing and unification.

mod common;

use common::strategies::{formula, seeded};
use common::{LOGIC, lemma, theory};
use mmcore::term::{Bindings, Bound, Context};
use proptest::prelude::*;

fn why_left_out(text: &str) -> String {
    theory(text).left_out()[0].cause.fault.to_string()
}

#[test]
fn what_the_grammar_cannot_use_is_left_out_with_its_cause() {
    let base = "$c |- wff + t $. $v a b $. wa $f wff a $. wb $f wff b $. wt $a wff t $.";
    for (rest, cause) in [
        ("sum $a wff a + b $. x $a |- t + t + t $.", "ambiguous: `t + t + t`"),
        ("again $a wff t $. x $a |- t $.", "ambiguous: `t`"),
        ("same $a wff a $. x $a |- t $.", "ambiguous: `t`"),
        ("none $a wff $.", "empty expression"),
        ("twice $a wff a + a $.", "repeats a variable"),
        ("x $a |- t + t $. late $a wff a + b $.", "no earlier syntax axioms parse"),
    ] {
        let found = why_left_out(&format!("{base} {rest}"));
        assert!(found.contains(cause), "{rest}: {found}");
    }
    let deep = format!("{base} neg $a wff + a $. x $a |- {} t $.", "+ ".repeat(2100));
    let thread = std::thread::Builder::new()
        .stack_size(mmcore::STACK_SIZE)
        .spawn(move || why_left_out(&deep));
    assert!(thread.unwrap().join().unwrap().contains("nested more than"));
}

#[test]
fn left_recursion_and_a_named_sort() {
    let theory = theory(
        "$c |- claim num 0 ' < $. $( $j syntax '|-' as 'claim'; $) $v m n $.
         nm $f num m $. nn $f num n $. zero $a num 0 $. next $a num m ' $. less $a claim n < m $.
         grow $a |- 0 ' < m ' ' $.",
    );
    let context = Context::new(&theory, lemma(&theory, "grow"));
    let labels: Vec<_> = context
        .terms
        .tokens(context.goal)
        .iter()
        .map(|&t| theory.database.label(t.label().unwrap()))
        .collect();
    assert_eq!(labels, ["less", "next", "zero", "next", "next", "nm"]);
}

#[test]
fn a_lemma_key_ignores_labels_and_the_names_of_variables() {
    let theory = theory(&format!(
        "{LOGIC} a $a |- ( th -> ( ch -> th ) ) $. b $a |- ( th -> ( ch -> ch ) ) $."
    ));
    let key = |label| theory[lemma(&theory, label)].key;
    assert_eq!(key("a"), key("weaken"));
    assert_ne!(key("b"), key("weaken"));
}

#[test]
fn a_variable_does_not_unify_with_a_term_that_holds_it() {
    let theory = theory(LOGIC);
    let conclusion = |label| theory[lemma(&theory, label)].conclusion;
    let mut bindings = Bindings::default();
    let (a, b) = (
        Bound::new(conclusion("id"), bindings.fresh(1)),
        Bound::new(conclusion("weaken"), bindings.fresh(2)),
    );
    for (a, b) in [(a, b), (b, a)] {
        assert!(!bindings.clone().unify(&theory.terms, a, b));
        assert!(!bindings.clone().unify_fresh(&theory.terms, a, b));
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn text_and_tokens_give_the_same_term_back(text in formula()) {
        let theory = theory(LOGIC);
        let (mut terms, context) = (theory.terms.branch(), theory.database.lookup("rotate").unwrap());
        let term = theory.parse(&mut terms, context, &text).unwrap();
        prop_assert_eq!(theory.spell(&terms, term), text);
        let tokens = terms.tokens(term);
        prop_assert_eq!(theory.read_goal(&mut terms, &tokens), Ok(term));
        prop_assert!(theory.read_goal(&mut terms, &tokens[..tokens.len() - 1]).is_err());
    }

    #[test]
    fn unified_terms_are_equal_and_undoing_restores_them(a in formula(), b in formula()) {
        let theory = theory(&format!("{LOGIC} a $a |- {a} $. b $a |- {b} $."));
        let (mut terms, mut bindings) = (theory.terms.branch(), Bindings::default());
        let [a, b] = ["a", "b"].map(|label| {
            let lemma = &theory[lemma(&theory, label)];
            Bound::new(lemma.conclusion, bindings.fresh(lemma.variables.len()))
        });
        let (before, mark) = (bindings.canonical(&mut terms, a, 10_000), bindings.mark());
        let unified = bindings.unify(&terms, a, b);
        if unified {
            prop_assert_eq!(bindings.canonical(&mut terms, a, 10_000), bindings.canonical(&mut terms, b, 10_000));
        }
        bindings.undo(mark);
        prop_assert_eq!(bindings.canonical(&mut terms, a, 10_000), before);
        prop_assert_eq!(bindings.unify(&terms, b, a), unified);
        let instance = unified.then(|| bindings.canonical(&mut terms, a, 10_000)).flatten();
        bindings.undo(mark);
        prop_assert_eq!(bindings.unify_fresh(&terms, a, b), unified);
        prop_assert_eq!(unified.then(|| bindings.canonical(&mut terms, a, 10_000)).flatten(), instance);
    }
}
