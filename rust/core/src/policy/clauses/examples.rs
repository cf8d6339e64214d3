//! Training data for the clause view: the decisions in some proofs, with all that the policy would see.

use rustc_hash::FxHashMap;

use super::looks::{Features, Looker};
use super::neighbourhood::ClauseNeighbourhood;
use super::observer::ClauseObserver;
use super::{ClauseNetwork, ClauseScorer, ColumnId, column};
use crate::index::Unifier;
use crate::logic::{Advice, ClauseId};
use crate::policy::Library;
use crate::policy::Neighbourhood;
use crate::policy::examples::Sampling;
use crate::proof::Outline;
use crate::rules::{Calculus, Choice};
use crate::settings::Settings;
use crate::solver::{sequent_limit, size_limit};
use crate::stored::{ClauseDecision, Coverage, replay, replaying};
use crate::term::Context;

/// About how many of a goal's clauses without precedent are drawn. They stand for all the others.
const DRAWN: f32 = 64.0;

/// A *pair* is a column at a decision, and has a first score. A move belongs to one pair.
#[derive(Default)]
pub struct ClauseDecisions {
    /// The rows of the embeddings that each decision uses, and where each decision's start.
    pub features: Vec<i32>,
    pub feature_starts: Vec<i32>,
    /// The columns of each proof, and their traits.
    pub columns: Vec<i32>,
    pub traits: Vec<f32>,
    /// By pair: its decision, and its place in `columns`.
    pub pairs: Vec<[i32; 2]>,
    /// Each precedent's pair and kind, and its strength.
    pub precedents: Vec<[i32; 2]>,
    pub strengths: Vec<f32>,
    /// By move: its pair, and the log of the number of moves that it stands for.
    pub moves: Vec<i32>,
    pub weights: Vec<f32>,
    /// The hashes of the second looks, and where each move's start.
    pub looks: Vec<i32>,
    pub look_starts: Vec<i32>,
    /// By decision: the move that the proof made.
    pub targets: Vec<i32>,
    /// If a network was given: the two scores that a search gives each of those moves.
    pub native: Vec<[f32; 2]>,
}

/// A view of the context's theorem that derives facts by `forward`, and the decisions in a proof.
pub fn decisions<'a>(
    library: &'a Library,
    context: &mut Context,
    outline: &'a Outline,
    forward: &[ClauseId],
    text: &[u8],
    coverage: Coverage,
) -> Option<(Calculus<'a>, Vec<ClauseDecision>)> {
    let limit = sequent_limit(size_limit(context));
    let theory = &*library.theory;
    let index = &*library.index;
    let catalogue = &*library.catalogue;
    let mut calculus = replaying(theory, index, catalogue, context, outline)?;
    let most = Settings::default().views.forward_clauses;
    let forward = forward.iter().copied().take(most).collect();
    calculus.facts.follow(context, Advice { forward, ..Advice::default() });
    let decisions = replay(&mut calculus, context, text, limit, coverage);
    Some((calculus, decisions))
}

