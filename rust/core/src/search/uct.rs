//! Holophrasm's rule for descending, from section 3 of the paper.
//!
//! A pass that needs the guide leaves a [`Question`] and keeps its virtual loss, so that other
//! passes go elsewhere. It goes on from the same goal once the answer is in.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::last_step::Lookup;
use super::{Blue, BlueId, BlueState, GuideError, Phase, RedId, Tree};
use crate::database::LabelId;
use crate::dataset::write_substitution;
use crate::index::Index;
use crate::policy::{Candidate, Move, size_limit};
use crate::term::{Context, MAX_DEPTH, RuleId, TermId, Theory};

/// The weights of exploration, of the prior and of the virtual loss.
const ALPHA: f32 = 1.0;
const BETA: f32 = 0.5;
const GAMMA: f32 = 3.0;
/// A goal gets one more child for this many visits.
const WIDENING: u32 = 3;

/// What a pass is waiting for. The last field of each is filled in with the answer.
pub(super) enum Question {
    Theorems {
        red: RedId,
        candidates: Vec<RuleId>,
        logits: Vec<f32>,
    },
    Substitutions {
        red: RedId,
        rule: RuleId,
        cost: f32,
        known: Vec<LabelId>,
        proposals: Vec<(f32, Box<[LabelId]>)>,
    },
    Payoffs {
        blue: BlueId,
        reds: Vec<RedId>,
        payoffs: Vec<f32>,
    },
}

/// What all passes in one tree read.
#[derive(Clone, Copy)]
pub(super) struct Scene<'a> {
    pub theory: &'a Theory,
    pub index: &'a Index,
    pub tree: &'a Tree,
}

/// One thread's share of a tree.
pub(super) struct Lane {
    pub context: Context,
    pub questions: Vec<Question>,
    pub expanded: u64,
    terms: FxHashMap<RedId, TermId>,
    lookup: Lookup,
}

/// A child's priority. `parent_visits` is the goal's count.
fn priority(blue: &Blue, parent_visits: u32) -> f32 {
    let tally = blue.tally();
    let visits = tally.visits.max(1) as f32;
    tally.payoff / (visits + GAMMA * blue.visitors() as f32)
        + BETA * (-blue.cost).exp() / visits
        + ALPHA * ((parent_visits.max(1) as f32).ln() / visits).sqrt()
}

impl Lane {
    pub fn new(context: Context) -> Self {
        Self {
            context,
            questions: Vec::new(),
            expanded: 0,
            terms: FxHashMap::default(),
            lookup: Lookup::default(),
        }
    }

    /// Tries the last-step rule on the root. No choice depends on the root's payoff.
    pub fn start(&mut self, scene: Scene) {
        self.close(scene, Tree::ROOT, self.context.goal);
    }

    /// Descends from the root once. False if every way down is waiting for an answer.
    pub fn pass(&mut self, scene: Scene) -> bool {
        self.descend(scene, Tree::ROOT)
    }

    fn descend(&mut self, scene: Scene, red: RedId) -> bool {
        let (tree, node) = (scene.tree, &scene.tree[red]);
        if !node.is_open() {
            return false;
        } else if node.claim_ranking() {
            self.ask_theorems(scene, red);
            return true;
        } else if node.phase() != Phase::Ranked {
            return false;
        }

        let visits = node.tally().visits;
        let (mut open, mut live, mut barren) =
            (SmallVec::<[_; 16]>::new(), node.moves_in_flight(), 0);
        let mut has_queue = node.next_move().is_some();
        for (id, blue) in tree.children(red) {
            let state = blue.state();
            open.extend((state == BlueState::Open).then(|| (priority(blue, visits), id)));
            live += u32::from(matches!(state, BlueState::Claimed | BlueState::Open));
            barren += u32::from(state == BlueState::Barren);
            has_queue |= state == BlueState::Queued;
        }
        if has_queue && (live == 0 || live + barren < visits.div_ceil(WIDENING)) {
            self.expand(scene, red);
            return true;
        }
        open.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        open.into_iter().any(|(_, id)| {
            tree[id].enter();
            let went = tree.least_promising(id).is_some_and(|below| self.descend(scene, below));
            if !went {
                tree[id].leave();
            }
            went
        })
    }

