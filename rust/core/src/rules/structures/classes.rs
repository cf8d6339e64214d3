//! Which classes a structure belongs to, such as `Grp` or `CRing`.

use super::notation::{abbreviated, symbol};
use crate::rules::{Fact, Reasoner};
use crate::term::TermId;

/// What follows from membership of each class. Those that save a step come first.
const WIDER_CLASSES: &[(&str, &[&str])] = &[
    ("Grp", &["G e. Grp => G e. Mnd"]),
    ("CMnd", &["G e. CMnd => G e. Mnd"]),
    ("Abel", &["G e. Abel => G e. Grp", "G e. Abel => G e. CMnd"]),
    (
        "Ring",
        &[
            "G e. Ring => G e. Mnd",
            "G e. Ring => G e. Grp",
            "G e. Ring => G e. CMnd",
            "G e. Ring => G e. Abel",
        ],
    ),
    ("CRing", &["G e. CRing => G e. Ring"]),
    ("DivRing", &["G e. DivRing => G e. Ring"]),
    ("NzRing", &["G e. NzRing => G e. Ring"]),
    ("Domn", &["G e. Domn => G e. Ring"]),
    ("IDomn", &["G e. IDomn => G e. CRing"]),
    ("Field", &["G e. Field => G e. CRing"]),
    ("LMod", &["G e. LMod => G e. Grp", "G e. LMod => G e. CMnd", "G e. LMod => G e. Abel"]),
    ("LVec", &["G e. LVec => G e. LMod"]),
    ("DLat", &["G e. DLat => G e. Lat"]),
    ("SubGrp", &["C e. ( SubGrp ` G ) => G e. Grp"]),
    ("MndHom", &["H e. ( F MndHom G ) => F e. Mnd", "H e. ( F MndHom G ) => G e. Mnd"]),
    ("GrpHom", &["H e. ( F GrpHom G ) => F e. Grp", "H e. ( F GrpHom G ) => G e. Grp"]),
    ("GrpIso", &["H e. ( F GrpIso G ) => H e. ( F GrpHom G )"]),
    (
        "RingHom",
        &[
            "H e. ( F RingHom G ) => F e. Ring",
            "H e. ( F RingHom G ) => G e. Ring",
            "H e. ( F RingHom G ) => H e. ( F GrpHom G )",
        ],
    ),
];

#[derive(Clone, Copy)]
pub(super) struct StructureKind {
    pub has_inverses: bool,
    pub sums_commute: bool,
    pub is_ring: bool,
    pub products_commute: bool,
    pub is_module: bool,
    pub is_lattice: bool,
}

/// The name of a class such as `Grp`, ``( SubGrp ` G )`` or `( F GrpHom G )`.
fn class_name<'a>(cx: &Reasoner<'_, 'a>, class: TermId) -> Option<&'a str> {
    match cx.read(class).parts() {
        ("`", &[name, _]) | ("operation", &[_, name, _]) => symbol(cx, name),
        _ => symbol(cx, class),
    }
}

/// Makes known all the classes that follow from what is given. A proof holds only those that it
/// uses.
pub(super) fn derive(cx: &mut Reasoner) {
    let mut facts = cx.given();
    let mut next = 0;
    while let Some(&fact) = facts.get(next) {
        next += 1;
        let ("e.", &[member, class]) = cx.read(fact.formula).parts() else { continue };
        let Some(name) = class_name(cx, class) else { continue };
        for (_, statements) in WIDER_CLASSES.iter().filter(|entry| entry.0 == name) {
            facts.extend(statements.iter().filter_map(|statement| cx.by(statement, &[fact])));
        }
        if name == "LMod" {
            facts.extend(scalars_are_ring(cx, member, fact));
        }
    }
}

fn scalars_are_ring(cx: &mut Reasoner, module: TermId, is_module: Fact) -> Option<Fact> {
    let spelt = cx.build("( Scalar ` G )", &[module])?;
    let name = abbreviated(cx, spelt);
    let definition = cx.equation(name, spelt)?;
    let definition = if name == spelt { cx.reflexive(name) } else { cx.known(definition) }?;
    cx.by("F = ( Scalar ` G ) & G e. LMod => F e. Ring", &[definition, is_module])
}

/// The ring of scalars of a module, as the theorem writes it.
pub(super) fn scalars(cx: &mut Reasoner, module: TermId) -> Option<TermId> {
    let spelt = cx.build("( Scalar ` G )", &[module])?;
    Some(abbreviated(cx, spelt)).filter(|&scalars| scalars != module)
}

/// What [`derive`] has shown of a structure, unless it is neither a monoid nor a lattice.
pub(super) fn kind_of(cx: &mut Reasoner, carrier: TermId) -> Option<StructureKind> {
    let mut is = |pattern| cx.build(pattern, &[carrier]).and_then(|it| cx.known(it)).is_some();
    let is_monoid = is("G e. Mnd");
    if !is_monoid && !is("G e. Lat") {
        return None;
    }
    Some(StructureKind {
        has_inverses: is("G e. Grp"),
        sums_commute: is("G e. CMnd"),
        is_ring: is("G e. Ring"),
        products_commute: is("G e. CRing"),
        is_module: is("G e. LMod"),
        is_lattice: !is_monoid,
    })
}

/// The source and the target of a map that is given to be a homomorphism.
pub(super) fn ends_of_homomorphism(cx: &Reasoner, map: TermId) -> Option<[TermId; 2]> {
    cx.given().into_iter().find_map(|fact| {
        let ("e.", &[member, class]) = cx.read(fact.formula).parts() else { return None };
        let ("operation", &[source, name, target]) = cx.read(class).parts() else { return None };
        let is_homomorphism =
            matches!(symbol(cx, name)?, "MndHom" | "GrpHom" | "GrpIso" | "RingHom");
        if member == map && is_homomorphism { Some([source, target]) } else { None }
    })
}
