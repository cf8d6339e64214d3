//! Shares one budget among the gaps of a draft.
//!
//! The first rounds are brief, so that easy gaps are closed early, hand their results to the rest,
//! and leave their time to the hard ones. The rounds go on until the budget is spent, or no search
//! is left that could end differently.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::instances::asks_for_instance;
use super::search::{Found, MAX_FACTS, Query};
use super::settled::Settled;
use super::{Facts, Task, group_by_slots};
use crate::proof::{Draft, LineId, MAX_NODES, ProofError};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, Theory};

/// A brief round spends at most one of this many parts of what is left.
const BRIEF: usize = 4;
/// The least time that a search gets. With less, its start would be all that it did.
const LEAST_SECONDS: f64 = 0.02;
/// Work stops when what it has left is less than this share of the time that it must set aside.
const CRUMBS: f64 = 0.1;

#[derive(Clone, Copy, PartialEq)]
enum Round {
    /// Brief searches that cite only proved lines.
    FromProved,
    /// Brief searches for the gaps that have more to cite now, unproved lines included.
    FromUnproved,
    /// The gaps share all that is left.
    Full,
    /// Whatever is left after that is too little to share, so each gap in turn is offered it all.
    Rest,
}

/// Gaps that are solved together, because they share work variables.
struct Group {
    gaps: Vec<LineId>,
    /// The number of the task's choice that they depend on.
    choice: Option<usize>,
}

/// The latest failure on a group.
#[derive(Clone)]
struct Failure {
    facts: Vec<LineId>,
    /// Whether a larger budget would have changed nothing.
    is_final: bool,
}

#[derive(Clone)]
pub(super) struct Rounds<'a> {
    pub task: &'a Task<'a>,
    /// Why some gap stays open, if not for want of budget.
    pub obstacle: Stop,
    draft: Draft,
    /// By choice, until it is made, and by way: the proofs found under that way so far. The draft
    /// holds no part of a choice that is not made.
    undecided: Vec<Option<Vec<Vec<Rc<Found>>>>>,
    round: Round,
    settled: Settled,
    /// By the first gap of a group.
    failures: FxHashMap<LineId, Failure>,
    assumes_disjoint: bool,
}

impl<'a> Rounds<'a> {
    pub fn new(task: &'a Task<'a>, draft: Draft) -> Self {
        let no_proofs = task.choices.iter().map(|choice| vec![Vec::new(); choice.ways.len()]);
        Self {
            task,
            obstacle: Stop::Exhausted,
            draft,
            undecided: no_proofs.map(Some).collect(),
            round: Round::FromProved,
            settled: Settled::default(),
            failures: FxHashMap::default(),
            assumes_disjoint: false,
        }
    }

    /// A copy that starts its rounds again.
    pub fn restarted(&self) -> Self {
        Self { round: Round::FromProved, failures: FxHashMap::default(), ..self.clone() }
    }

    /// Such a copy that keeps to the gaps that the goal needs, and whose searches treat all
    /// variables as disjoint.
    pub fn assuming_disjoint(&self) -> Self {
        Self { assumes_disjoint: true, ..self.restarted() }
    }

    pub fn draft(&self) -> &Draft {
        &self.draft
    }

    /// Goes on from where such a copy has got to.
    pub fn take_over(&mut self, copy: Self) {
        (self.draft, self.undecided, self.settled) = (copy.draft, copy.undecided, copy.settled);
    }

    pub fn is_proved(&mut self) -> bool {
        self.settled.contains(&self.draft, self.task.goal)
    }

    /// The draft, with each choice that is still open made in its likeliest way.
    pub fn into_draft(mut self, theory: &Theory, context: &mut Context) -> Draft {
        for choice in 0..self.undecided.len() {
            // Each way was unified when the choice was set up. If one fails now, gaps stay open.
            let _ = self.enter(theory, context, choice, 0);
        }
        self.draft
    }

