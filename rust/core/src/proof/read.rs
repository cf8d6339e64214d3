//! Reads stored proofs, normal or compressed.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::elaborate::MAX_NODES;
use super::{Outline, Proof, ProofError, Step, StepId};
use crate::database::{Kind, LabelId};
use crate::kernel::{self, Op, Verdict};
use crate::term::{Bindings, Bound, Context, Head, Rule, RuleId, TermId, Theory};

/// Runs the stored proof of `theorem` on a stack of values that `cite` makes from each label and
/// its arguments. `None` if the proof is incomplete or malformed, or if `cite` gives up.
fn fold<T: Copy>(
    theory: &Theory,
    theorem: RuleId,
    mut cite: impl FnMut(LabelId, &[T]) -> Option<T>,
) -> Option<T> {
    let (database, label) = (&*theory.database, theory[theorem].label);
    let (mut stack, mut saved) = (Vec::new(), Vec::new());
    let mut run = |op| {
        match op {
            Op::Cite(label) => {
                let base = stack.len().checked_sub(database[label].frame.hypotheses.len())?;
                let value = cite(label, &stack[base..])?;
                stack.truncate(base);
                stack.push(value);
            }
            Op::Save => saved.push(*stack.last()?),
            Op::Recall(n) => stack.push(saved[n]),
            Op::Unknown => return None,
        }
        Some(())
    };
    let mut whole = true;
    let decoded = kernel::decode(database, label, database.bytes(database[label].proof), |op| {
        whole = whole && run(op).is_some();
        Ok(())
    });
    stack.pop().filter(|_| decoded.is_ok() && whole && stack.is_empty())
}

/// The logical steps of a stored proof, with equal subproofs of equal formulas merged only where
/// the proof itself reuses them. The proof is not verified.
pub fn read_outline(theory: &Theory, theorem: RuleId) -> Option<(Outline, StepId)> {
    let outline = Outline::default();
    let root = fold(theory, theorem, |label, arguments: &[Option<StepId>]| {
        let logical =
            theory.rule_id(label).is_some() || theory.database[label].kind == Kind::Essential;
        Some(logical.then(|| {
            let premises: SmallVec<[StepId; 8]> = arguments.iter().flatten().copied().collect();
            outline.add_ground(label, &premises)
        }))
    })?;
    Some((outline, root?))
}

#[derive(Clone, Copy)]
enum Value {
    Term(TermId),
    Step(usize),
}

/// Collects steps, and keeps the first for each formula.
#[derive(Default)]
pub(super) struct Steps {
    steps: Vec<Step>,
    by_conclusion: FxHashMap<TermId, usize>,
}

impl Steps {
    pub fn add(&mut self, step: Step) -> usize {
        *self.by_conclusion.entry(step.conclusion).or_insert_with(|| {
            self.steps.push(step);
            self.steps.len() - 1
        })
    }

    /// The steps that `root` depends on.
    pub fn finish(mut self, root: usize) -> Proof {
        let mut needed = vec![false; root + 1];
        needed[root] = true;
        for index in (0..=root).rev() {
            if needed[index] {
                self.steps[index].premises.iter().for_each(|&premise| needed[premise] = true);
            }
        }
        let (mut steps, mut renumbered) = (Vec::new(), Vec::new());
        for (mut step, needed) in self.steps.drain(..).zip(needed) {
            renumbered.push(steps.len());
            if needed {
                step.premises.iter_mut().for_each(|premise| *premise = renumbered[*premise]);
                steps.push(step);
            }
        }
        Proof { steps }
    }
}

impl Proof {
    /// The stored proof of the context's theorem, with syntax theorems expanded.
    pub fn stored(theory: &Theory, context: &mut Context) -> Result<Self, ProofError> {
        let database = &*theory.database;
        let verdict = kernel::verify_one(database, theory[context.theorem].label);
        if verdict.map_err(|error| *error.fault)? == Verdict::Incomplete {
            return Err(ProofError::Incomplete);
        }
        let mut steps = Steps::default();
        let root = fold(theory, context.theorem, |label, arguments: &[Value]| {
            let (mut substitution, mut premises) = (Vec::new(), Vec::new());
            for &argument in arguments {
                match argument {
                    Value::Term(term) => substitution.push(term),
                    Value::Step(step) => premises.push(step),
                }
            }
            let conclusion = if let Some(rule) = theory.rule_id(label) {
                conclude(context, &theory[rule], &substitution)?
            } else if let Some(&(_, term)) = context.hypotheses.iter().find(|h| h.0 == label) {
                term
            } else {
                return build(theory, context, label, &substitution).map(Value::Term);
            };
            Some(Value::Step(steps.add(Step { label, conclusion, substitution, premises })))
        });
        match root {
            Some(Value::Step(root)) => Ok(steps.finish(root)),
            _ => Err(ProofError::TooLarge),
        }
    }
}

/// The term that a syntax step makes.
fn build(
    theory: &Theory,
    context: &mut Context,
    label: LabelId,
    values: &[TermId],
) -> Option<TermId> {
    if let Some(constructor) = theory.grammar.constructor(label) {
        let mut operands = values.to_vec();
        constructor.proof_order.iter().zip(values).for_each(|(&at, &value)| operands[at] = value);
        let term = context.terms.intern(Head::Constructor(label), constructor.key, &operands);
        Some(term).filter(|&term| usize::from(context.terms[term].size) <= MAX_NODES)
    } else if theory.database[label].kind == Kind::Floating {
        Some(theory.grammar.rigid(&theory.database, &mut context.terms, label))
    } else {
        conclude(context, theory.shorthand(label)?, values)
    }
}

fn conclude(context: &mut Context, rule: &Rule, values: &[TermId]) -> Option<TermId> {
    let mut bindings = Bindings::default();
    bindings.fresh(rule.variables.len());
    (0..).zip(values).for_each(|(slot, &value)| bindings.bind(slot, Bound::ground(value)));
    bindings.canonical(&mut context.terms, Bound::new(rule.conclusion, 0), MAX_NODES)
}
