//! Scans of a goal's scores, which number in the thousands.

use std::ops::Range;

use multiversion::multiversion;

use crate::term::bits;

/// The greatest of `scores`.
#[multiversion(targets("x86_64+avx512f", "x86_64+avx2"))]
pub fn greatest(scores: &[f32]) -> f32 {
    const LANES: usize = 16;
    let (chunks, rest) = scores.as_chunks::<LANES>();
    let mut tops = [f32::MIN; LANES];
    for chunk in chunks {
        for lane in 0..LANES {
            tops[lane] = if chunk[lane] > tops[lane] { chunk[lane] } else { tops[lane] }
        }
    }
    tops.iter().chain(rest).fold(f32::MIN, |top, &score| if score > top { score } else { top })
}

/// Appends each score whose distance below `top` is in `band`, as the bits of that distance above
/// its index.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn within(scores: &[f32], top: f32, band: &Range<f32>, out: &mut Vec<u64>) {
    let is_within = |score: f32| (top - score >= band.start) & (top - score < band.end);
    let mut keep = |at: usize| out.push(u64::from((top - scores[at]).to_bits()) << 32 | at as u64);
    let (chunks, rest) = scores.as_chunks::<32>();
    for (number, chunk) in chunks.iter().enumerate() {
        let mask = (0..32).fold(0, |mask, lane| mask | u32::from(is_within(chunk[lane])) << lane);
        for lane in bits(mask.into()) {
            keep(32 * number + lane);
        }
    }
    (scores.len() - rest.len()..scores.len()).filter(|&at| is_within(scores[at])).for_each(keep);
}

/// Raises the score of each column that is `hinted`, so that it is at most `cost` below the best.
/// `listed` has the column of each score, in order.
pub(super) fn favour<Column: Ord>(
    scores: &mut [f32],
    listed: &[Column],
    hinted: impl Iterator<Item = Column>,
    cost: f32,
) {
    let mut least = None;
    for at in hinted.filter_map(|column| listed.binary_search(&column).ok()) {
        scores[at] = scores[at].max(*least.get_or_insert_with(|| greatest(scores) - cost));
    }
}