impl ClauseDecisions {
    /// Adds the decisions in the proof `text` of the context's theorem, for a table of `rows` embeddings.
    pub fn add(
        &mut self,
        library: &Library,
        mut context: Context,
        text: &[u8],
        rows: usize,
        sampling: Sampling,
        network: Option<&ClauseNetwork>,
    ) -> Option<()> {
        let tables = library.clauses.as_deref()?;
        let outline = Outline::default();
        let context = &mut context;
        let lemmas = Neighbourhood::new(library, context);
        let neighbourhood = ClauseNeighbourhood::new(lemmas.clone(), tables, context);
        let mut observer = ClauseObserver::new(&library.theory, neighbourhood, context, rows);
        let mut scorer = network
            .map(|network| ClauseScorer::new(lemmas, tables, network, context, Default::default()));
        let forward = observer.neighbourhood.forward();
        let (mut calculus, mut decisions) =
            decisions(library, context, &outline, &forward, text, Coverage::Searched)?;
        let mut random = fastrand::Rng::with_seed(sampling.seed);
        let mut unifier = Unifier::default();
        let mut places = FxHashMap::default();
        random.shuffle(&mut decisions);
        for ClauseDecision { situation, choice, .. } in decisions.into_iter().take(sampling.most) {
            if observer.begin(&mut calculus, context, &mut unifier, situation).is_some() {
                continue;
            }
            let features: Vec<_> = observer
                .observe(&mut calculus, context, &mut unifier)
                .iter()
                .map(|&row| row as i32)
                .collect();
            let drawn = draw(&observer, choice, &mut random);
            let mut looker = Looker {
                observer: &mut observer,
                calculus: &calculus,
                context,
                unifier: &mut unifier,
                differences: None,
            };
            let mut look = |(choice, weight)| {
                let mut features = Features::new();
                looker.look(choice, &mut features).map(|closes| (choice, weight, features, closes))
            };
            let moves: Vec<_> = drawn.into_iter().filter_map(&mut look).collect();
            // A search closes a ground goal by such a clause whatever its score, if it gets a look.
            let closing =
                moves.iter().position(|it| it.3 && situation.goal.variables == 0 && it.1 == 0.0);
            let own = moves.iter().position(|it| it.0 == choice);
            let Some(target) = own.filter(|&own| moves[own].3).or(closing).or(own) else {
                continue;
            };
            if let Some(scorer) = &mut scorer {
                scorer.observer.begin(&mut calculus, context, &mut unifier, situation);
                self.native.extend(scorer.scores_of(
                    &mut calculus,
                    context,
                    &mut unifier,
                    moves[target].0,
                ));
            }

            let decision = self.targets.len() as i32;
            let mut pairs = FxHashMap::<ColumnId, i32>::default();
            self.targets.push((self.moves.len() + target) as i32);
            self.feature_starts.push(self.features.len() as i32);
            self.features.extend(features);
            for (choice, weight, features, _) in moves {
                let pair = *pairs.entry(column(choice)).or_insert_with_key(|&column| {
                    let place = *places.entry(column).or_insert_with(|| {
                        self.columns.push(column.0 as i32);
                        self.traits.extend(observer.neighbourhood.traits(context, column));
                        self.columns.len() as i32 - 1
                    });
                    self.pairs.push([decision, place]);
                    self.pairs.len() as i32 - 1
                });
                self.moves.push(pair);
                self.weights.push(weight);
                self.look_starts.push(self.looks.len() as i32);
                self.looks.extend(features.iter().map(|&hash| (hash & i32::MAX as u32) as i32));
            }
            for precedent in &observer.precedents {
                if let Some(&pair) = pairs.get(&precedent.column) {
                    self.precedents.push([pair, precedent.kind as i32]);
                    self.strengths.push(precedent.strength);
                }
            }
        }
        Some(())
    }
}

/// The moves that `taken` is to be told from, each with the log of the number that it stands for.
fn draw(
    observer: &ClauseObserver,
    taken: Choice,
    random: &mut fastrand::Rng,
) -> Vec<(Choice, f32)> {
    let mut sure: Vec<_> =
        observer.precedents.iter().map(|it| it.column).chain([column(taken)]).collect();
    sure.sort_unstable();
    let clauses = observer.candidates.iter().copied();
    let priors: Vec<_> =
        clauses.clone().map(|clause| observer.neighbourhood.prior(clause)).collect();
    let scale = DRAWN / priors.iter().map(|prior| prior.min(1.0)).sum::<f32>();
    let drawn = clauses.map(Choice::Clause).zip(priors).filter_map(|(choice, prior)| {
        let chance = if sure.binary_search(&column(choice)).is_ok() {
            1.0
        } else {
            (prior * scale).min(1.0)
        };
        (random.f32() < chance).then(|| (choice, -chance.ln()))
    });
    drawn.chain(observer.other_moves().map(|choice| (choice, 0.0))).collect()
}
