//! Steps that the prover adds by itself, for a search to cite beside the written ones.

use crate::proof::LineId;

/// A new line of the draft, with the way to prove it. It becomes part of the proof only if cited.
#[derive(Clone)]
pub(super) struct Auxiliary {
    pub line: LineId,
    /// The gaps to close, in order. The last is `line`.
    pub plan: Vec<Subgoal>,
}

/// A gap that takes only a brief search.
#[derive(Clone)]
pub(super) struct Subgoal {
    pub gap: LineId,
    /// The lines that it follows from.
    pub facts: Vec<LineId>,
    /// Whether it has side conditions, such as `( j + 1 ) e. NN`, that may need other earlier steps.
    pub has_conditions: bool,
}
