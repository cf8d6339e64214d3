//! Matrices in fixed point. They are too large for the processor's caches, so their size is their cost.
//!
//! The loops are written over fixed-width lanes so that the compiler vectorises them, once for
//! each instruction set; the best one is picked at run time. No multiply-add is fused and the
//! order of each sum is fixed, so all of them give the same bits.

use multiversion::multiversion;

use super::vectors::nearest;

/// Every width is a multiple of this.
pub const LANES: usize = 8;

/// Row-major. A weight is its entry times the unit.
#[derive(Default)]
pub struct FixedMatrix {
    pub entries: Vec<i16>,
    pub unit: f32,
}

impl FixedMatrix {
    /// The nearest such matrix to some weights.
    pub fn of(weights: &[f32]) -> Self {
        let largest = weights.iter().fold(1e-6, |most, weight| weight.abs().max(most));
        let scale = f32::from(i16::MAX) / largest;
        let entries = weights.iter().map(|weight| nearest(weight * scale)).collect();
        Self { entries, unit: scale.recip() }
    }

    /// Sets `out`, which is as wide as a row, to `factor` times the sum of `rows`.
    pub fn sum(&self, rows: &[u32], factor: f32, out: &mut [f32]) {
        sum(&self.entries, rows, factor * self.unit, out);
    }

    /// Adds to `sum` each listed row, times its factor.
    pub fn add_rows(&self, rows: &[(u32, f32)], sum: &mut [f32]) {
        add_rows(&self.entries, self.unit, rows, sum);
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
        _ => blocks::<LANES>(entries, rows, unit, out),
    }
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn add_rows(entries: &[i16], unit: f32, rows: &[(u32, f32)], sum: &mut [f32]) {
    /// The same for `N` columns from `at` on, whose sums stay in registers. It returns their end.
    #[inline(always)]
    fn block<const N: usize>(
        entries: &[i16],
        unit: f32,
        rows: &[(u32, f32)],
        sum: &mut [f32],
        at: usize,
    ) -> usize {
        let width = sum.len();
        let mut block = [0.0; N];
        for &(index, factor) in rows {
            let row = &entries[index as usize * width + at..][..N];
            for lane in 0..N {
                block[lane] += f32::from(row[lane]) * factor;
            }
        }
        for (total, part) in sum[at..][..N].iter_mut().zip(block) {
            *total += part * unit;
        }
        at + N
    }
    let mut at = 0;
    while at < sum.len() {
        at = match sum.len() - at {
            152 => block::<152>(entries, unit, rows, sum, at),
            128 | 256 | 384 => block::<128>(entries, unit, rows, sum, at),
            112 => block::<112>(entries, unit, rows, sum, at),
            64 => block::<64>(entries, unit, rows, sum, at),
            96.. => block::<96>(entries, unit, rows, sum, at),
            32.. => block::<32>(entries, unit, rows, sum, at),
            _ => block::<LANES>(entries, unit, rows, sum, at),
        };
    }
}
