//! A fault and its place, as data. Whoever shows it to a person decides how it looks.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;

use super::{Fault, Source, Span};

/// The most bytes of a line that a diagnostic keeps on each side of its place.
const QUOTED: usize = 200;

/// A fault with its place. It keeps a copy of the line, so it outlives the database.
#[derive(Clone, Debug)]
pub struct Diagnostic<F = Fault> {
    pub fault: Box<F>,
    pub place: Option<Box<SourcePlace>>,
}

#[derive(Clone, Debug)]
pub struct SourcePlace {
    pub path: PathBuf,
    /// The bytes of that file that are at fault.
    pub bytes: Range<usize>,
    /// Both count from one, and the column counts characters.
    pub line: usize,
    pub column: usize,
    /// The theorem whose proof is at fault.
    pub theorem: Option<String>,
    /// The line, or the part of a long one that is near the place, without control characters.
    pub quote: String,
    /// The bytes of `quote` that are at fault.
    pub highlight: Range<usize>,
}

impl<F> Diagnostic<F> {
    pub fn nowhere(fault: F) -> Self {
        Self { fault: Box::new(fault), place: None }
    }

    pub fn at(source: &Source, span: Span, fault: F) -> Self {
        let text = &source.text;
        let start = span.start as usize;
        let (line, line_start) = source.line(span.start);
        let from = line_start.max(start.saturating_sub(QUOTED));
        let after = text[start..].iter().take(QUOTED);
        let to = start + after.take_while(|byte| !matches!(byte, b'\n' | b'\r')).count();
        let end = to.min(span.end as usize);
        let parts = [from..start, start..end, end..to].map(|part| printable(&text[part]));
        let place = SourcePlace {
            path: source.path.clone(),
            bytes: start..span.end as usize,
            line,
            column: from - line_start + parts[0].chars().count() + 1,
            theorem: None,
            highlight: parts[0].len()..parts[0].len() + parts[1].len(),
            quote: parts.concat(),
        };
        Self { fault: Box::new(fault), place: Some(Box::new(place)) }
    }

    /// The same diagnostic, with its fault as one of a wider kind.
    pub fn widen<G: From<F>>(self) -> Diagnostic<G> {
        Diagnostic { fault: Box::new((*self.fault).into()), place: self.place }
    }

    pub(crate) fn in_proof_of(mut self, theorem: &str) -> Self {
        if let Some(place) = &mut self.place {
            place.theorem = Some(theorem.to_owned());
        }
        self
    }
}

/// `bytes` as text that cannot send commands to a terminal.
fn printable(bytes: &[u8]) -> String {
    let visible = |character: char| match character {
        '\t' | '\r' | '\x0C' => ' ',
        _ if character.is_control() => '?',
        _ => character,
    };
    String::from_utf8_lossy(bytes).chars().map(visible).collect()
}

/// One line, in the form that compilers use.
impl<F: fmt::Display> fmt::Display for Diagnostic<F> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(place) = &self.place {
            write!(out, "{}:{}:{}: ", place.path.display(), place.line, place.column)?;
        }
        self.fault.fmt(out)
    }
}

impl<F: fmt::Display + fmt::Debug> std::error::Error for Diagnostic<F> {}
