//! Dot-product attention, where each query reads its own stretches of one memory.

use multiversion::multiversion;

use super::math::{add_scaled, dot, exp};

pub struct Attention<'a> {
    pub width: usize,
    pub queries: &'a [f32],
    /// By query: the start and end of two stretches of positions, not both empty.
    pub spans: &'a [[i64; 4]],
    /// By position: its vector, and its token.
    pub memory: &'a [f32],
    pub tokens: &'a [i64],
    /// How many tokens there are.
    pub vocabulary: usize,
}

impl Attention<'_> {
    /// For each query, adds to `averages` the average of what it reads, and to `shares` the weight
    /// that falls on each token.
    pub fn forward(&self, averages: &mut [f32], shares: &mut [f32]) {
        forward(self, averages, shares);
    }

    /// From the gradients of those two, adds to the gradients of the queries and of the memory.
    pub fn backward(
        &self,
        averages: &[f32],
        shares: &[f32],
        queries: &mut [f32],
        memory: &mut [f32],
    ) {
        backward(self, averages, shares, queries, memory);
    }

    #[inline(always)]
    fn positions(&self, query: usize) -> impl Iterator<Item = usize> + use<> {
        let [a, b, c, d] = self.spans[query].map(|at| at as usize);
        (a..b).chain(c..d)
    }

    #[inline(always)]
    fn row<'m>(&self, matrix: &'m [f32], number: usize) -> &'m [f32] {
        &matrix[number * self.width..][..self.width]
    }

    #[inline(always)]
    fn weigh(&self, query: usize, weights: &mut Vec<f32>) {
        weights.clear();
        for at in self.positions(query) {
            weights.push(dot(self.row(self.queries, query), self.row(self.memory, at)));
        }
        let most = weights.iter().copied().fold(f32::MIN, f32::max);
        weights.iter_mut().for_each(|weight| *weight = exp(*weight - most));
        let total: f32 = weights.iter().sum();
        weights.iter_mut().for_each(|weight| *weight /= total);
    }
}

#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn forward(layer: &Attention<'_>, averages: &mut [f32], shares: &mut [f32]) {
    let mut weights = Vec::new();
    for (query, average) in averages.chunks_exact_mut(layer.width).enumerate() {
        layer.weigh(query, &mut weights);
        for (at, &weight) in layer.positions(query).zip(&weights) {
            add_scaled(average, weight, layer.row(layer.memory, at));
            shares[query * layer.vocabulary + layer.tokens[at] as usize] += weight;
        }
    }
}

#[multiversion(targets("x86_64+avx512f+fma", "x86_64+avx2+fma"))]
fn backward(
    layer: &Attention<'_>,
    averages: &[f32],
    shares: &[f32],
    queries: &mut [f32],
    memory: &mut [f32],
) {
    let (width, mut weights, mut pulls) = (layer.width, Vec::new(), Vec::new());
    for (query, to_query) in queries.chunks_exact_mut(width).enumerate() {
        let (average, shares) = (layer.row(averages, query), &shares[query * layer.vocabulary..]);
        layer.weigh(query, &mut weights);
        pulls.clear();
        for at in layer.positions(query) {
            pulls.push(
                dot(average, layer.row(layer.memory, at)) + shares[layer.tokens[at] as usize],
            );
        }
        let mean: f32 = weights.iter().zip(&pulls).map(|(weight, pull)| weight * pull).sum();
        for ((at, &weight), pull) in layer.positions(query).zip(&weights).zip(&pulls) {
            let (score, to_memory) = (weight * (pull - mean), &mut memory[at * width..][..width]);
            add_scaled(to_query, score, layer.row(layer.memory, at));
            add_scaled(to_memory, score, layer.row(layer.queries, query));
            add_scaled(to_memory, weight, average);
        }
    }
}
