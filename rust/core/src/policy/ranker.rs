//! Ranks the moves at a goal.

use std::sync::Arc;

use super::network::Scratch;
use super::scores::{greatest, within};
use super::vectors::Vectors;
use super::{
    Appraisal, Library, Network, Observer, PRECEDENTS, Precedent, SUMMARY, Situation, TRAITS,
};
use crate::index::{Goal, LemmaSet, Unifier};
use crate::term::{Context, LemmaId, bits};

/// The most moves that a goal keeps.
const KEPT: usize = 400;
/// Moves this many nats behind the best are dropped.
const HOPELESS: f32 = 14.0;
/// Moves this many nats behind the best add too little to the softmax to be worth unifying now.
const NEGLIGIBLE: f32 = 4.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Lemma(LemmaId),
    /// A hypothesis of the theorem, by its place in the context.
    Hypothesis(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub choice: Move,
    /// The negative log probability.
    pub cost: f32,
}

pub struct Policy {
    pub library: Arc<Library>,
    pub network: Arc<Network>,
}

#[derive(Clone, Copy)]
struct Slot {
    /// A lemma's number among the vectors, or [`UNSEEN`].
    row: u32,
    /// The score from its precedents. It is zero between calls.
    bonus: f32,
}

const UNSEEN: u32 = u32::MAX;

/// The policy in the search for one theorem.
pub struct Ranker<'a> {
    policy: &'a Policy,
    observer: Observer<'a>,
    /// The learned row and the traits of each lemma met so far, after the one for hypotheses.
    vectors: Vectors,
    /// By lemma.
    slots: Vec<Slot>,
    scratch: Scratch,
    query: Vec<f32>,
    set: LemmaSet,
    lemmas: Vec<LemmaId>,
    listed: Vec<u32>,
    scores: Vec<f32>,
    order: Vec<u64>,
}

impl<'a> Ranker<'a> {
    pub fn new(policy: &'a Policy, context: &Context) -> Self {
        let Policy { library, network } = policy;
        let mut slots = vec![Slot { row: UNSEEN, bonus: 0.0 }; library.end().index() + 1];
        let mut vectors = Vectors::new(TRAITS + network.lemma_width());
        slots[library.end().index()].row = vectors.push(&[0.0; TRAITS], network.hypothesis_row());
        Self {
            policy,
            observer: Observer::new(library, context, network.rows()),
            vectors,
            slots,
            scratch: Scratch::default(),
            query: Vec::new(),
            set: LemmaSet::default(),
            lemmas: Vec::new(),
            listed: Vec::new(),
            scores: Vec::new(),
            order: Vec::new(),
        }
    }

    /// The scores of `lemmas` in `situation`. [`Library::end`] stands for using a hypothesis.
    pub fn score(&mut self, context: &Context, situation: Situation, lemmas: &[LemmaId]) -> &[f32] {
        let Policy { library, network } = self.policy;
        let features = self.observer.observe(&context.terms, situation);
        network.query(features, &mut self.scratch, &mut self.query);
        let (dense, sparse) = self.query.split_at(network.lemma_width() + TRAITS);

        for &Precedent { lemma, kind, strength } in &self.observer.precedents {
            self.slots[lemma.index()].bonus += sparse[kind as usize] * strength;
        }
        self.scores.clear();
        self.scores.extend(lemmas.iter().map(|lemma| self.slots[lemma.index()].bonus));
        for precedent in &self.observer.precedents {
            self.slots[precedent.lemma.index()].bonus = 0.0;
        }

        self.listed.clear();
        self.listed.extend(lemmas.iter().map(|lemma| self.slots[lemma.index()].row));
        if self.listed.contains(&UNSEEN) {
            // All rows are looked up before any is used, so that their cache misses overlap.
            let unseen = self.listed.iter_mut().zip(lemmas).filter(|(row, _)| **row == UNSEEN);
            let unseen: Vec<_> = unseen
                .map(|(row, &lemma)| (row, lemma, network.lemma_row(library.theory[lemma].key)))
                .collect();
            for (row, lemma, learned) in unseen {
                let traits = self.observer.neighbourhood.traits(lemma);
                *row = self.vectors.push(&traits, learned.unwrap_or_default());
                self.slots[lemma.index()].row = *row;
            }
        }
        let (learned, traits) = dense.split_at(network.lemma_width());
        self.vectors.add_products(&self.listed, traits, learned, &mut self.scores);
        &self.scores
    }

