//! Substitution, matching and unification, with a trail to undo them.

use smallvec::SmallVec;

use super::{Head, Sort, TermId, Terms};

/// The most steps of one unification. Shared bindings can describe terms of exponential size.
const FUEL: u32 = 1 << 20;

/// A term whose work variable `i` lives in slot `base + i`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Bound {
    pub term: TermId,
    pub base: u32,
}

impl Bound {
    #[inline]
    pub fn new(term: TermId, base: u32) -> Self {
        Self { term, base }
    }

    /// A term without work variables.
    #[inline]
    pub fn ground(term: TermId) -> Self {
        Self { term, base: 0 }
    }
}

const UNBOUND: Bound = Bound { term: TermId(u32::MAX), base: 0 };

/// A state to return to.
#[derive(Clone, Copy)]
pub struct Mark {
    slots: usize,
    trail: usize,
}

#[derive(Clone, Default)]
pub struct Bindings {
    slots: Vec<Bound>,
    trail: Vec<u32>,
    fuel: u32,
    /// The slot of each work variable in the latest [`Bindings::canonical`] term.
    renaming: Vec<u32>,
}

impl Bindings {
    #[inline]
    pub fn mark(&self) -> Mark {
        Mark { slots: self.slots.len(), trail: self.trail.len() }
    }

    #[inline]
    pub fn undo(&mut self, mark: Mark) {
        for slot in self.trail.drain(mark.trail..) {
            self.slots[slot as usize] = UNBOUND;
        }
        self.slots.truncate(mark.slots);
    }

    /// How many slots have been bound since `mark`.
    pub fn bound_since(&self, mark: Mark) -> usize {
        self.trail.len() - mark.trail
    }

    /// Each slot that has been bound since `mark`, with its value.
    pub fn changes_since(&self, mark: Mark) -> Box<[(u32, Bound)]> {
        self.trail[mark.trail..].iter().map(|&slot| (slot, self.slots[slot as usize])).collect()
    }

    /// Goes on to `mark` again, given the changes that led there from the present state.
    pub fn redo(&mut self, mark: Mark, changes: &[(u32, Bound)]) {
        self.slots.resize(mark.slots, UNBOUND);
        for &(slot, value) in changes.iter() {
            self.bind(slot, value);
        }
    }

    /// Makes `count` unbound slots, and returns the first.
    #[inline]
    pub fn fresh(&mut self, count: usize) -> u32 {
        let base = self.slots.len();
        self.slots.resize(base + count, UNBOUND);
        base as u32
    }

    #[inline]
    pub fn value(&self, slot: u32) -> Option<Bound> {
        Some(self.slots[slot as usize]).filter(|value| value.term != UNBOUND.term)
    }

    /// Binds an unbound slot to a value that does not hold it.
    #[inline]
    pub fn bind(&mut self, slot: u32, value: Bound) {
        self.slots[slot as usize] = value;
        self.trail.push(slot);
    }

    /// Follows bindings until the head is not a bound variable. Also gives an unbound one's slot.
    #[inline]
    pub fn resolve(&self, terms: &Terms, mut term: Bound) -> (Bound, Option<u32>) {
        while let Head::Work(_, index) = terms[term.term].head {
            let slot = term.base + u32::from(index);
            match self.value(slot) {
                Some(value) => term = value,
                None => return (term, Some(slot)),
            }
        }
        (term, None)
    }

    /// Makes two terms of one sort equal, in the most general way. Against a ground term this is
    /// matching. After a failure some bindings may remain, to be undone.
    #[inline]
    pub fn unify(&mut self, terms: &Terms, a: Bound, b: Bound) -> bool {
        self.fuel = FUEL;
        self.unify_within_fuel(terms, a, b)
    }

    /// The same, where the variables of `pattern` are unbound and occur in no other term.
    ///
    /// Until a variable of `goal` is bound, none of them can occur in it, so that is not checked.
    #[inline]
    pub fn unify_fresh(&mut self, terms: &Terms, pattern: Bound, goal: Bound) -> bool {
        self.fuel = FUEL;
        self.match_first(terms, pattern, goal, &mut true)
    }

