//! Writes a derivation as steps of the database. Each formula is proved under the smallest part of
//! the antecedent that it needs, and widened from there.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::antecedents::{self, Turn, holds, narrow};
use super::statements::*;
use crate::database::LabelId;
use crate::logic::derivation::{Deduction, DeductionId, Derivation, Reason};
use crate::logic::find_lemma;
use crate::proof::{Outline, StepId};
use crate::term::Citation;
use crate::term::{Context, TermId, Theory};

const MAX_DEPTH: u32 = 4000;

/// Whether the context may use the glue that nearly every proof needs.
pub fn is_available(theory: &Theory, context: &Context) -> bool {
    let basics = [
        DETACH,
        BOTH,
        FORWARD,
        BACKWARD,
        OF_TWO[0].0,
        OF_TWO[1].0,
        [WEAKEN, EXPORT],
        [IDENTITY, APPLY[0]],
    ];
    let widenings =
        [0, 1].map(|part| find_lemma(theory, context, &antecedents::widening(&[(2, part)])));
    basics.as_flattened().iter().all(|statement| find_lemma(theory, context, statement).is_some())
        && widenings.iter().all(Option::is_some)
}

/// What has been written for one list of deductions.
#[derive(Default)]
pub struct WrittenSteps {
    /// By deduction and antecedent.
    steps: FxHashMap<(DeductionId, Option<TermId>), Option<StepId>>,
    /// The lemma for each piece of glue that has been looked for, by the hash of its statement.
    labels: FxHashMap<u64, Option<LabelId>>,
}

/// The proof of a deduction that uses no assumption. `written` belongs to the same deductions.
pub fn write_derivation(
    derivation: &mut Derivation,
    outline: &Outline,
    written: &mut WrittenSteps,
    last: DeductionId,
) -> Option<StepId> {
    GlueWriter { out: derivation, outline, written, depth: 0 }.under(last, None)
}

struct GlueWriter<'a, 'd> {
    out: &'a mut Derivation<'d>,
    outline: &'a Outline,
    written: &'a mut WrittenSteps,
    depth: u32,
}

impl GlueWriter<'_, '_> {
    /// Proves that `antecedent` implies the deduction's formula, or without one that formula itself.
    fn under(&mut self, id: DeductionId, antecedent: Option<TermId>) -> Option<StepId> {
        if let Some(&known) = self.written.steps.get(&(id, antecedent)) {
            return known;
        }
        if self.depth >= MAX_DEPTH {
            return None;
        }
        self.depth += 1;
        let step = match antecedent {
            None => self.out[id].used.is_empty().then(|| self.derive(id, None)).flatten(),
            Some(whole) => self.under_least(id, whole),
        };
        self.depth -= 1;
        self.written.steps.insert((id, antecedent), step);
        step
    }

    fn under_least(&mut self, id: DeductionId, whole: TermId) -> Option<StepId> {
        let syntax = self.out.syntax;
        let terms = self.out.terms();
        let Deduction { formula, used, .. } = &self.out[id];
        if holds(syntax, terms, whole, *formula) {
            return self.project(
                &narrow(syntax, terms, whole, |part| holds(syntax, terms, part, *formula)).0,
            );
        } else if used.is_empty() {
            return self.by(WEAKEN, &[(id, None)]);
        }
        let (turns, part) = narrow(syntax, terms, whole, |part| {
            used.iter().all(|&it| holds(syntax, terms, part, it))
        });
        if turns.is_empty() {
            return self.derive(id, Some(whole));
        }
        let step = self.under(id, Some(part))?;
        self.widen(&turns, step).or_else(|| {
            let projection = self.project(&turns)?;
            self.by_steps(APPLY[0], &[projection, step])
        })
    }

    /// Proves that an antecedent implies its conjunct at `turns`.
    fn project(&mut self, turns: &[Turn]) -> Option<StepId> {
        let by_lemmas = (0..=turns.len()).find_map(|outer| {
            let inner = self.by_steps(&antecedents::projection(&turns[outer..]), &[])?;
            self.widen(&turns[..outer], inner)
        });
        by_lemmas.or_else(|| self.take_apart(turns))
    }

    /// The same from the antecedent itself, one conjunction at a time. It needs fewer lemmas.
    fn take_apart(&mut self, turns: &[Turn]) -> Option<StepId> {
        let mut step = self.by_steps(IDENTITY, &[])?;
        for &(count, number) in turns {
            let parts = if count == 2 { OF_TWO } else { OF_THREE };
            let ([_, under_antecedent], _) = parts[number];
            step = self.by_steps(under_antecedent, &[step])?;
        }
        Some(step)
    }

    fn widen(&mut self, turns: &[Turn], step: StepId) -> Option<StepId> {
        if turns.is_empty() {
            return Some(step);
        }
        let by_lemma =
            |outer| Some((outer, self.by_steps(&antecedents::widening(&turns[outer..]), &[step])?));
        let (outer, step) = (turns.len().saturating_sub(10)..turns.len()).find_map(by_lemma)?;
        self.widen(&turns[..outer], step)
    }

    fn label(&mut self, statement: &str) -> Option<LabelId> {
        let theory = self.out.theory;
        let context = &*self.out.context;
        let find = || find_lemma(theory, context, statement).map(|lemma| theory[lemma].label);
        *self.written.labels.entry(crate::hash::text(statement)).or_insert_with(find)
    }

    fn by_steps(&mut self, statement: &str, premises: &[StepId]) -> Option<StepId> {
        let label = self.label(statement)?;
        Some(self.outline.add_ground(label, premises))
    }

