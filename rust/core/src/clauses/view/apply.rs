//! Makes a move of the clause view: unifies its conclusion with the goal, and lists its conditions.

use smallvec::{SmallVec, smallvec};

use super::choices::is_unknown;
use super::scope::split;
use super::{Choice, View};
use crate::clauses::logic::Formulas;
use crate::clauses::path::{Move, Path};
use crate::clauses::record::Rule;
use crate::clauses::{ClauseId, Form, Place, Reach};
use crate::database::LabelId;
use crate::index::{Goal, Unifier};
use crate::term::{Bindings, Bound, Context, Disjointness, Sort, TermId, Terms, bits};

/// The most work variables that a move adds to those of its goal.
const NEW_VARIABLES: usize = 3;

/// A condition of a move. Its assumptions share the variables of its formula.
pub(super) struct Need {
    pub formula: Bound,
    pub assumptions: Formulas,
    pub reach: Reach,
}

/// A move that has been made, with its bindings in force.
pub struct Application {
    /// The goal, with the slots of its work variables.
    pub instance: Bound,
    /// Tells the ancestry of its conditions from that of other moves.
    pub key: u32,
    pub(super) rule: Rule,
    pub(super) needs: SmallVec<[Need; 4]>,
    /// The condition that must be solved first.
    pub(super) first: Option<usize>,
    /// The goal's assumptions and its formula.
    pub(super) list: TermId,
    pub(in crate::clauses) formula: Bound,
    /// Where the variables of a clause's lemma start.
    pub(in crate::clauses) base: u32,
    pub(super) guards: SmallVec<[Bound; 2]>,
    /// The equations of a substitution.
    equations: Formulas,
    /// Where its `$d` conditions start.
    pub(super) conditions: usize,
}

impl Application {
    /// How many conditions it has.
    pub fn count(&self) -> usize {
        self.needs.len()
    }

    fn need(&mut self, formula: TermId, base: u32) {
        self.needs.push(Need {
            formula: Bound::new(formula, base),
            assumptions: Formulas::new(),
            reach: Reach::All,
        });
    }
}

/// Unifies the conclusion of a form, whose variables start at `base`, with `formula`.
#[inline]
pub fn unify_conclusion(
    terms: &Terms,
    bindings: &mut Bindings,
    (form, base): (&Form, u32),
    formula: Bound,
) -> bool {
    let conclusion = Bound::new(form.conclusion, base);
    if !form.is_flipped {
        return bindings.unify_fresh(terms, conclusion, formula);
    }
    let (formula, _) = bindings.resolve(terms, formula);
    let Some([left, right]) = terms.pair(formula.term, terms[form.conclusion].head) else {
        return false;
    };
    let own = terms.operands(form.conclusion);
    bindings.unify_fresh(terms, Bound::new(own[1], base), Bound::new(left, formula.base))
        && bindings.unify(terms, Bound::new(own[0], base), Bound::new(right, formula.base))
}

impl View<'_> {
    /// `None` if the move does not apply. The caller undoes it either way.
    pub fn apply(
        &mut self,
        context: &mut Context,
        unifier: &mut Unifier,
        goal: Goal,
        choice: Choice,
    ) -> Option<Application> {
        let [list, formula] = context.terms.as_sequent(goal.term).unwrap_or([self.none, goal.term]);
        let base = unifier.bindings.fresh(goal.variables + NEW_VARIABLES);
        let mut made = Application {
            instance: Bound::new(goal.term, base),
            key: choice.key(self.catalogue).unwrap_or(0),
            rule: Rule::Congruence,
            needs: SmallVec::new(),
            first: None,
            list,
            formula: Bound::new(formula, base),
            base,
            guards: SmallVec::new(),
            equations: Formulas::new(),
            conditions: unifier.conditions.height(),
        };
        let mut maker = Maker {
            view: self,
            context,
            unifier,
            made: &mut made,
            variables: goal.variables as u16,
        };
        maker.make(choice)?;
        unifier.conditions.hold(made.conditions, context, &unifier.bindings).then_some(made)
    }

    /// The record of a move whose conditions are all solved. `None` if it is too large.
    pub fn record(
        &self,
        terms: &mut Terms,
        bindings: &mut Bindings,
        made: &Application,
        limit: usize,
    ) -> Option<Box<[LabelId]>> {
        let mut recorded = SmallVec::<[Bound; 12]>::new();
        match made.rule {
            Rule::Clause(form) if made.needs.iter().any(|need| !need.assumptions.is_empty()) => {
                let (form, lemma) =
                    (&self.catalogue[form], &self.theory[self.catalogue[form].lemma]);
                recorded.extend(
                    form.variables
                        .iter()
                        .map(|&it| Bound::new(lemma.variables[usize::from(it)].1, made.base)),
                );
            }
            Rule::Clause(_) => {}
            Rule::Stated | Rule::Glue => recorded.push(made.formula),
            _ => {
                recorded.push(made.formula);
                recorded.extend(made.needs.iter().map(|need| need.formula));
                recorded
                    .extend(made.equations.iter().map(|&it| Bound::new(it, made.instance.base)));
            }
        }
        let formulas = bindings.canonical_all(terms, &recorded, limit)?;
        Some(made.rule.write(terms, &formulas))
    }
}