    /// Opens the best entry of a goal's queue that is not circular, or asks the guide about it.
    fn expand(&mut self, scene: Scene, red: RedId) {
        let (tree, node) = (scene.tree, &scene.tree[red]);
        loop {
            let queued = tree.children(red).filter(|(_, blue)| blue.state() == BlueState::Queued);
            let queued = queued.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
            let unasked = node
                .next_move()
                .filter(|next| queued.is_none_or(|(_, blue)| next.1.cost < blue.cost));
            let claimed = match (unasked, queued) {
                (Some((number, Candidate { choice: Move::Rule(rule), cost })), _)
                    if node.claim_move(number) =>
                {
                    if !scene.theory.unconstrained(&scene.theory[rule]).is_empty() {
                        return self.ask_substitutions(scene, red, rule, cost);
                    }
                    let id = tree.add_child(Blue::new(
                        red,
                        rule,
                        cost,
                        Box::default(),
                        BlueState::Claimed,
                    ));
                    node.finish_move();
                    id
                }
                (None, Some((id, blue))) if blue.claim() => id,
                (None, None) => return finish(scene, red),
                _ => continue,
            };
            if self.open(scene, claimed) {
                return;
            }
        }
    }

    /// Makes the goals of a claimed application, unless one repeats a goal above it.
    fn open(&mut self, scene: Scene, id: BlueId) -> bool {
        let (tree, blue) = (scene.tree, &scene.tree[id]);
        let subgoals = self.subgoals(scene, blue.parent, blue.rule, &blue.values).ok().flatten();
        let is_new = |subgoals: &Vec<TermId>| {
            tree.lineage(blue.parent).all(|above| !subgoals.contains(&self.term(scene, above)))
        };
        let Some(subgoals) = subgoals.filter(is_new) else {
            blue.advance(BlueState::Dead);
            return false;
        };
        let mut reds = Vec::new();
        for (slot, term) in (0..).zip(subgoals) {
            let red = tree.add_goal(self.context.terms.tokens(term), Some((id, slot)));
            self.close(scene, red, term);
            reds.push(red);
        }
        blue.set_goals(reds.as_slice().into());
        reds.retain(|&red| tree[red].is_open());
        if reds.is_empty() {
            finish_opening(scene, id);
        } else {
            self.questions.push(Question::Payoffs { blue: id, reds, payoffs: Vec::new() });
        }
        true
    }

    fn close(&mut self, Scene { theory, index, tree }: Scene, red: RedId, term: TermId) {
        self.terms.insert(red, term);
        if let Some(step) = self.lookup.last_step(theory, index, &self.context, &tree.outline, term)
        {
            tree[red].prove(step);
        }
    }

    /// The hypotheses of `rule` at a goal, given `values` for its unconstrained variables. `None`
    /// if those break a `$d` condition, are not in scope, or make a goal too large.
    fn subgoals(
        &mut self,
        scene: Scene,
        red: RedId,
        rule: RuleId,
        values: &[LabelId],
    ) -> Result<Option<Vec<TermId>>, GuideError> {
        let (theory, goal) = (scene.theory, self.term(scene, red));
        let (rule, theorem) = (&theory[rule], theory[self.context.theorem].label);
        let free = theory.unconstrained(rule);
        let terms =
            theory.read_tokens(&mut self.context.terms, free.iter().map(|free| free.1), values);
        let terms = terms.map_err(|cause| GuideError::Term {
            theorem: theory.database.label(rule.label).to_owned(),
            cause,
        })?;
        if !values.iter().all(|&token| theory.database.is_active(token, theorem)) {
            return Ok(None);
        }
        let values = free.iter().map(|free| free.0).zip(terms);
        let limit = size_limit(&self.context).min(MAX_DEPTH);
        Ok(self.lookup.unifier.subgoals(&mut self.context, rule, goal, values, limit))
    }

    fn term(&mut self, scene: Scene, red: RedId) -> TermId {
        *self.terms.entry(red).or_insert_with(|| {
            let term = scene.theory.read_goal(&mut self.context.terms, &scene.tree[red].goal);
            term.expect("goals are no deeper than the limit on reading")
        })
    }

    fn ask_theorems(&mut self, scene: Scene, red: RedId) {
        let (goal, context) = (self.term(scene, red), &self.context);
        let Lookup { set, matcher, .. } = &mut self.lookup;
        scene.index.candidates(context, goal, set);
        let candidates = set
            .iter()
            .filter(|&rule| matcher.apply(context, &scene.theory[rule], goal).is_some())
            .collect();
        self.expanded += 1;
        self.questions.push(Question::Theorems { red, candidates, logits: Vec::new() });
    }

