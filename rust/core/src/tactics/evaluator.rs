//! Evaluates formulas and terms under values for their variables, without any proof. `None` stands
//! for a value that is unknown.

use std::cell::Cell;

use super::calculator::{is_member, operate, relate};
use super::numerals::{MAX_BITS, Number, bits, whole};
use super::toolkit::{Toolkit, View};
use crate::term::TermId;

/// The most members of a range that a sum or a quantifier goes through.
const MAX_RANGE: usize = 1000;
/// How many values of bound variables are tried for one goal.
const MAX_EVALUATIONS: u32 = 10_000;
/// The most work for one goal. A unit is about one operation on small numbers.
const MAX_WORK: u64 = 5_000_000;
/// How much work is done between two looks at the clock.
const WORK_PER_POLL: u64 = 10_000;

/// What the evaluator has spent on one goal.
#[derive(Default)]
pub struct Evaluation {
    /// How many values of bound variables it has tried.
    bound_values: Cell<u32>,
    work: Cell<u64>,
}

#[derive(Clone, PartialEq)]
pub enum Value {
    Truth(bool),
    Number(Number),
}

/// Variables, each with its value. A later entry hides an earlier one.
pub type Assignment = Vec<(TermId, Value)>;

impl Toolkit<'_, '_> {
    fn look_up(variable: TermId, assignment: &Assignment) -> Option<&Value> {
        assignment.iter().rfind(|entry| entry.0 == variable).map(|entry| &entry.1)
    }

    /// Counts some work, and gives `None` once the goal's share or the theorem's time is spent.
    fn spend(&self, amount: u64) -> Option<()> {
        let before = self.evaluation.work.get();
        let mut after = before + amount;
        if after < MAX_WORK
            && after / WORK_PER_POLL > before / WORK_PER_POLL
            && (self.call.is_interrupted)()
        {
            after = MAX_WORK;
        }
        self.evaluation.work.set(after);
        if after < MAX_WORK { Some(()) } else { None }
    }

    /// Tells the search of long calculations, so that a slice which meets many of them ends. The
    /// search's own goal is evaluated only once for each effort, and is not counted.
    pub(super) fn charge_evaluation(&mut self) {
        let work = self.evaluation.work.get();
        if !self.call.is_root && work >= WORK_PER_POLL {
            self.call.work += work;
        }
    }

    /// The view of a term, unless the database may mean something else by its symbol.
    fn understood(&self, term: TermId) -> Option<View> {
        self.spend(1)?;
        let view = self.view(term);
        match &self.memory.meanings {
            Some(meanings) if !view.name.is_empty() && !meanings.has(view.name) => None,
            _ => Some(view),
        }
    }

    /// Calculates an operation, and counts the work by the size of the numbers.
    fn operated(&self, name: &str, operands: &[Number]) -> Option<Number> {
        let result = operate(name, operands);
        // An operation without a result may have failed only because that was too large.
        let result_bits = result.as_ref().map_or(MAX_BITS, bits);
        self.spend((operands.iter().map(bits).sum::<u64>() + result_bits) / 8)?;
        result
    }

    pub(super) fn truth(&self, formula: TermId, assignment: &mut Assignment) -> Option<bool> {
        let view = self.understood(formula)?;
        let (name, parts) = view.parts();
        let mut truth = |part| self.truth(part, assignment);
        match (name, parts) {
            ("", _) => match Self::look_up(formula, assignment)? {
                Value::Truth(truth) => Some(*truth),
                Value::Number(_) => None,
            },
            ("T." | "F.", _) => Some(name == "T."),
            ("-.", &[a]) => Some(!truth(a)?),
            ("and" | "and3", _) => {
                any(parts.iter().map(|&part| Some(!truth(part)?))).map(|is_false| !is_false)
            }
            ("or" | "or3", _) => any(parts.iter().map(|&part| truth(part))),
            ("->", &[a, b]) => any([(a, false), (b, true)]
                .into_iter()
                .map(|(part, wanted)| Some(truth(part)? == wanted))),
            ("nand", &[a, b]) => Some(!(truth(a)? && truth(b)?)),
            ("<->", &[a, b]) => Some(truth(a)? == truth(b)?),
            ("xor", &[a, b]) => Some(truth(a)? != truth(b)?),
            ("A." | "E.", &[variable, range, body]) => {
                let members = self.members(range, assignment)?.into_iter();
                let decides = members.map(|member| {
                    Some(
                        self.bound(variable, member, assignment, |inner| self.truth(body, inner))?
                            == (name == "E."),
                    )
                });
                Some(any(decides)? == (name == "E."))
            }
            ("e.", &[a, set]) => self.contains(set, &self.amount(a, assignment)?, assignment),
            (_, &[a, b]) => {
                relate(name, &self.amount(a, assignment)?, &self.amount(b, assignment)?)
            }
            _ => None,
        }
    }

