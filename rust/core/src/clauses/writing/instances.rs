//! Spells out the use of a fact as a clause, with the instances of its quantifiers.

use crate::clauses::derivation::{DeductionId, Derivation, Reason};
use crate::clauses::logic::Formulas;
use crate::clauses::path::{Move, Path};
use crate::term::TermId;

/// For `A. x ph`, and then for `A. x e. A ph`: the lemma that gives the body, and the one that
/// gives an instance.
pub const STRIP: [&str; 2] = [
    "|- ( A. setvar0 wff1 -> wff1 )",
    "|- ( A. setvar0 e. class1 wff2 -> ( setvar0 e. class1 -> wff2 ) )",
];
pub const INSTANTIATE: [&str; 2] = [
    "|- ( setvar0 = class1 -> ( wff2 <-> wff3 ) ) |- ( class1 e. class4 -> ( A. setvar0 wff2 -> wff3 ) )",
    "|- ( setvar0 = class1 -> ( wff2 <-> wff3 ) ) |- ( class1 e. class4 -> ( A. setvar0 e. class4 wff2 -> wff3 ) )",
];

impl Derivation<'_> {
    /// Follows `path` from `whole`. `premises` prove, in order, the conjuncts of each antecedent
    /// and the membership of each value.
    pub(super) fn take_apart(
        &mut self,
        mut whole: DeductionId,
        path: Path,
        premises: &[DeductionId],
    ) -> Option<DeductionId> {
        let known: Formulas =
            premises.iter().flat_map(|&premise| self[premise].used.clone()).collect();
        let mut next = 0;
        for step in path.moves() {
            let formula = self[whole].formula;
            let is_restricted = self.logic.all_in.heads(self.terms(), formula);
            whole = match step {
                Move::Instantiate => {
                    self.instantiate(whole, *premises.get(next)?, is_restricted)?
                }
                Move::Strip => {
                    self.strip(whole, premises.get(next).copied().filter(|_| is_restricted))?
                }
                _ => self.eliminate(whole, step, |out, antecedent| {
                    next += out.logic.leaves(out.terms(), antecedent).len();
                    out.assemble(antecedent, premises, &known)
                })?,
            };
            next += usize::from(step == Move::Instantiate || step == Move::Strip && is_restricted);
        }
        Some(whole)
    }

    fn strip(
        &mut self,
        universal: DeductionId,
        member: Option<DeductionId>,
    ) -> Option<DeductionId> {
        let (formula, is_restricted) = (self[universal].formula, member.is_some());
        let body = *self.terms().operands(formula).last()?;
        let antecedents = [Some(universal), member].into_iter().flatten().collect::<Vec<_>>();
        self.cite(STRIP[usize::from(is_restricted)], &[], &antecedents, body)
    }

    fn instantiate(
        &mut self,
        universal: DeductionId,
        member: DeductionId,
        is_restricted: bool,
    ) -> Option<DeductionId> {
        let [value, _] = self.logic.member.sides(self.terms(), self[member].formula)?;
        let operands = Formulas::from_slice(self.terms().operands(self[universal].formula));
        let (terms, body) = (&mut self.context.terms, *operands.last()?);
        let variable = self.logic.as_class.of(terms, &operands[..1]);
        let (equation, instance) = (
            self.logic.equals.of(terms, &[variable, value]),
            terms.replaced(body, &[[variable, value]]),
        );
        let assumed = self.assume(equation);
        let equivalence = self.congruent([body, instance], &[assumed])?;
        let hypothesis = self.discharge(equation, equivalence);
        self.cite(
            INSTANTIATE[usize::from(is_restricted)],
            &[hypothesis],
            &[member, universal],
            instance,
        )
    }

    /// Cites the lemma with this signature, and detaches its antecedents.
    fn cite(
        &mut self,
        signature: &str,
        hypotheses: &[DeductionId],
        antecedents: &[DeductionId],
        consequent: TermId,
    ) -> Option<DeductionId> {
        let lemma = self.theory.find_with_disjoint(self.context, signature)?;
        let formulas: Formulas = antecedents.iter().map(|&it| self[it].formula).collect();
        let implied =
            |rest, antecedent| self.logic.implies.of(&mut self.context.terms, &[antecedent, rest]);
        let statement = formulas.into_iter().rfold(consequent, implied);
        let cited = self.add(statement, Reason::Lemma(lemma), hypotheses);
        antecedents.iter().try_fold(cited, |major, &minor| self.detach(major, minor))
    }
}
