//! Turns a theorem's blocks into steps, each with its assumptions as its antecedent.
//!
//! The assumptions are joined from the left, as in `( ( ( ph /\ a e. B ) /\ b e. B ) -> ... )`, so
//! that the last can always be moved to the other side of the arrow.

use std::rc::Rc;

use super::disjoint::VariableDependencies;
use super::glue::Glue;
use super::induction::InductionBlock;
use super::lines::Hint;
use super::parse::{BlockItem, Claim, ParsedTheorem};
use super::{Bytes, CONTEXT, SketchFault, SketchFaults, SketchStep, StepKind, Theorem};
use crate::notation::{Notation, TermVariables};
use crate::term::{TermId, Terms, Theory};

/// The latest assumption in force, and those before it.
pub(super) struct Assumption {
    pub formula: TermId,
    /// All of them, as one conjunction.
    pub antecedent: TermId,
    pub earlier: Assumptions,
}

pub(super) type Assumptions = Option<Rc<Assumption>>;

/// What holds at a place in a proof.
#[derive(Clone, Default)]
pub(super) struct BlockScope {
    pub assumptions: Assumptions,
    /// The variables of the assumptions.
    pub variables: TermVariables,
    /// The author's variables that have another name in the steps, each as a class.
    pub renamed: Vec<[TermId; 2]>,
}

/// A step, as `formula` under `assumptions`.
#[derive(Clone)]
pub(super) struct StatedStep {
    /// The number of the step.
    pub step: usize,
    pub assumptions: Assumptions,
    pub formula: TermId,
}

pub(super) struct StepWriter<'a> {
    pub notation: &'a Notation<'a>,
    pub terms: &'a mut Terms,
    pub text: &'a str,
    /// Where each line of the text ends.
    line_ends: &'a [usize],
    pub glue: Glue,
    pub steps: Vec<SketchStep>,
    /// The variables of the whole sketch of this theorem, as its author wrote them.
    written: TermVariables,
    /// Those of its steps so far.
    used: TermVariables,
    pub dependencies: VariableDependencies,
    /// The blocks so far that may be induction steps.
    pub inductions: Vec<InductionBlock>,
    /// What the author's own steps so far say, without their antecedents.
    pub claims: Vec<TermId>,
    pub faults: &'a mut SketchFaults,
}

impl<'a> StepWriter<'a> {
    pub fn new(
        notation: &'a Notation<'a>,
        terms: &'a mut Terms,
        text: &'a str,
        line_ends: &'a [usize],
        faults: &'a mut SketchFaults,
    ) -> Self {
        Self {
            notation,
            terms,
            text,
            line_ends,
            glue: Glue::default(),
            steps: Vec::new(),
            written: TermVariables::default(),
            used: TermVariables::default(),
            dependencies: VariableDependencies::default(),
            inductions: Vec::new(),
            claims: Vec::new(),
            faults,
        }
    }

    /// Gives `theorem` its steps and its `$d` conditions.
    pub fn write(mut self, parsed: &ParsedTheorem, theorem: &mut Theorem) {
        self.written = parsed.variables.clone();
        if self.write_steps(parsed).is_some() {
            self.name_steps();
            theorem.disjoint = self.dependencies.groups(self.notation, self.terms, &self.used);
            theorem.steps = self.steps;
        }
    }

    fn write_steps(&mut self, parsed: &ParsedTheorem) -> Option<()> {
        let mut scope = BlockScope::default();
        if let Some(given) = parsed.hypotheses.iter().find(|claim| !claim.is_exact) {
            let Some(context) = self.notation.variable(self.terms, CONTEXT) else {
                self.faults.push((given.chain.bytes.clone(), SketchFault::Lacks(CONTEXT)));
                return None;
            };
            self.assume(&mut scope, context, &given.chain.bytes)?;
        }
        let mut hypotheses = Vec::new();
        for claim in &parsed.hypotheses {
            let fact = self.add_claim(StepKind::Hypothesis, claim, &scope)?;
            hypotheses.push(self.whole(&fact.assumptions, fact.formula, &claim.chain.bytes)?);
        }
        let context = scope.assumptions.as_ref().map(|assumption| assumption.formula);
        self.dependencies =
            VariableDependencies::infer(self.notation, self.terms, parsed, &hypotheses, context);

        // An exact goal has an antecedent of its own, so what is obtained cannot be added to it.
        let goal = Some(&parsed.goal).filter(|goal| !goal.is_exact || context.is_none());
        let facts = self.block(&parsed.proof, &scope, goal);
        if goal.is_none() {
            self.add_claim(StepKind::Show, &parsed.goal, &scope)?;
        } else if facts.is_empty() {
            return None;
        }
        Some(())
    }

