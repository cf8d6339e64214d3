//! Proves sums, products, comparisons and memberships of natural numbers, digit by digit.
//!
//! The procedures work on numbers and write only an outline; unification supplies the terms later.
//! A missing or forbidden lemma makes the calculation give up.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::proof::StepId;
use crate::tactics::toolkit::Toolkit;

/// The fuel that one fact about numbers burns for each of their digits. It stands for the dozen
/// steps of that fact, which the kernel will have to spell out.
const FUEL_PER_DIGIT: usize = 12;

/// A proof of a fact about numbers, by kind.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Fact {
    Natural(BigUint),
    Sum(BigUint, BigUint),
    Product(BigUint, BigUint),
}

/// What one search has calculated.
#[derive(Default)]
pub struct Calculations(FxHashMap<Fact, StepId>);

pub struct Calculator<'k, 'a, 'c>(pub &'k mut Toolkit<'a, 'c>);

/// A number without its last digit, and that digit.
fn split(number: &BigUint) -> (BigUint, BigUint) {
    (number / 10_u8, number % 10_u8)
}

fn is(number: &BigUint, small: u8) -> bool {
    *number == BigUint::from(small)
}

fn is_digit(number: &BigUint) -> bool {
    *number < BigUint::from(10_u8)
}

/// A number as set.mm writes it.
fn spell(number: &BigUint) -> String {
    let digits: Vec<_> = number.to_string().chars().map(String::from).collect();
    "; ".repeat(digits.len() - 1) + &digits.join(" ")
}

