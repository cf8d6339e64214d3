//! Spells out rewriting in the database's own congruence and transitivity lemmas.

use rustc_hash::FxHashMap;

use crate::index::Matcher;
use crate::logic::ClauseId;
use crate::logic::derivation::{DeductionId, Derivation, Premises, Reason};
use crate::term::{Formulas, TermId};

/// Some equations, and what has been made of them. Several lemmas fit one pair of terms, and each
/// asks about the same operands. To answer those anew would take exponential time.
struct Equations<'e> {
    given: &'e [DeductionId],
    answers: FxHashMap<[TermId; 2], Option<DeductionId>>,
}

impl<'e> Equations<'e> {
    fn new(given: &'e [DeductionId]) -> Self {
        Self { given, answers: FxHashMap::default() }
    }
}

impl Derivation<'_> {
    /// Proves that two terms are equal, where they differ only by `equations`.
    pub fn congruent(
        &mut self,
        sides: [TermId; 2],
        equations: &[DeductionId],
    ) -> Option<DeductionId> {
        self.equal_by(sides, &mut Equations::new(equations))
    }

    fn equal_by(&mut self, sides: [TermId; 2], equations: &mut Equations) -> Option<DeductionId> {
        if let Some(&answer) = equations.answers.get(&sides) {
            return answer;
        }
        let answer = self.equal_afresh(sides, equations);
        equations.answers.insert(sides, answer);
        answer
    }

    fn equal_afresh(
        &mut self,
        [a, b]: [TermId; 2],
        equations: &mut Equations,
    ) -> Option<DeductionId> {
        let says = |sides| {
            equations
                .given
                .iter()
                .copied()
                .find(|&it| self.syntax.equation(self.terms(), self[it].formula) == Some(sides))
        };
        if let Some(equation) = says([a, b]) {
            return Some(equation);
        } else if let Some(equation) = says([b, a]) {
            return self.flip(equation);
        }
        let catalogue = self.catalogue;
        let head = self.terms()[a].head;
        let goal = self.syntax.equate(self.theory, &mut self.context.terms, [a, b]);
        if a == b {
            let all = catalogue.equational(self.terms()[goal].head).iter();
            let mut reflexive =
                all.filter(|&&it| catalogue[catalogue[it].forms[0]].conditions.is_empty());
            return reflexive
                .find_map(|&clause| self.by_equational_clause(clause, goal, None, equations));
        }
        if head != self.terms()[b].head {
            return None;
        }
        let [mut left, right] =
            [a, b].map(|side| Formulas::from_slice(self.terms().operands(side)));
        let changed =
            (0..left.len()).fold(0_u64, |all, at| all | u64::from(left[at] != right[at]) << at);
        let mut covering =
            catalogue.congruences(head).iter().filter(|entry| changed & !entry.0 == 0);
        covering
            .find_map(|entry| self.by_equational_clause(entry.1, goal, None, equations))
            .or_else(|| {
                // No lemma changes all these operands at once, so the first is changed alone.
                let first =
                    (changed.count_ones() > 1).then_some(changed.trailing_zeros() as usize)?;
                left[first] = right[first];
                let between = self.context.terms.rebuilt(a, &left);
                let start = self.equal_by([a, between], equations)?;
                let rest = self.equal_by([between, b], equations)?;
                self.rewrite(goal, start, rest)
            })
    }

    /// Proves `goal` from `main`, which differs from it only by `equation`.
    pub fn rewrite(
        &mut self,
        goal: TermId,
        equation: DeductionId,
        main: DeductionId,
    ) -> Option<DeductionId> {
        let catalogue = self.catalogue;
        let main_formula = self[main].formula;
        if self.syntax.equation(self.terms(), main_formula).is_some_and(|[a, b]| a == b)
            && let Some(found) =
                self.congruent(self.syntax.equation(self.terms(), goal)?, &[equation])
        {
            return Some(found);
        }
        let unflipped = matches!(self[main].reason, Reason::Flip).then(|| self[main].premises[0]);
        let given = [equation];
        let mut equations = Equations::new(&given);
        let mut ways = Vec::new();
        let start = self.count();
        for &clause in catalogue.equational(self.terms()[goal].head) {
            for main in [main].into_iter().chain(unflipped) {
                let slots = if catalogue[catalogue[clause].forms[0]].conditions.len() == 2 {
                    0..2
                } else {
                    0..0
                };
                ways.extend(slots.filter_map(|slot| {
                    self.by_equational_clause(clause, goal, Some((slot, main)), &mut equations)
                }));
            }
        }
        ways.into_iter().min_by_key(|&way| self.flips(way, start)).or_else(|| {
            let equivalence = self.congruent([goal, main_formula], &[equation])?;
            let backwards =
                self.eliminate(equivalence, crate::logic::path::Elimination::Part(1), |_, _| None)?;
            self.detach(backwards, main)
        })
    }

    /// How many equations a deduction turns round, in the steps that were added from `start` on.
    fn flips(&self, id: DeductionId, start: usize) -> usize {
        let below = self[id].premises.iter().filter(|_| id.index() >= start);
        usize::from(matches!(self[id].reason, Reason::Flip))
            + below.map(|&it| self.flips(it, start)).sum::<usize>()
    }

    /// Applies an equational clause. `main` proves one of its conditions, and congruence the others.
    fn by_equational_clause(
        &mut self,
        clause: ClauseId,
        goal: TermId,
        main: Option<(usize, DeductionId)>,
        equations: &mut Equations,
    ) -> Option<DeductionId> {
        let catalogue = self.catalogue;
        let id =
            catalogue.usable(self.context, clause).find(|&form| !catalogue[form].is_flipped)?;
        let form = &catalogue[id];
        let lemma = &self.theory[catalogue[id].lemma];
        let mut matcher = Matcher::default();
        matcher.start(lemma);
        if !matcher.fit(self.terms(), form.conclusion, goal) {
            return None;
        }
        if let Some((slot, main)) = main
            && !matcher.fit(self.terms(), form.conditions[slot].formula, self[main].formula)
        {
            return None;
        }
        let has_value = |&number: &u16| matcher.values(lemma)[usize::from(number)].is_some();
        if !form.variables.iter().all(has_value) || !matcher.keeps_apart(self.context, lemma) {
            return None;
        }
        let values = matcher.values(lemma).iter().zip(&lemma.variables);
        let values: Box<[_]> =
            values.map(|(value, variable)| value.unwrap_or(variable.1)).collect();
        let mut premises = Premises::new();
        for (slot, condition) in form.conditions.iter().enumerate() {
            let formula = self.context.terms.instantiate(condition.formula, &values);
            premises.push(match main {
                Some((own, main)) if own == slot => main,
                _ => self.equal_by(self.syntax.equation(self.terms(), formula)?, equations)?,
            });
        }
        if !self.allows(id, &values, &premises) {
            return None;
        }
        Some(self.add(goal, Reason::Clause(id, values), &premises))
    }
}
