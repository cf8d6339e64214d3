//! The order of the labels between a compressed proof's parentheses.
//!
//! Any order is valid, but set.mm's checks want the one that `metamath` chooses, down to its ties.
//! The labels that are cited most get the numbers with the fewest letters. Those whose numbers are
//! equally long are then dealt into lines, each of which is filled as far as it can be.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;

use crate::database::{Database, LabelId};
use crate::proof::layout::line_width;

/// The letters of a number, last first.
pub fn letters(number: usize) -> impl Iterator<Item = char> {
    let nonzero = |high: usize| (high > 0).then_some(high);
    let highs = std::iter::successors(nonzero(number / 20), move |high| nonzero((high - 1) / 5));
    let last = b'A' + (number % 20) as u8;
    std::iter::once(last).chain(highs.map(|high| b'U' + ((high - 1) % 5) as u8)).map(char::from)
}

/// The list for a proof whose text cites the labels `cited`, in that order and with repeats.
pub fn label_list(
    database: &Database,
    mandatory: &[LabelId],
    cited: &[LabelId],
    indent: usize,
) -> Vec<LabelId> {
    // By label: its rank in a tie, where hypotheses come first and then first use, and its count.
    let mut uses = FxHashMap::<LabelId, ((bool, usize), usize)>::default();
    for (at, &label) in cited.iter().enumerate() {
        if mandatory.binary_search(&label).is_err() {
            uses.entry(label).or_insert_with(|| ((!database[label].is_hypothesis(), at), 0)).1 += 1;
        }
    }
    let mut by_count: Vec<_> = uses.into_iter().collect();
    by_count.sort_unstable_by_key(|&(_, (rank, count))| (Reverse(count), rank));
    let mut by_length: Vec<_> = (mandatory.len()..)
        .zip(by_count)
        .map(|(number, (label, (rank, _)))| (letters(number).count(), rank, label))
        .collect();
    by_length.sort_unstable();

    // Each label counts with the space after it, which the last on a line does not need.
    let size = |label| database.label(label).len() + 1;
    let whole_line = line_width(indent) + 1;
    let mut listed = Vec::new();
    let mut room = whole_line - "( ".len();
    for equally_long in by_length.chunk_by(|a, b| a.0 == b.0) {
        let mut waiting: Vec<_> = equally_long.iter().map(|&(.., label)| label).collect();
        while !waiting.is_empty() {
            let sizes: Vec<_> = waiting.iter().map(|&label| size(label)).collect();
            let mut chosen = fullest(&sizes, room);
            // A label that is longer than any line gets one to itself.
            chosen[0] |= room == whole_line && !chosen.contains(&true);
            let mut chosen = chosen.into_iter();
            for label in waiting.extract_if(.., |_| chosen.next() == Some(true)) {
                room = room.saturating_sub(size(label));
                listed.push(label);
            }
            if !waiting.is_empty() {
                room = whole_line;
            }
        }
    }
    listed
}

/// Which of `sizes` to take for the greatest sum within `room`, which is below 128. Among equal
/// sums, a later size is left out whenever the earlier ones can do without it.
fn fullest(sizes: &[usize], room: usize) -> Vec<bool> {
    // Bit `n` of `sums[i]` says that some of the first `i` sizes add up to `n`.
    let mut sums = vec![1_u128];
    for &size in sizes {
        let before = sums[sums.len() - 1];
        sums.push(if size <= room { before | before << size } else { before });
    }
    let mut left = (sums[sizes.len()] & ((2 << room) - 1)).ilog2() as usize;
    let mut chosen = vec![false; sizes.len()];
    for i in (0..sizes.len()).rev() {
        if sums[i] >> left & 1 == 0 {
            chosen[i] = true;
            left -= sizes[i];
        }
    }
    chosen
}
