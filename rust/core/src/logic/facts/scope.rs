//! The facts that hold under a list of assumptions: those, the theorem's hypotheses, and what
//! follows from them without search.
//!
//! The scope of a goal of the clause view never changes, since the policy reads it and all threads
//! number it alike. A rule that wants to add facts takes a [branch](Facts::branch) of it.

use smallvec::SmallVec;

use super::Facts;
use crate::kernel::id_type;
use crate::logic::derivation::Premises;
use crate::logic::{DeductionId, Elimination, Path, Reason};
use crate::term::{Context, Formulas, Head, Node, TermId, Terms};

/// The most facts of one scope. Stored weights depend on it.
const MAX_FACTS: usize = 600;

id_type! {
    /// A [`Scope`].
    ScopeId
}

/// A fact of a scope.
#[derive(Clone, Copy)]
pub struct Known {
    pub formula: TermId,
    pub deduction: DeductionId,
    /// The length of the list of assumptions from which it first followed.
    pub level: u16,
    /// How many clauses were applied, one after another, to derive it.
    pub depth: u8,
    /// Whether it rests on a hypothesis of the theorem.
    pub is_stated: bool,
}

#[derive(Clone, Default)]
pub struct Scope {
    /// Its list of assumptions, the length of that, and all their conjuncts.
    pub list: TermId,
    pub level: u16,
    pub assumed: Vec<TermId>,
    /// The facts, and their formulas once more for a quick search.
    pub facts: Vec<Known>,
    pub formulas: Vec<TermId>,
    /// The sides of each equation among the facts. Each is there both ways round.
    pub equations: Vec<([TermId; 2], DeductionId)>,
    /// The implications and equivalences that have not been used forwards.
    waiting: Vec<Known>,
    /// Whether it belongs to goals of the clause view. Only then are the fields below kept.
    is_ranked: bool,
    /// The clauses that the facts give, each by its number and with its fact.
    pub(super) locals: Vec<(Known, u32)>,
    /// How many of the first facts rest on no assumption.
    pub closed: usize,
    /// By fact: the [sign](Self::sign) of its formula, and of its first and its last operand.
    pub signs: Vec<u32>,
}

impl Scope {
    /// A byte that two terms share if they have the same head.
    #[inline]
    pub fn sign(node: &Node) -> u8 {
        match node.head {
            Head::Constructor(label) | Head::Rigid(label) => label.0 as u8,
            Head::Work(..) | Head::Sequent(_) => 0,
        }
    }

    #[inline]
    pub fn position(&self, formula: TermId) -> Option<usize> {
        // Most formulas are absent, and `contains` compares many at a time.
        if !self.formulas.contains(&formula) {
            return None;
        }
        self.formulas.iter().position(|&it| it == formula)
    }

    #[inline]
    pub fn fact(&self, formula: TermId) -> Option<Known> {
        Some(self.facts[self.position(formula)?])
    }

    fn bytes(&self) -> usize {
        200 + 20 * (self.facts.len() + self.locals.len() + self.equations.len())
    }

    /// Whether `formula` is new, and there is room for it.
    pub(super) fn admits(&self, formula: TermId) -> bool {
        self.facts.len() < MAX_FACTS && !self.formulas.contains(&formula)
    }

    fn add(&mut self, formula: TermId, deduction: DeductionId, depth: u8, is_stated: bool) {
        if self.admits(formula) {
            self.formulas.push(formula);
            self.facts.push(Known { formula, deduction, level: self.level, depth, is_stated });
        }
    }
}

/// The ground start of a list of assumptions, and the members after that, the earliest first.
pub fn split_assumptions(terms: &Terms, mut list: TermId) -> (TermId, Formulas) {
    let mut open = Formulas::new();
    while terms[list].open
        && let Some([earlier, formula]) = terms.latest_assumption(list)
    {
        open.insert(0, formula);
        list = earlier;
    }
    (list, open)
}