    /// Appends the moves at a goal to `out`, cheapest first: at least those that cost at most
    /// `horizon`. An improbable one may fail to apply.
    ///
    /// If a lemma without hypotheses proves a ground goal, that is the only move, and it is free.
    pub fn rank(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        situation: Situation,
        horizon: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        let (library, goal) = (&*self.policy.library, situation.goal);
        library.index.candidates(context, goal.term, &mut self.set);
        let closes = |&lemma: &LemmaId| unifier.applies(context, &library.theory[lemma], goal);
        let facts = if goal.variables == 0 { &library.tables.facts[..] } else { &[] };
        if let Some(lemma) = self.set.among(facts.iter().copied()).find(closes) {
            out.push(RankedMove { choice: Move::Lemma(lemma), cost: 0.0 });
            return Appraisal::default();
        }
        let mut lemmas = std::mem::take(&mut self.lemmas);
        self.set.list(&mut lemmas);
        lemmas.push(library.end());
        self.score(context, situation, &lemmas);
        let start = out.len();
        let log_total = self.select(context, unifier, goal, &lemmas, horizon, out);
        self.lemmas = lemmas;
        let summary = self.summarise(context, goal, &out[start..], log_total);
        out.truncate(start + out[start..].partition_point(|candidate| candidate.cost <= horizon));
        self.policy.network.appraise(&summary, &mut self.scratch)
    }

    /// Appends all that the critic read of the latest goal.
    pub fn critic_inputs(&self, out: &mut Vec<f32>) {
        self.scratch.critic_inputs(out);
    }

    /// Sums up a ranking for the critic. Stored weights depend on the order and scale.
    fn summarise(
        &self,
        context: &Context,
        goal: Goal,
        moves: &[RankedMove],
        log_total: f32,
    ) -> [f32; SUMMARY] {
        let (mut summary, mut entropy) = ([0.0; SUMMARY], 0.0);
        let (traits, rest) = summary.split_at_mut(TRAITS);
        let (kinds, scalars) = rest.split_at_mut(PRECEDENTS);
        let likely = &moves[..moves.partition_point(|candidate| candidate.cost < NEGLIGIBLE)];
        for &RankedMove { choice, cost } in likely {
            let chance = (-cost).exp();
            entropy += chance * cost;
            if let Move::Lemma(lemma) = choice {
                let own = self.vectors.get(self.slots[lemma.index()].row);
                traits.iter_mut().zip(own).for_each(|(mean, value)| *mean += chance * value);
            }
        }
        bits(self.observer.kinds).for_each(|kind| kinds[kind] = 1.0);
        let [first, second, third] = self.observer.evidence.map(|evidence| evidence / 5.0);
        let size = f32::from(context.terms[goal.term].size);
        scalars.copy_from_slice(&[
            log_total.max(-30.0) / 5.0,
            (greatest(&self.scores) - log_total).min(10.0) / 3.0,
            entropy,
            moves.first().map_or(5.0, |best| best.cost),
            (likely.len() as f32).ln_1p(),
            (self.scores.len() as f32).ln() / 3.0,
            first,
            second,
            third,
            size.ln() / 2.0,
            (size / f32::from(context.terms[context.goal].size)).ln(),
            (goal.variables as f32).ln_1p(),
        ]);
        summary
    }

    /// Goes through the scores from the top, and turns those near enough into costs. Returns the
    /// log of the softmax's total.
    fn select(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        goal: Goal,
        lemmas: &[LemmaId],
        horizon: f32,
        out: &mut Vec<RankedMove>,
    ) -> f32 {
        let (library, start) = (&*self.policy.library, out.len());
        let (top, width) = (greatest(&self.scores), horizon.clamp(NEGLIGIBLE, HOPELESS));
        // The top score may belong to a lemma that does not unify, so one band may not be enough.
        let (mut band, mut total) = (0.0..width + 1.0, 0.0);
        while !band.is_empty() {
            self.order.clear();
            within(&self.scores, top, &band, &mut self.order);
            self.order.sort_unstable();
            for &entry in &self.order {
                let (lemma, cost) =
                    (lemmas[entry as u32 as usize], f32::from_bits((entry >> 32) as u32));
                let (before, behind) =
                    (out.len(), out.get(start).map_or(0.0, |best| cost - best.cost));
                if behind > width || before - start >= KEPT {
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
            band =
                band.end..out.get(start).map_or(band.end, |best| best.cost).min(HOPELESS) + width;
        }
        let shift = total.ln();
        out[start..].iter_mut().for_each(|candidate| candidate.cost += shift);
        top + shift
    }
}
