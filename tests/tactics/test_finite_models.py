"""Counterexamples in small finite sets, functions, relations, groups and rings."""

import pytest

import mmcore

GROUP = ("B = ( Base ` G )", "P = ( +g ` G )", "N = ( invg ` G )")
RING = ("B = ( Base ` R )", "P = ( +g ` R )", "T = ( .r ` R )", "Z = ( 0g ` R )")


def in_algebra(kind, claim):
    return rf"( ( {kind} /\ X e. B /\ Y e. B ) -> {claim} )"


FALSE = [
    (r"( A \ B ) = ( B \ A )", ()),
    ("~P ( A u. B ) = ( ~P A u. ~P B )", ()),
    ("U. ( A i^i B ) = ( U. A i^i U. B )", ()),
    (r'( Fun F -> ( F " ( A i^i B ) ) = ( ( F " A ) i^i ( F " B ) ) )', ()),
    ("( F o. G ) = ( G o. F )", ("F : A --> A", "G : A --> A")),
    ("G : B -1-1-> C", ("F : A --> B", "G : B --> C", "( G o. F ) : A -1-1-> C")),
    (r"( ( R Er A /\ S Er A ) -> ( R u. S ) Er A )", ()),
    ("( R Po A -> R Or A )", ()),
    ("( R o. R ) C_ R", ("( x R y -> y R x )",)),
    ("( A. x e. A E. y e. B x R y -> E. y e. B A. x e. A x R y )", ()),
    ("( # ` ( A u. B ) ) = ( ( # ` A ) + ( # ` B ) )", ("A e. Fin", "B e. Fin")),
    (in_algebra("G e. Grp", "( X P Y ) = ( Y P X )"), GROUP),
    (in_algebra("G e. Grp", "( N ` ( X P Y ) ) = ( ( N ` X ) P ( N ` Y ) )"), GROUP),
    (in_algebra("R e. Ring", "( X T Y ) = ( Y T X )"), RING),
    (in_algebra("R e. CRing", r"( ( X T Y ) = Z -> ( X = Z \/ Y = Z ) )"), RING),
]

# Each of these would be refuted by an evaluator that took one short cut.
TRUE = [
    pytest.param("<. A , A >. = { { A } }", ("A e. _V",), id="a pair is a set"),
    pytest.param("E. x -. x e. A", ("A e. _V",), id="there are more sets than are tried"),
    pytest.param("-. |^| (/) e. _V", (), id="a proper class"),
    pytest.param("A = (/)", ("-. x e. A",), id="a hypothesis holds for all x"),
    pytest.param("( -. A e. dom F -> ( F ` A ) = (/) )", (), id="outside the domain"),
    pytest.param("{ x e. { x } | T. } = _V", (), id="the bound variable in its own domain"),
    pytest.param(in_algebra("G e. Abel", "( X P Y ) = ( Y P X )"), GROUP, id="an abelian group"),
]


def reason(database, statement, hypotheses=()):
    prover = mmcore.Prover(database)
    return prover.prove_statement(statement, hypotheses=hypotheses, passes=1).reason or "proved"


@pytest.mark.parametrize(("statement", "hypotheses"), FALSE)
def test_a_false_statement_is_refuted(set_mm, statement, hypotheses):
    assert reason(set_mm, statement, hypotheses).startswith("false for ")


@pytest.mark.parametrize(("statement", "hypotheses"), TRUE)
def test_a_true_statement_is_not_refuted(set_mm, statement, hypotheses):
    assert not reason(set_mm, statement, hypotheses).startswith("false")


def test_the_values_are_small(set_mm):
    assert reason(set_mm, r"( A \ B ) = ( B \ A )") == "false for A = (/), B = { 1o }"


def test_a_symbol_without_its_laws_is_not_evaluated(write):
    database = r"""$c ( ) \ = wff class |- $. $v A B $. cA $f class A $. cB $f class B $.
        weq $a wff A = B $. cdif $a class ( A \ B ) $. ax-own $a |- ( A \ B ) = ( B \ A ) $."""
    assert reason(mmcore.Database(write(database)), r"( A \ B ) = ( B \ A )") == "proved"
