//! Tactics: procedures that settle a kind of goal without search.
//!
//! The solver offers each new goal to every tactic, before it ranks any lemma. A tactic writes
//! ordinary steps from the database's own lemmas, and the kernel checks those like any others. To
//! add one, give it a file here and a line in [`ALL`]; `docs/tactics.md` walks through it.

mod call;
mod counterexample;
mod decide;
mod facts;
pub(crate) mod glue;
mod refute;

// What the decision procedures build on.
mod calculator;
mod evaluator;
mod meanings;
mod toolkit;

// The decision procedures.
mod arithmetic;
mod cases;
mod closure;
mod induction;
mod nonfree;
mod numerals;
mod ring;
mod substitution;
mod tautology;

pub use call::{Call, find_lemma};
pub use refute::refutation;
pub use toolkit::has_rule;

use crate::index::Goal;
use crate::proof::StepId;
use crate::term::{Context, TermId, Theory};

/// The tactics of every search, in the order in which they are asked.
pub const ALL: &[TacticKind] = &[facts::KIND, counterexample::KIND, decide::KIND];

/// The highest effort that a tactic is asked for.
pub const MAX_EFFORT: u8 = 3;

/// A tactic at work on one theorem, on one thread. It may remember what it has proved.
pub trait Tactic {
    fn apply(&mut self, call: &mut Call, goal: Goal) -> Reply;
}

/// What a search knows of a tactic before it starts it.
#[derive(Clone, Copy)]
pub struct TacticKind {
    pub name: &'static str,
    /// The lemmas without which it can do nothing, written as [`find_lemma`] reads them. It is off
    /// for a theorem that may not use them all.
    pub needs: &'static [&'static str],
    pub start: fn(&Theory) -> Box<dyn Tactic>,
}

impl TacticKind {
    pub fn is_usable(&self, theory: &Theory, context: &Context) -> bool {
        self.needs.iter().all(|statement| find_lemma(theory, context, statement).is_some())
    }
}

pub enum Reply {
    /// The goal is not of its kind, or is too hard.
    Nothing,
    /// Ground instances of the goal, each with its proof. A ground goal is its own only instance.
    Proved(Vec<(TermId, StepId)>),
    /// The goal, which must be ground, follows from subgoals that are left to the search.
    Reduced(Reduction),
    /// It may do more at a higher effort. The search gets a move with this cost, and asks again
    /// whenever it tries that move.
    Later(f32),
    /// The goal is false although the theorem's hypotheses are true. The text says when.
    Counterexample(String),
}

/// A proof with holes.
#[derive(Clone)]
pub struct Reduction {
    pub root: StepId,
    /// Each ground subgoal, with the [hole](crate::proof::Outline::add_hole) that stands for it.
    pub holes: Vec<(TermId, StepId)>,
}
