//! Chooses the next condition of a move, and makes a goal of it.
//!
//! Training follows proofs by the same rules, so stored weights depend on them.

use smallvec::SmallVec;

use super::{Application, Calculus, Need, next_hypothesis};
use crate::index::Unifier;
use crate::logic::{Reach, ScopeId, split_assumptions};
use crate::term::{Bindings, Bound, Context, Head, TermId, Terms};

/// The most nodes of one assumption, and the most assumptions of one goal.
pub(super) const MAX_SIZE: usize = 2000;
const MAX_ASSUMPTIONS: usize = 60;

impl Calculus<'_> {
    /// Which of the `unsolved` conditions to solve next.
    pub fn next(
        &self,
        terms: &Terms,
        bindings: &Bindings,
        made: &Application,
        unsolved: impl Iterator<Item = usize> + Clone,
    ) -> Option<usize> {
        if !made.poses_sequents {
            let unsolved = unsolved.map(|slot| (slot, made.needs[slot].formula));
            return next_hypothesis(self.facts.theory, terms, bindings, unsolved);
        }
        let mut rest = unsolved.clone();
        let only = rest.next()?;
        if rest.next().is_none() {
            return Some(only);
        } else if made.first.is_some() {
            return made.first;
        }
        let mut best = (only, (0, 0, 0));
        for slot in unsolved {
            let Some(rank) = self.rank(terms, bindings, &made.needs[slot]) else {
                return Some(slot);
            };
            best = if rank > best.1 { (slot, rank) } else { best };
        }
        Some(best.0)
    }

    /// How well a condition is known. `None` if it is ground, which comes before all else.
    fn rank(&self, terms: &Terms, bindings: &Bindings, need: &Need) -> Option<(u8, usize, usize)> {
        // The number of unknowns that are set variables, and of the others.
        let unknowns = |term| {
            let mut counts = [0; 2];
            let count =
                &mut |_, sort| counts[usize::from(Some(sort) != self.facts.syntax.setvar)] += 1;
            bindings.variables(terms, Bound::new(term, need.formula.base), count);
            counts
        };
        let (size, is_open) = bindings.solid_size(terms, need.formula, MAX_SIZE);
        let assumed = need
            .assumptions
            .iter()
            .map(|&it| unknowns(it))
            .fold([0; 2], |a, b| [a[0] + b[0], a[1] + b[1]]);
        if !is_open && assumed == [0; 2] {
            return None;
        } else if size > MAX_SIZE {
            return Some((0, 0, 0));
        }
        let own = unknowns(need.formula.term);
        let class = match self.is_ready_instance(terms, bindings, need) {
            Some(true) => 5,
            Some(false) => 1,
            None if assumed[1] > 0 => 2,
            None => 3 + u8::from(own[1] == 0),
        };
        Some((class, size, own[0] + own[1]))
    }

    /// If a condition has the shape `x = A => ( ph <-> ps )`: whether a substitution can settle it.
    fn is_ready_instance(&self, terms: &Terms, bindings: &Bindings, need: &Need) -> Option<bool> {
        let is_known =
            |term| bindings.resolve(terms, Bound::new(term, need.formula.base)).1.is_none();
        let [left, right] = self
            .facts
            .syntax
            .equation(terms, need.formula.term)
            .filter(|_| !need.assumptions.is_empty())?;
        let mut values_are_known = true;
        for &assumption in &need.assumptions {
            let [variable, value] = self.facts.syntax.equals.sides(terms, assumption)?;
            if !self.facts.syntax.as_class.heads(terms, variable) {
                return None;
            }
            values_are_known &= is_known(value) && terms[value].size <= 2;
        }
        if ![left, right].iter().all(|&side| matches!(terms[side].head, Head::Work(..))) {
            return None;
        }
        Some(is_known(left) || is_known(right) && values_are_known)
    }

    /// The goal for condition `slot`. It may bind variables and add `$d` conditions, which the
    /// caller undoes. `None` if those fail, or the goal would be too large.
    pub fn pose(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        made: &Application,
        slot: usize,
    ) -> Option<Bound> {
        let need = &made.needs[slot];
        let base = made.instance.base;
        if !made.poses_sequents {
            return Some(need.formula);
        }
        self.name_plain_eigenvariables(context, unifier, made, slot);
        let mut list =
            Bound::new(if need.reach == Reach::Closed { self.facts.none } else { made.list }, base);
        let is_guarded = need.reach == Reach::Guarded && list.term != self.facts.none;
        if is_guarded || !need.assumptions.is_empty() || context.terms[list.term].open {
            let (mut ground, inherited) = split_assumptions(&context.terms, list.term);
            let mut open = SmallVec::new();
            let inherited = inherited.iter().map(|&formula| Bound::new(formula, base));
            self.extend(context, &mut unifier.bindings, &mut ground, &mut open, inherited)?;
            if is_guarded {
                ground = self.guarded(context, unifier, made, ground, &open);
            }
            let own =
                need.assumptions.iter().map(|&formula| Bound::new(formula, need.formula.base));
            self.extend(context, &mut unifier.bindings, &mut ground, &mut open, own)?;
            let assume =
                |list, formula| fill(&mut unifier.bindings, self.templates[0], [list, formula]);
            list = open.into_iter().fold(Bound::ground(ground), assume);
            if !unifier.conditions.hold(made.conditions, context, &unifier.bindings) {
                return None;
            }
        }
        Some(fill(&mut unifier.bindings, self.templates[1], [list, need.formula]))
    }

    /// Adds the conjuncts of some formulas to a list: the ground ones to its start, unless they are
    /// facts already, and the others to `open`.
    fn extend(
        &mut self,
        context: &mut Context,
        bindings: &mut Bindings,
        ground: &mut TermId,
        open: &mut SmallVec<[Bound; 4]>,
        formulas: impl DoubleEndedIterator<Item = Bound>,
    ) -> Option<()> {
        let (mut pending, before): (SmallVec<[Bound; 8]>, _) = (formulas.rev().collect(), *ground);
        while let Some(formula) = pending.pop() {
            let (Bound { term, base }, _) = bindings.resolve(&context.terms, formula);
            if self.facts.syntax.is_conjunction(&context.terms, term) {
                pending.extend(
                    context.terms.operands(term).iter().rev().map(|&part| Bound::new(part, base)),
                );
            } else if bindings.solid_size(&context.terms, formula, MAX_SIZE).1 {
                open.push(formula);
            } else {
                let term = bindings.canonical(&mut context.terms, formula, MAX_SIZE)?;
                let scope = self.facts.scope_of(context, before);
                let assumed = context.terms.assumptions(*ground);
                if assumed.len() >= MAX_ASSUMPTIONS {
                    return None;
                }
                if !assumed.contains(&term) && !self.is_plain_fact(scope, term) {
                    *ground = context.terms.assume(*ground, term);
                }
            }
            if open.len() + pending.len() >= MAX_ASSUMPTIONS {
                return None;
            }
        }
        Some(())
    }

    /// Whether assuming `formula` would add nothing. A fact that a clause derived does not count,
    /// since a guard may yet remove its sources.
    fn is_plain_fact(&self, scope: ScopeId, formula: TermId) -> bool {
        self.facts[scope].fact(formula).is_some_and(|fact| fact.depth == 0)
    }

    /// The assumptions of `ground` that are disjoint from the guards. They and `open` must stay so.
    fn guarded(
        &self,
        context: &mut Context,
        unifier: &mut Unifier,
        made: &Application,
        mut ground: TermId,
        open: &[Bound],
    ) -> TermId {
        let variables =
            |&guard: &Bound| unifier.bindings.variables(&context.terms, guard, &mut |_, _| ());
        let barred =
            !context.disjoint_from(made.guards.iter().map(variables).fold(0, |a, b| a | b));
        let terms = &mut context.terms;
        if terms[ground].rigid & barred != 0 {
            let all = terms.assumptions(ground);
            let keep = |list, formula: TermId| {
                if terms[formula].rigid & barred == 0 { terms.assume(list, formula) } else { list }
            };
            ground = all.into_iter().fold(self.facts.none, keep);
        }
        for &guard in &made.guards {
            for &other in open.iter().chain([&Bound::ground(ground)]) {
                unifier.conditions.add_pair(&mut unifier.bindings, guard, other);
            }
        }
        ground
    }
}

/// A template with these values for its two variables.
fn fill(bindings: &mut Bindings, template: TermId, values: [Bound; 2]) -> Bound {
    let base = bindings.fresh(2);
    for (slot, value) in (base..).zip(values) {
        bindings.bind(slot, value);
    }
    Bound::new(template, base)
}
