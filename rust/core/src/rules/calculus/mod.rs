//! The rules at work in one search, on one thread. The solver and the environment both make their
//! moves here, and name no particular rule.
//!
//! `deciding` asks the procedures, `thorough` those that search, and `plans` asks for the frame of a
//! proof. `application` makes a move, `pose` turns its conditions into goals in the `order` that
//! suits them, `eigenvariables` names the variables that they bring in, and `names` spells it for people and programs.

mod application;
mod deciding;
mod eigenvariables;
mod moves;
mod names;
mod order;
mod plans;
mod pose;
mod thorough;

pub use application::{Application, Maker};
pub(super) use application::{Conclusion, Need};
pub use deciding::{Reduction, Ruling};
pub use moves::{Choice, Move, RankedMove};
pub use order::{next_hypothesis, sequent_limit, size_limit};
use rustc_hash::FxHashMap;

use super::Rules;
use super::reasoner::Memo;
use crate::index::Index;
use crate::logic::{Catalogue, ClauseId, Facts};
use crate::proof::Outline;
use crate::settings::Settings;
use crate::term::{Context, TermId, Theory};

/// What a calculus needs besides its theorem.
#[derive(Clone, Copy)]
pub struct Setup<'a> {
    pub theory: &'a Theory,
    pub index: &'a Index,
    pub catalogue: &'a Catalogue,
    pub rules: Rules<'a>,
    pub settings: &'a Settings,
    /// Whether goals may go to the clause view, if the theorem has the glue for that.
    pub uses_clauses: bool,
}

pub struct Calculus<'a> {
    pub facts: Facts<'a>,
    pub has_clause_view: bool,
    /// The fuel that the procedures have burnt, so that the search can share out its time.
    pub fuel_burnt: u64,
    setup: Setup<'a>,
    memo: Memo,
    /// The goals at which the procedures may do more.
    attempts: FxHashMap<TermId, deciding::Attempt>,
    /// The goals that the thorough rules have tried, and the fuel that those below the root took.
    thoroughness: FxHashMap<TermId, thorough::Thoroughness>,
    burnt_below: u64,
    /// How much probability the policy has given each clause in this search.
    favour: FxHashMap<ClauseId, f32>,
    /// By goal and rule: what its plan leaves, if it has one.
    plans: FxHashMap<(TermId, u8), Option<Reduction>>,
    /// A list with one more assumption, and a sequent, each made of work variables zero and one.
    templates: [TermId; 2],
}

impl<'a> Calculus<'a> {
    pub fn new(setup: Setup<'a>, context: &mut Context, outline: &'a Outline) -> Self {
        let facts = Facts::new(setup.theory, setup.catalogue, context, outline);
        let has_clause_view = setup.uses_clauses && facts.abilities(context).glue;
        let grammar = &setup.theory.grammar;
        let terms = &mut context.terms;
        let [first, second] = [0, 1].map(|number| grammar.work(terms, grammar.formula, number));
        Self {
            has_clause_view,
            facts,
            fuel_burnt: 0,
            setup,
            memo: Memo::default(),
            attempts: FxHashMap::default(),
            thoroughness: FxHashMap::default(),
            burnt_below: 0,
            favour: FxHashMap::default(),
            plans: FxHashMap::default(),
            templates: [terms.assume(first, second), terms.sequent(first, second)],
        }
    }

    pub fn settings(&self) -> &'a Settings {
        self.setup.settings
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.facts.bytes() + self.memo.bytes() + 64 * self.attempts.len()
    }

    /// The moves at a ground goal that no policy lists: to the procedures, and to the other view.
    pub fn fixed_moves(&self, context: &Context, goal: TermId) -> impl Iterator<Item = RankedMove> {
        let decide = self.attempts.get(&goal).map(|it| (Move::Decide, it.cost));
        // The search's own goal has been to the lemma view already.
        let is_back = context.terms.as_sequent(goal).is_some_and(|[_, it]| it == context.goal);
        let may_switch = self.has_clause_view && !context.terms[goal].open && !is_back;
        let switch = may_switch.then(|| (Move::SWITCH, self.switch_cost(context, goal)));
        let moves = decide.into_iter().chain(switch).filter(|(_, cost)| cost.is_finite());
        moves.map(|(choice, cost)| RankedMove { choice, cost })
    }

    /// The cost of taking a goal to the other view.
    pub fn switch_cost(&self, context: &Context, goal: TermId) -> f32 {
        let costs = &self.setup.settings.views;
        if context.terms.as_sequent(goal).is_some() {
            costs.to_lemmas
        } else if goal == context.goal {
            costs.to_clauses_at_root
        } else {
            costs.to_clauses
        }
    }
}
