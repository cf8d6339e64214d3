//! Says which move of a search each step of a derivation is.
//!
//! Most steps are one move. A chain of transitivity and congruence steps becomes a series of
//! rewritings, and eliminations from a fact become one use of that fact as a clause.

use crate::index::{Goal, Unifier};
use crate::logic::derivation::{Deduction, DeductionId, Reason, for_twin};
use crate::logic::{FormId, Place};
use crate::rules::{Calculus, Choice, Site};
use crate::term::{Bound, Context, Head, TermId};

/// The most rewritings that one chain may have.
const MAX_LINKS: usize = 100;

/// How a formula is proved.
#[derive(Clone)]
pub struct Plan {
    pub formula: TermId,
    pub way: PlannedProof,
}

#[derive(Clone)]
pub enum PlannedProof {
    /// It is a fact, or its proof is not to be followed.
    Known,
    Deduction {
        id: DeductionId,
        is_flipped: bool,
    },
    /// It is an equation, and these lead from its left side to its right.
    Equation(Vec<RewriteLink>),
    /// These lead from it to the formula of a deduction.
    Chain(Vec<RewriteLink>, DeductionId),
}

/// One rewriting, by an equation that is not itself a chain.
#[derive(Clone, Copy)]
pub struct RewriteLink {
    place: Place,
    base: DeductionId,
    is_flipped: bool,
}

/// A move, with a plan for each of its conditions.
pub struct Planned {
    pub choice: Choice,
    pub conditions: Vec<Plan>,
    /// For a clause: the form and the values that the derivation has.
    pub values: Option<(FormId, Box<[TermId]>)>,
}

/// Plans the move at one goal.
pub struct Planner<'a, 'v> {
    pub calculus: &'a mut Calculus<'v>,
    pub context: &'a mut Context,
    pub unifier: &'a mut Unifier,
    pub deductions: &'a [Deduction],
    pub goal: Goal,
    /// The goal's formula, and the number of its scope.
    pub formula: TermId,
    pub scope: crate::logic::ScopeId,
}

fn planned(choice: Choice, conditions: Vec<Plan>) -> Option<Planned> {
    Some(Planned { choice, conditions, values: None })
}

impl Planner<'_, '_> {
    /// `None` if no move of a search follows the plan.
    pub fn plan(&mut self, plan: &Plan) -> Option<Planned> {
        let formula = plan.formula;
        if let Some(place) = self.calculus.facts[self.scope].position(formula) {
            return planned(
                Choice::Fact(place as u32),
                vec![Plan { formula, way: PlannedProof::Known }],
            );
        }
        let is_substitution = |choice| matches!(choice, Choice::Substitute { .. });
        if self.goal.variables > 0
            && self.calculus.facts.equation(self.context, self.formula).is_some()
            && let Some(choice) = self.closing(formula, is_substitution)
        {
            return planned(choice, Vec::new());
        }
        match plan.way {
            PlannedProof::Known => None,
            PlannedProof::Deduction { id, is_flipped } => self.deduction(formula, id, is_flipped),
            PlannedProof::Equation(ref links) => self.equation(formula, links),
            PlannedProof::Chain(ref links, main) => self.chain(formula, links, main),
        }
    }

    /// The first open move of some kind that can make the goal into `formula`.
    fn closing(&mut self, formula: TermId, is_wanted: impl Fn(Choice) -> bool) -> Option<Choice> {
        let mut choices = Vec::new();
        self.calculus.choices(self.context, self.unifier, self.goal, &mut choices);
        let (assumed, rest): (Vec<_>, Vec<_>) = choices
            .into_iter()
            .filter(|&it| is_wanted(it))
            .partition(|it| matches!(it, Choice::Assumed(_)));
        assumed.into_iter().rev().chain(rest).find(|&choice| {
            let checkpoint = self.unifier.checkpoint();
            let made = self.calculus.apply(
                self.context,
                self.unifier,
                self.goal,
                crate::rules::Move::Clause(choice),
            );
            let fits = made.is_some_and(|it| {
                self.unifier.bindings.unify(&self.context.terms, it.formula, Bound::ground(formula))
            });
            self.unifier.undo(checkpoint);
            fits
        })
    }

