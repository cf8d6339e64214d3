//! Hereditarily finite sets, stored so that equal sets have equal ids.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::kernel::id_type;

id_type! {
    /// A set of a [`Universe`].
    SetId
}

pub type Members = SmallVec<[SetId; 12]>;

struct StoredSet {
    /// In the order of their ids.
    members: Members,
    /// Its components, if it is an ordered pair.
    components: Option<[SetId; 2]>,
}

#[derive(Default)]
pub struct Universe {
    sets: Vec<StoredSet>,
    ids: FxHashMap<Members, SetId>,
    /// The ordered pairs that have been asked for.
    pairs: FxHashMap<[SetId; 2], SetId>,
}

impl Universe {
    pub fn set(&mut self, members: impl IntoIterator<Item = SetId>) -> SetId {
        let mut members: Members = members.into_iter().collect();
        members.sort_unstable();
        members.dedup();
        if let Some(&id) = self.ids.get(&members) {
            return id;
        }
        let id = SetId::new(self.sets.len());
        let components = self.decode(&members);
        self.ids.insert(members.clone(), id);
        self.sets.push(StoredSet { members, components });
        id
    }

    /// Reads `{ { a } , { a , b } }` as the pair of `a` and `b`.
    fn decode(&self, members: &[SetId]) -> Option<[SetId; 2]> {
        let (first, second) = match *members {
            [only] => (self.members(only), self.members(only)),
            [first, second] => (self.members(first), self.members(second)),
            _ => return None,
        };
        match (first, second) {
            (&[a], &[b]) if a == b => Some([a, a]),
            (&[a], &[b, c]) | (&[b, c], &[a]) if a == b => Some([a, c]),
            (&[a], &[b, c]) | (&[b, c], &[a]) if a == c => Some([a, b]),
            _ => None,
        }
    }

    pub fn members(&self, set: SetId) -> &[SetId] {
        &self.sets[set.index()].members
    }

    pub fn contains(&self, set: SetId, member: SetId) -> bool {
        self.members(set).binary_search(&member).is_ok()
    }

    pub fn pair(&mut self, a: SetId, b: SetId) -> SetId {
        if let Some(&pair) = self.pairs.get(&[a, b]) {
            return pair;
        }
        let parts = [self.set([a]), self.set([a, b])];
        let pair = self.set(parts);
        self.pairs.insert([a, b], pair);
        pair
    }

    pub fn components(&self, pair: SetId) -> Option<[SetId; 2]> {
        self.sets[pair.index()].components
    }

    /// Those members of a set that are ordered pairs.
    pub fn pairs(&self, set: SetId) -> impl Iterator<Item = [SetId; 2]> {
        self.members(set).iter().filter_map(|&member| self.components(member))
    }

    /// The set of some ordered pairs.
    pub fn relation(&mut self, pairs: impl IntoIterator<Item = [SetId; 2]>) -> SetId {
        let members: Members = pairs.into_iter().map(|[a, b]| self.pair(a, b)).collect();
        self.set(members)
    }

    /// The value of a function, if there is exactly one.
    pub fn apply(&self, function: SetId, argument: SetId) -> Option<SetId> {
        let mut values = self.pairs(function).filter(|pair| pair[0] == argument);
        let [_, value] = values.next()?;
        if values.next().is_none() { Some(value) } else { None }
    }

    /// Von Neumann's ordinal with so many members, which set.mm writes `(/)`, `1o`, `2o` and so on.
    pub fn ordinal(&mut self, size: usize) -> SetId {
        let mut members = Members::new();
        for _ in 0..size {
            members.push(self.set(members.clone()));
        }
        self.set(members)
    }
}

#[test]
fn a_set_is_a_pair_exactly_if_it_is_built_as_one() {
    let mut universe = Universe::default();
    let points = [0, 1, 2].map(|size| universe.ordinal(size));
    let mut subsets = |members: &[SetId]| -> Vec<SetId> {
        let chosen = |bits: usize| (0..members.len()).filter(move |place| bits >> place & 1 == 1);
        (0..1 << members.len()).map(|it| universe.set(chosen(it).map(|at| members[at]))).collect()
    };
    let sets = subsets(&points);
    let families = subsets(&sets);
    let mut built = FxHashMap::default();
    for a in points {
        for b in points {
            built.insert(universe.pair(a, b), [a, b]);
        }
    }
    for family in families {
        assert_eq!(universe.components(family), built.get(&family).copied());
    }
}
