//! Which classes are operations, relations and functions.
//!
//! set.mm's grammar does not say: `+` and `<` are both classes, so `A + B < C` could set `A` and
//! `( B < C )` in the relation `+`. But the database's statements show how each class is used.

use super::{ARITHMETIC, Special};
use crate::database::Symbol;
use crate::term::{Head, Lemma, Piece, TermId, Theory};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    Operation,
    Relation,
    Function,
    /// It is mostly an operand, or it is a letter, which each theorem uses in its own way.
    Plain,
}

const ROLES: [Role; 4] = [Role::Operation, Role::Relation, Role::Function, Role::Plain];

/// The role that each symbol has in most of its uses.
pub struct Roles(Vec<Role>);

/// By symbol and role, the number of uses.
type Counts = Vec<[u32; ROLES.len()]>;

impl Roles {
    pub fn new(theory: &Theory) -> Self {
        let database = &*theory.database;
        let special = Special::find(theory);
        let mut counts: Counts = vec![Default::default(); database.symbol_count()];
        for lemma in theory.lemmas().iter() {
            count(theory, &special, lemma, lemma.conclusion, Role::Plain, &mut counts);
        }
        let most_common = |uses: &[u32; ROLES.len()]| {
            let total: u32 = uses.iter().sum();
            ROLES.into_iter().find(|&role| 2 * uses[role as usize] > total).unwrap_or(Role::Plain)
        };
        let mut roles: Vec<_> = counts.iter().map(most_common).collect();
        for symbol in ARITHMETIC.into_iter().filter_map(|(name, _)| database.symbol(name)) {
            roles[symbol.index()] = Role::Operation;
        }
        Self(roles)
    }

    pub(super) fn of(&self, symbol: Symbol) -> Role {
        self.0.get(symbol.index()).copied().unwrap_or(Role::Plain)
    }
}

/// Counts the symbols of `term`, which stands in a place for `role`.
fn count(
    theory: &Theory,
    special: &Special,
    lemma: &Lemma,
    term: TermId,
    role: Role,
    counts: &mut Counts,
) {
    let database = &*theory.database;
    let operands = theory.terms.operands(term);
    match theory.terms[term].head {
        Head::Sequent(_) => {}
        Head::Work(_, number) => {
            let symbol = database[lemma.variables[usize::from(number)].0].formula[1];
            if !database.symbol_name(symbol).starts_with(char::is_alphabetic) {
                counts[symbol.index()][role as usize] += 1;
            }
        }
        Head::Constructor(label) if operands.is_empty() => {
            let pieces = theory.grammar.constructor(label).map(|it| &it.pieces[..]);
            if let Some(&[Piece::Constant(symbol)]) = pieces {
                counts[symbol.index()][role as usize] += 1;
            }
        }
        Head::Constructor(label) => {
            for (index, &operand) in operands.iter().enumerate() {
                let role = match index {
                    1 if Some(label) == special.operation => Role::Operation,
                    1 if Some(label) == special.relation => Role::Relation,
                    0 if Some(label) == special.value => Role::Function,
                    _ => Role::Plain,
                };
                count(theory, special, lemma, operand, role, counts);
            }
        }
        Head::Rigid(_) => {}
    }
}
