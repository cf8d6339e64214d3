//! The one list of rules.

use super::*;

/// The rules of every search. Among the procedures, those with the shortest proofs come first.
pub const ALL: Rules = &[
    &lemmas::Lemmas,
    &clauses::Clauses,
    &connectives::Connectives,
    &rewriting::Rewriting,
    &known::KnownFacts,
    &counterexample::Counterexamples,
    &introduction::Introduction,
    &substitution::Congruence,
    &equality::Equality,
    &nonfree::NotFree,
    &numerals::Numerals,
    &closure::Closure,
    &numerals::KnownValues,
    &types::Types,
    &nearby::CarryingOver,
    &simplifier::Simplifier,
    &substitution::Instance,
    &cases::Witness,
    &tautology::TruthTable,
    &tautology::ClassAlgebra,
    &structures::Structures,
    &analysis::Analysis,
    &monotonicity::Monotonicity,
    &divisibility::Divisibility,
    &arithmetic::Arithmetic,
    &functions::Functions,
    &sums::Sums,
    &cases::FiniteCases,
    &splitting::Splitting,
    &saturation::Saturation,
    &induction::Induction,
    &introduction::BothDirections,
];

/// The rules whose moves a policy ranks. Their proofs are about as short as a person's.
pub const WITHOUT_PROCEDURES: Rules = ALL.split_at(4).0;
