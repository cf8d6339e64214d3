//! The policy as the solver's ranker.

use std::sync::Arc;

use super::{Library, Network, Scorer};
use crate::index::{Index, LemmaSet, Unifier};
use crate::settings::{RankingSettings, Settings};
use crate::solver::{Appraisal, Move, RankedMove, Ranker, RankerFactory, Situation};
use crate::term::{Context, LemmaId, Theory};

pub struct Policy {
    pub library: Arc<Library>,
    pub network: Arc<Network>,
}

impl RankerFactory for Policy {
    fn theory(&self) -> &Theory {
        &self.library.theory
    }

    fn index(&self) -> &Index {
        &self.library.index
    }

    fn ranker(&self, _: &Context, settings: &Settings) -> Box<dyn Ranker + '_> {
        Box::new(PolicyRanker::new(self, settings.ranking))
    }
}

/// The policy in the search for one theorem.
pub struct PolicyRanker<'a> {
    policy: &'a Policy,
    settings: RankingSettings,
    set: LemmaSet,
    /// Making it takes a look at every earlier lemma, so that waits until a goal needs scores.
    scorer: Option<Scorer<'a>>,
    /// Set while the scorer knows only an earlier search: the least weight of a lemma that is to
    /// give leads in this one.
    restart: Option<f32>,
}

impl<'a> PolicyRanker<'a> {
    pub fn new(policy: &'a Policy, settings: RankingSettings) -> Self {
        Self { policy, settings, set: LemmaSet::default(), scorer: None, restart: None }
    }

    /// Appends all that the critic read of the latest goal that needed scores.
    pub fn critic_inputs(&self, out: &mut Vec<f32>) {
        self.scorer.iter().for_each(|scorer| scorer.critic_inputs(out));
    }
}

impl Ranker for PolicyRanker<'_> {
    fn rank(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        situation: Situation,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        let (library, goal) = (&*self.policy.library, situation.goal);
        library.index.candidates(context, goal.term, &mut self.set);
        let closes = |&lemma: &LemmaId| unifier.applies(context, &library.theory[lemma], goal);
        let facts = if goal.variables == 0 { &library.index.without_hypotheses[..] } else { &[] };
        if let Some(lemma) = self.set.among(facts.iter().copied()).find(closes) {
            out.push(RankedMove { choice: Move::Lemma(lemma), cost: 0.0 });
            return Appraisal::default();
        }
        if let (Some(least), Some(scorer)) = (self.restart.take(), &mut self.scorer) {
            scorer.restart(context, least);
        }
        let scorer =
            self.scorer.get_or_insert_with(|| Scorer::new(self.policy, context, self.settings));
        scorer.rank_among(context, unifier, (situation, &self.set), max_cost, out)
    }

    fn restart(&mut self, is_brief: bool) {
        self.restart = Some(if is_brief { self.settings.brief_lead_weight } else { 0.0 });
    }
}
