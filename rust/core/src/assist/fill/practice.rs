//! Proves parts of a stored proof again, so that a policy can learn from its own proofs.

use super::search::GapQuery;
use crate::proof::{Certificate, Draft, Justification, LineId, Outline, Proof};
use crate::search::Stop;
use crate::search::best_first::Searcher;
use crate::term::Context;

/// The stored proof, with the search's own proof for as many of its parts as the budget allows.
/// The parts are tried in an order that `seed` decides.
pub fn practise(
    searcher: &mut Searcher,
    mut context: Context,
    seed: u64,
) -> Result<Certificate, Stop> {
    let theory = searcher.theory;
    let settings = searcher.settings.practice;
    let outline = Outline::default();
    let context = &mut context;
    let stored = Proof::stored(theory, context)?.add_to(&outline, Some(&context.terms));
    let (mut draft, root) = Draft::of_goal(context);
    draft.graft(theory, context, root, &outline, stored)?;

    let tops = tops(&draft, root, settings.part);
    let mut order: Vec<_> = (0..tops.len()).collect();
    fastrand::Rng::with_seed(seed).shuffle(&mut order);
    let budget = searcher.remaining()?.divided(tops.len().min(settings.shares));
    let mut has_changed = false;
    for part in order {
        if searcher.remaining().is_err() {
            break;
        }
        let facts: Vec<_> = tops[..part].iter().rev().take(settings.max_facts).copied().collect();
        let query = GapQuery::plain(&tops[part..=part], &facts);
        if let Ok(found) = query.search(searcher, context, &mut draft, budget) {
            draft.reopen(tops[part]);
            found.graft(theory, context, &mut draft)?;
            has_changed = true;
        }
    }
    if !has_changed {
        return Err(Stop::Exhausted);
    }
    Ok(draft.finish(theory, context, root)?.certify(theory, context)?)
}

/// The last line of each part, in the order of the proof.
fn tops(draft: &Draft, root: LineId, least_size: usize) -> Vec<LineId> {
    let mut sizes = rustc_hash::FxHashMap::default();
    let mut tops = Vec::new();
    for line in draft.below(&[root]) {
        let size = match &draft[line].reason {
            Justification::Cite { premises, .. } => {
                1 + premises.iter().map(|it| sizes[it]).sum::<usize>()
            }
            Justification::Gap | Justification::Same(_) => 0,
        };
        let is_top = size >= least_size || line == root;
        if is_top {
            tops.push(line);
        }
        sizes.insert(line, if is_top { 0 } else { size });
    }
    tops
}
