//! Finds positive semidefinite matrices, not all zero, whose entries satisfy homogeneous linear equations.
//!
//! The semidefinite solvers among Rust's crates need a system's BLAS and LAPACK, so this is the
//! textbook primal-dual interior-point method (the HKM direction) on `nalgebra`'s matrices. It
//! minimises `t` subject to `A(X) = t A(I)` and `trace X = trace I`, for which `X = I, t = 1` is an
//! interior start. The central path ends at a solution of the greatest rank.

use nalgebra::{DMatrix, DVector};

pub type Matrix = DMatrix<f64>;

const MAX_ITERATIONS: usize = 50;
/// Each step aims at this share of the present duality gap.
const CENTRING: f64 = 0.15;
/// The iteration ends at this duality gap.
const FINAL_GAP: f64 = 1e-12;
/// A greater `t` means that there is no solution.
const FEASIBLE: f64 = 1e-6;

/// One term of an equation: `value` times an entry of a matrix.
#[derive(Clone, Copy)]
pub struct MatrixTerm {
    pub equation: usize,
    pub row: usize,
    pub column: usize,
    pub value: f64,
}

/// One unknown matrix. Its terms list the entries on both sides of the diagonal.
#[derive(Clone)]
pub struct MatrixBlock {
    pub size: usize,
    pub terms: Vec<MatrixTerm>,
}

/// About the number of multiplications in one iteration.
pub fn work(blocks: &[MatrixBlock], equations: usize) -> usize {
    let of_block = |block: &MatrixBlock| block.terms.len().pow(2) + 20 * block.size.pow(3) + 2000;
    blocks.iter().map(of_block).sum::<usize>() + equations.pow(3) / 3
}

/// A matrix for each block. `may_go_on` is asked before each iteration.
pub fn solve(
    blocks: &[MatrixBlock],
    equations: usize,
    may_go_on: &mut dyn FnMut() -> bool,
) -> Option<Vec<Matrix>> {
    let mut path = CentralPath::new(blocks, equations);
    for _ in 0..MAX_ITERATIONS {
        if !may_go_on() || path.dual_objective > FEASIBLE {
            return None;
        }
        // Near the end, rounding may leave no further step. The point so far then serves.
        if path.gap() < FINAL_GAP || path.step().is_none() {
            break;
        }
    }
    let artificial = path.primal.pop()?;
    (artificial[(0, 0)] < FEASIBLE).then_some(path.primal)
}

/// A point near the central path. The last block is `t`, and the last equation fixes the trace.
struct CentralPath {
    blocks: Vec<MatrixBlock>,
    right_sides: DVector<f64>,
    primal: Vec<Matrix>,
    dual: Vec<Matrix>,
    /// It is a lower bound on the least `t`.
    dual_objective: f64,
}

impl CentralPath {
    fn new(blocks: &[MatrixBlock], equations: usize) -> Self {
        let mut blocks = blocks.to_vec();
        let mut at_identity = vec![0.0; equations];
        let mut right_sides = DVector::<f64>::zeros(equations + 1);
        for block in &mut blocks {
            for term in block.terms.iter().filter(|term| term.row == term.column) {
                at_identity[term.equation] += term.value;
            }
            for row in 0..block.size {
                block.terms.push(MatrixTerm { equation: equations, row, column: row, value: 1.0 });
            }
            right_sides[equations] += block.size as f64;
        }
        let mut terms = Vec::new();
        for (equation, value) in at_identity.into_iter().enumerate() {
            terms.push(MatrixTerm { equation, row: 0, column: 0, value: -value });
        }
        blocks.push(MatrixBlock { size: 1, terms });
        let primal: Vec<_> = blocks.iter().map(|it| Matrix::identity(it.size, it.size)).collect();
        let dual_objective = -right_sides[equations];
        Self { blocks, right_sides, dual: primal.clone(), primal, dual_objective }
    }

