//! A draft whose gaps are being closed, and all that is known of them so far.
//!
//! This is about one gap or group of gaps at a time: which lines it may cite, and how it gets its
//! proof, from the memory or from a search. `rounds` decides whose turn it is.

use rustc_hash::{FxHashMap, FxHashSet};

use super::general::{General, generalise};
use super::memory::{self, Wanted};
use super::relevance::{Candidate, by_relevance};
use super::search::{Found, Query, counterexample};
use super::settled::Settled;
use super::{Facts, Task};
use crate::proof::{Draft, LineId, MAX_NODES};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, TermId};

/// The passes in which a step's general form must follow from the step. It takes only a few.
const GLUE_PASSES: u64 = 300;

/// Which earlier lines a search is offered.
#[derive(Clone, Copy)]
pub(super) struct Offer {
    /// The most of them, beside those that the author names.
    pub most: usize,
    pub even_unproved: bool,
    /// Whether they also come for all values of their free set variables.
    pub generalises: bool,
}

/// What is known of one gap.
#[derive(Clone, Default)]
pub(super) struct Record {
    /// CPU time in its searches.
    pub seconds: f64,
    /// How its latest search failed.
    pub stop: Option<Stop>,
    /// If it has been looked for: its counterexample, or that it has none.
    pub counterexample: Option<Option<String>>,
    /// The lines that its proof cites, if it was found here.
    pub cited: Option<Vec<LineId>>,
}

#[derive(Clone)]
pub(super) struct Progress<'a> {
    pub task: &'a Task<'a>,
    pub draft: Draft,
    pub records: FxHashMap<LineId, Record>,
    settled: Settled,
    /// The lines that are false or depend on one that is. They are no facts.
    doomed: FxHashSet<LineId>,
    /// By line: its general form if it has one, once that has been asked for.
    general: FxHashMap<LineId, Option<General>>,
}

impl<'a> Progress<'a> {
    pub fn new(task: &'a Task<'a>, draft: Draft) -> Self {
        let (records, settled, doomed, general) = Default::default();
        Self { task, draft, records, settled, doomed, general }
    }

    /// Whether `line` depends on no gap.
    pub fn is_settled(&mut self, line: LineId) -> bool {
        self.settled.contains(&self.draft, line)
    }

