//! The second look at a move: hashed features of what it would leave to prove.
//!
//! Stored weights depend on every hash here.

use smallvec::SmallVec;

use super::features::{rewriting_key, sharing};
use super::observer::ClauseObserver;
use crate::hash::mix;
use crate::index::Unifier;
use crate::logic::{Place, Reach, Reason};
use crate::policy::features::shape_to;
use crate::rules::{Calculus, Choice, Site};
use crate::term::{Bindings, Bound, Context, Head, TermId, Terms};

/// A clause has features of its own once this many proofs have used it.
const COMMON: usize = 12;

/// The hashes of a move's features.
pub type Features = SmallVec<[u32; 12]>;

/// How a condition stands to the facts of the goal.
#[derive(Clone, Copy, PartialEq)]
enum ConditionStatus {
    Fact,
    /// It unifies with a fact, and has some content or next to none.
    Matched,
    VaguelyMatched,
    /// It is ground, with or without variables, and is no fact.
    Ground,
    Constant,
    Open,
    /// It has assumptions of its own.
    Nested,
}

/// Takes second looks at the moves of the goal that an observer has just observed.
pub struct Looker<'a, 'o, 'v> {
    pub observer: &'a mut ClauseObserver<'o>,
    pub calculus: &'a Calculus<'v>,
    pub context: &'a Context,
    pub unifier: &'a mut Unifier,
    /// The places at which some fact differs from the goal, with the number of its differences.
    /// Found at first need.
    pub differences: Option<SmallVec<[(Place, u8); 8]>>,
}

