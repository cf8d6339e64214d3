//! That a term is an element of a structure because its operands are.

use super::notation::{self, Structure};
use super::{classes, subgroups};
use crate::rules::normaliser::{Laws, TopOperation};
use crate::rules::reasoner::Question;
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// By the slot of a term's operation, why the term is in the base set.
const IN_BASE: &[(&str, &str)] = &[
    ("+g", "B = ( Base ` G ) & P = ( +g ` G ) & G e. Mnd & X e. B & Y e. B => ( X P Y ) e. B"),
    ("0g", "B = ( Base ` G ) & O = ( 0g ` G ) & G e. Mnd => O e. B"),
    ("invg", "B = ( Base ` G ) & N = ( invg ` G ) & G e. Grp & X e. B => ( N ` X ) e. B"),
    ("-g", "B = ( Base ` G ) & D = ( -g ` G ) & G e. Grp & X e. B & Y e. B => ( X D Y ) e. B"),
    (".r", "B = ( Base ` G ) & T = ( .r ` G ) & G e. Ring & X e. B & Y e. B => ( X T Y ) e. B"),
    ("1r", "B = ( Base ` G ) & U = ( 1r ` G ) & G e. Ring => U e. B"),
    (
        ".s",
        "F = ( Scalar ` G ) & B = ( Base ` G ) & S = ( .s ` G ) & K = ( Base ` F ) & G e. LMod \
        & X e. K & Y e. B => ( X S Y ) e. B",
    ),
    ("join", "B = ( Base ` G ) & J = ( join ` G ) & G e. Lat & X e. B & Y e. B => ( X J Y ) e. B"),
    ("meet", "B = ( Base ` G ) & A = ( meet ` G ) & G e. Lat & X e. B & Y e. B => ( X A Y ) e. B"),
];

const MAPS_INTO: &[&str] = &[
    "K = ( Base ` F ) & B = ( Base ` G ) & H e. ( F GrpHom G ) => H : K --> B",
    "K = ( Base ` F ) & B = ( Base ` G ) & H e. ( F MndHom G ) => H : K --> B",
];

/// Proves that the value of a structure's operation is in the base set or in a subgroup.
pub(super) fn prove(cx: &mut Reasoner, goal: TermId) -> Option<Fact> {
    let ("e.", &[term, set]) = cx.read(goal).parts() else { return None };
    let slot = notation::operation_of(cx, term)?;
    let is_base = notation::slot_of(cx, set).is_some_and(|it| it.name == "Base");
    if !is_base {
        let is_subgroup = cx.build("A e. ( SubGrp ` G )", &[set, slot.carrier])?;
        cx.known(is_subgroup)?;
    }
    classes::derive(cx);
    let structure = Structure::new(cx, slot.carrier)?;
    if !is_base {
        return subgroups::by_operands(cx, &structure, goal, slot.name);
    }
    let inside = structure.member(cx, term)?;
    if inside.formula == goal {
        return Some(inside);
    }
    let definition = cx.equation(structure.part(b'B')?, set)?;
    let definition = cx.known(definition)?;
    cx.by("X e. B & B = C => X e. C", &[inside, definition])
}

/// Leaves to the search that the atoms of a term are elements, where that cannot be shown here.
pub(super) fn postpone_atoms(
    cx: &mut Reasoner,
    structure: &Structure,
    term: TermId,
    room: &mut usize,
) -> Option<()> {
    if structure.member(cx, term).is_some() {
        return Some(());
    }
    if let Some([scalar, vector]) = structure.operands(cx, b'S', term) {
        postpone_atoms(cx, structure.second.as_ref()?, scalar, room)?;
        return postpone_atoms(cx, structure, vector, room);
    }
    match structure.read(cx, term) {
        TopOperation::Sum(a, b) | TopOperation::Difference(a, b) | TopOperation::Product(a, b) => {
            postpone_atoms(cx, structure, a, room)?;
            postpone_atoms(cx, structure, b, room)
        }
        TopOperation::Negation(a) => postpone_atoms(cx, structure, a, room),
        _ => {
            *room = room.checked_sub(1)?;
            let inside = cx.make("e.", &[term, structure.part(b'B')?])?;
            cx.postpone(inside).map(drop)
        }
    }
}

impl Structure {
    /// That `term` is in the base set.
    pub(super) fn member(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let goal = cx.make("e.", &[term, self.part(b'B')?])?;
        if let Some(fact) = cx.known(goal) {
            return Some(fact);
        }
        cx.remembering(Question::named("element of a structure"), goal, |cx| {
            self.by_operation(cx, term, goal)
                .or_else(|| self.as_image(cx, term))
                .or_else(|| self.by_other_set(cx, term, goal))
                .or_else(|| cx.condition(goal))
                .or_else(|| self.by_equal_term(cx, term))
        })
    }

    fn by_operation(&self, cx: &mut Reasoner, term: TermId, goal: TermId) -> Option<Fact> {
        let slot = notation::operation_of(cx, term)?;
        let (_, statement) = IN_BASE.iter().find(|entry| entry.0 == slot.name)?;
        self.conclude(cx, statement, goal, &[])
    }

    fn as_image(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let target = self.as_target(cx, term)?;
        let ("`", &[map, argument]) = cx.read(term).parts() else { return None };
        let maps = MAPS_INTO.iter().find_map(|it| target.maps_into(cx, it, map))?;
        let inside = target.second.as_ref()?.member(cx, argument)?;
        cx.by("H : K --> B & X e. K => ( H ` X ) e. B", &[maps, inside])
    }

    fn maps_into(&self, cx: &mut Reasoner, statement: &str, map: TermId) -> Option<Fact> {
        let goal = cx.make("-->", &[map, self.part(b'K')?, self.part(b'B')?])?;
        self.conclude(cx, statement, goal, &[])
    }

    /// From a given membership of a subgroup, or of the base set where that is spelt out.
    fn by_other_set(&self, cx: &mut Reasoner, term: TermId, goal: TermId) -> Option<Fact> {
        let base = self.part(b'B')?;
        cx.given().into_iter().find_map(|fact| {
            let ("e.", &[member, set]) = cx.read(fact.formula).parts() else { return None };
            if member != term {
                return None;
            }
            let definition = cx.equation(base, set)?;
            if let Some(definition) = cx.known(definition) {
                return cx.conclude("X e. C & B = C => X e. B", goal, &[fact, definition]);
            }
            let inclusion = cx.make("C_", &[set, base])?;
            let statement = "B = ( Base ` G ) & C e. ( SubGrp ` G ) => C C_ B";
            let inclusion = self.conclude(cx, statement, inclusion, &[])?;
            cx.by("C C_ B & X e. C => X e. B", &[inclusion, fact])
        })
    }

    fn by_equal_term(&self, cx: &mut Reasoner, term: TermId) -> Option<Fact> {
        let mut equations = Vec::from_iter(notation::abbreviate(cx, term));
        equations.extend(cx.equations_for(term));
        equations.into_iter().find_map(|equation| {
            let inside = self.member(cx, cx.result(equation))?;
            cx.by("X = Y & Y e. B => X e. B", &[equation, inside])
        })
    }
}
