//! Tidies the proofs that a search has just found.

use super::improve::Improver;
use crate::proof::{Certificate, Draft, Outline, Proof, ProofError, StepId};
use crate::search::Budget;
use crate::search::best_first::Searcher;
use crate::term::{Bound, Context, TermId};
use crate::workspace::{Restrictor, Workspace};

#[derive(Clone, Copy)]
pub struct Tidier<'a> {
    pub workspace: &'a Workspace,
    pub restrictor: &'a Restrictor,
}

/// Goals that one search has proved together.
pub struct ProvedGoals<'a> {
    pub goals: &'a [TermId],
    /// How many work variables they share.
    pub variables: usize,
    pub outline: &'a Outline,
    /// The last step of each goal's proof.
    pub steps: &'a mut [StepId],
}

impl Tidier<'_> {
    /// Tidies a whole proof that a search with `budget` found, and has the kernel check it.
    pub fn certify(
        &self,
        searcher: &mut Searcher,
        context: &Context,
        proof: &Proof,
        budget: Budget,
    ) -> Result<Certificate, ProofError> {
        let (new_context, tidy) = self.tidied(searcher, context.clone(), proof, budget);
        // Whatever goes wrong in tidying must not cost the proof.
        let certificate = tidy.certify(searcher.theory, &new_context);
        debug_assert!(certificate.is_ok(), "{certificate:?}");
        certificate.or_else(|_| proof.certify(searcher.theory, context))
    }

    /// Replaces each proof by a tidier one. A proof that leaves a work variable in its goal stays
    /// as it is.
    pub fn replace(
        &self,
        searcher: &mut Searcher,
        context: &Context,
        found: ProvedGoals,
        budget: Budget,
    ) -> Result<(), ProofError> {
        let ProvedGoals { goals, variables, outline, steps } = found;
        let theory = searcher.theory;
        let mut context = context.clone();
        let mut draft = Draft::default();
        let base = draft.bindings.fresh(variables);
        let gaps: Vec<_> =
            goals.iter().map(|&goal| draft.add_gap(Bound::new(goal, base))).collect();
        for (&gap, &step) in gaps.iter().zip(&*steps) {
            draft.graft(theory, &mut context, gap, outline, step)?;
        }
        for (&gap, step) in gaps.iter().zip(steps) {
            let goal = draft.formula(&mut context, gap)?;
            if context.terms[goal].open {
                continue;
            }
            let mut own = context.clone();
            let proof = draft.clone().finish(theory, &mut own, gap)?;
            // A line that was offered may be unproved, so only those that are cited stay on offer.
            own.goal = goal;
            own.hypotheses.retain(|&(citation, _)| {
                citation.offered().is_none()
                    || proof.steps.iter().any(|step| step.citation == citation)
            });
            let (own, tidy) = self.tidied(searcher, own, &proof, budget.divided(goals.len()));
            *step = tidy.add_to(outline, Some(&own.terms));
        }
        Ok(())
    }

    fn tidied(
        &self,
        searcher: &mut Searcher,
        mut context: Context,
        proof: &Proof,
        budget: Budget,
    ) -> (Context, Proof) {
        // A proof that rests on no open theorem must stay so.
        let mut lemmas = proof.steps.iter().filter_map(|step| step.citation.lemma(searcher.theory));
        if !lemmas.any(|lemma| self.restrictor.is_unfinished(lemma)) {
            self.restrictor.forbid_unfinished(&mut context);
        }
        let settings = searcher.settings.improve;
        let mut improver =
            Improver::new(searcher, self.workspace, context, proof, settings.axiom_bytes);
        improver.allow(budget.part(settings.tidy_share));
        if proof.steps.len() > settings.long_proof {
            improver.search_afresh(settings.whole_passes);
        }
        improver.run(settings.tidy_rounds);
        improver.finish()
    }
}
