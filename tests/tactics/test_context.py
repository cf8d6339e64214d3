"""What a goal's context works out: equality, types, instances, logic and simplifying."""

import pytest

import mmcore

APART = ["x y k m A B C D F G M X ph"]
FUNCTION = "F : RR --> RR"

STEPS = {
    "congruence": ("( G ` ( F ` ( F ` A ) ) ) = ( G ` A )", ["( F ` A ) = B", "( F ` B ) = A"]),
    "arithmetic inside a function": (
        "( F ` ( ( A + 2 ) + A ) ) = ( F ` ( 2 x. ( 1 + A ) ) )",
        ["A e. CC"],
    ),
    "a function inside arithmetic": (
        "( ( F ` A ) - ( F ` B ) ) < 1",
        [FUNCTION, "A e. RR", "B e. RR", "A = B"],
    ),
    "types": ("( F ` ( G ` ( G ` X ) ) ) e. C", ["F : B --> C", "G : A --> A", "A C_ B", "X e. A"]),
    "an instance at zero": (
        "( F ` 0 ) = 0",
        [FUNCTION, "A. x e. RR ( F ` ( 3 x. x ) ) = ( 2 x. ( F ` x ) )"],
    ),
    "a witness by solving": (
        "E. m e. ZZ ( A + 6 ) = ( 3 x. m )",
        ["E. k e. ZZ A = ( 3 x. k )"],
    ),
    "a witness from two bounds": (
        "E. y e. RR+ ( y < A /\\ ( 2 x. y ) <_ B )",
        ["A e. RR+", "B e. RR+"],
    ),
    "a witness from a given one": (
        "E. m e. RR A. x e. A m <_ ( 5 - ( F ` x ) )",
        ["F : A --> RR", "E. m e. RR A. x e. A ( F ` x ) <_ m"],
    ),
    "extensionality": ("{ x e. A | x e. ( B \\ C ) } = ( ( A \\ C ) i^i B )", []),
    "a mapping of two arguments": (
        "( 2 ( x e. NN , y e. NN |-> if ( x < y , y , x ) ) 5 ) = 5",
        [],
    ),
}


@pytest.fixture(scope="module")
def prover(set_mm):
    return mmcore.Prover(set_mm, tidy=False)


def attempt(prover, claim, hypotheses, passes=3000):
    hypotheses = [f"( ph -> {hypothesis} )" for hypothesis in hypotheses]
    return prover.prove_statement(
        f"( ph -> {claim} )", hypotheses=hypotheses, disjoint=APART, passes=passes
    )


@pytest.mark.parametrize("name", STEPS)
def test_an_obvious_step_is_proved(prover, name):
    assert attempt(prover, *STEPS[name]).reason is None


def test_a_proof_holds_only_the_facts_that_it_uses(prover):
    claim, hypotheses = STEPS["a witness by solving"]
    result = attempt(prover, claim, [*hypotheses, "A. x e. ZZ ( F ` x ) = x", "E. y e. B y = C"])
    assert result.is_proved and len(result.unused_hypotheses) == 2


def test_the_context_does_without_what_is_avoided(set_mm):
    prover = mmcore.Prover(set_mm, avoid=["fveq2d"], tidy=False)
    assert "fveq2d" not in attempt(prover, *STEPS["congruence"]).proof.split()


def test_a_witness_may_not_depend_on_an_inner_variable(prover):
    given = ["A. x e. A E. y e. B x C y"]
    assert attempt(prover, "E. y e. B A. x e. A x C y", given, passes=300).proof is None


def test_no_classical_step_is_taken_in_an_intuitionistic_database(databases):
    prover = mmcore.Prover(mmcore.Database(databases / "iset.mm"), tidy=False)
    assert attempt(prover, "A. x e. A -. x e. B", ["-. E. x e. A x e. B"]).is_proved
    classical = attempt(prover, "E. x e. A -. x e. B", ["-. A. x e. A x e. B"], passes=300)
    assert classical.proof is None


def test_a_bound_variable_is_renamed_where_no_condition_keeps_it_from_its_value(prover):
    result = prover.prove_statement(
        "( ph -> ( F ` ( F ` A ) ) < A )",
        hypotheses=[
            "( ph -> F : RR --> RR )",
            "( ph -> A e. RR )",
            "( ph -> A. x e. RR ( F ` x ) < x )",
        ],
        disjoint=["x F"],
        passes=3000,
    )
    assert result.reason is None


def test_a_structures_parts_may_be_spelt_out(prover):
    members = "( ph /\\ x e. ( Base ` G ) /\\ y e. ( Base ` G ) )"
    result = prover.prove_statement(
        f"( {members} -> ( x ( +g ` G ) y ) = ( y ( +g ` G ) x ) )",
        hypotheses=[
            "( ph -> G e. Grp )",
            "( ph -> A. z e. ( Base ` G ) ( z ( +g ` G ) z ) = ( 0g ` G ) )",
        ],
        disjoint=["z G"],
        passes=5000,
    )
    assert result.reason is None


@pytest.mark.parametrize(
    ("claim", "hypothesis"),
    [
        ("A C_ B", r"( ( ph /\ k e. A ) -> k e. ( B i^i C ) )"),
        ("( A i^i B ) C_ { y | E. x e. B x = y }", r"( ( ph /\ k e. C ) -> k e. D )"),
    ],
    ids=["the theorem's own", "a new one"],
)
def test_an_eigenvariable_gets_the_name_that_it_needs(prover, monkeypatch, claim, hypothesis):
    # Neither saturation, nor the lemma view, nor unification may do the naming.
    others = "context.share=0 context.unnamed_cost=inf views.to_clauses_at_root=-30"
    monkeypatch.setenv("MMCORE_SETTINGS", f"{others} views.to_lemmas=inf")
    statement = f"( ph -> {claim} )"
    result = prover.prove_statement(statement, hypotheses=[hypothesis], disjoint=APART, passes=3000)
    assert result.is_proved


@pytest.mark.parametrize(("cost", "is_proved"), [("0", True), ("inf", False)])
def test_a_planned_split_leaves_ground_cases(prover, monkeypatch, cost, is_proved):
    # The policy offers no move, so only the plan can reach the cases.
    others = "ranking.max_moves=0 context.share=0"
    monkeypatch.setenv("MMCORE_SETTINGS", f"{others} context.plan_cost={cost}")
    hypotheses = ["( ps -> Ord A )", "( -. ps -> Ord B )"]
    result = prover.prove_statement("Ord if ( ps , A , B )", hypotheses=hypotheses, passes=20)
    assert result.is_proved == is_proved


@pytest.mark.parametrize(("after", "is_proved"), [(0, True), (10**9, False)])
def test_a_step_of_a_similar_proof_is_carried_over(set_mm, monkeypatch, after, is_proved):
    monkeypatch.setenv("MMCORE_SETTINGS", f"context.nearby_after={after}")
    prover = mmcore.Prover(set_mm, avoid=["sin01bnd"], tidy=False)
    statement = set_mm.formula("sin01bnd").removeprefix("|- ").replace(" A ", " B ")
    result = prover.prove_statement(statement, passes=8)
    assert result.is_proved == is_proved
    assert "sin01bnd" not in (result.proof or "").split()
