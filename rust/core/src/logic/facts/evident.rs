//! Closes the goals that need no search: facts, and whatever either view has proved already from
//! assumptions that are still in force.

use smallvec::{SmallVec, smallvec};

use super::split_assumptions;
use super::{Facts, ScopeId};
use crate::logic::DeductionId;
use crate::logic::record::{self, RecordKind};
use crate::proof::StepId;
use crate::term::Formulas;
use crate::term::{Context, TermId, Terms};

/// The most proofs that are kept of one formula.
const MAX_PROOFS: usize = 12;

/// A proved goal of either view.
#[derive(Clone, Copy)]
pub struct Proved {
    goal: TermId,
    step: StepId,
}

impl Facts<'_> {
    /// A proof of a goal of the clause view that takes no search, and binds no work variable.
    pub fn evident(&mut self, context: &mut Context, goal: TermId) -> Option<StepId> {
        let [list, formula] = context.terms.as_sequent(goal)?;
        if context.terms[formula].open {
            let terms = &context.terms;
            let is_reflexive = self.equation(context, formula).is_some_and(|[a, b]| a == b);
            let rule = if is_reflexive { RecordKind::Congruence } else { RecordKind::Assumption };
            let holds = is_reflexive || split_assumptions(terms, list).1.contains(&formula);
            return holds.then(|| self.add_step(terms, rule, &[formula], &[]));
        }
        let scope = self.scope_of(context, list);
        self.follows_from_facts(context, scope, formula).or_else(|| self.recall(context, goal))
    }

    fn follows_from_facts(
        &mut self,
        context: &Context,
        scope: ScopeId,
        formula: TermId,
    ) -> Option<StepId> {
        let terms = &context.terms;
        if let Some(fact) = self[scope].fact(formula) {
            return Some(self.record(terms, fact.deduction));
        }
        let (mut formulas, mut steps): (Formulas, SmallVec<[StepId; 4]>) =
            (smallvec![formula], SmallVec::new());
        if self.syntax.is_conjunction(terms, formula) {
            for &part in terms.operands(formula) {
                steps.push(self.follows_from_facts(context, scope, part)?);
                formulas.push(part);
            }
            return Some(self.add_step(terms, RecordKind::Join, &formulas, &steps));
        }
        let mut facts = SmallVec::new();
        if !self.are_equal(context, scope, self.equation(context, formula)?, 0, &mut facts) {
            return None;
        }
        for fact in facts {
            formulas.push(self[fact].formula);
            steps.push(self.record(terms, fact));
        }
        Some(self.add_step(terms, RecordKind::Congruence, &formulas, &steps))
    }

    /// Whether two terms differ only by equations among the facts, which are added to `facts`.
    /// `bound` has the variables that are bound around them.
    fn are_equal(
        &mut self,
        context: &Context,
        scope: ScopeId,
        [a, b]: [TermId; 2],
        bound: u64,
        facts: &mut SmallVec<[DeductionId; 4]>,
    ) -> bool {
        let terms = &context.terms;
        if a == b {
            return true;
        } else if let Some(&(_, fact)) = self[scope].equations.iter().find(|it| it.0 == [a, b]) {
            if !facts.contains(&fact) {
                facts.push(fact);
            }
            let assumed = self[fact].used.iter().fold(0, |all, &it| all | terms[it].rigid);
            return bound == 0 || assumed & !context.disjoint_from(bound) == 0;
        } else if terms[a].head != terms[b].head {
            return false;
        }
        let own = self
            .syntax
            .binders(self.theory, terms, a)
            .iter()
            .fold(0, |all, &it| all | terms[it].rigid);
        let changeable = self.changeable(context, terms[a].head);
        let last = terms.operands(a).len().saturating_sub(1);
        terms.operands(a).iter().zip(terms.operands(b)).enumerate().all(|(at, (&a, &b))| {
            // The domain of a quantifier may change only if its variable is absent from it.
            let is_apart =
                at == last || (terms[a].rigid | terms[b].rigid) & !context.disjoint_from(own) == 0;
            a == b
                || changeable >> at & 1 == 1
                    && is_apart
                    && self.are_equal(context, scope, [a, b], bound | own, facts)
        })
    }

    /// Takes note that a ground goal of either view is proved.
    pub fn remember(&mut self, terms: &Terms, goal: TermId, step: StepId) {
        let implication = self.syntax.implies.sides(terms, goal);
        let formula = terms.as_sequent(goal).or(implication).map_or(goal, |sides| sides[1]);
        let proofs = self.proved.entry(formula).or_default();
        if proofs.len() < MAX_PROOFS && proofs.iter().all(|other| other.step != step) {
            proofs.push(Proved { goal, step });
        }
    }

    /// A proof of a goal of either view, from one of the same formula under other assumptions.
    pub fn recall(&mut self, context: &mut Context, goal: TermId) -> Option<StepId> {
        let terms = &context.terms;
        let sequent = terms.as_sequent(goal);
        let implication = self.syntax.implies.sides(terms, goal);
        let formula = sequent.or(implication).map_or(goal, |sides| sides[1]);
        let count = self.proved.get(&formula)?.len();
        let assumed: SmallVec<[TermId; 16]> = match (sequent, implication) {
            (Some([list, _]), _) => terms.assumptions(list),
            (None, Some([antecedent, _])) => self.syntax.leaves(terms, antecedent)[..].into(),
            (None, None) => SmallVec::new(),
        };
        (0..count).find_map(|number| {
            let Proved { goal: earlier, step } = self.proved[&formula][number];
            let Some([list, _]) = context.terms.as_sequent(earlier) else {
                let terms = &context.terms;
                let needs = (earlier != formula)
                    .then(|| self.syntax.leaves(terms, terms.operands(earlier)[0]));
                if sequent.is_none() || !needs.iter().flatten().all(|it| assumed.contains(it)) {
                    return None;
                }
                return Some(match needs {
                    Some(_) => {
                        self.add_step(terms, RecordKind::Implied, &[formula, earlier], &[step])
                    }
                    None => self.add_step(terms, RecordKind::Stated, &[formula], &[step]),
                });
            };
            let cited = self.cited(&mut context.terms, step);
            let terms = &context.terms;
            let available = terms.assumptions(list);
            if !cited.iter().all(|it| assumed.contains(it) || !available.contains(it)) {
                return None;
            }
            let step = match implication {
                _ if sequent.is_some() => return Some(step),
                Some(_) => self.add_step(terms, RecordKind::Intro, &[goal, formula], &[step]),
                None => step,
            };
            Some(self.add_step(terms, RecordKind::Glue, &[goal], &[step]))
        })
    }

    /// The ground assumptions that a step cites anywhere in its proof.
    fn cited(&mut self, terms: &mut Terms, step: StepId) -> Formulas {
        if let Some(known) = self.cited.get(&step) {
            return known.clone();
        }
        let inference = &self.outline[step];
        let Some(record) = inference.record() else { return Formulas::new() };
        let mut formulas = || record::formulas(self.theory, terms, record);
        let mut all = match RecordKind::of(record) {
            RecordKind::Stated | RecordKind::Glue => Formulas::new(),
            RecordKind::Assumption => formulas(),
            RecordKind::Substitution => formulas()[1..].into(),
            RecordKind::Implied => {
                let implication = formulas()[1];
                self.syntax.leaves(terms, terms.operands(implication)[0])
            }
            _ => {
                inference.premises.iter().flat_map(|&premise| self.cited(terms, premise)).collect()
            }
        };
        all.retain(|formula| !terms[*formula].open);
        all.sort_unstable();
        all.dedup();
        self.cited.insert(step, all.clone());
        all
    }
}
