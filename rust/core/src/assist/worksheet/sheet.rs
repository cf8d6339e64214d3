//! A worksheet that is ready to be searched, and the search that fills it.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::print::WorksheetPrinter;
use super::unify::UnifiedSteps;
use super::{Checked, Worksheet, WorksheetFaults};
use crate::assist::fill::{Aids, CitableLines, Filled, Filling, Written, fill};
use crate::assist::{Drawback, drawback};
use crate::database::{Diagnostic, LabelId, Symbol};
use crate::kernel::{self, Verdict};
use crate::proof::Certificate;
use crate::search::best_first::Searcher;
use crate::search::{Finding, Stop};
use crate::term::Context;
use crate::workspace::Workspace;

#[derive(Clone)]
pub struct Sheet {
    /// The database with the worksheet's theorem in it.
    pub workspace: Workspace,
    /// The worksheet's own `$=` proof, if the kernel accepts it.
    pub earlier_proof: Option<String>,
    pub(super) steps: UnifiedSteps,
    /// Where each fault of the text starts, and what it is.
    pub(super) faults: Vec<(usize, String)>,
}

impl Sheet {
    /// Lays the worksheet's theorem over `workspace`, and unifies its steps.
    pub fn new(workspace: &Workspace, worksheet: Worksheet) -> Checked<Self> {
        let mut faults = WorksheetFaults::new();
        let sheet = Self::around_faults(workspace, Arc::new(worksheet), &mut faults)?;
        faults.into_iter().next().map_or(Ok(sheet), Err)
    }

    /// The same, but a step with a fault is only noted.
    pub(super) fn around_faults(
        workspace: &Workspace,
        worksheet: Arc<Worksheet>,
        faults: &mut WorksheetFaults,
    ) -> Checked<Self> {
        let (workspace, theorem) = worksheet.state(workspace)?;
        let theory = &*workspace.theory;
        let mut steps = UnifiedSteps::new(theory, Arc::clone(&worksheet), theorem);
        faults.extend(steps.read_all(theory, true));
        for (step, &line) in worksheet.steps.iter().zip(&steps.lines) {
            let broken = steps.draft.broken_condition(theory, &steps.context, line);
            faults.extend(broken.map(|fault| worksheet.fault(&step.reference, fault)));
        }
        let earlier_proof = worksheet.valid_proof(&workspace, theory[theorem].label);
        let placed = |fault: &Diagnostic<_>| {
            Some((fault.place.as_ref()?.bytes.start, format!("{}", fault.fault)))
        };
        Ok(Self {
            workspace,
            earlier_proof,
            steps,
            faults: faults.iter().filter_map(placed).collect(),
        })
    }

    pub fn context(&mut self) -> &mut Context {
        &mut self.steps.context
    }

    /// The worksheet's first comment, which describes its theorem.
    pub fn description(&self) -> &str {
        let worksheet = &self.steps.worksheet;
        worksheet.description.as_ref().map_or("", |comment| &worksheet.word(comment)[1..])
    }

    /// What speaks against replacing the worksheet's own complete proof, if it has one, by `new`.
    pub fn drawback(&self, new: &str) -> Option<Drawback> {
        let theorem = self.workspace.theory[self.steps.context.theorem].label;
        drawback(&self.workspace, theorem, self.earlier_proof.as_ref()?, new)
    }

    /// Proves what it can of the open steps, each from the steps before it. The worksheet gets the
    /// proof only if `vet` passes it, and it is better than a complete one that is there.
    ///
    /// A worksheet with faults has its other steps tried, but comes back as it was.
    pub fn fill(
        mut self,
        searcher: &mut Searcher,
        aids: Aids,
        vet: impl FnOnce(Certificate) -> Result<Certificate, Stop>,
    ) -> Finding {
        let filled = self.fill_steps(searcher, aids, None);
        let UnifiedSteps { worksheet, context, draft, lines, .. } = &mut self.steps;
        if !self.faults.is_empty() {
            let text = Some(worksheet.text.clone());
            return Finding { worksheet: text, steps: filled.steps, ..Err(Stop::Faulty).into() };
        }
        let proof = filled.proof(searcher, context, draft, lines[worksheet.goal]).and_then(vet);
        let wanted = proof.as_ref().ok().filter(|new| self.drawback(&new.text).is_none());
        let mut printer = WorksheetPrinter::new(searcher.theory, self.steps);
        let text = printer.worksheet(wanted);
        Finding { proof, gaps: printer.gaps(), worksheet: Some(text), steps: filled.steps }
    }

