//! The steps of many stored proofs, kept as shared terms and written out a batch at a time.

use std::sync::Arc;

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use mmcore::Ragged;
use mmcore::arrays::write_substitution;
use mmcore::database::LabelId;
use mmcore::index::{Index, Matcher, Unifier, Viable};
use mmcore::proof::{Proof, ProofError, Step};
use mmcore::solver::size_limit;
use mmcore::term::Token;
use mmcore::term::{Context, LemmaId, TermId, Theory};

/// The distinct steps that apply a lemma, numbered proof by proof.
pub struct Corpus {
    theory: Arc<Theory>,
    index: Arc<Index>,
    proofs: Vec<(Context, Proof)>,
    /// By step: its proof, and its number there.
    places: Vec<(usize, usize)>,
    pub facts: Vec<StepSizes>,
}

/// What a step is sampled by. Sizes are in tokens.
pub struct StepSizes {
    pub theorem: LabelId,
    pub lemma: LabelId,
    /// Of the theorem's hypotheses.
    pub context_size: usize,
    pub goal_size: usize,
    pub premises_size: usize,
    /// Of the unconstrained variables' values: zero if there are none.
    pub values_size: usize,
    /// How often it occurs in the fully expanded tree.
    pub repeats: f64,
    /// Whether all its premises are hypotheses, so that the last-step rule finds it.
    pub is_last: bool,
}

impl Corpus {
    /// Leaves out the proofs that are incomplete or too large, and fails on a wrong one.
    pub fn new(
        theory: Arc<Theory>,
        index: Arc<Index>,
        theorems: &[LemmaId],
    ) -> Result<Self, (LemmaId, ProofError)> {
        let read = theorems.par_iter().filter_map(|&theorem| {
            let mut context = Context::new(&theory, theorem);
            match Proof::stored(&theory, &mut context) {
                Ok(proof) => Some(Ok((context, proof))),
                Err(error @ ProofError::Rejected(_)) => Some(Err((theorem, error))),
                Err(_) => None,
            }
        });
        let proofs = read.collect::<Result<Vec<_>, _>>()?;
        let steps = proofs.par_iter().enumerate().flat_map_iter(|(at, (context, proof))| {
            describe(&theory, context, proof).map(move |(number, facts)| ((at, number), facts))
        });
        let (places, facts) = steps.unzip();
        Ok(Self { theory, index, proofs, places, facts })
    }

    fn step(&self, step: usize) -> (&Context, &Step) {
        let (context, proof) = &self.proofs[self.places[step].0];
        (context, &proof.steps[self.places[step].1])
    }

    pub fn goals(&self, steps: &[usize]) -> Ragged<Token> {
        let steps = steps.iter().map(|&step| self.step(step));
        steps.map(|(context, step)| context.terms.tokens(step.conclusion)).collect()
    }

    /// The premises of some steps, with their theorems. One that a proof cites several times
    /// belongs to the first step that does.
    pub fn premises(&self, steps: &[usize]) -> (Vec<LabelId>, Ragged<Token>) {
        let mut theorems = Vec::new();
        let mut goals = Ragged::default();
        for &(at, number) in steps.iter().map(|&step| &self.places[step]) {
            let (context, proof) = &self.proofs[at];
            let earlier = &proof.steps[..number];
            let own = &proof.steps[number].premises;
            for (slot, premise) in own.iter().enumerate() {
                let mut cited = earlier.iter().flat_map(|step| &step.premises).chain(&own[..slot]);
                if cited.all(|other| other != premise) {
                    theorems.push(self.theory[context.theorem].label);
                    goals.push(context.terms.tokens(proof.steps[*premise].conclusion));
                }
            }
        }
        (theorems, goals)
    }

    /// The values that each step gives to its lemma's unconstrained variables.
    pub fn values(&self, steps: &[usize]) -> Ragged<Token> {
        let steps = steps.iter().map(|&step| self.step(step));
        let values = |step| free_values(&self.theory, step).into_iter().map(Some);
        steps.map(|(context, step)| write_substitution(&context.terms, values(step))).collect()
    }