    /// Applies the lemma that says `statement`, if it may be used, to deductions under antecedents.
    fn by(
        &mut self,
        statement: &str,
        premises: &[(DeductionId, Option<TermId>)],
    ) -> Option<StepId> {
        let label = self.label(statement)?;
        self.cite(label, premises)
    }

    fn cite(
        &mut self,
        citation: impl Into<Citation>,
        premises: &[(DeductionId, Option<TermId>)],
    ) -> Option<StepId> {
        let steps = premises.iter().map(|&(premise, antecedent)| self.under(premise, antecedent));
        let steps: SmallVec<[_; 4]> = steps.collect::<Option<_>>()?;
        Some(self.outline.add_ground(citation, &steps))
    }

    /// Writes the deduction's own step, under the whole antecedent.
    fn derive(&mut self, id: DeductionId, antecedent: Option<TermId>) -> Option<StepId> {
        let Deduction { formula, reason, premises, .. } = self.out[id].clone();
        let syntax = self.out.syntax;
        let form = usize::from(antecedent.is_some());
        let here: SmallVec<[_; 4]> =
            premises.iter().map(|&premise| (premise, antecedent)).collect();
        let is_equivalence = |writer: &Self, formula| syntax.iff.heads(writer.out.terms(), formula);
        match reason {
            Reason::Assumption => None,
            Reason::Hypothesis(citation) => self.cite(citation, &[]),
            Reason::Stated(step) => Some(step),
            Reason::Hole(step) => {
                let Some(&assumed) = premises.first() else { return Some(step) };
                let sides = [self.out[assumed].formula, formula];
                let subgoal = syntax.implies.of(&mut self.out.context.terms, &sides);
                let major = self.out.add(subgoal, Reason::Stated(step), &[]);
                self.detach(major, assumed, antecedent)
            }
            Reason::Eliminate(path) => {
                let taken = self.out.take_apart(premises[0], path, &premises[1..])?;
                self.under(taken, antecedent)
            }
            Reason::Lemma(lemma) => self.cite(self.out.theory[lemma].label, &here),
            Reason::Clause(..) => {
                let cited = self.out.by_lemma(id, antecedent)?;
                self.under(cited, antecedent)
            }
            Reason::Intro => {
                let own = self.out.terms().operands(formula)[0];
                let Some(outer) = antecedent else { return self.under(premises[0], Some(own)) };
                let both = syntax.and.of(&mut self.out.context.terms, &[outer, own]);
                self.by(EXPORT, &[(premises[0], Some(both))])
            }
            Reason::Join if is_equivalence(self, formula) => self.by(BOTH_WAYS[form], &here),
            Reason::Join => self.by(if here.len() == 2 { BOTH } else { ALL_THREE }[form], &here),
            Reason::Part(number) => {
                let whole = self.out[premises[0]].formula;
                let number = usize::from(number);
                let forms = match self.out.terms().operands(whole).len() {
                    _ if is_equivalence(self, whole) => DIRECTIONS[number],
                    2 => OF_TWO[number].0,
                    _ => OF_THREE[number].0,
                };
                self.by(forms[form], &here)
            }
            Reason::Flip if is_equivalence(self, formula) => self.by(COMMUTE[form], &here),
            Reason::Flip => self.by(SYMMETRY[form], &here),
            Reason::Detach => self.detach(premises[0], premises[1], antecedent),
        }
    }

    /// Modus ponens, by the one lemma that covers the most of the steps around it.
    fn detach(
        &mut self,
        major: DeductionId,
        minor: DeductionId,
        antecedent: Option<TermId>,
    ) -> Option<StepId> {
        let is_closed = self.out[major].used.is_empty();
        let form = usize::from(antecedent.is_some());
        let closed = (major, None);
        let [here, minor_here] = [major, minor].map(|it| (it, antecedent));
        if is_closed && antecedent == Some(self.out[minor].formula) {
            return self.under(major, None);
        }
        let reason = self.out[major].reason.clone();
        let inner = self.out[major].premises.clone();
        let fused = match reason {
            Reason::Part(way)
                if self.out.syntax.iff.heads(self.out.terms(), self.out[inner[0]].formula) =>
            {
                let way = usize::from(way);
                match is_closed && antecedent.is_some() {
                    true => self.by(
                        [FORWARD_BY_CLOSED, BACKWARD_BY_CLOSED][way],
                        &[minor_here, (inner[0], None)],
                    ),
                    false => self
                        .by([FORWARD, BACKWARD][way][form], &[minor_here, (inner[0], antecedent)]),
                }
            }
            _ if is_closed => {
                let syntax = self.out.syntax;
                let terms = self.out.terms();
                let formula = self.out[minor].formula;
                let is_split = matches!(self.out[minor].reason, Reason::Join)
                    && syntax.is_conjunction(terms, formula)
                    && !antecedent.is_some_and(|whole| holds(syntax, terms, whole, formula));
                let parts = self.out[minor].premises.iter().map(|&part| (part, antecedent));
                let parts: Vec<_> = parts.filter(|_| is_split).chain([closed]).collect();
                let forms = [APPLY_CLOSED, APPLY][form];
                is_split
                    .then(|| self.by(forms[parts.len() - 2], &parts))
                    .flatten()
                    .or_else(|| self.by(forms[0], &[minor_here, closed]))
            }
            Reason::Detach
                if self.out[inner[0]].used.is_empty()
                    && antecedent != Some(self.out[inner[1]].formula) =>
            {
                self.by(APPLY_TWICE, &[(inner[1], antecedent), minor_here, (inner[0], None)])
            }
            _ if self.out[minor].used.is_empty() => self.by(DETACH_CLOSED, &[(minor, None), here]),
            _ => None,
        };
        fused.or_else(|| self.by(DETACH[form], &[minor_here, here]))
    }
}
