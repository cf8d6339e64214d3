//! What can be wrong with a database, and how that is shown.

use std::fmt;
use std::ops::Range;
use std::path::{Path, PathBuf};

use annotate_snippets::{AnnotationKind, Level, Origin, Renderer, Snippet};

use super::{Source, Span, limits};

#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Fault {
    #[error("cannot read {}: {cause}", path.display())]
    Unreadable { path: PathBuf, cause: String },
    #[error("{} takes the database past the limit of {} bytes", .0.display(), limits::BYTES)]
    FileTooLarge(PathBuf),
    #[error("{what} are past the limit of {limit}")]
    TooMany { what: &'static str, limit: usize },
    #[error("the file starts with a byte-order mark; Metamath needs plain ASCII")]
    ByteOrderMark,
    #[error("byte 0x{0:02X} is not allowed; Metamath needs printable ASCII, in comments too")]
    IllegalByte(u8),
    #[error("this comment is never closed")]
    UnclosedComment,
    #[error("a comment may not hold `$(`, and its `$)` needs white space on both sides")]
    BadComment,
    #[error("the file ends before this statement does")]
    UnfinishedStatement,
    #[error("expected {expected}, found `{found}`")]
    Unexpected { expected: &'static str, found: String },
    #[error("this block is never closed")]
    UnclosedBlock,
    #[error("there is no block to close")]
    UnopenedBlock,
    #[error("{0} is allowed only outside all blocks")]
    InsideBlock(&'static str),
    #[error("`{0}` is not a valid label: use letters, digits, `-`, `_` and `.`")]
    IllegalLabel(String),
    #[error("`{0}` is already in use as a label")]
    LabelTaken(String),
    #[error("`{0}` is already declared as a math symbol")]
    SymbolTaken(String),
    #[error("`{0}` is not a declared constant or an active variable")]
    UndeclaredSymbol(String),
    #[error("variable `{0}` has no active $f statement")]
    Untyped(String),
    #[error("variable `{0}` already has an active $f statement")]
    AlreadyTyped(String),
    #[error("variable `{0}` appears twice in this $d statement")]
    RepeatedVariable(String),

    #[error("the proof is empty")]
    EmptyProof,
    #[error("there is no statement labelled `{0}`")]
    UnknownLabel(String),
    #[error("`{0}` does not come before this theorem")]
    LaterLabel(String),
    #[error("hypothesis `{0}` belongs to a block that has ended")]
    InactiveHypothesis(String),
    #[error("mandatory hypothesis `{0}` may not be listed between the parentheses")]
    ListedMandatory(String),
    #[error("malformed compressed proof: {0}")]
    BadCompression(&'static str),
    #[error("`{label}` needs {needed} entries on the stack, which holds {found}")]
    StackUnderflow { label: String, needed: usize, found: usize },
    #[error("hypothesis `{hypothesis}` of `{label}` needs `{needed}`, but is given `{found}`")]
    Mismatch { label: String, hypothesis: String, needed: String, found: String },
    #[error("`{label}` needs `$d {} {}`, which is missing", pair[0], pair[1])]
    MissingDisjoint { label: String, pair: [String; 2] },
    #[error("`{label}` needs `$d {} {}`, but both would hold `{shared}`", pair[0], pair[1])]
    SharedVariable { label: String, pair: [String; 2], shared: String },
    #[error("`$d {0} {1}` would weaken the theorem")]
    WeakeningDisjoint(String, String),
    #[error("the proof leaves {0} entries on the stack, not one")]
    Leftover(usize),
    #[error("the proof ends in `{0}`, which is not the theorem")]
    WrongConclusion(String),
    #[error("the proof's formulas are past the limit of {} symbols in all", limits::PROOF)]
    ProofTooLarge,

    #[error("the prover cannot use this grammar: {0}")]
    UnusableGrammar(&'static str),
    /// `at` counts the symbols that do parse.
    #[error("no earlier syntax axioms parse this formula as `{sort}`: {}", stop(found))]
    Unparsable { sort: String, at: usize, found: Option<String> },
    #[error("the grammar is ambiguous: `{0}` has more than one parse tree")]
    Ambiguous(String),
    #[error("this formula is nested more than {0} deep")]
    TooDeep(usize),

    #[error("{0}")]
    Worksheet(String),
}

fn stop(found: &Option<String>) -> String {
    found
        .as_ref()
        .map_or("it ends too early".into(), |symbol| format!("`{symbol}` cannot come here"))
}

impl Fault {
    /// Refuses a `count` of `what` that is past `limit`.
    pub(crate) fn cap(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count > limit { Err(Self::TooMany { what, limit }) } else { Ok(()) }
    }

    pub(super) fn unreadable(path: &Path, cause: &std::io::Error) -> Self {
        Self::Unreadable { path: path.to_owned(), cause: cause.to_string() }
    }
}

/// The most bytes of a line that a diagnostic keeps on each side of its place.
const QUOTED: usize = 200;

/// A fault with its place. It keeps a copy of the line, so it outlives the database.
#[derive(Clone, Debug, thiserror::Error)]
pub struct Diagnostic {
    pub fault: Box<Fault>,
    pub place: Option<Box<Place>>,
}

#[derive(Clone, Debug)]
pub struct Place {
    pub path: PathBuf,
    pub line: usize,
    pub column: usize,
    /// The theorem whose proof is at fault.
    pub theorem: Option<String>,
    source: String,
    highlight: Range<usize>,
}

impl Diagnostic {
    pub fn nowhere(fault: Fault) -> Self {
        Self { fault: Box::new(fault), place: None }
    }

    pub fn at(source: &Source, span: Span, fault: Fault) -> Self {
        let ((line, line_start), at) = (source.line(span.start), span.start as usize);
        let from = line_start.max(at.saturating_sub(QUOTED));
        let after = source.text[at..].iter().take(QUOTED);
        let to = at + after.take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
        // One character for each byte keeps the offsets, and control codes off the terminal.
        let visible = |&byte: &u8| match byte {
            b'\t' | b'\r' | 0x0C => ' ',
            b' '..=b'~' => char::from(byte),
            _ => '?',
        };
        let place = Place {
            path: source.path.clone(),
            line,
            column: at - line_start + 1,
            theorem: None,
            source: source.text[from..to].iter().map(visible).collect(),
            highlight: at - from..to.min(span.end as usize) - from,
        };
        Self { fault: Box::new(fault), place: Some(Box::new(place)) }
    }

    pub(crate) fn in_proof_of(mut self, theorem: &str) -> Self {
        if let Some(place) = &mut self.place {
            place.theorem = Some(theorem.to_owned());
        }
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(place) = &self.place else { return self.fault.fmt(out) };
        let note = place.theorem.as_ref().map(|theorem| format!("in the proof of {theorem}"));
        let snippet = Snippet::source(place.source.as_str())
            .line_start(place.line)
            .annotation(AnnotationKind::Primary.span(place.highlight.clone()).label(note));
        let title = Level::ERROR.no_name().primary_title(self.fault.to_string());
        let path = place.path.to_string_lossy();
        // A snippet works out the column itself, which is wrong if its line has been cut.
        let group = match place.column - 1 == place.highlight.start {
            true => title.element(snippet.path(path)),
            false => {
                let origin = Origin::path(path).line(place.line).char_column(place.column);
                title.element(snippet).element(origin)
            }
        };
        out.write_str(&Renderer::plain().render(&[group]))
    }
}
