"""Training the three networks, and their files."""

import re
import shutil

import numpy as np
import pytest
import torch
from safetensors import safe_open
from safetensors.numpy import load_file

import mmcore
from mmcore.models.holophrasm.model import FORMAT
from mmcore.models.policy import HOLOPHRASM_FILE
from mmcore.support.tensors import stored_version, write_tensors
from mmcore.training.holophrasm import network_trainer as trainer
from mmcore.training.holophrasm.presets import NETWORKS


@pytest.fixture(scope="module")
def database(propositional):
    return mmcore.Database(propositional)


def train(database, folder, **settings):
    settings = {"model": "holophrasm", "preset": "tiny", "device": "cpu"} | settings
    return mmcore.train(database, folder, **settings)


@pytest.fixture(scope="module")
def untrained(database, tmp_path_factory):
    folder = tmp_path_factory.mktemp("untrained")
    assert train(database, folder, epochs=0) == []
    return folder


def test_each_loss_falls_and_the_networks_prove_theorems(cli, judge, databases, tmp_path):
    hol, model, results = databases / "hol.mm", tmp_path / "model", tmp_path / "results.jsonl"
    options = "--model", "holophrasm", "--preset", "tiny", "--epochs", 3
    done = cli("train", hol, *options, "--output", model)
    assert done.returncode == 0
    for network in NETWORKS:
        costs = re.findall(rf"^{network} epoch \d+: (\S+)", done.stdout, re.MULTILINE)
        assert float(costs[-1]) < 0.95 * float(costs[0]), network
    assert (model / "curves.png").read_bytes().startswith(b"\x89PNG")

    search = "--model", model, "--passes", 200, "--results", results
    assert cli("prove", hol, "3eqtr3i", *search).returncode == 0
    assert '"passes": 0' not in results.read_text()
    assert judge("check", hol, results).returncode == 0


@pytest.mark.parametrize("preset", ["tiny", "paper"])
def test_a_run_that_is_killed_again_and_again_equals_a_whole_one(
    database, tmp_path, monkeypatch, preset
):
    whole = train(database, tmp_path / "whole", preset=preset, epochs=2)
    assert [epoch.network for epoch in whole] == [name for name in NETWORKS for _ in range(2)]
    save, kills = trainer.NetworkTrainer._save, []

    def save_and_die(self):
        save(self)
        kills.append(self.objective.name)
        if kills.count(self.objective.name) in (1, 3):
            raise SystemExit

    monkeypatch.setattr(trainer, "CHECKPOINT_SECONDS", 0)
    monkeypatch.setattr(trainer.NetworkTrainer, "_save", save_and_die)
    for attempt in range(7):
        try:
            resumed = train(database, tmp_path / "cut", preset=preset, epochs=2)
            break
        except SystemExit:
            assert not (tmp_path / "cut" / HOLOPHRASM_FILE).exists(), attempt
    assert attempt >= 4 and resumed == whole
    np.testing.assert_equal(*(load_file(tmp_path / n / HOLOPHRASM_FILE) for n in ("cut", "whole")))
    with pytest.raises(mmcore.Error, match="made with seed 0, not 1"):
        train(database, tmp_path / "cut", preset=preset, epochs=2, seed=1)


def test_a_paper_run_of_version_2_goes_on_with_todays_payoff_data(database, tmp_path, monkeypatch):
    def stop(epoch):
        raise SystemExit

    with monkeypatch.context() as earlier, pytest.raises(SystemExit):
        earlier.setattr("mmcore.training.holophrasm.trainer.VERSION", 2)
        train(database, tmp_path, preset="paper", epochs=1, on_epoch=stop)
    assert len(train(database, tmp_path, preset="paper", epochs=1)) == len(NETWORKS)
    assert stored_version(tmp_path / "payoff.checkpoint.safetensors", 3) == 2
    assert (tmp_path / "payoff-data").exists()


@pytest.mark.skipif(not torch.cuda.is_available(), reason="needs a GPU")
@pytest.mark.parametrize("preset", ["tiny", "paper"])
def test_a_run_that_moves_to_a_gpu_ends_as_one_on_the_cpu(database, tmp_path, preset):
    def stop(epoch):
        raise SystemExit

    with pytest.raises(SystemExit):
        train(database, tmp_path / "moved", preset=preset, epochs=2, on_epoch=stop)
    with pytest.raises(SystemExit):
        train(database, tmp_path / "moved", preset=preset, epochs=2, device="cuda", on_epoch=stop)
    moved = train(database, tmp_path / "moved", preset=preset, epochs=2, device="cuda")
    whole = train(database, tmp_path / "whole", preset=preset, epochs=2)
    costs = [epoch.training_cost for epoch in whole]
    assert [epoch.training_cost for epoch in moved] == pytest.approx(costs, rel=0.02)


def test_the_papers_schedule_counts_the_epochs_without_a_gain():
    epochs = [mmcore.Epoch(1, 0.0, cost, 0.0) for cost in (3.0, 2.0, 2.5, 2.1, 1.9, 1.9)]
    assert trainer.NetworkProgress(epochs).gains() == [True, True, False, False, True, False]


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"preset": "huge"}, "one of shipped, paper, tiny, not `huge`"),
        ({"device": "tpu"}, "auto, cpu, cuda or mps"),
        ({"epochs": -1}, "at least 0"),
        ({"model": "default"}, "has no presets"),
        ({"model": "gpt"}, "`default` or `holophrasm`"),
    ],
)
def test_a_bad_setting_is_named_before_anything_is_written(database, tmp_path, settings, cause):
    with pytest.raises(mmcore.Error, match=cause):
        train(database, tmp_path / "model", **settings)
    assert not (tmp_path / "model").exists()


def test_training_refuses_what_it_cannot_use(database, untrained, tmp_path, monkeypatch):
    with pytest.raises(mmcore.Error, match="no complete proof"):
        train(mmcore.demo(), tmp_path)
    for kind in {}, {"model": "default", "preset": None}:
        with pytest.raises(mmcore.Error, match="already holds a model"):
            train(database, untrained, **kind)
    monkeypatch.setattr(torch.cuda, "is_available", lambda: False)
    with pytest.raises(mmcore.Error, match="no CUDA device"):
        train(database, tmp_path, device="cuda")


def rewrite(version=1, architecture=None, **changes):
    def damage(path):
        with safe_open(path, "numpy") as file:
            metadata = {"architecture": architecture or file.metadata()["architecture"]}
        write_tensors(path, load_file(path) | changes, FORMAT, version, metadata)

    return damage


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda path: path.write_bytes(path.read_bytes()[:-9]), "damaged"),
        (rewrite(version=99), "format version 99"),
        (rewrite(architecture='{"width": 0}'), "must be positive"),
        (rewrite(**{"payoff.head.2.bias": np.zeros(2)}), "payoff.head.2.bias"),
        (rewrite(**{"payoff.head.2.bias": np.full(1, np.nan)}), "not finite"),
    ],
)
def test_damaged_weights_are_named(database, untrained, tmp_path, damage, cause):
    shutil.copytree(untrained, tmp_path / "model")
    damage(tmp_path / "model" / HOLOPHRASM_FILE)
    with pytest.raises(mmcore.ModelError, match=f"{HOLOPHRASM_FILE} .*{cause}"):
        mmcore.Prover(database, tmp_path / "model")
