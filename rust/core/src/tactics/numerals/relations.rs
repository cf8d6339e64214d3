//! Decides statements about terms that have values: comparisons, divisibility, and membership.

use num_bigint::{BigInt, BigUint};
use num_integer::Integer;
use num_traits::{Signed, Zero};

use super::digits::Calculator;
use super::whole;
use crate::tactics::calculator::{is_member, least_factor, relate};
use crate::tactics::toolkit::{Fact, ScopeId, Toolkit};
use crate::term::TermId;

impl Toolkit<'_, '_> {
    /// Proves an atomic formula about terms that have values, or the negation of one.
    pub fn by_calculation(&mut self, goal: TermId) -> Option<Fact> {
        let (atom, is_true) = match self.view(goal).parts() {
            ("-.", &[atom]) => (atom, false),
            _ => (goal, true),
        };
        let (fact, truth) = self.decide_by_calculation(atom, Some(is_true))?;
        (truth == is_true).then_some(fact)
    }

    /// Proves an atomic formula or its negation, whichever is true and is not against `wanted`.
    pub fn decide_by_calculation(
        &mut self,
        atom: TermId,
        wanted: Option<bool>,
    ) -> Option<(Fact, bool)> {
        let view = self.view(atom);
        let (name, &[left, right]) = view.parts() else { return None };
        if name == "||"
            && self.natural(left).is_some_and(|n| !n.is_zero())
            && self.number(right).is_none()
        {
            // The remainder may be known where the number is too large, or has variables.
            let remainder =
                self.rewrite("A e. NN & B e. ZZ => ( A || B <-> ( B mod A ) = 0 )", atom)?;
            let (fact, truth) = self.decide_by_calculation(self.result(remainder), wanted)?;
            return Some((self.carry_back(fact, truth, remainder)?, truth));
        }
        if name == "e." && self.node(right).size > 1 {
            return self.decide_membership(atom).filter(|found| wanted != Some(!found.1));
        }
        ["=", "=/=", "<", "<_", ">", ">_", "||", "e."].contains(&name).then_some(())?;
        let (a, first) = self.value(left)?;
        let (truth, values) = if name == "e." {
            (is_member(&a, self.name(right))?, vec![first])
        } else {
            let (b, second) = self.value(right)?;
            (relate(name, &a, &b)?, vec![first, second])
        };
        wanted.is_none_or(|wanted| wanted == truth).then_some(())?;
        if name == "=" && truth {
            return Some((self.meet(values[0], values[1])?, true));
        }
        let mut by_place = vec![None; self.operands(atom).len()];
        (by_place[0], *by_place.last_mut()?) = (Some(first), values.get(1).copied());
        let on_values = self.replace_at(atom, &by_place)?;
        let plain = self.result(on_values);
        let fact = if truth { self.confirm(plain)? } else { self.deny(plain)? };
        Some((self.carry_back(fact, truth, on_values)?, truth))
    }

    /// From the right side of an equivalence, or its negation, to the same for the left side.
    pub fn carry_back(&mut self, fact: Fact, truth: bool, equivalence: Fact) -> Option<Fact> {
        match self.sides(equivalence) {
            [left, right] if truth || left == right => self.across(fact, equivalence),
            _ => self.by("-. ps & ( ph <-> ps ) => -. ph", &[fact, equivalence]),
        }
    }

