//! Closes the gaps of a draft, and keeps the steps that are there.

use crate::proof::{Draft, LineId, MAX_NODES, ProofError};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Finding, Stop};
use crate::term::{Context, Lemma};

/// The most lines that one search is offered as lemmas; the last ones are taken.
const MAX_OFFERED: usize = 64;

/// The lines that a gap may be proved from.
pub(super) struct Offered<'a> {
    pub of: &'a dyn Fn(LineId) -> Vec<LineId>,
    /// Whether they will do as a last resort while unproved. None may then depend on the gap.
    pub even_unproved: bool,
}

/// Completes the stored proof of the context's theorem.
pub fn complete(searcher: &mut Searcher, mut context: Context) -> Finding {
    let theory = searcher.theory;
    let (mut draft, root) = match Draft::stored(theory, &mut context) {
        Ok(read) => read,
        Err(error) => return Err(error.into()).into(),
    };
    let written = draft.below(&[root]);
    let known_lines = Offered { of: &|_| written.clone(), even_unproved: false };
    let proof = fill(searcher, &mut context, &mut draft, &[root], &known_lines)
        .and_then(|()| Ok(draft.finish(theory, &mut context, root)?.certify(theory, &context)?));
    Finding { gaps: spell_gaps(searcher, &mut context, &mut draft, &[root]), ..proof.into() }
}

pub(super) fn spell_gaps(
    searcher: &Searcher,
    context: &mut Context,
    draft: &mut Draft,
    roots: &[LineId],
) -> Vec<String> {
    let gaps = draft.gaps(roots);
    let spell = |gap| {
        draft.formula(context, gap).ok().map(|term| searcher.theory.spell(&context.terms, term))
    };
    gaps.into_iter().filter_map(spell).collect()
}

/// Closes as many of the gaps below `roots` as the budget allows. An error says why one stays.
///
/// A first round gives each gap a small share, so that easy ones are closed, and hand their
/// bindings and lemmas to the rest. A second round divides all that is left.
pub(super) fn fill(
    searcher: &mut Searcher,
    context: &mut Context,
    draft: &mut Draft,
    roots: &[LineId],
    known_lines: &Offered,
) -> Result<(), Stop> {
    let mut failure = Ok(());
    for is_last in [false, true] {
        let gaps = draft.gaps(roots);
        if gaps.len() == 1 && !is_last {
            continue;
        }
        failure = Ok(());
        let mut groups = groups(context, draft, &gaps).into_iter();
        while let Some(group) = groups.next() {
            let budget =
                searcher.remaining()?.divided((groups.len() + 1) * if is_last { 1 } else { 4 });
            let settled = draft.settled(roots);
            let mut offered = (known_lines.of)(group[0]);
            offered.retain(|line| settled[line.index()] || is_last && known_lines.even_unproved);
            failure =
                close(searcher, context, draft, (&group, roots), &offered, budget).and(failure);
        }
    }
    failure
}

/// The gaps in order, with those that share work variables together.
fn groups(context: &Context, draft: &Draft, gaps: &[LineId]) -> Vec<Vec<LineId>> {
    let mut groups = Vec::<(Vec<LineId>, Vec<u32>)>::new();
    for &gap in gaps {
        let mut slots = Vec::new();
        draft
            .bindings
            .variables(&context.terms, draft[gap].formula, &mut |slot, _| slots.push(slot));
        let linked: Vec<_> = groups
            .extract_if(.., |group| group.1.iter().any(|slot| slots.contains(slot)))
            .collect();
        let (members, known): (Vec<_>, Vec<_>) =
            linked.into_iter().chain([(vec![gap], slots)]).unzip();
        let mut members = members.concat();
        members.sort_by_key(|member| gaps.iter().position(|gap| gap == member));
        groups.push((members, known.concat()));
    }
    groups.into_iter().map(|group| group.0).collect()
}

/// Closes `gaps`, which lie below `roots`, in one search that may cite the ground lines of `known_lines`.
pub(super) fn close(
    searcher: &mut Searcher,
    context: &mut Context,
    draft: &mut Draft,
    (gaps, roots): (&[LineId], &[LineId]),
    known_lines: &[LineId],
    budget: Budget,
) -> Result<(), Stop> {
    let (theory, mut stated) = (searcher.theory, context.hypotheses.clone());
    let limit = stated.len() + MAX_OFFERED;
    for &line in known_lines.iter().rev() {
        let term = draft.formula(context, line)?;
        if stated.len() < limit
            && !context.terms[term].open
            && stated.iter().all(|known| known.1 != term)
        {
            stated.push((Draft::line_label(theory, line), term));
        }
    }
    let formulas: Vec<_> = gaps.iter().map(|&gap| draft[gap].formula).collect();
    let goals = draft
        .bindings
        .canonical_all(&mut context.terms, &formulas, MAX_NODES)
        .ok_or(ProofError::TooLarge)?;
    let mut local = context.clone();
    local.hypotheses = stated;

    let (outline, steps) = if let (&[goal], []) = (&goals[..], draft.bindings.renaming()) {
        local.goal = goal;
        searcher.prove(&local, budget).map(|(outline, step)| (outline, vec![step]))?
    } else {
        // The written steps' `$d` conditions bind the work variables that the gaps share with them.
        let residue =
            draft.conditions(theory, &draft.below(roots)).residue(0, context, &draft.bindings);
        let together = Lemma {
            label: theory[context.theorem].label,
            conclusion: context.goal,
            hypotheses: goals.into(),
            variables: vec![Default::default(); draft.bindings.renaming().len()].into(),
            ..Lemma::default()
        };
        let (outline, step) = searcher.satisfy(&local, &together, &residue, budget)?;
        let steps = outline[step].premises.to_vec();
        (outline, steps)
    };
    gaps.iter()
        .zip(steps)
        .try_for_each(|(&gap, step)| Ok(draft.graft(theory, context, gap, &outline, step)?))
}
