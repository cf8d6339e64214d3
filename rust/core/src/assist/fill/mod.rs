//! Closes the gaps of a draft, and keeps the steps that are there.
//!
//! Each gap is a problem of its own: its search depends on the gap and on the lines before it.
//! `facts` chooses what it may cite, with the new steps that `general` and `instantiation` make.
//! `search` makes one search, `progress` puts its proof into the draft, and `rounds` shares the
//! budget. `memory` keeps the proofs for later runs. `hint` asks whether a
//! missing `$d` pair is all that stands in the way, and `open_lemmas` whether an open theorem would
//! help. `report` says how each step stands in the end.

mod auxiliary;
mod facts;
mod general;
mod groups;
mod hint;
mod instances;
mod instantiation;
mod memory;
mod names;
mod offsets;
mod open_lemmas;
mod practice;
mod progress;
mod relevance;
mod report;
mod rounds;
mod search;
mod settled;
mod stored;

use rustc_hash::FxHashSet;

pub(super) use groups::group_by_slots;
pub use memory::StepMemory;
pub(super) use names::WorkNames;
pub use open_lemmas::OpenLemmas;
pub(super) use practice::practise;
use progress::Progress;
pub(super) use report::Written;
use rounds::Rounds;
pub use stored::complete;

use super::tidy::Tidier;
use crate::proof::{Certificate, Draft, LineId};
use crate::search::best_first::Searcher;
use crate::search::{Budget, StepReport, Stop};
use crate::term::{Context, LemmaId};
use crate::workspace::Restrictor;

/// What a run lends to the filling of each draft. Any of it may be missing.
#[derive(Clone, Copy, Default)]
pub struct Aids<'a> {
    pub tidier: Option<Tidier<'a>>,
    pub memory: Option<&'a StepMemory>,
    /// It tells which lemmas rest on an open theorem.
    pub restrictor: Option<&'a Restrictor>,
    pub open_lemmas: Option<&'a OpenLemmas<'a>>,
}

/// What to fill in a draft, and from what.
pub(super) struct Filling<'a> {
    /// The line that states the theorem, unless the work is on one step alone.
    pub goal: Option<LineId>,
    /// Written lines from which all the others can be reached. The goal is one of them.
    pub roots: &'a [LineId],
    /// The gaps to close.
    pub wanted: FxHashSet<LineId>,
    /// The lines that the search for a gap may cite. None depends on that gap or on a later one.
    pub facts: &'a dyn Fn(LineId) -> CitableLines<'a>,
    pub choices: &'a [LinkChoice],
    /// How many lines the draft has before any search.
    pub written_lines: usize,
    pub aids: Aids<'a>,
}

pub(super) struct CitableLines<'a> {
    /// The lines that the author says the gap follows from.
    pub named: &'a [LineId],
    /// The lines before it, in order.
    pub nearby: &'a [LineId],
    /// The lemmas that the author says it needs.
    pub hints: &'a [LemmaId],
}

/// A gap, and the line that closes it.
pub(super) type GapLink = (LineId, LineId);

/// Written lines that fit the gaps of a draft in more than one way.
#[derive(Clone)]
pub(super) struct LinkChoice {
    /// All gaps that the choice bears on, in the order of the proof.
    pub gaps: Vec<LineId>,
    /// The likeliest way comes first.
    pub ways: Vec<Vec<GapLink>>,
}

/// How the work on a draft ended.
pub(super) struct Filled {
    pub steps: Vec<StepReport>,
    /// Why some gap stays open, if one does.
    pub obstacle: Stop,
}

