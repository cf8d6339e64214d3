"""Tidying the proofs that a search finds."""

import pytest

import mmcore

RING = "( A e. CC -> ( ( A + 1 ) x. ( A - 1 ) ) = ( ( A ^ 2 ) - 1 ) )"
SUM = "F/_ x sum_ k e. ( 1 ... N ) ( U_ x e. A B ` k )"


@pytest.fixture(scope="module")
def prover(set_mm):
    return mmcore.Prover(set_mm)


@pytest.fixture
def untidy(prover, monkeypatch):
    """Runs a function with tidying off, on the same loaded prover."""

    def run(function):
        with monkeypatch.context() as patch:
            patch.setattr(prover.engine, "_tidy", False)
            return function()

    return run


def test_found_proofs_get_shorter_and_none_is_lost(set_mm, prover, untidy):
    labels = set_mm.theorems("valid")[:2400:40]
    raw, tidy = untidy(lambda: prover.prove(labels, passes=100)), prover.prove(labels, passes=100)
    pairs = [(old.proof, new.proof) for old, new in zip(raw, tidy, strict=True) if old.proof]
    assert len(pairs) > 30 and all(new for _, new in pairs)
    assert sum(len(new) for _, new in pairs) < 0.97 * sum(len(old) for old, _ in pairs)


def test_a_definition_is_not_unfolded_where_a_lemma_will_do(prover):
    result = prover.prove_statement(SUM, disjoint=["x k", "x N"], passes=300)
    assert "df-sum" not in result.proof and not result.disjoint


def test_a_worksheets_own_steps_stay_and_its_new_ones_are_tidied(prover, untidy, write):
    steps = f"1:: |- {RING}\n2:1:a1i |- ( ph -> {RING} )\n"
    path = write(f"$theorem mine\n{steps}qed:2:a1d |- ( ph -> ( ps -> {RING} ) )\n", "t.mmp")
    raw = untidy(lambda: prover.prove_worksheet(path, passes=200))
    # This prover remembers the untidy proof of the step, so the other has to start afresh.
    tidy = mmcore.Prover(prover.database).prove_worksheet(path, passes=200)
    assert "\n2:1:a1i " in tidy.text and "\nqed:2:a1d " in tidy.text
    assert 3 <= tidy.result.steps < raw.result.steps


def test_of_two_proofs_of_about_one_length_the_one_with_fewer_axioms_wins(cli, write):
    path = write(
        "$c |- wff b $. wb $a wff b $. ax-b $a |- b $. df-bee $a |- b $. t $p |- b $= ? $."
    )
    assert "( df-bee )" in cli("prove", path, "--passes", 20).stdout
    assert "( ax-b )" in cli("prove", path, "--passes", 20, "--no-tidy").stdout
