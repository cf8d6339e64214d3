//! Shares one budget among the gaps of a draft.
//!
//! In each round the open gaps get equal shares, so no hard one starves the others. The first
//! rounds are brief, so that easy gaps leave their time to the hard ones. Each round offers a
//! search other facts, since one that is missing and many that distract can both cost a proof. The
//! rounds go on until the budget is spent, or no search is left that could end differently.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::Filling;
use super::facts::FactOffer;
use super::groups::{ConditionedLines, Group, groups, split};
use super::progress::Progress;
use super::search::{Found, GapQuery};
use crate::proof::{Draft, Justification, LineId, ProofError};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, Theory};

/// The number of the last round, which is repeated until the work ends.
const LAST: usize = 3;

#[derive(Clone)]
pub(super) struct Rounds<'a> {
    pub task: &'a Filling<'a>,
    pub progress: Progress<'a>,
    /// `undecided[choice][way]` lists the proofs found so far under that way to make the choice. The
    /// entry is `None` once the choice is made, and only then does the draft hold any part of it.
    undecided: Vec<Option<Vec<Vec<Rc<Found>>>>>,
    round: usize,
    /// For the first gap of each group, the lists of facts with which its search failed for another
    /// reason than its budget. Those searches are not repeated.
    hopeless: FxHashMap<LineId, Vec<Vec<LineId>>>,
    assumes_disjoint: bool,
}

