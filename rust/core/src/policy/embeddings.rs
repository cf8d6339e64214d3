//! The table of embeddings, in fixed point. It is too large for the cache, so its size is its cost.

use multiversion::multiversion;

use super::vectors::nearest;

/// The entry of the largest weight. The sum of 2^18 such entries fits in 32 bits.
const LARGEST: f32 = 8191.0;

pub struct Embeddings {
    entries: Vec<i16>,
    unit: f32,
}

impl Embeddings {
    pub fn new(weights: &[f32]) -> Self {
        let largest = weights.iter().map(|weight| weight.abs().to_bits()).max().unwrap_or(0);
        let scale = LARGEST / f32::from_bits(largest).max(1e-6);
        let entries = weights.iter().map(|weight| nearest(weight * scale)).collect();
        Self { entries, unit: scale.recip() }
    }

    /// How many weights there are.
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    /// Sets `out`, which is as wide as a row, to `factor` times the sum of `rows`.
    pub fn sum(&self, rows: &[u32], factor: f32, out: &mut [f32]) {
        sum(&self.entries, rows, factor * self.unit, out);
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn sum(entries: &[i16], rows: &[u32], unit: f32, out: &mut [f32]) {
    /// The same for blocks of `N` columns, whose sums stay in registers.
    #[inline(always)]
    fn blocks<const N: usize>(entries: &[i16], rows: &[u32], unit: f32, out: &mut [f32]) {
        let width = out.len();
        for (number, block) in out.as_chunks_mut::<N>().0.iter_mut().enumerate() {
            let mut sums = [0_i32; N];
            for &index in rows {
                let row = &entries[index as usize * width + number * N..][..N];
                for lane in 0..N {
                    sums[lane] = sums[lane].wrapping_add(row[lane].into());
                }
            }
            for lane in 0..N {
                block[lane] = sums[lane] as f32 * unit;
            }
        }
    }
    match out.len() {
        128 => blocks::<128>(entries, rows, unit, out),
        96 => blocks::<96>(entries, rows, unit, out),
        _ => blocks::<8>(entries, rows, unit, out),
    }
}
