//! A Metamath database as strings of symbols: tokens, scopes, includes and frames.
//!
//! Proofs stay text until something asks for them, so reading costs one pass over the file.

mod diagnostic;
mod directives;
mod fault;
mod layered;
pub mod lexer;
pub mod limits;
mod overlay;
mod reader;
mod scope;

use std::ops::Index;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

pub use diagnostic::{Diagnostic, SourcePlace};
pub use fault::Fault;
pub use layered::Layered;
use layered::LayeredNames;
pub use overlay::Position;

use crate::id_type;

id_type! {
    /// A labelled statement. Ids follow file order, so `a < b` means that `a` comes first.
    LabelId
}

impl LabelId {
    /// It comes after every statement.
    const NEVER: Self = Self(u32::MAX);
}

/// A math symbol. The lowest bit tells variables from constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Symbol(u32);

impl Symbol {
    #[inline]
    pub fn is_variable(self) -> bool {
        self.0 & 1 == 1
    }

    /// A number below [`Database::symbol_count`].
    #[inline]
    pub fn index(self) -> usize {
        (self.0 >> 1) as usize
    }
}

/// A range of bytes in one of a database's files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Span {
    pub file: u32,
    pub start: u32,
    pub end: u32,
}

/// One file of a database.
#[derive(Clone)]
pub struct Source {
    pub path: PathBuf,
    pub text: Vec<u8>,
    /// Where each line starts. The first diagnostic fills it.
    lines: OnceLock<Vec<u32>>,
}

impl Source {
    pub fn new(path: PathBuf, text: Vec<u8>) -> Self {
        Self { path, text, lines: OnceLock::new() }
    }

    /// The number of the line that holds byte `at`, and where that line starts.
    fn line(&self, at: u32) -> (usize, usize) {
        let starts = self.lines.get_or_init(|| {
            let later = memchr::memchr_iter(b'\n', &self.text).map(|newline| newline as u32 + 1);
            std::iter::once(0).chain(later).collect()
        });
        let number = starts.partition_point(|&start| start <= at);
        (number, starts[number - 1] as usize)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Floating,
    Essential,
    Axiom,
    Theorem,
}

/// What an assertion asks of those who apply it.
#[derive(Default)]
pub struct Frame {
    /// The mandatory hypotheses, in file order.
    pub hypotheses: Box<[LabelId]>,
    /// The mandatory `$d` pairs, sorted, each with its lesser symbol first.
    pub disjoint: Box<[(Symbol, Symbol)]>,
}

pub struct Statement {
    pub label: Span,
    pub kind: Kind,
    /// The typecode, then the other symbols.
    pub formula: Box<[Symbol]>,
    /// Empty for a hypothesis.
    pub frame: Frame,
    /// A theorem's text between `$=` and `$.`.
    pub proof: Span,
    /// Where the comment just before the label starts, or else the label.
    pub lead: u32,
    /// The first statement that can no longer cite this one.
    expires: LabelId,
    /// The latest `$d` statement in force.
    disjoint: Option<u32>,
}

impl Statement {
    pub fn is_hypothesis(&self) -> bool {
        matches!(self.kind, Kind::Floating | Kind::Essential)
    }
}

/// A `$d` statement, linked to the one in force before it.
struct DisjointGroup {
    variables: Box<[Symbol]>,
    previous: Option<u32>,
    /// Whether it stands outside all blocks.
    is_outermost: bool,
}

#[derive(Default)]
pub struct Database {
    sources: Layered<Source>,
    statements: Layered<Statement>,
    labels: LayeredNames<LabelId>,
    symbols: LayeredNames<Symbol>,
    symbol_spans: Layered<Span>,
    groups: Layered<DisjointGroup>,
    floating: Layered<LabelId>,
    directives: Vec<Span>,
    /// The latest `$d` statement in force at the end of what has been read.
    disjoint: Option<u32>,
    /// Set in an overlay.
    position: Option<Position>,
}

impl Database {
    /// Reads the file at `path` and all that it includes.
    pub fn open(path: &Path) -> Result<Self, Diagnostic> {
        let text = reader::read_file(path, limits::BYTES).map_err(Diagnostic::nowhere)?;
        Self::from_text(path, text)
    }

    /// Reads `text` as if it were the content of the file at `path`.
    pub fn from_text(path: &Path, text: Vec<u8>) -> Result<Self, Diagnostic> {
        reader::read(Source::new(path.to_owned(), text))
    }

