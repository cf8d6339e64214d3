//! What can be wrong with a database or a proof.

use std::path::{Path, PathBuf};

use super::limits;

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
    #[error("malformed proof step: {0}")]
    BadStep(&'static str),
    #[error("`{label}` has no hypothesis `{target}`, or another step is for it")]
    WrongTarget { label: String, target: String },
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
}

impl Fault {
    /// Refuses a `count` of `what` that is past `limit`.
    pub fn cap(count: usize, limit: usize, what: &'static str) -> Result<(), Self> {
        if count > limit { Err(Self::TooMany { what, limit }) } else { Ok(()) }
    }

    pub(super) fn unreadable(path: &Path, cause: &std::io::Error) -> Self {
        Self::Unreadable { path: path.to_owned(), cause: cause.to_string() }
    }
}
