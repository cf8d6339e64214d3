//! Looks for values of the variables that make the theorem's hypotheses true and a goal false.
//!
//! A formula variable gets a truth value, and a class variable a rational number. Both are
//! substitutions that Metamath allows, so such a goal has no proof. Whatever cannot be evaluated
//! counts as unknown, and never as a counterexample. So does every symbol to which the database
//! may give another meaning than set.mm does.
//!
//! The theorem itself is also tried on [small finite sets](finite). Its subgoals are not, since a
//! search has too many of them.

mod draws;
mod finite;
mod roles;

use num_traits::Zero;
use rustc_hash::FxHashMap;

use super::values::{Assignment, Evaluation, Evaluator, Meanings, Number, Value, whole};
use super::{Reasoner, Rule};
use crate::index::Index;
use crate::logic::find_lemma;
use crate::settings::ValueSettings;
use crate::term::{Context, Head, TermId, Theory};

/// A database without these is too far from set.mm for truth values to say anything.
const BASIC_LAWS: [&str; 3] =
    ["( ph -> ( ps -> ph ) )", "( -. ph -> ( ph -> ps ) )", r"( ( ph /\ ps ) -> ph )"];

/// Notation that has no value. Goals that hold it are passed over without a calculation.
const UNEVALUATED: &[&str] = &[
    "`",
    "operation",
    "relation",
    "C_",
    "u.",
    "i^i",
    r"\",
    "X.",
    "<.",
    "|->",
    "mpo",
    "-->",
    "Fn",
    "F/",
    "F/_",
    "rab",
    "abstraction",
    "if",
    "all",
    "some",
    "exactly one",
    "at most one",
    "E!",
    "E*",
    "[.",
    "[_",
    "U_",
    "|^|_",
    "S.",
    "+oo",
    "-oo",
];

pub struct Counterexamples;

impl Rule for Counterexamples {
    fn name(&self) -> &'static str {
        "counterexample"
    }

    fn counterexample(&self, cx: &mut Reasoner, goal: TermId) -> Option<String> {
        let mut refuter = std::mem::take(cx.memo.state_mut::<Refuter>());
        let found = refuter.refute(cx.evaluator(), cx.index, cx.context, goal);
        *cx.memo.state_mut() = refuter;
        found
    }
}

/// The counterexample with which a search for the context's goal would end at once, if any.
pub fn refutation(
    theory: &Theory,
    index: &Index,
    context: Context,
    is_interrupted: &dyn Fn() -> bool,
) -> Option<String> {
    let evaluator = Evaluator {
        theory,
        terms: &context.terms,
        settings: &ValueSettings::default(),
        meanings: None,
        spent: &Evaluation::default(),
        is_interrupted,
    };
    Refuter::default().refute(evaluator, index, &context, context.goal)
}

/// What one search has found out about its theorem.
#[derive(Default)]
struct Refuter {
    meanings: Option<Meanings>,
    /// Assignments that make the hypotheses true, once they have been looked for.
    models: Option<Vec<Assignment>>,
    /// By term: whether all its notation can be evaluated.
    evaluable: FxHashMap<TermId, bool>,
}

impl Refuter {
    /// `goal` is a formula or a sequent.
    fn refute(
        &mut self,
        evaluator: Evaluator,
        index: &Index,
        context: &Context,
        goal: TermId,
    ) -> Option<String> {
        let found = self.refute_by_numbers(evaluator, index, context, goal);
        if found.is_some() || goal != context.goal {
            return found;
        }
        finite::refute(&evaluator, index, context)
    }

    fn refute_by_numbers(
        &mut self,
        evaluator: Evaluator,
        index: &Index,
        context: &Context,
        goal: TermId,
    ) -> Option<String> {
        if self.models.as_ref().is_some_and(Vec::is_empty) {
            return None;
        }
        let theory = evaluator.theory;
        let terms = evaluator.terms;
        let settings = evaluator.settings;
        let (assumptions, formula) = match terms.as_sequent(goal) {
            Some([list, formula]) => (terms.assumptions(list), formula),
            None => (Default::default(), goal),
        };
        let mut is_evaluable = |&term: &TermId| evaluator.is_evaluable(term, &mut self.evaluable);
        if !is_evaluable(&formula) || !assumptions.iter().all(&mut is_evaluable) {
            return None;
        }
        let hypotheses: Vec<_> = context.hypotheses.iter().map(|&(_, term)| term).collect();
        if self.models.is_none() {
            let has_laws = BASIC_LAWS.iter().all(|law| find_lemma(theory, context, law).is_some());
            if !has_laws || !hypotheses.iter().all(is_evaluable) {
                self.models = Some(Vec::new());
                return None;
            }
        }
        let meanings = self.meanings.get_or_insert_with(|| evaluator.find_meanings(index, context));
        let evaluator = Evaluator { meanings: Some(meanings), ..evaluator };
        let is_root = goal == context.goal;
        let mut variables = Vec::new();
        if is_root || self.models.is_none() {
            for &term in hypotheses.iter().chain([&context.goal]) {
                evaluator.free_variables(term, &mut variables);
            }
            variables.retain(|&variable| meanings.has_numbers() || evaluator.is_formula(variable));
        }

        let draws = |antecedent: Option<TermId>| {
            let count = if variables.is_empty() { 1 } else { settings.draws };
            let seeds =
                (0..count).take_while(|seed| seed % 16 > 0 || !(evaluator.is_interrupted)());
            let evaluator = &evaluator;
            let variables = &variables;
            let hypotheses = &hypotheses;
            seeds.filter_map(move |seed| evaluator.draw(seed, variables, hypotheses, antecedent))
        };
        let models =
            self.models.get_or_insert_with(|| draws(None).take(settings.kept_models).collect());
        let truth = |term, model: &Assignment| evaluator.truth(term, &mut model.clone());
        let refutes = |model: &Assignment| {
            truth(formula, model) == Some(false)
                && assumptions.iter().all(|&assumption| truth(assumption, model) == Some(true))
        };
        if !is_root || models.is_empty() {
            return models.iter().find(|model| refutes(model)).map(|it| evaluator.describe(it));
        }

        // The root gets draws that suit its antecedent, where a counterexample must lie.
        let antecedent = theory.implication(terms, goal).map(|(antecedent, _)| antecedent);
        let is_telling =
            |model: &Assignment| antecedent.is_none_or(|it| truth(it, model) == Some(true));
        let has_numbers = variables.iter().any(|&variable| !evaluator.is_formula(variable));
        let most = if has_numbers { settings.telling_draws } else { usize::MAX };
        let found = draws(antecedent).filter(is_telling).take(most).find(refutes)?;
        Some(evaluator.describe(&found))
    }
}

