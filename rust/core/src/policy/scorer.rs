//! Scores the lemmas that may apply at a goal, and turns the best scores into costs.

use std::sync::Arc;

use super::columns::Columns;
use super::network::Scratch;
use super::scores::{favour, greatest, within};
use super::summary::{NEGLIGIBLE, Ranking};
use super::{Neighbourhood, Observer, Policy, SUMMARY, TRAITS};
use crate::index::{Goal, LemmaSet, Unifier};
use crate::settings::RankingSettings;
use crate::solver::{Appraisal, Move, RankedMove, Situation};
use crate::term::{Context, LemmaId};

/// Scores lemmas at the goals of one theorem.
pub struct Scorer<'a> {
    settings: RankingSettings,
    policy: &'a Policy,
    observer: Observer<'a>,
    columns: Columns<'a>,
    scratch: Scratch,
    query: Vec<f32>,
    lemmas: Vec<LemmaId>,
    scores: Vec<f32>,
    order: Vec<u64>,
}

impl<'a> Scorer<'a> {
    pub fn new(
        policy: &'a Policy,
        neighbourhood: Arc<Neighbourhood<'a>>,
        context: &Context,
        settings: RankingSettings,
    ) -> Self {
        let Policy { library, network, .. } = policy;
        Self {
            settings,
            policy,
            observer: Observer::new(neighbourhood, context, network.rows()),
            columns: Columns::new(library.end().index() + 1, TRAITS, network.learned_rows()),
            scratch: Scratch::default(),
            query: Vec::new(),
            lemmas: Vec::new(),
            scores: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Takes up another context of the same theorem. What it knows of each lemma stays.
    pub(super) fn restart(&mut self, context: &Context, least_weight: f32) {
        self.observer.restart(context, self.policy.network.rows(), least_weight);
    }

    /// The scores of `lemmas` in `situation`. [`Library::end`](super::Library::end) stands for using a hypothesis.
    pub fn score(&mut self, context: &Context, situation: Situation, lemmas: &[LemmaId]) -> &[f32] {
        let Policy { library, network, .. } = self.policy;
        let features = self.observer.observe(&context.terms, situation);
        network.query(features, &mut self.scratch, &mut self.query);
        let is_lemma = |column: LemmaId| column != library.end();
        let rows = network.learned_rows();
        let row = |column| match is_lemma(column) {
            true => rows.place(library.theory[column].key),
            false => rows.hypothesis_place(),
        };
        let Observer { neighbourhood, precedents, .. } = &self.observer;
        let traits =
            |column| if is_lemma(column) { neighbourhood.traits(column) } else { [0.0; TRAITS] };
        self.columns.score(lemmas, &self.query, precedents, row, traits, &mut self.scores);
        &self.scores
    }

    /// Ranks a goal that no lemma closes outright, given the lemmas that may apply.
    pub(super) fn rank_among(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        situation: Situation,
        set: &LemmaSet,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        let goal = situation.goal;
        let mut lemmas = std::mem::take(&mut self.lemmas);
        set.list(&mut lemmas);
        lemmas.push(self.policy.library.end());
        self.score(context, situation, &lemmas);
        favour(&mut self.scores, &lemmas, context.hints.iter().copied(), self.settings.hint_cost);
        let start = out.len();
        let log_total = self.select(context, unifier, goal, &lemmas, max_cost, out);
        self.lemmas = lemmas;
        let ranking = Ranking { goal, moves: &out[start..], scores: &self.scores, log_total };
        let traits = |lemma: LemmaId| self.columns.traits(lemma.into());
        let summary = ranking.summary(context, &self.observer, traits);
        out.truncate(start + out[start..].partition_point(|ranked| ranked.cost <= max_cost));
        self.policy.network.appraise(&summary, &mut self.scratch)
    }

    /// Appends all that the critic read of the latest goal.
    pub fn critic_inputs(&self, out: &mut Vec<f32>) {
        self.scratch.critic_inputs(SUMMARY, out);
    }

    /// Goes through the scores from the top, and turns those near enough into costs. Returns the
    /// log of the softmax's total.
    fn select(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        goal: Goal,
        lemmas: &[LemmaId],
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> f32 {
        let library = &*self.policy.library;
        let start = out.len();
        let top = greatest(&self.scores);
        let width = max_cost.min(self.settings.max_extra_cost).max(NEGLIGIBLE);
        // The top score may belong to a lemma that does not unify, so one band may not be enough.
        let mut band = 0.0..width + 1.0;
        let mut total = 0.0;
        while !band.is_empty() {
            self.order.clear();
            within(&self.scores, top, &band, &mut self.order);
            self.order.sort_unstable();
            for &entry in &self.order {
                let lemma = lemmas[entry as u32 as usize];
                let cost = f32::from_bits((entry >> 32) as u32);
                let before = out.len();
                let behind = out.get(start).map_or(0.0, |best| cost - best.cost);
                if behind > width || before - start >= self.settings.max_moves {
                    break;
                } else if lemma == library.end() {
                    let numbered = (0..).zip(&context.hypotheses);
                    let fitting =
                        numbered.filter(|(_, stated)| unifier.matches(context, goal, stated.1));
                    out.extend(
                        fitting
                            .map(|(index, _)| RankedMove { choice: Move::Hypothesis(index), cost }),
                    );
                } else if behind > NEGLIGIBLE
                    || unifier.applies(context, &library.theory[lemma], goal)
                {
                    out.push(RankedMove { choice: Move::Lemma(lemma), cost });
                }
                if behind <= NEGLIGIBLE {
                    total += (out.len() - before) as f32 * (-cost).exp();
                }
            }
            // Its limit is the same for every width, so a higher `max_cost` only adds moves.
            let best = out.get(start).map_or(band.end, |best| best.cost);
            band = band.end..(best + width).min(self.settings.max_extra_cost + NEGLIGIBLE);
        }
        let shift = total.ln();
        for ranked in out[start..].iter_mut() {
            ranked.cost += shift;
        }
        top + shift
    }
}