/// Fills in one [`Application`].
struct Maker<'a, 'v> {
    view: &'a mut View<'v>,
    context: &'a mut Context,
    unifier: &'a mut Unifier,
    made: &'a mut Application,
    /// How many work variables the goal has, with those that the move has added.
    variables: u16,
}

impl Maker<'_, '_> {
    fn unknown(&mut self, sort: Sort) -> TermId {
        self.variables += 1;
        self.view.theory.grammar.work(&mut self.context.terms, sort, self.variables - 1)
    }

    /// Unifies two terms that share the goal's variables.
    fn unify(&mut self, a: TermId, b: TermId) -> Option<()> {
        let [a, b] = [a, b].map(|term| Bound::new(term, self.made.instance.base));
        self.unifier.bindings.unify(&self.context.terms, a, b).then_some(())
    }

    fn need(&mut self, formula: TermId) {
        self.made.need(formula, self.made.instance.base);
    }

    /// The operands of the goal, which must have this head, or be given it.
    fn parts(&mut self, operator: crate::clauses::logic::Operator, count: u8) -> Option<Formulas> {
        let goal = self.made.formula.term;
        if !is_unknown(&self.context.terms, goal) {
            return operator
                .heads(&self.context.terms, goal)
                .then(|| self.context.terms.operands(goal).into());
        }
        let parts: Formulas = (0..count).map(|_| self.unknown(self.view.logic.formula)).collect();
        let whole = operator.of(&mut self.context.terms, &parts);
        self.unify(goal, whole).map(|()| parts)
    }

    fn make(&mut self, choice: Choice) -> Option<()> {
        let (logic, goal, list) = (self.view.logic, self.made.formula.term, self.made.list);
        self.made.rule = match choice {
            Choice::Clause(clause) => self.clause(clause)?,
            Choice::Fact(place) => {
                let scope = self.view.scope_of(self.context, list);
                let fact = *self.view.scopes[scope].formulas.get(place as usize)?;
                self.unify(goal, fact)?;
                self.need(fact);
                Rule::Eliminate(Path::default())
            }
            Choice::Local(number) => self.local(number as usize)?,
            Choice::Assumed(place) => {
                self.unify(goal, *split(&self.context.terms, list).1.get(place as usize)?)?;
                Rule::Assumption
            }
            Choice::Rewrite(place) => self.rewrite(place, 0)?,
            Choice::Generalise(place) => self.rewrite(place, 1)?,
            Choice::Congruence => {
                let sides = logic.equation(&self.context.terms, goal)?;
                for at in self.view.differing_operands(self.context, sides)? {
                    let operands = sides.map(|side| self.context.terms.operands(side)[at]);
                    let equation =
                        logic.equate(self.view.theory, &mut self.context.terms, operands);
                    self.need(equation);
                }
                Rule::Congruence
            }
            Choice::Reflexivity => {
                let [left, right] = logic.equation(&self.context.terms, goal)?;
                self.unify(left, right).map(|()| Rule::Congruence)?
            }
            Choice::Substitute { count, is_backwards } => {
                self.substitute(count.into(), is_backwards)?
            }
            Choice::Intro => {
                let parts = self.parts(logic.implies, 2)?;
                self.need(parts[1]);
                self.made.needs[0].assumptions.push(parts[0]);
                Rule::Intro
            }
            Choice::Join(count) => {
                let parts = self.parts(if count == 2 { logic.and } else { logic.and3 }, count)?;
                parts.into_iter().for_each(|part| self.need(part));
                Rule::Join
            }
            Choice::Detach => {
                let antecedent = self.unknown(logic.formula);
                let major = logic.implies.of(&mut self.context.terms, &[antecedent, goal]);
                [major, antecedent].into_iter().for_each(|premise| self.need(premise));
                Rule::Eliminate(Path::of(Move::Detach))
            }
            Choice::Part { parts, number } => self.part(parts, number)?,
            Choice::Switch => self.switch(),
        };
        Some(())
    }

