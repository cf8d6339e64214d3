//! Proves a goal as a similar or a recent proof proved one of its steps.
//!
//! The step's proof is carried over from its conclusion downwards, with this goal's names for its
//! variables. It ends wherever a formula is known here, so the two theorems need not share their
//! hypotheses, and the lemmas and the `$d` conditions are checked anew.

use rustc_hash::FxHashMap;

use super::{Fact, Reasoner, Rule};
use crate::logic::derivation::Premises;
use crate::logic::{DeductionId, NearbyProof, Reason};
use crate::term::{Formulas, Head, TermId};

/// No variable is brought in once a search has this many, since `$d` checks tell only 63 apart.
const MAX_VARIABLES: u32 = 48;

pub struct CarryingOver;

impl Rule for CarryingOver {
    fn name(&self) -> &'static str {
        "nearby steps"
    }

    fn is_quick_at(&self, cx: &mut Reasoner, goal: TermId) -> bool {
        let sequent = cx.context.terms.as_sequent(goal);
        sequent.is_some_and(|[_, formula]| self.effort(cx, formula).is_some())
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        cx.facts.nearby.as_ref()?.like(cx.node(formula)).next().map(|_| 0)
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        let steps = cx.facts.nearby.clone()?;
        for (proof, step) in steps.like(cx.node(formula)).take(cx.settings.context.nearby_tries) {
            let mut transfer = Transfer {
                proof,
                assumptions: &proof.deductions[step.index()].used,
                terms: FxHashMap::default(),
                steps: FxHashMap::default(),
            };
            if transfer.align(cx, proof.deductions[step.index()].formula, formula)
                && let Some(id) = transfer.step(cx, step)
                && cx.holds(cx.fact(id))
            {
                return Some(cx.record(id));
            }
        }
        None
    }
}

/// One step's proof on its way into the present theorem.
struct Transfer<'p> {
    proof: &'p NearbyProof,
    /// What the step assumes. Any other assumption is discharged within its proof.
    assumptions: &'p [TermId],
    /// What has become of each term and each step so far.
    terms: FxHashMap<TermId, TermId>,
    steps: FxHashMap<DeductionId, DeductionId>,
}

impl Transfer<'_> {
    /// Gives the variables of `theirs` the values that make it `ours`, and says whether there are such.
    fn align(&mut self, cx: &Reasoner, theirs: TermId, ours: TermId) -> bool {
        let terms = &self.proof.terms;
        if let Head::Rigid(_) = terms[theirs].head {
            return *self.terms.entry(theirs).or_insert(ours) == ours;
        }
        let mut pairs = terms.operands(theirs).iter().zip(cx.context.terms.operands(ours));
        terms[theirs].head == cx.node(ours).head && pairs.all(|(&a, &b)| self.align(cx, a, b))
    }

    /// A term of the other proof in this search's arena. A variable without a value keeps its name.
    fn term(&mut self, cx: &mut Reasoner, theirs: TermId) -> Option<TermId> {
        if let Some(&ours) = self.terms.get(&theirs) {
            return Some(ours);
        }
        let node = self.proof.terms[theirs];
        if matches!(node.head, Head::Rigid(_)) && cx.context.terms.rigid_count() >= MAX_VARIABLES {
            return None;
        }
        let mut operands = Formulas::new();
        for &operand in self.proof.terms.operands(theirs) {
            operands.push(self.term(cx, operand)?);
        }
        let ours = cx.context.terms.intern(node.head, node.key, &operands);
        self.terms.insert(theirs, ours);
        Some(ours)
    }

    fn step(&mut self, cx: &mut Reasoner, theirs: DeductionId) -> Option<DeductionId> {
        if let Some(&ours) = self.steps.get(&theirs) {
            return Some(ours);
        }
        let formula = self.term(cx, self.proof.deductions[theirs.index()].formula)?;
        let ours = match cx.known(formula) {
            Some(fact) => fact.id,
            None => cx.nested(|cx| self.derive(cx, theirs, formula))?,
        };
        self.steps.insert(theirs, ours);
        Some(ours)
    }

    fn derive(
        &mut self,
        cx: &mut Reasoner,
        theirs: DeductionId,
        formula: TermId,
    ) -> Option<DeductionId> {
        let step = &self.proof.deductions[theirs.index()];
        let as_condition = |cx: &mut Reasoner| cx.with_effort(0, |cx| cx.condition(formula));
        match step.reason {
            Reason::Assumption if !self.assumptions.contains(&step.formula) => {
                return Some(cx.derivation().assume(formula));
            }
            Reason::Assumption | Reason::Hypothesis(_) | Reason::Lemma(_) => {
                return Some(as_condition(cx)?.id);
            }
            _ => {}
        }
        let premises: Option<Premises> =
            step.premises.iter().map(|&it| self.step(cx, it)).collect();
        let Some(premises) = premises else {
            // What the other theorem took from a hypothesis may have another short proof here.
            return if step.path().is_some() { Some(as_condition(cx)?.id) } else { None };
        };
        let Reason::Clause(form, values) = &step.reason else {
            return Some(cx.derivation().add(formula, step.reason.clone(), &premises));
        };
        let form = &cx.facts.catalogue[*form];
        let mut ours = Formulas::new();
        for &number in &form.variables {
            ours.push(self.term(cx, values[usize::from(number)])?);
        }
        cx.derivation().by_clause(form.clause, &ours, &premises, formula)
    }
}