    pub(super) fn amount(&self, term: TermId, assignment: &mut Assignment) -> Option<Number> {
        match self.understood(term)?.parts() {
            ("setvar", &[variable]) => self.amount(variable, assignment),
            ("", _) => match Self::look_up(term, assignment)? {
                Value::Number(number) => Some(number.clone()),
                Value::Truth(_) => None,
            },
            (name @ ("sum_" | "prod_"), &[variable, range, body]) => {
                let (operation, start) =
                    if name == "sum_" { ("+", whole(0)) } else { ("x.", whole(1)) };
                self.members(range, assignment)?.into_iter().try_fold(start, |so_far, member| {
                    self.operated(
                        operation,
                        &[
                            so_far,
                            self.bound(variable, member, assignment, |inner| {
                                self.amount(body, inner)
                            })?,
                        ],
                    )
                })
            }
            (name, parts) => self.operated(
                name,
                &parts
                    .iter()
                    .map(|&part| self.amount(part, assignment))
                    .collect::<Option<Vec<_>>>()?,
            ),
        }
    }

    /// Runs `evaluate` with a value for a bound variable. Binders inside one another multiply the
    /// work, so one goal gets only so many of these.
    fn bound<T>(
        &self,
        variable: TermId,
        number: Number,
        assignment: &mut Assignment,
        evaluate: impl FnOnce(&mut Assignment) -> Option<T>,
    ) -> Option<T> {
        let tried = self.evaluation.bound_values.get();
        if tried == MAX_EVALUATIONS {
            return None;
        }
        self.evaluation.bound_values.set(tried + 1);
        assignment.push((variable, Value::Number(number)));
        let result = evaluate(assignment);
        assignment.pop();
        result
    }

    fn contains(&self, set: TermId, number: &Number, assignment: &mut Assignment) -> Option<bool> {
        let view = self.understood(set)?;
        let (name, parts) = view.parts();
        let ends: Vec<_> =
            parts.iter().map(|&part| self.amount(part, assignment)).collect::<Option<_>>()?;
        let is_whole = number.is_integer() && ends.iter().all(Number::is_integer);
        Some(match (name, &ends[..]) {
            ("Prime", []) => {
                self.spend(bits(number).pow(2))?;
                is_member(number, name)?
            }
            (_, []) => is_member(number, name)?,
            ("singleton" | "pair" | "triple", _) => ends.contains(number),
            ("ZZ>=", [first]) => is_whole && first <= number,
            ("...", [first, last]) => is_whole && first <= number && number <= last,
            ("..^", [first, last]) => is_whole && first <= number && number < last,
            ("(,)", [first, last]) => first < number && number < last,
            ("[,]", [first, last]) => first <= number && number <= last,
            ("[,)", [first, last]) => first <= number && number < last,
            ("(,]", [first, last]) => first < number && number <= last,
            _ => return None,
        })
    }

    /// The members of a small range. One with a set variable could hold the bound one, and is left alone.
    fn members(&self, range: TermId, assignment: &mut Assignment) -> Option<Vec<Number>> {
        let (name @ ("..." | "..^"), &[first, last]) = self.understood(range)?.parts() else {
            return None;
        };
        let mut has_setvar = false;
        self.call.context.terms.walk(range, &mut |part, _| has_setvar |= self.is_setvar(part));
        let (first, last) = (self.amount(first, assignment)?, self.amount(last, assignment)?);
        (!has_setvar
            && first.is_integer()
            && last.is_integer()
            && &last - &first < whole(MAX_RANGE))
        .then_some(())?;
        let numbers = std::iter::successors(Some(first), |number| Some(number + whole(1)));
        let members =
            numbers.take_while(|number| *number < last || name == "..." && *number == last);
        members.map(|member| self.spend(1 + bits(&member) / 8).map(|()| member)).collect()
    }

    /// The small whole members of `domain` that make `body` true, where that has no other variable.
    pub fn witnesses(
        &self,
        variable: TermId,
        domain: TermId,
        body: TermId,
    ) -> impl Iterator<Item = Number> {
        let mut assignment = Assignment::new();
        let small =
            || (0..MAX_RANGE as i32).flat_map(|size| [size, -size - 1]).map(whole).collect();
        self.members(domain, &mut assignment).unwrap_or_else(small).into_iter().filter(
            move |number| {
                self.contains(domain, number, &mut assignment) == Some(true)
                    && self.bound(variable, number.clone(), &mut assignment, |inner| {
                        self.truth(body, inner)
                    }) == Some(true)
            },
        )
    }
}

/// Whether one of some truth values is true, where `None` stands for one that is unknown.
fn any(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut answer = Some(false);
    for truth in truths {
        match truth {
            Some(true) => return truth,
            Some(false) => {}
            None => answer = None,
        }
    }
    answer
}
