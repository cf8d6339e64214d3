//! Which proofs use which lemmas or clauses.

use bytemuck::cast_slice;

use super::cache::{Words, words_of};
use super::chunk::ListKind;
use super::readings::Readings;
use crate::term::LemmaId;

pub struct Uses {
    /// In half words: where each proof's list starts among them, and where the last ends. The lists
    /// follow, with the number of each lemma or clause that the proof uses.
    table: Words,
    /// The first proof that does not count.
    end: LemmaId,
    /// By number: how many of all these proofs use it.
    totals: Vec<u32>,
}

/// The words of a table. It repeats what the chunks hold, so that they can stay out of memory.
fn build(readings: &Readings, kind: ListKind) -> Vec<u64> {
    let mut halves = vec![0; readings.count + 1];
    for proof in 0..readings.count {
        halves[proof] = halves.len() as u32;
        halves.extend(readings.list(kind, proof).iter().map(|&word| word as u32));
    }
    halves[readings.count] = halves.len() as u32;
    words_of(readings.count, &halves)
}

impl Uses {
    /// One list of each proof before `end`. All numbers in those lists are below `count`.
    pub fn new(readings: &Readings, kind: ListKind, end: LemmaId, count: usize) -> Self {
        let shelf = readings.shelf.beside(&format!("list {}", kind as usize));
        let table = shelf.load().unwrap_or_else(|| shelf.keep(build(readings, kind)));
        let uses = Self { table, end, totals: Vec::new() };
        Self { totals: tally(uses.between(LemmaId(0), end), count), ..uses }
    }

    /// The lists of the proofs from `start` up to `end`, one after another.
    fn between(&self, start: LemmaId, end: LemmaId) -> &[u32] {
        let halves: &[u32] = cast_slice(&self.table[1..]);
        &halves[halves[start.index()] as usize..halves[end.index()] as usize]
    }

    pub fn of<Id: From<u32>>(&self, proof: LemmaId) -> impl ExactSizeIterator<Item = Id> {
        self.between(proof, LemmaId(proof.0 + 1)).iter().map(|&number| Id::from(number))
    }

    pub fn totals(&self) -> &[u32] {
        &self.totals
    }

    /// By number: how many proofs before `theorem` use it. It counts from the nearer end.
    pub fn counts_before(&self, theorem: LemmaId) -> Vec<u32> {
        let earlier = self.between(LemmaId(0), theorem);
        let later = self.between(theorem, self.end);
        if earlier.len() < later.len() {
            tally(earlier, self.totals.len())
        } else {
            let mut counts = self.totals.clone();
            for &number in later {
                counts[number as usize] -= 1;
            }
            counts
        }
    }
}

/// How often each number below `count` occurs.
fn tally(numbers: &[u32], count: usize) -> Vec<u32> {
    let mut counts = vec![0; count];
    for &number in numbers {
        counts[number as usize] += 1;
    }
    counts
}
