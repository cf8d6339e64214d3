//! What a model in Python may want to know of a goal and its moves.

use super::{Environment, Refusal, Target};
use crate::index::Situation;
use crate::term::{Lemma, TermId};

impl Environment<'_> {
    /// The cost of a move whose first subgoal is `target`, once the critic has seen that goal.
    pub fn corrected(&mut self, target: Target, cost: f32) -> Result<f32, Refusal> {
        let (open, goal) = self.visit(target)?;
        let appraisal = self.rank(Situation { goal, ancestry: open.ancestry }, &mut Vec::new())?;
        Ok(appraisal.correct(cost))
    }

    /// What the lemma, clause or hypothesis of this name says, as `premise & premise => formula`.
    pub fn statement(&self, name: &str) -> Option<String> {
        let theory = self.theory;
        let (label, form) = name.split_once('/').map_or((name, None), |it| (it.0, Some(it.1)));
        let label = theory.database.lookup(label)?;
        if let Some(&(_, formula)) = self.context.hypotheses.iter().find(|it| it.0 == label.into())
        {
            return Some(theory.spell(&self.context.terms, formula));
        }
        let id = theory.lemma_id(label)?;
        let lemma = &theory[id];
        let Some(form) = form else {
            let premises = lemma.hypotheses.iter().map(|&premise| self.spell(lemma, premise));
            return Some(sequent(premises.collect(), self.spell(lemma, lemma.conclusion)));
        };
        let catalogue = self.calculus.facts.catalogue;
        let form =
            &catalogue[catalogue.forms_of(id).nth(form.parse::<usize>().ok()?.checked_sub(1)?)?];
        let mut premises = Vec::new();
        for condition in &form.conditions {
            let assumed: Vec<_> =
                condition.assumptions.iter().map(|&it| self.spell(lemma, it)).collect();
            let is_plain = assumed.is_empty();
            let formula = self.spell(lemma, condition.formula);
            premises.push(if is_plain {
                formula
            } else {
                format!("[ {} ]", sequent(assumed, formula))
            });
        }
        let mut terms = theory.terms.branch();
        let conclusion = form.oriented(&theory.syntax, &mut terms);
        let conclusion =
            theory.spell_with(&terms, conclusion, &mut |_, number| self.name(lemma, number));
        Some(sequent(premises, conclusion))
    }

    /// A part of `lemma`, with the lemma's own variables.
    fn spell(&self, lemma: &Lemma, term: TermId) -> String {
        self.theory.spell_with(&self.theory.terms, term, &mut |_, number| self.name(lemma, number))
    }

    fn name(&self, lemma: &Lemma, variable: u16) -> String {
        let database = &self.theory.database;
        let floating = lemma.variables[usize::from(variable)].0;
        database.symbol_name(database[floating].formula[1]).to_owned()
    }
}

fn sequent(premises: Vec<String>, formula: String) -> String {
    if premises.is_empty() { formula } else { format!("{} => {formula}", premises.join(" & ")) }
}
