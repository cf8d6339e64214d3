//! Draws small sets for the variables of a statement, so that its hypotheses are likely to hold.
//!
//! Nothing here need be right, since each draw is then checked against the whole statement.

use super::roles::SetRole;
use crate::rules::values::finite::SetSymbol::*;
use crate::rules::values::finite::{
    ALGEBRA_COUNT, Algebras, Expression, FiniteModel, Object, SetId,
};

/// A formula that is assumed, and that says how to draw one variable.
pub struct Recipe<'e> {
    pub variable: usize,
    pub formula: &'e Expression,
    /// The other variables of the formula, which are drawn first.
    pub needs: Vec<usize>,
}

impl Recipe<'_> {
    /// Whether it leaves nothing to choose.
    pub fn is_definition(&self) -> bool {
        self.formula.symbol == Equal
    }
}

/// The recipes among the conjuncts and consequents of some formulas. The most definite come first.
pub fn recipes<'e>(assumed: &[&'e Expression]) -> Vec<Recipe<'e>> {
    let mut pending: Vec<_> = assumed.iter().rev().copied().collect();
    let mut recipes = Vec::new();
    while let Some(formula) = pending.pop() {
        let subjects = match formula.symbol {
            And => {
                pending.extend(formula.operands.iter().rev());
                continue;
            }
            Implies => {
                pending.push(&formula.operands[1]);
                continue;
            }
            Variable(_) => std::slice::from_ref(formula),
            Equal => &formula.operands[..],
            Member | Subset | FunctionOn | Maps | Injection | Surjection | Bijection
            | Equivalence | TotalOrder => &formula.operands[..1],
            _ => continue,
        };
        for variable in subjects.iter().filter_map(Expression::variable) {
            let mut needs = formula.free_variables();
            needs.retain(|&other| other != variable);
            recipes.push(Recipe { variable, formula, needs });
        }
    }
    recipes.sort_by_key(|recipe| match recipe.formula.symbol {
        Equal => 0,
        Member | Subset => 2,
        _ => 1,
    });
    recipes
}

/// One assignment in the making.
pub struct SetDraw<'d> {
    pub world: &'d mut FiniteModel,
    pub random: fastrand::Rng,
    /// By variable: its role, or `None` if it is a formula.
    pub roles: &'d [Option<SetRole>],
    pub recipes: &'d [Recipe<'d>],
    /// The variables that wait for others.
    pub waiting: Vec<usize>,
}

impl SetDraw<'_> {
    /// Gives a variable a value, unless it has one.
    pub fn assign(&mut self, variable: usize) {
        if self.world.values[variable].is_some() {
            return;
        }
        self.waiting.push(variable);
        let mut own = self.recipes.iter().filter(|recipe| recipe.variable == variable);
        let value = match self.roles[variable] {
            Some(SetRole::Algebra) => self.algebra(variable),
            role => own.find_map(|recipe| self.follow(recipe)).unwrap_or_else(|| self.free(role)),
        };
        self.waiting.pop();
        self.world.values[variable] = Some(value);
    }

    fn algebra(&mut self, variable: usize) -> Object {
        let own = self.recipes.iter().filter(|it| it.variable == variable);
        let classes =
            own.filter(|it| it.formula.symbol == Member).map(|it| &it.formula.operands[1]);
        let fits = |&algebra: &usize| {
            classes.clone().all(|class| Algebras::is_in(algebra, class.symbol) != Some(false))
        };
        let fitting: Vec<_> = (0..ALGEBRA_COUNT).filter(fits).collect();
        Object::Algebra(self.random.choice(fitting).unwrap_or_default())
    }

    fn follow(&mut self, recipe: &Recipe) -> Option<Object> {
        if recipe.needs.iter().any(|other| self.waiting.contains(other)) {
            return None;
        }
        for &other in &recipe.needs {
            self.assign(other);
        }
        let symbol = recipe.formula.symbol;
        let operands = &recipe.formula.operands;
        if operands.is_empty() {
            return Some(Object::Truth(true));
        }
        let is_turned = symbol == Equal && operands[0].variable() != Some(recipe.variable);
        let other = self.world.set(&operands[usize::from(!is_turned)])?;
        let mut members = self.world.sets.members(other).to_vec();
        Some(Object::Set(match symbol {
            Equal => other,
            Member => self.random.choice(members)?,
            Subset => self.subset(members),
            Equivalence => {
                let classes: Vec<_> = members.iter().map(|&it| (it, self.random.u8(..2))).collect();
                let mut pairs = Vec::new();
                for &(a, class) in &classes {
                    pairs.extend(classes.iter().filter(|it| it.1 == class).map(|it| [a, it.0]));
                }
                self.world.sets.relation(pairs)
            }
            TotalOrder => {
                self.random.shuffle(&mut members);
                let mut pairs = Vec::new();
                for (place, &a) in members.iter().enumerate() {
                    pairs.extend(members[place + 1..].iter().map(|&b| [a, b]));
                }
                self.world.sets.relation(pairs)
            }
            _ => {
                let range = operands.get(2).and_then(|range| self.world.set(range));
                let values = range.map_or(&self.world.points[..], |it| self.world.sets.members(it));
                let is_spread = matches!(symbol, Injection | Surjection | Bijection);
                self.function(members, values.to_vec(), is_spread)?
            }
        }))
    }

    /// A function, which takes no value twice before it has taken all if `is_spread`.
    fn function(
        &mut self,
        mut arguments: Vec<SetId>,
        mut values: Vec<SetId>,
        is_spread: bool,
    ) -> Option<SetId> {
        self.random.shuffle(&mut arguments);
        self.random.shuffle(&mut values);
        let mut pairs = Vec::new();
        for (place, argument) in arguments.into_iter().enumerate() {
            let unused = values.get(place).filter(|_| is_spread);
            pairs.push([argument, *unused.or_else(|| self.random.choice(&values))?]);
        }
        Some(self.world.sets.relation(pairs))
    }

    fn subset(&mut self, mut members: Vec<SetId>) -> SetId {
        let density = self.random.u8(1..4);
        members.retain(|_| self.random.u8(..4) < density);
        self.world.sets.set(members)
    }

    /// A value that only suits the role.
    fn free(&mut self, role: Option<SetRole>) -> Object {
        let points = self.world.points.clone();
        let mut squares = Vec::new();
        if matches!(role, Some(SetRole::Relation | SetRole::Operation)) {
            for &a in &points {
                squares.extend(points.iter().map(|&b| self.world.sets.pair(a, b)));
            }
        }
        let set = match role {
            None => return Object::Truth(self.random.bool()),
            Some(SetRole::Point) => self.random.choice(points),
            Some(SetRole::Family) => {
                let count = self.random.usize(..4);
                let members: Vec<_> = (0..count).map(|_| self.subset(points.clone())).collect();
                Some(self.world.sets.set(members))
            }
            Some(SetRole::Relation) => Some(self.subset(squares)),
            Some(SetRole::Function) => self.function(points.clone(), points, false),
            Some(SetRole::Operation) => self.function(squares, points, false),
            Some(_) => Some(self.subset(points)),
        };
        Object::Set(set.unwrap_or_else(|| self.world.sets.set([])))
    }
}