    /// Closes the gaps of the step with the number `only`, or else those of all.
    pub(super) fn fill_steps(
        &mut self,
        searcher: &mut Searcher,
        aids: Aids,
        only: Option<usize>,
    ) -> Filled {
        let mut written = self.written();
        let UnifiedSteps {
            worksheet, context, draft, lines, named, hints, owners, choices, ..
        } = &mut self.steps;
        let mut wanted = FxHashSet::default();
        for (number, step) in written.iter_mut().enumerate() {
            if step.fault.is_some() && only.is_none() {
                // What follows from a step with a fault is not proved.
                draft.reopen(step.line);
                step.gaps = vec![step.line];
            } else if only.is_none_or(|only| only == number) {
                wanted.extend(step.gaps.iter().copied());
            }
        }
        let is_reported = |number: usize| {
            only.is_none_or(|only| only == number) && !worksheet.steps[number].is_hypothesis
        };
        let numbered = written.into_iter().enumerate();
        let written: Vec<_> = numbered
            .filter(|(number, step)| is_reported(*number) || only.is_none() && step.fault.is_some())
            .map(|it| it.1)
            .collect();

        let reach = searcher.settings.steps.nearby_lines;
        let facts = |gap| {
            let step: usize = owners[&gap];
            let nearby = &lines[step.saturating_sub(reach)..step];
            CitableLines { named: &named[step], nearby, hints: &hints[step] }
        };
        let goal = if only.is_none() { Some(lines[worksheet.goal]) } else { None };
        let written_lines = draft.line_count();
        let task =
            Filling { goal, roots: lines, wanted, facts: &facts, choices, written_lines, aids };
        fill(searcher, context, draft, &task, &written)
    }

    /// Every step, as the text has it.
    fn written(&self) -> Vec<Written> {
        let UnifiedSteps { worksheet, draft, lines, owners, .. } = &self.steps;
        let mut written = Vec::new();
        let mut line_number = 1;
        let mut counted = 0;
        for (step, &line) in worksheet.steps.iter().zip(lines) {
            let start = step.prefix.start;
            let end = step.end();
            line_number += worksheet.text[counted..start.max(counted)].matches('\n').count();
            counted = start.max(counted);
            let fault = self.faults.iter().find(|(at, _)| (start..=end).contains(at));
            let name = step.name.clone();
            let fault = fault.map(|(_, text)| text.clone());
            written.push(Written { name, line_number, line, gaps: Vec::new(), fault });
        }
        for gap in draft.gaps(lines) {
            written[owners[&gap]].gaps.push(gap);
        }
        written
    }
}

impl Worksheet {
    /// The text of its `$=` item, if that proves `theorem` under the `$d` statements in force.
    fn valid_proof(&self, workspace: &Workspace, theorem: LabelId) -> Option<String> {
        let theory = &*workspace.theory;
        let database = &*workspace.theory.database;
        let text = self.word(self.proof.as_ref()?).strip_prefix("$=")?.strip_suffix("$.")?;
        let own = &theory[theory.lemma_id(theorem)?].variables;
        let is_dummy =
            |symbol: &Symbol| own.iter().all(|own| database[own.0].formula[1] != *symbol);
        let written = self.disjoint.iter().map(|group| {
            group.iter().filter_map(|word| database.symbol(self.word(word))).collect()
        });
        let mut dummies = Vec::new();
        for group in database.disjoint_groups(theorem).map(<[_]>::to_vec).chain(written) {
            for (at, &a) in group.iter().enumerate() {
                let pairs = group[..at].iter().map(|&b| [b, a]);
                dummies.extend(pairs.filter(|pair| pair.iter().any(is_dummy)));
            }
        }
        let verdict = kernel::check(database, theorem, text, &dummies);
        (verdict == Ok(Verdict::Complete)).then(|| text.to_owned())
    }
}
