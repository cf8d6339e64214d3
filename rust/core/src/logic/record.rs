//! What a step of the clause view leaves in an outline, until its glue is written.
//!
//! Threads share outlines but not terms, so a record is a list of numbers: its kind, and then the
//! tokens of some formulas, which may hold work variables.

use super::{FormId, Path};
use crate::database::LabelId;
use crate::proof::Record;
use crate::term::{Formulas, Head, Sort, TermId, Terms, Theory};

/// Marks a token as a work variable, whose sort and number follow in the lower bits.
const WORK: u32 = 1 << 31;

/// Unless a kind says otherwise, its formulas are its conclusion and then those of its premises.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RecordKind {
    /// Its formulas are the values of the clause's variables, or none if it has no assumptions.
    Clause(FormId),
    /// It takes its first premise apart. The others prove what that needs.
    Eliminate(Path),
    Assumption,
    Intro,
    Join,
    /// The sides of its conclusion are equal, given the equations that are its premises.
    Congruence,
    /// The same, where the equations are assumptions. It has no premises.
    Substitution,
    /// From an equation, and the conclusion as that rewrites it.
    Rewrite,
    /// Its premise is a step of the lemma view that proves its conclusion.
    Stated,
    /// The same, where that step proves that some assumptions imply the conclusion.
    Implied,
    /// A step of the lemma view. Its premise proves the same formula without assumptions.
    Glue,
}

const PLAIN: [RecordKind; 9] = [
    RecordKind::Assumption,
    RecordKind::Intro,
    RecordKind::Join,
    RecordKind::Congruence,
    RecordKind::Substitution,
    RecordKind::Rewrite,
    RecordKind::Stated,
    RecordKind::Implied,
    RecordKind::Glue,
];

impl RecordKind {
    pub fn write(self, terms: &Terms, formulas: &[TermId]) -> Record {
        let (tag, detail) = match self {
            Self::Clause(form) => (0, form.0.into()),
            Self::Eliminate(path) => (1, path.0),
            plain => (2, PLAIN.iter().position(|&other| other == plain).unwrap_or(0) as u64),
        };
        let size: usize = formulas.iter().map(|&it| usize::from(terms[it].size)).sum();
        let mut record = Vec::with_capacity(3 + size);
        record.extend([tag, (detail >> 32) as u32, detail as u32]);
        for &formula in formulas {
            terms.walk(formula, &mut |_, node| {
                record.push(match node.head {
                    Head::Constructor(label) | Head::Rigid(label) => label.0,
                    Head::Sequent(_) => unreachable!("a record holds formulas, and no sequent"),
                    Head::Work(sort, number) => WORK | u32::from(sort.0) << 8 | u32::from(number),
                })
            });
        }
        Record(record.into())
    }

    pub fn of(record: &Record) -> Self {
        let [tag, high, low] = [0, 1, 2].map(|place| record.0[place]);
        match tag {
            0 => Self::Clause(FormId(low)),
            1 => Self::Eliminate(Path(u64::from(high) << 32 | u64::from(low))),
            _ => PLAIN[low as usize],
        }
    }
}

/// The formulas of a record. Their work variables are numbered together, below 64.
pub fn formulas(theory: &Theory, terms: &mut Terms, record: &Record) -> Formulas {
    let mut stack = Formulas::new();
    for &word in record.0[3..].iter().rev() {
        let label = LabelId(word);
        let term = if word & WORK != 0 {
            theory.grammar.work(terms, Sort((word >> 8) as u16), word as u8 as u16)
        } else if let Some(constructor) = theory.grammar.constructor(label) {
            let operands: Formulas =
                stack.drain(stack.len() - constructor.operands.len()..).rev().collect();
            terms.intern(Head::Constructor(label), constructor.key, &operands)
        } else {
            theory.grammar.rigid(&theory.database, terms, label)
        };
        stack.push(term);
    }
    stack.reverse();
    stack
}
