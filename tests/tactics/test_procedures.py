"""Each decision procedure on seeded random problems, true and false."""

import random

import pytest
from tactics import algebra_problems, analysis_problems, order_problems, problems

import mmcore

COUNT = 8
MOST_BYTES = {
    **problems.MOST_BYTES,
    **algebra_problems.MOST_BYTES,
    **analysis_problems.MOST_BYTES,
    **order_problems.MOST_BYTES,
}
KINDS = list(MOST_BYTES)


def stated(label, problem):
    lines = [f"$d {problem.disjoint} $."] if problem.disjoint else []
    lines += [f"{label}.{n} $e |- {text} $." for n, text in enumerate(problem.hypotheses)]
    return "\n".join(["${", *lines, f"{label} $p |- {problem.claim} $= ? $.", "$}"])


def labels(kind, truth):
    return [f"{truth}-{kind.__name__}-{seed}" for seed in range(COUNT)]


@pytest.fixture(scope="module")
def prover(set_mm, tmp_path_factory):
    parts, path = [set_mm.path.read_text()], tmp_path_factory.mktemp("problems") / "problems.mm"
    for kind in KINDS:
        for seed, pair in enumerate(zip(labels(kind, "true"), labels(kind, "false"), strict=True)):
            parts += map(stated, pair, kind(random.Random(seed)))
    path.write_text("\n".join(parts))
    return mmcore.Prover(mmcore.Database(path), open_lemmas=False, tidy=False)


@pytest.mark.parametrize("kind", KINDS)
def test_true_problems_get_short_proofs(prover, kind):
    results = prover.prove(labels(kind, "true"), passes=5000)
    assert {result.label: result.reason for result in results if not result.proof} == {}
    assert max(len(result.proof) for result in results) <= MOST_BYTES[kind]


@pytest.mark.parametrize("kind", KINDS)
def test_false_problems_are_refuted_or_left_open(prover, kind):
    for result in prover.prove(labels(kind, "false"), passes=30):
        assert result.proof is None
        allowed = (
            ("false ",)
            if kind in problems.REFUTED
            else ("false ", "it follows from", "out of passes")
        )
        assert result.reason.startswith(allowed), result


def test_metamath_accepts_the_proofs(prover, metamath, tmp_path):
    results = prover.prove([labels(kind, "true")[0] for kind in KINDS], passes=5000)
    prover.database.write(tmp_path / "proved.mm", results)
    said = metamath(tmp_path / "proved.mm", "verify proof true-*-0")
    assert "true-ring-0" in said and "?Error" not in said and "not proved" not in said
