//! Takes one lemma apart into clauses.

use smallvec::SmallVec;

use super::equational::Replacements;
use super::{ClauseId, key};
use crate::index::Matcher;
use crate::logic::path::{Elimination, Path};
use crate::term::Formulas;
use crate::term::Syntax;
use crate::term::{Bindings, Bound, Head, Lemma, LemmaId, TermId, Terms, Theory};

/// The most ways in which one lemma is taken apart.
const MAX_PATHS: usize = 48;
/// A lemma gives no clauses if it has more variables than this, or a formula with more nodes.
const MAX_VARIABLES: usize = 64;
const MAX_SIZE: u16 = 2000;

/// Which of the goal's assumptions the proof of a condition may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reach {
    All,
    /// Those that are disjoint from the form's guards.
    Guarded,
    Closed,
}

#[derive(Clone)]
pub struct Condition {
    pub formula: TermId,
    /// What its proof may assume, beside the assumptions of the goal.
    pub assumptions: Formulas,
    pub reach: Reach,
    /// Which premise it is a part of: the lemma's hypotheses come first, then the antecedents
    /// along the form's path.
    pub(crate) source: usize,
    /// That premise, and the way from there to this condition.
    pub(crate) whole: TermId,
    pub(crate) route: Path,
}

impl Condition {
    /// A whole premise, before it is [split].
    pub(super) fn premise(source: usize, whole: TermId) -> Self {
        Self {
            formula: whole,
            assumptions: Formulas::new(),
            reach: Reach::All,
            source,
            whole,
            route: Path::default(),
        }
    }
}

/// Splits the conjunctions of a condition, and turns its antecedents into assumptions.
pub(super) fn split(
    syntax: &Syntax,
    terms: &Terms,
    mut condition: Condition,
    out: &mut Vec<Condition>,
) -> Option<()> {
    if let Some([antecedent, formula]) = syntax.implies.sides(terms, condition.formula) {
        condition.assumptions.extend(syntax.leaves(terms, antecedent));
        let route = condition.route.then(Elimination::Detach)?;
        split(syntax, terms, Condition { formula, route, ..condition }, out)?;
    } else if syntax.is_conjunction(terms, condition.formula) {
        for (number, &formula) in (0..).zip(terms.operands(condition.formula)) {
            let route = condition.route.then(Elimination::Part(number))?;
            split(syntax, terms, Condition { formula, route, ..condition.clone() }, out)?;
        }
    } else {
        out.push(condition);
    }
    Some(())
}

/// One lemma, read as one clause. Its terms are parts of the lemma's own.
#[derive(Clone)]
pub struct Form {
    pub lemma: LemmaId,
    pub clause: ClauseId,
    /// The way from the lemma's conclusion to this one.
    pub path: Path,
    pub conclusion: TermId,
    /// Whether it concludes that equation with its sides swapped. Such a form comes right after
    /// the one that does not.
    pub is_flipped: bool,
    /// In the same order for all forms of the clause.
    pub conditions: Vec<Condition>,
    /// The lemma's number for each of the clause's variables.
    pub variables: SmallVec<[u16; 8]>,
    /// The conditions that were dropped, because they only carry the context.
    pub(crate) carriers: Vec<Condition>,
    /// A bit for each variable of the lemma that must be disjoint from the context.
    pub guards: u64,
    /// What the clause says, whatever the names of its variables and the reach of its conditions.
    pub key: u64,
    /// Set if it only replaces equals by equals.
    pub(crate) chain: Option<Box<Replacements>>,
}

impl Form {
    /// How far it restricts the assumptions that its conditions may use.
    pub fn restriction(&self) -> usize {
        self.conditions.iter().map(|condition| condition.reach as usize).sum()
    }

    /// The condition that is the conclusion itself, if there is one.
    pub(crate) fn trivial(&self) -> Option<usize> {
        let repeats = |it: &Condition| it.formula == self.conclusion && it.assumptions.is_empty();
        self.conditions.iter().position(repeats).filter(|_| !self.is_flipped)
    }

    /// Matches its conclusion with `formula`, the other way round if it is flipped.
    pub fn fit_conclusion(&self, matcher: &mut Matcher, terms: &Terms, formula: TermId) -> bool {
        if !self.is_flipped {
            return matcher.fit(terms, self.conclusion, formula);
        }
        let Some([left, right]) = terms.pair(formula, terms[self.conclusion].head) else {
            return false;
        };
        let own = terms.operands(self.conclusion);
        matcher.fit(terms, own[1], left) && matcher.fit(terms, own[0], right)
    }

    /// Unifies its conclusion, whose variables start at `base`, with `formula`.
    #[inline]
    pub fn unify_conclusion(
        &self,
        terms: &Terms,
        bindings: &mut Bindings,
        base: u32,
        formula: Bound,
    ) -> bool {
        let conclusion = Bound::new(self.conclusion, base);
        if !self.is_flipped {
            return bindings.unify_fresh(terms, conclusion, formula);
        }
        let (formula, _) = bindings.resolve(terms, formula);
        let Some([left, right]) = terms.pair(formula.term, terms[self.conclusion].head) else {
            return false;
        };
        let own = terms.operands(self.conclusion);
        bindings.unify_fresh(terms, Bound::new(own[1], base), Bound::new(left, formula.base))
            && bindings.unify(terms, Bound::new(own[0], base), Bound::new(right, formula.base))
    }

    /// Its conclusion, with the sides swapped if it is flipped.
    pub fn oriented(&self, syntax: &Syntax, terms: &mut Terms) -> TermId {
        if !self.is_flipped {
            return self.conclusion;
        }
        syntax.flipped(terms, self.conclusion).unwrap_or(self.conclusion)
    }

