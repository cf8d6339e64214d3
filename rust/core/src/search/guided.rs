//! One theorem's search under a guide: its tree, and a lane for each thread in it.

use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::SeqCst;

use cpu_time::ThreadTime;
use rayon::prelude::*;

use super::batch::{Asker, ask};
use super::budget::Meter;
use super::last_step::Prospects;
use super::uct::{Lane, Scene};
use super::{Budget, Guide, GuideError, Outcome, Stop, Tree};
use crate::index::Index;
use crate::proof::certify;
use crate::term::{Context, RuleId, Theory};

/// Adjusts a theorem's context before its search starts.
pub(super) type Prepare = dyn Fn(&mut Context) + Send + Sync;

pub(super) struct Search {
    theorem: RuleId,
    tree: Tree,
    prospects: Prospects,
    pub meter: Meter,
    lanes: Vec<Lane>,
}

impl Search {
    pub fn new(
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
        let prospects = Prospects::new(theorem);
        lanes[0].start(Scene { theory, index, tree: &tree, prospects: &prospects });
        meter.charge_since(start);
        Self { theorem, tree, prospects, meter, lanes }
    }

    pub fn askers(&mut self) -> impl Iterator<Item = Asker<'_>> {
        let Self { theorem, tree, lanes, .. } = self;
        lanes.iter_mut().map(|lane| Asker {
            theorem: *theorem,
            tree,
            questions: &mut lane.questions,
        })
    }

    /// How many passes wait for an answer.
    pub fn waiting(&self) -> usize {
        self.lanes.iter().map(|lane| lane.questions.len()).sum()
    }

    /// Resumes the answered passes, and makes new ones until `quota` wait in each lane. Returns
    /// whether the search goes on.
    pub fn advance(
        &mut self,
        theory: &Theory,
        index: &Index,
        quota: usize,
    ) -> Result<bool, GuideError> {
        let Self { tree, prospects, meter, lanes, .. } = self;
        let scene = Scene { theory, index, tree, prospects };
        let run = |lane: &mut Lane| {
            let start = ThreadTime::now();
            let moved = advance(lane, scene, meter, quota);
            meter.charge_since(start);
            moved
        };
        let moved = lanes.par_iter_mut().map(run).try_reduce(|| false, |a, b| Ok(a | b))?;
        Ok(moved && !is_over(tree, meter))
    }

    /// Has the kernel check the proof, if there is one, and frees the tree. That is charged too.
    pub fn finish(self, theory: &Theory, keeps_view: bool) -> Outcome {
        let (Self { theorem, tree, meter, mut lanes, .. }, start) = (self, ThreadTime::now());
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

/// Searches on the current rayon pool, with a thread in the tree for each of `guides`.
///
/// Each thread asks its own guide once `batch` of its passes wait, so there are no rounds. That
/// suits guides that answer at once.
pub fn search_without_rounds<G: Guide<Error: Send> + Send>(
    (theory, index): (&Theory, &Index),
    theorem: RuleId,
    budget: Budget,
    guides: &mut [G],
    batch: usize,
) -> Result<Outcome, G::Error> {
    let mut search = Search::new(theory, index, theorem, budget, guides.len(), &|_| ());
    let (Search { tree, prospects, meter, lanes, .. }, busy) = (&mut search, AtomicUsize::new(0));
    let scene = Scene { theory, index, tree, prospects };
    let work = |lane: &mut Lane, guide: &mut G| -> Result<(), G::Error> {
        let mut clock = ThreadTime::now();
        while !is_over(tree, meter) && advance(lane, scene, meter, batch)? {
            ask(theory, guide, &mut [Asker { theorem, tree, questions: &mut lane.questions }])?;
            clock = meter.charge_since(clock);
        }
        Ok(())
    };
    lanes.par_iter_mut().zip(guides).try_for_each(|(lane, guide)| {
        // A thread without a move waits for as long as another may still give it one.
        loop {
            busy.fetch_add(1, SeqCst);
            let worked = work(lane, guide);
            if busy.fetch_sub(1, SeqCst) == 1 || worked.is_err() || is_over(tree, meter) {
                return worked;
            }
            std::thread::yield_now();
        }
    })?;
    Ok(search.finish(theory, false))
}

/// Resumes a lane's answered passes, and makes new ones until `quota` wait. False if it did neither.
fn advance(lane: &mut Lane, scene: Scene, meter: &Meter, quota: usize) -> Result<bool, GuideError> {
    let mut moved = !lane.questions.is_empty();
    lane.resume(scene)?;
    for _ in lane.questions.len()..quota {
        if meter.spent().is_some() || !lane.pass(scene) {
            break;
        }
        meter.count_passes(1);
        moved = true;
    }
    meter.note_memory(lane.context.terms.bytes() + scene.tree.bytes());
    Ok(moved)
}

/// The last passes of a budget in passes still get their answers.
fn is_over(tree: &Tree, meter: &Meter) -> bool {
    !tree[Tree::ROOT].is_open() || meter.spent().is_some_and(|stop| stop != Stop::Passes)
}