    /// The root file, then the included ones. The text of an overlay is not among them.
    pub fn sources(&self) -> &[Source] {
        self.sources.inherited()
    }

    fn freeze(mut self) -> Self {
        self.statements.freeze();
        self.labels.freeze();
        self.symbols.freeze();
        self.symbol_spans.freeze();
        self.groups.freeze();
        self.floating.freeze();
        self
    }

    pub fn statement_count(&self) -> usize {
        self.statements.len()
    }

    pub fn symbol_count(&self) -> usize {
        self.symbol_spans.len()
    }

    pub fn statements(&self) -> impl Iterator<Item = (LabelId, &Statement)> {
        self.statements.iter().enumerate().map(|(i, statement)| (LabelId::new(i), statement))
    }

    pub fn lookup(&self, label: impl AsRef<[u8]>) -> Option<LabelId> {
        self.labels.get(label.as_ref(), |label| label.index() < self.frozen_count())
    }

    pub fn symbol(&self, name: &str) -> Option<Symbol> {
        self.symbols.get(name.as_bytes(), |_| true)
    }

    pub fn bytes(&self, span: Span) -> &[u8] {
        &self.sources[span.file as usize].text[span.start as usize..span.end as usize]
    }

    pub fn text(&self, span: Span) -> &str {
        str::from_utf8(self.bytes(span)).expect("the reader admits only ASCII")
    }

    pub fn label(&self, id: LabelId) -> &str {
        self.text(self[id].label)
    }

    pub fn symbol_name(&self, symbol: Symbol) -> &str {
        self.text(self.symbol_spans[symbol.index()])
    }

    /// The comment just before a statement, with single spaces between its words.
    pub fn comment(&self, id: LabelId) -> String {
        let Statement { label, lead, .. } = self[id];
        let words = self.text(Span { start: lead, end: label.start, ..label }).split_whitespace();
        words.collect::<Vec<_>>().join(" ")
    }

    /// Where a statement's symbol number `index` stands; past the last, the keyword that follows.
    pub fn symbol_span(&self, id: LabelId, index: usize) -> Span {
        let label = self[id].label;
        let mut lexer = lexer::Lexer::new(&self.sources[label.file as usize].text);
        lexer.at = label.end as usize;
        let token = std::iter::from_fn(|| lexer.token().ok().flatten()).nth(index + 1);
        token.map_or(label, |at| Span { start: at.start as u32, end: at.end as u32, ..label })
    }

    /// Where `symbol` was first declared.
    pub fn declaration(&self, symbol: Symbol) -> Span {
        self.symbol_spans[symbol.index()]
    }

    /// The symbols' names with spaces between them.
    pub fn spell(&self, symbols: &[Symbol]) -> String {
        symbols.iter().map(|&symbol| self.symbol_name(symbol)).collect::<Vec<_>>().join(" ")
    }

    /// Whether the proof of `theorem` may cite `label`.
    #[inline]
    pub fn is_active(&self, label: LabelId, theorem: LabelId) -> bool {
        let is_frozen = |label: LabelId| label.index() < self.frozen_count();
        match self.position {
            _ if label >= theorem => false,
            Some(position) if is_frozen(label) && !is_frozen(theorem) => {
                position.keeps(self[label].expires)
            }
            _ => theorem < self[label].expires,
        }
    }

    /// The `$f` statements that the proof of `theorem` may cite.
    pub fn active_floating(&self, theorem: LabelId) -> impl Iterator<Item = LabelId> {
        self.floating.iter().copied().filter(move |&label| self.is_active(label, theorem))
    }

    /// The variables of each `$d` statement in force at `theorem`, dummies included.
    pub fn disjoint_groups(&self, theorem: LabelId) -> impl Iterator<Item = &[Symbol]> {
        self.groups_from(self[theorem].disjoint)
    }

    fn groups_from(&self, latest: Option<u32>) -> impl Iterator<Item = &[Symbol]> {
        std::iter::successors(latest, |&group| self.groups[group as usize].previous)
            .map(|group| &*self.groups[group as usize].variables)
    }

    /// A report of `fault` that quotes the source at `span`.
    pub fn diagnose<F>(&self, span: Span, fault: F) -> Diagnostic<F> {
        Diagnostic::at(&self.sources[span.file as usize], span, fault)
    }
}

impl Index<LabelId> for Database {
    type Output = Statement;

    #[inline]
    fn index(&self, id: LabelId) -> &Statement {
        &self.statements[id.index()]
    }
}
