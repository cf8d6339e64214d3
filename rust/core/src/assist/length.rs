//! The two measures of a proof's length: its bytes, and its logical steps.

use rustc_hash::FxHashMap;

use crate::database::lexer::Lexer;
use crate::database::{Kind, LabelId};
use crate::proof::{ProofError, fold};
use crate::term::Theory;

/// The bytes of a compressed proof on one line; `None` for a normal one.
pub fn size(text: &[u8]) -> Option<usize> {
    let mut lexer = Lexer::new(text);
    let words: Vec<_> = std::iter::from_fn(|| lexer.token().ok().flatten()).collect();
    let spaces = words.iter().position(|word| &text[word.clone()] == b")")? + 1;
    Some(spaces + words.iter().map(ExactSizeIterator::len).sum::<usize>())
}

/// The logical steps of a proof, as its web page lists them: one that is repeated counts once.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct StepCounts {
    pub lemmas: usize,
    hypotheses: usize,
}

impl StepCounts {
    /// Counts them in the text of a complete proof. A step that derives a formula again counts too.
    pub fn of(theory: &Theory, theorem: LabelId, text: &[u8]) -> Result<Self, ProofError> {
        let mut steps = Self::default();
        let mut numbers = FxHashMap::default();
        let cite = |label: LabelId, arguments: &[usize]| {
            let next = numbers.len();
            let number = *numbers.entry((label, arguments.to_vec())).or_insert(next);
            if number == next && theory.lemma_id(label).is_some() {
                steps.lemmas += 1;
            } else if number == next && theory.database[label].kind == Kind::Essential {
                steps.hypotheses += 1;
            }
            Some(number)
        };
        fold(&theory.database, (theorem, text), None, cite).ok_or(ProofError::Incomplete)?;
        Ok(steps)
    }

    pub fn total(self) -> usize {
        self.lemmas + self.hypotheses
    }

    /// Whether these are no more than `other`, with the hypotheses and without them.
    pub fn are_within(self, other: Self) -> bool {
        self.lemmas <= other.lemmas && self.total() <= other.total()
    }
}
