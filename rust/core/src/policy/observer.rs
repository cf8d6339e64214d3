//! All that the policy is told about a goal, in training and in search alike.

use std::sync::Arc;

use super::features::{Consequent, GoalFeatures};
use super::leads::Leads;
use super::precedents::{Nearby, Precedents, keys};
use super::{Neighbourhood, Precedent};
use crate::solver::Situation;
use crate::term::{Context, Terms, Theory};

/// Observes the goals of one theorem.
pub struct Observer<'a> {
    pub neighbourhood: Arc<Neighbourhood<'a>>,
    /// Those of the latest goal, whether or not their lemmas apply.
    pub precedents: Vec<Precedent>,
    /// A bit for each kind of precedent among them.
    pub kinds: u64,
    /// The evidence of the latest goal's best leads.
    pub evidence: [f32; 3],
    theory: &'a Theory,
    all_precedents: &'a Precedents,
    nearby: Nearby,
    features: GoalFeatures,
    leads: Leads,
}

impl<'a> Observer<'a> {
    /// `rows` is the size of the table of embeddings, a power of two.
    pub fn new(neighbourhood: Arc<Neighbourhood<'a>>, context: &Context, rows: usize) -> Self {
        let library = neighbourhood.library;
        let theory = &*library.theory;
        let all_precedents = &library.tables.precedents;
        Self {
            leads: Leads::new(theory, context, &neighbourhood, neighbourhood.leading(0.0)),
            features: GoalFeatures::new(theory, context, rows),
            precedents: Vec::new(),
            kinds: 0,
            evidence: [0.0; 3],
            nearby: all_precedents.nearby(context.theorem, neighbourhood.nearby_proofs()),
            all_precedents,
            neighbourhood,
            theory,
        }
    }

    /// Takes up another context of the same theorem, with leads from the lemmas above this weight.
    pub(super) fn restart(&mut self, context: &Context, rows: usize, least_weight: f32) {
        self.leads = Leads::new(
            self.theory,
            context,
            &self.neighbourhood,
            self.neighbourhood.leading(least_weight),
        );
        self.features = GoalFeatures::new(self.theory, context, rows);
    }

    /// Finds the precedents for `situation`, and returns the distinct rows that it uses.
    pub fn observe(&mut self, terms: &Terms, situation: Situation) -> &[u32] {
        self.precedents.clear();
        let last = Consequent::of(self.theory, terms, situation.goal.term);
        let keys = keys(terms, situation, last);
        self.kinds = self.all_precedents.find(keys, &mut self.nearby, &mut self.precedents);
        let leads = self.leads.find(self.theory, terms, situation.goal.term);
        self.evidence =
            std::array::from_fn(|rank| leads.get(rank).map_or(0.0, |lead| lead.1.evidence));
        self.features.extract(self.theory, terms, situation, last, leads, self.kinds)
    }
}
