//! The names by which programs and data sets know the moves of both views.

use super::{Calculus, Choice, Move};
use crate::logic::{ClauseId, split_assumptions};
use crate::term::{Citation, Context, TermId, Theory};

impl Calculus<'_> {
    /// The name of a move at `goal`, as `docs/research.md` lists them.
    pub fn name(&mut self, context: &mut Context, goal: TermId, choice: Move) -> String {
        let Move::Clause(choice) = choice else {
            return choice.plain_name(self.facts.theory, context);
        };
        let list = context.terms.as_sequent(goal).map_or(self.facts.none, |[list, _]| list);
        let theory = self.facts.theory;
        let detail = match choice {
            Choice::Clause(clause) => return self.clause_name(clause),
            Choice::Fact(place) => {
                let scope = self.facts.scope_of(context, list);
                theory.spell(&context.terms, self.facts[scope].formulas[place as usize])
            }
            Choice::Local(number) => {
                let scope = self.facts.scope_of(context, list);
                let local = self.facts.local(scope, number as usize).1;
                let terms = &mut context.terms;
                let conditions = local.conditions.iter();
                let conditions =
                    conditions.fold(self.facts.none, |list, &it| terms.assume(list, it));
                let clause = terms.sequent(conditions, local.conclusion);
                theory.spell_with(terms, clause, &mut |_, number| format!("?{}", number + 1))
            }
            Choice::Assumed(place) => theory
                .spell(&context.terms, split_assumptions(&context.terms, list).1[place as usize]),
            Choice::Rewrite(place) | Choice::Generalise(place) => {
                place.operands().map(|it| (it + 1).to_string()).collect::<Vec<_>>().join(".")
            }
            Choice::Substitute { count, is_backwards: false } | Choice::Join(count) => {
                count.to_string()
            }
            Choice::Substitute { count, is_backwards: true } => format!("{count} backwards"),
            Choice::Part { parts: 0, number } => format!("{} of an equivalence", number + 1),
            Choice::Part { parts, number } => format!("{} of {parts}", number + 1),
            _ => return format!("({})", choice.name()),
        };
        format!("({}: {detail})", choice.name())
    }

    /// The earliest lemma that says a clause, and which of that lemma's forms it is.
    fn clause_name(&self, clause: ClauseId) -> String {
        let theory = self.facts.theory;
        let catalogue = self.facts.catalogue;
        let lemma = self.facts.catalogue[clause].lemma;
        let before = catalogue.forms_of(lemma).take_while(|&form| catalogue[form].clause != clause);
        format!("{}/{}", theory.database.label(theory[lemma].label), before.count() + 1)
    }
}

impl Move {
    /// The name of a move of the lemma view. An earlier step that serves as a hypothesis has no label.
    pub fn plain_name(self, theory: &Theory, context: &Context) -> String {
        match (self, self.citation(theory, context)) {
            (_, Some(Citation::Statement(label))) => theory.database.label(label).to_owned(),
            (Self::Hypothesis(place), _) => {
                let formula = context.hypotheses[place as usize].1;
                format!("(fact: {})", theory.spell(&context.terms, formula))
            }
            _ => unreachable!("a ranker of the lemma view lists only lemmas and hypotheses"),
        }
    }
}
