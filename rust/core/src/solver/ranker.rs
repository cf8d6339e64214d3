//! The seam between the solver and a model: a goal goes in, and its moves come out with costs.

use crate::clauses::{Catalogue, Choice, ClauseId, View};
use crate::database::LabelId;
use crate::index::{Index, Situation, Unifier};
use crate::settings::Settings;
use crate::term::{Context, LemmaId, TermId, Theory};

/// A model that can rank moves for the theorems of one database. All threads share it.
pub trait RankerFactory: Send + Sync {
    fn theory(&self) -> &Theory;

    fn index(&self) -> &Index;

    /// The database's clauses, if the model can rank the moves of the clause view.
    fn catalogue(&self) -> Option<&Catalogue> {
        None
    }

    /// A ranker for the goals of the context's theorem, on one thread.
    fn ranker(&self, context: &Context, settings: &Settings) -> Box<dyn Ranker + '_>;
}

pub trait Ranker {
    /// Appends the moves at a goal to `out`, cheapest first: at least those that cost at most
    /// `max_cost`. It may list only lemmas that the context may use, but they need not all apply.
    ///
    /// If a lemma without hypotheses proves a ground goal, that should be the only move.
    fn rank(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        situation: Situation,
        max_cost: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal;

    /// The same for a goal of the clause view. It is called only if the model has a catalogue.
    fn rank_clauses(
        &mut self,
        _view: &mut View,
        _context: &mut Context,
        _unifier: &mut Unifier,
        _situation: Situation,
        _max_cost: f32,
        _out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        Appraisal::default()
    }

    /// The clauses by which the clause view should derive facts, the best first.
    fn forward_clauses(&mut self, _context: &Context) -> Vec<ClauseId> {
        Vec::new()
    }

    /// Appends all that a critic read of the latest goal that needed scores, to train one.
    fn critic_inputs(&self, _out: &mut Vec<f32>) {}

    /// Makes ready for another search within the same theorem, whose context has other terms, and
    /// may have another goal and other hypotheses. For a search that `is_brief`, a quick start
    /// matters more than the best ranking.
    fn restart(&mut self, _is_brief: bool) {}
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Lemma(LemmaId),
    /// A hypothesis of the theorem, by its place in the context.
    Hypothesis(u32),
    /// A further attempt by a tactic, given by its place in the search's list. The solver adds
    /// these itself.
    Tactic(u32),
    /// A move of the clause view, or the one that leads there.
    Clause(Choice),
}

impl Move {
    /// The label of the lemma or the hypothesis that it cites, if it is a move of the lemma view.
    pub fn label(self, theory: &Theory, context: &Context) -> Option<LabelId> {
        match self {
            Self::Lemma(lemma) => Some(theory[lemma].label),
            Self::Hypothesis(place) => Some(context.hypotheses[place as usize].0),
            Self::Tactic(_) | Self::Clause(_) => None,
        }
    }

    /// The name of a move that a ranker has listed at `goal`.
    pub fn name(
        self,
        theory: &Theory,
        (view, context): (Option<&mut View>, &mut Context),
        goal: TermId,
    ) -> String {
        match (self, view) {
            (Self::Clause(choice), Some(view)) => view.name(context, goal, choice),
            _ => self.plain_name(theory, context),
        }
    }

    /// The same in the lemma view. An earlier step that serves as a hypothesis has no label.
    pub fn plain_name(self, theory: &Theory, context: &Context) -> String {
        match (self, self.label(theory, context)) {
            (_, Some(label)) if label.index() < theory.database.statement_count() => {
                theory.database.label(label).to_owned()
            }
            (Self::Hypothesis(place), _) => {
                let formula = context.hypotheses[place as usize].1;
                format!("(fact: {})", theory.spell(&context.terms, formula))
            }
            _ => unreachable!("a ranker of the lemma view lists only lemmas and hypotheses"),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub choice: Move,
    /// The negative log probability.
    pub cost: f32,
}

/// What a ranker says of a goal itself: how to correct the odds of the move that led to it. The
/// default leaves costs as they are.
#[derive(Clone, Copy, Debug, Default)]
pub struct Appraisal {
    pub offset: f32,
    pub slope: f32,
    /// Whether the goal's only move closes it without search.
    pub is_outright: bool,
}

/// The odds on a move count for at most this many nats.
const MAX_LOG_ODDS: f32 = 5.0;

/// The log odds of a move that costs `cost`.
pub fn log_odds(cost: f32) -> f32 {
    (-cost.max(1e-6).exp_m1().ln()).clamp(-30.0, MAX_LOG_ODDS)
}

impl Appraisal {
    /// The new cost of a move that leads to this goal.
    pub fn correct(self, cost: f32) -> f32 {
        (-(self.offset + (1.0 + self.slope) * log_odds(cost))).exp().ln_1p()
    }
}
