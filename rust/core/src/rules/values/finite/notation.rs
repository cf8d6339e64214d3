//! Reads a term into an [`Expression`], and checks that the database means its symbols as set.mm does.

use super::algebra_laws::ALGEBRAS;
use super::set_laws::{FOUNDATION, RELATIONS, SETS};
use crate::index::Index;
use crate::rules::values::Meanings;
use crate::rules::values::meanings::is_established;
use crate::term::{Context, Head, Piece, Sort, TermId, Theory};

/// Notation for numbers that may be applied to sizes, by the names of the table of syntax.
const NUMERIC: &[&str] = &[
    "0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "+", "-", "x.", "/", "^", "_C", "!", "<",
    "<_",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SetSymbol {
    /// By its place in [`Reading::variables`].
    Variable(usize),
    Numeric(&'static str),
    // Connectives.
    True,
    False,
    Not,
    Implies,
    Iff,
    And,
    Or,
    // Sets.
    Equal,
    Member,
    All,
    Exists,
    Everything,
    Empty,
    Union,
    Listed,
    Unequal,
    NotMember,
    Subset,
    ProperSubset,
    AllIn,
    ExistsIn,
    ExactlyOneIn,
    AtMostOneIn,
    Intersection,
    Difference,
    SymmetricDifference,
    Abstraction,
    Separation,
    PowerSet,
    UnionOf,
    IntersectionOf,
    IndexedUnion,
    IndexedIntersection,
    If,
    Transitive,
    Finite,
    Size,
    // Relations and functions.
    Pair,
    Related,
    PairAbstraction,
    Product,
    Converse,
    Composition,
    Identity,
    Domain,
    Range,
    Restriction,
    Image,
    IsRelation,
    IsFunction,
    FunctionOn,
    Maps,
    Injection,
    Surjection,
    Bijection,
    Apply,
    Operate,
    Mapping,
    Functions,
    Equinumerous,
    Dominated,
    PartialOrder,
    TotalOrder,
    Equivalence,
    // Structures.
    Base,
    Addition,
    Multiplication,
    Monoids,
    Zero,
    Groups,
    Inverse,
    Subtraction,
    CommutativeMonoids,
    AbelianGroups,
    Rings,
    CommutativeRings,
    One,
}

impl SetSymbol {
    /// How many of its operands, from the first, are variables that it binds.
    pub fn binders(self) -> usize {
        use SetSymbol::*;
        match self {
            PairAbstraction => 2,
            All | Exists | AllIn | ExistsIn | ExactlyOneIn | AtMostOneIn => 1,
            Abstraction | Separation | IndexedUnion | IndexedIntersection | Mapping => 1,
            _ => 0,
        }
    }

    fn of_connective(name: &str) -> Option<Self> {
        Some(match name {
            "T." => Self::True,
            "F." => Self::False,
            "-." => Self::Not,
            "->" => Self::Implies,
            "<->" => Self::Iff,
            "and" | "and3" => Self::And,
            "or" | "or3" => Self::Or,
            _ => return None,
        })
    }
}

/// A syntax axiom, and what fixes its meaning.
pub struct SetNotation {
    symbol: SetSymbol,
    /// The axiom, with the typecode of each variable in its place.
    shape: &'static str,
    /// The symbols that the laws take for granted.
    given: &'static [SetSymbol],
    laws: &'static [&'static str],
}

pub const fn fix(
    symbol: SetSymbol,
    shape: &'static str,
    given: &'static [SetSymbol],
    laws: &'static [&'static str],
) -> SetNotation {
    SetNotation { symbol, shape, given, laws }
}

fn all_notation() -> impl Iterator<Item = &'static SetNotation> {
    SETS.iter().chain(RELATIONS).chain(ALGEBRAS)
}

/// A term whose notation is all known. Its operands are in the order in which they are written.
#[derive(Clone)]
pub struct Expression {
    pub symbol: SetSymbol,
    pub operands: Vec<Expression>,
}

impl Expression {
    pub fn variable(&self) -> Option<usize> {
        if let SetSymbol::Variable(number) = self.symbol { Some(number) } else { None }
    }

