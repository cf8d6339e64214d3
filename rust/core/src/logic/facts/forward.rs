//! Derives facts forwards, by the clauses that earlier proofs applied to their own facts.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::{Advice, Facts, Known, Scope};
use crate::hash::mix;
use crate::index::Matcher;
use crate::logic::{Catalogue, ClauseId, Form, FormId, Reach, Reason};
use crate::term::{Context, Head, Lemma, TermId, Terms, Theory};

// Stored weights depend on these limits, since they decide which goals need no move.

/// How many facts may be derived from the hypotheses or the first assumption, from a later
/// assumption, and from one fact.
const AT_FIRST: usize = 48;
const LATER: usize = 12;
const PER_FACT: usize = 6;
/// How many clauses may be applied one after another.
const MAX_DEPTH: u8 = 3;
/// The most conditions of such a clause.
const MAX_CONDITIONS: usize = 5;

/// A form, and the order in which its conditions are matched. The first is the new fact.
type Trigger = (FormId, SmallVec<[u8; 8]>);

/// By [`key`] of the first condition, the best first, each with its rank.
#[derive(Default)]
pub struct Triggers {
    by_key: FxHashMap<u32, Vec<(u32, Trigger)>>,
}

impl Triggers {
    pub(super) fn allowance(&self, scope: &Scope) -> usize {
        if scope.level <= 1 { AT_FIRST } else { LATER }
    }
}

/// The head of a formula. With `is_exact`, also that of its last operand.
fn key(terms: &Terms, formula: TermId, is_exact: bool) -> u32 {
    let last = terms
        .operands(formula)
        .last()
        .filter(|&&it| is_exact && !matches!(terms[it].head, Head::Work(..)));
    mix(terms[formula].key, last.map_or(0, |&it| terms[it].key))
}

fn variables(terms: &Terms, term: TermId) -> u64 {
    let mut all = 0;
    terms.work_variables(term, &mut |number| all |= 1 << number);
    all
}

impl Catalogue {
    /// Whether facts decide all that a form concludes, and it builds no class that they lack.
    pub fn goes_forwards(&self, theory: &Theory, id: FormId) -> bool {
        let form = &self[id];
        let terms = &theory.terms;
        let is_plain = (1..=MAX_CONDITIONS).contains(&form.conditions.len())
            && form.conditions.iter().all(|it| it.assumptions.is_empty())
            && !(form.is_flipped || form.guards != 0 || self[form.clause].is_equational);
        let mut is_old = is_plain;
        terms.walk(form.conclusion, &mut |part, node| {
            if is_old
                && node.open
                && (node.size == 1 || theory.sort_of(terms, part) != theory.syntax.formula)
            {
                is_old = false;
                for it in form.conditions.iter() {
                    terms.walk(it.formula, &mut |old, _| is_old |= old == part);
                }
            }
        });
        is_old
    }
}

/// The conditions from `first` on, each sharing a variable with the earlier ones.
fn order(terms: &Terms, form: &Form, first: usize) -> Option<SmallVec<[u8; 8]>> {
    let formula = |slot: usize| form.conditions[slot].formula;
    let mut order = SmallVec::from_slice(&[first as u8]);
    let mut known = variables(terms, formula(first));
    while order.len() < form.conditions.len() {
        let unknown = |slot: &usize| variables(terms, formula(*slot)) & !known;
        let is_tied =
            |slot: &usize| variables(terms, formula(*slot)) & known != 0 || unknown(slot) == 0;
        let rest = (0..form.conditions.len()).filter(|&slot| !order.contains(&(slot as u8)));
        let next = rest.filter(is_tied).min_by_key(|slot| unknown(slot).count_ones())?;
        known |= variables(terms, formula(next));
        order.push(next as u8);
    }
    (terms[formula(first)].size > 1).then_some(order)
}

impl Facts<'_> {
    /// Takes a policy's advice. That must come before the first goal of the clause view.
    pub fn follow(&mut self, context: &Context, advice: Advice) {
        self.derive_by(context, &advice.forward);
        self.advice = Some(advice);
    }

    fn derive_by(&mut self, context: &Context, clauses: &[ClauseId]) {
        let catalogue = self.catalogue;
        let terms = &self.theory.terms;
        let forms = clauses.iter().filter_map(|&clause| catalogue.leading(context, clause));
        for (rank, form) in
            (0..).zip(forms.filter(|&form| catalogue.goes_forwards(self.theory, form)))
        {
            for (slot, condition) in catalogue[form].conditions.iter().enumerate() {
                let trigger =
                    order(terms, &catalogue[form], slot).map(|order| (rank, (form, order)));
                self.forward
                    .by_key
                    .entry(key(terms, condition.formula, true))
                    .or_default()
                    .extend(trigger);
            }
        }
    }

    /// Applies the clauses that the fact at `place` sets off.
    pub(super) fn derive_from(
        &mut self,
        context: &mut Context,
        scope: &mut Scope,
        place: usize,
        allowance: &mut usize,
    ) {
        let fact = scope.facts[place];
        if *allowance == 0 || fact.depth >= MAX_DEPTH || self.forward.by_key.is_empty() {
            return;
        }
        let mut matcher = Matcher::default();
        let mut found = Vec::new();
        let keys = [true, false].map(|is_exact| key(&context.terms, fact.formula, is_exact));
        for (rank, (id, order)) in
            keys.iter().filter_map(|key| self.forward.by_key.get(key)).flatten()
        {
            let form = &self.catalogue[*id];
            let lemma = &self.theory[form.lemma];
            let mut premises = [fact; MAX_CONDITIONS];
            matcher.start(lemma);
            let matching = ForwardMatch { lemma, context, scope, form };
            if matching.extend(&mut matcher, order, place..place + 1, &mut premises) {
                let pairs = matcher.values(lemma).iter().zip(&lemma.variables);
                let values: Box<[_]> = pairs.map(|(value, own)| value.unwrap_or(own.1)).collect();
                found.push((*rank, *id, values, premises));
            }
        }
        found.sort_by_key(|&(rank, ..)| rank);
        let mut room = PER_FACT.min(*allowance);
        for (_, id, values, premises) in found {
            if room == 0 {
                break;
            }
            let form = &self.catalogue[id];
            let conclusion = context.terms.instantiate(form.conclusion, &values);
            let premises = &premises[..form.conditions.len()];
            if self.infer(context, scope, conclusion, Reason::Clause(id, values), premises) {
                room -= 1;
                *allowance -= 1;
            }
        }
    }
}

/// Matches the conditions of one form with the facts of a scope.
struct ForwardMatch<'a> {
    lemma: &'a Lemma,
    context: &'a Context,
    scope: &'a Scope,
    form: &'a Form,
}

impl ForwardMatch<'_> {
    /// Matches the conditions in `order`, the first of them with a fact at one of `places`.
    fn extend(
        &self,
        matcher: &mut Matcher,
        order: &[u8],
        places: std::ops::Range<usize>,
        premises: &mut [Known],
    ) -> bool {
        let Some((&slot, rest)) = order.split_first() else {
            return matcher.keeps_apart(self.context, self.lemma);
        };
        let condition = &self.form.conditions[usize::from(slot)];
        let mark = matcher.mark();
        self.scope.facts[places].iter().rev().any(|&fact| {
            matcher.undo(mark);
            premises[usize::from(slot)] = fact;
            matcher.fit(&self.context.terms, condition.formula, fact.formula)
                && (condition.reach != Reach::Closed || fact.level == 0)
                && self.extend(matcher, rest, 0..self.scope.facts.len(), premises)
        })
    }
}
