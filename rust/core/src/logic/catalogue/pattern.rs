//! Terms with numbered variables that belong to no arena, so that all searches can share them.

use smallvec::SmallVec;

use crate::term::{Head, TermId, Terms};

/// By number, the value of each variable of some patterns.
pub type Values = SmallVec<[Option<TermId>; 8]>;

#[derive(Clone, PartialEq)]
pub enum Pattern {
    Variable(usize),
    Compound { head: Head, key: u32, operands: Box<[Pattern]> },
}

impl Pattern {
    /// The pattern whose variables are the work variables of `term`.
    pub(super) fn of(terms: &Terms, term: TermId) -> Self {
        let node = &terms[term];
        if let Head::Work(_, number) = node.head {
            return Self::Variable(number.into());
        }
        let operands = terms.operands(term).iter().map(|&it| Self::of(terms, it)).collect();
        Self::Compound { head: node.head, key: node.key, operands }
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Variable(_) => &[],
            Self::Compound { operands, .. } => operands,
        }
    }

    /// Gives further variables the values that make this pattern into `term`, if there are any.
    pub fn fit(&self, terms: &Terms, term: TermId, values: &mut Values) -> bool {
        match self {
            Self::Variable(number) => *values[*number].get_or_insert(term) == term,
            Self::Compound { head, operands, .. } => {
                let mut pairs = operands.iter().zip(terms.operands(term));
                *head == terms[term].head && pairs.all(|(own, &it)| own.fit(terms, it, values))
            }
        }
    }

    /// The term for these values, unless one that it needs is missing.
    pub fn instantiate(&self, terms: &mut Terms, values: &[Option<TermId>]) -> Option<TermId> {
        match self {
            Self::Variable(number) => values[*number],
            Self::Compound { head, key, operands } => {
                let mut built = SmallVec::<[TermId; 6]>::new();
                for operand in operands {
                    built.push(operand.instantiate(terms, values)?);
                }
                Some(terms.intern(*head, *key, &built))
            }
        }
    }
}
