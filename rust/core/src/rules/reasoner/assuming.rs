//! What is assumed, what is given under that, and the steps of natural deduction.

use super::{Fact, Reasoner};
use crate::logic::{Elimination, Reason, ScopeId};
use crate::term::TermId;

impl Reasoner<'_, '_> {
    /// Goes to the scope of the request's goal, and returns its formula. Making a scope takes time,
    /// so a rule that is asked about every goal first looks whether the goal is of its kind.
    pub fn enter_goal(&mut self) -> TermId {
        self.scope = self.root();
        let Some([list, formula]) = self.context.terms.as_sequent(self.request.goal) else {
            return self.request.goal;
        };
        let own = self.facts.scope_of(self.context, list);
        if let Some(&branch) = self.memo.branches.get(&own) {
            self.scope = branch;
        } else {
            self.scope = self.facts.branch(own);
            self.memo.branches.insert(own, self.scope);
            self.draw_consequences(0);
        }
        formula
    }

    fn root(&mut self) -> ScopeId {
        if let Some(root) = self.memo.root {
            return root;
        }
        let root = self.facts.root(self.context);
        self.memo.root = Some(root);
        self.within(root, |cx| cx.draw_consequences(0));
        root
    }

    /// The conjunction of all that is assumed here.
    pub fn assumed(&mut self) -> Option<TermId> {
        let assumptions = self.context.terms.assumptions(self.facts[self.scope].list);
        self.theory.syntax.conjoin(&mut self.context.terms, &assumptions)
    }

    /// The present scope.
    pub fn scope(&self) -> ScopeId {
        self.scope
    }

    /// All that is given here, the latest first. An equation is listed only one way round.
    pub fn given(&self) -> Vec<Fact> {
        let facts = &self.facts[self.scope].facts;
        let mut given = Vec::with_capacity(facts.len());
        for (place, known) in facts.iter().enumerate().rev() {
            let deduction = &self.facts[known.deduction];
            let is_repeated = matches!(deduction.reason, Reason::Flip)
                && facts[..place].iter().rev().any(|it| it.deduction == deduction.premises[0]);
            if !is_repeated {
                given.push(Fact { formula: known.formula, id: known.deduction });
            }
        }
        given
    }

    /// Adds a fact to what is given here, with its conjuncts and its plain consequences.
    pub fn learn(&mut self, fact: Fact) {
        let start = self.facts[self.scope].facts.len();
        self.facts.learn(self.context, self.scope, fact.id);
        self.draw_consequences(start);
    }

    /// Learns what the rules derive from each fact of this scope, from place `start` on.
    fn draw_consequences(&mut self, mut start: usize) {
        while let Some(&known) = self.facts[self.scope].facts.get(start) {
            let fact = Fact { formula: known.formula, id: known.deduction };
            for rule in self.rules {
                for consequence in self.with_effort(0, |cx| rule.consequences(cx, fact)) {
                    self.facts.learn(self.context, self.scope, consequence.id);
                }
            }
            start += 1;
        }
    }