    fn match_first(
        &mut self,
        terms: &Terms,
        pattern: Bound,
        goal: Bound,
        apart: &mut bool,
    ) -> bool {
        let x = &terms[pattern.term];
        let y = &terms[goal.term];
        match (x.head, y.head) {
            (Head::Work(_, index), _)
                if *apart && self.value(pattern.base + u32::from(index)).is_none() =>
            {
                self.bind(pattern.base + u32::from(index), goal);
                true
            }
            (Head::Work(..), _) | (_, Head::Work(..)) => {
                *apart &= !y.open && matches!(x.head, Head::Work(..));
                self.unify_within_fuel(terms, pattern, goal)
            }
            _ if x.head != y.head => false,
            _ => {
                let mut pairs = terms.operands(pattern.term).iter().zip(terms.operands(goal.term));
                pairs.all(|(&x, &y)| {
                    self.match_first(
                        terms,
                        Bound::new(x, pattern.base),
                        Bound::new(y, goal.base),
                        apart,
                    )
                })
            }
        }
    }

    fn unify_within_fuel(&mut self, terms: &Terms, a: Bound, b: Bound) -> bool {
        match (self.resolve(terms, a), self.resolve(terms, b)) {
            ((_, Some(x)), (_, Some(y))) if x == y => true,
            ((_, Some(slot)), (value, _)) | ((value, _), (_, Some(slot))) => {
                let free = !terms[value.term].open || !self.occurs(terms, slot, value);
                if free {
                    self.bind(slot, value);
                }
                free
            }
            ((a, None), (b, None)) => {
                let x = &terms[a.term];
                let y = &terms[b.term];
                if !x.open && !y.open {
                    return a.term == b.term;
                }
                if x.head != y.head || !self.spend() {
                    return false;
                }
                let mut pairs = terms.operands(a.term).iter().zip(terms.operands(b.term));
                pairs.all(|(&x, &y)| {
                    self.unify_within_fuel(terms, Bound::new(x, a.base), Bound::new(y, b.base))
                })
            }
        }
    }

    fn occurs(&mut self, terms: &Terms, slot: u32, within: Bound) -> bool {
        match self.resolve(terms, within) {
            (_, Some(other)) => other == slot,
            (Bound { term, .. }, None) if !terms[term].open => false,
            (Bound { term, base }, None) => {
                !self.spend()
                    || terms
                        .operands(term)
                        .iter()
                        .any(|&x| self.occurs(terms, slot, Bound::new(x, base)))
            }
        }
    }

    #[inline]
    fn spend(&mut self) -> bool {
        self.fuel = self.fuel.saturating_sub(1);
        self.fuel > 0
    }

    /// The rigid variables of `term`. Calls `unbound` on each occurrence of a work variable.
    pub fn variables(
        &self,
        terms: &Terms,
        term: Bound,
        unbound: &mut impl FnMut(u32, Sort),
    ) -> u64 {
        let (Bound { term, base }, slot) = self.resolve(terms, term);
        let node = &terms[term];
        match (slot, node.head) {
            (Some(slot), Head::Work(sort, _)) => unbound(slot, sort),
            _ if node.open => {
                let operands = terms.operands(term).iter();
                return operands
                    .fold(0, |all, &x| all | self.variables(terms, Bound::new(x, base), unbound));
            }
            _ => {}
        }
        node.rigid
    }

    /// How many nodes of `term` are not work variables, and whether any is. Gives up past `limit`.
    #[inline]
    pub fn solid_size(&self, terms: &Terms, term: Bound, limit: usize) -> (usize, bool) {
        let (term, slot) = self.resolve(terms, term);
        let node = &terms[term.term];
        match slot {
            Some(_) => (0, true),
            None if !node.open => (node.size.into(), false),
            None => self.solid_size_of_compound(terms, term, limit),
        }
    }

