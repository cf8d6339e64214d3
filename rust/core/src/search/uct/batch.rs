//! Gathers the questions of waiting passes into a guide's batches, and hands its answers back.

use super::guide::check;
use super::worker::Question;
use super::{Goals, Guide, GuideError};
use crate::Ragged;
use crate::database::LabelId;
use crate::search::tree::{GoalNodeId, Tree};
use crate::term::{LemmaId, Theory};

/// The waiting passes of one thread in one tree.
pub(super) struct Asker<'a> {
    pub theorem: LemmaId,
    pub tree: &'a Tree,
    pub questions: &'a mut [Question],
}

/// Has `guide` answer every question, and returns how many there were.
pub(super) fn ask<G: Guide>(
    theory: &Theory,
    guide: &mut G,
    askers: &mut [Asker],
) -> Result<u32, G::Error> {
    // Growing these one question at a time would take a tenth of a pass.
    let count: usize = askers.iter().map(|asker| asker.questions.len()).sum();
    let goals = || Goals {
        contexts: Vec::with_capacity(2 * count),
        terms: Ragged::with_room(2 * count, 48),
    };
    let (mut ranked, mut candidates) = (goals(), Ragged::with_room(count, 128));
    let (mut completed, mut theorems, mut known) =
        (goals(), Vec::with_capacity(count), Ragged::with_room(count, 48));
    let mut valued = goals();
    for asker in &*askers {
        let add = |goals: &mut Goals, node_id: GoalNodeId| {
            goals.contexts.push(theory[asker.theorem].label);
            goals.terms.push(asker.tree[node_id].goal.iter().copied());
        };
        for question in &*asker.questions {
            match question {
                Question::Theorems { candidates: lemmas, .. } if lemmas.is_empty() => {}
                Question::Theorems { node_id, candidates: lemmas, .. } => {
                    add(&mut ranked, *node_id);
                    candidates.push(lemmas.iter().map(|&lemma| theory[lemma].label));
                }
                Question::Substitutions { node_id, lemma, known: tokens, .. } => {
                    add(&mut completed, *node_id);
                    theorems.push(theory[*lemma].label);
                    known.push(tokens.iter().copied());
                }
                Question::Payoffs { goal_nodes, .. } => {
                    goal_nodes.iter().for_each(|&node_id| add(&mut valued, node_id))
                }
            }
        }
    }

    let (mut logits, mut proposals, mut payoffs) = (Vec::new(), Vec::new(), Vec::new());
    if let count @ 1.. = candidates.values().len() {
        logits = guide.theorems(ranked, candidates)?;
        check("logits", &logits, count, f32::NEG_INFINITY, f32::MAX)?;
    }
    if let count @ 1.. = theorems.len() {
        proposals = by_question(guide.substitutions(completed, theorems, known)?, count)?;
    }
    if let count @ 1.. = valued.contexts.len() {
        payoffs = guide.payoffs(valued)?;
        check("payoffs", &payoffs, count, 0.0, 1.0)?;
    }

    let (mut logits, mut proposals, mut payoffs) =
        (&logits[..], proposals.into_iter(), payoffs.into_iter());
    let mut total = 0;
    for question in askers.iter_mut().flat_map(|asker| &mut *asker.questions) {
        match question {
            Question::Theorems { candidates, logits: own, .. } => {
                own.extend_from_slice(logits.split_off(..candidates.len()).unwrap_or_default())
            }
            Question::Substitutions { proposals: own, .. } => {
                *own = proposals.next().unwrap_or_default()
            }
            Question::Payoffs { goal_nodes, payoffs: own, .. } => {
                own.extend(payoffs.by_ref().take(goal_nodes.len()))
            }
        }
        total += 1;
    }
    Ok(total)
}

type Proposal = (f32, Box<[LabelId]>);

fn by_question(
    proposals: super::Proposals,
    questions: usize,
) -> Result<Vec<Vec<Proposal>>, GuideError> {
    let needed = proposals.questions.len();
    check("log probabilities", &proposals.log_probabilities, needed, f32::NEG_INFINITY, f32::MAX)?;
    let values = proposals.values.rows();
    if values.len() != needed {
        return Err(GuideError::Count { what: "rows of values", needed, found: values.len() });
    }
    let mut sorted = vec![Vec::new(); questions];
    for ((&question, &log_probability), values) in
        proposals.questions.iter().zip(&proposals.log_probabilities).zip(values)
    {
        let stray = GuideError::Range { what: "question numbers", value: question as f32 };
        sorted.get_mut(question).ok_or(stray)?.push((log_probability, values.into()));
    }
    Ok(sorted)
}