    pub fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// Runs `work` where nothing is assumed.
    pub fn without_assumptions<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let root = self.root();
        self.within(root, work)
    }

    /// The scope inside this one that assumes `formula`.
    pub fn scope_for(&mut self, formula: TermId) -> Option<ScopeId> {
        if let Some(&scope) = self.memo.children.get(&(self.scope, formula)) {
            return Some(scope);
        }
        let start = self.facts[self.scope].facts.len();
        let scope = self.facts.branch(self.scope);
        if self.memo.private.contains(&self.scope) {
            self.memo.private.push(scope);
        }
        self.facts.assume(self.context, scope, formula);
        self.within(scope, |cx| cx.draw_consequences(start));
        // A scope that ran out of fuel may have missed some facts, so it is not kept.
        self.burn(20 + start)?;
        self.memo.children.insert((self.scope, formula), scope);
        Some(scope)
    }

    /// Runs `prove` under an assumption. What it proves comes back as `( assumption -> it )`.
    pub fn assuming(
        &mut self,
        assumption: TermId,
        prove: impl FnOnce(&mut Self, Fact) -> Option<Fact>,
    ) -> Option<Fact> {
        let inner = self.scope_for(assumption)?;
        let assumed = self.derivation().assume(assumption);
        let fact = self.within(inner, |cx| prove(cx, cx.fact(assumed)))?;
        Some(self.discharge(assumption, fact))
    }

    /// `( assumption -> fact )`, which no longer rests on that assumption.
    pub fn discharge(&mut self, assumption: TermId, fact: Fact) -> Fact {
        let implication = self.derivation().discharge(assumption, fact.id);
        self.record(implication)
    }

    /// Proves one formula in two cases, which `combine` must show to be all. If a case does not
    /// need its assumption, its proof stands alone.
    pub fn by_cases(
        &mut self,
        cases: [TermId; 2],
        mut prove: impl FnMut(&mut Self, usize) -> Option<Fact>,
        combine: impl FnOnce(&mut Self, [Fact; 2]) -> Option<Fact>,
    ) -> Option<Fact> {
        let mut proofs = Vec::new();
        for (number, assumption) in cases.into_iter().enumerate() {
            let inner = self.scope_for(assumption)?;
            let fact = self.within(inner, |cx| prove(cx, number))?;
            if self.holds(fact) {
                return Some(fact);
            }
            proofs.push(self.discharge(assumption, fact));
        }
        combine(self, [proofs[0], proofs[1]])
    }

    /// Proves what `prove` gives under each side of a disjunction.
    pub fn by_disjunction(
        &mut self,
        disjunction: Fact,
        prove: &mut dyn FnMut(&mut Self) -> Option<Fact>,
    ) -> Option<Fact> {
        let combine = |cx: &mut Self, [first, second]: [Fact; 2]| {
            cx.by(
                r"( ph -> ch ) & ( ps -> ch ) & ( ph \/ ps ) => ch",
                &[first, second, disjunction],
            )
        };
        self.by_cases(self.sides(disjunction), |cx, _| prove(cx), combine)
    }

    /// Runs `work` in a scope of its own with no new assumption, so that it may learn freely.
    pub fn privately<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let older = self.memo.private.len();
        let inner = self.facts.branch(self.scope);
        self.memo.private.push(inner);
        let result = self.within(inner, work);
        for scope in self.memo.private.split_off(older) {
            self.facts.release(scope);
        }
        result
    }

    /// Learns `formula` without proof. If a proof comes to use it, it is left to the search. This
    /// is only for a [private](Reasoner::privately) scope.
    pub fn postpone(&mut self, formula: TermId) -> Option<Fact> {
        let antecedent = self.assumed().map(|antecedent| self.derivation().assume(antecedent));
        let hole = Reason::Hole(self.facts.outline.add_hole());
        let id = self.derivation().add(formula, hole, antecedent.as_slice());
        self.learn(Fact { formula, id });
        Some(Fact { formula, id })
    }

    /// Proves a conjunction of any shape, where `prove` gives the parts that are no conjunctions.
    pub fn conjoin(
        &mut self,
        formula: TermId,
        prove: &mut dyn FnMut(&mut Self, TermId) -> Option<Fact>,
    ) -> Option<Fact> {
        if !self.theory.syntax.is_conjunction(&self.context.terms, formula) {
            return prove(self, formula);
        }
        if let Some(fact) = self.known(formula) {
            return Some(fact);
        }
        let mut parts = Vec::new();
        for part in self.operands(formula) {
            parts.push(self.conjoin(part, prove)?.id);
        }
        let whole = self.derivation().add(formula, Reason::Join, &parts);
        Some(self.record(whole))
    }

    /// A conjunct of a fact, or one direction of it if it is an equivalence.
    pub fn part(&mut self, fact: Fact, number: u8) -> Option<Fact> {
        let part = self.derivation().eliminate(fact.id, Elimination::Part(number), |_, _| None)?;
        Some(self.fact(part))
    }

    /// Modus ponens.
    pub fn detach(&mut self, minor: Fact, major: Fact) -> Option<Fact> {
        self.burn(20)?;
        let consequent = self.derivation().detach(major.id, minor.id)?;
        Some(self.record(consequent))
    }
}
