"""Files that a release wrote must open, and its stopped runs must go on."""

import json
import shutil
import zlib
from dataclasses import asdict, replace
from functools import partial
from pathlib import Path

import numpy as np
import pytest
import torch
from safetensors.numpy import load_file

import mmcore
from mmcore import _core, syntax
from mmcore.models.networks.clauses import ClauseSizes
from mmcore.models.networks.policy import LemmaSizes
from mmcore.models.policy import SHIPPED, load_model
from mmcore.models.weights import CLAUSES, LEMMAS
from mmcore.syntax._dataset import PADDING, Dataset
from mmcore.syntax._folder import Folder
from mmcore.syntax._network import Batch
from mmcore.syntax._training import Experiment
from mmcore.training.clauses.trainer import ClauseRecipe
from mmcore.training.holophrasm.presets import PRESETS
from mmcore.training.lemmas import trainer

RELEASED = Path(__file__).parent / "fixtures" / "released"


@pytest.fixture
def released(tmp_path):
    return lambda name: shutil.copytree(RELEASED / name, tmp_path / name)


@pytest.fixture(scope="module")
def database():
    return mmcore.Database(RELEASED / "training" / "proofs.mm", threads=1)


@pytest.mark.parametrize("kind", ["default", "holophrasm"])
def test_a_model_proves(database, kind):
    prover = mmcore.Prover(database, RELEASED / "training" / kind / "whole")
    assert sum(result.steps > 1 for result in prover.prove(database.theorems(), passes=50)) > 3


@pytest.mark.parametrize("kind", ["default", "holophrasm"])
def test_a_stopped_training_run_ends_as_a_whole_one_did(database, released, monkeypatch, kind):
    # These are the sizes that `make.py` set.
    sizes = LemmaSizes(rows=64, width=8, hidden=8, rule_width=8)
    monkeypatch.setattr(
        "mmcore.training.default.LemmaRecipe", partial(trainer.LemmaRecipe, sizes=sizes)
    )
    architecture = replace(PRESETS["tiny"].architecture, width=4, hidden=4)
    monkeypatch.setitem(PRESETS, "tiny", replace(PRESETS["tiny"], architecture=architecture))

    folder = released(f"training/{kind}")
    options = {"preset": "tiny", "device": "cpu"} if kind == "holophrasm" else {}
    epochs = mmcore.train(database, folder / "cut", model=kind, epochs=2, **options)
    expected = json.loads((folder / "whole" / "epochs.json").read_text())
    epochs = [epoch for epoch in epochs if epoch.network != "clauses"]
    assert [epoch.network for epoch in epochs] == [epoch["network"] for epoch in expected]
    # The payoff network goes on from its checkpoint, but learns from today's examples.
    epochs = [epoch for epoch in epochs if epoch.network != "payoff"]
    expected = [epoch for epoch in expected if epoch["network"] != "payoff"]
    assert [asdict(epoch) for epoch in epochs] == [pytest.approx(e, abs=1e-3) for e in expected]
    [whole] = (folder / "whole").glob("*.safetensors")
    read = load_file if kind == "holophrasm" else lambda path: LEMMAS.read(path.parent).floats()
    resumed = read(folder / "cut" / whole.name)
    for name, weights in read(whole).items():
        assert resumed[name].shape == weights.shape or name.startswith("critic.")
        if not name.startswith(("critic.", "payoff.")):
            np.testing.assert_allclose(resumed[name], weights, atol=2e-3, err_msg=name)


@pytest.mark.parametrize("file", [LEMMAS, CLAUSES], ids=["lemmas", "clauses"])
def test_weights_in_floating_point_are_read_whole(file):
    folder = RELEASED / "training" / "clauses" / "whole"
    stored, read = load_file(folder / file.name), file.read(folder)
    np.testing.assert_equal(read.rule_keys, stored.pop("rule_keys"))
    assert read.floats().keys() == stored.keys()
    for name, weights in read.floats().items():
        np.testing.assert_allclose(weights, stored[name], atol=3e-4, err_msg=name)


def test_a_run_that_was_stopped_among_the_clauses_goes_on(databases, write, released, monkeypatch):
    text = (databases / "nf.mm").read_text()
    database = mmcore.Database(write(text[: text.index("$.", text.index(" pm4.24 $p")) + 2]))
    # These are the sizes that `make_clauses.py` set.
    widths = {"rows": 64, "width": 8, "hidden": 8, "rule_width": 8}
    lemmas = partial(trainer.LemmaRecipe, sizes=LemmaSizes(**widths))
    clauses = partial(ClauseRecipe, sizes=ClauseSizes(**widths, looks=64))
    monkeypatch.setattr("mmcore.training.default.LemmaRecipe", lemmas)
    monkeypatch.setattr("mmcore.training.default.ClauseRecipe", clauses)
    folder, reports = released("training/clauses/cut"), []
    epochs = mmcore.train(
        database, folder, epochs=2, device="cpu", progress=lambda *it: reports.append(it)
    )
    assert [epoch.network for epoch in epochs].count("clauses") == 2
    assert all(done > 0.75 * total for done, total in reports)
    for model in folder, RELEASED / "training" / "clauses" / "whole":
        results = mmcore.Prover(database, model).prove(database.theorems()[100:140], passes=50)
        assert sum(result.is_proved for result in results) > 30


