//! The moves of the lemma view: a lemma as it stands, and a hypothesis of the theorem.

use super::calculus::{Conclusion, Need};
use super::{Failure, Maker, Move, Rule};
use crate::term::Bound;

pub struct Lemmas;

impl Rule for Lemmas {
    fn name(&self) -> &'static str {
        "lemma"
    }

    fn apply(&self, maker: &mut Maker, choice: Move) -> Result<(), Failure> {
        match choice {
            Move::Lemma(id) => {
                let lemma = &maker.facts.theory[id];
                let base = maker.unifier.apply(maker.context, lemma, maker.made.instance);
                let base = base.ok_or(Failure::DoesNotApply)?;
                for &hypothesis in &lemma.hypotheses {
                    maker.made.needs.push(Need::new(Bound::new(hypothesis, base)));
                }
                maker.made.conclusion = Conclusion::Cite(lemma.label.into());
            }
            Move::Hypothesis(place) => {
                let (citation, formula) = maker.context.hypotheses[place as usize];
                maker.unify(maker.made.instance.term, formula).ok_or(Failure::DoesNotApply)?;
                maker.made.conclusion = Conclusion::Cite(citation);
            }
            _ => return Err(Failure::NotItsKind),
        }
        Ok(())
    }
}
