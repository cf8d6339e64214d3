//! Evaluates formulas and terms under values for their variables, without any proof. `None` stands
//! for a value that is unknown.

use super::calculator::{is_member, operate, relate};
use super::numerals::{Number, whole};
use super::toolkit::Toolkit;
use crate::term::TermId;

/// The most members of a range that a sum or a quantifier goes through.
const MAX_RANGE: usize = 1000;
/// How many values of bound variables are tried for one goal.
const MAX_EVALUATIONS: u32 = 10_000;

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

    pub(super) fn truth(&self, formula: TermId, assignment: &mut Assignment) -> Option<bool> {
        let view = self.view(formula);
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
        match self.view(term).parts() {
            ("setvar", &[variable]) => self.amount(variable, assignment),
            ("", _) => match Self::look_up(term, assignment)? {
                Value::Number(number) => Some(number.clone()),
                Value::Truth(_) => None,
            },
            (name @ ("sum_" | "prod_"), &[variable, range, body]) => {
                let (operation, start) =
                    if name == "sum_" { ("+", whole(0)) } else { ("x.", whole(1)) };
                self.members(range, assignment)?.into_iter().try_fold(start, |so_far, member| {
                    operate(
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
            (name, parts) => operate(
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
        assignment.push((variable, Value::Number(number)));
        let result = (self.evaluations.replace(self.evaluations.get() + 1) < MAX_EVALUATIONS)
            .then(|| evaluate(assignment))
            .flatten();
        assignment.pop();
        result
    }

    fn contains(&self, set: TermId, number: &Number, assignment: &mut Assignment) -> Option<bool> {
        let view = self.view(set);
        let (name, parts) = view.parts();
        let ends: Vec<_> =
            parts.iter().map(|&part| self.amount(part, assignment)).collect::<Option<_>>()?;
        let is_whole = number.is_integer() && ends.iter().all(Number::is_integer);
        Some(match (name, &ends[..]) {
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
        let (name @ ("..." | "..^"), &[first, last]) = self.view(range).parts() else {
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
        Some(
            numbers
                .take_while(|number| *number < last || name == "..." && *number == last)
                .collect(),
        )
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
