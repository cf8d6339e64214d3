//! Holophrasm's rule for descending, from section 3 of the paper.
//!
//! A pass that needs the guide leaves a [`GuideQuestion`] and keeps its virtual loss, so that other
//! passes go elsewhere. It goes on from the same goal once the answer is in.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::GuideError;
use super::batch::{GuideQuestion, Questions, ScoredValues};
use super::choices::Choices;
use super::last_step::{LastStep, LastStepCache};
use super::moves::{Sorted, from_logits};
use crate::arrays::spell_substitution;
use crate::index::{Index, Matcher, Viable};
use crate::search::tree::{
    ApplicationId, ApplicationNode, ApplicationState, Detail, GoalNodeId, Phase, Tree,
};
use crate::settings::UctSettings;
use crate::solver::{Move, RankedMove, size_limit};
use crate::term::Token;
use crate::term::{Context, LemmaId, MAX_DEPTH, Speller, TermId, Theory};

/// The goals that an application leaves.
type GoalsLeft = SmallVec<[TermId; 4]>;

/// What all passes in one tree read.
#[derive(Clone, Copy)]
pub(super) struct SharedTree<'a> {
    pub theory: &'a Theory,
    pub index: &'a Index,
    pub tree: &'a Tree,
    pub last_steps: &'a LastStepCache,
    pub settings: &'a UctSettings,
}

/// One thread's share of a tree.
pub(super) struct GuidedWorker {
    pub context: Context,
    pub questions: Questions,
    /// Room for the questions that are being resumed.
    answered: Vec<GuideQuestion>,
    pub expanded: u64,
    terms: FxHashMap<GoalNodeId, TermId>,
    /// The goals of the applications that this worker has queued.
    queued: FxHashMap<ApplicationId, GoalsLeft>,
    /// The goals at which passes have ended, and whose ancestors have yet to be updated.
    ended: Vec<GoalNodeId>,
    choices: Choices,
    sorted: Sorted,
    speller: Speller,
    viable: Viable,
    matcher: Matcher,
    last_step: LastStep,
}

impl GuidedWorker {
    pub fn new(context: Context) -> Self {
        Self {
            last_step: LastStep::default(),
            context,
            questions: Questions::default(),
            answered: Vec::new(),
            expanded: 0,
            terms: FxHashMap::default(),
            queued: FxHashMap::default(),
            ended: Vec::new(),
            choices: Choices::default(),
            sorted: Sorted::default(),
            speller: Speller::default(),
            viable: Viable::default(),
            matcher: Matcher::default(),
        }
    }

    /// Roughly how much memory it holds apart from the tree.
    pub fn bytes(&self) -> usize {
        self.context.terms.bytes() + self.speller.bytes()
    }

    /// Tries the last-step rule on the root. No choice depends on the root's payoff.
    pub fn start(&mut self, shared: SharedTree) {
        self.close(shared, Tree::ROOT, self.context.goal);
    }

    /// Descends from the root once. False if every way down is waiting for an answer.
    pub fn pass(&mut self, shared: SharedTree) -> bool {
        let moved = self.descend(shared, Tree::ROOT);
        if !self.ended.is_empty() {
            self.report(shared);
        }
        moved
    }

    /// Carries what the ended passes found up to the root, and lifts their virtual losses.
    fn report(&mut self, shared: SharedTree) {
        shared.tree.end_passes(shared.theory, self.ended.drain(..));
        self.choices.forget();
    }

    fn descend(&mut self, shared: SharedTree, node_id: GoalNodeId) -> bool {
        let tree = shared.tree;
        let node = &shared.tree[node_id];
        if !node.is_open() {
            return false;
        } else if node.claim_ranking() {
            self.ask_theorems(shared, node_id);
            return true;
        } else if node.phase() != Phase::Ranked {
            return false;
        }

        let goal = self.choices.read(tree, shared.settings, node_id);
        if (node.next_move().is_some() || node.queued() > 0) && self.choices.widens(goal) {
            self.expand(shared, node_id);
            return true;
        }
        while let Some((id, place)) = self.choices.best(tree, shared.settings, goal) {
            tree[id].enter();
            if tree.least_promising(id).is_some_and(|below| self.descend(shared, below)) {
                return true;
            }
            tree[id].leave();
            self.choices.pass_over(goal, place);
        }
        false
    }

