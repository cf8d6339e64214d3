//! Each lemma's learned row and traits, in fixed point.
//!
//! Scoring reads hundreds of these for every goal, so it is bound by their size. Integer sums also
//! come out the same in any order, and so on any processor.

use multiversion::multiversion;

/// Entries are multiples of this, and saturate at 16. Stored weights depend on it.
pub const ROW_UNIT: f32 = 1.0 / 2048.0;
/// Vectors are padded to a multiple of this.
const LANES: usize = 32;

pub struct Vectors {
    width: usize,
    entries: Vec<i16>,
    query: Vec<i16>,
}

impl Vectors {
    pub fn new(width: usize) -> Self {
        Self { width: width.next_multiple_of(LANES), entries: Vec::new(), query: Vec::new() }
    }

    /// Adds a vector, and returns its number.
    pub fn push(&mut self, traits: &[f32], learned: &[i16]) -> u32 {
        let start = self.entries.len();
        self.entries.extend(traits.iter().copied().map(entry));
        self.entries.extend_from_slice(learned);
        self.entries.resize(start + self.width, 0);
        (start / self.width) as u32
    }

    /// A vector's entries, traits first.
    pub fn get(&self, number: u32) -> impl Iterator<Item = f32> {
        self.entries[number as usize * self.width..][..self.width]
            .iter()
            .map(|&entry| f32::from(entry) * ROW_UNIT)
    }

    /// Adds to each score the product of its listed vector with the two parts of a query.
    pub fn add_products(
        &mut self,
        listed: &[u32],
        traits: &[f32],
        learned: &[f32],
        scores: &mut [f32],
    ) {
        let query = || traits.iter().chain(learned);
        // This keeps every sum within 32 bits.
        let scale = 32000.0 / query().map(|value| value.abs()).sum::<f32>().max(1.0);
        self.query.clear();
        self.query.extend(query().map(|value| nearest(value * scale)));
        self.query.resize(self.width, 0);
        add_products(&self.entries, listed, &self.query, ROW_UNIT / scale, scores);
    }
}

/// A value as an entry of a vector.
#[inline]
pub fn entry(value: f32) -> i16 {
    nearest(value / ROW_UNIT)
}

#[inline]
pub fn nearest(value: f32) -> i16 {
    (value + 0.5_f32.copysign(value)) as i16
}

#[multiversion(targets("x86_64+avx512f+avx512bw", "x86_64+avx2"))]
fn add_products(entries: &[i16], listed: &[u32], query: &[i16], unit: f32, scores: &mut [f32]) {
    #[inline(always)]
    fn product(vector: &[i16], query: &[i16]) -> f32 {
        let terms = vector.iter().zip(query).map(|(&a, &b)| i32::from(a) * i32::from(b));
        terms.fold(0, i32::wrapping_add) as f32
    }
    let pairs = listed.iter().map(|&number| number as usize).zip(scores);
    // The usual width gets a loop of fixed length.
    if let Ok(query) = <&[i16; 96]>::try_from(query) {
        let (vectors, _) = entries.as_chunks::<96>();
        for (number, score) in pairs {
            *score += unit * product(&vectors[number], query);
        }
    } else {
        for (number, score) in pairs {
            *score += unit * product(&entries[number * query.len()..], query);
        }
    }
}
