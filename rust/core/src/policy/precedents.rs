//! Which lemmas or clauses earlier proofs applied at goals like the present one.
//!
//! A goal has several keys, from loose to exact. Each key is looked up twice: in the proofs near
//! the theorem, and among its latest occurrences anywhere before it.

use std::ops::Range;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::ColumnId;
use super::chunk::{CHUNK, Chunk, Pair};
use super::features::{Consequent, shape_to};
use super::occurrences::{Bucket, Occurrences};
use super::readings::Readings;
use crate::hash::mix;
use crate::solver::Situation;
use crate::term::{LemmaId, TermId, Terms};

const KEYS: usize = 12;
/// How many kinds of precedent there are.
pub const PRECEDENTS: usize = 2 * KEYS;
/// How many of a key's latest occurrences count.
const LATEST: usize = 24;

/// Evidence of one kind for one column.
#[derive(Clone, Copy, Debug)]
pub struct Precedent {
    pub column: ColumnId,
    pub kind: u32,
    pub strength: f32,
}

pub type Keys = [u32; KEYS];

pub fn keys(terms: &Terms, situation: Situation, last: Consequent) -> Keys {
    let goal = situation.goal.term;
    let parent = situation.ancestry.key(1);
    let Consequent { term: consequent, nesting, shapes } = last;
    let marked = |shape| mix(shape, nesting.min(1));
    let outline = |depth: usize| marked(shapes[depth - 1]);
    let sides = terms.operands(consequent);
    let side =
        |side: Option<&TermId>| mix(outline(1), side.map_or(0, |&side| shape_to(terms, side, 3)));
    let keys = [
        parent,
        mix(parent, outline(2)),
        outline(2),
        outline(3),
        outline(4),
        marked(terms[consequent].shape),
        shape_to(terms, goal, 4),
        terms[goal].shape,
        side(sides.first()),
        side(sides.get(1)),
        mix(situation.ancestry.key(2), outline(1)),
        situation.ancestry.key(3),
    ];
    std::array::from_fn(|kind| mix(keys[kind], kind as u32))
}

fn strength(weight: f32) -> f32 {
    0.2 + 0.4 * weight.ln_1p()
}

/// Every readable proof's pairs of key and column.
pub struct Precedents {
    chunks: Vec<Chunk>,
    occurrences: Occurrences,
    /// It takes the place of any later column, such as [`HYPOTHESIS`](super::chunk::HYPOTHESIS).
    last: ColumnId,
}

/// The same pairs as seen from one theorem, with their strengths.
pub struct Nearby {
    before: LemmaId,
    ranges: FxHashMap<u32, Ranges>,
    columns: Vec<(ColumnId, f32)>,
}

/// Where a key's columns are.
#[derive(Clone, Default)]
struct Ranges {
    near: Range<u32>,
    /// Looked up when first wanted.
    latest: Option<Range<u32>>,
}

impl Nearby {
    fn near(&self, key: u32) -> &[(ColumnId, f32)] {
        self.ranges
            .get(&key)
            .map_or(&[], |found| &self.columns[found.near.start as usize..found.near.end as usize])
    }

    /// The greatest strength that these proofs give any column at `key`.
    pub fn strongest(&self, key: u32) -> f32 {
        self.near(key).iter().fold(0.0, |most, found| found.1.max(most))
    }

    /// Appends the precedents in these proofs as a third group of kinds, and returns a bit for each.
    pub fn find_again(&self, keys: Keys, out: &mut Vec<Precedent>) -> u64 {
        (PRECEDENTS as u32..).zip(keys).fold(0, |kinds, (kind, key)| {
            let found = self.near(key);
            out.extend(found.iter().map(|&(column, strength)| Precedent {
                column,
                kind,
                strength,
            }));
            kinds | u64::from(!found.is_empty()) << kind
        })
    }
}

impl Precedents {
    /// `last` is the highest number that a column may have.
    pub fn new(Readings { chunks, shelf, .. }: Readings, last: ColumnId) -> Self {
        Self { occurrences: Occurrences::new(&chunks, shelf), chunks, last }
    }

    pub fn nearby(
        &self,
        before: LemmaId,
        weighted_proofs: impl Iterator<Item = (LemmaId, f32)>,
    ) -> Nearby {
        let mut pairs = Vec::new();
        for (proof, weight) in weighted_proofs {
            let own = self.chunks[proof.index() / CHUNK].pairs(proof.index() % CHUNK);
            pairs.extend(own.map(|it| (Pair::new(it.key(), it.column().min(self.last)), weight)));
        }
        pairs.sort_unstable_by_key(|&(pair, weight)| (pair, weight.to_bits()));
        let mut nearby = Nearby { before, ranges: FxHashMap::default(), columns: Vec::new() };
        for same_key in pairs.chunk_by(|a, b| a.0.key() == b.0.key()) {
            let start = nearby.columns.len();
            nearby.columns.extend(
                same_key.chunk_by(|a, b| a.0 == b.0).map(|same| {
                    (same[0].0.column(), strength(same.iter().map(|pair| pair.1).sum()))
                }),
            );
            let ranges = Ranges { near: start as u32..nearby.columns.len() as u32, latest: None };
            nearby.ranges.insert(same_key[0].0.key(), ranges);
        }
        nearby
    }

    /// Appends the precedents for `keys`, and returns a bit for each kind that has any.
    #[inline]
    pub fn find(&self, keys: Keys, nearby: &mut Nearby, out: &mut Vec<Precedent>) -> u64 {
        let Nearby { before, ranges, columns } = nearby;
        let mut kinds = 0;
        // All are fetched before any is used, so that their cache misses overlap.
        let known = keys.map(|key| ranges.get(&key).cloned().unwrap_or_default());
        let buckets: [_; KEYS] = std::array::from_fn(|kind| match known[kind].latest {
            Some(_) => Bucket::default(),
            None => self.occurrences.bucket(keys[kind]),
        });
        for (kind, mut found) in (0..).zip(known) {
            let key = keys[kind as usize];
            let bucket = buckets[kind as usize];
            if found.latest.is_none() {
                let start = columns.len();
                let latest = self.occurrences.latest(key, bucket, *before);
                weigh(latest.map(|column| column.min(self.last)), columns);
                found.latest = Some(start as u32..columns.len() as u32);
                // Most keys without any precedent are never met again.
                if columns.len() > start {
                    ranges.insert(key, found.clone());
                }
            }
            for (kind, range) in
                [(kind, found.near), (kind + KEYS as u32, found.latest.unwrap_or_default())]
            {
                kinds |= u64::from(!range.is_empty()) << kind;
                out.extend(
                    columns[range.start as usize..range.end as usize]
                        .iter()
                        .map(|&(column, strength)| Precedent { column, kind, strength }),
                );
            }
        }
        kinds
    }
}

/// Appends the distinct columns among a key's latest occurrences, with their strengths.
fn weigh(occurrences: impl Iterator<Item = ColumnId>, out: &mut Vec<(ColumnId, f32)>) {
    let mut columns: SmallVec<[ColumnId; LATEST]> = occurrences.take(LATEST).collect();
    columns.sort_unstable();
    let weight = 12.0 / (columns.len() + 2) as f32;
    let runs = columns.chunk_by(|a, b| a == b);
    out.extend(runs.map(|same| (same[0], strength(weight * same.len() as f32))));
}