    /// Adds the steps of `items`, and returns those that hold after the block. With a `goal`, that
    /// is the last step, and the only one returned.
    pub fn block(
        &mut self,
        items: &[BlockItem],
        scope: &BlockScope,
        goal: Option<&Claim>,
    ) -> Vec<StatedStep> {
        let mut facts = Vec::new();
        for (index, item) in items.iter().enumerate() {
            match item {
                BlockItem::Have(claim) => {
                    if claim.chain.links.is_empty() {
                        let formula = self.renamed(scope, claim.chain.formula);
                        self.induct_for(formula, scope);
                    }
                    facts.extend(self.have(claim, scope));
                }
                BlockItem::Assume { assumptions, bytes, block } => {
                    if let Some(inner) = self.entered(scope, assumptions, bytes) {
                        let first_claim = self.claims.len();
                        facts.extend(self.block(block, &inner, None));
                        self.note_induction(&inner, first_claim, bytes);
                    }
                }
                BlockItem::Obtain(obtain) => {
                    let count = self.steps.len();
                    match self.obtain(obtain, &items[index + 1..], scope, goal) {
                        Some(results) if goal.is_some() => return results,
                        Some(results) => facts.extend(results),
                        None => self.steps.truncate(count),
                    }
                    break;
                }
            }
        }
        let Some(goal) = goal else { return facts };
        // The theorem speaks of its own variables, even where an `obtain` has hidden one.
        let scope = BlockScope { renamed: Vec::new(), ..scope.clone() };
        let formula = goal.chain.formula;
        let bytes = goal.chain.bytes.clone();
        self.induct_for(formula, &scope);
        let fact = self.add(StepKind::Show, &scope, formula, bytes);
        if let Some(fact) = &fact {
            self.set_hints(fact, &goal.hints);
        }
        fact.into_iter().collect()
    }

    /// The scope of an `assume` block. A lemma that generalises over a variable needs it to be
    /// absent from the other assumptions, so a new variable that is bound there gets another name.
    fn entered(
        &mut self,
        outer: &BlockScope,
        assumptions: &[TermId],
        bytes: &Bytes,
    ) -> Option<BlockScope> {
        let mut scope = outer.clone();
        for &assumption in assumptions {
            let formula = self.renamed(&scope, assumption);
            for variable in self.notation.variables_of(self.terms, formula).free {
                let is_new = !scope.variables.free.contains(&variable)
                    && !self.dependencies.is_fixed(variable);
                if is_new && scope.variables.bound.contains(&variable) {
                    let class = self.notation.as_class(self.terms, variable);
                    self.rename(&mut scope, class, bytes)?;
                }
            }
            let formula = self.renamed(&scope, assumption);
            self.assume(&mut scope, formula, bytes)?;
        }
        Some(scope)
    }

    pub fn assume(&mut self, scope: &mut BlockScope, formula: TermId, bytes: &Bytes) -> Option<()> {
        let antecedent = match &scope.assumptions {
            Some(earlier) => {
                self.make(r"wff ( wff0 /\ wff1 )", &[earlier.antecedent, formula], bytes)?
            }
            None => formula,
        };
        scope.variables.extend(&self.notation.variables_of(self.terms, formula));
        let earlier = scope.assumptions.take();
        scope.assumptions = Some(Rc::new(Assumption { formula, antecedent, earlier }));
        Some(())
    }

