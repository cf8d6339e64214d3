//! First scores: a query times the row, the traits and the precedents of each lemma or clause.

use super::Precedent;
use super::vectors::Vectors;
use crate::kernel::id_type;
use crate::term::LemmaId;

id_type! {
    /// Something that a policy scores. For lemmas it has the lemma's number. In the clause view the
    /// kinds of move come first, and then the clauses.
    ColumnId
}

impl From<LemmaId> for ColumnId {
    #[inline]
    fn from(lemma: LemmaId) -> Self {
        Self(lemma.0)
    }
}

#[derive(Clone, Copy)]
struct Slot {
    /// A column's number among the vectors, or [`UNSEEN`].
    row: u32,
    /// The score from its precedents. It is zero between calls.
    bonus: f32,
}

const UNSEEN: u32 = u32::MAX;

/// The columns of one theorem's search.
pub struct Columns {
    /// The traits and the learned row of each column met so far.
    vectors: Vectors,
    slots: Vec<Slot>,
    listed: Vec<u32>,
    traits: usize,
    row_width: usize,
}

impl Columns {
    pub fn new(count: usize, traits: usize, row_width: usize) -> Self {
        let slots = vec![Slot { row: UNSEEN, bonus: 0.0 }; count];
        Self {
            vectors: Vectors::new(traits + row_width),
            slots,
            listed: Vec::new(),
            traits,
            row_width,
        }
    }

    /// The traits of a column that has been scored, and then its row.
    pub fn traits(&self, column: ColumnId) -> impl Iterator<Item = f32> {
        self.vectors.get(self.slots[column.index()].row)
    }

    /// Sets `scores` to those of `columns`. `row` and `traits` are asked once about each column.
    #[inline]
    pub fn score<'n, Column: Copy + Into<ColumnId>, const TRAITS: usize>(
        &mut self,
        columns: &[Column],
        query: &[f32],
        precedents: &[Precedent],
        row: impl Fn(Column) -> Option<&'n [i16]>,
        mut traits: impl FnMut(Column) -> [f32; TRAITS],
        scores: &mut Vec<f32>,
    ) {
        let place = |column: Column| column.into().index();
        let (dense, sparse) = query.split_at(self.row_width + self.traits);
        for &Precedent { column, kind, strength } in precedents {
            self.slots[column.index()].bonus += sparse[kind as usize] * strength;
        }
        scores.clear();
        scores.extend(columns.iter().map(|&column| self.slots[place(column)].bonus));
        for precedent in precedents {
            self.slots[precedent.column.index()].bonus = 0.0;
        }

        self.listed.clear();
        self.listed.extend(columns.iter().map(|&column| self.slots[place(column)].row));
        if self.listed.contains(&UNSEEN) {
            // All rows are looked up before any is used, so that their cache misses overlap.
            let unseen =
                self.listed.iter_mut().zip(columns).filter(|(number, _)| **number == UNSEEN);
            let unseen: Vec<_> =
                unseen.map(|(number, &column)| (number, column, row(column))).collect();
            for (number, column, learned) in unseen {
                *number = self.vectors.push(&traits(column), learned.unwrap_or_default());
                self.slots[place(column)].row = *number;
            }
        }
        let (learned, traits) = dense.split_at(self.row_width);
        self.vectors.add_products(&self.listed, traits, learned, scores);
    }
}
