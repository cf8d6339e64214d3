//! Beam search for the values of unconstrained variables, over a batch of applications.
//!
//! The caller holds the network. A round gives one more variable of each application a value: the
//! caller encodes [`Beams::next_round`], then answers each [`Beams::frontier`] through
//! [`Beams::advance`] until the frontier is empty, or has [`Beams::decode`] do so.

use std::sync::Arc;

use fastrand::Rng;

use crate::filter::Filter;
use crate::layers::{Decoder, EncodedPrompts, gather};
use crate::sequences::{Cursor, SequenceWriter};
use crate::vocabulary::START;
use crate::{Inputs, LemmaAtGoal, Sequences, Vocabulary};
use mmcore::search::uct::Proposals;
use mmcore::term::Token;

/// The most tokens in all the values of one proposal.
const MAX_TOKENS: usize = 75;

pub struct Beams {
    vocabulary: Arc<Vocabulary>,
    width: usize,
    random: Option<Rng>,
    questions: Vec<BeamSearch>,
    /// Those of this round.
    prompts: Vec<Prompt>,
}

/// The search for one application's values.
struct BeamSearch {
    unconstrained: Vec<usize>,
    /// The variables for later rounds, the next one last.
    waiting: Vec<usize>,
    /// The beam between rounds.
    proposals: Vec<PartialProposal>,
    /// The beam within a round.
    entries: Vec<BeamEntry>,
}

/// An application in which the rounds so far have given values to some variables.
#[derive(Clone)]
struct PartialProposal {
    application: LemmaAtGoal,
    log_probability: f32,
    /// How many tokens have been generated.
    size: usize,
}

/// A proposal, and which of its variables is to get a value.
struct Prompt {
    proposal: PartialProposal,
    target: usize,
    filter: Filter,
}

/// A place in the beam: one variable's value, whole or begun.
#[derive(Clone)]
struct BeamEntry {
    prompt: usize,
    /// The row of the previous frontier that it grew from, or at first its prompt.
    parent: usize,
    labels: Vec<Token>,
    token: u32,
    cursor: Cursor,
    is_whole: bool,
    log_probability: f32,
}

/// The unfinished values, one a row.
#[derive(Default)]
pub struct Frontier {
    pub prompts: Vec<usize>,
    /// The row of the previous frontier whose decoder state each continues, or at first its prompt.
    pub parents: Vec<usize>,
    /// As in [`Targets`](crate::Targets), with one token a row.
    pub previous: Sequences,
    /// By row and token: whether it may come next.
    pub mask: Vec<bool>,
}

impl Beams {
    /// A `seed` renames variables at random, and takes the unconstrained ones in a random order.
    pub fn new(
        vocabulary: Arc<Vocabulary>,
        applications: impl Iterator<Item = LemmaAtGoal>,
        width: usize,
        seed: Option<u64>,
    ) -> Self {
        let mut random = seed.map(Rng::with_seed);
        let question = |application: LemmaAtGoal| {
            let unconstrained = application.unconstrained();
            let mut waiting: Vec<_> = unconstrained.iter().rev().copied().collect();
            for random in random.iter_mut() {
                random.shuffle(&mut waiting);
            }
            let proposals = vec![PartialProposal { application, log_probability: 0.0, size: 0 }];
            BeamSearch { unconstrained, waiting, proposals, entries: Vec::new() }
        };
        let questions = applications.map(question).collect();
        Self { vocabulary, width, random, questions, prompts: Vec::new() }
    }

    /// Ends a round, and gives the prompts of the next if there is one.
    pub fn next_round(&mut self) -> Option<Inputs> {
        let earlier = std::mem::take(&mut self.prompts);
        let seed = self.random.as_mut().map(|random| random.u64(..));
        let mut writer = SequenceWriter::new(&self.vocabulary, seed);
        for question in &mut self.questions {
            for entry in question.entries.drain(..).filter(|entry| entry.is_whole) {
                let Prompt { proposal, target, .. } = &earlier[entry.prompt];
                let mut proposal = proposal.clone();
                proposal.log_probability = entry.log_probability;
                proposal.size += entry.labels.len();
                proposal.application.values[*target] = entry.labels;
                question.proposals.push(proposal);
            }
            let Some(target) = question.waiting.pop() else { continue };
            for proposal in question.proposals.drain(..) {
                question.entries.push(BeamEntry {
                    prompt: self.prompts.len(),
                    parent: self.prompts.len(),
                    labels: Vec::new(),
                    token: START,
                    cursor: Cursor::default(),
                    is_whole: false,
                    log_probability: proposal.log_probability,
                });
                let names = proposal.application.prompt(&mut writer, target);
                let filter = Filter::new(&self.vocabulary, &proposal.application, target, names);
                self.prompts.push(Prompt { proposal, target, filter });
            }
        }
        (!self.prompts.is_empty()).then_some(writer.inputs)
    }

