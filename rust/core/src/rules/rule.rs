//! What a rule is.

use std::fmt;

use super::calculus::{Choice, Maker, Move};
use super::reasoner::{Fact, Reasoner};
use crate::index::Goal;
use crate::term::TermId;

/// The highest effort that a rule is asked for.
pub const MAX_EFFORT: u8 = 3;

/// Something that a search can do at a goal. Every method has a default that does nothing.
///
/// A rule works in one of two ways. It may offer *moves*, which a policy ranks, and whose conditions
/// become goals of the search. Or it is a *procedure*, which settles a formula by itself from the
/// facts that a [`Reasoner`] holds. Either way it only cites lemmas, and the kernel checks the result.
pub trait Rule: Sync {
    fn name(&self) -> &'static str;

    /// Appends its moves at the maker's goal, which is a sequent. Lemmas and clauses are too many
    /// for that, so a policy finds those by an index.
    fn choices(&self, _maker: &mut Maker, _out: &mut Vec<Choice>) {}

    /// Makes a move: unifies its conclusion with the goal, and lists its conditions.
    fn apply(&self, _maker: &mut Maker, _choice: Move) -> Result<(), Failure> {
        Err(Failure::NotItsKind)
    }

    /// What the search should pay before it asks the procedures about this goal, if this rule is
    /// likely to settle it. At zero they are asked as soon as the goal is met.
    fn cost(&self, _cx: &Reasoner, _goal: TermId) -> Option<f32> {
        None
    }

    /// Whether it should be asked as soon as this goal of either view is met, for a reason that lies
    /// in the goal's facts. The other procedures are not asked on that account.
    fn is_quick_at(&self, _cx: &mut Reasoner, _goal: TermId) -> bool {
        false
    }

    /// The least effort at which it tries to prove `formula`, if that is of its kind.
    fn effort(&self, _cx: &Reasoner, _formula: TermId) -> Option<u8> {
        None
    }

    /// Proves a formula of its kind from what is given.
    fn prove(&self, _cx: &mut Reasoner, _formula: TermId) -> Option<Fact> {
        None
    }

    /// Proves a goal by a search of its own, which may take any amount of fuel. So it is asked only
    /// about goals on which the search has spent much, and gets a share of that.
    fn prove_thoroughly(&self, _cx: &mut Reasoner, _formula: TermId) -> Option<Fact> {
        None
    }

    /// The cost of the move that follows this rule's [plan](Rule::plan), if it may have one for this
    /// formula. It is asked at every ground goal of the clause view, so it must be quick.
    fn plan_cost(&self, _cx: &mut Reasoner, _formula: TermId) -> Option<f32> {
        None
    }

    /// The frame of a proof, whose hard parts it [postpones](Reasoner::postpone). They become ground
    /// goals of the search, so a policy sees all that is assumed there.
    fn plan(&self, _cx: &mut Reasoner, _formula: TermId) -> Option<Fact> {
        None
    }

    /// Proves a side condition of another rule's lemma. Those are many, so it must be quick.
    fn side_condition(&self, _cx: &mut Reasoner, _formula: TermId) -> Option<Fact> {
        None
    }

    /// A conversion: the equation between `term` and a plainer term. It looks only at the top of
    /// the term, and must not lead back to it.
    fn simpler(&self, _cx: &mut Reasoner, _term: TermId) -> Option<Fact> {
        None
    }

    /// What a fact that has just been given says in plainer words.
    fn consequences(&self, _cx: &mut Reasoner, _fact: Fact) -> Vec<Fact> {
        Vec::new()
    }

    /// Proves ground instances of a goal of the lemma view, which may hold work variables.
    fn instances(&self, _cx: &mut Reasoner, _goal: Goal) -> Vec<Fact> {
        Vec::new()
    }

    /// When a ground goal of either view is false although the theorem's hypotheses are true.
    fn counterexample(&self, _cx: &mut Reasoner, _goal: TermId) -> Option<String> {
        None
    }
}

/// Why a rule gave up.
#[derive(Clone, Debug, PartialEq)]
pub enum Failure {
    NotItsKind,
    /// The move does not unify with the goal, or breaks a `$d` condition.
    DoesNotApply,
    /// It waits for this effort.
    NeedsEffort(u8),
    OutOfFuel,
    /// The theorem may use no lemma that gives this statement.
    LemmaMissing(String),
    /// It could not prove this side condition.
    ConditionOpen(TermId),
    /// It did all that it can, and found no proof.
    NoProof,
}

impl fmt::Display for Failure {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::NotItsKind => write!(out, "not its kind"),
            Self::DoesNotApply => write!(out, "does not apply"),
            Self::NeedsEffort(effort) => write!(out, "needs effort {effort}"),
            Self::OutOfFuel => write!(out, "out of fuel"),
            Self::LemmaMissing(statement) => write!(out, "no lemma gives `{statement}`"),
            Self::ConditionOpen(_) => write!(out, "a side condition is open"),
            Self::NoProof => write!(out, "no proof"),
        }
    }
}
