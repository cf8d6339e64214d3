//! The facts that hold under a list of assumptions: those, the theorem's hypotheses, and what
//! follows from them without search.

use smallvec::SmallVec;

use super::View;
use crate::clauses::path::{Move, Path};
use crate::clauses::record::Rule;
use crate::clauses::{FormId, logic::Formulas};
use crate::database::LabelId;
use crate::proof::{Inference, StepId};
use crate::term::{Context, Head, Node, TermId, Terms};

/// The most facts of one scope.
const MAX_FACTS: usize = 600;

#[derive(Clone, Copy)]
pub enum Origin {
    Assumed,
    Hypothesis(LabelId),
    /// From its first premise, along this path.
    Eliminated(Path),
    /// By a clause, applied forwards.
    Derived(FormId),
}

pub struct Fact {
    pub formula: TermId,
    pub origin: Origin,
    premises: SmallVec<[u32; 3]>,
    /// The length of the list of assumptions from which it first followed.
    pub level: u16,
    /// How many clauses were applied, one after another, to derive it.
    pub depth: u8,
    /// Whether it rests on a hypothesis of the theorem.
    pub is_stated: bool,
    step: Option<StepId>,
}

/// Its order depends only on the list of assumptions, so every thread numbers it alike.
#[derive(Clone, Default)]
pub struct Scope {
    pub formulas: Vec<TermId>,
    /// The number of the fact behind each formula.
    pub(super) facts: Vec<u32>,
    /// The clauses that the facts give: the number of a fact, and that of a clause.
    pub(super) locals: Vec<(u32, u32)>,
    /// The sides of each equation among the facts, with the fact's number.
    pub equations: Vec<([TermId; 2], u32)>,
    /// The implications and equivalences that have not been used forwards.
    waiting: Vec<u32>,
    /// The length of the list.
    pub level: u16,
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
            Head::Work(..) => 0,
        }
    }

    #[inline]
    pub fn position(&self, formula: TermId) -> Option<usize> {
        self.formulas
            .contains(&formula)
            .then(|| self.formulas.iter().position(|&it| it == formula))?
    }

    pub(super) fn fact(&self, formula: TermId) -> Option<u32> {
        self.position(formula).map(|at| self.facts[at])
    }
}

/// The ground start of a list of assumptions, and the members after that, the earliest first.
pub fn split(terms: &Terms, mut list: TermId) -> (TermId, Formulas) {
    let mut open = Formulas::new();
    while let Some([earlier, formula]) = terms.latest_assumption(list).filter(|_| terms[list].open)
    {
        open.insert(0, formula);
        list = earlier;
    }
    (list, open)
}

