//! Shares one budget among the gaps of a draft.
//!
//! In each round the open gaps get equal shares, so no hard one starves the others. The first
//! rounds are brief, so that easy gaps leave their time to the hard ones. Each round offers a
//! search other facts, since one that is missing and many that distract can both cost a proof. The
//! rounds go on until the budget is spent, or no search is left that could end differently.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Task;
use super::facts::Offer;
use super::groups::{Conditions, Group, groups, split};
use super::progress::Progress;
use super::search::{Found, Query};
use crate::proof::{Draft, LineId, ProofError, Reason};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, Theory};

/// The number of the round that repeats.
const LAST: usize = 3;
/// Work stops when what it has left is less than this share of the time that it must set aside.
const CRUMBS: f64 = 0.1;

#[derive(Clone)]
pub(super) struct Rounds<'a> {
    pub task: &'a Task<'a>,
    pub progress: Progress<'a>,
    /// By choice, until it is made, and by way: the proofs found under that way so far. The draft
    /// holds no part of a choice that is not made.
    undecided: Vec<Option<Vec<Vec<Rc<Found>>>>>,
    round: usize,
    /// By the first gap of a group: the facts with which no budget would help.
    hopeless: FxHashMap<LineId, Vec<Vec<LineId>>>,
    assumes_disjoint: bool,
}

impl<'a> Rounds<'a> {
    pub fn new(task: &'a Task<'a>, draft: Draft) -> Self {
        let no_proofs = task.choices.iter().map(|choice| vec![Vec::new(); choice.ways.len()]);
        Self {
            task,
            progress: Progress::new(task, draft),
            undecided: no_proofs.map(Some).collect(),
            round: 0,
            hopeless: FxHashMap::default(),
            assumes_disjoint: false,
        }
    }

    /// A copy that starts its rounds again.
    pub fn restarted(&self) -> Self {
        Self { round: 0, hopeless: FxHashMap::default(), ..self.clone() }
    }

    /// Such a copy that keeps to the gaps that the goal needs, and whose searches treat all
    /// variables as disjoint.
    pub fn assuming_disjoint(&self) -> Self {
        Self { assumes_disjoint: true, ..self.restarted() }
    }

    /// Goes on from where such a copy has got to.
    pub fn take_over(&mut self, copy: Self) {
        (self.progress, self.undecided) = (copy.progress, copy.undecided);
    }

    /// Whether the goal is proved; or, if the task has none, whether all its gaps are closed.
    pub fn is_proved(&mut self) -> bool {
        match self.task.goal {
            Some(goal) => self.progress.is_settled(goal),
            None => self.open_gaps().is_empty(),
        }
    }

