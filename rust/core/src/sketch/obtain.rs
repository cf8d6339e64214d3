//! The steps of an `obtain`.
//!
//! One step says that the variables exist. The rest of the block assumes their conditions. At its
//! end, glue frees its results from those assumptions again, as `rexlimdva` and `mpd` do.

use std::collections::BTreeSet;
use std::rc::Rc;

use super::parse::{BlockItem, Claim, Obtain};
use super::steps::{Assumptions, BlockScope, StatedStep, StepWriter};
use super::{Bytes, StepKind};
use crate::notation::TermVariables;
use crate::term::TermId;

/// A set variable that is obtained, and the set that it lies in.
type Obtained = (TermId, Option<TermId>);

impl StepWriter<'_> {
    /// Adds the steps of `obtain` and of the `rest` of its block. It returns what then holds in
    /// `outer`: the goal if there is one, or else the results that can do without the variables.
    pub fn obtain(
        &mut self,
        obtain: &Obtain,
        rest: &[BlockItem],
        outer: &BlockScope,
        goal: Option<&Claim>,
    ) -> Option<Vec<StatedStep>> {
        let notation = self.notation;
        let bytes = &obtain.bytes;
        let (later, assumed) = self.later_variables(rest, goal);
        let mut own = notation.variables_of(self.terms, obtain.condition);
        let mut scope = outer.clone();
        let mut witnesses = Vec::<Obtained>::new();
        for &(class, set) in &obtain.variables {
            let set = set.map(|set| self.renamed(&scope, set));
            let mut variable = notation.as_variable(self.terms, class);
            // The obtained variable is an eigenvariable, so it must occur nowhere else.
            let is_taken = !notation.is_set_variable(self.terms, variable)
                || scope.variables.contains(variable)
                || scope.renamed.iter().any(|pair| pair[0] == class)
                || set.is_some_and(|set| notation.variables_of(self.terms, set).contains(variable))
                || own.bound.contains(&variable)
                || later.contains(&variable)
                || !self.dependencies.may_generalise(variable);
            if is_taken {
                variable = self.rename(&mut scope, class, bytes)?;
            }
            if let Some(set) = set {
                let class = notation.as_class(self.terms, variable);
                let membership = self.make("wff class0 e. class1", &[class, set], bytes)?;
                self.assume(&mut scope, membership, bytes)?;
            }
            witnesses.push((variable, set));
        }
        let mut condition = self.renamed(&scope, obtain.condition);
        // A variable that the condition binds could not be generalised over in the steps below.
        own.bound.retain(|variable| later.contains(variable) || assumed.contains(variable));
        let mut taken = scope.clone();
        for &variable in &own.bound {
            let fresh = self.fresh_variable(&taken, bytes)?;
            taken.variables.bound.insert(fresh);
            condition = notation.rename_bound(self.terms, condition, variable, fresh);
        }
        self.assume(&mut scope, condition, bytes)?;

        let mut claim = condition;
        for &witness in witnesses.iter().rev() {
            claim = self.exists(witness, claim, bytes)?;
        }
        let existence = self.add(StepKind::Exists, outer, claim, bytes.clone())?;
        self.set_hints(&existence, &obtain.hints);

        let facts = self.block(rest, &scope, goal);
        let mut results = Vec::new();
        for (index, fact) in facts.iter().enumerate() {
            let Some(variables) = self.variables_within(fact, &scope.assumptions) else { continue };
            // A last step about the variables says that they exist with that property.
            if index + 1 == facts.len() || witnesses.iter().all(|it| !variables.contains(it.0)) {
                results.push(self.without_witnesses(
                    fact.clone(),
                    &scope,
                    &witnesses,
                    &existence,
                )?);
            }
        }
        if goal.is_none() {
            results.insert(0, existence);
        }
        Some(results)
    }

    /// The variables that the goal has or that later lines bind, and those of later assumptions.
    fn later_variables(
        &self,
        items: &[BlockItem],
        goal: Option<&Claim>,
    ) -> (BTreeSet<TermId>, BTreeSet<TermId>) {
        let variables_of = |term| self.notation.variables_of(self.terms, term);
        let mut bound = BTreeSet::new();
        let mut assumed = BTreeSet::new();
        bound.extend(
            goal.map(|goal| variables_of(goal.chain.formula)).iter().flat_map(TermVariables::all),
        );
        let mut pending: Vec<_> = items.iter().collect();
        while let Some(item) = pending.pop() {
            match item {
                BlockItem::Have(Claim { chain, .. }) if chain.links.is_empty() => {
                    bound.extend(variables_of(chain.formula).bound)
                }
                BlockItem::Have(Claim { chain, .. }) => {
                    bound.extend(
                        chain.links.iter().flat_map(|link| variables_of(link.formula).bound),
                    );
                }
                BlockItem::Assume { assumptions, block, .. } => {
                    for variables in assumptions.iter().map(|&formula| variables_of(formula)) {
                        bound.extend(variables.bound);
                        assumed.extend(variables.free);
                    }
                    pending.extend(block);
                }
                BlockItem::Obtain(obtain) => bound.extend(variables_of(obtain.condition).bound),
            }
        }
        (bound, assumed)
    }

    /// The variables of `fact` and of its assumptions after `outer`, unless it lacks those of `outer`.
    fn variables_within(&self, fact: &StatedStep, outer: &Assumptions) -> Option<TermVariables> {
        let mut variables = self.notation.variables_of(self.terms, fact.formula);
        let mut latest = fact.assumptions.as_ref()?;
        while !Rc::ptr_eq(latest, outer.as_ref()?) {
            variables.extend(&self.notation.variables_of(self.terms, latest.formula));
            latest = latest.earlier.as_ref()?;
        }
        Some(variables)
    }

    fn exists(
        &mut self,
        (variable, set): Obtained,
        claim: TermId,
        bytes: &Bytes,
    ) -> Option<TermId> {
        match set {
            Some(set) => self.make("wff E. setvar0 e. class1 wff2", &[variable, set, claim], bytes),
            None => self.make("wff E. setvar0 wff1", &[variable, claim], bytes),
        }
    }

    /// Frees `fact`, which holds in `scope`, from the assumptions about `witnesses`.
    fn without_witnesses(
        &mut self,
        mut fact: StatedStep,
        scope: &BlockScope,
        witnesses: &[Obtained],
        existence: &StatedStep,
    ) -> Option<StatedStep> {
        let bytes = self.steps[fact.step].bytes.clone();
        while !Rc::ptr_eq(fact.assumptions.as_ref()?, scope.assumptions.as_ref()?) {
            fact = self.discharged(fact)?;
        }
        let mut condition = scope.assumptions.as_ref()?.formula;
        let mut result = fact.formula;
        fact = self.discharged(fact)?;
        for &(variable, set) in witnesses.iter().rev() {
            let stays = self.notation.variables_of(self.terms, result).contains(variable);
            condition = self.exists((variable, set), condition, &bytes)?;
            if stays {
                result = self.exists((variable, set), result, &bytes)?;
            }
            let assumptions = match set {
                Some(_) => fact.assumptions.as_ref()?.earlier.clone(),
                None => fact.assumptions.clone(),
            };
            let rule = elimination(set.is_some(), stays, assumptions.is_some());
            let formula = self.make("wff ( wff0 -> wff1 )", &[condition, result], &bytes)?;
            fact = self.conclude(&assumptions, formula, &[&fact], &rule)?;
        }
        let rule = match fact.assumptions {
            Some(_) => ["( ph -> ( ps -> ch ) )", "( ph -> ps )", "( ph -> ch )"],
            None => ["( ps -> ch )", "ps", "ch"],
        };
        self.conclude(&fact.assumptions, result, &[&fact, existence], &rule)
    }
}

/// The rule that puts `E. x` before the antecedent of `( ps -> ch )`, and before its consequent too
/// if `x` `stays` there.
fn elimination(has_set: bool, stays: bool, has_context: bool) -> [String; 2] {
    let exists = if has_set { "E. x e. A" } else { "E. x" };
    let result = format!("( {exists} ps -> {} ch )", if stays { exists } else { "" });
    let premise = match (has_set, has_context) {
        (true, true) => r"( ( ph /\ x e. A ) -> ( ps -> ch ) )",
        (true, false) => "( x e. A -> ( ps -> ch ) )",
        (false, true) => "( ph -> ( ps -> ch ) )",
        (false, false) => "( ps -> ch )",
    };
    [premise.to_owned(), if has_context { format!("( ph -> {result} )") } else { result }]
}
