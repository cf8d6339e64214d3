//! Ranks the moves at a goal.

use std::sync::Arc;

use super::network::{Scratch, add_products};
use super::{GoalFeatures, Library, Neighbourhood, Network, Situation, TRAITS};
use crate::index::{RuleSet, Unifier};
use crate::term::{Context, RuleId};

/// The most moves that a goal keeps.
const KEPT: usize = 400;
/// Moves this many nats behind the best are dropped.
const HOPELESS: f32 = 14.0;
/// Moves this many nats behind the best add too little to the softmax to be worth unifying now.
const NEGLIGIBLE: f32 = 5.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Rule(RuleId),
    /// A hypothesis of the theorem, by its place in the context.
    Hypothesis(u32),
}

#[derive(Clone, Copy, Debug)]
pub struct Candidate {
    pub choice: Move,
    /// The negative log probability.
    pub cost: f32,
}

pub struct Policy {
    pub library: Arc<Library>,
    pub network: Arc<Network>,
}

/// The policy in the search for one theorem.
pub struct Ranker<'a> {
    policy: &'a Policy,
    features: GoalFeatures,
    neighbourhood: Neighbourhood<'a>,
    /// The learned row and the traits of each rule met so far, after the one for hypotheses.
    matrix: Vec<f32>,
    /// By rule: its row of `matrix`, or zero if it has none yet.
    rows: Vec<u32>,
    /// By rule: the score from its precedents. All zero between calls.
    bonus: Vec<f32>,
    scratch: Scratch,
    query: Vec<f32>,
    set: RuleSet,
    rules: Vec<RuleId>,
    listed: Vec<u32>,
    scores: Vec<f32>,
    order: Vec<u64>,
}

impl<'a> Ranker<'a> {
    pub fn new(policy: &'a Policy, context: &Context) -> Self {
        let Policy { library, network } = policy;
        let count = library.end().index() + 1;
        Self {
            policy,
            features: GoalFeatures::new(&library.theory, context, network.rows()),
            neighbourhood: Neighbourhood::new(library, context.theorem),
            matrix: [network.hypothesis_row(), &[0.0; TRAITS]].concat(),
            rows: vec![0; count],
            bonus: vec![0.0; count],
            scratch: Scratch::default(),
            query: Vec::new(),
            set: RuleSet::default(),
            rules: Vec::new(),
            listed: Vec::new(),
            scores: Vec::new(),
            order: Vec::new(),
        }
    }

    /// The scores of `rules` in `situation`. [`Library::end`] stands for using a hypothesis.
    pub fn score(&mut self, context: &Context, situation: Situation, rules: &[RuleId]) -> &[f32] {
        let Policy { library, network } = self.policy;
        let features = self.features.extract(&library.theory, &context.terms, situation);
        network.query(features, &mut self.scratch, &mut self.query);
        let (dense, sparse) = self.query.split_at(network.rule_width() + TRAITS);

        self.listed.clear();
        self.neighbourhood.precedents(&context.terms, situation, |precedent| {
            self.bonus[precedent.rule.index()] +=
                sparse[precedent.kind as usize] * precedent.strength;
            self.listed.push(precedent.rule.0);
        });
        self.scores.clear();
        self.scores.extend(rules.iter().map(|rule| self.bonus[rule.index()]));
        self.listed.drain(..).for_each(|rule| self.bonus[rule as usize] = 0.0);

        for &rule in rules {
            let row = &mut self.rows[rule.index()];
            if *row == 0 && rule != library.end() {
                *row = (self.matrix.len() / dense.len()) as u32;
                match network.rule_row(library.theory[rule].key) {
                    Some(learned) => self.matrix.extend(learned),
                    None => self.matrix.resize(self.matrix.len() + network.rule_width(), 0.0),
                }
                self.matrix.extend(self.neighbourhood.traits(rule));
            }
            self.listed.push(*row);
        }
        add_products(&self.matrix, &self.listed, dense, &mut self.scores);
        &self.scores
    }

    /// Appends the moves at a goal to `out`, cheapest first. An improbable one may fail to apply.
    ///
    /// If a rule without hypotheses proves a ground goal, that is the only move, and it is free.
    pub fn rank(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        situation: Situation,
        out: &mut Vec<Candidate>,
    ) {
        let (library, goal) = (&*self.policy.library, situation.goal);
        let mut rules = std::mem::take(&mut self.rules);
        library.index.candidates(context, goal.term, &mut self.set);
        rules.clear();
        self.set.iter().for_each(|rule| rules.push(rule));

        let closes = |rule: &&RuleId| {
            library.is_fact(**rule) && unifier.applies(context, &library.theory[**rule], goal)
        };
        if let Some(&rule) = rules.iter().take_while(|_| goal.variables == 0).find(closes) {
            out.push(Candidate { choice: Move::Rule(rule), cost: 0.0 });
        } else {
            rules.push(library.end());
            self.score(context, situation, &rules);
            self.sort_scores();
            self.normalise(context, unifier, situation, &rules, out);
        }
        self.rules = rules;
    }

    /// Fills `order` with the best scores, first the best. The low half of an entry is its index.
    fn sort_scores(&mut self) {
        let top = self.scores.iter().copied().fold(f32::MIN, f32::max);
        self.order.clear();
        for (index, &score) in self.scores.iter().enumerate() {
            // The top score may belong to a rule that does not unify, hence the margin.
            if top - score < HOPELESS + NEGLIGIBLE {
                self.order.push(u64::from((top - score).to_bits()) << 32 | index as u64);
            }
        }
        if self.order.len() > KEPT {
            self.order.select_nth_unstable(KEPT);
            self.order.truncate(KEPT);
        }
        self.order.sort_unstable();
    }

    fn normalise(
        &self,
        context: &Context,
        unifier: &mut Unifier,
        Situation { goal, .. }: Situation,
        rules: &[RuleId],
        out: &mut Vec<Candidate>,
    ) {
        let (library, start) = (&*self.policy.library, out.len());
        let mut total = 0.0;
        for &entry in &self.order {
            let (rule, cost) = (rules[entry as u32 as usize], f32::from_bits((entry >> 32) as u32));
            let behind = out.get(start).map_or(0.0, |best| cost - best.cost);
            let before = out.len();
            if behind > HOPELESS {
                break;
            } else if rule == library.end() {
                let numbered = (0..).zip(&context.hypotheses);
                let fitting =
                    numbered.filter(|(_, stated)| unifier.matches(context, goal, stated.1));
                out.extend(
                    fitting.map(|(index, _)| Candidate { choice: Move::Hypothesis(index), cost }),
                );
            } else if behind > NEGLIGIBLE || unifier.applies(context, &library.theory[rule], goal) {
                out.push(Candidate { choice: Move::Rule(rule), cost });
            }
            if behind <= NEGLIGIBLE {
                total += (out.len() - before) as f32 * (-cost).exp();
            }
        }
        let shift = total.ln();
        out[start..].iter_mut().for_each(|candidate| candidate.cost += shift);
    }
}
