//! A guide without networks, for testing and timing the tree alone.

use super::{Goals, Guide, GuideError, Proposals};
use crate::Ragged;
use crate::database::LabelId;
use crate::term::Token;
use crate::term::{Sort, Theory};

/// Gives random scores, and random subterms of the goal as substitutions.
pub struct StandIn<'a> {
    theory: &'a Theory,
    random: fastrand::Rng,
}

impl<'a> StandIn<'a> {
    pub fn new(theory: &'a Theory, seed: u64) -> Self {
        Self { theory, random: fastrand::Rng::with_seed(seed) }
    }

    fn scores(&mut self, count: usize) -> Result<Vec<f32>, GuideError> {
        Ok((0..count).map(|_| self.random.f32()).collect())
    }

    fn subterm<'t>(&mut self, goal: &'t [Token], sort: Sort) -> Option<&'t [Token]> {
        let offset = self.random.usize(..goal.len());
        let mut starts = (offset..goal.len()).chain(0..offset);
        let start = starts.find(|&at| self.theory.token_sort(goal[at]) == Ok(sort))?;
        let mut end = start;
        let mut missing = 1;
        while missing > 0 {
            missing +=
                self.theory.grammar.constructor(goal[end].label()?).map_or(0, |c| c.operands.len());
            (end, missing) = (end + 1, missing - 1);
        }
        Some(&goal[start..end])
    }
}

impl Guide for StandIn<'_> {
    type Error = GuideError;

    fn theorems(
        &mut self,
        _: &Goals,
        candidates: &Ragged<LabelId>,
    ) -> Result<Vec<f32>, GuideError> {
        self.scores(candidates.values().len())
    }

    fn substitutions(
        &mut self,
        goals: &Goals,
        theorems: &[LabelId],
        _: &Ragged<Token>,
    ) -> Result<Proposals, GuideError> {
        let theory = self.theory;
        let count = theorems.len();
        let mut proposals = Proposals {
            questions: Vec::with_capacity(count),
            log_probabilities: Vec::with_capacity(count),
            values: Ragged::with_room(count, 16),
        };
        let mut tokens = Vec::with_capacity(64);
        for (question, (goal, &theorem)) in goals.terms.rows().zip(theorems).enumerate() {
            let free = theory.lemma_id(theorem).map(|lemma| &theory[lemma].unconstrained);
            let mut values = free.into_iter().flatten().map(|&(_, sort)| self.subterm(goal, sort));
            tokens.clear();
            if values.all(|value| value.map(|value| tokens.extend_from_slice(value)).is_some()) {
                proposals.questions.push(question);
                proposals.log_probabilities.push(0.0);
                proposals.values.push_slice(&tokens);
            }
        }
        Ok(proposals)
    }

    fn payoffs(&mut self, goals: &Goals) -> Result<Vec<f32>, GuideError> {
        self.scores(goals.contexts.len())
    }
}
