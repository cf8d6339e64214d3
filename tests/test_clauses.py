"""The clause view: the glue that it writes, its policy, and that policy's training."""

import json
import shutil
from functools import partial

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import mmcore
from mmcore import _core
from mmcore.models import policy
from mmcore.models.networks.clauses import ClausePolicy, ClauseSizes
from mmcore.models.weights import CLAUSES, LEMMAS
from mmcore.training.clauses import trainer
from mmcore.training.clauses.batches import ClauseBatches

SHIPPED = policy.SHIPPED / "default"
LEMMAS_ALONE = "views.to_clauses_at_root=inf views.to_clauses=inf"
CLAUSES_ALONE = "views.to_clauses_at_root=-30 views.to_lemmas=inf"


@pytest.fixture(scope="module")
def nf(databases):
    return mmcore.Database(databases / "nf.mm")


@pytest.fixture(scope="module")
def prover(set_mm):
    return mmcore.Prover(set_mm, tidy=False)


@pytest.mark.parametrize("name", ["set.mm", "iset.mm", "nf.mm"])
def test_stored_proofs_survive_the_trip_to_clauses_and_back(databases, name):
    """The kernel accepts each proof that comes back. Early theorems lack the lemmas for glue."""
    database = mmcore.Database(databases / name)
    library, labels = (
        _core.Library(database._core, None, [], 2, True),
        database.theorems()[2000::25],
    )
    labels = sorted(set(labels) - set(database.open_theorems()))
    lost = [label for label in labels if library.with_new_glue(label) is None]
    assert len(lost) <= len(labels) // 100, lost


def test_a_database_without_the_connectives_has_no_clauses(databases):
    hol = mmcore.Database(databases / "hol.mm")
    assert len(_core.Library(hol._core, None, [], 1, True).column_keys()) == 0
    assert mmcore.Prover(hol).prove("syldan", passes=500)[0].proof


def test_the_core_scores_moves_as_pytorch_does(nf):
    weights, sizes = CLAUSES.read(SHIPPED), ClauseSizes()
    tensors, keys = weights.floats(), weights.rule_keys
    batches, lessons = ClauseBatches(nf, sizes, "cpu"), [(it, None) for it in nf.theorems()[::150]]
    network = policy.native_network(LEMMAS.read(SHIPPED), weights)
    native = batches.library.clause_decisions(lessons, sizes.rows, 20, 0, network)["native"]

    rules, is_known = np.zeros((len(batches.keys), sizes.rule_width)), np.isin(batches.keys, keys)
    rules[is_known] = tensors["rules"][np.searchsorted(keys, batches.keys[is_known])]
    model, batch = ClausePolicy(len(rules), sizes), batches.of(lessons, 20, 0)
    own = {name: torch.tensor(it) for name, it in (tensors | {"rules": rules}).items()}
    model.load_state_dict({name: it for name, it in own.items() if "critic" not in name})
    scores = model(batch)[:, batch.targets].T.detach()
    assert len(scores) > 200
    np.testing.assert_allclose(native.reshape(-1, 2), scores, atol=0.03)


def test_proofs_from_clauses_alone_pass_the_judge(nf, judge, tmp_path, monkeypatch):
    monkeypatch.setenv("MMCORE_SETTINGS", CLAUSES_ALONE)
    results = tmp_path / "results.jsonl"
    assert mmcore.evaluate(nf, "valid", results, every=6, passes=60).rate > 0.6
    assert judge("check", nf.path, results).returncode == 0


def test_clauses_prove_what_the_lemma_view_cannot_in_as_many_passes(prover, monkeypatch):
    labels = prover.database.theorems("valid")[1500:2500:25]

    def proved(settings):
        monkeypatch.setenv("MMCORE_SETTINGS", settings)
        return sum(result.proof is not None for result in prover.prove(labels, passes=100))

    assert proved("") >= proved(LEMMAS_ALONE) + 3


def test_earlier_steps_are_facts_whatever_their_antecedents(prover, write, monkeypatch):
    monkeypatch.setenv("MMCORE_SETTINGS", CLAUSES_ALONE)
    sheet = """$theorem mine
h1::mine.1 |- ( ( ps /\\ ph ) -> A C_ B )
h2::mine.2 |- ( ( ph /\\ ch ) -> B C_ C )
h3::mine.3 |- ( th -> X e. A )
qed:: |- ( ( ( ch /\\ th ) /\\ ( ta /\\ ph /\\ ps ) ) -> X e. C )
"""
    assert prover.prove_worksheet(write(sheet, "mine.mmp"), passes=100).result.proof


