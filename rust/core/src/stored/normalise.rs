//! Reads the value of a stored proof back as a derivation, which then holds no glue.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::values::{LemmaUse, ProofValue, ProofValues, ValueId};
use crate::logic::Elimination;
use crate::logic::derivation::{DeductionId, Derivation, Premises, Reason};
use crate::logic::{Condition, FormId, Reach};
use crate::term::Formulas;
use crate::term::{TermId, bits};

/// The most goals that one proof may give, and how deep they may lie.
const MAX_GOALS: u32 = 30_000;
const MAX_DEPTH: u32 = 1000;

/// Adds the proof `text` of the context's theorem to `derivation`. `None` if it is incomplete,
/// malformed or too long.
pub fn normalise(derivation: &mut Derivation, text: &[u8]) -> Option<DeductionId> {
    let mut values = ProofValues::new(derivation.theory, derivation.catalogue);
    let value = values.read(derivation.context, text)?;
    let goal = derivation.context.goal;
    Normaliser { out: derivation, values, proved: FxHashMap::default(), goals: 0, depth: 0 }.prove(
        &[],
        goal,
        value,
    )
}

struct Normaliser<'a, 'd> {
    out: &'a mut Derivation<'d>,
    values: ProofValues<'d>,
    proved: FxHashMap<TermId, SmallVec<[DeductionId; 1]>>,
    goals: u32,
    depth: u32,
}

/// A clause that is being read back.
#[derive(Clone, Copy)]
struct CitedLemma<'a> {
    used: LemmaUse,
    form: FormId,
    values: &'a [TermId],
    /// Whether the formulas that carry its context are assumed, and proved apart.
    is_cut: bool,
}

impl Normaliser<'_, '_> {
    fn prove(&mut self, assumed: &[TermId], goal: TermId, value: ValueId) -> Option<DeductionId> {
        let holds = |id: &&DeductionId| self.out[**id].used.iter().all(|it| assumed.contains(it));
        let earlier = self.proved.get(&goal).and_then(|all| all.iter().find(holds)).copied();
        let is_assumed = assumed.contains(&goal);
        if let Some(earlier) = earlier.filter(|&it| !is_assumed || self.out[it].premises.is_empty())
        {
            return Some(earlier);
        }
        (self.goals, self.depth) = (self.goals + 1, self.depth + 1);
        let found = match self.out.context.hypothesis(goal) {
            _ if self.goals > MAX_GOALS || self.depth > MAX_DEPTH => None,
            Some(label) => Some(self.out.add(goal, Reason::Hypothesis(label), &[])),
            None if is_assumed => Some(self.out.assume(goal)),
            None => self.read_back(assumed, goal, value),
        };
        self.depth -= 1;
        self.proved.entry(goal).or_default().insert(0, found?);
        found
    }

    fn read_back(&mut self, assumed: &[TermId], goal: TermId, id: ValueId) -> Option<DeductionId> {
        let syntax = self.out.syntax;
        let terms = &mut self.out.context.terms;
        let value = self.values.force(terms, id)?;
        let (is_function, is_tuple) = match value {
            ProofValue::Lambda(..) => (true, false),
            ProofValue::Tuple(_) => (false, true),
            ProofValue::LemmaUse(used) => (
                self.values.implication(terms, used).is_some(),
                self.values.shows_conjunction(terms, used),
            ),
            _ if value.is_given() => {
                (syntax.implies.heads(terms, goal), syntax.is_conjunction(terms, goal))
            }
            _ => (false, false),
        };
        if is_function {
            let [antecedent, consequent] = syntax.implies.sides(terms, goal)?;
            let assumed = [assumed, &syntax.leaves(terms, antecedent)].concat();
            let given = self.values.add(ProofValue::Given(antecedent));
            let body = self.values.add(ProofValue::Application(id, given));
            let body = self.prove(&assumed, consequent, body)?;
            return Some(self.out.add(goal, Reason::Intro, &[body]));
        } else if is_tuple {
            let mut parts = Premises::new();
            for number in 0..terms.operands(goal).len() as u8 {
                let part = syntax.part(&mut self.out.context.terms, goal, number)?;
                let value = self.values.add(ProofValue::Projection(id, number));
                parts.push(self.prove(assumed, part, value)?);
            }
            return Some(self.out.add(goal, Reason::Join, &parts));
        }
        let found = match value {
            ProofValue::Truth => self.out.truth(),
            ProofValue::LemmaUse(used) => self.cite(assumed, used),
            _ => self.eliminate(assumed, id),
        };
        found.filter(|&found| self.out[found].formula == goal)
    }

