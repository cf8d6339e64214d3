//! Finds the variables whose dependence on each other is the point of a theorem.

use super::{Context, Head, TermId, Theory};

impl Context {
    /// Each set variable with a variable that a hypothesis treats as depending on it.
    ///
    /// A hypothesis `( x = y -> ( ph <-> ps ) )` says that `ps` is what `ph` becomes when `x` is
    /// replaced. Under `$d x ph` or `$d y ps` there would be nothing to replace, so the theorem
    /// might be easy, but would be of no use. The same goes for a hypothesis `F/ x ph`.
    pub fn dependent_pairs(&self, theory: &Theory) -> Vec<[TermId; 2]> {
        let mut pairs = Vec::new();
        for &(_, hypothesis) in &self.hypotheses {
            let mut antecedents = Vec::new();
            let mut claim = hypothesis;
            while let Some((antecedent, consequent)) = theory.implication(&self.terms, claim) {
                antecedents.push(antecedent);
                claim = consequent;
            }
            if let Some(sides) = theory.syntax.equation(&self.terms, claim) {
                for antecedent in antecedents {
                    self.add_replaced(theory, antecedent, sides, &mut pairs);
                }
            } else if let &[bound, body] = self.terms.operands(claim)
                && self.is_set_variable(theory, bound)
            {
                pairs.push([bound, body]);
            }
        }
        pairs.retain(|&[_, dependent]| matches!(self.terms[dependent].head, Head::Rigid(_)));
        pairs
    }

    /// Pairs each set variable that an equation in `antecedent` has on one side with what a claim
    /// has on the same side.
    fn add_replaced(
        &self,
        theory: &Theory,
        antecedent: TermId,
        claim: [TermId; 2],
        pairs: &mut Vec<[TermId; 2]>,
    ) {
        self.terms.walk(antecedent, &mut |term, _| {
            let Some(sides) = theory.syntax.equals.sides(&self.terms, term) else { return };
            for (side, dependent) in sides.into_iter().zip(claim) {
                if theory.syntax.as_class.heads(&self.terms, side) {
                    pairs.push([self.terms.operands(side)[0], dependent]);
                }
            }
        });
    }

    fn is_set_variable(&self, theory: &Theory, term: TermId) -> bool {
        let (Head::Rigid(floating), grammar) = (self.terms[term].head, &theory.grammar) else {
            return false;
        };
        let sort = grammar.variable_sort(&theory.database, floating);
        grammar.constructors().all(|(_, constructor)| constructor.sort != sort)
    }
}
