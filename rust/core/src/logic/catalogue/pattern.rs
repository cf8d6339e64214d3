//! Terms with numbered variables that belong to no arena, so that all searches can share them.

use smallvec::SmallVec;

use crate::term::{Head, TermId, Terms};

/// By number, the value of each variable of some patterns.
pub type Values = SmallVec<[Option<TermId>; 8]>;

#[derive(Clone, PartialEq)]
pub enum Pattern {
    Variable(usize),
    /// `variables` has a bit for each variable in the operands.
    Compound {
        head: Head,
        key: u32,
        variables: u64,
        operands: Box<[Pattern]>,
    },
}

impl Pattern {
    /// The pattern whose variables are the work variables of `term`.
    pub fn of(terms: &Terms, term: TermId) -> Self {
        let node = &terms[term];
        if let Head::Work(_, number) = node.head {
            return Self::Variable(number.into());
        }
        let operands = terms.operands(term).iter().map(|&it| Self::of(terms, it)).collect();
        Self::compound(node.head, node.key, operands)
    }

    pub fn compound(head: Head, key: u32, operands: Box<[Pattern]>) -> Self {
        let variables = operands.iter().fold(0, |all, it| all | it.variables());
        Self::Compound { head, key, variables, operands }
    }

    pub fn operands(&self) -> &[Self] {
        match self {
            Self::Variable(_) => &[],
            Self::Compound { operands, .. } => operands,
        }
    }

    /// A bit for each of its variables.
    pub fn variables(&self) -> u64 {
        match self {
            Self::Variable(number) => 1 << number,
            Self::Compound { variables, .. } => *variables,
        }
    }

    pub fn head(&self) -> Option<Head> {
        match self {
            Self::Variable(_) => None,
            Self::Compound { head, .. } => Some(*head),
        }
    }

    /// The number of its nodes that are no variables.
    pub fn solid_size(&self) -> usize {
        match self {
            Self::Variable(_) => 0,
            Self::Compound { operands, .. } => {
                1 + operands.iter().map(Self::solid_size).sum::<usize>()
            }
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

    /// Whether [`Pattern::fit`] might succeed, to judge by the top two levels. It changes no value.
    #[inline]
    pub fn may_fit(&self, terms: &Terms, term: TermId, values: &[Option<TermId>]) -> bool {
        let agrees = |pattern: &Self, term: TermId| match pattern {
            Self::Variable(number) => values[*number].is_none_or(|value| value == term),
            Self::Compound { head, .. } => *head == terms[term].head,
        };
        let mut pairs = self.operands().iter().zip(terms.operands(term));
        agrees(self, term) && pairs.all(|(own, &it)| agrees(own, it))
    }

    /// The term for these values, unless one that it needs is missing.
    pub fn instantiate(&self, terms: &mut Terms, values: &[Option<TermId>]) -> Option<TermId> {
        match self {
            Self::Variable(number) => values[*number],
            Self::Compound { head, key, operands, .. } => {
                let mut built = SmallVec::<[TermId; 6]>::new();
                for operand in operands {
                    built.push(operand.instantiate(terms, values)?);
                }
                Some(terms.intern(*head, *key, &built))
            }
        }
    }
}
