//! Finds out which hypothesis of a lemma each step in a written list is meant for.

use std::cmp::Reverse;

use crate::assist::fill::GapLink;
use crate::proof::{Draft, LineId, MAX_NODES};
use crate::term::Context;

/// The most unifications that are tried for one list.
const MAX_TRIES: u32 = 100_000;
/// How many ways are compared for a short list, and how many of them a search gets to try.
const MAX_COMPARED: usize = 200;
const MAX_WAYS: usize = 6;

/// Closes each gap by the step at its own place in `given`, if all of them fit there.
pub(super) fn link_in_place(
    context: &Context,
    draft: &mut Draft,
    gaps: &[LineId],
    given: &[Option<LineId>],
) -> bool {
    let checkpoint = draft.checkpoint();
    let fits = gaps.len() == given.len()
        && gaps
            .iter()
            .zip(given)
            .all(|(&gap, line)| line.is_none_or(|line| draft.link(context, gap, line).is_ok()));
    if !fits {
        draft.roll_back(checkpoint, gaps);
    }
    fits
}

/// The ways in which `given` can close some of `gaps`, the likeliest first. The draft is left as
/// it was. If more steps are given than there are gaps, every gap is closed and the rest are spare.
///
/// A way is likelier if the hypotheses that it closes are more specific, since a bare variable
/// fits any step. Among equals, the order of the list decides.
pub(super) fn ways(
    context: &Context,
    draft: &mut Draft,
    gaps: &[LineId],
    given: &[LineId],
) -> Vec<Vec<GapLink>> {
    let size =
        |gap: &LineId| draft.bindings.solid_size(&context.terms, draft[*gap].formula, MAX_NODES).0;
    let sizes: Vec<_> = gaps.iter().map(size).collect();
    let wanted = if given.len() < gaps.len() { MAX_COMPARED } else { 1 };
    let mut matching = Matching {
        context,
        draft,
        gaps,
        given,
        sizes,
        pairs: Default::default(),
        found: Default::default(),
        wanted,
        tries: 0,
    };
    matching.extend();

    let Matching { mut found, sizes, .. } = matching;
    found.sort_by_cached_key(|pairs| {
        let mut by_step = pairs.clone();
        by_step.sort_by_key(|pair| pair.step);
        let places: Vec<_> = by_step.iter().map(|pair| pair.gap).collect();
        (Reverse(places.iter().map(|&gap| sizes[gap]).sum::<usize>()), !places.is_sorted(), places)
    });
    let links = |pairs: Vec<GapMatch>| {
        pairs.iter().map(|pair| (gaps[pair.gap], given[pair.step])).collect()
    };
    found.into_iter().take(MAX_WAYS).map(links).collect()
}

/// A gap and a given step, each by its place.
#[derive(Clone, Copy)]
struct GapMatch {
    gap: usize,
    step: usize,
}

/// Picks the gap or the step of a pair.
type Side = fn(&GapMatch) -> usize;

struct Matching<'a> {
    context: &'a Context,
    draft: &'a mut Draft,
    gaps: &'a [LineId],
    given: &'a [LineId],
    /// By gap: how much of its formula is known.
    sizes: Vec<usize>,
    /// The way being built.
    pairs: Vec<GapMatch>,
    found: Vec<Vec<GapMatch>>,
    wanted: usize,
    tries: u32,
}

impl Matching<'_> {
    /// Extends the matching at the gap or step that has the fewest partners left. Failing first in
    /// this way keeps long lists cheap.
    fn extend(&mut self) {
        let is_free = |pair: &GapMatch| {
            self.pairs.iter().all(|used| used.gap != pair.gap && used.step != pair.step)
        };
        let all = (0..self.gaps.len())
            .flat_map(|gap| (0..self.given.len()).map(move |step| GapMatch { gap, step }));
        let mut open: Vec<_> = all.filter(is_free).collect();
        if open.is_empty() {
            return self.found.push(self.pairs.clone());
        }
        // Each member of the shorter list must get a partner.
        let steps = self.given.len();
        let gaps = self.gaps.len();
        let sides: [(bool, Side); 2] =
            [(steps <= gaps, |pair| pair.step), (gaps <= steps, |pair| pair.gap)];
        let mut needy = Vec::new();
        for (_, side) in sides.into_iter().filter(|side| side.0) {
            let mut members: Vec<_> = open.iter().map(side).collect();
            members.sort_unstable();
            members.dedup();
            needy.extend(members.into_iter().map(|member| (side, member)));
        }
        open.retain(|&pair| self.with(pair, |_| ()));
        let options = needy.into_iter().map(|(side, member)| {
            open.iter().copied().filter(|pair| side(pair) == member).collect::<Vec<_>>()
        });
        let mut options = options.min_by_key(Vec::len).unwrap_or_default();
        options.sort_by_key(|pair| (Reverse(self.sizes[pair.gap]), pair.gap.abs_diff(pair.step)));
        for pair in options {
            if self.found.len() < self.wanted {
                self.with(pair, Self::extend);
            }
        }
    }

    /// Runs `then` while `pair` is part of the way. False if it does not fit.
    fn with(&mut self, pair: GapMatch, then: impl FnOnce(&mut Self)) -> bool {
        let checkpoint = self.draft.checkpoint();
        let gap = self.gaps[pair.gap];
        self.tries += 1;
        let fits = self.tries <= MAX_TRIES
            && self.draft.link(self.context, gap, self.given[pair.step]).is_ok();
        if fits {
            self.pairs.push(pair);
            then(self);
            self.pairs.pop();
        }
        self.draft.roll_back(checkpoint, &[gap]);
        fits
    }
}