    fn of(&self, id: DeductionId) -> Plan {
        Plan {
            formula: self.deductions[id.index()].formula,
            way: PlannedProof::Deduction { id, is_flipped: false },
        }
    }

    fn deduction(&mut self, formula: TermId, id: DeductionId, is_flipped: bool) -> Option<Planned> {
        if let Some(found) = self.local(formula, id) {
            return Some(found);
        }
        let catalogue = self.calculus.facts.catalogue;
        let Deduction { reason, premises, .. } = &self.deductions[id.index()];
        let choice = match reason {
            &Reason::Clause(form, ref values) => {
                if let Some(chain) =
                    catalogue[form].chain.as_ref().filter(|it| it.main.is_none() || !is_flipped)
                {
                    let mut links = Vec::new();
                    self.expand(id, is_flipped, Place::TOP, &mut links)?;
                    return match chain.main {
                        Some(slot) => self.chain(formula, &links, premises[slot]),
                        None => self.equation(formula, &links),
                    };
                }
                let (form, premises) = match is_flipped {
                    true => (
                        self.calculus
                            .facts
                            .syntax
                            .equation(&self.calculus.facts.theory.terms, catalogue[form].conclusion)
                            .map(|_| catalogue.twin(form))?,
                        for_twin(catalogue, form, premises)?,
                    ),
                    false => (form, premises.clone()),
                };
                let conditions = premises.iter().map(|&premise| self.of(premise)).collect();
                return Some(Planned {
                    choice: Choice::Clause(catalogue[form].clause),
                    conditions,
                    values: Some((form, values.clone())),
                });
            }
            _ if is_flipped => return None,
            Reason::Assumption => {
                self.closing(formula, |choice| matches!(choice, Choice::Assumed(_)))?
            }
            Reason::Intro => Choice::Intro,
            Reason::Join
                if self.calculus.facts.syntax.is_conjunction(&self.context.terms, formula) =>
            {
                Choice::Join(premises.len() as u8)
            }
            Reason::Detach => Choice::Detach,
            &Reason::Part(number) => {
                let terms = &self.context.terms;
                let whole = self.deductions[premises[0].index()].formula;
                let parts = if self.calculus.facts.syntax.iff.heads(terms, whole) {
                    0
                } else {
                    terms.operands(whole).len() as u8
                };
                Choice::Part { parts, number }
            }
            _ => return None,
        };
        planned(choice, premises.iter().map(|&premise| self.of(premise)).collect())
    }

    /// The use of a fact as a clause, if the deduction only takes a fact apart.
    fn local(&mut self, formula: TermId, mut id: DeductionId) -> Option<Planned> {
        let syntax = self.calculus.facts.syntax;
        let deductions = self.deductions;
        let mut others = Vec::new();
        loop {
            let terms = &self.context.terms;
            let Deduction { reason, premises, .. } = &deductions[id.index()];
            let is_universal = |premise: &&DeductionId| {
                [syntax.all, syntax.all_in]
                    .iter()
                    .any(|it| it.heads(terms, deductions[premise.index()].formula))
            };
            id = match reason {
                Reason::Part(_) | Reason::Detach => premises[0],
                Reason::Clause(form, _)
                    if self.is_variable(self.calculus.facts.catalogue[*form].conclusion) =>
                {
                    *premises.iter().find(is_universal)?
                }
                _ => return None,
            };
            let mut pending: Vec<_> =
                premises.iter().copied().filter(|&premise| premise != id).collect();
            while let Some(other) = pending.pop() {
                match &deductions[other.index()] {
                    Deduction { reason: Reason::Join, premises, .. } => pending.extend(premises),
                    _ => others.push(other),
                }
            }
            let fact = deductions[id.index()].formula;
            let count = self.calculus.facts[self.scope]
                .position(fact)
                .map_or(0, |_| self.calculus.facts.local_count(self.scope));
            if let Some(found) =
                (0..count).find_map(|number| self.by_local(number, [fact, formula], &others))
            {
                return Some(found);
            }
        }
    }

