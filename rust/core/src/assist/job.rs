//! Starts the work on one theorem under a run's restrictions, and checks what its proof rests on.

use std::sync::Arc;

use super::fill::{complete, practise};
use super::shorten::{Aim, shorten};
use super::tidy::Tidier;
use super::worksheet::Sheet;
use crate::database::LabelId;
use crate::kernel;
use crate::proof::{Certificate, Proof};
use crate::search::best_first::Searcher;
use crate::search::{Finding, Stop};
use crate::term::{Context, LemmaId};
use crate::workspace::{Restrictor, Standing, Workspace, is_protected};

/// What to do for a theorem.
#[derive(Clone)]
pub enum Job {
    /// Search afresh, and read nothing of the stored proof.
    Prove,
    /// Fill the gaps of the stored proof, or search afresh if it has none.
    Complete,
    /// Prove parts of the stored proof again, in an order that this seed decides.
    Practise(u64),
    Shorten(Aim),
    Worksheet(Box<Sheet>),
    /// Prove the step with this number. The finding has no proof, and its worksheet is that step.
    Step(Box<Sheet>, usize),
}

/// A job, with where it is done and what it must keep to.
pub struct Task {
    pub job: Job,
    pub workspace: Workspace,
    pub restrictor: Arc<Restrictor>,
    /// Whether the proofs that a search finds are tidied.
    pub tidies: bool,
}

impl Task {
    /// Does the job under the default model.
    pub fn run(&self, searcher: &mut Searcher, theorem: LemmaId) -> Finding {
        let (database, label) = (&*self.workspace.theory.database, self.label(theorem));
        let vet = |proof| self.vet(theorem, proof);
        let tidier = self
            .tidies
            .then_some(Tidier { workspace: &self.workspace, restrictor: &self.restrictor });
        let finding = match &self.job {
            Job::Worksheet(sheet) => {
                let mut sheet = Sheet::clone(sheet);
                self.restrict(sheet.context());
                return sheet.fill(searcher, tidier, vet);
            }
            Job::Step(sheet, number) => {
                let mut sheet = Sheet::clone(sheet);
                self.restrict(sheet.context());
                let text = sheet.fill_step(searcher, *number, tidier);
                let stop = text.as_ref().err().cloned().unwrap_or(Stop::Exhausted);
                return Finding { worksheet: text.ok(), ..Err(stop).into() };
            }
            Job::Complete if kernel::is_open(database, label) => match self.readable(label) {
                Ok(()) => complete(searcher, self.context(theorem), tidier),
                Err(stop) => Err(stop).into(),
            },
            Job::Prove | Job::Complete => prove(searcher, self.context(theorem), tidier).into(),
            &Job::Practise(seed) => practise(searcher, self.context(theorem), seed).into(),
            Job::Shorten(_)
                if self.restrictor.restrictions.house_rules && is_protected(database, label) =>
            {
                Err(Stop::Protected).into()
            }
            &Job::Shorten(aim) => self
                .readable(label)
                .and_then(|()| shorten(searcher, &self.workspace, self.context(theorem), aim))
                .into(),
        };
        Finding { proof: finding.proof.and_then(vet), ..finding }
    }

    /// The theorem, with the lemmas that it may not use forbidden.
    pub fn context(&self, theorem: LemmaId) -> Context {
        let mut context = Context::new(&self.workspace.theory, theorem);
        self.restrict(&mut context);
        context
    }

    /// The theorems with an open or wrong proof that `proof` depends on, directly or not. The
    /// benchmark does not ask.
    pub fn rests_on(&self, theorem: LemmaId, proof: &str) -> Vec<LabelId> {
        if self.restrictor.restrictions.rests_on == Standing::Wrong {
            return Vec::new();
        }
        let (standings, dependencies) = (self.workspace.standings(), self.workspace.dependencies());
        let (database, text) = (&*self.workspace.theory.database, proof.as_bytes());
        let is_tainted = |label| standings.worst(label) > Standing::Sound;
        let mut labels = dependencies.closure(database, self.label(theorem), text, is_tainted);
        labels.retain(|&label| standings.own(label) > Standing::Sound);
        labels
    }

    /// Refuses a proof that rests on what it may not. A search never cites such a lemma, but the
    /// steps that a person wrote may.
    pub fn vet(&self, theorem: LemmaId, proof: Certificate) -> Result<Certificate, Stop> {
        let allowed = self.may_rest_on(theorem);
        for label in self.rests_on(theorem, &proof.text) {
            let name = || self.workspace.theory.database.label(label).to_owned();
            match self.workspace.standings().own(label) {
                Standing::Wrong => return Err(Stop::RestsOnWrong(name())),
                standing if standing > allowed => return Err(Stop::RestsOnOpen(name())),
                _ => {}
            }
        }
        Ok(proof)
    }

    fn restrict(&self, context: &mut Context) {
        self.restrictor.restrict(&self.workspace, context);
        if self.may_rest_on(context.theorem) == Standing::Sound {
            self.restrictor.forbid_unfinished(context);
        }
    }

    /// The worst stored proof that the new one may rest on. A proof that is meant to take the
    /// place of a sound one may rest only on sound ones.
    fn may_rest_on(&self, theorem: LemmaId) -> Standing {
        let allowed = self.restrictor.restrictions.rests_on;
        let is_stored = Some(theorem) != self.workspace.new_theorem();
        let is_sound = |proof: &String| self.rests_on(theorem, proof).is_empty();
        match &self.job {
            _ if allowed == Standing::Wrong => allowed,
            Job::Shorten(_) => Standing::Sound,
            Job::Worksheet(sheet) if sheet.earlier_proof.as_ref().is_some_and(is_sound) => {
                Standing::Sound
            }
            Job::Complete if is_stored => {
                allowed.min(self.workspace.standings().worst(self.label(theorem)))
            }
            _ => allowed,
        }
    }

    /// Refuses a stored proof that cites a statement which the grammar cannot use.
    fn readable(&self, theorem: LabelId) -> Result<(), Stop> {
        let (theory, database) = (&*self.workspace.theory, &*self.workspace.theory.database);
        let cited = kernel::citations(database, theorem, database.bytes(database[theorem].proof));
        match cited.into_iter().find(|&label| theory.why_left_out(label).is_some()) {
            Some(label) => Err(Stop::CitesLeftOut(database.label(label).to_owned())),
            None => Ok(()),
        }
    }

    fn label(&self, theorem: LemmaId) -> LabelId {
        self.workspace.theory[theorem].label
    }
}

fn prove(
    searcher: &mut Searcher,
    mut context: Context,
    tidier: Option<Tidier>,
) -> Result<Certificate, Stop> {
    let (theory, budget) = (searcher.theory, searcher.remaining()?);
    let (outline, root) = searcher.prove(&context, budget)?;
    let proof = Proof::from_outline(theory, &mut context, &outline, root)?;
    Ok(match tidier {
        Some(tidier) => tidier.certify(searcher, &context, &proof, budget),
        None => proof.certify(theory, &context),
    }?)
}
