//! Terms as a base and a whole number, so that `( ( k + 1 ) + 2 )` is known to be `( k + 3 )`.
//!
//! Nothing rests on this reading: the search must prove each equation that it suggests.

use crate::database::LabelId;
use crate::term::{TermId, Terms, Theory};

/// A numeral with more symbols than this is taken for any other term.
const MAX_SIZE: u16 = 20;

/// `base + amount`. A numeral has no base.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Offset {
    pub base: Option<TermId>,
    pub amount: i64,
}

/// Reads and writes offsets in set.mm's notation, as it is known to one theorem.
pub(super) struct Offsets<'a> {
    theory: &'a Theory,
    theorem: LabelId,
    /// The term `( 0 + 0 )`, whose head applies any operation.
    sum: TermId,
    plus: TermId,
    minus: TermId,
}

impl<'a> Offsets<'a> {
    /// `None` if the database lacks that notation.
    pub fn new(theory: &'a Theory, theorem: LabelId, terms: &mut Terms) -> Option<Self> {
        let equation = theory.parse(terms, theorem, "( 0 + 0 ) = ( 0 - 0 )").ok()?;
        let &[sum, difference] = terms.operands(equation) else { return None };
        let plus = *terms.operands(sum).get(1)?;
        let minus = *terms.operands(difference).get(1)?;
        Some(Self { theory, theorem, sum, plus, minus })
    }

    pub fn read(&self, terms: &Terms, term: TermId) -> Offset {
        if let Some(amount) = self.numeral(terms, term) {
            return Offset { base: None, amount };
        }
        if terms[term].head == terms[self.sum].head
            && let &[left, operation, right] = terms.operands(term)
            && (operation == self.plus || operation == self.minus)
            && let Some(amount) = self.numeral(terms, right)
        {
            let inner = self.read(terms, left);
            let signed = if operation == self.plus { amount } else { -amount };
            return Offset { amount: inner.amount + signed, ..inner };
        }
        Offset { base: Some(term), amount: 0 }
    }

    /// The plainest term for `offset`; `None` for a negative numeral.
    pub fn write(&self, terms: &mut Terms, offset: Offset) -> Option<TermId> {
        let digits: Vec<_> = offset.amount.abs().to_string().chars().map(String::from).collect();
        let text = format!("{}{} = 0", "; ".repeat(digits.len() - 1), digits.join(" "));
        let equation = self.theory.parse(terms, self.theorem, &text).ok()?;
        let numeral = terms.operands(equation)[0];
        match (offset.base, offset.amount) {
            (None, ..0) => None,
            (None, _) => Some(numeral),
            (Some(base), 0) => Some(base),
            (Some(base), 1..) => Some(terms.rebuilt(self.sum, &[base, self.plus, numeral])),
            (Some(base), ..0) => Some(terms.rebuilt(self.sum, &[base, self.minus, numeral])),
        }
    }

    pub fn is_class(&self, terms: &Terms, term: TermId) -> bool {
        self.theory.sort_of(terms, term) == self.theory.sort_of(terms, self.sum)
    }

    fn numeral(&self, terms: &Terms, term: TermId) -> Option<i64> {
        if terms[term].rigid != 0 || terms[term].open || terms[term].size > MAX_SIZE {
            return None;
        }
        let text = self.theory.spell(terms, term);
        let digits = text.trim_start_matches([';', ' ']).replace(' ', "");
        digits.parse::<u32>().ok().map(i64::from)
    }
}
