//! Starts the work on one theorem under a run's restrictions, and checks what its proof rests on.

use std::sync::Arc;

use super::fill::{Aids, OpenLemmas, StepMemory, complete, practise};
use super::shorten::{Aim, shorten};
use super::tidy::Tidier;
use super::worksheet::Sheet;
use crate::database::LabelId;
use crate::kernel;
use crate::proof::{Certificate, Proof};
use crate::search::best_first::Searcher;
use crate::search::{Finding, Stop};
use crate::term::{Context, LemmaId};
use crate::workspace::{Restrictor, Standing, Workspace, cited, is_protected};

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
#[derive(Clone)]
pub struct Task {
    pub job: Job,
    pub workspace: Workspace,
    pub restrictor: Arc<Restrictor>,
    /// Whether the proofs that a search finds are tidied.
    pub tidies: bool,
    /// Where the proofs of steps are kept.
    pub memory: Option<Arc<StepMemory>>,
}

impl Task {
    /// Does the job under the default model.
    pub fn run(&self, searcher: &mut Searcher, theorem: LemmaId) -> Finding {
        let database = &*self.workspace.theory.database;
        let label = self.label(theorem);
        let vet = |proof| self.vet(theorem, proof);
        let tidier = if self.tidies {
            Some(Tidier { workspace: &self.workspace, restrictor: &self.restrictor })
        } else {
            None
        };
        let memory = self.memory.as_deref();
        let restrictor = Some(&*self.restrictor);
        let aids = Aids { tidier, memory, restrictor, open_lemmas: None };
        let finding = match &self.job {
            Job::Worksheet(sheet) | Job::Step(sheet, _) => {
                let mut sheet = Sheet::clone(sheet);
                let description = format!("{} {}", sheet.description(), database.comment(label));
                sheet.context().hints = self.mentioned_lemmas(&description);
                let open_lemmas = self.restrict_worksheet(sheet.context());
                let aids = Aids { open_lemmas: open_lemmas.as_ref(), ..aids };
                return match self.job {
                    Job::Step(_, number) => sheet.fill_step(searcher, number, aids),
                    _ => sheet.fill(searcher, aids, vet),
                };
            }
            Job::Complete if kernel::is_open(database, label) => {
                let mut context = self.context(theorem);
                context.hints = self.mentioned_lemmas(&database.comment(label));
                match self.readable(label) {
                    Ok(()) => complete(searcher, context, aids),
                    Err(stop) => Err(stop).into(),
                }
            }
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
        self.restrict(&self.restrictor, &mut context);
        context
    }

    /// The theorems with an open or wrong proof that `proof` depends on, directly or not. The
    /// benchmark does not ask.
    pub fn rests_on(&self, theorem: LemmaId, proof: &str) -> Vec<LabelId> {
        let database = &*self.workspace.theory.database;
        self.restrictor.rests_on(&cited(database, self.label(theorem), proof.as_bytes()))
    }

    /// Refuses a proof that rests on what it may not. A search never cites such a lemma, but the
    /// steps that a person wrote may.
    pub fn vet(&self, theorem: LemmaId, proof: Certificate) -> Result<Certificate, Stop> {
        for label in self.rests_on(theorem, &proof.text) {
            let name = self.workspace.theory.database.label(label).to_owned();
            match self.restrictor.own_standing(label) {
                Standing::Wrong => return Err(Stop::RestsOnWrong(name)),
                Standing::False => return Err(Stop::RestsOnFalse(name)),
                _ if self.must_be_sound(theorem) => return Err(Stop::RestsOnOpen(name)),
                _ => {}
            }
        }
        Ok(proof)
    }

    fn restrict(&self, restrictor: &Restrictor, context: &mut Context) {
        restrictor.restrict(&self.workspace, context);
        context.is_benchmark = restrictor.is_benchmark();
        if context.is_benchmark {
            return;
        }
        context.prefer_declared_dummies(&self.workspace.theory);
        if self.must_be_sound(context.theorem) {
            restrictor.forbid_unfinished(context);
        }
        if self.replaces_stored(context.theorem) {
            restrictor.forbid_new_guarded(context);
        }
    }

    /// The lemmas that a description refers to, as `~ label`. The benchmark reads no description.
    fn mentioned_lemmas(&self, description: &str) -> Vec<LemmaId> {
        let theory = &*self.workspace.theory;
        let words = description.split_whitespace();
        let references = words.clone().zip(words.skip(1)).filter(|&(mark, _)| mark == "~");
        let labels = references.filter_map(|(_, name)| theory.database.lookup(name));
        let lemmas = labels.filter_map(|label| theory.lemma_id(label));
        if self.restrictor.is_benchmark() { Vec::new() } else { lemmas.collect() }
    }

    /// Forbids open theorems to a worksheet's searches, and returns them if there are any.
    fn restrict_worksheet(&self, context: &mut Context) -> Option<OpenLemmas<'_>> {
        let mut lenient = context.clone();
        self.restrict(&self.restrictor.with_open_lemmas(true), &mut lenient);
        self.restrict(&self.restrictor.with_open_lemmas(false), context);
        let differs = |lemma| lenient.may_use(lemma) != context.may_use(lemma);
        if !(0..context.theorem.0).map(LemmaId).any(differs) {
            return None;
        }
        let may_be_cited = self.restrictor.restrictions.rests_on == Standing::Open;
        Some(OpenLemmas {
            forbidden: lenient.forbidden,
            may_be_cited,
            restrictor: &self.restrictor,
        })
    }

    /// Whether the new proof is meant to take the place of a complete one in the database.
    fn replaces_stored(&self, theorem: LemmaId) -> bool {
        Some(theorem) != self.workspace.new_theorem()
            && self.restrictor.own_standing(self.label(theorem)) == Standing::Sound
    }

    /// Whether the new proof is meant to take the place of one that rests on nothing open.
    fn must_be_sound(&self, theorem: LemmaId) -> bool {
        let is_sound = |proof: &String| self.rests_on(theorem, proof).is_empty();
        match &self.job {
            Job::Shorten(_) => true,
            Job::Worksheet(sheet) => sheet.earlier_proof.as_ref().is_some_and(is_sound),
            Job::Complete if self.replaces_stored(theorem) => {
                self.restrictor.worst_standing(self.label(theorem)) == Standing::Sound
            }
            _ => false,
        }
    }

    /// Refuses a stored proof that cites a statement which the grammar cannot use.
    fn readable(&self, theorem: LabelId) -> Result<(), Stop> {
        let theory = &*self.workspace.theory;
        let database = &*self.workspace.theory.database;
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
    let theory = searcher.theory;
    let budget = searcher.remaining()?;
    let (outline, root) = searcher.prove(&context, budget)?;
    let proof = Proof::from_outline(theory, &mut context, &outline, root)?;
    Ok(match tidier {
        Some(tidier) => tidier.certify(searcher, &context, &proof, budget),
        None => proof.certify(theory, &context),
    }?)
}
