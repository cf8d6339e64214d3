//! The moves that apply a clause: one of the database, one that a fact gives, or a fact itself.

use smallvec::{SmallVec, smallvec};

use super::calculus::Need;
use super::{Choice, Failure, Maker, Move, Rule};
use crate::index::Unifier;
use crate::logic::record::RecordKind;
use crate::logic::{ClauseId, Path, split_assumptions};
use crate::term::{Bound, Disjointness, Head, TermId, bits};

pub struct Clauses;

impl Rule for Clauses {
    fn name(&self) -> &'static str {
        "clause"
    }

    fn choices(&self, maker: &mut Maker, out: &mut Vec<Choice>) {
        let scope = maker.facts.scope_of(maker.context, maker.made.list);
        let terms = &maker.context.terms;
        let goal = maker.made.formula;
        let bindings = &mut maker.unifier.bindings;
        let is_unknown = |term: TermId| matches!(terms[term].head, Head::Work(..));
        // `values` is the number of a pattern's own variables, or `None` if it shares the goal's.
        let mut fits = |pattern: TermId, values: Option<u16>| {
            let may_fit = terms[pattern].head == terms[goal.term].head
                || is_unknown(goal.term)
                || is_unknown(pattern);
            if !may_fit {
                return false;
            }
            let mark = bindings.mark();
            let base = values.map_or(goal.base, |count| bindings.fresh(count.into()));
            let unifies = bindings.unify(terms, Bound::new(pattern, base), goal);
            bindings.undo(mark);
            unifies
        };
        // A ground goal that is a fact has been closed already.
        if terms[goal.term].open {
            for (place, &fact) in (0..).zip(&maker.facts[scope].formulas) {
                if fits(fact, None) {
                    out.push(Choice::Fact(place));
                }
            }
        }
        for number in 0..maker.facts.local_count(scope) {
            let (_, local) = maker.facts.local(scope, number);
            if fits(local.conclusion, Some(local.values)) {
                out.push(Choice::Local(number as u32));
            }
        }
        let (_, open_assumptions) = split_assumptions(terms, maker.made.list);
        for (place, assumption) in (0..).zip(open_assumptions) {
            if fits(assumption, None) {
                out.push(Choice::Assumed(place));
            }
        }
    }

    fn apply(&self, maker: &mut Maker, choice: Move) -> Result<(), Failure> {
        let kind = match choice {
            Move::Clause(Choice::Clause(clause)) => apply_clause(maker, clause),
            Move::Clause(Choice::Fact(place)) => cite_fact(maker, place as usize),
            Move::Clause(Choice::Local(number)) => apply_local(maker, number as usize),
            Move::Clause(Choice::Assumed(place)) => cite_assumption(maker, place as usize),
            _ => return Err(Failure::NotItsKind),
        };
        maker.finish(kind)
    }
}

fn apply_clause(maker: &mut Maker, clause: ClauseId) -> Option<RecordKind> {
    let id = maker.facts.catalogue.leading(maker.context, clause)?;
    let form = &maker.facts.catalogue[id];
    let lemma = &maker.facts.theory[form.lemma];
    let Unifier { bindings, conditions, .. } = maker.unifier;
    let base = bindings.fresh(lemma.variables.len());
    if !form.unify_conclusion(&maker.context.terms, bindings, base, maker.made.formula) {
        return None;
    }
    conditions.add_lemma(lemma, base);
    maker.made.base = base;
    for number in bits(form.guards) {
        maker.made.guards.push(Bound::new(lemma.variables[number].1, base));
    }
    for condition in &form.conditions {
        maker.made.needs.push(Need {
            formula: Bound::new(condition.formula, base),
            assumptions: condition.assumptions.clone(),
            reach: condition.reach,
        });
    }
    Some(RecordKind::Clause(id))
}

fn cite_fact(maker: &mut Maker, place: usize) -> Option<RecordKind> {
    let scope = maker.facts.scope_of(maker.context, maker.made.list);
    let fact = *maker.facts[scope].formulas.get(place)?;
    maker.unify(maker.goal(), fact)?;
    maker.need(fact);
    Some(RecordKind::Eliminate(Path::default()))
}

fn cite_assumption(maker: &mut Maker, place: usize) -> Option<RecordKind> {
    let (_, open_assumptions) = split_assumptions(&maker.context.terms, maker.made.list);
    maker.unify(maker.goal(), *open_assumptions.get(place)?)?;
    Some(RecordKind::Assumption)
}

fn apply_local(maker: &mut Maker, number: usize) -> Option<RecordKind> {
    let scope = maker.facts.scope_of(maker.context, maker.made.list);
    let (fact, local) = maker.facts.local(scope, number);
    let Unifier { bindings, conditions, .. } = maker.unifier;
    let base = bindings.fresh(local.values.into());
    if !bindings.unify(&maker.context.terms, Bound::new(local.conclusion, base), maker.made.formula)
    {
        return None;
    }
    let apart: SmallVec<[_; 6]> =
        smallvec![Disjointness { rigid: local.bound, work: 0 }; local.values.into()];
    conditions.add_residue(&apart, base);
    for &formula in [fact.formula].iter().chain(&local.conditions) {
        maker.made.needs.push(Need::new(Bound::new(formula, base)));
    }
    Some(RecordKind::Eliminate(local.path))
}
