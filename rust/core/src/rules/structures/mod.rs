//! Identities, and consequences of given equations, in monoids, groups, rings, modules and
//! lattices.
//!
//! `notation` finds out how a theorem writes a structure's operations, and `classes` what kind of
//! structure it is. `laws` hands that to the normaliser, which proves the identities. A consequence
//! of equations is sought by `words` in a monoid or a group, and by `multiples` in an abelian
//! group, a ring or a module. `lattices` decides its own.

mod classes;
mod lattices;
mod laws;
mod membership;
mod multiples;
mod notation;
mod subgroups;
mod words;

use super::{Fact, Reasoner, Rule};
use crate::term::TermId;
use notation::Structure;

pub struct Structures;

impl Rule for Structures {
    fn name(&self) -> &'static str {
        "structures"
    }

    fn cost(&self, cx: &Reasoner, goal: TermId) -> Option<f32> {
        let effort = self.effort(cx, cx.claim(goal))?;
        Some(if effort == 0 { 0.0 } else { cx.settings.algebra.structure_cost })
    }

    fn effort(&self, cx: &Reasoner, formula: TermId) -> Option<u8> {
        let is_written_so = |term| notation::operation_of(cx, term).is_some();
        let is_of_its_kind = match cx.read(formula).parts() {
            ("e.", &[term, _]) if is_written_so(term) => return Some(0),
            ("e.", &[_, set]) => {
                cx.request.is_root && cx.name(set).is_empty() && notation::theorem_has_operation(cx)
            }
            ("relation", &[_, relation, _]) => {
                notation::slot_of(cx, relation).is_some_and(|slot| slot.name == "le")
            }
            ("=", &[a, b]) if !cx.is_number(a) && !cx.is_number(b) => {
                is_written_so(a) || is_written_so(b) || notation::theorem_has_operation(cx)
            }
            _ => false,
        };
        if is_of_its_kind { Some(1) } else { None }
    }

    fn prove(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        if cx.name(formula) == "e." {
            let by_operands = self.side_condition(cx, formula);
            if by_operands.is_some() || cx.effort == 0 {
                return by_operands;
            }
            return cx.with_effort(0, |cx| subgroups::by_given_members(cx, formula));
        }
        cx.with_share(2, |cx| {
            cx.privately(|cx| cx.with_effort(0, |cx| prove_relation(cx, formula)))
        })
    }

    fn side_condition(&self, cx: &mut Reasoner, formula: TermId) -> Option<Fact> {
        cx.with_effort(0, |cx| membership::prove(cx, formula))
    }
}

/// Proves an equation, or an inequality of a lattice.
fn prove_relation(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    classes::derive(cx);
    let operands = cx.operands(goal);
    let sides = [operands[0], *operands.last()?];
    carriers(cx, sides).into_iter().find_map(|carrier| {
        let structure = Structure::new(cx, carrier)?;
        if structure.kind.is_lattice {
            return lattices::prove(cx, &structure, goal);
        } else if cx.name(goal) != "=" {
            return None;
        }
        let mut room = cx.settings.order.max_postponed;
        for side in sides {
            membership::postpone_atoms(cx, &structure, side, &mut room)?;
        }
        let [a, b] = sides;
        if structure.kind.has_inverses && structure.kind.sums_commute {
            multiples::prove(cx, &structure, a, b)
        } else {
            words::prove(cx, &structure, a, b)
        }
    })
}

/// The structures that two terms may be elements of. Their outermost operations tell, if they have
/// any.
fn carriers(cx: &mut Reasoner, sides: [TermId; 2]) -> Vec<TermId> {
    if let Some(slot) = sides.iter().find_map(|&side| notation::operation_of(cx, side)) {
        return vec![slot.carrier];
    }
    let mut found = Vec::new();
    for fact in cx.given() {
        let carrier = match cx.read(fact.formula).parts() {
            ("e.", &[element, set]) if sides.contains(&element) => {
                notation::slot_of(cx, set).filter(|slot| slot.name == "Base").map(|it| it.carrier)
            }
            ("e.", &[map, _]) if sides.iter().any(|&it| cx.operands(it).first() == Some(&map)) => {
                classes::ends_of_homomorphism(cx, map).map(|[_, target]| target)
            }
            _ => None,
        };
        found.extend(carrier.filter(|carrier| !found.contains(carrier)));
    }
    found
}

/// The given equations between elements of a structure.
fn given_equations(cx: &mut Reasoner, structure: &Structure) -> Vec<Fact> {
    let mut equations = cx.given();
    equations.retain(|&fact| {
        cx.name(fact.formula) == "="
            && cx.sides(fact).into_iter().all(|side| structure.member(cx, side).is_some())
    });
    equations
}