impl Facts<'_> {
    /// The scope of the goals of the clause view whose assumptions start with the same ground ones.
    pub fn scope_of(&mut self, context: &mut Context, list: TermId) -> ScopeId {
        let (list, _) = split_assumptions(&context.terms, list);
        if let Some(&id) = self.scope_ids.get(&list) {
            return id;
        }
        let mut scope = Scope { is_ranked: true, ..Scope::default() };
        if let Some([earlier, formula]) = context.terms.latest_assumption(list) {
            let parent = self.scope_of(context, earlier);
            scope = self[parent].clone();
            self.add_assumption(context, &mut scope, formula);
        } else {
            self.add_hypotheses(context, &mut scope);
            scope.closed = scope.facts.len();
        }
        for &formula in &scope.formulas[scope.signs.len()..] {
            let operands = context.terms.operands(formula);
            let sign =
                |part: Option<&TermId>| part.map_or(0, |&it| Scope::sign(&context.terms[it]));
            let signs = [0, sign(Some(&formula)), sign(operands.first()), sign(operands.last())];
            scope.signs.push(u32::from_be_bytes(signs));
        }
        let id = self.keep(scope);
        self.scope_ids.insert(list, id);
        id
    }

    /// A new scope with the theorem's hypotheses, to which a rule may add.
    pub fn root(&mut self, context: &mut Context) -> ScopeId {
        let mut scope = Scope::default();
        self.add_hypotheses(context, &mut scope);
        self.keep(scope)
    }

    /// A copy of a scope, to which a rule may add.
    pub fn branch(&mut self, parent: ScopeId) -> ScopeId {
        let parent = &self[parent];
        let scope = Scope {
            list: parent.list,
            level: parent.level,
            assumed: parent.assumed.clone(),
            facts: parent.facts.clone(),
            formulas: parent.formulas.clone(),
            equations: parent.equations.clone(),
            waiting: parent.waiting.clone(),
            ..Scope::default()
        };
        self.keep(scope)
    }

    /// Adds an assumption to a branch.
    pub fn assume(&mut self, context: &mut Context, branch: ScopeId, formula: TermId) {
        self.change(branch, |facts, scope| facts.add_assumption(context, scope, formula));
    }

    /// Adds a fact to a branch.
    pub fn learn(&mut self, context: &mut Context, branch: ScopeId, deduction: DeductionId) {
        self.change(branch, |facts, scope| {
            let start = scope.facts.len();
            scope.add(facts[deduction].formula, deduction, 0, false);
            facts.saturate(context, scope, start);
        });
    }

    /// Frees the memory of a branch that will not be used again.
    pub fn release(&mut self, branch: ScopeId) {
        self.change(branch, |_, scope| *scope = Scope::default());
    }

    fn keep(&mut self, scope: Scope) -> ScopeId {
        self.scope_bytes += scope.bytes();
        self.scopes.push(scope);
        ScopeId::new(self.scopes.len() - 1)
    }

    fn change(&mut self, branch: ScopeId, change: impl FnOnce(&mut Self, &mut Scope)) {
        let mut scope = std::mem::take(&mut self.scopes[branch.index()]);
        self.scope_bytes -= scope.bytes();
        change(self, &mut scope);
        self.scope_bytes += scope.bytes();
        self.scopes[branch.index()] = scope;
    }

    fn add_hypotheses(&mut self, context: &mut Context, scope: &mut Scope) {
        scope.list = self.none;
        for (label, formula) in context.hypotheses.clone() {
            let deduction = self.derivation(context).add(formula, Reason::Hypothesis(label), &[]);
            scope.add(formula, deduction, 0, true);
        }
        self.saturate(context, scope, 0);
    }

    fn add_assumption(&mut self, context: &mut Context, scope: &mut Scope, formula: TermId) {
        let start = scope.facts.len();
        scope.list = context.terms.assume(scope.list, formula);
        scope.level += 1;
        scope.assumed.extend(self.syntax.leaves(&context.terms, formula));
        let deduction = self.derivation(context).assume(formula);
        scope.add(formula, deduction, 0, false);
        self.saturate(context, scope, start);
    }

    /// Adds a fact that follows from others of the scope, and says whether it is new.
    pub(super) fn infer(
        &mut self,
        context: &mut Context,
        scope: &mut Scope,
        formula: TermId,
        reason: Reason,
        premises: &[Known],
    ) -> bool {
        if !scope.admits(formula) {
            return false;
        }
        let deepest = premises.iter().map(|it| it.depth).max().unwrap_or(0);
        let depth = deepest + u8::from(matches!(reason, Reason::Clause(..)));
        let deductions: Premises = premises.iter().map(|it| it.deduction).collect();
        let deduction = self.derivation(context).add(formula, reason, &deductions);
        scope.add(formula, deduction, depth, premises.iter().any(|it| it.is_stated));
        true
    }

    /// Draws the consequences of the facts from `start` on.
    fn saturate(&mut self, context: &mut Context, scope: &mut Scope, start: usize) {
        let mut taken_apart = start;
        let mut triggered = start;
        let mut allowance = if scope.is_ranked { self.forward.allowance(scope) } else { 0 };
        while taken_apart < scope.facts.len() {
            while let Some(&fact) = scope.facts.get(taken_apart) {
                self.take_apart(context, scope, fact);
                taken_apart += 1;
            }
            self.detach_all(context, scope);
            if taken_apart == scope.facts.len() {
                for place in triggered..taken_apart {
                    self.derive_from(context, scope, place, &mut allowance);
                }
                triggered = taken_apart;
            }
        }
    }

    fn take_apart(&mut self, context: &mut Context, scope: &mut Scope, fact: Known) {
        let syntax = self.syntax;
        let formula = fact.formula;
        if syntax.is_conjunction(&context.terms, formula) {
            for (number, part) in (0..).zip(Formulas::from_slice(context.terms.operands(formula))) {
                if let Reason::Join = self[fact.deduction].reason {
                    let own = self[fact.deduction].premises[usize::from(number)];
                    scope.add(part, own, fact.depth, fact.is_stated);
                } else {
                    self.infer(context, scope, part, Reason::Part(number), &[fact]);
                }
            }
            return;
        }
        if let Some([left, right]) = self.equation(context, formula) {
            scope.equations.push(([left, right], fact.deduction));
            let flipped = context.terms.rebuilt(formula, &[right, left]);
            if matches!(self[fact.deduction].reason, Reason::Flip) && !scope.admits(flipped) {
                return;
            }
            self.infer(context, scope, flipped, Reason::Flip, &[fact]);
        }
        if syntax.implies.heads(&context.terms, formula)
            || syntax.iff.heads(&context.terms, formula)
        {
            scope.waiting.push(fact);
        }
        if scope.is_ranked {
            scope.locals.extend(self.locals_of(context, formula).map(|local| (fact, local)));
        }
    }

    /// Learns the consequent of each waiting fact whose antecedent is known.
    fn detach_all(&mut self, context: &mut Context, scope: &mut Scope) {
        let mut waiting = std::mem::take(&mut scope.waiting);
        waiting.retain(|&fact| !self.detach(context, scope, fact));
        scope.waiting = waiting;
    }

    /// Uses an implication or an equivalence forwards, and says whether that could be done.
    fn detach(&mut self, context: &mut Context, scope: &mut Scope, fact: Known) -> bool {
        let operands = context.terms.operands(fact.formula);
        let sides = [operands[0], operands[1]];
        let is_equivalence = self.syntax.iff.heads(&context.terms, fact.formula);
        for direction in 0..=u8::from(is_equivalence) {
            let from = sides[usize::from(direction)];
            let to = sides[usize::from(1 - direction)];
            let leaves = self.syntax.leaves(&context.terms, from).into_iter();
            let premises = [Some(fact)].into_iter().chain(leaves.map(|leaf| scope.fact(leaf)));
            let Some(premises) = premises.collect::<Option<SmallVec<[Known; 4]>>>() else {
                continue;
            };
            let mut path = Path::of(Elimination::Detach);
            if is_equivalence {
                path = Path::of(Elimination::Part(direction))
                    .then(Elimination::Detach)
                    .unwrap_or(path);
            } else {
                // Its consequent gives the same clauses, with fewer conditions.
                scope.locals.retain(|(source, _)| source.deduction != fact.deduction);
            }
            self.infer(context, scope, to, Reason::Eliminate(path), &premises);
            return true;
        }
        false
    }
}
