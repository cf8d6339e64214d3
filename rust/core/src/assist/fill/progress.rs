//! A draft whose gaps are being closed, and all that is known of them so far.
//!
//! This is about one gap or group of gaps at a time: how it gets its proof, from the memory or
//! from a search. `rounds` decides whose turn it is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::Filling;
use super::auxiliary::Subgoal;
use super::memory::{self, Wanted};
use super::search::{Found, GapQuery, counterexample};
use super::settled::Settled;
use crate::proof::{Draft, LineId};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, TermId};

/// What is known of one gap.
#[derive(Clone, Default)]
pub(super) struct GapHistory {
    /// CPU time in its searches.
    pub seconds: f64,
    /// How its latest search failed.
    pub stop: Option<Stop>,
    /// `None` until a counterexample has been looked for, and `Some(None)` if none was found.
    pub counterexample: Option<Option<String>>,
    /// The lines that its proof cites, if it was found here.
    pub cited: Option<Vec<LineId>>,
}

#[derive(Clone)]
pub(super) struct Progress<'a> {
    pub task: &'a Filling<'a>,
    pub draft: Draft,
    pub records: FxHashMap<LineId, GapHistory>,
    settled: Settled,
    /// The lines that are false or depend on one that is. They are no facts.
    pub doomed: FxHashSet<LineId>,
    /// Memoises each line's general form, which is `None` if it has no eigenvariable.
    pub general: FxHashMap<LineId, Option<LineId>>,
    /// The instances that have been made, by the gap that they are for and their formula.
    pub instances: FxHashMap<(LineId, TermId), LineId>,
    /// The subgoals that prove each auxiliary line. A line whose proof has failed is removed.
    pub plans: FxHashMap<LineId, Vec<Subgoal>>,
}

impl<'a> Progress<'a> {
    pub fn new(task: &'a Filling<'a>, draft: Draft) -> Self {
        Self {
            task,
            draft,
            records: Default::default(),
            settled: Default::default(),
            doomed: Default::default(),
            general: Default::default(),
            instances: Default::default(),
            plans: Default::default(),
        }
    }

    /// Whether `line` depends on no gap.
    pub fn is_settled(&mut self, line: LineId) -> bool {
        self.settled.contains(&self.draft, line)
    }

    pub fn record(&mut self, gap: LineId) -> &mut GapHistory {
        self.records.entry(gap).or_default()
    }

    /// The counterexample to `line`, if one has been found.
    pub fn refutation(&self, line: LineId) -> Option<&String> {
        self.records.get(&line)?.counterexample.as_ref()?.as_ref()
    }

    /// Whether `line` has a counterexample. It is looked for only once.
    pub fn refute(&mut self, searcher: &Searcher, context: &mut Context, line: LineId) -> bool {
        if self.record(line).counterexample.is_none() {
            match counterexample(searcher, context, &mut self.draft, line) {
                Some(when) => self.mark_false(line, when),
                None => self.record(line).counterexample = Some(None),
            }
        }
        self.refutation(line).is_some()
    }

    fn mark_false(&mut self, line: LineId, when: String) {
        self.record(line).counterexample = Some(Some(when));
        self.doomed.insert(line);
        for other in self.draft.below(self.task.roots) {
            if self.draft.sources(other).iter().any(|source| self.doomed.contains(source)) {
                self.doomed.insert(other);
            }
        }
    }

    /// Closes the query's gaps by a proof that was found before, if one holds here. It may cite the
    /// query's facts and the auxiliary steps that come of them.
    pub fn recall(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        query: &GapQuery,
        even_unproved: bool,
    ) -> Option<Found> {
        let theory = searcher.theory;
        let memory = self.task.aids.memory?;
        let gaps = query.gaps;
        let uses_disk = searcher.left().seconds.is_some();
        let key =
            memory.key(&mut Wanted { theory, context, draft: &mut self.draft, gaps, uses_disk })?;
        let texts = memory.texts(key, uses_disk);
        if texts.is_empty() {
            return None;
        }
        let mut lines = query.facts.to_vec();
        lines.retain(|&line| self.as_fact(context, line, even_unproved).is_some());
        let mut labels: FxHashMap<_, _> =
            context.hypotheses.iter().map(|&(label, formula)| (formula, label)).collect();
        // Few proofs cite an auxiliary step, so those are made only if the written ones will not do.
        for adds_steps in [false, true] {
            if adds_steps {
                if gaps[0].index() >= self.task.written_lines {
                    break;
                }
                let added = self.auxiliary_lines(searcher, context, gaps[0], &lines);
                lines = [added.general, added.instances].concat();
            }
            for &line in &lines {
                let formula = self.draft.formula(context, line).ok()?;
                labels.entry(formula).or_insert(line.offer());
            }
            for text in &texts {
                let mut wanted =
                    Wanted { theory, context, draft: &mut self.draft, gaps, uses_disk };
                if let Some(found) = memory::read(&mut wanted, text, &labels)
                    && self.put(searcher, context, query, &found).is_ok()
                {
                    return Some(found);
                }
            }
        }
        None
    }

    /// Closes the query's gaps by a search.
    pub fn search(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        query: &GapQuery,
        budget: Budget,
    ) -> Result<Found, Stop> {
        let theory = searcher.theory;
        let gaps = query.gaps;
        let uses_disk = searcher.left().seconds.is_some();
        let memory = self.task.aids.memory.filter(|_| !query.assumes_disjoint);
        let key = memory.and_then(|memory| {
            memory.key(&mut Wanted { theory, context, draft: &mut self.draft, gaps, uses_disk })
        });
        let found =
            query.search(searcher, context, &mut self.draft, budget).inspect_err(|stop| {
                if let Stop::False(when) = stop {
                    self.mark_false(gaps[0], when.clone());
                }
            })?;
        self.put(searcher, context, query, &found)?;
        if let Some((memory, key)) = memory.zip(key) {
            let mut wanted = Wanted { theory, context, draft: &mut self.draft, gaps, uses_disk };
            memory.keep(key, &mut wanted, &found);
        }
        Ok(found)
    }

    /// Puts a proof into the draft, in place of any that the gaps have, or else changes nothing.
    pub fn put(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        query: &GapQuery,
        found: &Found,
    ) -> Result<(), Stop> {
        let theory = searcher.theory;
        let cited = found.facts();
        for &line in &cited {
            self.justify(searcher, context, line, query.facts)?;
        }
        let checkpoint = self.draft.checkpoint();
        let first_new = self.draft.line_count();
        let reasons: Vec<_> =
            found.gaps.iter().map(|&gap| self.draft[gap].reason.clone()).collect();
        if found.gaps.iter().any(|&gap| !self.draft.is_gap(gap)) {
            self.settled = Settled::default();
        }
        for &gap in found.gaps.iter() {
            self.draft.reopen(gap);
        }
        let mut result = found.graft(theory, context, &mut self.draft).map_err(Stop::from);

        // A remembered proof may have been found under `$d` conditions that are gone.
        let new = (first_new..self.draft.line_count()).map(LineId::new);
        let mut lines = new.chain(query.gaps.iter().chain(query.conditioned).copied());
        let is_broken = |line| self.draft.broken_condition(theory, context, line).is_some();
        if result.is_ok() && !query.assumes_disjoint && lines.any(is_broken) {
            result = Err(Stop::Exhausted);
        }
        if result.is_err() {
            self.draft.roll_back(checkpoint, &[]);
            for (&gap, reason) in found.gaps.iter().zip(reasons) {
                self.draft.restore(gap, reason);
            }
            return result;
        }
        self.record(found.gaps[0]).cited = Some(cited);
        Ok(())
    }
}
