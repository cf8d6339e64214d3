//! Evaluates formulas and terms under values for their variables, without any proof. `None` stands
//! for a value that is unknown.

use std::cell::Cell;

use super::{MAX_BITS, Meanings, Number, bits, is_member, operate, relate, whole};
use crate::settings::ValueSettings;
use crate::term::{Compound, TermId, Terms, Theory};

/// How much work is done between two looks at the clock.
const WORK_PER_POLL: u64 = 10_000;

/// What the evaluator has spent on one goal.
#[derive(Default)]
pub struct Evaluation {
    /// How many values of bound variables it has tried.
    bound_values: Cell<u32>,
    work: Cell<u64>,
}

impl Evaluation {
    /// The work of a long calculation, which the search is told of, or else zero.
    pub fn long_work(&self) -> u64 {
        if self.work.get() >= WORK_PER_POLL { self.work.get() } else { 0 }
    }
}

#[derive(Clone, PartialEq)]
pub enum Value {
    Truth(bool),
    Number(Number),
}

/// Variables, each with its value. A later entry hides an earlier one.
pub type Assignment = Vec<(TermId, Value)>;

#[derive(Clone, Copy)]
pub struct Evaluator<'a> {
    pub theory: &'a Theory,
    pub terms: &'a Terms,
    pub settings: &'a ValueSettings,
    /// If they are given, it keeps to these symbols. A refutation needs that. A proof does not,
    /// because the kernel checks it.
    pub meanings: Option<&'a Meanings>,
    pub spent: &'a Evaluation,
    pub is_interrupted: &'a dyn Fn() -> bool,
}

impl Evaluator<'_> {
    pub fn read(&self, term: TermId) -> Compound {
        self.theory.syntax.read(self.terms, term)
    }

    pub fn is_setvar(&self, term: TermId) -> bool {
        self.theory.syntax.is_setvar(self.theory, self.terms, term)
    }

    pub fn is_formula(&self, term: TermId) -> bool {
        self.theory.sort_of(self.terms, term) == self.theory.syntax.formula
    }

    fn look_up(variable: TermId, assignment: &Assignment) -> Option<&Value> {
        assignment.iter().rfind(|entry| entry.0 == variable).map(|entry| &entry.1)
    }

    /// Counts some work, and gives `None` once the goal's share or the theorem's time is spent.
    fn spend(&self, amount: u64) -> Option<()> {
        let before = self.spent.work.get();
        let mut after = before + amount;
        if after < self.settings.max_calculation
            && after / WORK_PER_POLL > before / WORK_PER_POLL
            && (self.is_interrupted)()
        {
            after = self.settings.max_calculation;
        }
        self.spent.work.set(after);
        if after < self.settings.max_calculation { Some(()) } else { None }
    }

    /// A term as it reads, unless the database may mean something else by its symbol.
    fn understood(&self, term: TermId) -> Option<Compound> {
        self.spend(1)?;
        let compound = self.read(term);
        match self.meanings {
            Some(meanings) if !compound.name.is_empty() && !meanings.has(compound.name) => None,
            _ => Some(compound),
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

    pub fn truth(&self, formula: TermId, assignment: &mut Assignment) -> Option<bool> {
        let compound = self.understood(formula)?;
        let (name, parts) = compound.parts();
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

    pub fn amount(&self, term: TermId, assignment: &mut Assignment) -> Option<Number> {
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
        let tried = self.spent.bound_values.get();
        if tried == self.settings.max_bound_values {
            return None;
        }
        self.spent.bound_values.set(tried + 1);
        assignment.push((variable, Value::Number(number)));
        let result = evaluate(assignment);
        assignment.pop();
        result
    }

    fn contains(&self, set: TermId, number: &Number, assignment: &mut Assignment) -> Option<bool> {
        let compound = self.understood(set)?;
        let (name, parts) = compound.parts();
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
        self.terms.walk(range, &mut |part, _| has_setvar |= self.is_setvar(part));
        let first = self.amount(first, assignment)?;
        let last = self.amount(last, assignment)?;
        let is_short = &last - &first < whole(self.settings.max_range);
        if has_setvar || !first.is_integer() || !last.is_integer() || !is_short {
            return None;
        }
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
        let small = || {
            (0..self.settings.max_range as i32)
                .flat_map(|size| [size, -size - 1])
                .map(whole)
                .collect()
        };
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
pub(super) fn any(truths: impl Iterator<Item = Option<bool>>) -> Option<bool> {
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
