//! New statements laid over a database, which stays frozen and shared.
//!
//! An overlay reads like a file that holds the database up to some position, and then the new
//! text. The statements after that position are hidden, and the new ones take over their numbers.

use super::scope::ActiveScope;
use super::{Database, Diagnostic, LabelId, Source, reader};

/// Where in a database the new statements go.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Position {
    End,
    /// After this statement, once the blocks around it have been closed.
    After(LabelId),
    /// In the place of this assertion, with the hypotheses and `$d` statements in force there.
    Instead(LabelId),
}

impl Position {
    /// Whether the hypothesis `label` of `database` is in force at this position.
    pub fn admits(self, database: &Database, label: LabelId) -> bool {
        let is_earlier = match self {
            Self::End => true,
            Self::After(last) => label <= last,
            Self::Instead(next) => label < next,
        };
        is_earlier && self.keeps(database[label].expires)
    }

    /// Whether a hypothesis that comes earlier, and whose block ends before the statement
    /// `expires`, is in force at this position.
    pub(super) fn keeps(self, expires: LabelId) -> bool {
        match self {
            Self::Instead(label) => label < expires,
            Self::End | Self::After(_) => expires == LabelId::NEVER,
        }
    }
}

impl Database {
    /// This database up to `position`, with the statements of `source` after that. They may reuse
    /// the label of a hypothesis that is no longer in force, and may not include a file.
    ///
    /// # Panics
    ///
    /// If this database is itself an overlay.
    pub fn overlay(&self, position: Position, source: Source) -> Result<Self, Diagnostic> {
        assert!(self.position.is_none(), "an overlay lies on a database that was read whole");
        let outermost = |latest: Option<u32>| {
            let mut chain = std::iter::successors(latest, |&at| self.groups[at as usize].previous);
            chain.find(|&at| self.groups[at as usize].is_outermost)
        };
        let (count, disjoint) = match position {
            Position::End => (self.statement_count(), self.disjoint),
            Position::After(label) => (label.index() + 1, outermost(self[label].disjoint)),
            Position::Instead(label) => (label.index(), self[label].disjoint),
        };
        let floating = self.floating.inherited().partition_point(|label| label.index() < count);
        let database = Self {
            sources: self.sources.prefix(self.sources.len()),
            statements: self.statements.prefix(count),
            labels: self.labels.share(),
            symbols: self.symbols.share(),
            symbol_spans: self.symbol_spans.prefix(self.symbol_count()),
            groups: self.groups.prefix(self.groups.len()),
            floating: self.floating.prefix(floating),
            directives: self.directives.clone(),
            disjoint,
            position: Some(position),
        };
        reader::read_overlay(ActiveScope::at_end_of(database), source)
    }

    /// Where its own statements were put, if this is an overlay.
    pub fn position(&self) -> Option<Position> {
        self.position
    }

    /// How many statements come from the files, and not from an overlay.
    pub fn frozen_count(&self) -> usize {
        self.statements.inherited().len()
    }
}
