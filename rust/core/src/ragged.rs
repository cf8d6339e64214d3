//! Rows of different lengths in one vector, the form in which batches cross into NumPy.

#[derive(Clone, Debug, PartialEq)]
pub struct Ragged<T> {
    values: Vec<T>,
    /// Row `i` runs from `offsets[i]` to `offsets[i + 1]`.
    offsets: Vec<usize>,
}

impl<T> Default for Ragged<T> {
    fn default() -> Self {
        Self { values: Vec::new(), offsets: vec![0] }
    }
}

impl<T> Ragged<T> {
    /// `None` unless the offsets rise from zero to the number of values.
    pub fn from_parts(values: Vec<T>, offsets: Vec<usize>) -> Option<Self> {
        let spans = offsets.first() == Some(&0) && offsets.last() == Some(&values.len());
        (spans && offsets.is_sorted()).then_some(Self { values, offsets })
    }

    /// No rows yet, but room for this many rows of this mean length.
    pub fn with_room(rows: usize, length: usize) -> Self {
        let mut offsets = Vec::with_capacity(rows + 1);
        offsets.push(0);
        Self { values: Vec::with_capacity(rows * length), offsets }
    }

    pub fn into_parts(self) -> (Vec<T>, Vec<usize>) {
        (self.values, self.offsets)
    }

    pub fn clear(&mut self) {
        self.values.clear();
        self.offsets.truncate(1);
    }

    #[inline]
    pub fn push(&mut self, row: impl IntoIterator<Item = T>) {
        self.values.extend(row);
        self.offsets.push(self.values.len());
    }

    #[inline]
    pub fn push_slice(&mut self, row: &[T])
    where
        T: Copy,
    {
        self.values.extend_from_slice(row);
        self.offsets.push(self.values.len());
    }

    /// Adds the row that `write` appends to the values.
    #[inline]
    pub fn push_with(&mut self, write: impl FnOnce(&mut Vec<T>)) {
        write(&mut self.values);
        self.offsets.push(self.values.len());
    }

    pub fn offsets(&self) -> &[usize] {
        &self.offsets
    }

    pub fn values(&self) -> &[T] {
        &self.values
    }

    #[inline]
    pub fn row(&self, index: usize) -> &[T] {
        &self.values[self.offsets[index]..self.offsets[index + 1]]
    }

    pub fn rows(&self) -> impl ExactSizeIterator<Item = &[T]> {
        self.offsets.windows(2).map(|ends| &self.values[ends[0]..ends[1]])
    }
}

impl<T, Row: IntoIterator<Item = T>> FromIterator<Row> for Ragged<T> {
    fn from_iter<Rows: IntoIterator<Item = Row>>(rows: Rows) -> Self {
        let mut ragged = Self::default();
        for row in rows {
            ragged.push(row);
        }
        ragged
    }
}
