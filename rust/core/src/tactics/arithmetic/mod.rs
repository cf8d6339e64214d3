//! Equations and inequalities over the complex, the real and the whole numbers.
//!
//! An equation is first tried as an identity of the ring. Anything else is proved by contradiction:
//! `enrich` spells out what is given, `system` looks for a sum of inequalities that is absurd, and
//! `splits` divides the problem if there is none.

mod enrich;
mod program;
mod splits;
mod system;

use system::System;

use super::toolkit::{Fact, Toolkit};
use crate::term::TermId;

/// How many case splits may lie inside one another.
const MAX_DEPTH: usize = 300;
/// The most side conditions that one proof leaves to the search.
const MAX_POSTPONED: usize = 8;
/// Operations whose operands must be numbers of the same kind as the result.
const RING_OPERATIONS: &[&str] = &["+", "-", "x.", "/", "-u"];

impl Toolkit<'_, '_> {
    pub fn by_arithmetic(&mut self, goal: TermId) -> Option<Fact> {
        (self.is_numeric(goal) || self.name(goal) == "F.").then_some(())?;
        self.privately(|kit| {
            if !kit.is_aside {
                kit.postpone_conditions(goal);
            }
            kit.enrich(Some(goal))?;
            if let ("=", &[a, b]) = kit.view(goal).parts()
                && let Some(fact) = kit.with_share(2, |kit| kit.by_ring(a, b))
            {
                return Some(fact);
            }
            let (assumption, rule) = match kit.view(goal).parts() {
                ("-.", &[claim]) => (claim, "( ph -> F. ) => -. ph"),
                _ => (kit.make("-.", &[goal])?, "( -. ph -> F. ) => ph"),
            };
            let mut splits = kit.call.settings.splits.0[usize::from(kit.effort)];
            let absurd = kit.assuming(assumption, |kit, _| kit.refute(&mut splits, 0))?;
            kit.by(rule, &[absurd])
        })
    }

    /// A brief attempt at a side condition that closure could not prove.
    pub fn by_side_arithmetic(&mut self, condition: TermId) -> Option<Fact> {
        (self.effort > 0 && !self.is_aside).then_some(())?;
        self.is_aside = true;
        let fact = self.with_share(6, |kit| {
            kit.with_effort(kit.effort.max(2) - 1, |kit| kit.by_arithmetic(condition))
        });
        self.is_aside = false;
        fact
    }

    /// Leaves to the search that the goal's atoms are numbers, and that its denominators are not
    /// zero, where that cannot be shown here.
    fn postpone_conditions(&mut self, goal: TermId) -> Option<()> {
        let set = if matches!(self.view(goal).name, "=" | "=/=") { "CC" } else { "RR" };
        let (mut pending, mut conditions) = (self.view(goal).parts().1.to_vec(), Vec::new());
        matches!(self.view(goal).name, "=" | "=/=" | "<" | "<_").then_some(())?;
        let mut denominators = Vec::new();
        while let Some(term) = pending.pop() {
            match self.view(term).parts() {
                ("^", &[base, exponent]) if self.natural(exponent).is_some() => pending.push(base),
                (name, parts) if RING_OPERATIONS.contains(&name) => {
                    denominators.extend(
                        parts.get(1).filter(|_| name == "/").map(|&below| self.factors(below)),
                    );
                    pending.extend(parts);
                }
                _ => conditions.push(self.membership(term, set)?),
            }
        }
        let zero = self.small_numeral(0)?;
        for factor in denominators.into_iter().rev().flatten() {
            conditions.push(self.make("=/=", &[factor, zero])?);
        }
        let mut room = MAX_POSTPONED;
        for condition in conditions {
            match self.condition(condition) {
                Some(fact) if self.name(condition) == "=/=" => self.learn(fact),
                None if self.node(condition).rigid != 0
                    && condition != goal
                    && !self.is_spent() =>
                {
                    room = room.checked_sub(1)?;
                    self.postpone(condition)?;
                }
                _ => {}
            }
        }
        Some(())
    }