impl<'a> Rounds<'a> {
    pub fn new(task: &'a Filling<'a>, draft: Draft) -> Self {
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

    /// A restarted copy that keeps to the gaps that the goal needs, and whose searches treat all
    /// variables as disjoint.
    pub fn assuming_disjoint(&self) -> Self {
        Self { assumes_disjoint: true, ..self.restarted() }
    }

    /// Goes on from where a restarted copy has got to.
    pub fn take_over(&mut self, copy: Self) {
        self.progress = copy.progress;
        self.undecided = copy.undecided;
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
            ConditionedLines::new(searcher.theory, context, &self.progress.draft, self.task.roots);
        for group in self.groups(context).iter().filter(|group| group.choice.is_none()) {
            let gap = group.gaps[0];
            let facts = (self.task.facts)(group.gaps[0]);
            let lines = [facts.named, facts.nearby].concat();
            let conditioned = conditions.on(context, &self.progress.draft, self.task, group);
            let query =
                GapQuery { conditioned: &conditioned, ..GapQuery::plain(&group.gaps, &lines) };
            if self.progress.refutation(gap).is_none() && !searcher.is_cancelled() {
                // A proof from proved lines alone is preferred.
                let found = self.progress.recall(searcher, context, &query, false);
                if found.is_none() {
                    self.progress.recall(searcher, context, &query, true);
                }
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
            ConditionedLines::new(searcher.theory, context, &self.progress.draft, self.task.roots);

        // Each group has a weight, and gets that part of the round's share of what is left.
        // An open group weighs 1, and the conditional ones together weigh a share of the open ones.
        let conditional_weight =
            settings.conditional_share * open.len().max(1) as f64 / conditional.len() as f64;
        let mut turns = Vec::new();
        turns.extend(conditional.iter().map(|group| (group, conditional_weight.min(1.0))));
        turns.extend(open.iter().map(|group| (group, 1.0)));
        let share = if is_only_search { 1.0 } else { settings.share.0[self.round] };
        // `weights` sums the groups still to come. `claims` adds the part that later rounds keep.
        let mut weights: f64 = turns.iter().map(|&(_, weight)| weight).sum();
        let mut claims = weights / share;
        let mut searches = 0;
        for (group, weight) in turns {
            let left = self.available(searcher, reserve)?;
            // A short search spends most of its time on starting, so it may take more than its part
            // of the round, up to half of its part of all that is left.
            let fair = left.seconds.unwrap_or(0.0) * weight / (2.0 * weights);
            let least = fair.min(settings.worthwhile_seconds).max(settings.least_seconds);
            let budget = part(left, weight / claims, least);
            claims -= weight;
            weights -= weight;
            let conditioned = conditions.on(context, &self.progress.draft, self.task, group);
            let start = searcher.spent().seconds;
            if self.try_group(searcher, context, group, &conditioned, budget) {
                searches += 1;
            }
            self.progress.record(group.gaps[0]).seconds += searcher.spent().seconds - start;
        }
        Some(searches)
    }

    /// Whether there is just one gap to search for, and later rounds would offer it no other facts.
    /// Its search then gets the whole budget at once.
    fn is_only_search(
        &mut self,
        searcher: &Searcher,
        context: &mut Context,
        open: &[Group],
    ) -> bool {
        let [Group { gaps, choice: None }] = open else { return false };
        let is_hypothesis = |&line: &LineId| match self.progress.draft[line].reason {
            Justification::Cite { citation, .. } => citation.lemma(searcher.theory).is_none(),
            Justification::Gap | Justification::Same(_) => false,
        };
        (self.task.facts)(gaps[0]).nearby.iter().all(is_hypothesis)
            && (searcher.settings.steps.adds_steps.0[self.round]
                || self
                    .progress
                    .auxiliary_lines(searcher, context, gaps[0], &[])
                    .instances
                    .is_empty())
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
        let settings = searcher.settings.steps;
        let gap = group.gaps[0];
        let is_open = self.progress.draft.is_gap(gap);
        if !is_open && self.progress.is_settled(gap) {
            return false;
        }
        let offer = FactOffer {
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
        let query = GapQuery {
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
            let offer = FactOffer {
                most: searcher.settings.steps.facts.0[0],
                even_unproved: true,
                adds_steps: false,
            };
            let gaps = [gap];
            let facts = self.progress.facts(searcher, context, gap, offer);
            let query = GapQuery {
                round: Some(0),
                hints: (self.task.facts)(gap).hints,
                tidier: self.task.aids.tidier,
                ..GapQuery::plain(&gaps, &facts)
            };
            let budget = budget.within(left);
            searcher.forget_ranker();
            let start = searcher.spent().seconds;
            let is_proved = self.progress.search(searcher, context, &query, budget).is_ok();
            self.progress.record(gap).seconds += searcher.spent().seconds - start;
            if !is_proved {
                return;
            }
        }
    }

    /// What may still be spent, unless nothing may.
    fn available(&mut self, searcher: &mut Searcher, reserve: Budget) -> Option<Budget> {
        let left = searcher.remaining().ok()?;
        if self.is_proved() {
            // A trial under assumed `$d` pairs has its answer as soon as the goal is proved.
            return if self.assumes_disjoint { None } else { Some(left) };
        }
        let kept_seconds = reserve.seconds.unwrap_or(0.0);
        let kept_passes = reserve.passes.unwrap_or(0);
        let seconds = left.seconds.map(|seconds| seconds - kept_seconds);
        let passes = left.passes.map(|passes| passes.saturating_sub(kept_passes));
        let is_spent = passes == Some(0)
            || seconds.is_some_and(|seconds| {
                seconds <= searcher.settings.steps.least_useful_share * kept_seconds
            });
        if is_spent { None } else { Some(Budget { seconds, passes, ..left }) }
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
        query: &GapQuery,
        budget: Budget,
    ) -> Result<(), Stop> {
        let ways = self.task.choices[choice].ways.len();
        let mut failure = Stop::Exhausted;
        let least = searcher.settings.steps.least_seconds;
        for way in 0..ways {
            let checkpoint = self.progress.draft.checkpoint();
            let budget = part(budget, if way == 0 { 0.5 } else { 0.5 / (ways - 1) as f64 }, least);
            match self.try_way(searcher, context, choice, way, query, budget) {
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
        choice: usize,
        way: usize,
        query: &GapQuery,
        budget: Budget,
    ) -> Result<(), Stop> {
        self.enter(searcher.theory, context, choice, way)?;
        let open: Vec<_> =
            query.gaps.iter().copied().filter(|&gap| self.progress.draft.is_gap(gap)).collect();
        let groups = split(context, &self.progress.draft, &open);
        let mut failure = None;
        for gaps in &groups {
            searcher.remaining()?;
            let query = GapQuery { gaps, ..*query };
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
        query: &GapQuery,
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
