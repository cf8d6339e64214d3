//! The fast policy's training data: the decisions in one proof, with all that it would see.

use crate::Ragged;
use crate::index::{LemmaSet, Unifier};
use crate::policy::{Decision, Library, Neighbourhood, Observer, Policy, Scorer, replay};
use crate::proof::ProofSource;
use crate::solver::{Move, Situation};
use crate::term::{Context, LemmaId};

/// Which decisions of a proof to take.
#[derive(Clone, Copy)]
pub struct Sampling {
    pub most: usize,
    pub seed: u64,
}

/// A *column* is a move that is open at some decision. Column zero is using a hypothesis.
#[derive(Default)]
pub struct Decisions {
    /// By decision: its rows of the table of embeddings.
    pub features: Ragged<u32>,
    /// By column. The first is [`Library::end`].
    pub lemmas: Vec<LemmaId>,
    /// `[columns, TRAITS]`
    pub traits: Vec<f32>,
    /// By decision: the columns that apply, with column zero once for each hypothesis that does.
    pub open: Ragged<u32>,
    /// Each precedent's decision, column and kind.
    pub precedents: Vec<[u32; 3]>,
    pub strengths: Vec<f32>,
    /// By decision: the column that the proof took.
    pub targets: Vec<u32>,
    situations: Vec<Situation>,
}

impl Decisions {
    /// The decisions in the proof of the context's theorem, for a table of `rows` embeddings.
    pub fn new(
        library: &Library,
        proofs: &dyn ProofSource,
        context: &mut Context,
        rows: usize,
        sampling: Sampling,
    ) -> Self {
        let theory = &*library.theory;
        let mut decisions = replay(theory, proofs, context);
        fastrand::Rng::with_seed(sampling.seed).shuffle(&mut decisions);
        decisions.truncate(sampling.most);

        let context = &*context;
        let mut observer = Observer::new(Neighbourhood::new(library, context), context, rows);
        let mut set = LemmaSet::default();
        let mut unifier = Unifier::default();
        let mut out = Self {
            lemmas: vec![library.end()],
            traits: vec![0.0; crate::policy::TRAITS],
            ..Self::default()
        };
        // By lemma: its column, and the last decision at which it applied.
        let mut columns = vec![(0, u32::MAX); library.end().index() + 1];
        for (number, Decision { situation, choice, .. }) in (0..).zip(decisions) {
            let goal = situation.goal;
            let stated = context.hypotheses.iter().filter(|h| unifier.matches(context, goal, h.1));
            let mut open = vec![0; stated.count()];
            if !open.is_empty() {
                columns[library.end().index()].1 = number;
            }
            library.index.candidates(context, goal.term, &mut set);
            for lemma in set.iter() {
                if choice == Move::Lemma(lemma) || unifier.applies(context, &theory[lemma], goal) {
                    let (column, last) = &mut columns[lemma.index()];
                    if *column == 0 {
                        *column = out.lemmas.len() as u32;
                        out.lemmas.push(lemma);
                        out.traits.extend(observer.neighbourhood.traits(lemma));
                    }
                    *last = number;
                    open.push(*column);
                }
            }
            out.features.push(observer.observe(&context.terms, situation).iter().copied());
            for precedent in &observer.precedents {
                let (column, last) = columns[precedent.column.index()];
                if last == number {
                    out.precedents.push([number, column, precedent.kind]);
                    out.strengths.push(precedent.strength);
                }
            }
            out.open.push(open);
            out.targets.push(if let Move::Lemma(lemma) = choice {
                columns[lemma.index()].0
            } else {
                0
            });
            out.situations.push(situation);
        }
        out
    }

    /// The scores that the search would compute, as `[decisions, columns]`.
    pub fn native_scores(&self, policy: &Policy, context: &Context) -> Vec<f32> {
        let mut scorer = Scorer::new(
            policy,
            Neighbourhood::new(&policy.library, context),
            context,
            Default::default(),
        );
        let mut scores = Vec::new();
        for &situation in &self.situations {
            scores.extend(scorer.score(context, situation, &self.lemmas));
        }
        scores
    }
}
