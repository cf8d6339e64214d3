//! All that a search can do at a goal. `docs/tactics.md` describes the procedures, and how to add one.
//!
//! The first three modules are the seam: what a [`Rule`] is, the [`Reasoner`] with which a procedure
//! works, and the [`Calculus`] through which the solver and the environment make moves. Every later
//! module is a rule, and uses only those that are declared before it. A rule that needs a later one
//! asks through the list, by [`Reasoner::condition`] or [`Reasoner::settle`].

mod values;

mod calculus;
mod reasoner;
mod rule;

mod clauses;
mod connectives;
mod lemmas;
mod rewriting;

mod counterexample;

mod known;

mod introduction;

mod nonfree;

mod substitution;

mod quantifiers;

mod equality;

mod library;

mod types;

mod nearby;

mod definitions;

mod simplifier;

mod tautology;

mod closure;

mod numerals;

mod cases;

mod normaliser;

mod ring;

mod structures;

mod functions;

mod arithmetic;

mod monotonicity;

mod divisibility;

mod sums;

mod analysis;

mod splitting;

mod saturation;

mod induction;

mod list;

pub use calculus::{
    Application, Calculus, Choice, Maker, Move, RankedMove, Reduction, Ruling, Setup,
    next_hypothesis, sequent_limit, size_limit,
};
pub use counterexample::refutation;
pub use list::{ALL, WITHOUT_PROCEDURES};
pub use reasoner::{Fact, Reasoner};
pub use rewriting::{Site, differing_operands, sites};
pub use rule::{Failure, MAX_EFFORT, Rule};

/// Some rules, in the order in which they are asked.
pub type Rules<'a> = &'a [&'a dyn Rule];
