//! The proof worksheets (`.mmp`) of mmj2, yamma and mmt1. `docs/worksheets.md` has their grammar.
//!
//! `parse` reads the text into steps and directives. `unify` turns the steps into a draft, with
//! `matching` for their lists of hypotheses. `sheet` lays the theorem over the database where
//! `place` says, and fills the draft. `print` writes the draft back over the text, so that all
//! that did not change stays as it was. `editing` serves an editor, which asks about one step at
//! a time, in a text that may have faults.

mod editing;
mod matching;
mod parse;
mod place;
mod print;
mod sheet;
mod statement;
mod unify;

use std::ops::Range;

pub use editing::StepSummary;
pub use sheet::Sheet;

use crate::database::{Diagnostic, Fault, Source, Span};
use crate::term::SyntaxFault;

#[derive(Clone, Debug, thiserror::Error)]
pub enum WorksheetFault {
    #[error(transparent)]
    Syntax(#[from] SyntaxFault),
    #[error("{0}")]
    Other(String),
}

/// The faults of one worksheet, in the order in which they were found.
pub type WorksheetFaults = Vec<Diagnostic<WorksheetFault>>;

type Checked<T> = Result<T, Diagnostic<WorksheetFault>>;

/// Some bytes of the worksheet.
type Word = Range<usize>;

/// The editor that a worksheet was written for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Dialect {
    Mmj2,
    Yamma,
    Mmt1,
}

struct WorksheetStep {
    /// `name:hyps:ref`, with its marks. It is empty for a `qed` that the text leaves out.
    prefix: Word,
    is_hypothesis: bool,
    /// Without marks. A step that the text leaves unnamed gets a new name.
    name: String,
    /// The steps that it names, with `None` for each `?` or empty place.
    hypotheses: Vec<Option<Word>>,
    /// A label, `#` and the name of an earlier step, or nothing.
    reference: Word,
    /// The lemmas to try, which an open step may list after a `?` in that place.
    hints: Vec<Word>,
    /// With its typecode; it may be left out.
    formula: Vec<Word>,
}

impl WorksheetStep {
    fn end(&self) -> usize {
        self.formula.last().unwrap_or(&self.prefix).end
    }
}

/// Where a new theorem is to go: `LOC_AFTER=` or one of the `$locateafter` keywords, and its value.
struct Location {
    keyword: Word,
    value: Word,
}

pub struct Worksheet {
    source: Source,
    text: String,
    dialect: Dialect,
    /// The theorem's label, if the text gives one.
    theorem: Option<Word>,
    location: Option<Location>,
    steps: Vec<WorksheetStep>,
    /// The number of the step that states the theorem.
    goal: usize,
    disjoint: Vec<Vec<Word>>,
    /// Its first comment, which describes the theorem.
    description: Option<Word>,
    /// An earlier proof, from `$=` to `$.`.
    proof: Option<Range<usize>>,
    /// Where the closing `$)` starts, if there is one.
    end: Option<usize>,
}

impl Worksheet {
    fn word(&self, word: &Word) -> &str {
        &self.text[word.clone()]
    }

    /// The hypotheses and then the goal.
    fn statement(&self) -> impl Iterator<Item = (usize, &WorksheetStep)> {
        let hypotheses = self.steps.iter().enumerate().filter(|(_, step)| step.is_hypothesis);
        hypotheses.chain([(self.goal, &self.steps[self.goal])])
    }

    fn fault(&self, at: &Word, fault: impl Into<SyntaxFault>) -> Diagnostic<WorksheetFault> {
        self.diagnose(at, WorksheetFault::Syntax(fault.into()))
    }

    fn unexpected(&self, at: &Word, expected: &'static str) -> Diagnostic<WorksheetFault> {
        self.fault(at, Fault::Unexpected { expected, found: self.word(at).into() })
    }

    fn error(&self, at: &Word, message: impl Into<String>) -> Diagnostic<WorksheetFault> {
        self.diagnose(at, WorksheetFault::Other(message.into()))
    }

    fn diagnose(&self, at: &Word, fault: WorksheetFault) -> Diagnostic<WorksheetFault> {
        let span = Span { file: 0, start: at.start as u32, end: at.end as u32 };
        Diagnostic::at(&self.source, span, fault)
    }
}

/// The part of a work variable before its number: `&W` of `&W1`, or `ph$` of mmt1's `ph$1`.
fn work_prefix(word: &str) -> Option<&str> {
    let prefix = word.trim_end_matches(|character: char| character.is_ascii_digit());
    let is_prefix = matches!(prefix.as_bytes(), [b'&', b'A'..=b'Z'] | [_, .., b'$']);
    (is_prefix && prefix.len() < word.len()).then_some(prefix)
}