    fn ask_substitutions(&mut self, scene: Scene, red: RedId, rule: RuleId, cost: f32) {
        let goal = self.term(scene, red);
        let values = self.lookup.matcher.apply(&self.context, &scene.theory[rule], goal);
        let known = write_substitution(&self.context.terms, values.into_iter().flatten().copied());
        self.questions.push(Question::Substitutions {
            red,
            rule,
            cost,
            known,
            proposals: Vec::new(),
        });
    }

    /// Lets the pass behind each answered question go on.
    pub fn resume(&mut self, scene: Scene) -> Result<(), GuideError> {
        let tree = scene.tree;
        for question in std::mem::take(&mut self.questions) {
            match question {
                Question::Theorems { red, candidates, logits } => {
                    let best = logits.iter().copied().fold(f32::MIN, f32::max);
                    let candidate =
                        |(rule, logit)| Candidate { choice: Move::Rule(rule), cost: best - logit };
                    let mut moves: Vec<_> =
                        candidates.into_iter().zip(logits).map(candidate).collect();
                    moves.retain(|candidate| candidate.cost.is_finite());
                    moves.sort_by(|a, b| a.cost.total_cmp(&b.cost));
                    tree[red].publish(moves.into());
                    self.expand(scene, red);
                }
                Question::Substitutions { red, rule, cost, proposals, .. } => {
                    self.enqueue(scene, red, rule, cost, proposals)?;
                }
                Question::Payoffs { blue, reds, payoffs } => {
                    reds.into_iter().zip(payoffs).for_each(|(red, payoff)| tree[red].value(payoff));
                    finish_opening(scene, blue);
                }
            }
        }
        Ok(())
    }

    /// Queues a rule's viable proposals, each valued against the best, and opens the next entry.
    fn enqueue(
        &mut self,
        scene: Scene,
        red: RedId,
        rule: RuleId,
        cost: f32,
        proposals: Vec<(f32, Box<[LabelId]>)>,
    ) -> Result<(), GuideError> {
        let (tree, mut viable) = (scene.tree, Vec::<(f32, Box<[LabelId]>)>::new());
        for (log_probability, values) in proposals {
            let is_new =
                log_probability.is_finite() && viable.iter().all(|known| known.1 != values);
            if self.subgoals(scene, red, rule, &values)?.is_some() && is_new {
                viable.push((log_probability, values));
            }
        }
        let best = viable.iter().map(|proposal| proposal.0).reduce(f32::max);
        let Some(best) = best else {
            tree.add_child(Blue::new(red, rule, cost, Box::default(), BlueState::Barren));
            tree[red].finish_move();
            finish(scene, red);
            return Ok(());
        };
        for (log_probability, values) in viable {
            tree.add_child(Blue::new(
                red,
                rule,
                cost + best - log_probability,
                values,
                BlueState::Queued,
            ));
        }
        tree[red].finish_move();
        self.expand(scene, red);
        Ok(())
    }
}

fn finish_opening(scene: Scene, blue: BlueId) {
    scene.tree.update_application(scene.theory, blue);
    scene.tree[blue].advance(BlueState::Open);
    finish(scene, scene.tree[blue].parent);
}

/// Ends the pass that stands at `red`.
fn finish(Scene { theory, tree, .. }: Scene, red: RedId) {
    tree.propagate(theory, red);
    tree.lineage(red).filter_map(|red| tree[red].parent).for_each(|(blue, _)| tree[blue].leave());
}

#[cfg(all(test, not(feature = "loom")))]
#[test]
fn priority_follows_the_paper() {
    let blue = Blue::new(Tree::ROOT, RuleId(0), 2_f32.ln(), Box::default(), BlueState::Open);
    blue.tally
        .store(super::Tally { payoff: 3.0, visits: 4 }.pack(), super::atomic::Ordering::Relaxed);
    let bonus = 0.5 * 0.5 / 4.0 + (10_f32.ln() / 4.0).sqrt();
    assert!((priority(&blue, 10) - (3.0 / 4.0 + bonus)).abs() < 1e-6);
    blue.enter();
    assert!((priority(&blue, 10) - (3.0 / 7.0 + bonus)).abs() < 1e-6);
}
