//! Each lemma's learned row and traits, in fixed point.
//!
//! Scoring reads hundreds of these for every goal, so it is bound by their size. Integer sums also
//! come out the same in any order, and so on any processor.

use multiversion::multiversion;
use rustc_hash::FxHashMap;

/// Entries are multiples of this, and saturate at 16. Stored weights depend on it.
pub const ROW_UNIT: f32 = 1.0 / 2048.0;
/// The most traits that a lemma or a clause may have.
const MAX_TRAITS: usize = 32;
/// The width of the shipped rows, which gets a loop of its own.
const USUAL_WIDTH: usize = 64;

/// The traits of one column, and then zeros. They fill one line of the processor's cache.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
pub struct Traits([i16; MAX_TRAITS]);

impl Traits {
    #[inline]
    pub fn new<const N: usize>(values: [f32; N]) -> Self {
        let mut entries = [0; MAX_TRAITS];
        entries[..N].copy_from_slice(&values.map(entry));
        Self(entries)
    }

    pub fn values(&self) -> impl Iterator<Item = f32> {
        self.0.iter().map(|&entry| f32::from(entry) * ROW_UNIT)
    }
}

/// The rows of the lemmas or clauses that training saw. A row of zeros for all others follows them,
/// and then the row for using a hypothesis.
pub struct LearnedRows {
    width: usize,
    entries: Vec<i16>,
    places: FxHashMap<u64, u32>,
    zero_place: u32,
}

impl LearnedRows {
    /// `entries` has a row of `width` for each key.
    pub fn new(width: usize, mut entries: Vec<i16>, keys: &[u64], hypothesis: &[f32]) -> Self {
        entries.reserve_exact(2 * width);
        entries.resize(entries.len() + width, 0);
        entries.extend(hypothesis.iter().copied().map(entry));
        let places = keys.iter().copied().zip(0..).collect();
        Self { width, entries, places, zero_place: keys.len() as u32 }
    }

    pub fn width(&self) -> usize {
        self.width
    }

    /// The place of the row for the lemma or clause with this key.
    #[inline]
    pub fn place(&self, key: u64) -> u32 {
        self.places.get(&key).copied().unwrap_or(self.zero_place)
    }

    pub fn hypothesis_place(&self) -> u32 {
        self.zero_place + 1
    }
}

/// Where the two vectors of one column are.
#[derive(Clone, Copy)]
pub struct Places {
    pub traits: u32,
    pub row: u32,
}

/// The part of a query that traits and rows are multiplied by, in fixed point.
#[derive(Default)]
pub struct FixedQuery {
    traits: Traits,
    row: Vec<i16>,
    unit: f32,
}

impl FixedQuery {
    pub fn set(&mut self, traits: &[f32], row: &[f32]) {
        // This keeps every sum within 32 bits.
        let total: f32 = traits.iter().chain(row).map(|value| value.abs()).sum();
        let scale = 32000.0 / total.max(1.0);
        for (entry, value) in self.traits.0.iter_mut().zip(traits) {
            *entry = nearest(value * scale);
        }
        self.row.clear();
        self.row.extend(row.iter().map(|value| nearest(value * scale)));
        self.unit = ROW_UNIT / scale;
    }
}

/// A value as an entry of a vector.
#[inline]
fn entry(value: f32) -> i16 {
    nearest(value / ROW_UNIT)
}

#[inline]
pub fn nearest(value: f32) -> i16 {
    (value + 0.5_f32.copysign(value)) as i16
}

/// Adds to each score the product of the query with the traits and the row at its listed places.
#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
pub fn add_products(
    query: &FixedQuery,
    traits: &[Traits],
    rows: &LearnedRows,
    listed: &[Places],
    scores: &mut [f32],
) {
    #[inline(always)]
    fn product(vector: &[i16], query: &[i16]) -> i32 {
        let terms = vector.iter().zip(query).map(|(&a, &b)| i32::from(a) * i32::from(b));
        terms.fold(0, i32::wrapping_add)
    }
    if rows.width == USUAL_WIDTH {
        // As one vector, the two parts need only one sum across lanes.
        #[inline(always)]
        fn joined(traits: &Traits, row: &[i16]) -> [i16; MAX_TRAITS + USUAL_WIDTH] {
            let mut all = [0; MAX_TRAITS + USUAL_WIDTH];
            all[..MAX_TRAITS].copy_from_slice(&traits.0);
            all[MAX_TRAITS..].copy_from_slice(row);
            all
        }
        let whole_query = joined(&query.traits, &query.row);
        let (rows, _) = rows.entries.as_chunks::<USUAL_WIDTH>();
        for (places, score) in listed.iter().zip(scores) {
            let vector = joined(&traits[places.traits as usize], &rows[places.row as usize]);
            *score += query.unit * product(&vector, &whole_query) as f32;
        }
    } else {
        for (places, score) in listed.iter().zip(scores) {
            let by_traits = product(&traits[places.traits as usize].0, &query.traits.0);
            let by_row = product(&rows.entries[places.row as usize * rows.width..], &query.row);
            *score += query.unit * by_traits.wrapping_add(by_row) as f32;
        }
    }
}
