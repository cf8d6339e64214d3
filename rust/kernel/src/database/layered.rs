//! Collections that an overlay can extend without copying them.

use std::ops::{Index, IndexMut};
use std::sync::Arc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// A list that starts with the first entries of a shared, frozen list, and goes on with its own.
pub struct Layered<T> {
    frozen: Arc<Vec<T>>,
    /// How many entries of `frozen` belong to this list.
    inherited: usize,
    own: Vec<T>,
}

impl<T> Default for Layered<T> {
    fn default() -> Self {
        Vec::new().into()
    }
}

/// A list whose entries are all frozen.
impl<T> From<Vec<T>> for Layered<T> {
    fn from(entries: Vec<T>) -> Self {
        Self { inherited: entries.len(), frozen: Arc::new(entries), own: Vec::new() }
    }
}

impl<T> Layered<T> {
    /// Freezes a list that inherits nothing, so that others can share it.
    pub(super) fn freeze(&mut self) {
        *self = std::mem::take(&mut self.own).into();
    }

    /// A new list that shares the first `count` frozen entries of this one.
    pub fn prefix(&self, count: usize) -> Self {
        assert!(count <= self.inherited, "only frozen entries can be shared");
        Self { frozen: Arc::clone(&self.frozen), inherited: count, own: Vec::new() }
    }

    pub fn push(&mut self, entry: T) {
        self.own.push(entry);
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.inherited + self.own.len()
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The entries that are shared.
    #[inline]
    pub fn inherited(&self) -> &[T] {
        &self.frozen[..self.inherited]
    }

    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &T> + Clone {
        self.inherited().iter().chain(&self.own)
    }

    #[inline]
    pub fn get(&self, index: usize) -> Option<&T> {
        (index < self.len()).then(|| &self[index])
    }
}

impl<T> Index<usize> for Layered<T> {
    type Output = T;

    #[inline]
    fn index(&self, index: usize) -> &T {
        if index < self.inherited { &self.frozen[index] } else { &self.own[index - self.inherited] }
    }
}

/// Only a list's own entries can be changed.
impl<T> IndexMut<usize> for Layered<T> {
    fn index_mut(&mut self, index: usize) -> &mut T {
        &mut self.own[index - self.inherited]
    }
}

type NameMap<T> = FxHashMap<SmallVec<[u8; 16]>, T>;

/// A table of names over a shared, frozen one.
pub(super) struct LayeredNames<T> {
    frozen: Arc<NameMap<T>>,
    own: NameMap<T>,
}

impl<T> Default for LayeredNames<T> {
    fn default() -> Self {
        Self { frozen: Arc::default(), own: NameMap::default() }
    }
}

impl<T: Copy> LayeredNames<T> {
    pub fn freeze(&mut self) {
        self.frozen = Arc::new(std::mem::take(&mut self.own));
    }

    /// A new table with the same frozen names.
    pub fn share(&self) -> Self {
        Self { frozen: Arc::clone(&self.frozen), own: NameMap::default() }
    }

    /// The value of one of its own names, or else of a frozen one if that `is_visible`.
    #[inline]
    pub fn get(&self, name: &[u8], is_visible: impl Fn(&T) -> bool) -> Option<T> {
        self.own.get(name).copied().or_else(|| self.frozen.get(name).copied().filter(is_visible))
    }

    pub fn insert(&mut self, name: &[u8], value: T) {
        self.own.insert(name.into(), value);
    }
}
