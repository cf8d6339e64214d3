//! Follows a known proof in the order of a search in the clause view, and lists its decisions.
//!
//! Bindings come from unification alone, so a replay meets the work variables that a search would.
//! A part that no search could follow is taken as given.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use smallvec::{SmallVec, smallvec};

use super::normalise;
use super::plan::{Plan, Planned, PlannedProof, Planner};
use crate::index::{Ancestry, Goal, Index, Situation, Unifier};
use crate::logic::derivation::{Deduction, DeductionId, Derivation, values_for};
use crate::logic::{Catalogue, Facts, FormId};
use crate::proof::{Outline, StepId};
use crate::rules::{self, Application, Calculus, Choice, Ruling, Setup};
use crate::settings::Settings;
use crate::term::{Bound, Context, TermId, Theory};

/// How deep a proof is followed, and the most decisions that it gives.
const MAX_DEPTH: usize = 1000;
const MAX_DECISIONS: usize = 3000;

/// A move that a proof makes.
#[derive(Clone, Copy)]
pub struct ClauseDecision {
    pub situation: Situation,
    pub choice: Choice,
    /// How many moves lie between it and the root.
    pub depth: usize,
    /// Whether it is a clause whose conditions are all facts, or follow from facts in this way.
    pub is_forward: bool,
}

/// Which parts of a proof give decisions.
#[derive(Clone, Copy, PartialEq)]
pub enum Coverage {
    Whole,
    /// Those that a search must choose. A goal that its context closes as soon as it is met has none.
    Searched,
}

/// The decisions in the proof `text` of the context's theorem. No goal has more than `limit` nodes.
pub fn replay(
    calculus: &mut Calculus,
    context: &mut Context,
    text: &[u8],
    limit: usize,
    coverage: Coverage,
) -> Vec<ClauseDecision> {
    let Facts { theory, catalogue, none, .. } = calculus.facts;
    let mut deductions = Vec::new();
    let mut derivation = Derivation::new(theory, catalogue, context, &mut deductions);
    let Some(id) = normalise(&mut derivation, text) else { return Vec::new() };
    let plan =
        Plan { formula: context.goal, way: PlannedProof::Deduction { id, is_flipped: false } };
    let goal = Bound::ground(context.terms.sequent(none, context.goal));
    let mut replay = ClauseReplay {
        calculus,
        context,
        unifier: Unifier::default(),
        deductions: &deductions,
        limit,
        coverage,
        followed: FxHashSet::default(),
        decisions: Vec::new(),
    };
    replay.follow(goal, &plan, Ancestry::ROOT, 0);
    replay.decisions
}

struct ClauseReplay<'a, 'v> {
    calculus: &'a mut Calculus<'v>,
    context: &'a mut Context,
    unifier: Unifier,
    deductions: &'a [Deduction],
    limit: usize,
    coverage: Coverage,
    /// The formulas whose proofs have been followed. Each counts once.
    followed: FxHashSet<(TermId, Option<DeductionId>)>,
    decisions: Vec<ClauseDecision>,
}

impl ClauseReplay<'_, '_> {
    /// Returns whether the goal is a fact, or follows from facts by clauses alone.
    fn follow(&mut self, goal: Bound, plan: &Plan, ancestry: Ancestry, depth: usize) -> bool {
        if let Some(is_forward) = self.decide(goal, plan, ancestry, depth) {
            return is_forward;
        }
        // A search may yet meet this formula once another condition has fixed it.
        let terms = &self.context.terms;
        let bindings = &mut self.unifier.bindings;
        let formula = Bound::new(terms.operands(goal.term)[1], goal.base);
        let mark = bindings.mark();
        let was_open = bindings.solid_size(terms, formula, self.limit).1;
        if !bindings.unify(terms, formula, Bound::ground(plan.formula)) {
            bindings.undo(mark);
        } else if was_open {
            self.decide(goal, plan, ancestry, depth);
        }
        false
    }