impl Calculator<'_, '_, '_> {
    pub fn member(&mut self, number: &BigUint, set: &str) -> Option<StepId> {
        let (front, last) = split(number);
        if matches!(set, "NN" | "ZZ" | "RR" | "CC")
            && is_digit(number)
            && let Some(step) = self.by(&format!("{number} e. {set}"), &[])
        {
            return Some(step);
        }
        match set {
            "NN0" => self.natural(number),
            "ZZ" | "RR" | "CC" => {
                let natural = self.natural(number)?;
                self.by(&format!("A e. NN0 & A e. {set}"), &[natural])
            }
            "NN" if is_digit(number) => None,
            "NN" if is(&last, 0) => self
                .member(&front, set)
                .and_then(|front| self.by("A e. NN & ; A 0 e. NN", &[front])),
            "NN" => {
                let premises = [self.natural(&front)?, self.member(&last, set)?];
                self.by("A e. NN0 & B e. NN & ; A B e. NN", &premises)
            }
            _ => None,
        }
    }

    fn natural(&mut self, number: &BigUint) -> Option<StepId> {
        self.remember(Fact::Natural(number.clone()), |this| {
            if is_digit(number) {
                return this.by(&format!("{number} e. NN0"), &[]);
            }
            let (front, last) = split(number);
            let premises = [this.natural(&front)?, this.natural(&last)?];
            this.by("A e. NN0 & B e. NN0 & ; A B e. NN0", &premises)
        })
    }

    /// `number = ; front last`, with a front of zero for a digit.
    fn two_places(&mut self, number: &BigUint) -> Option<StepId> {
        match is_digit(number) {
            true => {
                self.natural(number).and_then(|natural| self.by("A e. NN0 & A = ; 0 A", &[natural]))
            }
            false => self.by("A = A", &[]),
        }
    }

    /// `( a op b ) = result` from the database's tables, in either order.
    fn table(&mut self, a: &BigUint, op: &str, b: &BigUint, result: &BigUint) -> Option<StepId> {
        let entry = |this: &Self, a, b| {
            this.by(&format!("( {a} {op} {b} ) = {}", spell(result)), &[]).or_else(|| {
                // Some versions of set.mm have a symbol for ten.
                let to_ten = this.by(&format!("( {a} {op} {b} ) = {result}"), &[])?;
                this.chain(to_ten, this.by("10 = ; 1 0", &[])?)
            })
        };
        entry(self, a, b)
            .or_else(|| entry(self, b, a).and_then(|swapped| self.commute(b, op, a, swapped)))
    }

    /// From `( a op b ) = c` to `( b op a ) = c`.
    fn commute(&mut self, a: &BigUint, op: &str, b: &BigUint, step: StepId) -> Option<StepId> {
        let premises = [self.member(a, "CC")?, self.member(b, "CC")?, step];
        self.by(&format!("A e. CC & B e. CC & ( A {op} B ) = C & ( B {op} A ) = C"), &premises)
    }

    /// An identity such as `( A + 0 ) = A`, for `A` = `number`.
    fn identity(&mut self, number: &BigUint, statement: &str) -> Option<StepId> {
        let complex = self.member(number, "CC")?;
        self.by(&format!("A e. CC & {statement}"), &[complex])
    }

    pub fn sum(&mut self, a: &BigUint, b: &BigUint) -> Option<StepId> {
        self.remember(Fact::Sum(a.clone(), b.clone()), |this| {
            if is(b, 0) {
                return this.identity(a, "( A + 0 ) = A");
            } else if is(a, 0) {
                return this.identity(b, "( 0 + A ) = A");
            } else if is_digit(a) && is_digit(b) {
                return this.table(a, "+", b, &(a + b));
            }
            let ((a1, a0), (b1, b0)) = (split(a), split(b));
            let mut premises: Vec<_> = [&a1, &a0, &b1, &b0]
                .into_iter()
                .map(|part| this.natural(part))
                .collect::<Option<_>>()?;
            premises.extend([this.two_places(a)?, this.two_places(b)?]);
            let (fronts, lasts) = (this.sum(&a1, &b1)?, this.sum(&a0, &b0)?);
            let parts = "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0 & M = ; A B & N = ; C D";
            let rest = if is_digit(&(&a0 + &b0)) {
                premises.extend([fronts, lasts]);
                "( A + C ) = E & ( B + D ) = F"
            } else {
                let carried = this.add_to(fronts, &(a1 + b1), &1_u8.into())?;
                premises.extend([carried, this.natural(&split(&(a0 + b0)).1)?, lasts]);
                "( ( A + C ) + 1 ) = E & F e. NN0 & ( B + D ) = ; 1 F"
            };
            this.by(&format!("{parts} & {rest} & ( M + N ) = ; E F"), &premises)
        })
    }

    /// From `X = value` to `( X + addend ) = ...`.
    fn add_to(&mut self, step: StepId, value: &BigUint, addend: &BigUint) -> Option<StepId> {
        let sum = self.sum(value, addend)?;
        self.chain(self.by("A = B & ( A F C ) = ( B F C )", &[step])?, sum)
    }

    pub fn product(&mut self, a: &BigUint, b: &BigUint) -> Option<StepId> {
        self.remember(Fact::Product(a.clone(), b.clone()), |this| {
            for (number, small, other, statement) in [
                (b, 0, a, "( A x. 0 ) = 0"),
                (a, 0, b, "( 0 x. A ) = 0"),
                (b, 1, a, "( A x. 1 ) = A"),
                (a, 1, b, "( 1 x. A ) = A"),
            ] {
                if is(number, small) {
                    return this.identity(other, statement);
                }
            }
            if is_digit(a) && is_digit(b) {
                return this.table(a, "x.", b, &(a * b));
            } else if is_digit(a) {
                return this.product(b, a).and_then(|swapped| this.commute(b, "x.", a, swapped));
            }
            let (front, last) = split(a);
            let ((carry, digit), mut low) = (split(&(&last * b)), this.product(&last, b)?);
            if is(&carry, 0) {
                low = this.two_places(&digit).and_then(|padded| this.chain(low, padded))?;
            }
            let high = this
                .product(&front, b)
                .and_then(|high| this.add_to(high, &(&front * b), &carry))?;
            let [p, x, y, d, e] = [b, &front, &last, &digit, &carry].map(|part| this.natural(part));
            let premises = [p?, x?, y?, this.two_places(a)?, d?, e?, high, low];
            let statement = "P e. NN0 & A e. NN0 & B e. NN0 & N = ; A B & D e. NN0 & E e. NN0 \
                & ( ( A x. P ) + E ) = C & ( B x. P ) = ; E D & ( N x. P ) = ; C D";
            this.by(statement, &premises)
        })
    }

    /// `a < b`, which must be true.
    pub fn less(&mut self, a: &BigUint, b: &BigUint) -> Option<StepId> {
        let ((a1, a0), (b1, b0)) = (split(a), split(b));
        if is_digit(b) {
            return self.by(&format!("{a} < {b}"), &[]);
        } else if a1 == b1 {
            let premises = [
                self.natural(&a1)?,
                self.natural(&a0)?,
                self.member(&b0, "NN")?,
                self.less(&a0, &b0)?,
            ];
            return self.by("A e. NN0 & B e. NN0 & C e. NN & B < C & ; A B < ; A C", &premises);
        }
        ["; 1 0", "10"].into_iter().find_map(|ten| {
            let below_ten = self.by(&format!("{a0} < {ten}"), &[])?;
            if is_digit(a) {
                let premises =
                    [self.member(&b1, "NN")?, self.natural(&b0)?, self.natural(a)?, below_ten];
                return self.by(
                    &format!("A e. NN & B e. NN0 & C e. NN0 & C < {ten} & C < ; A B"),
                    &premises,
                );
            }
            let [w, x, y, z] = [&a1, &b1, &a0, &b0].map(|part| self.natural(part));
            let premises = [w?, x?, y?, z?, below_ten, self.less(&a1, &b1)?];
            let parts = "A e. NN0 & B e. NN0 & C e. NN0 & D e. NN0";
            self.by(&format!("{parts} & C < {ten} & A < B & ; A C < ; B D"), &premises)
        })
    }

    fn chain(&self, first: StepId, second: StepId) -> Option<StepId> {
        self.by("A = B & B = C & A = C", &[first, second])
    }

    fn remember(
        &mut self,
        fact: Fact,
        prove: impl FnOnce(&mut Self) -> Option<StepId>,
    ) -> Option<StepId> {
        if let Some(&step) = self.0.memory.calculations.0.get(&fact) {
            return Some(step);
        }
        let bits = match &fact {
            Fact::Natural(a) => a.bits() / 4,
            Fact::Sum(a, b) | Fact::Product(a, b) => a.bits() + b.bits(),
        };
        self.0.burn(100 + FUEL_PER_DIGIT * bits as usize * 3 / 10)?;
        let step = prove(self)?;
        self.0.memory.calculations.0.insert(fact, step);
        Some(step)
    }

    fn by(&self, statement: &str, premises: &[StepId]) -> Option<StepId> {
        self.0.call.by(statement, premises)
    }
}
