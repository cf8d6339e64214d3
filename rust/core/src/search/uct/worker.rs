//! Holophrasm's rule for descending, from section 3 of the paper.
//!
//! A pass that needs the guide leaves a [`Question`] and keeps its virtual loss, so that other
//! passes go elsewhere. It goes on from the same goal once the answer is in.

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::GuideError;
use super::last_step::{LastStep, LastStepCache};
use crate::arrays::write_substitution;
use crate::database::LabelId;
use crate::index::{Index, Matcher, Unifier, Viable};
use crate::search::tree::{
    ApplicationId, ApplicationNode, ApplicationState, GoalNodeId, Phase, Tree,
};
use crate::settings::UctSettings;
use crate::solver::{Move, RankedMove, size_limit};
use crate::term::{Context, LemmaId, MAX_DEPTH, TermId, Theory};

/// What a pass is waiting for. The last field of each is filled in with the answer.
pub(super) enum Question {
    Theorems {
        node_id: GoalNodeId,
        candidates: Vec<LemmaId>,
        logits: Vec<f32>,
    },
    Substitutions {
        node_id: GoalNodeId,
        lemma: LemmaId,
        cost: f32,
        known: Vec<LabelId>,
        proposals: Vec<(f32, Box<[LabelId]>)>,
    },
    Payoffs {
        application: ApplicationId,
        goal_nodes: SmallVec<[GoalNodeId; 4]>,
        payoffs: SmallVec<[f32; 4]>,
    },
}

/// What all passes in one tree read.
#[derive(Clone, Copy)]
pub(super) struct Shared<'a> {
    pub theory: &'a Theory,
    pub index: &'a Index,
    pub tree: &'a Tree,
    pub last_steps: &'a LastStepCache,
    pub settings: &'a UctSettings,
}

/// One thread's share of a tree.
pub(super) struct Worker {
    pub context: Context,
    pub questions: Vec<Question>,
    pub expanded: u64,
    terms: FxHashMap<GoalNodeId, TermId>,
    /// The goals of the applications that this worker has queued.
    queued: FxHashMap<ApplicationId, Vec<TermId>>,
    viable: Viable,
    unifier: Unifier,
    matcher: Matcher,
    last_step: LastStep,
}

/// A child's priority. `log_visits` is the log of its goal's count.
fn priority(settings: &UctSettings, application: &ApplicationNode, log_visits: f32) -> f32 {
    let tally = application.tally();
    let visits = tally.visits.max(1) as f32;
    tally.payoff / (visits + settings.virtual_loss * application.visitors() as f32)
        + settings.prior * application.prior / visits
        + settings.exploration * (log_visits / visits).sqrt()
}

impl Worker {
    pub fn new(context: Context) -> Self {
        Self {
            last_step: LastStep::default(),
            context,
            questions: Vec::new(),
            expanded: 0,
            terms: FxHashMap::default(),
            queued: FxHashMap::default(),
            viable: Viable::default(),
            unifier: Unifier::default(),
            matcher: Matcher::default(),
        }
    }

    /// Tries the last-step rule on the root. No choice depends on the root's payoff.
    pub fn start(&mut self, shared: Shared) {
        self.close(shared, Tree::ROOT, self.context.goal);
    }

    /// Descends from the root once. False if every way down is waiting for an answer.
    pub fn pass(&mut self, shared: Shared) -> bool {
        self.descend(shared, Tree::ROOT)
    }

