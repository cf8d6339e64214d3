//! Scores the moves at a goal of the clause view, and turns the best scores into costs.

use std::sync::Arc;

use super::looks::{Features, Looker};
use super::neighbourhood::ClauseNeighbourhood;
use super::observer::ClauseObserver;
use super::{
    CLAUSE_PRECEDENTS, CLAUSE_SUMMARY, CLAUSE_TRAITS, ClauseNetwork, ClauseTables, clause, column,
    column_key,
};
use crate::index::{Situation, Unifier};
use crate::logic::Advice;
use crate::policy::Neighbourhood;
use crate::policy::columns::{ColumnId, Columns};
use crate::policy::network::Scratch;
use crate::policy::scores::{favour, greatest, within};
use crate::rules::{Calculus, Choice};
use crate::settings::RankingSettings;
use crate::solver::{Appraisal, Move, RankedMove};
use crate::term::{Context, LemmaId, bits};

/// Scores the moves at the goals of one theorem.
pub struct ClauseScorer<'a> {
    settings: RankingSettings,
    network: &'a ClauseNetwork,
    pub(super) observer: ClauseObserver<'a>,
    columns: Columns<'a>,
    scratch: Scratch,
    query: Vec<f32>,
    /// The kinds of move and then the candidates, and their first scores.
    listed: Vec<ColumnId>,
    scores: Vec<f32>,
    order: Vec<u64>,
}

/// What the second looks at one goal found.
#[derive(Default)]
struct Looked {
    moves: Vec<ScoredMove>,
    /// Moves other than clauses whose first scores lie far behind. They play no part in the softmax.
    remote: Vec<ScoredMove>,
    /// A clause whose conditions are all facts.
    closing: Option<Choice>,
}

/// A move, with its scores before and after the second look.
struct ScoredMove {
    choice: Choice,
    first: f32,
    second: f32,
}

impl<'a> ClauseScorer<'a> {
    pub fn new(
        lemmas: Arc<Neighbourhood<'a>>,
        tables: &'a ClauseTables,
        network: &'a ClauseNetwork,
        context: &Context,
        settings: RankingSettings,
    ) -> Self {
        let theory = &*lemmas.library.theory;
        let mut neighbourhood = ClauseNeighbourhood::new(lemmas, tables, context);
        if !settings.twins || context.focus.is_some_and(|focus| !focus.follows_twins) {
            neighbourhood.forget_twins();
        }
        let count = Choice::KINDS + tables.catalogue.before(context.theorem).len();
        Self {
            observer: ClauseObserver::new(theory, neighbourhood, context, network.network.rows()),
            columns: Columns::new(count, CLAUSE_TRAITS, network.network.learned_rows()),
            settings,
            network,
            scratch: Scratch::default(),
            query: Vec::new(),
            listed: Vec::new(),
            scores: Vec::new(),
            order: Vec::new(),
        }
    }

    /// Takes up another context of the same theorem. What it knows of each clause stays.
    pub fn restart(self, context: &Context) -> Self {
        let ClauseObserver { neighbourhood, theory, .. } = self.observer;
        Self {
            observer: ClauseObserver::new(
                theory,
                neighbourhood,
                context,
                self.network.network.rows(),
            ),
            ..self
        }
    }

    pub fn advice(&self) -> Advice {
        let neighbourhood = &self.observer.neighbourhood;
        let likely = neighbourhood.likely.iter().map(|&(clause, _)| clause);
        let others = likely.filter(|clause| !neighbourhood.hinted.contains(clause));
        Advice {
            forward: neighbourhood.forward(),
            likely: neighbourhood.hinted.iter().copied().chain(others).collect(),
            favoured: Vec::new(),
            familiar: neighbourhood.familiar.clone(),
        }
    }

    /// The similar and the latest theorems whose proofs have been read, the weightiest first.
    pub fn nearby_theorems(&self) -> Vec<LemmaId> {
        let lemmas = &self.observer.neighbourhood.lemmas;
        let mut weighted: Vec<_> = lemmas.nearby_proofs().collect();
        weighted.sort_by(|a, b| b.1.total_cmp(&a.1));
        let mut theorems = Vec::new();
        for (theorem, _) in weighted {
            if !theorems.contains(&theorem) {
                theorems.push(theorem);
            }
        }
        theorems
    }

    /// Appends all that the critic read of the latest goal.
    pub fn critic_inputs(&self, out: &mut Vec<f32>) {
        self.scratch.critic_inputs(CLAUSE_SUMMARY, out);
    }

