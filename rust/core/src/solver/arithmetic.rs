//! Proves facts about decimal numerals by calculation, digit by digit.
//!
//! The procedures work on numbers and emit only an outline; unification supplies the terms later.
//! Lemmas are found by statement, and a missing or forbidden one makes the calculation give up.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;

use crate::proof::{Inference, Outline, StepId};
use crate::term::{Context, Head, MAX_DEPTH, TermId, Terms, Theory};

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

pub struct Calculator<'a> {
    pub theory: &'a Theory,
    pub context: &'a Context,
    pub outline: &'a Outline,
    pub done: &'a mut Calculations,
}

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

/// The numeral for `number`.
pub fn numeral(theory: &Theory, terms: &mut Terms, number: &BigUint) -> Option<TermId> {
    let mut make = |name: &str, operands: &[TermId]| {
        let head @ Head::Constructor(label) = theory.numerals.head(name)? else { return None };
        Some(terms.intern(head, theory.grammar.constructor(label)?.key, operands))
    };
    let (text, mut whole) = (number.to_string(), None);
    for at in 0..text.len() {
        let digit = make(&text[at..=at], &[])?;
        whole = Some(whole.map_or(Some(digit), |front| make(";", &[front, digit]))?);
    }
    whole
}

impl Calculator<'_> {
    /// A proof of a true equation, inequality or membership of expressions in `+`, `x.` and `-`.
    pub fn prove(&mut self, goal: TermId) -> Option<StepId> {
        let (terms, name) = (&self.context.terms, self.name(goal)?);
        let (left, relation, right) = match *terms.operands(goal) {
            [left, set] if name == "e." => return self.membership(left, self.name(set)?),
            [left, right] => (left, name, right),
            [left, relation, right] => (left, self.name(relation)?, right),
            _ => return None,
        };
        let (a, b) = (self.value(left)?, self.value(right)?);
        let on_numerals = match relation {
            "=" if a == b => return self.equation(left, right),
            "<" if a < b => self.less(&a, &b)?,
            "<_" if a == b => {
                self.member(&a, "RR").and_then(|real| self.by("A e. RR & A <_ A", &[real]))?
            }
            "<_" if a < b => {
                let premises = [self.member(&a, "RR")?, self.member(&b, "RR")?, self.less(&a, &b)?];
                self.by("A e. RR & B e. RR & A < B & A <_ B", &premises)?
            }
            "=/=" if a != b => {
                let (low, high) = ((&a).min(&b), (&a).max(&b));
                let premises = [self.member(low, "RR")?, self.less(low, high)?];
                self.by(
                    if a < b { "A e. RR & A < B & A =/= B" } else { "A e. RR & A < B & B =/= A" },
                    &premises,
                )?
            }
            _ => return None,
        };
        let (on_left, on_right) = match relation {
            "=/=" => ("A = B & B =/= C & A =/= C", "A =/= B & C = B & A =/= C"),
            _ => ("A = B & B R C & A R C", "A R B & C = B & A R C"),
        };
        let step = match self.evaluate(left)? {
            Some(equal) => self.by(on_left, &[equal, on_numerals])?,
            None => on_numerals,
        };
        self.evaluate(right)?.map_or(Some(step), |equal| self.by(on_right, &[step, equal]))
    }

    fn name(&self, term: TermId) -> Option<&'static str> {
        self.theory.numerals.name(self.context.terms[term].head)
    }

    /// The value of an expression whose differences are all at least zero.
    pub fn value(&self, term: TermId) -> Option<BigUint> {
        let value = match (self.name(term)?, self.context.terms.operands(term)) {
            ("operation", &[a, operator, b]) => {
                match (self.value(a)?, self.name(operator)?, self.value(b)?) {
                    (a, "+", b) => a + b,
                    (a, "x.", b) => a * b,
                    (a, "-", b) if a >= b => a - b,
                    _ => return None,
                }
            }
            ("10", _) => 10_u8.into(),
            _ => self.numeral_value(term)?,
        };
        // Three bits are less than a digit, so the numeral stays within the limit on nesting.
        (value.bits() < 3 * MAX_DEPTH as u64).then_some(value)
    }

    /// The value of a numeral without leading zeros.
    fn numeral_value(&self, term: TermId) -> Option<BigUint> {
        match (self.name(term)?, self.context.terms.operands(term)) {
            (";", &[front, last]) => {
                let (front, last) = (self.numeral_value(front)?, self.numeral_value(last)?);
                (!is(&front, 0) && is_digit(&last)).then(|| front * 10_u8 + last)
            }
            (name, _) => name.parse().ok().filter(is_digit),
        }
    }

    /// A proof that an expression equals its numeral; `Some(None)` if it is one.
    fn evaluate(&mut self, term: TermId) -> Option<Option<StepId>> {
        let (left, operator, right) = match (self.name(term)?, self.context.terms.operands(term)) {
            ("operation", &[left, operator, right]) => (left, self.name(operator)?, right),
            ("10", _) => return self.by("10 = ; 1 0", &[]).map(Some),
            _ => return Some(None),
        };
        let (a, b) = (self.value(left)?, self.value(right)?);
        let on_numerals = match operator {
            "+" => self.sum(&a, &b)?,
            "x." => self.product(&a, &b)?,
            _ => {
                let rest = &a - &b;
                let [x, y, z] = [&a, &b, &rest].map(|number| self.member(number, "CC"));
                let premises = [x?, y?, z?, self.sum(&b, &rest)?];
                self.by("A e. CC & B e. CC & C e. CC & ( B + C ) = A & ( A - B ) = C", &premises)?
            }
        };
        let inner = match (self.evaluate(left)?, self.evaluate(right)?) {
            (None, None) => return Some(Some(on_numerals)),
            (Some(a), None) => self.by("A = B & ( A F C ) = ( B F C )", &[a]),
            (None, Some(b)) => self.by("A = B & ( C F A ) = ( C F B )", &[b]),
            (Some(a), Some(b)) => self.by("A = B & C = D & ( A F C ) = ( B F D )", &[a, b]),
        };
        self.chain(inner?, on_numerals).map(Some)
    }

    fn equation(&mut self, left: TermId, right: TermId) -> Option<StepId> {
        match (self.evaluate(left)?, self.evaluate(right)?) {
            (None, None) => self.by("A = A", &[]),
            (Some(a), None) => Some(a),
            (None, Some(b)) => self.by("A = B & B = A", &[b]),
            (Some(a), Some(b)) => self.by("A = B & C = B & A = C", &[a, b]),
        }
    }

    fn membership(&mut self, term: TermId, set: &str) -> Option<StepId> {
        let member = self.member(&self.value(term)?, set)?;
        self.evaluate(term)?
            .map_or(Some(member), |equal| self.by("A = B & B e. C & A e. C", &[equal, member]))
    }

    fn member(&mut self, number: &BigUint, set: &str) -> Option<StepId> {
        let (front, last) = split(number);
        match set {
            "NN0" => self.natural(number),
            "NN" | "ZZ" | "RR" | "CC"
                if is_digit(number)
                    && let Some(step) = self.by(&format!("{number} e. {set}"), &[]) =>
            {
                Some(step)
            }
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
                // Older versions of set.mm have a symbol for ten.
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

    fn sum(&mut self, a: &BigUint, b: &BigUint) -> Option<StepId> {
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

    fn product(&mut self, a: &BigUint, b: &BigUint) -> Option<StepId> {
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
    fn less(&mut self, a: &BigUint, b: &BigUint) -> Option<StepId> {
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
        if let Some(&step) = self.done.0.get(&fact) {
            return Some(step);
        }
        let step = prove(self)?;
        self.done.0.insert(fact, step);
        Some(step)
    }

    /// Applies the lemma that says `statement`: formulas parted by `&`, the last its conclusion,
    /// with single capitals for class variables. Each step made here proves just one formula.
    fn by(&self, statement: &str, premises: &[StepId]) -> Option<StepId> {
        let (mut signature, mut seen) = (String::from("|-"), Vec::new());
        for word in statement.split_whitespace() {
            if word.len() == 1 && word.as_bytes()[0].is_ascii_uppercase() {
                seen.extend((!seen.contains(&word)).then_some(word));
                signature += &format!(" class{}", seen.iter().position(|&other| other == word)?);
            } else {
                signature.extend([" ", if word == "&" { "|-" } else { word }]);
            }
        }
        let lemma = self.theory.find(&signature).filter(|&lemma| self.context.may_use(lemma))?;
        let (label, premises) = (self.theory[lemma].label, premises.into());
        Some(self.outline.add(Inference { label, premises, shared: true, goal: None }))
    }
}
