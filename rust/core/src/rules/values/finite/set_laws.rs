//! The laws that give the notation of sets, relations and functions its meaning in set.mm.

use super::notation::SetSymbol::*;
use super::notation::{SetNotation, fix};

/// These make every finite set of finite sets an object that a closed term names. They also fix
/// the notation whose entry has no laws of its own.
pub const FOUNDATION: &[&str] = &[
    "( A = B <-> A. x ( x e. A <-> x e. B ) )",
    r"( A e. B <-> E. x ( x = A /\ x e. B ) )",
    "ph => A. x ph",
    "( A. x ph -> ph )",
    "( A. x ( ph -> ps ) -> ( A. x ph -> A. x ps ) )",
    "( ph -> A. x ph )",
    "( ph -> E. x ph )",
    "( A. x ( ph -> ps ) <-> ( E. x ph -> ps ) )",
    "( A e. _V <-> E. x x = A )",
    "x e. _V",
    "-. A e. (/)",
    "(/) e. _V",
    "{ A } e. _V or ( A e. V -> { A } e. _V )",
    "( A e. V -> ( A e. { B } <-> A = B ) )",
    r"( A e. ( B u. C ) <-> ( A e. B \/ A e. C ) )",
    r"( ( A e. V /\ B e. W ) -> ( A u. B ) e. _V )",
];

pub const SETS: &[SetNotation] = &[
    fix(Equal, "wff class = class", &[], &[]),
    fix(Member, "wff class e. class", &[], &[]),
    fix(All, "wff A. setvar wff", &[], &[]),
    fix(Exists, "wff E. setvar wff", &[], &[]),
    fix(Everything, "class _V", &[], &[]),
    fix(Empty, "class (/)", &[], &[]),
    fix(Union, "class ( class u. class )", &[], &[]),
    fix(Listed, "class { class }", &[], &[]),
    fix(Listed, "class { class , class }", &[], &["{ A , B } = ( { A } u. { B } )"]),
    fix(
        Listed,
        "class { class , class , class }",
        &[],
        &["{ A , B } = ( { A } u. { B } )", "{ A , B , C } = ( { A , B } u. { C } )"],
    ),
    fix(Unequal, "wff class =/= class", &[], &["( A =/= B <-> -. A = B )"]),
    fix(NotMember, "wff class e/ class", &[], &["( A e/ B <-> -. A e. B )"]),
    fix(Subset, "wff class C_ class", &[], &["( A C_ B <-> A. x ( x e. A -> x e. B ) )"]),
    fix(
        ProperSubset,
        "wff class C. class",
        &[Subset, Unequal],
        &[r"( A C. B <-> ( A C_ B /\ A =/= B ) )"],
    ),
    fix(AllIn, "wff A. setvar e. class wff", &[], &["( A. x e. A ph <-> A. x ( x e. A -> ph ) )"]),
    fix(
        ExistsIn,
        "wff E. setvar e. class wff",
        &[],
        &[r"( E. x e. A ph <-> E. x ( x e. A /\ ph ) )"],
    ),
    fix(
        ExactlyOneIn,
        "wff E! setvar e. class wff",
        &[],
        &[
            r"( E! x e. A ph <-> E! x ( x e. A /\ ph ) )",
            r"( x = y -> ( ph <-> ps ) ) => ( E! x ph <-> ( E. x ph /\ A. x A. y ( ( ph /\ ps ) ->
            x = y ) ) )",
        ],
    ),
    fix(
        AtMostOneIn,
        "wff E* setvar e. class wff",
        &[],
        &[
            r"( E* x e. A ph <-> E* x ( x e. A /\ ph ) )",
            r"( x = y -> ( ph <-> ps ) ) => ( E* x ph <-> A. x A. y ( ( ph /\ ps ) -> x = y ) )",
        ],
    ),
    fix(
        Intersection,
        "class ( class i^i class )",
        &[],
        &[r"( A e. ( B i^i C ) <-> ( A e. B /\ A e. C ) )"],
    ),
    fix(
        Difference,
        r"class ( class \ class )",
        &[],
        &[r"( A e. ( B \ C ) <-> ( A e. B /\ -. A e. C ) )"],
    ),
    fix(
        SymmetricDifference,
        r"class ( class /_\ class )",
        &[Difference],
        &[r"( A /_\ B ) = ( ( A \ B ) u. ( B \ A ) )"],
    ),
    fix(
        Abstraction,
        "class { setvar | wff }",
        &[],
        &["( x = A -> ( ph <-> ps ) ) => ( A e. V -> ( A e. { x | ph } <-> ps ) )"],
    ),
    fix(
        Separation,
        "class { setvar e. class | wff }",
        &[Abstraction],
        &[r"{ x e. A | ph } = { x | ( x e. A /\ ph ) }"],
    ),
    fix(PowerSet, "class ~P class", &[Subset], &["( A e. V -> ( A e. ~P B <-> A C_ B ) )"]),
    fix(UnionOf, "class U. class", &[], &[r"( A e. U. B <-> E. x ( A e. x /\ x e. B ) )"]),
    fix(
        IntersectionOf,
        "class |^| class",
        &[AllIn],
        &["( A e. V -> ( A e. |^| B <-> A. x e. B A e. x ) )"],
    ),
    fix(
        IndexedUnion,
        "class U_ setvar e. class class",
        &[Abstraction, ExistsIn],
        &["U_ x e. A B = { y | E. x e. A y e. B }"],
    ),
    fix(
        IndexedIntersection,
        "class |^|_ setvar e. class class",
        &[Abstraction, AllIn],
        &["|^|_ x e. A B = { y | A. x e. A y e. B }"],
    ),
    fix(
        If,
        "class if ( wff , class , class )",
        &[],
        &["( ph -> if ( ph , A , B ) = A )", "( -. ph -> if ( ph , A , B ) = B )"],
    ),
    fix(Transitive, "wff Tr class", &[UnionOf, Subset], &["( Tr A <-> U. A C_ A )"]),
    fix(
        Finite,
        "class Fin",
        &[],
        &["(/) e. Fin", "{ A } e. Fin", r"( ( A e. Fin /\ B e. Fin ) -> ( A u. B ) e. Fin )"],
    ),
    fix(
        Size,
        "class #",
        &[Finite],
        &[
            "( # ` (/) ) = 0",
            r"( B e. V -> ( ( A e. Fin /\ -. B e. A ) -> ( # ` ( A u. { B } ) ) = ( ( # ` A ) + 1
            ) ) )",
        ],
    ),
];

