//! The tree of states. Each keeps only what its move changed, so a state costs little at any depth.

use std::ops::Index;

use crate::index::{Ancestry, Changes, Unifier};
use crate::kernel::id_type;
use crate::proof::StepId;
use crate::rules::Application;
use crate::term::{Bound, TermId};

id_type! {
    /// A state of one environment.
    StateId
}

impl StateId {
    pub const START: Self = Self(0);
}

/// A line of the proof, numbered along the way from the first state.
pub(super) type LineNumber = usize;

#[derive(Clone, Copy)]
pub(super) struct OpenGoal {
    pub formula: Bound,
    pub line: LineNumber,
    pub ancestry: Ancestry,
    /// The latest of the stated formulas that it may cite.
    pub stated: Option<usize>,
}

/// A formula that was stated as a goal, for another goal to cite.
#[derive(Clone, Copy)]
pub(super) struct StatedFormula {
    pub formula: Bound,
    pub line: LineNumber,
    pub earlier: Option<usize>,
}

pub(super) enum LineReason {
    /// A move, with the lines of its conditions.
    Move(Box<Application>, Vec<LineNumber>),
    /// A proof in the outline, and the line that each of its holes stands for.
    Steps(StepId, Vec<(StepId, LineNumber)>),
    Same(LineNumber),
}

pub(super) struct ProofState {
    pub goals: Box<[OpenGoal]>,
    edit: Addition,
    changes: Changes,
}

/// What one move adds to the proof.
#[derive(Default)]
pub(super) struct Addition {
    parent: StateId,
    /// How many lines there are.
    lines: usize,
    pub reasons: Vec<(LineNumber, LineReason)>,
    /// Whether it has read a formula that names work variables of the state.
    pub names_variables: bool,
}

impl Addition {
    /// A new line, as a goal below `above`.
    pub fn goal(&mut self, above: OpenGoal, formula: Bound, ancestry: Ancestry) -> OpenGoal {
        self.lines += 1;
        OpenGoal { formula, line: self.lines - 1, ancestry, stated: above.stated }
    }
}

pub(super) struct History {
    states: Vec<ProofState>,
    pub stated: Vec<StatedFormula>,
    /// The state whose bindings the unifier holds.
    present: StateId,
}

impl History {
    pub fn new(unifier: &Unifier, goal: TermId) -> Self {
        let formula = Bound::ground(goal);
        let ancestry = Ancestry::ROOT;
        let start = ProofState {
            goals: [OpenGoal { formula, line: 0, ancestry, stated: None }].into(),
            edit: Addition { lines: 1, ..Addition::default() },
            changes: unifier.changes_since(unifier.checkpoint()),
        };
        Self { states: vec![start], stated: Vec::new(), present: StateId::START }
    }

    pub fn edit(&self, parent: StateId) -> Addition {
        Addition { parent, lines: self[parent].edit.lines, ..Addition::default() }
    }

    /// Adds the state that `unifier` has reached.
    pub fn add(&mut self, unifier: &Unifier, edit: Addition, goals: Vec<OpenGoal>) -> StateId {
        let changes = unifier.changes_since(self[edit.parent].changes.end);
        self.present = StateId::new(self.states.len());
        self.states.push(ProofState { goals: goals.into(), edit, changes });
        self.present
    }

    /// Undoes the moves up to where the two ways part, and makes those from there down to `state`.
    pub fn go_to(&mut self, unifier: &mut Unifier, state: StateId) {
        let mut from = self.present;
        let mut to = state;
        let mut way = Vec::new();
        // A state's number is higher than those of all above it.
        while from != to {
            if from > to {
                from = self[from].edit.parent;
            } else {
                way.push(to);
                to = self[to].edit.parent;
            }
        }
        unifier.undo(self[from].changes.end);
        for state in way.into_iter().rev() {
            unifier.redo(&self[state].changes);
        }
        self.present = state;
    }

    /// By line: its reason in `state`.
    pub fn reasons(&self, mut state: StateId) -> Vec<Option<&LineReason>> {
        let mut reasons = vec![None; self[state].edit.lines];
        while state != StateId::START {
            for (line, it) in self[state].edit.reasons.iter() {
                reasons[*line] = Some(it);
            }
            state = self[state].edit.parent;
        }
        reasons
    }

    /// The stated formulas that a goal may cite, the latest first.
    pub fn citable(&self, open: OpenGoal) -> impl Iterator<Item = StatedFormula> {
        let get = |number: Option<usize>| Some(self.stated[number?]);
        std::iter::successors(get(open.stated), move |stated| get(stated.earlier))
    }
}

impl Index<StateId> for History {
    type Output = ProofState;

    fn index(&self, state: StateId) -> &ProofState {
        &self.states[state.index()]
    }
}
