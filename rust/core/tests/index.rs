//! The index against a linear scan that shares no code with it.

mod common;

use std::collections::{BTreeMap, BTreeSet};

use common::strategies::{formula, seeded};
use common::{LOGIC, lemma, theory};
use mmcore::database::LabelId;
use mmcore::index::{Goal, Index, LemmaSet, Unifier, Viable};
use mmcore::term::{Context, Head, LemmaId, TermId, Terms, Theory};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

fn matches(
    terms: &Terms,
    pattern: TermId,
    term: TermId,
    values: &mut BTreeMap<u16, TermId>,
) -> bool {
    match terms[pattern].head {
        Head::Work(_, number) => *values.entry(number).or_insert(term) == term,
        head => {
            let mut pairs = terms.operands(pattern).iter().zip(terms.operands(term));
            head == terms[term].head && pairs.all(|(&a, &b)| matches(terms, a, b, values))
        }
    }
}

fn scan(theory: &Theory, context: &Context, goal: TermId) -> Vec<(LemmaId, Vec<Option<TermId>>)> {
    let (database, own) = (&theory.database, &theory[context.theorem]);
    let variables = |term: Option<&TermId>| -> BTreeSet<LabelId> {
        let tokens = term.into_iter().flat_map(|&term| context.terms.tokens(term));
        let labels = tokens.filter_map(|token| token.label());
        labels.filter(|&label| theory.grammar.constructor(label).is_none()).collect()
    };
    let apart = |a: LabelId, b: LabelId| {
        let is_dummy = |label| own.variables.iter().all(|variable| variable.0 != label);
        let (x, y) = (database[a].formula[1], database[b].formula[1]);
        a != b
            && (is_dummy(a)
                || is_dummy(b)
                || database[own.label].frame.disjoint.contains(&(x.min(y), x.max(y))))
    };
    let viable = |id: LemmaId| {
        let (lemma, mut values) = (&theory[id], BTreeMap::new());
        let fits = matches(&context.terms, lemma.conclusion, goal, &mut values)
            && lemma.disjoint.iter().all(|(x, y)| {
                let (left, right) = (variables(values.get(x)), variables(values.get(y)));
                left.iter().all(|&a| right.iter().all(|&b| apart(a, b)))
            });
        let substitution =
            (0..lemma.variables.len() as u16).map(|number| values.get(&number).copied());
        fits.then(|| (id, substitution.collect()))
    };
    (0..context.theorem.0).map(LemmaId).filter_map(viable).collect()
}

/// Assertions `r0`, `r1`, ... with random conclusions and `$d` conditions.
fn library() -> impl Strategy<Value = String> {
    let disjoint =
        select(&["", "", "$d x ph $.", "$d x y $.", "$d x y A ps $.", "$d ph ps $."][..]);
    vec((disjoint, formula()), 150).prop_map(|lemmas| {
        let block =
            |(i, (disjoint, formula))| format!("${{ {disjoint} r{i} $a |- {formula} $. $}}\n");
        LOGIC.to_owned() + &lemmas.into_iter().enumerate().map(block).collect::<String>()
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 64, ..seeded() })]

    #[test]
    fn viable_lemmas_are_those_of_a_linear_scan(text in library(), at in 0..150, goals in vec(formula(), 20)) {
        let theory = theory(&text);
        let (index, mut context) = (Index::new(&theory), Context::new(&theory, lemma(&theory, &format!("r{at}"))));
        let (mut viable, mut unifier) = (Viable::default(), Unifier::default());
        for goal in goals {
            let goal = theory.parse(&mut context.terms, theory[context.theorem].label, &goal).unwrap();
            viable.find(&theory, &index, &context, goal);
            let found = viable.lemmas.iter().copied().zip(viable.substitutions.rows().map(<[_]>::to_vec));
            prop_assert_eq!(found.collect::<Vec<_>>(), scan(&theory, &context, goal));
            // A spare work variable sends the goal through unification.
            let unifies = |&id: &LemmaId| unifier.applies(&context, &theory[id], Goal { term: goal, variables: 1 });
            prop_assert_eq!(&(0..context.theorem.0).map(LemmaId).filter(unifies).collect::<Vec<_>>(), &viable.lemmas);
        }
    }

    #[test]
    fn no_lemma_that_unifies_with_an_open_goal_is_missed(text in library()) {
        let theory = theory(&text);
        let (index, context) = (Index::new(&theory), Context::new(&theory, lemma(&theory, "r149")));
        let (mut set, mut unifier) = (LemmaSet::default(), Unifier::default());
        for pattern in theory.lemmas().iter() {
            let goal = Goal { term: pattern.conclusion, variables: pattern.variables.len() };
            index.candidates(&context, goal.term, &mut set);
            let listed: Vec<_> = set.iter().collect();
            prop_assert!(listed.iter().all(|&id| id < context.theorem));
            for id in (0..context.theorem.0).map(LemmaId) {
                prop_assert!(listed.contains(&id) || !unifier.applies(&context, &theory[id], goal));
            }
        }
    }
}
