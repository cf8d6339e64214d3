//! Lets a model outside the core change the scores of another model's moves.
//!
//! Each search has a thread of its own, which sleeps at the [`Desk`] until its goal is answered. So
//! one batch holds goals of many theorems, and each search still runs as it would alone.

mod desk;

use std::sync::Arc;

use desk::Seat;
pub use desk::{Desk, RankingBatch, RankingQuestion};

use super::budget::owe;
use crate::index::{Index, Situation, Unifier};
use crate::logic::{Advice, Catalogue, NearbySteps};
use crate::rules::Calculus;
use crate::settings::Settings;
use crate::solver::{Appraisal, RankedMove, Ranker, RankerFactory};
use crate::term::{Context, Theory};

pub struct Reranked<M> {
    pub model: M,
    pub desk: Arc<Desk>,
    /// Goals that lie more moves below the root keep the scores of `model`.
    pub max_depth: u32,
}

impl<M: RankerFactory> RankerFactory for Reranked<M> {
    fn theory(&self) -> &Theory {
        self.model.theory()
    }

    fn index(&self) -> &Index {
        self.model.index()
    }

    fn catalogue(&self) -> &Catalogue {
        self.model.catalogue()
    }

    fn ranks_clauses(&self) -> bool {
        self.model.ranks_clauses()
    }

    fn ranker(&self, context: &Context, settings: &Settings) -> Box<dyn Ranker + '_> {
        Box::new(Reranker {
            seat: self.desk.seat(),
            inner: self.model.ranker(context, settings),
            theory: self.theory(),
            max_depth: self.max_depth,
            is_brief: false,
        })
    }
}

struct Reranker<'a> {
    inner: Box<dyn Ranker + 'a>,
    seat: Seat<'a>,
    theory: &'a Theory,
    max_depth: u32,
    /// Brief searches only shorten a proof that is known, and ask nothing.
    is_brief: bool,
}

impl Reranker<'_> {
    fn asks_about(&self, situation: Situation) -> bool {
        !self.is_brief && situation.ancestry.depth <= self.max_depth
    }

    /// Has the outside model score `moves`, unless there is only one. Appends to `out` those whose new
    /// cost is at most `max_cost`.
    fn rerank(
        &mut self,
        context: &Context,
        situation: Situation,
        mut moves: Vec<RankedMove>,
        names: Vec<String>,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) {
        let question = || RankingQuestion {
            theorem: self.theory[context.theorem].label,
            depth: situation.ancestry.depth,
            goal: self.theory.spell(&context.terms, situation.goal.term),
            moves: names,
            scores: moves.iter().map(|ranked| -ranked.cost).collect(),
        };
        if moves.len() > 1
            && let Some(answer) = self.seat.ask(question())
        {
            owe(answer.time);
            rescore(&mut moves, &answer.scores);
        }
        out.extend(moves.into_iter().filter(|it| it.cost <= max_cost && it.cost.is_finite()));
    }
}

/// Shares out the moves' total probability by the softmax of `scores`, and sorts them. Scores that
/// equal the negated costs change nothing, to the last bit.
fn rescore(moves: &mut [RankedMove], scores: &[f32]) {
    let spread = |scores: &[f32]| {
        let top = scores.iter().copied().fold(f32::MIN, f32::max);
        let total: f64 =
            scores.iter().map(|&score| (f64::from(score) - f64::from(top)).exp()).sum();
        (f64::from(top), total.max(1.0).ln())
    };
    let before: Vec<_> = moves.iter().map(|ranked| -ranked.cost).collect();
    let ((old_top, old_total), (top, total)) = (spread(&before), spread(scores));
    for (ranked, &score) in moves.iter_mut().zip(scores) {
        let old = old_top + f64::from(ranked.cost);
        let new = top - f64::from(score);
        let change = (new - old) + (total - old_total);
        ranked.cost = (ranked.cost + change as f32).max(ranked.cost.min(0.0));
    }
    moves.sort_by(|a, b| a.cost.total_cmp(&b.cost));
}

// The inner ranker lists all its moves, since the outside model may favour one that it finds unlikely.
impl Ranker for Reranker<'_> {
    fn rank(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        situation: Situation,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        if !self.asks_about(situation) {
            return self.inner.rank(context, unifier, situation, max_cost, out);
        }
        let mut moves = Vec::new();
        let appraisal = self.inner.rank(context, unifier, situation, f32::INFINITY, &mut moves);
        let names = moves.iter().map(|it| it.choice.plain_name(self.theory, context)).collect();
        self.rerank(context, situation, moves, names, max_cost, out);
        appraisal
    }

    fn rank_clauses(
        &mut self,
        calculus: &mut Calculus,
        context: &mut Context,
        unifier: &mut Unifier,
        situation: Situation,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        if !self.asks_about(situation) {
            return self.inner.rank_clauses(calculus, context, unifier, situation, max_cost, out);
        }
        let mut moves = Vec::new();
        let goal = situation.goal.term;
        let appraisal = self.inner.rank_clauses(
            calculus,
            context,
            unifier,
            situation,
            f32::INFINITY,
            &mut moves,
        );
        let name = |it: &RankedMove| calculus.name(context, goal, it.choice);
        let names = moves.iter().map(name).collect();
        self.rerank(context, situation, moves, names, max_cost, out);
        appraisal
    }

    fn advice(&mut self, context: &Context) -> Advice {
        self.inner.advice(context)
    }

    fn nearby_steps(&mut self, context: &Context, bytes: usize) -> NearbySteps {
        self.inner.nearby_steps(context, bytes)
    }

    fn restart(&mut self, is_brief: bool) {
        self.is_brief = is_brief;
        self.inner.restart(is_brief);
    }
}
