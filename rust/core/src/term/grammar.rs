//! The grammar that a database's syntax axioms define.

use rustc_hash::FxHashMap;

use super::conventions::{FORMULA, PROVABLE};
use super::{Head, LeftOut, Sort, SyntaxFault, TermId, Terms};
use crate::database::{Database, Diagnostic, Kind, LabelId, Symbol};
use crate::hash::{self, mix};

/// The most operands that a constructor may have.
const MAX_ARITY: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Piece {
    Constant(Symbol),
    Operand(Sort),
}

/// A syntax axiom.
#[derive(Clone)]
pub struct Constructor {
    pub sort: Sort,
    pub key: u32,
    pub pieces: Box<[Piece]>,
    pub operands: Box<[Sort]>,
    /// For each mandatory hypothesis, the operand that it stands for.
    pub proof_order: Box<[usize]>,
}

pub struct Grammar {
    /// The typecode of provable statements.
    pub provable: Symbol,
    /// The sort that they are parsed as.
    pub formula: Sort,
    /// Each sort's typecode, and a hash of its name.
    sorts: Vec<(Symbol, u32)>,
    constructors: FxHashMap<LabelId, Constructor>,
}

impl Grammar {
    /// The syntax axioms that it cannot use are added to `left_out`.
    pub(super) fn read(
        database: &Database,
        left_out: &mut Vec<LeftOut>,
    ) -> Result<Self, Diagnostic<SyntaxFault>> {
        let missing = |cause| Diagnostic::nowhere(SyntaxFault::UnusableGrammar(cause));
        let provable =
            database.symbol(PROVABLE).ok_or_else(|| missing("it has no typecode `|-`"))?;
        // Typecodes that are parsed as another one make claims, so their axioms are not syntax.
        let mut claims = vec![provable];
        let mut formula = FORMULA;
        for command in database.commands() {
            if let ["syntax", typecode, "as", sort] = command[..] {
                claims.extend(database.symbol(typecode));
                formula = if typecode == PROVABLE { sort } else { formula };
            }
        }
        let floating = database.statements().filter(|(_, s)| s.kind == Kind::Floating);
        let mut typecodes = floating.map(|(_, statement)| statement.formula[0]);
        let only = typecodes.next().filter(|&first| typecodes.all(|other| other == first));
        let formula = database.symbol(formula).or(only).ok_or_else(|| {
            missing("`|-` needs a typecode to be parsed as: `wff`, or one named by `$j syntax`")
        })?;
        let (sorts, constructors) = Default::default();
        let mut grammar = Self { provable, formula: Sort(0), sorts, constructors };
        grammar.add_sort(database, formula).map_err(missing)?;
        for (label, statement) in database.statements() {
            let typecode = statement.formula[0];
            let diagnose =
                |cause| database.diagnose(statement.label, SyntaxFault::UnusableGrammar(cause));
            if statement.kind == Kind::Floating {
                grammar.add_sort(database, typecode).map_err(diagnose)?;
            } else if statement.kind == Kind::Axiom
                && !claims.contains(&typecode)
                && let Err(cause) = grammar.add_axiom(database, label)
            {
                left_out.push(LeftOut { label, cause: diagnose(cause) });
            }
        }
        Ok(grammar)
    }

    /// This grammar as `overlay` sees it: without the axioms that it hides, and with the
    /// typecodes of its own variables.
    pub(super) fn under(&self, overlay: &Database) -> Result<Self, Diagnostic<SyntaxFault>> {
        let frozen = overlay.frozen_count();
        let visible = self.constructors().filter(|(label, _)| label.index() < frozen);
        let constructors =
            visible.map(|(label, constructor)| (label, constructor.clone())).collect();
        let mut grammar = Self { constructors, sorts: self.sorts.clone(), ..*self };
        for own in (frozen..overlay.statement_count()).map(|label| &overlay[LabelId::new(label)]) {
            if own.kind == Kind::Floating {
                grammar.add_sort(overlay, own.formula[0]).map_err(|cause| {
                    overlay.diagnose(own.label, SyntaxFault::UnusableGrammar(cause))
                })?;
            }
        }
        Ok(grammar)
    }

