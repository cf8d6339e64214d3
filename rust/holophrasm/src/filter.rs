//! The paper's filters on the tokens that the generative network may write.

use crate::sequences::Cursor;
use crate::vocabulary::VariableSlots;
use crate::{LemmaAtGoal, Vocabulary};
use mmcore::database::LabelId;
use mmcore::term::Token;
use mmcore::term::{Lemma, Sort};

/// What the value of one variable of an application may hold.
pub(super) struct Filter {
    sort: Sort,
    theorem: LabelId,
    /// The variables at hand that break no `$d` condition, with their tokens.
    variables: Vec<(Token, u32)>,
    /// Set variables that occur nowhere yet, in the order in which they may come in.
    new_variables: Vec<(Token, u32)>,
}

/// Whether the proof of `theorem` may treat two variables as disjoint. A dummy variable is
/// disjoint from every other.
fn are_disjoint(theorem: &Lemma, a: Token, b: Token) -> bool {
    let number = |label| {
        theorem.variables.iter().position(|own| Token::of(own.0) == label).map(|n| n as u16)
    };
    match (number(a), number(b)) {
        (Some(a), Some(b)) => theorem.disjoint.iter().any(|&pair| pair == (a, b) || pair == (b, a)),
        _ => a != b,
    }
}

impl Filter {
    /// `names` are those of the prompt for `target`.
    pub fn new(
        vocabulary: &Vocabulary,
        application: &LemmaAtGoal,
        target: usize,
        mut names: VariableSlots,
    ) -> Self {
        let theory = &*vocabulary.theory;
        let theorem = &theory[application.theorem];
        let lemma = &theory[application.lemma];
        let pairs = lemma.disjoint.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let others = pairs.filter(|pair| usize::from(pair.0) == target);
        let mut avoided: Vec<_> =
            others.flat_map(|pair| &application.values[usize::from(pair.1)]).copied().collect();
        avoided.retain(|&label| vocabulary.variable(label).is_some());
        avoided.sort_unstable();
        avoided.dedup();
        let mut variables = names.given.clone();
        variables
            .retain(|given| avoided.iter().all(|&other| are_disjoint(theorem, given.0, other)));

        let mut new_variables = Vec::new();
        for label in theory.database.active_floating(theorem.label).map(Token::of) {
            let is_wanted = |sort| vocabulary.is_set(sort) && names.has_room(sort);
            if vocabulary.variable(label).is_some_and(is_wanted) && !names.has(label) {
                new_variables.push((label, names.token(vocabulary, label)));
            }
        }
        let sort = theory.grammar.variable_sort(&theory.database, lemma.variables[target].0);
        Self { sort, theorem: theorem.label, variables, new_variables }
    }

    /// The labels and tokens that may follow `begun`, which leaves the term at `cursor`.
    pub fn choices<'a>(
        &'a self,
        vocabulary: &'a Vocabulary,
        cursor: &Cursor,
        begun: &'a [Token],
    ) -> impl Iterator<Item = (Token, u32)> + use<'a> {
        let operand = |(parent, position): (Token, usize)| {
            Some(vocabulary.theory.grammar.constructor(parent.label()?)?.operands[position])
        };
        let sort = cursor.parent().and_then(operand).unwrap_or(self.sort);
        let is_of_sort = move |choice: &&(Token, u32)| vocabulary.variable(choice.0) == Some(sort);
        let new = self.new_variables.iter().filter(is_of_sort);
        let used = new.clone().take_while(|choice| begun.contains(&choice.0)).count();
        let variables = self.variables.iter().filter(is_of_sort).chain(new.take(used + 1));
        variables.chain(vocabulary.constructors(sort, self.theorem)).copied()
    }
}
