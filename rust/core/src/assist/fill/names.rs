//! Spells the formulas of a draft, with one name for each work variable throughout.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::proof::{Draft, LineId};
use crate::term::{Context, Sort, Theory};

pub(in crate::assist) struct WorkNames<'a> {
    theory: &'a Theory,
    /// By slot.
    names: FxHashMap<u32, String>,
    taken: FxHashSet<String>,
    /// By sort: how a new name starts, and the number of the last one.
    next: FxHashMap<Sort, (String, usize)>,
}

impl<'a> WorkNames<'a> {
    /// New names are like `&W1`.
    pub fn new(theory: &'a Theory) -> Self {
        Self {
            theory,
            names: Default::default(),
            taken: Default::default(),
            next: Default::default(),
        }
    }

    /// Has the new names of `sort` start with `prefix` instead.
    pub fn set_prefix(&mut self, sort: Sort, prefix: String) {
        self.next.insert(sort, (prefix, 0));
    }

    /// Keeps a name that the author wrote, for `slot` if the variable is still free.
    pub fn keep(&mut self, name: &str, slot: Option<u32>) {
        self.taken.insert(name.to_owned());
        if let Some(slot) = slot {
            self.names.entry(slot).or_insert_with(|| name.to_owned());
        }
    }

    /// The formula of `line` without its typecode; `None` if it is too large to build.
    pub fn spell(
        &mut self,
        context: &mut Context,
        draft: &mut Draft,
        line: LineId,
    ) -> Option<String> {
        let theory = self.theory;
        let term = draft.formula(context, line).ok()?;
        let slots = draft.bindings.renaming();
        let mut name = |sort, number: u16| self.name(sort, slots[usize::from(number)]);
        Some(theory.spell_with(&context.terms, term, &mut name))
    }

    /// The formulas of the gaps below `roots`.
    pub fn spell_gaps(
        &mut self,
        context: &mut Context,
        draft: &mut Draft,
        roots: &[LineId],
    ) -> Vec<String> {
        draft.gaps(roots).into_iter().filter_map(|gap| self.spell(context, draft, gap)).collect()
    }

    fn name(&mut self, sort: Sort, slot: u32) -> String {
        while !self.names.contains_key(&slot) {
            let (prefix, number) =
                self.next.entry(sort).or_insert_with(|| (self.theory.work_prefix(sort), 0));
            *number += 1;
            let name = format!("{prefix}{number}");
            if self.taken.insert(name.clone()) {
                self.names.insert(slot, name);
            }
        }
        self.names[&slot].clone()
    }
}
