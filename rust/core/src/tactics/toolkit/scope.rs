//! What is assumed, and what is known under it.
//!
//! Scopes form a tree. The root assumes nothing, and each child adds one assumption. A scope's
//! *antecedent* is the conjunction of its assumptions. A fact lives in the outermost scope that its
//! proof needs, so it serves every scope inside that one.

use rustc_hash::FxHashSet;

use super::{Fact, Toolkit};
use crate::kernel::id_type;
use crate::tactics::{Reduction, Reply};
use crate::term::TermId;

id_type! {
    /// A scope comes after its parent.
    ScopeId
}

impl ScopeId {
    pub const ROOT: Self = Self(0);
}

pub(super) struct Scope {
    pub parent: ScopeId,
    /// The scopes from the root down to this one.
    path: Vec<ScopeId>,
    pub antecedent: Option<TermId>,
    /// The hypotheses or the assumption, taken apart, and what was added to them here.
    given: Vec<Fact>,
}

impl Toolkit<'_, '_> {
    /// Takes in the theorem's hypotheses, unless that has been done.
    pub fn begin(&mut self) {
        if self.memory.scopes.is_empty() {
            self.memory.scopes.push(Scope {
                parent: ScopeId::ROOT,
                path: vec![ScopeId::ROOT],
                antecedent: None,
                given: Vec::new(),
            });
            for (label, formula) in self.call.context.hypotheses.clone() {
                let step = self.call.outline.add_ground(label, &[]);
                self.learn(Fact { formula, scope: ScopeId::ROOT, step });
            }
            self.draw_consequences();
        }
    }

    /// The conjunction of all that is assumed here.
    pub fn assumed(&self) -> Option<TermId> {
        self.antecedent(self.scope)
    }

    pub(super) fn antecedent(&self, scope: ScopeId) -> Option<TermId> {
        self.memory.scopes[scope.index()].antecedent
    }

    /// The present scope, and then those around it.
    fn lineage(&self) -> impl Iterator<Item = ScopeId> {
        self.memory.scopes[self.scope.index()].path.iter().rev().copied()
    }

    /// Whether the facts of `scope` hold here.
    pub fn sees(&self, scope: ScopeId) -> bool {
        let [here, there] =
            [self.scope, scope].map(|scope| &self.memory.scopes[scope.index()].path);
        here.get(there.len() - 1) == Some(&scope)
    }

    /// All that is given here, the latest first.
    pub fn given(&self) -> Vec<Fact> {
        self.lineage()
            .flat_map(|scope| self.memory.scopes[scope.index()].given.iter().rev())
            .copied()
            .collect()
    }

    /// How many facts this scope adds to those around it.
    pub(super) fn own_given(&self) -> usize {
        self.memory.scopes[self.scope.index()].given.len()
    }

    /// A proof that has been found already.
    pub fn known(&self, formula: TermId) -> Option<Fact> {
        self.memory.proved.get(&formula)?.iter().copied().find(|fact| self.sees(fact.scope))
    }

    /// Keeps a fact for [`Toolkit::known`].
    pub fn record(&mut self, fact: Fact) -> Fact {
        self.memory.proved.entry(fact.formula).or_default().push(fact);
        fact
    }

    /// Adds a fact and its conjuncts to what is given here.
    pub fn learn(&mut self, fact: Fact) {
        let is_given = |scope: ScopeId| {
            self.memory.scopes[scope.index()].given.iter().any(|old| old.formula == fact.formula)
        };
        if self.lineage().any(is_given) {
            return;
        }
        self.record(fact);
        self.memory.scopes[self.scope.index()].given.push(fact);
        let mut parts = self.conjuncts(fact);
        parts.extend(self.plain_consequences(fact));
        parts.into_iter().for_each(|part| self.learn(part));
    }

    /// Learns the consequent of each given implication whose antecedent is known.
    fn draw_consequences(&mut self) {
        let mut done = FxHashSet::default();
        loop {
            let before = done.len();
            for major in self.given().into_iter().rev() {
                if let ("->", &[condition, consequent]) = self.view(major.formula).parts()
                    && !done.contains(&consequent)
                    && let Some(minor) = self.conjoin(condition, &mut |kit, part| kit.known(part))
                    && let Some(fact) = self.known(consequent).or_else(|| self.detach(minor, major))
                {
                    done.insert(consequent);
                    self.learn(fact);
                }
            }
            if done.len() == before {
                return;
            }
        }
    }

