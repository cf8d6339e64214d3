//! Terms as tokens with their places in the tree, gathered into batches.

use fastrand::Rng;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::Vocabulary;
use crate::vocabulary::{END_OF_HYPOTHESIS, END_OF_SECTION, VariableSlots};
use mmcore::term::Token;
use mmcore::term::{Head, LemmaId, TermId, Theory};

/// What the four features are multiplied by.
const SCALE: f32 = 0.1;

/// The place in a term that its next label will fill.
#[derive(Clone, Default)]
pub(super) struct Cursor {
    /// Each unfinished constructor, its degree, and how many operands it has so far.
    open: SmallVec<[(Token, u8, u8); 8]>,
}

impl Cursor {
    /// The place's depth, `degree`, its parent's degree, and its position under the parent.
    pub fn features(&self, degree: u8) -> [f32; 4] {
        let (above, position) = self.open.last().map_or((0, 0), |top| (top.1, top.2));
        [self.open.len() as f32, degree.into(), above.into(), position.into()].map(|x| x * SCALE)
    }

    /// The constructor above the place, and which of its operands that is.
    pub fn parent(&self) -> Option<(Token, usize)> {
        self.open.last().map(|&(label, _, position)| (label, position.into()))
    }

    /// The fewest labels that would finish a term that has been begun.
    pub fn missing(&self) -> usize {
        let later = self.open.iter().map(|&(_, degree, position)| degree - position - 1);
        later.map(usize::from).sum::<usize>() + usize::from(!self.open.is_empty())
    }

    /// Fills the place, and returns whether that ends the term.
    pub fn fill(&mut self, label: Token, degree: u8) -> bool {
        if degree > 0 {
            self.open.push((label, degree, 0));
            return false;
        }
        while let Some((_, degree, position)) = self.open.last_mut() {
            *position += 1;
            if position < degree {
                return false;
            }
            self.open.pop();
        }
        true
    }
}

#[derive(Default)]
pub struct Sequences {
    pub tokens: Vec<u32>,
    /// Four for each token.
    pub features: Vec<f32>,
    /// Where each sequence ends.
    pub ends: Vec<usize>,
}

impl Sequences {
    pub(super) fn push(&mut self, token: u32, features: [f32; 4]) {
        self.tokens.push(token);
        self.features.extend(features);
    }

    pub(super) fn end(&mut self) {
        self.ends.push(self.tokens.len());
    }

    /// Adds one sequence of terms, with `EOH` between them and `EOS` at the end.
    fn add_section(&mut self, vocabulary: &Vocabulary, names: &mut VariableSlots, terms: &[Token]) {
        let mut cursor = Cursor::default();
        for (count, &label) in (1..).zip(terms) {
            let degree = vocabulary.degree(label);
            self.push(names.token(vocabulary, label), cursor.features(degree));
            if cursor.fill(label, degree) && count < terms.len() {
                self.push(END_OF_HYPOTHESIS, [0.0; 4]);
            }
        }
        self.push(END_OF_SECTION, [0.0; 4]);
        self.end();
    }
}

/// A batch for an encoder. An example has two sections: a context, which is the hypotheses of a
/// theorem, and a body. Examples share a context unless their variables are renamed at random.
#[derive(Default)]
pub struct Inputs {
    pub contexts: Sequences,
    pub bodies: Sequences,
    /// By body: its context.
    pub owners: Vec<usize>,
}

impl Inputs {
    /// Goals, each with the theorem in whose proof it stands. A `seed` renames at random.
    pub fn of_goals<'a>(
        vocabulary: &Vocabulary,
        goals: impl Iterator<Item = (LemmaId, &'a [Token])>,
        seed: Option<u64>,
    ) -> Self {
        let mut writer = SequenceWriter::new(vocabulary, seed);
        for (theorem, goal) in goals {
            drop(writer.add(theorem, goal));
        }
        writer.inputs
    }

    /// The conclusion of each lemma, under its hypotheses.
    pub fn of_lemmas(vocabulary: &Vocabulary, lemmas: &[LemmaId], seed: Option<u64>) -> Self {
        let theory = &*vocabulary.theory;
        let mut writer = SequenceWriter::new(vocabulary, seed);
        for &lemma in lemmas {
            writer.add(lemma, &stated(theory, lemma, &[theory[lemma].conclusion]));
        }
        writer.inputs
    }
}

pub(super) struct SequenceWriter<'a> {
    pub vocabulary: &'a Vocabulary,
    pub inputs: Inputs,
    random: Option<Rng>,
    shared: FxHashMap<LemmaId, (usize, VariableSlots)>,
}

impl<'a> SequenceWriter<'a> {
    pub fn new(vocabulary: &'a Vocabulary, seed: Option<u64>) -> Self {
        Self {
            vocabulary,
            inputs: Default::default(),
            random: seed.map(Rng::with_seed),
            shared: Default::default(),
        }
    }

    /// Adds an example, and returns how its variables were named.
    pub fn add(&mut self, theorem: LemmaId, body: &[Token]) -> VariableSlots {
        let Self { vocabulary, inputs, random, shared } = self;
        if random.is_some() {
            shared.clear();
        }
        let (owner, names) = shared.entry(theorem).or_insert_with(|| {
            let theory = &vocabulary.theory;
            let mut names = VariableSlots::new(vocabulary, random.as_mut());
            let hypotheses = stated(theory, theorem, &theory[theorem].hypotheses);
            inputs.contexts.add_section(vocabulary, &mut names, &hypotheses);
            (inputs.contexts.ends.len() - 1, names)
        });
        let mut names = names.clone();
        inputs.bodies.add_section(vocabulary, &mut names, body);
        inputs.owners.push(*owner);
        names
    }
}

/// The labels of `patterns`, with what `value` gives for each variable's number.
pub(super) fn instantiated<'a>(
    theory: &Theory,
    patterns: &[TermId],
    value: impl Fn(usize) -> &'a [Token],
) -> Vec<Token> {
    let mut labels = Vec::new();
    for &pattern in patterns {
        theory.terms.walk(pattern, &mut |_, node| match node.head {
            Head::Work(_, number) => labels.extend(value(number.into())),
            head => labels.extend(head.token()),
        });
    }
    labels
}

/// Patterns of `lemma` with its own variables.
fn stated(theory: &Theory, lemma: LemmaId, patterns: &[TermId]) -> Vec<Token> {
    let variables: Vec<_> = theory[lemma].variables.iter().map(|it| Token::of(it.0)).collect();
    instantiated(theory, patterns, |number| &variables[number..=number])
}
