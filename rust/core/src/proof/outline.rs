//! Proofs without their substitutions.

use std::ops::Index;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use crate::kernel::id_type;
use crate::term::{Citation, LemmaId, Theory, Token};

id_type! {
    /// An inference in an [`Outline`].
    StepId
}

pub struct Inference {
    pub warrant: Warrant,
    pub premises: SmallVec<[StepId; 4]>,
    /// Whether all uses of this step prove one formula. If not, each use is a new instance.
    pub shared: bool,
}

/// Why a step follows from its premises. Only a step that cites something can be unified.
#[derive(Clone)]
pub enum Warrant {
    Cites {
        citation: Citation,
        /// The tokens of the step's formula, where a guide chose it.
        formula: Option<Box<[Token]>>,
    },
    /// It is a step of the clause view, whose glue is still to be written.
    Recorded(Record),
    /// It stands for a proof which is still to be found.
    Hole,
}

/// What a step of the clause view does. Only the module `logic` can read it.
#[derive(Clone, Default)]
pub struct Record(pub(crate) Box<[u32]>);

impl Inference {
    pub fn citing(
        citation: impl Into<Citation>,
        formula: Option<Box<[Token]>>,
        premises: SmallVec<[StepId; 4]>,
        shared: bool,
    ) -> Self {
        Self { warrant: Warrant::Cites { citation: citation.into(), formula }, premises, shared }
    }

    pub fn recorded(record: Record, premises: SmallVec<[StepId; 4]>, shared: bool) -> Self {
        Self { warrant: Warrant::Recorded(record), premises, shared }
    }

    pub fn citation(&self) -> Option<Citation> {
        match self.warrant {
            Warrant::Cites { citation, .. } => Some(citation),
            _ => None,
        }
    }

    /// The lemma that it applies.
    pub fn lemma(&self, theory: &Theory) -> Option<LemmaId> {
        self.citation()?.lemma(theory)
    }

    pub fn record(&self) -> Option<&Record> {
        match &self.warrant {
            Warrant::Recorded(record) => Some(record),
            _ => None,
        }
    }
}

/// Inferences that refer to earlier ones. Threads add to it without a lock.
#[derive(Default)]
pub struct Outline(boxcar::Vec<Inference>);

impl Outline {
    pub fn add(&self, inference: Inference) -> StepId {
        StepId::new(self.0.push(inference))
    }

    /// Adds a step that proves one ground formula.
    pub fn add_ground(&self, citation: impl Into<Citation>, premises: &[StepId]) -> StepId {
        self.add(Inference::citing(citation, None, premises.into(), true))
    }

    /// Adds a step that stands for a proof which is still to be found.
    pub fn add_hole(&self) -> StepId {
        self.add(Inference { warrant: Warrant::Hole, premises: SmallVec::new(), shared: true })
    }

    /// A copy of the proof at `root` in which each hole of `proofs` has given way to its proof.
    /// Steps that depend on no hole are not copied.
    pub fn fill_holes(&self, root: StepId, proofs: &[(StepId, StepId)]) -> StepId {
        let mut copies: FxHashMap<_, _> = proofs.iter().copied().collect();
        let Some(&first_hole) = copies.keys().min() else { return root };
        let mut pending = vec![root];
        while let Some(&id) = pending.last() {
            let Inference { warrant, premises, shared } = &self[id];
            let copy = |step: &StepId| {
                if *step < first_hole { Some(*step) } else { copies.get(step).copied() }
            };
            if copy(&id).is_some() {
                pending.pop();
            } else if let Some(copied) = premises.iter().map(copy).collect::<Option<SmallVec<_>>>()
            {
                let is_same = copied == *premises;
                let new = Inference { warrant: warrant.clone(), premises: copied, shared: *shared };
                copies.insert(id, if is_same { id } else { self.add(new) });
            } else {
                pending.extend(premises);
            }
        }
        copies.get(&root).copied().unwrap_or(root)
    }

    /// Adds a copy of the proof at `root` in `other`, and returns it.
    pub fn absorb(&self, other: &Self, root: StepId) -> StepId {
        let mut copies = FxHashMap::default();
        let mut steps = other.below(root);
        // A step comes after its premises.
        steps.sort_unstable();
        for id in steps {
            let Inference { warrant, premises, shared } = &other[id];
            let premises = premises.iter().map(|premise| copies[premise]).collect();
            let copy = Inference { warrant: warrant.clone(), premises, shared: *shared };
            copies.insert(id, self.add(copy));
        }
        copies[&root]
    }

    /// The steps of the proof at `root`, each once.
    pub fn below(&self, root: StepId) -> Vec<StepId> {
        let mut seen = FxHashSet::default();
        let mut steps = vec![root];
        let mut done = 0;
        while let Some(&step) = steps.get(done) {
            steps.extend(self[step].premises.iter().filter(|&&premise| seen.insert(premise)));
            done += 1;
        }
        steps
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
