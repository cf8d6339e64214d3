"""A ranker in Python, in the default search."""

import threading

import numpy as np
import pytest

import mmcore


def unchanged(choices):
    return choices.scores


def trace(results):
    return [(result.proof, result.passes, result.expanded) for result in results]


def test_the_default_scores_give_the_default_proofs_and_batches_span_theorems(databases):
    database, batches = mmcore.Database(databases / "nf.mm"), []
    labels = database.theorems("valid")[::12]

    def ranker(choices):
        assert threading.current_thread() is threading.main_thread()
        batches.append(choices)
        return choices.scores

    search = {"passes": 25, "keep_steps": False}
    expected = mmcore.Prover(database).prove(labels, **search)
    found = mmcore.Prover(database, mmcore.Reranking(ranker)).prove(labels, **search)
    assert trace(found) == trace(expected) and sum(bool(it.proof) for it in found) > 20
    assert max(len(set(batch.contexts)) for batch in batches) > 1
    goals = [goal for batch in batches for goal in batch.goals]
    moves = {move for batch in batches for move in batch.moves}
    assert any("=> " in goal and "&W1" in goal for goal in goals)
    assert "syl" in moves and "(assume)" in moves and any("/" in move for move in moves)
    for batch in batches:
        assert len(batch.owners()) == len(batch.moves) == len(batch.scores) == batch.offsets[-1]


def test_its_scores_decide_the_proof_and_minus_infinity_drops_a_move(propositional):
    def without(name):
        return mmcore.Reranking(lambda it: np.where(np.array(it.moves) == name, -np.inf, it.scores))

    def proof(model):
        prover = mmcore.Prover(mmcore.Database(propositional), model, tidy=False)
        return prover.prove("weaken-under", passes=500, keep_steps=False)[0].proof.split()

    assert "chain" in proof("default") and "chain" not in proof(without("chain"))
    nothing = mmcore.Reranking(lambda choices: np.full(len(choices.moves), -np.inf))
    [result] = mmcore.Prover(mmcore.demo(), nothing).prove("peirce", passes=50)
    assert result.proof is None


@pytest.mark.parametrize("depth", [0, 2])
def test_it_is_asked_only_down_to_its_depth(depth):
    seen = set()

    def ranker(choices):
        seen.update(choices.depths.tolist())
        return choices.scores

    mmcore.Prover(mmcore.demo(), mmcore.Reranking(ranker, depth=depth)).prove(passes=30)
    assert seen == set(range(depth + 1))


def test_it_serves_statements_and_evaluations_which_name_it(propositional, tmp_path):
    database, model = mmcore.Database(propositional), mmcore.Reranking(unchanged, searches=2)
    assert mmcore.Prover(database, model).prove_statement("( -. -. q -> ( p -> q ) )").proof
    log = tmp_path / "results.jsonl"
    assert mmcore.evaluate(database, "valid", log, passes=500, model=model).rate == 1
    with pytest.raises(mmcore.Error, match=r"made with model .*unchanged"):
        mmcore.evaluate(database, "valid", log, passes=500)


@pytest.mark.parametrize(
    ("ranker", "error", "words"),
    [
        (lambda it: it.scores[1:], mmcore.GuideError, "scores for"),
        (lambda it: it.scores * np.nan, mmcore.GuideError, "NaN"),
        (lambda it: it.moves, mmcore.GuideError, "not a usable array"),
        (lambda it: 1 / 0, ZeroDivisionError, "division"),
    ],
)
def test_a_bad_answer_or_an_exception_ends_the_run(ranker, error, words):
    with pytest.raises(error, match=words):
        mmcore.Prover(mmcore.demo(), mmcore.Reranking(ranker)).prove(time=600)


@pytest.mark.parametrize("options", [{"depth": -1}, {"searches": 0}, {"model": "holophrasm"}])
def test_bad_options_are_refused(options):
    with pytest.raises(mmcore.Error, match=r"must be|default kind"):
        mmcore.Prover(mmcore.demo(), mmcore.Reranking(unchanged, **options))