    fn clause(&mut self, clause: ClauseId) -> Option<Rule> {
        let id = self.view.catalogue.leading(self.context, clause)?;
        let (form, Unifier { bindings, conditions, .. }) =
            (&self.view.catalogue[id], &mut *self.unifier);
        let lemma = &self.view.theory[form.lemma];
        let base = bindings.fresh(lemma.variables.len());
        unify_conclusion(&self.context.terms, bindings, (form, base), self.made.formula)
            .then_some(())?;
        conditions.add_lemma(lemma, base);
        self.made.base = base;
        self.made
            .guards
            .extend(bits(form.guards).map(|number| Bound::new(lemma.variables[number].1, base)));
        self.made.needs.extend(form.conditions.iter().map(|condition| Need {
            formula: Bound::new(condition.formula, base),
            assumptions: condition.assumptions.clone(),
            reach: condition.reach,
        }));
        Some(Rule::Clause(id))
    }

    fn local(&mut self, number: usize) -> Option<Rule> {
        let scope = self.view.scope_of(self.context, self.made.list);
        let ((fact, local), Unifier { bindings, conditions, .. }) =
            (self.view.local(scope, number), &mut *self.unifier);
        let base = bindings.fresh(local.values.into());
        bindings
            .unify(&self.context.terms, Bound::new(local.conclusion, base), self.made.formula)
            .then_some(())?;
        let apart: SmallVec<[_; 6]> =
            smallvec![Disjointness { rigid: local.bound, work: 0 }; local.values.into()];
        conditions.add_residue(&apart, base);
        [fact.formula]
            .iter()
            .chain(&local.conditions)
            .for_each(|&formula| self.made.need(formula, base));
        Some(Rule::Eliminate(local.path))
    }

    /// Its conditions are the equation and the rewritten goal. `first` says which is solved first.
    fn rewrite(&mut self, place: Place, first: usize) -> Option<Rule> {
        let (theory, goal) = (self.view.theory, self.made.formula.term);
        let old = place.get(&self.context.terms, goal)?;
        let new = self.unknown(theory.sort_of(&self.context.terms, old));
        let equation = self.view.logic.equate(theory, &mut self.context.terms, [old, new]);
        let rest = place.replace(&mut self.context.terms, goal, new)?;
        [equation, rest].into_iter().for_each(|formula| self.need(formula));
        self.made.first = Some(first);
        Some(Rule::Rewrite)
    }

    fn substitute(&mut self, count: usize, is_backwards: bool) -> Option<Rule> {
        let (logic, terms, base) =
            (self.view.logic, &mut self.context.terms, self.made.instance.base);
        let oriented = |[a, b]: [TermId; 2]| if is_backwards { [b, a] } else { [a, b] };
        let [source, target] = oriented(logic.equation(terms, self.made.formula.term)?);
        self.made.equations =
            self.view.assumed_equations(terms, self.made.list).get(..count)?.into();
        let pairs = self
            .made
            .equations
            .iter()
            .map(|&equation| logic.equation(terms, equation).map(oriented));
        let pairs: SmallVec<[_; 3]> = pairs.collect::<Option<_>>()?;
        pairs.iter().all(|pair| !is_unknown(terms, pair[0])).then_some(())?;
        let (result, mut binders) = (terms.replaced(source, &pairs), Formulas::new());
        self.view.follows_by(self.context, [source, result], &pairs, &mut binders).then_some(())?;
        for (&binder, &equation) in
            binders.iter().flat_map(|it| self.made.equations.iter().map(move |other| (it, other)))
        {
            self.unifier.conditions.add_pair(
                &mut self.unifier.bindings,
                Bound::new(binder, base),
                Bound::new(equation, base),
            );
        }
        self.unify(target, result).map(|()| Rule::Substitution)
    }

    fn part(&mut self, parts: u8, number: u8) -> Option<Rule> {
        let (logic, goal) = (self.view.logic, self.made.formula.term);
        let mut operands = Formulas::new();
        if parts == 0 {
            operands = self.parts(logic.implies, 2)?;
            operands.rotate_left(number.into());
        }
        operands.extend(
            (0..parts).map(|at| if at == number { goal } else { self.unknown(logic.formula) }),
        );
        let whole = [logic.iff, logic.iff, logic.and, logic.and3][usize::from(parts)]
            .of(&mut self.context.terms, &operands);
        self.need(whole);
        Some(Rule::Eliminate(Path::of(Move::Part(number))))
    }

    fn switch(&mut self) -> Rule {
        let (logic, terms, goal) =
            (self.view.logic, &mut self.context.terms, self.made.formula.term);
        let assumptions = terms.assumptions(self.made.list);
        let implication =
            logic.conjoin(terms, &assumptions).map(|all| logic.implies.of(terms, &[all, goal]));
        self.need(implication.unwrap_or(goal));
        match implication {
            _ if self.made.instance.term == goal => Rule::Glue,
            Some(_) => Rule::Implied,
            None => Rule::Stated,
        }
    }
}