    /// The duality gap for each dimension.
    fn gap(&self) -> f64 {
        let total: f64 = self.primal.iter().zip(&self.dual).map(|(x, s)| x.dot(s)).sum();
        total / self.blocks.iter().map(|block| block.size).sum::<usize>() as f64
    }

    /// One damped step of Newton's method.
    fn step(&mut self) -> Option<()> {
        let target = CENTRING * self.gap();
        let count = self.right_sides.len();
        let mut schur = Matrix::zeros(count, count);
        let mut residual = self.right_sides.clone();
        let mut inverses = Vec::new();
        for (number, block) in self.blocks.iter().enumerate() {
            let inverse = self.dual[number].clone().cholesky()?.inverse();
            let primal = &self.primal[number];
            for a in &block.terms {
                residual[a.equation] -= target * a.value * inverse[(a.row, a.column)];
                for b in &block.terms {
                    let entry = primal[(b.row, a.column)] * inverse[(b.column, a.row)];
                    schur[(b.equation, a.equation)] += a.value * b.value * entry;
                }
            }
            inverses.push(inverse);
        }
        // The equations need not be independent, so the matrix is nudged off the singular ones.
        for place in 0..count {
            schur[(place, place)] += 1e-13 * schur[(place, place)] + 1e-30;
        }
        let change = schur.cholesky()?.solve(&residual);

        let mut primal_steps = Vec::new();
        let mut dual_steps = Vec::new();
        for (number, block) in self.blocks.iter().enumerate() {
            let mut dual_step = Matrix::zeros(block.size, block.size);
            for term in &block.terms {
                dual_step[(term.row, term.column)] -= change[term.equation] * term.value;
            }
            let primal = &self.primal[number];
            let inverse = &inverses[number];
            let step = inverse * target - primal - primal * &dual_step * inverse;
            primal_steps.push((&step + step.transpose()) * 0.5);
            dual_steps.push(dual_step);
        }
        advance(&mut self.primal, &primal_steps)?;
        self.dual_objective +=
            advance(&mut self.dual, &dual_steps)? * change.dot(&self.right_sides);
        Some(())
    }
}

/// Takes the greatest share of some steps that keeps the matrices well inside the cone, and returns it.
fn advance(matrices: &mut [Matrix], steps: &[Matrix]) -> Option<f64> {
    let mut share = 1.0;
    for (matrix, step) in matrices.iter().zip(steps) {
        while (matrix + step * (1.1 * share)).cholesky().is_none() {
            share *= 0.8;
            if share < 1e-3 {
                return None;
            }
        }
    }
    for (matrix, step) in matrices.iter_mut().zip(steps) {
        *matrix += step * share;
    }
    Some(share)
}

#[test]
fn a_gram_matrix_is_found_only_for_a_sum_of_squares() {
    // The Gram matrix over `x` and `y` must be a multiple of `x^2 + middle * x y + y^2`.
    let gram_matrix = |middle: f64| {
        let term = |equation, row, column, value| MatrixTerm { equation, row, column, value };
        let entries = [(0, 0), (0, 1), (1, 0), (1, 1)];
        let gram = entries.map(|(row, column)| term(row + column, row, column, 1.0));
        let multiple = vec![term(0, 0, 0, -1.0), term(1, 0, 0, -middle), term(2, 0, 0, -1.0)];
        let blocks = [
            MatrixBlock { size: 2, terms: gram.to_vec() },
            MatrixBlock { size: 1, terms: multiple },
        ];
        solve(&blocks, 3, &mut || true).map(|found| &found[0] / found[1][(0, 0)])
    };
    for middle in [-2.0, 1.0] {
        let expected = Matrix::from_row_slice(2, 2, &[1.0, middle / 2.0, middle / 2.0, 1.0]);
        assert!((gram_matrix(middle).unwrap() - expected).norm() < 1e-5);
    }
    assert!(gram_matrix(2.1).is_none());
}
