//! The steps inside some earlier proofs, kept so that a goal can find those of its own shape.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::logic::{Deduction, DeductionId, Reason};
use crate::term::{Node, Terms};

/// A step with fewer clauses in its proof is as quickly found by the search.
const MIN_CLAUSES: u8 = 2;

/// A stored proof without its glue. Its formulas are in an arena of its own.
pub struct NearbyProof {
    pub terms: Terms,
    pub deductions: Vec<Deduction>,
}

#[derive(Default)]
pub struct NearbySteps {
    proofs: Vec<NearbyProof>,
    /// By the shape of a formula: the number of each proof that has one, and the step there.
    by_shape: FxHashMap<u32, SmallVec<[(usize, DeductionId); 1]>>,
}

impl NearbySteps {
    pub fn add(&mut self, proof: NearbyProof) {
        // By deduction: how many clauses its proof applies, up to the largest byte.
        let mut clauses = Vec::<u8>::new();
        for (id, deduction) in (0..).map(DeductionId).zip(&proof.deductions) {
            let mut count = u8::from(matches!(deduction.reason, Reason::Clause(..)));
            for premise in &deduction.premises {
                count = count.saturating_add(clauses[premise.index()]);
            }
            clauses.push(count);
            if count >= MIN_CLAUSES {
                let shape = proof.terms[deduction.formula].shape;
                self.by_shape.entry(shape).or_default().push((self.proofs.len(), id));
            }
        }
        self.proofs.push(proof);
    }

    /// The steps whose formula may be `formula` with other names for its variables.
    pub fn like(&self, formula: Node) -> impl Iterator<Item = (&NearbyProof, DeductionId)> {
        let steps = self.by_shape.get(&formula.shape).into_iter().flatten();
        steps.map(|&(proof, step)| (&self.proofs[proof], step))
    }

    /// Roughly how much memory it holds.
    pub fn bytes(&self) -> usize {
        self.proofs.iter().map(|proof| 400 * proof.deductions.len()).sum()
    }
}
