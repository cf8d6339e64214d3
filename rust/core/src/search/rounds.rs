//! Runs the paper's search in rounds: all threads make passes, then the guide answers them all.
//!
//! The guide runs on the caller's thread, and its batches gather the questions of every thread
//! and theorem in progress.

use std::collections::VecDeque;
use std::sync::Arc;

use cpu_time::{ProcessTime, ThreadTime};
use rayon::prelude::*;

use super::budget::Meter;
use super::guide::check;
use super::uct::{Lane, Question, Scene};
use super::{Budget, Goals, Guide, GuideError, Outcome, RedId, Stop, Tree};
use crate::Ragged;
use crate::database::LabelId;
use crate::index::Index;
use crate::proof::certify;
use crate::term::{Context, RuleId, Theory};

/// The most theorems in progress. More would hold more trees, and lose more work to a kill.
const BREADTH: usize = 64;

/// Adjusts a theorem's context before its search starts.
type Prepare = dyn Fn(&mut Context) + Send + Sync;

pub struct GuidedRun {
    theory: Arc<Theory>,
    index: Arc<Index>,
    pool: rayon::ThreadPool,
    budget: Budget,
    batch: usize,
    team_size: usize,
    keeps_views: bool,
    prepare: Box<Prepare>,
    waiting: VecDeque<RuleId>,
    active: Vec<Search>,
}

struct Search {
    theorem: RuleId,
    tree: Tree,
    meter: Meter,
    lanes: Vec<Lane>,
}

impl GuidedRun {
    /// About `batch` passes wait for the guide at a time, spread over up to 64 theorems.
    pub fn new(
        theory: Arc<Theory>,
        index: Arc<Index>,
        theorems: Vec<RuleId>,
        budget: Budget,
        pool: rayon::ThreadPool,
        batch: usize,
    ) -> Self {
        let team_size = budget.team_size(pool.current_num_threads(), theorems.len());
        let (batch, waiting) = (batch.max(1), theorems.into());
        Self {
            theory,
            index,
            pool,
            budget,
            batch,
            team_size,
            keeps_views: false,
            prepare: Box::new(|_| ()),
            waiting,
            active: Vec::new(),
        }
    }

    /// Has each outcome show its tree.
    pub fn with_views(self, keeps_views: bool) -> Self {
        Self { keeps_views, ..self }
    }

    /// Lets `prepare` forbid rules to each search.
    pub fn preparing(self, prepare: impl Fn(&mut Context) + Send + Sync + 'static) -> Self {
        Self { prepare: Box::new(prepare), ..self }
    }

    pub fn is_finished(&self) -> bool {
        self.waiting.is_empty() && self.active.is_empty()
    }

    /// Runs one round, and returns the searches that ended in it. An error ends the whole run.
    pub fn round<G: Guide>(&mut self, guide: &mut G) -> Result<Vec<Outcome>, G::Error> {
        let ended = self.ask(guide).and_then(|()| Ok(self.advance()?));
        if ended.is_err() {
            self.waiting.clear();
            self.active.clear();
        }
        ended
    }

    fn advance(&mut self) -> Result<Vec<Outcome>, GuideError> {
        let Self { theory, index, pool, active, budget, team_size, keeps_views, prepare, .. } =
            self;
        let room = (self.batch.min(BREADTH) - active.len()).min(self.waiting.len());
        let admitted: Vec<_> = self.waiting.drain(..room).collect();
        let quota = self.batch.div_ceil(((active.len() + room) * *team_size).max(1));
        pool.install(|| {
            let start = |theorem| Search::new(theory, index, theorem, *budget, *team_size, prepare);
            active.par_extend(admitted.into_par_iter().map(start));
            let going = active.par_iter_mut().map(|search| search.advance(theory, index, quota));
            let mut going = going.collect::<Result<Vec<_>, _>>()?.into_iter();
            let ended: Vec<_> = active.extract_if(.., |_| going.next() == Some(false)).collect();
            Ok(ended.into_par_iter().map(|search| search.finish(theory, *keeps_views)).collect())
        })
    }

