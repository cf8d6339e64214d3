//! The laws that give the notation of monoids, groups and rings its meaning in set.mm.

use super::notation::SetSymbol::*;
use super::notation::{SetNotation, fix};

/// The laws for `Base` say that a structure exists with any base set and any two operations.
pub const ALGEBRAS: &[SetNotation] = &[
    fix(
        Base,
        "class Base",
        &[Operate, AllIn, ExistsIn, Maps],
        &[
            "{ A , B , C } = ( { A , B } u. { C } )",
            r"R = { <. ( Base ` ndx ) , B >. , <. ( +g ` ndx ) , P >. , <. ( .r ` ndx ) , T >. }
            => ( B e. V -> B = ( Base ` R ) )",
            r"R = { <. ( Base ` ndx ) , B >. , <. ( +g ` ndx ) , P >. , <. ( .r ` ndx ) , T >. }
            => ( P e. V -> P = ( +g ` R ) )",
            r"R = { <. ( Base ` ndx ) , B >. , <. ( +g ` ndx ) , P >. , <. ( .r ` ndx ) , T >. }
            => ( T e. V -> T = ( .r ` R ) )",
        ],
    ),
    fix(Addition, "class +g", &[Base], &[]),
    fix(Multiplication, "class .r", &[Base], &[]),
    fix(
        Monoids,
        "class Mnd",
        &[Base],
        &[r"B = ( Base ` G ) & P = ( +g ` G ) => ( G e. Mnd <-> ( A. a e. B A. b e. B ( ( a P b
            ) e. B /\ A. c e. B ( ( a P b ) P c ) = ( a P ( b P c ) ) ) /\ E. e e. B A. a e. B (
            ( e P a ) = a /\ ( a P e ) = a ) ) )"],
    ),
    fix(
        Zero,
        "class 0g",
        &[Monoids],
        &[
            "B = ( Base ` G ) & Z = ( 0g ` G ) => ( G e. Mnd -> Z e. B )",
            r"B = ( Base ` G ) & P = ( +g ` G ) & Z = ( 0g ` G ) => ( ( G e. Mnd /\ X e. B ) -> (
            Z P X ) = X )",
        ],
    ),
    fix(
        Groups,
        "class Grp",
        &[Zero],
        &[r"B = ( Base ` G ) & P = ( +g ` G ) & Z = ( 0g ` G ) => ( G e. Grp <-> ( G e. Mnd /\
            A. a e. B E. m e. B ( m P a ) = Z ) )"],
    ),
    fix(
        Inverse,
        "class invg",
        &[Groups],
        &[
            "B = ( Base ` G ) & N = ( invg ` G ) => N Fn B",
            r"B = ( Base ` G ) & N = ( invg ` G ) => ( ( G e. Grp /\ X e. B ) -> ( N ` X ) e. B )",
            r"B = ( Base ` G ) & P = ( +g ` G ) & Z = ( 0g ` G ) & N = ( invg ` G ) => ( ( G e.
            Grp /\ X e. B ) -> ( ( N ` X ) P X ) = Z )",
        ],
    ),
    fix(
        Subtraction,
        "class -g",
        &[Inverse],
        &[
            "B = ( Base ` G ) & M = ( -g ` G ) => ( G e. Grp -> M : ( B X. B ) --> B )",
            r"B = ( Base ` G ) & P = ( +g ` G ) & I = ( invg ` G ) & M = ( -g ` G ) => ( ( X e. B
            /\ Y e. B ) -> ( X M Y ) = ( X P ( I ` Y ) ) )",
        ],
    ),
    fix(
        CommutativeMonoids,
        "class CMnd",
        &[Monoids],
        &[r"B = ( Base ` G ) & P = ( +g ` G ) => ( G e. CMnd <-> ( G e. Mnd /\ A. x e. B A. y e.
            B ( x P y ) = ( y P x ) ) )"],
    ),
    fix(
        AbelianGroups,
        "class Abel",
        &[Groups, CommutativeMonoids],
        &[r"( G e. Abel <-> ( G e. Grp /\ G e. CMnd ) )"],
    ),
    fix(
        Rings,
        "class Ring",
        &[Groups],
        &[
            r"B = ( Base ` R ) & G = ( mulGrp ` R ) & P = ( +g ` R ) & T = ( .r ` R ) => ( R e.
            Ring <-> ( R e. Grp /\ G e. Mnd /\ A. x e. B A. y e. B A. z e. B ( ( x T ( y P z ) )
            = ( ( x T y ) P ( x T z ) ) /\ ( ( x P y ) T z ) = ( ( x T z ) P ( y T z ) ) ) ) )",
            "M = ( mulGrp ` R ) & B = ( Base ` R ) => B = ( Base ` M )",
            "M = ( mulGrp ` R ) & T = ( .r ` R ) => T = ( +g ` M )",
        ],
    ),
    fix(
        CommutativeRings,
        "class CRing",
        &[Rings, CommutativeMonoids],
        &[r"G = ( mulGrp ` R ) => ( R e. CRing <-> ( R e. Ring /\ G e. CMnd ) )"],
    ),
    fix(
        One,
        "class 1r",
        &[Rings],
        &[
            "B = ( Base ` R ) & U = ( 1r ` R ) => ( R e. Ring -> U e. B )",
            r"B = ( Base ` R ) & T = ( .r ` R ) & U = ( 1r ` R ) => ( ( R e. Ring /\ X e. B ) -> (
            U T X ) = X )",
        ],
    ),
];