    /// The term of the syntax axiom with this signature. It is a fault at `bytes` if there is none,
    /// or if the term is too large to be written out.
    pub fn make(
        &mut self,
        signature: &'static str,
        operands: &[TermId],
        bytes: &Bytes,
    ) -> Option<TermId> {
        let label = self
            .notation
            .theory
            .find_constructor(signature)
            .filter(|&it| self.notation.follows(it));
        let fault = match label.map(|label| self.notation.build(self.terms, label, operands)) {
            Some(term) if self.terms[term].size < u16::MAX => return Some(term),
            Some(_) => SketchFault::TooLarge,
            None => SketchFault::Lacks(signature),
        };
        self.faults.push((bytes.clone(), fault));
        None
    }

    pub fn renamed(&mut self, scope: &BlockScope, term: TermId) -> TermId {
        self.notation.replace_free(self.terms, term, &scope.renamed)
    }

    /// A set variable that neither the author nor `scope` uses.
    pub fn fresh_variable(&mut self, scope: &BlockScope, bytes: &Bytes) -> Option<TermId> {
        let taken: Vec<_> = scope
            .renamed
            .iter()
            .map(|pair| self.notation.as_variable(self.terms, pair[1]))
            .collect();
        let is_free = |it: &TermId| {
            !self.written.contains(*it) && !scope.variables.contains(*it) && !taken.contains(it)
        };
        let fresh = self.notation.set_variables(self.terms).into_iter().find(is_free);
        if fresh.is_none() {
            self.faults.push((bytes.clone(), SketchFault::OutOfVariables));
        }
        fresh
    }

    /// From here on, the author's variable `class` is a fresh one. It returns that.
    pub fn rename(
        &mut self,
        scope: &mut BlockScope,
        class: TermId,
        bytes: &Bytes,
    ) -> Option<TermId> {
        let fresh = self.fresh_variable(scope, bytes)?;
        scope.renamed.retain(|pair| pair[0] != class);
        scope.renamed.push([class, self.notation.as_class(self.terms, fresh)]);
        Some(fresh)
    }

    /// `formula` with its antecedent.
    pub fn whole(
        &mut self,
        assumptions: &Assumptions,
        formula: TermId,
        bytes: &Bytes,
    ) -> Option<TermId> {
        match assumptions {
            Some(latest) => self.make("wff ( wff0 -> wff1 )", &[latest.antecedent, formula], bytes),
            None => Some(formula),
        }
    }

    /// The scope of `claim`, which has no assumptions if it is exact.
    pub fn scope_of(claim: &Claim, scope: &BlockScope) -> BlockScope {
        let assumptions = scope.assumptions.clone().filter(|_| !claim.is_exact);
        BlockScope { assumptions, ..scope.clone() }
    }

    pub fn add_claim(
        &mut self,
        kind: StepKind,
        claim: &Claim,
        scope: &BlockScope,
    ) -> Option<StatedStep> {
        if self.terms[claim.chain.formula].size == u16::MAX {
            self.faults.push((claim.chain.bytes.clone(), SketchFault::TooLarge));
            return None;
        }
        let formula = self.renamed(scope, claim.chain.formula);
        let fact =
            self.add(kind, &Self::scope_of(claim, scope), formula, claim.chain.bytes.clone())?;
        self.set_hints(&fact, &claim.hints);
        Some(fact)
    }

    /// Adds an open step. Its text is that of the sketch, unless the author only implied it.
    pub fn add(
        &mut self,
        kind: StepKind,
        scope: &BlockScope,
        formula: TermId,
        bytes: Bytes,
    ) -> Option<StatedStep> {
        let text = match kind {
            StepKind::Glue => String::new(),
            StepKind::Ends | StepKind::Exists | StepKind::Induction => {
                self.notation.print(self.terms, formula)
            }
            _ => self.text[bytes.clone()].split_whitespace().collect::<Vec<_>>().join(" "),
        };
        let whole = self.whole(&scope.assumptions, formula, &bytes)?;
        self.used.extend(&self.notation.variables_of(self.terms, whole));
        if matches!(kind, StepKind::Have | StepKind::Exists) {
            self.claims.push(formula);
        }
        self.steps.push(SketchStep {
            name: String::new(),
            kind,
            line: self.line_ends.partition_point(|&end| end < bytes.start) + 1,
            bytes,
            text,
            formula: self.notation.theory.spell(self.terms, whole),
            premises: Vec::new(),
            lemma: None,
            hints: Vec::new(),
        });
        Some(StatedStep {
            step: self.steps.len() - 1,
            assumptions: scope.assumptions.clone(),
            formula,
        })
    }