    /// Gives every kind of move and every candidate its first score.
    fn score(&mut self, calculus: &mut Calculus, context: &mut Context, unifier: &mut Unifier) {
        let network = &self.network.network;
        network.query(
            self.observer.observe(calculus, context, unifier),
            &mut self.scratch,
            &mut self.query,
        );
        let ClauseObserver { neighbourhood, candidates, precedents, .. } = &self.observer;
        self.listed.clear();
        self.listed.extend((0..Choice::KINDS).map(ColumnId::new));
        self.listed.extend(candidates.iter().map(|&clause| column(Choice::Clause(clause))));
        let catalogue = &*neighbourhood.tables.catalogue;
        let row = |column| network.learned_rows().place(column_key(catalogue, column));
        self.columns.score(
            &self.listed,
            &self.query,
            precedents,
            row,
            |column| neighbourhood.traits(context, column),
            &mut self.scores,
        );
        let hinted = neighbourhood.hinted.iter().filter(|&&clause| !catalogue[clause].is_vague);
        let columns = hinted.map(|&clause| column(Choice::Clause(clause)));
        favour(&mut self.scores, &self.listed, columns, self.settings.hint_cost);
    }

    /// The two scores of one move at the goal that has just been taken up.
    pub(super) fn scores_of(
        &mut self,
        calculus: &mut Calculus,
        context: &mut Context,
        unifier: &mut Unifier,
        choice: Choice,
    ) -> Option<[f32; 2]> {
        self.score(calculus, context, unifier);
        let place = self.listed.iter().position(|&listed| listed == column(choice))?;
        let first = self.scores[place];
        let mut features = Features::new();
        let mut looker =
            Looker { observer: &mut self.observer, calculus, context, unifier, differences: None };
        looker.look(choice, &mut features)?;
        let query = &self.query[self.query.len() - super::LOOK_WIDTH..];
        Some([first, first + self.network.look(&features, query)])
    }

    pub fn rank(
        &mut self,
        calculus: &mut Calculus,
        context: &mut Context,
        unifier: &mut Unifier,
        situation: Situation,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        let outright = |choice, out: &mut Vec<RankedMove>| {
            out.push(RankedMove { choice: Move::Clause(choice), cost: 0.0 });
            Appraisal { is_outright: true, ..Appraisal::default() }
        };
        if let Some(clause) = self.observer.begin(calculus, context, unifier, situation) {
            return outright(Choice::Clause(clause), out);
        }
        self.score(calculus, context, unifier);
        let width = max_cost.min(self.settings.max_extra_cost);
        let looked = self.look(calculus, context, unifier, width);
        let start = out.len();
        if let Some(choice) = looked.closing.filter(|_| situation.goal.variables == 0) {
            return outright(choice, out);
        }
        let totals = [
            log_total(looked.moves.iter().map(|scored| scored.first)),
            log_total(looked.moves.iter().map(|scored| scored.second)),
        ];
        let ranked = |scored: &ScoredMove| RankedMove {
            choice: Move::Clause(scored.choice),
            cost: totals[1] - scored.second,
        };
        out.extend(looked.moves.iter().map(ranked));
        out[start..].sort_unstable_by(|a, b| a.cost.total_cmp(&b.cost));
        let summary = self.summary(context, &out[start..], totals);

        // The clauses that got no second look keep the costs of their first scores.
        let extra = self.settings.unlooked_cost;
        self.order.clear();
        within(
            &self.scores[Choice::KINDS..],
            totals[0],
            &(f32::MIN..width - extra),
            &mut self.order,
        );
        for index in self.order.iter().map(|&entry| Choice::KINDS + entry as u32 as usize) {
            let cost = (totals[0] - self.scores[index]).max(0.0) + extra;
            out.extend(
                clause(self.listed[index]).map(|clause| RankedMove {
                    choice: Move::Clause(Choice::Clause(clause)),
                    cost,
                }),
            );
        }
        for scored in &looked.remote {
            // It costs at least what its first score says, so a higher `max_cost` only adds moves.
            let cost = (totals[1] - scored.second).max(totals[0] - scored.first);
            out.push(RankedMove { choice: Move::Clause(scored.choice), cost });
        }
        if !self.order.is_empty() || !looked.remote.is_empty() {
            // Ties keep their order, so a higher `max_cost` only makes the list longer.
            out[start..].sort_by(|a, b| a.cost.total_cmp(&b.cost));
        }
        let affordable = out[start..].partition_point(|ranked| ranked.cost <= width);
        out.truncate(start + affordable.min(self.settings.max_moves));
        self.network.network.appraise(&summary, &mut self.scratch)
    }

