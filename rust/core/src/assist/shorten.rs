//! Looks for a shorter proof, by proving the stored one's steps again in other ways.

use super::fill::close;
use crate::database::lexer::Lexer;
use crate::proof::{Certificate, Draft, LineId, ProofError, Reason};
use crate::search::best_first::Searcher;
use crate::search::{Budget, Stop};
use crate::settings::ShortenSettings;
use crate::term::Context;

/// How a step is proved again. A search ends at its first proof, so the old one must be out of reach.
#[derive(Clone, Copy)]
enum Approach {
    /// From the other steps, without its own premises.
    SkipPremises,
    /// From all other steps, without the assertion that it applies.
    OtherLemma,
}

/// The bytes of a compressed proof on one line; `None` for a normal one.
pub fn size(text: &[u8]) -> Option<usize> {
    let mut lexer = Lexer::new(text);
    let words: Vec<_> = std::iter::from_fn(|| lexer.token().ok().flatten()).collect();
    let spaces = words.iter().position(|word| &text[word.clone()] == b")")? + 1;
    Some(spaces + words.iter().map(ExactSizeIterator::len).sum::<usize>())
}

/// The shortest proof found, if it beats the stored one however that is compressed.
pub fn shorten(searcher: &mut Searcher, mut context: Context) -> Result<Certificate, Stop> {
    let (theory, database) = (searcher.theory, &*searcher.theory.database);
    let (mut draft, mut root) = Draft::stored(theory, &mut context)?;
    let recompressed =
        draft.clone().finish(theory, &mut context, root)?.compressed(theory, &context).len();
    let stored = size(database.bytes(database[theory[context.theorem].label].proof));
    let (mut least, mut best) =
        (stored.map_or(recompressed, |stored| stored.min(recompressed)), Err(Stop::NoShorter));

    let ShortenSettings { first_passes, growth, sweeps } = searcher.settings.shorten;
    for passes in (0..sweeps).map(|sweep| first_passes * growth.pow(sweep)) {
        let mut tried = 0;
        while let Some(&(line, approach)) = attempts(&draft, root).get(tried) {
            let Ok(left) = searcher.remaining() else { return best };
            let budget = Budget {
                passes: Some(left.passes.map_or(passes, |left| left.min(passes))),
                ..left.divided(4)
            };
            tried += 1;
            let found = replace(searcher, &context, draft.clone(), root, (line, approach), budget);
            if let Ok(found) = found
                && found.text.len() < least
            {
                (draft, root) = Draft::read(theory, &mut context, found.text.as_bytes())?;
                (least, tried, best) = (found.text.len(), 0, Ok(found));
            }
        }
    }
    best
}

/// The steps that have premises, from the last to the first, each with each approach.
fn attempts(draft: &Draft, root: LineId) -> Vec<(LineId, Approach)> {
    let has_premises = |&line: &LineId| matches!(&draft[line].reason, Reason::Cite { premises, .. } if !premises.is_empty());
    let steps = draft.below(&[root]).into_iter().rev().filter(has_premises);
    steps.flat_map(|line| [(line, Approach::SkipPremises), (line, Approach::OtherLemma)]).collect()
}

fn replace(
    searcher: &mut Searcher,
    context: &Context,
    mut draft: Draft,
    root: LineId,
    (line, approach): (LineId, Approach),
    budget: Budget,
) -> Result<Certificate, Stop> {
    let (theory, mut context) = (searcher.theory, context.clone());
    let Reason::Cite { label, premises, .. } = draft[line].reason.clone() else {
        return Err(ProofError::Incomplete.into());
    };
    let mut offered = draft.below(&[root]);
    draft.reopen(line);
    let settled = draft.settled(&offered);
    offered.retain(|other| {
        settled[other.index()] && matches!(draft[*other].reason, Reason::Cite { .. })
    });
    match approach {
        Approach::SkipPremises => {
            offered.retain(|other| premises.iter().all(|&own| draft.sources(own) != [*other]))
        }
        Approach::OtherLemma => {
            theory.lemma_id(label).into_iter().for_each(|lemma| context.forbid(lemma))
        }
    }
    close(searcher, &mut context, &mut draft, (&[line], &[root]), &offered, budget)?;
    Ok(draft.finish(theory, &mut context, root)?.certify(theory, &context)?)
}