    /// Proves `F.` from what is given, with at most `splits` case splits.
    fn refute(&mut self, splits: &mut u32, depth: usize) -> Option<Fact> {
        if let Some(absurd) = self.with_effort(0, Self::refute_by_calculation) {
            return Some(absurd);
        }
        // Below the first level nothing new needs arithmetic for its side conditions.
        self.with_effort(if depth == 0 { self.effort } else { 0 }, |kit| kit.enrich(None))?;
        let mut system = self.system()?;
        if let Some(absurd) =
            self.refute_by_equations(&system).or_else(|| self.refute_linearly(&system))
        {
            return Some(absurd);
        }
        if self.effort >= 2 && !system.is_linear() {
            let absurd = self.with_share(3, |kit| {
                (depth == 0).then(|| kit.refute_by_reciprocals(&system)).flatten().or_else(|| {
                    kit.add_products(&mut system, kit.effort >= 3 && depth == 0)?;
                    kit.refute_linearly(&system)
                })
            });
            if absurd.is_some() {
                return absurd;
            }
        }
        *splits = splits.checked_sub(1).filter(|_| depth < MAX_DEPTH)?;
        let split = self.next_split(&system, depth)?;
        self.by_disjunction(split, &mut |kit| kit.refute(splits, depth + 1))
    }

    /// Finds a given fact that is false by calculation.
    fn refute_by_calculation(&mut self) -> Option<Fact> {
        let absurd = self.make("F.", &[])?;
        self.known(absurd).or_else(|| {
            self.given().into_iter().find_map(|fact| {
                let facts = match self.view(fact.formula).parts() {
                    ("-.", &[atom]) => [self.decide_by_calculation(atom, Some(true))?.0, fact],
                    ("=", &[left, right])
                        if self.number(left).is_none() && self.node(left).size > 2 =>
                    {
                        // The left side's remembered value may have come from this very fact.
                        let (own, other) = (self.evaluate_parts(left)?, self.evaluate(right)?);
                        let (turned, stated) = (self.symmetric(own)?, self.chain(fact, other)?);
                        let clash = self.chain(turned, stated)?;
                        [clash, self.decide_by_calculation(clash.formula, Some(false))?.0]
                    }
                    _ => [fact, self.decide_by_calculation(fact.formula, Some(false))?.0],
                };
                self.conclude("ph & -. ph => ps", absurd, &facts)
            })
        })
    }

    /// The equations may contradict one another, or a given `a =/= b`.
    fn refute_by_equations(&mut self, system: &System) -> Option<Fact> {
        let unequal = match system.ideal.is_everything() {
            true => self.by("=> 1 =/= 0", &[])?,
            false => system.unequal.iter().find(|(_, difference)| difference.is_zero())?.0,
        };
        let [a, b] = self.sides(unequal);
        let equation = self.equal_in(&system.ideal, a, b)?;
        self.contradict(equation, unequal)
    }

    /// `a =/= b` says that `a - b` has a reciprocal, which lets the equations divide by it.
    fn refute_by_reciprocals(&mut self, system: &System) -> Option<Fact> {
        system.ideal.basis().any(|polynomial| polynomial.degree() > 1).then_some(())?;
        let mut equations = self.numeric_equations();
        for &(fact, _) in &system.unequal {
            let nonzero = self.by("A e. CC & B e. CC & A =/= B => ( A - B ) =/= 0", &[fact])?;
            equations.push(self.by("A e. CC & A =/= 0 => ( A x. ( 1 / A ) ) = 1", &[nonzero])?);
        }
        let ideal =
            (!system.unequal.is_empty()).then(|| self.ideal(&equations, [].into_iter()))??;
        let unequal = self.by("=> 1 =/= 0", &[]).filter(|_| ideal.is_everything())?;
        let [one, zero] = self.sides(unequal);
        let equation = self.equal_in(&ideal, one, zero)?;
        self.contradict(equation, unequal)
    }
}
