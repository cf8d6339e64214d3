//! Products of a few rows with the weights of the syntax experiments, stacked by seed and gate.
//!
//! A BLAS first copies the weights into its own layout, which costs more than five rows' products.

use multiversion::multiversion;

use super::math::add_product;

const LANES: usize = 8;

/// Of weights that are stored by seed, gate, input and output.
#[derive(Clone, Copy)]
pub struct Stacked {
    pub seeds: usize,
    pub gates: usize,
    /// A multiple of [`WIDTH_STEP`](super::WIDTH_STEP).
    pub outputs: usize,
}

impl Stacked {
    /// Adds each seed's `rows` times each of its gates' `weights` to `out`.
    pub fn add_products(self, out: &mut [f32], rows: &[f32], weights: &[f32]) {
        let count = self.seeds * self.gates;
        let pairs = out.chunks_exact_mut(out.len() / count).zip(parts(weights, count));
        let rows = parts(rows, self.seeds).flat_map(|rows| std::iter::repeat_n(rows, self.gates));
        for ((out, weights), rows) in pairs.zip(rows) {
            add_product(out, rows, weights, self.outputs);
        }
    }

    /// Adds each gate's `rows` times its transposed `weights` to its seed's part of `out`.
    pub fn add_transposed_products(self, out: &mut [f32], rows: &[f32], weights: &[f32]) {
        let count = self.seeds * self.gates;
        let mut pairs = parts(rows, count).zip(parts(weights, count));
        for out in out.chunks_exact_mut(out.len() / self.seeds) {
            for (rows, weights) in pairs.by_ref().take(self.gates) {
                add_dots(out, rows, weights, self.outputs);
            }
        }
    }
}

fn parts(values: &[f32], count: usize) -> impl Iterator<Item = &[f32]> {
    values.chunks_exact(values.len() / count)
}

/// Adds the dot product of each row of `a` with each row of `b` to `out`.
#[multiversion(targets("x86_64+avx2+fma"))]
fn add_dots(out: &mut [f32], a: &[f32], b: &[f32], depth: usize) {
    let columns = b.len() / depth;
    for (out, a) in out.chunks_mut(5 * columns).zip(a.chunks(5 * depth)) {
        if a.len() == 5 * depth && columns.is_multiple_of(2) {
            add_dot_tiles::<5, 2>(out, a, b, depth);
        } else {
            let rows = out.chunks_mut(columns).zip(a.chunks(depth));
            for (out, a) in rows {
                add_dot_tiles::<1, 1>(out, a, b, depth);
            }
        }
    }
}

#[inline(always)]
fn add_dot_tiles<const ROWS: usize, const SPAN: usize>(
    out: &mut [f32],
    a: &[f32],
    b: &[f32],
    depth: usize,
) {
    let (columns, steps) = (b.len() / depth, depth / LANES);
    let a: [_; ROWS] = std::array::from_fn(|row| &a[row * depth..].as_chunks::<LANES>().0[..steps]);
    for (tile, b) in b.chunks_exact(SPAN * depth).enumerate() {
        let b: [_; SPAN] =
            std::array::from_fn(|row| &b[row * depth..].as_chunks::<LANES>().0[..steps]);
        let mut sums = [[[0.0_f32; LANES]; SPAN]; ROWS];
        for step in 0..steps {
            for (sums, a) in sums.iter_mut().zip(a) {
                for (sum, b) in sums.iter_mut().zip(b) {
                    *sum = std::array::from_fn(|at| a[step][at].mul_add(b[step][at], sum[at]));
                }
            }
        }
        // Seeing the sums taken apart would make the compiler give up the vectors above.
        for (row, sums) in std::hint::black_box(sums).iter().enumerate() {
            for (out, sum) in out[row * columns + tile * SPAN..].iter_mut().zip(sums) {
                let half: [f32; 4] = std::array::from_fn(|at| sum[at] + sum[at + 4]);
                *out += (half[0] + half[2]) + (half[1] + half[3]);
            }
        }
    }
}
