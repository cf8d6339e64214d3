//! Proofs without their substitutions.

use std::ops::Index;

use smallvec::SmallVec;

use crate::database::LabelId;
use crate::kernel::id_type;

id_type! {
    /// An inference in an [`Outline`].
    StepId
}

pub struct Inference {
    /// An assertion, or a hypothesis of the theorem.
    pub label: LabelId,
    pub premises: SmallVec<[StepId; 4]>,
    /// Whether all uses of this step prove one formula. If not, each use is a new instance.
    pub shared: bool,
    /// The tokens of that formula, where a guide chose it.
    pub goal: Option<Box<[LabelId]>>,
}

/// Inferences that refer to earlier ones. Threads add to it without a lock.
#[derive(Default)]
pub struct Outline(boxcar::Vec<Inference>);

impl Outline {
    pub fn add(&self, inference: Inference) -> StepId {
        StepId::new(self.0.push(inference))
    }

    /// Adds a step that proves one ground formula.
    pub fn add_ground(&self, label: LabelId, premises: &[StepId]) -> StepId {
        self.add(Inference { label, premises: premises.into(), shared: true, goal: None })
    }

    pub fn count(&self) -> usize {
        self.0.count()
    }
}

impl Index<StepId> for Outline {
    type Output = Inference;

    #[inline]
    fn index(&self, id: StepId) -> &Inference {
        &self.0[id.index()]
    }
}
