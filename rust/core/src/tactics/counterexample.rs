//! Looks for values of the variables that make the theorem's hypotheses true and a goal false.
//!
//! A formula variable gets a truth value, and a class variable a rational number. Both are
//! substitutions that Metamath allows, so such a goal has no proof. Whatever cannot be evaluated
//! counts as unknown, and never as a counterexample. So does every symbol to which the database
//! may give another meaning than set.mm does.

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::evaluator::{Assignment, Value};
use super::meanings::Meanings;
use super::numerals::{Number, whole};
use super::toolkit::{Memory, Toolkit};
use super::{Call, Reply, Tactic, TacticKind};
use crate::index::Goal;
use crate::term::{Head, TermId};

pub const KIND: TacticKind = TacticKind {
    name: "counterexample",
    // A database without these is too far from set.mm for truth values to say anything.
    needs: &["( ph -> ( ps -> ph ) )", "( -. ph -> ( ph -> ps ) )", r"( ( ph /\ ps ) -> ph )"],
    start: |theory| {
        Box::new(Counterexamples {
            memory: Memory::new(theory),
            models: None,
            evaluable: FxHashMap::default(),
        })
    },
};

/// How many assignments are drawn for the theorem itself, and how many are kept for its subgoals.
const DRAWS: u64 = 600;
const KEPT: usize = 6;
/// Calculating is slow, so a goal about numbers is tested on only so many that meet its conditions.
const TELLING: usize = 80;

struct Counterexamples {
    memory: Memory,
    /// Assignments that make the hypotheses true, once they have been looked for.
    models: Option<Vec<Assignment>>,
    /// By term: whether all its notation can be evaluated.
    evaluable: FxHashMap<TermId, bool>,
}

impl Tactic for Counterexamples {
    fn apply(&mut self, call: &mut Call, goal: Goal) -> Reply {
        if goal.variables > 0 || self.models.as_ref().is_some_and(Vec::is_empty) {
            return Reply::Nothing;
        }
        let mut kit = Toolkit::new(call, &mut self.memory);
        if !kit.is_evaluable(goal.term, &mut self.evaluable) {
            return Reply::Nothing;
        }
        if kit.memory.meanings.is_none() {
            kit.memory.meanings = Some(kit.find_meanings());
        }
        let (context, mut variables) = (&*kit.call.context, Vec::new());
        let hypotheses: Vec<_> = context.hypotheses.iter().map(|stated| stated.1).collect();
        for &term in hypotheses.iter().chain([&context.goal]) {
            kit.free_variables(term, &mut variables);
        }
        if !kit.memory.meanings.as_ref().is_some_and(Meanings::has_numbers) {
            variables.retain(|&variable| kit.is_formula(variable));
        }
        let is_root = goal.term == context.goal;
        // The root also gets draws that suit its antecedent, where a counterexample must lie.
        let draws = |antecedent: Option<TermId>| {
            let count = if variables.is_empty() { 1 } else { DRAWS };
            let going = (0..count).take_while(|seed| seed % 16 > 0 || !(kit.call.is_interrupted)());
            let (kit, variables, hypotheses) = (&kit, &variables, &hypotheses);
            going.filter_map(move |seed| kit.draw(seed, variables, hypotheses, antecedent))
        };
        let models = self.models.get_or_insert_with(|| {
            match hypotheses.iter().all(|&term| kit.is_evaluable(term, &mut self.evaluable)) {
                true => draws(None).take(KEPT).collect(),
                false => Vec::new(),
            }
        });
        let refutes = |model: &Assignment| kit.truth(goal.term, &mut model.clone()) == Some(false);
        let found = match (is_root, models.is_empty()) {
            (true, false) => {
                let antecedent = kit.antecedent_of(goal.term);
                let is_telling = |model: &Assignment| {
                    antecedent.is_none_or(|term| kit.truth(term, &mut model.clone()) == Some(true))
                };
                let has_numbers = variables.iter().any(|&variable| !kit.is_formula(variable));
                let most = if has_numbers { TELLING } else { usize::MAX };
                draws(antecedent).filter(is_telling).take(most).find(refutes)
            }
            _ => models.iter().find(|model| refutes(model)).cloned(),
        };
        kit.charge_evaluation();
        found.map_or(Reply::Nothing, |model| Reply::Counterexample(kit.describe(&model)))
    }
}

impl Toolkit<'_, '_> {
    fn antecedent_of(&self, formula: TermId) -> Option<TermId> {
        self.call.theory.implication(&self.call.context.terms, formula).map(|sides| sides.0)
    }

