//! The names by which programs and data sets know the moves of the clause view.

use super::scope::split;
use super::{Choice, View};
use crate::clauses::ClauseId;
use crate::term::{Context, TermId};

impl View<'_> {
    /// The name of a move at `goal`, as `docs/research.md` lists them.
    pub fn name(&mut self, context: &mut Context, goal: TermId, choice: Choice) -> String {
        let list = context.terms.as_sequent(goal).map_or(self.none, |[list, _]| list);
        let theory = self.theory;
        let detail = match choice {
            Choice::Clause(clause) => return self.clause_name(clause),
            Choice::Fact(place) => {
                let scope = self.scope_of(context, list);
                theory.spell(&context.terms, self.scopes[scope].formulas[place as usize])
            }
            Choice::Local(number) => {
                let scope = self.scope_of(context, list);
                let (local, terms) = (self.local(scope, number as usize).1, &mut context.terms);
                let conditions = local.conditions.iter();
                let conditions = conditions.fold(self.none, |list, &it| terms.assume(list, it));
                let clause = terms.sequent(conditions, local.conclusion);
                theory.spell_with(terms, clause, &mut |_, number| format!("?{}", number + 1))
            }
            Choice::Assumed(place) => {
                theory.spell(&context.terms, split(&context.terms, list).1[place as usize])
            }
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
        let (theory, catalogue, lemma) =
            (self.theory, self.catalogue, self.catalogue[clause].lemma);
        let before = catalogue.forms_of(lemma).take_while(|&form| catalogue[form].clause != clause);
        format!("{}/{}", theory.database.label(theory[lemma].label), before.count() + 1)
    }
}