    /// Clause `number` of the scope, if `fact` gives it, and it derives `formula` from `others`.
    fn by_local(
        &mut self,
        number: usize,
        [fact, formula]: [TermId; 2],
        others: &[DeductionId],
    ) -> Option<Planned> {
        let (source, local) = self.calculus.facts.local(self.scope, number);
        if source.formula != fact {
            return None;
        }
        let mark = self.unifier.bindings.mark();
        let base = self.unifier.bindings.fresh(local.values.into());
        let mut fits = |pattern, term| {
            let mark = self.unifier.bindings.mark();
            let bindings = &mut self.unifier.bindings;
            let unifies =
                bindings.unify(&self.context.terms, Bound::new(pattern, base), Bound::ground(term));
            (!unifies).then(|| bindings.undo(mark));
            unifies
        };
        let concludes = fits(local.conclusion, formula);
        let mut plans = vec![Some(Plan { formula: fact, way: PlannedProof::Known })];
        for &condition in local.conditions.iter().filter(|_| concludes) {
            let premise = others
                .iter()
                .rev()
                .find(|other| fits(condition, self.deductions[other.index()].formula));
            plans.push(match premise {
                Some(&id) => Some(Plan {
                    formula: self.deductions[id.index()].formula,
                    way: PlannedProof::Deduction { id, is_flipped: false },
                }),
                None => self.calculus.facts[self.scope]
                    .formulas
                    .iter()
                    .find(|&&it| fits(condition, it))
                    .map(|&formula| Plan { formula, way: PlannedProof::Known }),
            });
        }
        self.unifier.bindings.undo(mark);
        planned(
            Choice::Local(number as u32),
            plans.into_iter().collect::<Option<_>>().filter(|_| concludes)?,
        )
    }

    fn is_variable(&self, pattern: TermId) -> bool {
        matches!(self.context.terms[pattern].head, Head::Work(..))
    }

    /// Appends the links of an equational deduction, at `place`.
    fn expand(
        &self,
        id: DeductionId,
        is_flipped: bool,
        place: Place,
        out: &mut Vec<RewriteLink>,
    ) -> Option<()> {
        let Deduction { reason: Reason::Clause(form, _), premises, .. } =
            &self.deductions[id.index()]
        else {
            return None;
        };
        let mut links = self.calculus.facts.catalogue[*form].chain.as_ref()?.links.clone();
        is_flipped.then(|| links.reverse());
        for link in links {
            let base = premises[link.slot];
            let is_flipped = link.is_flipped != is_flipped;
            let place = place.join(link.place)?;
            let Deduction { formula, reason, .. } = &self.deductions[base.index()];
            let is_chain = matches!(reason, Reason::Clause(form, _) if self.calculus.facts.catalogue[*form].chain.as_ref().is_some_and(|it| it.main.is_none()));
            let [left, right] =
                self.calculus.facts.syntax.equation(&self.context.terms, *formula)?;
            if is_chain
                && left != right
                && self.calculus.facts[self.scope].position(*formula).is_none()
            {
                self.expand(base, is_flipped, place, out)?;
            } else if left != right {
                out.push(RewriteLink { place, base, is_flipped });
            }
            if out.len() > MAX_LINKS {
                return None;
            }
        }
        Some(())
    }

    /// How well the term that a link rewrites tells which equation is meant. Zero is not at all.
    fn merit(&self, link: RewriteLink) -> u8 {
        let Deduction { formula, reason, .. } = &self.deductions[link.base.index()];
        match reason {
            Reason::Clause(form, _)
                if self.calculus.facts[self.scope].position(*formula).is_none() =>
            {
                match self
                    .calculus
                    .facts
                    .syntax
                    .equation(&self.context.terms, self.calculus.facts.catalogue[*form].conclusion)
                {
                    Some(sides) if !self.is_variable(sides[usize::from(link.is_flipped)]) => {
                        2 - u8::from(link.is_flipped)
                    }
                    _ => {
                        u8::from(self.is_variable(self.calculus.facts.catalogue[*form].conclusion))
                    }
                }
            }
            _ => 3,
        }
    }

