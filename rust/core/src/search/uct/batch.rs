//! Gathers the questions of waiting passes into a guide's batches, and hands its answers back.
//!
//! The buffers here are used again and again, so that they stay in the processor's cache.

use smallvec::SmallVec;

use super::guide::check;
use super::{Goals, Guide, GuideError, Proposals};
use crate::Ragged;
use crate::database::LabelId;
use crate::index::Index;
use crate::search::tree::{ApplicationId, GoalNodeId, Tree};
use crate::term::Token;
use crate::term::{LemmaId, Theory};

/// A log probability, and the tokens of the values for a lemma's unconstrained variables.
pub(super) type ScoredValues = (f32, Box<[Token]>);

/// What a pass is waiting for. Proposals and payoffs are filled in with the answer.
pub(super) enum GuideQuestion {
    Theorems {
        node_id: GoalNodeId,
    },
    Substitutions {
        node_id: GoalNodeId,
        lemma: LemmaId,
        cost: f32,
        proposals: SmallVec<[ScoredValues; 1]>,
    },
    Payoffs {
        application: ApplicationId,
        goal_nodes: SmallVec<[GoalNodeId; 4]>,
        payoffs: SmallVec<[f32; 4]>,
    },
}

/// The waiting passes of one thread in one tree.
#[derive(Default)]
pub(super) struct Questions {
    pub list: Vec<GuideQuestion>,
    /// For each [`GuideQuestion::Theorems`]: its viable lemmas.
    pub candidates: Ragged<LemmaId>,
    /// The answer for each of those. The threads rank them, since the guide has only one.
    pub logits: Vec<f32>,
    /// For each unanswered [`GuideQuestion::Substitutions`]: the values that its goal gives.
    pub known: Ragged<Token>,
}

pub(super) struct Asker<'a> {
    pub theorem: LemmaId,
    pub tree: &'a Tree,
    pub questions: &'a mut Questions,
}

/// The arguments of the guide's three methods.
#[derive(Default)]
pub(super) struct GuideBatch {
    ranked: Goals,
    candidates: Ragged<LabelId>,
    completed: Goals,
    theorems: Vec<LabelId>,
    known: Ragged<Token>,
    valued: Goals,
}

impl GuideBatch {
    /// Has `guide` answer every question, and returns how many there were.
    pub fn ask<G: Guide>(
        &mut self,
        theory: &Theory,
        index: &Index,
        guide: &mut G,
        askers: &mut [Asker],
    ) -> Result<u32, G::Error> {
        self.clear();
        for asker in askers.iter() {
            self.gather(theory, index, asker);
        }

        let mut logits = Vec::new();
        let mut proposals = Vec::new();
        let mut payoffs = Vec::new();
        if !self.candidates.values().is_empty() {
            let count = self.candidates.values().len();
            logits = guide.theorems(&self.ranked, &self.candidates)?;
            check("logits", &logits, count, f32::NEG_INFINITY, f32::MAX)?;
        }
        if !self.theorems.is_empty() {
            let found = guide.substitutions(&self.completed, &self.theorems, &self.known)?;
            proposals = by_question(found, self.theorems.len())?;
        }
        if !self.valued.contexts.is_empty() {
            payoffs = guide.payoffs(&self.valued)?;
            check("payoffs", &payoffs, self.valued.contexts.len(), 0.0, 1.0)?;
        }

        let mut logits = &logits[..];
        let mut proposals = proposals.into_iter();
        let mut payoffs = payoffs.into_iter();
        let mut total = 0;
        for Asker { questions, .. } in askers {
            let Questions { list, candidates, logits: own_logits, known } = questions;
            logits
                .split_off(..candidates.values().len())
                .unwrap_or_default()
                .clone_into(own_logits);
            for question in &mut *list {
                match question {
                    GuideQuestion::Theorems { .. } => {}
                    GuideQuestion::Substitutions { proposals: own, .. } => {
                        *own = proposals.next().unwrap_or_default()
                    }
                    GuideQuestion::Payoffs { goal_nodes, payoffs: own, .. } => {
                        own.extend(payoffs.by_ref().take(goal_nodes.len()))
                    }
                }
            }
            known.clear();
            total += list.len() as u32;
        }
        Ok(total)
    }

    fn clear(&mut self) {
        for goals in [&mut self.ranked, &mut self.completed, &mut self.valued] {
            goals.contexts.clear();
            goals.terms.clear();
        }
        self.candidates.clear();
        self.theorems.clear();
        self.known.clear();
    }

    fn gather(&mut self, theory: &Theory, index: &Index, asker: &Asker) {
        let add = |goals: &mut Goals, node_id: GoalNodeId| {
            goals.contexts.push(theory[asker.theorem].label);
            goals.terms.push_slice(&asker.tree[node_id].goal);
        };
        let mut candidates = asker.questions.candidates.rows();
        for question in &asker.questions.list {
            match question {
                GuideQuestion::Theorems { node_id } => {
                    if let Some(lemmas) = candidates.next().filter(|lemmas| !lemmas.is_empty()) {
                        add(&mut self.ranked, *node_id);
                        let labels = &index.labels[..];
                        self.candidates.push(lemmas.iter().map(|lemma| labels[lemma.index()]));
                    }
                }
                GuideQuestion::Substitutions { node_id, lemma, .. } => {
                    add(&mut self.completed, *node_id);
                    self.theorems.push(theory[*lemma].label);
                }
                GuideQuestion::Payoffs { goal_nodes, .. } => {
                    goal_nodes.iter().for_each(|&node_id| add(&mut self.valued, node_id))
                }
            }
        }
        for tokens in asker.questions.known.rows() {
            self.known.push_slice(tokens);
        }
    }
}

fn by_question(
    proposals: Proposals,
    questions: usize,
) -> Result<Vec<SmallVec<[ScoredValues; 1]>>, GuideError> {
    let needed = proposals.questions.len();
    check("log probabilities", &proposals.log_probabilities, needed, f32::NEG_INFINITY, f32::MAX)?;
    let values = proposals.values.rows();
    if values.len() != needed {
        return Err(GuideError::Count { what: "rows of values", needed, found: values.len() });
    }
    let mut sorted = vec![SmallVec::new(); questions];
    for ((&question, &log_probability), values) in
        proposals.questions.iter().zip(&proposals.log_probabilities).zip(values)
    {
        let stray = GuideError::Range { what: "question numbers", value: question as f32 };
        sorted.get_mut(question).ok_or(stray)?.push((log_probability, values.into()));
    }
    Ok(sorted)
}
