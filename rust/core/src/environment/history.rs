//! The tree of states. Each keeps only what its move changed, so a state costs little at any depth.

use std::ops::Index;

use crate::clauses::Application;
use crate::database::LabelId;
use crate::index::{Ancestry, Changes, Unifier};
use crate::kernel::id_type;
use crate::proof::StepId;
use crate::term::{Bound, TermId};

id_type! {
    /// A state of one environment.
    StateId
}

impl StateId {
    pub const START: Self = Self(0);
}

/// A line of the proof, numbered along the way from the first state.
pub(super) type Line = usize;

#[derive(Clone, Copy)]
pub(super) struct OpenGoal {
    pub formula: Bound,
    pub line: Line,
    pub ancestry: Ancestry,
    /// The latest of the stated formulas that it may cite.
    pub stated: Option<usize>,
}

/// A formula that was stated as a goal, for another goal to cite.
#[derive(Clone, Copy)]
pub(super) struct Stated {
    pub formula: Bound,
    pub line: Line,
    pub earlier: Option<usize>,
}

pub(super) enum Reason {
    /// A lemma, with the formula that it gives and the lines of its hypotheses.
    Lemma(LabelId, Bound, Vec<Line>),
    Clause(Box<Application>, Vec<Line>),
    /// A proof in the outline, and the line that each of its holes stands for.
    Steps(StepId, Vec<(StepId, Line)>),
    Same(Line),
}

pub(super) struct State {
    pub goals: Box<[OpenGoal]>,
    edit: Edit,
    changes: Changes,
}

/// What one move adds to the proof.
#[derive(Default)]
pub(super) struct Edit {
    parent: StateId,
    /// How many lines there are.
    lines: usize,
    pub reasons: Vec<(Line, Reason)>,
    /// Whether it has read a formula that names work variables of the state.
    pub names_variables: bool,
}

impl Edit {
    /// A new line, as a goal below `above`.
    pub fn goal(&mut self, above: OpenGoal, formula: Bound, ancestry: Ancestry) -> OpenGoal {
        self.lines += 1;
        OpenGoal { formula, line: self.lines - 1, ancestry, stated: above.stated }
    }
}

pub(super) struct History {
    states: Vec<State>,
    pub stated: Vec<Stated>,
    /// The state whose bindings the unifier holds.
    present: StateId,
}

impl History {
    pub fn new(unifier: &Unifier, goal: TermId) -> Self {
        let (formula, ancestry) = (Bound::ground(goal), Ancestry::ROOT);
        let start = State {
            goals: [OpenGoal { formula, line: 0, ancestry, stated: None }].into(),
            edit: Edit { lines: 1, ..Edit::default() },
            changes: unifier.changes_since(unifier.checkpoint()),
        };
        Self { states: vec![start], stated: Vec::new(), present: StateId::START }
    }

    pub fn edit(&self, parent: StateId) -> Edit {
        Edit { parent, lines: self[parent].edit.lines, ..Edit::default() }
    }

    /// Adds the state that `unifier` has reached.
    pub fn add(&mut self, unifier: &Unifier, edit: Edit, goals: Vec<OpenGoal>) -> StateId {
        let changes = unifier.changes_since(self[edit.parent].changes.end);
        self.present = StateId::new(self.states.len());
        self.states.push(State { goals: goals.into(), edit, changes });
        self.present
    }

    /// Undoes the moves up to where the two ways part, and makes those from there down to `state`.
    pub fn go_to(&mut self, unifier: &mut Unifier, state: StateId) {
        let (mut from, mut to, mut way) = (self.present, state, Vec::new());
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
        way.into_iter().rev().for_each(|state| unifier.redo(&self[state].changes));
        self.present = state;
    }

    /// By line: its reason in `state`.
    pub fn reasons(&self, mut state: StateId) -> Vec<Option<&Reason>> {
        let mut reasons = vec![None; self[state].edit.lines];
        while state != StateId::START {
            self[state].edit.reasons.iter().for_each(|(line, it)| reasons[*line] = Some(it));
            state = self[state].edit.parent;
        }
        reasons
    }

    /// The stated formulas that a goal may cite, the latest first.
    pub fn citable(&self, open: OpenGoal) -> impl Iterator<Item = Stated> {
        let get = |number: Option<usize>| Some(self.stated[number?]);
        std::iter::successors(get(open.stated), move |stated| get(stated.earlier))
    }
}

impl Index<StateId> for History {
    type Output = State;

    fn index(&self, state: StateId) -> &State {
        &self.states[state.index()]
    }
}
