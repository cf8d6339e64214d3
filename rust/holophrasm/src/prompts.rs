//! What the generative network is shown of an application, and what it should answer.

use fastrand::Rng;

use crate::sequences::{Cursor, SequenceWriter, instantiated};
use crate::vocabulary::{START, VariableSlots};
use crate::{Inputs, Sequences, Vocabulary};
use mmcore::term::LemmaId;
use mmcore::term::Token;

/// A lemma at a goal in the proof of `theorem`.
#[derive(Clone)]
pub struct LemmaAtGoal {
    pub(super) theorem: LemmaId,
    pub(super) lemma: LemmaId,
    /// By variable of the lemma. One without a value has [`Token::UNCONSTRAINED`] alone.
    pub(super) values: Vec<Vec<Token>>,
}

fn split(vocabulary: &Vocabulary, terms: &[Token]) -> Vec<Vec<Token>> {
    let mut cursor = Cursor::default();
    let mut split = Vec::new();
    let mut term = Vec::new();
    for &label in terms {
        term.push(label);
        if cursor.fill(label, vocabulary.degree(label)) {
            split.push(std::mem::take(&mut term));
        }
    }
    split
}

impl LemmaAtGoal {
    /// `known` is a substitution as the tree writes it for a guide.
    pub fn new(vocabulary: &Vocabulary, theorem: LemmaId, lemma: LemmaId, known: &[Token]) -> Self {
        Self { theorem, lemma, values: split(vocabulary, known) }
    }

    /// The numbers of the variables without a value.
    pub(super) fn unconstrained(&self) -> Vec<usize> {
        (0..self.values.len())
            .filter(|&number| self.values[number] == [Token::UNCONSTRAINED])
            .collect()
    }

    /// Adds the lemma's hypotheses as an example. Each variable that the value of `target` may use,
    /// short of a new one, is among the names returned.
    pub(super) fn prompt(&self, writer: &mut SequenceWriter, target: usize) -> VariableSlots {
        let vocabulary = writer.vocabulary;
        let theory = &*writer.vocabulary.theory;
        let value = |number: usize| match number == target {
            true => &[Token::TARGET][..],
            false => &self.values[number][..],
        };
        let body = instantiated(theory, &theory[self.lemma].hypotheses, value);
        let mut names = writer.add(self.theorem, &body);
        let own = theory[self.theorem].variables.iter().map(|variable| Token::of(variable.0));
        for label in self.values.iter().flatten().copied().chain(own) {
            names.token(vocabulary, label);
        }
        names
    }
}

/// A batch for training the generative network.
pub struct Targets {
    pub prompts: Inputs,
    /// What the decoder reads before each answer: the previous token and its degree, and the other
    /// features of the place to fill.
    pub previous: Sequences,
    pub answers: Vec<u32>,
}

impl Targets {
    /// Each application comes with the values of its unconstrained variables, of which one is
    /// asked for. Those before it are shown: in the lemma's order, or with `shuffles` in any.
    pub fn of<'a>(
        vocabulary: &Vocabulary,
        applications: impl Iterator<Item = (LemmaAtGoal, &'a [Token])>,
        seed: u64,
        shuffles: bool,
    ) -> Self {
        let mut random = Rng::with_seed(seed);
        let mut writer = SequenceWriter::new(vocabulary, shuffles.then(|| random.u64(..)));
        let mut previous = Sequences::default();
        let mut answers = Vec::new();
        for (mut application, values) in applications {
            let numbers = application.unconstrained().into_iter();
            let mut values: Vec<_> = numbers.zip(split(vocabulary, values)).collect();
            if shuffles {
                random.shuffle(&mut values);
            }
            values.truncate(random.usize(..values.len().max(1)) + 1);
            let Some((target, answer)) = values.pop() else { continue };
            for (number, value) in values {
                application.values[number] = value;
            }
            let mut names = application.prompt(&mut writer, target);
            let mut cursor = Cursor::default();
            let mut token = START;
            let mut degree = 0;
            for label in answer {
                previous.push(token, cursor.features(degree));
                (token, degree) = (names.token(vocabulary, label), vocabulary.degree(label));
                answers.push(token);
                cursor.fill(label, degree);
            }
            previous.end();
        }
        Self { prompts: writer.inputs, previous, answers }
    }
}