/// Closes as many of the task's gaps as the budget allows, and reports on `steps`.
///
/// Whatever stops the work, the draft keeps the gaps closed so far, and every choice is made.
pub(super) fn fill<'a>(
    searcher: &mut Searcher,
    context: &mut Context,
    draft: &mut Draft,
    task: &'a Filling<'a>,
    steps: &[Written],
) -> Filled {
    let budget = searcher.remaining().unwrap_or_default();
    let mut rounds = Rounds::new(task, std::mem::take(draft));
    let missing = match task.aids.open_lemmas {
        Some(open) if open.may_be_cited => {
            let missing = open.allowing(context, |it| search(searcher, it, &mut rounds, None));
            let share = searcher.settings.steps.unconditional_share;
            open.avoid(searcher, context, &mut rounds, budget.part(share));
            missing
        }
        open => search(searcher, context, &mut rounds, open),
    };
    let mut progress = rounds.finish(searcher.theory, context);
    let steps = report::reports(searcher, context, &mut progress, steps);
    let obstacle = obstacle(searcher, context, &mut progress, missing);
    *draft = progress.draft;
    Filled { steps, obstacle }
}

impl Filled {
    /// The proof of `goal`, which the kernel has checked.
    pub fn proof(
        &self,
        searcher: &Searcher,
        context: &mut Context,
        draft: &mut Draft,
        goal: LineId,
    ) -> Result<Certificate, Stop> {
        if !draft.gaps(&[goal]).is_empty() {
            return Err(self.obstacle.clone());
        }
        Ok(draft.finish(searcher.theory, context, goal)?.certify(searcher.theory, context)?)
    }
}

/// Runs the rounds. The last parts of the budget ask what else the theorem would need, and the
/// answer is returned.
fn search(
    searcher: &mut Searcher,
    context: &mut Context,
    rounds: &mut Rounds,
    open_lemmas: Option<&OpenLemmas>,
) -> Option<Stop> {
    let budget = searcher.remaining().unwrap_or_default();
    let settings = searcher.settings.steps;
    let asks_for_pairs = rounds.task.goal.is_some() && hint::could_help(searcher.theory, context);
    let for_pairs = if asks_for_pairs { settings.pairs_share } else { 0.0 };
    let mut missing = None;
    if let Some(open) = open_lemmas {
        rounds.run(searcher, context, reserve(budget, for_pairs + settings.open_lemmas_share));
        missing = open.ask(searcher, context, rounds, reserve(budget, for_pairs));
    }
    if missing.is_none() && asks_for_pairs {
        rounds.run(searcher, context, reserve(budget, for_pairs));
        if let Some(pairs) = hint::missing_pairs(searcher, context, rounds) {
            return Some(Stop::MissingDisjoint(pairs));
        }
    }
    rounds.run(searcher, context, Budget::default());
    missing
}

/// The part `share` of `budget`, with its passes rounded down.
fn reserve(budget: Budget, share: f64) -> Budget {
    let passes = budget.passes.map(|passes| (passes as f64 * share) as u64);
    Budget { passes, ..budget.part(share) }
}

/// The most telling reason why gaps stay open. `missing` says what else would have done.
fn obstacle(
    searcher: &mut Searcher,
    context: &mut Context,
    progress: &mut Progress,
    missing: Option<Stop>,
) -> Stop {
    let mut gaps = progress.draft.gaps(progress.task.roots);
    gaps.retain(|gap| progress.task.wanted.contains(gap));
    if let Some(when) = progress.task.goal.and_then(|goal| progress.refutation(goal)) {
        return Stop::False(when.clone());
    }
    for &gap in &gaps {
        if let Some(when) = progress.refutation(gap).cloned() {
            let step = WorkNames::new(searcher.theory).spell(context, &mut progress.draft, gap);
            return Stop::FalseStep { step: step.unwrap_or_default(), when };
        }
    }
    let mut stops = gaps.iter().filter_map(|gap| progress.records.get(gap)?.stop.clone());
    let special = stops.find(|stop| !matches!(stop, Stop::Time | Stop::Passes | Stop::Exhausted));
    missing.or(searcher.remaining().err()).or(special).unwrap_or(Stop::Exhausted)
}
