//! Lets the clauses that a policy expects join the facts, at the terms that E-matching finds.

use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::smallvec;

use super::instances::KnownTerms;
use crate::logic::catalogue::Values;
use crate::logic::{ClauseId, Pattern, Schema};
use crate::rules::equality::{self, EqualityGraph};
use crate::rules::{Fact, Reasoner};
use crate::term::{Head, TermId};

/// New facts from the likely clauses.
pub fn likely_facts(cx: &mut Reasoner, known: &KnownTerms) -> Vec<Fact> {
    let settings = &cx.settings.context;
    let effort = usize::from(cx.effort);
    let clauses = chosen_clauses(cx);
    let mut by_head = FxHashMap::<Head, Vec<TermId>>::default();
    for &term in &known.all {
        by_head.entry(cx.node(term).head).or_default().push(term);
    }
    equality::with_graph(cx, |cx, graph| {
        let mut facts = applications_to_pairs(cx, graph, known);
        for clause in clauses {
            if facts.len() >= settings.lemma_instances.0[effort] || cx.is_spent() {
                break;
            }
            if let Some(schema) = cx.facts.catalogue.schema_of(clause) {
                add_instances(cx, graph, &schema, &by_head, &mut facts);
            }
        }
        facts
    })
}

/// Whether a formula has a part such as `( ph /\ ph )`. A clause that joins facts makes those of each
/// fact, and then of its own results.
fn repeats_itself(cx: &Reasoner, formula: TermId) -> bool {
    match cx.read(formula).parts() {
        ("and" | "or", &[a, b]) => a == b,
        ("A." | "E." | "all" | "some", &[.., body]) => repeats_itself(cx, body),
        _ => false,
    }
}

/// The likely clauses and the favoured ones, in turns.
fn chosen_clauses(cx: &Reasoner) -> Vec<ClauseId> {
    let Some(advice) = &cx.facts.advice else { return Vec::new() };
    let settings = &cx.settings.context;
    let effort = usize::from(cx.effort);
    let likely = advice.likely.iter().take(settings.lemmas.0[effort]);
    let favoured = advice.favoured.iter().take(settings.favoured_lemmas.0[effort]);
    likely.interleave(favoured).unique().copied().collect()
}

/// That a function of a pair is an operation, wherever an argument is equal to a pair.
fn applications_to_pairs(
    cx: &mut Reasoner,
    graph: &EqualityGraph,
    known: &KnownTerms,
) -> Vec<Fact> {
    let mut facts = Vec::new();
    for &term in &known.all {
        let ("`", &[function, argument]) = cx.read(term).parts() else { continue };
        let Some(&pair) = graph.equals(argument).iter().find(|&&it| cx.name(it) == "<.") else {
            continue;
        };
        if cx.node(function).rigid != 0
            && let Some(applied) = cx.make("`", &[function, pair])
        {
            facts.extend(cx.rewrite("=> ( F ` <. A , B >. ) = ( A F B )", applied));
        }
    }
    facts
}

fn add_instances(
    cx: &mut Reasoner,
    graph: &mut EqualityGraph,
    schema: &Schema,
    by_head: &FxHashMap<Head, Vec<TermId>>,
    facts: &mut Vec<Fact>,
) {
    let none: Values = smallvec![None; schema.variables];
    let mut matches = Vec::new();
    for trigger in triggers(cx, schema) {
        let Some(terms) = trigger.head().and_then(|head| by_head.get(&head)) else { continue };
        let enough = matches.len() + cx.settings.context.matches_per_trigger;
        for &term in terms {
            graph.fit_exactly(&cx.context.terms, trigger, term, &none, &mut matches);
        }
        matches.truncate(enough);
        cx.burn(2 * terms.len());
    }
    // Its premises may fix all its variables, and then it simply goes forwards.
    let in_premises = schema.premises.iter().fold(0, |all, premise| all | premise.variables());
    if schema.conclusion.variables() & !in_premises == 0 {
        matches.push(none);
    }
    let enough = facts.len() + cx.settings.context.instances_per_lemma;
    for values in matches {
        let mut prove = |cx: &mut Reasoner, premise| {
            let at_once = cx.known(premise).or_else(|| equality::prove_in(cx, graph, premise));
            at_once.or_else(|| cx.with_effort(0, |cx| cx.condition(premise)))
        };
        let Some(fact) = cx.apply_inferring(schema, values, &mut prove) else { continue };
        let is_given = cx.facts[cx.scope()].position(fact.formula).is_some();
        if !is_given
            && !repeats_itself(cx, fact.formula)
            && facts.iter().all(|old| old.formula != fact.formula)
        {
            facts.push(fact);
        }
        if facts.len() == enough {
            return;
        }
    }
}

/// The parts of a conclusion that must be known for an instance to be of use: the whole of it, or
/// one of its operands.
fn triggers<'s>(cx: &Reasoner, schema: &'s Schema) -> Vec<&'s Pattern> {
    let syntax = &cx.theory.syntax;
    let conclusion = &schema.conclusion;
    let is_equation = [syntax.equals.head, syntax.iff.head].map(Some).contains(&conclusion.head());
    let mut triggers = Vec::from_iter((!is_equation).then_some(conclusion));
    triggers.extend(conclusion.operands().iter().filter(|operand| operand.variables() != 0));
    triggers
}