    /// Closes gaps until nothing more can be done. While the goal is unproved, it leaves `reserve`
    /// of the budget unspent.
    pub fn run(&mut self, searcher: &mut Searcher, context: &mut Context, reserve: Budget) {
        loop {
            let mut groups = self.groups(context);
            let is_alone = groups.len() == 1;
            groups.retain(|group| self.is_worth_trying(context, group));
            if groups.is_empty() && self.round == Round::Rest {
                return;
            }
            let conditions = self.conditions_by_slot(searcher.theory, context);
            for (done, group) in groups.iter().enumerate() {
                let Some(left) = self.available(searcher, reserve) else { return };
                let facts = self.facts(context, group, self.round != Round::FromProved);
                // With nothing to wait for, a brief search would only be repeated.
                let is_only_search =
                    is_alone && group.choice.is_none() && facts == self.facts(context, group, true);
                let parts = match self.round {
                    Round::Rest => 1,
                    Round::Full => groups.len() - done,
                    _ if is_only_search => 1,
                    _ => (groups.len() - done) * BRIEF,
                };
                let conditioned = self.conditioned(context, group, &conditions);
                let query = Query {
                    gaps: &group.gaps,
                    facts: &facts,
                    conditioned: &conditioned,
                    assumes_disjoint: self.assumes_disjoint,
                    tidier: self.task.tidier.filter(|_| !self.assumes_disjoint),
                };
                let budget = share(left, parts);
                let result = match group.choice {
                    Some(choice) => self.try_ways(searcher, context, choice, &query, budget),
                    None => self.close(searcher, context, &query, budget).map(drop),
                };
                if let Err(stop) = result {
                    let is_final = !is_want_of_budget(&stop);
                    self.failures.insert(group.gaps[0], Failure { facts, is_final });
                    if is_final && stop != Stop::Exhausted {
                        self.obstacle = stop;
                    }
                }
            }
            self.round = match self.round {
                Round::FromProved => Round::FromUnproved,
                Round::FromUnproved => Round::Full,
                Round::Full | Round::Rest => Round::Rest,
            };
        }
    }

    /// What may still be spent, unless nothing may.
    fn available(&mut self, searcher: &mut Searcher, reserve: Budget) -> Option<Budget> {
        let left = searcher.remaining().ok()?;
        if self.is_proved() {
            return (!self.assumes_disjoint).then_some(left);
        }
        let (kept_seconds, kept_passes) =
            (reserve.seconds.unwrap_or(0.0), reserve.passes.unwrap_or(0));
        let seconds = left.seconds.map(|seconds| seconds - kept_seconds);
        let passes = left.passes.map(|passes| passes.saturating_sub(kept_passes));
        let is_spent =
            passes == Some(0) || seconds.is_some_and(|seconds| seconds <= CRUMBS * kept_seconds);
        (!is_spent).then_some(Budget { seconds, passes, ..left })
    }

    /// The groups of the gaps that are open, in the order of the proof.
    fn groups(&self, context: &Context) -> Vec<Group> {
        let mut choice_of = FxHashMap::default();
        for (number, choice) in self.task.choices.iter().enumerate() {
            if self.undecided[number].is_some() {
                choice_of.extend(choice.gaps.iter().map(|&gap| (gap, number)));
            }
        }
        let gaps = self.draft.gaps(self.task.roots);
        let (chosen, plain): (Vec<_>, Vec<_>) =
            gaps.iter().partition(|gap| choice_of.contains_key(gap));
        let plain = self.split(context, &plain).into_iter();
        let mut groups: Vec<_> = plain.map(|gaps| Group { gaps, choice: None }).collect();
        for gap in chosen {
            let (choice, gaps) = (Some(choice_of[&gap]), &self.task.choices[choice_of[&gap]].gaps);
            groups.extend((gaps[0] == gap).then(|| Group { gaps: gaps.clone(), choice }));
        }
        if self.assumes_disjoint {
            let needed: FxHashSet<_> = self.draft.gaps(&[self.task.goal]).into_iter().collect();
            groups.retain(|group| group.gaps.iter().any(|gap| needed.contains(gap)));
        }
        let places: FxHashMap<_, _> = gaps.into_iter().zip(0_usize..).collect();
        groups.sort_by_key(|group| places[&group.gaps[0]]);
        groups
    }

    /// `gaps` in order, with those that share work variables together. The substitution instances
    /// that lead a group stand alone, so that they are filled in even if the rest is too hard.
    fn split(&self, context: &Context, gaps: &[LineId]) -> Vec<Vec<LineId>> {
        let slots = gaps.iter().map(|&gap| self.draft.free_slots(context, self.draft[gap].formula));
        let mut groups = Vec::new();
        for group in group_by_slots(slots) {
            let mut members: Vec<_> = group.into_iter().map(|at| gaps[at]).collect();
            let is_instance = |gap: &&LineId| asks_for_instance(context, &self.draft, **gap);
            let count = members[..members.len() - 1].iter().take_while(is_instance).count();
            groups.extend(members.drain(..count).map(|gap| vec![gap]));
            groups.push(members);
        }
        groups
    }

    fn is_worth_trying(&mut self, context: &Context, group: &Group) -> bool {
        let facts = self.facts(context, group, self.round != Round::FromProved);
        self.failures.get(&group.gaps[0]).is_none_or(|failure| {
            let gets_more = matches!(self.round, Round::Full | Round::Rest);
            failure.facts != facts || gets_more && !failure.is_final
        })
    }