    /// Proves a true statement about values.
    fn confirm(&mut self, goal: TermId) -> Option<Fact> {
        if let Some(fact) = self.known(goal).or_else(|| self.in_library(goal)) {
            return Some(fact);
        }
        let view = self.view(goal);
        let (name, &[left, right]) = view.parts() else { return None };
        let (a, b) = (self.number(left)?, self.number(right));
        let rule = match (name, b) {
            ("e.", _) if self.name(right) == "Prime" => {
                return self.prime(goal, left, &a.numer().to_biguint()?);
            }
            ("e.", _) => return self.number_in_set(goal, left, self.name(right)),
            ("<", Some(b)) => match (self.natural(left), self.natural(right)) {
                (Some(a), Some(b)) => {
                    let step = Calculator(self).less(&a, &b)?;
                    return Some(self.closed(goal, step));
                }
                _ if a.is_zero() && b.is_positive() => "A e. RR+ => 0 < A",
                _ => "A e. RR & B e. RR & 0 < ( B - A ) => A < B",
            },
            ("<_", Some(b)) if a == b => "A e. RR => A <_ A",
            ("<_", Some(b)) if a.is_zero() && b.is_integer() => "A e. NN0 => 0 <_ A",
            ("<_", _) => "A e. RR & B e. RR & A < B => A <_ B",
            ("=/=", Some(b)) if a < b => "A e. RR & A < B => A =/= B",
            ("=/=", _) => "B e. RR & B < A => A =/= B",
            (">", _) => "A e. _V & B e. _V & B < A => A > B",
            (">_", _) => "A e. _V & B e. _V & B <_ A => A >_ B",
            ("||", Some(b)) => {
                let quotient = self.numeral(&if a.is_zero() { whole(0) } else { b / a })?;
                return self.by_with(
                    "A e. ZZ & B e. ZZ & C e. ZZ & ( C x. A ) = B => A || B",
                    &[left, right, quotient],
                    &[],
                );
            }
            _ => return None,
        };
        self.conclude(rule, goal, &[])
    }

    /// Proves the negation of a false statement about values.
    fn deny(&mut self, atom: TermId) -> Option<Fact> {
        let goal = self.make("-.", &[atom])?;
        let view = self.view(atom);
        let (name, &[left, right]) = view.parts() else { return None };
        let number = self.number(left)?;
        let rule = match (name, self.name(right)) {
            ("=", _) => "A =/= B => -. A = B",
            ("=/=", _) => "A = B => -. A =/= B",
            ("<", _) => "A e. RR & B e. RR & B <_ A => -. A < B",
            ("<_", _) => "A e. RR & B e. RR & B < A => -. A <_ B",
            ("e.", "Prime") if number.is_integer() && number > whole(1) => {
                let factor = whole(least_factor(number.numer().magnitude())?);
                let values = [self.numeral(&factor)?, self.numeral(&(number / factor))?, left];
                return self.by_with(
                    "A e. NN & B e. NN & 1 < A & 1 < B & ( A x. B ) = C => -. C e. Prime",
                    &values,
                    &[],
                );
            }
            ("e.", "Prime") if number.is_integer() => {
                return self.refuting(atom, "A e. Prime => 1 < A");
            }
            ("e.", "Prime") => return self.refuting(atom, "A e. Prime => A e. ZZ"),
            ("e.", "NN") if number.is_integer() => return self.refuting(atom, "A e. NN => 0 < A"),
            ("e.", "NN0") if number.is_integer() => {
                return self.refuting(atom, "A e. NN0 => 0 <_ A");
            }
            ("e.", "NN") => return self.refuting(atom, "A e. NN => A e. ZZ"),
            ("e.", "NN0") => return self.refuting(atom, "A e. NN0 => A e. ZZ"),
            ("e.", "RR+") => return self.refuting(atom, "A e. RR+ => 0 < A"),
            ("e.", "ZZ") => return self.refuting(atom, "A e. ZZ => ( |_ ` A ) = A"),
            ("||", _) if number.is_zero() => {
                return self.refuting(atom, "A e. ZZ & 0 || A => A = 0");
            }
            ("||", _) if number.is_negative() => {
                return self.refuting(atom, "A e. ZZ & B e. ZZ & -u A || B => A || B");
            }
            ("||", _) => return self.indivisible(atom, (left, number.numer()), right),
            _ => return None,
        };
        self.conclude(rule, goal, &[])
    }

    /// Refutes `atom` by a rule that derives from it something that a calculation refutes.
    pub(super) fn refuting(&mut self, atom: TermId, rule: &str) -> Option<Fact> {
        let implication = self
            .within(ScopeId::ROOT, |kit| kit.assuming(atom, |kit, fact| kit.by(rule, &[fact])))?;
        let (denial, _) = self.decide_by_calculation(self.result(implication), Some(false))?;
        self.by("-. ps & ( ph -> ps ) => -. ph", &[denial, implication])
    }

