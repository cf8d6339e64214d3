//! The notation that clauses are made of, found by statement.

use smallvec::SmallVec;

use crate::database::LabelId;
use crate::term::{Head, Sort, TermId, Terms, Theory};

pub type Formulas = SmallVec<[TermId; 4]>;

/// A syntax axiom. One that the database lacks has a head that no term has.
#[derive(Clone, Copy)]
pub struct Operator {
    pub head: Head,
    pub key: u32,
}

impl Operator {
    #[inline]
    pub fn of(self, terms: &mut Terms, operands: &[TermId]) -> TermId {
        terms.intern(self.head, self.key, operands)
    }

    #[inline]
    pub fn heads(self, terms: &Terms, term: TermId) -> bool {
        terms[term].head == self.head
    }

    #[inline]
    pub fn sides(self, terms: &Terms, term: TermId) -> Option<[TermId; 2]> {
        terms.pair(term, self.head)
    }

    pub fn exists(self) -> bool {
        self.head != ABSENT
    }
}

const ABSENT: Head = Head::Constructor(LabelId(u32::MAX));

#[derive(Clone, Copy)]
pub struct Logic {
    pub implies: Operator,
    pub and: Operator,
    pub and3: Operator,
    pub iff: Operator,
    pub truth: Operator,
    pub equals: Operator,
    pub member: Operator,
    pub all: Operator,
    pub all_in: Operator,
    /// A set variable as a class.
    pub as_class: Operator,
    pub universe: Operator,
    pub formula: Sort,
    pub setvar: Option<Sort>,
    pub class: Option<Sort>,
}

impl Logic {
    /// `None` unless the database has `->`, `/\` and `<->`.
    pub fn find(theory: &Theory) -> Option<Self> {
        let operator = |signature| {
            let label = theory.find_constructor(signature);
            let key =
                label.and_then(|label| theory.grammar.constructor(label)).map_or(0, |it| it.key);
            Operator { head: label.map_or(ABSENT, Head::Constructor), key }
        };
        let sort = |name| theory.grammar.sort(theory.database.symbol(name)?);
        let logic = Self {
            implies: operator("wff ( wff0 -> wff1 )"),
            and: operator(r"wff ( wff0 /\ wff1 )"),
            and3: operator(r"wff ( wff0 /\ wff1 /\ wff2 )"),
            iff: operator("wff ( wff0 <-> wff1 )"),
            truth: operator("wff T."),
            equals: operator("wff class0 = class1"),
            member: operator("wff class0 e. class1"),
            all: operator("wff A. setvar0 wff1"),
            all_in: operator("wff A. setvar0 e. class1 wff2"),
            as_class: operator("class setvar0"),
            universe: operator("class _V"),
            formula: theory.grammar.formula,
            setvar: sort("setvar"),
            class: sort("class"),
        };
        [logic.implies, logic.and, logic.iff].iter().all(|it| it.exists()).then_some(logic)
    }

    #[inline]
    pub fn is_conjunction(&self, terms: &Terms, term: TermId) -> bool {
        self.and.heads(terms, term) || self.and3.heads(terms, term)
    }

    /// The parts of a conjunction that are no conjunctions themselves.
    pub fn leaves(&self, terms: &Terms, term: TermId) -> Formulas {
        if !self.is_conjunction(terms, term) {
            return Formulas::from_slice(&[term]);
        }
        terms.operands(term).iter().flat_map(|&part| self.leaves(terms, part)).collect()
    }

    /// The formulas joined from the left, unless there are none.
    pub fn conjoin(&self, terms: &mut Terms, formulas: &[TermId]) -> Option<TermId> {
        formulas.iter().copied().reduce(|earlier, next| self.and.of(terms, &[earlier, next]))
    }

    /// A conjunct of `term`, or one direction of it if it is an equivalence.
    pub fn part(&self, terms: &mut Terms, term: TermId, number: u8) -> Option<TermId> {
        match self.iff.sides(terms, term) {
            Some([a, b]) => {
                Some(self.implies.of(terms, &if number == 0 { [a, b] } else { [b, a] }))
            }
            None if self.is_conjunction(terms, term) => {
                terms.operands(term).get(usize::from(number)).copied()
            }
            None => None,
        }
    }

    /// The sides of an equation. Here and in all of this module, an equivalence counts as one.
    #[inline]
    pub fn equation(&self, terms: &Terms, term: TermId) -> Option<[TermId; 2]> {
        self.equals.sides(terms, term).or_else(|| self.iff.sides(terms, term))
    }

    /// An equation with its sides swapped.
    pub fn flipped(&self, terms: &mut Terms, term: TermId) -> Option<TermId> {
        let [left, right] = self.equation(terms, term)?;
        Some(terms.rebuilt(term, &[right, left]))
    }

    /// The equation between two classes or two formulas.
    pub fn equate(&self, theory: &Theory, terms: &mut Terms, sides: [TermId; 2]) -> TermId {
        let is_formula = theory.sort_of(terms, sides[0]) == self.formula;
        if is_formula { self.iff } else { self.equals }.of(terms, &sides)
    }

    /// The set variables that the head of `term` binds.
    pub fn binders(&self, theory: &Theory, terms: &Terms, term: TermId) -> Formulas {
        let is_setvar = |&operand: &TermId| {
            !matches!(terms[operand].head, Head::Constructor(_))
                && Some(theory.sort_of(terms, operand)) == self.setvar
                && !self.as_class.heads(terms, term)
        };
        terms.operands(term).iter().copied().filter(is_setvar).collect()
    }
}
