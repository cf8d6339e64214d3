//! Chooses the lines that the search for a gap may cite.

use rustc_hash::FxHashSet;

use super::CitableLines;
use super::general::generalise;
use super::instantiation::{GeneralFact, instantiate};
use super::progress::Progress;
use super::relevance::{Candidate, by_relevance};
use super::search::GapQuery;
use crate::proof::{LineId, MAX_NODES};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, TermId};

/// Which earlier lines a search is offered.
#[derive(Clone, Copy)]
pub(super) struct FactOffer {
    /// The most of them, beside those that the author names.
    pub most: usize,
    pub even_unproved: bool,
    /// Whether it also gets their general forms, and instances of what is universal.
    pub adds_steps: bool,
}

/// The steps that the prover adds to those that the author wrote.
#[derive(Default)]
pub(super) struct AuxiliaryLines {
    /// Facts with their eigenvariables quantified.
    pub general: Vec<LineId>,
    /// Universal facts at the terms of the goal.
    pub instances: Vec<LineId>,
}

impl Progress<'_> {
    /// The lines that a search for `gap` may cite, with the most promising first.
    pub fn facts(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        gap: LineId,
        offer: FactOffer,
    ) -> Vec<LineId> {
        let CitableLines { named, nearby, .. } = (self.task.facts)(gap);
        let cited = nearby.iter().filter_map(|line| self.records.get(line)?.cited.as_ref());
        let mut used: FxHashSet<_> = cited.flatten().copied().collect();
        for &line in nearby {
            let premises = self.draft.sources(line);
            used.extend(premises.iter().flat_map(|&premise| self.draft.sources(premise)));
        }

        let mut lines = Vec::new();
        let mut candidates = Vec::new();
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
            let places = by_relevance(&context.terms, goal, &candidates, &searcher.settings.steps);
            facts.extend(places.into_iter().take(offer.most).map(|place| lines[place]));
        }
        if offer.adds_steps {
            let AuxiliaryLines { general, instances } =
                self.auxiliary_lines(searcher, context, gap, &facts);
            // An instance may well be false, if its value lies outside the domain.
            let written = facts.clone();
            for line in instances {
                if self.justify(searcher, context, line, &written).is_ok()
                    && (offer.even_unproved || self.is_settled(line))
                {
                    facts.insert(0, line);
                }
            }
            facts.extend(general);
        }
        facts
    }

    /// The formula of `line`, if it may be cited.
    pub fn as_fact(
        &mut self,
        context: &mut Context,
        line: LineId,
        even_unproved: bool,
    ) -> Option<TermId> {
        let (_, has_work_variables) =
            self.draft.bindings.solid_size(&context.terms, self.draft[line].formula, MAX_NODES);
        if has_work_variables
            || self.doomed.contains(&line)
            || !(even_unproved || self.is_settled(line))
        {
            return None;
        }
        self.draft.formula(context, line).ok()
    }

    /// The general forms of `facts`, and the instances that suit `gap`. Each is made only once, and
    /// none that has turned out too hard to prove is listed.
    pub fn auxiliary_lines(
        &mut self,
        searcher: &Searcher,
        context: &mut Context,
        gap: LineId,
        facts: &[LineId],
    ) -> AuxiliaryLines {
        let theory = searcher.theory;
        let mut general = Vec::new();
        let Some(logic) = searcher.catalogue().map(|_| &*searcher.theory.syntax) else {
            return AuxiliaryLines::default();
        };
        for &fact in facts {
            if !self.general.contains_key(&fact) {
                let made = generalise(theory, logic, context, &mut self.draft, fact);
                self.general.insert(fact, made.as_ref().map(|made| made.line));
                self.plans.extend(made.map(|made| (made.line, made.plan)));
            }
            general.extend(self.general[&fact].filter(|line| self.plans.contains_key(line)));
        }

        let stated =
            context.hypotheses.iter().map(|&(_, formula)| GeneralFact { formula, line: None });
        let mut sources: Vec<_> = stated.collect();
        for &line in facts.iter().chain(&general) {
            let formula = self.draft.formula(context, line);
            sources.extend(formula.map(|formula| GeneralFact { formula, line: Some(line) }));
        }
        let Ok(goal) = self.draft.formula(context, gap) else {
            return AuxiliaryLines { general, instances: Vec::new() };
        };
        let mut instances = Vec::new();
        for made in instantiate(theory, logic, context, &mut self.draft, goal, &sources) {
            let Ok(formula) = self.draft.formula(context, made.line) else { continue };
            let line = *self.instances.entry((gap, formula)).or_insert(made.line);
            if line == made.line {
                self.plans.insert(line, made.plan);
            }
            if self.plans.contains_key(&line) {
                instances.push(line);
            }
        }
        AuxiliaryLines { general, instances }
    }

    /// Proves `line`, if it is an auxiliary step that has no proof yet. `written` are the earlier
    /// steps from which its conditions may follow.
    pub fn justify(
        &mut self,
        searcher: &mut Searcher,
        context: &mut Context,
        line: LineId,
        written: &[LineId],
    ) -> Result<(), Stop> {
        if line.index() < self.task.written_lines || !self.draft.is_gap(line) {
            return Ok(());
        }
        // If it fails, it is not offered again, so the next search may end differently.
        let plan = self.plans.remove(&line).ok_or(Stop::Passes)?;
        for subgoal in &plan {
            let gaps = [subgoal.gap];
            let mut facts = subgoal.facts.clone();
            if subgoal.has_conditions {
                facts.extend(written.iter().filter(|it| it.index() < self.task.written_lines));
            }
            let query = GapQuery::plain(&gaps, &facts);
            if self.draft.is_gap(subgoal.gap)
                && self.recall(searcher, context, &query, true).is_none()
            {
                let left = searcher.remaining()?;
                let most = searcher.settings.steps.auxiliary_passes;
                let budget = Budget { passes: Some(left.passes.unwrap_or(most).min(most)), ..left };
                let query = GapQuery { round: Some(0), ..query };
                self.search(searcher, context, &query, budget).or(Err(Stop::Passes))?;
            }
        }
        self.plans.insert(line, plan);
        Ok(())
    }
}