    fn add_scope(&mut self, antecedent: Option<TermId>) -> ScopeId {
        let id = ScopeId::new(self.memory.scopes.len());
        let path = [&self.memory.scopes[self.scope.index()].path[..], &[id]].concat();
        self.memory.scopes.push(Scope { parent: self.scope, path, antecedent, given: Vec::new() });
        id
    }

    pub fn within<T>(&mut self, scope: ScopeId, work: impl FnOnce(&mut Self) -> T) -> T {
        let outer = std::mem::replace(&mut self.scope, scope);
        let result = work(self);
        self.scope = outer;
        result
    }

    /// The scope inside this one that assumes `formula`.
    pub(super) fn scope_for(&mut self, formula: TermId) -> Option<ScopeId> {
        if let Some(&scope) = self.memory.children.get(&(self.scope, formula)) {
            return Some(scope);
        }
        let (antecedent, step) = match self.antecedent(self.scope) {
            None => (formula, self.glue("( ph -> ph )", &[])?),
            Some(outer) => {
                (self.make("and", &[outer, formula])?, self.glue(r"( ( ph /\ ps ) -> ps )", &[])?)
            }
        };
        let scope = self.add_scope(Some(antecedent));
        self.within(scope, |kit| {
            kit.learn(Fact { formula, scope, step });
            kit.draw_consequences();
        });
        // A scope that ran out of fuel may have missed some facts, so it is not kept.
        self.burn(1)?;
        self.memory.children.insert((self.scope, formula), scope);
        Some(scope)
    }

    /// Runs `prove` under an assumption. What it proves comes back as `( assumption -> it )`.
    pub fn assuming(
        &mut self,
        assumption: TermId,
        prove: impl FnOnce(&mut Self, Fact) -> Option<Fact>,
    ) -> Option<Fact> {
        let inner = self.scope_for(assumption)?;
        let fact = self.within(inner, |kit| prove(kit, kit.known(assumption)?))?;
        self.discharge(assumption, inner, fact)
    }

    fn discharge(&mut self, assumption: TermId, inner: ScopeId, fact: Fact) -> Option<Fact> {
        let (formula, step) =
            (self.make("->", &[assumption, fact.formula])?, self.step_under(fact, inner)?);
        let step = match self.antecedent(self.scope) {
            None => step,
            Some(_) => self.glue(r"( ( ph /\ ps ) -> ch ) & ( ph -> ( ps -> ch ) )", &[step])?,
        };
        Some(self.record(Fact { formula, scope: self.scope, step }))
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
            let fact = self.within(inner, |kit| prove(kit, number))?;
            if self.sees(fact.scope) {
                return Some(fact);
            }
            proofs.push(self.discharge(assumption, inner, fact)?);
        }
        combine(self, [proofs[0], proofs[1]])
    }

    /// Runs `prove` in a scope of its own with no new assumption, so that it may learn freely.
    pub fn privately(&mut self, prove: impl FnOnce(&mut Self) -> Option<Fact>) -> Option<Fact> {
        let inner = self.add_scope(self.antecedent(self.scope));
        let fact = self.within(inner, prove)?;
        Some(self.record(Fact { scope: fact.scope.min(self.scope), ..fact }))
    }

    /// Learns `formula` without proof. If a proof comes to use it, it is left to the search.
    pub fn postpone(&mut self, formula: TermId) -> Option<()> {
        let subgoal = self
            .antecedent(self.scope)
            .map_or(Some(formula), |outer| self.make("->", &[outer, formula]))?;
        let step = self.call.outline.add_hole();
        self.memory.holes.insert(step, subgoal);
        self.learn(Fact { formula, scope: self.scope, step });
        Some(())
    }

    /// A fact without an antecedent, as the solver takes it.
    pub fn reply(&self, fact: Fact) -> Reply {
        let (mut holes, mut seen, mut pending) =
            (Vec::new(), FxHashSet::default(), vec![fact.step]);
        while let Some(step) = pending.pop() {
            holes.extend(self.memory.holes.get(&step).map(|&subgoal| (subgoal, step)));
            pending.extend(
                self.call.outline[step].premises.iter().filter(|&&premise| seen.insert(premise)),
            );
        }
        if holes.is_empty() {
            return Reply::Proved(vec![(fact.formula, fact.step)]);
        }
        holes.sort_by_key(|hole| hole.1);
        Reply::Reduced(Reduction { root: fact.step, holes })
    }
}