    /// The variables that nothing around them binds, in the order in which they first occur.
    pub fn free_variables(&self) -> Vec<usize> {
        let (bound, rest) = self.operands.split_at(self.symbol.binders());
        let mut free = Vec::from_iter(self.variable());
        for variable in rest.iter().flat_map(Self::free_variables) {
            if !free.contains(&variable) && bound.iter().all(|it| it.variable() != Some(variable)) {
                free.push(variable);
            }
        }
        free
    }
}

/// What the terms that have been read so far hold.
#[derive(Default)]
pub struct FiniteReading {
    pub variables: Vec<TermId>,
    symbols: Vec<SetSymbol>,
    /// The connectives and the notation for numbers, by their names.
    names: Vec<&'static str>,
}

impl FiniteReading {
    /// It gives `None` for a term with any notation that is not known.
    pub fn read(&mut self, theory: &Theory, context: &Context, term: TermId) -> Option<Expression> {
        let terms = &context.terms;
        let compound = theory.syntax.read(terms, term);
        let (name, parts) = compound.parts();
        let (symbol, parts) = match terms[term].head {
            Head::Work(..) | Head::Sequent(_) => return None,
            Head::Rigid(_) => (SetSymbol::Variable(place(&mut self.variables, term)), &[][..]),
            Head::Constructor(_) if name == "setvar" => {
                return self.read(theory, context, parts[0]);
            }
            Head::Constructor(_) if NUMERIC.contains(&name) => {
                place(&mut self.names, name);
                (SetSymbol::Numeric(name), parts)
            }
            Head::Constructor(_) if SetSymbol::of_connective(name).is_some() => {
                place(&mut self.names, name);
                (SetSymbol::of_connective(name)?, parts)
            }
            Head::Constructor(label) => {
                let constructor = theory.grammar.constructor(label)?;
                let typecode = |sort: Sort| theory.grammar.typecode(sort);
                let symbols = constructor.pieces.iter().map(|piece| match *piece {
                    Piece::Constant(symbol) => symbol,
                    Piece::Operand(sort) => typecode(sort),
                });
                let symbols = std::iter::once(typecode(constructor.sort)).chain(symbols);
                let words: Vec<_> = symbols.map(|it| theory.database.symbol_name(it)).collect();
                let shape = words.join(" ");
                let symbol = all_notation().find(|entry| entry.shape == shape)?.symbol;
                place(&mut self.symbols, symbol);
                (symbol, terms.operands(term))
            }
        };
        let operands = parts.iter().map(|&part| self.read(theory, context, part));
        Some(Expression { symbol, operands: operands.collect::<Option<_>>()? })
    }

    /// Whether the terms are about sets, and not only about truth values or numbers.
    pub fn is_about_sets(&self) -> bool {
        let has_numbers = self.names.iter().any(|name| NUMERIC.contains(name));
        if has_numbers { self.symbols.contains(&SetSymbol::Size) } else { !self.symbols.is_empty() }
    }

    /// Whether the database states the laws of all the symbols that have been read.
    pub fn is_meant(&self, meanings: &Meanings, index: &Index, context: &Context) -> bool {
        let mut names = self.names.iter().chain(&["->", "<->", "and", "or"]);
        if !names.all(|name| meanings.has(name))
            || self.symbols.contains(&SetSymbol::Size) && !meanings.has_numbers()
        {
            return false;
        }
        let holds = |law: &&str| is_established(law, index, context);
        let mut symbols = self.symbols.clone();
        let mut checked = 0;
        while let Some(&symbol) = symbols.get(checked) {
            for entry in all_notation().filter(|entry| entry.symbol == symbol) {
                if !entry.laws.iter().all(holds) {
                    return false;
                }
                for &given in entry.given {
                    place(&mut symbols, given);
                }
            }
            checked += 1;
        }
        FOUNDATION.iter().all(holds)
    }
}

/// The place of `item` in a list, to which it is added if it is new.
fn place<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|own| *own == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