    fn equation(&mut self, formula: TermId, links: &[RewriteLink]) -> Option<Planned> {
        let syntax = self.calculus.facts.syntax;
        let theory = self.calculus.facts.theory;
        let (&first, &last) = match links {
            [] => return planned(Choice::Reflexivity, Vec::new()),
            &[RewriteLink { place: Place::TOP, base, is_flipped }] => {
                return self.deduction(formula, base, is_flipped);
            }
            _ => (links.first()?, links.last()?),
        };
        let sides = syntax.equation(&self.context.terms, formula)?;
        let seen = syntax.equation(&self.context.terms, self.formula)?;
        if links.iter().all(|link| link.place != Place::TOP)
            && let Some(operands) =
                crate::rules::differing_operands(&mut self.calculus.facts, self.context, seen)
        {
            let mut plans = Vec::new();
            for operand in operands {
                let place = Place::TOP.below(operand)?;
                let parts = [
                    place.get(&self.context.terms, sides[0])?,
                    place.get(&self.context.terms, sides[1])?,
                ];
                let way = PlannedProof::Equation(within(links, place));
                plans.push(Plan {
                    formula: syntax.equate(theory, &mut self.context.terms, parts),
                    way,
                });
            }
            return planned(Choice::Congruence, plans);
        }
        let turned = |link: &RewriteLink| RewriteLink { is_flipped: !link.is_flipped, ..*link };
        let ends = if self.merit(turned(&last)) > self.merit(first) { [1, 0] } else { [0, 1] };
        ends.into_iter().find_map(|end| {
            let own: Vec<_> =
                if end == 0 { links.to_vec() } else { links.iter().rev().map(turned).collect() };
            let placed = |link: &RewriteLink| {
                Some(RewriteLink { place: Place::TOP.below(end)?.join(link.place)?, ..*link })
            };
            let placed: Vec<_> = own.iter().map(placed).collect::<Option<_>>()?;
            let (place, count, equation, formula) =
                self.first_rewriting(formula, &placed, false)?;
            if count >= links.len() && place.operands().count() <= 1 {
                return None;
            }
            let rest = if end == 0 { &links[count..] } else { &links[..links.len() - count] };
            planned(
                Choice::Rewrite(place),
                vec![equation, Plan { formula, way: PlannedProof::Equation(rest.to_vec()) }],
            )
        })
    }

    fn chain(
        &mut self,
        formula: TermId,
        links: &[RewriteLink],
        main: DeductionId,
    ) -> Option<Planned> {
        let Some(&first) = links.first() else { return self.deduction(formula, main, false) };
        let is_blind = self.merit(first) == 0;
        let (place, count, equation, formula) = self.first_rewriting(formula, links, is_blind)?;
        let rest = if count < links.len() {
            Plan { formula, way: PlannedProof::Chain(links[count..].to_vec(), main) }
        } else {
            self.of(main)
        };
        planned(
            if is_blind { Choice::Generalise(place) } else { Choice::Rewrite(place) },
            vec![equation, rest],
        )
    }

    /// Makes the first link at the nearest site of the goal, with the links after it that lie there
    /// too if `takes_all` or the site is further up. Gives the site, the number of links, their
    /// equation, and the rewritten formula.
    fn first_rewriting(
        &mut self,
        formula: TermId,
        links: &[RewriteLink],
        takes_all: bool,
    ) -> Option<(Place, usize, Plan, TermId)> {
        let syntax = self.calculus.facts.syntax;
        let mut sites = Vec::<Site>::new();
        crate::rules::sites(&mut self.calculus.facts, self.context, self.formula, &mut sites);
        let place = sites
            .iter()
            .rev()
            .map(|site| site.place)
            .find(|&it| links[0].place.within(it).is_some())?;
        let run = links.iter().take_while(|link| link.place.within(place).is_some()).count();
        let count = if place == links[0].place && !takes_all { 1 } else { run };
        let terms = &mut self.context.terms;
        let mut rewritten = formula;
        for link in &links[..count] {
            let sides = syntax.equation(terms, self.deductions[link.base.index()].formula)?;
            rewritten =
                link.place.replace(terms, rewritten, sides[usize::from(!link.is_flipped)])?;
        }
        let sides = [place.get(terms, formula)?, place.get(terms, rewritten)?];
        let way = PlannedProof::Equation(within(&links[..count], place));
        Some((
            place,
            count,
            Plan { formula: syntax.equate(self.calculus.facts.theory, terms, sides), way },
            rewritten,
        ))
    }
}

/// The links that lie within the subterm at `outer`, as that sees them.
fn within(links: &[RewriteLink], outer: Place) -> Vec<RewriteLink> {
    links
        .iter()
        .filter_map(|link| Some(RewriteLink { place: link.place.within(outer)?, ..*link }))
        .collect()
}