impl Looker<'_, '_, '_> {
    /// Appends the features of a move. `None` if it does not apply, or else whether all its
    /// conditions are facts.
    pub fn look(&mut self, choice: Choice, out: &mut Features) -> Option<bool> {
        let checkpoint = self.unifier.checkpoint();
        let start = out.len();
        let closes = match choice {
            Choice::Clause(clause) => self.clause(clause, out),
            Choice::Local(number) => self.local(number as usize, out),
            _ => {
                self.plain(choice, out);
                Some(false)
            }
        };
        self.unifier.undo(checkpoint);
        let kind = if let Choice::Clause(_) = choice { u32::MAX } else { choice.kind() as u32 };
        for (number, hash) in (0..).zip(&mut out[start..]) {
            *hash = mix(*hash, mix(kind, number));
        }
        closes
    }

    fn clause(&mut self, clause: crate::logic::ClauseId, out: &mut Features) -> Option<bool> {
        let (form, base) =
            self.observer.unify(self.calculus, self.context, self.unifier, clause)?;
        let conditions =
            form.conditions.iter().map(|it| (it.formula, it.reach, !it.assumptions.is_empty()));
        let (all, closes) = self.conditions(conditions, base, form.conclusion, out);
        let own = if self.observer.neighbourhood.uses(clause) >= COMMON {
            mix(form.key as u32, all)
        } else {
            0
        };
        out.push(own);
        Some(closes && form.guards == 0)
    }

    fn local(&mut self, number: usize, out: &mut Features) -> Option<bool> {
        let terms = &self.context.terms;
        let scope = self.observer.scope;
        let (fact, local) = self.calculus.facts.local(scope, number);
        let bindings = &mut self.unifier.bindings;
        let goal = Bound::new(
            self.observer.formula,
            bindings.fresh(self.observer.situation.goal.variables),
        );
        let base = bindings.fresh(local.values.into());
        if !bindings.unify(terms, Bound::new(local.conclusion, base), goal) {
            return None;
        }
        self.conditions(
            local.conditions.iter().map(|&it| (it, Reach::All, false)),
            base,
            local.conclusion,
            out,
        );
        let age = (self.calculus.facts[scope].level - fact.level).min(4);
        out.extend([
            local.path.0 as u32,
            mix(age.into(), mix(fact.depth.into(), fact.is_stated.into())),
        ]);
        out.push(mix(
            sharing(terms, fact.formula, self.observer.formula),
            terms[local.conclusion].key,
        ));
        Some(false)
    }

    /// Appends three features of some conditions. Returns a hash of all their statuses, and whether
    /// all are facts. The best known are matched first, and keep their bindings.
    fn conditions(
        &mut self,
        conditions: impl Iterator<Item = (TermId, Reach, bool)>,
        base: u32,
        conclusion: TermId,
        out: &mut Features,
    ) -> (u32, bool) {
        let terms = &self.context.terms;
        let size =
            |bindings: &Bindings, term| bindings.solid_size(terms, Bound::new(term, base), 200);
        let sized = |(slot, it): (usize, (TermId, Reach, bool))| {
            (size(&self.unifier.bindings, it.0), slot as u32, it)
        };
        let mut all: SmallVec<[_; 8]> = conditions.enumerate().map(sized).collect();
        all.sort_by_key(|entry| std::cmp::Reverse(entry.0.0));
        let start = self.unifier.bindings.mark();
        let mut counts = [0_u32; 7];
        let mut hash = 0_u32;
        let mut left = 0;
        let mut known = 0;
        let mut hardest = None;
        for &((mut solid, mut is_open), slot, (formula, reach, is_nested)) in &all {
            if is_open && self.unifier.bindings.bound_since(start) > 0 {
                (solid, is_open) = size(&self.unifier.bindings, formula);
            }
            let status = if is_nested {
                ConditionStatus::Nested
            } else {
                self.status(Bound::new(formula, base), reach, solid, is_open)
            };
            counts[status as usize] += 1;
            hash = hash.wrapping_add(mix(slot, status as u32));
            if matches!(
                status,
                ConditionStatus::Fact | ConditionStatus::Matched | ConditionStatus::VaguelyMatched
            ) {
                known += solid;
            } else {
                left += solid;
                hardest.get_or_insert(mix(status as u32, shape_to(terms, formula, 2)));
            }
        }
        let goal = usize::from(terms[self.observer.formula].size);
        let level = |size: usize| (size + 1).ilog2();
        let growth =
            (4.0 * ((left + 1) as f32 / goal as f32).ln()).round().clamp(-8.0, 6.0) as i32 as u32;
        out.push(counts.iter().fold(0, |all, &count| 4 * all + count.min(3)));
        out.push(mix(growth, mix(level(known), level(terms[conclusion].size.into()))));
        out.push(hardest.unwrap_or(0));
        (hash, counts[1..] == [0; 6])
    }

    fn status(
        &mut self,
        condition: Bound,
        reach: Reach,
        solid: usize,
        is_open: bool,
    ) -> ConditionStatus {
        let terms = &self.context.terms;
        let bindings = &mut self.unifier.bindings;
        let scope = &self.calculus.facts[self.observer.scope];
        let (top, unknown) = bindings.resolve(terms, condition);
        if unknown.is_some() {
            return ConditionStatus::Open;
        }
        // The signs of the formula and of its first and last operands rule out most facts.
        let part = |operand: Option<&TermId>| {
            let (part, _) = bindings.resolve(terms, Bound::new(*operand?, top.base));
            let node = &terms[part.term];
            (!matches!(node.head, Head::Work(..))).then(|| crate::logic::Scope::sign(node))
        };
        let parts = [
            Some(crate::logic::Scope::sign(&terms[top.term])),
            part(terms.operands(top.term).first()),
            part(terms.operands(top.term).last()),
        ];
        let (wanted, mask) = parts.iter().fold((0, 0), |(all, mask), part| {
            (all << 8 | u32::from(part.unwrap_or(0)), mask << 8 | part.map_or(0, |_| 0xFF))
        });
        let reached = if reach == Reach::Closed { scope.closed } else { scope.formulas.len() };
        let matches =
            (0..reached).rev().filter(|&place| scope.signs[place] & mask == wanted).any(|place| {
                let mark = bindings.mark();
                let unifies = bindings.unify(terms, top, Bound::ground(scope.formulas[place]));
                (!unifies).then(|| bindings.undo(mark));
                unifies
            });
        match (matches, is_open) {
            (true, false) => ConditionStatus::Fact,
            (true, true) if solid > 2 => ConditionStatus::Matched,
            (true, true) => ConditionStatus::VaguelyMatched,
            (false, true) => ConditionStatus::Open,
            (false, false) if bindings.variables(terms, top, &mut |_, _| ()) == 0 => {
                ConditionStatus::Constant
            }
            (false, false) => ConditionStatus::Ground,
        }
    }

    fn plain(&mut self, choice: Choice, out: &mut Features) {
        let terms = &self.context.terms;
        let goal = self.observer.formula;
        let scope = self.observer.scope;
        let parent = self.observer.situation.ancestry.key(1);
        let level = |term: TermId| terms[term].size.ilog2();
        match choice {
            Choice::Fact(place) => {
                let fact = self.calculus.facts[scope].facts[place as usize];
                let later = self
                    .observer
                    .choices
                    .iter()
                    .filter(|it| matches!(it, Choice::Fact(other) if *other > place))
                    .count();
                let deduction = &self.calculus.facts[fact.deduction];
                let origin = match (&deduction.reason, deduction.path()) {
                    (_, Some(path)) => 2 + path.0 as u32,
                    (Reason::Clause(form, _), _) => self.calculus.facts.catalogue[*form].key as u32,
                    (Reason::Hypothesis(_), _) => 1,
                    _ => 0,
                };
                let age = (self.calculus.facts[scope].level - fact.level).min(6);
                let formula = fact.formula;
                out.extend([
                    origin,
                    mix(age.into(), mix(fact.depth.into(), fact.is_stated.into())),
                    later.min(6) as u32,
                ]);
                out.extend([
                    shape_to(terms, formula, 2),
                    mix(terms[formula].key, parent),
                    mix(level(formula), level(goal)),
                ]);
                out.push(mix(
                    sharing(terms, formula, goal),
                    sharing(terms, formula, self.context.goal),
                ));
            }
            Choice::Assumed(place) => {
                let open: SmallVec<[_; 4]> = terms
                    .assumptions(self.observer.list)
                    .into_iter()
                    .skip_while(|&it| !terms[it].open)
                    .collect();
                let assumption = open[place as usize];
                out.extend([
                    (open.len() as u32 - place).min(4),
                    shape_to(terms, assumption, 2),
                    mix(level(assumption), level(goal)),
                ]);
            }
            Choice::Rewrite(place) | Choice::Generalise(place) => {
                let site = self.observer.sites.iter().copied().find(|site| site.place == place);
                for site in site.into_iter() {
                    self.site(site, out);
                }
            }
            Choice::Substitute { count, is_backwards } => {
                let detail = mix(count.into(), is_backwards.into());
                out.extend([detail, mix(detail, parent)]);
            }
            Choice::Congruence => {
                let [left, right] = [0, 1].map(|side| terms.operands(goal)[side]);
                let pairs = terms.operands(left).iter().zip(terms.operands(right));
                let likeness = |(&a, &b): (&TermId, &TermId)| {
                    if a == b {
                        0
                    } else {
                        1 + 2 * sharing(terms, a, b) + u32::from(terms[a].head == terms[b].head)
                    }
                };
                out.extend([pairs.map(likeness).fold(0, mix), shape_to(terms, left, 2)]);
            }
            _ => out.push(
                choice
                    .key(self.calculus.facts.catalogue)
                    .unwrap_or(0)
                    .wrapping_add(if let Choice::Join(parts) = choice { parts.into() } else { 0 }),
            ),
        }
    }

    fn site(&mut self, Site { place, term, parent, operand }: Site, out: &mut Features) {
        let terms = &self.context.terms;
        let goal = self.observer.formula;
        let syntax = self.calculus.facts.syntax;
        let scope = &self.calculus.facts[self.observer.scope];
        let depth = place.operands().count() as u32;
        let level = |size: u16| size.ilog2();

        // What the facts say of the subterm: an equation, or a clause that concludes one.
        let defined =
            scope.equations.iter().rev().find(|it| it.0[0] == term).map(|&([_, other], _)| {
                1 + mix(
                    level(terms[other].size),
                    mix(level(terms[term].size), occurrences(terms, other, goal).min(1)),
                )
            });
        let concludes = |number| {
            syntax.equation(
                terms,
                self.calculus.facts.local(self.observer.scope, number).1.conclusion,
            )
        };
        let may_equal = |[left, _]: [TermId; 2]| {
            left == term || terms[left].open && terms[left].head == terms[term].head
        };
        let is_concluded = (0..self.calculus.facts.local_count(self.observer.scope))
            .filter_map(concludes)
            .any(may_equal);

        // What stands at the same place on the other side of an equation.
        let mut route = place.operands();
        let other_side =
            route.next().and_then(|side| Some(syntax.equation(terms, goal)?[1 - side]));
        let counterpart = other_side.map_or(0, |other| {
            let same = route.try_fold(other, |term, at| terms.operands(term).get(at).copied());
            let likeness = same.map_or(0, |same| {
                1 + u32::from(same == term) + u32::from(terms[same].head == terms[term].head)
            });
            1 + likeness
                + 4 * occurrences(terms, term, other).min(1)
                + 8 * u32::from(terms[other].open)
        });
        let differences =
            self.differences.get_or_insert_with(|| differences(terms, &scope.formulas, goal));
        let difference =
            differences.iter().filter(|it| it.0 == place).map(|it| it.1).min().unwrap_or(0);

        let equation = if self.calculus.facts.theory.sort_of(terms, term) == syntax.formula {
            syntax.iff
        } else {
            syntax.equals
        };
        let asked = rewriting_key(terms, equation.key, term);
        let precedent = (4.0 * self.observer.neighbourhood.nearby_weight(asked)) as u32;
        let lead = self
            .observer
            .leads
            .best(terms, term)
            .map_or(0, |lead| mix(lead.site, (lead.evidence / 2.0).clamp(0.0, 6.0) as u32));
        out.extend([
            mix(place.0.min(1 << 12), terms[goal].key),
            mix(mix(terms[parent].key, operand as u32), mix(terms[term].key, depth.min(3))),
            shape_to(terms, term, 2),
            mix(mix(shape_to(terms, parent, 2), operand as u32), terms[term].key),
            mix(defined.unwrap_or(0), is_concluded.into()),
            mix(counterpart, depth.min(3)),
            mix(difference.into(), mix(level(terms[term].size), terms[term].open.into())),
            mix(precedent.min(6), terms[term].size.min(2).into()),
            lead,
        ]);
    }
}

