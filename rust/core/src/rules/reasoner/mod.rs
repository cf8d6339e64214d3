//! What a procedure works with: the facts of one goal, and the ways to derive more.
//!
//! A procedure never sees a label or an antecedent. It names each lemma by a statement such as
//! `A e. CC => ( A + 0 ) = A`, and the side conditions of that are asked of the other rules. Only
//! the facts that the final proof uses are ever written out.

mod asking;
mod assuming;
mod conversion;
mod equality;
mod inferring;
mod memo;
mod numbers;
mod schemas;
mod terms;

pub use memo::{Memo, Question};
pub use numbers::NUMBER_SETS;

use super::values::{Evaluation, Evaluator};
use super::{Failure, MAX_EFFORT, Rules, Setup};
use crate::index::{Index, Unifier};
use crate::logic::{DeductionId, Derivation, Facts, ScopeId};
use crate::settings::Settings;
use crate::term::{Context, TermId, Theory};

/// How much fuel is burnt between two looks at the clock.
const FUEL_PER_POLL: u64 = 20_000;
/// How deep the procedures may call one another. It keeps them within a thread's stack.
const MAX_NESTING: u32 = 1500;

/// A formula, with its deduction from some of the assumptions.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub formula: TermId,
    pub id: DeductionId,
}

/// What the procedures are asked.
#[derive(Clone, Copy)]
pub struct Request<'r> {
    /// A goal of either view.
    pub goal: TermId,
    pub effort: u8,
    /// Whether it is the goal that the search is for.
    pub is_root: bool,
    /// Whether time is up, or the user has interrupted.
    pub is_interrupted: &'r dyn Fn() -> bool,
}

/// The procedures at work on one goal. Every method gives `None` if it cannot do what is asked, and
/// keeps the cause for the trace.
pub struct Reasoner<'r, 'a> {
    pub theory: &'a Theory,
    pub index: &'a Index,
    pub rules: Rules<'a>,
    pub settings: &'a Settings,
    pub request: Request<'r>,
    pub facts: &'r mut Facts<'a>,
    pub context: &'r mut Context,
    pub unifier: &'r mut Unifier,
    pub memo: &'r mut Memo,
    /// How hard to try. It starts as the request's, and is lowered for side conditions.
    pub effort: u8,
    /// Whether a slow procedure is at work on a side condition. Its own side conditions get none.
    pub is_aside: bool,
    /// What has been calculated without proof.
    pub evaluation: Evaluation,
    scope: ScopeId,
    /// What is left of the work that this goal may take. A step burns about its number of symbols.
    fuel: u64,
    burnt: u64,
    /// Whether any part of the work has been cut short for lack of fuel.
    pub(super) was_starved: bool,
    nesting: u32,
    /// Where the stack stood when the work on this goal began.
    stack_start: usize,
    /// The latest thing that stood in the way of the present rule.
    obstacle: Option<Failure>,
}

impl<'r, 'a> Reasoner<'r, 'a> {
    pub(super) fn new(
        setup: Setup<'a>,
        facts: &'r mut Facts<'a>,
        memo: &'r mut Memo,
        context: &'r mut Context,
        unifier: &'r mut Unifier,
        request: Request<'r>,
    ) -> Self {
        let settings = setup.settings;
        // A calculation that is the theorem itself need not wait for a higher effort.
        let level =
            if request.is_root && request.effort == 0 { MAX_EFFORT } else { request.effort };
        Self {
            theory: setup.theory,
            index: setup.index,
            rules: setup.rules,
            settings,
            request,
            facts,
            context,
            unifier,
            memo,
            effort: request.effort,
            is_aside: false,
            evaluation: Evaluation::default(),
            scope: ScopeId::default(),
            fuel: settings.tactics.fuel.0[usize::from(level)],
            burnt: 0,
            was_starved: false,
            nesting: 0,
            stack_start: stack_position(),
            obstacle: None,
        }
    }

    /// Ends the work on the goal, and returns the fuel that it took. The search's own goal is
    /// evaluated only once for each effort, so its calculations are not counted.
    pub(super) fn finish(self) -> u64 {
        if self.request.is_root { self.burnt } else { self.burnt + self.evaluation.long_work() }
    }

    pub fn derivation(&mut self) -> Derivation<'_> {
        self.facts.derivation(self.context)
    }

    /// A way to calculate without proof.
    pub fn evaluator(&self) -> Evaluator<'_> {
        Evaluator {
            theory: self.theory,
            terms: &self.context.terms,
            settings: &self.settings.values,
            meanings: None,
            spent: &self.evaluation,
            is_interrupted: self.request.is_interrupted,
        }
    }

    /// Counts some work, and gives `None` once the fuel or the theorem's time is spent.
    pub fn burn(&mut self, amount: usize) -> Option<()> {
        let polls = self.burnt / FUEL_PER_POLL;
        self.burnt += amount as u64;
        self.fuel = self.fuel.saturating_sub(amount as u64);
        if self.burnt / FUEL_PER_POLL > polls && (self.request.is_interrupted)() {
            self.fuel = 0;
        }
        if self.is_spent() {
            self.obstacle = Some(Failure::OutOfFuel);
            self.was_starved = true;
            return None;
        }
        Some(())
    }

    pub fn is_spent(&self) -> bool {
        self.fuel == 0
    }

    /// Gives it this much fuel, in place of what its effort has.
    pub(super) fn refuel(&mut self, fuel: u64) {
        self.fuel = fuel;
    }

    /// Runs `work` with at most this effort.
    pub fn with_effort<T>(&mut self, effort: u8, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = self.effort;
        self.effort = effort.min(before);
        let result = work(self);
        self.effort = before;
        result
    }

    /// Runs `work` on a share of the fuel, so that a failure leaves some for the next attempt.
    pub fn with_share<T>(&mut self, parts: u64, work: impl FnOnce(&mut Self) -> T) -> T {
        let kept = self.fuel - self.fuel / parts;
        self.fuel -= kept;
        let result = work(self);
        self.fuel += kept;
        result
    }

    /// Derives something that is known to be true. To give that up halfway would waste the most
    /// work, so it gets the fuel of a higher effort.
    pub fn writing<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        self.burn(1)?;
        let Request { effort, is_root, .. } = self.request;
        let level = if is_root { MAX_EFFORT } else { MAX_EFFORT.min(effort + 1) };
        let before = self.fuel;
        let granted = self.settings.tactics.fuel.0[usize::from(level)];
        self.fuel = granted;
        let result = work(self);
        if !self.is_spent() {
            // It costs at most half of what was left, so that the steps after it can be derived.
            self.fuel = before - granted.saturating_sub(self.fuel).min(before / 2);
        }
        result
    }

    /// Gives up the goal if the procedures have used half of the thread's stack. Nearly every step
    /// asks for a statement, and so comes here, also in a recursion that is not [nested](Self::nested).
    fn check_stack(&mut self) -> Option<()> {
        if self.stack_start.abs_diff(stack_position()) > crate::STACK_SIZE / 2 {
            self.fuel = 0;
            return None;
        }
        Some(())
    }

    /// Runs one level of a recursion, unless that goes too deep or the fuel is spent.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        if self.nesting == MAX_NESTING {
            return None;
        }
        self.burn(8)?;
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }
}

fn stack_position() -> usize {
    let local = 0_u8;
    std::ptr::from_ref(&local).addr()
}
