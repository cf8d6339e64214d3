//! A worksheet that is ready to be searched, and the search that fills it.

use std::sync::Arc;

use super::print::Printer;
use super::unify::Steps;
use super::{Checked, Faults, Worksheet};
use crate::assist::drawback;
use crate::assist::fill::{Facts, NEARBY, OpenLemmas, Task, fill};
use crate::assist::tidy::Tidier;
use crate::database::{LabelId, Symbol};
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
    pub(super) steps: Steps,
}

impl Sheet {
    /// Lays the worksheet's theorem over `workspace`, and unifies its steps.
    pub fn new(workspace: &Workspace, worksheet: Worksheet) -> Checked<Self> {
        let mut faults = Faults::new();
        let sheet = Self::around_faults(workspace, Arc::new(worksheet), &mut faults)?;
        faults.into_iter().next().map_or(Ok(sheet), Err)
    }

    /// The same, but a step with a fault is only noted.
    pub(super) fn around_faults(
        workspace: &Workspace,
        worksheet: Arc<Worksheet>,
        faults: &mut Faults,
    ) -> Checked<Self> {
        let (workspace, theorem) = worksheet.state(workspace)?;
        let theory = &*workspace.theory;
        let mut steps = Steps::new(theory, Arc::clone(&worksheet), theorem);
        faults.extend(steps.read_all(theory, true));
        for (step, &line) in worksheet.steps.iter().zip(&steps.lines) {
            let broken = steps.draft.broken_condition(theory, &steps.context, line);
            faults.extend(broken.map(|fault| worksheet.fault(&step.reference, fault)));
        }
        let earlier_proof = worksheet.valid_proof(&workspace, theory[theorem].label);
        Ok(Self { workspace, earlier_proof, steps })
    }

    pub fn context(&mut self) -> &mut Context {
        &mut self.steps.context
    }

    /// Proves what it can of the open steps, each from the steps before it. The worksheet gets the
    /// proof only if `vet` passes it, and it is better than a complete one that is there.
    pub fn fill(
        self,
        searcher: &mut Searcher,
        tidier: Option<Tidier>,
        open_lemmas: Option<&OpenLemmas>,
        vet: impl FnOnce(Certificate) -> Result<Certificate, Stop>,
    ) -> Finding {
        let mut steps = self.steps;
        let Steps { worksheet, context, draft, lines, named, owners, choices, .. } = &mut steps;
        let facts = |gap| {
            let step: usize = owners[&gap];
            Facts { named: &named[step], nearby: &lines[step.saturating_sub(NEARBY)..step] }
        };
        let goal = lines[worksheet.goal];
        let task = Task {
            goal,
            roots: lines,
            facts: &facts,
            cites_unproved: true,
            choices,
            tidier,
            open_lemmas,
        };
        let proof = fill(searcher, context, draft, &task).and_then(vet);
        let theorem = searcher.theory[context.theorem].label;
        let is_wanted = |new: &&Certificate| match &self.earlier_proof {
            Some(old) => drawback(&self.workspace, theorem, old, &new.text).is_none(),
            None => true,
        };
        let mut printer = Printer::new(searcher.theory, steps);
        let text = printer.worksheet(proof.as_ref().ok().filter(is_wanted));
        Finding { worksheet: Some(text), gaps: printer.gaps(), ..proof.into() }
    }
}

impl Worksheet {
    /// The text of its `$=` item, if that proves `theorem` under the `$d` statements in force.
    fn valid_proof(&self, workspace: &Workspace, theorem: LabelId) -> Option<String> {
        let (theory, database) = (&*workspace.theory, &*workspace.theory.database);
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
