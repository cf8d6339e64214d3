//! Looks for small finite sets, functions, relations, groups and rings that refute a theorem.

use super::draws::{Recipe, SetDraw, recipes};
use super::roles::{SetRole, roles};
use crate::index::Index;
use crate::rules::values::Evaluator;
use crate::rules::values::finite::{
    Algebras, Expression, FiniteModel, FiniteReading, Object, SetId, SetSymbol,
};
use crate::term::Context;

/// The members of the sets that are drawn, which are these ordinals.
const POINTS: [&str; 3] = ["1o", "2o", "3o"];
/// How many draws use one point only, and how many use at most two. Small examples read best.
const SMALL_DRAWS: [u64; 2] = [12, 60];

/// Values that make the context's hypotheses true and its goal false.
pub fn refute(evaluator: &Evaluator, index: &Index, context: &Context) -> Option<String> {
    let theory = evaluator.theory;
    let settings = evaluator.settings;
    let mut reading = FiniteReading::default();
    let goal = reading.read(theory, context, context.goal)?;
    let mut hypotheses = Vec::new();
    for &(_, hypothesis) in &context.hypotheses {
        hypotheses.push(reading.read(theory, context, hypothesis)?);
    }
    if !reading.is_about_sets() {
        return None;
    }
    let is_setvar = |variable: usize| evaluator.is_setvar(reading.variables[variable]);
    let closed: Vec<_> = hypotheses.iter().map(|it| universal_closure(it, is_setvar)).collect();
    let statement: Vec<_> = closed.iter().chain([&goal]).collect();
    let mut variables: Vec<_> = statement.iter().flat_map(|it| it.free_variables()).collect();
    variables.sort_unstable();
    variables.dedup();
    let guessed = roles(&statement, reading.variables.len()).into_iter().zip(&reading.variables);
    let roles: Vec<_> =
        guessed.map(|(role, &it)| Some(role).filter(|_| !evaluator.is_formula(it))).collect();
    let mut assumed: Vec<_> = hypotheses.iter().collect();
    let mut claim = &goal;
    while let (SetSymbol::Implies, [antecedent, consequent]) = (claim.symbol, &claim.operands[..]) {
        assumed.push(antecedent);
        claim = consequent;
    }
    let recipes = recipes(&assumed);

    let mut world = FiniteModel { work: settings.max_set_work, ..FiniteModel::default() };
    let points = [1, 2, 3].map(|size| world.sets.ordinal(size));
    let has_sets = variables.iter().any(|&variable| roles[variable].is_some());
    let count = if has_sets { settings.set_draws } else { 4 << variables.len().min(4) };
    for seed in 0..count {
        let size = 1 + SMALL_DRAWS.iter().filter(|&&limit| seed >= limit || !has_sets).count();
        world.points = points[..size].to_vec();
        world.values = vec![None; roles.len()];
        let random = fastrand::Rng::with_seed(seed);
        let waiting = Vec::new();
        let mut draw =
            SetDraw { world: &mut world, random, roles: &roles, recipes: &recipes, waiting };
        for &variable in &variables {
            draw.assign(variable);
        }
        if world.truth(&goal) == Some(false)
            && closed.iter().all(|it| world.truth(it) == Some(true))
        {
            // Most statements are true, so the laws are looked up only now.
            if !reading.is_meant(&evaluator.find_meanings(index, context), index, context) {
                return None;
            }
            let shown = Shown { evaluator, world: &world, points };
            return Some(shown.assignment(&reading, &variables, &roles, &recipes));
        } else if world.work == 0 {
            break;
        }
    }
    None
}

/// A hypothesis holds for every value of its free set variables.
fn universal_closure(hypothesis: &Expression, is_setvar: impl Fn(usize) -> bool) -> Expression {
    let mut closed = hypothesis.clone();
    for variable in hypothesis.free_variables().into_iter().rev().filter(|&it| is_setvar(it)) {
        let variable = Expression { symbol: SetSymbol::Variable(variable), operands: Vec::new() };
        closed = Expression { symbol: SetSymbol::All, operands: vec![variable, closed] };
    }
    closed
}

/// Writes values in the database's notation.
struct Shown<'s> {
    evaluator: &'s Evaluator<'s>,
    world: &'s FiniteModel,
    points: [SetId; POINTS.len()],
}

impl Shown<'_> {
    fn assignment(
        &self,
        reading: &FiniteReading,
        variables: &[usize],
        roles: &[Option<SetRole>],
        recipes: &[Recipe],
    ) -> String {
        // An abbreviation such as ``B = ( Base ` G )`` follows from the value of `G`.
        let is_part_of_algebra = |variable| {
            recipes.iter().any(|recipe| {
                recipe.variable == variable
                    && recipe.is_definition()
                    && matches!(recipe.needs[..], [only] if roles[only] == Some(SetRole::Algebra))
            })
        };
        let mut entries = Vec::new();
        for &variable in variables.iter().filter(|&&it| !is_part_of_algebra(it)) {
            let value = match self.world.values[variable] {
                Some(Object::Truth(truth)) => truth.to_string(),
                Some(Object::Algebra(number)) => Algebras::name(number).into(),
                Some(Object::Set(set)) => self.set(set, roles[variable].unwrap_or(SetRole::Set)),
                None => continue,
            };
            let name =
                self.evaluator.theory.spell(self.evaluator.terms, reading.variables[variable]);
            entries.push(format!("{name} = {value}"));
        }
        super::listed(entries)
    }

    /// One set can be read in several ways, as `1o` is `{ (/) }`. Its role chooses among them.
    fn set(&self, set: SetId, role: SetRole) -> String {
        let sets = &self.world.sets;
        if let Some(name) = self.world.algebras.element_name(set).filter(|_| role <= SetRole::Point)
        {
            return name.into();
        }
        if role == SetRole::Point {
            let place = self.points.iter().position(|&point| point == set);
            let name = place.map(|place| POINTS[place]);
            if let Some(name) =
                name.filter(|it| self.evaluator.theory.database.symbol(it).is_some())
            {
                return name.into();
            } else if let Some(pair) = sets.components(set) {
                return self.pair(pair);
            }
        }
        let member = |&member: &SetId| match sets.components(member) {
            Some(pair) if role >= SetRole::Relation => self.pair(pair),
            _ if role == SetRole::Family => self.set(member, SetRole::Set),
            _ => self.set(member, SetRole::Point),
        };
        let mut members: Vec<_> = sets.members(set).iter().map(member).collect();
        members.sort();
        if members.is_empty() { "(/)".into() } else { format!("{{ {} }}", members.join(" , ")) }
    }

    fn pair(&self, pair: [SetId; 2]) -> String {
        let [a, b] = pair.map(|component| self.set(component, SetRole::Point));
        format!("<. {a} , {b} >.")
    }
}