    fn indivisible(
        &mut self,
        atom: TermId,
        (divisor, size): (TermId, &BigInt),
        dividend: TermId,
    ) -> Option<Fact> {
        let Some(number) = self.natural(dividend) else {
            return self.refuting(atom, "A e. ZZ & B e. ZZ & A || -u B => A || B");
        };
        let (quotient, rest) = BigInt::from(number).div_rem(size);
        let values =
            [divisor, dividend, self.numeral(&whole(quotient))?, self.numeral(&whole(rest))?];
        self.by_with(
            "A e. NN & Q e. NN0 & R e. NN & ( ( A x. Q ) + R ) = B & R < A => -. A || B",
            &values,
            &[],
        )
    }

    fn number_in_set(&mut self, goal: TermId, term: TermId, set: &str) -> Option<Fact> {
        let step = self.natural(term).and_then(|number| Calculator(self).member(&number, set));
        step.map(|step| self.closed(goal, step)).or_else(|| self.by_closure(goal))
    }

    /// A number is prime if nothing up to its square root divides it.
    fn prime(&mut self, goal: TermId, term: TermId, number: &BigUint) -> Option<Fact> {
        if *number < 25_u8.into() {
            return self.conclude(
                "N e. NN & 1 < N & -. 2 || N & -. 3 || N & N < ; 2 5 => N e. Prime",
                goal,
                &[],
            );
        } else if *number < 841_u16.into() {
            let rule = "N e. NN & N < ; ; 8 4 1 & 1 < N & -. 2 || N & -. 3 || N & -. 5 || N & -. 7 || N \
                & -. ; 1 1 || N & -. ; 1 3 || N & -. ; 1 7 || N & -. ; 1 9 || N & -. ; 2 3 || N => N e. Prime";
            return self.conclude(rule, goal, &[]);
        }
        let divisors = self.within(ScopeId::ROOT, |kit| kit.no_small_divisor(term, number))?;
        self.conclude(
            "N e. ( ZZ>= ` 2 ) & A. x e. Prime ( ( x ^ 2 ) <_ N -> -. x || N ) => N e. Prime",
            goal,
            &[divisors],
        )
    }

    fn no_small_divisor(&mut self, term: TermId, number: &BigUint) -> Option<Fact> {
        let variable = self.fresh_setvar(term)?;
        let (x, two, root) = (
            self.make("setvar", &[variable])?,
            self.small_numeral(2)?,
            self.numeral(&whole(number.sqrt()))?,
        );
        let (range, square) = (self.make("...", &[two, root])?, self.make("^", &[x, two])?);
        let divides = self.make("||", &[x, term])?;
        let (claim, is_small) = (self.make("-.", &[divides])?, self.make("<_", &[square, term])?);
        let each = self.over_range(x, range, claim, &mut |kit| kit.by_calculation(claim))?;
        let is_prime = self.membership(x, "Prime")?;
        let implication = self.assuming(is_prime, |kit, is_prime| {
            kit.assuming(is_small, |kit, is_small| {
                let one = kit.small_numeral(1)?;
                let next = kit.make("+", &[root, one])?;
                let bound = kit.make("^", &[next, two])?;
                let below =
                    kit.make("<", &[term, bound]).and_then(|formula| kit.condition(formula))?;
                let squares = kit.by(
                    "A e. RR & B e. RR & C e. RR & A <_ B & B < C => A < C",
                    &[is_small, below],
                )?;
                let less = kit.by(
                    "A e. RR & B e. RR & 0 <_ A & 0 <_ B & ( A ^ 2 ) < ( B ^ 2 ) => A < B",
                    &[squares],
                )?;
                let at_most = kit.by("A e. ZZ & B e. ZZ & A < ( B + 1 ) => A <_ B", &[less])?;
                let at_least = kit.by("A e. Prime => A e. ( ZZ>= ` 2 )", &[is_prime])?;
                let inside = kit.by(
                    "N e. ZZ & A e. ( ZZ>= ` M ) & A <_ N => A e. ( M ... N )",
                    &[at_least, at_most],
                )?;
                kit.detach(inside, each)
            })
        })?;
        self.by("( x e. A -> ph ) => A. x e. A ph", &[implication])
    }
}