    pub fn record(&mut self, gap: LineId) -> &mut Record {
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

    /// The lines that a search for `gap` may cite, with the most promising first.
    pub fn facts(
        &mut self,
        searcher: &Searcher,
        context: &mut Context,
        gap: LineId,
        offer: Offer,
    ) -> Vec<LineId> {
        let Facts { named, nearby, .. } = (self.task.facts)(gap);
        let cited = nearby.iter().filter_map(|line| self.records.get(line)?.cited.as_ref());
        let mut used: FxHashSet<_> = cited.flatten().copied().collect();
        for &line in nearby {
            let premises = self.draft.sources(line);
            used.extend(premises.iter().flat_map(|&premise| self.draft.sources(premise)));
        }

        let (mut lines, mut candidates) = (Vec::new(), Vec::new());
        for &line in nearby.iter().filter(|line| offer.most > 0 && !named.contains(line)) {
            let formula = self.as_fact(context, line, offer.even_unproved);
            if let Some(formula) = formula.filter(|&it| context.hypothesis(it).is_none()) {
                lines.push(line);
                candidates.push(Candidate { formula, is_used: used.contains(&line) });
            }
        }
        let mut facts = named.to_vec();
        facts.retain(|&line| self.as_fact(context, line, offer.even_unproved).is_some());
        if let Ok(goal) = self.draft.formula(context, gap) {
            let places = by_relevance(&context.terms, goal, &candidates);
            facts.extend(places.into_iter().take(offer.most).map(|place| lines[place]));
        }
        if offer.generalises {
            for line in facts.clone() {
                facts.extend(self.general_line(searcher, context, line));
            }
        }
        facts
    }

    /// The formula of `line`, if it may be cited.
    fn as_fact(
        &mut self,
        context: &mut Context,
        line: LineId,
        even_unproved: bool,
    ) -> Option<TermId> {
        let is_open =
            self.draft.bindings.solid_size(&context.terms, self.draft[line].formula, MAX_NODES).1;
        if is_open || self.doomed.contains(&line) || !(even_unproved || self.is_settled(line)) {
            return None;
        }
        self.draft.formula(context, line).ok()
    }

    fn general_line(
        &mut self,
        searcher: &Searcher,
        context: &mut Context,
        line: LineId,
    ) -> Option<LineId> {
        let (theory, logic) = (searcher.theory, &searcher.catalogue()?.logic);
        let make = || generalise(theory, logic, context, &mut self.draft, line);
        Some(self.general.entry(line).or_insert_with(make).as_ref()?.line)
    }

    /// Closes the query's gaps by a proof that was found before, if one holds here. It may cite the
    /// query's facts and their general forms.
    pub fn recall(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        query: &Query,
        even_unproved: bool,
    ) -> Option<Found> {
        let (theory, memory) = (searcher.theory, self.task.aids.memory?);
        let (gaps, uses_disk) = (query.gaps, searcher.left().seconds.is_some());
        let key =
            memory.key(&mut Wanted { theory, context, draft: &mut self.draft, gaps, uses_disk })?;
        for text in memory.texts(key, uses_disk) {
            let mut labels: FxHashMap<_, _> =
                context.hypotheses.iter().map(|it| (it.1, it.0)).collect();
            for &line in query.facts {
                if let Some(formula) = self.as_fact(context, line, even_unproved) {
                    labels.entry(formula).or_insert(Draft::line_label(theory, line));
                }
            }
            let mut found = None;
            // Few proofs cite a general form, so those are made only if the plain ones will not do.
            for generalises in [false, true] {
                for &line in query.facts.iter().filter(|_| generalises) {
                    if self.as_fact(context, line, even_unproved).is_some()
                        && let Some(general) = self.general_line(searcher, context, line)
                        && let Ok(formula) = self.draft.formula(context, general)
                    {
                        labels.entry(formula).or_insert(Draft::line_label(theory, general));
                    }
                }
                let mut wanted =
                    Wanted { theory, context, draft: &mut self.draft, gaps, uses_disk };
                found = memory::read(&mut wanted, &text, &labels);
                if found.is_some() {
                    break;
                }
            }
            if let Some(found) = found
                && self.put(searcher, context, query, &found).is_ok()
            {
                return Some(found);
            }
        }
        None
    }

    /// Closes the query's gaps by a search.
    pub fn search(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        query: &Query,
        budget: Budget,
    ) -> Result<Found, Stop> {
        let (theory, gaps) = (searcher.theory, query.gaps);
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
        query: &Query,
        found: &Found,
    ) -> Result<(), Stop> {
        let (theory, cited) = (searcher.theory, found.facts(searcher.theory));
        for &line in &cited {
            self.justify_general(searcher, context, line, query.assumes_disjoint)?;
        }
        let (checkpoint, first_new) = (self.draft.checkpoint(), self.draft.line_count());
        let reasons: Vec<_> =
            found.gaps.iter().map(|&gap| self.draft[gap].reason.clone()).collect();
        if found.gaps.iter().any(|&gap| !self.draft.is_gap(gap)) {
            self.settled = Settled::default();
        }
        found.gaps.iter().for_each(|&gap| self.draft.reopen(gap));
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

    /// Proves `line` from its step, if it is a general form that has no proof yet.
    fn justify_general(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        line: LineId,
        assumes_disjoint: bool,
    ) -> Result<(), Stop> {
        let is_it = |(_, general): &(_, &Option<General>)| {
            general.as_ref().is_some_and(|it| it.line == line)
        };
        let Some((&step, Some(general))) = self.general.iter().find(is_it) else { return Ok(()) };
        let General { renamed, substitutions, .. } = general.clone();
        for gap in substitutions.into_iter().chain([line]) {
            let (gaps, facts) = ([gap], if gap == line { vec![renamed] } else { Vec::new() });
            let query = Query { assumes_disjoint, ..Query::plain(&gaps, &facts) };
            if self.draft.is_gap(gap) && self.recall(searcher, context, &query, true).is_none() {
                let budget = Budget { passes: Some(GLUE_PASSES), seconds: None, ..searcher.left() };
                if self.search(searcher, context, &query, budget).is_err() {
                    // It is not offered again, so the next search may end differently.
                    self.general.insert(step, None);
                    return Err(Stop::Passes);
                }
            }
        }
        Ok(())
    }
}
