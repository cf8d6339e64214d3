//! All that the policy is told about a goal of the clause view, in training and in search alike.

use super::features::{add_choices, add_context, bare, keys};
use super::neighbourhood::ClauseNeighbourhood;
use crate::index::{Goal, IdSet, Situation, Unifier};
use crate::logic::{ClauseId, Form, ScopeId};
use crate::policy::features::{Consequent, GoalFeatures};
use crate::policy::leads::Leads;
use crate::policy::{PRECEDENTS, Precedent};
use crate::rules::{Calculus, Choice, Site};
use crate::term::{Bound, Context, TermId, Theory, bits};

/// If more clauses than this fit a goal, only the familiar ones are candidates.
const CROWDED: usize = 2500;

/// Observes the goals of one theorem. Its public fields describe the latest.
pub struct ClauseObserver<'a> {
    pub neighbourhood: ClauseNeighbourhood<'a>,
    pub situation: Situation,
    /// The goal's formula, its assumptions, and the number of its scope.
    pub formula: TermId,
    pub list: TermId,
    pub scope: ScopeId,
    /// The clauses that may apply, in order.
    pub candidates: Vec<ClauseId>,
    /// The other moves, apart from those at `sites`.
    pub choices: Vec<Choice>,
    pub sites: Vec<Site>,
    pub precedents: Vec<Precedent>,
    /// A bit for each kind of precedent among them.
    pub kinds: u64,
    /// The evidence of the best leads.
    pub evidence: [f32; 3],
    pub(super) leads: Leads,
    pub(super) theory: &'a Theory,
    features: GoalFeatures,
    set: IdSet<ClauseId>,
}

impl<'a> ClauseObserver<'a> {
    /// `rows` is the size of the table of embeddings, a power of two.
    pub fn new(
        theory: &'a Theory,
        neighbourhood: ClauseNeighbourhood<'a>,
        context: &Context,
        rows: usize,
    ) -> Self {
        let catalogue = &neighbourhood.tables.catalogue;
        let likely = neighbourhood.likely.iter().filter_map(|&(clause, weight)| {
            let form = &catalogue[catalogue.leading(context, clause)?];
            Some((&theory[form.lemma], form.conclusion, weight))
        });
        Self {
            leads: Leads::new(theory, context, &neighbourhood.lemmas, likely),
            features: GoalFeatures::new(theory, context, rows),
            situation: Situation { goal: Goal::ground(context.goal), ancestry: Default::default() },
            neighbourhood,
            theory,
            formula: TermId::default(),
            list: TermId::default(),
            scope: ScopeId::default(),
            candidates: Vec::new(),
            choices: Vec::new(),
            sites: Vec::new(),
            precedents: Vec::new(),
            kinds: 0,
            evidence: [0.0; 3],
            set: IdSet::default(),
        }
    }

    /// Takes up a goal. If a clause without conditions proves it as it stands, returns that clause.
    pub fn begin(
        &mut self,
        calculus: &mut Calculus,
        context: &mut Context,
        unifier: &mut Unifier,
        situation: Situation,
    ) -> Option<ClauseId> {
        let (list, bare) = bare(&context.terms, situation);
        (self.situation, self.list, self.formula) = (situation, list, bare.goal.term);
        self.scope = calculus.facts.scope_of(context, list);
        let tables = self.neighbourhood.tables;
        let terms = &context.terms;
        tables.catalogue.index.candidates_among(
            &self.neighbourhood.active,
            terms,
            self.formula,
            &mut self.set,
        );
        let unconditional = if terms[self.formula].open { &[] } else { &tables.unconditional[..] };
        self.set.among(unconditional.iter().copied()).find(|&clause| {
            let checkpoint = unifier.checkpoint();
            let applies = self.unify(calculus, context, unifier, clause).is_some();
            unifier.undo(checkpoint);
            applies
        })
    }

    /// Unifies a clause with the goal. It gives the form, and where the variables of its lemma start.
    #[inline]
    pub(super) fn unify(
        &self,
        calculus: &Calculus<'_>,
        context: &Context,
        unifier: &mut Unifier,
        clause: ClauseId,
    ) -> Option<(&'a Form, u32)> {
        let catalogue = &*self.neighbourhood.tables.catalogue;
        let form = &catalogue[catalogue.leading(context, clause)?];
        if form.is_flipped && calculus.facts.equation(context, self.formula).is_none() {
            return None;
        }
        let lemma = &self.theory[form.lemma];
        let from = unifier.conditions.height();
        let goal = Bound::new(self.formula, unifier.bindings.fresh(self.situation.goal.variables));
        let base = unifier.bindings.fresh(lemma.variables.len());
        if !form.unify_conclusion(&context.terms, &mut unifier.bindings, base, goal) {
            return None;
        }
        unifier.conditions.add_lemma(lemma, base);
        unifier.conditions.hold(from, context, &unifier.bindings).then_some((form, base))
    }

    /// Finds the moves and the precedents of the goal, and returns the distinct rows that it uses.
    pub fn observe(
        &mut self,
        calculus: &mut Calculus,
        context: &mut Context,
        unifier: &mut Unifier,
    ) -> &[u32] {
        if self.set.count() > CROWDED {
            self.set.intersect(&self.neighbourhood.familiar);
        }
        self.set.list(&mut self.candidates);
        self.choices.clear();
        calculus.choices(context, unifier, self.situation.goal, &mut self.choices);
        crate::rules::sites(&mut calculus.facts, context, self.formula, &mut self.sites);

        let theory = self.theory;
        let terms = &context.terms;
        self.precedents.clear();
        self.kinds = self
            .neighbourhood
            .precedents(keys(theory, terms, self.situation), &mut self.precedents);
        let leads = self.leads.find(theory, terms, self.formula);
        self.evidence =
            std::array::from_fn(|rank| leads.get(rank).map_or(0.0, |lead| lead.1.evidence));
        let (_, situation) = bare(terms, self.situation);
        let consequent = Consequent::of(theory, terms, self.formula);
        self.features.extract(theory, terms, situation, consequent, leads, self.kinds);
        for kind in bits(self.kinds >> PRECEDENTS) {
            self.features.add_other(8, kind as u32, 0);
        }
        add_context(&mut self.features, calculus, terms, self.list, self.scope, self.formula);
        add_choices(&mut self.features, &self.choices);
        self.features.rows()
    }

    /// All moves at the goal but the clauses.
    pub fn other_moves(&self) -> impl Iterator<Item = Choice> {
        let places = || self.sites.iter().map(|site| site.place);
        self.choices
            .iter()
            .copied()
            .chain(places().map(Choice::Rewrite))
            .chain(places().map(Choice::Generalise))
    }
}
