//! Guesses from its places in a statement what kind of set each variable is meant to be.
//!
//! A wrong guess only makes a counterexample harder to find, or to read.

use crate::rules::values::finite::Expression;
use crate::rules::values::finite::SetSymbol::*;

/// A variable with several roles takes the last.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SetRole {
    Unknown,
    Point,
    Set,
    Family,
    Relation,
    Function,
    Operation,
    Algebra,
}

/// The role of each of `count` variables in some formulas.
pub fn roles(formulas: &[&Expression], count: usize) -> Vec<SetRole> {
    let mut roles = vec![SetRole::Unknown; count];
    // The second round carries roles across equations.
    for formula in formulas.iter().chain(formulas) {
        assign(formula, SetRole::Unknown, &mut roles);
    }
    roles
}

/// What a term's own notation makes it.
fn own_role(term: &Expression, roles: &[SetRole]) -> SetRole {
    match term.symbol {
        Variable(number) => roles[number],
        Union | Intersection | Difference | SymmetricDifference => {
            term.operands.iter().map(|it| own_role(it, roles)).fold(SetRole::Set, SetRole::max)
        }
        Apply | Operate | Pair => SetRole::Point,
        PowerSet => SetRole::Family,
        Product | Converse | Composition | Restriction | Identity | PairAbstraction | Mapping => {
            SetRole::Relation
        }
        _ => SetRole::Set,
    }
}

fn assign(term: &Expression, expected: SetRole, roles: &mut [SetRole]) {
    use SetRole::{Algebra, Family, Function, Operation, Point, Relation, Set, Unknown};
    let wanted = match (term.symbol, &term.operands[..]) {
        (Variable(number), _) => return roles[number] = roles[number].max(expected),
        (Equal | Unequal, [a, b]) => [own_role(a, roles).max(own_role(b, roles)).min(Relation); 3],
        (
            Subset | ProperSubset | Union | Intersection | Difference | SymmetricDifference,
            [a, b],
        ) => [own_role(a, roles).max(own_role(b, roles)).max(expected).clamp(Set, Relation); 3],
        (Member | NotMember, [_, class]) => match class.symbol {
            Monoids | CommutativeMonoids | Groups | AbelianGroups | Rings | CommutativeRings => {
                [Algebra; 3]
            }
            Everything => [Unknown; 3],
            Finite => [Set; 3],
            _ if own_role(class, roles) == Family => [Set; 3],
            _ => [Point, Set, Unknown],
        },
        (Apply, [function, _]) => match function.symbol {
            Base | Addition | Multiplication | Zero | One | Inverse | Subtraction => [Algebra; 3],
            Size => [Set; 3],
            _ => [Function, Point, Unknown],
        },
        (Operate, [_, operation, _]) if operation.symbol == Functions => [Set; 3],
        (Operate, _) => [Point, Operation, Point],
        (Related, [_, relation, _]) if matches!(relation.symbol, Equinumerous | Dominated) => {
            [Set; 3]
        }
        (Related, _) => [Point, Relation, Point],
        (Pair | Listed, _) => [Point; 3],
        (IsFunction | FunctionOn | Maps | Injection | Surjection | Bijection, _) => {
            [Function, Set, Set]
        }
        (IsRelation | Converse | Composition | Domain | Range, _) => [Relation; 3],
        (Restriction | Image | PartialOrder | TotalOrder | Equivalence, _) => [Relation, Set, Set],
        (UnionOf | IntersectionOf, _) => [Family; 3],
        (Mapping, _) => [Point, Set, Point],
        _ => [Set; 3],
    };
    for (operand, role) in term.operands.iter().zip(wanted) {
        assign(operand, role, roles);
    }
}
