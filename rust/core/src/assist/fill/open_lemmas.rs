//! Finds out whether open theorems would close the gaps that stay open without them.

use super::report::own_lemmas;
use super::rounds::Rounds;
use crate::proof::Draft;
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::term::Context;
use crate::workspace::Restrictor;

/// The open theorems that precede a worksheet's. Its context forbids them.
pub struct OpenLemmas<'a> {
    /// The lemmas that stay forbidden when open theorems are allowed.
    pub forbidden: Vec<u64>,
    /// Whether a step may cite them as a last resort. If not, a failure only names them.
    pub may_be_cited: bool,
    pub restrictor: &'a Restrictor,
}

impl OpenLemmas<'_> {
    /// Runs `work` on a context that allows open theorems.
    pub(super) fn allowing<T>(
        &self,
        context: &mut Context,
        work: impl FnOnce(&mut Context) -> T,
    ) -> T {
        let strict = std::mem::replace(&mut context.forbidden, self.forbidden.clone());
        let result = work(context);
        context.forbidden = strict;
        result
    }

    /// Finds out which open theorems would close the gaps, and leaves `reserve` unspent. `rounds` keeps only what
    /// is proved meanwhile without any.
    pub(super) fn ask(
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
        let theory = searcher.theory;
        let task = rounds.task;
        let gaps = task.wanted.iter();
        let needed: Vec<_> =
            gaps.flat_map(|&gap| own_lemmas(theory, task, &trial.progress.draft, gap)).collect();
        let needed = self.restrictor.rests_on(&needed);
        if needed.is_empty() {
            rounds.take_over(trial);
            return None;
        }
        let names = needed.iter().map(|&label| theory.database.label(label).to_owned());
        if trial.is_proved() { Some(Stop::NeedsOpen(names.collect())) } else { None }
    }

    /// Searches again, without open theorems, for each proof in `rounds` that cites one.
    pub(super) fn avoid(
        &self,
        searcher: &mut Searcher,
        context: &mut Context,
        rounds: &mut Rounds,
        budget: Budget,
    ) {
        let theory = searcher.theory;
        let task = rounds.task;
        let cites_one = |draft: &Draft, gap| {
            !self.restrictor.rests_on(&own_lemmas(theory, task, draft, gap)).is_empty()
        };
        rounds.prove_again(searcher, context, cites_one, budget);
    }
}
