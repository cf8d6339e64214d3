//! The moves of the clause view, and which of them are open at a goal.

use super::View;
use super::scope::split;
use crate::clauses::logic::Formulas;
use crate::clauses::{Catalogue, ClauseId, Place};
use crate::hash::mix;
use crate::index::{Goal, Unifier};
use crate::term::{Bound, Context, Head, TermId, Terms};

/// The most places of one goal that may be rewritten. The shallowest come first.
const MAX_SITES: usize = 28;
/// The most assumed equations that are substituted at once.
const MAX_EQUATIONS: usize = 3;

/// It means the same on every thread.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Clause(ClauseId),
    /// A fact, by its place in the goal's scope.
    Fact(u32),
    /// A clause that a fact gives, by its place in the scope.
    Local(u32),
    /// An assumption with work variables, by its place among those.
    Assumed(u32),
    /// Finds an equation for the subterm here, and then proves the goal as that rewrites it.
    Rewrite(Place),
    /// Proves the goal with an unknown here, and then that the two are equal.
    Generalise(Place),
    /// Proves an equation operand by operand.
    Congruence,
    Reflexivity,
    /// Makes one side of an equation from the other, by the latest `count` assumptions `x = A`.
    /// Backwards, the left side is made, with `x` for `A`.
    Substitute {
        count: u8,
        is_backwards: bool,
    },
    Intro,
    /// Proves a conjunction with this many parts.
    Join(u8),
    /// Proves an unknown formula, and that it implies the goal.
    Detach,
    /// Takes the goal from a conjunction with this many parts, or with none from an equivalence.
    Part {
        parts: u8,
        number: u8,
    },
    /// Takes the goal to the other view.
    Switch,
}

impl Choice {
    /// How many kinds of move a policy scores, beside clauses.
    pub const KINDS: usize = 12;

    /// Its kind, unless it is a clause. Stored weights depend on these numbers.
    pub fn kind(self) -> usize {
        match self {
            Self::Fact(_) => 0,
            Self::Local(_) => 1,
            Self::Assumed(_) => 2,
            Self::Rewrite(_) => 3,
            Self::Generalise(_) => 4,
            Self::Congruence => 5,
            Self::Reflexivity => 6,
            Self::Substitute { .. } => 7,
            Self::Intro => 8,
            Self::Join(_) => 9,
            Self::Detach => 10,
            Self::Part { .. } | Self::Clause(_) | Self::Switch => 11,
        }
    }

    /// The hash by which it enters the ancestry of its conditions. A switch starts a new one.
    pub fn key(self, catalogue: &Catalogue) -> Option<u32> {
        match self {
            Self::Switch => None,
            Self::Clause(clause) => Some(catalogue[clause].key as u32),
            Self::Part { parts, number } => {
                Some(mix(self.kind() as u32, u32::from(4 * parts + number)))
            }
            _ => Some(mix(self.kind() as u32, 0)),
        }
    }

    /// What people are shown, unless it is a clause.
    pub fn name(self) -> &'static str {
        const NAMES: [&str; Choice::KINDS] = [
            "fact",
            "fact as a clause",
            "assumption",
            "rewrite",
            "generalise",
            "congruence",
            "reflexivity",
            "substitute",
            "assume",
            "join",
            "detach",
            "part",
        ];
        if self == Self::Switch { "other view" } else { NAMES[self.kind()] }
    }
}

/// A subterm that may be rewritten.
#[derive(Clone, Copy)]
pub struct Site {
    pub place: Place,
    pub term: TermId,
    pub parent: TermId,
    /// Which operand of its parent it is.
    pub operand: usize,
}

pub(super) fn is_unknown(terms: &Terms, term: TermId) -> bool {
    matches!(terms[term].head, Head::Work(..))
}

