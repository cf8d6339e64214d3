//! The steps of an induction.
//!
//! A block that assumes `k e. NN0` and some `P(k)` is an induction step if one of its own steps
//! speaks of `k + 1`, and a later line claims `P(N)`. Without `k + 1` it is only a case, or a lemma
//! about such numbers.
//!
//! The base case and `P(k + 1)` then become steps, so that each has a search and a report
//! of its own, and glue concludes `N e. NN0 -> P(N)` from them. The claim may use that, or not.

use std::rc::Rc;

use super::steps::{Assumptions, BlockScope, StatedStep, StepWriter};
use super::{Bytes, StepKind};
use crate::term::{Head, TermId, Terms};

const IMPLIES: &str = "wff ( wff0 -> wff1 )";

/// A block that may be an induction step.
#[derive(Clone)]
pub(super) struct InductionBlock {
    /// The scope of its steps, and the assumptions before its own two.
    scope: BlockScope,
    outer: Assumptions,
    /// `k` as a class, its set, and `P(k)`.
    variable: TermId,
    domain: TermId,
    property: TermId,
    bytes: Bytes,
}

/// A set of whole numbers that has an induction rule.
struct Domain {
    first: TermId,
    /// How the rule spells the first number and the set.
    names: [&'static str; 2],
}

impl StepWriter<'_> {
    /// Remembers the block of `scope`, if it has the form of an induction step. Its own claims
    /// start at `first_claim`.
    pub fn note_induction(
        &mut self,
        scope: &BlockScope,
        first_claim: usize,
        bytes: &Bytes,
    ) -> Option<()> {
        let hypothesis = scope.assumptions.as_ref()?;
        let membership = hypothesis.earlier.as_ref()?;
        let [variable, domain] = self.parts(membership.formula, "wff class0 e. class1")?;
        let own = self.notation.as_variable(self.terms, variable);
        let outer = membership.earlier.clone();
        let variables_of = |term| self.notation.variables_of(self.terms, term);
        let inside = variables_of(hypothesis.formula);
        let is_eigenvariable = own != variable
            && inside.free.contains(&own)
            && !inside.bound.contains(&own)
            && !variables_of(domain).contains(own)
            && outer.as_ref().is_none_or(|outer| !variables_of(outer.antecedent).contains(own));
        let speaks_of_successor =
            self.claims[first_claim..].iter().any(|&claim| self.holds_successor(claim, variable));
        if is_eigenvariable && speaks_of_successor && self.dependencies.may_generalise(own) {
            let scope = scope.clone();
            let property = hypothesis.formula;
            let bytes = bytes.clone();
            self.inductions.push(InductionBlock {
                scope,
                outer,
                variable,
                domain,
                property,
                bytes,
            });
        }
        Some(())
    }

    /// Whether `formula` holds `variable + 1` or `1 + variable`.
    fn holds_successor(&self, formula: TermId, variable: TermId) -> bool {
        let is_one = |term| self.has_head(term, "class 1");
        let mut is_found = false;
        self.terms.walk(formula, &mut |term, _| {
            if let &[left, operation, right] = self.terms.operands(term)
                && self.has_head(term, "class ( class0 class1 class2 )")
                && self.has_head(operation, "class +")
            {
                is_found |=
                    (left == variable && is_one(right)) || (is_one(left) && right == variable);
            }
        });
        is_found
    }

    /// Adds the steps of the induction that `claim` asks for, if the latest blocks offer one.
    pub fn induct_for(&mut self, mut claim: TermId, scope: &BlockScope) {
        // The bound keeps the cost linear in the number of blocks.
        const LATEST: usize = 16;
        loop {
            for index in (0..self.inductions.len()).rev().take(LATEST) {
                let InductionBlock { outer, variable, property, .. } = &self.inductions[index];
                let mut value = None;
                if is_within(&scope.assumptions, outer)
                    && is_instance(self.terms, *property, claim, *variable, &mut value)
                    && let Some(value) = value
                    && matches!(
                        self.terms[self.notation.as_variable(self.terms, value)].head,
                        Head::Rigid(_)
                    )
                {
                    let induction = self.inductions.remove(index);
                    let count = self.steps.len();
                    if self.induct(&induction, value).is_none() {
                        self.steps.truncate(count);
                    }
                    return;
                }
            }
            let is_conditional = [IMPLIES, "wff A. setvar0 e. class1 wff2"]
                .iter()
                .any(|it| self.has_head(claim, it));
            match self.terms.operands(claim).last() {
                Some(&inner) if is_conditional => claim = inner,
                _ => return,
            }
        }
    }

    fn has_head(&self, term: TermId, signature: &str) -> bool {
        self.notation.theory.find_constructor(signature).map(Head::Constructor)
            == Some(self.terms[term].head)
    }

    fn parts(&self, term: TermId, signature: &str) -> Option<[TermId; 2]> {
        self.terms.pair(term, Head::Constructor(self.notation.theory.find_constructor(signature)?))
    }

    fn domain(&mut self, set: TermId, bytes: &Bytes) -> Option<Domain> {
        if self.has_head(set, "class NN") {
            Some(Domain { first: self.make("class 1", &[], bytes)?, names: ["1", "NN"] })
        } else if self.has_head(set, "class NN0") {
            Some(Domain { first: self.make("class 0", &[], bytes)?, names: ["0", "NN0"] })
        } else {
            let [function, first] = self.parts(set, "class ( class0 ` class1 )")?;
            if !self.has_head(function, "class ZZ>=") {
                return None;
            }
            Some(Domain { first, names: ["B", "( ZZ>= ` B )"] })
        }
    }