impl View<'_> {
    /// The number of the scope for the ground start of a list of assumptions.
    pub fn scope_of(&mut self, context: &mut Context, list: TermId) -> usize {
        let (list, _) = split(&context.terms, list);
        if let Some(&number) = self.scope_numbers.get(&list) {
            return number;
        }
        let (mut scope, mut start) = (Scope::default(), 0);
        if let Some([earlier, formula]) = context.terms.latest_assumption(list) {
            let parent = self.scope_of(context, earlier);
            scope = Scope { level: self.scopes[parent].level + 1, ..self.scopes[parent].clone() };
            start = scope.facts.len();
            self.learn(&mut scope, formula, Origin::Assumed, &[]);
        } else {
            for &(label, formula) in &context.hypotheses {
                self.learn(&mut scope, formula, Origin::Hypothesis(label), &[]);
            }
        }
        self.saturate(context, &mut scope, start);
        let terms = &context.terms;
        scope.signs.extend(scope.formulas[start..].iter().map(|&formula| {
            let parts =
                [Some(&formula), terms.operands(formula).first(), terms.operands(formula).last()];
            parts.iter().fold(0, |all, part| {
                all << 8 | part.map_or(0, |&it| u32::from(Scope::sign(&terms[it])))
            })
        }));
        scope.closed = if scope.level == 0 { scope.facts.len() } else { scope.closed };
        self.scope_bytes +=
            200 + 16 * (scope.facts.len() + scope.locals.len() + scope.equations.len());
        self.scopes.push(scope);
        self.scope_numbers.insert(list, self.scopes.len() - 1);
        self.scopes.len() - 1
    }

    pub fn scope(&self, number: usize) -> &Scope {
        &self.scopes[number]
    }

    /// The fact at one place of a scope.
    pub fn fact(&self, scope: usize, place: usize) -> &Fact {
        &self.facts[self.scopes[scope].facts[place] as usize]
    }

    /// Adds a fact, and says whether it is new.
    pub(super) fn learn(
        &mut self,
        scope: &mut Scope,
        formula: TermId,
        origin: Origin,
        premises: &[u32],
    ) -> bool {
        if scope.formulas.contains(&formula) || scope.facts.len() >= MAX_FACTS {
            return false;
        }
        let sources = || premises.iter().map(|&premise| &self.facts[premise as usize]);
        let depth = sources().map(|it| it.depth).max().unwrap_or(0)
            + u8::from(matches!(origin, Origin::Derived(_)));
        let is_stated = matches!(origin, Origin::Hypothesis(_)) || sources().any(|it| it.is_stated);
        scope.formulas.push(formula);
        scope.facts.push(self.facts.len() as u32);
        self.facts.push(Fact {
            formula,
            origin,
            premises: premises.into(),
            level: scope.level,
            depth,
            is_stated,
            step: None,
        });
        true
    }

    /// Draws the consequences of the facts from `start` on.
    fn saturate(&mut self, context: &mut Context, scope: &mut Scope, start: usize) {
        let (mut taken_apart, mut triggered, mut allowance) =
            (start, start, self.forward.allowance(scope));
        loop {
            while let Some(&fact) = scope.facts.get(taken_apart) {
                self.take_apart(context, scope, fact);
                taken_apart += 1;
            }
            self.detach_all(context, scope);
            if taken_apart == scope.facts.len() {
                for place in std::mem::replace(&mut triggered, taken_apart)..taken_apart {
                    self.derive_from(context, scope, place, &mut allowance);
                }
            }
            if taken_apart == scope.facts.len() {
                return;
            }
        }
    }

    fn take_apart(&mut self, context: &mut Context, scope: &mut Scope, fact: u32) {
        let (logic, &Fact { formula, origin, .. }) = (self.logic, &self.facts[fact as usize]);
        if logic.is_conjunction(&context.terms, formula) {
            for (number, &part) in (0..).zip(context.terms.operands(formula)) {
                self.learn(scope, part, Origin::Eliminated(Path::of(Move::Part(number))), &[fact]);
            }
            return;
        } else if let Some(sides) = self.equation(context, formula) {
            scope.equations.push((sides, fact));
            if matches!(origin, Origin::Eliminated(path) if path == Path::of(Move::Flip)) {
                return;
            }
            let flipped = context.terms.rebuilt(formula, &[sides[1], sides[0]]);
            self.learn(scope, flipped, Origin::Eliminated(Path::of(Move::Flip)), &[fact]);
        }
        let waits = logic.implies.heads(&context.terms, formula)
            || logic.iff.heads(&context.terms, formula);
        scope.waiting.extend(waits.then_some(fact));
        scope.locals.extend(self.locals_of(context, formula).map(|local| (fact, local)));
    }

    /// Learns the consequent of each waiting fact whose antecedent is known.
    fn detach_all(&mut self, context: &Context, scope: &mut Scope) {
        let (logic, terms, mut waiting) =
            (self.logic, &context.terms, std::mem::take(&mut scope.waiting));
        waiting.retain(|&fact| {
            let formula = self.facts[fact as usize].formula;
            let (sides, is_equivalence) =
                (terms.operands(formula), logic.iff.heads(terms, formula));
            let detaches = (0..=u8::from(is_equivalence)).any(|way| {
                let leaves = logic
                    .leaves(terms, sides[usize::from(way)])
                    .into_iter()
                    .map(|leaf| scope.fact(leaf));
                let premises: Option<SmallVec<[u32; 4]>> =
                    [Some(fact)].into_iter().chain(leaves).collect();
                let start =
                    if is_equivalence { Path::of(Move::Part(way)) } else { Path::default() };
                let Some((premises, path)) = premises.zip(start.then(Move::Detach)) else {
                    return false;
                };
                self.learn(scope, sides[usize::from(1 - way)], Origin::Eliminated(path), &premises);
                true
            });
            if detaches && !is_equivalence {
                // Its consequent gives the same clauses, with fewer conditions.
                scope.locals.retain(|local| local.0 != fact);
            }
            !detaches
        });
        scope.waiting = waiting;
    }

    /// The variables of the assumptions on which a fact rests.
    pub(super) fn variables_behind(&self, terms: &Terms, number: u32) -> u64 {
        let Fact { formula, origin, ref premises, .. } = self.facts[number as usize];
        let own = if let Origin::Assumed = origin { terms[formula].rigid } else { 0 };
        premises.iter().fold(own, |all, &premise| all | self.variables_behind(terms, premise))
    }

    /// The step that proves a fact.
    pub(super) fn step_of(&mut self, terms: &Terms, number: u32) -> StepId {
        let Fact { formula, origin, step, ref premises, .. } = self.facts[number as usize];
        if let Some(step) = step {
            return step;
        }
        let (premises, mut formulas) = (premises.clone(), Formulas::from_slice(&[formula]));
        formulas.extend(premises.iter().map(|&premise| self.facts[premise as usize].formula));
        let mut steps: SmallVec<_> =
            premises.iter().map(|&premise| self.step_of(terms, premise)).collect();
        let record = match origin {
            Origin::Assumed => Rule::Assumption.write(terms, &formulas),
            Origin::Hypothesis(label) => {
                steps.push(self.outline.add_ground(label, &[]));
                Rule::Stated.write(terms, &formulas)
            }
            Origin::Eliminated(path) => Rule::Eliminate(path).write(terms, &formulas),
            Origin::Derived(form) => Rule::Clause(form).write(terms, &[]),
        };
        *self.facts[number as usize]
            .step
            .insert(self.outline.add(Inference::recorded(record, steps, true)))
    }
}
