"""A refutation evaluates a symbol only where the database gives it set.mm's meaning."""

import pytest

import mmcore

LOGIC = r"""$c ( ) -> -. /\ \/ <-> T. F. = + - 0 1 2 < e. NN wff class |- $.
$v ph ps ch A B C F R $.
wph $f wff ph $. wps $f wff ps $. wch $f wff ch $.
cA $f class A $. cB $f class B $. cC $f class C $. cF $f class F $. cR $f class R $.
wn $a wff -. ph $. wi $a wff ( ph -> ps ) $. wa $a wff ( ph /\ ps ) $. wo $a wff ( ph \/ ps ) $.
wb $a wff ( ph <-> ps ) $. wt $a wff T. $. wf $a wff F. $.
weq $a wff A = B $. wel $a wff A e. B $. wbr $a wff A R B $. co $a class ( A F B ) $.
c0 $a class 0 $. c1 $a class 1 $. c2 $a class 2 $. cn $a class NN $.
cplus $a class + $. cminus $a class - $. cless $a class < $.
${ mp.1 $e |- ph $. mp.2 $e |- ( ph -> ps ) $. ax-mp $a |- ps $. $}
ax-weaken $a |- ( ph -> ( ps -> ph ) ) $.
ax-explode $a |- ( -. ph -> ( ph -> ps ) ) $.
ax-left $a |- ( ( ph /\ ps ) -> ph ) $.
"""
CLASSICAL = r"""
ax-distribute $a |- ( ( ph -> ( ps -> ch ) ) -> ( ( ph -> ps ) -> ( ph -> ch ) ) ) $.
ax-transpose $a |- ( ( -. ph -> -. ps ) -> ( ps -> ph ) ) $.
"""


def reason(database, statement):
    return mmcore.Prover(database).prove_statement(statement, passes=5).reason or "proved"


@pytest.mark.parametrize("more", ["", CLASSICAL], ids=["weak", "classical"])
@pytest.mark.parametrize(
    "axiom",
    [
        pytest.param("( A + A ) = 0", id="modulo 2"),
        pytest.param("2 = 0", id="a numeral modulo 2"),
        pytest.param("( 0 - A ) = 0", id="truncated subtraction"),
        pytest.param("-. ( A + 1 ) = 0", id="no negative numbers"),
        pytest.param("0 e. NN", id="naturals from zero"),
        pytest.param("A < A", id="a reflexive order"),
        pytest.param("A = B", id="one object"),
        pytest.param(r"-. ( ph \/ ph )", id="exclusive or"),
        pytest.param(r"( ph -> ( ph /\ ps ) )", id="a projection"),
        pytest.param("( ps -> ( ph <-> ps ) )", id="an implication"),
        pytest.param("-. T.", id="another constant"),
    ],
)
def test_an_axiom_is_not_called_false(write, more, axiom):
    database = mmcore.Database(write(f"{LOGIC}{more} ax-own $a |- {axiom} $."))
    assert reason(database, axiom) == "proved"


def test_a_negation_of_three_truth_values_is_not_evaluated(write):
    # This negation takes the values true, false and unknown to false, unknown and true.
    axiom = "( -. -. -. ph -> ph )"
    assert reason(mmcore.Database(write(f"{LOGIC} ax-own $a |- {axiom} $.")), axiom) == "proved"


def test_a_rule_can_give_a_connective_another_meaning(write):
    rule = r"${ own.1 $e |- ( ph \/ ps ) $. ax-own $a |- ph $. $}"
    prover = mmcore.Prover(mmcore.Database(write(LOGIC + rule)))
    assert prover.prove_statement("ph", hypotheses=[r"( ph \/ ps )"], passes=5).proof


def test_an_open_theorem_gives_no_meaning(write):
    claims = "open $p |- T. $= ? $. ax-own $a |- -. T. $."
    assert reason(mmcore.Database(write(LOGIC + CLASSICAL + claims)), "-. T.") == "proved"


@pytest.mark.parametrize(
    "more",
    ["", "ax-own $a |- ( A + A ) = 0 $.", CLASSICAL + r"ax-own $a |- -. ( ph \/ ph ) $."],
    ids=["tautologies", "with arithmetic", "with another connective"],
)
def test_the_usual_connectives_still_refute(write, more):
    database = mmcore.Database(write(LOGIC + more))
    assert reason(database, "( ph -> -. ps )") == "false for ph = true, ps = true"


def test_an_intuitionistic_database_refutes_only_what_is_classically_false(databases):
    database = mmcore.Database(databases / "iset.mm")
    assert reason(database, r"( ( ph \/ ps ) -> ph )") == "false for ph = false, ps = true"
    assert reason(database, "( ( 7 - 9 ) / 2 ) e. NN") == "false by calculation"
    assert reason(database, r"( ph \/ -. ph )") == "out of passes"


def test_new_foundations_has_the_connectives(databases):
    database = mmcore.Database(databases / "nf.mm")
    assert reason(database, r"( ( ph \/_ ps ) -> ph )") == "false for ph = false, ps = true"


def test_a_symbol_keeps_its_meaning_before_its_laws_are_proved(set_mm, write):
    prover = mmcore.Prover(set_mm)
    assert prover.prove_statement("( 1 + 1 ) < 2", passes=5).reason == "false by calculation"
    worksheet = "$( <MM> <PROOF_ASST> THEOREM=early LOC_AFTER=df-2\nqed:: |- ( 1 + 1 ) < 2\n$)\n"
    filled = prover.prove_worksheet(write(worksheet, "early.mmp"), passes=5)
    assert "false by calculation" in filled.result.reason