    /// The lemmas that apply at each step's goal.
    pub fn viable(&self, steps: &[usize]) -> Ragged<LabelId> {
        let mut viable = Viable::default();
        let mut rows = Ragged::default();
        for (context, step) in steps.iter().map(|&step| self.step(step)) {
            viable.find(&self.theory, &self.index, context, step.conclusion);
            rows.push(viable.lemmas.iter().map(|&lemma| self.theory[lemma].label));
        }
        rows
    }

    /// The substitution that a viable lemma gets from each step's goal.
    pub fn constrained(&self, uses: impl Iterator<Item = (usize, LemmaId)>) -> Ragged<Token> {
        let mut matcher = Matcher::default();
        let known = |(step, lemma)| {
            let (context, step) = self.step(step);
            let values = matcher.apply(context, &self.theory[lemma], step.conclusion);
            write_substitution(&context.terms, values.into_iter().flatten().copied())
        };
        uses.map(known).collect()
    }

    /// Applies a lemma at each step's goal, with values for its unconstrained variables. Returns
    /// the subgoals that neither the stored proof nor a hypothesis states, with their theorems.
    pub fn wrong_subgoals<'a>(
        &self,
        uses: impl Iterator<Item = (usize, LemmaId, &'a [Token])>,
    ) -> (Vec<LabelId>, Ragged<Token>) {
        let theory = &*self.theory;
        let mut unifier = Unifier::default();
        let mut theorems = Vec::new();
        let mut goals = Ragged::default();
        let mut scratch = FxHashMap::<usize, (Context, Vec<TermId>)>::default();
        for (step, lemma, values) in uses {
            let (context, seen) = scratch.entry(self.places[step].0).or_insert_with_key(|&at| {
                let (context, proof) = &self.proofs[at];
                let hypotheses = context.hypotheses.iter().map(|hypothesis| hypothesis.1);
                let proved = proof.steps.iter().map(|step| step.conclusion);
                (context.clone(), hypotheses.chain(proved).collect())
            });
            let lemma = &theory[lemma];
            let goal = self.step(step).1.conclusion;
            let (numbers, sorts): (Vec<_>, Vec<_>) = lemma.unconstrained.iter().copied().unzip();
            let Ok(terms) = theory.read_tokens(&mut context.terms, sorts, values) else { continue };
            let values = numbers.into_iter().zip(terms);
            let limit = size_limit(context);
            for subgoal in
                unifier.subgoals(context, lemma, goal, values, limit).into_iter().flatten()
            {
                if !seen.contains(&subgoal) {
                    seen.push(subgoal);
                    theorems.push(theory[context.theorem].label);
                    goals.push(context.terms.tokens(subgoal));
                }
            }
        }
        (theorems, goals)
    }
}

fn free_values(theory: &Theory, step: &Step) -> Vec<TermId> {
    let free = step.citation.lemma(theory).into_iter().flat_map(|id| &theory[id].unconstrained);
    free.map(|&(number, _)| step.substitution[number as usize]).collect()
}

/// The steps of one proof that apply a lemma, with their numbers.
fn describe<'a>(
    theory: &'a Theory,
    context: &'a Context,
    Proof { steps }: &'a Proof,
) -> impl Iterator<Item = (usize, StepSizes)> {
    let mut repeats = vec![0.0; steps.len()];
    repeats[steps.len() - 1] = 1.0;
    for (number, step) in steps.iter().enumerate().rev() {
        for &premise in step.premises.iter() {
            repeats[premise] += repeats[number];
        }
    }
    let size = |term: TermId| usize::from(context.terms[term].size);
    let applies = |step: &Step| step.citation.lemma(theory).is_some();
    let context_size = context.hypotheses.iter().map(|hypothesis| size(hypothesis.1)).sum();
    steps.iter().enumerate().filter(move |(_, step)| applies(step)).map(move |(number, step)| {
        let premises = || step.premises.iter().map(|&premise| &steps[premise]);
        let facts = StepSizes {
            theorem: theory[context.theorem].label,
            lemma: step.label(),
            context_size,
            goal_size: size(step.conclusion),
            premises_size: premises().map(|premise| size(premise.conclusion)).sum(),
            values_size: free_values(theory, step).into_iter().map(size).sum(),
            repeats: repeats[number],
            is_last: !premises().any(applies),
        };
        (number, facts)
    })
}
