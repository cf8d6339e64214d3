//! Spells out the use of a fact as a clause, with the instances of its quantifiers.

use crate::logic::derivation::{DeductionId, Derivation, Reason};
use crate::logic::path::{Elimination, Path};
use crate::logic::signature;
use crate::term::Formulas;
use crate::term::TermId;

/// For `A. x ph`, and then for `A. x e. A ph`: the lemma that gives the body, and the one that
/// gives an instance.
pub const STRIP: [&str; 2] = ["( A. x ph -> ph )", "( A. x e. A ph -> ( x e. A -> ph ) )"];
pub const INSTANTIATE: [&str; 2] = [
    "( x = A -> ( ph <-> ps ) ) => ( A e. V -> ( A. x ph -> ps ) )",
    "( x = A -> ( ph <-> ps ) ) => ( A e. B -> ( A. x e. B ph -> ps ) )",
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
        for step in path.eliminations() {
            let formula = self[whole].formula;
            let is_restricted = self.syntax.all_in.heads(self.terms(), formula);
            whole = match step {
                Elimination::Instantiate => {
                    self.instantiate(whole, *premises.get(next)?, is_restricted)?
                }
                Elimination::Strip => {
                    self.strip(whole, premises.get(next).copied().filter(|_| is_restricted))?
                }
                _ => self.eliminate(whole, step, |out, antecedent| {
                    next += out.syntax.leaves(out.terms(), antecedent).len();
                    out.assemble(antecedent, premises, &known)
                })?,
            };
            next += usize::from(
                step == Elimination::Instantiate || step == Elimination::Strip && is_restricted,
            );
        }
        Some(whole)
    }

    fn strip(
        &mut self,
        universal: DeductionId,
        member: Option<DeductionId>,
    ) -> Option<DeductionId> {
        let formula = self[universal].formula;
        let is_restricted = member.is_some();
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
        let [value, _] = self.syntax.member.sides(self.terms(), self[member].formula)?;
        let operands = Formulas::from_slice(self.terms().operands(self[universal].formula));
        let body = *operands.last()?;
        let variable = self.syntax.as_class.of(&mut self.context.terms, &operands[..1]);
        let instance = self.context.terms.replaced(body, &[[variable, value]]);
        let equation = self.syntax.equals.of(&mut self.context.terms, &[variable, value]);
        let hypothesis = self.substitution(equation, [body, instance])?;
        self.cite(
            INSTANTIATE[usize::from(is_restricted)],
            &[hypothesis],
            &[member, universal],
            instance,
        )
    }

    /// Proves that an antecedent such as `x = A`, or a conjunction of those, makes two terms equal.
    pub fn substitution(&mut self, antecedent: TermId, sides: [TermId; 2]) -> Option<DeductionId> {
        let equations = self.syntax.leaves(self.terms(), antecedent);
        let assumed: Vec<_> = equations.into_iter().map(|it| self.assume(it)).collect();
        let equivalence = self.congruent(sides, &assumed)?;
        Some(self.discharge(antecedent, equivalence))
    }

    /// Cites the lemma with this statement, and detaches its antecedents.
    fn cite(
        &mut self,
        statement: &str,
        hypotheses: &[DeductionId],
        antecedents: &[DeductionId],
        consequent: TermId,
    ) -> Option<DeductionId> {
        let lemma = self.theory.find_with_disjoint(self.context, &signature(statement))?;
        let formulas: Formulas = antecedents.iter().map(|&it| self[it].formula).collect();
        let implied =
            |rest, antecedent| self.syntax.implies.of(&mut self.context.terms, &[antecedent, rest]);
        let statement = formulas.into_iter().rfold(consequent, implied);
        let cited = self.add(statement, Reason::Lemma(lemma), hypotheses);
        antecedents.iter().try_fold(cited, |major, &minor| self.detach(major, minor))
    }
}
