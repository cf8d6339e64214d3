"""Single steps as a contributor would state them, and what is said when one fails."""

import pytest

import mmcore

REAL, COMPLEX = ["A e. RR", "B e. RR"], ["A e. CC", "B e. CC"]


@pytest.fixture(scope="module")
def prover(set_mm):
    return mmcore.Prover(set_mm)


def attempt(prover, claim, hypotheses=(), disjoint=(), passes=300):
    return prover.prove_statement(
        f"( ph -> {claim} )",
        hypotheses=[f"( ph -> {hypothesis} )" for hypothesis in hypotheses],
        disjoint=disjoint,
        passes=passes,
    )


@pytest.mark.parametrize(
    ("claim", "hypotheses"),
    [
        ("( ( A + 2 ) x. ( A - 3 ) ) = ( ( ( A ^ 2 ) - A ) - 6 )", COMPLEX),
        ("A <_ 3", [*REAL, "( ( 2 x. A ) + 1 ) <_ 7"]),
        ("( ; ; ; 1 2 3 4 mod ; 1 7 ) = ; 1 0", []),
        ("( ( 1 + _i ) ^ 4 ) = -u 4", []),
        ("( ( ( sqrt ` 7 ) + 1 ) x. ( ( sqrt ` 7 ) - 1 ) ) = 6", []),
        ("( ( A ^ 2 ) + ( B ^ 2 ) ) = 5", [*COMPLEX, "( A + B ) = 3", "( A x. B ) = 2"]),
        ("-. 2 || ( ( 4 x. A ) + 1 )", ["A e. ZZ"]),
        ("( ( x e. RR |-> ( ( x ^ 2 ) + 1 ) ) ` 3 ) = ; 1 0", []),
        ("( F ` 3 ) < 7", ["A. x e. NN ( F ` x ) = ( 2 x. x )"]),
        ("( sum_ x e. A ( x + 1 ) + 2 ) = ( sum_ y e. A ( y + 1 ) + 2 )", []),
        ("( A ^ 3 ) < ; 3 0", ["A e. { 1 , 3 }"]),
        ("0 <_ A", [*REAL, "E. x e. RR ( x ^ 2 ) <_ A"]),
    ],
)
def test_a_mechanical_step_is_proved(prover, claim, hypotheses):
    assert attempt(prover, claim, hypotheses, ["x y A F ph"]).reason is None


def test_a_fact_of_the_library_is_cited_and_not_calculated(prover):
    assert prover.prove_statement("( 2 - 1 ) = 1", passes=1).proof.split()[:3] == [
        "(",
        "2m1e1",
        ")",
    ]


def test_a_procedure_does_without_what_is_avoided(set_mm):
    prover = mmcore.Prover(set_mm, avoid=["2m1e1"])
    assert "2m1e1" not in prover.prove_statement("( 2 - 1 ) = 1", passes=1).proof.split()


def test_a_formula_variable_is_not_taken_for_another(prover):
    result = attempt(prover, "( F/ x ( ps /\\ ch ) /\\ F/ x ps )", ["F/ x ps"], passes=20)
    assert result.reason.startswith("it follows once you add $d")


@pytest.mark.parametrize("claim", ["( ^ ` A ) < 1", "( A abs B ) = 1", "( A < B ) <_ +", "A + B"])
def test_notation_in_an_unusual_place_is_an_atom(prover, claim):
    result = attempt(prover, claim, REAL, passes=50)
    assert result.reason.startswith(("out of passes", "it follows from"))


def test_an_instance_fills_a_work_variable(prover, write):
    worksheet = """$( <MM> <PROOF_ASST> THEOREM=instance LOC_AFTER=?
1:: |- ( x = N -> ( sum_ k e. ( 1 ... x ) k < ( x ^ 3 ) <-> &W1 ) )
qed:: |- 1 = 1
$d k x N
$)
"""
    filled = prover.prove_worksheet(write(worksheet, "instance.mmp"), passes=5).text
    assert "<-> sum_ k e. ( 1 ... N ) k < ( N ^ 3 ) ) )" in " ".join(filled.split())


def test_instances_are_filled_in_although_the_induction_step_stays_open(prover, write):
    worksheet = """$( <MM> <PROOF_ASST> THEOREM=instances LOC_AFTER=?
1:: |- ( x = y -> ( ( F ` x ) e. A <-> &W1 ) )
2:: |- ( x = ( y + 1 ) -> ( ( F ` x ) e. A <-> &W2 ) )
qed:?,1,2,?,?,?:nnind |- ( N e. NN -> ( F ` N ) e. A )
$)
"""
    filled = prover.prove_worksheet(write(worksheet, "instances.mmp"), passes=100)
    assert "( y e. NN -> ( ( F ` y ) e. A -> ( F ` ( y + 1 ) ) e. A ) )" in filled.result.gaps


def test_a_counterexample_is_given_at_once(prover):
    result = attempt(prover, "( ( A + B ) ^ 2 ) = ( ( A ^ 2 ) + ( B ^ 2 ) )", REAL)
    values = dict(
        pair.split(" = ") for pair in result.reason.removeprefix("false for ").split(", ")
    )
    assert result.passes == 1 and values["ph"] == "true" and "0" not in (values["A"], values["B"])


def test_a_row_of_the_truth_table_is_given(prover):
    assert attempt(prover, "( ph /\\ ps )").reason == "false for ph = true, ps = false"


def test_a_missing_side_condition_is_named(prover):
    result = attempt(prover, "( ( ( A x. B ) + B ) / B ) = ( A + 1 )", COMPLEX)
    assert result.reason == "it follows from B =/= 0"


def test_a_hard_step_gets_the_subgoals_at_which_it_is_stuck(prover):
    result = attempt(prover, "( A C_ ( A u. B ) /\\ A ~<_ RR )", passes=100)
    assert result.reason == "out of passes" and "( ph -> A ~<_ RR )" in result.subgoals


def test_theorems_of_set_mm_are_not_called_false(set_mm):
    results = mmcore.Prover(set_mm, tidy=False).prove(
        set_mm.theorems()[::12], passes=1, keep_steps=False
    )
    assert {result.reason for result in results} == {None, "out of passes"}


def test_a_forgotten_member_of_a_group_is_named(prover):
    hypotheses = ["B = ( Base ` G )", ".+ = ( +g ` G )", "N = ( invg ` G )"]
    hypotheses += ["( ph -> G e. Grp )", "( ph -> X e. B )"]
    claim = "( ph -> ( X .+ ( Y .+ ( N ` Y ) ) ) = X )"
    result = prover.prove_statement(claim, hypotheses=hypotheses, passes=300)
    assert result.reason == "it follows from Y e. B"
