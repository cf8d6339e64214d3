//! Turns a state without goals into a proof that the kernel has accepted.

use std::thread;

use super::history::{LineNumber, LineReason};
use super::{Environment, Refusal, StateId};
use crate::STACK_SIZE;
use crate::logic::write_glue;
use crate::proof::{Certificate, Inference, Outline, ProofError, StepId, certify};
use crate::rules::Calculus;
use crate::term::{Bindings, Context};

impl Environment<'_> {
    /// Refuses a state without goals unless it has a proof. The clause view takes glue for granted,
    /// and a lemma for some of it may be forbidden, or come later in the database.
    pub(super) fn confirm(&mut self, state: StateId) -> Result<(), Refusal> {
        // Writing a proof needs a deeper stack than the caller of a single move may have.
        let finished = thread::scope(|scope| {
            let builder = thread::Builder::new().stack_size(STACK_SIZE);
            builder.spawn_scoped(scope, || self.finish(state)).map(|writer| writer.join())
        });
        match finished.map_err(|error| format!("the proof cannot be checked: {error}"))? {
            Ok(Ok(_)) => Ok(()),
            Ok(Err(error)) => Err(format!("it would leave no goal and no proof: {error}").into()),
            Err(panic) => std::panic::resume_unwind(panic),
        }
    }

    pub fn finish(&mut self, state: StateId) -> Result<Certificate, ProofError> {
        self.history.go_to(&mut self.unifier, state);
        if self.goal_count(state) > 0 {
            return Err(ProofError::Incomplete);
        }
        let theory = self.theory;
        let outline = self.outline;
        let reasons = self.history.reasons(state);
        let mut writer = LineWriter {
            outline,
            calculus: &self.calculus,
            context: &mut self.context,
            bindings: &mut self.unifier.bindings,
            limit: self.limit,
            steps: vec![None; reasons.len()],
        };
        let mut pending = vec![0];
        while let Some(&line) = pending.last() {
            let reason = reasons[line].ok_or(ProofError::Incomplete)?;
            let sources = writer.sources(reason);
            let count = pending.len();
            pending.extend(sources.iter().filter(|&&source| writer.steps[source].is_none()));
            if pending.len() == count {
                pending.pop();
                if writer.steps[line].is_none() {
                    writer.steps[line] = Some(writer.write(reason).ok_or(ProofError::TooLarge)?);
                }
            }
        }
        let root = writer.steps[0].ok_or(ProofError::Incomplete)?;
        let root = write_glue(theory, self.calculus.facts.catalogue, &self.context, outline, root);
        let root = root.ok_or(ProofError::NoGlue)?;
        certify(theory, &mut self.context, outline, root)
    }
}

struct LineWriter<'a> {
    outline: &'a Outline,
    calculus: &'a Calculus<'a>,
    context: &'a mut Context,
    bindings: &'a mut Bindings,
    limit: usize,
    /// By line, once it is written.
    steps: Vec<Option<StepId>>,
}

impl LineWriter<'_> {
    /// The steps of a proof that stand for other lines: its holes, and the stated formulas it cites.
    fn borrowed(&self, root: StepId, holes: &[(StepId, LineNumber)]) -> Vec<(StepId, LineNumber)> {
        let cited = |step: StepId| {
            let line = self.outline[step].citation()?.offered()?;
            (line < self.steps.len()).then_some((step, line))
        };
        self.outline
            .below(root)
            .into_iter()
            .filter_map(cited)
            .chain(holes.iter().copied())
            .collect()
    }

    fn sources(&self, reason: &LineReason) -> Vec<LineNumber> {
        match reason {
            LineReason::Move(_, lines) => lines.clone(),
            LineReason::Steps(root, holes) => {
                self.borrowed(*root, holes).iter().map(|it| it.1).collect()
            }
            LineReason::Same(line) => vec![*line],
        }
    }

    /// The step for a line whose sources are written. `None` if a formula is too large.
    fn write(&mut self, reason: &LineReason) -> Option<StepId> {
        let premises =
            |lines: &[LineNumber]| lines.iter().filter_map(|&line| self.steps[line]).collect();
        let terms = &mut self.context.terms;
        Some(match reason {
            LineReason::Move(made, lines) => match made.cited() {
                // The formula is kept, because a program may have fixed what unification leaves open.
                Some(label) => {
                    let formula = self.bindings.canonical(terms, made.instance, self.limit)?;
                    let goal = (!terms[formula].open).then(|| terms.tokens(formula));
                    let shared = goal.is_some();
                    self.outline.add(Inference::citing(label, goal, premises(lines), shared))
                }
                None => self.calculus.conclude(
                    terms,
                    self.bindings,
                    made,
                    premises(lines),
                    false,
                    self.limit,
                )?,
            },
            LineReason::Steps(root, holes) => {
                let proof = |(hole, line): (StepId, LineNumber)| Some((hole, self.steps[line]?));
                let proofs = self.borrowed(*root, holes).into_iter().map(proof);
                self.outline.fill_holes(*root, &proofs.collect::<Option<Vec<_>>>()?)
            }
            LineReason::Same(line) => self.steps[*line]?,
        })
    }
}