    /// Makes each choice that is still open in its likeliest way.
    pub fn finish(mut self, theory: &Theory, context: &mut Context) -> Progress<'a> {
        for choice in 0..self.undecided.len() {
            // Each way was unified when the choice was set up. If one fails now, gaps stay open.
            let _ = self.enter(theory, context, choice, 0);
        }
        self.progress
    }

    /// Closes gaps until nothing more can be done. While the goal is unproved, it leaves `reserve`
    /// of the budget unspent.
    pub fn run(&mut self, searcher: &mut Searcher, context: &mut Context, reserve: Budget) {
        loop {
            self.recall(searcher, context);
            let Some(searches) = self.run_round(searcher, context, reserve) else { return };
            if searches == 0 && self.round == LAST {
                return;
            }
            self.round = LAST.min(self.round + 1);
        }
    }

    /// Closes the gaps whose proofs are remembered. That takes nothing of the budget's shares.
    fn recall(&mut self, searcher: &mut Searcher, context: &mut Context) {
        if self.task.aids.memory.is_none() {
            return;
        }
        let conditions =
            Conditions::new(searcher.theory, context, &self.progress.draft, self.task.roots);
        for group in self.groups(context).iter().filter(|group| group.choice.is_none()) {
            let (gap, facts) = (group.gaps[0], (self.task.facts)(group.gaps[0]));
            let lines = [facts.named, facts.nearby].concat();
            let conditioned = conditions.on(context, &self.progress.draft, self.task, group);
            let query = Query { conditioned: &conditioned, ..Query::plain(&group.gaps, &lines) };
            if self.progress.refutation(gap).is_none() && !searcher.is_cancelled() {
                let _ = self
                    .progress
                    .recall(searcher, context, &query, false)
                    .or_else(|| self.progress.recall(searcher, context, &query, true));
            }
        }
    }

    /// Returns how many searches it made, unless the budget has run out.
    fn run_round(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        reserve: Budget,
    ) -> Option<usize> {
        let settings = searcher.settings.steps;
        let mut open = self.groups(context);
        open.retain(|group| self.progress.refutation(group.gaps[0]).is_none());
        let is_only_search = self.is_only_search(searcher, context, &open);
        // Until the last round, an open step is more likely to be proved than to be done without.
        let is_late = self.round == LAST || open.is_empty() || is_only_search;
        let conditional = if is_late { self.conditional_groups(context) } else { Vec::new() };
        let conditions =
            Conditions::new(searcher.theory, context, &self.progress.draft, self.task.roots);

        // Each group has a weight, and gets that part of the round's share of what is left.
        let light =
            settings.conditional_share * open.len().max(1) as f64 / conditional.len() as f64;
        let weighed = conditional.iter().map(|group| (group, light.min(1.0)));
        let turns: Vec<_> = weighed.chain(open.iter().map(|group| (group, 1.0))).collect();
        let share = if is_only_search { 1.0 } else { settings.share.0[self.round] };
        let mut weights: f64 = turns.iter().map(|turn| turn.1).sum();
        let (mut claims, mut searches) = (weights / share, 0);
        for (group, weight) in turns {
            let left = self.available(searcher, reserve)?;
            // A short search spends most of its time on starting, so it may take more than its part
            // of the round, up to half of its part of all that is left.
            let fair = left.seconds.unwrap_or(0.0) * weight / (2.0 * weights);
            let least = fair.min(settings.worthwhile_seconds).max(settings.least_seconds);
            let budget = part(left, weight / claims, least);
            (claims, weights) = (claims - weight, weights - weight);
            let conditioned = conditions.on(context, &self.progress.draft, self.task, group);
            let start = searcher.spent().0;
            searches += usize::from(self.try_group(searcher, context, group, &conditioned, budget));
            self.progress.record(group.gaps[0]).seconds += searcher.spent().0 - start;
        }
        Some(searches)
    }

    /// Whether later rounds have nothing to add to this one's only search, so that it need not be brief.
    fn is_only_search(
        &mut self,
        searcher: &Searcher,
        context: &mut Context,
        open: &[Group],
    ) -> bool {
        let [Group { gaps, choice: None }] = open else { return false };
        let is_hypothesis = |&line: &LineId| match self.progress.draft[line].reason {
            Reason::Cite { label, .. } => searcher.theory.lemma_id(label).is_none(),
            Reason::Gap | Reason::Same(_) => false,
        };
        (self.task.facts)(gaps[0]).nearby.iter().all(is_hypothesis)
            && (searcher.settings.steps.adds_steps.0[self.round]
                || self.progress.auxiliary_lines(searcher, context, gaps[0], &[]).1.is_empty())
    }

    /// Searches for a group's proofs, unless that could not help. A group that has proofs is
    /// offered only proved lines, to replace those that rest on open ones.
    fn try_group(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        group: &Group,
        conditioned: &[LineId],
        budget: Budget,
    ) -> bool {
        let (settings, gap) = (searcher.settings.steps, group.gaps[0]);
        let is_open = self.progress.draft.is_gap(gap);
        if !is_open && self.progress.is_settled(gap) {
            return false;
        }
        let offer = Offer {
            most: settings.facts.0[self.round],
            even_unproved: is_open,
            adds_steps: settings.adds_steps.0[self.round] && group.choice.is_none(),
        };
        // The auxiliary steps share one ranker, since making one takes longer than most of them do.
        searcher.forget_ranker();
        let facts = self.progress.facts(searcher, context, gap, offer);
        searcher.forget_ranker();
        // Proving the auxiliary steps has taken some of the budget.
        let budget = budget.within(searcher.left());
        if self.hopeless.get(&gap).is_some_and(|tried| tried.contains(&facts)) {
            return false;
        }
        // A search finds a counterexample itself, but only one in which its facts hold.
        let has_facts = !facts.is_empty();
        if has_facts && group.choice.is_none() && self.progress.refute(searcher, context, gap) {
            return true;
        }
        let query = Query {
            gaps: &group.gaps,
            facts: &facts,
            round: Some(self.round),
            hints: (self.task.facts)(gap).hints,
            conditioned,
            assumes_disjoint: self.assumes_disjoint,
            tidier: self.task.aids.tidier.filter(|_| !self.assumes_disjoint),
        };
        let result = match group.choice {
            Some(choice) => self.try_ways(searcher, context, choice, &query, budget),
            None => self.progress.search(searcher, context, &query, budget).map(drop),
        };
        if let Err(stop) = result {
            if !is_want_of_budget(&stop) {
                self.hopeless.entry(gap).or_default().push(facts);
            }
            self.progress.record(gap).stop = Some(stop);
        }
        true
    }

    /// Tries to prove again, under `context`, the gaps below the goal whose proofs `is_wanting`
    /// picks. It gives up at the first that fails.
    pub fn prove_again(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        is_wanting: impl Fn(&Draft, LineId) -> bool,
        budget: Budget,
    ) {
        let roots = self.task.goal.as_ref().map_or(self.task.roots, std::slice::from_ref);
        for gap in self.progress.draft.below(roots) {
            let is_found = self.progress.records.get(&gap).is_some_and(|it| it.cited.is_some());
            if !is_found
                || !self.task.wanted.contains(&gap)
                || !is_wanting(&self.progress.draft, gap)
            {
                continue;
            }
            let Ok(left) = searcher.remaining() else { return };
            let offer = Offer {
                most: searcher.settings.steps.facts.0[0],
                even_unproved: true,
                adds_steps: false,
            };
            let (gaps, facts) = ([gap], self.progress.facts(searcher, context, gap, offer));
            let query = Query {
                round: Some(0),
                hints: (self.task.facts)(gap).hints,
                tidier: self.task.aids.tidier,
                ..Query::plain(&gaps, &facts)
            };
            let budget = budget.within(left);
            searcher.forget_ranker();
            let start = searcher.spent().0;
            let is_proved = self.progress.search(searcher, context, &query, budget).is_ok();
            self.progress.record(gap).seconds += searcher.spent().0 - start;
            if !is_proved {
                return;
            }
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

    /// The gaps of the task that are open, in the order of the proof.
    fn open_gaps(&self) -> Vec<LineId> {
        let mut gaps = self.progress.draft.gaps(self.task.roots);
        gaps.retain(|gap| self.task.wanted.contains(gap));
        gaps
    }

    fn groups(&self, context: &Context) -> Vec<Group> {
        let choices = self.task.choices.iter().enumerate();
        let undecided = choices.filter(|&(number, _)| self.undecided[number].is_some());
        let mut groups = groups(context, &self.progress.draft, &self.open_gaps(), undecided);
        if self.assumes_disjoint {
            let needed = self.progress.draft.gaps(self.task.goal.as_slice());
            let needed: FxHashSet<_> = needed.into_iter().collect();
            groups.retain(|group| group.gaps.iter().any(|gap| needed.contains(gap)));
        }
        groups
    }

    /// The gaps whose proofs cite a line that is not proved. They may not need it.
    fn conditional_groups(&mut self, context: &Context) -> Vec<Group> {
        let mut groups = Vec::new();
        if self.task.goal.is_none() || self.assumes_disjoint {
            return groups;
        }
        for gap in self.progress.draft.below(self.task.roots) {
            let draft = &self.progress.draft;
            let is_found = self.progress.records.get(&gap).is_some_and(|it| it.cited.is_some());
            if is_found
                && self.task.wanted.contains(&gap)
                && draft.free_slots(context, draft[gap].formula).is_empty()
                && !self.progress.is_settled(gap)
            {
                groups.push(Group { gaps: vec![gap], choice: None });
            }
        }
        groups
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
        let least = searcher.settings.steps.least_seconds;
        for way in 0..ways {
            let checkpoint = self.progress.draft.checkpoint();
            let budget = part(budget, if way == 0 { 0.5 } else { 0.5 / (ways - 1) as f64 }, least);
            match self.try_way(searcher, context, (choice, way), query, budget) {
                Ok(()) => {
                    self.undecided[choice] = None;
                    return Ok(());
                }
                Err(stop) => failure = more_hopeful(failure, stop),
            }
            self.progress.draft.roll_back(checkpoint, query.gaps);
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
            query.gaps.iter().copied().filter(|&gap| self.progress.draft.is_gap(gap)).collect();
        let (groups, mut failure) = (split(context, &self.progress.draft, &open), None);
        for gaps in &groups {
            searcher.remaining()?;
            let query = Query { gaps, ..*query };
            match self.close_in_way(searcher, context, &query, budget.divided(groups.len())) {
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

    /// Closes gaps under a way that may be taken back, so nothing is remembered of them.
    fn close_in_way(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        query: &Query,
        budget: Budget,
    ) -> Result<Found, Stop> {
        let found = query.search(searcher, context, &mut self.progress.draft, budget);
        // A gap that is false under this way only speaks against the way.
        let found =
            found.map_err(|stop| if let Stop::False(_) = stop { Stop::Exhausted } else { stop })?;
        found.graft(searcher.theory, context, &mut self.progress.draft)?;
        Ok(found)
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
            self.progress.draft.link(context, gap, line)?;
        }
        proofs[way]
            .iter()
            .try_for_each(|found| found.graft(theory, context, &mut self.progress.draft))
    }
}

/// The part `share` of `budget`, but no less than `least` seconds of it.
fn part(budget: Budget, share: f64, least: f64) -> Budget {
    let seconds = budget.seconds.map(|all| (all * share).max(least).min(all));
    Budget { seconds, ..budget.part(share.min(1.0)) }
}

fn is_want_of_budget(stop: &Stop) -> bool {
    matches!(stop, Stop::Time | Stop::Passes)
}

/// Of two reasons for a failure, one that a larger budget could remove, if there is one.
fn more_hopeful(first: Stop, second: Stop) -> Stop {
    if is_want_of_budget(&first) { first } else { second }
}
