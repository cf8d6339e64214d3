//! Closes the goals that need no search: facts, and whatever either view has proved already from
//! assumptions that are still in force.

use smallvec::{SmallVec, smallvec};

use super::View;
use super::scope::split;
use crate::clauses::logic::Formulas;
use crate::clauses::record::{self, Rule};
use crate::proof::{Inference, StepId};
use crate::term::{Context, TermId, Terms};

/// The most proofs that are kept of one formula.
const MAX_PROOFS: usize = 12;

/// A proved goal of either view.
#[derive(Clone, Copy)]
pub struct Proved {
    goal: TermId,
    step: StepId,
}

impl View<'_> {
    fn add_step(
        &self,
        terms: &Terms,
        rule: Rule,
        formulas: &[TermId],
        premises: &[StepId],
    ) -> StepId {
        let is_ground = formulas.iter().all(|&formula| !terms[formula].open);
        self.outline.add(Inference::recorded(
            rule.write(terms, formulas),
            premises.into(),
            is_ground,
        ))
    }

    /// A proof of a goal of the clause view that takes no search, and binds no work variable.
    pub fn evident(&mut self, context: &mut Context, goal: TermId) -> Option<StepId> {
        let [list, formula] = context.terms.as_sequent(goal)?;
        if context.terms[formula].open {
            let terms = &context.terms;
            let is_reflexive = self.equation(context, formula).is_some_and(|[a, b]| a == b);
            let rule = if is_reflexive { Rule::Congruence } else { Rule::Assumption };
            let holds = is_reflexive || split(terms, list).1.contains(&formula);
            return holds.then(|| self.add_step(terms, rule, &[formula], &[]));
        }
        let scope = self.scope_of(context, list);
        self.follows_from_facts(context, scope, formula).or_else(|| self.recall(context, goal))
    }

    fn follows_from_facts(
        &mut self,
        context: &Context,
        scope: usize,
        formula: TermId,
    ) -> Option<StepId> {
        let terms = &context.terms;
        if let Some(fact) = self.scopes[scope].fact(formula) {
            return Some(self.step_of(terms, fact));
        }
        let (mut formulas, mut steps): (Formulas, SmallVec<[StepId; 4]>) =
            (smallvec![formula], SmallVec::new());
        if self.logic.is_conjunction(terms, formula) {
            for &part in terms.operands(formula) {
                steps.push(self.follows_from_facts(context, scope, part)?);
                formulas.push(part);
            }
            return Some(self.add_step(terms, Rule::Join, &formulas, &steps));
        }
        let mut facts = SmallVec::new();
        self.are_equal(context, scope, self.equation(context, formula)?, 0, &mut facts)
            .then_some(())?;
        for fact in facts {
            formulas.push(self.facts[fact as usize].formula);
            steps.push(self.step_of(terms, fact));
        }
        Some(self.add_step(terms, Rule::Congruence, &formulas, &steps))
    }

    /// Whether two terms differ only by equations among the facts, which are added to `facts`.
    /// `bound` has the variables that are bound around them.
    fn are_equal(
        &mut self,
        context: &Context,
        scope: usize,
        [a, b]: [TermId; 2],
        bound: u64,
        facts: &mut SmallVec<[u32; 4]>,
    ) -> bool {
        let terms = &context.terms;
        if a == b {
            return true;
        } else if let Some(&(_, fact)) =
            self.scopes[scope].equations.iter().find(|it| it.0 == [a, b])
        {
            facts.extend(Some(fact).filter(|it| !facts.contains(it)));
            return bound == 0
                || self.variables_behind(terms, fact) & !context.disjoint_from(bound) == 0;
        } else if terms[a].head != terms[b].head {
            return false;
        }
        let own = self
            .logic
            .binders(self.theory, terms, a)
            .iter()
            .fold(0, |all, &it| all | terms[it].rigid);
        let (changeable, last) =
            (self.changeable(context, terms[a].head), terms.operands(a).len().saturating_sub(1));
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
        let implication = self.logic.implies.sides(terms, goal);
        let formula = terms.as_sequent(goal).or(implication).map_or(goal, |sides| sides[1]);
        let proofs = self.proved.entry(formula).or_default();
        if proofs.len() < MAX_PROOFS && proofs.iter().all(|other| other.step != step) {
            proofs.push(Proved { goal, step });
        }
    }

    /// A proof of a goal of either view, from one of the same formula under other assumptions.
    pub fn recall(&mut self, context: &mut Context, goal: TermId) -> Option<StepId> {
        let terms = &context.terms;
        let (sequent, implication) =
            (terms.as_sequent(goal), self.logic.implies.sides(terms, goal));
        let formula = sequent.or(implication).map_or(goal, |sides| sides[1]);
        let count = self.proved.get(&formula)?.len();
        let assumed: SmallVec<[TermId; 16]> = match (sequent, implication) {
            (Some([list, _]), _) => terms.assumptions(list),
            (None, Some([antecedent, _])) => self.logic.leaves(terms, antecedent)[..].into(),
            (None, None) => SmallVec::new(),
        };
        (0..count).find_map(|number| {
            let Proved { goal: earlier, step } = self.proved[&formula][number];
            let Some([list, _]) = context.terms.as_sequent(earlier) else {
                let terms = &context.terms;
                let needs = (earlier != formula)
                    .then(|| self.logic.leaves(terms, terms.operands(earlier)[0]));
                (sequent.is_some() && needs.iter().flatten().all(|it| assumed.contains(it)))
                    .then_some(())?;
                return Some(match needs {
                    Some(_) => self.add_step(terms, Rule::Implied, &[formula, earlier], &[step]),
                    None => self.add_step(terms, Rule::Stated, &[formula], &[step]),
                });
            };
            let (cited, terms) = (self.cited(&mut context.terms, step), &context.terms);
            let available = terms.assumptions(list);
            cited.iter().all(|it| assumed.contains(it) || !available.contains(it)).then_some(())?;
            let step = match implication {
                _ if sequent.is_some() => return Some(step),
                Some(_) => self.add_step(terms, Rule::Intro, &[goal, formula], &[step]),
                None => step,
            };
            Some(self.add_step(terms, Rule::Glue, &[goal], &[step]))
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
        let mut all = match Rule::of(record) {
            Rule::Stated | Rule::Glue => Formulas::new(),
            Rule::Assumption => formulas(),
            Rule::Substitution => formulas()[1..].into(),
            Rule::Implied => {
                let implication = formulas()[1];
                self.logic.leaves(terms, terms.operands(implication)[0])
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