    pub fn frontier(&self) -> Frontier {
        let vocabulary = &*self.vocabulary;
        let mut frontier = Frontier::default();
        let entries = self.questions.iter().flat_map(|question| &question.entries);
        for entry in entries.filter(|entry| !entry.is_whole) {
            frontier.prompts.push(entry.prompt);
            frontier.parents.push(entry.parent);
            let degree = entry.labels.last().map_or(0, |&label| vocabulary.degree(label));
            frontier.previous.push(entry.token, entry.cursor.features(degree));
            frontier.previous.end();
            let start = frontier.mask.len();
            frontier.mask.resize(start + vocabulary.size(), false);
            let row = &mut frontier.mask[start..];
            let Prompt { filter, .. } = &self.prompts[entry.prompt];
            let choices = filter.choices(vocabulary, &entry.cursor, &entry.labels);
            for (_, token) in choices {
                row[token as usize] = true;
            }
        }
        frontier
    }

    /// Keeps the best continuations, given each token's probability for each row of the frontier.
    pub fn advance(&mut self, probabilities: &[f32]) {
        let Self { vocabulary, width, questions, prompts, .. } = self;
        let mut rows = probabilities.chunks_exact(vocabulary.size()).enumerate();
        let is_open = |question: &&mut BeamSearch| question.entries.iter().any(|e| !e.is_whole);
        for BeamSearch { entries, waiting, .. } in questions.iter_mut().filter(is_open) {
            let mut best = Best { width: *width, kept: Vec::new() };
            for entry in &*entries {
                if entry.is_whole {
                    best.offer(entry.log_probability, (entry, None));
                } else if let Some((row, probabilities)) = rows.next() {
                    let Prompt { filter, .. } = &prompts[entry.prompt];
                    let mut least = (best.threshold() - entry.log_probability).exp();
                    for (label, token) in filter.choices(vocabulary, &entry.cursor, &entry.labels) {
                        if probabilities[token as usize] > least {
                            let score = entry.log_probability + probabilities[token as usize].ln();
                            best.offer(score, (entry, Some((row, label, token))));
                            least = (best.threshold() - entry.log_probability).exp();
                        }
                    }
                }
            }
            let grown = best.kept.into_iter().map(|(log_probability, (entry, choice))| {
                let mut entry = BeamEntry { log_probability, ..entry.clone() };
                if let Some((row, label, token)) = choice {
                    entry.is_whole = entry.cursor.fill(label, vocabulary.degree(label));
                    entry.labels.push(label);
                    (entry.parent, entry.token) = (row, token);
                }
                entry
            });
            let fits = |entry: &BeamEntry| {
                let so_far = prompts[entry.prompt].proposal.size + entry.labels.len();
                so_far + entry.cursor.missing() + waiting.len() <= MAX_TOKENS
            };
            *entries = grown.filter(fits).collect();
        }
    }

    /// Answers every frontier of this round. `first` is the decoder's state by prompt and layer.
    pub fn decode(&mut self, decoder: &Decoder, memory: EncodedPrompts, first: &[f32]) {
        let width = decoder.width();
        let layers = decoder.layers.len();
        let of_layer = |layer| gather(first, width, (layer..first.len() / width).step_by(layers));
        let mut states: Vec<_> = (0..layers).map(of_layer).collect();
        loop {
            let Frontier { prompts, parents, previous, mask } = self.frontier();
            if prompts.is_empty() {
                return;
            }
            for state in &mut states {
                *state = gather(state, width, parents.iter().copied());
            }
            decoder.feed(&mut states, &previous.tokens, &previous.features);
            self.advance(&decoder.predict(&states[layers - 1], &prompts, memory, &mask));
        }
    }

    /// The result, once there is no next round. Each question's proposals come best first.
    pub fn proposals(&self) -> Proposals {
        let mut proposals = Proposals::default();
        for (number, question) in self.questions.iter().enumerate() {
            for PartialProposal { application, log_probability, .. } in &question.proposals {
                let values = question.unconstrained.iter().map(|&at| &application.values[at]);
                proposals.questions.push(number);
                proposals.log_probabilities.push(*log_probability);
                proposals.values.push(values.flatten().copied());
            }
        }
        proposals
    }
}

/// The `width` items with the highest scores so far, from the highest.
struct Best<T> {
    width: usize,
    kept: Vec<(f32, T)>,
}

impl<T> Best<T> {
    fn threshold(&self) -> f32 {
        self.kept.get(self.width.wrapping_sub(1)).map_or(f32::NEG_INFINITY, |last| last.0)
    }

    fn offer(&mut self, score: f32, item: T) {
        self.kept.insert(self.kept.partition_point(|kept| kept.0 >= score), (score, item));
        self.kept.truncate(self.width);
    }
}
