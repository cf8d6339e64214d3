//! Looks for a proof that does without some of its axioms, however long that is.

use super::{Improver, Window};
use crate::database::LabelId;
use crate::workspace::axioms::count_beyond;

impl Improver<'_, '_> {
    /// Drops the axiom `only`, or else all that it can. Those that go stay forbidden.
    pub fn drop_axioms(&mut self, only: Option<LabelId>) {
        let axioms = self.graph.axioms;
        let theory = self.graph.theory;
        self.find_all_shortcuts();
        for round in 0..self.settings.rounds {
            let mut wanted: Vec<_> = axioms.members(&self.size.axioms).collect();
            wanted.retain(|&axiom| only.is_none_or(|only| only == axiom));
            // An axiom that few of the proof's lemmas depend on is the easiest to remove.
            wanted.sort_by_cached_key(|&axiom| {
                let live = self.graph.labels.iter().filter(|label| label.uses > 0);
                (live.filter(|label| axioms.contains(label.axioms, axiom)).count(), !axiom.0)
            });
            if wanted.is_empty() {
                return;
            }
            for axiom in wanted.into_iter().take(2 + round as usize) {
                if round > 0 && self.is_out_of_searches() || self.is_over() {
                    return;
                } else if !axioms.contains(&self.size.axioms, axiom) {
                    continue;
                }
                let before = self.snapshot();
                let forbidden = self.graph.context.forbidden.clone();
                let allowed = self.size.axioms.clone();
                let is_out =
                    |set: &[u64]| axioms.contains(set, axiom) || count_beyond(set, &allowed) > 0;
                self.graph.context.forbid_where(|lemma| is_out(axioms.of(theory[lemma].label)));
                self.ban(|_, set| is_out(set));
                if !self.evict() && !self.search_around_bans(round) {
                    self.restore(before);
                    self.graph.context.forbidden = forbidden;
                }
                self.ban(|_, _| false);
            }
        }
    }

    /// Searches for each step that rests on a banned label, from the lowest up, until none does.
    fn search_around_bans(&mut self, round: u32) -> bool {
        let mut failures = 0;
        for node in self.size.order.clone() {
            if self.is_out_of_searches() || failures > 2 + round {
                break;
            } else if self.blocked(None)[node.index()] {
                let size = self.random.usize(1..=self.settings.window);
                if !self.search_window(
                    Window { top: node, size, forbids: false },
                    4 * self.passes(round),
                ) {
                    failures += 1;
                } else if self.evict() {
                    return true;
                }
            }
        }
        false
    }
}