    #[inline(never)]
    fn solid_size_of_compound(&self, terms: &Terms, term: Bound, limit: usize) -> (usize, bool) {
        let mut size = 1;
        let mut open = false;
        for &operand in terms.operands(term.term) {
            let Some(rest) = limit.checked_sub(size) else { break };
            let part = self.solid_size(terms, Bound::new(operand, term.base), rest);
            (size, open) = (size + part.0, open | part.1);
        }
        (size, open)
    }

    /// Applies the bindings to `term`, and numbers the work variables left in order of occurrence,
    /// so that terms that differ only in those names are equal. `None` past `limit` nodes, or past
    /// 64 work variables.
    pub fn canonical(&mut self, terms: &mut Terms, term: Bound, limit: usize) -> Option<TermId> {
        self.renaming.clear();
        self.rebuild(terms, term, &mut { limit })
    }

    /// The same for several terms, whose work variables are numbered together.
    pub fn canonical_all(
        &mut self,
        terms: &mut Terms,
        all: &[Bound],
        limit: usize,
    ) -> Option<Vec<TermId>> {
        self.renaming.clear();
        all.iter().map(|&term| self.rebuild(terms, term, &mut { limit })).collect()
    }

    /// Replaces every value that has become ground by that ground term, so that no later walk
    /// follows its bindings again. Earlier marks are then no longer good.
    pub fn flatten(&mut self, terms: &mut Terms) {
        let mut is_done = vec![false; self.slots.len()];
        // A value's variables are flattened before it, so each walk is only as deep as one pattern.
        for first in 0..self.slots.len() as u32 {
            let mut pending = vec![(first, false)];
            while let Some((slot, is_ready)) = pending.pop() {
                let Some(value) = self.value(slot).filter(|value| terms[value.term].open) else {
                    continue;
                };
                if is_ready {
                    let ground = self.flat_value(terms, value);
                    self.slots[slot as usize] = ground.map_or(value, Bound::ground);
                } else if !std::mem::replace(&mut is_done[slot as usize], true) {
                    pending.push((slot, true));
                    terms.work_variables(value.term, &mut |number| {
                        pending.push((value.base + u32::from(number), false))
                    });
                }
            }
        }
    }

    /// `term`, if each of its variables is bound to a ground term.
    fn flat_value(&self, terms: &mut Terms, Bound { term, base }: Bound) -> Option<TermId> {
        let node = terms[term];
        match node.head {
            _ if !node.open => Some(term),
            Head::Work(_, number) => {
                Some(self.value(base + u32::from(number))?.term).filter(|&value| !terms[value].open)
            }
            head => {
                let mut operands = SmallVec::<[TermId; 6]>::from_slice(terms.operands(term));
                for operand in &mut operands {
                    *operand = self.flat_value(terms, Bound::new(*operand, base))?;
                }
                Some(terms.intern(head, node.key, &operands))
            }
        }
    }

    /// For each work variable of the latest [`Bindings::canonical`] term, the slot it came from.
    pub fn renaming(&self) -> &[u32] {
        &self.renaming
    }

    fn rebuild(&mut self, terms: &mut Terms, term: Bound, room: &mut usize) -> Option<TermId> {
        let (Bound { term, base }, slot) = self.resolve(terms, term);
        let node = &terms[term];
        if !node.open {
            *room = room.checked_sub(node.size.into())?;
            return Some(term);
        }
        *room = room.checked_sub(1)?;
        let head = node.head;
        let key = node.key;
        if let (Some(slot), Head::Work(sort, old)) = (slot, head) {
            let known = self.renaming.iter().position(|&other| other == slot);
            let new = known.unwrap_or(self.renaming.len()) as u16;
            self.renaming.extend(known.is_none().then_some(slot));
            return match new {
                64.. => None,
                _ if new == old => Some(term),
                _ => Some(terms.intern(Head::Work(sort, new), key, &[])),
            };
        }
        let mut operands = SmallVec::<[TermId; 6]>::from_slice(terms.operands(term));
        let mut changed = false;
        for operand in &mut operands {
            let new = self.rebuild(terms, Bound::new(*operand, base), room)?;
            changed |= std::mem::replace(operand, new) != new;
        }
        Some(if changed { terms.intern(head, key, &operands) } else { term })
    }
}