    fn descend(&mut self, shared: Shared, node_id: GoalNodeId) -> bool {
        let (tree, node) = (shared.tree, &shared.tree[node_id]);
        if !node.is_open() {
            return false;
        } else if node.claim_ranking() {
            self.ask_theorems(shared, node_id);
            return true;
        } else if node.phase() != Phase::Ranked {
            return false;
        }

        let visits = node.tally().visits;
        let (mut open, mut live, mut barren) =
            (SmallVec::<[_; 64]>::new(), node.moves_in_flight(), 0);
        let log_visits = (visits.max(1) as f32).ln();
        let mut has_queue = node.next_move().is_some();
        for (id, application) in tree.children(node_id) {
            let state = application.state();
            if state == ApplicationState::Open {
                open.push((priority(shared.settings, application, log_visits), id));
            }
            live += u32::from(matches!(state, ApplicationState::Claimed | ApplicationState::Open));
            barren += u32::from(state == ApplicationState::Barren);
            has_queue |= state == ApplicationState::Queued;
        }
        if has_queue
            && (live == 0 || live + barren < visits.div_ceil(shared.settings.visits_per_child))
        {
            self.expand(shared, node_id);
            return true;
        }
        // The first choice is nearly always free, so the others are not sorted.
        let rank = |(priority, id): (f32, ApplicationId)| (priority.to_bits(), Reverse(id));
        while let Some(best) = (0..open.len()).max_by_key(|&at| rank(open[at])) {
            let (_, id) = open.swap_remove(best);
            tree[id].enter();
            if tree.least_promising(id).is_some_and(|below| self.descend(shared, below)) {
                return true;
            }
            tree[id].leave();
        }
        false
    }

    /// Opens the best entry of a goal's queue that is not circular, or asks the guide about it.
    fn expand(&mut self, shared: Shared, node_id: GoalNodeId) {
        let (tree, node) = (shared.tree, &shared.tree[node_id]);
        loop {
            let queued = tree
                .children(node_id)
                .filter(|(_, application)| application.state() == ApplicationState::Queued);
            let queued = queued.min_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
            let unasked = node.next_move().filter(|next| {
                queued.is_none_or(|(_, application)| next.1.cost < application.cost)
            });
            let claimed = match (unasked, queued) {
                (Some((number, RankedMove { choice: Move::Lemma(lemma), cost })), _)
                    if node.claim_move(number) =>
                {
                    if !shared.theory[lemma].unconstrained.is_empty() {
                        return self.ask_substitutions(shared, node_id, lemma, cost);
                    }
                    let id = tree.add_child(ApplicationNode::new(
                        node_id,
                        RankedMove { choice: Move::Lemma(lemma), cost },
                        Box::default(),
                        ApplicationState::Claimed,
                    ));
                    node.finish_move();
                    id
                }
                (None, Some((id, application))) if application.claim() => id,
                (None, None) => return finish(shared, node_id),
                _ => continue,
            };
            if self.open(shared, claimed) {
                return;
            }
        }
    }

    /// Makes the goals of a claimed application, unless one repeats a goal above it.
    fn open(&mut self, shared: Shared, id: ApplicationId) -> bool {
        let (tree, application) = (shared.tree, &shared.tree[id]);
        let Move::Lemma(lemma) = application.choice else {
            unreachable!("a guide ranks only lemmas")
        };
        let subgoals = self.queued.remove(&id).or_else(|| {
            self.subgoals(shared, application.parent, lemma, &application.values).ok().flatten()
        });
        let spelled = |terms: Vec<TermId>| -> SmallVec<[_; 4]> {
            terms.into_iter().map(|term| (term, self.context.terms.tokens(term))).collect()
        };
        let is_new = |subgoals: &[(TermId, Box<[LabelId]>)]| {
            let mut above = tree.lineage(application.parent).map(|node_id| &tree[node_id].goal);
            above.all(|goal| subgoals.iter().all(|subgoal| subgoal.1 != *goal))
        };
        let Some(subgoals) = subgoals.map(spelled).filter(|subgoals| is_new(subgoals)) else {
            application.advance(ApplicationState::Dead);
            return false;
        };
        let mut goal_nodes = SmallVec::<[_; 4]>::new();
        for (slot, (term, tokens)) in (0..).zip(subgoals) {
            let node_id = tree.add_goal(tokens, Some((id, slot)));
            self.close(shared, node_id, term);
            goal_nodes.push(node_id);
        }
        application.set_goals(goal_nodes.as_slice().into());
        goal_nodes.retain(|&mut node_id| tree[node_id].is_open());
        if goal_nodes.is_empty() {
            finish_opening(shared, id);
        } else {
            self.questions.push(Question::Payoffs {
                application: id,
                goal_nodes,
                payoffs: SmallVec::new(),
            });
        }
        true
    }