    /// Takes second looks at the moves with the best first scores, and strikes those clauses off.
    /// Any other move has no cost without a look, so it gets one if it may cost at most `width`.
    fn look(
        &mut self,
        calculus: &Calculus,
        context: &Context,
        unifier: &mut Unifier,
        width: f32,
    ) -> Looked {
        let RankingSettings { look_margin, max_looks, rewrites, local_clauses, .. } = self.settings;
        let is_on = |choice: &Choice| match choice {
            Choice::Rewrite(_) | Choice::Generalise(_) => rewrites,
            Choice::Local(_) => local_clauses,
            _ => true,
        };
        let others: Vec<_> = self.observer.other_moves().filter(is_on).collect();
        let (kinds, scores) = self.scores.split_at_mut(Choice::KINDS);
        let query = &self.query[self.query.len() - super::LOOK_WIDTH..];
        let mut looker =
            Looker { observer: &mut self.observer, calculus, context, unifier, differences: None };
        let mut looked = Looked::default();
        let mut features = Features::new();
        let mut look = |choice, first: f32, looked: &mut Looked| {
            features.clear();
            let closes = looker.look(choice, &mut features)?;
            let second =
                if max_looks > 0 { first + self.network.look(&features, query) } else { first };
            looked.moves.push(ScoredMove { choice, first, second });
            looked.closing = looked.closing.or(closes.then_some(choice));
            Some(first)
        };

        // The top score may belong to a clause that does not unify, so one band may not be enough.
        let mut best = others.iter().map(|choice| kinds[choice.kind()]).fold(f32::MIN, f32::max);
        for _ in 0..4 {
            let top = greatest(scores);
            if top < best - look_margin || looked.moves.len() >= max_looks.max(8) {
                break;
            }
            self.order.clear();
            within(scores, top, &(0.0..look_margin), &mut self.order);
            self.order.sort_unstable();
            for index in self.order.iter().map(|&entry| entry as u32 as usize) {
                if scores[index] < best - look_margin || looked.moves.len() >= max_looks.max(8) {
                    break;
                }
                let first = std::mem::replace(&mut scores[index], f32::MIN);
                let choice = clause(self.listed[Choice::KINDS + index]).map(Choice::Clause);
                best = choice
                    .and_then(|choice| look(choice, first, &mut looked))
                    .map_or(best, |first| first.max(best));
            }
        }
        let margin = look_margin + self.settings.further_look_margin;
        for choice in others {
            let behind = best - kinds[choice.kind()];
            if behind <= margin.max(width) {
                let count = looked.moves.len();
                look(choice, kinds[choice.kind()], &mut looked);
                if behind > margin {
                    looked.remote.extend(looked.moves.drain(count..));
                }
            }
        }
        looked
    }

    /// Sums up a ranking for the critic. Stored weights depend on the order and the scale.
    fn summary(
        &self,
        context: &Context,
        moves: &[RankedMove],
        totals: [f32; 2],
    ) -> [f32; CLAUSE_SUMMARY] {
        let mut summary = [0.0; CLAUSE_SUMMARY];
        let mut entropy = 0.0;
        let mut shares = [0.0; 3];
        let (traits, rest) = summary.split_at_mut(CLAUSE_TRAITS);
        let (kinds, scalars) = rest.split_at_mut(CLAUSE_PRECEDENTS);
        let likely = &moves[..moves.partition_point(|ranked| ranked.cost < 4.0)];
        for &RankedMove { choice, cost } in likely {
            let (Move::Clause(choice), chance) = (choice, (-cost).exp()) else { continue };
            entropy += chance * cost;
            match choice {
                Choice::Clause(_) => traits
                    .iter_mut()
                    .zip(self.columns.traits(column(choice)))
                    .for_each(|(mean, it)| *mean += chance * it),
                Choice::Fact(_) | Choice::Local(_) | Choice::Assumed(_) => shares[0] += chance,
                Choice::Rewrite(_) | Choice::Generalise(_) => shares[1] += chance,
                _ => shares[2] += chance,
            }
        }
        let observer = &self.observer;
        let terms = &context.terms;
        for kind in bits(observer.kinds) {
            kinds[kind] = 1.0;
        }
        let [first, second, third] = observer.evidence.map(|it| it / 5.0);
        let size = f32::from(terms[observer.formula].size);
        scalars.copy_from_slice(&[
            totals[0].clamp(-30.0, 30.0) / 5.0,
            (totals[1] - totals[0]).clamp(-30.0, 30.0),
            entropy,
            moves.first().map_or(5.0, |best| best.cost),
            (likely.len() as f32).ln_1p(),
            (self.listed.len() as f32).ln() / 3.0,
            first,
            second,
            third,
            size.ln() / 2.0,
            (size / f32::from(terms[context.goal].size)).ln(),
            (observer.situation.goal.variables as f32).ln_1p(),
            f32::from(terms[observer.list].open),
            shares[0],
            shares[1],
            shares[2],
        ]);
        summary
    }
}

/// The log of the sum of the exponentials.
fn log_total(scores: impl Iterator<Item = f32> + Clone) -> f32 {
    let top = scores.clone().fold(-1e9, f32::max);
    top + scores.map(|score| (score - top).exp()).sum::<f32>().max(1.0).ln()
}
