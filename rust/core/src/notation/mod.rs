//! Formulas in ordinary notation, such as `F(n + 2) <= 2 * F(n)`. `docs/sketches.md` has the rules.
//!
//! The database's own syntax axioms drive both directions. This module adds only precedence,
//! application, numerals and a few aliases. `roles` learns which classes are used as operations and
//! as relations. `tokens` lists the symbols that may start at a place, since `2^m` holds the symbol
//! `^m` as well as `^` and `m`. `read` keeps every reading of every part, so that it sees when two
//! remain; `atoms`, `operations` and `relations` are its grammar, and `blame` says why a text has
//! no reading. `print` goes the other way.

mod atoms;
mod blame;
mod fault;
mod operations;
mod print;
mod read;
mod readings;
mod relations;
mod roles;
mod tokens;
mod variables;

use std::ops::Range;

use memchr::memmem;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

pub use fault::{Misread, NotationFault};
pub use read::NotationReader;
pub use relations::{ChainLink, RelationChain};
use roles::Role;
pub use roles::Roles;
pub use tokens::{Abbreviation, Abbreviations};
pub use variables::TermVariables;

use crate::database::{Database, Kind, LabelId, Position, Symbol};
use crate::term::conventions::MATHBOX_HEADER;
use crate::term::{Constructor, Head, Piece, Sort, TermId, Terms, Theory};

/// How tightly a part of a formula holds together, from loose to tight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Level {
    /// Anything, even `x e. A |-> B` without its brackets.
    Whole,
    /// An operation that has no precedence, such as `u.` or `mod`.
    Unranked,
    Equivalence,
    Implication,
    Disjunction,
    Conjunction,
    Sum,
    Product,
    Sign,
    Power,
    /// `dom F`, `-u A`, and the other syntax that starts with a symbol and ends with a class.
    Prefix,
    Application,
    /// A symbol, or something in brackets. For formulas, also a relation, `-.` or a quantifier.
    Atom,
}

impl Level {
    /// The loosest levels that an operator of this level takes on its left and on its right.
    fn operands(self) -> [Self; 2] {
        match self {
            Self::Whole | Self::Unranked => [Self::Unranked, Self::Equivalence],
            Self::Equivalence => [Self::Equivalence, Self::Implication],
            Self::Implication => [Self::Disjunction, Self::Implication],
            Self::Disjunction => [Self::Disjunction, Self::Conjunction],
            Self::Conjunction => [Self::Conjunction, Self::Atom],
            Self::Sum => [Self::Sum, Self::Product],
            Self::Product => [Self::Product, Self::Sign],
            Self::Sign | Self::Power => [Self::Prefix, Self::Sign],
            Self::Prefix | Self::Application | Self::Atom => [Self::Prefix, Self::Application],
        }
    }

    /// The precedence of the operator with this name.
    fn of_operator(name: &str) -> Self {
        let mut ranked = ARITHMETIC.into_iter().chain(RANKED_SYNTAX);
        ranked.find(|entry| entry.0 == name).map_or(Self::Unranked, |entry| entry.1)
    }
}

/// The classes that have a precedence as operations.
const ARITHMETIC: [(&str, Level); 9] = [
    ("+", Level::Sum),
    ("-", Level::Sum),
    (".+", Level::Sum),
    (".-", Level::Sum),
    ("x.", Level::Product),
    ("/", Level::Product),
    (".x.", Level::Product),
    ("^", Level::Power),
    ("^c", Level::Power),
];
/// The operators that have a precedence and a syntax axiom of their own.
const RANKED_SYNTAX: [(&str, Level); 5] = [
    ("<->", Level::Equivalence),
    ("->", Level::Implication),
    (r"\/", Level::Disjunction),
    (r"/\", Level::Conjunction),
    ("`", Level::Prefix),
];
/// The operations that are looser than arithmetic, so that `1 ... N - 1` needs no brackets.
const RANGES: [&str; 6] = ["...", "..^", "(,)", "[,]", "[,)", "(,]"];

/// The syntax axioms that ordinary notation has a spelling for, if the database has them.
struct Special {
    /// ``( F ` A )``
    value: Option<LabelId>,
    /// `( A F B )`
    operation: Option<LabelId>,
    /// `A R B`
    relation: Option<LabelId>,
    /// `-u A`
    negative: Option<LabelId>,
    /// `; A B`
    decimal: Option<LabelId>,
    /// `` `' A ``
    converse: Option<LabelId>,
    /// The class `*`, which is the complex conjugate.
    conjugate: Option<LabelId>,
    /// A set variable as a class.
    class_of_set: Option<LabelId>,
    and: Option<LabelId>,
    digits: [Option<LabelId>; 10],
}

impl Special {
    fn find(theory: &Theory) -> Self {
        let find = |signature: &str| theory.find_constructor(signature);
        Self {
            value: find("class ( class0 ` class1 )"),
            operation: find("class ( class0 class1 class2 )"),
            relation: find("wff class0 class1 class2"),
            negative: find("class -u class0"),
            decimal: find("class ; class0 class1"),
            converse: find("class `' class0"),
            conjugate: find("class *"),
            class_of_set: find("class setvar0"),
            and: find(r"wff ( wff0 /\ wff1 )"),
            digits: std::array::from_fn(|digit| find(&format!("class {digit}"))),
        }
    }
}

/// The notation that a new theorem may use at one place of a database.
pub struct Notation<'a> {
    pub theory: &'a Theory,
    /// The sort of terms, if the database has classes.
    pub class: Option<Sort>,
    /// The sort of the variables that notation binds.
    pub setvar: Option<Sort>,
    position: Position,
    roles: &'a Roles,
    special: Special,
    /// The symbols that may be used, by name.
    symbols: FxHashMap<Box<str>, Symbol>,
    longest_symbol: usize,
    /// The `$f` statement of each variable that may be used.
    variables: FxHashMap<Symbol, LabelId>,
    /// The syntax axioms that start with a symbol.
    starting: FxHashMap<Symbol, SmallVec<[LabelId; 1]>>,
    /// Those that make a formula of an operand, this symbol, and more, as `A e. B` does.
    following: FxHashMap<Symbol, SmallVec<[LabelId; 1]>>,
    /// Those of the form `( A u. B )`, by their middle symbol.
    infixes: FxHashMap<(Sort, Symbol), LabelId>,
    /// Those that bind a variable inside round brackets, as `( x e. A |-> B )` does.
    mappings: Vec<LabelId>,
}

