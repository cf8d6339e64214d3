//! Closes the gaps of a draft, and keeps the steps that are there.
//!
//! `search` makes one search for some gaps, and `rounds` shares the budget among such searches.
//! `hint` asks whether a missing `$d` pair is all that stands in the way, and `open_lemmas` whether
//! an open theorem would help.

mod hint;
mod instances;
mod names;
mod open_lemmas;
mod practice;
mod rounds;
mod search;
mod settled;

use rustc_hash::FxHashMap;

pub(super) use names::WorkNames;
pub use open_lemmas::{OpenLemmas, needs};
pub(super) use practice::practise;
use rounds::Rounds;
use search::Query;

use super::tidy::Tidier;
use crate::proof::{Certificate, Draft, LineId};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Finding, Stop};
use crate::term::Context;

/// How many lines near a gap are considered as facts for its search. The bound keeps the cost of
/// a long proof linear.
pub(super) const NEARBY: usize = 256;

/// What to fill in a draft, and from what.
pub(super) struct Task<'a> {
    /// The line that states the theorem.
    pub goal: LineId,
    /// The lines whose gaps are to be closed, with the goal among them.
    pub roots: &'a [LineId],
    /// The lines that the search for a gap may cite.
    pub facts: &'a dyn Fn(LineId) -> Facts<'a>,
    /// Whether a line that is unproved will do as a last resort. If so, no line among the facts of
    /// a gap may depend on that gap or on a later one.
    pub cites_unproved: bool,
    pub choices: &'a [Choice],
    pub tidier: Option<Tidier<'a>>,
    pub open_lemmas: Option<&'a OpenLemmas<'a>>,
}

pub(super) struct Facts<'a> {
    /// The lines that the author says the gap follows from. They are cited even while unproved.
    pub named: &'a [LineId],
    /// Other lines, with the most promising last.
    pub nearby: &'a [LineId],
}

/// A gap, and the line that closes it.
pub(super) type Link = (LineId, LineId);

/// Written lines that fit the gaps of a draft in more than one way.
#[derive(Clone)]
pub(super) struct Choice {
    /// All gaps that the choice bears on, in the order of the proof.
    pub gaps: Vec<LineId>,
    /// The likeliest way comes first.
    pub ways: Vec<Vec<Link>>,
}

/// Completes the stored proof of the context's theorem.
pub fn complete(searcher: &mut Searcher, mut context: Context, tidier: Option<Tidier>) -> Finding {
    let theory = searcher.theory;
    let (mut draft, root) = match Draft::stored(theory, &mut context) {
        Ok(read) => read,
        Err(error) => return Err(error.into()).into(),
    };
    let written = draft.below(&[root]);
    let places: FxHashMap<_, _> = written.iter().copied().zip(0..).collect();
    let facts = |gap| {
        let end = (places[&gap] + NEARBY / 4).max(NEARBY).min(written.len());
        Facts { named: &[], nearby: &written[end.saturating_sub(NEARBY)..end] }
    };
    let task = Task {
        goal: root,
        roots: &[root],
        facts: &facts,
        cites_unproved: false,
        choices: &[],
        tidier,
        open_lemmas: None,
    };
    let proof = fill(searcher, &mut context, &mut draft, &task);
    let mut names = WorkNames::new(theory);
    Finding { gaps: names.spell_gaps(&mut context, &mut draft, &[root]), ..proof.into() }
}

/// Closes as many of the task's gaps as the budget allows, and returns the proof of its goal.
///
/// Whatever stops the work, the draft keeps the gaps closed so far, and every choice is made.
pub(super) fn fill<'a>(
    searcher: &mut Searcher,
    context: &mut Context,
    draft: &mut Draft,
    task: &'a Task<'a>,
) -> Result<Certificate, Stop> {
    let theory = searcher.theory;
    let mut rounds = Rounds::new(task, std::mem::take(draft));
    // The last parts of the budget ask what else the theorem would need.
    let budget = searcher.remaining().unwrap_or_default();
    let for_pairs = if hint::could_help(theory, context) { hint::SHARE } else { 0.0 };
    let mut missing = None;
    if let Some(open) = task.open_lemmas {
        rounds.run(searcher, context, reserve(budget, for_pairs + open.share()));
        missing = open.try_them(searcher, context, &mut rounds, reserve(budget, for_pairs));
    }
    if missing.is_none() && for_pairs > 0.0 {
        rounds.run(searcher, context, reserve(budget, for_pairs));
        missing = hint::missing_pairs(searcher, context, &mut rounds).map(Stop::MissingDisjoint);
    }
    if !matches!(missing, Some(Stop::MissingDisjoint(_))) {
        rounds.run(searcher, context, Budget::default());
    }
    let obstacle = rounds.obstacle.clone();
    *draft = rounds.into_draft(theory, context);

    if draft.gaps(&[task.goal]).is_empty() {
        return Ok(draft.finish(theory, context, task.goal)?.certify(theory, context)?);
    }
    let is_refuted = matches!(obstacle, Stop::False(_) | Stop::FalseStep { .. });
    let spent = searcher.remaining().err().filter(|_| !is_refuted);
    Err(missing.or(spent).unwrap_or(obstacle))
}

/// The part `share` of `budget`, with its passes rounded down.
fn reserve(budget: Budget, share: f64) -> Budget {
    let passes = budget.passes.map(|passes| (passes as f64 * share) as u64);
    Budget { passes, ..budget.part(share) }
}

/// Closes all of `gaps` from `facts`, or fails. `roots` are the lines whose `$d` conditions count.
pub(super) fn close_gaps(
    searcher: &mut Searcher,
    (context, draft): (&mut Context, &mut Draft),
    gaps: &[LineId],
    (facts, roots): (&[LineId], &[LineId]),
    tidier: Option<Tidier>,
) -> Result<(), Stop> {
    let slots = gaps.iter().map(|&gap| draft.free_slots(context, draft[gap].formula));
    for group in group_by_slots(slots) {
        let gaps: Vec<_> = group.into_iter().map(|at| gaps[at]).collect();
        let (conditioned, budget) = (&draft.below(roots), searcher.remaining()?);
        let query = Query { gaps: &gaps, facts, conditioned, assumes_disjoint: false, tidier };
        query.search(searcher, context, draft, budget)?.graft(searcher.theory, context, draft)?;
    }
    Ok(())
}

/// Sorts some items into groups, so that items with a work variable in common are in one group.
///
/// `slots` has the work variables of each item. The result lists items by number, in order.
pub(super) fn group_by_slots(slots: impl IntoIterator<Item = Vec<u32>>) -> Vec<Vec<usize>> {
    // Each item points to an earlier one of its group, or to itself if it is the first.
    fn first(earlier: &mut [usize], mut item: usize) -> usize {
        while earlier[item] != item {
            earlier[item] = earlier[earlier[item]];
            item = earlier[item];
        }
        item
    }
    let (mut earlier, mut holders) = (Vec::new(), FxHashMap::default());
    for (item, slots) in slots.into_iter().enumerate() {
        earlier.push(item);
        for slot in slots {
            let holder = *holders.entry(slot).or_insert(item);
            let (a, b) = (first(&mut earlier, holder), first(&mut earlier, item));
            earlier[a.max(b)] = a.min(b);
        }
    }
    let mut groups = vec![Vec::new(); earlier.len()];
    for item in 0..earlier.len() {
        groups[first(&mut earlier, item)].push(item);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
