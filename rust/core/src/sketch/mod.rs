//! Sketches (`.mms`): the idea of a proof, in ordinary notation. `docs/sketches.md` has the format.
//!
//! Each theorem of a sketch becomes an ordinary worksheet, whose steps remember their places.
//! `lines` cuts the text into theorems and their lines, which `place`, `parse` and `blocks` read.
//! `steps` gives each step its antecedent, with `chains`, `obtain` and `induction` for the steps
//! that are implied, and `glue` for the lemmas that join them. `disjoint` infers the `$d`
//! conditions. A fault drops only what depends on its line, so one reading finds them all.

mod blocks;
mod chains;
mod disjoint;
mod fault;
mod glue;
mod induction;
mod lines;
mod obtain;
mod parse;
mod place;
mod steps;

use std::fmt::Write;
use std::ops::Range;
use std::path::Path;

pub use fault::SketchFault;
use rustc_hash::{FxHashMap, FxHashSet};
pub use steps::assumptions_and_claim;

use crate::database::{Diagnostic, Position, Source, Span};
use crate::notation::{Notation, Roles};
use crate::term::Theory;

/// The most bytes of a sketch.
const MAX_BYTES: usize = 1 << 24;

/// The variable that stands for all that a theorem is given.
const CONTEXT: &str = "ph";

/// Some bytes of the sketch.
type Bytes = Range<usize>;

/// The faults found so far, each with its place.
type SketchFaults = Vec<(Bytes, SketchFault)>;

pub struct Sketch {
    pub theorems: Vec<Theorem>,
    /// In the order of the text.
    pub faults: Vec<Diagnostic<SketchFault>>,
}

#[derive(Clone)]
pub struct Theorem {
    pub label: String,
    /// From its keyword to the end of its last line.
    pub bytes: Bytes,
    pub description: String,
    /// The statement of the database that its `after` names.
    pub after: Option<String>,
    /// Groups of variables, as in `$d` statements.
    pub disjoint: Vec<Vec<String>>,
    /// The hypotheses, the other steps, and last `qed`. There are none if the theorem's own
    /// statement has a fault.
    pub steps: Vec<SketchStep>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Hypothesis,
    /// A formula of a `have`, or a link of a chain.
    Have,
    /// What a chain says of its first and last terms.
    Ends,
    /// That there is what an `obtain` asks for.
    Exists,
    /// The base case of an induction, or its claim for the next number.
    Induction,
    /// The theorem, under all that has been obtained.
    Show,
    /// A step that only joins others, and that the author did not write.
    Glue,
}

#[derive(Clone)]
pub struct SketchStep {
    /// Its name in the worksheet.
    pub name: String,
    pub kind: StepKind,
    /// The part of the sketch that it comes from, and the line where that starts.
    pub bytes: Bytes,
    pub line: usize,
    /// What it says, in ordinary notation and without its antecedent. Glue has no text.
    pub text: String,
    /// The same in set.mm's spelling, with its antecedent and without `|-`.
    pub formula: String,
    /// The numbers of the steps that it follows from, where that is known, and the lemma that joins them.
    pub premises: Vec<usize>,
    pub lemma: Option<String>,
    /// The lemmas that its author names after `using`.
    pub hints: Vec<String>,
}

impl Sketch {
    /// Reads `text`, the content of the file at `path`, with the notation of `theory`.
    pub fn read(theory: &Theory, roles: &Roles, path: &Path, text: &str) -> Self {
        if text.len() > MAX_BYTES {
            let faults = vec![Diagnostic::nowhere(SketchFault::TooLong)];
            return Self { theorems: Vec::new(), faults };
        }
        let mut faults = SketchFaults::new();
        let (clean, outlines) = lines::split(text, &mut faults);
        let line_ends: Vec<_> = memchr::memchr_iter(b'\n', text.as_bytes()).collect();
        let mut theorems = Vec::new();
        let mut labels = FxHashSet::default();
        let mut notations = FxHashMap::default();
        let mut position = Position::End;
        for outline in &outlines {
            let place = place::place(theory, &clean, outline, position, &labels, &mut faults);
            position = place.position;
            let key = match place.position {
                Position::End => None,
                Position::After(label) => Some((label, true)),
                Position::Instead(label) => Some((label, false)),
            };
            let notation = notations
                .entry(key)
                .or_insert_with(|| Notation::new(theory, roles, place.position));
            let mut terms = theory.terms.branch();
            let mut theorem = Theorem {
                label: clean[outline.label.clone()].to_owned(),
                bytes: outline.bytes.clone(),
                description: outline.description.clone(),
                after: place.after,
                disjoint: Vec::new(),
                steps: Vec::new(),
            };
            let parser =
                parse::SketchParser::new(notation, &mut terms, &clean, &labels, &mut faults);
            if let Some(parsed) = parser.theorem(outline).filter(|_| place.is_usable) {
                let writer =
                    steps::StepWriter::new(notation, &mut terms, &clean, &line_ends, &mut faults);
                writer.write(&parsed, &mut theorem);
            }
            labels.insert(theorem.label.clone());
            theorems.push(theorem);
        }
        faults.sort_by_key(|fault| fault.0.start);
        let source = Source::new(path.to_owned(), text.into());
        let diagnose = |(bytes, fault): (Bytes, SketchFault)| {
            let span = Span { file: 0, start: bytes.start as u32, end: bytes.end as u32 };
            Diagnostic::at(&source, span, fault)
        };
        Self { theorems, faults: faults.into_iter().map(diagnose).collect() }
    }
}

impl Theorem {
    /// The theorem as a worksheet, with each step on one line. Only mmcore reads the hints in one.
    pub fn worksheet(&self, after: Option<&str>, with_hints: bool) -> String {
        let label = &self.label;
        let after = after.unwrap_or("?");
        let mut text = format!("$( <MM> <PROOF_ASST> THEOREM={label} LOC_AFTER={after}\n\n");
        let mut add = |line: std::fmt::Arguments| writeln!(text, "{line}").expect("it is a string");
        if !self.description.is_empty() {
            add(format_args!("* {}\n", self.description));
        }
        for SketchStep { name, kind, formula, premises, lemma, hints, .. } in &self.steps {
            let mark = if *kind == StepKind::Hypothesis { "h" } else { "" };
            let reference = match lemma {
                Some(lemma) => lemma.clone(),
                None if with_hints && !hints.is_empty() => format!("?{}", hints.join(",")),
                None => String::new(),
            };
            let premises: Vec<_> =
                premises.iter().map(|&it| self.steps[it].name.as_str()).collect();
            add(format_args!("{mark}{name}:{}:{reference} |- {formula}", premises.join(",")));
        }
        add(format_args!(""));
        for group in &self.disjoint {
            add(format_args!("$d {} $.", group.join(" ")));
        }
        add(format_args!("$)"));
        text
    }
}