/// All of this rests on Kuratowski's pairs, so nf.mm has none of it.
pub const RELATIONS: &[SetNotation] = &[
    fix(
        Pair,
        "class <. class , class >.",
        &[],
        &[
            "{ A , B } = ( { A } u. { B } )",
            r"( ( A e. V /\ B e. W ) -> <. A , B >. = { { A } , { A , B } } )",
        ],
    ),
    fix(Related, "wff class class class", &[Pair], &["( A R B <-> <. A , B >. e. R )"]),
    fix(
        PairAbstraction,
        "class { <. setvar , setvar >. | wff }",
        &[Related, Abstraction],
        &[r"{ <. x , y >. | ph } = { z | E. x E. y ( z = <. x , y >. /\ ph ) }"],
    ),
    fix(
        Product,
        "class ( class X. class )",
        &[PairAbstraction],
        &[r"( A X. B ) = { <. x , y >. | ( x e. A /\ y e. B ) }"],
    ),
    fix(Converse, "class `' class", &[PairAbstraction], &["`' A = { <. x , y >. | y A x }"]),
    fix(
        Composition,
        "class ( class o. class )",
        &[PairAbstraction],
        &[r"( A o. B ) = { <. x , y >. | E. z ( x B z /\ z A y ) }"],
    ),
    fix(Identity, "class _I", &[PairAbstraction], &["_I = { <. x , y >. | x = y }"]),
    fix(Domain, "class dom class", &[Related, Abstraction], &["dom A = { x | E. y x A y }"]),
    fix(Range, "class ran class", &[Domain, Converse], &["ran A = dom `' A"]),
    fix(
        Restriction,
        "class ( class |` class )",
        &[Product, Intersection],
        &["( A |` B ) = ( A i^i ( B X. _V ) )"],
    ),
    fix(
        Image,
        r#"class ( class " class )"#,
        &[Range, Restriction],
        &[r#"( A " B ) = ran ( A |` B )"#],
    ),
    fix(IsRelation, "wff Rel class", &[Product, Subset], &["( Rel A <-> A C_ ( _V X. _V ) )"]),
    fix(
        IsFunction,
        "wff Fun class",
        &[IsRelation, Composition, Converse, Identity],
        &[r"( Fun A <-> ( Rel A /\ ( A o. `' A ) C_ _I ) )"],
    ),
    fix(
        FunctionOn,
        "wff class Fn class",
        &[IsFunction, Domain],
        &[r"( A Fn B <-> ( Fun A /\ dom A = B ) )"],
    ),
    fix(
        Maps,
        "wff class : class --> class",
        &[FunctionOn, Range],
        &[r"( F : A --> B <-> ( F Fn A /\ ran F C_ B ) )"],
    ),
    fix(
        Injection,
        "wff class : class -1-1-> class",
        &[Maps],
        &[r"( F : A -1-1-> B <-> ( F : A --> B /\ Fun `' F ) )"],
    ),
    fix(
        Surjection,
        "wff class : class -onto-> class",
        &[Maps],
        &[r"( F : A -onto-> B <-> ( F Fn A /\ ran F = B ) )"],
    ),
    fix(
        Bijection,
        "wff class : class -1-1-onto-> class",
        &[Injection, Surjection],
        &[r"( F : A -1-1-onto-> B <-> ( F : A -1-1-> B /\ F : A -onto-> B ) )"],
    ),
    fix(
        Apply,
        "class ( class ` class )",
        &[Related],
        &[
            r"( x = y -> ( ph <-> ps ) ) => ( E! x ph <-> ( E. x ph /\ A. x A. y ( ( ph /\ ps ) ->
            x = y ) ) )",
            r"( ( A F y /\ E! y A F y ) -> ( F ` A ) = y )",
        ],
    ),
    fix(Operate, "class ( class class class )", &[Apply], &["( A F B ) = ( F ` <. A , B >. )"]),
    fix(
        Mapping,
        "class ( setvar e. class |-> class )",
        &[PairAbstraction],
        &[r"( x e. A |-> B ) = { <. x , y >. | ( x e. A /\ y = B ) }"],
    ),
    fix(
        Functions,
        "class ^m",
        &[Maps],
        &[r"( ( A e. V /\ B e. W ) -> ( C e. ( A ^m B ) <-> C : B --> A ) )"],
    ),
    fix(Equinumerous, "class ~~", &[Bijection], &["( A ~~ B <-> E. f f : A -1-1-onto-> B )"]),
    fix(
        Dominated,
        "class ~<_",
        &[Injection],
        &["( B e. C -> ( A ~<_ B <-> E. f f : A -1-1-> B ) )"],
    ),
    fix(
        PartialOrder,
        "wff class Po class",
        &[Related, AllIn],
        &[r"( R Po A <-> A. x e. A A. y e. A A. z e. A ( -. x R x /\ ( ( x R y /\ y R z ) -> x R
            z ) ) )"],
    ),
    fix(
        TotalOrder,
        "wff class Or class",
        &[PartialOrder],
        &[r"( R Or A <-> ( R Po A /\ A. x e. A A. y e. A ( x R y \/ x = y \/ y R x ) ) )"],
    ),
    fix(
        Equivalence,
        "wff class Er class",
        &[IsRelation, Domain, Converse, Composition],
        &[r"( R Er A <-> ( Rel R /\ dom R = A /\ ( `' R u. ( R o. R ) ) C_ R ) )"],
    ),
];
