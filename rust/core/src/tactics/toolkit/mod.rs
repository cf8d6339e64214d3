//! What the decision procedures build their proofs with.
//!
//! A procedure never sees a label or an antecedent. It works with [`Fact`]s, and names each lemma
//! by a clause such as `A e. CC => ( A + 0 ) = A`. The toolkit finds a lemma that says so in any of
//! its answers, proves the side conditions, and writes the propositional steps around it.

mod apply;
mod equality;
mod glue;
mod notation;
mod rule;
mod scope;

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

use notation::Notation;
pub use notation::View;
pub use rule::Rule;
use scope::Scope;
pub use scope::ScopeId;

use super::evaluator::Evaluation;
use super::meanings::Meanings;
use super::numerals::Calculations;
use super::{Call, MAX_EFFORT};
use crate::database::LabelId;
use crate::proof::StepId;
use crate::term::{Node, TermId, Theory};

/// How much fuel is burnt between two looks at the clock.
const FUEL_PER_POLL: u64 = 20_000;
/// How deep the procedures may call one another. It keeps them within a thread's stack.
const MAX_NESTING: u32 = 1500;

/// A formula, with a proof that the antecedent of `scope` implies it.
#[derive(Clone, Copy, Debug)]
pub struct Fact {
    pub formula: TermId,
    pub scope: ScopeId,
    step: StepId,
}

/// What the toolkit keeps from one goal of a theorem to the next.
pub struct Memory {
    notation: Notation,
    scopes: Vec<Scope>,
    /// The scope for each assumption under each parent.
    children: FxHashMap<(ScopeId, TermId), ScopeId>,
    /// All that has been proved, by formula.
    proved: FxHashMap<TermId, SmallVec<[Fact; 1]>>,
    /// By the hash of their text. `None` if the database lacks the notation.
    rules: FxHashMap<u64, Option<Rc<Rule>>>,
    glue: FxHashMap<&'static str, Option<LabelId>>,
    /// The subgoals that stand for side conditions, by their holes.
    holes: FxHashMap<StepId, TermId>,
    /// The answers to questions about terms.
    answers: FxHashMap<(Question, TermId), SmallVec<[Fact; 1]>>,
    /// The questions that were asked in vain, each with its scope, the number of facts that were
    /// given there, and the effort.
    failures: FxHashSet<(Question, TermId, ScopeId, usize, u8)>,
    pub calculations: Calculations,
    /// If they are given, the evaluator keeps to these symbols. A refutation needs that. A proof
    /// does not, because the kernel checks it.
    pub meanings: Option<Meanings>,
    /// The atoms of polynomials, in their order, and the number of each.
    pub atoms: Vec<TermId>,
    pub atom_numbers: FxHashMap<TermId, u32>,
}

/// What can be asked about a term, and is worth remembering.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Question {
    Condition,
    Value,
    Definition,
    /// The normal form of a sum or a product of two normal answers.
    Operation,
}

impl Memory {
    pub fn new(theory: &Theory) -> Self {
        Self {
            notation: Notation::new(theory),
            scopes: Vec::new(),
            children: FxHashMap::default(),
            proved: FxHashMap::default(),
            rules: FxHashMap::default(),
            glue: FxHashMap::default(),
            holes: FxHashMap::default(),
            answers: FxHashMap::default(),
            failures: FxHashSet::default(),
            calculations: Calculations::default(),
            meanings: None,
            atoms: Vec::new(),
            atom_numbers: FxHashMap::default(),
        }
    }
}

/// The toolkit at work on one goal. Every method gives `None` if it cannot do what is asked.
pub struct Toolkit<'a, 'c> {
    pub call: &'a mut Call<'c>,
    pub memory: &'a mut Memory,
    /// How hard to try. It starts as the call's, and is lowered for side conditions.
    pub effort: u8,
    /// Whether arithmetic is at work on a side condition. Its own side conditions get none.
    pub is_aside: bool,
    scope: ScopeId,
    /// What is left of the work that this goal may take. A step burns about its number of symbols.
    fuel: u64,
    nesting: u32,
    /// What has been calculated without proof.
    pub evaluation: Evaluation,
}

impl<'a, 'c> Toolkit<'a, 'c> {
    pub fn new(call: &'a mut Call<'c>, memory: &'a mut Memory) -> Self {
        // A calculation that is the theorem itself need not wait for a higher effort.
        let level = if call.is_root && call.effort == 0 { MAX_EFFORT } else { call.effort };
        let (effort, fuel) = (call.effort, call.settings.fuel.0[usize::from(level)]);
        Self {
            call,
            memory,
            effort,
            is_aside: false,
            scope: ScopeId::ROOT,
            fuel,
            nesting: 0,
            evaluation: Evaluation::default(),
        }
    }

    pub fn node(&self, term: TermId) -> Node {
        self.call.context.terms[term]
    }

    /// Counts some work, and gives `None` once the fuel or the theorem's time is spent.
    pub fn burn(&mut self, amount: usize) -> Option<()> {
        let before = self.call.work / FUEL_PER_POLL;
        self.call.work += amount as u64;
        self.fuel = self.fuel.saturating_sub(amount as u64);
        if self.call.work / FUEL_PER_POLL > before && (self.call.is_interrupted)() {
            self.fuel = 0;
        }
        (self.fuel > 0).then_some(())
    }

    pub fn is_spent(&self) -> bool {
        self.fuel == 0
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

    /// Writes the proof of something that is known to be true. To give that up halfway would waste
    /// the most work, so it gets the fuel of a higher effort.
    pub fn writing<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        let level =
            if self.call.is_root { MAX_EFFORT } else { MAX_EFFORT.min(self.call.effort + 1) };
        let (before, granted) = (self.fuel, self.call.settings.fuel.0[usize::from(level)]);
        self.burn(1)?;
        self.fuel = granted;
        let result = work(self);
        // The proof costs at most half of what was left, so that the steps after it can be written.
        self.fuel =
            if self.is_spent() { 0 } else { before - (granted - self.fuel).min(before / 2) };
        result
    }

    /// Runs one level of a recursion, unless that goes too deep or the fuel is spent.
    pub fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Option<T>) -> Option<T> {
        (self.nesting < MAX_NESTING).then(|| self.burn(8))??;
        self.nesting += 1;
        let result = work(self);
        self.nesting -= 1;
        result
    }

    /// The earlier answer to a question if it holds in this scope, or else what `answer` finds. A
    /// question that leads back to itself fails there.
    pub fn remembering(
        &mut self,
        question: Question,
        term: TermId,
        answer: impl FnOnce(&mut Self) -> Option<Fact>,
    ) -> Option<Fact> {
        let earlier = self.memory.answers.get(&(question, term)).into_iter().flatten();
        if let Some(&fact) = earlier.into_iter().rfind(|fact| self.sees(fact.scope)) {
            return Some(fact);
        }
        let attempt = (question, term, self.scope, self.own_given(), self.effort);
        if !self.memory.failures.insert(attempt) {
            return None;
        }
        let found = self.nested(answer);
        if found.is_some() || self.is_spent() {
            self.memory.failures.remove(&attempt);
        }
        self.memory.answers.entry((question, term)).or_default().push(found?);
        found
    }
}

/// Whether the call's theorem may use a lemma that says `rule`, which is written as the decision
/// procedures write theirs.
pub fn has_rule(call: &mut Call, rule: &str) -> bool {
    let mut memory = Memory::new(call.theory);
    Toolkit::new(call, &mut memory).rule(rule).is_some_and(|rule| rule.is_available())
}
