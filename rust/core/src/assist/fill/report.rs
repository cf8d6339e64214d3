//! Says of each written step how it stands, once the searches have ended.

use rustc_hash::{FxHashMap, FxHashSet};

use super::progress::Progress;
use super::{Filling, WorkNames};
use crate::database::LabelId;
use crate::proof::{Draft, Justification, LineId};
use crate::search::best_first::Searcher;
use crate::search::{StepReport, StepStatus, Stop};
use crate::term::Citation;
use crate::term::{Context, Theory};
use crate::workspace::Restrictor;

/// A step as its author wrote it.
pub(in crate::assist) struct Written {
    pub name: String,
    /// Where it stands in its file.
    pub line_number: usize,
    pub line: LineId,
    /// What its author left open: the step itself, or hypotheses of the lemma that it cites.
    pub gaps: Vec<LineId>,
    pub fault: Option<String>,
}

/// The lemmas that `line` and the new lines below it cite.
pub(super) fn own_lemmas(
    theory: &Theory,
    task: &Filling,
    draft: &Draft,
    line: LineId,
) -> Vec<LabelId> {
    let mut labels = Vec::new();
    let mut seen = FxHashSet::default();
    let mut pending = vec![line];
    while let Some(next) = pending.pop() {
        if let Justification::Cite { citation: Citation::Statement(label), .. } = draft[next].reason
            && theory.lemma_id(label).is_some()
        {
            labels.push(label);
        }
        let new = draft.sources(next).iter().filter(|source| source.index() >= task.written_lines);
        pending.extend(new.filter(|&&source| seen.insert(source)));
    }
    labels
}

pub(super) fn reports(
    searcher: &mut Searcher,
    context: &mut Context,
    progress: &mut Progress,
    steps: &[Written],
) -> Vec<StepReport> {
    let theory = searcher.theory;
    let task = progress.task;
    let owners: FxHashMap<_, _> =
        steps.iter().flat_map(|step| step.gaps.iter().map(move |&gap| (gap, step))).collect();
    let tainted = task.aids.restrictor.map(|it| tainted(searcher, it, &progress.draft, task.roots));
    let mut reports = Vec::new();
    for step in steps {
        let formula = WorkNames::new(theory).spell(context, &mut progress.draft, step.line);
        let searched = step.gaps.iter().filter_map(|gap| progress.records.get(gap));
        let mut report = StepReport {
            name: step.name.clone(),
            line: step.line_number,
            formula: formula.unwrap_or_default(),
            status: StepStatus::Proved,
            reason: None,
            open_steps: Vec::new(),
            open_theorems: Vec::new(),
            subgoals: Vec::new(),
            lemmas: mathematical_lemmas(searcher, progress, step),
            seconds: searched.fold(0.0, |sum, record| sum + record.seconds),
            was_open: !step.gaps.is_empty(),
        };
        if let Some((restrictor, tainted)) = task.aids.restrictor.zip(tainted.as_ref()) {
            report.open_theorems =
                restrictor.rests_on(&tainted.get(&step.line).cloned().unwrap_or_default());
        }
        let mut is_doubtful = false;
        if !progress.is_settled(step.line) {
            let gaps = progress.draft.gaps(&[step.line]);
            let others =
                gaps.iter().filter_map(|gap| owners.get(gap)).filter(|it| it.line != step.line);
            report.open_steps = others.map(|other| other.name.clone()).collect();
            report.open_steps.dedup();
            is_doubtful = gaps.iter().any(|&gap| progress.refutation(gap).is_some());
        }
        let own_gap = step.gaps.iter().copied().find(|&gap| progress.draft.is_gap(gap));
        // What follows from a false step is likely to be false itself.
        if is_doubtful && step.fault.is_none() {
            progress.refute(searcher, context, step.line);
        }
        if let Some(fault) = &step.fault {
            report.status = StepStatus::Faulty;
            report.reason = Some(Stop::FaultyStep(fault.clone()));
        } else if let Some(when) = progress.refutation(step.line) {
            report.status = StepStatus::False;
            report.reason = Some(Stop::False(when.clone()));
        } else if let Some(gap) = own_gap {
            report.status = StepStatus::Open;
            explain(searcher, context, progress, gap, &mut report);
        } else if !report.open_steps.is_empty() || !report.open_theorems.is_empty() {
            report.status = StepStatus::Conditional;
        }
        reports.push(report);
    }
    reports
}

/// Says why `gap` stays open.
fn explain(
    searcher: &mut Searcher,
    context: &mut Context,
    progress: &mut Progress,
    gap: LineId,
    report: &mut StepReport,
) {
    let formula = WorkNames::new(searcher.theory).spell(context, &mut progress.draft, gap);
    let formula = formula.unwrap_or_default();
    let spent = searcher.remaining().err();
    let mut stop = progress.record(gap).stop.clone().or(spent).unwrap_or(Stop::Exhausted);
    if let Some(when) = progress.refutation(gap) {
        stop = Stop::FalseStep { step: formula, when: when.clone() };
    } else if let Some(diagnosis) = searcher.diagnosis(&formula) {
        if diagnosis.has_conditions() {
            stop = Stop::MissingConditions(diagnosis.conditions.clone());
        } else {
            report.subgoals = diagnosis.subgoals.clone();
        }
    }
    report.reason = Some(stop);
}

/// By line, if there are any: the lemmas below it that rest on an open theorem.
fn tainted(
    searcher: &Searcher,
    restrictor: &Restrictor,
    draft: &Draft,
    roots: &[LineId],
) -> FxHashMap<LineId, Vec<LabelId>> {
    let mut tainted = FxHashMap::<LineId, Vec<LabelId>>::default();
    for line in draft.below(roots) {
        let below = draft.sources(line).iter().filter_map(|source| tainted.get(source));
        let mut lemmas: Vec<_> = below.flatten().copied().collect();
        if let Justification::Cite { citation: Citation::Statement(label), .. } = draft[line].reason
            && searcher.theory.lemma_id(label).is_some_and(|it| restrictor.is_unfinished(it))
        {
            lemmas.push(label);
        }
        if !lemmas.is_empty() {
            lemmas.sort_unstable();
            lemmas.dedup();
            tainted.insert(line, lemmas);
        }
    }
    tainted
}

/// The lemmas of a step's own proof, without those that only carry facts or replace equals.
fn mathematical_lemmas(searcher: &Searcher, progress: &Progress, step: &Written) -> Vec<LabelId> {
    let lines = step.gaps.iter().chain([&step.line]);
    let mut labels: Vec<_> = lines
        .flat_map(|&line| own_lemmas(searcher.theory, progress.task, &progress.draft, line))
        .collect();
    labels.sort_unstable_by(|a, b| b.cmp(a));
    labels.dedup();
    if let Some(catalogue) = searcher.catalogue() {
        labels.retain(|&label| {
            let mut forms =
                searcher.theory.lemma_id(label).into_iter().flat_map(|it| catalogue.forms_of(it));
            forms.any(|form| !catalogue[catalogue[form].clause].is_equational)
        });
    }
    labels
}
