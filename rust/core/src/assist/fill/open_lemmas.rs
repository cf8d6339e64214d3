//! Finds out whether open theorems would close the gaps that stay open without them.

use super::rounds::Rounds;
use crate::database::LabelId;
use crate::proof::{Draft, LineId, Reason};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::{Context, Theory};
use crate::workspace::Restrictor;

/// The open theorems that precede a worksheet's. Its context forbids them.
pub struct OpenLemmas<'a> {
    /// What the context would forbid if it allowed them.
    pub forbidden: Vec<u64>,
    /// Whether a step may cite them as a last resort. If not, a failure only names them.
    pub may_be_cited: bool,
    pub restrictor: &'a Restrictor,
}

impl OpenLemmas<'_> {
    /// The share of the budget that is kept for searching with them.
    pub(super) fn share(&self) -> f64 {
        if self.may_be_cited { 0.5 } else { 0.1 }
    }

    /// Runs `work` on a context that allows them.
    pub fn allowing<T>(&self, context: &mut Context, work: impl FnOnce(&mut Context) -> T) -> T {
        let strict = std::mem::replace(&mut context.forbidden, self.forbidden.clone());
        let result = work(context);
        context.forbidden = strict;
        result
    }

    /// Goes on with their help, and leaves `reserve` unspent. Where they may not be cited, `rounds`
    /// stays as it is, and the result names those that would have proved the goal.
    pub(super) fn try_them(
        &self,
        searcher: &mut Searcher,
        context: &mut Context,
        rounds: &mut Rounds,
        reserve: Budget,
    ) -> Option<Stop> {
        if rounds.is_proved() {
            return None;
        }
        let mut trial = rounds.restarted();
        self.allowing(context, |context| trial.run(searcher, context, reserve));
        let (theory, roots) = (searcher.theory, rounds.task.roots);
        let needed = self.added(theory, rounds.draft(), trial.draft(), roots);
        if self.may_be_cited || needed.is_empty() {
            rounds.take_over(trial);
            None
        } else if trial.is_proved() {
            Some(needs(theory, &needed))
        } else {
            None
        }
    }

    /// The open theorems under the lemmas that `after` cites below `roots` and `before` does not.
    pub fn added(
        &self,
        theory: &Theory,
        before: &Draft,
        after: &Draft,
        roots: &[LineId],
    ) -> Vec<LabelId> {
        let mut lemmas = Vec::new();
        for line in after.below(roots) {
            if let Reason::Cite { label, .. } = after[line].reason
                && theory.lemma_id(label).is_some()
                && (line.index() >= before.line_count() || before.is_gap(line))
            {
                lemmas.push(label);
            }
        }
        self.restrictor.rests_on(&lemmas)
    }
}

/// The reason for a failure that the open theorems `labels` would have prevented.
pub fn needs(theory: &Theory, labels: &[LabelId]) -> Stop {
    Stop::NeedsOpen(labels.iter().map(|&label| theory.database.label(label).to_owned()).collect())
}