    pub fn set_hints<'b>(&mut self, fact: &StatedStep, hints: impl IntoIterator<Item = &'b Hint>) {
        self.steps[fact.step].hints = hints.into_iter().map(|hint| hint.label.clone()).collect();
    }

    /// Says that `fact` follows from `premises` by `rule`, which lists their formulas and then its
    /// own. If the database has no such lemma, the step stays open, and names them to the search.
    pub fn justify(
        &mut self,
        fact: &StatedStep,
        premises: &[&StatedStep],
        rule: &[impl AsRef<str>],
    ) {
        let mut premises: Vec<_> = premises.iter().map(|premise| premise.step).collect();
        let mut rule: Vec<_> = rule.iter().map(AsRef::as_ref).collect();
        let mut lemma = self.glue.find(self.notation, &rule);
        if lemma.is_none() && premises.len() == 2 {
            premises.swap(0, 1);
            rule.swap(0, 1);
            lemma = self.glue.find(self.notation, &rule);
        }
        let step = &mut self.steps[fact.step];
        (step.premises, step.lemma) = (premises, lemma);
    }

    /// Adds a step of glue, at the place of its first premise.
    pub fn conclude(
        &mut self,
        assumptions: &Assumptions,
        formula: TermId,
        premises: &[&StatedStep],
        rule: &[impl AsRef<str>],
    ) -> Option<StatedStep> {
        let scope = BlockScope { assumptions: assumptions.clone(), ..BlockScope::default() };
        let bytes = self.steps[premises[0].step].bytes.clone();
        let fact = self.add(StepKind::Glue, &scope, formula, bytes)?;
        self.justify(&fact, premises, rule);
        Some(fact)
    }

    /// `fact`, with its latest assumption moved behind the arrow.
    pub fn discharged(&mut self, fact: StatedStep) -> Option<StatedStep> {
        let latest = fact.assumptions.clone()?;
        let bytes = self.steps[fact.step].bytes.clone();
        let formula = self.make("wff ( wff0 -> wff1 )", &[latest.formula, fact.formula], &bytes)?;
        if latest.earlier.is_none() {
            return Some(StatedStep { assumptions: None, formula, ..fact });
        }
        let rule = [r"( ( ph /\ ps ) -> ch )", "( ph -> ( ps -> ch ) )"];
        self.conclude(&latest.earlier, formula, &[&fact], &rule)
    }

    /// Names each step after its line: `12`, then `12.1` and so on. The last is `qed`.
    fn name_steps(&mut self) {
        let mut counts = rustc_hash::FxHashMap::<usize, usize>::default();
        for step in &mut self.steps {
            let count = counts.entry(step.line).or_default();
            step.name =
                if *count == 0 { step.line.to_string() } else { format!("{}.{count}", step.line) };
            *count += 1;
        }
        if let Some(last) = self.steps.last_mut() {
            last.name = "qed".into();
        }
    }
}

/// The other way round: the conjuncts of a formula's antecedent, and what it claims under them.
pub fn assumptions_and_claim(
    theory: &Theory,
    terms: &Terms,
    formula: TermId,
) -> (Vec<TermId>, TermId) {
    let Some((antecedent, claim)) = theory.implication(terms, formula) else {
        return (Vec::new(), formula);
    };
    let mut assumptions = Vec::new();
    let mut pending = vec![antecedent];
    while let Some(part) = pending.pop() {
        if theory.syntax.is_conjunction(terms, part) {
            pending.extend(terms.operands(part).iter().rev());
        } else {
            assumptions.push(part);
        }
    }
    (assumptions, claim)
}
