//! Ways into a formula: by logical rules, and by position.

use crate::term::{TermId, Terms};

/// One way to take a known formula apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Elimination {
    /// From an implication to its consequent.
    Detach,
    /// To a conjunct, or to one direction of an equivalence.
    Part(u8),
    /// From a universal formula to an instance.
    Instantiate,
    /// From a universal formula to its body, with the variable as it is.
    Strip,
    /// From an equation to the same with its sides swapped.
    Flip,
}

const ELIMINATIONS: [Elimination; 7] = [
    Elimination::Detach,
    Elimination::Part(0),
    Elimination::Part(1),
    Elimination::Part(2),
    Elimination::Instantiate,
    Elimination::Strip,
    Elimination::Flip,
];

/// Up to 21 moves, as octal digits from one to seven.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Path(pub u64);

impl Path {
    pub(crate) fn of(only: Elimination) -> Self {
        Self(1 + ELIMINATIONS.iter().position(|&other| other == only).unwrap_or(0) as u64)
    }

    /// `None` if the path would be too long.
    pub(crate) fn then(self, next: Elimination) -> Option<Self> {
        (self.0 < 1 << 60).then(|| Self(self.0 << 3 | Self::of(next).0))
    }

    pub(crate) fn eliminations(self) -> impl Iterator<Item = Elimination> + Clone {
        digits(self.0).map(|digit| ELIMINATIONS[digit])
    }
}

/// The place of a subterm: up to ten operand numbers below seven, on the way down to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Place(pub u32);

impl Place {
    pub const TOP: Self = Self(0);

    /// `None` if that place is too deep, or its operand too far to the right.
    pub fn below(self, operand: usize) -> Option<Self> {
        (self.0 < 1 << 27 && operand < 7).then(|| Self(self.0 << 3 | (operand as u32 + 1)))
    }

    pub fn operands(self) -> impl Iterator<Item = usize> + Clone {
        digits(self.0.into())
    }

    /// The place that lies at `inner` within the subterm here.
    pub fn join(self, inner: Self) -> Option<Self> {
        inner.operands().try_fold(self, Self::below)
    }

    /// This place as the subterm at `outer` sees it, if it lies within that.
    pub fn within(self, outer: Self) -> Option<Self> {
        let mut own = self.operands();
        if !outer.operands().all(|operand| own.next() == Some(operand)) {
            return None;
        }
        own.try_fold(Self::TOP, Self::below)
    }

    pub fn get(self, terms: &Terms, term: TermId) -> Option<TermId> {
        self.operands().try_fold(term, |term, operand| terms.operands(term).get(operand).copied())
    }

    /// `term` with `new` at this place.
    pub fn replace(self, terms: &mut Terms, term: TermId, new: TermId) -> Option<TermId> {
        let Some(first) = self.operands().next() else { return Some(new) };
        let mut operands = smallvec::SmallVec::<[TermId; 6]>::from_slice(terms.operands(term));
        let rest = self.within(Self::TOP.below(first)?)?;
        operands[first] = rest.replace(terms, *operands.get(first)?, new)?;
        Some(terms.rebuilt(term, &operands))
    }
}

/// The octal digits of `word` from the highest, each less one.
fn digits(word: u64) -> impl Iterator<Item = usize> + Clone {
    let count = (64 - word.leading_zeros()).div_ceil(3);
    (0..count).rev().map(move |digit| (word >> (3 * digit) & 7) as usize - 1)
}
