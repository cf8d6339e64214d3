//! A ranker that knows nothing, for tests and as the baseline that any model must beat.

use std::sync::Arc;

use super::{Appraisal, Move, RankedMove, Ranker, RankerFactory, Situation};
use crate::index::{Index, LemmaSet, Unifier};
use crate::logic::{Catalogue, ClauseId};
use crate::rules::{Calculus, Choice, sites};
use crate::settings::Settings;
use crate::term::{Context, Theory};

/// Gives every move that applies the same probability.
#[derive(Clone)]
pub struct Uniform {
    pub theory: Arc<Theory>,
    pub index: Arc<Index>,
    pub catalogue: Arc<Catalogue>,
    /// Whether it takes goals to the clause view.
    pub ranks_clauses: bool,
}

impl RankerFactory for Uniform {
    fn theory(&self) -> &Theory {
        &self.theory
    }

    fn index(&self) -> &Index {
        &self.index
    }

    fn catalogue(&self) -> &Catalogue {
        &self.catalogue
    }

    fn ranks_clauses(&self) -> bool {
        self.ranks_clauses
    }

    fn ranker(&self, _: &Context, _: &Settings) -> Box<dyn Ranker + '_> {
        Box::new(self.clone())
    }
}

impl Ranker for Uniform {
    fn rank(
        &mut self,
        context: &Context,
        unifier: &mut Unifier,
        Situation { goal, .. }: Situation,
        _: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        let mut set = LemmaSet::default();
        self.index.candidates(context, goal.term, &mut set);
        let lemmas: Vec<_> = set
            .iter()
            .filter(|&lemma| unifier.applies(context, &self.theory[lemma], goal))
            .collect();
        let closing = lemmas.iter().find(|&&lemma| self.theory[lemma].hypotheses.is_empty());
        let moves: Vec<_> = match closing.filter(|_| goal.variables == 0) {
            Some(&lemma) => vec![Move::Lemma(lemma)],
            None => (0..)
                .zip(&context.hypotheses)
                .filter(|(_, stated)| unifier.matches(context, goal, stated.1))
                .map(|(index, _)| Move::Hypothesis(index))
                .chain(lemmas.into_iter().map(Move::Lemma))
                .collect(),
        };
        share_equally(moves, out)
    }

    fn rank_clauses(
        &mut self,
        calculus: &mut Calculus,
        context: &mut Context,
        unifier: &mut Unifier,
        Situation { goal, .. }: Situation,
        _: f32,
        out: &mut Vec<RankedMove>,
    ) -> Appraisal {
        let mut choices = Vec::new();
        calculus.choices(context, unifier, goal, &mut choices);
        let mut places = Vec::new();
        let formula = context.terms.operands(goal.term)[1];
        sites(&mut calculus.facts, context, formula, &mut places);
        choices.extend(places.iter().map(|site| Choice::Rewrite(site.place)));
        for (id, clause) in (0..).map(ClauseId).zip(self.catalogue.before(context.theorem)) {
            if !clause.is_equational {
                choices.push(Choice::Clause(id));
            }
        }
        let mut moves: Vec<_> = choices.into_iter().map(Move::Clause).collect();
        moves.retain(|&choice| {
            let checkpoint = unifier.checkpoint();
            let applies = calculus.apply(context, unifier, goal, choice).is_some();
            unifier.undo(checkpoint);
            applies
        });
        share_equally(moves, out)
    }
}

fn share_equally(moves: Vec<Move>, out: &mut Vec<RankedMove>) -> Appraisal {
    let cost = (moves.len() as f32).ln();
    out.extend(moves.into_iter().map(|choice| RankedMove { choice, cost }));
    Appraisal::default()
}
