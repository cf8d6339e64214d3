//! First scores: a query times the row, the traits and the precedents of each lemma or clause.

use super::Precedent;
use super::vectors::{FixedQuery, LearnedRows, Places, Traits, add_products};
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
    /// Both are [`UNSEEN`] until the column is first scored.
    places: Places,
    /// The score from its precedents. It is zero between calls.
    bonus: f32,
}

const UNSEEN: u32 = u32::MAX;

/// The columns of one theorem's search.
pub struct Columns<'a> {
    rows: &'a LearnedRows,
    /// Those of each column met so far.
    traits: Vec<Traits>,
    trait_count: usize,
    slots: Vec<Slot>,
    listed: Vec<Places>,
    query: FixedQuery,
}

impl<'a> Columns<'a> {
    pub fn new(count: usize, trait_count: usize, rows: &'a LearnedRows) -> Self {
        let unseen = Slot { places: Places { traits: UNSEEN, row: UNSEEN }, bonus: 0.0 };
        Self {
            rows,
            traits: Vec::with_capacity(count),
            trait_count,
            slots: vec![unseen; count],
            listed: Vec::new(),
            query: FixedQuery::default(),
        }
    }

    /// The traits of a column that has been scored.
    pub fn traits(&self, column: ColumnId) -> impl Iterator<Item = f32> {
        self.traits[self.slots[column.index()].places.traits as usize].values()
    }

    /// Sets `scores` to those of `columns`. `row` and `traits` are asked once about each column.
    #[inline]
    pub fn score<Column: Copy + Into<ColumnId>, const TRAITS: usize>(
        &mut self,
        columns: &[Column],
        query: &[f32],
        precedents: &[Precedent],
        row: impl Fn(Column) -> u32,
        traits: impl Fn(Column) -> [f32; TRAITS],
        scores: &mut Vec<f32>,
    ) {
        let (for_row, rest) = query.split_at(self.rows.width());
        let (for_traits, for_precedents) = rest.split_at(self.trait_count);
        for &Precedent { column, kind, strength } in precedents {
            self.slots[column.index()].bonus += for_precedents[kind as usize] * strength;
        }
        scores.resize(columns.len(), 0.0);
        self.listed.resize(columns.len(), Places { traits: UNSEEN, row: UNSEEN });
        let mut has_unseen = false;
        for ((&column, score), places) in columns.iter().zip(&mut *scores).zip(&mut self.listed) {
            let slot = self.slots[column.into().index()];
            *score = slot.bonus;
            *places = slot.places;
            has_unseen |= slot.places.row == UNSEEN;
        }
        for precedent in precedents {
            self.slots[precedent.column.index()].bonus = 0.0;
        }

        if has_unseen {
            // Rows are looked up in a loop of their own, so that its cache misses overlap.
            let mut unseen = Vec::new();
            for (places, &column) in self.listed.iter_mut().zip(columns) {
                if places.row == UNSEEN {
                    unseen.push((places, column));
                }
            }
            for (places, column) in &mut unseen {
                places.row = row(*column);
            }
            for (places, column) in unseen {
                places.traits = self.traits.len() as u32;
                self.traits.push(Traits::new(traits(column)));
                self.slots[column.into().index()].places = *places;
            }
        }
        self.query.set(for_traits, for_row);
        add_products(&self.query, &self.traits, self.rows, &self.listed, scores);
    }
}
