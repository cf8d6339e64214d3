//! Says which move of a search each step of a derivation is.
//!
//! Most steps are one move. A chain of transitivity and congruence steps becomes a series of
//! rewritings, and eliminations from a fact become one use of that fact as a clause.

use crate::clauses::derivation::{Deduction, DeductionId, Reason, for_twin};
use crate::clauses::{Choice, FormId, Place, Site, View};
use crate::index::{Goal, Unifier};
use crate::term::{Bound, Context, Head, TermId};

/// The most rewritings that one chain may have.
const MAX_LINKS: usize = 100;

/// How a formula is proved.
#[derive(Clone)]
pub struct Plan {
    pub formula: TermId,
    pub way: Way,
}

#[derive(Clone)]
pub enum Way {
    /// It is a fact, or its proof is not to be followed.
    Known,
    Deduction {
        id: DeductionId,
        is_flipped: bool,
    },
    /// It is an equation, and these lead from its left side to its right.
    Equation(Vec<Link>),
    /// These lead from it to the formula of a deduction.
    Chain(Vec<Link>, DeductionId),
}

/// One rewriting, by an equation that is not itself a chain.
#[derive(Clone, Copy)]
pub struct Link {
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
    pub view: &'a mut View<'v>,
    pub context: &'a mut Context,
    pub unifier: &'a mut Unifier,
    pub deductions: &'a [Deduction],
    pub goal: Goal,
    /// The goal's formula, and the number of its scope.
    pub formula: TermId,
    pub scope: usize,
}

fn planned(choice: Choice, conditions: Vec<Plan>) -> Option<Planned> {
    Some(Planned { choice, conditions, values: None })
}

impl Planner<'_, '_> {
    /// `None` if no move of a search follows the plan.
    pub fn plan(&mut self, plan: &Plan) -> Option<Planned> {
        let formula = plan.formula;
        if let Some(place) = self.view.scope(self.scope).position(formula) {
            return planned(Choice::Fact(place as u32), vec![Plan { formula, way: Way::Known }]);
        }
        let is_substitution = |choice| matches!(choice, Choice::Substitute { .. });
        if self.goal.variables > 0
            && self.view.equation(self.context, self.formula).is_some()
            && let Some(choice) = self.closing(formula, is_substitution)
        {
            return planned(choice, Vec::new());
        }
        match plan.way {
            Way::Known => None,
            Way::Deduction { id, is_flipped } => self.deduction(formula, id, is_flipped),
            Way::Equation(ref links) => self.equation(formula, links),
            Way::Chain(ref links, main) => self.chain(formula, links, main),
        }
    }