@pytest.mark.parametrize("attention", ["position", "content"])
def test_a_sweeps_networks_give_the_same_outputs(attention):
    folder, outputs = Folder(RELEASED / "sweep" / attention), _sweep_outputs(attention)
    for condition in folder.scores():
        experiment = Experiment(
            condition, folder.settings(), Dataset.of(folder.corpus("agreement"))
        )
        network = experiment.network(0, folder.checkpoint(experiment, 0).best)
        sources, *expected = (
            torch.tensor(outputs[condition.architecture, name])
            for name in ("sources", "logits", "encodings")
        )
        batch = Batch(
            sources.long(), torch.full((2, 4), PADDING), torch.ones(2, 4, 4), torch.tensor(False)
        )
        torch.testing.assert_close(list(network(batch)), expected)


@pytest.mark.parametrize(
    ("attention", "architecture"),
    [("position", "lstm"), ("position", "gru-attention"), ("content", "gru-attention")],
)
def test_a_stopped_sweep_ends_as_a_whole_one_did(released, attention, architecture):
    path = released(f"sweep/{attention}")
    choice = {"tasks": ["agreement"], "architectures": [architecture], "seeds": 2}
    syntax.run(path, Folder(path).settings(), **choice, device="cpu", jobs=1)
    losses = load_file(path / f"networks/agreement/{architecture}/1.safetensors")["losses"]
    expected = _sweep_outputs(attention)[architecture, "resumed_losses"]
    np.testing.assert_allclose(losses, expected, rtol=1e-4)
    assert "Networks: " in syntax.report(path).read_text(encoding="utf-8")


def _sweep_outputs(attention):
    outputs = load_file(RELEASED / "sweep" / "outputs.safetensors")
    keys = (key.split("/") for key in outputs)
    return {tuple(key[1:]): outputs["/".join(key)] for key in keys if key[0] == attention}


def test_a_results_file_is_continued_by_its_own_model_only(database, released, tmp_path):
    path = released("results") / "results.jsonl"
    old = path.read_text()
    digest = json.loads(old)["settings"]["model"]
    with pytest.raises(mmcore.Error, match=f"made with model {digest}, not"):
        mmcore.evaluate(database, "valid", path, passes=20)
    # That release had the lemma view alone, with today's weights in another format.
    shutil.copy(SHIPPED / "default" / LEMMAS.name, tmp_path)
    old = old.replace(digest, load_model(tmp_path).digest)
    path.write_text(old)
    evaluation = mmcore.evaluate(database, "valid", path, passes=20, model=tmp_path)
    assert path.read_text().startswith(old) and path.read_text() != old
    assert len({json.loads(row)["settings"]["model"] for row in path.read_text().splitlines()}) == 1
    assert [result.settings_digest == "" for result in evaluation.results][:2] == [True, False]


def test_the_features_that_stored_weights_depend_on(databases):
    """The file holds the start of what that release computed for three decisions in each proof."""
    nf, network = mmcore.Database(databases / "nf.mm"), load_model("default").network
    library = _core.Library(nf._core, None, nf.theorems(), 1)
    for key, expected in load_file(RELEASED / "features.safetensors").items():
        label, name = key.split("/")
        found = library.decisions(label, 1 << 16, 3, 0, network)
        found["features"] = found["features"][0]
        found["critic_costs"] = library.critic_examples(label, network, 2, 0)["costs"]
        # That release had the layers in floating point.
        atol = 1e-2 if name in ("scores", "critic_costs") else 1e-3
        np.testing.assert_allclose(found[name][: len(expected)], expected, atol=atol, err_msg=key)


def test_the_clause_features_that_stored_weights_depend_on(databases):
    """The file holds a checksum of what 4fd3cf7 read at each decision of some proofs.

    The few goals that their context closes give no decision.
    """
    nf = mmcore.Database(databases / "nf.mm")
    library = _core.Library(nf._core, None, nf.theorems(), 1, True)
    for label, expected in json.loads((RELEASED / "clause-features.json").read_text()).items():
        data = library.clause_decisions([(label, None)], 1 << 16, 1000, 0)
        features = np.split(data["features"], data["feature_starts"][1:])
        looks = np.split(data["looks"], data["look_starts"][1:])
        found = set()
        for of_goal, move in zip(features, data["targets"], strict=True):
            both = np.concatenate([np.sort(of_goal), np.sort(looks[move])])
            found.add(zlib.crc32(both.astype("<i4").tobytes()))
        assert found <= set(expected), label
        assert len(found) >= 0.9 * len(expected), label
