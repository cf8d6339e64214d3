//! The policy as the solver's ranker.

use std::sync::Arc;

use super::clauses::{ClauseNetwork, ClauseScorer};
use super::{Library, Neighbourhood, Network, Scorer};
use crate::index::{Index, LemmaSet, Unifier};
use crate::logic::{Advice, Catalogue, NearbySteps};
use crate::rules::Calculus;
use crate::settings::{RankingSettings, Settings};
use crate::solver::{Appraisal, Move, RankedMove, Ranker, RankerFactory, Situation};
use crate::term::{Context, LemmaId, Theory};

pub struct Policy {
    pub library: Arc<Library>,
    pub network: Arc<Network>,
    /// A model of format version 1 has no network for the clause view.
    pub clauses: Option<Arc<ClauseNetwork>>,
}

impl RankerFactory for Policy {
    fn theory(&self) -> &Theory {
        &self.library.theory
    }

    fn index(&self) -> &Index {
        &self.library.index
    }

    fn catalogue(&self) -> &Catalogue {
        &self.library.catalogue
    }

    fn ranks_clauses(&self) -> bool {
        self.clauses.is_some() && self.library.has_clauses()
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
    neighbourhood: Option<Arc<Neighbourhood<'a>>>,
    scorer: Option<Scorer<'a>>,
    /// Set while the scorer knows only an earlier search: the least weight of a lemma that is to
    /// give leads in this one.
    restart: Option<f32>,
    /// The same for the clause view, and whether it knows only an earlier search.
    clause_scorer: Option<ClauseScorer<'a>>,
    clauses_are_stale: bool,
    /// Whether the latest goal belonged to the clause view.
    ranked_clauses: bool,
}

impl<'a> PolicyRanker<'a> {
    pub fn new(policy: &'a Policy, settings: RankingSettings) -> Self {
        Self {
            policy,
            settings,
            set: LemmaSet::default(),
            neighbourhood: None,
            scorer: None,
            restart: None,
            clause_scorer: None,
            clauses_are_stale: false,
            ranked_clauses: false,
        }
    }

    fn clause_scorer(&mut self, context: &Context) -> Option<&mut ClauseScorer<'a>> {
        if std::mem::take(&mut self.clauses_are_stale) {
            self.clause_scorer = self.clause_scorer.take().map(|scorer| scorer.restart(context));
        }
        let library = &*self.policy.library;
        let network = self.policy.clauses.as_deref()?;
        let tables = library.clauses.as_deref()?;
        Some(self.clause_scorer.get_or_insert_with(|| {
            let lemmas = shared(&mut self.neighbourhood, library, context);
            ClauseScorer::new(lemmas, tables, network, context, self.settings)
        }))
    }
}

/// The neighbourhood that the other view has made, or else a new one.
fn shared<'a>(
    made: &mut Option<Arc<Neighbourhood<'a>>>,
    library: &'a Library,
    context: &Context,
) -> Arc<Neighbourhood<'a>> {
    Arc::clone(made.get_or_insert_with(|| Neighbourhood::new(library, context)))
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
        let library = &*self.policy.library;
        let goal = situation.goal;
        self.ranked_clauses = false;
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
        let scorer = self.scorer.get_or_insert_with(|| {
            let neighbourhood = shared(&mut self.neighbourhood, library, context);
            Scorer::new(self.policy, neighbourhood, context, self.settings)
        });
        scorer.rank_among(context, unifier, situation, &self.set, max_cost, out)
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
        self.ranked_clauses = true;
        let scorer = self.clause_scorer(context);
        scorer.map_or_else(Appraisal::default, |it| {
            it.rank(calculus, context, unifier, situation, max_cost, out)
        })
    }

    fn advice(&mut self, context: &Context) -> Advice {
        self.clause_scorer(context).map_or_else(Advice::default, |scorer| scorer.advice())
    }

    fn nearby_steps(&mut self, context: &Context, bytes: usize) -> NearbySteps {
        let library = &*self.policy.library;
        let theorems = self.clause_scorer(context).map(|scorer| scorer.nearby_theorems());
        library.steps_of(&theorems.unwrap_or_default(), bytes)
    }

    fn critic_inputs(&self, out: &mut Vec<f32>) {
        match self.ranked_clauses {
            true => self.clause_scorer.iter().for_each(|scorer| scorer.critic_inputs(out)),
            false => self.scorer.iter().for_each(|scorer| scorer.critic_inputs(out)),
        }
    }

    fn restart(&mut self, is_brief: bool) {
        self.neighbourhood = None;
        self.clauses_are_stale = true;
        self.restart = Some(if is_brief { self.settings.brief_lead_weight } else { 0.0 });
    }
}