    fn close(&mut self, shared: Shared, node_id: GoalNodeId, term: TermId) {
        self.terms.insert(node_id, term);
        if let Some(step) = self.last_step.find(shared, &self.context, term) {
            shared.tree[node_id].prove(step);
        }
    }

    /// The hypotheses of `lemma` at a goal, given `values` for its unconstrained variables. `None`
    /// if those break a `$d` condition, are not in scope, or make a goal too large.
    fn subgoals(
        &mut self,
        shared: Shared,
        node_id: GoalNodeId,
        lemma: LemmaId,
        values: &[LabelId],
    ) -> Result<Option<Vec<TermId>>, GuideError> {
        let (theory, goal) = (shared.theory, self.term(shared, node_id));
        let (lemma, theorem) = (&theory[lemma], theory[self.context.theorem].label);
        let free = &lemma.unconstrained;
        let terms =
            theory.read_tokens(&mut self.context.terms, free.iter().map(|free| free.1), values);
        let terms = terms.map_err(|cause| GuideError::Term {
            theorem: theory.database.label(lemma.label).to_owned(),
            cause,
        })?;
        if !values.iter().all(|&token| theory.database.is_active(token, theorem)) {
            return Ok(None);
        }
        let values = free.iter().map(|free| free.0).zip(terms);
        let limit = size_limit(&self.context).min(MAX_DEPTH);
        Ok(self.unifier.subgoals(&mut self.context, lemma, goal, values, limit))
    }

    fn term(&mut self, shared: Shared, node_id: GoalNodeId) -> TermId {
        *self.terms.entry(node_id).or_insert_with(|| {
            let term = shared.theory.read_goal(&mut self.context.terms, &shared.tree[node_id].goal);
            term.expect("goals are no deeper than the limit on reading")
        })
    }

    fn ask_theorems(&mut self, shared: Shared, node_id: GoalNodeId) {
        let goal = self.term(shared, node_id);
        self.viable.find_lemmas(shared.theory, shared.index, &self.context, goal);
        let candidates = self.viable.lemmas.clone();
        self.expanded += 1;
        self.questions.push(Question::Theorems { node_id, candidates, logits: Vec::new() });
    }

    fn ask_substitutions(
        &mut self,
        shared: Shared,
        node_id: GoalNodeId,
        lemma: LemmaId,
        cost: f32,
    ) {
        let goal = self.term(shared, node_id);
        let values = self.matcher.apply(&self.context, &shared.theory[lemma], goal);
        let known = write_substitution(&self.context.terms, values.into_iter().flatten().copied());
        self.questions.push(Question::Substitutions {
            node_id,
            lemma,
            cost,
            known,
            proposals: Vec::new(),
        });
    }

    /// Lets the pass behind each answered question go on.
    pub fn resume(&mut self, shared: Shared) -> Result<(), GuideError> {
        let tree = shared.tree;
        let room = Vec::with_capacity(self.questions.capacity());
        for question in std::mem::replace(&mut self.questions, room) {
            match question {
                Question::Theorems { node_id, candidates, logits } => {
                    tree[node_id].publish(moves(&candidates, &logits));
                    self.expand(shared, node_id);
                }
                Question::Substitutions { node_id, lemma, cost, proposals, .. } => {
                    self.enqueue(shared, node_id, lemma, cost, proposals)?;
                }
                Question::Payoffs { application, goal_nodes, payoffs } => {
                    goal_nodes
                        .into_iter()
                        .zip(payoffs)
                        .for_each(|(node_id, payoff)| tree[node_id].value(payoff));
                    finish_opening(shared, application);
                }
            }
        }
        Ok(())
    }