    fn add_sort(&mut self, database: &Database, typecode: Symbol) -> Result<Sort, &'static str> {
        if let Some(sort) = self.sort(typecode) {
            return Ok(sort);
        }
        let sort = u16::try_from(self.sorts.len()).or(Err("it has too many typecodes"))?;
        self.sorts.push((typecode, hash::text(database.symbol_name(typecode)) as u32));
        Ok(Sort(sort))
    }

    fn add_axiom(&mut self, database: &Database, label: LabelId) -> Result<(), &'static str> {
        let statement = &database[label];
        let typecode = statement.formula[0];
        let body = &statement.formula[1..];
        let hypotheses = || statement.frame.hypotheses.iter().map(|&label| &database[label]);
        let variables: Vec<_> = body.iter().copied().filter(|s| s.is_variable()).collect();
        if body.is_empty() {
            return Err("this syntax axiom allows an empty expression, so it is ambiguous");
        } else if hypotheses().any(|hypothesis| hypothesis.kind == Kind::Essential) {
            return Err("this syntax axiom has a $e hypothesis");
        } else if variables.len() != statement.frame.hypotheses.len() {
            return Err("this syntax axiom repeats a variable");
        } else if variables.len() > MAX_ARITY {
            return Err("this syntax axiom has more than 64 variables");
        }
        let piece = |&symbol: &Symbol| {
            let floating = hypotheses().find(|hypothesis| hypothesis.formula[1] == symbol);
            floating
                .and_then(|f| self.sort(f.formula[0]))
                .map_or(Piece::Constant(symbol), Piece::Operand)
        };
        let pieces: Box<[Piece]> = body.iter().map(piece).collect();
        let operands = pieces.iter().filter_map(|&piece| match piece {
            Piece::Operand(sort) => Some(sort),
            Piece::Constant(_) => None,
        });
        let place = |variable| variables.iter().position(|&other| other == variable);
        let constructor = Constructor {
            operands: operands.collect(),
            sort: self.add_sort(database, typecode)?,
            key: hash::text(&signature(database, label)) as u32,
            proof_order: hypotheses().filter_map(|floating| place(floating.formula[1])).collect(),
            pieces,
        };
        self.constructors.insert(label, constructor);
        Ok(())
    }

    pub fn sort(&self, typecode: Symbol) -> Option<Sort> {
        self.sorts.iter().position(|&(symbol, _)| symbol == typecode).map(|i| Sort(i as u16))
    }

    pub fn sorts(&self) -> impl Iterator<Item = Sort> {
        (0..self.sorts.len() as u16).map(Sort)
    }

    pub fn typecode(&self, sort: Sort) -> Symbol {
        self.sorts[usize::from(sort.0)].0
    }

    /// The sort of the variable that the `$f` statement `floating` declares.
    pub fn variable_sort(&self, database: &Database, floating: LabelId) -> Sort {
        self.sort(database[floating].formula[0]).expect("every $f typecode is a sort")
    }

    pub fn constructor(&self, label: LabelId) -> Option<&Constructor> {
        self.constructors.get(&label)
    }

    /// Whether `head` makes a formula out of formulas alone.
    pub fn is_connective(&self, head: Head) -> bool {
        let Head::Constructor(label) = head else { return false };
        self.constructor(label).is_some_and(|constructor| {
            constructor.operands.iter().chain([&constructor.sort]).all(|&sort| sort == self.formula)
        })
    }

    pub fn constructors(&self) -> impl Iterator<Item = (LabelId, &Constructor)> {
        self.constructors.iter().map(|(&label, constructor)| (label, constructor))
    }

    pub fn work(&self, terms: &mut Terms, sort: Sort, index: u16) -> TermId {
        terms.intern(Head::Work(sort, index), mix(self.sorts[usize::from(sort.0)].1, 0), &[])
    }

    pub fn rigid(&self, database: &Database, terms: &mut Terms, floating: LabelId) -> TermId {
        let sort = self.variable_sort(database, floating);
        terms.rigid(floating, mix(self.sorts[usize::from(sort.0)].1, 1))
    }
}

/// An assertion's `$e` hypotheses and conclusion, with each variable spelt as its typecode and
/// the rank of its first occurrence. It identifies a statement whatever its label or place.
pub fn signature(database: &Database, label: LabelId) -> String {
    let hypotheses = || database[label].frame.hypotheses.iter().map(|&label| &database[label]);
    let formulas = hypotheses().filter(|h| h.kind == Kind::Essential).chain([&database[label]]);
    let mut text = Vec::with_capacity(256);
    let mut seen = Vec::<(Symbol, Symbol)>::new();
    for &symbol in formulas.flat_map(|statement| &statement.formula) {
        if symbol.is_variable() {
            let rank =
                seen.iter().position(|&(variable, _)| variable == symbol).unwrap_or_else(|| {
                    let floating =
                        hypotheses().find(|h| h.kind == Kind::Floating && h.formula[1] == symbol);
                    seen.push((symbol, floating.expect("variables are typed").formula[0]));
                    seen.len() - 1
                });
            text.extend(database.bytes(database.declaration(seen[rank].1)));
            text.extend(itoa::Buffer::new().format(rank).bytes());
        } else {
            text.extend(database.bytes(database.declaration(symbol)));
        }
        text.push(b' ');
    }
    text.pop();
    String::from_utf8(text).expect("the reader admits only ASCII")
}