impl<'a> Notation<'a> {
    /// The notation at `position`, without that of other people's mathboxes.
    pub fn new(theory: &'a Theory, roles: &'a Roles, position: Position) -> Self {
        let database = &*theory.database;
        let grammar = &theory.grammar;
        let sort = |name| database.symbol(name).and_then(|typecode| grammar.sort(typecode));
        let mut notation = Self {
            theory,
            class: sort("class"),
            setvar: sort("setvar"),
            position,
            roles,
            special: Special::find(theory),
            symbols: FxHashMap::default(),
            longest_symbol: 0,
            variables: FxHashMap::default(),
            starting: FxHashMap::default(),
            following: FxHashMap::default(),
            infixes: FxHashMap::default(),
            mappings: Vec::new(),
        };
        let hidden = other_mathboxes(theory, position);
        for (label, statement) in database.statements() {
            if statement.kind == Kind::Floating && position.admits(database, label) {
                if !hidden.contains(&label.index()) {
                    notation.variables.insert(statement.formula[1], label);
                    notation.add_symbol(statement.formula[1]);
                }
            } else if statement.kind == Kind::Axiom
                && notation.follows(label)
                && !hidden.contains(&label.index())
                && let Some(constructor) = grammar.constructor(label)
            {
                notation.add_constructor(label, constructor);
            }
        }
        notation
    }

    fn add_symbol(&mut self, symbol: Symbol) {
        let name = self.theory.database.symbol_name(symbol);
        self.longest_symbol = self.longest_symbol.max(name.len());
        self.symbols.insert(name.into(), symbol);
    }

    fn add_constructor(&mut self, label: LabelId, constructor: &Constructor) {
        for &piece in &constructor.pieces {
            if let Piece::Constant(symbol) = piece {
                self.add_symbol(symbol);
            }
        }
        match constructor.pieces[..] {
            [Piece::Constant(symbol), ..] => self.starting.entry(symbol).or_default().push(label),
            [Piece::Operand(sort), Piece::Constant(symbol), ..]
                if Some(sort) == self.class && constructor.sort == self.formula() =>
            {
                self.following.entry(symbol).or_default().push(label);
            }
            _ => {}
        }
        if let Some(symbol) = self.infix_symbol(constructor) {
            self.infixes.insert((constructor.sort, symbol), label);
        } else if self.is_bracketed(constructor) && self.binds(constructor) {
            self.mappings.push(label);
        }
    }

    /// Whether the statement `label` comes before this place.
    pub fn follows(&self, label: LabelId) -> bool {
        match self.position {
            Position::End => true,
            Position::After(last) => label <= last,
            Position::Instead(next) => label < next,
        }
    }

    /// Whether this is the place of a theorem that the database has.
    pub fn is_for_stored_theorem(&self) -> bool {
        matches!(self.position, Position::Instead(_))
    }

    /// The sort of formulas.
    pub fn formula(&self) -> Sort {
        self.theory.grammar.formula
    }

    /// The term of the variable with this name, if it may be used.
    pub fn variable(&self, terms: &mut Terms, name: &str) -> Option<TermId> {
        let floating = *self.variables.get(self.symbols.get(name)?)?;
        Some(self.theory.grammar.rigid(&self.theory.database, terms, floating))
    }

    /// Whether `name` is a constant that may be used.
    pub fn is_constant(&self, name: &str) -> bool {
        self.symbols.get(name).is_some_and(|symbol| !symbol.is_variable())
    }

    /// The term of the syntax axiom `label` with these operands.
    pub fn build(&self, terms: &mut Terms, label: LabelId, operands: &[TermId]) -> TermId {
        terms.intern(Head::Constructor(label), self.constructor(label).key, operands)
    }

