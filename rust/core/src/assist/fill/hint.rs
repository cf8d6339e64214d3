//! Finds out whether a theorem that stays open only lacks some `$d` pairs.
//!
//! The last part of the budget goes into filling a copy of the draft as if all variables were
//! disjoint. A copy that relies on this is never kept: only the pairs that it needs are reported.

use super::rounds::Rounds;
use crate::database::LabelId;
use crate::proof::may_be_disjoint;
use crate::search::Budget;
use crate::search::best_first::Searcher;
use crate::term::{Context, LemmaId, Theory};

/// Whether the theorem lacks a pair that a lemma could ask for.
///
/// `$d` conditions guard the variables that notation binds. Those are of a sort that no syntax
/// axiom builds, like `setvar`. In a grammar without such a sort, any variable may be one.
pub(super) fn could_help(theory: &Theory, context: &Context) -> bool {
    let database = &*theory.database;
    let grammar = &theory.grammar;
    let is_built = |sort| grammar.constructors().any(|(_, constructor)| constructor.sort == sort);
    let bound_sorts: Vec<_> = grammar.sorts().filter(|&sort| !is_built(sort)).collect();
    let can_be_bound = |variable: LabelId| {
        bound_sorts.is_empty() || bound_sorts.contains(&grammar.variable_sort(database, variable))
    };
    let variables = || theory[context.theorem].variables.iter().map(|&(label, _)| label);
    let lacks_pair =
        |a| variables().any(|b| a != b && !may_be_disjoint(theory, context.theorem, a, b));
    let has_conditions = |lemma| context.may_use(lemma) && !theory[lemma].disjoint.is_empty();
    variables().any(|variable| can_be_bound(variable) && lacks_pair(variable))
        && (0..context.theorem.0).map(LemmaId).any(has_conditions)
}

/// The `$d` pairs with which the goal follows, if the rest of the budget finds any.
///
/// If the search closes gaps without needing a new pair, `rounds` keeps that progress.
pub(super) fn missing_pairs(
    searcher: &mut Searcher,
    context: &mut Context,
    rounds: &mut Rounds,
) -> Option<Vec<[String; 2]>> {
    let theory = searcher.theory;
    let goal = rounds.task.goal?;
    if rounds.is_proved()
        || rounds.progress.draft.gaps(&[goal]).len() > searcher.settings.steps.gaps_for_pairs
    {
        return None;
    }
    let mut trial = rounds.assuming_disjoint();
    trial.run(searcher, context, Budget::default());
    let mut draft = trial.clone().finish(theory, context).draft;
    let is_broken = |&line: &_| draft.broken_condition(theory, context, line).is_some();
    if !draft.below(rounds.task.roots).iter().any(is_broken) {
        rounds.take_over(trial);
        return None;
    }
    let pairs = draft.finish(theory, context, goal).ok()?.missing_pairs(theory, context);
    if pairs.is_empty() {
        return None;
    }
    let name = |symbol| theory.database.symbol_name(symbol).to_owned();
    Some(pairs.iter().map(|pair| pair.map(name)).collect())
}
