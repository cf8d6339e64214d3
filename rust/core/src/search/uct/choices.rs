//! Which child of a goal a pass takes: the paper's priority.
//!
//! Payoffs change only when answers come in, so the passes of one batch meet the same children with
//! the same tallies. A goal's children are therefore read once for a batch, not once for a pass.

use std::ops::Range;

use rustc_hash::FxHashMap;

use crate::search::tree::{ApplicationId, ApplicationNode, ApplicationState, GoalNodeId, Tree};
use crate::settings::UctSettings;

/// One thread's memo of the children of the goals that its passes have met. It is cleared whenever
/// a tally changes.
#[derive(Default)]
pub(super) struct Choices {
    places: FxHashMap<GoalNodeId, usize>,
    goals: Vec<Children>,
    /// The open children of all these goals, each as its [`rank`].
    ranks: Vec<u64>,
}

struct Children {
    /// The children that a pass may still take, as places in `ranks`.
    open: Range<usize>,
    /// How many children are open or being opened.
    live: u32,
    /// How many more children the goal may have, given its visits.
    due: u32,
    log_visits: f32,
}

impl Choices {
    pub fn forget(&mut self) {
        self.places.clear();
        self.goals.clear();
        self.ranks.clear();
    }

    /// Reads a ranked goal's children, if it has not yet. The other methods take what it returns.
    pub fn read(&mut self, tree: &Tree, settings: &UctSettings, node_id: GoalNodeId) -> usize {
        *self.places.entry(node_id).or_insert_with(|| {
            let node = &tree[node_id];
            let first = self.ranks.len();
            let visits = node.tally().visits;
            let mut live = node.moves_in_flight();
            let mut barren = 0;
            let log_visits = (visits.max(1) as f32).ln();
            for (id, application) in tree.children(node_id) {
                let state = application.state();
                if state == ApplicationState::Open {
                    self.ranks.push(rank(priority(settings, application, log_visits), id));
                }
                live +=
                    u32::from(matches!(state, ApplicationState::Claimed | ApplicationState::Open));
                barren += u32::from(state == ApplicationState::Barren);
            }
            let due = visits.div_ceil(settings.visits_per_child).saturating_sub(live + barren);
            self.goals.push(Children { open: first..self.ranks.len(), live, due, log_visits });
            self.goals.len() - 1
        })
    }

    /// Whether the goal is to get another child. If so, that child is counted.
    pub fn widens(&mut self, goal: usize) -> bool {
        let children = &mut self.goals[goal];
        let widens = children.live == 0 || children.due > 0;
        if widens {
            (children.live, children.due) = (children.live + 1, children.due.saturating_sub(1));
        }
        widens
    }

    /// The child with the greatest priority, and its place for [`Choices::pass_over`].
    pub fn best(
        &mut self,
        tree: &Tree,
        settings: &UctSettings,
        goal: usize,
    ) -> Option<(ApplicationId, usize)> {
        let Children { open, log_visits, .. } = &self.goals[goal];
        loop {
            let place = open.clone().max_by_key(|&place| self.ranks[place])?;
            let id = ApplicationId(!self.ranks[place] as u32);
            // Other passes may have entered the child since it was read, which only lowers its priority.
            let now = rank(priority(settings, &tree[id], *log_visits), id);
            if std::mem::replace(&mut self.ranks[place], now) <= now || open.len() == 1 {
                return Some((id, place));
            }
        }
    }

    /// Leaves out a child below which every way waits for an answer.
    pub fn pass_over(&mut self, goal: usize, place: usize) {
        let open = &mut self.goals[goal].open;
        open.end -= 1;
        self.ranks.swap(place, open.end);
    }
}

/// A child's priority. `log_visits` is the log of its goal's count.
fn priority(settings: &UctSettings, application: &ApplicationNode, log_visits: f32) -> f32 {
    let tally = application.tally();
    let visits = tally.visits.max(1) as f32;
    tally.payoff / (visits + settings.virtual_loss * application.visitors() as f32)
        + settings.prior * application.prior / visits
        + settings.exploration * (log_visits / visits).sqrt()
}

/// A number that rises with the priority, which is not negative. The older of two equals wins.
fn rank(priority: f32, id: ApplicationId) -> u64 {
    u64::from(priority.to_bits()) << 32 | u64::from(!id.0)
}

#[cfg(all(test, not(feature = "loom")))]
mod tests {
    use std::sync::atomic::Ordering::Relaxed;

    use super::*;
    use crate::search::tree::Tally;
    use crate::solver::{Move, RankedMove};
    use crate::term::LemmaId;

    fn child(payoff: f32, visits: u32) -> ApplicationNode {
        let choice = RankedMove { choice: Move::Lemma(LemmaId(0)), cost: 2_f32.ln() };
        let child =
            ApplicationNode::new(Tree::ROOT, choice, Default::default(), ApplicationState::Open);
        child.tally.store(Tally { payoff, visits }.pack(), Relaxed);
        child
    }

    #[test]
    fn priority_follows_the_paper() {
        let application = child(3.0, 4);
        let found = || priority(&UctSettings::default(), &application, 10_f32.ln());
        let bonus = 0.5 * 0.5 / 4.0 + (10_f32.ln() / 4.0).sqrt();
        assert!((found() - (3.0 / 4.0 + bonus)).abs() < 1e-6);
        application.enter();
        assert!((found() - (3.0 / 7.0 + bonus)).abs() < 1e-6);
    }

    #[test]
    fn one_reading_chooses_as_a_new_one_for_each_pass_would() {
        let tree = Tree::new(Box::default());
        let settings = UctSettings::default();
        let mut random = fastrand::Rng::with_seed(0);
        for visits in 1..30 {
            tree.add_child(child(random.f32() * visits as f32, visits));
        }
        let best = |choices: &mut Choices| {
            let root = choices.read(&tree, &settings, Tree::ROOT);
            choices.best(&tree, &settings, root).unwrap().0
        };
        let mut kept = Choices::default();
        let mut taken = Vec::new();
        for _ in 0..100 {
            let id = best(&mut kept);
            assert_eq!(id, best(&mut Choices::default()));
            tree[id].enter();
            taken.push(id);
        }
        assert!(taken.iter().any(|&id| id != taken[0]));
    }
}