    fn decide(
        &mut self,
        posed: Bound,
        plan: &Plan,
        ancestry: Ancestry,
        depth: usize,
    ) -> Option<bool> {
        let term = self.unifier.bindings.canonical(&mut self.context.terms, posed, self.limit)?;
        let goal = Goal { term, variables: self.unifier.bindings.renaming().len() };
        if self.calculus.evident(self.context, term).is_some() {
            return Some(true);
        }
        let [list, formula] = self.context.terms.as_sequent(term)?;
        let scope = self.calculus.facts.scope_of(self.context, list);
        let id = if let PlannedProof::Deduction { id, .. } = plan.way { Some(id) } else { None };
        let is_leaf = self.calculus.facts[scope].position(plan.formula).is_some()
            || id.is_some_and(|id| self.deductions[id.index()].premises.is_empty());
        let is_new = is_leaf || !self.followed.contains(&(plan.formula, id));
        if !is_new || depth >= MAX_DEPTH || self.decisions.len() >= MAX_DECISIONS {
            return None;
        }
        if self.coverage == Coverage::Searched {
            let ruling = self.calculus.examine(self.context, &mut self.unifier, goal, &|| false);
            if matches!(ruling, Ruling::Proved(_)) {
                return Some(false);
            }
        }

        let calculus = &mut *self.calculus;
        let context = &mut *self.context;
        let unifier = &mut self.unifier;
        let mut planner = Planner {
            calculus,
            context,
            unifier,
            deductions: self.deductions,
            goal,
            formula,
            scope,
        };
        let Planned { choice, conditions, values } = planner.plan(plan)?;
        let checkpoint = self.unifier.checkpoint();
        let made = self.calculus.apply(
            self.context,
            &mut self.unifier,
            goal,
            crate::rules::Move::Clause(choice),
        );
        let fits = |made: &Application| {
            made.count() == conditions.len()
                && self.unifier.bindings.unify(&self.context.terms, posed, made.instance)
        };
        let Some(made) = made.filter(fits) else {
            self.unifier.undo(checkpoint);
            return None;
        };
        self.followed.insert((plan.formula, id));
        let number = self.decisions.len();
        let mut is_forward = true;
        self.decisions.push(ClauseDecision {
            situation: Situation { goal, ancestry },
            choice,
            depth,
            is_forward: false,
        });

        let mut premises: SmallVec<[Option<StepId>; 8]> = smallvec![None; made.count()];
        while let Some(slot) = {
            let unsolved = (0..premises.len()).filter(|&slot| premises[slot].is_none());
            self.calculus.next(&self.context.terms, &self.unifier.bindings, &made, unsolved)
        } {
            premises[slot] = Some(StepId::default());
            for (form, values) in values.iter() {
                self.name_eigenvariables(&made, slot, *form, values);
            }
            let below = self.calculus.pose(self.context, &mut self.unifier, &made, slot);
            let ancestry = made.ancestry(ancestry, slot);
            is_forward &= below
                .is_some_and(|below| self.follow(below, &conditions[slot], ancestry, depth + 1));
        }
        // The proof is known to be right, so the steps above need not check these conditions again.
        self.unifier.conditions.truncate(checkpoint.conditions);
        self.decisions[number].is_forward = is_forward && matches!(choice, Choice::Clause(_));
        Some(is_forward && matches!(choice, Choice::Clause(_) | Choice::Fact(_)))
    }

    /// Gives the variables that a search would fix the names that they have in the proof.
    fn name_eigenvariables(
        &mut self,
        made: &Application,
        slot: usize,
        own: FormId,
        known: &[TermId],
    ) {
        let theory = self.calculus.facts.theory;
        let catalogue = self.calculus.facts.catalogue;
        let slots = self.calculus.eigenvariables(self.context, &self.unifier.bindings, made, slot);
        let leading =
            catalogue.leading(self.context, catalogue[own].clause).filter(|_| !slots.is_empty());
        let Some(form) = leading else { return };
        let values = values_for(theory, catalogue, form, own, known);
        let lemma = &theory[catalogue[form].lemma];
        let mark = self.unifier.bindings.mark();
        let terms = &self.context.terms;
        let bindings = &mut self.unifier.bindings;
        for number in catalogue[form].variables.iter().map(|&number| usize::from(number)) {
            bindings.unify(
                terms,
                Bound::new(lemma.variables[number].1, made.base),
                Bound::ground(values[number]),
            );
        }
        let name = |slot| {
            Some((slot, bindings.resolve(terms, bindings.value(slot)?).0))
                .filter(|it| !terms[it.1.term].open)
        };
        let names: Vec<_> = slots.into_iter().filter_map(name).collect();
        bindings.undo(mark);
        for (slot, name) in names.into_iter() {
            bindings.bind(slot, name);
        }
    }
}

/// The calculus in which proofs are followed, unless the context's theorem has no clause view.
pub fn replaying<'a>(
    theory: &'a Theory,
    index: &'a Index,
    catalogue: &'a Catalogue,
    context: &mut Context,
    outline: &'a Outline,
) -> Option<Calculus<'a>> {
    static SETTINGS: LazyLock<Settings> = LazyLock::new(Settings::default);
    let setup = Setup {
        theory,
        index,
        catalogue,
        rules: rules::ALL,
        settings: &SETTINGS,
        uses_clauses: true,
    };
    Some(Calculus::new(setup, context, outline)).filter(|calculus| calculus.has_clause_view)
}