    /// Adds the steps that end in the property at `value`.
    fn induct(&mut self, induction: &InductionBlock, value: TermId) -> Option<()> {
        let InductionBlock { scope, outer, variable, domain, property, bytes } = induction;
        let Domain { first, names: [first_name, set_name] } = self.domain(*domain, bytes)?;
        let plus = self.make("class +", &[], bytes)?;
        let one = self.make("class 1", &[], bytes)?;
        let next = self.make("class ( class0 class1 class2 )", &[*variable, plus, one], bytes)?;
        let dummy = self.fresh_variable(scope, bytes)?;
        let dummy = self.notation.as_class(self.terms, dummy);
        let at = |writer: &mut Self, value| {
            writer.notation.replace_free(writer.terms, *property, &[[*variable, value]])
        };
        // The rule has no antecedent of its own, so it is applied to `( ph -> P )`.
        let in_context = |writer: &mut Self, value| {
            let formula = at(writer, value);
            writer.whole(outer, formula, bytes)
        };

        let at_first = at(self, first);
        let at_next = at(self, next);
        let around = BlockScope { assumptions: outer.clone(), ..scope.clone() };
        let mut base = self.add(StepKind::Induction, &around, at_first, bytes.clone())?;
        let step = self.add(StepKind::Induction, scope, at_next, bytes.clone())?;
        let mut step = self.discharged(step)?;
        let membership = step.assumptions.as_ref()?.formula;
        if outer.is_some() {
            let inner = self.whole(outer, step.formula, bytes)?;
            let rule = [r"( ( ph /\ ps ) -> ch )", "( ps -> ( ph -> ch ) )"];
            step = self.conclude_implication([membership, inner], &[&step], &rule)?;
            let sides = [in_context(self, *variable)?, in_context(self, next)?];
            let inner = self.make(IMPLIES, &sides, bytes)?;
            let rule =
                ["( ph -> ( ps -> ( ch -> th ) ) )", "( ph -> ( ( ps -> ch ) -> ( ps -> th ) ) )"];
            step = self.conclude_implication([membership, inner], &[&step], &rule)?;
        }
        let mut base_rule = "ps";
        if first_name == "B" {
            let integers = self.make("class ZZ", &[], bytes)?;
            let sides = [
                self.make("wff class0 e. class1", &[first, integers], bytes)?,
                in_context(self, first)?,
            ];
            base = self.conclude_implication(sides, &[&base], &["ph", "( ps -> ph )"])?;
            base_rule = "( B e. ZZ -> ps )";
        }

        let mut premises = Vec::new();
        for value in [first, *variable, next, value] {
            let sides = [in_context(self, dummy)?, in_context(self, value)?];
            let equation = self.make("wff class0 = class1", &[dummy, value], bytes)?;
            let equivalence = self.make("wff ( wff0 <-> wff1 )", &sides, bytes)?;
            let formula = self.make(IMPLIES, &[equation, equivalence], bytes)?;
            premises.push(self.add(
                StepKind::Glue,
                &BlockScope::default(),
                formula,
                bytes.clone(),
            )?);
        }
        premises.extend([base, step]);
        let rule = [
            format!("( x = {first_name} -> ( ph <-> ps ) )"),
            "( x = y -> ( ph <-> ch ) )".into(),
            "( x = ( y + 1 ) -> ( ph <-> th ) )".into(),
            "( x = A -> ( ph <-> ta ) )".into(),
            base_rule.into(),
            format!("( y e. {set_name} -> ( ch -> th ) )"),
            format!("( A e. {set_name} -> ta )"),
        ];
        let sides = [
            self.make("wff class0 e. class1", &[value, *domain], bytes)?,
            in_context(self, value)?,
        ];
        let result =
            self.conclude_implication(sides, &premises.iter().collect::<Vec<_>>(), &rule)?;
        if outer.is_some() {
            let mut scope = around;
            self.assume(&mut scope, sides[0], bytes)?;
            let formula = at(self, value);
            let rule = ["( ph -> ( ps -> ch ) )", r"( ( ps /\ ph ) -> ch )"];
            self.conclude(&scope.assumptions, formula, &[&result], &rule)?;
        }
        Some(())
    }

    fn conclude_implication(
        &mut self,
        sides: [TermId; 2],
        premises: &[&StatedStep],
        rule: &[impl AsRef<str>],
    ) -> Option<StatedStep> {
        let bytes = self.steps[premises[0].step].bytes.clone();
        let formula = self.make(IMPLIES, &sides, &bytes)?;
        self.conclude(&None, formula, premises, rule)
    }
}

/// Whether all of `outer` are among the assumptions `inner`.
fn is_within(inner: &Assumptions, outer: &Assumptions) -> bool {
    let mut chain = std::iter::successors(inner.as_ref(), |latest| latest.earlier.as_ref());
    outer.as_ref().is_none_or(|outer| chain.any(|assumption| Rc::ptr_eq(assumption, outer)))
}

/// Whether `term` is `pattern` with one `value` in the place of `variable`.
fn is_instance(
    terms: &Terms,
    pattern: TermId,
    term: TermId,
    variable: TermId,
    value: &mut Option<TermId>,
) -> bool {
    if pattern == variable {
        return *value.get_or_insert(term) == term;
    }
    let mut pairs = terms.operands(pattern).iter().zip(terms.operands(term));
    terms[pattern].head == terms[term].head
        && pairs.all(|(&a, &b)| is_instance(terms, a, b, variable, value))
}