    /// Reads back a chain of eliminations, without expanding the formulas on the way.
    fn eliminate(&mut self, assumed: &[TermId], id: ValueId) -> Option<DeductionId> {
        let terms = &mut self.out.context.terms;
        let value = self.values.force(terms, id)?;
        let formula = self.values.formula(terms, value)?;
        let is_known = assumed.contains(&formula) || self.out.context.hypothesis(formula).is_some();
        match value {
            ProofValue::Stuck { whole, by, minor, .. } if !is_known && self.depth <= MAX_DEPTH => {
                self.depth += 1;
                let whole = self.eliminate(assumed, whole);
                self.depth -= 1;
                let (whole, Some(minor)) = (whole?, minor) else {
                    return self.out.eliminate(whole?, by, |_, _| None);
                };
                let [antecedent, _] =
                    self.out.syntax.implies.sides(self.out.terms(), self.out[whole].formula)?;
                let minor = self.prove(assumed, antecedent, minor)?;
                self.out.detach(whole, minor)
            }
            _ if is_known || matches!(value, ProofValue::LemmaUse(_)) => {
                self.prove(assumed, formula, id)
            }
            _ => None,
        }
    }

    fn cite(&mut self, assumed: &[TermId], used: LemmaUse) -> Option<DeductionId> {
        let catalogue = self.out.catalogue;
        let form = catalogue.form(used.lemma, used.path)?;
        let values = self.values.substitution(used).to_vec();
        let citation = CitedLemma { used, form, values: &values, is_cut: false };
        let found = self.conditions(assumed, citation);
        if found.is_some() || catalogue[form].guards == 0 {
            return found;
        }
        // The lemma's context follows from assumptions that its `$d` conditions rule out.
        let terms = &mut self.out.context.terms;
        let carriers = &catalogue[form].carriers;
        let carried: Formulas =
            carriers.iter().map(|it| terms.instantiate(it.formula, &values)).collect();
        let leaves = carried.iter().flat_map(|&formula| self.out.syntax.leaves(terms, formula));
        let wider: Vec<_> = assumed.iter().copied().chain(leaves).collect();
        let mut found = self.conditions(&wider, CitedLemma { is_cut: true, ..citation })?;
        for (carrier, formula) in carriers.iter().zip(carried) {
            let value = self.value_of(citation, carrier)?;
            let major = self.out.discharge(formula, found);
            let minor = self.prove(assumed, formula, value)?;
            found = self.out.detach(major, minor)?;
        }
        Some(found)
    }

    fn conditions(&mut self, assumed: &[TermId], citation: CitedLemma) -> Option<DeductionId> {
        let form = &self.out.catalogue[citation.form];
        let values = citation.values;
        let guards = bits(form.guards).fold(0, |all, at| all | self.out.terms()[values[at]].rigid);
        let allowed = self.out.context.disjoint_from(guards);
        let mut premises = Premises::new();
        for (slot, condition) in form.conditions.iter().enumerate() {
            let is_reached = |&formula: &TermId| match condition.reach {
                Reach::All => true,
                Reach::Guarded => self.out.terms()[formula].rigid & !allowed == 0,
                Reach::Closed => false,
            };
            let mut inner: SmallVec<[TermId; 32]> =
                assumed.iter().copied().filter(is_reached).collect();
            inner.extend(self.out.assumptions(citation.form, slot, values));
            let goal = self.out.context.terms.instantiate(condition.formula, values);
            let value = self.value_of(citation, condition)?;
            premises.push(self.prove(&inner, goal, value)?);
        }
        if let Some(slot) = form.trivial() {
            return Some(premises[slot]);
        }
        let formula = self.out.context.terms.instantiate(form.conclusion, values);
        Some(self.out.add(formula, Reason::Clause(citation.form, values.into()), &premises))
    }

    /// The value of one condition, taken from that of the premise that holds it.
    fn value_of(&mut self, citation: CitedLemma, condition: &Condition) -> Option<ValueId> {
        let mut value = self.values.member(citation.used.premises, condition.source)?;
        let mut pattern = condition.whole;
        for next in condition.route.eliminations() {
            let parts = Formulas::from_slice(self.out.terms().operands(pattern));
            let (part, delayed) = match next {
                Elimination::Part(number) => {
                    (parts[usize::from(number)], ProofValue::Projection(value, number))
                }
                _ => {
                    (parts[1], ProofValue::Application(value, self.assumption(citation, parts[0])?))
                }
            };
            (pattern, value) = (part, self.values.add(delayed));
        }
        Some(value)
    }

    /// The value that stands for an antecedent of a condition.
    fn assumption(&mut self, citation: CitedLemma, pattern: TermId) -> Option<ValueId> {
        let carriers = &self.out.catalogue[citation.form].carriers;
        let value = if self.out.syntax.is_conjunction(self.out.terms(), pattern) {
            let parts = Formulas::from_slice(self.out.terms().operands(pattern));
            ProofValue::Tuple(std::array::from_fn(|at| self.assumption(citation, *parts.get(at)?)))
        } else if let Some(carrier) =
            carriers.iter().find(|it| it.formula == pattern && !citation.is_cut)
        {
            return self.value_of(citation, carrier);
        } else {
            ProofValue::Given(self.out.context.terms.instantiate(pattern, citation.values))
        };
        Some(self.values.add(value))
    }
}