    /// The first open move of some kind that can make the goal into `formula`.
    fn closing(&mut self, formula: TermId, is_wanted: impl Fn(Choice) -> bool) -> Option<Choice> {
        let mut choices = Vec::new();
        self.view.choices(self.context, self.unifier, self.goal, &mut choices);
        let (assumed, rest): (Vec<_>, Vec<_>) = choices
            .into_iter()
            .filter(|&it| is_wanted(it))
            .partition(|it| matches!(it, Choice::Assumed(_)));
        assumed.into_iter().rev().chain(rest).find(|&choice| {
            let checkpoint = self.unifier.checkpoint();
            let made = self.view.apply(self.context, self.unifier, self.goal, choice);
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
            way: Way::Deduction { id, is_flipped: false },
        }
    }

    fn deduction(&mut self, formula: TermId, id: DeductionId, is_flipped: bool) -> Option<Planned> {
        if let Some(found) = self.local(formula, id) {
            return Some(found);
        }
        let (catalogue, Deduction { reason, premises, .. }) =
            (self.view.catalogue, &self.deductions[id.index()]);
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
                        self.view
                            .logic
                            .equation(&self.view.theory.terms, catalogue[form].conclusion)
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
            Reason::Join if self.view.logic.is_conjunction(&self.context.terms, formula) => {
                Choice::Join(premises.len() as u8)
            }
            Reason::Detach => Choice::Detach,
            &Reason::Part(number) => {
                let (terms, whole) =
                    (&self.context.terms, self.deductions[premises[0].index()].formula);
                let parts = if self.view.logic.iff.heads(terms, whole) {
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
        let (logic, deductions, mut others) = (self.view.logic, self.deductions, Vec::new());
        loop {
            let (terms, Deduction { reason, premises, .. }) =
                (&self.context.terms, &deductions[id.index()]);
            let is_universal = |premise: &&DeductionId| {
                [logic.all, logic.all_in]
                    .iter()
                    .any(|it| it.heads(terms, deductions[premise.index()].formula))
            };
            id = match reason {
                Reason::Part(_) | Reason::Detach => premises[0],
                Reason::Clause(form, _)
                    if self.is_variable(self.view.catalogue[*form].conclusion) =>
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
            let count = self
                .view
                .scope(self.scope)
                .position(fact)
                .map_or(0, |_| self.view.local_count(self.scope));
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
        let (source, local) = self.view.local(self.scope, number);
        (source.formula == fact).then_some(())?;
        let (mark, base) =
            (self.unifier.bindings.mark(), self.unifier.bindings.fresh(local.values.into()));
        let mut fits = |pattern, term| {
            let (mark, bindings) = (self.unifier.bindings.mark(), &mut self.unifier.bindings);
            let unifies =
                bindings.unify(&self.context.terms, Bound::new(pattern, base), Bound::ground(term));
            (!unifies).then(|| bindings.undo(mark));
            unifies
        };
        let concludes = fits(local.conclusion, formula);
        let mut plans = vec![Some(Plan { formula: fact, way: Way::Known })];
        for &condition in local.conditions.iter().filter(|_| concludes) {
            let premise = others
                .iter()
                .rev()
                .find(|other| fits(condition, self.deductions[other.index()].formula));
            plans.push(match premise {
                Some(&id) => Some(Plan {
                    formula: self.deductions[id.index()].formula,
                    way: Way::Deduction { id, is_flipped: false },
                }),
                None => self
                    .view
                    .scope(self.scope)
                    .formulas
                    .iter()
                    .find(|&&it| fits(condition, it))
                    .map(|&formula| Plan { formula, way: Way::Known }),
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
        out: &mut Vec<Link>,
    ) -> Option<()> {
        let Deduction { reason: Reason::Clause(form, _), premises, .. } =
            &self.deductions[id.index()]
        else {
            return None;
        };
        let mut links = self.view.catalogue[*form].chain.as_ref()?.links.clone();
        is_flipped.then(|| links.reverse());
        for link in links {
            let (base, is_flipped, place) =
                (premises[link.slot], link.is_flipped != is_flipped, place.join(link.place)?);
            let Deduction { formula, reason, .. } = &self.deductions[base.index()];
            let is_chain = matches!(reason, Reason::Clause(form, _) if self.view.catalogue[*form].chain.as_ref().is_some_and(|it| it.main.is_none()));
            let [left, right] = self.view.logic.equation(&self.context.terms, *formula)?;
            if is_chain && left != right && self.view.scope(self.scope).position(*formula).is_none()
            {
                self.expand(base, is_flipped, place, out)?;
            } else if left != right {
                out.push(Link { place, base, is_flipped });
            }
            (out.len() <= MAX_LINKS).then_some(())?;
        }
        Some(())
    }

    /// How well the term that a link rewrites tells which equation is meant. Zero is not at all.
    fn merit(&self, link: Link) -> u8 {
        let Deduction { formula, reason, .. } = &self.deductions[link.base.index()];
        match reason {
            Reason::Clause(form, _) if self.view.scope(self.scope).position(*formula).is_none() => {
                match self
                    .view
                    .logic
                    .equation(&self.context.terms, self.view.catalogue[*form].conclusion)
                {
                    Some(sides) if !self.is_variable(sides[usize::from(link.is_flipped)]) => {
                        2 - u8::from(link.is_flipped)
                    }
                    _ => u8::from(self.is_variable(self.view.catalogue[*form].conclusion)),
                }
            }
            _ => 3,
        }
    }

    fn equation(&mut self, formula: TermId, links: &[Link]) -> Option<Planned> {
        let (logic, theory) = (self.view.logic, self.view.theory);
        let (&first, &last) = match links {
            [] => return planned(Choice::Reflexivity, Vec::new()),
            &[Link { place: Place::TOP, base, is_flipped }] => {
                return self.deduction(formula, base, is_flipped);
            }
            _ => (links.first()?, links.last()?),
        };
        let sides = logic.equation(&self.context.terms, formula)?;
        let seen = logic.equation(&self.context.terms, self.formula)?;
        if links.iter().all(|link| link.place != Place::TOP)
            && let Some(operands) = self.view.differing_operands(self.context, seen)
        {
            let mut plans = Vec::new();
            for operand in operands {
                let place = Place::TOP.below(operand)?;
                let parts = [
                    place.get(&self.context.terms, sides[0])?,
                    place.get(&self.context.terms, sides[1])?,
                ];
                let way = Way::Equation(within(links, place));
                plans.push(Plan {
                    formula: logic.equate(theory, &mut self.context.terms, parts),
                    way,
                });
            }
            return planned(Choice::Congruence, plans);
        }
        let turned = |link: &Link| Link { is_flipped: !link.is_flipped, ..*link };
        let ends = if self.merit(turned(&last)) > self.merit(first) { [1, 0] } else { [0, 1] };
        ends.into_iter().find_map(|end| {
            let own: Vec<_> =
                if end == 0 { links.to_vec() } else { links.iter().rev().map(turned).collect() };
            let placed = |link: &Link| {
                Some(Link { place: Place::TOP.below(end)?.join(link.place)?, ..*link })
            };
            let placed: Vec<_> = own.iter().map(placed).collect::<Option<_>>()?;
            let (place, count, equation, formula) =
                self.first_rewriting(formula, &placed, false)?;
            (count < links.len() || place.operands().count() > 1).then_some(())?;
            let rest = if end == 0 { &links[count..] } else { &links[..links.len() - count] };
            planned(
                Choice::Rewrite(place),
                vec![equation, Plan { formula, way: Way::Equation(rest.to_vec()) }],
            )
        })
    }

    fn chain(&mut self, formula: TermId, links: &[Link], main: DeductionId) -> Option<Planned> {
        let Some(&first) = links.first() else { return self.deduction(formula, main, false) };
        let is_blind = self.merit(first) == 0;
        let (place, count, equation, formula) = self.first_rewriting(formula, links, is_blind)?;
        let rest = if count < links.len() {
            Plan { formula, way: Way::Chain(links[count..].to_vec(), main) }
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
        links: &[Link],
        takes_all: bool,
    ) -> Option<(Place, usize, Plan, TermId)> {
        let (logic, mut sites) = (self.view.logic, Vec::<Site>::new());
        self.view.sites(self.context, self.formula, &mut sites);
        let place = sites
            .iter()
            .rev()
            .map(|site| site.place)
            .find(|&it| links[0].place.within(it).is_some())?;
        let run = links.iter().take_while(|link| link.place.within(place).is_some()).count();
        let count = if place == links[0].place && !takes_all { 1 } else { run };
        let (terms, mut rewritten) = (&mut self.context.terms, formula);
        for link in &links[..count] {
            let sides = logic.equation(terms, self.deductions[link.base.index()].formula)?;
            rewritten =
                link.place.replace(terms, rewritten, sides[usize::from(!link.is_flipped)])?;
        }
        let sides = [place.get(terms, formula)?, place.get(terms, rewritten)?];
        let way = Way::Equation(within(&links[..count], place));
        Some((
            place,
            count,
            Plan { formula: logic.equate(self.view.theory, terms, sides), way },
            rewritten,
        ))
    }
}

/// The links that lie within the subterm at `outer`, as that sees them.
fn within(links: &[Link], outer: Place) -> Vec<Link> {
    links
        .iter()
        .filter_map(|link| Some(Link { place: link.place.within(outer)?, ..*link }))
        .collect()
}