    /// The sides of its conclusion as it reads them, if that is an equation.
    pub fn sides(&self, syntax: &Syntax, terms: &Terms) -> Option<[TermId; 2]> {
        let [left, right] = syntax.equation(terms, self.conclusion)?;
        Some(if self.is_flipped { [right, left] } else { [left, right] })
    }
}

/// The forms of a lemma. Glue is taken apart only as far as its last consequent.
pub fn forms(theory: &Theory, id: LemmaId, is_glue: bool) -> Vec<Form> {
    let syntax = &*theory.syntax;
    let terms = &theory.terms;
    let lemma = &theory[id];
    let mut formulas = lemma.hypotheses.iter().chain([&lemma.conclusion]);
    if lemma.variables.len() > MAX_VARIABLES || formulas.any(|&term| terms[term].size > MAX_SIZE) {
        return Vec::new();
    }
    let mut reader = FormReader { syntax, terms, id, lemma, is_glue, paths: 0, forms: Vec::new() };
    reader.descend(lemma.conclusion, Path::default(), &lemma.hypotheses);
    reader.forms
}

struct FormReader<'a> {
    syntax: &'a Syntax,
    terms: &'a Terms,
    id: LemmaId,
    lemma: &'a Lemma,
    is_glue: bool,
    paths: usize,
    forms: Vec<Form>,
}

impl FormReader<'_> {
    fn descend(&mut self, term: TermId, path: Path, premises: &[TermId]) -> Option<()> {
        let syntax = self.syntax;
        let terms = self.terms;
        if let Some(sides) = syntax.implies.sides(terms, term) {
            return self.detach(sides, path, premises);
        } else if !syntax.is_conjunction(terms, term) {
            self.add(term, path, premises)?;
        }
        if self.is_glue {
            return None;
        } else if let Some([a, b]) = syntax.iff.sides(terms, term) {
            self.detach([a, b], path.then(Elimination::Part(0))?, premises);
            self.detach([b, a], path.then(Elimination::Part(1))?, premises);
        } else if syntax.is_conjunction(terms, term) {
            for (number, &part) in (0..).zip(terms.operands(term)) {
                self.descend(part, path.then(Elimination::Part(number))?, premises);
            }
        }
        Some(())
    }

    fn detach(&mut self, [from, to]: [TermId; 2], path: Path, premises: &[TermId]) -> Option<()> {
        self.descend(to, path.then(Elimination::Detach)?, &[premises, &[from]].concat())
    }

    fn add(&mut self, conclusion: TermId, path: Path, premises: &[TermId]) -> Option<()> {
        self.paths += 1;
        if self.paths > MAX_PATHS {
            return None;
        }
        let mut conditions = Vec::new();
        for (source, &whole) in premises.iter().enumerate() {
            let premise = Condition::premise(source, whole);
            split(self.syntax, self.terms, premise, &mut conditions)?;
        }
        let carried = self.carried(conclusion, &conditions);
        let is_carried = |term: &TermId| self.bit(*term) & carried != 0;
        let pairs = self.lemma.disjoint.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        let guards = pairs.fold(0, |all, (a, b)| all | (carried >> a & 1) << b) & !carried;
        let (carriers, mut conditions): (Vec<_>, Vec<_>) =
            conditions.into_iter().partition(|condition| is_carried(&condition.formula));
        for condition in conditions.iter_mut().filter(|it| it.source < self.lemma.hypotheses.len())
        {
            condition.reach = match condition.assumptions.iter().any(is_carried) {
                false => Reach::Closed,
                true if guards != 0 => Reach::Guarded,
                true => Reach::All,
            };
            condition.assumptions.retain(|assumption| !is_carried(assumption));
        }
        let orientations = 1 + usize::from(self.syntax.equation(self.terms, conclusion).is_some());
        for is_flipped in [false, true].into_iter().take(orientations) {
            let mut form = Form {
                lemma: self.id,
                clause: ClauseId::default(),
                path,
                conclusion,
                is_flipped,
                conditions: conditions.clone(),
                variables: SmallVec::new(),
                carriers: carriers.clone(),
                guards,
                key: 0,
                chain: None,
            };
            key::standardise(self.syntax, self.terms, self.lemma, &mut form);
            form.chain = Replacements::of(self.syntax, self.terms, self.lemma, &form).map(Box::new);
            self.forms.push(form);
        }
        Some(())
    }

    /// The variables that only carry the context. Each is a conjunct of an antecedent, and occurs
    /// elsewhere only as an assumption of a hypothesis.
    fn carried(&self, conclusion: TermId, conditions: &[Condition]) -> u64 {
        let mut offered = 0;
        let mut needed = self.variables(conclusion);
        for Condition { formula, assumptions, source, .. } in conditions {
            let is_hypothesis = *source < self.lemma.hypotheses.len();
            if !is_hypothesis && assumptions.is_empty() && self.bit(*formula) != 0 {
                offered |= self.bit(*formula);
            } else {
                let others = assumptions.iter().filter(|&&it| !is_hypothesis || self.bit(it) == 0);
                needed |= others.chain([formula]).fold(0, |all, &it| all | self.variables(it));
            }
        }
        offered & !needed
    }

    /// The bit of `term` if it is a variable, or else zero.
    fn bit(&self, term: TermId) -> u64 {
        if let Head::Work(_, number) = self.terms[term].head { 1 << number } else { 0 }
    }

    fn variables(&self, term: TermId) -> u64 {
        let mut all = 0;
        self.terms.work_variables(term, &mut |number| all |= 1 << number);
        all
    }
}
