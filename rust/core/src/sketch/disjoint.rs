//! Infers a theorem's `$d` conditions.
//!
//! A set variable is apart from every other variable, unless the sketch says that the other depends
//! on it. One condition too many would make the theorem weaker than its author means, or vacuous.

use std::collections::BTreeSet;

use super::parse::ParsedTheorem;
use crate::notation::{Notation, TermVariables};
use crate::term::{Head, TermId, Terms};

#[derive(Default)]
pub(super) struct VariableDependencies {
    /// Each variable that depends on a set variable, with that one.
    pairs: BTreeSet<[TermId; 2]>,
    /// The set variables that the hypotheses say something of, as `given x e. RR` does. Any
    /// variable that is not a set variable may depend on them.
    fixed: BTreeSet<TermId>,
    /// The set variables whose conditions the database has settled already.
    settled: BTreeSet<TermId>,
}

impl VariableDependencies {
    /// `hypotheses` are those of `parsed` with their antecedents, where `context` is `ph`.
    pub fn infer(
        notation: &Notation,
        terms: &Terms,
        parsed: &ParsedTheorem,
        hypotheses: &[TermId],
        context: Option<TermId>,
    ) -> Self {
        let mut found =
            Self { pairs: parsed.dependencies.iter().copied().collect(), ..Self::default() };
        let theory = notation.theory;
        let free = |term| notation.variables_of(terms, term).free;
        let is_set = |variable: &TermId| notation.is_set_variable(terms, *variable);
        let pair = |term, signature| {
            terms.pair(term, Head::Constructor(theory.find_constructor(signature)?))
        };
        let equated = |term| {
            pair(term, "wff class0 = class1").or_else(|| pair(term, "wff ( wff0 <-> wff1 )"))
        };
        let mut definitions = Vec::new();
        for &hypothesis in hypotheses {
            let mut assumed = BTreeSet::new();
            let mut claim = hypothesis;
            let mut is_given = false;
            let mut substituted = None;
            while let Some((antecedent, consequent)) = theory.implication(terms, claim) {
                is_given |= Some(antecedent) == context;
                assumed.extend(free(antecedent));
                let parts =
                    [antecedent].into_iter().chain(terms.operands(antecedent).last().copied());
                let left =
                    parts.filter_map(equated).map(|sides| notation.as_variable(terms, sides[0]));
                substituted = left.into_iter().find(is_set).or(substituted);
                claim = consequent;
            }
            let claimed = free(claim);
            let sides = equated(claim);
            match (substituted, sides) {
                // `x = A -> B = C` says what `B` becomes at `A`.
                (Some(variable), Some([left, _])) if !claimed.contains(&variable) => {
                    found.pairs.extend(free(left).into_iter().map(|other| [other, variable]));
                }
                // `let B = F(x)`
                (_, Some([left, right]))
                    if claim == hypothesis && terms.operands(left).is_empty() =>
                {
                    found.pairs.extend(free(right).into_iter().filter(is_set).map(|it| [left, it]));
                    definitions.push((left, free(right)));
                }
                _ => {
                    // `k e. A -> B e. CC` would say nothing of `k` if `B` did not depend on it.
                    for &variable in assumed.difference(&claimed).filter(|it| is_set(it)) {
                        found
                            .pairs
                            .extend(claimed.difference(&assumed).map(|&other| [other, variable]));
                    }
                    if is_given {
                        found.fixed.extend(claimed.difference(&assumed).copied().filter(is_set));
                    }
                }
            }
        }
        for (defined, parts) in definitions {
            let inherited = found.pairs.iter().filter(|pair| parts.contains(&pair[0]));
            let inherited: Vec<_> = inherited.map(|pair| [defined, pair[1]]).collect();
            found.pairs.extend(inherited);
        }
        if notation.is_for_stored_theorem() {
            for &formula in hypotheses.iter().chain([&parsed.goal.chain.formula]) {
                found.settled.extend(notation.variables_of(terms, formula).all());
            }
        }
        found
    }

    pub fn is_fixed(&self, variable: TermId) -> bool {
        self.fixed.contains(&variable)
    }

    /// Whether the theorem is sure to keep `variable` apart from all others.
    pub fn may_generalise(&self, variable: TermId) -> bool {
        !self.fixed.contains(&variable)
            && !self.settled.contains(&variable)
            && self.pairs.iter().all(|pair| pair[1] != variable)
    }

    /// The `$d` statements for `variables`: one for the set variables, and one for each other.
    pub fn groups(
        &self,
        notation: &Notation,
        terms: &Terms,
        variables: &TermVariables,
    ) -> Vec<Vec<String>> {
        let mut all: Vec<_> =
            variables.all().map(|it| (notation.theory.spell(terms, it), it)).collect();
        all.sort();
        let (sets, others): (Vec<_>, Vec<_>) =
            all.iter().partition(|it| notation.is_set_variable(terms, it.1));
        let mut groups = vec![sets.iter().map(|it| it.0.clone()).collect::<Vec<_>>()];
        for (name, other) in others {
            let is_apart =
                |set: TermId| !self.fixed.contains(&set) && !self.pairs.contains(&[*other, set]);
            let apart = sets.iter().filter(|it| is_apart(it.1)).map(|it| it.0.clone());
            groups.push(apart.chain([name.clone()]).collect());
        }
        groups.retain(|group| group.len() > 1);
        groups
    }
}
