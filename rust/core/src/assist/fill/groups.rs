//! Sorts gaps into groups that are solved together, because they share work variables.

use rustc_hash::{FxHashMap, FxHashSet};

use super::instances::asks_for_instance;
use super::{Filling, LinkChoice};
use crate::proof::{Draft, LineId};
use crate::term::{Context, Theory};

pub(super) struct Group {
    pub gaps: Vec<LineId>,
    /// The number of the task's choice that they depend on.
    pub choice: Option<usize>,
}

/// The groups of `gaps`, in the order of the proof. `choices` has those that are not made yet, each
/// with its number.
pub(super) fn groups<'a>(
    context: &Context,
    draft: &Draft,
    gaps: &[LineId],
    choices: impl Iterator<Item = (usize, &'a LinkChoice)>,
) -> Vec<Group> {
    let places: FxHashMap<_, _> = gaps.iter().copied().zip(0_usize..).collect();
    let mut groups = Vec::new();
    let mut chosen = FxHashSet::default();
    for (number, choice) in choices {
        chosen.extend(choice.gaps.iter().copied());
        if places.contains_key(&choice.gaps[0]) {
            groups.push(Group { gaps: choice.gaps.clone(), choice: Some(number) });
        }
    }
    let plain: Vec<_> = gaps.iter().copied().filter(|gap| !chosen.contains(gap)).collect();
    groups
        .extend(split(context, draft, &plain).into_iter().map(|gaps| Group { gaps, choice: None }));
    groups.sort_by_key(|group| places[&group.gaps[0]]);
    groups
}

/// `gaps` in order, with those that share work variables together. The substitution instances that
/// lead a group stand alone, so that they are filled in even if the rest is too hard.
pub(super) fn split(context: &Context, draft: &Draft, gaps: &[LineId]) -> Vec<Vec<LineId>> {
    let slots = gaps.iter().map(|&gap| draft.free_slots(context, draft[gap].formula));
    let mut groups = Vec::new();
    for group in group_by_slots(slots) {
        let mut members: Vec<_> = group.into_iter().map(|at| gaps[at]).collect();
        let is_instance = |gap: &&LineId| asks_for_instance(context, draft, **gap);
        let count = members[..members.len() - 1].iter().take_while(is_instance).count();
        groups.extend(members.drain(..count).map(|gap| vec![gap]));
        groups.push(members);
    }
    groups
}

/// By work variable: the lines whose `$d` conditions depend on it.
pub(super) struct ConditionedLines(FxHashMap<u32, Vec<LineId>>);

impl ConditionedLines {
    pub fn new(theory: &Theory, context: &Context, draft: &Draft, roots: &[LineId]) -> Self {
        let mut lines = FxHashMap::<u32, Vec<LineId>>::default();
        for line in draft.below(roots) {
            for slot in draft.conditioned_slots(theory, context, line) {
                lines.entry(slot).or_default().push(line);
            }
        }
        Self(lines)
    }

    /// The lines whose `$d` conditions depend on how `group` is closed.
    pub fn on(
        &self,
        context: &Context,
        draft: &Draft,
        task: &Filling,
        group: &Group,
    ) -> Vec<LineId> {
        let ways = group.choice.iter().flat_map(|&choice| &task.choices[choice].ways);
        let involved = group.gaps.iter().copied().chain(ways.flatten().map(|link| link.1));
        let slots = involved.flat_map(|line| draft.free_slots(context, draft[line].formula));
        let mut lines: Vec<_> =
            slots.filter_map(|slot| self.0.get(&slot)).flatten().copied().collect();
        lines.sort_unstable();
        lines.dedup();
        lines
    }
}

/// Sorts some items into groups, so that items with a work variable in common are in one group.
///
/// `slots` has the work variables of each item. The result lists items by number, in order.
pub(in crate::assist) fn group_by_slots(
    slots: impl IntoIterator<Item = Vec<u32>>,
) -> Vec<Vec<usize>> {
    // Each item points to an earlier one of its group, or to itself if it is the first.
    fn first(earlier: &mut [usize], mut item: usize) -> usize {
        while earlier[item] != item {
            earlier[item] = earlier[earlier[item]];
            item = earlier[item];
        }
        item
    }
    let mut earlier = Vec::new();
    let mut holders = FxHashMap::default();
    for (item, slots) in slots.into_iter().enumerate() {
        earlier.push(item);
        for slot in slots {
            let holder = *holders.entry(slot).or_insert(item);
            let a = first(&mut earlier, holder);
            let b = first(&mut earlier, item);
            earlier[a.max(b)] = a.min(b);
        }
    }
    let mut groups = vec![Vec::new(); earlier.len()];
    for item in 0..earlier.len() {
        groups[first(&mut earlier, item)].push(item);
    }
    groups.retain(|group| !group.is_empty());
    groups
}