impl View<'_> {
    /// Appends the moves at `goal` that are neither clauses nor rewriting.
    pub fn choices(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: Goal,
        out: &mut Vec<Choice>,
    ) {
        let Some([list, formula]) = context.terms.as_sequent(goal.term) else { return };
        let (scope, logic) = (self.scope_of(context, list), self.logic);
        let (terms, bindings) = (&context.terms, &mut unifier.bindings);
        let (is_unknown_formula, is_open, head) =
            (is_unknown(terms, formula), terms[formula].open, terms[formula].head);
        // `values` is the number of a pattern's own variables, or `None` if it shares the goal's.
        let mut fits = |pattern: TermId, values: Option<u16>| {
            if !(is_unknown_formula || terms[pattern].head == head || is_unknown(terms, pattern)) {
                return false;
            }
            let (mark, base) = (bindings.mark(), bindings.fresh(goal.variables));
            let own = values.map_or(base, |count| bindings.fresh(count.into()));
            let unifies =
                bindings.unify(terms, Bound::new(pattern, own), Bound::new(formula, base));
            bindings.undo(mark);
            unifies
        };
        let facts = (0..).zip(&self.scopes[scope].formulas).filter(|_| is_open);
        out.extend(
            facts.filter(|(_, fact)| fits(**fact, None)).map(|(place, _)| Choice::Fact(place)),
        );
        for (number, &(_, local)) in (0..).zip(&self.scopes[scope].locals) {
            let local = &self.locals[local as usize];
            out.extend(fits(local.conclusion, Some(local.values)).then_some(Choice::Local(number)));
        }
        let assumed =
            (0..).zip(split(terms, list).1).filter(|&(_, assumption)| fits(assumption, None));
        out.extend(assumed.map(|(place, _)| Choice::Assumed(place)));

        let may_be = |operator: crate::clauses::logic::Operator| {
            operator.exists() && (is_unknown_formula || operator.head == head)
        };
        out.extend(may_be(logic.implies).then_some(Choice::Intro));
        for (parts, operator) in [(2, logic.and), (3, logic.and3)] {
            out.extend(may_be(operator).then_some(Choice::Join(parts)));
            out.extend(
                (0..parts)
                    .filter(|_| operator.exists())
                    .map(|number| Choice::Part { parts, number }),
            );
        }
        out.extend(
            (0..2)
                .filter(|_| may_be(logic.implies))
                .map(|number| Choice::Part { parts: 0, number }),
        );
        out.push(Choice::Detach);

        let Some([left, right]) = self.equation(context, formula) else { return };
        if is_open {
            let (mark, base) = (bindings.mark(), bindings.fresh(goal.variables));
            out.extend(
                bindings
                    .unify(terms, Bound::new(left, base), Bound::new(right, base))
                    .then_some(Choice::Reflexivity),
            );
            bindings.undo(mark);
        }
        out.extend(self.differing_operands(context, [left, right]).map(|_| Choice::Congruence));
        for count in 1..=self.assumed_equations(terms, list).len() as u8 {
            for (is_backwards, source) in [(false, left), (true, right)] {
                let is_useful = terms[goal.term].open
                    && !is_unknown(terms, source)
                    && self.abilities.equate == [true; 2];
                out.extend(is_useful.then_some(Choice::Substitute { count, is_backwards }));
            }
        }
    }

    /// The operands in which two terms differ, if congruence can reduce their equation to those.
    pub(in crate::clauses) fn differing_operands(
        &mut self,
        context: &Context,
        [a, b]: [TermId; 2],
    ) -> Option<Vec<usize>> {
        let terms = &context.terms;
        (terms[a].head == terms[b].head && a != b && !terms.operands(a).is_empty()).then_some(())?;
        let rewritable = self.rewritable(context, a);
        let differing = (0..terms.operands(a).len())
            .filter(|&at| terms.operands(a)[at] != terms.operands(b)[at]);
        differing.map(|at| (rewritable >> at & 1 == 1).then_some(at)).collect()
    }

    /// A bit for each operand of `term` that may be rewritten. Under a binder, a clause must do it.
    fn rewritable(&mut self, context: &Context, term: TermId) -> u64 {
        let (terms, [formulas, classes]) = (&context.terms, self.abilities.equate);
        let is_allowed = formulas
            && !terms.operands(term).is_empty()
            && (classes || self.theory.grammar.is_connective(terms[term].head))
            && self.logic.binders(self.theory, terms, term).is_empty();
        if is_allowed { self.changeable(context, terms[term].head) } else { 0 }
    }

    /// The assumptions `x = A` at the end of a list, the latest first.
    pub(super) fn assumed_equations(&self, terms: &Terms, mut list: TermId) -> Formulas {
        let mut equations = Formulas::new();
        while let Some([earlier, formula]) = terms.latest_assumption(list)
            && self
                .logic
                .equals
                .sides(terms, formula)
                .is_some_and(|it| self.logic.as_class.heads(terms, it[0]))
            && equations.len() < MAX_EQUATIONS
        {
            equations.push(formula);
            list = earlier;
        }
        equations
    }

    /// Sets `sites` to the subterms of `formula` that may be rewritten.
    pub fn sites(&mut self, context: &Context, formula: TermId, sites: &mut Vec<Site>) {
        sites.clear();
        let (terms, mut done, mut next) = (&context.terms, 0, Some((Place::TOP, formula)));
        while let Some((above, parent)) = next.filter(|_| sites.len() < MAX_SITES) {
            let rewritable = self.rewritable(context, parent);
            for (operand, &term) in terms.operands(parent).iter().enumerate() {
                let place = above
                    .below(operand)
                    .filter(|_| rewritable >> operand & 1 == 1 && !is_unknown(terms, term));
                sites.extend(place.map(|place| Site { place, term, parent, operand }));
            }
            next = sites.get(done).map(|site| (site.place, site.term));
            done += 1;
        }
    }
}