    fn is_evaluable(&self, term: TermId, known: &mut FxHashMap<TermId, bool>) -> bool {
        if let Some(&answer) = known.get(&term) {
            return answer;
        }
        let answer = match self.view(term).parts() {
            ("", _) => matches!(self.node(term).head, Head::Rigid(_)),
            ("e." | "e/", &[_, set]) if self.name(set).is_empty() => false,
            (
                "`" | "operation" | "relation" | "C_" | "u." | "i^i" | r"\" | "|->" | "-->" | "F/"
                | "F/_" | "rab" | "if",
                _,
            ) => false,
            (_, parts) => parts.iter().all(|&part| self.is_evaluable(part, known)),
        };
        *known.entry(term).or_insert(answer)
    }

    /// Adds the variables of `term` to `found`. A bound one is among them, which does no harm.
    fn free_variables(&self, term: TermId, found: &mut Vec<TermId>) {
        self.call.context.terms.walk(term, &mut |part, node| {
            if matches!(node.head, Head::Rigid(_)) && !found.contains(&part) {
                found.push(part);
            }
        });
    }

    /// A random assignment that makes the hypotheses true. Their equations, and those in
    /// `antecedent`, are solved for one variable each where that is easy.
    fn draw(
        &self,
        seed: u64,
        variables: &[TermId],
        hypotheses: &[TermId],
        antecedent: Option<TermId>,
    ) -> Option<Assignment> {
        let mut random = fastrand::Rng::with_seed(seed);
        let span = [2, 3, 5, 12, 40][(seed / 16) as usize % 5];
        // A hypothesis holds for every value of a set variable, which no one draw can confirm. So
        // a set variable gets a value only if the hypotheses can be evaluated without it.
        let in_hypotheses = hypotheses.iter().fold(0, |all, &term| all | self.node(term).rigid);
        let drawn = variables.iter().filter(|&&variable| {
            !self.is_setvar(variable) || self.node(variable).rigid & in_hypotheses == 0
        });
        let value = |&variable: &TermId| {
            let number = whole(random.i32(if seed.is_multiple_of(2) { 0 } else { -span }..=span));
            let below = whole(if seed % 4 == 3 { random.i32(1..4) } else { 1 });
            let truth = Value::Truth(random.u8(..8) < if seed.is_multiple_of(2) { 6 } else { 4 });
            (
                variable,
                if self.is_formula(variable) { truth } else { Value::Number(number / below) },
            )
        };
        let mut assignment: Assignment = drawn.map(value).collect();
        let (mut pending, mut fixed): (Vec<_>, u64) =
            (hypotheses.iter().copied().chain(antecedent).rev().collect(), 0);
        while let Some(formula) = pending.pop() {
            match self.view(formula).parts() {
                ("->", &[_, consequent]) => pending.push(consequent),
                ("and" | "and3", parts) => pending.extend(parts.iter().rev()),
                ("=", &[a, b]) => {
                    self.solve(a, b, fixed, &mut assignment);
                    fixed |= self.node(formula).rigid;
                }
                _ => {}
            }
        }
        hypotheses
            .iter()
            .all(|&term| self.truth(term, &mut assignment) == Some(true))
            .then_some(assignment)
    }

    /// Changes one variable outside `fixed` so that `a = b`, if they are linear in it.
    fn solve(&self, a: TermId, b: TermId, fixed: u64, assignment: &mut Assignment) -> Option<()> {
        let free = (self.node(a).rigid | self.node(b).rigid) & !fixed;
        let place = assignment.iter().rposition(|(variable, value)| {
            self.node(*variable).rigid & free != 0 && matches!(value, Value::Number(_))
        })?;
        let mut difference = |number: Number| {
            assignment[place].1 = Value::Number(number);
            Some(self.amount(a, assignment)? - self.amount(b, assignment)?)
        };
        let (at_one, at_two) = (difference(whole(1))?, difference(whole(2))?);
        let slope = Some(&at_two - &at_one).filter(|slope| !slope.is_zero())?;
        difference(whole(1) - at_one / slope).map(drop)
    }

    fn describe(&self, assignment: &Assignment) -> String {
        let (theory, terms) = (self.call.theory, &self.call.context.terms);
        let entry = |(variable, value): &(TermId, Value)| match value {
            Value::Truth(truth) => format!("{} = {truth}", theory.spell(terms, *variable)),
            Value::Number(number) => format!("{} = {number}", theory.spell(terms, *variable)),
        };
        let mut entries: Vec<_> = assignment.iter().map(entry).collect();
        entries.sort();
        if entries.is_empty() {
            "by calculation".into()
        } else {
            format!("for {}", entries.join(", "))
        }
    }
}
