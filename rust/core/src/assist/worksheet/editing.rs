//! What an editor asks of a worksheet: all its faults, and help with one step.

use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use super::matching::ways;
use super::print::WorksheetPrinter;
use super::unify::UnifiedSteps;
use super::{Sheet, Worksheet, WorksheetFaults};
use crate::assist::fill::{Aids, WorkNames};
use crate::database::Position;
use crate::index::{Ancestry, Goal, Situation, Unifier};
use crate::proof::LineId;
use crate::search::Finding;
use crate::search::best_first::Searcher;
use crate::settings::Settings;
use crate::solver::{Move, RankerFactory};
use crate::term::LemmaId;
use crate::workspace::Workspace;

pub struct StepSummary {
    pub name: String,
    /// Its bytes in the text. The range is empty for a `qed` that the text leaves out.
    pub bytes: Range<usize>,
    /// Its formula as unification leaves it, without the typecode.
    pub formula: String,
    /// Whether it, or a hypothesis of the lemma that it cites, has no reason yet.
    pub is_open: bool,
}

impl Sheet {
    /// Reads as much of `text` as it can. There is no sheet if its theorem cannot be stated.
    pub fn check(
        workspace: &Workspace,
        path: &Path,
        text: String,
    ) -> (Option<Self>, WorksheetFaults) {
        let database = &*workspace.theory.database;
        let mut faults = WorksheetFaults::new();
        let parsed = Worksheet::parse_around_faults(database, path, text, &mut faults);
        let sheet = parsed.map(Arc::new).and_then(|worksheet| {
            Self::around_faults(workspace, Arc::clone(&worksheet), &mut faults)
                .inspect_err(|_| faults.extend(worksheet.faults_without_theorem(workspace)))
        });
        (sheet.map_err(|fault| faults.push(fault)).ok(), faults)
    }

    pub fn step_count(&self) -> usize {
        self.steps.lines.len()
    }

    pub fn step_facts(&mut self) -> Vec<StepSummary> {
        self.settle_lists();
        let UnifiedSteps { worksheet, context, draft, lines, owners, .. } = &mut self.steps;
        let mut are_open = vec![false; lines.len()];
        for gap in draft.gaps(lines).iter() {
            are_open[owners[gap]] = true;
        }
        // Each step names its work variables afresh, so that an edit elsewhere leaves it the same.
        let theory = &*self.workspace.theory;
        let facts =
            |((step, &line), is_open): ((&super::WorksheetStep, &LineId), bool)| StepSummary {
                name: step.name.clone(),
                bytes: step.prefix.start..step.end(),
                formula: WorkNames::new(theory).spell(context, draft, line).unwrap_or_default(),
                is_open,
            };
        worksheet.steps.iter().zip(&*lines).zip(are_open).map(facts).collect()
    }

    /// The statement after which a new theorem goes, unless it goes at the end.
    pub fn predecessor(&self) -> Option<&str> {
        let database = &*self.workspace.theory.database;
        let Position::After(label) = database.position()? else { return None };
        Some(database.label(label))
    }

    /// Proves step `number` from the steps before it, proved or not. The finding has no proof, and
    /// its worksheet is the text that takes the step's place. The kernel sees that only once the
    /// whole proof is finished.
    pub fn fill_step(mut self, searcher: &mut Searcher, number: usize, aids: Aids) -> Finding {
        self.settle_lists();
        let filled = self.fill_steps(searcher, aids, Some(number));
        let UnifiedSteps { draft, lines, owners, .. } = &self.steps;
        let is_open = draft.gaps(&lines[number..=number]).iter().any(|gap| owners[gap] == number);
        let mut finding = Finding { steps: filled.steps, ..Err(filled.obstacle).into() };
        if !is_open {
            finding.worksheet =
                Some(WorksheetPrinter::new(searcher.theory, self.steps).one_step(number));
        }
        finding
    }

    /// The lemmas that unify with open step `number` and the steps that it names, the best first.
    pub fn lemmas_for(mut self, model: &dyn RankerFactory, number: usize) -> Vec<LemmaId> {
        let UnifiedSteps { context, draft, lines, named, .. } = &mut self.steps;
        let theory = model.theory();
        let line = lines[number];
        let mut moves = Vec::new();
        let Ok(term) = draft.formula(context, line) else { return Vec::new() };
        let goal = Goal { term, variables: draft.bindings.renaming().len() };
        // The ranker takes the steps that are named for facts, as a search would.
        let mut local = context.clone();
        for &fact in &named[number] {
            let term = draft.formula(&mut local, fact).ok().filter(|&it| !local.terms[it].open);
            let label = fact.offer();
            local.hypotheses.extend(term.map(|term| (label, term)));
        }
        local.goal = if goal.variables == 0 { term } else { local.goal };
        let situation = Situation { goal, ancestry: Ancestry::ROOT };
        let mut unifier = Unifier::default();
        let mut ranker = model.ranker(&local, &Settings::default());
        ranker.rank(&local, &mut unifier, situation, f32::INFINITY, &mut moves);

        let fits = |&lemma: &LemmaId| {
            let checkpoint = draft.checkpoint();
            let gap = draft[line].formula;
            let gap = draft.add_gap(gap);
            let fits = draft.cite(theory, context, gap, theory[lemma].label).is_ok_and(|gaps| {
                let given = &named[number];
                given.len() <= gaps.len() && !ways(context, draft, &gaps, given).is_empty()
            });
            draft.roll_back(checkpoint, &[]);
            fits
        };
        let lemma = |ranked: crate::solver::RankedMove| match ranked.choice {
            Move::Lemma(lemma) => Some(lemma),
            _ => None,
        };
        moves.into_iter().filter_map(lemma).filter(fits).collect()
    }

    /// Where a step's list of hypotheses can be matched in several ways, commits to the likeliest.
    fn settle_lists(&mut self) {
        for choice in std::mem::take(&mut self.steps.choices) {
            self.steps.take_likeliest(&choice);
        }
    }
}