    /// The lines that the search for `group` may cite, with the most promising last.
    fn facts(&mut self, context: &Context, group: &Group, even_unproved: bool) -> Vec<LineId> {
        let Facts { named, nearby } = (self.task.facts)(group.gaps[0]);
        let (draft, even_unproved) = (&self.draft, even_unproved && self.task.cites_unproved);
        let is_ground = |line: &&LineId| {
            !draft.bindings.solid_size(&context.terms, draft[**line].formula, MAX_NODES).1
        };
        let is_usable = |line: &&LineId| even_unproved || self.settled.contains(draft, **line);
        // Twice as many as a search takes, since some may say the same.
        let usable = nearby.iter().rev().filter(is_usable).filter(is_ground).take(2 * MAX_FACTS);
        let mut facts: Vec<_> = named.iter().filter(is_ground).chain(usable).copied().collect();
        facts.reverse();
        facts
    }

    /// By work variable: the lines whose `$d` conditions depend on it.
    fn conditions_by_slot(
        &self,
        theory: &Theory,
        context: &Context,
    ) -> FxHashMap<u32, Vec<LineId>> {
        let mut lines = FxHashMap::<u32, Vec<LineId>>::default();
        for line in self.draft.below(self.task.roots) {
            for slot in self.draft.conditioned_slots(theory, context, line) {
                lines.entry(slot).or_default().push(line);
            }
        }
        lines
    }

    /// The lines whose `$d` conditions depend on how `group` is closed.
    fn conditioned(
        &self,
        context: &Context,
        group: &Group,
        conditions: &FxHashMap<u32, Vec<LineId>>,
    ) -> Vec<LineId> {
        let ways = group.choice.iter().flat_map(|&choice| &self.task.choices[choice].ways);
        let involved = group.gaps.iter().copied().chain(ways.flatten().map(|link| link.1));
        let slots: FxHashSet<_> = involved
            .flat_map(|line| self.draft.free_slots(context, self.draft[line].formula))
            .collect();
        let mut lines: Vec<_> =
            slots.iter().filter_map(|slot| conditions.get(slot)).flatten().copied().collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }

    fn close(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        query: &Query,
        budget: Budget,
    ) -> Result<Found, Stop> {
        let found = query.search(searcher, context, &mut self.draft, budget)?;
        found.graft(searcher.theory, context, &mut self.draft)?;
        Ok(found)
    }

    /// Makes a choice in the first way that lets all its gaps be closed. The likeliest way gets
    /// half of the budget.
    fn try_ways(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        choice: usize,
        query: &Query,
        budget: Budget,
    ) -> Result<(), Stop> {
        let (ways, mut failure) = (self.task.choices[choice].ways.len(), Stop::Exhausted);
        for way in 0..ways {
            let checkpoint = self.draft.checkpoint();
            let budget = share(budget, if way == 0 { 2 } else { 2 * (ways - 1) });
            match self.try_way(searcher, context, (choice, way), query, budget) {
                Ok(()) => {
                    self.undecided[choice] = None;
                    return Ok(());
                }
                Err(stop) => failure = more_hopeful(failure, stop),
            }
            self.draft.roll_back(checkpoint, query.gaps);
        }
        Err(failure)
    }

    fn try_way(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        (choice, way): (usize, usize),
        query: &Query,
        budget: Budget,
    ) -> Result<(), Stop> {
        self.enter(searcher.theory, context, choice, way)?;
        let open: Vec<_> =
            query.gaps.iter().copied().filter(|&gap| self.draft.is_gap(gap)).collect();
        let (groups, mut failure) = (self.split(context, &open), None);
        for gaps in &groups {
            searcher.remaining()?;
            let query = Query { gaps, ..*query };
            match self.close(searcher, context, &query, budget.divided(groups.len())) {
                Ok(found) => {
                    if let Some(proofs) = &mut self.undecided[choice] {
                        proofs[way].push(Rc::new(found));
                    }
                }
                Err(stop) => failure = Some(more_hopeful(failure.unwrap_or(Stop::Exhausted), stop)),
            }
        }
        failure.map_or(Ok(()), Err)
    }

    /// Puts one way of a choice into the draft, with the proofs found under it, unless the choice
    /// is made.
    fn enter(
        &mut self,
        theory: &Theory,
        context: &mut Context,
        choice: usize,
        way: usize,
    ) -> Result<(), ProofError> {
        let Some(proofs) = &self.undecided[choice] else { return Ok(()) };
        for &(gap, line) in &self.task.choices[choice].ways[way] {
            self.draft.link(context, gap, line)?;
        }
        proofs[way].iter().try_for_each(|found| found.graft(theory, context, &mut self.draft))
    }
}

/// One of `parts` equal parts of `budget`, but not so little that a search could do nothing.
fn share(budget: Budget, parts: usize) -> Budget {
    let seconds = budget.seconds.map(|all| (all / parts as f64).max(LEAST_SECONDS).min(all));
    Budget { seconds, ..budget.divided(parts) }
}

fn is_want_of_budget(stop: &Stop) -> bool {
    matches!(stop, Stop::Time | Stop::Passes)
}

/// Of two reasons for a failure, one that a larger budget could remove, if there is one.
fn more_hopeful(first: Stop, second: Stop) -> Stop {
    if is_want_of_budget(&first) { first } else { second }
}