    /// Opens the best entry of a goal's queue that is not circular, or asks the guide about it.
    fn expand(&mut self, shared: SharedTree, node_id: GoalNodeId) {
        let tree = shared.tree;
        let node = &shared.tree[node_id];
        loop {
            let queued = tree.queued(node_id).min_by(|a, b| a.1.cost.total_cmp(&b.1.cost));
            let unasked = self.sorted.next_move(tree, node_id).filter(|next| {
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
                        Detail::None,
                        ApplicationState::Claimed,
                    ));
                    node.finish_move();
                    id
                }
                (None, Some((id, _))) if tree.dequeue(id) => id,
                (None, None) => return self.ended.push(node_id),
                _ => continue,
            };
            if self.open(shared, claimed) {
                return;
            }
        }
    }

    /// Makes the goals of a claimed application, unless one repeats a goal above it.
    fn open(&mut self, shared: SharedTree, id: ApplicationId) -> bool {
        let tree = shared.tree;
        let application = &shared.tree[id];
        let Move::Lemma(lemma) = application.choice else {
            unreachable!("a guide ranks only lemmas")
        };
        let subgoals = self.queued.remove(&id).or_else(|| {
            self.subgoals(shared, application.parent, lemma, application.detail.values())
                .ok()
                .flatten()
        });
        let spelled = |terms: GoalsLeft| -> SmallVec<[_; 4]> {
            let spell = |term| (term, self.speller.tokens(&self.context.terms, term).into());
            terms.into_iter().map(spell).collect()
        };
        let is_new = |subgoals: &[(TermId, Box<[Token]>)]| {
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
            self.finish_opening(shared, id);
        } else {
            self.questions.list.push(GuideQuestion::Payoffs {
                application: id,
                goal_nodes,
                payoffs: SmallVec::new(),
            });
        }
        true
    }

    fn finish_opening(&mut self, shared: SharedTree, application: ApplicationId) {
        shared.tree.update_application(shared.theory, application);
        shared.tree[application].advance(ApplicationState::Open);
        self.ended.push(shared.tree[application].parent);
    }

    fn close(&mut self, shared: SharedTree, node_id: GoalNodeId, term: TermId) {
        self.terms.insert(node_id, term);
        if let Some(step) = self.last_step.find(shared, &self.context, term) {
            shared.tree[node_id].prove(step);
        }
    }

    /// The hypotheses of `lemma` at a goal, given `values` for its unconstrained variables. `None`
    /// if those break a `$d` condition, are not in scope, or make a goal too large.
    fn subgoals(
        &mut self,
        shared: SharedTree,
        node_id: GoalNodeId,
        lemma: LemmaId,
        values: &[Token],
    ) -> Result<Option<GoalsLeft>, GuideError> {
        let theory = shared.theory;
        let goal = self.term(shared, node_id);
        let lemma = &theory[lemma];
        let theorem = theory[self.context.theorem].label;
        let free = &lemma.unconstrained;
        let terms =
            theory.read_tokens(&mut self.context.terms, free.iter().map(|free| free.1), values);
        let terms = terms.map_err(|cause| GuideError::Term {
            theorem: theory.database.label(lemma.label).to_owned(),
            cause,
        })?;
        let mut labels = values.iter().filter_map(|token| token.label());
        if !labels.all(|label| theory.database.is_active(label, theorem)) {
            return Ok(None);
        }
        let Self { context, matcher, .. } = self;
        let applies = matcher.apply(context, lemma, goal).is_some()
            && free.iter().zip(terms).all(|(&(number, _), term)| {
                matcher.fit(&context.terms, lemma.variables[number as usize].1, term)
            })
            && matcher.keeps_apart(context, lemma);
        if !applies {
            return Ok(None);
        }
        let values: SmallVec<[_; 16]> = matcher.values(lemma).iter().flatten().copied().collect();
        let limit = size_limit(context).min(MAX_DEPTH);
        let subgoal = |&hypothesis| {
            let term = context.terms.instantiate(hypothesis, &values);
            (usize::from(context.terms[term].size) <= limit).then_some(term)
        };
        Ok(lemma.hypotheses.iter().map(subgoal).collect())
    }

    fn term(&mut self, shared: SharedTree, node_id: GoalNodeId) -> TermId {
        *self.terms.entry(node_id).or_insert_with(|| {
            let term = shared.theory.read_goal(&mut self.context.terms, &shared.tree[node_id].goal);
            term.expect("goals are no deeper than the limit on reading")
        })
    }

    fn ask_theorems(&mut self, shared: SharedTree, node_id: GoalNodeId) {
        let goal = self.term(shared, node_id);
        self.viable.find_lemmas(shared.theory, shared.index, &self.context, goal);
        self.questions.candidates.push_slice(&self.viable.lemmas);
        self.expanded += 1;
        self.questions.list.push(GuideQuestion::Theorems { node_id });
    }

    fn ask_substitutions(
        &mut self,
        shared: SharedTree,
        node_id: GoalNodeId,
        lemma: LemmaId,
        cost: f32,
    ) {
        let goal = self.term(shared, node_id);
        let values = self.matcher.apply(&self.context, &shared.theory[lemma], goal);
        let values = values.unwrap_or_default();
        spell_substitution(
            &mut self.speller,
            &self.context.terms,
            values,
            &mut self.questions.known,
        );
        let proposals = SmallVec::new();
        self.questions.list.push(GuideQuestion::Substitutions { node_id, lemma, cost, proposals });
    }

    /// Lets the pass behind each answered question go on.
    pub fn resume(&mut self, shared: SharedTree) -> Result<(), GuideError> {
        let tree = shared.tree;
        let room = std::mem::take(&mut self.answered);
        let mut answered = std::mem::replace(&mut self.questions.list, room);
        let mut row = 0;
        for question in answered.drain(..) {
            match question {
                GuideQuestion::Theorems { node_id } => {
                    let Questions { candidates, logits, .. } = &self.questions;
                    let lemmas = candidates.row(row);
                    let logits = &logits[candidates.offsets()[row]..][..lemmas.len()];
                    tree[node_id].publish(from_logits(lemmas, logits));
                    row += 1;
                    self.expand(shared, node_id);
                }
                GuideQuestion::Substitutions { node_id, lemma, cost, proposals } => {
                    self.enqueue(shared, node_id, lemma, cost, proposals)?;
                }
                GuideQuestion::Payoffs { application, goal_nodes, payoffs } => {
                    goal_nodes
                        .into_iter()
                        .zip(payoffs)
                        .for_each(|(node_id, payoff)| tree[node_id].value(payoff));
                    self.finish_opening(shared, application);
                }
            }
        }
        self.answered = answered;
        self.questions.candidates.clear();
        self.report(shared);
        Ok(())
    }

    /// Queues a lemma's viable proposals, each valued against the best, and opens the next entry.
    fn enqueue(
        &mut self,
        shared: SharedTree,
        node_id: GoalNodeId,
        lemma: LemmaId,
        cost: f32,
        proposals: SmallVec<[ScoredValues; 1]>,
    ) -> Result<(), GuideError> {
        let (tree, mut viable) = (shared.tree, SmallVec::<[(f32, Box<[Token]>, _); 2]>::new());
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
                Detail::None,
                ApplicationState::Barren,
            ));
            tree[node_id].finish_move();
            self.ended.push(node_id);
            return Ok(());
        };
        for (log_probability, values, goals) in viable {
            let id = tree.add_child(ApplicationNode::new(
                node_id,
                RankedMove { choice: Move::Lemma(lemma), cost: cost + best - log_probability },
                Detail::Values(values),
                ApplicationState::Queued,
            ));
            self.queued.insert(id, goals);
        }
        tree[node_id].finish_move();
        self.expand(shared, node_id);
        Ok(())
    }
}