impl Evaluator<'_> {
    fn is_evaluable(&self, term: TermId, known: &mut FxHashMap<TermId, bool>) -> bool {
        if let Some(&answer) = known.get(&term) {
            return answer;
        }
        let answer = match self.read(term).parts() {
            ("", _) => matches!(self.terms[term].head, Head::Rigid(_)),
            ("e." | "e/", &[_, set]) if self.read(set).name.is_empty() => false,
            (name, parts) => {
                !UNEVALUATED.contains(&name) && parts.iter().all(|&it| self.is_evaluable(it, known))
            }
        };
        *known.entry(term).or_insert(answer)
    }

    /// Adds the variables of `term` to `found`. A bound one is among them, which does no harm.
    fn free_variables(&self, term: TermId, found: &mut Vec<TermId>) {
        self.terms.walk(term, &mut |part, node| {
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
        let in_hypotheses = hypotheses.iter().fold(0, |all, &term| all | self.terms[term].rigid);
        let drawn = variables.iter().filter(|&&variable| {
            !self.is_setvar(variable) || self.terms[variable].rigid & in_hypotheses == 0
        });
        let value = |&variable: &TermId| {
            let number = whole(random.i32(if seed.is_multiple_of(2) { 0 } else { -span }..=span));
            let below = whole(if seed % 4 == 3 { random.i32(1..4) } else { 1 });
            let truth = Value::Truth(random.u8(..8) < if seed.is_multiple_of(2) { 6 } else { 4 });
            let value =
                if self.is_formula(variable) { truth } else { Value::Number(number / below) };
            (variable, value)
        };
        let mut assignment: Assignment = drawn.map(value).collect();
        let mut pending: Vec<_> = hypotheses.iter().copied().chain(antecedent).rev().collect();
        let mut fixed = 0;
        while let Some(formula) = pending.pop() {
            match self.read(formula).parts() {
                ("->", &[_, consequent]) => pending.push(consequent),
                ("and" | "and3", parts) => pending.extend(parts.iter().rev()),
                ("=", &[a, b]) => {
                    self.solve(a, b, fixed, &mut assignment);
                    fixed |= self.terms[formula].rigid;
                }
                _ => {}
            }
        }
        let is_model = hypotheses.iter().all(|&it| self.truth(it, &mut assignment) == Some(true));
        if is_model { Some(assignment) } else { None }
    }

    /// Changes one variable outside `fixed` so that `a = b`, if they are linear in it.
    fn solve(&self, a: TermId, b: TermId, fixed: u64, assignment: &mut Assignment) -> Option<()> {
        let free = (self.terms[a].rigid | self.terms[b].rigid) & !fixed;
        let place = assignment.iter().rposition(|(variable, value)| {
            self.terms[*variable].rigid & free != 0 && matches!(value, Value::Number(_))
        })?;
        let mut difference = |number: Number| {
            assignment[place].1 = Value::Number(number);
            Some(self.amount(a, assignment)? - self.amount(b, assignment)?)
        };
        let at_one = difference(whole(1))?;
        let at_two = difference(whole(2))?;
        let slope = Some(&at_two - &at_one).filter(|slope| !slope.is_zero())?;
        difference(whole(1) - at_one / slope).map(drop)
    }

    fn describe(&self, assignment: &Assignment) -> String {
        let theory = self.theory;
        let terms = self.terms;
        let entry = |(variable, value): &(TermId, Value)| match value {
            Value::Truth(truth) => format!("{} = {truth}", theory.spell(terms, *variable)),
            Value::Number(number) => format!("{} = {number}", theory.spell(terms, *variable)),
        };
        listed(assignment.iter().map(entry).collect())
    }
}

/// The words for a counterexample, from an entry such as `A = 2` for each variable.
fn listed(mut entries: Vec<String>) -> String {
    entries.sort();
    if entries.is_empty() { "by calculation".into() } else { format!("for {}", entries.join(", ")) }
}
