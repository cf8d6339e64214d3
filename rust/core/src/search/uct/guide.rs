//! The three questions that the paper's tree asks, a batch at a time.

use crate::Ragged;
use crate::database::LabelId;
use crate::term::Token;
use crate::term::TokenError;

/// The goals that a batch is about. They may come from many searches.
#[derive(Default)]
pub struct Goals {
    /// The theorem being proved.
    pub contexts: Vec<LabelId>,
    pub terms: Ragged<Token>,
}

/// Values for unconstrained variables, in any order and any number for each question.
#[derive(Default)]
pub struct Proposals {
    /// Which question each answers.
    pub questions: Vec<usize>,
    pub log_probabilities: Vec<f32>,
    /// The tokens of one term for each unconstrained variable, in the lemma's order.
    pub values: Ragged<Token>,
}

pub trait Guide {
    type Error: From<GuideError>;

    /// A logit for each of the viable `candidates`, which have one row for each goal.
    fn theorems(
        &mut self,
        goals: &Goals,
        candidates: &Ragged<LabelId>,
    ) -> Result<Vec<f32>, Self::Error>;

    /// Values for the variables that `substitutions` leaves unconstrained, for one lemma a goal.
    fn substitutions(
        &mut self,
        goals: &Goals,
        theorems: &[LabelId],
        substitutions: &Ragged<Token>,
    ) -> Result<Proposals, Self::Error>;

    /// For each goal, the probability that it can be proved.
    fn payoffs(&mut self, goals: &Goals) -> Result<Vec<f32>, Self::Error>;
}

/// An answer that does not fit its question.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum GuideError {
    #[error("the guide gave {found} {what}, where {needed} are needed")]
    Count { what: &'static str, needed: usize, found: usize },
    #[error("the guide gave {value} among its {what}, which is out of range")]
    Range { what: &'static str, value: f32 },
    #[error("the guide proposed a malformed substitution for {theorem}: {cause}")]
    Term { theorem: String, cause: TokenError },
}

/// Requires `needed` values, each within `low..=high`.
pub(super) fn check(
    what: &'static str,
    values: &[f32],
    needed: usize,
    low: f32,
    high: f32,
) -> Result<(), GuideError> {
    if values.len() != needed {
        return Err(GuideError::Count { what, needed, found: values.len() });
    }
    let is_stray = |value: &f32| !((low <= *value) & (*value <= high));
    // A loop without an early exit becomes vector instructions.
    let any = values.iter().fold(false, |any, value| any | is_stray(value));
    let stray = if any { values.iter().find(|value| is_stray(value)) } else { None };
    stray.map_or(Ok(()), |&value| Err(GuideError::Range { what, value }))
}
