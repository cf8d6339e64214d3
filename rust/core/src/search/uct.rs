//! Holophrasm's rule for descending, from section 3 of the paper.
//!
//! A pass that needs the guide leaves a [`Question`] and keeps its virtual loss, so that other
//! passes go elsewhere. It goes on from the same goal once the answer is in.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::last_step::{LastStep, Prospects};
use super::{Blue, BlueId, BlueState, GuideError, Phase, RedId, Tree};
use crate::database::LabelId;
use crate::dataset::write_substitution;
use crate::index::{Index, Matcher, Unifier, Viable};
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
    pub prospects: &'a Prospects,
}

/// One thread's share of a tree.
pub(super) struct Lane {
    pub context: Context,
    pub questions: Vec<Question>,
    pub expanded: u64,
    terms: FxHashMap<RedId, TermId>,
    viable: Viable,
    unifier: Unifier,
    matcher: Matcher,
    last_step: LastStep,
}

/// A child's priority. `log_visits` is the log of its goal's count.
fn priority(blue: &Blue, log_visits: f32) -> f32 {
    let tally = blue.tally();
    let visits = tally.visits.max(1) as f32;
    tally.payoff / (visits + GAMMA * blue.visitors() as f32)
        + BETA * (-blue.cost).exp() / visits
        + ALPHA * (log_visits / visits).sqrt()
}

impl Lane {
    pub fn new(context: Context) -> Self {
        Self {
            last_step: LastStep::default(),
            context,
            questions: Vec::new(),
            expanded: 0,
            terms: FxHashMap::default(),
            viable: Viable::default(),
            unifier: Unifier::default(),
            matcher: Matcher::default(),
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
            (SmallVec::<[_; 64]>::new(), node.moves_in_flight(), 0);
        let log_visits = (visits.max(1) as f32).ln();
        let mut has_queue = node.next_move().is_some();
        for (id, blue) in tree.children(red) {
            let state = blue.state();
            if state == BlueState::Open {
                open.push((priority(blue, log_visits), id));
            }
            live += u32::from(matches!(state, BlueState::Claimed | BlueState::Open));
            barren += u32::from(state == BlueState::Barren);
            has_queue |= state == BlueState::Queued;
        }
        if has_queue && (live == 0 || live + barren < visits.div_ceil(WIDENING)) {
            self.expand(scene, red);
            return true;
        }
        // The first choice is nearly always free, so the others are not sorted.
        let rank = |(priority, id): (f32, BlueId)| (priority.to_bits(), Reverse(id));
        while let Some(best) = (0..open.len()).max_by_key(|&at| rank(open[at])) {
            let (_, id) = open.swap_remove(best);
            tree[id].enter();
            if tree.least_promising(id).is_some_and(|below| self.descend(scene, below)) {
                return true;
            }
            tree[id].leave();
        }
        false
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
                    if !scene.theory[rule].unconstrained.is_empty() {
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
        let spelled = |terms: Vec<TermId>| -> Vec<_> {
            terms.into_iter().map(|term| (term, self.context.terms.tokens(term))).collect()
        };
        let is_new = |subgoals: &Vec<(TermId, Box<[LabelId]>)>| {
            let mut above = tree.lineage(blue.parent).map(|red| &tree[red].goal);
            above.all(|goal| subgoals.iter().all(|subgoal| subgoal.1 != *goal))
        };
        let Some(subgoals) = subgoals.map(spelled).filter(is_new) else {
            blue.advance(BlueState::Dead);
            return false;
        };
        let mut reds = Vec::new();
        for (slot, (term, tokens)) in (0..).zip(subgoals) {
            let red = tree.add_goal(tokens, Some((id, slot)));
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

    fn close(&mut self, scene: Scene, red: RedId, term: TermId) {
        self.terms.insert(red, term);
        if let Some(step) = self.last_step.find(scene, &self.context, term) {
            scene.tree[red].prove(step);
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
        let free = &rule.unconstrained;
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
        Ok(self.unifier.subgoals(&mut self.context, rule, goal, values, limit))
    }

    fn term(&mut self, scene: Scene, red: RedId) -> TermId {
        *self.terms.entry(red).or_insert_with(|| {
            let term = scene.theory.read_goal(&mut self.context.terms, &scene.tree[red].goal);
            term.expect("goals are no deeper than the limit on reading")
        })
    }

    fn ask_theorems(&mut self, scene: Scene, red: RedId) {
        let goal = self.term(scene, red);
        self.viable.find(scene.theory, scene.index, &self.context, goal);
        let candidates = self.viable.rules.clone();
        self.expanded += 1;
        self.questions.push(Question::Theorems { red, candidates, logits: Vec::new() });
    }

    fn ask_substitutions(&mut self, scene: Scene, red: RedId, rule: RuleId, cost: f32) {
        let goal = self.term(scene, red);
        let values = self.matcher.apply(&self.context, &scene.theory[rule], goal);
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
                    tree[red].publish(moves(&candidates, &logits));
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

/// The rules that have a chance, cheapest first and then in file order.
fn moves(rules: &[RuleId], logits: &[f32]) -> Box<[Candidate]> {
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    let costs = logits.iter().map(|logit| (best - logit).abs()).zip(rules);
    // Costs are not negative, so their bits sort as they do.
    let mut keys: Vec<_> =
        costs.map(|(cost, rule)| u64::from(cost.to_bits()) << 32 | u64::from(rule.0)).collect();
    keys.sort_unstable();
    keys.truncate(keys.partition_point(|&key| key >> 32 < f32::INFINITY.to_bits().into()));
    let candidate = |&key: &u64| Candidate {
        choice: Move::Rule(RuleId(key as u32)),
        cost: f32::from_bits((key >> 32) as u32),
    };
    keys.iter().map(candidate).collect()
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
    assert!((priority(&blue, 10_f32.ln()) - (3.0 / 4.0 + bonus)).abs() < 1e-6);
    blue.enter();
    assert!((priority(&blue, 10_f32.ln()) - (3.0 / 7.0 + bonus)).abs() < 1e-6);
}