def test_glue_keeps_clear_of_what_is_to_be_avoided(nf, monkeypatch):
    monkeypatch.setenv("MMCORE_SETTINGS", CLAUSES_ALONE)
    statement = "( ( A C_ B /\\ ph /\\ B C_ C ) -> ( A i^i D ) C_ C )"

    def cited(*avoid):
        result = mmcore.Prover(nf, avoid=avoid, tidy=False).prove_statement(statement, passes=500)
        return result.proof.split(")")[0].split()

    glue = next(label for label in cited() if label.startswith(("simp", "3ad", "syl")))
    assert glue not in cited(glue)


def test_a_quantifier_is_not_stripped_by_a_lemma_with_a_condition(nf):
    """Before `sp`, the only lemma with its statement is `spvw`, which has `$d x ph`."""
    results = mmcore.Prover(nf, rules=False).prove(["spnfwOLD", "ax11wdemo"], passes=100)
    assert {result.reason for result in results} <= {None, "out of passes"}


def test_a_model_without_clauses_searches_as_the_lemma_view_does(nf, tmp_path, monkeypatch):
    shutil.copy(SHIPPED / LEMMAS.name, tmp_path)
    labels = nf.theorems("valid")[::40]
    old = mmcore.Prover(nf, tmp_path).prove(labels, passes=40)
    monkeypatch.setenv("MMCORE_SETTINGS", f"{LEMMAS_ALONE} views.shares_facts=false")
    new = mmcore.Prover(nf).prove(labels, passes=40)
    assert [result.proof for result in old] == [result.proof for result in new]


def test_damaged_clause_weights_are_named(nf, tmp_path):
    shutil.copy(SHIPPED / LEMMAS.name, tmp_path)
    weights = CLAUSES.read(SHIPPED)
    tensors, keys = weights.floats(), weights.rule_keys
    CLAUSES.write(tmp_path, tensors | {"looks": tensors["looks"][:3]}, keys)
    with pytest.raises(mmcore.ModelError, match=r"clauses\.safetensors is damaged"):
        mmcore.Prover(nf, tmp_path)


@pytest.fixture
def train(databases, write, monkeypatch):
    """Trains small networks on the propositional start of nf.mm."""
    text = (databases / "nf.mm").read_text()
    database = mmcore.Database(write(text[: text.index("$.", text.index(" pm4.24 $p")) + 2]))
    monkeypatch.setattr("mmcore.training.views.critic.MINIMUM", 10)
    sizes = ClauseSizes(rows=256, width=16, hidden=16, looks=256)
    monkeypatch.setattr(
        "mmcore.training.default.ClauseRecipe", partial(trainer.ClauseRecipe, sizes=sizes)
    )
    return partial(mmcore.train, database, epochs=2, device="cpu")


def test_training_goes_on_after_a_kill_and_by_rounds(train, tmp_path, monkeypatch):
    whole = [epoch for epoch in train(tmp_path / "whole") if epoch.network == "clauses"]
    assert whole[1].validation_cost < whole[0].validation_cost

    def die(done, total):
        if done > 0.85 * total:
            raise SystemExit

    monkeypatch.setattr(trainer.ClauseTrainer, "checkpoint_every", 3)
    with pytest.raises(SystemExit):
        train(tmp_path / "cut", progress=die)
    assert not CLAUSES.exists(tmp_path / "cut")
    assert train(tmp_path / "cut")[2:] == whole
    before, resumed = (load_file(tmp_path / name / CLAUSES.name) for name in ("whole", "cut"))
    np.testing.assert_equal(resumed, before)
    assert before["critic.output"].any()

    reports = []
    epochs = train(tmp_path / "cut", rounds=1, progress=lambda *report: reports.append(report))
    assert epochs[2:-1] == whole and reports == sorted(reports) and len(set(reports[-1])) == 1
    rows = map(json.loads, (tmp_path / "cut" / "round-1.jsonl").read_text().splitlines())
    assert sum(row["proof"] is not None for row in rows) > 100
    assert (load_file(tmp_path / "cut" / CLAUSES.name)["rules"][:9] != before["rules"][:9]).any()
    assert train(tmp_path / "cut", rounds=1) == epochs