fn occurrences(terms: &Terms, part: TermId, whole: TermId) -> u32 {
    if part == whole {
        1
    } else if terms[whole].size <= terms[part].size || terms[part].rigid & !terms[whole].rigid != 0
    {
        0
    } else {
        terms.operands(whole).iter().map(|&operand| occurrences(terms, part, operand)).sum()
    }
}

/// The places at which each fact differs from `goal`, if they are few and it agrees elsewhere.
fn differences(terms: &Terms, facts: &[TermId], goal: TermId) -> SmallVec<[(Place, u8); 8]> {
    /// Returns how many nodes agree.
    fn compare(
        terms: &Terms,
        [a, b]: [TermId; 2],
        place: Place,
        out: &mut SmallVec<[Place; 8]>,
    ) -> u16 {
        if a == b || matches!(terms[a].head, Head::Work(..)) {
            return terms[a].size;
        }
        let start = out.len();
        let mut agreed = 0;
        for (at, (&a_part, &b_part)) in terms.operands(a).iter().zip(terms.operands(b)).enumerate()
        {
            let below = place.below(at).filter(|_| terms[a].head == terms[b].head);
            agreed += below.map_or(0, |below| compare(terms, [a_part, b_part], below, out));
        }
        if agreed <= 1 && place != Place::TOP {
            out.truncate(start);
            out.push(place);
            return 0;
        }
        agreed
    }
    let mut all = SmallVec::new();
    for &fact in facts.iter().filter(|&&fact| terms[fact].head == terms[goal].head) {
        let mut places = SmallVec::new();
        let agreed = compare(terms, [goal, fact], Place::TOP, &mut places);
        let rank = 2 * places.len().min(3) as u8 - u8::from(agreed > 2 && !places.is_empty());
        all.extend(
            places.iter().filter(|_| agreed > 0 && places.len() <= 2).map(|&place| (place, rank)),
        );
    }
    all
}