    /// Puts all open questions to the guide. Its CPU time is divided evenly among them.
    fn ask<G: Guide>(&mut self, guide: &mut G) -> Result<(), G::Error> {
        let start = ProcessTime::now();
        let theory = &*self.theory;
        let (mut ranked, mut candidates) = (Goals::default(), Ragged::default());
        let (mut completed, mut theorems, mut known) =
            (Goals::default(), Vec::new(), Ragged::default());
        let mut valued = Goals::default();
        for search in &self.active {
            let add = |goals: &mut Goals, red: RedId| {
                goals.contexts.push(theory[search.theorem].label);
                goals.terms.push(search.tree[red].goal.iter().copied());
            };
            for question in search.questions() {
                match question {
                    Question::Theorems { candidates: rules, .. } if rules.is_empty() => {}
                    Question::Theorems { red, candidates: rules, .. } => {
                        add(&mut ranked, *red);
                        candidates.push(rules.iter().map(|&rule| theory[rule].label));
                    }
                    Question::Substitutions { red, rule, known: tokens, .. } => {
                        add(&mut completed, *red);
                        theorems.push(theory[*rule].label);
                        known.push(tokens.iter().copied());
                    }
                    Question::Payoffs { reds, .. } => {
                        reds.iter().for_each(|&red| add(&mut valued, red))
                    }
                }
            }
        }

        let (mut logits, mut proposals, mut payoffs) = (Vec::new(), Vec::new(), Vec::new());
        if let count @ 1.. = candidates.values().len() {
            logits = guide.theorems(ranked, candidates)?;
            check("logits", &logits, count, f32::NEG_INFINITY, f32::MAX)?;
        }
        if let count @ 1.. = theorems.len() {
            proposals = by_question(guide.substitutions(completed, theorems, known)?, count)?;
        }
        if let count @ 1.. = valued.contexts.len() {
            payoffs = guide.payoffs(valued)?;
            check("payoffs", &payoffs, count, 0.0, 1.0)?;
        }

        let (mut logits, mut proposals, mut payoffs) =
            (logits.into_iter(), proposals.into_iter(), payoffs.into_iter());
        let lanes = self.active.iter_mut().flat_map(|search| &mut search.lanes);
        let mut total = 0;
        for question in lanes.flat_map(|lane| &mut lane.questions) {
            match question {
                Question::Theorems { candidates, logits: own, .. } => {
                    own.extend(logits.by_ref().take(candidates.len()))
                }
                Question::Substitutions { proposals: own, .. } => {
                    *own = proposals.next().unwrap_or_default()
                }
                Question::Payoffs { reds, payoffs: own, .. } => {
                    own.extend(payoffs.by_ref().take(reds.len()))
                }
            }
            total += 1;
        }
        let share = start.elapsed() / total.max(1);
        self.active
            .iter()
            .for_each(|search| search.meter.charge(share * search.questions().count() as u32));
        Ok(())
    }
}

type Proposal = (f32, Box<[LabelId]>);

fn by_question(
    proposals: super::Proposals,
    questions: usize,
) -> Result<Vec<Vec<Proposal>>, GuideError> {
    let needed = proposals.questions.len();
    check("log probabilities", &proposals.log_probabilities, needed, f32::NEG_INFINITY, f32::MAX)?;
    let values = proposals.values.rows();
    if values.len() != needed {
        return Err(GuideError::Count { what: "rows of values", needed, found: values.len() });
    }
    let mut sorted = vec![Vec::new(); questions];
    for ((&question, &log_probability), values) in
        proposals.questions.iter().zip(&proposals.log_probabilities).zip(values)
    {
        let stray = GuideError::Range { what: "question numbers", value: question as f32 };
        sorted.get_mut(question).ok_or(stray)?.push((log_probability, values.into()));
    }
    Ok(sorted)
}

impl Search {
    fn new(
        theory: &Theory,
        index: &Index,
        theorem: RuleId,
        budget: Budget,
        team_size: usize,
        prepare: &Prepare,
    ) -> Self {
        let (start, meter) = (ThreadTime::now(), Meter::new(budget));
        let mut context = Context::new(theory, theorem);
        prepare(&mut context);
        let tree = Tree::new(context.terms.tokens(context.goal));
        let mut lanes: Vec<_> = std::iter::repeat_n(context, team_size).map(Lane::new).collect();
        lanes[0].start(Scene { theory, index, tree: &tree });
        meter.charge_since(start);
        Self { theorem, tree, meter, lanes }
    }

    fn questions(&self) -> impl Iterator<Item = &Question> {
        self.lanes.iter().flat_map(|lane| &lane.questions)
    }

    /// Resumes the answered passes, and makes new ones until `quota` wait in each lane. Returns
    /// whether the search goes on.
    fn advance(
        &mut self,
        theory: &Theory,
        index: &Index,
        quota: usize,
    ) -> Result<bool, GuideError> {
        let Self { tree, meter, lanes, .. } = self;
        let scene = Scene { theory, index, tree };
        let run = |lane: &mut Lane| {
            let (start, mut moved) = (ThreadTime::now(), !lane.questions.is_empty());
            lane.resume(scene)?;
            for _ in lane.questions.len()..quota {
                if meter.spent().is_some() || !lane.pass(scene) {
                    break;
                }
                meter.count_passes(1);
                moved = true;
            }
            meter.note_memory(lane.context.terms.bytes() + scene.tree.bytes());
            meter.charge_since(start);
            Ok(moved)
        };
        let moved = lanes.par_iter_mut().map(run).try_reduce(|| false, |a, b| Ok(a | b))?;
        // The last passes of a budget in passes still get their answers.
        let is_spent = meter.spent().is_some_and(|stop| stop != Stop::Passes);
        Ok(moved && !is_spent && tree[Tree::ROOT].is_open())
    }

    /// Has the kernel check the proof, if there is one, and frees the tree. That is charged too.
    fn finish(self, theory: &Theory, keeps_view: bool) -> Outcome {
        let (Self { theorem, tree, meter, mut lanes }, start) = (self, ThreadTime::now());
        let root = tree.result(&meter);
        let tree_goals = root.as_ref().map_or(0, |&root| tree.goals_used(theory, root));
        let proof =
            root.and_then(|root| Ok(certify(theory, &mut lanes[0].context, &tree.outline, root)?));
        let view = if keeps_view { tree.view(theory) } else { Vec::new() };
        let expanded = lanes.into_iter().map(|lane| lane.expanded).sum();
        drop(tree);
        meter.charge_since(start);
        let (seconds, passes) = (meter.seconds(), meter.passes());
        Outcome { theorem, finding: proof.into(), seconds, passes, expanded, tree_goals, view }
    }
}
