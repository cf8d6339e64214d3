//! Recovers the substitutions of an outline by unification.

use rustc_hash::FxHashMap;

use super::dummies::{Application, fix_variables};
use super::read::Steps;
use super::{Outline, Proof, ProofError, Step, StepId};
use crate::database::LabelId;
use crate::term::{Bindings, Bound, Context, Theory};

/// The most nodes in one formula of a proof.
pub const MAX_NODES: usize = 60_000;
/// The most steps of a proof, before equal ones are merged.
const MAX_STEPS: usize = 200_000;

struct Instance {
    label: LabelId,
    conclusion: Bound,
    premises: Vec<usize>,
}

struct Elaborator<'a> {
    theory: &'a Theory,
    context: &'a mut Context,
    outline: &'a Outline,
    bindings: Bindings,
    instances: Vec<Instance>,
    shared: FxHashMap<StepId, usize>,
}

impl Proof {
    /// The most general proof with the outline below `root`, with variables for what stays free.
    pub fn elaborate(
        theory: &Theory,
        context: &mut Context,
        outline: &Outline,
        root: StepId,
    ) -> Result<Self, ProofError> {
        let goal = Bound::ground(context.goal);
        let (bindings, instances, shared) = Default::default();
        let mut elaborator = Elaborator { theory, context, outline, bindings, instances, shared };
        let root = elaborator.prove(root, goal)?;
        let Elaborator { mut bindings, instances, .. } = elaborator;

        let application = |instance: &Instance| {
            let rule = &theory[theory.rule_id(instance.label)?];
            Some(Application { rule, base: instance.conclusion.base })
        };
        let applications: Vec<_> = instances.iter().filter_map(application).collect();
        fix_variables(theory, context, &mut bindings, &applications)?;

        let (mut steps, mut merged) = (Steps::default(), Vec::new());
        for instance in &instances {
            let mut value = |term| {
                bindings.canonical(&mut context.terms, term, MAX_NODES).ok_or(ProofError::TooLarge)
            };
            let variables = application(instance).into_iter().flat_map(Application::variables);
            let step = Step {
                label: instance.label,
                substitution: variables.map(&mut value).collect::<Result<_, _>>()?,
                conclusion: value(instance.conclusion)?,
                premises: instance.premises.iter().map(|&premise| merged[premise]).collect(),
            };
            merged.push(steps.add(step));
        }
        Ok(steps.finish(merged[root]))
    }
}

impl Elaborator<'_> {
    /// Makes step `id` prove `goal`, and returns its instance.
    fn prove(&mut self, id: StepId, goal: Bound) -> Result<usize, ProofError> {
        if let Some(&instance) = self.shared.get(&id) {
            return self.unify(self.instances[instance].conclusion, goal).map(|()| instance);
        } else if self.instances.len() > MAX_STEPS {
            return Err(ProofError::TooLarge);
        }
        let (theory, inference) = (self.theory, &self.outline[id]);
        let (conclusion, hypotheses) = match theory.rule_id(inference.label).map(|id| &theory[id]) {
            Some(rule) => {
                let base = self.bindings.fresh(rule.variables.len());
                (Bound::new(rule.conclusion, base), &*rule.hypotheses)
            }
            None => {
                let stated = self.context.hypotheses.iter().find(|h| h.0 == inference.label);
                (Bound::ground(stated.ok_or(ProofError::Inconsistent)?.1), &[][..])
            }
        };
        self.unify(conclusion, goal)?;
        if let Some(tokens) = &inference.goal {
            let chosen = theory.read_goal(&mut self.context.terms, tokens);
            self.unify(conclusion, Bound::ground(chosen.or(Err(ProofError::TooLarge))?))?;
        }
        let mut premises = Vec::with_capacity(hypotheses.len());
        for (&premise, &hypothesis) in inference.premises.iter().zip(hypotheses) {
            premises.push(self.prove(premise, Bound::new(hypothesis, conclusion.base))?);
        }
        if inference.shared {
            self.shared.insert(id, self.instances.len());
        }
        self.instances.push(Instance { label: inference.label, conclusion, premises });
        Ok(self.instances.len() - 1)
    }

    fn unify(&mut self, a: Bound, b: Bound) -> Result<(), ProofError> {
        let unified = self.bindings.unify(&self.context.terms, a, b);
        unified.then_some(()).ok_or(ProofError::Inconsistent)
    }
}
