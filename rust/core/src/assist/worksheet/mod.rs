//! The proof worksheets (`.mmp`) of mmj2 and yamma.
//!
//! `parse` reads the text into items, `sheet` turns those into a draft, and `print` writes the
//! draft back over the text, so that all that did not change stays as it was.

mod parse;
mod print;
mod sheet;

use std::ops::Range;

pub use sheet::Sheet;

use crate::database::{Database, Diagnostic, Fault, Source, Span};
use crate::term::SyntaxFault;
use crate::term::conventions::MATHBOX_HEADER;

#[derive(Clone, Debug, thiserror::Error)]
pub enum WorksheetFault {
    #[error(transparent)]
    Syntax(#[from] SyntaxFault),
    #[error("{0}")]
    Other(String),
}

/// Some bytes of the worksheet.
type Word = Range<usize>;

struct Step {
    /// `name:hyps:ref`, with its marks.
    prefix: Word,
    is_hypothesis: bool,
    name: Word,
    /// The steps that it names, without any `?`.
    hypotheses: Vec<Word>,
    reference: Word,
    /// With its typecode; it may be left out.
    formula: Vec<Word>,
}

impl Step {
    fn end(&self) -> usize {
        self.formula.last().unwrap_or(&self.prefix).end
    }
}

pub struct Worksheet {
    source: Source,
    text: String,
    theorem: Word,
    /// The statement that a new theorem comes after.
    after: Option<Word>,
    /// The last is `qed`.
    steps: Vec<Step>,
    disjoint: Vec<Vec<Word>>,
    /// An earlier `$=` item, which is dropped.
    proof: Option<Range<usize>>,
    /// Where the closing `$)` starts, if there is one.
    end: Option<usize>,
}

impl Worksheet {
    pub fn theorem(&self) -> &str {
        self.word(&self.theorem)
    }

    fn word(&self, word: &Word) -> &str {
        &self.text[word.clone()]
    }

    fn fault(&self, at: &Word, fault: impl Into<SyntaxFault>) -> Diagnostic<WorksheetFault> {
        self.diagnose(at, WorksheetFault::Syntax(fault.into()))
    }

    fn diagnose(&self, at: &Word, fault: WorksheetFault) -> Diagnostic<WorksheetFault> {
        Diagnostic::at(
            &self.source,
            Span { file: 0, start: at.start as u32, end: at.end as u32 },
            fault,
        )
    }

    fn error(&self, at: &Word, message: impl Into<String>) -> Diagnostic<WorksheetFault> {
        self.diagnose(at, WorksheetFault::Other(message.into()))
    }

    /// The label of a hypothesis of a new theorem.
    fn hypothesis_label(&self, step: &Step) -> String {
        match self.word(&step.reference) {
            "" => format!("{}.{}", self.theorem(), self.word(&step.name)),
            label => label.to_owned(),
        }
    }

    /// `database` with the worksheet's theorem in its place; `None` if it is there already.
    pub fn extend(
        &self,
        database: &Database,
    ) -> Result<Option<Database>, Diagnostic<WorksheetFault>> {
        if database.lookup(self.theorem()).is_some() {
            return Ok(None);
        }
        let lookup = |word: &Word| {
            let unknown = || self.fault(word, Fault::UnknownLabel(self.word(word).into()));
            database.lookup(self.word(word)).ok_or_else(unknown)
        };
        let after = self.after.as_ref().map(lookup).transpose()?;
        // At the very end, a new theorem belongs to nobody's mathbox.
        let mut text = if after.is_none() {
            format!("$( {MATHBOX_HEADER}a worksheet $) ")
        } else {
            String::new()
        };
        text += "${";
        for group in &self.disjoint {
            let is_variable = |word: &&Word| {
                database.symbol(self.word(word)).is_some_and(|symbol| symbol.is_variable())
            };
            if let Some(word) = group.iter().find(|word| !is_variable(word)) {
                return Err(self.fault(
                    word,
                    Fault::Unexpected { expected: "a variable", found: self.word(word).into() },
                ));
            }
            text += &format!(
                " $d {} $.",
                group.iter().map(|word| self.word(word)).collect::<Vec<_>>().join(" ")
            );
        }
        // Each statement keeps its line, so that the reader's errors point into the worksheet.
        let mut done = 0;
        for step in self.steps.iter().filter(|step| step.is_hypothesis).chain(self.steps.last()) {
            let is_work = |word: &&Word| sheet::is_work_variable(self.word(word));
            if let Some(word) = step
                .formula
                .iter()
                .find(is_work)
                .or(step.formula.is_empty().then_some(&step.prefix))
            {
                return Err(self.error(
                    word,
                    "a new theorem's hypotheses and `qed` must be written out in full",
                ));
            }
            text.extend(self.text[done..step.prefix.end].matches('\n'));
            let formula = &self.text[step.prefix.end..step.end()];
            text += &match step.is_hypothesis {
                true => format!("{} $e{formula} $.", self.hypothesis_label(step)),
                false => format!("{} $p{formula} $= ? $. $}}", self.theorem()),
            };
            done = step.end();
        }
        database
            .extended(after, Source::new(self.source.path.clone(), text.into()))
            .map(Some)
            .map_err(|error| error.widen::<SyntaxFault>().widen())
    }
}