    fn constructor(&self, label: LabelId) -> &'a Constructor {
        self.theory.grammar.constructor(label).expect("the label is that of a syntax axiom")
    }

    fn name(&self, symbol: Symbol) -> &str {
        self.theory.database.symbol_name(symbol)
    }

    fn is_bracketed(&self, constructor: &Constructor) -> bool {
        match constructor.pieces[..] {
            [Piece::Constant(first), .., Piece::Constant(last)] => {
                self.name(first) == "(" && self.name(last) == ")"
            }
            _ => false,
        }
    }

    /// The middle symbol of a syntax axiom such as `( A u. B )`.
    fn infix_symbol(&self, constructor: &Constructor) -> Option<Symbol> {
        match constructor.pieces[..] {
            [_, Piece::Operand(left), Piece::Constant(symbol), Piece::Operand(right), _]
                if self.is_bracketed(constructor) && [left, right] == [constructor.sort; 2] =>
            {
                Some(symbol)
            }
            _ => None,
        }
    }

    /// Whether a syntax axiom binds a variable.
    fn binds(&self, constructor: &Constructor) -> bool {
        constructor.pieces.len() > 1
            && constructor.operands.iter().any(|&sort| Some(sort) == self.setvar)
    }

    /// The loosest level that piece `index` of a syntax axiom may have without brackets.
    fn operand_level(&self, constructor: &Constructor, index: usize) -> Level {
        let is_formula = constructor.pieces[index] == Piece::Operand(self.formula());
        let binds = self.binds(constructor);
        let tight = if is_formula { Level::Atom } else { Level::Prefix };
        match constructor.pieces.get(index + 1) {
            // These are `( A u. B )`, `( A F B )` and `( ph /\ ps /\ ch )`.
            _ if self.is_bracketed(constructor) && !binds => tight,
            Some(Piece::Constant(_)) => Level::Whole,
            // This is the domain of a bound variable, as `A` is in `A. x e. A ph`.
            Some(Piece::Operand(_)) if binds => Level::Unranked,
            None if !is_formula && constructor.sort == self.formula() => Level::Whole,
            None if !is_formula && binds => Level::Product,
            _ => tight,
        }
    }

    /// The symbol of a term that is a constant or a variable.
    fn symbol_of(&self, terms: &Terms, term: TermId) -> Option<Symbol> {
        match terms[term].head {
            Head::Rigid(floating) => Some(self.theory.database[floating].formula[1]),
            Head::Constructor(label) => match self.constructor(label).pieces[..] {
                [Piece::Constant(symbol)] => Some(symbol),
                _ => None,
            },
            Head::Work(..) | Head::Sequent(_) => None,
        }
    }

    fn role(&self, symbol: Symbol) -> Role {
        self.roles.of(symbol)
    }

    /// Whether `term` is a numeral or the result of arithmetic. Such a term is not applied, since
    /// `2(x + 1)` and `(a + b)(a - b)` are products that lack their `*`.
    fn is_number(&self, terms: &Terms, term: TermId) -> bool {
        let Head::Constructor(label) = terms[term].head else { return false };
        if Some(label) == self.special.operation {
            let middle = self.symbol_of(terms, terms.operands(term)[1]);
            return middle.is_some_and(|symbol| {
                !symbol.is_variable() && Level::of_operator(self.name(symbol)) > Level::Unranked
            });
        }
        let Special { negative, decimal, digits, .. } = &self.special;
        [negative, decimal].into_iter().chain(digits).any(|&other| other == Some(label))
    }
}

/// The statements, by number, of the mathboxes that a theorem at `position` is not in. Whatever
/// stands in a file that includes the database is the user's own.
fn other_mathboxes(theory: &Theory, position: Position) -> Range<usize> {
    let database: &Database = &theory.database;
    let Some(first) = theory.mathbox() else { return 0..0 };
    let file = database[first].label.file;
    let mut end = u32::MAX;
    if let Position::After(label) | Position::Instead(label) = position
        && database[label].label.file == file
    {
        let before =
            &database.sources()[file as usize].text[..database[label].label.start as usize];
        let from = before.len().min(database[first].label.start as usize);
        end =
            (from + memmem::rfind(&before[from..], MATHBOX_HEADER.as_bytes()).unwrap_or(0)) as u32;
    }
    let later = database.statements().skip(first.index());
    let count = later.take_while(|(_, it)| it.label.file == file && it.label.start < end).count();
    first.index()..first.index() + count
}

/// What `text` means in set.mm's spelling at `theorem`, if it is a formula in ordinary notation. It serves as a
/// suggestion where only that spelling is read.
pub fn strict_spelling(
    theory: &Theory,
    roles: &Roles,
    theorem: LabelId,
    text: &str,
) -> Option<String> {
    let notation = Notation::new(theory, roles, Position::Instead(theorem));
    let mut terms = theory.terms.branch();
    let term = NotationReader::new(&notation, &mut terms, text).read(notation.formula()).ok()?;
    Some(theory.spell(&terms, term))
}
