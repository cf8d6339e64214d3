//! The moves of both views.

use crate::hash::mix;
use crate::logic::{Catalogue, ClauseId, Place};
use crate::term::Citation;
use crate::term::{Context, LemmaId, Theory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Move {
    Lemma(LemmaId),
    /// A hypothesis of the theorem, by its place in the context.
    Hypothesis(u32),
    /// A further attempt by the procedures, and then the subgoals that they leave.
    Decide,
    /// The plan of the rule that has this place in the list.
    Plan(u8),
    /// A move of the clause view, or the one that leads there.
    Clause(Choice),
}

#[derive(Clone, Copy, Debug)]
pub struct RankedMove {
    pub choice: Move,
    /// The negative log probability.
    pub cost: f32,
}

impl Move {
    /// The move that takes a goal to the other view.
    pub const SWITCH: Self = Self::Clause(Choice::Switch);

    /// The lemma or the hypothesis that it cites, if it is a move of the lemma view.
    pub fn citation(self, theory: &Theory, context: &Context) -> Option<Citation> {
        match self {
            Self::Lemma(lemma) => Some(theory[lemma].label.into()),
            Self::Hypothesis(place) => Some(context.hypotheses[place as usize].0),
            Self::Decide | Self::Plan(_) | Self::Clause(_) => None,
        }
    }

    /// The hash by which it enters the ancestry of its conditions. Without one they start afresh.
    pub fn key(self, theory: &Theory, catalogue: &Catalogue) -> Option<u32> {
        match self {
            Self::Lemma(lemma) => Some(theory[lemma].key as u32),
            Self::Clause(choice) => choice.key(catalogue),
            Self::Hypothesis(_) | Self::Decide | Self::Plan(_) => None,
        }
    }

    /// Whether its cost comes from the settings and not from a policy, so that no critic corrects it.
    pub fn has_fixed_cost(self) -> bool {
        matches!(self, Self::Decide | Self::Plan(_) | Self::SWITCH)
    }
}

/// A move of the clause view. It means the same on every thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Clause(ClauseId),
    /// A fact, by its place in the goal's scope.
    Fact(u32),
    /// A clause that a fact gives, by its place in the scope.
    Local(u32),
    /// An assumption with work variables, by its place among those.
    Assumed(u32),
    /// Finds an equation for the subterm here, and then proves the goal as that rewrites it.
    Rewrite(Place),
    /// Proves the goal with an unknown here, and then that the two are equal.
    Generalise(Place),
    /// Proves an equation operand by operand.
    Congruence,
    Reflexivity,
    /// Makes one side of an equation from the other, by the latest `count` assumptions `x = A`.
    /// Backwards, the left side is made, with `x` for `A`.
    Substitute {
        count: u8,
        is_backwards: bool,
    },
    Intro,
    /// Proves a conjunction with this many parts.
    Join(u8),
    /// Proves an unknown formula, and that it implies the goal.
    Detach,
    /// Takes the goal from a conjunction with this many parts, or with none from an equivalence.
    Part {
        parts: u8,
        number: u8,
    },
    /// Takes the goal to the other view.
    Switch,
}

impl Choice {
    /// How many kinds of move a policy scores, beside clauses.
    pub const KINDS: usize = 12;

    /// Its kind, unless it is a clause. Stored weights depend on these numbers.
    pub fn kind(self) -> usize {
        match self {
            Self::Fact(_) => 0,
            Self::Local(_) => 1,
            Self::Assumed(_) => 2,
            Self::Rewrite(_) => 3,
            Self::Generalise(_) => 4,
            Self::Congruence => 5,
            Self::Reflexivity => 6,
            Self::Substitute { .. } => 7,
            Self::Intro => 8,
            Self::Join(_) => 9,
            Self::Detach => 10,
            Self::Part { .. } | Self::Clause(_) | Self::Switch => 11,
        }
    }

    /// The hash by which it enters the ancestry of its conditions. A switch starts a new one.
    pub fn key(self, catalogue: &Catalogue) -> Option<u32> {
        match self {
            Self::Switch => None,
            Self::Clause(clause) => Some(catalogue[clause].key as u32),
            Self::Part { parts, number } => {
                Some(mix(self.kind() as u32, u32::from(4 * parts + number)))
            }
            _ => Some(mix(self.kind() as u32, 0)),
        }
    }

    /// What people are shown, unless it is a clause.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; Choice::KINDS] = [
            "fact",
            "fact as a clause",
            "assumption",
            "rewrite",
            "generalise",
            "congruence",
            "reflexivity",
            "substitute",
            "assume",
            "join",
            "detach",
            "part",
        ];
        if self == Self::Switch { "other view" } else { NAMES[self.kind()] }
    }
}