    /// Queues a lemma's viable proposals, each valued against the best, and opens the next entry.
    fn enqueue(
        &mut self,
        shared: Shared,
        node_id: GoalNodeId,
        lemma: LemmaId,
        cost: f32,
        proposals: Vec<(f32, Box<[LabelId]>)>,
    ) -> Result<(), GuideError> {
        let (tree, mut viable) = (shared.tree, SmallVec::<[(f32, Box<[LabelId]>, _); 2]>::new());
        for (log_probability, values) in proposals {
            let is_new =
                log_probability.is_finite() && viable.iter().all(|known| known.1 != values);
            if let Some(goals) = self.subgoals(shared, node_id, lemma, &values)?.filter(|_| is_new)
            {
                viable.push((log_probability, values, goals));
            }
        }
        let best = viable.iter().map(|proposal| proposal.0).reduce(f32::max);
        let Some(best) = best else {
            tree.add_child(ApplicationNode::new(
                node_id,
                RankedMove { choice: Move::Lemma(lemma), cost },
                Box::default(),
                ApplicationState::Barren,
            ));
            tree[node_id].finish_move();
            finish(shared, node_id);
            return Ok(());
        };
        for (log_probability, values, goals) in viable {
            let id = tree.add_child(ApplicationNode::new(
                node_id,
                RankedMove { choice: Move::Lemma(lemma), cost: cost + best - log_probability },
                values,
                ApplicationState::Queued,
            ));
            self.queued.insert(id, goals);
        }
        tree[node_id].finish_move();
        self.expand(shared, node_id);
        Ok(())
    }
}

/// The lemmas that have a chance, cheapest first and then in file order.
fn moves(lemmas: &[LemmaId], logits: &[f32]) -> Box<[RankedMove]> {
    let best = logits.iter().copied().fold(f32::MIN, f32::max);
    let costs = logits.iter().map(|logit| (best - logit).abs()).zip(lemmas);
    // Costs are not negative, so their bits sort as they do.
    let mut keys: Vec<_> =
        costs.map(|(cost, lemma)| u64::from(cost.to_bits()) << 32 | u64::from(lemma.0)).collect();
    keys.sort_unstable();
    keys.truncate(keys.partition_point(|&key| key >> 32 < f32::INFINITY.to_bits().into()));
    let ranked = |&key: &u64| RankedMove {
        choice: Move::Lemma(LemmaId(key as u32)),
        cost: f32::from_bits((key >> 32) as u32),
    };
    keys.iter().map(ranked).collect()
}

fn finish_opening(shared: Shared, application: ApplicationId) {
    shared.tree.update_application(shared.theory, application);
    shared.tree[application].advance(ApplicationState::Open);
    finish(shared, shared.tree[application].parent);
}

/// Ends the pass that stands at `node_id`.
fn finish(Shared { theory, tree, .. }: Shared, node_id: GoalNodeId) {
    tree.propagate(theory, node_id);
    tree.lineage(node_id)
        .filter_map(|node_id| tree[node_id].parent)
        .for_each(|(application, _)| tree[application].leave());
}

#[cfg(all(test, not(feature = "loom")))]
#[test]
fn priority_follows_the_paper() {
    let application = ApplicationNode::new(
        Tree::ROOT,
        RankedMove { choice: Move::Lemma(LemmaId(0)), cost: 2_f32.ln() },
        Box::default(),
        ApplicationState::Open,
    );
    application.tally.store(
        crate::search::tree::Tally { payoff: 3.0, visits: 4 }.pack(),
        std::sync::atomic::Ordering::Relaxed,
    );
    let bonus = 0.5 * 0.5 / 4.0 + (10_f32.ln() / 4.0).sqrt();
    assert!(
        (priority(&UctSettings::default(), &application, 10_f32.ln()) - (3.0 / 4.0 + bonus)).abs()
            < 1e-6
    );
    application.enter();
    assert!(
        (priority(&UctSettings::default(), &application, 10_f32.ln()) - (3.0 / 7.0 + bonus)).abs()
            < 1e-6
    );
}
