//! Loops written so that the compiler vectorises them.
//!
//! On x86-64 each is compiled for several kinds of processor. Every aarch64 processor has NEON with
//! fused multiplication and addition, so there one version is enough.

use multiversion::multiversion;
use multiversion::target::target_cfg_f;

/// The width of a recurrent layer must be a multiple of this.
pub const WIDTH_STEP: usize = 64;
const LANES: usize = 16;

#[inline(always)]
pub fn row<T>(matrix: &[T], number: usize, width: usize) -> &[T] {
    &matrix[number * width..][..width]
}

#[inline(always)]
pub fn row_mut(matrix: &mut [f32], number: usize, width: usize) -> &mut [f32] {
    &mut matrix[number * width..][..width]
}

/// The listed rows of `matrix`.
pub fn gather(matrix: &[f32], width: usize, rows: impl Iterator<Item = usize>) -> Vec<f32> {
    rows.map(|number| row(matrix, number, width)).collect::<Vec<_>>().concat()
}

/// Adds `a` times `b` to `out`. The last two have `columns` columns.
#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
pub fn add_product(out: &mut [f32], a: &[f32], b: &[f32], columns: usize) {
    // Six rows of four vectors fill AVX-512's registers; six of two fill those of AVX2.
    // The narrower tile is six rows of four for NEON, which has 32 registers as well.
    if target_cfg_f!(target_feature = "avx512f") {
        add_tiles::<WIDTH_STEP>(out, a, b, columns);
    } else {
        add_tiles::<LANES>(out, a, b, columns);
    }
}

#[inline(always)]
fn add_tiles<const SPAN: usize>(out: &mut [f32], a: &[f32], b: &[f32], columns: usize) {
    let rows = out.len() / columns;
    let depth = b.len() / columns;
    for column in (0..columns).step_by(SPAN) {
        let mut row = 0;
        while row < rows {
            let out = &mut out[row * columns..];
            let a = &a[row * depth..];
            row += match rows - row {
                6.. => add_tile::<6, SPAN>(out, a, b, columns, column),
                5 => add_tile::<5, SPAN>(out, a, b, columns, column),
                4 => add_tile::<4, SPAN>(out, a, b, columns, column),
                2.. => add_tile::<2, SPAN>(out, a, b, columns, column),
                _ => add_tile::<1, SPAN>(out, a, b, columns, column),
            };
        }
    }
}

#[inline(always)]
fn add_tile<const ROWS: usize, const SPAN: usize>(
    out: &mut [f32],
    a: &[f32],
    b: &[f32],
    columns: usize,
    column: usize,
) -> usize {
    let b = b.chunks_exact(columns);
    let depth = b.len();
    let a: [&[f32]; ROWS] = std::array::from_fn(|row| &a[row * depth..][..depth]);
    let mut sums = [[0.0_f32; SPAN]; ROWS];
    for (step, b) in (0..depth).zip(b) {
        let b = &b[column..][..SPAN];
        for row in 0..ROWS {
            let a = a[row][step];
            // A closure here might not be inlined, and would then lose the target's features.
            for at in 0..SPAN {
                sums[row][at] = a.mul_add(b[at], sums[row][at]);
            }
        }
    }
    for (row, sums) in sums.iter().enumerate() {
        add_scaled(&mut out[row * columns + column..][..SPAN], 1.0, sums);
    }
    ROWS
}

#[inline(always)]
pub fn add_scaled(out: &mut [f32], scale: f32, values: &[f32]) {
    for (out, value) in out.iter_mut().zip(values) {
        *out = scale.mul_add(*value, *out);
    }
}

#[inline(always)]
pub fn dot(a: &[f32], b: &[f32]) -> f32 {
    let mut sums = [0.0_f32; LANES];
    for (a, b) in a.as_chunks::<LANES>().0.iter().zip(b.as_chunks::<LANES>().0) {
        sums = std::array::from_fn(|at| a[at].mul_add(b[at], sums[at]));
    }
    sums.iter().sum()
}

#[inline(always)]
pub fn sum(values: &[f32]) -> f32 {
    let ((chunks, rest), mut sums) = (values.as_chunks::<LANES>(), [0.0_f32; LANES]);
    for chunk in chunks {
        sums = std::array::from_fn(|at| sums[at] + chunk[at]);
    }
    sums.iter().chain(rest).sum()
}

/// Within four parts in a million of the exponential, for arguments from -60 to 60.
#[inline(always)]
pub fn exp(x: f32) -> f32 {
    /// Adding this rounds to a whole number, and leaves that in the low bits.
    const ROUND: f32 = 12_582_912.0;
    let x = x.clamp(-60.0, 60.0);
    let shifted = x.mul_add(std::f32::consts::LOG2_E, ROUND);
    let rest = (ROUND - shifted).mul_add(std::f32::consts::LN_2, x);
    let series = [1.0 / 24.0, 1.0 / 6.0, 0.5, 1.0, 1.0];
    let power = series.into_iter().fold(1.0 / 120.0, |sum: f32, next| sum.mul_add(rest, next));
    f32::from_bits(power.to_bits().wrapping_add(shifted.to_bits() << 23))
}

#[inline(always)]
pub fn sigmoid(x: f32) -> f32 {
    1.0 / (1.0 + exp(-x))
}

#[test]
fn the_exponential_is_as_close_as_it_says() {
    for x in (-6000..=6000).map(|step| step as f32 / 100.0) {
        assert!((exp(x) / x.exp() - 1.0).abs() < 4e-6, "at {x}");
    }
}
