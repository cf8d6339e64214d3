//! Follows a known proof in the solver's order, and lists the decisions in it.
//!
//! Bindings come from unification alone, so a replay meets the work variables that a search would.

use smallvec::SmallVec;

use crate::index::Goal;
use crate::proof::{Outline, ProofSource, StepId};
use crate::solver::{Ancestry, Move, Situation, next_hypothesis, size_limit};
use crate::term::{Bindings, Bound, Context, Head, Terms, Theory};

/// How deep a proof is followed.
const MAX_DEPTH: usize = 10_000;

/// A move that a proof makes.
#[derive(Clone, Copy)]
pub struct Decision {
    pub situation: Situation,
    pub choice: Move,
    /// How many steps lie between it and the root.
    pub depth: usize,
}

/// The decisions in the proof that `proofs` has of the context's theorem, if it has one.
///
/// Each step counts once. Closing a ground goal by a hypothesis is no decision.
pub fn replay(theory: &Theory, proofs: &dyn ProofSource, context: &mut Context) -> Vec<Decision> {
    let Some((outline, root)) = proofs.proof(theory, context.theorem) else { return Vec::new() };
    let goal = Bound::ground(context.goal);
    let mut replay = Replay {
        theory,
        limit: size_limit(context),
        context,
        conclusions: vec![None; outline.count()],
        outline: &outline,
        bindings: Bindings::default(),
        decisions: Vec::new(),
    };
    replay.follow(root, goal, Ancestry::ROOT, 0).map_or_else(Vec::new, |()| replay.decisions)
}

struct Replay<'a> {
    theory: &'a Theory,
    context: &'a mut Context,
    outline: &'a Outline,
    limit: usize,
    bindings: Bindings,
    /// By step, once it has been followed.
    conclusions: Vec<Option<Bound>>,
    decisions: Vec<Decision>,
}

impl Replay<'_> {
    fn follow(&mut self, id: StepId, goal: Bound, ancestry: Ancestry, depth: usize) -> Option<()> {
        if let Some(conclusion) = self.conclusions[id.index()] {
            return self.unify(conclusion, goal);
        }
        let theory = self.theory;
        let step = &self.outline[id];
        let situation =
            self.bindings.canonical(&mut self.context.terms, goal, self.limit).map(|term| {
                Situation {
                    goal: Goal { term, variables: self.bindings.renaming().len() },
                    ancestry,
                }
            });
        let goal = situation.map_or(goal, |situation| self.restate(situation.goal));
        let citation = step.citation()?;
        let Some(lemma_id) = citation.lemma(theory) else {
            let index = self.context.hypotheses.iter().position(|h| h.0 == citation)?;
            let open = situation.filter(|situation| situation.goal.variables > 0);
            let choice = Move::Hypothesis(index as u32);
            self.decisions.extend(open.map(|situation| Decision { situation, choice, depth }));
            return self.unify(Bound::ground(self.context.hypotheses[index].1), goal);
        };
        let choice = Move::Lemma(lemma_id);
        self.decisions.extend(situation.map(|situation| Decision { situation, choice, depth }));

        let lemma = &theory[lemma_id];
        let base = self.bindings.fresh(lemma.variables.len());
        self.conclusions[id.index()] = Some(goal);
        let conclusion = Bound::new(lemma.conclusion, base);
        if depth >= MAX_DEPTH || !self.bindings.unify_fresh(&self.context.terms, conclusion, goal) {
            return None;
        }
        let mut unsolved: SmallVec<[(usize, Bound); 8]> =
            lemma.hypotheses.iter().map(|&term| Bound::new(term, base)).enumerate().collect();
        while let Some(slot) =
            next_hypothesis(theory, &self.context.terms, &self.bindings, unsolved.iter().copied())
        {
            unsolved.retain(|entry| entry.0 != slot);
            let below = ancestry.below(theory, lemma_id, slot);
            let hypothesis = Bound::new(lemma.hypotheses[slot], base);
            self.follow(*step.premises.get(slot)?, hypothesis, below, depth + 1)?;
        }
        Some(())
    }

    /// Lets the latest canonical `goal` stand for the term that it was made from. The steps below
    /// then need not follow the chains of bindings that the steps above have left.
    fn restate(&mut self, goal: Goal) -> Bound {
        fn rename(bindings: &mut Bindings, terms: &Terms, variable: Bound) {
            let Bound { term, base } = variable;
            if let Head::Work(_, number) = terms[term].head {
                let slot = bindings.renaming()[usize::from(number)];
                if bindings.value(slot).is_none() {
                    bindings.bind(slot, variable);
                }
            } else if terms[term].open {
                for &operand in terms.operands(term) {
                    rename(bindings, terms, Bound::new(operand, base));
                }
            }
        }
        let restated = Bound::new(goal.term, self.bindings.fresh(goal.variables));
        rename(&mut self.bindings, &self.context.terms, restated);
        restated
    }

    fn unify(&mut self, a: Bound, b: Bound) -> Option<()> {
        if self.bindings.unify(&self.context.terms, a, b) { Some(()) } else { None }
    }
}
